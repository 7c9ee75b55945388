/* The cost that PopLibs' planner gives a partition. It depends only on the largest share of each
 * split that a tile gets, so everything here takes those shares, indexed by PsSplit. */

#pragma once

#include "engine/cost/ps-vertex-cost.h"
#include "engine/search/ps-search.h"

#define PS_MAX_VERTEX_ROWS G_MAXUINT16

/* What stays the same for all partitions of one view with one channel group. */
typedef struct
{
  PsCodelet codelet;
  guint n_tiles;
  gboolean wide;
  guint64 chans_per_group;
  guint64 n_vectors;
  guint64 group_bytes;
  gboolean rearranges;

  guint n_splits;
  guint64 sizes[PS_MAX_SPLITS];
  guint64 strides[PS_MAX_SPLITS]; /* 1 for groups and batch, as are the extents */
  guint64 extents[PS_MAX_SPLITS]; /* of the dilated kernel */
  guint64 n_kernel_positions;
  guint64 row_dilation;
} PsPlannerCost;

PsPlannerCost ps_planner_cost_init (const PsSearchSpace *space, gboolean wide,
                                    guint64 chans_per_group);

/* Whether every partition's cycles fit in 64 bits. The rest need this to hold. */
gboolean ps_planner_cost_is_countable (const PsPlannerCost *cost);

/* Sets the cycles of `candidate`. FALSE, leaving them alone, if the tile has too many rows. */
gboolean ps_planner_cost_evaluate (const PsPlannerCost *cost, const guint64 *shares,
                                   PsCandidate *candidate);

/* After the cuts between workers. */
guint64 ps_planner_cost_count_rows (const PsPlannerCost *cost, const guint64 *shares);
guint64 ps_planner_cost_longest_entry (const PsPlannerCost *cost, const guint64 *shares);

void ps_planner_cost_get_shares (const PsPlannerCost *cost, const PsPartition *partition,
                                 guint64 *shares);
PsPartition ps_planner_cost_make_partition (const PsPlannerCost *cost, const guint64 *parts);

/* The planner assumes that all that a tile reads is exchanged. Both counts are of whole groups. */
static inline guint64
ps_planner_cost_exchange (const PsPlannerCost *cost, guint64 n_inputs, guint64 n_outputs)
{
  guint64 count = n_inputs;

  if (ps_codelet_has_operand (cost->codelet, PS_OPERAND_LIKE_IN))
    count += n_inputs;
  if (ps_codelet_has_operand (cost->codelet, PS_OPERAND_LIKE_OUT))
    count += n_outputs;

  return count * cost->group_bytes / PS_EXCHANGE_BYTES_PER_CYCLE;
}

/* How far the windows of `share` outputs reach along a split. */
static inline guint64
ps_planner_cost_span (const PsPlannerCost *cost, guint split, guint64 share)
{
  return (share - 1) * cost->strides[split] + cost->extents[split];
}
