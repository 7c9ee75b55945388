/* Holds the search, the ranking and the landscape to a brute force over every partition, and the
 * closed-form cost to one that walks every position. */

#include "engine/cost/ps-vertex-cost.h"
#include "engine/ps-error.h"
#include "engine/search/ps-ranking.h"
#include "tests/support/ps-test-errors.h"

#define N_CASES 250

static guint64
random_to (gint most)
{
  return (guint64) g_test_rand_int_range (1, most + 1);
}

static PsConvDim
make_dim (guint64 size, guint64 kernel, guint64 stride)
{
  return (PsConvDim){ { .size = size, .dilation = 1 },
                      { .size = kernel, .dilation = 1 },
                      { .stride = stride } };
}

/* A half max pool with no field dimensions yet. */
static PsSearchSpace
make_space (guint64 channels, guint64 detected, guint n_tiles)
{
  const PsSearchView view = { { PS_DTYPE_HALF, PS_DTYPE_HALF, 1, 1, channels, channels },
                              detected };

  return (PsSearchSpace){ PS_CODELET_MAX_POOLING, PS_POOL_MAX, PS_DTYPE_HALF, n_tiles, view, view };
}

static void
add_dim (PsSearchSpace *space, PsConvDim dim)
{
  space->narrow.params.dims[space->narrow.params.n_dims++] = dim;
  space->wide = space->narrow;
}

static PsSearchSpace
random_space (void)
{
  PsSearchSpace space = make_space (random_to (48), 1U << (random_to (6) - 1), random_to (48));

  do
    space.codelet = (PsCodelet) g_test_rand_int_range (0, PS_N_CODELETS);
  while (ps_codelet_figure_kind (space.codelet) != PS_FIGURE_VERTEX);
  space.type = space.codelet == PS_CODELET_SUM_POOLING ? PS_POOL_SUM : PS_POOL_MAX;
  space.dtype = g_test_rand_bit () ? PS_DTYPE_HALF : PS_DTYPE_FLOAT;
  space.narrow.params.batch = random_to (3);

  for (guint64 d = random_to (PS_MAX_DIMS); d > 0; d--)
    {
      const guint64 kernel = random_to (3);
      PsConvDim dim = make_dim (kernel + random_to (12), kernel, random_to (3));

      dim.input.dilation = random_to (2);
      dim.kernel.dilation = random_to (2);
      dim.input.pad_upper = kernel;
      add_dim (&space, dim);
    }

  return space;
}

static guint64 *
split_of (PsPartition *partition, guint split)
{
  guint64 *outer[] = { &partition->chan_groups, &partition->batch };

  return split < PS_SPLIT_FIELD ? outer[split] : &partition->field[split - PS_SPLIT_FIELD];
}

/* Appends every legal partition with one channel group, counting like an odometer. */
static void
enumerate_group (const PsSearchSpace *space, guint64 group, gboolean wide, GArray *all)
{
  const guint n_dims = space->narrow.params.n_dims;
  PsPartition partition = { group, 1, 1, { 1, 1, 1, 1 }, wide };

  for (guint split = 0; split < PS_SPLIT_FIELD + n_dims;)
    {
      PsCandidate candidate;

      if (ps_search_evaluate (space, &partition, &candidate).constraint == PS_CONSTRAINT_NONE)
        g_array_append_val (all, candidate);

      for (split = 0; split < PS_SPLIT_FIELD + n_dims; split++)
        {
          ++*split_of (&partition, split);
          if (ps_partition_count_tiles (&partition, n_dims) <= space->n_tiles)
            break;
          *split_of (&partition, split) = 1;
        }
    }
}

static gint
compare_cycles (gconstpointer a, gconstpointer b)
{
  const PsCandidate *first = a;
  const PsCandidate *second = b;

  return (first->cycles > second->cycles) - (first->cycles < second->cycles);
}

/* Every candidate of one search, cheapest first. */
static GArray *
enumerate (const PsSearchSpace *space, gboolean wide)
{
  const guint64 grain = ps_dtype_grain (space->dtype);
  GArray *all = g_array_new (FALSE, FALSE, sizeof (PsCandidate));

  if (wide)
    enumerate_group (space, ps_preferred_group (space->type, space->dtype), TRUE, all);
  for (guint64 n = 0; !wide && n < MIN (8, space->n_tiles); n++)
    if (n * grain < space->narrow.detected_chans_per_group
        && n * grain < space->narrow.params.output_channels)
      enumerate_group (space, (n + 1) * grain, FALSE, all);
  g_array_sort (all, compare_cycles);

  return all;
}

static guint64
cycles_at (const GArray *all, guint index)
{
  return g_array_index (all, PsCandidate, index).cycles;
}

static PsChoice
choose (const PsSearchSpace *space, const PsPartition *pin)
{
  g_autoptr (GError) error = NULL;
  PsChoice choice;

  ps_search_choose (space, pin, &choice, NULL, &error);
  g_assert_no_error (error);

  return choice;
}

static void
check_search (const PsSearchSpace *space, gboolean wide, const PsSearchResult *result)
{
  g_autoptr (GArray) all = enumerate (space, wide);
  guint n_optimal = 0;

  while (n_optimal < all->len && cycles_at (all, n_optimal) == cycles_at (all, 0))
    n_optimal++;

  g_assert_cmpuint (result->best.cycles, ==, cycles_at (all, 0));
  g_assert_cmpuint (result->n_optimal, ==, n_optimal);
}

static void
test_search_matches_brute_force (void)
{
  for (guint i = 0; i < N_CASES; i++)
    {
      const PsSearchSpace space = random_space ();
      const PsChoice choice = choose (&space, NULL);
      const gboolean weighs_wide = ps_choice_weighs_wide (&choice);

      check_search (&space, FALSE, &choice.narrow);
      if (weighs_wide)
        check_search (&space, TRUE, &choice.wide);

      g_assert_cmpint (choice.chosen.partition.use_grouped_width, ==,
                       weighs_wide && choice.wide.best.cycles < choice.narrow.best.cycles * 4 / 3);
    }
}

/* Here some tiles have too many rows, and are costed by a smaller neighbour or not at all. */
static void
test_search_is_exact_near_the_row_limit (void)
{
  for (guint i = 0; i < N_CASES; i++)
    {
      PsSearchSpace space = make_space (random_to (64), 4, 3 + random_to (8));

      add_dim (&space, make_dim (random_to (5), 1, 1));
      add_dim (&space, make_dim (G_MAXUINT16 / random_to (2) - 9 + random_to (4), 1, 1));
      add_dim (&space, make_dim (random_to (9), 1, 1));
      space.n_tiles++;

      const PsChoice choice = choose (&space, NULL);

      check_search (&space, FALSE, &choice.narrow);
    }
}

/* One tile has the whole of the space. */
static guint64
walk_compute (const PsSearchSpace *space, guint64 group)
{
  const PsConvParams *params = &space->narrow.params;
  const PsShape shape = ps_conv_params_output_shape (params);
  const guint64 n_positions = shape.batch * ps_shape_count_positions (&shape);
  const guint64 n_vectors = group / ps_dtype_grain (space->dtype);
  const PsVertexLoad vertex = { space->codelet, PS_FIGURE_PLANNER,
                                ps_ceil_div (shape.channels, group), n_vectors,
                                n_positions / n_vectors };
  guint64 n_kernel = 1;
  guint64 slowest = 0;

  for (guint d = 0; d < shape.n_dims; d++)
    n_kernel *= params->dims[d].kernel.size;

  for (guint worker = 0; worker < PS_N_WORKERS; worker++)
    {
      const PsSpan span = ps_span_share (n_positions, PS_N_WORKERS, worker);
      PsWorkerLoad load = { 0 };
      guint64 in_row = 0;

      for (guint64 position = span.begin; position < span.end; position++, in_row++)
        {
          if (position % shape.field[shape.n_dims - 1] == 0)
            in_row = 0;
          load.n_rows += in_row == 0;
          if (in_row % params->dims[shape.n_dims - 1].input.dilation == 0)
            load.n_taps += n_kernel;
        }
      load.n_entries = load.n_rows * n_kernel;
      slowest = MAX (slowest, ps_worker_cycles_total (ps_worker_cycles (&vertex, worker, &load)));
    }

  return ps_vertex_cycles_from_slowest (slowest);
}

static void
test_compute_matches_a_walk_over_positions (void)
{
  for (guint i = 0; i < N_CASES; i++)
    {
      const PsSearchSpace space = random_space ();
      const PsPartition whole = { 4 * random_to (5), 1, 1, { 1, 1, 1, 1 } };
      PsCandidate candidate;

      if (ps_search_evaluate (&space, &whole, &candidate).constraint != PS_CONSTRAINT_ROWS)
        g_assert_cmpuint (candidate.compute, ==, walk_compute (&space, whole.chans_per_group));
    }
}

/* Spelled out by their equivalents, the entries are the start of the full list. */
static void
check_ranking (const PsSearchSpace *space, const PsChoice *choice, guint n_top)
{
  g_autoptr (GArray) all = enumerate (space, FALSE);
  g_autoptr (GArray) ranking = ps_ranking_new (space, choice, n_top, NULL, NULL);
  guint n_seen = 0;

  for (guint i = 0; i < ranking->len; i++)
    {
      const PsRanked *entry = &g_array_index (ranking, PsRanked, i);

      g_assert_cmpint (entry->chosen, ==, i == 0);
      for (guint64 n = 0; n < entry->n_equivalent; n++)
        g_assert_cmpuint (entry->candidate.cycles, ==, cycles_at (all, n_seen++));
    }
  g_assert_true (ranking->len == n_top || n_seen == all->len);
}

static void
test_ranking_matches_brute_force (void)
{
  for (guint n_checked = 0; n_checked < N_CASES / 2;)
    {
      const PsSearchSpace space = random_space ();
      const PsChoice choice = choose (&space, NULL);

      if (!ps_choice_weighs_wide (&choice))
        {
          check_ranking (&space, &choice, random_to (20));
          n_checked++;
        }
    }
}

static guint64
cheapest_in_cell (const GArray *all, const PsLandscape *landscape, guint row, guint column)
{
  for (guint i = 0; i < all->len; i++)
    {
      const PsPartition *partition = &g_array_index (all, PsCandidate, i).partition;

      if (ps_partition_get_split (partition, landscape->x.split) == landscape->x.steps[column]
          && ps_partition_get_split (partition, landscape->y.split) == landscape->y.steps[row])
        return cycles_at (all, i);
    }

  return 0;
}

static void
test_landscape_matches_brute_force (void)
{
  for (guint i = 0; i < N_CASES / 2; i++)
    {
      const PsSearchSpace space = random_space ();
      const PsChoice choice = choose (&space, NULL);
      const PsPartition *chosen = &choice.chosen.partition;
      g_autoptr (GArray) all = g_array_new (FALSE, FALSE, sizeof (PsCandidate));
      PsSplit x;
      PsSplit y;

      ps_landscape_default_axes (&space, &choice, &x, &y);
      enumerate_group (&space, chosen->chans_per_group, chosen->use_grouped_width, all);
      g_array_sort (all, compare_cycles);

      g_autofree PsLandscape *landscape = ps_landscape_new (&space, &choice, x, y, NULL, NULL);

      g_assert_cmpuint (landscape->cells[landscape->y.chosen_step][landscape->x.chosen_step].cycles,
                        ==, choice.chosen.cycles);
      for (guint row = 0; row < landscape->y.n_steps; row++)
        for (guint column = 0; column < landscape->x.n_steps; column++)
          g_assert_cmpuint (landscape->cells[row][column].cycles, ==,
                            cheapest_in_cell (all, landscape, row, column));
    }
}

/* Inception's first pool. The figures are those of PopLibs 3.4's planner. */
static PsSearchSpace
inception_space (void)
{
  PsSearchSpace space = make_space (64, 8, 1472);

  add_dim (&space, make_dim (147, 3, 2));
  add_dim (&space, make_dim (147, 3, 2));

  return space;
}

static void
test_tie_is_broken_as_poplibs_does (void)
{
  const PsSearchSpace space = inception_space ();
  const PsChoice choice = choose (&space, NULL);

  g_assert_cmpuint (choice.chosen.cycles, ==, 6005);
  g_assert_cmpuint (choice.n_optimal, ==, 6);
  g_assert_true (ps_partition_equal (&choice.chosen.partition,
                                     &(PsPartition){ 16, 4, 1, { 25, 13 }, TRUE }, 2));
}

static void
test_why_not_gives_each_reason (void)
{
  const PsSearchSpace space = inception_space ();
  const PsChoice choice = choose (&space, NULL);
  const struct
  {
    PsPartition partition;
    PsWhyNotVerdict verdict;
    PsConstraint constraint;
  } cases[] = {
    { choice.planner.partition, PS_WHY_NOT_CHOSEN },
    { { 16, 4, 1, { 26, 13 }, TRUE }, PS_WHY_NOT_TIED },
    { { 16, 4, 1, { 2, 2 }, TRUE }, PS_WHY_NOT_COSTLIER },
    { choice.narrow.best.partition, PS_WHY_NOT_FOUR_THIRDS },
    { { 16, 4, 1, { 25, 13 }, FALSE }, PS_WHY_NOT_GROUP_NOT_TRIED },
    { { 6, 4, 1, { 2, 2 } }, PS_WHY_NOT_ILLEGAL, PS_CONSTRAINT_WHOLE_GRAINS },
    { { 16, 5, 1, { 2, 2 } }, PS_WHY_NOT_ILLEGAL, PS_CONSTRAINT_SPLIT_SIZE },
    { { 16, 4, 1, { 0, 2 } }, PS_WHY_NOT_ILLEGAL, PS_CONSTRAINT_SPLIT_SIZE },
    { { 16, 4, 1, { 73, 73 } }, PS_WHY_NOT_ILLEGAL, PS_CONSTRAINT_TILES },
    { { 1ULL << 62, 1, 1, { 1, 1 } }, PS_WHY_NOT_ILLEGAL, PS_CONSTRAINT_COUNTABLE },
  };

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      const PsWhyNot why_not = ps_why_not (&space, &choice, &cases[i].partition);

      g_assert_cmpint (why_not.verdict, ==, cases[i].verdict);
      g_assert_cmpint (why_not.violation.constraint, ==, cases[i].constraint);
    }
}

static void
test_pin_is_costed_or_refused (void)
{
  const PsSearchSpace space = inception_space ();
  PsChoice choice = choose (&space, &(PsPartition){ 32, 2, 1, { 8, 8 } });
  g_autoptr (GArray) ranking = ps_ranking_new (&space, &choice, 3, NULL, NULL);
  g_autoptr (GError) error = NULL;

  g_assert_cmpuint (choice.chosen.cycles, >, choice.planner.cycles);
  g_assert_cmpuint (choice.n_optimal, ==, choice.narrow.n_optimal);
  g_assert_true (g_array_index (ranking, PsRanked, ranking->len - 1).chosen);
  g_assert_true (g_array_index (ranking, PsRanked, ranking->len - 2).planners);

  ps_search_choose (&space, &(PsPartition){ 16, 4, 1, { 20, 20 } }, &choice, NULL, &error);
  g_assert_error (error, PS_ERROR, PS_ERROR_NO_PLAN);
  ps_assert_contains (error->message, "1600 tiles");
}

static void
test_too_many_rows_are_refused (void)
{
  PsSearchSpace space = make_space (4, 4, 1);
  g_autoptr (GError) error = NULL;
  PsChoice choice;

  add_dim (&space, make_dim (70000, 2, 1));
  add_dim (&space, make_dim (1, 1, 1));
  ps_search_choose (&space, NULL, &choice, NULL, &error);
  g_assert_error (error, PS_ERROR, PS_ERROR_NO_PLAN);
}

static void
test_long_row_is_planned_and_flagged (void)
{
  PsSearchSpace space = make_space (4, 4, 1);

  add_dim (&space, make_dim (500000, 2, 1));
  g_assert_true (choose (&space, NULL).poplibs_finds_none);
  space.n_tiles = 2;
  g_assert_false (choose (&space, NULL).poplibs_finds_none);
}

static void
test_cancelled_search_fails (void)
{
  const PsSearchSpace space = inception_space ();
  g_autoptr (GCancellable) cancellable = g_cancellable_new ();
  g_autoptr (GError) error = NULL;
  PsChoice choice;

  g_cancellable_cancel (cancellable);
  ps_search_choose (&space, NULL, &choice, cancellable, &error);
  g_assert_error (error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);

  g_test_add_func ("/search/matches-brute-force", test_search_matches_brute_force);
  g_test_add_func ("/search/is-exact-near-the-row-limit", test_search_is_exact_near_the_row_limit);
  g_test_add_func ("/search/compute-matches-a-walk", test_compute_matches_a_walk_over_positions);
  g_test_add_func ("/search/ranking-matches-brute-force", test_ranking_matches_brute_force);
  g_test_add_func ("/search/landscape-matches-brute-force", test_landscape_matches_brute_force);
  g_test_add_func ("/search/tie-is-broken-as-poplibs-does", test_tie_is_broken_as_poplibs_does);
  g_test_add_func ("/search/why-not-gives-each-reason", test_why_not_gives_each_reason);
  g_test_add_func ("/search/pin-is-costed-or-refused", test_pin_is_costed_or_refused);
  g_test_add_func ("/search/too-many-rows-are-refused", test_too_many_rows_are_refused);
  g_test_add_func ("/search/long-row-is-planned-and-flagged", test_long_row_is_planned_and_flagged);
  g_test_add_func ("/search/cancelled-search-fails", test_cancelled_search_fails);

  return g_test_run ();
}
