/* Tries a few splits for each round, and estimates each by its largest cell. A further round
 * spreads the work over more tiles, but costs a sync and a vertex. */

#include "engine/schedule/ps-rounds.h"

#include "engine/cost/ps-modelled-cost.h"

#define MIN_BYTES_PER_TILE 128

PsIndex
ps_split_whole_field (const PsShape *shape, PsDType dtype, guint64 chans_per_group, guint n_tiles)
{
  const guint64 size_bytes = ps_shape_count_elements (shape) * ps_dtype_size_bytes (dtype);
  guint64 n_left = CLAMP (size_bytes / MIN_BYTES_PER_TILE, 1, n_tiles);
  PsIndex sizes = ps_index_sizes_of (shape);
  PsIndex splits = { 0 };

  sizes.at[PS_INDEX_GROUP] = shape->channels / chans_per_group;
  for (guint axis = 0; axis < PS_N_GRID_AXES; axis++)
    {
      /* The fewest parts that make the largest no larger. */
      splits.at[axis] = ps_ceil_div (sizes.at[axis], ps_ceil_div (sizes.at[axis], n_left));
      n_left /= splits.at[axis];
    }

  return splits;
}

gboolean
ps_round_is_at_home (const PsRound *round, const PsLayout *home)
{
  return round->n_slot_parts == 1 && round->n_result_parts == home->n_parts;
}

static guint64
count_results (const PsLayout *home, guint64 n_parts)
{
  return MIN (ps_ceil_div (home->n_grains, n_parts) * home->grain,
              ps_shape_count_elements (&home->tensor_shape));
}

/* The exchange that brings a tile `n_slots` partials of each of `n_results`. */
static guint64
estimate_exchange (const PsReduction *reduction, const PsPartialResults *from, PsDType dtype,
                   guint64 n_slots, guint64 n_results)
{
  const double *constants = reduction->target->model.values;
  const guint size = ps_dtype_size_bytes (dtype);
  const guint64 run_length = MIN (from->run_length, n_results);
  const guint64 n_runs = n_slots * ps_ceil_div (n_results, run_length);
  const gboolean is_subword = run_length * size < PS_EXCHANGE_BYTES_PER_CYCLE;
  const guint64 n_words =
      MAX (n_slots * n_results, from->n_held) * size / PS_EXCHANGE_BYTES_PER_CYCLE;
  const guint64 n_messages = n_slots * ps_ceil_div (n_results, MIN (from->n_held, n_results));

  return (guint64) constants[PS_CONSTANT_SYNC_CYCLES]
         + n_messages * (guint64) constants[PS_CONSTANT_MESSAGE_CYCLES]
         + (is_subword ? n_words + n_runs * (guint64) constants[PS_CONSTANT_SUBWORD_CYCLES]
                       : MAX (n_words, n_runs * (guint64) constants[PS_CONSTANT_RUN_CYCLES]));
}

static void explore (const PsReduction *reduction, const PsPartialResults *partials,
                     const PsRounds *before, PsRounds *best);

static void
try_round (const PsReduction *reduction, const PsPartialResults *partials, const PsRounds *before,
           PsRound round, PsRounds *best)
{
  const PsLayout *home = reduction->home;
  const PsDenseLoad load = {
    .codelet = reduction->codelet,
    .grain = ps_dtype_grain (reduction->partial_dtype),
    .n_outer = 1,
    .n_middle = ps_ceil_div (partials->n_slots, round.n_slot_parts),
    .n_inner = count_results (home, round.n_result_parts),
  };
  const PsPartialResults left = { round.n_slot_parts, load.n_inner, load.n_inner };
  PsRounds rounds = *before;

  rounds.rounds[rounds.n_rounds++] = round;
  rounds.cycles +=
      estimate_exchange (reduction, partials, reduction->partial_dtype, load.n_middle, load.n_inner)
      + ps_dense_load_cycles (&load);
  if (left.n_slots == 1 && !ps_round_is_at_home (&round, home))
    rounds.cycles += estimate_exchange (reduction, &left, reduction->result_dtype, 1,
                                        count_results (home, home->n_parts));

  if (rounds.cycles >= best->cycles)
    return;

  if (left.n_slots > 1)
    explore (reduction, &left, &rounds, best);
  else
    *best = rounds;
}

static void
explore (const PsReduction *reduction, const PsPartialResults *partials, const PsRounds *before,
         PsRounds *best)
{
  const PsLayout *home = reduction->home;
  const guint64 n_tiles = ps_target_count_tiles (reduction->target);
  const guint64 most_parts =
      before->n_rounds + 1 < PS_MAX_ROUNDS ? CLAMP (partials->n_slots / 2, 1, n_tiles) : 1;

  try_round (reduction, partials, before, (PsRound){ 1, home->n_parts }, best);

  /* Unless another round can save a sync's worth, there is nothing to find. */
  if (before->cycles + 2 * (guint64) reduction->target->model.values[PS_CONSTANT_SYNC_CYCLES]
      >= best->cycles)
    return;

  for (guint64 n_slot_parts = 1; n_slot_parts <= most_parts; n_slot_parts += n_slot_parts / 2 + 1)
    for (guint64 n_grains = 4; n_grains > 0; n_grains /= 2)
      {
        const guint64 n_wanted = ps_ceil_div (home->n_grains, n_grains);
        const guint64 share = ps_ceil_div (home->n_grains, MIN (n_wanted, n_tiles / n_slot_parts));

        try_round (
            reduction, partials, before,
            (PsRound){ (guint32) n_slot_parts, (guint32) ps_ceil_div (home->n_grains, share) },
            best);
        if (n_wanted >= n_tiles / n_slot_parts)
          break;
      }
}

PsRounds
ps_rounds_choose (const PsReduction *reduction, const PsPartialResults *partials)
{
  PsRounds best = { .cycles = G_MAXUINT64 };

  explore (reduction, partials, &(PsRounds){ 0 }, &best);
  return best;
}
