/* What the optimiser found, in every medium. */

#pragma once

#include "app/document/ps-document.h"
#include "sim/optimise/ps-optimise.h"

/* The candidates in order, and PopLibs' plan last. */
PsTable *ps_table_of_faster (const PsOptimisation *found);
/* A row for each strategy that the search was allowed. */
PsTable *ps_table_of_tried (const PsOptimisation *found);

/* One candidate: its recipe, why it is faster, its caveats and the patches that it needs. */
void ps_document_add_faster (PsDocument *document, const PsOptimisation *found, guint index);
void ps_document_add_advice (PsDocument *document, const PsOptimisation *found);

/* The table, or where there is no candidate what was tried. */
void ps_document_add_ranking (PsDocument *document, const PsOptimisation *found);
/* Each candidate, and the advice. */
void ps_document_add_each_faster (PsDocument *document, const PsOptimisation *found);
/* A section with the conclusion and both of those. */
void ps_document_add_optimisation (PsDocument *document, const PsOptimisation *found);
