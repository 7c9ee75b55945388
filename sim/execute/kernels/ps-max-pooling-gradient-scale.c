/* MaxPoolingGradientScale: one over the number of a window's activations that equal its maximum. */

#include "sim/execute/kernels/ps-kernels.h"

PS_INLINE void
count_ties (const PsSite *site)
{
  PsLanes pooled = ps_site_load (site, PS_OPERAND_LIKE_OUT, site->out);
  PsLanes count = ps_site_load (site, PS_OPERAND_OUT, site->out);

  for (guint64 e = 0; e < site->n_entries; e++)
    {
      PsLanes activation = ps_site_load (site, PS_OPERAND_IN, ps_site_tap (site, e));

      count += ps_lanes_where_equal (activation, pooled, ps_lanes_splat (1));
      count = ps_lanes_round (count, site->dtype);
    }
  ps_site_store (site, count);
}

PS_INLINE void
invert (const PsSite *site)
{
  PsLanes count = ps_site_load (site, PS_OPERAND_OUT, site->out);

  ps_site_store (site, (PsLanes) ((PsBits) (1.0f / count) & (count != 0.0f)));
}

static void
run (const PsCall *call, PsSpan bundles)
{
  ps_for_each_bundled (call, bundles, PS_N_LANES, 0, count_ties);
}

static void
finish (const PsCall *call)
{
  ps_for_each_in_window (call, invert);
}

const PsKernel PS_KERNEL (PS_CODELET_MAX_POOLING_GRADIENT_SCALE) = { ps_zero_window, run, finish };
