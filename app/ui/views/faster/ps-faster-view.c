/* Faster: what the session's search found, and the recipe to edit by hand. During a search the last
 * results stay, dimmed, so that the page does not jump at each edit. */

#include "config.h"

#include "app/charts/ps-charts.h"
#include "app/document/ps-faster-sections.h"
#include "app/ui/views/faster/ps-faster-row.h"
#include "app/ui/views/ps-view-types.h"
#include "app/ui/widgets/ps-chart-view.h"
#include "app/ui/widgets/ps-facts.h"
#include "app/ui/widgets/ps-recipe-editor.h"
#include "app/ui/widgets/ps-ui.h"
#include "app/words/ps-offer-words.h"

#include <glib/gi18n.h>

G_DECLARE_FINAL_TYPE (PsFasterView, ps_faster_view, PS, FASTER_VIEW, PsView)

struct _PsFasterView
{
  PsView parent_instance;

  GtkLabel *conclusion;
  GtkWidget *stop;
  GtkWidget *start;
  GtkCheckButton *patches;
  GtkCheckButton *unasked;
  GtkWidget *results;
  PsChartView *chart;
  GtkListBox *candidates;
  GtkWidget *advice_box;
  GtkListBox *advice;
  GtkWidget *tried_box;
  PsFacts *tried;
  AdwBin *editor;

  PsOptimisation *found; /* that the lists show */
};

G_DEFINE_FINAL_TYPE (PsFasterView, ps_faster_view, PS_TYPE_VIEW)

static void
clear_list (GtkListBox *list)
{
  for (GtkListBoxRow *row; (row = gtk_list_box_get_row_at_index (list, 0)) != NULL;)
    gtk_list_box_remove (list, GTK_WIDGET (row));
}

static GtkWidget *
create_advice_row (const PsOptimisation *found, guint index)
{
  g_autofree char *text =
      ps_describe_advice (found, &g_array_index (found->advice, PsAdvice, index));
  GtkWidget *row = g_object_new (ADW_TYPE_ACTION_ROW, "use-markup", FALSE, "title", text, NULL);

  adw_action_row_add_suffix (ADW_ACTION_ROW (row),
                             g_object_new (GTK_TYPE_BUTTON, "name", "faster-try", "label",
                                           _ ("Try"), "valign", GTK_ALIGN_CENTER, "action-target",
                                           g_variant_new_uint32 (index), "action-name",
                                           "faster.try", NULL));
  return row;
}

static void
fill_lists (PsFasterView *self, PsSession *session, const PsOptimisation *found)
{
  g_autoptr (PsTable) tried = ps_table_of_tried (found);

  g_clear_pointer (&self->found, ps_optimisation_unref);
  self->found = ps_optimisation_ref (found);

  clear_list (self->candidates);
  for (guint i = 0; i < found->candidates->len; i++)
    gtk_list_box_append (self->candidates, ps_faster_row_new (session, i));
  gtk_widget_set_visible (GTK_WIDGET (self->candidates), found->candidates->len > 0);

  clear_list (self->advice);
  for (guint i = 0; i < found->advice->len; i++)
    gtk_list_box_append (self->advice, create_advice_row (found, i));
  gtk_widget_set_visible (self->advice_box, found->advice->len > 0);

  ps_facts_show_table (self->tried, tried);
  gtk_widget_set_visible (self->tried_box, found->candidates->len == 0);
}

static char *
describe_state (PsSession *session)
{
  switch (ps_session_get_search_state (session))
    {
    case PS_RUN_DONE:
      return ps_describe_offer (ps_session_get_optimisation (session),
                                ps_session_get_timing (session));
    case PS_RUN_FAILED:
      return g_strdup_printf (_ ("There is no search without a plan by PopLibs to start from. %s"),
                              ps_session_get_search_error (session)->message);
    case PS_RUN_STOPPED:
      return g_strdup (_ ("This layer has not been searched for a faster lowering."));
    default:
      return g_strdup (_ ("Looking for a faster lowering…"));
    }
}

static void
ps_faster_view_refresh (PsView *view, PsSession *session, PsViewChanges changes)
{
  PsFasterView *self = PS_FASTER_VIEW (view);

  if ((changes & PS_VIEW_SEARCH) == 0)
    return;

  const PsOptimisation *found = ps_session_get_optimisation (session);
  const PsRunState state = ps_session_get_search_state (session);
  const gboolean is_due = state == PS_RUN_WAITING || state == PS_RUN_RUNNING;
  g_autofree char *conclusion = describe_state (session);

  gtk_label_set_text (self->conclusion, conclusion);
  gtk_widget_set_visible (self->stop, is_due);
  gtk_widget_set_visible (self->start, state == PS_RUN_STOPPED);
  gtk_check_button_set_active (self->patches, ps_session_get_allows_patches (session));
  gtk_check_button_set_active (self->unasked, ps_session_get_searches_unasked (session));
  gtk_widget_set_visible (self->results, found != NULL || (is_due && self->found != NULL));
  gtk_widget_set_sensitive (self->results, found != NULL);
  if (found == NULL)
    return;

  const PsTiming *timing = ps_session_get_timing (session);
  const gboolean is_alone =
      found->candidates->len == 0 && ps_optimisation_find (found, &timing->plan->problem) != NULL;

  if (found != self->found)
    fill_lists (self, session, found);
  ps_chart_view_take_chart (self->chart, is_alone ? NULL : ps_faster_chart_new (found, timing));
}

static void
on_picked (PsFasterView *self, const PsChartTarget *target)
{
  GtkListBoxRow *row = gtk_list_box_get_row_at_index (self->candidates, (int) target->index);

  adw_expander_row_set_expanded (ADW_EXPANDER_ROW (row), TRUE);
  ps_ui_reveal (GTK_WIDGET (row));
}

static void
on_toggled (PsFasterView *self, GtkCheckButton *button)
{
  if (!ps_view_is_refreshing (self))
    (button == self->patches ? ps_session_set_allows_patches : ps_session_set_searches_unasked) (
        ps_view_get_session (self), gtk_check_button_get_active (button));
}

static void
on_start (GtkWidget *widget, const char *action, GVariant *parameter)
{
  ps_session_start_search (ps_view_get_session (widget));
}

static void
on_stop (GtkWidget *widget, const char *action, GVariant *parameter)
{
  ps_session_stop_search (ps_view_get_session (widget));
}

static void
on_try (GtkWidget *widget, const char *action, GVariant *parameter)
{
  PsSession *session = ps_view_get_session (widget);
  const PsOptimisation *found = ps_session_get_optimisation (session);
  const guint index = g_variant_get_uint32 (parameter);

  if (found != NULL && index < found->advice->len)
    ps_session_apply_found (session, &g_array_index (found->advice, PsAdvice, index).problem);
}

static void
ps_faster_view_finalize (GObject *object)
{
  g_clear_pointer (&PS_FASTER_VIEW (object)->found, ps_optimisation_unref);

  G_OBJECT_CLASS (ps_faster_view_parent_class)->finalize (object);
}

static void
ps_faster_view_class_init (PsFasterViewClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = ps_faster_view_finalize;
  PS_VIEW_CLASS (klass)->refresh = ps_faster_view_refresh;

  gtk_widget_class_install_action (widget_class, "faster.start", NULL, on_start);
  gtk_widget_class_install_action (widget_class, "faster.stop", NULL, on_stop);
  gtk_widget_class_install_action (widget_class, "faster.try", "u", on_try);

  ps_view_class_set_template (klass, "faster/ps-faster-view");
  gtk_widget_class_bind_template_child (widget_class, PsFasterView, conclusion);
  gtk_widget_class_bind_template_child (widget_class, PsFasterView, stop);
  gtk_widget_class_bind_template_child (widget_class, PsFasterView, start);
  gtk_widget_class_bind_template_child (widget_class, PsFasterView, patches);
  gtk_widget_class_bind_template_child (widget_class, PsFasterView, unasked);
  gtk_widget_class_bind_template_child (widget_class, PsFasterView, results);
  gtk_widget_class_bind_template_child (widget_class, PsFasterView, chart);
  gtk_widget_class_bind_template_child (widget_class, PsFasterView, candidates);
  gtk_widget_class_bind_template_child (widget_class, PsFasterView, advice_box);
  gtk_widget_class_bind_template_child (widget_class, PsFasterView, advice);
  gtk_widget_class_bind_template_child (widget_class, PsFasterView, tried_box);
  gtk_widget_class_bind_template_child (widget_class, PsFasterView, tried);
  gtk_widget_class_bind_template_child (widget_class, PsFasterView, editor);
  gtk_widget_class_bind_template_callback (widget_class, on_picked);
  gtk_widget_class_bind_template_callback (widget_class, on_toggled);
}

static void
ps_faster_view_init (PsFasterView *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

GtkWidget *
ps_faster_view_new (PsSession *session)
{
  GtkWidget *view = ps_view_new (ps_faster_view_get_type (), session);
  GtkWidget *editor = ps_recipe_editor_new (session);

  gtk_widget_set_name (editor, "faster-recipe");
  adw_bin_set_child (PS_FASTER_VIEW (view)->editor, editor);
  return view;
}
