#include "app/report/ps-document.h"

#include <string.h>

void
ps_document_free (PsDocument *document)
{
  document->free (document);
}

void
ps_document_take_text (PsDocument *document, PsTextKind kind, char *text)
{
  document->add_text (document, kind, text);
  g_free (text);
}

void
ps_document_print (PsDocument *document, PsTextKind kind, const char *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  ps_document_take_text (document, kind, g_strdup_vprintf (format, arguments));
  va_end (arguments);
}

void
ps_document_take_table (PsDocument *document, PsDocumentTable *table)
{
  if (table->cells->len > table->has_header * strlen (table->columns))
    document->add_table (document, table);
  ps_document_table_free (table);
}

void
ps_document_take_chart (PsDocument *document, gboolean has_tooltips, PsChart *chart)
{
  document->add_chart (document, chart, has_tooltips);
  ps_chart_unref (chart);
}

PsDocumentTable *
ps_document_table_new (const char *columns, ...)
{
  PsDocumentTable *table = g_new0 (PsDocumentTable, 1);
  va_list headings;

  table->columns = columns;
  table->cells = g_ptr_array_new_with_free_func (g_free);

  va_start (headings, columns);
  for (const char *heading; (heading = va_arg (headings, const char *)) != NULL;)
    ps_document_table_add (table, heading);
  va_end (headings);

  table->has_header = table->cells->len > 0;
  return table;
}

void
ps_document_table_take (PsDocumentTable *table, char *cell)
{
  g_ptr_array_add (table->cells, cell);
}

void
ps_document_table_add (PsDocumentTable *table, const char *cell)
{
  ps_document_table_take (table, g_strdup (cell));
}

void
ps_document_table_mark (PsDocumentTable *table)
{
  table->marked_row = table->cells->len / (guint) strlen (table->columns);
}

void
ps_document_table_free (PsDocumentTable *table)
{
  g_ptr_array_unref (table->cells);
  g_free (table);
}
