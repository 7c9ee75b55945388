#include "app/document/ps-table.h"

#include "engine/ps-text.h"

#include <string.h>

static void
row_free (gpointer data)
{
  PsRow *row = data;

  for (guint i = 0; i < row->n_cells; i++)
    g_free (row->cells[i]);
  g_free (row->hint);
  g_free (row);
}

static PsRow *
get_last_row (const PsTable *table)
{
  return table->rows->len > 0 ? g_ptr_array_index (table->rows, table->rows->len - 1) : NULL;
}

static void
add_list (PsTable *table, va_list cells)
{
  for (const char *text; (text = va_arg (cells, const char *)) != NULL;)
    ps_table_add (table, text);
}

PsTable *
ps_table_new (const char *columns, ...)
{
  PsTable *table = g_rc_box_new (PsTable);
  va_list headings;

  *table = (PsTable){ g_strdup (columns), (guint) strlen (columns),
                      g_ptr_array_new_with_free_func (row_free) };

  va_start (headings, columns);
  add_list (table, headings);
  va_end (headings);

  if (table->rows->len > 0)
    ps_table_style_row (table, PS_ROW_HEADER, NULL);

  return table;
}

PsTable *
ps_table_ref (const PsTable *table)
{
  return g_rc_box_acquire ((PsTable *) table);
}

static void
table_clear (gpointer data)
{
  PsTable *table = data;

  g_free (table->columns);
  g_ptr_array_unref (table->rows);
}

void
ps_table_free (PsTable *table)
{
  g_rc_box_release_full (table, table_clear);
}

void
ps_table_add (PsTable *table, const char *text)
{
  PsRow *row = get_last_row (table);

  if (row == NULL || row->n_cells == table->n_columns)
    {
      row = g_malloc0 (sizeof (PsRow) + (table->n_columns + 1) * sizeof (char *));
      g_ptr_array_add (table->rows, row);
    }

  row->cells[row->n_cells++] = g_strchomp (ps_text_printable (text));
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
  va_list cells;

  va_start (cells, table);
  add_list (table, cells);
  va_end (cells);

  while (get_last_row (table)->n_cells < table->n_columns)
    ps_table_add (table, "");
}

void
ps_table_style_row (PsTable *table, PsRowStyle style, const char *hint)
{
  PsRow *row = get_last_row (table);

  row->style = style;
  g_free (row->hint);
  row->hint = g_strdup (hint);
}

gboolean
ps_table_is_empty (const PsTable *table)
{
  return table->rows->len == 0
         || (table->rows->len == 1 && ps_table_get_row (table, 0)->style == PS_ROW_HEADER);
}
