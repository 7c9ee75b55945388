/* Operators that regroup, select or repeat elements. Exporters also use them on lists of sizes, so
 * nearly all fold. */

#include "config.h"

#include "engine/formats/onnx/ps-onnx-rules.h"
#include "engine/shape/ps-types.h"

static guint
get_axis (PsOnnxCall *call, gint64 fallback, guint rank)
{
  return ps_onnx_call_resolve_axis (call, ps_onnx_call_get_int (call, "axis", fallback), rank);
}

static void
get_strides (const PsOnnxValue *value, gint64 *strides)
{
  for (guint d = 0; d < value->rank; d++)
    strides[d] = ps_onnx_value_product (value, d + 1, value->rank);
}

/* For an operator that changes only the shape. */
static void
keep_elements (PsOnnxCall *call, const PsOnnxValue *input, PsOnnxValue *out)
{
  if (ps_onnx_call_require (call, ps_onnx_value_fits (out)))
    ps_onnx_call_require (call, ps_onnx_value_count (out) == ps_onnx_value_count (input));

  out->is_constant = ps_onnx_call_can_fold (call, out, input);
  memcpy (out->elements, input->elements, sizeof out->elements);
}

static void
infer_reshape (PsOnnxCall *call, const PsOnnxRule *rule, PsOnnxValue *out)
{
  const PsOnnxValue *input = ps_onnx_call_get_input (call, 0);
  PsOnnxList sizes = ps_onnx_call_get_list (call, "shape", 1);
  gboolean zero_copies = ps_onnx_call_get_int (call, "allowzero", 0) == 0;
  gint64 *open = NULL;

  ps_onnx_call_append_all (call, out, sizes.items, sizes.n);
  for (guint d = 0; d < out->rank; d++)
    if (out->dims[d] == 0 && zero_copies && d < input->rank)
      out->dims[d] = input->dims[d];
    else if (out->dims[d] == -1 && open == NULL)
      {
        open = &out->dims[d];
        *open = 1;
      }

  if (open != NULL && ps_onnx_value_fits (out) && ps_onnx_value_count (out) > 0)
    *open = ps_onnx_value_count (input) / ps_onnx_value_count (out);

  keep_elements (call, input, out);
}

static void
infer_flatten (PsOnnxCall *call, const PsOnnxRule *rule, PsOnnxValue *out)
{
  const PsOnnxValue *input = ps_onnx_call_get_input (call, 0);
  guint axis = ps_onnx_call_get_int (call, "axis", 1) == input->rank
                   ? input->rank
                   : get_axis (call, 1, input->rank);

  ps_onnx_call_append (call, out, ps_onnx_value_product (input, 0, axis));
  ps_onnx_call_append (call, out, ps_onnx_value_product (input, axis, input->rank));
  keep_elements (call, input, out);
}

static void
infer_squeeze (PsOnnxCall *call, const PsOnnxRule *rule, PsOnnxValue *out)
{
  const PsOnnxValue *input = ps_onnx_call_get_input (call, 0);
  gboolean is_chosen = ps_onnx_call_get_list (call, "axes", 1).n > 0;
  PsOnnxList axes = ps_onnx_call_get_axes (call, 1, input->rank);

  for (guint d = 0; d < input->rank; d++)
    if (is_chosen ? !ps_onnx_list_contains (&axes, d) : input->dims[d] != 1)
      ps_onnx_call_append (call, out, input->dims[d]);

  keep_elements (call, input, out);
}

static void
infer_unsqueeze (PsOnnxCall *call, const PsOnnxRule *rule, PsOnnxValue *out)
{
  const PsOnnxValue *input = ps_onnx_call_get_input (call, 0);
  guint rank = input->rank + ps_onnx_call_get_list (call, "axes", 1).n;

  if (!ps_onnx_call_require (call, rank > input->rank && rank <= PS_ONNX_MAX_RANK))
    return;

  PsOnnxList axes = ps_onnx_call_get_axes (call, 1, rank);

  for (guint d = 0, from = 0; d < rank; d++)
    ps_onnx_call_append (call, out, ps_onnx_list_contains (&axes, d) ? 1 : input->dims[from++]);

  keep_elements (call, input, out);
}

static void
infer_transpose (PsOnnxCall *call, const PsOnnxRule *rule, PsOnnxValue *out)
{
  const PsOnnxValue *input = ps_onnx_call_get_input (call, 0);
  PsOnnxList order = ps_onnx_call_get_list (call, "perm", PS_ONNX_NO_INPUT);
  gint64 strides[PS_ONNX_MAX_RANK] = { 0 };
  guint taken = 0;

  ps_onnx_call_require (call, order.n == 0 || order.n == input->rank);
  for (guint d = 0; d < input->rank; d++)
    {
      guint from = ps_onnx_call_resolve_axis (call, order.n > 0 ? order.items[d] : -1 - (gint64) d,
                                              input->rank);

      ps_onnx_call_require (call, (taken & 1U << from) == 0);
      taken |= 1U << from;
      ps_onnx_call_append (call, out, input->dims[from]);
      strides[d] = ps_onnx_value_product (input, from + 1, input->rank);
    }

  if (ps_onnx_call_can_fold (call, out, input))
    ps_onnx_value_fold_view (out, input, 0, strides);
}

static void
fold_concat (PsOnnxCall *call, guint axis, PsOnnxValue *out)
{
  gint64 row = ps_onnx_value_product (out, axis, out->rank);
  gint64 column = 0;

  for (guint i = 0; i < call->node->n_inputs; i++)
    {
      const PsOnnxValue *input = call->inputs[i];

      if (!input->is_constant)
        return;

      gint64 part = ps_onnx_value_product (input, axis, input->rank);

      for (gint64 k = 0; k < ps_onnx_value_count (input); k++)
        out->elements[k / part * row + column + k % part] = input->elements[k];
      column += part;
    }

  out->is_constant = TRUE;
}

/* Joins inputs `first`, `first + step` and so on. Returns the axis. */
static guint
join_inputs (PsOnnxCall *call, guint first, guint step, PsOnnxValue *out)
{
  guint axis = get_axis (call, 1, ps_onnx_call_copy_shape (call, out, first)->rank);

  for (guint i = first + step; i < call->node->n_inputs; i += step)
    {
      const PsOnnxValue *input = ps_onnx_call_get_input (call, i);

      for (guint d = 0; d < out->rank; d++)
        ps_onnx_call_require (call, d == axis || input->dims[d] == out->dims[d]);
      if (ps_onnx_call_require (call, input->rank == out->rank))
        out->dims[axis] += input->dims[axis];
    }

  return axis;
}

static void
infer_concat (PsOnnxCall *call, const PsOnnxRule *rule, PsOnnxValue *out)
{
  guint axis = join_inputs (call, 0, 1, out);

  if (ps_onnx_call_can_fold (call, out, ps_onnx_call_get_input (call, 0)))
    fold_concat (call, axis, out);
}

/* The result's scale and zero point come first, and each tensor is followed by its own. */
static void
infer_quantized_concat (PsOnnxCall *call, const PsOnnxRule *rule, PsOnnxValue *out)
{
  join_inputs (call, 2, 3, out);
  out->type = ps_onnx_call_get_input (call, 2)->type;
}

static void
infer_split (PsOnnxCall *call, const PsOnnxRule *rule, PsOnnxValue *out)
{
  const PsOnnxValue *input = ps_onnx_call_copy_shape (call, out, 0);
  guint axis = get_axis (call, 0, input->rank);
  PsOnnxList sizes = ps_onnx_call_get_list (call, "split", 1);
  gint64 length = input->dims[axis];
  gint64 share = (gint64) ps_ceil_div (length, call->node->n_outputs);
  gint64 start = sizes.n == 0 ? MIN (share * call->output, length) : 0;

  if (!ps_onnx_call_require (call, sizes.n == 0 || sizes.n == call->node->n_outputs))
    return;

  for (guint i = 0; i < MIN (sizes.n, call->output); i++)
    start += sizes.items[i];
  out->dims[axis] = sizes.n > 0 ? sizes.items[call->output] : MIN (share, length - start);
  ps_onnx_call_require (call, start >= 0 && start + out->dims[axis] <= length);

  if (ps_onnx_call_can_fold (call, out, input))
    {
      gint64 strides[PS_ONNX_MAX_RANK] = { 0 };

      get_strides (input, strides);
      ps_onnx_value_fold_view (out, input, start * strides[axis], strides);
    }
}

/* Clamps the bounds as Python does, leaving the first index in `start`. Returns the count. */
static gint64
clamp_slice (gint64 length, gint64 *start, gint64 end, gint64 step)
{
  gint64 last = step > 0 ? length : length - 1;

  *start = CLAMP (*start < 0 ? *start + length : *start, 0, last);
  end = CLAMP (end < 0 ? end + length : end, step > 0 ? 0 : -1, last);

  gint64 distance = step > 0 ? end - *start : *start - end;

  return length > 0 && distance > 0 ? (gint64) ps_ceil_div (distance, ABS (step)) : 0;
}

static void
infer_slice (PsOnnxCall *call, const PsOnnxRule *rule, PsOnnxValue *out)
{
  const PsOnnxValue *input = ps_onnx_call_copy_shape (call, out, 0);
  PsOnnxList starts = ps_onnx_call_get_list (call, "starts", 1);
  PsOnnxList ends = ps_onnx_call_get_list (call, "ends", 2);
  PsOnnxList axes = ps_onnx_call_get_axes (call, 3, input->rank);
  PsOnnxList steps = ps_onnx_call_get_list (call, NULL, 4);
  gint64 strides[PS_ONNX_MAX_RANK] = { 0 };
  gint64 offset = 0;

  if (input->is_constant)
    get_strides (input, strides);

  for (guint i = 0; i < starts.n; i++)
    {
      gint64 axis = axes.items[i];
      gint64 step = steps.n > 0 ? steps.items[i] : 1;

      if (!ps_onnx_call_require (call, i < ends.n && i < axes.n && step != 0))
        return;

      out->dims[axis] = clamp_slice (input->dims[axis], &starts.items[i], ends.items[i], step);
      offset += starts.items[i] * strides[axis];
      strides[axis] *= step;
    }

  if (ps_onnx_call_can_fold (call, out, input))
    ps_onnx_value_fold_view (out, input, offset, strides);
}

static void
infer_dynamic_slice (PsOnnxCall *call, const PsOnnxRule *rule, PsOnnxValue *out)
{
  guint rank = ps_onnx_call_copy_shape (call, out, 0)->rank;
  PsOnnxList axes = ps_onnx_call_get_axes (call, PS_ONNX_NO_INPUT, rank);
  PsOnnxList sizes = ps_onnx_call_get_list (call, "sizes", PS_ONNX_NO_INPUT);

  ps_onnx_call_require (call, sizes.n == axes.n);
  for (guint i = 0; i < axes.n; i++)
    out->dims[axes.items[i]] = sizes.items[i];
}

/* Axes past the end of the list keep every element. */
static void
infer_subsample (PsOnnxCall *call, const PsOnnxRule *rule, PsOnnxValue *out)
{
  PsOnnxList strides = ps_onnx_call_get_list (call, "strides", PS_ONNX_NO_INPUT);

  ps_onnx_call_copy_shape (call, out, 0);
  for (guint d = 0; d < strides.n; d++)
    if (ps_onnx_call_require (call, d < out->rank && strides.items[d] > 0))
      out->dims[d] = (gint64) ps_ceil_div (out->dims[d], strides.items[d]);
}

static void
infer_scatter_reduce (PsOnnxCall *call, const PsOnnxRule *rule, PsOnnxValue *out)
{
  guint axis = get_axis (call, -1, ps_onnx_call_copy_shape (call, out, 0)->rank);

  out->dims[axis] = ps_onnx_call_get_int (call, "axis_size", -1);
}

static void
infer_gather (PsOnnxCall *call, const PsOnnxRule *rule, PsOnnxValue *out)
{
  const PsOnnxValue *input = ps_onnx_call_get_input (call, 0);
  const PsOnnxValue *indices = ps_onnx_call_get_input (call, 1);
  guint axis = get_axis (call, 0, input->rank);

  if (!ps_onnx_call_is_sound (call))
    return;

  ps_onnx_call_append_all (call, out, input->dims, axis);
  ps_onnx_call_append_all (call, out, indices->dims, indices->rank);
  ps_onnx_call_append_all (call, out, input->dims + axis + 1, input->rank - axis - 1);

  gint64 inner = ps_onnx_value_product (input, axis + 1, input->rank);
  gint64 n_indices = ps_onnx_value_count (indices);
  gint64 length = input->dims[axis];

  out->is_constant = indices->is_constant && ps_onnx_call_can_fold (call, out, input);
  for (gint64 i = 0; out->is_constant && i < ps_onnx_value_count (out); i++)
    {
      gint64 index = ps_onnx_call_resolve_axis (
          call, ps_onnx_clamp (indices->elements[i / inner % n_indices]), length);

      out->elements[i] =
          input->elements[(i / inner / n_indices * length + index) * inner + i % inner];
    }
}

static void
infer_gather_elements (PsOnnxCall *call, const PsOnnxRule *rule, PsOnnxValue *out)
{
  ps_onnx_call_get_input (call, 0);
  ps_onnx_call_copy_shape (call, out, 1);
}

static void
infer_gather_nd (PsOnnxCall *call, const PsOnnxRule *rule, PsOnnxValue *out)
{
  const PsOnnxValue *input = ps_onnx_call_get_input (call, 0);
  const PsOnnxValue *indices = ps_onnx_call_get_input (call, 1);
  guint last = ps_onnx_call_resolve_axis (call, -1, indices->rank);
  gint64 n_indexed = ps_onnx_call_get_int (call, "batch_dims", 0) + indices->dims[last];

  if (!ps_onnx_call_require (call, n_indexed >= 0 && n_indexed <= input->rank))
    return;

  ps_onnx_call_append_all (call, out, indices->dims, last);
  ps_onnx_call_append_all (call, out, input->dims + n_indexed, input->rank - n_indexed);
}

static void
infer_expand (PsOnnxCall *call, const PsOnnxRule *rule, PsOnnxValue *out)
{
  const PsOnnxValue *input = ps_onnx_call_copy_shape (call, out, 0);
  PsOnnxList sizes = ps_onnx_call_get_list (call, NULL, 1);

  ps_onnx_call_broadcast (call, out, sizes.items, sizes.n);
  if (ps_onnx_call_can_fold (call, out, input))
    ps_onnx_value_fold_broadcast (out, input);
}

static void
infer_tile (PsOnnxCall *call, const PsOnnxRule *rule, PsOnnxValue *out)
{
  const PsOnnxValue *input = ps_onnx_call_copy_shape (call, out, 0);
  PsOnnxList repeats = ps_onnx_call_get_list (call, NULL, 1);

  ps_onnx_call_require (call, repeats.n == input->rank);
  for (guint d = 0; d < out->rank; d++)
    out->dims[d] *= repeats.items[d];

  out->is_constant = out->rank == 1 && ps_onnx_call_can_fold (call, out, input);
  for (gint64 i = 0; out->is_constant && i < out->dims[0]; i++)
    out->elements[i] = input->elements[i % input->dims[0]];
}

static void
infer_pad (PsOnnxCall *call, const PsOnnxRule *rule, PsOnnxValue *out)
{
  PsOnnxList axes = ps_onnx_call_get_axes (call, 3, ps_onnx_call_copy_shape (call, out, 0)->rank);
  PsOnnxList pads = ps_onnx_call_get_list (call, call->opset == 1 ? "paddings" : "pads", 1);

  ps_onnx_call_require (call, pads.n == 2 * axes.n);
  for (guint i = 0; i < axes.n; i++)
    out->dims[axes.items[i]] += pads.items[i] + pads.items[axes.n + i];
}

static void
infer_top_k (PsOnnxCall *call, const PsOnnxRule *rule, PsOnnxValue *out)
{
  guint axis = get_axis (call, -1, ps_onnx_call_copy_shape (call, out, 0)->rank);

  out->dims[axis] = ps_onnx_call_get_scalar (call, "k", 1, -1);
  if (call->output == 1)
    out->type = PS_ONNX_TYPE_INT64;
}

const PsOnnxRule ps_onnx_movement_rules[] = {
  { "Reshape ai.graphcore:Reshape", infer_reshape },
  { "Flatten", infer_flatten },
  { "Squeeze", infer_squeeze },
  { "Unsqueeze", infer_unsqueeze },
  { "Transpose", infer_transpose },
  { "Concat", infer_concat },
  { "com.microsoft:QLinearConcat", infer_quantized_concat },
  { "Split", infer_split },
  { "Slice ai.graphcore:Slice", infer_slice },
  { "ai.graphcore:DynamicSlice", infer_dynamic_slice },
  { "ai.graphcore:Subsample", infer_subsample },
  { "ai.graphcore:ScatterReduce", infer_scatter_reduce },
  { "Gather", infer_gather },
  { "GatherElements", infer_gather_elements },
  { "GatherND", infer_gather_nd },
  { "Expand", infer_expand },
  { "Tile", infer_tile },
  { "Pad", infer_pad },
  { "TopK", infer_top_k },
  { NULL },
};
