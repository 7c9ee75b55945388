/* What a document says about one planned layer, for a reader who has never seen Poolscope. */

#pragma once

#include "app/report/ps-back-ends.h"
#include "sim/analysis/ps-explanation.h"

/* What the plan is and costs, in sentences and then in figures. */
void ps_section_summary (PsDocument *document, const PsExportLayer *layer);
void ps_section_comparison (PsDocument *document, const PsComparison *comparison);
void ps_section_problem (PsDocument *document, const PsExportLayer *layer);

/* Lowering, tiles, cycles and candidates. A brief one leaves out the pictures of tensors and the
 * definitions. */
void ps_section_pass (PsDocument *document, const PsExportLayer *layer,
                      const PsExplanation *explanation, PsPassId id, gboolean is_brief);

/* Diagnostics and verification. */
void ps_section_findings (PsDocument *document, const PsExportLayer *layer);
void ps_section_command (PsDocument *document, const PsExportLayer *layer);
