#include "config.h"

#include "engine/formats/layers/ps-layers.h"

#include "engine/problem/ps-problem-keys.h"
#include "engine/ps-error.h"
#include "engine/ps-text.h"

#include <glib/gi18n-lib.h>

static void
layer_free (gpointer data)
{
  PsLayer *layer = data;

  g_free (layer->node);
  g_free (layer->op);
  g_array_unref (layer->input_shape);
  g_array_unref (layer->output_shape);
  ps_message_unref (layer->unsupported);
  ps_messages_clear (&layer->notes);
  g_free (layer);
}

static void
skipped_node_free (gpointer data)
{
  PsSkippedNode *skipped = data;

  g_free (skipped->node);
  g_free (skipped->op);
  ps_message_unref (skipped->reason);
  g_free (skipped);
}

static void
symbolic_dim_free (gpointer data)
{
  PsSymbolicDim *dim = data;

  g_free (dim->name);
  g_free (dim);
}

static void
layers_clear (gpointer data)
{
  PsLayers *layers = data;

  g_free (layers->name);
  g_ptr_array_unref (layers->layers);
  g_ptr_array_unref (layers->skipped);
  g_ptr_array_unref (layers->dims);
  ps_messages_clear (&layers->notes);
  g_hash_table_unref (layers->weight_files);
}

PsLayers *
ps_layers_new (PsSourceKind kind)
{
  PsLayers *layers = g_atomic_rc_box_new0 (PsLayers);

  layers->kind = kind;
  layers->layers = g_ptr_array_new_with_free_func (layer_free);
  layers->skipped = g_ptr_array_new_with_free_func (skipped_node_free);
  layers->dims = g_ptr_array_new_with_free_func (symbolic_dim_free);
  layers->weight_files = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);

  return layers;
}

PsLayers *
ps_layers_ref (const PsLayers *layers)
{
  return g_atomic_rc_box_acquire ((PsLayers *) layers);
}

void
ps_layers_unref (PsLayers *layers)
{
  g_atomic_rc_box_release_full (layers, layers_clear);
}

gboolean
ps_layers_find (const PsLayers *layers, const char *name_or_index, guint *index, GError **error)
{
  guint n_layers = layers->layers->len;
  g_autofree const char **names = g_new0 (const char *, n_layers + 1);
  guint n_names = 0;
  guint64 number = 0;

  if (n_layers == 0)
    {
      ps_set_error (error, PS_ERROR_VALUE, N_ ("There are no pooling layers."));
      return FALSE;
    }

  for (*index = 0; *index < n_layers; ++*index)
    {
      const char *node = ps_layers_get (layers, *index)->node;

      if (g_str_equal (node, name_or_index))
        return TRUE;
      if (*node != '\0')
        names[n_names++] = node;
    }

  gboolean is_number =
      g_ascii_string_to_unsigned (name_or_index, 10, 0, G_MAXUINT64, &number, NULL);

  if (is_number && number < n_layers)
    {
      *index = (guint) number;
      return TRUE;
    }

  g_autofree char *excerpt = ps_text_excerpt (name_or_index);

  if (is_number || n_names == 0)
    ps_set_error (error, PS_ERROR_VALUE, N_ ("There is no layer “%s”. Give an index from 0 to %u."),
                  excerpt, n_layers - 1);
  else
    ps_set_error (
        error, PS_ERROR_VALUE,
        N_ ("There is no layer “%s”. Give a name such as “%s”, or an index from 0 to %u."), excerpt,
        ps_text_nearest (name_or_index, names), n_layers - 1);

  return FALSE;
}

gboolean
ps_layer_is_removed (const PsLayer *layer, const PsProblem *problem)
{
  for (guint d = 0; d < problem->n_dims; d++)
    {
      const PsAxis *axis = &problem->axes[d];

      if (axis->kernel != 1 || axis->stride != 1 || axis->pad_lower != 0 || axis->pad_upper != 0)
        return FALSE;
    }

  return layer->input_id != 0 && problem->n_dims > 0 && problem->recipe.n_steps == 0;
}

PsProblem
ps_layer_pin_logged (const PsLayer *layer)
{
  PsProblem problem = layer->problem;

  for (guint i = 0; i < layer->n_logged; i++)
    problem.pins[layer->logged[i].role] = (PsPin){ TRUE, layer->logged[i].partition };

  return problem;
}

gboolean
ps_layers_check_count (guint n_layers, GError **error)
{
  if (n_layers > PS_MAX_LAYERS)
    ps_set_error (error, PS_ERROR_LIMIT,
                  N_ ("There are more than %d layers, which is the limit. Split the file."),
                  PS_MAX_LAYERS);

  return n_layers <= PS_MAX_LAYERS;
}

PsLayer *
ps_layers_add (PsLayers *layers, const char *node, const char *op, GError **error)
{
  if (!ps_layers_check_count (layers->layers->len + 1, error))
    return NULL;

  PsLayer *layer = g_new0 (PsLayer, 1);

  layer->node = ps_text_make_valid (node);
  layer->op = ps_text_make_valid (op);
  layer->input_shape = g_array_new (FALSE, FALSE, sizeof (gint64));
  layer->output_shape = g_array_new (FALSE, FALSE, sizeof (gint64));
  layer->problem = ps_problem_default ();
  g_ptr_array_add (layers->layers, layer);

  return layer;
}

gboolean
ps_layers_add_read (PsLayers *layers, const PsProblem *problem, const GError *fault, gsize line,
                    GError **error)
{
  PsLayer *layer =
      ps_layers_add (layers, fault == NULL ? problem->name : "",
                     fault == NULL ? ps_pool_type_to_string (problem->type) : "", error);

  if (layer == NULL)
    return FALSE;

  layer->line = line;
  if (fault == NULL)
    ps_layer_set_problem (layer, problem);
  else
    ps_layer_refuse (layer, fault);

  return TRUE;
}

void
ps_layers_add_dim (PsLayers *layers, const char *name, guint64 value, gboolean assumed)
{
  PsSymbolicDim *dim = g_new (PsSymbolicDim, 1);

  *dim = (PsSymbolicDim){ ps_text_make_valid (name), value, assumed };
  g_ptr_array_add (layers->dims, dim);
}

void
ps_layers_skip (PsLayers *layers, const char *node, const char *op, const char *format, ...)
{
  PsSkippedNode *skipped = g_new (PsSkippedNode, 1);
  va_list args;

  va_start (args, format);
  *skipped = (PsSkippedNode){ ps_text_make_valid (node), ps_text_make_valid (op),
                              ps_message_new_valist (format, args) };
  va_end (args);

  g_ptr_array_add (layers->skipped, skipped);
}

void
ps_layers_add_note (PsLayers *layers, const char *format, ...)
{
  va_list args;

  va_start (args, format);
  ps_messages_take (&layers->notes, ps_message_new_valist (format, args));
  va_end (args);
}

void
ps_layer_add_note (PsLayer *layer, const char *format, ...)
{
  va_list args;

  va_start (args, format);
  ps_messages_take (&layer->notes, ps_message_new_valist (format, args));
  va_end (args);
}

void
ps_layer_set_unsupported (PsLayer *layer, const char *format, ...)
{
  va_list args;

  va_start (args, format);
  PsMessage *reason = ps_message_new_valist (format, args);
  va_end (args);

  ps_message_unref (layer->unsupported);
  layer->unsupported = reason;
}

void
ps_layer_refuse (PsLayer *layer, const GError *error)
{
  g_autoptr (PsMessage) reason = ps_message_from_error (error);

  ps_layer_set_unsupported (layer, "%p", reason);
}

static void
set_shape (GArray *sizes, PsShape shape)
{
  g_array_append_val (sizes, shape.batch);
  g_array_append_val (sizes, shape.channels);
  g_array_append_vals (sizes, shape.field, shape.n_dims);
}

void
ps_layer_set_problem (PsLayer *layer, const PsProblem *problem)
{
  g_autoptr (GError) error = NULL;

  layer->problem = *problem;
  layer->has_problem = TRUE;
  if (problem->name[0] == '\0')
    ps_problem_set_name (&layer->problem, layer->node);

  g_clear_pointer (&layer->unsupported, ps_message_unref);
  g_array_set_size (layer->input_shape, 0);
  g_array_set_size (layer->output_shape, 0);
  if (problem->n_dims > 0 && problem->n_dims <= PS_MAX_DIMS)
    set_shape (layer->input_shape, ps_problem_input_shape (problem));

  if (ps_problem_validate (problem, &error))
    set_shape (layer->output_shape, ps_problem_output_shape (problem));
  else
    ps_layer_refuse (layer, error);
}

void
ps_layer_set_foreign_dtype (PsLayer *layer, const char *type_name)
{
  layer->needs_dtype = TRUE;
  ps_layer_set_unsupported (layer,
                            N_ ("Its elements are %s, and PopLibs pools only half and float. Plan "
                                "it as one of those with --data-type half or --data-type float."),
                            type_name);
}

const char *
ps_source_kind_to_string (PsSourceKind kind)
{
  static const char *const names[] = { "problem", "result", "lines", "flags",
                                       "preset",  "onnx",   "log" };

  return names[kind];
}

const char *
ps_agreement_to_string (PsAgreement agreement)
{
  static const char *const names[] = { "unknown", "differs", "tie", "same" };

  return names[agreement];
}
