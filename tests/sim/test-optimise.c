/* The optimiser: what it offers is right, real and repeatable, and each strategy can win. */

#include "engine/recipe/ps-proof.h"
#include "engine/recipe/ps-recipe-text.h"
#include "engine/strategy/ps-estimate.h"
#include "sim/optimise/ps-optimise.h"
#include "tests/support/ps-test-runs.h"

static PsOptimisation *
optimise (const PsProblem *problem, PsPhase phase, PsNeeds needs)
{
  const PsOptimiseOptions options = { phase, needs, 20, TRUE };
  g_autoptr (GError) error = NULL;
  PsOptimisation *found = ps_optimise (problem, &options, NULL, &error);

  g_assert_no_error (error);
  return found;
}

static const PsFaster *
get_candidate (const PsOptimisation *found, guint index)
{
  g_assert_cmpuint (index, <, found->candidates->len);

  return &g_array_index (found->candidates, PsFaster, index);
}

/* Where the plain layer keeps its sums in float, so does every pool of the candidate. */
static void
assert_sums_are_as_wide (const PsPlan *plan, const PsPlan *plain)
{
  const PsPass *pass = &plan->passes[PS_PASS_FWD];
  const PsPass *plain_pass = &plain->passes[PS_PASS_FWD];

  if (plan->problem.type != PS_POOL_MAX && plain_pass->requested
      && (plain_pass->method != PS_METHOD_POOLING
          || plain_pass->stages->view.params.input_dtype == PS_DTYPE_FLOAT))
    for (guint i = 0; i < pass->n_stages; i++)
      g_assert_cmpint (pass->stages[i].view.params.input_dtype, ==, PS_DTYPE_FLOAT);
}

static void
check_candidate (const PsOptimisation *found, const PsFaster *faster)
{
  g_autoptr (PsPlan) plan = ps_test_plan (&faster->problem, found->baseline->plan->phase);
  g_autoptr (PsTiming) timing = ps_timing_new (plan, NULL, NULL);
  g_autoptr (PsRun) run = ps_test_run (plan, &(PsData){ PS_DATA_TIES }, NULL);
  PsProblem layer = faster->problem;

  g_assert_cmpuint (timing->cycles, ==, faster->cycles);
  g_assert_cmpuint (faster->cycles, <, found->baseline->cycles);
  g_assert_true (ps_timing_fits (timing));
  g_assert_cmpint (faster->needs, <=, found->needs);
  assert_sums_are_as_wide (plan, found->baseline->plan);

  for (const PsPass *pass = plan->passes; pass < plan->passes + PS_N_PASSES; pass++)
    for (guint i = 0; i < pass->n_stages; i++)
      g_assert_false (pass->stages[i].choice.pinned && !pass->stages[i].is_fused
                      && ps_partition_equal (&pass->stages[i].choice.chosen.partition,
                                             &pass->stages[i].choice.planner.partition,
                                             pass->stages[i].view.params.n_dims));

  if (faster->needs == PS_NEEDS_PATCH && plan->phase != PS_PHASE_BWD)
    g_assert_cmpuint (faster->output_group, >=, found->plain.output_group);
  if (faster->needs == PS_NEEDS_PATCH)
    g_assert_cmpuint (faster->gradient_group, >=, found->plain.gradient_group);
  g_assert_cmpint (layer.options.scaled_gradient, ==, found->plain.problem.options.scaled_gradient);

  layer.recipe.n_steps = 0;
  layer.options = found->plain.problem.options;
  for (PsRole role = 0; role < PS_N_ROLES; role++)
    layer.pins[role].is_set = FALSE;
  g_assert_true (ps_problem_equal (&layer, &found->plain.problem));
}

/* Larger windows than a random problem has, so that there is something to split. */
static PsProblem
draw_layer (void)
{
  PsProblem problem;

  do
    {
      problem = ps_test_random_problem ();
      problem.target.tiles_per_ipu = MIN (problem.target.tiles_per_ipu, 64);
      problem.target.model.values[PS_CONSTANT_SYNC_CYCLES] = g_test_rand_bit () ? 10 : 300;
      for (guint d = 0; d < problem.n_dims && problem.n_dims <= 2; d++)
        problem.axes[d].kernel *= (guint64) g_test_rand_int_range (1, 4);
    }
  while (!ps_problem_validate (&problem, NULL));

  return problem;
}

static void
test_every_candidate_verifies (void)
{
  guint strategies = 0;

  for (guint n = 0; n < (g_test_thorough () ? 3000 : 60); n++)
    {
      const PsProblem problem = draw_layer ();
      g_autoptr (PsOptimisation) found =
          optimise (&problem, (PsPhase) (n % 3), n % 2 ? PS_NEEDS_PATCH : PS_NEEDS_MODEL);

      for (guint i = 0; i < found->candidates->len; i++)
        {
          const PsFaster *faster = get_candidate (found, i);

          g_assert_true (i == 0 || faster[-1].cycles <= faster->cycles);
          check_candidate (found, faster);
          strategies |= faster->strategies;
        }
    }

  for (PsStrategy strategy = 0; strategy < PS_N_STRATEGIES; strategy++)
    if (!ps_strategies_contain (strategies, strategy))
      g_error ("No candidate came from %s", ps_strategy_to_string (strategy));
}

typedef struct
{
  PsProblem problem;
  guint n_proposed;
} Proposals;

static void
require_proof (const PsDraft *draft, gpointer user_data)
{
  Proposals *proposals = user_data;

  proposals->problem.recipe = draft->recipe;
  proposals->n_proposed++;
  if (!ps_proof_accepts (&proposals->problem, PS_PHASE_FWD))
    g_error ("A strategy got this wrong: %s", ps_test_describe_problem (&proposals->problem));
}

/* A maximum without empty windows is what every strategy applies to. */
static void
test_strategies_get_their_paddings_right (void)
{
  for (guint n = 0; n < 200; n++)
    {
      const guint64 kernel = (guint64) g_test_rand_int_range (3, 17);
      Proposals proposals = { ps_test_problem (
          PS_POOL_MAX, 4, (guint64) g_test_rand_int_range (20, 40), kernel,
          (guint64) g_test_rand_int_range (1, 5), g_test_rand_int_range (-2, (gint32) kernel), 8) };
      const PsProblem layer = proposals.problem;
      const PsProposer proposer = { &layer, PS_PHASE_FWD, n % 2, require_proof, &proposals };
      const PsDraft plain = { 0, { 1, { ps_pool_step_from_problem (&layer) } } };
      PsDraft apart;

      ps_strategy_propose (n / 2 % PS_N_STRATEGIES, &proposer, &plain);
      ps_strategy_propose (PS_STRATEGY_SEPARATE, &proposer, &plain);
      if (ps_draft_pad_apart (&layer, &plain, &apart))
        require_proof (&apart, &proposals);
      g_assert_cmpuint (proposals.n_proposed, >=, 2);
    }
}

static void
test_a_large_window_is_separated (void)
{
  const PsProblem problem = ps_test_problem (PS_POOL_MAX, 32, 20, 13, 1, 6, 92);
  g_autoptr (PsOptimisation) found = optimise (&problem, PS_PHASE_ALL, PS_NEEDS_PATCH);
  g_autoptr (PsOptimisation) again =
      optimise (&get_candidate (found, 0)->problem, PS_PHASE_ALL, PS_NEEDS_PATCH);
  const PsFaster *stock = ps_optimisation_get_best (found, PS_NEEDS_MODEL);

  g_assert_cmpfloat (ps_optimisation_get_speedup (found, stock), >, 4);
  g_assert_cmpuint (get_candidate (found, 0)->cycles, <, stock->cycles);
  g_assert_cmpint (stock->patches, ==, 0);
  g_assert_false (stock->is_fragile || stock->output_rounds_differently || stock->is_forward_only);
  g_assert_true (stock->gradient_rounds_differently);
  g_assert_cmpuint (found->tried[PS_STRATEGY_CASCADE].n_proposed, ==, 0);

  /* A problem's own recipe changes nothing, and neither does a second run. */
  g_assert_cmpuint (again->baseline->cycles, ==, found->baseline->cycles);
  g_assert_cmpuint (again->candidates->len, ==, found->candidates->len);
  for (guint i = 0; i < found->candidates->len; i++)
    g_assert_true (
        ps_problem_equal (&get_candidate (again, i)->problem, &get_candidate (found, i)->problem));
}

static void
test_shared_gradients_are_not_separated (void)
{
  PsProblem problem = ps_test_problem (PS_POOL_MAX, 16, 20, 9, 1, 4, 32);

  problem.options.scaled_gradient = TRUE;

  g_autoptr (PsOptimisation) training = optimise (&problem, PS_PHASE_ALL, PS_NEEDS_MODEL);
  g_autoptr (PsOptimisation) inference = optimise (&problem, PS_PHASE_FWD, PS_NEEDS_MODEL);

  g_assert_cmpuint (training->tried[PS_STRATEGY_SEPARATE].n_rejected, >, 0);
  for (guint i = 0; i < training->candidates->len; i++)
    g_assert_cmpuint (get_candidate (training, i)->n_pools, ==, 1);
  g_assert_cmpuint (get_candidate (inference, 0)->n_pools, >, 1);
  g_assert_true (get_candidate (inference, 0)->is_forward_only);
}

static void
test_counted_padding_becomes_stock_steps (void)
{
  PsProblem problem = ps_test_problem (PS_POOL_AVG, 16, 20, 9, 1, 4, 32);

  problem.count_include_pad = TRUE;

  g_autoptr (PsOptimisation) found = optimise (&problem, PS_PHASE_ALL, PS_NEEDS_MODEL);

  g_assert_cmpint (get_candidate (found, 0)->problem.recipe.steps[0].op, ==, PS_OP_PAD);
  g_assert_true (get_candidate (found, 0)->output_rounds_differently);
}

static gboolean
has_two_steps (const PsProblem *problem, gpointer user_data)
{
  return problem->recipe.n_steps == 2;
}

static void
test_the_caller_can_refuse_and_cancel (void)
{
  const PsProblem problem = ps_test_problem (PS_POOL_MAX, 16, 20, 9, 1, 4, 32);
  const PsOptimiseOptions options = { PS_PHASE_FWD, PS_NEEDS_PATCH, 1, .accepts = has_two_steps };
  g_autoptr (PsOptimisation) found = ps_optimise (&problem, &options, NULL, NULL);
  g_autoptr (GCancellable) cancellable = g_cancellable_new ();
  g_autoptr (GError) error = NULL;

  g_assert_cmpuint (found->candidates->len, ==, 1);
  g_assert_cmpuint (get_candidate (found, 0)->problem.recipe.n_steps, ==, 2);

  g_cancellable_cancel (cancellable);
  g_assert_null (ps_optimise (&problem, &options, cancellable, &error));
  g_assert_error (error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
}

static void
test_what_does_not_fit_is_not_offered (void)
{
  PsProblem problem = ps_test_problem (PS_POOL_MAX, 16, 20, 9, 1, 4, 32);

  problem.target.model.values[PS_CONSTANT_RESERVE_BYTES] = 1e8;

  g_autoptr (PsOptimisation) found = optimise (&problem, PS_PHASE_ALL, PS_NEEDS_PATCH);

  g_assert_cmpuint (found->total.n_simulated, >, 0);
  g_assert_cmpuint (found->candidates->len, ==, 0);
}

static void
test_advice_is_planned (void)
{
  PsProblem problem = ps_test_problem (PS_POOL_MAX, 56, 28, 3, 2, 1, 64);
  guint kinds = 0;

  for (PsDType dtype = PS_DTYPE_HALF; dtype <= PS_DTYPE_FLOAT; dtype++)
    {
      problem.dtype = dtype;
      problem.chans_per_group[PS_PASS_FWD] = problem.chans_per_group[PS_PASS_BWD] =
          dtype == PS_DTYPE_HALF ? 0 : 8;

      g_autoptr (PsOptimisation) found = optimise (&problem, PS_PHASE_ALL, PS_NEEDS_OPTION);

      for (guint i = 0; i < found->advice->len; i++)
        {
          const PsAdvice *advice = &g_array_index (found->advice, PsAdvice, i);
          g_autoptr (PsTiming) timing =
              ps_timing_new_for_problem (&advice->problem, PS_PHASE_ALL, NULL, NULL);

          g_assert_cmpuint (advice->cycles, ==, timing->cycles);
          g_assert_cmpuint (advice->cycles, <, found->baseline->cycles);
          kinds |= 1U << advice->kind;
        }
    }

  g_assert_true (kinds & 1U << PS_CHANGE_WIDEST_GROUPS);
  g_assert_true (kinds & 1U << PS_CHANGE_HALF);
}

/* Estimates decide what is simulated, so they must be near, and the floor must be below. */
static void
test_estimates_are_near (void)
{
  static const char *const recipes[] = {
    "pool 9x9 pad 4",
    "pool 1x9 pad 0x4; pool 9x1 pad 4x0",
    "pool 1x9 pad 0x4; pool 9x1 pad 4x0 local direct-gradient",
    "pool 1x9 pad 0x4; transpose 1,0; pool 1x9 pad 0x4; transpose 1,0",
  };
  const PsRetuning retuning = { 0 };

  for (gsize i = 0; i < G_N_ELEMENTS (recipes); i++)
    {
      PsProblem problem = ps_test_problem (PS_POOL_MAX, 64, 40, 9, 1, 4, 128);
      PsRecipeLines lines;

      g_assert_true (ps_recipe_parse (recipes[i], 2, &problem.recipe, &lines, NULL));

      const double estimate = (double) ps_estimate_recipe (&problem, PS_PHASE_ALL, &retuning);
      g_autoptr (PsTiming) timing = ps_timing_new_for_problem (&problem, PS_PHASE_ALL, NULL, NULL);

      g_assert_cmpfloat_with_epsilon (estimate / (double) timing->cycles, 1, 0.1);
      g_assert_cmpuint (ps_estimate_floor (&problem, PS_PHASE_ALL, TRUE), <, timing->cycles);
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);

  g_test_add_func ("/optimise/every-candidate", test_every_candidate_verifies);
  g_test_add_func ("/optimise/paddings", test_strategies_get_their_paddings_right);
  g_test_add_func ("/optimise/large-window", test_a_large_window_is_separated);
  g_test_add_func ("/optimise/shared-gradients", test_shared_gradients_are_not_separated);
  g_test_add_func ("/optimise/counted-padding", test_counted_padding_becomes_stock_steps);
  g_test_add_func ("/optimise/caller", test_the_caller_can_refuse_and_cancel);
  g_test_add_func ("/optimise/fit", test_what_does_not_fit_is_not_offered);
  g_test_add_func ("/optimise/advice", test_advice_is_planned);
  g_test_add_func ("/optimise/estimates", test_estimates_are_near);

  return g_test_run ();
}
