#include "config.h"

#include "engine/formats/onnx/ps-onnx-window.h"

static PsOnnxList
get_per_axis (PsOnnxCall *call, const char *name, guint n, gint64 fallback)
{
  PsOnnxList list = ps_onnx_call_get_list (call, name, PS_ONNX_NO_INPUT);

  if (list.n == 0)
    for (; list.n < n; list.n++)
      list.items[list.n] = fallback;
  ps_onnx_call_require (call, list.n == n);

  return list;
}

/* Pads so that the output is the input divided by the stride, rounded up. */
static void
pad_to_same (PsAxis *axis, gboolean odd_one_last)
{
  gint64 n_places = (gint64) ps_ceil_div (axis->size, axis->stride);
  gint64 reach = (n_places - 1) * (gint64) axis->stride + (gint64) ps_axis_extent (axis);
  gint64 total = MAX (reach - (gint64) axis->size, 0);

  axis->pad_lower = odd_one_last ? total / 2 : total - total / 2;
  axis->pad_upper = total - axis->pad_lower;
}

static guint
get_first_axis (const PsOnnxCall *call)
{
  return ps_onnx_call_get_int (call, "channels_last", 0) != 0 ? 1 : 2;
}

gboolean
ps_onnx_window_has_empty_strides (const PsOnnxCall *call)
{
  const Onnx__Attribute *strides = ps_onnx_call_find_attribute (call, "strides");

  return strides != NULL && strides->n_integers == 0 && g_str_has_suffix (call->op, "Pool");
}

PsOnnxWindow
ps_onnx_window_read_global (PsOnnxCall *call)
{
  const PsOnnxValue *input = ps_onnx_call_get_input (call, 0);
  PsOnnxWindow window = { .first_axis = get_first_axis (call) };

  if (input->rank == 2)
    ps_onnx_call_fail (call, PS_ONNX_GAP_NO_BATCH);

  if (ps_onnx_call_require (call, input->rank > 2))
    for (; window.n_dims < input->rank - 2; window.n_dims++)
      {
        guint64 size = input->dims[window.first_axis + window.n_dims];

        window.axes[window.n_dims] =
            (PsAxis){ .size = size, .kernel = size, .stride = 1, .dilation = 1 };
      }

  return window;
}

PsOnnxWindow
ps_onnx_window_read (PsOnnxCall *call, const PsOnnxValue *kernel)
{
  const PsOnnxValue *input = ps_onnx_call_get_input (call, 0);
  const char *auto_pad = ps_onnx_call_get_text (call, "auto_pad", "NOTSET");
  gboolean is_explicit = g_str_equal (auto_pad, "NOTSET");
  gboolean is_upper = g_str_equal (auto_pad, "SAME_UPPER");
  gboolean is_same = is_upper || g_str_equal (auto_pad, "SAME_LOWER");
  guint kernel_rank = kernel != NULL
                          ? kernel->rank
                          : ps_onnx_call_get_list (call, "kernel_shape", PS_ONNX_NO_INPUT).n + 2;

  if (input->rank > 1 && input->rank + 1 == kernel_rank)
    ps_onnx_call_fail (call, PS_ONNX_GAP_NO_BATCH);

  if (!ps_onnx_call_require (
          call, input->rank > 2 && (is_explicit || is_same || g_str_equal (auto_pad, "VALID"))))
    return (PsOnnxWindow){ 0 };

  guint n = input->rank - 2;
  PsOnnxList kernels = get_per_axis (call, "kernel_shape", n, 0);
  PsOnnxList strides =
      ps_onnx_window_has_empty_strides (call) ? kernels : get_per_axis (call, "strides", n, 1);
  PsOnnxList dilations = get_per_axis (call, "dilations", n, 1);
  PsOnnxList pads = get_per_axis (call, "pads", 2 * n, 0);
  PsOnnxWindow window = { n,
                          .ceil_mode = is_explicit && ps_onnx_call_get_int (call, "ceil_mode", 0),
                          .first_axis = get_first_axis (call) };

  for (guint d = 0; d < n; d++)
    {
      PsAxis *axis = &window.axes[d];

      if (kernels.items[d] == 0 && kernel != NULL && kernel->rank == input->rank)
        kernels.items[d] = kernel->dims[d + 2];
      if (!ps_onnx_call_require (call, kernels.items[d] > 0 && strides.items[d] > 0
                                           && dilations.items[d] > 0))
        return (PsOnnxWindow){ 0 };

      *axis = (PsAxis){ input->dims[window.first_axis + d], kernels.items[d], strides.items[d],
                        dilations.items[d] };
      if (is_same)
        pad_to_same (axis, is_upper);
      else if (is_explicit)
        {
          axis->pad_lower = pads.items[d];
          axis->pad_upper = pads.items[n + d];
        }
    }

  return window;
}

/* By the planner's own rule, so that the next layer's input is this one's planned output. */
gint64
ps_onnx_window_count_places (const PsOnnxWindow *window, guint dim)
{
  const PsAxis *axis = &window->axes[dim];
  PsProblem line = { .n_dims = 1, .axes = { *axis }, .ceil_mode = window->ceil_mode };

  if (ps_problem_padded_size (&line, 0) < (gint64) ps_axis_extent (axis))
    return 0;

  return (gint64) ps_problem_output_shape (&line).field[0];
}

gboolean
ps_onnx_window_drops_place (const PsOnnxWindow *window, guint dim)
{
  PsProblem line = { .n_dims = 1, .axes = { window->axes[dim] }, .ceil_mode = window->ceil_mode };

  return ps_problem_drops_window (&line, 0);
}
