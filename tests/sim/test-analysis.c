/* The questions that the plan debugger answers: estimates, comparisons, sweeps and trials. */

#include "engine/formats/layers/ps-feeders.h"
#include "engine/ps-error.h"
#include "engine/recipe/ps-recipe-text.h"
#include "sim/analysis/ps-diagnostics.h"
#include "sim/analysis/ps-estimate-gap.h"
#include "sim/analysis/ps-matching.h"
#include "sim/analysis/ps-sweep.h"
#include "sim/analysis/ps-trials.h"
#include "sim/timing/ps-breakdown.h"
#include "tests/support/ps-test-errors.h"
#include "tests/support/ps-test-timings.h"

static void
test_stem_estimate_is_mostly_exchange_and_holes (void)
{
  const PsProblem problem = ps_test_stem_problem ();
  g_autoptr (PsTiming) timing = ps_test_timing (&problem, PS_PHASE_ALL);
  const PsPlan *plan = timing->plan;
  const PsEstimateGap gap = ps_estimate_gap (plan, ps_plan_find_stage (plan, PS_ROLE_BWD));
  const gint64 *parts = gap.parts;

  g_assert_cmpuint (gap.planner_cycles, ==, 8737);
  g_assert_cmpuint (gap.vertex_cycles, ==, 4843);
  g_assert_cmpint (parts[PS_GAP_EXCHANGE] + parts[PS_GAP_HOLES] + parts[PS_GAP_REMAINDER], ==,
                   8737 - 4843);
  g_assert_cmpint (parts[PS_GAP_EXCHANGE], >, 1000);
  g_assert_cmpint (parts[PS_GAP_HOLES], >, 1000);
  g_assert_cmpint (ABS (parts[PS_GAP_REMAINDER]), <, 200);

  const PsEstimateGap forward = ps_estimate_gap (plan, ps_plan_find_stage (plan, PS_ROLE_FWD));

  g_assert_cmpint (forward.parts[PS_GAP_HOLES], ==, 0);
  g_assert_cmpuint (timing->passes[PS_PASS_FWD].n_tiles_used, ==, 1444);
}

static PsComparison *
compare (const PsProblem *a, const PsProblem *b)
{
  g_autoptr (PsTiming) before = ps_test_timing (a, PS_PHASE_ALL);
  g_autoptr (PsTiming) after = ps_test_timing (b, PS_PHASE_ALL);

  return ps_comparison_new (before, after);
}

static void
test_renaming_changes_nothing (void)
{
  const PsProblem before = ps_test_problem (PS_POOL_AVG, 16, 20, 3, 1, 1, 16);
  PsProblem after = before;

  ps_problem_set_name (&after, "another");

  g_autoptr (PsComparison) comparison = compare (&before, &after);

  g_assert_cmpuint (comparison->keys->len, ==, 0);
  g_assert_cmpuint (comparison->changes->len, ==, 0);
  g_assert_cmpfloat (ps_figure_change_percent (comparison->cycles), ==, 0);
}

static void
test_an_odd_height_names_the_gather_condition (void)
{
  const PsProblem before = ps_test_problem (PS_POOL_MAX, 64, 112, 2, 2, 0, 1472);
  PsProblem after = before;

  after.axes[0].size = 113;

  g_autoptr (PsComparison) comparison = compare (&before, &after);
  const PsPlanChange *change = ps_comparison_get_main_change (comparison);

  g_assert_cmpuint (comparison->keys->len, ==, 1);
  g_assert_cmpstr (g_array_index (comparison->keys, PsKeyChange, 0).after, ==, "113,112");
  g_assert_cmpint (change->kind, ==, PS_CHANGE_RULE);
  g_assert_cmpint (change->after.decision->rule, ==, PS_RULE_GATHER_ROWS);
  g_assert_cmpint (change->after.condition->id, ==, PS_CONDITION_STRIDE_DIVIDES_SIZE);
  g_assert_cmpint (change->after.condition->dim, ==, 0);
  g_assert_cmpint (change->after.condition->a, ==, 113);
}

static void
test_a_new_route_is_the_main_change (void)
{
  const PsProblem before = ps_test_problem (PS_POOL_AVG, 16, 8, 7, 1, 0, 16);
  const PsProblem after = ps_test_problem (PS_POOL_AVG, 16, 7, 7, 1, 0, 16);
  g_autoptr (PsComparison) comparison = compare (&before, &after);
  const PsPlanChange *change = ps_comparison_get_main_change (comparison);

  g_assert_cmpint (change->kind, ==, PS_CHANGE_METHOD);
  g_assert_cmpint (change->after.pass->method, ==, PS_METHOD_REDUCTION);
}

static void
test_a_pin_on_half_the_tiles_compares_with_the_planner (void)
{
  const PsProblem before = ps_test_stem_problem ();
  PsProblem after = before;

  after.pins[PS_ROLE_FWD] = (PsPin){ TRUE, { 16, 2, 1, { 19, 19 }, TRUE } };

  g_autoptr (PsComparison) comparison = compare (&before, &after);
  const PsFigureChange *figures = comparison->figures[PS_PASS_FWD];

  g_assert_cmpstr (g_array_index (comparison->keys, PsKeyChange, 0).key, ==, "pin.fwd");
  g_assert_cmpuint (figures[PS_QUANTITY_TILES_USED].before, ==, 1444);
  g_assert_cmpuint (figures[PS_QUANTITY_TILES_USED].after, ==, 722);
  g_assert_cmpuint (figures[PS_QUANTITY_PLANNER_CYCLES].before, ==, 4287);
  g_assert_cmpuint (figures[PS_QUANTITY_PLANNER_CYCLES].after, >, 4287);
  g_assert_cmpfloat (ps_figure_change_percent (figures[PS_QUANTITY_SIMULATED_CYCLES]), >, 0);
  g_assert_cmpint (ps_comparison_get_main_change (comparison)->kind, ==, PS_CHANGE_PARTITION);
  g_assert_cmpint (ps_breakdown (comparison->after, PS_PASS_FWD).parts[PS_CAUSE_IDLE_TILES], >,
                   ps_breakdown (comparison->before, PS_PASS_FWD).parts[PS_CAUSE_IDLE_TILES]);
}

static void
assert_values (const char *key, const char *text, const char *expected)
{
  g_autoptr (PsSweepAxis) axis = ps_sweep_axis_new (key, text, NULL);
  g_autofree char *values = g_strjoinv ("|", axis->values);

  g_assert_cmpstr (values, ==, expected);
}

static void
test_values_are_lists_and_ranges (void)
{
  assert_values ("numChannels", "8:32:8", "8|16|24|32");
  assert_values ("numChannels", "8:30:8", "8|16|24");
  assert_values ("batchSize", "1:3, 8 ,4:2:-2,", "1|2|3|8|4|2");
  assert_values ("dType", "half,float", "half|float");
  assert_values ("kernelShape", "{2,2},[3, 3],3x5", "{2,2}|[3, 3]|3x5");
  assert_values ("copyCyclesPerByte", "0.1:0.3:0.1", "0.1|0.2|0.3");
}

static void
test_bad_values_are_refused (void)
{
  static const char *const lists[] = { "", "8:", "a:b", "1:2:3:4", "1:9:0", "9:1", "1:1e300" };

  for (gsize i = 0; i < G_N_ELEMENTS (lists); i++)
    {
      g_autoptr (GError) error = NULL;

      g_assert_null (ps_sweep_axis_new ("batchSize", lists[i], &error));
      ps_assert_contains (error->message, "batchSize");
    }
}

static void
record_progress (guint n_done, guint n_jobs, gpointer data)
{
  guint *last = data;

  g_assert_cmpuint (n_done, >=, *last);
  *last = n_done;
}

static PsSweep *
sweep_one_key (const PsProblem *base, PsPhase phase, const char *key, const char *values)
{
  g_autoptr (PsSweepAxis) axis = ps_sweep_axis_new (key, values, NULL);
  guint n_done = 0;
  PsSweep *sweep = ps_sweep_new (base, phase, &axis, 1, record_progress, &n_done, NULL, NULL);

  g_assert_cmpuint (n_done, ==, axis->n_values);

  return sweep;
}

static void
test_a_channel_sweep_marks_where_the_plan_changes (void)
{
  const PsProblem base = ps_test_stem_problem ();
  g_autoptr (PsSweep) sweep = sweep_one_key (&base, PS_PHASE_FWD, "numChannels", "8:256:8");
  g_autoptr (PsTiming) previous = NULL;
  guint n_changes = 0;

  g_assert_cmpuint (sweep->n_points, ==, 32);

  for (guint point = 0; point < sweep->n_points; point++)
    {
      const PsSweepPass *pass = &sweep->points[point].passes[PS_PASS_FWD];
      PsProblem problem;

      g_assert_true (ps_sweep_get_problem (sweep, point, &problem, NULL));
      g_assert_cmpuint (problem.channels, ==, 8 * ((guint64) point + 1));

      g_autoptr (PsTiming) loaded = ps_test_timing (&problem, PS_PHASE_FWD);
      g_autoptr (PsComparison) step = ps_comparison_new (point > 0 ? previous : loaded, loaded);

      g_assert_cmpuint (pass->quantities[PS_QUANTITY_SIMULATED_CYCLES], ==, loaded->cycles);
      g_assert_cmpint (pass->plan_changed, ==, ps_comparison_get_main_change (step) != NULL);
      n_changes += pass->plan_changed;

      g_clear_pointer (&previous, ps_timing_unref);
      previous = g_steal_pointer (&loaded);
    }

  g_assert_cmpuint (n_changes, >, 0);
}

static void
test_an_invalid_point_does_not_stop_a_sweep (void)
{
  const PsProblem base = ps_test_problem (PS_POOL_MAX, 16, 8, 2, 1, 0, 4);
  g_autoptr (PsSweep) sweep = sweep_one_key (&base, PS_PHASE_ALL, "kernelShape", "2,9,wide,2");

  g_assert_null (sweep->points[0].error);
  g_assert_nonnull (sweep->points[1].error);
  g_assert_nonnull (sweep->points[2].error);
  g_assert_null (sweep->points[3].error);
  g_assert_false (sweep->points[3].passes[PS_PASS_FWD].plan_changed);
}

static void
test_axes_apply_in_the_order_of_their_keys (void)
{
  const PsProblem base = ps_test_problem (PS_POOL_MAX, 16, 8, 2, 1, 0, 4);
  g_autoptr (PsSweepAxis) width = ps_sweep_axis_new ("stride[1]", "1,2", NULL);
  g_autoptr (PsSweepAxis) both = ps_sweep_axis_new ("stride", "3,4,5", NULL);
  g_autoptr (PsSweep) sweep = ps_sweep_new (&base, PS_PHASE_FWD, (PsSweepAxis *[]){ width, both },
                                            2, NULL, NULL, NULL, NULL);
  PsProblem problem;

  g_assert_cmpuint (sweep->n_points, ==, 6);
  g_assert_true (ps_sweep_get_problem (sweep, 3, &problem, NULL));
  g_assert_cmpuint (problem.axes[0].stride, ==, 4);
  g_assert_cmpuint (problem.axes[1].stride, ==, 2);
}

static void
cancel_on_progress (guint n_done, guint n_jobs, gpointer cancellable)
{
  g_cancellable_cancel (cancellable);
}

static void
test_a_sweep_is_limited_and_cancellable (void)
{
  const PsProblem base = ps_test_problem (PS_POOL_MAX, 16, 8, 2, 1, 0, 4);
  g_autoptr (PsSweepAxis) batch = ps_sweep_axis_new ("batchSize", "1:50000", NULL);
  g_autoptr (PsSweepAxis) stride = ps_sweep_axis_new ("stride", "1:3", NULL);
  g_autoptr (GCancellable) cancellable = g_cancellable_new ();
  g_autoptr (GError) error = NULL;

  g_assert_null (ps_sweep_new (&base, PS_PHASE_FWD, (PsSweepAxis *[]){ batch, stride }, 2, NULL,
                               NULL, NULL, &error));
  g_assert_error (error, PS_ERROR, PS_ERROR_LIMIT);
  g_clear_error (&error);

  g_assert_null (ps_sweep_new (&base, PS_PHASE_FWD, (PsSweepAxis *[]){ stride, stride }, 2, NULL,
                               NULL, NULL, &error));
  g_assert_error (error, PS_ERROR, PS_ERROR_VALUE);
  g_clear_error (&error);

  g_assert_null (ps_sweep_new (&base, PS_PHASE_FWD, &batch, 1, cancel_on_progress, cancellable,
                               cancellable, &error));
  g_assert_error (error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
}

static void
test_a_batch_sweep_finds_where_the_stem_stops_fitting (void)
{
  const PsProblem base = ps_test_stem_problem ();
  g_autoptr (PsSweep) sweep = sweep_one_key (&base, PS_PHASE_ALL, "batchSize", "100:160:4");
  guint first = 0;
  PsProblem problem;

  while (first < sweep->n_points && sweep->points[first].passes[PS_PASS_BWD].fits)
    first++;
  g_assert_cmpuint (first, >, 0);
  g_assert_cmpuint (first, <, sweep->n_points);
  g_assert_true (ps_sweep_get_problem (sweep, first, &problem, NULL));

  g_autoptr (PsTiming) timing = ps_test_timing (&problem, PS_PHASE_ALL);
  g_autoptr (GArray) diagnostics = ps_diagnostics_new (timing, NULL);
  const PsDiagnostic *full = &g_array_index (diagnostics, PsDiagnostic, 0);

  g_assert_cmpuint (diagnostics->len, >, 0);
  g_assert_cmpint (full->id, ==, PS_DIAGNOSTIC_OUT_OF_MEMORY);
  g_assert_cmpuint (full->a, >, full->b);
  g_assert_cmpuint (full->tile, ==, timing->passes[PS_PASS_BWD].memory.fullest_tile);
  g_assert_cmpint (full->largest_kind, ==, PS_MEMORY_TENSORS);
}

static void
test_trials_simulate_each_candidate (void)
{
  const PsProblem problem = ps_test_problem (PS_POOL_MAX, 32, 30, 3, 2, 1, 64);
  g_autoptr (PsTiming) timing = ps_test_timing (&problem, PS_PHASE_ALL);
  const PsStage *stage = ps_plan_find_stage (timing->plan, PS_ROLE_BWD);
  const PsCandidate candidates[] = {
    { .partition = { 16, 1, 1, { 2, 2 } } },
    { .partition = { 16, 1, 1, { 30, 30 } } },
  };
  g_autoptr (PsTrials) trials = ps_trials_new (timing->plan, stage, candidates,
                                               G_N_ELEMENTS (candidates), NULL, NULL, NULL, NULL);

  g_assert_cmpuint (trials->n_items, ==, 3);
  g_assert_cmpuint (trials->planner, ==, 2);
  g_assert_cmpuint (trials->best, ==, 2);
  g_assert_cmpuint (trials->items[2].simulated_cycles, ==, timing->passes[PS_PASS_BWD].cycles);
  g_assert_cmpuint (trials->items[0].max_vertex_cycles, >, stage->max_vertex_cycles);
  g_assert_nonnull (trials->items[1].error); /* 900 tiles */
}

static void
test_trials_pin_the_step_of_a_recipe (void)
{
  static const char *const recipes[] = { "pool 1x3; pool 3x1", "pool 1x3; pool 3x1 local" };

  for (gsize i = 0; i < G_N_ELEMENTS (recipes); i++)
    {
      PsProblem problem = ps_test_problem (PS_POOL_MAX, 16, 12, 3, 1, 0, 16);
      const PsCandidate one_tile = { .partition = { 16, 1, 1, { 1, 1 } } };

      g_assert_true (ps_recipe_parse (recipes[i], 2, &problem.recipe, NULL, NULL));

      g_autoptr (PsTiming) timing = ps_test_timing (&problem, PS_PHASE_FWD);
      const PsStage *stage = &timing->plan->passes[PS_PASS_FWD].stages[1];
      g_autoptr (PsTrials) trials =
          ps_trials_new (timing->plan, stage, &one_tile, 1, NULL, NULL, NULL, NULL);
      const PsProblem pinned = ps_problem_with_pin (timing->plan, stage, &one_tile.partition);

      g_assert_null (trials->items[0].error);
      g_assert_cmpuint (trials->items[0].max_vertex_cycles, >, stage->max_vertex_cycles);
      g_assert_cmpuint (pinned.recipe.steps[0].pool.pins[PS_ROLE_FWD].chans_per_group, ==, 0);
      g_assert_cmpuint (pinned.recipe.steps[1].pool.pins[PS_ROLE_FWD].chans_per_group, ==, 16);
    }
}

static PsLayer *
add_layer (PsLayers *layers, const char *name, PsProblem problem)
{
  PsLayer *layer = ps_layers_add (layers, name, "MaxPool", NULL);

  ps_layer_set_problem (layer, &problem);
  return layer;
}

/* Adds 1 to `paths` for each path from an output to an input of the first layer. */
static void
count_paths (const PsLayer *layer, guint64 position, guint *paths)
{
  if (layer == NULL)
    {
      paths[position]++;
      return;
    }

  const PsAxis *axis = &layer->problem.axes[0];

  for (guint64 tap = 0; tap < axis->kernel; tap++)
    count_paths (layer->feeder, position * axis->stride + tap * axis->dilation, paths);
}

static void
test_repeated_maxima_agree_with_counting_paths (void)
{
  enum
  {
    SIZE = 400
  };
  guint n_repeating = 0;

  for (guint round = 0; round < 300; round++)
    {
      g_autoptr (PsLayers) layers = ps_layers_new (PS_SOURCE_ONNX);
      PsProblem problem = ps_test_problem (PS_POOL_MAX, 4, SIZE, 1, 1, 0, 4);
      const PsLayer *last = NULL;
      guint sources[SIZE] = { 0 };
      gboolean repeats = FALSE;

      for (gint n_left = g_test_rand_int_range (2, 5); n_left > 0; n_left--)
        {
          problem.axes[0].kernel = g_test_rand_int_range (1, 4);
          problem.axes[0].stride = g_test_rand_int_range (1, 4);
          problem.axes[0].dilation = g_test_rand_int_range (1, 4);

          PsLayer *layer = add_layer (layers, "", problem);

          layer->feeder = last;
          last = layer;
          problem.axes[0].size = ps_problem_output_shape (&problem).field[0];
        }

      g_assert (last != NULL);
      for (guint64 tap = 0; tap < last->problem.axes[0].kernel; tap++)
        {
          guint paths[SIZE] = { 0 };

          count_paths (last->feeder, tap * last->problem.axes[0].dilation, paths);
          for (guint i = 0; i < SIZE; i++)
            repeats |= paths[i] > 0 && sources[i]++ > 0;
        }

      g_assert_cmpint (ps_layer_repeats_maxima (last, &last->problem), ==, repeats);
      n_repeating += repeats;
    }

  g_assert_cmpuint (n_repeating, >, 20);
  g_assert_cmpuint (n_repeating, <, 280);
}

static gboolean
warns_of_chain (const PsLayer *layer, PsPhase phase)
{
  g_autoptr (PsTiming) timing = ps_test_timing (&layer->problem, phase);
  g_autoptr (GArray) found = ps_diagnostics_new_for_layer (layer, timing, NULL);

  for (guint i = 0; i < found->len; i++)
    if (g_str_equal (ps_diagnostic_get_code (&g_array_index (found, PsDiagnostic, i)),
                     "chained-maxima"))
      return TRUE;

  return FALSE;
}

static void
test_a_pool_takes_after_its_feeder (void)
{
  g_autoptr (PsLayers) layers = ps_layers_new (PS_SOURCE_ONNX);
  PsProblem problem = ps_test_problem (PS_POOL_MAX, 24, 12, 3, 1, 1, 16);

  problem.chans_per_group[PS_PASS_FWD] = 0;

  const PsLayer *first = add_layer (layers, "first", problem);
  PsLayer *second = add_layer (layers, "second", problem);
  PsLayer *by_hand = add_layer (layers, "by hand", problem);
  g_autoptr (PsTiming) timing = ps_test_timing (&problem, PS_PHASE_FWD);
  const PsPartition *partition = &timing->plan->passes[PS_PASS_FWD].stages->choice.chosen.partition;

  second->feeder = by_hand->feeder = first;
  by_hand->problem.chans_per_group[PS_PASS_FWD] = 3;
  g_assert_true (ps_layers_inherit_groups (layers, NULL, NULL));
  g_assert_cmpuint (first->problem.chans_per_group[PS_PASS_FWD], ==, 0);
  g_assert_cmpuint (second->problem.chans_per_group[PS_PASS_FWD], ==,
                    ps_gcd (partition->chans_per_group, 24));
  g_assert_cmpuint (by_hand->problem.chans_per_group[PS_PASS_FWD], ==, 3);

  g_assert_false (warns_of_chain (first, PS_PHASE_ALL));
  g_assert_true (warns_of_chain (second, PS_PHASE_ALL));
  g_assert_false (warns_of_chain (second, PS_PHASE_FWD));
  second->problem.options.scaled_gradient = TRUE;
  g_assert_false (warns_of_chain (second, PS_PHASE_ALL));
}

static PsSurvey *
survey_all (const PsLayers *layers)
{
  return ps_survey_new (layers, ps_layers_get_all (layers), PS_PHASE_ALL, NULL, NULL, NULL, NULL);
}

static void
test_layers_match_by_name_and_then_by_shape (void)
{
  g_autoptr (PsLayers) old = ps_layers_new (PS_SOURCE_ONNX);
  g_autoptr (PsLayers) new = ps_layers_new (PS_SOURCE_ONNX);
  PsProblem batched = ps_test_problem (PS_POOL_MAX, 16, 10, 2, 2, 0, 4);

  add_layer (old, "kept", ps_test_problem (PS_POOL_MAX, 16, 8, 2, 2, 0, 4));
  add_layer (old, "renamed", ps_test_problem (PS_POOL_MAX, 16, 12, 2, 2, 0, 4));
  add_layer (old, "gone", ps_test_problem (PS_POOL_MAX, 16, 14, 2, 2, 0, 4));
  add_layer (old, "", batched);

  batched.batch = 4096;
  add_layer (new, "looks like kept", ps_test_problem (PS_POOL_MAX, 16, 8, 2, 2, 0, 4));
  add_layer (new, "kept", ps_test_problem (PS_POOL_MAX, 16, 16, 2, 2, 0, 4));
  add_layer (new, "", batched);
  add_layer (new, "new name", ps_test_problem (PS_POOL_MAX, 16, 12, 2, 2, 0, 4));

  g_autoptr (PsSurvey) before = survey_all (old);
  g_autoptr (PsSurvey) after = survey_all (new);
  g_autoptr (PsMatching) matching = ps_matching_new (before, after);
  const PsMatchStatus statuses[] = { PS_MATCH_ADDED, PS_MATCH_CHANGED, PS_MATCH_CHANGED,
                                     PS_MATCH_SAME, PS_MATCH_REMOVED };
  const guint32 earlier[] = { PS_NONE, 0, 3, 1, 2 };
  guint64 total = 0;

  g_assert_cmpuint (matching->matches->len, ==, G_N_ELEMENTS (statuses));
  for (guint i = 0; i < G_N_ELEMENTS (statuses); i++)
    {
      const PsMatch *match = ps_matching_get (matching, i);

      g_assert_cmpint (match->status, ==, statuses[i]);
      g_assert_cmpuint (match->before.index, ==, earlier[i]);
      g_assert_cmpint (match->stops_fitting, ==, i == 2);
      total += match->cycles.after;
    }
  g_assert_cmpuint (matching->cycles.after, ==, total);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);

  g_test_add_func ("/estimate/stem", test_stem_estimate_is_mostly_exchange_and_holes);
  g_test_add_func ("/compare/rename", test_renaming_changes_nothing);
  g_test_add_func ("/compare/odd-height", test_an_odd_height_names_the_gather_condition);
  g_test_add_func ("/compare/route", test_a_new_route_is_the_main_change);
  g_test_add_func ("/compare/pin", test_a_pin_on_half_the_tiles_compares_with_the_planner);
  g_test_add_func ("/sweep/values", test_values_are_lists_and_ranges);
  g_test_add_func ("/sweep/bad-values", test_bad_values_are_refused);
  g_test_add_func ("/sweep/channels", test_a_channel_sweep_marks_where_the_plan_changes);
  g_test_add_func ("/sweep/invalid-point", test_an_invalid_point_does_not_stop_a_sweep);
  g_test_add_func ("/sweep/order", test_axes_apply_in_the_order_of_their_keys);
  g_test_add_func ("/sweep/limits", test_a_sweep_is_limited_and_cancellable);
  g_test_add_func ("/sweep/memory", test_a_batch_sweep_finds_where_the_stem_stops_fitting);
  g_test_add_func ("/trials/candidates", test_trials_simulate_each_candidate);
  g_test_add_func ("/trials/recipe", test_trials_pin_the_step_of_a_recipe);
  g_test_add_func ("/model/repeated-maxima", test_repeated_maxima_agree_with_counting_paths);
  g_test_add_func ("/model/feeder", test_a_pool_takes_after_its_feeder);
  g_test_add_func ("/model/matching", test_layers_match_by_name_and_then_by_shape);

  return g_test_run ();
}
