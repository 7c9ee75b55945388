/* MaxPooling: each output keeps the largest of its taps. A NaN, poison included, beats them all. */

#include "sim/execute/kernels/ps-kernels.h"

static void
begin (const PsCall *call)
{
  ps_fill_window (call, ps_bits_lowest (call->dtype));
}

PS_INLINE void
keep_largest (const PsSite *site)
{
  gconstpointer in = site->call.operands[PS_OPERAND_IN];
  gpointer out = site->call.operands[PS_OPERAND_OUT];
  PsDType dtype = site->dtype;
  PsMaximum maximum = ps_maximum_start (ps_bits_load (out, site->out, site->n, dtype));

  for (guint64 e = 0; e < site->n_entries; e++)
    maximum =
        ps_maximum_add (maximum, ps_bits_load (in, ps_site_tap (site, e), site->n, dtype), dtype);

  ps_bits_store (out, site->out, site->n, dtype, ps_maximum_get (maximum, dtype));
}

static void
run (const PsCall *call, PsSpan bundles)
{
  ps_for_each_bundled (call, bundles, 2 * PS_N_LANES, 0, keep_largest);
}

const PsKernel PS_KERNEL (PS_CODELET_MAX_POOLING) = { begin, run };
