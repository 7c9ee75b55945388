/* Plans of layers whose answers are known, and what holds for every plan. */

#include "engine/ps-error.h"
#include "tests/support/ps-test-problems.h"

static const PsCondition *
find_condition (const PsDecisions *decisions, PsRule rule, PsConditionId id)
{
  const PsDecision *decision = ps_decisions_find (decisions, rule);

  g_assert_nonnull (decision);
  for (guint i = 0; i < decision->n_conditions; i++)
    if (decision->conditions[i].id == id)
      return &decision->conditions[i];

  g_assert_not_reached ();
}

static guint
count_steps_of (const PsPlan *plan, PsCodelet codelet)
{
  guint count = 0;

  for (guint32 i = 0; i < plan->program.n_steps; i++)
    {
      const PsRange vertices = plan->program.steps[i].vertices;

      count += vertices.count > 0 && plan->program.vertices[vertices.first].codelet == codelet;
    }

  return count;
}

/* The figures are those of PopLibs 3.4's planner and estimator. */
static void
test_stem_has_poplibs_figures (void)
{
  const PsProblem problem = ps_test_problem (PS_POOL_MAX, 64, 112, 3, 2, 1, 1472);
  g_autoptr (PsPlan) plan = ps_test_plan (&problem, PS_PHASE_ALL);
  const PsStage *forward = ps_plan_find_stage (plan, PS_ROLE_FWD);
  const PsStage *backward = ps_plan_find_stage (plan, PS_ROLE_BWD);

  g_assert_cmpuint (forward->choice.chosen.cycles, ==, 4287);
  g_assert_cmpuint (forward->n_vertices, ==, 1444);
  g_assert_cmpuint (backward->choice.chosen.cycles, ==, 8737);
  g_assert_cmpuint (backward->max_vertex_cycles, ==, 4843);
}

static void
test_clean_field_is_gathered_into_one_row (void)
{
  PsProblem problem = ps_test_problem (PS_POOL_MAX, 32, 8, 2, 2, 0, 4);

  problem.batch = 2;

  g_autoptr (PsPlan) plan = ps_test_plan (&problem, PS_PHASE_FWD);
  const PsConvParams *wide = &ps_plan_find_stage (plan, PS_ROLE_FWD)->space.wide.params;

  /* Four rows of windows, times the 2 x 32 channels in groups of 16, lie end to end. */
  g_assert_cmpuint (wide->batch, ==, 1);
  g_assert_cmpuint (wide->input_channels, ==, 16);
  g_assert_cmpuint (wide->dims[0].input.size, ==, 2);
  g_assert_cmpuint (wide->dims[1].input.size, ==, 128);
}

static void
test_padded_dimension_is_not_flattened (void)
{
  PsProblem problem = ps_test_problem (PS_POOL_MAX, 1, 8, 1, 1, 0, 4);

  problem.axes[0].kernel = 3;

  g_autoptr (PsPlan) plain = ps_test_plan (&problem, PS_PHASE_FWD);

  problem.axes[1].pad_upper = 4;

  g_autoptr (PsPlan) padded = ps_test_plan (&problem, PS_PHASE_FWD);
  const PsStage *stage = ps_plan_find_stage (padded, PS_ROLE_FWD);

  g_assert_cmpuint (ps_plan_find_stage (plain, PS_ROLE_FWD)->view.params.input_channels, ==, 4);
  g_assert_cmpuint (stage->view.params.input_channels, ==, 1);
  g_assert_false (
      find_condition (&stage->decisions, PS_RULE_FLATTEN, PS_CONDITION_SAFE_TO_FLATTEN)->holds);
  g_assert_true (stage->zero_required);
  g_assert_cmpuint (padded->n_empty_windows, ==, 24);
}

static void
test_long_whole_field_takes_another_round (void)
{
  const PsProblem short_field = ps_test_problem (PS_POOL_AVG, 2048, 7, 7, 1, 0, 1472);
  const PsProblem long_field = ps_test_problem (PS_POOL_AVG, 16, 56, 56, 1, 0, 1472);
  g_autoptr (PsPlan) one = ps_test_plan (&short_field, PS_PHASE_ALL);
  g_autoptr (PsPlan) two = ps_test_plan (&long_field, PS_PHASE_ALL);

  g_assert_cmpint (one->passes[PS_PASS_FWD].method, ==, PS_METHOD_REDUCTION);
  g_assert_cmpint (one->passes[PS_PASS_BWD].method, ==, PS_METHOD_BROADCAST);
  g_assert_cmpuint (count_steps_of (one, PS_CODELET_REDUCE_ADD), ==, 2);
  g_assert_cmpuint (count_steps_of (two, PS_CODELET_REDUCE_ADD), ==, 3);
}

static void
test_convolution_wins_only_on_long_rows (void)
{
  for (guint wins = 0; wins <= 1; wins++)
    {
      PsProblem problem = ps_test_problem (PS_POOL_SUM, 16, 64, 3, 1, 0, wins ? 4 : 1472);

      problem.options.optimize_for_speed = TRUE;

      g_autoptr (PsPlan) plan = ps_test_plan (&problem, PS_PHASE_FWD);
      const PsPass *pass = &plan->passes[PS_PASS_FWD];
      const PsCondition *cheaper = find_condition (&pass->routes->decisions, PS_RULE_CONVOLUTION,
                                                   PS_CONDITION_CONVOLUTION_CHEAPER);

      g_assert_cmpint (pass->method, ==, wins ? PS_METHOD_CONVOLUTION : PS_METHOD_POOLING);
      g_assert_cmpuint (pass->n_stages, ==, !wins);
      g_assert_cmpuint (count_steps_of (plan, PS_CODELET_DEPTHWISE_CONV), ==, wins);
      g_assert_cmpint (cheaper->a < cheaper->b, ==, wins);
    }
}

static void
test_only_uneven_averages_are_scaled_afterwards (void)
{
  PsProblem problem = ps_test_problem (PS_POOL_AVG, 16, 12, 3, 1, 1, 4);
  g_autoptr (PsPlan) uneven = ps_test_plan (&problem, PS_PHASE_ALL);

  problem.count_include_pad = TRUE;

  g_autoptr (PsPlan) even = ps_test_plan (&problem, PS_PHASE_ALL);

  g_assert_cmpuint (count_steps_of (uneven, PS_CODELET_SELECTIVE_SCALING), ==, 1);
  g_assert_cmpuint (count_steps_of (uneven, PS_CODELET_MULTIPLY), ==, 1);
  g_assert_cmpuint (count_steps_of (even, PS_CODELET_SELECTIVE_SCALING), ==, 0);
  g_assert_cmpuint (count_steps_of (even, PS_CODELET_SCALE), ==, 1);
}

static void
test_illegal_pin_names_its_stage (void)
{
  PsProblem problem = ps_test_problem (PS_POOL_MAX, 16, 12, 3, 1, 1, 4);
  g_autoptr (GError) error = NULL;

  problem.pins[PS_ROLE_BWD] = (PsPin){ TRUE, { 16, 1, 1, { 3, 3 } } };

  g_assert_null (ps_plan_new (&problem, PS_PHASE_ALL, NULL, &error));
  g_assert_error (error, PS_ERROR, PS_ERROR_NO_PLAN);
  g_assert_true (g_str_has_prefix (error->message, "pin.bwd: "));
}

static void
test_cancelled_plan_is_not_made (void)
{
  const PsProblem problem = ps_test_problem (PS_POOL_AVG, 16, 12, 12, 1, 0, 4);
  g_autoptr (GCancellable) cancellable = g_cancellable_new ();
  g_autoptr (GError) error = NULL;

  g_cancellable_cancel (cancellable);
  g_assert_null (ps_plan_new (&problem, PS_PHASE_ALL, cancellable, &error));
  g_assert_error (error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
}

static guint64
count_listed_taps (const PsVertex *vertex)
{
  const PsWorklist *worklist = ps_vertex_state_get_worklist (vertex->state);
  guint64 n_taps = 0;

  for (guint64 i = 0; i < worklist->n_entries; i++)
    n_taps += worklist->entries[i].count_m1 + 1;

  return n_taps;
}

static void
check_stage (const PsPlan *plan, const PsPass *pass, const PsStage *stage)
{
  const PsVertex *vertices =
      &plan->program.vertices[plan->program.steps[stage->compute_step].vertices.first];
  const guint64 group_size = stage->choice.chosen.partition.chans_per_group;
  guint64 n_taps = 0;

  for (guint32 i = 0; i < stage->n_vertices; i++)
    {
      const PsSpan groups = stage->regions[i].slice.groups;
      const guint64 n_channels = MIN (groups.end * group_size, stage->view.params.input_channels)
                                 - groups.begin * group_size;

      g_assert_true (i == 0 || vertices[i - 1].tile < vertices[i].tile);
      n_taps += n_channels * count_listed_taps (&vertices[i]);
    }

  g_assert_cmpuint (n_taps, ==, plan->program.passes[pass->id].n_taps);
}

static void
check_vertex_cycles (const PsProgram *program, const PsVertex *vertex)
{
  guint64 slowest = 0;

  for (guint worker = 0; worker < PS_N_WORKERS; worker++)
    slowest =
        MAX (slowest, ps_worker_cycles_total (ps_vertex_worker_cycles (program, vertex, worker)));

  g_assert_cmpuint (vertex->cycles, ==, ps_vertex_cycles_from_slowest (slowest));
}

static void
test_worklists_hold_every_tap_once (void)
{
  for (guint i = 0; i < 400; i++)
    {
      const PsProblem problem = ps_test_random_problem ();
      g_autoptr (PsPlan) plan = ps_test_plan (&problem, PS_PHASE_ALL);

      for (const PsPass *pass = plan->passes; pass < plan->passes + PS_N_PASSES; pass++)
        for (guint stage = 0; stage < pass->n_stages; stage++)
          check_stage (plan, pass, &pass->stages[stage]);
      for (guint32 vertex = 0; vertex < plan->program.n_vertices; vertex++)
        check_vertex_cycles (&plan->program, &plan->program.vertices[vertex]);
    }
}

static void
test_a_pin_that_splits_rows_keeps_them (void)
{
  PsProblem problem = ps_test_problem (PS_POOL_MAX, 16, 12, 2, 2, 0, 16);

  for (guint64 n_parts = 1; n_parts <= 3; n_parts++)
    {
      problem.pins[PS_ROLE_FWD] = (PsPin){ TRUE, { 4, 1, 1, { n_parts, 3 } } };

      g_autoptr (PsPlan) plan = ps_test_plan (&problem, PS_PHASE_FWD);
      const PsStage *stage = ps_plan_find_stage (plan, PS_ROLE_FWD);

      g_assert_cmpuint (stage->n_vertices, ==, 3 * n_parts);
      g_assert_cmpint (ps_decisions_find (&stage->decisions, PS_RULE_GATHER_ROWS)->applied, ==,
                       n_parts == 1);
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/lowering/stem", test_stem_has_poplibs_figures);
  g_test_add_func ("/lowering/gather", test_clean_field_is_gathered_into_one_row);
  g_test_add_func ("/lowering/flatten", test_padded_dimension_is_not_flattened);
  g_test_add_func ("/lowering/reduction", test_long_whole_field_takes_another_round);
  g_test_add_func ("/lowering/convolution", test_convolution_wins_only_on_long_rows);
  g_test_add_func ("/lowering/divisors", test_only_uneven_averages_are_scaled_afterwards);
  g_test_add_func ("/lowering/illegal-pin", test_illegal_pin_names_its_stage);
  g_test_add_func ("/lowering/cancel", test_cancelled_plan_is_not_made);
  g_test_add_func ("/lowering/every-tap-once", test_worklists_hold_every_tap_once);
  g_test_add_func ("/lowering/pinned-rows", test_a_pin_that_splits_rows_keeps_them);

  return g_test_run ();
}
