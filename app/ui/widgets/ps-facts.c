/* Takes rows of strings and shows them in a grid, changing only the labels whose text differs. */

#include "config.h"

#include "app/ui/widgets/ps-facts.h"

#include "app/ui/widgets/ps-view.h"

struct _PsFacts
{
  GtkGrid parent_instance;

  int n_rows;
};

G_DEFINE_FINAL_TYPE (PsFacts, ps_facts, GTK_TYPE_GRID)

static GtkWidget *
ensure_cell (PsFacts *self, int column, int row)
{
  GtkWidget *label = gtk_grid_get_child_at (GTK_GRID (self), column, row);

  if (label == NULL)
    {
      label = g_object_new (GTK_TYPE_LABEL, "wrap", TRUE, "wrap-mode", PANGO_WRAP_WORD, "yalign",
                            0.0, "hexpand", column > 0, NULL);
      gtk_grid_attach (GTK_GRID (self), label, column, row, 1, 1);
    }

  return label;
}

static void
align_cell (GtkLabel *label, gboolean is_figure)
{
  gtk_label_set_xalign (label, is_figure ? 1 : 0);
  gtk_label_set_justify (label, is_figure ? GTK_JUSTIFY_RIGHT : GTK_JUSTIFY_LEFT);
}

static void
hide_cells (PsFacts *self, int first_column, int row)
{
  GtkWidget *label = NULL;

  for (int column = first_column;
       (label = gtk_grid_get_child_at (GTK_GRID (self), column, row)) != NULL; column++)
    gtk_widget_set_visible (label, FALSE);
}

void
ps_facts_finish (PsFacts *self)
{
  for (int row = self->n_rows; gtk_grid_get_child_at (GTK_GRID (self), 0, row) != NULL; row++)
    hide_cells (self, 0, row);
  self->n_rows = 0;
}

/* `columns` is as in PsTable, or NULL for a name and its figures. */
static void
add_row (PsFacts *self, const char *const *cells, const char *columns, const char *tooltip,
         const char *style)
{
  int column = 0;

  for (; cells[column] != NULL; column++)
    {
      GtkWidget *label = ensure_cell (self, column, self->n_rows);
      const char *classes[] = { column == 0 ? "name" : "numeric", style, NULL };
      g_auto (GStrv) old_classes = gtk_widget_get_css_classes (label);

      if (!g_str_equal (gtk_label_get_text (GTK_LABEL (label)), cells[column]))
        gtk_label_set_text (GTK_LABEL (label), cells[column]);
      if (g_strv_length (old_classes) != (style != NULL ? 2 : 1)
          || (style != NULL && !gtk_widget_has_css_class (label, style)))
        gtk_widget_set_css_classes (label, classes);
      align_cell (GTK_LABEL (label), column > 0 && (columns == NULL || columns[column] == 'r'));
      ps_widget_update_tooltip (label, tooltip);
      gtk_widget_set_visible (label, TRUE);
    }

  hide_cells (self, column, self->n_rows++);
}

void
ps_facts_add_row (PsFacts *self, const char *const *cells, const char *tooltip, const char *style)
{
  add_row (self, cells, NULL, tooltip, style);
}

void
ps_facts_add (PsFacts *self, const char *name, const char *value, const char *tooltip)
{
  ps_facts_add_row (self, (const char *[]){ name, value, NULL }, tooltip, NULL);
}

void
ps_facts_show_table (PsFacts *self, const PsTable *table)
{
  static const char *const styles[] = {
    [PS_ROW_PLAIN] = NULL,        [PS_ROW_HEADER] = "dim-label", [PS_ROW_MARKED] = "heading",
    [PS_ROW_MUTED] = "dim-label", [PS_ROW_WARNING] = "warning",
  };

  for (guint r = 0; r < table->rows->len; r++)
    {
      const PsRow *row = ps_table_get_row (table, r);

      /* A name and one value fill the line from both ends, whatever the value is. */
      add_row (self, (const char *const *) row->cells, table->n_columns > 2 ? table->columns : NULL,
               row->hint, styles[row->style]);
    }
  ps_facts_finish (self);
}

static void
ps_facts_class_init (PsFactsClass *klass)
{
  gtk_widget_class_set_css_name (GTK_WIDGET_CLASS (klass), "facts");
}

static void
ps_facts_init (PsFacts *self)
{
  g_object_set (self, "column-spacing", 12, "row-spacing", 3, NULL);

  /* GTK 4.8 remembers that a container which began empty has no text to wrap. */
  ensure_cell (self, 0, 0);
}
