/* What a document says about one planned layer, for a reader who has never seen Poolscope. */

#pragma once

#include "app/report/ps-document.h"

/* What the plan is and costs, in sentences and then in figures. */
void ps_section_summary (PsDocument *document, const PsExportLayer *layer);
void ps_section_comparison (PsDocument *document, const PsComparison *comparison);
void ps_section_problem (PsDocument *document, const PsExportLayer *layer);

/* Lowering, tiles, cycles and candidates. A brief one leaves out the pictures of tensors and the
 * definitions. Fails only if cancelled. */
gboolean ps_section_pass (PsDocument *document, const PsExportLayer *layer, PsPassId id,
                          gboolean is_brief, GError **error);

/* Diagnostics and verification. */
void ps_section_findings (PsDocument *document, const PsExportLayer *layer);
void ps_section_command (PsDocument *document, const PsExportLayer *layer);

/* Where a figure comes from, for the last column of a table. */
const char *ps_section_name_kind (PsQuantity quantity);
/* A dash for a figure that the pass does not have. */
char *ps_section_format_figure (const PsTiming *timing, PsPassId id, PsQuantity quantity);
