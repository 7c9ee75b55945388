/* Cast: between half and float. */

#include "sim/execute/kernels/ps-kernels.h"

PS_INLINE void
convert (const PsSite *site)
{
  ps_site_store_converted (site, ps_site_load (site, PS_OPERAND_IN, site->in));
}

static void
run (const PsCall *call, PsSpan elements)
{
  ps_for_each_item (call, elements, 0, convert);
}

const PsKernel PS_KERNEL (PS_CODELET_CAST) = { NULL, run };
