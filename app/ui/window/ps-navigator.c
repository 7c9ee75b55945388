/* Every button here is `win.view` with a view's id. A question's is that of its last shown view,
 * so GTK keeps both rows in step with the window. */

#include "config.h"

#include "app/ui/window/ps-navigator.h"

#include "app/ui/summary/ps-stage-chooser.h"
#include "app/ui/widgets/ps-ui.h"
#include "app/ui/widgets/ps-wrap-box.h"

#include <glib/gi18n-lib.h>

struct _PsNavigator
{
  GtkBox parent_instance;

  GtkBox *question_row;
  GtkBox *view_row;
  PsWrapBox *bar;
  GtkWidget *passes;

  GtkWidget *questions[PS_N_VIEW_GROUPS];
  const PsViewInfo *last[PS_N_VIEW_GROUPS];
  const PsViewInfo *shown;
};

G_DEFINE_FINAL_TYPE (PsNavigator, ps_navigator, GTK_TYPE_BOX)

static void
on_view_changed (PsNavigator *self, GParamSpec *pspec, GtkStack *stack)
{
  guint n_views;
  const PsViewInfo *views = ps_views_list (&n_views);
  GtkWidget *button = gtk_widget_get_first_child (GTK_WIDGET (self->view_row));

  for (guint i = 0; i < n_views; i++)
    if (g_strcmp0 (views[i].id, gtk_stack_get_visible_child_name (stack)) == 0)
      self->shown = self->last[views[i].group] = &views[i];

  for (guint i = 0; i < n_views; i++, button = gtk_widget_get_next_sibling (button))
    gtk_widget_set_visible (button, views[i].group == self->shown->group);
  for (guint group = 0; group < PS_N_VIEW_GROUPS; group++)
    gtk_actionable_set_action_target (GTK_ACTIONABLE (self->questions[group]), "s",
                                      self->last[group]->id);
}

void
ps_navigator_ask (PsNavigator *self, PsViewGroup group)
{
  guint n_views;
  const PsViewInfo *views = ps_views_list (&n_views);

  if (group >= PS_N_VIEW_GROUPS || !gtk_widget_get_visible (self->questions[group]))
    return;

  const PsViewInfo *view = self->last[group];

  if (view == self->shown)
    do
      view = &views[(view - views + 1) % n_views];
    while (view->group != group);
  gtk_widget_activate_action (GTK_WIDGET (self), "win.view", "s", view->id);
}

static void
follow_session (PsNavigator *self, PsSession *session)
{
  const PsPlan *plan = ps_session_get_plan (session);

  gtk_widget_set_visible (self->questions[PS_VIEW_GROUP_MODEL],
                          ps_session_get_layers (session) != NULL);
  gtk_widget_set_visible (self->passes, plan == NULL || plan->passes[PS_PASS_BWD].requested);
}

static GtkWidget *
add_button (GtkBox *row, const char *label, const char *id)
{
  GtkWidget *button = g_object_new (GTK_TYPE_TOGGLE_BUTTON, "label", label, "action-target",
                                    g_variant_new_string (id), "action-name", "win.view", NULL);

  gtk_box_append (row, button);
  return button;
}

static void
ps_navigator_class_init (PsNavigatorClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  g_type_ensure (PS_TYPE_WRAP_BOX);
  gtk_widget_class_set_template_from_resource (widget_class,
                                               PS_RESOURCE_PATH "/window/ps-navigator.ui");
  gtk_widget_class_bind_template_child (widget_class, PsNavigator, question_row);
  gtk_widget_class_bind_template_child (widget_class, PsNavigator, view_row);
  gtk_widget_class_bind_template_child (widget_class, PsNavigator, bar);
  gtk_widget_class_bind_template_child (widget_class, PsNavigator, passes);
}

static void
ps_navigator_init (PsNavigator *self)
{
  static const char *const titles[PS_N_VIEW_GROUPS] = {
    [PS_VIEW_GROUP_HAPPENS] = N_ ("What happens"), [PS_VIEW_GROUP_COSTS] = N_ ("What it costs"),
    [PS_VIEW_GROUP_RIGHT] = N_ ("Is it right"),    [PS_VIEW_GROUP_WHAT_IF] = N_ ("What if"),
    [PS_VIEW_GROUP_MODEL] = N_ ("Model"),
  };
  guint n_views;
  const PsViewInfo *views = ps_views_list (&n_views);

  gtk_widget_init_template (GTK_WIDGET (self));
  self->shown = views;
  for (guint i = 0; i < n_views; i++)
    {
      add_button (self->view_row, _ (views[i].title), views[i].id);
      if (self->last[views[i].group] == NULL)
        self->last[views[i].group] = &views[i];
    }
  for (guint group = 0; group < PS_N_VIEW_GROUPS; group++)
    self->questions[group] =
        add_button (self->question_row, _ (titles[group]), self->last[group]->id);
}

GtkWidget *
ps_navigator_new (PsSession *session, GtkStack *views)
{
  PsNavigator *self = g_object_new (PS_TYPE_NAVIGATOR, NULL);

  ps_wrap_box_append (self->bar, ps_stage_chooser_new (session));
  ps_ui_follow (self, views, "notify::visible-child", G_CALLBACK (on_view_changed));
  ps_ui_follow (self, session, "layers-changed", G_CALLBACK (follow_session));
  ps_ui_follow (self, session, "plan-changed", G_CALLBACK (follow_session));
  on_view_changed (self, NULL, views);
  follow_session (self, session);
  return GTK_WIDGET (self);
}
