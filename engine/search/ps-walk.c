#include "engine/search/ps-walk.h"

#define MAX_SEARCHED_GRAINS 8
#define BRANCHES_BETWEEN_CANCEL_CHECKS 4096

/* A tile's shares so far, multiplied out. Groups are kept apart. */
typedef struct
{
  guint64 n_tiles; /* left for the remaining splits */
  guint64 n_positions;
  guint64 n_inputs;
} Branch;

/* The splits after some split, multiplied out. */
typedef struct
{
  guint64 n_positions;
  guint64 n_rows;
  guint64 inputs_a_position; /* at the least */
} Remainder;

typedef struct
{
  PsWalk *walk;
  const PsPlannerCost *cost;
  Remainder after[PS_MAX_SPLITS];
  guint64 parts[PS_MAX_SPLITS];
  guint64 shares[PS_MAX_SPLITS];
  guint n_branches;
  gboolean cancelled;

  /* A worker's cycles with the current share of groups, which are linear in these. */
  guint64 start_cycles;
  guint64 row_cycles;
  guint64 position_cycles;
} Walker;

static void
set_group_share (Walker *walker, guint64 n_groups)
{
  const PsPlannerCost *cost = walker->cost;
  const guint64 n = cost->n_kernel_positions;
  const PsVertexLoad vertex = { cost->codelet, PS_FIGURE_PLANNER, n_groups, cost->n_vectors, 0 };
  const PsWorkerCycles one = ps_worker_cycles (&vertex, 0, &(PsWorkerLoad){ 1, n, n });
  const PsWorkerCycles two = ps_worker_cycles (&vertex, 0, &(PsWorkerLoad){ 2, 2 * n, n });

  walker->row_cycles = two.overhead - one.overhead;
  walker->start_cycles = one.init + one.overhead - walker->row_cycles;
  walker->position_cycles = one.inner;
}

/* The last worker has a sixth of the positions and of the rows, both rounded up. */
static inline guint64
bound_last_worker (const Walker *walker, guint64 n_positions, guint64 n_rows)
{
  const PsPlannerCost *cost = walker->cost;
  const guint64 n_taps = ps_ceil_div (n_positions, PS_N_WORKERS * cost->row_dilation);
  const guint64 n_initialised =
      (n_positions - MIN (n_positions, cost->n_vectors - 1)) / PS_N_WORKERS;

  return ps_vertex_cycles_from_slowest (
      walker->start_cycles + walker->shares[PS_SPLIT_GROUPS] * n_initialised
      + walker->row_cycles * ps_ceil_div (n_rows, PS_N_WORKERS) + walker->position_cycles * n_taps);
}

/* No tile with at least these counts, and at most `most_rows`, costs less. It never falls as a
 * count grows. */
static inline guint64
bound_cycles (const Walker *walker, guint64 n_positions, guint64 n_inputs, guint64 n_rows,
              guint64 most_rows)
{
  const PsPlannerCost *cost = walker->cost;
  const guint64 safe_rows = PS_MAX_VERTEX_ROWS - (PS_N_WORKERS - 1);
  const guint64 n_groups = walker->shares[PS_SPLIT_GROUPS];
  const guint64 exchange =
      ps_planner_cost_exchange (cost, n_groups * n_inputs, n_groups * n_positions);
  guint64 compute = bound_last_worker (walker, n_positions, n_rows);

  /* A tile with too many rows is costed as its smaller neighbour, which is at least half of it. */
  if (most_rows > safe_rows)
    {
      const guint64 neighbour =
          bound_last_worker (walker, n_positions / 2, MAX (n_rows, safe_rows) / 2);

      if (n_rows / 2 > PS_MAX_VERTEX_ROWS)
        return G_MAXUINT64;
      compute = MIN (compute, neighbour);
    }

  return compute + exchange + (cost->rearranges ? exchange : 0);
}

static inline gboolean
is_beyond (const Walker *walker, guint64 bound)
{
  return bound > walker->walk->limit || bound == G_MAXUINT64;
}

static void
visit (Walker *walker)
{
  PsCandidate candidate;

  if (!ps_planner_cost_evaluate (walker->cost, walker->shares, &candidate)
      || candidate.cycles > walker->walk->limit)
    return;

  candidate.partition = ps_planner_cost_make_partition (walker->cost, walker->parts);
  walker->walk->visit (walker->walk, &candidate);
}

/* Tries each share of `split`, from the smallest up. */
static void
walk_split (Walker *walker, guint split, Branch branch) /* NOLINT(misc-no-recursion): six deep */
{
  const PsPlannerCost *cost = walker->cost;
  const Remainder *after = &walker->after[split];
  const guint64 size = cost->sizes[split];
  const guint64 fixed = walker->walk->fixed[split];

  if (++walker->n_branches % BRANCHES_BETWEEN_CANCEL_CHECKS == 0)
    walker->cancelled = g_cancellable_is_cancelled (walker->walk->cancellable);

  for (guint64 most = fixed > 0 ? fixed : MIN (size, branch.n_tiles);
       most > 0 && !walker->cancelled;)
    {
      const guint64 share = ps_ceil_div (size, most);
      const guint64 parts = fixed > 0 ? fixed : ps_ceil_div (size, share);
      Branch next = branch;

      most = fixed > 0 ? 0 : parts - 1;
      walker->parts[split] = parts;
      walker->shares[split] = share;
      if (fixed == 0)
        next.n_tiles /= parts;

      if (split == PS_SPLIT_GROUPS)
        set_group_share (walker, share);
      else
        {
          next.n_positions *= share;
          next.n_inputs *= ps_planner_cost_span (cost, split, share);
        }

      if (split == cost->n_splits - 1)
        {
          if (is_beyond (walker, bound_cycles (walker, next.n_positions, next.n_inputs,
                                               branch.n_positions, branch.n_positions)))
            return;
          visit (walker);
          continue;
        }

      const guint64 n_positions = ps_ceil_div (after->n_positions, next.n_tiles);
      const guint64 n_rows = ps_ceil_div (after->n_rows, next.n_tiles);

      if (!is_beyond (walker,
                      bound_cycles (walker, next.n_positions * n_positions,
                                    next.n_inputs * n_positions * after->inputs_a_position,
                                    next.n_positions * n_rows, next.n_positions * after->n_rows)))
        walk_split (walker, split + 1, next);
    }
}

void
ps_walk_run (PsWalk *walk, const PsPlannerCost *cost)
{
  Walker walker = { .walk = walk, .cost = cost };
  Remainder remainder = { 1, 1, 1 };
  Branch root = { cost->n_tiles, 1, 1 };

  /* Fixed splits take their tiles first, and so count as tensors of one share. */
  for (guint s = cost->n_splits; s-- > 0;)
    {
      const guint64 parts = MAX (walk->fixed[s], 1);
      const guint64 size = ps_ceil_div (cost->sizes[s], parts);

      walker.after[s] = remainder;
      remainder.n_positions *= size;
      remainder.n_rows *= s == cost->n_splits - 1 ? 1 : size;
      remainder.inputs_a_position *= MIN (cost->strides[s], cost->extents[s]);
      root.n_tiles /= parts;
    }

  if (root.n_tiles > 0)
    walk_split (&walker, PS_SPLIT_GROUPS, root);
}

/* Tuples from `ranges` whose product is at most `n_tiles`. */
static guint64
count_tuples (const PsSpan *ranges, guint n_ranges, guint64 n_tiles) /* NOLINT(misc-no-recursion) */
{
  const guint64 end = MIN (ranges->end, n_tiles + 1);
  guint64 count = 0;

  if (n_ranges == 1)
    return end - MIN (end, ranges->begin);

  for (guint64 parts = ranges->begin; parts < end; parts++)
    {
      const guint64 rest = count_tuples (ranges + 1, n_ranges - 1, n_tiles / parts);

      if (rest == 0)
        break;
      count += rest;
    }

  return count;
}

guint64
ps_count_equivalent_partitions (const PsPlannerCost *cost, const PsPartition *partition)
{
  guint64 shares[PS_MAX_SPLITS];
  PsSpan ranges[PS_MAX_SPLITS] = { 0 };

  ps_planner_cost_get_shares (cost, partition, shares);
  for (guint s = 0; s < cost->n_splits; s++)
    {
      const guint64 size = cost->sizes[s];

      ranges[s].begin = ps_ceil_div (size, shares[s]);
      ranges[s].end = shares[s] == 1 ? size + 1 : ps_ceil_div (size, shares[s] - 1);
    }

  return count_tuples (ranges, cost->n_splits, cost->n_tiles);
}

PsSpan
ps_searched_grains (const PsSearchSpace *space, gboolean wide)
{
  const guint64 grain = ps_dtype_grain (space->dtype);
  const guint64 preferred = ps_preferred_group (space->type, space->dtype) / grain;
  const guint64 channels =
      MIN (space->narrow.detected_chans_per_group, space->narrow.params.output_channels);
  const guint64 most =
      MIN (ps_ceil_div (channels, grain), MIN (space->n_tiles, MAX_SEARCHED_GRAINS));

  return wide ? (PsSpan){ preferred, preferred + 1 } : (PsSpan){ 1, most + 1 };
}
