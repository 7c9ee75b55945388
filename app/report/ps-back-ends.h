/* The back ends of a document that draw. Each writes to the export's stream. */

#pragma once

#include "app/document/ps-document.h"
#include "app/report/ps-export.h"

PsDocument *ps_html_document_new (const PsExport *export, const char *title);
PsDocument *ps_pdf_document_new (const PsExport *export, const char *title);

static inline void
ps_document_take_chart (PsDocument *document, gboolean has_tooltips, PsChart *chart)
{
  document->add_chart (document, chart, has_tooltips);
  ps_chart_unref (chart);
}
