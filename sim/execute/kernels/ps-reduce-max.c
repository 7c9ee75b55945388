/* ReduceMax: the largest along the middle dimension, by the rules of MaxPooling. */

#include "sim/execute/kernels/ps-kernels.h"

PS_INLINE void
keep_largest (const PsSite *site)
{
  const PsVertex *vertex = site->call.vertex;
  gconstpointer in = site->call.operands[PS_OPERAND_IN];
  PsDType dtype = site->dtype;
  PsMaximum maximum = ps_maximum_start (ps_bits_lowest (dtype));

  for (guint64 m = 0; m < site->n_terms; m++)
    maximum = ps_maximum_add (
        maximum, ps_bits_load (in, site->in + m * vertex->n_inner, site->n, dtype), dtype);

  ps_site_store_converted (site, ps_lanes_from_bits (ps_maximum_get (maximum, dtype), dtype));
}

static void
run (const PsCall *call, PsSpan outputs)
{
  ps_for_each_reduced (call, outputs, keep_largest);
}

const PsKernel PS_KERNEL (PS_CODELET_REDUCE_MAX) = { NULL, run };
