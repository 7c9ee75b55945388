/* ReduceAdd: sums the middle dimension in float, in order, then scales and rounds once. */

#include "sim/execute/kernels/ps-kernels.h"

PS_INLINE void
add_terms (const PsSite *site)
{
  const PsVertex *vertex = site->call.vertex;
  PsLanes sum = ps_lanes_splat (0);

  for (guint64 m = 0; m < site->n_terms; m++)
    sum += ps_site_load (site, PS_OPERAND_IN, site->in + m * vertex->n_inner);

  ps_site_store_converted (site, sum * vertex->scale);
}

static void
run (const PsCall *call, PsSpan outputs)
{
  ps_for_each_reduced (call, outputs, add_terms);
}

const PsKernel PS_KERNEL (PS_CODELET_REDUCE_ADD) = { NULL, run };
