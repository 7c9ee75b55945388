/* A document as a run of blocks, so that HTML and PDF say the same thing. All text is plain. */

#pragma once

#include "app/charts/toolkit/ps-chart.h"
#include "app/report/ps-export.h"
#include "sim/analysis/ps-diagnostics.h"

typedef enum
{
  PS_TEXT_TITLE,
  PS_TEXT_CHAPTER, /* a layer among several */
  PS_TEXT_SECTION,
  PS_TEXT_SUBSECTION,
  PS_TEXT_LEAD, /* the first that is no heading */
  PS_TEXT_BODY,
  PS_TEXT_NOTE,
  PS_TEXT_CODE,
} PsTextKind;
#define PS_N_TEXT_KINDS 8

typedef struct
{
  const char *columns; /* a letter each: l for a label, r for a figure, w for text that wraps */
  gboolean has_header;
  GPtrArray *cells; /* row by row */
  guint marked_row; /* counting the header; 0 for none */
} PsDocumentTable;

typedef struct PsDocument PsDocument;

/* Drawing cannot fail. What does is kept, and told by the next flush. */
struct PsDocument
{
  void (*add_text) (PsDocument *self, PsTextKind kind, const char *text);
  void (*add_table) (PsDocument *self, const PsDocumentTable *table);
  void (*add_chart) (PsDocument *self, PsChart *chart, gboolean has_tooltips);
  void (*add_notice) (PsDocument *self, PsSeverity severity, const char *title, const char *text);
  gboolean (*flush) (PsDocument *self, gboolean is_last, GError **error);
  void (*free) (PsDocument *self);
};

PsDocument *ps_html_document_new (const PsExport *export, const char *title);
PsDocument *ps_pdf_document_new (const PsExport *export, const char *title);
void ps_document_free (PsDocument *document);

void ps_document_print (PsDocument *document, PsTextKind kind, const char *format, ...)
    G_GNUC_PRINTF (3, 4);
/* These three take over their last argument. */
void ps_document_take_text (PsDocument *document, PsTextKind kind, char *text);
void ps_document_take_table (PsDocument *document, PsDocumentTable *table);
void ps_document_take_chart (PsDocument *document, gboolean has_tooltips, PsChart *chart);

/* The headings end with NULL, and there may be none. */
PsDocumentTable *ps_document_table_new (const char *columns, ...) G_GNUC_NULL_TERMINATED;
void ps_document_table_free (PsDocumentTable *table);
void ps_document_table_add (PsDocumentTable *table, const char *cell);
void ps_document_table_take (PsDocumentTable *table, char *cell);
/* Sets off the row that is about to be added. */
void ps_document_table_mark (PsDocumentTable *table);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (PsDocument, ps_document_free)
