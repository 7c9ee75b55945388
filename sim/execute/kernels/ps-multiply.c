/* Multiply: the product of two operands, element by element. */

#include "sim/execute/kernels/ps-kernels.h"

PS_INLINE void
multiply (const PsSite *site)
{
  ps_site_store (site, ps_site_load (site, PS_OPERAND_IN, site->in)
                           * ps_site_load (site, PS_OPERAND_LIKE_IN, site->in));
}

static void
run (const PsCall *call, PsSpan elements)
{
  ps_for_each_item (call, elements, 0, multiply);
}

const PsKernel PS_KERNEL (PS_CODELET_MULTIPLY) = { NULL, run };
