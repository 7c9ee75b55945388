/* Zero: clears an output that the vertices' windows do not cover. */

#include "sim/execute/kernels/ps-kernels.h"

static void
run (const PsCall *call, PsSpan elements)
{
  guint size = ps_dtype_size_bytes (call->out_dtype);
  guint8 *out = call->operands[PS_OPERAND_OUT];

  memset (out + elements.begin * size, 0, ps_span_length (elements) * size);
}

const PsKernel PS_KERNEL (PS_CODELET_ZERO) = { NULL, run };
