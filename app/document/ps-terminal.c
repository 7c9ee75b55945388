/* The back end for a terminal: each heading indents what follows it, and an empty line parts one
 * block from the next. */

#include "app/document/ps-document.h"

#define GAP 2
#define INDENT 2
#define LINE_WIDTH 80
#define MIN_WRAP_WIDTH 36

typedef struct
{
  PsDocument document;
  PsPrintFunc write;
  gpointer user_data;
  guint indent;
  gboolean needs_gap; /* the last block was no heading */
  gboolean is_started;
} Terminal;

static guint
width_of (const char *text)
{
  guint width = 0;

  for (; *text != '\0'; text = g_utf8_next_char (text))
    {
      gunichar c = g_utf8_get_char (text);

      if (!g_unichar_iszerowidth (c))
        width += g_unichar_iswide (c) ? 2 : 1;
    }

  return width;
}

static void
append_spaces (GString *text, guint count)
{
  for (guint i = 0; i < count; i++)
    g_string_append_c (text, ' ');
}

static void
append_wrapped (GString *text, const char *cell, guint margin)
{
  g_auto (GStrv) words = g_strsplit (cell, " ", -1);
  guint room = margin + MIN_WRAP_WIDTH < LINE_WIDTH ? LINE_WIDTH - margin : MIN_WRAP_WIDTH;
  guint used = 0;

  for (GStrv word = words; *word != NULL; word++)
    {
      guint width = width_of (*word);

      if (used > 0 && used + 1 + width > room)
        {
          g_string_append_c (text, '\n');
          append_spaces (text, margin);
          used = 0;
        }
      else if (word != words)
        {
          g_string_append_c (text, ' ');
          used++;
        }

      g_string_append (text, *word);
      used += width;
    }
}

static void
append_row (GString *text, const PsTable *table, const PsRow *row, const guint *widths,
            guint margin)
{
  append_spaces (text, margin);
  for (guint c = 0; c < row->n_cells; c++)
    {
      const guint padding = widths[c] - width_of (row->cells[c]);

      /* Only the last column has room to wrap. */
      if (table->columns[c] == 'w' && c == table->n_columns - 1)
        {
          append_wrapped (text, row->cells[c], margin);
          break;
        }

      append_spaces (text, table->columns[c] == 'r' ? padding : 0);
      g_string_append (text, row->cells[c]);
      append_spaces (text, table->columns[c] == 'r' ? GAP : padding + GAP);
      margin += widths[c] + GAP;
    }

  while (text->len > 0 && text->str[text->len - 1] == ' ')
    g_string_truncate (text, text->len - 1);
  g_string_append_c (text, '\n');
}

char *
ps_table_to_text (const PsTable *table, guint indent)
{
  g_autofree guint *widths = g_new0 (guint, table->n_columns);
  GString *text = g_string_new (NULL);

  for (guint r = 0; r < table->rows->len; r++)
    for (guint c = 0; c < ps_table_get_row (table, r)->n_cells; c++)
      widths[c] = MAX (widths[c], width_of (ps_table_get_row (table, r)->cells[c]));

  for (guint r = 0; r < table->rows->len; r++)
    append_row (text, table, ps_table_get_row (table, r), widths, indent);

  return g_string_free (text, FALSE);
}

static void
write_table (Terminal *self, const PsTable *table, gboolean has_gap)
{
  g_autofree char *text = ps_table_to_text (table, self->indent);

  if (has_gap && self->is_started)
    self->write (self->user_data, "\n");
  self->write (self->user_data, text);
  self->is_started = self->needs_gap = TRUE;
}

/* Each line of the text is a row of a table with one column. */
static void
write_lines (Terminal *self, const char *column, const char *text, gboolean has_gap)
{
  g_autoptr (PsTable) table = ps_table_new (column, NULL);
  g_auto (GStrv) lines = g_strsplit (text, "\n", -1);

  for (GStrv line = lines; *line != NULL && (line[1] != NULL || **line != '\0'); line++)
    ps_table_add (table, *line);
  write_table (self, table, has_gap);
}

static void
add_text (PsDocument *document, PsTextKind kind, const char *text)
{
  Terminal *self = (Terminal *) document;

  if (!ps_text_kind_is_heading (kind))
    {
      const gboolean has_gap =
          kind == PS_TEXT_LEAD ? self->indent > 0 : self->needs_gap && kind != PS_TEXT_NOTE;

      if (kind == PS_TEXT_LEAD)
        self->indent = 0;
      write_lines (self, kind == PS_TEXT_CODE ? "l" : "w", text, has_gap);
      return;
    }

  self->indent = kind == PS_TEXT_SUBSECTION ? INDENT : 0;
  write_lines (self, "l", text, self->needs_gap || kind != PS_TEXT_SUBSECTION);
  self->needs_gap = FALSE;
  if (kind == PS_TEXT_SECTION || kind == PS_TEXT_SUBSECTION)
    self->indent += INDENT;
}

static void
add_table (PsDocument *document, const PsTable *table)
{
  Terminal *self = (Terminal *) document;

  write_table (self, table, self->needs_gap);
}

static void
add_notice (PsDocument *document, PsSeverity severity, const char *title, const char *text)
{
  add_text (document, PS_TEXT_SECTION, title);
  add_text (document, PS_TEXT_BODY, text);
}

static void
terminal_free (PsDocument *document)
{
  g_free (document);
}

PsDocument *
ps_terminal_document_new (PsPrintFunc write, gpointer user_data)
{
  Terminal *self = g_new (Terminal, 1);

  *self =
      (Terminal){ { add_text, add_table, add_notice, .free = terminal_free }, write, user_data };

  return &self->document;
}
