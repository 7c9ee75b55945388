#include "config.h"

#include "app/ui/widgets/ps-document-window.h"

#include "app/ui/widgets/ps-ui.h"

#include <adwaita.h>

typedef struct
{
  PsDocument document;
  GtkWindow *window;
  GtkBox *page;
} WindowDocument;

static void
add_text (PsDocument *document, PsTextKind kind, const char *text)
{
  GtkBox *page = ((WindowDocument *) document)->page;
  GtkWidget *label = ps_ui_paragraph_new (text, ps_text_kind_is_heading (kind) ? "heading"
                                                : kind == PS_TEXT_LEAD         ? "title-4"
                                                : kind == PS_TEXT_CODE         ? "monospace"
                                                                               : NULL);

  /* What a terminal prints last is what a window shows first. */
  if (kind == PS_TEXT_LEAD)
    gtk_box_prepend (page, label);
  else
    gtk_box_append (page, label);
}

static GtkWidget *
create_cell (const PsRow *row, const char *text, char kind)
{
  GtkWidget *label = g_object_new (GTK_TYPE_LABEL, "label", text, "xalign", kind == 'r' ? 1.0 : 0.0,
                                   "yalign", 0.0, "wrap", kind != 'r', "wrap-mode",
                                   PANGO_WRAP_WORD_CHAR, "hexpand", kind == 'w', NULL);

  if (kind != 'r')
    gtk_label_set_width_chars (GTK_LABEL (label), 12);
  ps_ui_set_class (label, "numeric", kind == 'r');
  ps_ui_set_class (label, "dim-label", row->style == PS_ROW_HEADER);
  return label;
}

static void
add_table (PsDocument *document, const PsTable *table)
{
  GtkGrid *grid = g_object_new (GTK_TYPE_GRID, "column-spacing", 14, "row-spacing", 4, NULL);

  for (guint r = 0; r < table->rows->len; r++)
    {
      const PsRow *row = ps_table_get_row (table, r);

      for (guint c = 0; c < row->n_cells; c++)
        gtk_grid_attach (grid, create_cell (row, row->cells[c], table->columns[c]), (int) c,
                         (int) r, 1, 1);
    }
  gtk_box_append (((WindowDocument *) document)->page, GTK_WIDGET (grid));
}

static void
add_notice (PsDocument *document, PsSeverity severity, const char *title, const char *text)
{
  add_text (document, PS_TEXT_SUBSECTION, title);
  add_text (document, PS_TEXT_BODY, text);
}

static gboolean
flush (PsDocument *document, gboolean is_last, GError **error)
{
  gtk_window_present (((WindowDocument *) document)->window);
  return TRUE;
}

static void
free_document (PsDocument *document)
{
  g_free (document);
}

PsDocument *
ps_window_document_new (gpointer widget, const char *title)
{
  WindowDocument *self = g_new (WindowDocument, 1);
  g_autoptr (GtkBuilder) builder =
      gtk_builder_new_from_resource (PS_RESOURCE_PATH "/widgets/ps-document-window.ui");

  *self = (WindowDocument){
    { add_text, add_table, add_notice, NULL, flush, free_document },
    GTK_WINDOW (gtk_builder_get_object (builder, "window")),
    GTK_BOX (gtk_builder_get_object (builder, "page")),
  };
  gtk_window_set_title (self->window, title);
  gtk_window_set_transient_for (self->window, GTK_WINDOW (gtk_widget_get_root (widget)));
  return &self->document;
}
