/* The answers about a plan's stages: what else the planner weighed, and how that would simulate. */

#pragma once

#include "engine/search/ps-ranking.h"
#include "sim/analysis/ps-trials.h"

typedef struct
{
  guint32 step; /* of the recipe, or PS_NONE for any */
  gboolean has_role;
  PsRole role;
} PsStageFilter;

#define PS_ALL_STAGES ((PsStageFilter){ .step = PS_NONE })

typedef struct
{
  const PsStage *stage;
  GArray *ranking;  /* of PsRanked */
  PsTrials *trials; /* of the ranking, in its order; or NULL */
  gboolean has_why_not;
  PsWhyNot why_not;
} PsStageExplanation;

typedef struct
{
  const PsPlan *plan;
  PsStageFilter filter;
  guint n_stages;
  PsStageExplanation *stages; /* in the order in which they run */
} PsExplanation;

/* Ranks the `n_top` cheapest partitions of each stage of a requested pass that the filter lets
 * through. Keeps the plan alive. Both of these fail only when cancelled. */
PsExplanation *ps_explanation_new (const PsPlan *plan, PsStageFilter filter, guint n_top,
                                   GCancellable *cancellable, GError **error);
/* Adds the trials. `progress` may be NULL. */
gboolean ps_explanation_simulate (PsExplanation *explanation, PsJobProgressFunc progress,
                                  gpointer progress_data, GCancellable *cancellable,
                                  GError **error);
void ps_explanation_free (PsExplanation *explanation);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (PsExplanation, ps_explanation_free)
