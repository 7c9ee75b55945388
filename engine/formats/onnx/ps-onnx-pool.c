#include "config.h"

#include "engine/formats/onnx/ps-onnx-pool.h"

#define SLIDING_POOLS "AveragePool MaxPool com.microsoft:QLinearAveragePool"
#define GLOBAL_POOLS "GlobalAveragePool GlobalMaxPool com.microsoft:QLinearGlobalAveragePool"

/* Without regard to case. PyTorch exports what it cannot translate as ATen, with the real name in
 * an attribute. */
static gboolean
mentions (const PsOnnxCall *call, const char *word)
{
  g_autofree char *op = g_ascii_strdown (call->op, -1);

  return strstr (op, word) != NULL
         || strstr (ps_onnx_call_get_text (call, "operator", ""), word) != NULL;
}

/* The field is the other axes, in their own order. */
static void
set_order (PsOnnxPool *pool, guint rank, guint batch_axis, guint channel_axis)
{
  guint n_placed = 2;

  pool->order[0] = batch_axis;
  pool->order[1] = channel_axis;
  for (guint axis = 0; axis < rank; axis++)
    if (axis != batch_axis && axis != channel_axis)
      pool->order[n_placed++] = axis;
}

static PsOnnxSort
read_pool (PsOnnxCall *call, PsOnnxPool *pool)
{
  gboolean is_global = ps_onnx_call_is (call, GLOBAL_POOLS);

  pool->type = g_str_has_suffix (call->op, "MaxPool") ? PS_POOL_MAX : PS_POOL_AVG;
  pool->window = is_global ? ps_onnx_window_read_global (call) : ps_onnx_window_read (call, NULL);
  pool->counts_padding =
      pool->type == PS_POOL_AVG && ps_onnx_call_get_int (call, "count_include_pad", 0) != 0;
  pool->fits_field = is_global;

  if (g_str_has_prefix (ps_onnx_call_get_text (call, "auto_pad", ""), "SAME"))
    for (guint d = 0; d < pool->window.n_dims; d++)
      pool->fits_field |= pool->window.axes[d].stride > 1;

  guint rank = pool->window.n_dims + 2;

  set_order (pool, rank, 0, pool->window.first_axis == 1 ? rank - 1 : 1);

  return PS_ONNX_SORT_POOL;
}

/* A reduction whose input has no shape yet, perhaps for want of --dim, is a layer if its axes are
 * likely to be a field's. */
static PsOnnxSort
guess_without_shape (PsOnnxCall *call)
{
  PsOnnxCall attempt = *call;

  attempt.gap = (PsOnnxGap){ 0 };

  PsOnnxList axes = ps_onnx_call_get_list (&attempt, "axes", 1);

  return !ps_onnx_list_contains (&axes, 0) && (axes.n > 1 || axes.items[0] > 1)
             ? PS_ONNX_SORT_POOL
             : PS_ONNX_SORT_UNKNOWN_SHAPE;
}

static PsOnnxSort
find_channels (const PsOnnxValue *input, const PsOnnxList *axes, PsOnnxPool *pool)
{
  const PsOnnxTrail *trail = &input->trail;
  guint batch_axis = trail->has_channels ? trail->batch_axis : 0;
  guint channel_axis = trail->has_channels ? trail->channel_axis : 1;

  if (input->rank < 3)
    return PS_ONNX_SORT_NO_FIELD;
  if (ps_onnx_list_contains (axes, batch_axis))
    return PS_ONNX_SORT_OVER_BATCH;

  if (ps_onnx_list_contains (axes, channel_axis))
    {
      if (trail->has_channels)
        return PS_ONNX_SORT_OVER_CHANNELS;

      channel_axis = input->rank - 1;
      if (axes->n != input->rank - 2 || ps_onnx_list_contains (axes, channel_axis))
        return PS_ONNX_SORT_UNCLEAR_AXES;
    }

  set_order (pool, input->rank, batch_axis, channel_axis);

  return PS_ONNX_SORT_POOL;
}

static PsOnnxSort
read_reduction (PsOnnxCall *call, PsOnnxPool *pool)
{
  const PsOnnxValue *input = ps_onnx_call_get_input (call, 0);
  PsOnnxList axes = ps_onnx_call_get_reduced_axes (call);

  if (!ps_onnx_call_is_sound (call))
    return guess_without_shape (call);

  /* Gathered windows were listed where they were gathered. */
  if (axes.n == 0 || input->trail.is_gathered)
    return PS_ONNX_SORT_UNRELATED;
  if (input->type == PS_ONNX_TYPE_BOOL || input->type == PS_ONNX_TYPE_INT32
      || input->type == PS_ONNX_TYPE_INT64)
    return PS_ONNX_SORT_INTEGERS;

  PsOnnxSort sort = find_channels (input, &axes, pool);

  if (sort != PS_ONNX_SORT_POOL)
    return sort;

  pool->type = ps_onnx_call_is (call, "ReduceMax")    ? PS_POOL_MAX
               : ps_onnx_call_is (call, "ReduceMean") ? PS_POOL_AVG
                                                      : PS_POOL_SUM;
  pool->fits_field = TRUE;
  pool->window.n_dims = input->rank - 2;

  for (guint d = 0; d < pool->window.n_dims; d++)
    {
      guint axis = pool->order[d + 2];
      guint64 size = input->dims[axis];
      gboolean is_reduced = ps_onnx_list_contains (&axes, axis);

      pool->window.axes[d] =
          (PsAxis){ .size = size, .kernel = is_reduced ? size : 1, .stride = 1, .dilation = 1 };
      if (is_reduced && ps_onnx_call_get_int (call, "keepdims", 1) == 0)
        pool->dropped_axes |= 1U << axis;
    }

  return sort;
}

gboolean
ps_onnx_call_reduces (const PsOnnxCall *call)
{
  const char *colon = strchr (call->op, ':');

  return (colon != NULL
              ? strstr (colon, ":Reduce") != NULL || strstr (colon, ":QLinearReduce") != NULL
              : g_str_has_prefix (call->op, "Reduce"))
         && !(ps_onnx_call_has_input (call, 0) && call->inputs[0]->is_constant);
}

static PsOnnxSort
sort_lookalike (const PsOnnxCall *call)
{
  if (ps_onnx_call_is (call, "GatherND") && call->node->n_outputs > 0
      && call->results[0].trail.is_gathered)
    return PS_ONNX_SORT_ADAPTIVE;
  if (g_str_has_suffix (call->op, "LpPool"))
    return PS_ONNX_SORT_NORM;
  if (ps_onnx_call_is (call, "MaxUnpool"))
    return PS_ONNX_SORT_UNPOOL;
  if (mentions (call, "roipool") || mentions (call, "roialign"))
    return PS_ONNX_SORT_REGIONS;
  if (!mentions (call, "pool"))
    return PS_ONNX_SORT_UNRELATED;

  return mentions (call, "adaptive") ? PS_ONNX_SORT_ADAPTIVE : PS_ONNX_SORT_FOREIGN;
}

PsOnnxSort
ps_onnx_pool_read (PsOnnxCall *call, gboolean normalises, PsOnnxPool *pool)
{
  *pool = (PsOnnxPool){ .element_type = ps_onnx_call_has_input (call, 0) ? call->inputs[0]->type
                                                                         : PS_ONNX_TYPE_UNDEFINED };

  if (ps_onnx_call_is (call, SLIDING_POOLS " " GLOBAL_POOLS))
    return read_pool (call, pool);
  if (!ps_onnx_call_reduces (call))
    return sort_lookalike (call);
  if (normalises)
    return ps_onnx_call_is (call, "ReduceMean") ? PS_ONNX_SORT_UNRELATED
                                                : PS_ONNX_SORT_NORMALISATION;
  if (ps_onnx_call_is (call, "ReduceMax ReduceMean ReduceSum"))
    return read_reduction (call, pool);

  return strchr (call->op, ':') != NULL ? PS_ONNX_SORT_FOREIGN : PS_ONNX_SORT_OTHER_REDUCTION;
}

gboolean
ps_onnx_pool_is_plain (const PsOnnxPool *pool)
{
  return pool->order[0] == 0 && pool->order[1] == 1 && pool->dropped_axes == 0;
}
