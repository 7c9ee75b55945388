/* Poolscope's own search for partitions, for where PopLibs' has nothing to say or can be beaten:
 * stages that are fused, and pins. Unlike the planner, it sees that a stride's holes cost nothing,
 * that a fused stage computes the halo of the next, and that wide groups spread an entry's cost.
 * Its cycles are modelled estimates, good for choosing what to simulate. */

#pragma once

#include "engine/search/ps-search.h"

typedef struct
{
  /* In the order in which they run. A partition cuts the output of the last. */
  const PsSearchSpace *spaces;
  guint n_spaces;
  guint64 min_group;     /* every group is a multiple of it; 0 for any */
  double subword_cycles; /* for each half that arrives alone */
} PsTuning;

typedef struct
{
  PsPartition partition;
  guint64 cycles; /* of the exchange and every stage's slowest vertex, without the sync */
} PsTuned;

/* Fills `best` with at most `n_best` legal partitions, cheapest first, and returns how many. */
guint ps_tuning_search (const PsTuning *tuning, PsTuned *best, guint n_best);

/* The same estimate for any legal partition. */
guint64 ps_tuning_estimate (const PsTuning *tuning, const PsPartition *partition);
