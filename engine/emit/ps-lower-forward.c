/* The forward pass: a reduction for a whole-field pool, else one stage. */

#include "engine/emit/ps-lowering.h"

guint32
ps_lower_forward (PsLowering *lowering, GError **error)
{
  const PsProblem *problem = lowering->problem;
  PsBuilder *builder = &lowering->builder;
  const guint32 input = builder->program->tensors[PS_TENSOR_INPUT];

  if (ps_decide_whole_field (lowering))
    return ps_lower_reduction (lowering, input, error);

  const PsDType dtype = ps_decide_float_partials (lowering) ? PS_DTYPE_FLOAT : problem->dtype;
  const PsStageRequest request = {
    .role = PS_ROLE_FWD,
    .codelet = problem->type == PS_POOL_MAX ? PS_CODELET_MAX_POOLING : PS_CODELET_SUM_POOLING,
    .params = lowering->params,
    .in = ps_builder_cast (builder, input, dtype),
    .like_in = PS_NONE,
    .like_out = PS_NONE,
    .result = PS_TENSOR_OUTPUT,
  };
  const guint32 output = ps_lower_stage (lowering, &request, error);

  return output == PS_NONE ? PS_NONE : ps_builder_cast (builder, output, problem->dtype);
}

PsDivisors
ps_average_divisors (const PsProblem *problem, const PsConvParams *params)
{
  PsDivisors divisors = { 0 };

  for (guint d = 0; d < params->n_dims; d++)
    {
      PsDivisorAxis *axis = &divisors.axes[d];

      *axis = ps_divisor_axis_from_dim (&params->dims[d]);
      /* The declared padding counts, but not what ceil_mode adds to it. */
      if (problem->count_include_pad)
        axis->counted =
            (PsSpan){ 0, axis->counted.end + (guint64) MAX (problem->axes[d].pad_upper, 0) };
    }

  return divisors;
}

guint64
ps_count_kernel_positions (const PsConvParams *params)
{
  guint64 count = 1;

  for (guint d = 0; d < params->n_dims; d++)
    count *= params->dims[d].kernel.size;

  return count;
}
