/* The verdict on a pass. Threads tally parts of the tensor, and the tallies merge to the same
 * verdict however the parts fell. */

#include "sim/verify/ps-verify.h"

#include "sim/execute/ps-parallel.h"
#include "sim/verify/ps-bound.h"

#include <math.h>

#define TAPS_BETWEEN_CHECKS 1000000 /* for cancellation */

typedef struct
{
  guint64 index; /* G_MAXUINT64 for none */
  PsElementCheck check;
} Witness;

typedef struct
{
  Witness first_mismatch;
  Witness worst;
  guint64 n_mismatches;
  guint64 n_poisoned;
  guint64 n_saturated;
  guint64 n_tied_windows;
  double max_bound;
  double max_bound_share;
  double max_passed_error;
  double max_passed_magnitude;
} Tally;

typedef struct
{
  const PsShape *shape;
  guint64 taps_per_element; /* on average, and at least 1 */
  PsChecker **checkers;     /* by thread, as are the tallies */
  Tally *tallies;
  GCancellable *cancellable;
} Job;

static const Tally empty_tally = {
  .first_mismatch.index = G_MAXUINT64,
  .worst = { G_MAXUINT64, { .error = -1 } },
};

/* Elements come in rising order. */
static inline void
tally_add (Tally *tally, guint64 index, const PsElementCheck *check)
{
  if (check->error > tally->worst.check.error)
    tally->worst = (Witness){ index, *check };
  tally->max_bound = MAX (tally->max_bound, check->bound);
  tally->n_tied_windows += check->n_ties > 1;

  if (G_UNLIKELY (!check->passed))
    {
      if (tally->n_mismatches++ == 0)
        tally->first_mismatch = (Witness){ index, *check };
      tally->n_poisoned += check->is_poison;
    }
  else if (isfinite (check->expected) && isfinite (check->bound))
    {
      tally->n_saturated += check->saturated;
      tally->max_passed_error = MAX (tally->max_passed_error, check->error);
      tally->max_passed_magnitude = MAX (tally->max_passed_magnitude, fabs (check->expected));
      if (check->error > 0)
        tally->max_bound_share = MAX (tally->max_bound_share, check->error / check->bound);
    }
}

static void
tally_merge (Tally *tally, const Tally *other)
{
  double error = tally->worst.check.error;

  if (other->first_mismatch.index < tally->first_mismatch.index)
    tally->first_mismatch = other->first_mismatch;
  if (other->worst.check.error > error
      || (other->worst.check.error == error && other->worst.index < tally->worst.index))
    tally->worst = other->worst;

  tally->n_mismatches += other->n_mismatches;
  tally->n_poisoned += other->n_poisoned;
  tally->n_saturated += other->n_saturated;
  tally->n_tied_windows += other->n_tied_windows;
  tally->max_bound = MAX (tally->max_bound, other->max_bound);
  tally->max_bound_share = MAX (tally->max_bound_share, other->max_bound_share);
  tally->max_passed_error = MAX (tally->max_passed_error, other->max_passed_error);
  tally->max_passed_magnitude = MAX (tally->max_passed_magnitude, other->max_passed_magnitude);
}

static inline void
advance (const PsShape *shape, PsElement *element)
{
  for (guint d = shape->n_dims; d-- > 0;)
    {
      if (++element->field[d] < shape->field[d])
        return;
      element->field[d] = 0;
    }

  if (++element->channel == shape->channels)
    {
      element->channel = 0;
      element->batch++;
    }
}

static void
check_elements (PsSpan indices, guint thread, gpointer user_data)
{
  const Job *job = user_data;
  PsElement element = ps_shape_element_at (job->shape, indices.begin);
  Tally tally = empty_tally;
  guint64 n_taps = 0;

  for (guint64 index = indices.begin; index < indices.end; index++)
    {
      PsElementCheck check = ps_checker_check (job->checkers[thread], &element);

      tally_add (&tally, index, &check);
      advance (job->shape, &element);

      n_taps += job->taps_per_element;
      if (n_taps > TAPS_BETWEEN_CHECKS)
        {
          if (g_cancellable_is_cancelled (job->cancellable))
            return;
          n_taps = 0;
        }
    }

  tally_merge (&job->tallies[thread], &tally);
}

static gboolean
tally_pass (const PsPlan *plan, PsTensor *const tensors[PS_N_TENSORS], PsPassId pass,
            PsParallel parallel, Tally *tally, GError **error)
{
  const PsTensor *result = tensors[ps_pass_result_tensor (pass)];

  /* A term of the reference costs what ten elements cost the machine. */
  parallel.n_threads = ps_parallel_count_threads (
      parallel.options, 10 * MAX (plan->program.passes[pass].n_taps, result->n_elements));

  g_autofree PsChecker **checkers = g_new (PsChecker *, parallel.n_threads);
  g_autofree Tally *tallies = g_new (Tally, parallel.n_threads);
  Job job = { &result->shape, 1 + plan->program.passes[pass].n_taps / result->n_elements, checkers,
              tallies, parallel.cancellable };

  for (guint i = 0; i < parallel.n_threads; i++)
    {
      checkers[i] = ps_checker_new (plan, tensors, pass);
      tallies[i] = empty_tally;
    }

  gboolean is_done = ps_parallel_for (&parallel, result->n_elements, check_elements, &job, error);

  *tally = empty_tally;
  for (guint i = 0; i < parallel.n_threads; i++)
    {
      tally_merge (tally, &tallies[i]);
      ps_checker_free (checkers[i]);
    }

  return is_done;
}

static PsFinding
describe (const PsPlan *plan, PsPassId pass, const Witness *witness)
{
  const PsProgram *program = &plan->program;
  PsTensorId id = ps_pass_result_tensor (pass);
  PsFinding finding = { ps_shape_element_at (ps_plan_get_tensor_shape (plan, id), witness->index),
                        witness->check, PS_NONE };
  guint64 offset;
  const PsVertex *writer =
      ps_program_find_writer (program, plan->passes[pass].lead_step, &finding.element, &offset);
  guint32 holder = ps_program_locate (program, program->tensors[id], &finding.element, &offset);

  if (writer != NULL)
    finding.tile = writer->tile;
  else if (holder != PS_NONE)
    finding.tile = program->buffers[holder].tile;

  return finding;
}

gboolean
ps_verify_pass (const PsPlan *plan, PsTensor *const tensors[PS_N_TENSORS], PsPassId pass,
                const PsRunOptions *options, PsVerdict *verdict, GCancellable *cancellable,
                GError **error)
{
  static const PsRunOptions defaults = { 0 };
  PsParallel parallel = { 0, cancellable, options != NULL ? options : &defaults, 0, 1 };
  Tally tally;

  if (!tally_pass (plan, tensors, pass, parallel, &tally, error))
    return FALSE;

  *verdict = (PsVerdict){
    .checked = TRUE,
    .passed = tally.n_mismatches == 0,
    .is_exact = tally.max_bound == 0,
    .n_elements = tensors[ps_pass_result_tensor (pass)]->n_elements,
    .n_mismatches = tally.n_mismatches,
    .n_poisoned = tally.n_poisoned,
    .worst = describe (plan, pass, &tally.worst),
    .max_bound_share = tally.max_bound_share,
    .accumulates_in_half = ps_arithmetic_of_pass (plan, pass).accumulates_in_half,
    .n_saturated = tally.n_saturated,
    .n_tied_windows = tally.n_tied_windows,
  };
  if (!verdict->passed)
    verdict->first_mismatch = describe (plan, pass, &tally.first_mismatch);
  if (tally.max_passed_magnitude > 0)
    verdict->relative_loss = tally.max_passed_error / tally.max_passed_magnitude;

  return TRUE;
}
