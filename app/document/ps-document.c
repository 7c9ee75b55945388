#include "app/document/ps-document.h"

void
ps_document_free (PsDocument *document)
{
  document->free (document);
}

void
ps_document_add_text (PsDocument *document, PsTextKind kind, const char *text)
{
  if (text != NULL)
    document->add_text (document, kind, text);
}

void
ps_document_take_text (PsDocument *document, PsTextKind kind, char *text)
{
  ps_document_add_text (document, kind, text);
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
ps_document_take_table (PsDocument *document, PsTable *table)
{
  if (!ps_table_is_empty (table))
    document->add_table (document, table);
  ps_table_free (table);
}

void
ps_document_take_headed_table (PsDocument *document, PsTextKind kind, const char *heading,
                               PsTable *table)
{
  if (!ps_table_is_empty (table))
    document->add_text (document, kind, heading);
  ps_document_take_table (document, table);
}
