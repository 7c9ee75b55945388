#include "app/ui/lessons/ps-glossary-dialog.h"

#include "app/ui/widgets/ps-ui.h"
#include "app/words/ps-glossary.h"

struct _PsGlossaryDialog
{
  AdwWindow parent_instance;

  GtkSearchEntry *search;
  GtkListBox *terms;
};

G_DEFINE_FINAL_TYPE (PsGlossaryDialog, ps_glossary_dialog, ADW_TYPE_WINDOW)

static gboolean
matches_search (GtkListBoxRow *row, gpointer user_data)
{
  PsGlossaryDialog *self = user_data;
  g_autofree char *text = g_strjoin (" ", adw_preferences_row_get_title (ADW_PREFERENCES_ROW (row)),
                                     adw_action_row_get_subtitle (ADW_ACTION_ROW (row)), NULL);

  return g_str_match_string (gtk_editable_get_text (GTK_EDITABLE (self->search)), text, TRUE);
}

/* The terms that match come before those whose definitions only mention the search. */
static int
compare_terms (GtkListBoxRow *a, GtkListBoxRow *b, gpointer user_data)
{
  const char *search =
      gtk_editable_get_text (GTK_EDITABLE (PS_GLOSSARY_DIALOG (user_data)->search));
  const char *first = adw_preferences_row_get_title (ADW_PREFERENCES_ROW (a));
  const char *second = adw_preferences_row_get_title (ADW_PREFERENCES_ROW (b));
  const int order =
      g_str_match_string (search, second, TRUE) - g_str_match_string (search, first, TRUE);

  return order != 0 ? order : g_utf8_collate (first, second);
}

static void
ps_glossary_dialog_class_init (PsGlossaryDialogClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_Escape, 0, "window.close", NULL);
  gtk_widget_class_set_template_from_resource (widget_class,
                                               PS_RESOURCE_PATH "/lessons/ps-glossary-dialog.ui");
  gtk_widget_class_bind_template_child (widget_class, PsGlossaryDialog, search);
  gtk_widget_class_bind_template_child (widget_class, PsGlossaryDialog, terms);
  gtk_widget_class_bind_template_callback (widget_class, gtk_list_box_invalidate_filter);
  gtk_widget_class_bind_template_callback (widget_class, gtk_window_close);
}

static void
ps_glossary_dialog_init (PsGlossaryDialog *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  gtk_list_box_set_filter_func (self->terms, matches_search, self, NULL);
  gtk_list_box_set_sort_func (self->terms, compare_terms, self, NULL);
  g_signal_connect_object (self->search, "changed", G_CALLBACK (gtk_list_box_invalidate_sort),
                           self->terms, G_CONNECT_SWAPPED);

  for (PsGlossaryId id = 0; id < PS_N_GLOSSARY_IDS; id++)
    {
      g_autofree char *term = g_markup_escape_text (ps_glossary_get_term (id), -1);
      g_autofree char *definition = g_markup_escape_text (ps_glossary_get_definition (id), -1);

      gtk_list_box_append (self->terms, g_object_new (ADW_TYPE_ACTION_ROW, "title", term,
                                                      "subtitle", definition, NULL));
    }
}

static PsGlossaryDialog *
find_open (GtkWindow *parent)
{
  g_autoptr (GList) windows = gtk_window_list_toplevels ();

  for (GList *link = windows; link != NULL; link = link->next)
    if (PS_IS_GLOSSARY_DIALOG (link->data) && gtk_window_get_transient_for (link->data) == parent)
      return link->data;

  return NULL;
}

PsGlossaryDialog *
ps_glossary_dialog_present (GtkWindow *parent)
{
  PsGlossaryDialog *self = find_open (parent);

  if (self == NULL)
    self = g_object_new (PS_TYPE_GLOSSARY_DIALOG, "transient-for", parent, NULL);
  gtk_window_present (GTK_WINDOW (self));

  return self;
}
