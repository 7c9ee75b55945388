/* Pools over the whole field: their values, what they exchange, and that less work costs less. */

#include "tests/support/ps-test-recipes.h"
#include "tests/support/ps-test-runs.h"
#include "tests/support/ps-test-timings.h"

#define N_RANDOM_LAYERS 120
#define N_PAIRS 400
#define PAIRS_SEED 1

static guint64
between (GRand *rand, guint64 least, guint64 most)
{
  return (guint64) g_rand_int_range (rand, (gint32) least, (gint32) most + 1);
}

/* Up to a power of two that is itself random, so that small numbers are as likely as large ones. */
static guint64
up_to_bits (GRand *rand, guint64 least, guint n_bits)
{
  return between (rand, least, least << between (rand, 0, n_bits));
}

static PsProblem
draw_global_pool (GRand *rand, guint n_size_bits)
{
  const guint64 group = G_GUINT64_CONSTANT (1) << between (rand, 0, 4);
  PsProblem problem = ps_problem_default ();

  problem.type = between (rand, PS_POOL_MAX, PS_POOL_SUM);
  problem.dtype = between (rand, PS_DTYPE_HALF, PS_DTYPE_FLOAT);
  problem.chans_per_group[PS_PASS_FWD] = problem.chans_per_group[PS_PASS_BWD] = group;
  problem.channels = group * up_to_bits (rand, 1, n_size_bits + 1);
  problem.batch = up_to_bits (rand, 1, n_size_bits - 1);
  problem.n_dims = between (rand, 1, 2);
  for (guint d = 0; d < problem.n_dims; d++)
    problem.axes[d].size = problem.axes[d].kernel = up_to_bits (rand, 2, n_size_bits);
  if (g_rand_boolean (rand))
    problem.target.tiles_per_ipu = up_to_bits (rand, 1, 10);

  return problem;
}

static void
assert_verifies (const PsProblem *problem)
{
  g_autoptr (PsPlan) plan = ps_test_plan (problem, PS_PHASE_ALL);
  g_autoptr (PsRun) run = ps_test_run (plan, NULL, NULL);

  g_assert_cmpint (plan->passes[PS_PASS_FWD].routes[plan->passes[PS_PASS_FWD].n_routes - 1].method,
                   ==, PS_METHOD_REDUCTION);
}

static void
test_random_layers_verify (void)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (g_test_rand_int ());

  for (guint i = 0; i < N_RANDOM_LAYERS; i++)
    {
      PsProblem problem = draw_global_pool (rand, 3);

      /* One group of all channels may be wider than a tile's part, and is then exchanged first. */
      if (i % 4 == 0)
        problem.chans_per_group[PS_PASS_FWD] = problem.channels;
      assert_verifies (&problem);
    }
}

static void
test_a_long_field_takes_several_rounds (void)
{
  const PsProblem problem = ps_test_problem (PS_POOL_AVG, 8, 100, 100, 1, 0, 1472);
  g_autoptr (PsTiming) timing = ps_test_timing (&problem, PS_PHASE_FWD);

  g_assert_cmpuint (timing->plan->program.n_steps, >=, 5);
  assert_verifies (&problem);
}

static void
test_views_and_cells_are_exchanged_first (void)
{
  for (PsPoolType type = PS_POOL_MAX; type <= PS_POOL_SUM; type++)
    {
      PsProblem turned = ps_test_problem (type, 16, 12, 12, 1, 0, 32);
      PsProblem rows_first = turned;

      ps_test_add_step (&turned, PS_OP_TRANSPOSE, 2)->order[0] = 1;
      ps_test_add_pool (&turned, 12, 12, 0, 0);
      assert_verifies (&turned);

      ps_test_add_pool (&rows_first, 1, 12, 0, 0);
      ps_test_add_pool (&rows_first, 12, 1, 0, 0);
      assert_verifies (&rows_first);
    }
}

/* Each tile sends one vector of float partials, whatever it holds. */
static void
test_only_partials_are_exchanged (void)
{
  const PsProblem problem = ps_test_problem (PS_POOL_SUM, 32, 112, 112, 1, 0, 64);
  g_autoptr (PsTiming) timing = ps_test_timing (&problem, PS_PHASE_FWD);

  g_assert_cmpint (timing->plan->program.steps[0].kind, ==, PS_STEP_COMPUTE);
  g_assert_cmpuint (timing->passes[PS_PASS_FWD].n_tiles_used, ==, 64);
  g_assert_cmpuint (timing->steps[1].exchanged_bytes, <=, (guint64) 64 * 16 * 4);
}

/* Tile 0 holds the gradient's two groups of 8 words, and sends each once. */
static void
test_a_gradient_is_multicast (void)
{
  const PsProblem problem = ps_test_problem (PS_POOL_SUM, 32, 112, 112, 1, 0, 1472);
  g_autoptr (PsTiming) timing = ps_test_timing (&problem, PS_PHASE_ALL);
  const PsTileStep *sender =
      timing->steps[timing->plan->program.passes[PS_PASS_BWD].steps.first].tiles;

  g_assert_cmpuint (sender->sent_bytes, >, (guint64) 1000 * 32);
  g_assert_cmpuint (sender->exchange_cycles, ==, (guint64) 2 * (8 + 1));
}

static PsProblem
add_work (GRand *rand, PsProblem problem)
{
  const guint64 group = problem.chans_per_group[PS_PASS_FWD];
  const gboolean is_least_step = g_rand_boolean (rand);

  switch (between (rand, 0, 2))
    {
    case 0:
      problem.batch += is_least_step ? 1 : between (rand, 1, problem.batch);
      break;
    case 1:
      problem.channels += group * (is_least_step ? 1 : between (rand, 1, problem.channels / group));
      break;
    default:
      problem.axes[0].size += is_least_step ? 1 : between (rand, 1, problem.axes[0].size);
      problem.axes[0].kernel = problem.axes[0].size;
      break;
    }

  return problem;
}

/* The layouts at both ends are given, and less work does not always make their fullest tile
 * lighter. So a few pairs pass a tenth; docs/cycle-model.md has the causes. A pass that happens to
 * need no exchange is left out, since it saves a whole sync. */
static void
test_less_work_is_not_dearer (void)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (PAIRS_SEED);
  const guint n_pairs = g_test_thorough () ? 50 * N_PAIRS : N_PAIRS;
  guint n_compared = 0;
  guint n_dearer = 0;
  double worst = 0;

  for (guint i = 0; i < n_pairs; i++)
    {
      const PsProblem problem = draw_global_pool (rand, 6);
      const PsProblem larger = add_work (rand, problem);
      /* A maximum's gradient is PopLibs' route, not ours. */
      const PsPhase phase = problem.type == PS_POOL_MAX ? PS_PHASE_FWD : PS_PHASE_ALL;
      g_autoptr (PsTiming) less = ps_test_timing (&problem, phase);
      g_autoptr (PsTiming) more = ps_test_timing (&larger, phase);

      for (PsPassId pass = 0; pass < PS_N_PASSES; pass++)
        if (more->passes[pass].exchanged_bytes > 0)
          {
            const double ratio =
                (double) less->passes[pass].cycles / (double) more->passes[pass].cycles;

            n_compared++;
            n_dearer += ratio > 1.1;
            worst = MAX (worst, ratio);
          }
    }

  g_test_message ("%u of %u over a tenth; worst %.3f", n_dearer, n_compared, worst);
  g_assert_cmpuint (n_dearer, <=, n_compared / 100);
  g_assert_cmpfloat (worst, <=, 1.25);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);

  g_test_add_func ("/reductions/random-layers", test_random_layers_verify);
  g_test_add_func ("/reductions/several-rounds", test_a_long_field_takes_several_rounds);
  g_test_add_func ("/reductions/views-and-cells", test_views_and_cells_are_exchanged_first);
  g_test_add_func ("/reductions/only-partials", test_only_partials_are_exchanged);
  g_test_add_func ("/reductions/multicast", test_a_gradient_is_multicast);
  g_test_add_func ("/reductions/less-work", test_less_work_is_not_dearer);

  return g_test_run ();
}
