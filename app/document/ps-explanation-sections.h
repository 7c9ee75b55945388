/* Why a plan is what it is, and where its cycles go, in every medium. */

#pragma once

#include "app/document/ps-document.h"
#include "sim/analysis/ps-explanation.h"
#include "sim/timing/ps-scope.h"

/* The ranked partitions of a stage, with their simulated cycles if it has trials. Without
 * `with_terms`, it leaves out the view and the parts of each estimate. */
PsTable *ps_table_of_candidates (const PsStageExplanation *explanation, gboolean with_terms);

/* From the lower bound to the simulated total of a pass, or of a part of it. */
PsTable *ps_table_of_causes (const PsTiming *timing, PsScope scope, gboolean with_meanings);

/* The problem, then each requested pass that the explanation covers: every decision, each stage's
 * candidates, and the causes. */
void ps_document_add_explanation (PsDocument *document, const PsTiming *timing,
                                  const PsExplanation *explanation);
