/* A few rows of text: a name, then values aligned to the right. It keeps its labels from one
 * filling to the next, so refilling at each selection costs little. */

#pragma once

#include "app/document/ps-table.h"

#include <gtk/gtk.h>

#define PS_TYPE_FACTS (ps_facts_get_type ())
G_DECLARE_FINAL_TYPE (PsFacts, ps_facts, PS, FACTS, GtkGrid)

/* The rows added since the last call replace those that were there. */
void ps_facts_finish (PsFacts *self);

/* All is plain text. `tooltip` may be NULL. */
void ps_facts_add (PsFacts *self, const char *name, const char *value, const char *tooltip);
/* `cells` ends with NULL. `style` is a CSS class for the whole row, or NULL. */
void ps_facts_add_row (PsFacts *self, const char *const *cells, const char *tooltip,
                       const char *style);

/* Adds its rows and finishes. Remarks beside the figures are aligned to the left. */
void ps_facts_show_table (PsFacts *self, const PsTable *table);
