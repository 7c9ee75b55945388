/* The inspector: which tile, step and element are selected, above pages on that tile. */

#include "config.h"

#include "app/ui/views/inspector/ps-inspector-panels.h"
#include "app/ui/views/ps-view-actions.h"
#include "app/ui/views/ps-views.h"
#include "app/words/ps-timing-words.h"
#include "app/words/ps-trace-words.h"

#include <glib/gi18n.h>

#define MAX_LISTED_ENTRIES 9

G_DECLARE_FINAL_TYPE (PsInspector, ps_inspector, PS, INSPECTOR, PsView)

struct _PsInspector
{
  PsView parent_instance;

  GtkWidget *status;
  GtkWidget *tile_box;
  GtkSpinButton *tile;
  GtkDropDown *step;
  GtkWidget *element_card;
  GtkLabel *element_title;
  GtkLabel *element_text;
  GtkWidget *switcher;
  GtkStack *pages;
};

G_DEFINE_FINAL_TYPE (PsInspector, ps_inspector, PS_TYPE_VIEW)

PsElementRecord *
ps_selected_element_record_new (PsSession *session)
{
  const PsPlan *plan = ps_session_get_plan (session);
  const PsSelection *selection = ps_session_get_selection (session);
  PsElement element;

  if (!ps_selection_get_result_element (selection, plan, &element))
    return NULL;

  return ps_element_record_new (plan, ps_selection_get_step (selection, plan), &element);
}

/* The steps of the pass that have vertices, as guint32. */
static GArray *
list_steps (PsSession *session)
{
  const PsPlan *plan = ps_session_get_plan (session);
  const PsPass *pass = &plan->passes[ps_session_get_pass (session)];
  GArray *steps = g_array_new (FALSE, FALSE, sizeof (guint32));

  for (guint32 step = plan->program.passes[pass->id].steps.first;
       step
       < plan->program.passes[pass->id].steps.first + plan->program.passes[pass->id].steps.count;
       step++)
    if (plan->program.steps[step].vertices.count > 0 || step == pass->lead_step)
      g_array_append_val (steps, step);

  return steps;
}

static void
show_steps (PsInspector *self, PsSession *session)
{
  const PsPlan *plan = ps_session_get_plan (session);
  g_autoptr (GArray) steps = list_steps (session);
  g_auto (GStrv) labels = g_new0 (char *, steps->len + 1);
  guint selected = 0;

  for (guint i = 0; i < steps->len; i++)
    {
      guint32 step = g_array_index (steps, guint32, i);

      labels[i] =
          plan->recipe.n_steps == 1
              ? g_strdup (ps_step_get_label (&plan->program, step))
              /* Translators: the number of a recipe's step, and a codelet. */
              : g_strdup_printf (_ ("Step %u: %s"), plan->program.steps[step].recipe_step + 1,
                                 ps_step_get_label (&plan->program, step));
      if (step == ps_selection_get_step (ps_session_get_selection (session), plan))
        selected = i;
    }

  ps_drop_down_set_choices (self->step, (const char *const *) labels);
  gtk_drop_down_set_selected (self->step, selected);
  gtk_widget_set_visible (GTK_WIDGET (self->step), steps->len > 1);
}

static char *
describe_entries (const GArray *entries)
{
  GString *text = g_string_new (NULL);
  guint32 first = g_array_index (entries, guint32, 0);
  guint32 last = g_array_index (entries, guint32, entries->len - 1);

  if (entries->len > 2 && last - first + 1 == entries->len)
    g_string_printf (text, "%u–%u", first, last);
  else
    for (guint i = 0; i < entries->len; i++)
      if (i + 1 < MAX_LISTED_ENTRIES || i + 1 == entries->len)
        g_string_append_printf (text, "%s%u", i > 0 ? ", " : "",
                                g_array_index (entries, guint32, i));
      else if (i + 1 == MAX_LISTED_ENTRIES)
        g_string_append (text, ", …");

  return g_string_free (text, FALSE);
}

static char *
describe_element (PsSession *session)
{
  guint32 tile = ps_session_get_selection (session)->tile;
  g_autoptr (PsElementRecord) record = ps_selected_element_record_new (session);

  if (record == NULL)
    return tile != PS_NONE ? g_strdup_printf (_ ("Read by tile %u."), tile)
                           : g_strdup (_ ("No vertex reads it: no window covers it."));
  if (record->vertex == NULL)
    return g_strdup (_ ("No vertex writes it: it has no taps, so it stays 0."));
  if (record->entries->len == 0)
    return g_strdup_printf (_ ("Written by tile %u, with no worklist entry."),
                            record->vertex->tile);

  g_autofree char *entries = describe_entries (record->entries);

  return g_strdup_printf (ngettext ("Computed by tile %u, worker %u, in entry %s.",
                                    "Computed by tile %u, worker %u, in entries %s.",
                                    record->entries->len),
                          record->vertex->tile, record->worker, entries);
}

/* A line for each stage of a recipe that the element passes through. */
static char *
describe_trace (const PsPlan *plan, const PsSelection *selection)
{
  g_autoptr (PsTrace) trace =
      ps_trace_new (plan, selection->pass, selection->tensor, &selection->element);
  GString *text = g_string_new (NULL);

  for (guint i = 0; i < trace->n_stages; i++)
    {
      g_autofree char *line = ps_describe_trace_stage (plan, &trace->stages[i]);

      g_string_append_printf (text, "%s%s", i > 0 ? "\n" : "", line);
    }

  return g_string_free (text, FALSE);
}

static void
ps_inspector_refresh (PsView *view, PsSession *session, PsViewChanges changes)
{
  PsInspector *self = PS_INSPECTOR (view);
  const PsPlan *plan = ps_session_get_plan (session);
  const PsSelection *selection = ps_session_get_selection (session);
  gboolean has_tile = selection->tile != PS_NONE;

  if (changes & PS_VIEW_SCOPE)
    {
      gtk_spin_button_set_range (self->tile, 0, plan->program.n_tiles - 1);
      show_steps (self, session);
    }
  if ((changes & PS_VIEW_SELECTION) == 0)
    return;

  gtk_widget_set_visible (self->switcher, has_tile);
  gtk_widget_set_visible (self->status, !has_tile && !selection->has_element);
  gtk_widget_set_visible (self->tile_box, has_tile);
  gtk_widget_set_visible (self->element_card, selection->has_element);
  if (has_tile)
    gtk_spin_button_set_value (self->tile, selection->tile);

  if (selection->has_element)
    {
      g_autofree char *text =
          plan->recipe.n_steps > 1 ? describe_trace (plan, selection) : describe_element (session);

      ps_label_show_text (
          self->element_title,
          ps_word_tensor_element (plan, selection->tensor, &selection->element).str);
      ps_label_show_text (self->element_text, text);
    }
}

static void
on_tile_changed (PsInspector *self)
{
  PsSession *session = ps_view_get_session (self);

  if (session == NULL || ps_view_is_refreshing (self))
    return;

  PsSelection selection = *ps_session_get_selection (session);

  ps_selection_select_tile (&selection, gtk_spin_button_get_value_as_int (self->tile));
  ps_session_set_selection (session, &selection);
}

static void
on_step_changed (PsInspector *self)
{
  PsSession *session = ps_view_get_session (self);

  if (session == NULL || ps_view_is_refreshing (self))
    return;

  g_autoptr (GArray) steps = list_steps (session);
  guint32 step = g_array_index (steps, guint32, gtk_drop_down_get_selected (self->step));
  PsSelection selection = *ps_session_get_selection (session);

  ps_selection_follow_to_step (&selection, ps_session_get_plan (session), step);
  ps_session_set_selection (session, &selection);
}

static void
on_view_requested (PsInspector *self, const char *id, PsSession *session)
{
  const char *page = ps_inspect_take_page (session);

  if (page != NULL)
    gtk_stack_set_visible_child_name (self->pages, page);
}

static void
on_slowest (GtkWidget *widget, const char *action, GVariant *parameter)
{
  ps_inspect_slowest_tile (ps_view_get_session (widget));
}

static void
ps_inspector_class_init (PsInspectorClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  PS_VIEW_CLASS (klass)->refresh = ps_inspector_refresh;

  gtk_widget_class_install_action (widget_class, "inspector.slowest", NULL, on_slowest);

  g_type_ensure (PS_TYPE_STEPPER_PANEL);
  g_type_ensure (PS_TYPE_TILE_PANEL);
  g_type_ensure (PS_TYPE_WORKLIST_PANEL);
  ps_view_class_set_template (klass, "inspector/ps-inspector");
  gtk_widget_class_bind_template_child (widget_class, PsInspector, status);
  gtk_widget_class_bind_template_child (widget_class, PsInspector, tile_box);
  gtk_widget_class_bind_template_child (widget_class, PsInspector, tile);
  gtk_widget_class_bind_template_child (widget_class, PsInspector, step);
  gtk_widget_class_bind_template_child (widget_class, PsInspector, element_card);
  gtk_widget_class_bind_template_child (widget_class, PsInspector, element_title);
  gtk_widget_class_bind_template_child (widget_class, PsInspector, element_text);
  gtk_widget_class_bind_template_child (widget_class, PsInspector, switcher);
  gtk_widget_class_bind_template_child (widget_class, PsInspector, pages);
  gtk_widget_class_bind_template_callback (widget_class, on_tile_changed);
  gtk_widget_class_bind_template_callback (widget_class, on_step_changed);
}

static void
ps_inspector_init (PsInspector *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

GtkWidget *
ps_inspector_new (PsSession *session)
{
  GtkWidget *self = ps_view_new (ps_inspector_get_type (), session);

  g_signal_connect_swapped (session, "view-requested", G_CALLBACK (on_view_requested), self);
  return self;
}
