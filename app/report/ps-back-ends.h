/* The back ends of a document that draw. */

#pragma once

#include "app/document/ps-document.h"
#include "app/report/ps-export.h"

/* Each writes to the export's stream. */
PsDocument *ps_html_document_new (const PsExport *export, const char *title);
PsDocument *ps_pdf_document_new (const PsExport *export, const char *title);

/* What a worksheet needs of a PDF: a new page, a large chart with a
 * selection marked on it, and a question above lines to write on. */
void ps_pdf_document_turn_page (PsDocument *document);
void ps_pdf_document_add_picture (PsDocument *document, PsChart *chart,
                                  const PsSelection *selection);
void ps_pdf_document_add_question (PsDocument *document, const char *title, const char *text,
                                   guint n_lines);

#define PS_MAX_ROOMY_COLUMNS 8 /* a table with more is set smaller */

/* Keeps its blocks until they are copied to another. */
PsDocument *ps_draft_new (void);
gboolean ps_draft_copy_to (const PsDocument *draft, PsDocument *document, GError **error);

static inline void
ps_document_take_chart (PsDocument *document, gboolean has_tooltips, PsChart *chart)
{
  document->add_chart (document, chart, has_tooltips);
  ps_chart_unref (chart);
}
