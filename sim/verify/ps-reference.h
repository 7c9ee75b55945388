/* The plain layer by its definition, in double precision, a plane at a time. It takes time in the
 * sum of the kernel's sides, not in their product. */

#pragma once

#include "sim/execute/ps-tensor.h"
#include "sim/verify/ps-lines.h"

/* An element of a result, with what a bound on its rounding needs to know. */
typedef struct
{
  double value;
  double mass;     /* the sum of its terms' magnitudes; of a maximum, its own magnitude */
  guint32 n_terms; /* of a maximum, its window's */
  guint32 n_ties;  /* of a maximum: the inputs that equal it */
} PsExpectation;

typedef struct PsReference PsReference;

/* Borrows the lines and the tensors. It serves one thread at a time. */
PsReference *ps_reference_new (const PsProblem *problem, const PsLines *lines,
                               const PsTensor *input, const PsTensor *grad_output);
void ps_reference_free (PsReference *reference);
double ps_reference_count_bytes (const PsProblem *problem, const PsLines *lines);

/* The pass's result for plane `batch * channels + channel`, lent until the next call. The backward
 * pass needs `grad_output`. */
const PsExpectation *ps_reference_compute (PsReference *reference, PsPassId pass, guint64 plane);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (PsReference, ps_reference_free)
