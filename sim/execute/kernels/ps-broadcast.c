/* Broadcast: repeats the input along the middle dimension. */

#include "sim/execute/kernels/ps-kernels.h"

static void
run (const PsCall *call, PsSpan outputs)
{
  guint size = ps_dtype_size_bytes (call->dtype);
  guint64 n_inner = call->vertex->n_inner;
  const guint8 *in = call->operands[PS_OPERAND_IN];
  guint8 *out = call->operands[PS_OPERAND_OUT];

  for (guint64 at = outputs.begin, length; at < outputs.end; at += length)
    {
      guint64 inner = at % n_inner;
      guint64 outer = at / n_inner / call->vertex->n_middle;

      length = MIN (n_inner - inner, outputs.end - at);
      memmove (out + at * size, in + (outer * n_inner + inner) * size, length * size);
    }
}

const PsKernel PS_KERNEL (PS_CODELET_BROADCAST) = { NULL, run };
