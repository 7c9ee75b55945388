#include "engine/program/ps-divisors.h"

PsDivisorAxis
ps_divisor_axis_from_dim (const PsConvDim *dim)
{
  const guint64 end = ps_conv_operand_transformed_size (&dim->input) - dim->input.pad_upper;

  return (PsDivisorAxis){
    .kernel = dim->kernel.size,
    .stride = dim->output.stride,
    .dilation = dim->kernel.dilation,
    .counted = { dim->input.pad_lower, end },
  };
}

/* The kernel positions of an output's window that lie before `border`. */
static guint64
count_before (const PsDivisorAxis *axis, guint64 output, guint64 border)
{
  const guint64 start = output * axis->stride;

  return start >= border ? 0 : MIN (axis->kernel, ps_ceil_div (border - start, axis->dilation));
}

/* The next output for which that count is less. */
static guint64
next_change (const PsDivisorAxis *axis, guint64 output, guint64 border)
{
  const guint64 count = count_before (axis, output, border);

  if (count == 0)
    return G_MAXUINT64;

  return ps_ceil_div (border - (count - 1) * axis->dilation, axis->stride);
}

guint64
ps_divisor_axis_at (const PsDivisorAxis *axis, guint64 output)
{
  const guint64 count = count_before (axis, output, axis->counted.end)
                        - count_before (axis, output, axis->counted.begin);

  return axis->is_presence ? count > 0 : count;
}

PsScaleRun
ps_divisor_axis_first_run (const PsDivisorAxis *axis, PsSpan outputs)
{
  const guint64 divisor = ps_divisor_axis_at (axis, outputs.begin);
  guint64 end = outputs.begin;

  do
    {
      const guint64 lower = next_change (axis, end, axis->counted.begin);
      const guint64 upper = next_change (axis, end, axis->counted.end);

      end = MIN (lower, upper);
    }
  while (end < outputs.end && ps_divisor_axis_at (axis, end) == divisor);

  return (PsScaleRun){ { outputs.begin, MIN (end, outputs.end) }, divisor };
}
