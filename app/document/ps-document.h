/* A document as a run of blocks. A section is a function that adds blocks, written once; the
 * terminal, HTML and PDF are back ends that take them. All text is plain. */

#pragma once

#include "app/document/ps-table.h"
#include "sim/analysis/ps-diagnostics.h"

typedef enum
{
  PS_TEXT_TITLE,
  PS_TEXT_CHAPTER, /* a layer among several */
  PS_TEXT_SECTION,
  PS_TEXT_SUBSECTION,
  PS_TEXT_LEAD, /* about the whole, outside any section */
  PS_TEXT_BODY,
  PS_TEXT_NOTE, /* on the block before it */
  PS_TEXT_CODE, /* keeps its lines and spaces */
} PsTextKind;
#define PS_N_TEXT_KINDS 8
#define PS_N_HEADING_KINDS 4 /* the first ones, each within the one before */

static inline gboolean
ps_text_kind_is_heading (PsTextKind kind)
{
  return kind < PS_N_HEADING_KINDS;
}

struct PsChart;
typedef struct PsDocument PsDocument;

/* What a back end implements. Adding cannot fail: what goes wrong is told by the next flush. The
 * terminal has no charts and nothing to flush. */
struct PsDocument
{
  void (*add_text) (PsDocument *self, PsTextKind kind, const char *text);
  void (*add_table) (PsDocument *self, const PsTable *table);
  void (*add_notice) (PsDocument *self, PsSeverity severity, const char *title, const char *text);
  void (*add_chart) (PsDocument *self, struct PsChart *chart, gboolean has_tooltips);
  gboolean (*flush) (PsDocument *self, gboolean is_last, GError **error);
  void (*free) (PsDocument *self);
};

/* Aligned and wrapped text, which `write` gets block by block. */
typedef void (*PsPrintFunc) (gpointer user_data, const char *text);
PsDocument *ps_terminal_document_new (PsPrintFunc write, gpointer user_data);

/* One table as the terminal shows it. Widths allow for wide and combining characters. */
char *ps_table_to_text (const PsTable *table, guint indent);

void ps_document_free (PsDocument *document);

/* A text that is NULL, and a table that is empty, are left out. */
void ps_document_add_text (PsDocument *document, PsTextKind kind, const char *text);
void ps_document_take_text (PsDocument *document, PsTextKind kind, char *text);
void ps_document_print (PsDocument *document, PsTextKind kind, const char *format, ...)
    G_GNUC_PRINTF (3, 4);
void ps_document_take_table (PsDocument *document, PsTable *table);
/* The heading is left out with an empty table. */
void ps_document_take_headed_table (PsDocument *document, PsTextKind kind, const char *heading,
                                    PsTable *table);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (PsDocument, ps_document_free)
