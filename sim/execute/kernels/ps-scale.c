/* Scale: multiplies by the vertex's scale, rounded to the operands' type. */

#include "sim/execute/kernels/ps-kernels.h"

PS_INLINE void
scale (const PsSite *site)
{
  ps_site_store (site, ps_site_load (site, PS_OPERAND_IN, site->in) * site->factor);
}

static void
run (const PsCall *call, PsSpan elements)
{
  ps_for_each_item (call, elements, ps_number_round (call->vertex->scale, call->dtype), scale);
}

const PsKernel PS_KERNEL (PS_CODELET_SCALE) = { NULL, run };
