/* Schedules one stage, or several that are fused: their views, their partition, and their tilings.
 */

#pragma once

#include "engine/schedule/ps-pool.h"
#include "engine/schedule/ps-stage-view.h"
#include "engine/search/ps-tuning.h"

typedef struct
{
  PsStage stage;    /* without its vertices */
  PsStageView view; /* that the partition is of */
  PsTiling *tiling;
} PsTiledStage;

/* In the order in which the stages run, and all of one role. */
typedef struct
{
  const PsPool *const *pools;
  guint n_pools;
  PsRole role;
  const PsLayout *source; /* of what the first stage reads */
} PsStageChain;

/* Fills one of `spaces` for each pool: all that a search needs, and much cheaper than a plan. */
void ps_stage_chain_get_spaces (const PsStageChain *chain, PsSearchSpace *spaces);

/* The layout that a partition would leave the last stage's output in, if slices took tiles in
 * order. */
PsLayout *ps_stage_chain_sketch_output (const PsStageChain *chain, const PsPartition *partition);

/* An array of PsTiledStage. On failure, `culprit` is the recipe step that the error is about. */
GArray *ps_stage_chain_schedule (const PsStageChain *chain, guint *culprit,
                                 GCancellable *cancellable, GError **error);

/* A search of our own over the spaces, under the target's constants. */
PsTuning ps_stage_tuning (const PsSearchSpace *spaces, guint n_spaces, const PsTarget *target);
