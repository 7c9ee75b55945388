/* Text in aligned columns for a terminal. Widths allow for wide and combining characters, and
 * control characters in a cell are made harmless. */

#pragma once

#include <glib.h>

typedef struct PsTable PsTable;

/* `columns` has a letter for each: 'l' or 'r' aligns it, and a last 'w' wraps long text. */
PsTable *ps_table_new (const char *columns, guint indent);
void ps_table_free (PsTable *table);

/* Cells fill rows from left to right. A heading is a row like any other. */
void ps_table_add (PsTable *table, const char *text);
void ps_table_take (PsTable *table, char *text);
void ps_table_addf (PsTable *table, const char *format, ...) G_GNUC_PRINTF (2, 3);

/* Adds cells, then leaves the rest of their row empty. */
void ps_table_add_row (PsTable *table, ...) G_GNUC_NULL_TERMINATED;

char *ps_table_to_string (const PsTable *table);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (PsTable, ps_table_free)
