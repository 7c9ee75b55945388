/* What a document says about a model and each planned layer, for a reader who has never seen
 * Poolscope. */

#pragma once

#include "app/report/ps-back-ends.h"
#include "sim/analysis/ps-explanation.h"

/* How much of a layer is shown. */
typedef enum
{
  PS_DETAIL_TEXT,  /* most layers of a model: no pictures, candidates or program */
  PS_DETAIL_BRIEF, /* its dearest: no pictures of tensors, and no definitions */
  PS_DETAIL_FULL,
} PsDetail;

/* Of a whole model, once its layers are simulated: the conclusion, the dearest layers and the
 * diagnostics, which fit one page. Then what that page leaves out. */
void ps_section_overview (PsDocument *document, const PsExport *export, PsGains *gains);
void ps_section_all_layers (PsDocument *document, const PsExport *export, PsGains *gains);

/* What the plan is and costs, in sentences and then in figures. `gain` says what could be
 * faster, or is NULL. */
void ps_section_summary (PsDocument *document, const PsExportLayer *layer, const char *gain);
void ps_section_faster (PsDocument *document, const PsExportLayer *layer,
                        const PsOptimisation *found);
void ps_section_comparison (PsDocument *document, const PsComparison *comparison, PsDetail detail);
void ps_section_problem (PsDocument *document, const PsExportLayer *layer);

/* Lowering, tiles, cycles and candidates. */
void ps_section_pass (PsDocument *document, const PsExportLayer *layer,
                      const PsExplanation *explanation, PsPassId id, PsDetail detail);

/* Diagnostics and verification. */
void ps_section_findings (PsDocument *document, const PsExportLayer *layer);
void ps_section_command (PsDocument *document, const PsExportLayer *layer);
