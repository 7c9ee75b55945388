/* A plan's decisions and a stage's alternatives as JSON, the same in any locale. */

#pragma once

#include "engine/search/ps-ranking.h"
#include "sim/analysis/ps-trials.h"

#include <json-glib/json-glib.h>

/* What was asked about one stage. */
typedef struct
{
  const PsStage *stage;
  GArray *ranking;  /* of PsRanked */
  PsTrials *trials; /* of the ranking, in its order; or NULL */
  gboolean has_why_not;
  PsWhyNot why_not;
} PsStageExplanation;

/* A new "poolscope-explanation" object. */
JsonNode *ps_explanation_to_json (const PsPlan *plan, const PsStageExplanation *stages,
                                  guint n_stages);
