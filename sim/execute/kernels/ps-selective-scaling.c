/* SelectiveScaling: divides each output by its own number of taps. With no taps it is 0. */

#include "sim/execute/kernels/ps-kernels.h"

PS_INLINE void
divide (const PsSite *site)
{
  if (site->factor == 0)
    ps_site_store (site, ps_lanes_splat (0));
  else
    ps_site_store (site, ps_site_load (site, PS_OPERAND_OUT, site->out) / site->factor);
}

static void
run (const PsCall *call, PsSpan runs)
{
  for (guint64 i = runs.begin; i < runs.end; i++)
    {
      const PsScaleRun *scale_run = &call->taps->scale_runs[i];

      ps_for_each_position (call, scale_run->positions, (float) scale_run->divisor, divide);
    }
}

const PsKernel PS_KERNEL (PS_CODELET_SELECTIVE_SCALING) = { NULL, run };
