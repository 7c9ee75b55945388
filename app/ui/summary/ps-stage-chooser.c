#include "config.h"

#include "app/ui/summary/ps-stage-chooser.h"

#include "app/ui/widgets/ps-ui.h"
#include "app/words/ps-wording.h"

struct _PsStageChooser
{
  AdwBin parent_instance;

  GtkDropDown *stages;
  GtkStringList *names;

  PsSession *session;
};

G_DEFINE_FINAL_TYPE (PsStageChooser, ps_stage_chooser, ADW_TYPE_BIN)

static void
on_chosen (PsStageChooser *self)
{
  if (self->session == NULL)
    return;

  PsScope scope = ps_session_get_scope (self->session);
  guint chosen = gtk_drop_down_get_selected (self->stages);

  if (scope.stage == PS_NONE || scope.stage == chosen)
    return;

  const PsPlan *plan = ps_session_get_plan (self->session);
  PsSelection selection = *ps_session_get_selection (self->session);

  scope.stage = chosen;
  ps_selection_select_step (&selection, plan, ps_scope_get_main_step (scope, plan));
  ps_session_set_selection (self->session, &selection);
}

static void
update (PsStageChooser *self)
{
  PsScope scope = ps_session_get_scope (self->session);

  gtk_widget_set_visible (GTK_WIDGET (self), scope.stage != PS_NONE);
  if (scope.stage != PS_NONE)
    gtk_drop_down_set_selected (self->stages, scope.stage);
}

static void
ps_stage_chooser_finalize (GObject *object)
{
  PsStageChooser *self = PS_STAGE_CHOOSER (object);

  g_clear_object (&self->session);

  G_OBJECT_CLASS (ps_stage_chooser_parent_class)->finalize (object);
}

static void
ps_stage_chooser_class_init (PsStageChooserClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = ps_stage_chooser_finalize;

  gtk_widget_class_set_template_from_resource (widget_class,
                                               PS_RESOURCE_PATH "/summary/ps-stage-chooser.ui");
  gtk_widget_class_bind_template_child (widget_class, PsStageChooser, stages);
  gtk_widget_class_bind_template_child (widget_class, PsStageChooser, names);
  gtk_widget_class_bind_template_callback (widget_class, on_chosen);
}

static void
ps_stage_chooser_init (PsStageChooser *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));

  /* Only the scaled gradient of a maximum has two stages. */
  gtk_string_list_append (self->names, ps_name_role (PS_ROLE_MAX_SCALE));
  gtk_string_list_append (self->names, ps_name_role (PS_ROLE_BWD));
}

GtkWidget *
ps_stage_chooser_new (PsSession *session)
{
  PsStageChooser *self = g_object_new (PS_TYPE_STAGE_CHOOSER, NULL);

  self->session = g_object_ref (session);
  ps_ui_follow (self, session, "plan-changed", G_CALLBACK (update));
  ps_ui_follow (self, session, "scope-changed", G_CALLBACK (update));
  update (self);
  return GTK_WIDGET (self);
}
