/* Turns each pooling node that the walk meets into a layer, and lists as skipped the nodes that a
 * user would take for pooling but PopLibs would not lower as such. */

#include "config.h"

#include "engine/formats/onnx/ps-onnx.h"

#include <glib/gi18n-lib.h>

#include "engine/formats/onnx/ps-onnx-walk.h"
#include "engine/formats/onnx/ps-onnx-window.h"
#include "engine/formats/onnx/ps-onnx-wire.h"
#include "engine/ps-text.h"

typedef struct
{
  PsLayers *layers;
  GHashTable *producers; /* a tensor's id to the layer whose output it is */
} Reader;

static char *
describe_gap (const PsOnnxGap *gap)
{
  g_autofree char *subject = ps_text_excerpt (gap->subject != NULL ? gap->subject : "");
  g_autofree char *node = ps_text_excerpt (gap->node != NULL ? gap->node : "");

  switch (gap->kind)
    {
    case PS_ONNX_GAP_UNDECLARED:
      return g_strdup_printf (_ ("Its shape depends on “%s”, for which the model gives no usable "
                                 "shape. Export the model with the shapes of its inputs."),
                              subject);
    case PS_ONNX_GAP_DANGLING:
      return g_strdup (_ ("Its shape depends on a tensor that no earlier node produces. Export the "
                          "model with its nodes in the order in which they run."));
    case PS_ONNX_GAP_UNSET_SYMBOL:
      return g_strdup_printf (
          _ ("Its shape depends on the dimension “%1$s”, which the model leaves "
             "open. Give it a size, for example with --dim %1$s=224."),
          subject);
    case PS_ONNX_GAP_NO_RULE:
      return g_strdup_printf (
          _ ("Its shape depends on the operator %s (node “%s”), which Poolscope "
             "does not know. Save the model with its inner shapes."),
          subject, node);
    case PS_ONNX_GAP_NEEDS_DATA:
      return g_strdup_printf (
          _ ("Its shape depends on values at %s (node “%s”) that are computed at "
             "run time or are not in the file. Save the model with fixed inner "
             "shapes."),
          subject, node);
    default:
      return g_strdup_printf (
          _ ("The inputs and attributes of %s (node “%s”) do not fit together, or "
             "are too large. Check that node, and any dimension that you set."),
          subject, node);
    }
}

/* As PopART lowers it: one window over the whole field. */
static PsOnnxWindow
read_global_window (PsOnnxCall *call, const PsOnnxValue *input)
{
  PsOnnxWindow window = { 0 };

  if (ps_onnx_call_require (call, input->rank > 2))
    for (; window.n_dims < input->rank - 2; window.n_dims++)
      {
        guint64 size = input->dims[window.n_dims + 2];

        window.axes[window.n_dims] =
            (PsAxis){ .size = size, .kernel = size, .stride = 1, .dilation = 1 };
      }

  return window;
}

static void
set_problem (PsLayer *layer, const PsOnnxCall *call, const PsOnnxValue *input,
             const PsOnnxWindow *window)
{
  PsProblem problem = ps_problem_default ();

  problem.type = g_str_has_suffix (call->op, "MaxPool") ? PS_POOL_MAX : PS_POOL_AVG;
  problem.dtype = input->type == PS_ONNX_TYPE_FLOAT16 ? PS_DTYPE_HALF : PS_DTYPE_FLOAT;
  problem.batch = input->dims[0];
  problem.channels = input->dims[1];
  problem.n_dims = window->n_dims;
  memcpy (problem.axes, window->axes, window->n_dims * sizeof *problem.axes);
  problem.ceil_mode = window->ceil_mode;
  problem.count_include_pad =
      problem.type == PS_POOL_AVG && ps_onnx_call_get_int (call, "count_include_pad", 0) != 0;
  problem.wants_indices = call->node->n_outputs > 1 && call->node->outputs[1][0] != '\0';
  ps_layer_set_problem (layer, &problem);

  if (input->type != PS_ONNX_TYPE_FLOAT16 && input->type != PS_ONNX_TYPE_FLOAT)
    ps_layer_set_foreign_dtype (layer, ps_onnx_type_to_string (input->type));
}

static void
fill_layer (PsLayer *layer, PsOnnxCall *call)
{
  const PsOnnxValue *input = ps_onnx_call_get_input (call, 0);
  PsOnnxWindow window = g_str_has_prefix (call->op, "Global") ? read_global_window (call, input)
                                                              : ps_onnx_window_read (call, NULL);

  g_array_append_vals (layer->input_shape, input->dims, input->rank);

  if (!ps_onnx_call_is_sound (call))
    {
      g_autofree char *reason = describe_gap (&call->gap);

      ps_layer_set_unsupported (layer, "%s", reason);
    }
  else if (window.n_dims > PS_MAX_DIMS)
    ps_layer_set_unsupported (layer,
                              _ ("Its field has %u dimensions, and Poolscope plans up to %d."),
                              window.n_dims, PS_MAX_DIMS);
  else
    set_problem (layer, call, input, &window);
}

/* Over the whole field, with the channels first or last. Without the input's shape, two or more
 * axes that follow the batch and channels are taken for it. */
static gboolean
reduces_field (PsOnnxCall *call)
{
  PsOnnxList axes = ps_onnx_call_get_list (call, "axes", 1);
  guint rank = ps_onnx_call_get_input (call, 0)->rank;
  gboolean channels_first = axes.n > 0;
  gboolean channels_last = axes.n > 1;

  if (!ps_onnx_call_is_sound (call) && axes.n > 1)
    rank = axes.n + 2;

  for (guint i = 0; i < axes.n; i++)
    {
      gint64 axis = axes.items[i] < 0 ? axes.items[i] + rank : axes.items[i];

      channels_first = channels_first && axis >= 2;
      channels_last = channels_last && axis >= 1 && axis + 1 < rank;
    }

  return rank == axes.n + 2 && (channels_first || channels_last);
}

/* NULL for a node that has nothing to do with pooling. */
static const char *
find_reason_to_skip (PsOnnxCall *call)
{
  static const char *const reductions[] = { "ReduceMax", "ReduceMean", "ReduceSum", NULL };
  g_autofree char *op = g_ascii_strdown (call->op, -1);

  if (g_strv_contains (reductions, call->op) && reduces_field (call))
    return _ (
        "It reduces the whole field, as a global pool does, but it is compiled as a reduction.");
  if (g_str_has_suffix (call->op, "LpPool"))
    return _ ("PopLibs pools by maximum, average and sum, not by norm.");
  if (g_str_equal (call->op, "MaxUnpool"))
    return _ ("It scatters values back by their indices, which PopLibs’ pooling does not do.");
  if (strstr (op, "roipool") != NULL || strstr (op, "roialign") != NULL)
    return _ ("Its windows come from regions that are known only at run time.");

  /* PyTorch exports what it cannot translate as ATen, with the real name in an attribute. */
  if (strstr (op, "pool") != NULL
      || strstr (ps_onnx_call_get_text (call, "operator", ""), "pool") != NULL)
    return _ ("It is not one of ONNX’s standard pooling operators.");

  return NULL;
}

static gboolean
visit_node (PsOnnxCall *call, const PsOnnxCall *owner, gpointer data, GError **error)
{
  Reader *reader = data;
  PsLayers *layers = reader->layers;
  static const char *const pools[] = { "AveragePool", "GlobalAveragePool", "GlobalMaxPool",
                                       "MaxPool", NULL };

  if (!g_strv_contains (pools, call->op))
    {
      const char *reason = find_reason_to_skip (call);

      if (reason != NULL)
        ps_layers_add_skipped (layers, call->label, call->op, reason);
      return TRUE;
    }

  if (owner != NULL)
    {
      g_autofree char *op = ps_text_excerpt (owner->op);
      g_autofree char *node = ps_text_excerpt (owner->label);
      g_autofree char *reason = g_strdup_printf (
          _ ("It is inside a subgraph of %s (node “%s”), which decides how often it runs."), op,
          node);

      ps_layers_add_skipped (layers, call->label, call->op, reason);
      return TRUE;
    }

  PsLayer *layer = ps_layers_add (layers, call->label, call->op, error);

  if (layer == NULL)
    return FALSE;

  fill_layer (layer, call);
  layer->input_id = ps_onnx_call_has_input (call, 0) ? call->inputs[0]->id : 0;
  layer->feeder = g_hash_table_lookup (reader->producers, GUINT_TO_POINTER (layer->input_id));
  if (call->node->n_outputs > 0)
    g_hash_table_insert (reader->producers, GUINT_TO_POINTER (call->results[0].id), layer);

  return TRUE;
}

gboolean
ps_onnx_read (GBytes *bytes, GHashTable *dims, PsLayers *layers, GCancellable *cancellable,
              GError **error)
{
  g_autoptr (Onnx__Model) model = ps_onnx_model_new (bytes, cancellable, error);

  if (model == NULL)
    return FALSE;

  g_autoptr (PsOnnxSymbols) symbols = ps_onnx_symbols_new (model->graph, dims, layers, error);
  g_autoptr (GHashTable) producers = g_hash_table_new (NULL, NULL);
  Reader reader = { layers, producers };

  return symbols != NULL && ps_onnx_walk (model, symbols, visit_node, &reader, cancellable, error);
}
