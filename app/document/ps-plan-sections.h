/* What is said about one plan, in every medium. Each cycle figure has its kind beside it.
 *
 * A `step` is an index into the recipe, or PS_NONE for all of them. */

#pragma once

#include "app/document/ps-document.h"
#include "sim/analysis/ps-compare.h"

/* The figures of the requested passes from `first` to `last`, side by side. */
PsTable *ps_table_of_figures (const PsTiming *timing, PsPassId first, PsPassId last);
/* A dash for a figure that the pass does not have. */
char *ps_format_figure (const PsTiming *timing, PsPassId pass, PsQuantity quantity);

/* Each step of the recipe with its result, route and cycles, under `title`; `step` is marked. It is
 * empty for a problem without a recipe. */
PsTable *ps_table_of_steps (const PsTiming *timing, const char *title, guint32 step);

/* The rules that applied to one pool, and the partition of each of its stages. */
PsTable *ps_table_of_lowering (const PsPass *pass, const PsRoute *route);
/* The other rules in one sentence, or NULL. */
char *ps_describe_unapplied_rules (const PsPass *pass, const PsRoute *route);

/* The layer, its output and its target, under the name if it has one, and then its recipe. */
void ps_document_add_problem (PsDocument *document, const PsTiming *timing, guint32 step);
/* "Forward: Pooling", or for a recipe the pass alone. */
void ps_document_add_pass_heading (PsDocument *document, const PsPlan *plan, const PsPass *pass);
/* In a recipe, a subsection with the step's number, text and route. Otherwise nothing. */
void ps_document_add_route_heading (PsDocument *document, const PsPlan *plan, const PsRoute *route);
/* The problem, then each requested pass with its lowering and figures. */
void ps_document_add_plan (PsDocument *document, const PsTiming *timing, guint32 step,
                           gboolean with_vertices);

/* A notice for each PsDiagnostic. */
void ps_document_add_diagnostics (PsDocument *document, const GArray *diagnostics);
