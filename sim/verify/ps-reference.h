/* Pooling by its definition, in double precision, one element at a time. It reads the problem's own
 * fields and shares no indexing code with the engine or the kernels. */

#pragma once

#include "engine/problem/ps-problem.h"
#include "sim/execute/ps-tensor.h"

/* An element of a result, with what a bound on its rounding needs to know. */
typedef struct
{
  double value;
  guint64 n_terms;
  double positive; /* the sum of the positive terms */
  double negative; /* and the magnitude of that of the negative ones */
  double unscaled; /* the sum of the terms' magnitudes before any was divided */
  double divisor;  /* forward: what the sum was divided by */
  guint64 n_ties;  /* forward max */
  double overdue;  /* what the terms would gain if ties were counted only up to 2,048 */
} PsExpectation;

typedef struct PsReference PsReference;

/* Borrows the tensors. `grad_output` may be NULL if no gradient will be asked for. It caches
 * maxima, so it serves one thread at a time. */
PsReference *ps_reference_new (const PsProblem *problem, const PsTensor *input,
                               const PsTensor *grad_output);
void ps_reference_free (PsReference *reference);

PsExpectation ps_reference_output (PsReference *reference, const PsElement *element);
PsExpectation ps_reference_grad_input (PsReference *reference, const PsElement *element);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (PsReference, ps_reference_free)
