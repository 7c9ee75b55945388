/* Holds simulated tensors to the reference: exactly for a maximum, and for a sum within a bound on
 * the rounding of its terms. */

#pragma once

#include "engine/plan/ps-plan.h"
#include "engine/recipe/ps-proof.h"
#include "sim/execute/ps-machine.h"

#define PS_MAX_LOSS 0.01 /* the largest error of a verified pass, over its largest value */

/* From best to worst. */
typedef enum
{
  PS_GRADE_VERIFIED,
  PS_GRADE_IMPRECISE, /* right, but rounding or saturation loses more than PS_MAX_LOSS */
  PS_GRADE_FAILED,    /* the structure or a value is wrong */
} PsGrade;

/* One element of a pass's result. */
typedef struct
{
  double actual;
  double expected;
  double error; /* absolute; infinite if just one of the two is not finite, or for poison */
  double bound; /* 0 where the value must be exact */
  guint64 n_terms;
  guint64 n_ties;     /* forward max: the inputs that equal the maximum */
  gboolean passed;    /* the error is within the bound */
  gboolean saturated; /* a half sum hit 65504, which the bound allows for */
  gboolean is_poison; /* computed from memory that nothing had written */
} PsElementCheck;

typedef struct
{
  PsElement element;
  PsElementCheck check;
  guint32 tile; /* whose vertex in the pass's main step writes it, or else that holds it */
} PsFinding;

typedef struct
{
  gboolean checked; /* FALSE for a pass that was not requested; then the rest is 0 */
  PsGrade grade;
  gboolean passed; /* it has not failed */

  /* The structure. A forward flaw fails the backward pass too, and is repeated there. */
  PsFlaw flaw;
  guint32 flaw_tile; /* as in a PsFinding */

  /* The values. They may all be right although the structure is not. */
  gboolean is_exact; /* every bound was 0 */
  guint64 n_elements;
  guint64 n_mismatches;
  guint64 n_poisoned;       /* among the mismatches */
  PsFinding first_mismatch; /* in row-major order, if there is one */
  PsFinding worst;          /* the largest error; its check has the bound */
  double max_bound_share;   /* the largest error / bound among the elements that passed */

  /* For diagnostics. */
  gboolean accumulates_in_half;
  gboolean rounds_to_half;
  double relative_loss; /* largest error / largest expected magnitude, of elements that passed */
  guint64 n_saturated;
  /* Of a maximum: windows in which it occurs more than once. Counted in the forward pass, and
   * repeated for the backward one. */
  guint64 n_tied_windows;
} PsVerdict;

/* Judges the values alone, of each requested pass. `tensors` is indexed by PsTensorId. Fails only
 * for want of memory, or if cancelled. */
gboolean ps_verify_values (const PsPlan *plan, PsTensor *const tensors[PS_N_TENSORS],
                           const PsRunOptions *options, PsVerdict verdicts[PS_N_PASSES],
                           GCancellable *cancellable, GError **error);

void ps_verdict_set_flaw (PsVerdict *verdict, const PsPlan *plan, const PsFlaw *flaw);

const char *ps_grade_to_string (PsGrade grade);

/* Checks elements one by one, as for an error map. It keeps the tensors alive and caches
 * one plane, so make one for a whole map, and one for each thread. */
typedef struct PsChecker PsChecker;

PsChecker *ps_checker_new (const PsPlan *plan, PsTensor *const tensors[PS_N_TENSORS],
                           PsPassId pass);
void ps_checker_free (PsChecker *checker);

/* `element` is of ps_pass_result_tensor(). Takes time in its plane, if that is another than before.
 */
PsElementCheck ps_checker_check (PsChecker *checker, const PsElement *element);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (PsChecker, ps_checker_free)
