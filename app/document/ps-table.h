/* A table of plain text, for the terminal, the reports and the window to show in their own ways. */

#pragma once

#include <glib.h>

typedef enum
{
  PS_ROW_PLAIN,
  PS_ROW_HEADER,
  PS_ROW_MARKED, /* the one chosen, or a total */
  PS_ROW_MUTED,
  PS_ROW_WARNING,
} PsRowStyle;

typedef struct
{
  PsRowStyle style;
  char *hint; /* for a tooltip, or NULL */
  guint n_cells;
  char *cells[]; /* one for each column, then NULL */
} PsRow;

typedef struct
{
  char *columns; /* a letter each: l for a label, r for a figure, w for text that wraps */
  guint n_columns;
  GPtrArray *rows; /* of PsRow */
} PsTable;

/* The headings end with NULL. If there are any, the first row is the header, and more may be added
 * to it as cells. */
PsTable *ps_table_new (const char *columns, ...) G_GNUC_NULL_TERMINATED;
/* Each reference is freed in turn. */
PsTable *ps_table_ref (const PsTable *table);
void ps_table_free (PsTable *table);

/* Cells fill rows from left to right. Control characters are made harmless. */
void ps_table_add (PsTable *table, const char *text);
void ps_table_take (PsTable *table, char *text);
void ps_table_addf (PsTable *table, const char *format, ...) G_GNUC_PRINTF (2, 3);
/* Adds cells, then leaves the rest of their row empty. */
void ps_table_add_row (PsTable *table, ...) G_GNUC_NULL_TERMINATED;

/* Of the row that has the last cell. `hint` may be NULL. */
void ps_table_style_row (PsTable *table, PsRowStyle style, const char *hint);

/* Whether it has no rows besides a header. */
gboolean ps_table_is_empty (const PsTable *table);

static inline const PsRow *
ps_table_get_row (const PsTable *table, guint row)
{
  return g_ptr_array_index (table->rows, row);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (PsTable, ps_table_free)
