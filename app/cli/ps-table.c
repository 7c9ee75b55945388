#include "app/cli/ps-table.h"

#include "engine/ps-text.h"

#include <string.h>

#define GAP 2
#define LINE_WIDTH 80
#define MIN_WRAP_WIDTH 36

struct PsTable
{
  char *columns;
  guint n_columns;
  guint indent;
  GPtrArray *cells;
};

PsTable *
ps_table_new (const char *columns, guint indent)
{
  PsTable *table = g_new (PsTable, 1);

  *table = (PsTable){ g_strdup (columns), (guint) strlen (columns), indent,
                      g_ptr_array_new_with_free_func (g_free) };

  return table;
}

void
ps_table_free (PsTable *table)
{
  g_free (table->columns);
  g_ptr_array_unref (table->cells);
  g_free (table);
}

void
ps_table_add (PsTable *table, const char *text)
{
  g_ptr_array_add (table->cells, g_strchomp (ps_text_printable (text)));
}

void
ps_table_take (PsTable *table, char *text)
{
  ps_table_add (table, text);
  g_free (text);
}

void
ps_table_addf (PsTable *table, const char *format, ...)
{
  va_list args;

  va_start (args, format);
  ps_table_take (table, g_strdup_vprintf (format, args));
  va_end (args);
}

void
ps_table_add_row (PsTable *table, ...)
{
  va_list args;

  va_start (args, table);
  for (const char *text = va_arg (args, const char *); text != NULL;
       text = va_arg (args, const char *))
    ps_table_add (table, text);
  va_end (args);

  while (table->cells->len % table->n_columns != 0)
    ps_table_add (table, "");
}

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
append_row (GString *text, const PsTable *table, guint first_cell, const guint *widths)
{
  guint margin = table->indent;

  append_spaces (text, table->indent);
  for (guint c = 0; c < table->n_columns && first_cell + c < table->cells->len; c++)
    {
      const char *cell = g_ptr_array_index (table->cells, first_cell + c);
      guint padding = widths[c] - width_of (cell);

      if (table->columns[c] == 'w')
        {
          append_wrapped (text, cell, margin);
          break;
        }

      append_spaces (text, table->columns[c] == 'r' ? padding : 0);
      g_string_append (text, cell);
      append_spaces (text, table->columns[c] == 'r' ? GAP : padding + GAP);
      margin += widths[c] + GAP;
    }

  while (text->len > 0 && text->str[text->len - 1] == ' ')
    g_string_truncate (text, text->len - 1);
  g_string_append_c (text, '\n');
}

char *
ps_table_to_string (const PsTable *table)
{
  g_autofree guint *widths = g_new0 (guint, table->n_columns);
  GString *text = g_string_new (NULL);

  for (guint i = 0; i < table->cells->len; i++)
    {
      guint width = width_of (g_ptr_array_index (table->cells, i));

      widths[i % table->n_columns] = MAX (widths[i % table->n_columns], width);
    }

  for (guint i = 0; i < table->cells->len; i += table->n_columns)
    append_row (text, table, i, widths);

  return g_string_free (text, FALSE);
}
