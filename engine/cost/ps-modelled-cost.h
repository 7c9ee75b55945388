/* Poolscope's own cycles for the codelets that PopLibs' pooling code has no estimate for. They
 * count 64-bit loads and stores in the manner of PopLibs' pooling estimate, and are assumptions. */

#pragma once

#include "engine/cost/ps-vertex-cost.h"

/* A codelet without a worklist, over [n_outer][n_middle][n_inner] elements. */
typedef struct
{
  PsCodelet codelet;
  guint grain; /* elements in a vector of the widest operand */
  guint64 n_outer;
  guint64 n_middle;
  guint64 n_inner;
  guint64 n_absent; /* elements that a reduction does not hold */
} PsDenseLoad;

PsWorkerCycles ps_dense_worker_cycles (const PsDenseLoad *load, guint worker);
/* Those of the whole vertex. */
guint64 ps_dense_load_cycles (const PsDenseLoad *load);
/* Those of an element-wise vertex with no elements. A copy without a sync pays them too. */
guint64 ps_dense_start_cycles (void);

PsWorkerCycles ps_convolution_worker_cycles (const PsVertexLoad *vertex, guint worker,
                                             const PsWorkerLoad *load);

PsWorkerCycles ps_scaling_worker_cycles (const PsVertexLoad *vertex, guint worker,
                                         const PsWorkerLoad *load);
