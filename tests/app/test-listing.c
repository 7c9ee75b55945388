/* The listing and a tile's account, held to the timing and the program on random layers. */

#include "app/document/ps-tile-sections.h"
#include "app/words/ps-tile-words.h"
#include "sim/timing/ps-metrics.h"
#include "sim/trace/ps-inspect.h"
#include "tests/support/ps-test-recipes.h"
#include "tests/support/ps-test-timings.h"

#define N_CASES 60

typedef void (*CheckFunc) (const PsTiming *timing, PsPassId pass, guint32 tile);

/* Plain layers of every route and recipes in turn, on a tile of each pass. */
static void
run_on_random_layers (gconstpointer data)
{
  const CheckFunc *check = data;

  for (guint i = 0; i < N_CASES; i++)
    {
      const PsProblem problem = i % 2 == 0 ? ps_test_random_problem () : ps_test_random_recipe ();
      g_autoptr (PsTiming) timing = ps_test_timing (&problem, PS_PHASE_ALL);

      for (PsPassId pass = 0; pass < PS_N_PASSES; pass++)
        (*check) (timing, pass,
                  g_test_rand_bit () ? ps_scope_find_slowest_tile (ps_scope_of_pass (pass), timing)
                                     : (guint32) g_test_rand_int_range (0, (int) timing->n_tiles));
    }
}

typedef struct
{
  guint64 cycles; /* of the outermost lines */
  guint64 n_bytes;
  guint64 n_entries;
} Totals;

/* Bytes and entries are of the lines that start with `prefix`. */
static Totals
add_up (const PsTiming *timing, PsLevel level, PsPassId pass, guint32 tile, guint max_items,
        const char *prefix)
{
  g_autoptr (PsListing) listing = ps_listing_new (timing, level, pass, tile, max_items);
  Totals totals = { 0 };

  g_assert_cmpuint (listing->lines->len, >, 0);
  for (guint i = 0; i < listing->lines->len; i++)
    {
      const PsLine *line = ps_listing_get_line (listing, i);

      g_assert_null (strchr (line->code, '#'));
      totals.cycles += line->depth == 0 ? line->cycles : 0;
      if (g_str_has_prefix (line->code, prefix))
        {
          totals.n_bytes += line->n_bytes;
          totals.n_entries += line->touch.keys[PS_TOUCH_ENTRIES].count;
        }
    }

  return totals;
}

static void
check_figures (const PsTiming *timing, PsPassId pass, guint32 tile)
{
  const PsProgram *program = &timing->plan->program;
  const PsPassTiming *total = &timing->passes[pass];
  const PsTileMetrics metrics = ps_tile_metrics (timing, ps_scope_of_pass (pass), tile);
  const Totals steps = add_up (timing, PS_LEVEL_STEPS, pass, tile, 2, "");
  const Totals sent = add_up (timing, PS_LEVEL_TILE, pass, tile, 2, "send");
  guint64 n_entries = 0;

  g_assert_cmpuint (steps.cycles, ==, total->cycles);
  g_assert_cmpuint (steps.n_bytes, ==, total->exchanged_bytes);
  g_assert_cmpuint (add_up (timing, PS_LEVEL_RECIPE, pass, tile, 2, "").cycles, ==,
                    total->cycles - total->start_cycles);
  g_assert_cmpfloat (sent.cycles, ==, metrics.values[PS_METRIC_CYCLES]);
  g_assert_cmpfloat (sent.n_bytes, ==, metrics.values[PS_METRIC_SENT_BYTES]);
  g_assert_cmpfloat (add_up (timing, PS_LEVEL_TILE, pass, tile, 2, "receive").n_bytes, ==,
                     metrics.values[PS_METRIC_RECEIVED_BYTES]);

  for (guint32 s = 0; s < program->n_steps; s++)
    for (guint32 v = 0; program->steps[s].pass == pass && v < program->steps[s].vertices.count; v++)
      {
        const PsVertex *vertex = &program->vertices[program->steps[s].vertices.first + v];

        for (guint worker = 0; vertex->tile == tile && worker < PS_N_WORKERS; worker++)
          n_entries += ps_inspect_worker_entries (vertex, worker).count;
      }

  g_assert_cmpuint (add_up (timing, PS_LEVEL_TILE, pass, tile, G_MAXUINT, "out[").n_entries, ==,
                    n_entries);
  g_assert_cmpuint (add_up (timing, PS_LEVEL_TILE, pass, tile, 2, "out[").n_entries
                        + add_up (timing, PS_LEVEL_TILE, pass, tile, 2, "…").n_entries,
                    ==, n_entries);
}

static guint
count_holding (const PsTiming *timing, PsLevel level, const PsSelection *selection)
{
  g_autoptr (PsListing) listing =
      ps_listing_new (timing, level, selection->pass, selection->tile, 3);
  const PsTouch place = ps_touch_of_selection (selection, timing->plan);
  guint count = 0;

  for (guint i = 0; i < listing->lines->len; i++)
    count +=
        ps_touch_relate (&ps_listing_get_line (listing, i)->touch, &place) == PS_RELATION_HOLDS;

  return count;
}

static void
check_selecting (const PsTiming *timing, PsPassId pass, guint32 tile)
{
  const PsPlan *plan = timing->plan;

  for (PsLevel level = 0; level < PS_N_LEVELS; level++)
    {
      g_autoptr (PsListing) listing = ps_listing_new (timing, level, pass, tile, 3);
      const guint index = g_test_rand_int_range (0, (int) listing->lines->len);
      const PsLine *line = ps_listing_get_line (listing, index);
      const guint32 step = ps_touch_get (&line->touch, PS_TOUCH_STEP);
      const guint32 stage = ps_touch_get (&line->touch, PS_TOUCH_STAGE);
      PsSelection selection = ps_selection_none (pass);

      ps_listing_select_line (listing, index, plan, &selection);
      g_assert_cmpint (selection.pass, ==, pass);
      if (step == PS_NONE && stage != PS_NONE && plan->passes[pass].stages[stage].n_vertices > 0)
        g_assert_cmpuint (plan->program.steps[ps_selection_get_step (&selection, plan)].stage, ==,
                          stage);
      if (step == PS_NONE || plan->program.steps[step].vertices.count == 0)
        continue;

      g_assert_cmpuint (ps_selection_get_step (&selection, plan), ==, step);
      g_assert_cmpuint (selection.tile, ==, listing->tile);
      g_assert_cmpuint (selection.worker, ==, ps_touch_get (&line->touch, PS_TOUCH_WORKER));
      g_assert_cmpuint (count_holding (timing, PS_LEVEL_RECIPE, &selection), ==, 1);
      g_assert_cmpuint (count_holding (timing, PS_LEVEL_STEPS, &selection), ==, 1);
      if (!g_str_has_prefix (line->code, "out[") || level != PS_LEVEL_TILE)
        continue;

      /* Its vertex, worker, row and itself; and the work of a tap at the other levels. */
      g_assert_cmpuint (selection.entry, ==, ps_touch_get (&line->touch, PS_TOUCH_ENTRIES));
      g_assert_cmpuint (count_holding (timing, PS_LEVEL_TILE, &selection), ==, 4);
      g_assert_cmpuint (count_holding (timing, PS_LEVEL_CODELETS, &selection), ==, 3);
      g_assert_cmpuint (count_holding (timing, PS_LEVEL_PROBLEM, &selection), >, 0);
    }
}

static void
check_account (const PsTiming *timing, PsPassId pass, guint32 tile)
{
  const PsScope scope = ps_scope_of_pass (pass);
  g_autoptr (PsTileAccount) account = ps_tile_account_new (timing, scope, tile);
  g_autofree char *sentence = ps_describe_tile_account (account);
  const PsTileMetrics own = ps_tile_metrics (timing, scope, tile);
  guint64 sum = 0;
  int n_above = 0;
  int n_below = 0;
  int n_busy = 0;

  for (PsTileCause cause = 0; cause < PS_N_TILE_CAUSES; cause++)
    {
      g_assert_cmpuint (account->own.parts[cause], <=, account->own.cycles);
      sum += account->own.parts[cause];
    }
  g_assert_cmpfloat (sum, ==, own.values[PS_METRIC_CYCLES]);
  g_assert_cmpfloat (account->own.peers->sent.n_bytes, ==, own.values[PS_METRIC_SENT_BYTES]);

  for (guint32 other = 0; other < timing->n_tiles; other++)
    {
      const PsTileMetrics metrics = ps_tile_metrics (timing, scope, other);

      n_busy += !metrics.idle;
      n_above += !metrics.idle && metrics.values[PS_METRIC_CYCLES] > account->median.cycles;
      n_below += !metrics.idle && metrics.values[PS_METRIC_CYCLES] < account->median.cycles;
    }
  g_assert_cmpint (MAX (n_above, n_below), <=, n_busy / 2);

  if (account->own.cycles > account->median.cycles)
    g_assert_cmpuint (account->own.parts[account->cause], >, account->median.parts[account->cause]);
  if (account->own.cycles < account->median.cycles)
    g_assert_cmpuint (account->own.parts[account->cause], <, account->median.parts[account->cause]);
  g_assert_true (strstr (sentence, ps_word_printf ("Tile %u ", tile).str) == sentence);
}

static void
test_slowest_tile_of_the_stem_sends_most (void)
{
  const PsProblem problem = ps_test_stem_problem ();
  const PsScope scope = ps_scope_of_pass (PS_PASS_FWD);
  g_autoptr (PsTiming) timing = ps_test_timing (&problem, PS_PHASE_FWD);
  g_autoptr (PsTileAccount) account =
      ps_tile_account_new (timing, scope, ps_scope_find_slowest_tile (scope, timing));
  g_autofree char *sentence = ps_describe_tile_account (account);

  g_assert_cmpuint (account->n_slower, ==, 0);
  g_assert_cmpint (account->cause, ==, PS_TILE_CAUSE_EXCHANGE);
  g_assert_nonnull (strstr (sentence, "is the slowest"));
  g_assert_nonnull (strstr (sentence, "“Exchange”: it sends"));
}

static void
test_parts_that_cancel_are_no_cause (void)
{
  PsProblem problem = ps_test_problem (PS_POOL_MAX, 512, 20, 13, 1, 6, 1472);
  const PsScope scope = ps_scope_of_pass (PS_PASS_FWD);

  problem.axes[0].kernel = 1;
  problem.axes[0].pad_lower = problem.axes[0].pad_upper = 0;

  g_autoptr (PsTiming) timing = ps_test_timing (&problem, PS_PHASE_FWD);
  g_autoptr (PsTileAccount) account =
      ps_tile_account_new (timing, scope, ps_scope_find_slowest_tile (scope, timing));
  const guint64 *own = account->own.parts;
  const guint64 *median = account->median.parts;

  g_assert_cmpuint (own[PS_TILE_CAUSE_LOOP_OVERHEAD] - median[PS_TILE_CAUSE_LOOP_OVERHEAD], ==,
                    median[PS_TILE_CAUSE_WORKER_IMBALANCE] - own[PS_TILE_CAUSE_WORKER_IMBALANCE]);
  g_assert_cmpuint (own[PS_TILE_CAUSE_LOOP_OVERHEAD] + median[PS_TILE_CAUSE_EXCHANGE], >,
                    median[PS_TILE_CAUSE_LOOP_OVERHEAD] + own[PS_TILE_CAUSE_EXCHANGE]);
  g_assert_cmpint (account->cause, ==, PS_TILE_CAUSE_EXCHANGE);
}

static void
test_rules_show_what_they_changed (void)
{
  PsProblem problem = ps_test_problem (PS_POOL_MAX, 32, 8, 2, 2, 0, 64);

  problem.batch = 2;

  g_autoptr (PsTiming) timing = ps_test_timing (&problem, PS_PHASE_FWD);
  g_autoptr (PsListing) listing = ps_listing_new (timing, PS_LEVEL_STAGES, PS_PASS_FWD, PS_NONE, 1);
  g_autofree char *text = ps_listing_to_text (listing);

  g_assert_true (g_regex_match_simple ("^- +in: half\\[2, 32, 8, 8\\]\n"
                                       "\\+ +in: half\\[1, 64, 8, 8\\] +# Gather the batch$",
                                       text, G_REGEX_MULTILINE, 0));
}

static void
test_a_vast_worklist_is_only_counted (void)
{
  const PsProblem problem = ps_test_problem (PS_POOL_MAX, 4, 3000, 1000, 1, 0, 4);
  g_autoptr (PsTiming) timing = ps_test_timing (&problem, PS_PHASE_FWD);
  g_autoptr (PsListing) listing = ps_listing_new (timing, PS_LEVEL_TILE, PS_PASS_FWD, 0, G_MAXUINT);
  g_autofree char *text = ps_listing_to_text (listing);

  g_assert_cmpuint (listing->lines->len, <, 30);
  g_assert_nonnull (strstr (text, "too long to list"));
}

int
main (int argc, char **argv)
{
  static const CheckFunc checks[] = { check_figures, check_selecting, check_account };

  g_test_init (&argc, &argv, NULL);

  g_test_add_data_func ("/listing/figures-add-up", &checks[0], run_on_random_layers);
  g_test_add_data_func ("/listing/lines-and-selection-find-each-other", &checks[1],
                        run_on_random_layers);
  g_test_add_func ("/listing/rules-show-what-they-changed", test_rules_show_what_they_changed);
  g_test_add_func ("/listing/a-vast-worklist-is-only-counted",
                   test_a_vast_worklist_is_only_counted);
  g_test_add_data_func ("/tile-account/adds-up", &checks[2], run_on_random_layers);
  g_test_add_func ("/tile-account/slowest-tile-of-the-stem-sends-most",
                   test_slowest_tile_of_the_stem_sends_most);
  g_test_add_func ("/tile-account/parts-that-cancel-are-no-cause",
                   test_parts_that_cancel_are_no_cause);

  return g_test_run ();
}
