/* SumPooling: each tap adds scale × input, and both the product and the sum are rounded. */

#include "sim/execute/kernels/ps-kernels.h"

/* Saturating costs more than the arithmetic and is almost never needed, so halves go without first.
 * An overflow cannot hide, because no later term makes an infinity finite. */
PS_INLINE gboolean
try_without_saturating (const PsSite *site)
{
  guint16 *out = site->call.operands[PS_OPERAND_OUT];
  PsLanes sum = ps_site_load (site, PS_OPERAND_OUT, site->out);

  for (guint64 e = 0;; e++)
    {
      PsLanes term = ps_site_load (site, PS_OPERAND_IN, ps_site_tap (site, e));

      sum += ps_lanes_round_hastily (term * site->factor);
      if (e + 1 == site->n_entries)
        return ps_lanes_store_hasty (out + site->out, site->n, sum);
      sum = ps_lanes_round_hastily (sum);
    }
}

PS_INLINE void
add_taps (const PsSite *site)
{
  if (site->dtype == PS_DTYPE_HALF && G_LIKELY (try_without_saturating (site)))
    return;

  PsLanes sum = ps_site_load (site, PS_OPERAND_OUT, site->out);

  for (guint64 e = 0; e < site->n_entries; e++)
    {
      PsLanes term = ps_site_load (site, PS_OPERAND_IN, ps_site_tap (site, e));

      sum = ps_lanes_round (sum + ps_lanes_round (term * site->factor, site->dtype), site->dtype);
    }
  ps_site_store (site, sum);
}

static void
run (const PsCall *call, PsSpan bundles)
{
  float scale = ps_number_round (call->vertex->scale, call->dtype);

  ps_for_each_bundled (call, bundles, PS_N_LANES, scale, add_taps);
}

const PsKernel PS_KERNEL (PS_CODELET_SUM_POOLING) = { ps_zero_window, run };
