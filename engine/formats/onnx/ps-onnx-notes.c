#include "config.h"

#include "engine/formats/onnx/ps-onnx-notes.h"

#include <glib/gi18n-lib.h>

#include "engine/ps-message.h"
#include "engine/ps-text.h"

static PsMessage *
describe_gap (const PsOnnxGap *gap)
{
  g_autofree char *subject = ps_text_excerpt (gap->subject != NULL ? gap->subject : "");
  g_autofree char *node = ps_text_excerpt (gap->node != NULL ? gap->node : "");

  switch (gap->kind)
    {
    case PS_ONNX_GAP_UNDECLARED:
      return ps_message_new (N_ ("Its shape depends on “%s”, for which the model gives no usable "
                                 "shape. Export the model with the shapes of its inputs."),
                             subject);
    case PS_ONNX_GAP_DANGLING:
      return ps_message_new (
          N_ ("Its shape depends on a tensor that no earlier node produces. Export the "
              "model with its nodes in the order in which they run."));
    case PS_ONNX_GAP_UNSET_SYMBOL:
      return ps_message_new (
          N_ ("Its shape depends on the dimension “%1$s”, which the model leaves "
              "open. Give it a size, for example with --dim %1$s=224."),
          subject);
    case PS_ONNX_GAP_EXTERNAL:
      return ps_message_new (
          N_ ("Its shape depends on the constant “%s”, which is in an external data file. Save the "
              "model with its small tensors inside it, or with its inner shapes."),
          subject);
    case PS_ONNX_GAP_STALE:
      return ps_message_new (
          N_ ("Its shape depends on the one stored for “%s”, which contradicts the model’s inputs. "
              "Export the model again at the sizes that you want."),
          subject);
    case PS_ONNX_GAP_NO_BATCH:
      return ps_message_new (N_ ("The input of %s (node “%s”) has no batch axis, which ONNX "
                                 "requires. Export the model "
                                 "with an input of [N, C, field…]."),
                             subject, node);
    case PS_ONNX_GAP_NO_RULE:
      return ps_message_new (
          N_ ("Its shape depends on the operator %s (node “%s”), which Poolscope "
              "does not know. Save the model with its inner shapes."),
          subject, node);
    case PS_ONNX_GAP_NEEDS_DATA:
      return ps_message_new (
          N_ ("Its shape depends on values at %s (node “%s”) that are computed at "
              "run time or are not in the file. Save the model with fixed inner "
              "shapes."),
          subject, node);
    default:
      return ps_message_new (
          N_ ("The inputs and attributes of %s (node “%s”) do not fit together, or "
              "are too large. Check that node, and any dimension that you set."),
          subject, node);
    }
}

void
ps_onnx_note_gap (PsLayer *layer, const PsOnnxGap *gap)
{
  g_autoptr (PsMessage) reason = describe_gap (gap);

  ps_layer_set_unsupported (layer, "%p", reason);
}

static PsMessage *
describe_owner (const PsOnnxCall *owner)
{
  g_autofree char *op = ps_text_excerpt (owner->op);
  g_autofree char *node = ps_text_excerpt (owner->label);

  if (ps_onnx_call_is (owner, "If") && ps_onnx_call_has_input (owner, 0)
      && owner->inputs[0]->is_constant)
    return ps_message_new (N_ ("It is in the branch of If (node “%s”) that is not taken."), node);

  return ps_message_new (
      N_ ("It is inside a subgraph of %s (node “%s”), which decides how often it runs."), op, node);
}

static PsMessage *
describe_sort (const PsOnnxCall *call, PsOnnxSort sort)
{
  switch (sort)
    {
    case PS_ONNX_SORT_NORM:
      return ps_message_new (N_ ("PopLibs pools by maximum, average and sum, not by norm."));
    case PS_ONNX_SORT_UNPOOL:
      return ps_message_new (
          N_ ("It scatters values back by their indices, which PopLibs’ pooling does not do."));
    case PS_ONNX_SORT_REGIONS:
      return ps_message_new (N_ ("Its windows come from regions that are known only at run time."));
    case PS_ONNX_SORT_ADAPTIVE:
      return ps_message_new (
          N_ ("It looks like an adaptive pool that was not exported as a sliding window. Choose an "
              "output size that divides the input’s, and it becomes an ordinary pool."));
    case PS_ONNX_SORT_FOREIGN:
      return ps_message_new (N_ ("It is not one of ONNX’s standard pooling operators."));
    case PS_ONNX_SORT_OTHER_REDUCTION:
      return ps_message_new (N_ ("It is a reduction, but not a maximum, an average or a sum."));
    case PS_ONNX_SORT_NORMALISATION:
      return ps_message_new (N_ ("It is part of a normalisation."));
    case PS_ONNX_SORT_INTEGERS:
      return ps_message_new (N_ ("It reduces counts, indices or a mask, not activations."));
    case PS_ONNX_SORT_NO_FIELD:
      return ps_message_new (N_ ("Its input has no field: it has fewer than three dimensions."));
    case PS_ONNX_SORT_OVER_BATCH:
      return ps_message_new (N_ ("It reduces over the batch, which a pool never does."));
    case PS_ONNX_SORT_OVER_CHANNELS:
      return ps_message_new (N_ ("It reduces over the channels, which a pool never does."));
    case PS_ONNX_SORT_UNCLEAR_AXES:
      return ps_message_new (N_ (
          "No convolution or pool before it shows where the channels are, and it seems to reduce "
          "over them."));
    default:
      return describe_gap (&call->gap);
    }
}

void
ps_onnx_note_skipped (PsLayers *layers, const PsOnnxCall *call, PsOnnxSort sort,
                      const PsOnnxCall *owner)
{
  g_autoptr (PsMessage) reason =
      owner != NULL ? describe_owner (owner) : describe_sort (call, sort);

  ps_layers_skip (layers, call->label, call->op, "%p", reason);
}

static void
note_assumptions (PsLayer *layer, const PsOnnxCall *call, const PsOnnxPool *pool)
{
  const PsOnnxTrail *trail = &call->inputs[0]->trail;

  if (trail->stored != NULL)
    {
      g_autofree char *tensor = ps_text_excerpt (trail->stored);

      ps_layer_add_note (
          layer,
          N_ ("Its shape follows from the one stored for “%s”, which Poolscope "
              "cannot check. If the model’s inputs were edited, it may be out of date."),
          tensor);
    }

  if (ps_onnx_window_has_empty_strides (call))
    ps_layer_add_note (layer, N_ ("Its list of strides is empty. Old versions of PyTorch meant "
                                  "strides as long as the kernel, so that is assumed."));

  if (pool->order[0] != 0 || pool->order[1] != 1)
    ps_layer_add_note (
        layer,
        N_ ("Its channels are taken to be axis %u of its input. Its shapes are shown "
            "with the channels first."),
        pool->order[1]);

  if (trail->pad != NULL)
    {
      g_autofree char *node = ps_text_excerpt (trail->pad);

      ps_layer_add_note (layer,
                         N_ ("Its input comes from the Pad node “%s”. That padding counts as input "
                             "here, and the cost of the Pad is not included."),
                         node);
    }
}

static void
note_frameworks (PsLayer *layer, const PsOnnxCall *call, const PsOnnxPool *pool)
{
  if (ps_onnx_call_reduces (call))
    ps_layer_add_note (layer, N_ ("It is planned as the pool that gives the same result. PopART "
                                  "calls PopLibs’ reduction for it directly."));
  else if (pool->type == PS_POOL_AVG && pool->element_type == PS_ONNX_TYPE_FLOAT16)
    ps_layer_add_note (layer, N_ ("PopTorch and TensorFlow run a half average in float. To plan "
                                  "that, add --use-float-partials=true."));

  if (ps_onnx_call_get_int (call, "storage_order", 0) != 0)
    ps_layer_add_note (layer, N_ ("PopART refuses a pool that sets storage_order. Export it with "
                                  "row-major indices, or with none."));

  for (guint d = 0; d < pool->window.n_dims; d++)
    if (ps_onnx_window_drops_place (&pool->window, d))
      {
        long long n_places = ps_onnx_window_count_places (&pool->window, d);

        ps_layer_add_note (
            layer,
            N_ ("Along axis %u of the field, the last window of ceil_mode starts after the input. "
                "Poolscope and PyTorch drop it, for an output size of %lld. PopART keeps it, as "
                "ONNX’s shape inference does before opset 22, for a size of %lld."),
            d, n_places, n_places + 1);
      }
}

void
ps_onnx_note_pool (PsLayer *layer, const PsOnnxCall *call, const PsOnnxPool *pool)
{
  note_assumptions (layer, call, pool);
  note_frameworks (layer, call, pool);
}
