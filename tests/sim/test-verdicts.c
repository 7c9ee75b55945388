/* The reference against naive loops, and the three verdicts. */

#include "sim/verify/ps-reference.h"
#include "tests/support/ps-test-recipes.h"
#include "tests/support/ps-test-runs.h"

#include <math.h>

/* Lists the inputs that an output reads, and returns what an average divides by. */
static guint
list_window (const PsPlan *plan, guint64 output, GArray *taps)
{
  const PsProblem *problem = &plan->problem;
  const PsElement at = ps_shape_element_at (&plan->output_shape, output);
  PsShape kernel = { problem->n_dims, 1, 1 };
  guint n_declared = 0;

  for (guint d = 0; d < problem->n_dims; d++)
    kernel.field[d] = problem->axes[d].kernel;

  g_array_set_size (taps, 0);
  for (guint64 k = 0; k < ps_shape_count_positions (&kernel); k++)
    {
      const PsElement offset = ps_shape_element_at (&kernel, k);
      PsElement tap = at;
      gboolean is_declared = TRUE;
      gboolean is_real = TRUE;

      for (guint d = 0; d < problem->n_dims; d++)
        {
          const PsAxis *axis = &problem->axes[d];
          const gint64 i = (gint64) (at.field[d] * axis->stride + offset.field[d] * axis->dilation)
                           - axis->pad_lower;

          is_declared &= i < (gint64) axis->size + axis->pad_upper;
          is_real &= is_declared && i >= 0 && i < (gint64) axis->size;
          tap.field[d] = (guint64) i;
        }

      n_declared += is_declared;
      if (is_real)
        g_array_append_vals (taps, &(guint64){ ps_shape_index_of (&plan->input_shape, &tap) }, 1);
    }

  return problem->type != PS_POOL_AVG ? 1 : problem->count_include_pad ? n_declared : taps->len;
}

static void
add_term (PsExpectation *sum, double term)
{
  sum->value += term;
  sum->mass += fabs (term);
  sum->n_terms++;
}

static void
pool_naively (const PsRun *run, PsExpectation *outputs, PsExpectation *gradients)
{
  const PsProblem *problem = &run->plan->problem;
  const PsTensor *input = run->tensors[PS_TENSOR_INPUT];
  const gboolean is_max = problem->type == PS_POOL_MAX;
  g_autoptr (GArray) list = g_array_new (FALSE, FALSE, sizeof (guint64));

  for (guint64 o = 0; o < run->tensors[PS_TENSOR_OUTPUT]->n_elements; o++)
    {
      double divisor = list_window (run->plan, o, list);
      const guint64 *taps = (const guint64 *) list->data;
      PsExpectation *output = &outputs[o];

      for (guint t = 0; t < list->len; t++)
        {
          const double value = ps_tensor_get (input, taps[t]);

          if (!is_max)
            add_term (output, value / divisor);
          else if (t == 0 || value > output->value)
            *output = (PsExpectation){ value, fabs (value), list->len, 1 };
          else
            output->n_ties += value == output->value;
        }

      if (is_max && problem->options.scaled_gradient)
        divisor = output->n_ties;
      for (guint t = 0; t < list->len; t++)
        if (!is_max || ps_tensor_get (input, taps[t]) == output->value)
          add_term (&gradients[taps[t]],
                    ps_tensor_get (run->tensors[PS_TENSOR_GRAD_OUTPUT], o) / divisor);
    }
}

static void
assert_reference_gives (const PsRun *run, PsPassId pass, const PsExpectation *naive)
{
  const PsProblem *problem = &run->plan->problem;
  const guint64 size =
      ps_shape_count_positions (&run->tensors[ps_pass_result_tensor (pass)]->shape);
  g_autoptr (PsLines) lines = ps_lines_new (problem, NULL);
  g_autoptr (PsReference) reference = ps_reference_new (
      problem, lines, run->tensors[PS_TENSOR_INPUT], run->tensors[PS_TENSOR_GRAD_OUTPUT]);

  for (guint64 plane = 0; plane < problem->batch * problem->channels; plane++)
    {
      const PsExpectation *quick = ps_reference_compute (reference, pass, plane);

      for (guint64 i = 0; i < size; i++, naive++)
        {
          g_assert_cmpfloat_with_epsilon (quick[i].value, naive->value, 1e-9);
          g_assert_cmpfloat_with_epsilon (quick[i].mass, naive->mass, 1e-9);
          g_assert_cmpuint (quick[i].n_terms, ==, naive->n_terms);
          g_assert_cmpuint (quick[i].n_ties, ==, naive->n_ties);
        }
    }
}

static void
test_reference_matches_naive_loops (void)
{
  for (guint i = 0; i < (g_test_slow () ? 10000 : 120); i++)
    {
      const PsProblem problem = ps_test_random_problem ();
      g_autoptr (PsPlan) plan = ps_test_plan (&problem, PS_PHASE_ALL);
      g_autoptr (PsRun) run =
          ps_test_run (plan, &(PsData){ i % 2 == 0 ? PS_DATA_TIES : PS_DATA_RANDOM }, NULL);
      g_autofree PsExpectation *outputs =
          g_new0 (PsExpectation, run->tensors[PS_TENSOR_OUTPUT]->n_elements);
      g_autofree PsExpectation *gradients =
          g_new0 (PsExpectation, run->tensors[PS_TENSOR_INPUT]->n_elements);

      pool_naively (run, outputs, gradients);
      assert_reference_gives (run, PS_PASS_FWD, outputs);
      assert_reference_gives (run, PS_PASS_BWD, gradients);
    }
}

static PsRun *
run_filled (const PsProblem *problem, float fill)
{
  g_autoptr (PsPlan) plan = ps_test_plan (problem, PS_PHASE_FWD);
  g_autoptr (PsTensor) input = ps_test_tensor (plan, PS_TENSOR_INPUT, &fill, 1);

  return ps_test_run (plan, &(PsData){ .input = input }, NULL);
}

static void
test_stalled_average_is_imprecise (void)
{
  PsProblem problem = ps_test_problem (PS_POOL_AVG, 4, 129, 128, 1, 0, 4);
  g_autoptr (PsRun) stalled = run_filled (&problem, 1);

  problem.options.float_partials = TRUE;

  g_autoptr (PsRun) cured = run_filled (&problem, 1);

  g_assert_cmpfloat (ps_tensor_get (stalled->tensors[PS_TENSOR_OUTPUT], 0), ==, 0.125);
  g_assert_cmpint (stalled->grade, ==, PS_GRADE_IMPRECISE);
  g_assert_cmpint (cured->grade, ==, PS_GRADE_VERIFIED);
}

/* Only a vertex whose windows differ in size adds first and divides afterwards. */
static void
test_average_saturates_only_if_divided_last (void)
{
  const PsProblem plain = ps_test_problem (PS_POOL_AVG, 4, 14, 7, 1, 0, 1);
  const PsProblem padded = ps_test_problem (PS_POOL_AVG, 4, 14, 7, 1, 1, 1);
  g_autoptr (PsRun) scaled = run_filled (&plain, 2000);
  g_autoptr (PsRun) divided = run_filled (&padded, 2000);

  g_assert_cmpint (scaled->grade, ==, PS_GRADE_VERIFIED);
  g_assert_cmpuint (scaled->verdicts[PS_PASS_FWD].n_saturated, ==, 0);
  g_assert_cmpfloat (scaled->verdicts[PS_PASS_FWD].worst.check.bound, <, 0.025 * 2000);
  g_assert_cmpint (divided->grade, ==, PS_GRADE_IMPRECISE);
  g_assert_cmpuint (divided->verdicts[PS_PASS_FWD].n_saturated, >, 0);
}

static void
test_all_zeros_fail (void)
{
  for (guint kernel = 37; kernel < 130; kernel += 91)
    {
      const PsProblem problem = ps_test_problem (PS_POOL_AVG, 4, kernel + 1, kernel, 1, 0, 4);
      g_autoptr (PsPlan) plan = ps_test_plan (&problem, PS_PHASE_FWD);
      g_autoptr (PsRun) run = ps_test_run (plan, NULL, NULL);
      PsTensor *output = run->tensors[PS_TENSOR_OUTPUT];
      PsVerdict verdicts[PS_N_PASSES];

      memset (output->data, 0, ps_tensor_size_bytes (output));
      g_assert_true (ps_verify_values (plan, run->tensors, NULL, verdicts, NULL, NULL));
      g_assert_cmpint (verdicts[PS_PASS_FWD].grade, ==, PS_GRADE_FAILED);
      g_assert_cmpuint (verdicts[PS_PASS_FWD].n_mismatches, ==, output->n_elements);
    }
}

/* Each product is less than half the smallest half. */
static void
test_underflow_is_imprecise (void)
{
  const PsProblem problem = ps_test_problem (PS_POOL_AVG, 4, 38, 37, 1, 0, 4);
  g_autoptr (PsRun) run = run_filled (&problem, 1e-5F);

  g_assert_cmpfloat (ps_tensor_get (run->tensors[PS_TENSOR_OUTPUT], 0), ==, 0);
  g_assert_cmpint (run->grade, ==, PS_GRADE_IMPRECISE);
}

/* Where the planner allows it. */
static void
fuse_some_pools (PsProblem *problem)
{
  for (guint i = 0; i < problem->recipe.n_steps; i++)
    {
      PsRecipeStep *step = &problem->recipe.steps[i];

      if (step->op != PS_OP_POOL || g_test_rand_bit ())
        continue;

      step->pool.direct_gradient = g_test_rand_bit ();
      step->pool.local = TRUE;

      g_autoptr (PsPlan) plan = ps_plan_new (problem, PS_PHASE_ALL, NULL, NULL);

      step->pool.local = plan != NULL;
    }
}

/* Whatever a right recipe rounds, its values stay within the bound of its own steps. */
static void
test_recipes_fail_only_if_wrong (void)
{
  for (guint i = 0; i < (g_test_slow () ? 40000 : 400); i++)
    {
      PsProblem problem = ps_test_random_recipe ();

      problem.options.float_partials = i % 5 == 0;
      problem.options.optimize_for_speed = i % 7 == 0;
      fuse_some_pools (&problem);

      const PsData data = { (PsDataKind) (i % PS_N_DATA_KINDS) };
      g_autoptr (PsPlan) plan = ps_test_plan (&problem, PS_PHASE_ALL);
      const gboolean is_right = ps_proof_accepts (&problem, PS_PHASE_ALL);
      g_autoptr (PsRun) run =
          is_right ? ps_test_run (plan, &data, NULL) : ps_run_new (plan, &data, NULL, NULL, NULL);

      g_assert_cmpint (run->passed, ==, is_right);
      g_assert_cmpint (run->verdicts[PS_PASS_FWD].passed, ==,
                       ps_proof_accepts (&problem, PS_PHASE_FWD));
      g_assert_false (run->verdicts[PS_PASS_BWD].flaw.is_in_program);
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);

  g_test_add_func ("/verdicts/reference-matches-naive-loops", test_reference_matches_naive_loops);
  g_test_add_func ("/verdicts/stalled-average-is-imprecise", test_stalled_average_is_imprecise);
  g_test_add_func ("/verdicts/average-saturates-only-if-divided-last",
                   test_average_saturates_only_if_divided_last);
  g_test_add_func ("/verdicts/all-zeros-fail", test_all_zeros_fail);
  g_test_add_func ("/verdicts/underflow-is-imprecise", test_underflow_is_imprecise);
  g_test_add_func ("/verdicts/recipes-fail-only-if-wrong", test_recipes_fail_only_if_wrong);

  return g_test_run ();
}
