/* Simulates a stage's top candidates: pins each in turn, plans and times the whole pass, and so
 * shows how far the planner's pick is from the best under the cycle model. */

#pragma once

#include "sim/analysis/ps-jobs.h"
#include "sim/timing/ps-timing.h"

typedef struct
{
  PsCandidate candidate;
  PsMessage *error;          /* why it could not be planned, or NULL */
  guint64 simulated_cycles;  /* of the stage's pass */
  guint64 max_vertex_cycles; /* of the stage */
} PsTrial;

typedef struct
{
  guint n_items;
  PsTrial *items; /* in the order given, then the planner's pick if it was not among them */
  guint planner;  /* the index of the planner's pick */
  guint best;     /* that of the fewest simulated cycles; the planner's on a tie */
} PsTrials;

/* The plan's problem with a stage pinned to `partition`, or with its pin removed if that is NULL.
 * In a recipe the pin goes to the stage's step, and replaces that of any pool that it is fused
 * with. */
PsProblem ps_problem_with_pin (const PsPlan *plan, const PsStage *stage,
                               const PsPartition *partition);

/* Uses all cores, and fails only when cancelled. */
PsTrials *ps_trials_new (const PsPlan *plan, const PsStage *stage, const PsCandidate *candidates,
                         guint n_candidates, PsJobProgressFunc progress, gpointer progress_data,
                         GCancellable *cancellable, GError **error);
void ps_trials_free (PsTrials *trials);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (PsTrials, ps_trials_free)
