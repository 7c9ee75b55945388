/* Defaults, and the shapes that follow from a problem. ps-problem-check.c validates. */

#include "engine/problem/ps-problem.h"

#define AUTOMATIC_GROUP 16

PsProblem
ps_problem_default (void)
{
  PsProblem problem = {
    .type = PS_POOL_MAX,
    .dtype = PS_DTYPE_HALF,
    .batch = 1,
    .options.introspective_mapping = TRUE,
    .target = {
      .arch = PS_ARCH_IPU2,
      .n_ipus = 1,
      .tiles_per_ipu = ps_arch_get_info (PS_ARCH_IPU2)->n_tiles,
      .model = ps_constants_default (),
    },
  };

  for (guint d = 0; d < PS_MAX_DIMS; d++)
    problem.axes[d] = (PsAxis){ .size = 1, .kernel = 1, .stride = 1, .dilation = 1 };

  return problem;
}

/* ceil_mode lets the last window hang over the end, but drops it if it would start after the
 * input. Where it fits exactly, one element less of padding is what drops it. */
static gint64
ceil_mode_padding (const PsProblem *problem, const PsAxis *axis)
{
  gint64 stride = (gint64) axis->stride;
  gint64 slack =
      (gint64) axis->size + axis->pad_lower + axis->pad_upper - (gint64) ps_axis_extent (axis);

  if (!problem->ceil_mode || slack <= -stride)
    return 0;

  gint64 last_start = (slack + stride - 1) / stride * stride;
  gint64 input_end = (gint64) axis->size + axis->pad_lower + MIN (axis->pad_upper, 0);

  if (last_start < input_end)
    return last_start - slack;

  return last_start == slack ? -1 : 0;
}

gint64
ps_problem_padded_size (const PsProblem *problem, guint dim)
{
  const PsAxis *axis = &problem->axes[dim];

  return (gint64) axis->size + axis->pad_lower + axis->pad_upper
         + ceil_mode_padding (problem, axis);
}

gboolean
ps_problem_drops_window (const PsProblem *problem, guint dim)
{
  const PsAxis *axis = &problem->axes[dim];
  const gint64 extent = (gint64) ps_axis_extent (axis);
  const gint64 slack = (gint64) axis->size + axis->pad_lower + axis->pad_upper - extent;

  return problem->ceil_mode && slack > 0
         && (gint64) (ps_ceil_div (slack, axis->stride) * axis->stride)
                > ps_problem_padded_size (problem, dim) - extent;
}

PsShape
ps_problem_input_shape (const PsProblem *problem)
{
  PsShape shape = { problem->n_dims, problem->batch, problem->channels };

  for (guint d = 0; d < problem->n_dims; d++)
    shape.field[d] = problem->axes[d].size;

  return shape;
}

PsShape
ps_problem_output_shape (const PsProblem *problem)
{
  PsShape shape = { problem->n_dims, problem->batch, problem->channels };

  for (guint d = 0; d < problem->n_dims; d++)
    {
      const PsAxis *axis = &problem->axes[d];
      guint64 padded = (guint64) ps_problem_padded_size (problem, d);

      shape.field[d] = (padded - ps_axis_extent (axis)) / axis->stride + 1;
    }

  return shape;
}

guint64
ps_problem_chans_per_group (const PsProblem *problem, PsPassId pass)
{
  if (problem->chans_per_group[pass] == PS_GROUP_WIDEST)
    return ps_gcd (problem->channels, AUTOMATIC_GROUP);
  if (problem->chans_per_group[pass] != 0)
    return problem->chans_per_group[pass];

  return problem->channels % AUTOMATIC_GROUP == 0 ? AUTOMATIC_GROUP : 1;
}

PsDType
ps_problem_run_dtype (const PsProblem *problem)
{
  if (problem->options.float_partials && problem->type != PS_POOL_MAX)
    return PS_DTYPE_FLOAT;

  return problem->dtype;
}

PsConvParams
ps_problem_conv_params (const PsProblem *problem)
{
  PsConvParams params = {
    .input_dtype = problem->dtype,
    .output_dtype = problem->dtype,
    .batch = problem->batch,
    .n_conv_groups = 1,
    .input_channels = problem->channels,
    .output_channels = problem->channels,
    .n_dims = problem->n_dims,
  };

  for (guint d = 0; d < problem->n_dims; d++)
    {
      const PsAxis *axis = &problem->axes[d];

      params.dims[d] = (PsConvDim){
        .input = {
          .size = axis->size,
          .trunc_lower = (guint64) MAX (-axis->pad_lower, 0),
          .trunc_upper = (guint64) MAX (-axis->pad_upper, 0),
          .dilation = 1,
          .pad_lower = (guint64) MAX (axis->pad_lower, 0),
          .pad_upper = (guint64) (MAX (axis->pad_upper, 0) + ceil_mode_padding (problem, axis)),
        },
        .kernel = { .size = axis->kernel, .dilation = axis->dilation },
        .output = { .stride = axis->stride },
      };
    }

  return params;
}
