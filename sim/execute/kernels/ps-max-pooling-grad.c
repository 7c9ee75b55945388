/* MaxPoolingGrad: an activation gets the whole gradient of every window whose maximum it equals. */

#include "sim/execute/kernels/ps-kernels.h"

PS_INLINE void
add_gradients (const PsSite *site)
{
  PsLanes activation = ps_site_load (site, PS_OPERAND_LIKE_OUT, site->out);
  PsLanes sum = ps_site_load (site, PS_OPERAND_OUT, site->out);

  for (guint64 e = 0; e < site->n_entries; e++)
    {
      PsLanes pooled = ps_site_load (site, PS_OPERAND_LIKE_IN, ps_site_tap (site, e));
      PsLanes gradient = ps_site_load (site, PS_OPERAND_IN, ps_site_tap (site, e));

      sum = ps_lanes_round (sum + ps_lanes_where_equal (activation, pooled, gradient), site->dtype);
    }
  ps_site_store (site, sum);
}

static void
run (const PsCall *call, PsSpan bundles)
{
  ps_for_each_bundled (call, bundles, PS_N_LANES, 0, add_gradients);
}

const PsKernel PS_KERNEL (PS_CODELET_MAX_POOLING_GRAD) = { ps_zero_window, run };
