#include "engine/schedule/ps-pool.h"

void
ps_pool_init (PsPool *pool, const PsProblem *problem, const PsShapedRecipe *recipe, guint step)
{
  ps_pool_step_to_problem (problem, &recipe->steps[step], &recipe->values[step], &pool->problem);
  pool->recipe_step = step;
  pool->is_local = recipe->steps[step].pool.local;
  pool->has_direct_gradient = recipe->steps[step].pool.direct_gradient;
  pool->params = ps_problem_conv_params (&pool->problem);
  pool->input_shape = recipe->values[step].shape;
  pool->output_shape = recipe->values[step + 1].shape;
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

guint64
ps_count_empty_windows (const PsConvParams *params)
{
  const PsShape output = ps_conv_params_output_shape (params);
  guint64 n_filled = 1;

  for (guint d = 0; d < params->n_dims; d++)
    {
      PsDivisorAxis axis = ps_divisor_axis_from_dim (&params->dims[d]);
      guint64 length = 0;

      axis.is_presence = TRUE;
      for (PsSpan rest = { 0, output.field[d] }; rest.begin < rest.end;)
        {
          const PsScaleRun run = ps_divisor_axis_first_run (&axis, rest);

          length += run.divisor * ps_span_length (run.positions);
          rest.begin = run.positions.end;
        }
      n_filled *= length;
    }

  return ps_shape_count_positions (&output) - n_filled;
}
