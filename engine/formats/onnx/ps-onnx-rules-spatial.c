/* Operators on the field of an [N, C, field…] tensor: convolutions, pools and resampling. */

#include "config.h"

#include <math.h>

#include "engine/formats/onnx/ps-onnx-rules.h"
#include "engine/formats/onnx/ps-onnx-window.h"

static void
slide_window (PsOnnxCall *call, const PsOnnxValue *weights, PsOnnxValue *out)
{
  PsOnnxWindow window = ps_onnx_window_read (call, weights);

  ps_onnx_call_copy_shape (call, out, 0);
  if (weights != NULL)
    out->dims[window.first_axis == 1 ? out->rank - 1 : 1] = weights->dims[0];

  for (guint d = 0; d < window.n_dims; d++)
    {
      gint64 *size = &out->dims[window.first_axis + d];

      *size = ps_onnx_window_count_places (&window, d);
      ps_onnx_call_require (call, *size > 0);
    }
}

static void
infer_conv (PsOnnxCall *call, const PsOnnxRule *rule, PsOnnxValue *out)
{
  slide_window (call, ps_onnx_call_get_input (call, 1), out);
}

static void
infer_quantized_conv (PsOnnxCall *call, const PsOnnxRule *rule, PsOnnxValue *out)
{
  slide_window (call, ps_onnx_call_get_input (call, 3), out);
}

static void
infer_pool (PsOnnxCall *call, const PsOnnxRule *rule, PsOnnxValue *out)
{
  slide_window (call, NULL, out);
  if (call->output == 1)
    out->type = PS_ONNX_TYPE_INT64;
}

static void
infer_global_pool (PsOnnxCall *call, const PsOnnxRule *rule, PsOnnxValue *out)
{
  PsOnnxWindow window = ps_onnx_window_read_global (call);

  ps_onnx_call_copy_shape (call, out, 0);
  for (guint d = 0; d < window.n_dims; d++)
    out->dims[window.first_axis + d] = 1;
}

/* The result, then the inputs that the next call still needs. */
static void
infer_causal_conv (PsOnnxCall *call, const PsOnnxRule *rule, PsOnnxValue *out)
{
  ps_onnx_call_require (call, ps_onnx_call_copy_shape (call, out, 0)->rank == 3);
  if (call->output == 1)
    out->dims[2] = ps_onnx_call_get_input (call, 1)->dims[2] - 1;
}

/* The field that a window with these attributes would have been slid over. */
static void
unslide_window (PsOnnxCall *call, const PsOnnxValue *weights, PsOnnxValue *out)
{
  PsOnnxWindow window = ps_onnx_window_read (call, weights);
  PsOnnxList extra = ps_onnx_call_get_list (call, "output_padding", PS_ONNX_NO_INPUT);
  gboolean is_same = g_str_has_prefix (ps_onnx_call_get_text (call, "auto_pad", ""), "SAME");

  ps_onnx_call_copy_shape (call, out, 0);
  for (guint d = 0; d < window.n_dims; d++)
    {
      const PsAxis *axis = &window.axes[d];
      guint64 reach = (axis->size - 1) * axis->stride + ps_axis_extent (axis);

      if (ps_onnx_call_require (call, reach <= PS_MAX_SIZE))
        out->dims[d + 2] =
            is_same ? (gint64) (axis->size * axis->stride)
                    : (gint64) reach + extra.items[d] - axis->pad_lower - axis->pad_upper;
    }
}

/* `sizes` may cover the field alone or the whole shape. */
static void
set_field (PsOnnxCall *call, const PsOnnxList *sizes, PsOnnxValue *out)
{
  if (sizes->n > 0
      && ps_onnx_call_require (call, sizes->n == out->rank || sizes->n + 2 == out->rank))
    for (guint d = 2; d < out->rank; d++)
      out->dims[d] = sizes->items[d + sizes->n - out->rank];
}

static void
infer_conv_transpose (PsOnnxCall *call, const PsOnnxRule *rule, PsOnnxValue *out)
{
  const PsOnnxValue *weights = ps_onnx_call_get_input (call, 1);
  PsOnnxList sizes = ps_onnx_call_get_list (call, "output_shape", PS_ONNX_NO_INPUT);

  unslide_window (call, weights, out);
  set_field (call, &sizes, out);
  out->dims[1] = weights->dims[1] * ps_onnx_call_get_int (call, "group", 1);
}

static void
infer_unpool (PsOnnxCall *call, const PsOnnxRule *rule, PsOnnxValue *out)
{
  PsOnnxList sizes = ps_onnx_call_get_list (call, NULL, 2);

  unslide_window (call, NULL, out);
  set_field (call, &sizes, out);
}

static void
infer_region_pool (PsOnnxCall *call, const PsOnnxRule *rule, PsOnnxValue *out)
{
  PsOnnxList sizes = ps_onnx_call_get_list (call, "pooled_shape", PS_ONNX_NO_INPUT);

  ps_onnx_call_require (call, ps_onnx_call_copy_shape (call, out, 0)->rank == 4);
  out->dims[0] = ps_onnx_call_get_input (call, 1)->dims[0];
  out->dims[2] = ps_onnx_call_get_int (call, "output_height", 1);
  out->dims[3] = ps_onnx_call_get_int (call, "output_width", 1);
  set_field (call, &sizes, out);
}

static void
infer_grid_sample (PsOnnxCall *call, const PsOnnxRule *rule, PsOnnxValue *out)
{
  const PsOnnxValue *grid = ps_onnx_call_get_input (call, 1);

  ps_onnx_call_require (call, ps_onnx_call_copy_shape (call, out, 0)->rank == grid->rank);
  for (guint d = 2; d < out->rank; d++)
    out->dims[d] = grid->dims[d - 1];
}

static void
infer_affine_grid (PsOnnxCall *call, const PsOnnxRule *rule, PsOnnxValue *out)
{
  PsOnnxList sizes = ps_onnx_call_get_list (call, NULL, 1);

  if (!ps_onnx_call_require (call, sizes.n > 2))
    return;

  ps_onnx_call_append (call, out, sizes.items[0]);
  ps_onnx_call_append_all (call, out, sizes.items + 2, sizes.n - 2);
  ps_onnx_call_append (call, out, sizes.n - 2);
}

static gint64
rescale (PsOnnxCall *call, gint64 size, gint64 factor, gboolean grows)
{
  if (!ps_onnx_call_require (call,
                             factor > 0 && factor <= PS_MAX_SIZE && (grows || size % factor == 0)))
    return 0;

  return grows ? size * factor : size / factor;
}

static void
infer_block_shuffle (PsOnnxCall *call, const PsOnnxRule *rule, PsOnnxValue *out)
{
  gboolean to_space = g_str_has_suffix (call->op, "DepthToSpace");
  gint64 block = ps_onnx_call_get_int (call, "blocksize", 0);

  ps_onnx_call_require (call, ps_onnx_call_copy_shape (call, out, 0)->rank == 4);
  out->dims[1] = rescale (call, out->dims[1], block * block, !to_space);
  out->dims[2] = rescale (call, out->dims[2], block, to_space);
  out->dims[3] = rescale (call, out->dims[3], block, to_space);
}

static void
infer_col2im (PsOnnxCall *call, const PsOnnxRule *rule, PsOnnxValue *out)
{
  const PsOnnxValue *input = ps_onnx_call_get_input (call, 0);
  PsOnnxList image = ps_onnx_call_get_list (call, NULL, 1);
  PsOnnxList block = ps_onnx_call_get_list (call, NULL, 2);

  ps_onnx_call_append_all (call, out, input->dims, 2);
  for (guint d = 0; d < block.n; d++)
    out->dims[1] = rescale (call, out->dims[1], block.items[d], FALSE);
  ps_onnx_call_append_all (call, out, image.items, image.n);
}

/* In single precision, as runtimes do: 10 times 0.7f is 7 there, but under 7 in double. */
static void
scale_axis (PsOnnxValue *out, gint64 axis, double scale)
{
  out->dims[axis] = ps_onnx_clamp (floorf ((float) out->dims[axis] * (float) scale));
}

static void
resize_to (PsOnnxCall *call, const PsOnnxList *sizes, const PsOnnxList *axes, PsOnnxValue *out)
{
  const char *policy = ps_onnx_call_get_text (call, "keep_aspect_ratio_policy", "stretch");
  double (*choose) (double, double) = g_str_equal (policy, "not_larger") ? fmin : fmax;
  double scale = NAN;

  ps_onnx_call_require (call, sizes->n == axes->n);
  for (guint i = 0; i < axes->n; i++)
    scale = choose (scale, (double) sizes->items[i] / (double) out->dims[axes->items[i]]);

  for (guint i = 0; i < axes->n; i++)
    {
      gint64 *size = &out->dims[axes->items[i]];

      *size = g_str_equal (policy, "stretch") ? sizes->items[i]
                                              : ps_onnx_clamp (round (scale * (double) *size));
    }
}

/* Until opset 11 the scales were the second input; a region of interest then came before them. */
static void
infer_resize (PsOnnxCall *call, const PsOnnxRule *rule, PsOnnxValue *out)
{
  guint rank = ps_onnx_call_copy_shape (call, out, 0)->rank;
  PsOnnxList axes = ps_onnx_call_get_axes (call, PS_ONNX_NO_INPUT, rank);
  PsOnnxList sizes = ps_onnx_call_get_list (call, NULL, 3);

  if (sizes.n > 0)
    {
      resize_to (call, &sizes, &axes, out);
      return;
    }

  const PsOnnxValue *scales = ps_onnx_call_get_constant (call, call->node->n_inputs > 2 ? 2 : 1);

  ps_onnx_call_require (call, ps_onnx_value_count (scales) == axes.n);
  for (guint i = 0; i < axes.n; i++)
    scale_axis (out, axes.items[i], scales->elements[i]);
}

/* Before opset 9 the scales were attributes. */
static void
infer_upsample (PsOnnxCall *call, const PsOnnxRule *rule, PsOnnxValue *out)
{
  const Onnx__Attribute *scales = ps_onnx_call_find_attribute (call, "scales");
  const Onnx__Attribute *height = ps_onnx_call_find_attribute (call, "height_scale");
  const Onnx__Attribute *width = ps_onnx_call_find_attribute (call, "width_scale");
  guint rank = ps_onnx_call_copy_shape (call, out, 0)->rank;

  if (height != NULL && width != NULL && rank == 4)
    {
      scale_axis (out, 2, height->real);
      scale_axis (out, 3, width->real);
    }
  else if (scales != NULL && scales->n_reals == rank)
    for (guint d = 0; d < rank; d++)
      scale_axis (out, d, scales->reals[d]);
  else
    infer_resize (call, rule, out);
}

static void
infer_crop_or_pad (PsOnnxCall *call, const PsOnnxRule *rule, PsOnnxValue *out)
{
  guint rank = ps_onnx_call_copy_shape (call, out, 0)->rank;
  PsOnnxList axes = ps_onnx_call_get_axes (call, PS_ONNX_NO_INPUT, rank);
  PsOnnxList sizes = ps_onnx_call_get_list (call, NULL, 1);

  resize_to (call, &sizes, &axes, out);
}

const PsOnnxRule ps_onnx_spatial_rules[] = {
  { "Conv DeformConv com.microsoft:FusedConv", infer_conv },
  { "ConvInteger", infer_conv, PS_ONNX_TYPE_INT32 },
  { "QLinearConv", infer_quantized_conv },
  { "CausalConvWithState", infer_causal_conv },
  { "ConvTranspose", infer_conv_transpose },
  { "AveragePool LpPool MaxPool com.microsoft:QLinearAveragePool", infer_pool },
  { "GlobalAveragePool GlobalLpPool GlobalMaxPool com.microsoft:QLinearGlobalAveragePool",
    infer_global_pool },
  { "MaxUnpool", infer_unpool },
  { "MaxRoiPool RoiAlign", infer_region_pool },
  { "GridSample com.microsoft:GridSample", infer_grid_sample },
  { "AffineGrid", infer_affine_grid },
  { "DepthToSpace SpaceToDepth ai.graphcore:DepthToSpace", infer_block_shuffle },
  { "Col2Im", infer_col2im },
  { "Resize", infer_resize },
  { "Upsample", infer_upsample },
  { "CenterCropPad", infer_crop_or_pad },
  { NULL },
};
