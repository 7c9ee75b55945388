#include "config.h"

#include "engine/formats/onnx/ps-onnx-trail.h"

#define LOST G_MAXUINT

/* Where an axis of input 0 is in the result, or LOST. */
typedef guint FindAxis (PsOnnxCall *call, const PsOnnxValue *result, guint axis);

static guint
find_transposed (PsOnnxCall *call, const PsOnnxValue *result, guint axis)
{
  PsOnnxList order = ps_onnx_call_get_list (call, "perm", PS_ONNX_NO_INPUT);

  for (guint d = 0; d < order.n; d++)
    if (ps_onnx_call_resolve_axis (call, order.items[d], result->rank) == axis)
      return d;

  return result->rank - 1 - axis;
}

/* An axis survives a change of shape if it keeps its size and all that comes before it. The batch
 * is first if it can be, so no other axis is looked for there. */
static guint
find_reshaped (PsOnnxCall *call, const PsOnnxValue *result, guint axis)
{
  const PsOnnxValue *input = call->inputs[0];

  for (guint d = MIN (axis, 1); d < result->rank; d++)
    if (result->dims[d] == input->dims[axis]
        && ps_onnx_value_product (result, 0, d) == ps_onnx_value_product (input, 0, axis))
      return d;

  return LOST;
}

static guint
find_reduced (PsOnnxCall *call, const PsOnnxValue *result, guint axis)
{
  PsOnnxList axes = ps_onnx_call_get_reduced_axes (call);
  guint place = axis;

  if (result->rank == call->inputs[0]->rank)
    return axis;

  for (guint i = 0; i < axes.n; i++)
    place -= axes.items[i] < axis;

  return ps_onnx_list_contains (&axes, axis) ? LOST : place;
}

static void
set_axes (PsOnnxTrail *trail, guint batch_axis, guint channel_axis)
{
  trail->has_channels = channel_axis != LOST && channel_axis != batch_axis;
  trail->batch_axis = batch_axis;
  trail->channel_axis = channel_axis;
}

static void
move_axes (const PsOnnxCall *call, FindAxis *find, PsOnnxValue *result)
{
  const PsOnnxTrail *before = &call->inputs[0]->trail;
  PsOnnxCall attempt = *call;

  if (!before->has_channels)
    return;

  guint batch_axis = find (&attempt, result, before->batch_axis);

  set_axes (&result->trail, batch_axis != LOST ? batch_axis : 0,
            find (&attempt, result, before->channel_axis));
}

static gboolean
shows_channels (const PsOnnxCall *call)
{
  return g_str_has_suffix (call->op, "Pool") || g_str_has_suffix (call->op, "Conv")
         || ps_onnx_call_is (call, "ConvInteger ConvTranspose CausalConvWithState");
}

/* `result` is a known tensor, so its rule has accepted the inputs. */
static void
follow_channels (const PsOnnxCall *call, PsOnnxValue *result)
{
  if (shows_channels (call))
    set_axes (&result->trail, 0,
              ps_onnx_call_get_int (call, "channels_last", 0) != 0 ? result->rank - 1 : 1);
  else if (ps_onnx_call_is (call, "Transpose"))
    move_axes (call, find_transposed, result);
  else if (ps_onnx_call_is (call, "Flatten Reshape Squeeze Unsqueeze ai.graphcore:Reshape"))
    move_axes (call, find_reshaped, result);
  else if (g_str_has_prefix (call->op, "Reduce"))
    move_axes (call, find_reduced, result);
  else if (!ps_onnx_call_is (call, "Einsum GatherND"))
    for (guint i = 0; i < call->node->n_inputs && !result->trail.has_channels; i++)
      {
        const PsOnnxValue *input = call->inputs[i];

        if (input != NULL && input->trail.has_channels && input->rank == result->rank)
          set_axes (&result->trail, input->trail.batch_axis, input->trail.channel_axis);
      }
}

/* PyTorch's exporter writes an adaptive pool whose sizes do not divide by putting the field first,
 * and indexing it with an axis of outputs and one of taps for each of its axes. */
static gboolean
gathers_windows (const PsOnnxCall *call)
{
  if (!ps_onnx_call_is (call, "GatherND"))
    return FALSE;

  const PsOnnxValue *indices = call->inputs[1];
  gint64 n_indexed = indices->dims[indices->rank - 1];

  return n_indexed > 0 && indices->rank == 2 * n_indexed + 1
         && call->inputs[0]->rank == n_indexed + 2;
}

/* Elements of a channel that were equal stay equal, and where they were. */
static gboolean
is_activation (const PsOnnxCall *call)
{
  return ps_onnx_call_is (call, "BatchNormalization Cast Celu Clip Elu Gelu HardSigmoid HardSwish "
                                "InstanceNormalization LeakyRelu Mish PRelu Relu Selu Sigmoid "
                                "Softplus Swish Tanh");
}

void
ps_onnx_trail_follow (const PsOnnxCall *call, PsOnnxValue *result)
{
  PsOnnxTrail *trail = &result->trail;

  for (guint i = 0; i < call->node->n_inputs; i++)
    {
      const PsOnnxValue *input = call->inputs[i];

      if (input == NULL)
        continue;

      trail->follows_input |= input->trail.follows_input;
      trail->is_stale |= input->trail.is_stale;
      if (trail->stored == NULL)
        trail->stored = input->trail.stored;
      if (trail->external == NULL && !result->is_constant && ps_onnx_value_is_small (result))
        trail->external = input->trail.external;
    }

  if (trail->follows_input)
    trail->external = NULL;

  /* A result with an id is a tensor that was there before, as that of an Identity is. */
  if (!ps_onnx_value_is_tensor (result) || result->id != 0)
    return;

  follow_channels (call, result);
  trail->origin_id = 0;
  if (is_activation (call))
    {
      const PsOnnxValue *input = call->inputs[0];

      trail->origin_id = input->trail.origin_id != 0 ? input->trail.origin_id : input->id;
    }

  trail->pad = ps_onnx_call_is (call, "Cast") ? call->inputs[0]->trail.pad : NULL;
  if (ps_onnx_call_is (call, "Pad"))
    trail->pad = call->label;
  trail->is_gathered = ps_onnx_call_is (call, "Transpose") ? call->inputs[0]->trail.is_gathered
                                                           : gathers_windows (call);
}

void
ps_onnx_trail_weigh_stored (PsOnnxValue *result, const PsOnnxValue *stored, const char *name,
                            gint64 batch)
{
  PsOnnxTrail trail = result->trail;
  PsOnnxGapKind cause = result->gap.kind;
  guint id = result->id;

  if (!ps_onnx_value_is_known (stored) || cause == PS_ONNX_GAP_UNSET_SYMBOL
      || cause == PS_ONNX_GAP_STALE || cause == PS_ONNX_GAP_NO_BATCH)
    return;

  /* Exporters are careless about the shapes of scalars and lists, so only fields count. */
  if (cause == PS_ONNX_GAP_NONE)
    {
      result->trail.is_stale |=
          result->rank > 2 && result->rank == stored->rank
          && memcmp (result->dims, stored->dims, result->rank * sizeof *result->dims) != 0;
      return;
    }

  gboolean lost_batch = trail.follows_input && cause == PS_ONNX_GAP_NO_RULE && stored->rank > 2
                        && stored->dims[0] < batch;

  *result =
      trail.is_stale || lost_batch ? (PsOnnxValue){ .gap = { PS_ONNX_GAP_STALE, name } } : *stored;
  result->id = id;
  result->trail = (PsOnnxTrail){ .stored = name,
                                 .follows_input = trail.follows_input,
                                 .is_stale = trail.is_stale };
}
