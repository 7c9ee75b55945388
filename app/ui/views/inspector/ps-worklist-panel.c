/* The selected tile's workers, and one worker's entries in the user's coordinates. A worklist can
 * have a million entries, so the list's model is only their number and rows are worded as they
 * come into view. */

#include "config.h"

#include "app/charts/ps-charts.h"
#include "app/ui/views/inspector/ps-inspector-panels.h"
#include "app/ui/widgets/ps-chart-view.h"
#include "app/ui/widgets/ps-ui.h"
#include "app/words/ps-glossary.h"
#include "app/words/ps-tile-words.h"

#include <glib/gi18n.h>

G_DECLARE_FINAL_TYPE (PsCountModel, ps_count_model, PS, COUNT_MODEL, GObject)

struct _PsCountModel
{
  GObject parent_instance;

  guint n_items;
};

static GType
count_model_get_item_type (GListModel *model)
{
  return G_TYPE_OBJECT;
}

static guint
count_model_get_n_items (GListModel *model)
{
  return PS_COUNT_MODEL (model)->n_items;
}

static gpointer
count_model_get_item (GListModel *model, guint position)
{
  return position < PS_COUNT_MODEL (model)->n_items ? g_object_new (G_TYPE_OBJECT, NULL) : NULL;
}

static void
count_model_iface_init (GListModelInterface *iface)
{
  iface->get_item_type = count_model_get_item_type;
  iface->get_n_items = count_model_get_n_items;
  iface->get_item = count_model_get_item;
}

G_DEFINE_FINAL_TYPE_WITH_CODE (PsCountModel, ps_count_model, G_TYPE_OBJECT,
                               G_IMPLEMENT_INTERFACE (G_TYPE_LIST_MODEL, count_model_iface_init))

static void
ps_count_model_class_init (PsCountModelClass *klass)
{
}

static void
ps_count_model_init (PsCountModel *self)
{
}

static void
count_model_resize (PsCountModel *self, guint n_items)
{
  guint kept = MIN (self->n_items, n_items);
  guint removed = self->n_items - kept;

  self->n_items = n_items;
  g_list_model_items_changed (G_LIST_MODEL (self), kept, removed, n_items - kept);
}

struct _PsWorklistPanel
{
  PsView parent_instance;

  AdwStatusPage *status;
  PsChartView *workers;
  GtkLabel *title;
  GtkWidget *entries;
  GtkSingleSelection *selection;

  PsCountModel *model;
  GPtrArray *rows;        /* the GtkListItems that are bound */
  const PsVertex *vertex; /* NULL unless there is a worklist to show */
  PsRange range;
  PsElementRecord *element;
};

G_DEFINE_FINAL_TYPE (PsWorklistPanel, ps_worklist_panel, PS_TYPE_VIEW)

char *
ps_entry_describe (const PsPlan *plan, const PsVertex *vertex, guint32 entry)
{
  PsEntryRecord record = ps_inspect_entry (plan, vertex, entry);
  const PsWord in = ps_word_entry_elements (plan, vertex, &record, PS_OPERAND_IN);
  const PsWord out = ps_word_entry_elements (plan, vertex, &record, PS_OPERAND_OUT);
  PsWord place =
      ps_word_printf (ngettext ("Entry %u: row %u, kernel position %s, %s tap",
                                "Entry %u: row %u, kernel position %s, %s taps", record.n_taps),
                      entry, record.row, ps_word_count (record.kernel_index).str,
                      ps_word_count (record.n_taps).str);

  return g_strdup_printf ("%s\n%s → %s", place.str, in.str, out.str);
}

static gboolean
adds_to_element (PsWorklistPanel *self, guint32 entry)
{
  for (guint i = 0; self->element != NULL && i < self->element->entries->len; i++)
    if (g_array_index (self->element->entries, guint32, i) == entry)
      return TRUE;

  return FALSE;
}

static void
fill_row (gpointer row, gpointer user_data)
{
  PsWorklistPanel *self = user_data;
  GtkWidget *label = gtk_list_item_get_child (row);
  guint position = gtk_list_item_get_position (row);
  guint32 entry = self->range.first + position;

  if (self->vertex == NULL || position >= self->range.count)
    return;

  const PsWorkEntry *stored = &ps_vertex_state_get_worklist (self->vertex->state)->entries[entry];
  g_autofree char *text =
      ps_entry_describe (ps_session_get_plan (ps_view_get_session (self)), self->vertex, entry);
  g_autofree char *tooltip = g_strdup_printf (
      _ ("As stored: output offset %s, input offset %s, taps less one %s. The vertex repeats the "
         "entry for each of its channels; the first is shown."),
      ps_word_count (stored->out_offset).str, ps_word_integer (stored->in_offset).str,
      ps_word_count (stored->count_m1).str);

  ps_label_show_text (GTK_LABEL (label), text);
  ps_widget_update_tooltip (label, tooltip);
  ps_ui_set_class (label, "contributes", adds_to_element (self, entry));
}

static void
on_setup (PsWorklistPanel *self, GtkListItem *row)
{
  gtk_list_item_set_child (
      row, g_object_new (GTK_TYPE_LABEL, "xalign", 0.0, "ellipsize", PANGO_ELLIPSIZE_END,
                         "css-classes", (const char *[]){ "caption", "numeric", NULL }, NULL));
}

static void
on_bind (PsWorklistPanel *self, GtkListItem *row)
{
  g_ptr_array_add (self->rows, row);
  fill_row (row, self);
}

static void
on_unbind (PsWorklistPanel *self, GtkListItem *row)
{
  g_ptr_array_remove_fast (self->rows, row);
}

static void
on_entry_selected (PsWorklistPanel *self)
{
  PsSession *session = ps_view_get_session (self);
  guint position = gtk_single_selection_get_selected (self->selection);

  if (self->vertex == NULL || ps_view_is_refreshing (self) || position >= self->range.count)
    return;

  PsSelection selection = *ps_session_get_selection (session);

  ps_selection_select_entry (&selection, ps_session_get_plan (session),
                             self->range.first + position);
  ps_session_set_selection (session, &selection);
}

static void
show_absence (PsWorklistPanel *self, const PsVertex *vertex)
{
  g_autofree char *text =
      vertex == NULL
          ? g_markup_escape_text (_ ("This tile is idle in this step."), -1)
          : g_markup_printf_escaped (_ ("%s loops over its elements and needs no list of them. "
                                        "The stepper can still run it."),
                                     ps_codelet_to_string (vertex->codelet));

  adw_status_page_set_description (self->status, text);
}

static void
show_entries (PsWorklistPanel *self, PsSession *session)
{
  const PsSelection *selection = ps_session_get_selection (session);
  guint worker = selection->worker != PS_NONE ? selection->worker : 0;
  guint position = GTK_INVALID_LIST_POSITION;

  self->range = ps_inspect_worker_entries (self->vertex, worker);
  self->element = ps_selected_element_record_new (session);
  if (selection->entry != PS_NONE)
    position = selection->entry - self->range.first;

  ps_label_show_text (
      self->title,
      ps_word_printf (ngettext ("Worker %u: %s entry", "Worker %u: %s entries", self->range.count),
                      worker, ps_word_count (self->range.count).str)
          .str);
  count_model_resize (self->model, self->range.count);
  g_ptr_array_foreach (self->rows, fill_row, self);
  gtk_single_selection_set_selected (self->selection, position);
  if (position != GTK_INVALID_LIST_POSITION)
    gtk_widget_activate_action (self->entries, "list.scroll-to-item", "u", position);
}

static void
ps_worklist_panel_refresh (PsView *view, PsSession *session, PsViewChanges changes)
{
  PsWorklistPanel *self = PS_WORKLIST_PANEL (view);
  const PsPlan *plan = ps_session_get_plan (session);
  const PsSelection *selection = ps_session_get_selection (session);
  const PsVertex *vertex = ps_selection_get_vertex (selection, plan);
  const PsVertex *shown = self->vertex;

  if ((changes & PS_VIEW_SELECTION) == 0)
    return;

  g_clear_pointer (&self->element, ps_element_record_free);
  self->vertex = vertex != NULL && ps_inspect_has_worklist (vertex) ? vertex : NULL;
  gtk_widget_set_visible (GTK_WIDGET (self->status), self->vertex == NULL);
  if (self->vertex == NULL)
    {
      show_absence (self, vertex);
      return;
    }

  if (self->vertex != shown)
    ps_chart_view_take_chart (
        self->workers,
        ps_workers_chart_new (plan, ps_selection_get_step (selection, plan), selection->tile));
  show_entries (self, session);
}

static void
ps_worklist_panel_expire (PsView *view)
{
  PsWorklistPanel *self = PS_WORKLIST_PANEL (view);

  self->vertex = NULL;
  g_clear_pointer (&self->element, ps_element_record_free);
}

static void
ps_worklist_panel_finalize (GObject *object)
{
  g_object_unref (PS_WORKLIST_PANEL (object)->model);
  g_ptr_array_unref (PS_WORKLIST_PANEL (object)->rows);

  G_OBJECT_CLASS (ps_worklist_panel_parent_class)->finalize (object);
}

static void
ps_worklist_panel_class_init (PsWorklistPanelClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = ps_worklist_panel_finalize;
  PS_VIEW_CLASS (klass)->refresh = ps_worklist_panel_refresh;
  PS_VIEW_CLASS (klass)->expire = ps_worklist_panel_expire;

  ps_view_class_set_template (klass, "inspector/ps-worklist-panel");
  gtk_widget_class_bind_template_child (widget_class, PsWorklistPanel, status);
  gtk_widget_class_bind_template_child (widget_class, PsWorklistPanel, workers);
  gtk_widget_class_bind_template_child (widget_class, PsWorklistPanel, title);
  gtk_widget_class_bind_template_child (widget_class, PsWorklistPanel, entries);
  gtk_widget_class_bind_template_child (widget_class, PsWorklistPanel, selection);
  gtk_widget_class_bind_template_callback (widget_class, on_setup);
  gtk_widget_class_bind_template_callback (widget_class, on_bind);
  gtk_widget_class_bind_template_callback (widget_class, on_unbind);
  gtk_widget_class_bind_template_callback (widget_class, on_entry_selected);
}

static void
ps_worklist_panel_init (PsWorklistPanel *self)
{
  self->model = g_object_new (ps_count_model_get_type (), NULL);
  self->rows = g_ptr_array_new ();

  gtk_widget_init_template (GTK_WIDGET (self));
  gtk_single_selection_set_model (self->selection, G_LIST_MODEL (self->model));
  gtk_widget_set_tooltip_text (GTK_WIDGET (self->title),
                               ps_glossary_get_definition (PS_GLOSSARY_WORKLIST));
}
