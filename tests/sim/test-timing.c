/* The cycle and memory model: a case worked out on paper, and what holds for any plan. */

#include "sim/analysis/ps-estimate-gap.h"
#include "sim/timing/ps-breakdown.h"
#include "sim/timing/ps-metrics.h"
#include "tests/support/ps-test-recipes.h"
#include "tests/support/ps-test-timings.h"

#define N_RANDOM_PROBLEMS 300

/* A 1-D max pool of 16 positions and 16 half channels, with kernel 3 and padding 1, on four tiles.
 * The pin and linear placement give tile t the outputs 4t to 4t + 3. */
static PsProblem
four_tile_problem (void)
{
  PsProblem problem = ps_test_problem (PS_POOL_MAX, 16, 16, 3, 1, 1, 4);
  double *constants = problem.target.model.values;

  problem.n_dims = 1;
  problem.options.introspective_mapping = FALSE;
  problem.pins[PS_ROLE_FWD] = (PsPin){ TRUE, { 16, 1, 1, { 4 } } };
  constants[PS_CONSTANT_START_CYCLES] = 0;
  constants[PS_CONSTANT_SYNC_CYCLES] = 100;
  constants[PS_CONSTANT_MESSAGE_CYCLES] = 5;
  constants[PS_CONSTANT_COPY_CYCLES_PER_BYTE] = 0.25;
  constants[PS_CONSTANT_SUBWORD_CYCLES] = 10;
  constants[PS_CONSTANT_LINK_BYTES_PER_CYCLE] = 0.5;

  return problem;
}

static void
assert_span (const PsStepTiming *step, guint tile, PsActivity activity, guint64 begin, guint64 end)
{
  const PsSpan span = ps_step_timing_get_span (step, tile, activity);

  g_assert_cmpuint (span.begin, ==, begin);
  g_assert_cmpuint (span.end, ==, end);
}

/* A position is 32 bytes, and the input's 64 grains are spread 16 to a tile, so tile t holds
 * positions 4t to 4t + 3. It also needs one position from each neighbour.
 *
 *   transfers  4 local ones of 128 bytes, and 6 of 32 bytes between neighbours: 192 bytes
 *   exchange   an inner tile receives 2 messages of 8 words, and sends as much: 2 × (8 + 5) = 26
 *   copy       128 local bytes × 0.25 = 32
 *   step 0     sync 100 + 26 + 32 = 158
 *
 * A group is 4 vectors. Four of the six workers have one row of one output, with 3 entries of one
 * tap. Each takes 24 + (4 + 2 + 1) = 31 to start, 19 once, 15 for its row and
 * 3 × (23 + 2 + 4 × 7) = 159 for its entries: 224.
 *
 *   step 1     13 + 6 × 224 = 1,357
 *   total      158 + 1,357 = 1,515
 *   bound      (16 × 3 − 2) taps × 16 channels / (4 a vector × 4 tiles) = 46 */
static void
test_four_tiles_match_the_worked_example (void)
{
  const PsProblem problem = four_tile_problem ();
  g_autoptr (PsTiming) timing = ps_test_timing (&problem, PS_PHASE_FWD);
  const PsProgram *program = &timing->plan->program;
  const PsStepTiming *exchange = &timing->steps[0];
  guint64 elements[4][4] = { 0 };
  const guint64 expected[4][4] = {
    { 64, 16, 0, 0 }, { 16, 64, 16, 0 }, { 0, 16, 64, 16 }, { 0, 0, 16, 64 }
  };

  g_assert_cmpuint (program->n_steps, ==, 2);
  g_assert_cmpuint (program->n_transfers, ==, 10);
  for (guint32 t = 0; t < program->n_transfers; t++)
    elements[program->transfers[t].src_tile][program->transfers[t].dst_tile] +=
        program->transfers[t].n_elements;
  g_assert_cmpmem (elements, sizeof elements, expected, sizeof expected);

  g_assert_cmpuint (exchange->exchanged_bytes, ==, 192);
  g_assert_cmpuint (exchange->tiles[0].received_bytes, ==, 32);
  g_assert_cmpuint (exchange->tiles[1].sent_bytes, ==, 64);
  assert_span (exchange, 1, PS_ACTIVITY_SYNC, 0, 100);
  assert_span (exchange, 0, PS_ACTIVITY_EXCHANGE, 100, 113);
  assert_span (exchange, 1, PS_ACTIVITY_EXCHANGE, 100, 126);
  assert_span (exchange, 1, PS_ACTIVITY_COPY, 126, 158);
  assert_span (&timing->steps[1], 1, PS_ACTIVITY_COMPUTE, 158, 1515);

  g_assert_cmpuint (timing->cycles, ==, 1515);
  g_assert_cmpuint (timing->passes[PS_PASS_FWD].lower_bound, ==, 46);
  g_assert_cmpuint (timing->uncalibrated, ==, 0);

  /* 4 positions each of input and output, and a copy of the 6 that it reads. */
  const PsTileMemory *memory = &timing->passes[PS_PASS_FWD].memory.tiles[1];

  g_assert_cmpuint (memory->bytes[PS_MEMORY_TENSORS], ==, 256);
  g_assert_cmpuint (memory->bytes[PS_MEMORY_RECEIVED], ==, 192);
  g_assert_cmpuint (memory->bytes[PS_MEMORY_VERTEX_STATE], >, 0);

  const PsTileMetrics metrics = ps_tile_metrics (timing, (PsScope){ PS_PASS_FWD, PS_NONE }, 1);

  g_assert_cmpfloat (metrics.values[PS_METRIC_CYCLES], ==, 26 + 32 + 1357);
  g_assert_cmpfloat (metrics.values[PS_METRIC_COMPUTE], ==, 1357);
  g_assert_cmpfloat (metrics.values[PS_METRIC_OUTPUTS], ==, 64);
  g_assert_cmpfloat_with_epsilon (metrics.values[PS_METRIC_BALANCE],
                                  (4 * 224 + 2 * 31) / (6 * 224.0), 1e-12);
}

/* Over all workers: 46 taps × 4 vectors × 3 cycles = 552 in the inner loop, 16 × (19 + 15) +
 * 46 × 41 = 2,430 around it, and 4 × (13 + 6 × 31) = 796 to start. On 4 tiles the running totals
 * are 138, 746 and 945, rounded up. Every tile takes 1,357. */
static void
test_four_tiles_break_down_as_worked_out (void)
{
  const PsProblem problem = four_tile_problem ();
  g_autoptr (PsTiming) timing = ps_test_timing (&problem, PS_PHASE_FWD);
  const PsBreakdown breakdown = ps_breakdown (timing, PS_PASS_FWD);
  const gint64 expected[PS_N_CAUSES] = {
    [PS_CAUSE_INNER_LOOP] = 138 - 46,
    [PS_CAUSE_LOOP_OVERHEAD] = 746 - 138,
    [PS_CAUSE_INITIALISATION] = 945 - 746,
    [PS_CAUSE_WORKER_IMBALANCE] = 1357 - 945,
    [PS_CAUSE_EXCHANGE] = 26,
    [PS_CAUSE_REARRANGEMENT] = 32,
    [PS_CAUSE_SYNC] = 100,
  };

  for (PsCause cause = 0; cause < PS_N_CAUSES; cause++)
    g_assert_cmpint (breakdown.parts[cause], ==, expected[cause]);
}

static void
test_a_pass_pays_its_start_once (void)
{
  PsProblem problem = four_tile_problem ();

  problem.target.model.values[PS_CONSTANT_START_CYCLES] = 2000;

  g_autoptr (PsTiming) timing = ps_test_timing (&problem, PS_PHASE_FWD);
  const PsBreakdown pass = ps_breakdown_of_plan (timing);
  const PsBreakdown step = ps_breakdown_of_scope (timing, ps_scope_of_recipe_step (PS_PASS_FWD, 0));

  g_assert_cmpuint (timing->cycles, ==, 2000 + 1515);
  g_assert_cmpuint (timing->vertex_cycles, ==, 1357);
  g_assert_cmpuint (timing->passes[PS_PASS_FWD].recipe_step_cycles[0], ==, 1515);
  g_assert_cmpint (pass.parts[PS_CAUSE_SYNC], ==, 100);
  g_assert_cmpint (ps_breakdown_get_main_cause (&pass), ==, PS_CAUSE_START);
  g_assert_cmpuint (step.total, ==, 1515);
  g_assert_cmpuint (step.lower_bound, ==, 46);
  g_assert_cmpint (ps_breakdown_get_main_cause (&step), ==, PS_CAUSE_LOOP_OVERHEAD);
}

/* As two IPUs, tiles 1 and 2 swap 32 bytes over the link: 32 / 0.5 = 64 cycles instead of 26. */
static void
test_a_link_limits_the_exchange (void)
{
  PsProblem problem = four_tile_problem ();

  problem.target.n_ipus = 2;
  problem.target.tiles_per_ipu = 2;

  g_autoptr (PsTiming) timing = ps_test_timing (&problem, PS_PHASE_FWD);

  g_assert_cmpuint (timing->steps[0].link_bytes, ==, 64);
  g_assert_cmpuint (timing->steps[0].tiles[0].exchange_cycles, ==, 13);
  g_assert_cmpuint (timing->steps[0].cycles, ==, 100 + 64 + 32);
  g_assert_cmpuint (timing->uncalibrated, ==, PS_UNCALIBRATED_LINK);
}

/* With one channel a group, each tile holds 4 whole channels. An inner tile takes 24 lone halves
 * from every tile: 3 × (12 + 5) = 51 to receive, 48 × 0.25 = 12 to copy, and 96 × 10 to merge. */
static void
test_lone_halves_are_merged_one_by_one (void)
{
  PsProblem problem = four_tile_problem ();

  problem.chans_per_group[PS_PASS_FWD] = 1;

  g_autoptr (PsTiming) timing = ps_test_timing (&problem, PS_PHASE_FWD);

  g_assert_cmpuint (timing->steps[0].cycles, ==, 100 + 51 + 12 + 960);
}

static void
test_one_tile_needs_no_sync (void)
{
  const PsProblem problem = ps_test_problem (PS_POOL_MAX, 16, 8, 2, 2, 0, 1);
  g_autoptr (PsTiming) timing = ps_test_timing (&problem, PS_PHASE_ALL);

  for (PsPassId pass = 0; pass < PS_N_PASSES; pass++)
    {
      g_assert_cmpuint (timing->passes[pass].exchanged_bytes, ==, 0);
      g_assert_cmpint (ps_breakdown (timing, pass).parts[PS_CAUSE_SYNC], ==, 0);
    }
}

/* Its tile starts a vertex, 13 + 6 × 12, and copies 8 × 8 × 16 halves in runs of 4. */
static void
test_a_copy_without_a_sync_starts_a_vertex (void)
{
  const PsProblem problem = ps_test_problem (PS_POOL_MAX, 16, 16, 2, 2, 0, 1);
  g_autoptr (PsTiming) timing = ps_test_timing (&problem, PS_PHASE_ALL);
  const PsStepTiming *copy = &timing->steps[timing->plan->program.passes[PS_PASS_BWD].steps.first];

  g_assert_cmpuint (copy->tiles[0].work_cycles, ==, 85 + 256 * 2);
}

/* With two channels a group, an inner tile takes 12 one-word runs from every tile. At 4 cycles a
 * run, it receives for 3 × (48 + 5) and copies for 48. */
static void
test_short_runs_cost_more_than_their_words (void)
{
  PsProblem problem = four_tile_problem ();

  problem.chans_per_group[PS_PASS_FWD] = 2;
  problem.target.model.values[PS_CONSTANT_RUN_CYCLES] = 4;

  g_autoptr (PsTiming) timing = ps_test_timing (&problem, PS_PHASE_FWD);

  g_assert_cmpuint (timing->steps[0].cycles, ==, 100 + 159 + 48);
}

static void
test_a_broadcast_is_uncalibrated (void)
{
  const PsProblem problem = ps_test_problem (PS_POOL_AVG, 64, 7, 7, 1, 0, 16);
  g_autoptr (PsTiming) timing = ps_test_timing (&problem, PS_PHASE_ALL);

  g_assert_cmpuint (timing->passes[PS_PASS_FWD].uncalibrated, ==, 0);
  g_assert_cmpuint (timing->uncalibrated, ==, PS_UNCALIBRATED_BROADCAST);
  g_assert_cmpuint (timing->vertex_cycles, ==, 0);
  g_assert_cmpint (ps_breakdown (timing, PS_PASS_FWD).kinds[PS_CAUSE_INNER_LOOP], ==,
                   PS_FIGURE_MODELLED);
}

/* The gradient of the second maximum reads the 16 × 16 × 16 halves that the first one left. */
static void
test_a_gradient_keeps_a_forward_value_alive (void)
{
  PsProblem problem = ps_test_problem (PS_POOL_MAX, 16, 16, 3, 1, 1, 1);

  ps_test_add_pool (&problem, 1, 3, 0, 1);
  ps_test_add_pool (&problem, 3, 1, 1, 0);
  ps_test_add_step (&problem, PS_OP_REGROUP, 0)->chans_per_group = 16;
  ps_test_add_pool (&problem, 1, 1, 0, 0);

  g_autoptr (PsTiming) inference = ps_test_timing (&problem, PS_PHASE_FWD);
  g_autoptr (PsTiming) training = ps_test_timing (&problem, PS_PHASE_ALL);
  const guint64 held = training->passes[PS_PASS_FWD].memory.tiles[0].bytes[PS_MEMORY_TEMPORARIES];

  g_assert_cmpuint (held, >=, (guint64) 3 * 8192);
  g_assert_cmpuint (inference->passes[PS_PASS_FWD].memory.tiles[0].bytes[PS_MEMORY_TEMPORARIES], <=,
                    (guint64) 2 * 8192);
}

/* The scaled gradient's first stage frees its copy of the activations before the second gets one.
 */
static void
test_received_copies_share_memory_across_stages (void)
{
  PsProblem problem = ps_test_problem (PS_POOL_MAX, 16, 16, 3, 1, 1, 1);
  g_autoptr (PsTiming) plain = ps_test_timing (&problem, PS_PHASE_ALL);

  problem.options.scaled_gradient = TRUE;

  g_autoptr (PsTiming) scaled = ps_test_timing (&problem, PS_PHASE_ALL);

  g_assert_cmpuint (scaled->passes[PS_PASS_BWD].memory.tiles[0].bytes[PS_MEMORY_RECEIVED], ==,
                    plain->passes[PS_PASS_BWD].memory.tiles[0].bytes[PS_MEMORY_RECEIVED]);
}

static void
check_steps (const PsTiming *timing, const PsPass *pass)
{
  guint64 now = 0;

  for (guint32 s = timing->plan->program.passes[pass->id].steps.first;
       s < timing->plan->program.passes[pass->id].steps.first
               + timing->plan->program.passes[pass->id].steps.count;
       s++)
    {
      const PsStepTiming *step = &timing->steps[s];
      guint64 sent = 0;
      guint64 received = 0;
      guint64 end = 0;

      for (guint tile = 0; tile < timing->n_tiles; tile++)
        {
          sent += step->tiles[tile].sent_bytes;
          received += step->tiles[tile].received_bytes;
          end = MAX (end, ps_step_timing_get_span (step, tile, step->work).end);
        }

      g_assert_cmpuint (sent, ==, received);
      g_assert_cmpuint (sent, ==, step->exchanged_bytes);
      g_assert_cmpuint (step->start_cycle, ==, now);
      now = end;
    }

  g_assert_cmpuint (now, ==, timing->passes[pass->id].cycles);
}

static guint64
add_up (const PsBreakdown *breakdown)
{
  guint64 sum = breakdown->lower_bound;

  for (PsCause cause = 0; cause < PS_N_CAUSES; cause++)
    {
      g_assert_cmpint (breakdown->parts[cause], >=, 0);
      sum += (guint64) breakdown->parts[cause];
    }

  return sum;
}

static void
check_breakdown (const PsTiming *timing, const PsPass *pass)
{
  const PsBreakdown breakdown = ps_breakdown (timing, pass->id);
  guint64 cycles = timing->passes[pass->id].start_cycles;

  g_assert_cmpuint (add_up (&breakdown), ==, timing->passes[pass->id].cycles);
  g_assert_cmpuint (breakdown.lower_bound, ==, timing->passes[pass->id].lower_bound);

  for (guint step = 0; step < timing->plan->recipe.n_steps; step++)
    {
      const PsBreakdown part =
          ps_breakdown_of_scope (timing, ps_scope_of_recipe_step (pass->id, step));

      g_assert_cmpuint (add_up (&part), ==, timing->passes[pass->id].recipe_step_cycles[step]);
      cycles += part.total;
    }

  g_assert_cmpuint (cycles, ==, timing->passes[pass->id].cycles);
}

static void
check_stages (const PsTiming *timing, const PsPass *pass)
{
  for (guint32 s = 0; s < pass->n_stages; s++)
    {
      const PsStage *stage = &pass->stages[s];
      const PsEstimateGap gap = ps_estimate_gap (timing->plan, stage);
      guint n_busy = 0;
      double compute = 0;

      g_assert_cmpint ((gint64) stage->max_vertex_cycles + gap.parts[PS_GAP_EXCHANGE]
                           + gap.parts[PS_GAP_HOLES] + gap.parts[PS_GAP_REMAINDER],
                       ==, (gint64) stage->choice.chosen.cycles);
      g_assert_cmpuint (timing->steps[stage->compute_step].cycles, ==, stage->max_vertex_cycles);

      for (guint tile = 0; tile < timing->n_tiles; tile++)
        {
          const PsTileMetrics metrics = ps_tile_metrics (timing, (PsScope){ pass->id, s }, tile);

          n_busy += !metrics.idle;
          compute += metrics.values[PS_METRIC_COMPUTE];
        }

      g_assert_cmpuint (n_busy, ==, stage->n_vertices);
      g_assert_cmpfloat (compute, ==, (double) stage->sum_vertex_cycles);
    }
}

static void
check_random_passes (gconstpointer data)
{
  void (*const *check) (const PsTiming *, const PsPass *) = data;

  for (guint i = 0; i < N_RANDOM_PROBLEMS; i++)
    {
      const PsProblem problem = i % 3 == 0 ? ps_test_random_recipe () : ps_test_random_problem ();
      g_autoptr (PsTiming) timing = ps_test_timing (&problem, PS_PHASE_ALL);

      for (PsPassId pass = 0; pass < PS_N_PASSES; pass++)
        (*check) (timing, &timing->plan->passes[pass]);
    }
}

static void
test_timing_can_be_cancelled (void)
{
  const PsProblem problem = four_tile_problem ();
  g_autoptr (PsPlan) plan = ps_test_plan (&problem, PS_PHASE_ALL);
  g_autoptr (GCancellable) cancellable = g_cancellable_new ();
  g_autoptr (GError) error = NULL;

  g_cancellable_cancel (cancellable);
  g_assert_null (ps_timing_new (plan, cancellable, &error));
  g_assert_error (error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
}

int
main (int argc, char **argv)
{
  static void (*const checks[]) (const PsTiming *, const PsPass *) = { check_steps, check_breakdown,
                                                                       check_stages };

  g_test_init (&argc, &argv, NULL);

  g_test_add_func ("/timing/four-tiles", test_four_tiles_match_the_worked_example);
  g_test_add_func ("/timing/four-tiles-breakdown", test_four_tiles_break_down_as_worked_out);
  g_test_add_func ("/timing/start", test_a_pass_pays_its_start_once);
  g_test_add_func ("/timing/link", test_a_link_limits_the_exchange);
  g_test_add_func ("/timing/lone-halves", test_lone_halves_are_merged_one_by_one);
  g_test_add_func ("/timing/one-tile", test_one_tile_needs_no_sync);
  g_test_add_func ("/timing/copy-start", test_a_copy_without_a_sync_starts_a_vertex);
  g_test_add_func ("/timing/short-runs", test_short_runs_cost_more_than_their_words);
  g_test_add_func ("/timing/broadcast", test_a_broadcast_is_uncalibrated);
  g_test_add_func ("/timing/forward-values", test_a_gradient_keeps_a_forward_value_alive);
  g_test_add_func ("/timing/memory-reuse", test_received_copies_share_memory_across_stages);
  g_test_add_func ("/timing/cancel", test_timing_can_be_cancelled);
  g_test_add_data_func ("/timing/bytes-sent-equal-bytes-received", &checks[0], check_random_passes);
  g_test_add_data_func ("/timing/breakdown-adds-up", &checks[1], check_random_passes);
  g_test_add_data_func ("/timing/vertex-cycles-are-not-scaled", &checks[2], check_random_passes);

  return g_test_run ();
}
