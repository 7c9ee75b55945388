/* What is said about a comparison, in every medium. `before` and `after` name its two sides. */

#pragma once

#include "app/document/ps-document.h"
#include "sim/analysis/ps-compare.h"

/* The figures of one pass on both sides, and how each changed. */
PsTable *ps_table_of_changed_figures (const PsComparison *comparison, PsPassId pass,
                                      const char *before, const char *after);

/* The keys that differ, what the lowering did differently, and the figures of each pass. */
void ps_document_add_comparison (PsDocument *document, const PsComparison *comparison,
                                 const char *before, const char *after);
