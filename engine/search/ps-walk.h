/* Visits every legal partition that costs no more than a limit, which the visitor can lower as it
 * goes. Splits that give tiles the same shares cost the same, so only the one with the fewest parts
 * is visited; whole branches are skipped by a lower bound from the tiles that they have left. */

#pragma once

#include "engine/search/ps-planner-cost.h"

typedef struct PsWalk PsWalk;

struct PsWalk
{
  void (*visit) (PsWalk *walk, const PsCandidate *candidate);
  gpointer data;
  guint64 limit;                /* inclusive */
  guint64 fixed[PS_MAX_SPLITS]; /* parts to hold a split at; 0 leaves it free */
  GCancellable *cancellable;    /* ends the walk early; the caller must check it afterwards */
};

void ps_walk_run (PsWalk *walk, const PsPlannerCost *cost);

/* The legal partitions with the same shares as `partition`, itself included. */
guint64 ps_count_equivalent_partitions (const PsPlannerCost *cost, const PsPartition *partition);

/* The channel groups that PopLibs tries on a view, in grains. */
PsSpan ps_searched_grains (const PsSearchSpace *space, gboolean wide);
