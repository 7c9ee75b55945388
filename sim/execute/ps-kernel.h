/* What the machine and the stepper know of kernels. A kernel's work is a list of items, and it can
 * stop after any of them and go on: bundles of worklist entries, scale runs, or else
 * output elements. */

#pragma once

#include "engine/program/ps-program.h"
#include "sim/execute/ps-copy-list.h"
#include "sim/execute/ps-tap-list.h"

/* All that a kernel sees. Its reach has been checked against the operands' sizes. */
typedef struct
{
  const PsVertex *vertex;
  const PsTapList *taps; /* NULL unless the vertex has a state */
  gpointer operands[PS_N_OPERANDS];
  PsDType dtype; /* of every operand but `out` */
  PsDType out_dtype;
  float *partials; /* float accumulators, if the codelet has them, laid out as `out` is */
} PsCall;

typedef struct
{
  void (*begin) (const PsCall *call); /* may be NULL, as may `finish` */
  void (*run) (const PsCall *call, PsSpan items);
  void (*finish) (const PsCall *call);
} PsKernel;

/* One compilation of the kernels and of the block copy. */
typedef struct
{
  const PsKernel *kernels[PS_N_CODELETS];
  /* Performs some of a list's copies into `dst`. */
  void (*copy) (const PsCopyList *list, PsRange copies, guint8 *dst);
  /* Only of kernels that work on 32-bit tags, whatever the type: the tag of a constant. */
  guint32 (*tag_constant) (float value);
} PsKernelSet;

extern const PsKernelSet ps_kernels_portable;
extern const PsKernelSet ps_kernels_avx2; /* only if PS_HAVE_AVX2 */

static inline guint64
ps_call_count_items (const PsCall *call)
{
  const PsVertex *vertex = call->vertex;

  switch (ps_codelet_get_info (vertex->codelet)->form)
    {
    case PS_FORM_WORKLIST:
      return call->taps->n_bundles;
    case PS_FORM_SCALE_RUNS:
      return call->taps->n_scale_runs;
    case PS_FORM_REDUCE:
      return vertex->n_outer * vertex->n_inner;
    case PS_FORM_BROADCAST:
      return vertex->n_outer * vertex->n_middle * vertex->n_inner;
    case PS_FORM_ELEMENTS:
    default:
      return vertex->n_inner;
    }
}

static inline guint64
ps_vertex_state_count_channels (const PsVertexState *state, PsDType dtype)
{
  return (state->chans_per_group_dm1 + 1) * ps_dtype_grain (dtype);
}
