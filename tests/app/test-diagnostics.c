/* Each diagnostic arises where it should, in words that give its numbers, and its remedy works. */

#include "app/words/ps-compare-words.h"
#include "app/words/ps-diagnostic-words.h"
#include "sim/verify/ps-run.h"
#include "tests/support/ps-test-recipes.h"
#include "tests/support/ps-test-timings.h"

static GArray *
diagnose (const PsProblem *problem, const PsData *data)
{
  g_autoptr (PsTiming) timing = ps_test_timing (problem, PS_PHASE_ALL);
  g_autoptr (PsRun) run = data != NULL ? ps_run_new (timing->plan, data, NULL, NULL, NULL) : NULL;

  g_assert_true (data == NULL || run->passed);

  return ps_diagnostics_new (timing, run != NULL ? run->verdicts : NULL);
}

static const PsDiagnostic *
find (const GArray *diagnostics, PsDiagnosticId id)
{
  for (guint i = 0; i < diagnostics->len; i++)
    if (g_array_index (diagnostics, PsDiagnostic, i).id == id)
      return &g_array_index (diagnostics, PsDiagnostic, i);

  return NULL;
}

/* Without `data`, the problem is only planned. */
static void
assert_raises (const PsProblem *problem, const PsData *data, PsDiagnosticId id, const char *code,
               const char *pattern)
{
  g_autoptr (GArray) diagnostics = diagnose (problem, data);
  const PsDiagnostic *diagnostic = find (diagnostics, id);

  g_assert_nonnull (diagnostic);
  g_assert_cmpstr (ps_diagnostic_get_code (diagnostic), ==, code);

  g_autofree char *message = ps_diagnostic_to_message (diagnostic);

  if (!g_pattern_match_simple (pattern, message))
    g_error ("“%s” does not match “%s”", message, pattern);
}

static void
assert_quiet (const PsProblem *problem, const PsData *data, PsDiagnosticId id)
{
  g_autoptr (GArray) diagnostics = diagnose (problem, data);

  g_assert_null (find (diagnostics, id));
}

static PsProblem
line (PsPoolType type, guint64 channels, guint64 size, guint64 kernel, gint64 pad, guint n_tiles)
{
  PsProblem problem = ps_test_problem (type, channels, size, kernel, 1, pad, n_tiles);

  problem.n_dims = 1;

  return problem;
}

static void
test_the_stem_has_none (void)
{
  const PsProblem problem = ps_test_stem_problem ();
  g_autoptr (GArray) diagnostics = diagnose (&problem, NULL);

  g_assert_cmpuint (diagnostics->len, ==, 0);
}

static void
test_flattening_a_padded_dimension (void)
{
  PsProblem problem = line (PS_POOL_MAX, 2, 8, 1, 1, 4);

  assert_raises (&problem, NULL, PS_DIAGNOSTIC_DEFECT_FLATTEN, "poplibs-defect", "*factor of 2*");
  problem.channels = 4;
  assert_quiet (&problem, NULL, PS_DIAGNOSTIC_DEFECT_FLATTEN);
}

static void
test_a_field_past_16_bits (void)
{
  PsProblem problem = line (PS_POOL_MAX, 4, 70000, 2, 0, 1);

  assert_raises (&problem, NULL, PS_DIAGNOSTIC_DEFECT_OVERFLOW, "poplibs-defect", "*65,535*");
  problem.target.tiles_per_ipu = 16;
  assert_quiet (&problem, NULL, PS_DIAGNOSTIC_DEFECT_OVERFLOW);
}

static void
test_a_row_that_defeats_the_search (void)
{
  PsProblem problem = line (PS_POOL_MAX, 4, 400000, 2, 0, 1);

  assert_raises (&problem, NULL, PS_DIAGNOSTIC_DEFECT_NO_PLAN, "poplibs-defect", "*assertion*");
  problem.target.tiles_per_ipu = 16;
  assert_quiet (&problem, NULL, PS_DIAGNOSTIC_DEFECT_NO_PLAN);
}

static void
test_the_reserve_counts_against_capacity (void)
{
  PsProblem problem = ps_test_problem (PS_POOL_MAX, 16, 16, 2, 2, 0, 1);
  g_autoptr (PsTiming) timing = ps_test_timing (&problem, PS_PHASE_ALL);
  const PsMemory *memory = &timing->passes[timing->fullest_pass].memory;
  double *reserve = &problem.target.model.values[PS_CONSTANT_RESERVE_BYTES];

  *reserve = (double) (memory->capacity_bytes - memory->fullest_bytes);
  assert_quiet (&problem, NULL, PS_DIAGNOSTIC_OUT_OF_MEMORY);
  *reserve += 1;
  assert_raises (&problem, NULL, PS_DIAGNOSTIC_OUT_OF_MEMORY, "out-of-memory", "1 tile *Tensors*");
}

static void
test_windows_of_only_padding (void)
{
  PsProblem problem = line (PS_POOL_MAX, 4, 8, 2, 2, 4);

  assert_raises (&problem, NULL, PS_DIAGNOSTIC_EMPTY_WINDOW, "empty-window", "2 of 11 *");
  problem.axes[0].kernel = 3;
  assert_quiet (&problem, NULL, PS_DIAGNOSTIC_EMPTY_WINDOW);
}

static void
test_a_long_half_sum (void)
{
  const PsData random = { PS_DATA_RANDOM };
  PsProblem problem = line (PS_POOL_SUM, 4, 20001, 20000, 0, 4);

  assert_raises (&problem, &random, PS_DIAGNOSTIC_HALF_LOSS, "half-accumulation", "*partials*");
  problem.options.float_partials = TRUE;
  assert_quiet (&problem, &random, PS_DIAGNOSTIC_HALF_LOSS);
}

static void
test_a_half_sum_out_of_range (void)
{
  const PsData ramp = { PS_DATA_RAMP };
  PsProblem problem = line (PS_POOL_SUM, 4, 501, 500, 0, 4);

  assert_raises (&problem, &ramp, PS_DIAGNOSTIC_HALF_SATURATION, "half-accumulation", "*dType*");
  problem.dtype = PS_DTYPE_FLOAT;
  assert_quiet (&problem, &ramp, PS_DIAGNOSTIC_HALF_SATURATION);
}

static void
test_tied_maxima (void)
{
  const PsData ties = { PS_DATA_TIES };
  const PsData random = { PS_DATA_RANDOM };
  PsProblem problem = ps_test_problem (PS_POOL_MAX, 4, 8, 2, 2, 0, 4);

  assert_quiet (&problem, &random, PS_DIAGNOSTIC_TIED_MAXIMA);
  assert_raises (&problem, &ties, PS_DIAGNOSTIC_TIED_MAXIMA, "tied-maxima", "*of 64*whole*");
  problem.options.scaled_gradient = TRUE;
  assert_raises (&problem, &ties, PS_DIAGNOSTIC_TIED_MAXIMA, "tied-maxima", "*shares*");
}

static void
test_a_window_that_popart_keeps (void)
{
  PsProblem problem = ps_test_problem (PS_POOL_MAX, 4, 8, 3, 2, 0, 4);

  problem.ceil_mode = TRUE;
  assert_quiet (&problem, NULL, PS_DIAGNOSTIC_DROPPED_WINDOW);
  problem.axes[1].kernel = 1;
  assert_raises (&problem, NULL, PS_DIAGNOSTIC_DROPPED_WINDOW, "dropped-window", "*width*4*5*");
}

static void
test_layers_beyond_poplibs (void)
{
  PsProblem max = ps_test_problem (PS_POOL_MAX, 4, 8, 2, 1, 0, 4);
  PsProblem avg = ps_test_problem (PS_POOL_AVG, 4, 8, 3, 1, 0, 4);

  max.axes[1].dilation = 3;
  max.wants_indices = TRUE;
  assert_raises (&max, NULL, PS_DIAGNOSTIC_BEYOND_DILATION, "beyond-poplibs", "*3 along width*");
  assert_raises (&max, NULL, PS_DIAGNOSTIC_BEYOND_INDICES, "beyond-poplibs", "*indices*");

  avg.count_include_pad = TRUE;
  assert_quiet (&avg, NULL, PS_DIAGNOSTIC_BEYOND_INCLUDE_PAD);
  avg.axes[0].pad_upper = 1;
  assert_raises (&avg, NULL, PS_DIAGNOSTIC_BEYOND_INCLUDE_PAD, "beyond-poplibs", "*IncludePad*");
}

static void
test_padded_channels (void)
{
  PsProblem problem = ps_test_problem (PS_POOL_MAX, 3, 8, 3, 1, 0, 4);

  assert_raises (&problem, NULL, PS_DIAGNOSTIC_CHANNEL_PADDING, "channel-padding", "*3 to 4*25%*");
  problem.channels = 4;
  assert_quiet (&problem, NULL, PS_DIAGNOSTIC_CHANNEL_PADDING);
}

static void
test_unused_pin (void)
{
  PsProblem problem = ps_test_problem (PS_POOL_MAX, 4, 8, 3, 1, 0, 4);

  problem.pins[PS_ROLE_MAX_SCALE] = (PsPin){ TRUE, { 4, 1, 1, { 1, 1 } } };
  assert_raises (&problem, NULL, PS_DIAGNOSTIC_UNUSED_PIN, "unused-pin", "*maxScale*no effect*");
  problem.options.scaled_gradient = TRUE;
  assert_quiet (&problem, NULL, PS_DIAGNOSTIC_UNUSED_PIN);
}

static void
test_idle_tiles (void)
{
  PsProblem problem = ps_test_problem (PS_POOL_MAX, 4, 8, 3, 1, 0, 1472);

  assert_raises (&problem, NULL, PS_DIAGNOSTIC_LOW_UTILISATION, "low-utilisation", "*of 1,472*");
  problem.target.tiles_per_ipu = 4;
  assert_quiet (&problem, NULL, PS_DIAGNOSTIC_LOW_UTILISATION);
  problem.pins[PS_ROLE_FWD] = (PsPin){ TRUE, { 4, 1, 1, { 1, 1 } } };
  assert_raises (&problem, NULL, PS_DIAGNOSTIC_LOW_UTILISATION, "low-utilisation", "*1 of 4*pin*");
}

static PsRemedy
get_advice (const PsProblem *problem, PsDiagnosticId id)
{
  g_autoptr (GArray) diagnostics = diagnose (problem, NULL);

  g_assert_nonnull (find (diagnostics, id));

  return find (diagnostics, id)->advice;
}

static void
test_narrow_groups_quote_their_cost (void)
{
  PsProblem problem = ps_test_problem (PS_POOL_MAX, 56, 28, 3, 2, 0, 64);
  const PsRemedy advice = get_advice (&problem, PS_DIAGNOSTIC_NARROW_GROUPS);

  assert_raises (&problem, NULL, PS_DIAGNOSTIC_NARROW_GROUPS, "narrow-groups",
                 "*groups of 1*allow 8*“widest”*instead of*(modelled), which saves*");
  problem.chans_per_group[PS_PASS_FWD] = problem.chans_per_group[PS_PASS_BWD] = 8;
  assert_quiet (&problem, NULL, PS_DIAGNOSTIC_NARROW_GROUPS);

  g_autoptr (PsTiming) widest = ps_test_timing (&problem, PS_PHASE_ALL);

  g_assert_cmpuint (advice.cycles, ==, widest->cycles);
}

/* With a start that dwarfs all else, no change saves a share worth naming. */
static void
test_advice_that_saves_nothing_is_dropped (void)
{
  PsProblem problem = ps_test_problem (PS_POOL_MAX, 50, 28, 3, 2, 0, 64);

  problem.target.model.values[PS_CONSTANT_START_CYCLES] = 1e6;
  assert_quiet (&problem, NULL, PS_DIAGNOSTIC_NARROW_GROUPS);
  assert_raises (&problem, NULL, PS_DIAGNOSTIC_CHANNEL_PADDING, "channel-padding",
                 "*whole groups of * channels.");
  g_assert_cmpint (get_advice (&problem, PS_DIAGNOSTIC_CHANNEL_PADDING).change, ==, PS_CHANGE_NONE);
}

static gboolean
fits_with_batch (PsProblem problem, guint64 batch)
{
  problem.batch = batch;

  g_autoptr (PsTiming) timing = ps_test_timing (&problem, PS_PHASE_ALL);

  return ps_timing_fits (timing);
}

static void
test_the_largest_batch_that_fits (void)
{
  PsProblem problem = ps_test_problem (PS_POOL_MAX, 16, 32, 3, 2, 1, 8);

  for (problem.batch = 70; problem.batch < 10000; problem.batch *= 9)
    {
      const PsRemedy advice = get_advice (&problem, PS_DIAGNOSTIC_OUT_OF_MEMORY);

      g_assert_cmpint (advice.change, ==, PS_CHANGE_BATCH);
      g_assert_true (fits_with_batch (problem, advice.value));
      g_assert_false (fits_with_batch (problem, advice.value + 1));
    }

  problem.batch = 1;
  problem.target.tile_bytes = 16384 + 8000;
  assert_raises (&problem, NULL, PS_DIAGNOSTIC_OUT_OF_MEMORY, "out-of-memory", "*does on * IPUs*");
  problem.target.tile_bytes = 1000;
  assert_raises (&problem, NULL, PS_DIAGNOSTIC_OUT_OF_MEMORY, "out-of-memory", "*No batch fits.*");
}

static void
test_a_recipe_is_diagnosed_by_step (void)
{
  PsProblem problem = ps_test_problem (PS_POOL_MAX, 16, 12, 5, 1, 0, 4);

  ps_test_add_pool (&problem, 1, 5, 0, 0);

  PsRecipeStep *columns = ps_test_add_pool (&problem, 5, 1, 0, 0);
  g_autoptr (GArray) none = diagnose (&problem, NULL);

  g_assert_cmpuint (none->len, ==, 0);

  columns->pool.local = TRUE;
  assert_raises (&problem, NULL, PS_DIAGNOSTIC_BEYOND_STEP, "beyond-poplibs", "Step 2: *: local.*");

  columns->pool.local = FALSE;
  columns->pool.pins[PS_ROLE_FWD] = (PsStepPin){ 16, 1, 1, { 1, 1 } };
  assert_raises (&problem, NULL, PS_DIAGNOSTIC_LOW_UTILISATION, "low-utilisation",
                 "Step 2: *1 of 4*Remove the pins.*saves*");

  problem.pins[PS_ROLE_FWD] = (PsPin){ TRUE, { 4, 1, 1, { 1, 1 } } };
  assert_raises (&problem, NULL, PS_DIAGNOSTIC_PIN_BESIDE_RECIPE, "unused-pin", "The pin*recipe*");
}

static void
test_maxima_of_maxima_in_a_recipe (void)
{
  PsProblem problem = ps_test_problem (PS_POOL_MAX, 16, 12, 5, 1, 0, 4);

  ps_test_add_pool (&problem, 3, 3, 0, 0);
  ps_test_add_pool (&problem, 3, 3, 0, 0);
  assert_raises (&problem, NULL, PS_DIAGNOSTIC_CHAINED_STEPS, "chained-maxima", "*too large*");

  g_autoptr (PsTiming) inference = ps_test_timing (&problem, PS_PHASE_FWD);
  g_autoptr (GArray) diagnostics = ps_diagnostics_new (inference, NULL);

  g_assert_null (find (diagnostics, PS_DIAGNOSTIC_CHAINED_STEPS));
  g_assert_null (find (diagnostics, PS_DIAGNOSTIC_WRONG_RECIPE));
  assert_raises (&problem, NULL, PS_DIAGNOSTIC_WRONG_RECIPE, "wrong-recipe", "*not its gradient*");
}

static void
test_a_wrong_recipe_is_told_without_a_run (void)
{
  PsProblem problem = ps_test_problem (PS_POOL_SUM, 16, 12, 5, 1, 0, 4);
  g_autoptr (PsTiming) plain = ps_test_timing (&problem, PS_PHASE_ALL);

  ps_test_add_pool (&problem, 3, 3, 0, 0);
  ps_test_add_pool (&problem, 3, 3, 0, 0);
  assert_raises (&problem, NULL, PS_DIAGNOSTIC_WRONG_RECIPE, "wrong-recipe", "*does not compute*");

  g_autoptr (PsTiming) wrong = ps_test_timing (&problem, PS_PHASE_ALL);
  g_autoptr (PsComparison) broken = ps_comparison_new (plain, wrong);
  g_autoptr (PsComparison) mended = ps_comparison_new (wrong, plain);
  g_autofree char *on_broken = ps_comparison_conclude (broken);
  g_autofree char *on_mended = ps_comparison_conclude (mended);

  g_assert_true (g_str_has_suffix (on_broken, "The new recipe does not compute its layer."));
  g_assert_true (g_str_has_suffix (on_mended, "The old recipe did not compute its layer."));
}

static void
test_idle_tiles_are_noted_once_for_a_pass (void)
{
  PsProblem problem = ps_test_problem (PS_POOL_MAX, 16, 6, 5, 1, 0, 1472);

  ps_test_add_pool (&problem, 1, 5, 0, 0);
  ps_test_add_pool (&problem, 5, 1, 0, 0);

  g_autoptr (GArray) diagnostics = diagnose (&problem, NULL);

  g_assert_cmpuint (diagnostics->len, ==, PS_N_PASSES);
  assert_raises (&problem, NULL, PS_DIAGNOSTIC_LOW_UTILISATION, "low-utilisation",
                 "Step 2: The forward*That batch would take*for each item.");
}

static void
test_any_recipe_has_words (void)
{
  for (guint i = 0; i < 100; i++)
    {
      const PsProblem problem = ps_test_random_recipe ();
      g_autoptr (GArray) diagnostics = diagnose (&problem, NULL);

      for (guint d = 0; d < diagnostics->len; d++)
        {
          g_autofree char *message =
              ps_diagnostic_to_message (&g_array_index (diagnostics, PsDiagnostic, d));

          g_assert_true (g_str_has_suffix (message, "."));
        }
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);

  g_test_add_func ("/diagnostics/none", test_the_stem_has_none);
  g_test_add_func ("/diagnostics/dropped-window", test_a_window_that_popart_keeps);
  g_test_add_func ("/diagnostics/flatten", test_flattening_a_padded_dimension);
  g_test_add_func ("/diagnostics/overflow", test_a_field_past_16_bits);
  g_test_add_func ("/diagnostics/no-plan", test_a_row_that_defeats_the_search);
  g_test_add_func ("/diagnostics/memory", test_the_reserve_counts_against_capacity);
  g_test_add_func ("/diagnostics/empty-window", test_windows_of_only_padding);
  g_test_add_func ("/diagnostics/half-loss", test_a_long_half_sum);
  g_test_add_func ("/diagnostics/half-saturation", test_a_half_sum_out_of_range);
  g_test_add_func ("/diagnostics/ties", test_tied_maxima);
  g_test_add_func ("/diagnostics/beyond", test_layers_beyond_poplibs);
  g_test_add_func ("/diagnostics/channel-padding", test_padded_channels);
  g_test_add_func ("/diagnostics/unused-pin", test_unused_pin);
  g_test_add_func ("/diagnostics/low-utilisation", test_idle_tiles);
  g_test_add_func ("/diagnostics/narrow-groups", test_narrow_groups_quote_their_cost);
  g_test_add_func ("/diagnostics/no-saving", test_advice_that_saves_nothing_is_dropped);
  g_test_add_func ("/diagnostics/largest-batch", test_the_largest_batch_that_fits);
  g_test_add_func ("/diagnostics/recipe-steps", test_a_recipe_is_diagnosed_by_step);
  g_test_add_func ("/diagnostics/chained-steps", test_maxima_of_maxima_in_a_recipe);
  g_test_add_func ("/diagnostics/wrong-recipe", test_a_wrong_recipe_is_told_without_a_run);
  g_test_add_func ("/diagnostics/idle-once", test_idle_tiles_are_noted_once_for_a_pass);
  g_test_add_func ("/diagnostics/any-recipe", test_any_recipe_has_words);

  return g_test_run ();
}
