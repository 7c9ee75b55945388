/* A run as its callers see it: data, threads, progress, cancellation, limits and verdicts. */

#include "engine/ps-error.h"
#include "tests/support/ps-test-errors.h"
#include "tests/support/ps-test-runs.h"

#include <math.h>

static PsPlan *
plan_pool (PsPoolType type, PsPhase phase)
{
  PsProblem problem = ps_test_problem (type, 16, 28, 3, 2, 1, 16);

  return ps_test_plan (&problem, phase);
}

static void
test_threads_change_nothing (void)
{
  for (guint i = 0; i < 40; i++)
    {
      PsProblem problem = ps_test_random_problem ();
      g_autoptr (PsPlan) plan = ps_test_plan (&problem, PS_PHASE_ALL);
      g_autoptr (PsRun) many = ps_test_run (plan, NULL, &(PsRunOptions){ .n_threads = 4 });
      g_autoptr (PsRun) one = ps_test_run (plan, NULL, &(PsRunOptions){ .n_threads = 1 });

      ps_test_assert_same_results (one, many);
      for (PsPassId pass = 0; pass < PS_N_PASSES; pass++)
        {
          const PsVerdict *a = &one->verdicts[pass];
          const PsVerdict *b = &many->verdicts[pass];

          g_assert_cmpmem (&a->worst.element, sizeof (PsElement), &b->worst.element,
                           sizeof (PsElement));
          g_assert_cmpfloat (a->relative_loss, ==, b->relative_loss);
          g_assert_cmpuint (a->n_tied_windows, ==, b->n_tied_windows);
        }
    }
}

static void
test_seed_decides_the_data (void)
{
  g_autoptr (PsPlan) plan = plan_pool (PS_POOL_MAX, PS_PHASE_ALL);
  g_autoptr (PsRun) first = ps_test_run (plan, &(PsData){ .seed = 7 }, NULL);
  g_autoptr (PsRun) again = ps_test_run (plan, &(PsData){ .seed = 7 }, NULL);
  g_autoptr (PsRun) other = ps_test_run (plan, &(PsData){ .seed = 8 }, NULL);
  const PsTensor *input = first->tensors[PS_TENSOR_INPUT];

  ps_test_assert_same_results (first, again);
  g_assert_cmpint (memcmp (input->data, other->tensors[PS_TENSOR_INPUT]->data, 64), !=, 0);
  for (guint64 i = 0; i < input->n_elements; i++)
    g_assert_cmpfloat_with_epsilon (ps_tensor_get (input, i), 0.5, 1.5001);
}

static void
test_only_tie_data_has_ties (void)
{
  g_autoptr (PsPlan) plan = plan_pool (PS_POOL_MAX, PS_PHASE_BWD);

  for (PsDataKind kind = 0; kind < PS_N_DATA_KINDS; kind++)
    {
      g_autoptr (PsRun) run = ps_test_run (plan, &(PsData){ kind }, NULL);

      g_assert_cmpint (run->verdicts[PS_PASS_BWD].n_tied_windows > 0, ==, kind == PS_DATA_TIES);
    }
}

static void
test_users_tensor_is_converted_or_refused (void)
{
  g_autoptr (PsPlan) plan = plan_pool (PS_POOL_MAX, PS_PHASE_ALL);
  g_autoptr (PsTensor) input = ps_tensor_new (&plan->input_shape, PS_DTYPE_FLOAT, NULL);
  g_autoptr (GError) error = NULL;

  for (guint64 i = 0; i < input->n_elements; i++)
    ps_tensor_set (input, i, 2049);

  g_autoptr (PsRun) run = ps_test_run (plan, &(PsData){ .input = input }, NULL);

  g_assert_true (run->is_users[PS_TENSOR_INPUT]);
  g_assert_false (run->is_users[PS_TENSOR_GRAD_OUTPUT]);
  g_assert_cmpfloat (ps_tensor_get (run->tensors[PS_TENSOR_OUTPUT], 0), ==, 2048);

  g_assert_null (ps_run_new (plan, &(PsData){ .grad_output = input }, NULL, NULL, &error));
  g_assert_error (error, PS_ERROR, PS_ERROR_SHAPE);
  ps_assert_contains (error->message, "[1, 16, 28, 28]");
  ps_assert_contains (error->message, "[1, 16, 14, 14]");
}

typedef struct
{
  double last;
  guint n_calls;
  double cancel_at;
  GCancellable *cancellable;
} Watcher;

static void
watch (double fraction, gpointer user_data)
{
  Watcher *watcher = user_data;

  g_assert_cmpfloat (fraction, >=, watcher->last);
  watcher->last = fraction;
  watcher->n_calls++;
  if (fraction >= watcher->cancel_at)
    g_cancellable_cancel (watcher->cancellable);
}

static void
test_progress_grows_to_one (void)
{
  g_autoptr (PsPlan) plan = plan_pool (PS_POOL_AVG, PS_PHASE_ALL);
  Watcher watcher = { .cancel_at = 2 };

  ps_run_unref (ps_test_run (plan, NULL, &(PsRunOptions){ 1, FALSE, watch, &watcher }));
  g_assert_cmpfloat (watcher.last, ==, 1);
  g_assert_cmpuint (watcher.n_calls, >, 20);
}

static void
test_cancels_at_any_point (void)
{
  g_autoptr (PsPlan) plan = plan_pool (PS_POOL_AVG, PS_PHASE_ALL);

  for (guint tenth = 0; tenth < 10; tenth++)
    {
      g_autoptr (GCancellable) cancellable = g_cancellable_new ();
      g_autoptr (GError) error = NULL;
      Watcher watcher = { .cancel_at = tenth / 10.0, .cancellable = cancellable };
      PsRunOptions options = { 1, FALSE, watch, &watcher };

      g_assert_null (ps_run_new (plan, NULL, &options, cancellable, &error));
      g_assert_error (error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
      g_assert_cmpfloat (watcher.last, <, watcher.cancel_at + 0.1);
    }
}

static void
assert_planned_but_not_run (const PsProblem *problem, const char *cause)
{
  g_autoptr (PsPlan) plan = ps_test_plan (problem, PS_PHASE_FWD);
  g_autoptr (GError) error = NULL;

  g_assert_null (ps_run_new (plan, NULL, NULL, NULL, &error));
  g_assert_error (error, PS_ERROR, PS_ERROR_LIMIT);
  ps_assert_contains (error->message, cause);
}

static void
test_too_large_is_refused (void)
{
  PsProblem large = ps_test_problem (PS_POOL_MAX, 64, 112, 3, 2, 1, 64);
  PsProblem slow = ps_test_problem (PS_POOL_MAX, 2048, 160, 80, 1, 0, 64);

  large.batch = 2048;
  assert_planned_but_not_run (&large, "4.0");
  assert_planned_but_not_run (&slow, "taps");
}

/* One wrong element, off by a little more than rounding can explain, is found. */
static void
test_verdict_finds_one_wrong_element (void)
{
  g_autoptr (PsPlan) plan = plan_pool (PS_POOL_AVG, PS_PHASE_FWD);
  g_autoptr (PsRun) run = ps_test_run (plan, NULL, NULL);
  g_autoptr (PsChecker) checker = ps_checker_new (plan, run->tensors, PS_PASS_FWD);
  PsElement element = { 0, 9, { 4, 5 } };
  PsElementCheck check = ps_checker_check (checker, &element);
  PsVerdict verdicts[PS_N_PASSES];

  /* Nine terms of at most 2/9 each: eight additions, a scale and products. */
  g_assert_cmpuint (check.n_terms, ==, 9);
  g_assert_cmpfloat (check.bound, <, 10.2 * 2 * 0x1p-11);
  g_assert_cmpfloat (run->verdicts[PS_PASS_FWD].max_bound_share, >, 0.2);

  ps_tensor_set (run->tensors[PS_TENSOR_OUTPUT], ps_shape_index_of (&plan->output_shape, &element),
                 (float) (check.expected + 1.5 * check.bound));
  g_assert_true (ps_verify_values (plan, run->tensors, NULL, verdicts, NULL, NULL));
  g_assert_false (verdicts[PS_PASS_FWD].passed);
  g_assert_cmpuint (verdicts[PS_PASS_FWD].n_mismatches, ==, 1);
  g_assert_cmpmem (&verdicts[PS_PASS_FWD].first_mismatch.element, sizeof element, &element,
                   sizeof element);
}

/* The user's NaN makes a NaN right, but not one that came from unwritten memory. */
static void
test_poison_never_passes_for_a_nan (void)
{
  g_autoptr (PsPlan) plan = plan_pool (PS_POOL_MAX, PS_PHASE_FWD);
  g_autoptr (PsTensor) input = ps_test_tensor (plan, PS_TENSOR_INPUT, (const float[]){ NAN }, 1);
  PsData data = { .input = input };

  ps_run_unref (ps_test_run (plan, &data, NULL));
  plan->program.moves[0].transfers.count--;

  g_autoptr (PsRun) run = ps_run_new (plan, &data, NULL, NULL, NULL);

  g_assert_false (run->passed);
  g_assert_true (run->verdicts[PS_PASS_FWD].first_mismatch.check.is_poison);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/run/threads-change-nothing", test_threads_change_nothing);
  g_test_add_func ("/run/seed-decides-the-data", test_seed_decides_the_data);
  g_test_add_func ("/run/only-tie-data-has-ties", test_only_tie_data_has_ties);
  g_test_add_func ("/run/users-tensor-is-converted-or-refused",
                   test_users_tensor_is_converted_or_refused);
  g_test_add_func ("/run/progress-grows-to-one", test_progress_grows_to_one);
  g_test_add_func ("/run/cancels-at-any-point", test_cancels_at_any_point);
  g_test_add_func ("/run/too-large-is-refused", test_too_large_is_refused);
  g_test_add_func ("/run/verdict-finds-one-wrong-element", test_verdict_finds_one_wrong_element);
  g_test_add_func ("/run/poison-never-passes-for-a-nan", test_poison_never_passes_for_a_nan);

  return g_test_run ();
}
