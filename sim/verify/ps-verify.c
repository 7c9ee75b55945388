/* The verdict on a pass. Threads tally planes of the tensor, and the tallies merge to the same
 * verdict however the planes fell. */

#include "sim/verify/ps-verify.h"

#include "engine/ps-alloc.h"
#include "sim/execute/ps-parallel.h"
#include "sim/verify/ps-checker-private.h"

#include <math.h>

#define VALUES_AT_ONCE 512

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
  PsTensor *const *tensors;
  gboolean checks[PS_N_PASSES];
  PsStandard standards[PS_N_PASSES];
  PsReference **references; /* by thread */
  Tally *tallies;           /* by thread and pass */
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
  else if (isfinite (check->expected))
    {
      tally->n_saturated += check->saturated;
      tally->max_passed_error = MAX (tally->max_passed_error, check->error);
      tally->max_passed_magnitude = MAX (tally->max_passed_magnitude, fabs (check->expected));
      if (check->error > 0 && isfinite (check->bound))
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

static void
tally_plane (const PsStandard *standard, const PsTensor *result, guint64 plane,
             const PsExpectation *expected, Tally *tally)
{
  const guint64 size = ps_shape_count_positions (&result->shape);
  const gboolean is_exact = ps_arithmetic_is_exact (&standard->arithmetic);
  float values[VALUES_AT_ONCE];

  for (guint64 first = plane * size; first < (plane + 1) * size; first += VALUES_AT_ONCE)
    {
      const guint64 n_values = MIN (VALUES_AT_ONCE, (plane + 1) * size - first);
      /* A right value needs no bound, except to tell whether all bounds are 0. */
      const gboolean needs_bounds = first == 0 || (!is_exact && tally->max_bound == 0);
      guint64 n_tied = 0;
      float largest = 0;

      /* The difference of two infinities is not 0, so those get a full check. */
      ps_tensor_get_span (result, (PsSpan){ first, first + n_values }, values);
      for (guint64 i = 0; i < n_values; i++, expected++)
        if (needs_bounds || values[i] - expected->value != 0)
          {
            const PsElementCheck check = ps_standard_check (standard, expected, values[i]);

            tally_add (tally, first + i, &check);
          }
        else
          {
            n_tied += expected->n_ties > 1;
            largest = MAX (largest, fabsf (values[i]));
          }

      tally->n_tied_windows += n_tied;
      tally->max_passed_magnitude = MAX (tally->max_passed_magnitude, largest);
    }
}

static void
check_planes (PsSpan planes, guint thread, gpointer user_data)
{
  const Job *job = user_data;
  Tally tallies[PS_N_PASSES] = { empty_tally, empty_tally };

  for (guint64 plane = planes.begin; plane < planes.end; plane++)
    for (PsPassId pass = 0; pass < PS_N_PASSES; pass++)
      {
        if (!job->checks[pass])
          continue;

        const PsExpectation *expected = ps_reference_compute (job->references[thread], pass, plane);

        if (g_cancellable_is_cancelled (job->cancellable))
          return;
        tally_plane (&job->standards[pass], job->tensors[ps_pass_result_tensor (pass)], plane,
                     expected, &tallies[pass]);
      }

  for (PsPassId pass = 0; pass < PS_N_PASSES; pass++)
    tally_merge (&job->tallies[thread * PS_N_PASSES + pass], &tallies[pass]);
}

static gboolean
tally_passes (const PsProblem *problem, Job job, PsParallel parallel, Tally totals[PS_N_PASSES],
              GError **error)
{
  PsTensor *const *tensors = job.tensors;
  const guint64 n_planes = problem->batch * problem->channels;
  const guint64 n_elements =
      tensors[PS_TENSOR_INPUT]->n_elements + tensors[PS_TENSOR_OUTPUT]->n_elements;

  if (!ps_alloc_check (PS_LINES_BYTES * (double) n_elements / (double) n_planes, error))
    return FALSE;

  g_autoptr (PsLines) lines = ps_lines_new (problem, parallel.cancellable);

  parallel.n_threads = MIN (ps_parallel_count_threads (parallel.options, n_elements), n_planes);
  if (!ps_alloc_check (parallel.n_threads * ps_reference_count_bytes (problem, lines), error))
    return FALSE;

  g_autofree PsReference **references = g_new (PsReference *, parallel.n_threads);
  g_autofree Tally *tallies = g_new (Tally, (gsize) parallel.n_threads * PS_N_PASSES);

  job.references = references;
  job.tallies = tallies;
  for (guint i = 0; i < parallel.n_threads; i++)
    {
      references[i] = ps_reference_new (problem, lines, tensors[PS_TENSOR_INPUT],
                                        tensors[PS_TENSOR_GRAD_OUTPUT]);
      for (PsPassId pass = 0; pass < PS_N_PASSES; pass++)
        tallies[i * PS_N_PASSES + pass] = empty_tally;
    }

  gboolean is_done = ps_parallel_for (&parallel, n_planes, check_planes, &job, error);

  for (guint i = 0; i < parallel.n_threads; i++)
    {
      for (PsPassId pass = 0; pass < PS_N_PASSES; pass++)
        tally_merge (&totals[pass], &tallies[i * PS_N_PASSES + pass]);
      ps_reference_free (references[i]);
    }

  return is_done;
}

/* If a pool's own work gives the result, the tile that wrote the element; else the one that holds
 * it. */
static guint32
find_tile (const PsPlan *plan, PsPassId pass, const PsElement *element)
{
  const PsProgram *program = &plan->program;
  const PsTensorId id = ps_pass_result_tensor (pass);
  guint64 offset;

  for (guint32 s = program->n_steps; s-- > 0;)
    {
      const PsStep *step = &program->steps[s];

      if (step->pass != pass || !step->is_main || step->vertices.count == 0)
        continue;

      const guint32 out = program->vertices[step->vertices.first].operands[PS_OPERAND_OUT];
      const PsVertex *writer = program->variables[program->buffers[out].variable].tensor == id
                                   ? ps_program_find_writer (program, s, element, &offset)
                                   : NULL;

      if (writer != NULL)
        return writer->tile;
    }

  const guint32 holder = ps_program_locate_in_tensor (program, id, element, &offset);

  /* The constants of a pad are on tile 0. */
  return holder != PS_NONE ? program->buffers[holder].tile : 0;
}

static PsFinding
describe (const PsPlan *plan, PsPassId pass, const Witness *witness)
{
  const PsElement element = ps_shape_element_at (
      ps_plan_get_tensor_shape (plan, ps_pass_result_tensor (pass)), witness->index);

  return (PsFinding){ element, witness->check, find_tile (plan, pass, &element) };
}

static PsVerdict
judge (const PsPlan *plan, const Job *job, PsPassId pass, const Tally *tally)
{
  const PsArithmetic *arithmetic = &job->standards[pass].arithmetic;
  PsVerdict verdict = {
    .checked = TRUE,
    .passed = tally->n_mismatches == 0,
    .is_exact = tally->max_bound == 0,
    .n_elements = job->tensors[ps_pass_result_tensor (pass)]->n_elements,
    .n_mismatches = tally->n_mismatches,
    .n_poisoned = tally->n_poisoned,
    .worst = describe (plan, pass, &tally->worst),
    .max_bound_share = tally->max_bound_share,
    .accumulates_in_half = arithmetic->accumulates_in_half,
    .rounds_to_half = arithmetic->rounds_to_half,
    .n_saturated = tally->n_saturated,
  };

  if (tally->max_passed_magnitude > 0)
    verdict.relative_loss = tally->max_passed_error / tally->max_passed_magnitude;
  if (verdict.relative_loss > PS_MAX_LOSS)
    verdict.grade = PS_GRADE_IMPRECISE;
  if (!verdict.passed)
    {
      verdict.grade = PS_GRADE_FAILED;
      verdict.first_mismatch = describe (plan, pass, &tally->first_mismatch);
    }

  return verdict;
}

gboolean
ps_verify_values (const PsPlan *plan, PsTensor *const tensors[PS_N_TENSORS],
                  const PsRunOptions *options, PsVerdict verdicts[PS_N_PASSES],
                  GCancellable *cancellable, GError **error)
{
  static const PsRunOptions defaults = { 0 };
  const PsParallel parallel = { 0, cancellable, options != NULL ? options : &defaults, 0, 1 };
  Job job = { tensors, .cancellable = cancellable };
  Tally tallies[PS_N_PASSES] = { empty_tally, empty_tally };

  for (PsPassId pass = 0; pass < PS_N_PASSES; pass++)
    {
      /* A gradient's ties are counted over the forward windows, requested or not. */
      job.checks[pass] = plan->passes[pass].requested
                         || (pass == PS_PASS_FWD && plan->problem.type == PS_POOL_MAX);
      if (job.checks[pass])
        job.standards[pass] =
            ps_standard_of_pass (plan, pass, tensors[ps_pass_result_tensor (pass)]);
    }

  if (!tally_passes (&plan->problem, job, parallel, tallies, error))
    return FALSE;

  for (PsPassId pass = 0; pass < PS_N_PASSES; pass++)
    {
      verdicts[pass] = (PsVerdict){ 0 };
      if (!plan->passes[pass].requested)
        continue;

      verdicts[pass] = judge (plan, &job, pass, &tallies[pass]);
      verdicts[pass].n_tied_windows = tallies[PS_PASS_FWD].n_tied_windows;
    }

  return TRUE;
}

void
ps_verdict_set_flaw (PsVerdict *verdict, const PsPlan *plan, const PsFlaw *flaw)
{
  verdict->flaw = *flaw;
  verdict->flaw_tile = find_tile (plan, flaw->pass, &flaw->element);
  verdict->grade = PS_GRADE_FAILED;
  verdict->passed = FALSE;
}

const char *
ps_grade_to_string (PsGrade grade)
{
  static const char *const names[] = {
    [PS_GRADE_VERIFIED] = "verified",
    [PS_GRADE_IMPRECISE] = "imprecise",
    [PS_GRADE_FAILED] = "failed",
  };

  return names[grade];
}
