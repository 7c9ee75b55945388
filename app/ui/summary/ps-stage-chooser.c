#include "config.h"

#include "app/ui/summary/ps-stage-chooser.h"

#include "app/ui/widgets/ps-ui.h"
#include "app/words/ps-step-words.h"

#include <glib/gi18n-lib.h>

G_DECLARE_FINAL_TYPE (PsStageChooser, ps_stage_chooser, PS, STAGE_CHOOSER, PsView)

struct _PsStageChooser
{
  PsView parent_instance;

  GtkDropDown *choice;
  guint32 steps[2 * PS_MAX_RECIPE_STEPS]; /* of the program; a pool has up to two stages */
};

G_DEFINE_FINAL_TYPE (PsStageChooser, ps_stage_chooser, PS_TYPE_VIEW)

static void
on_chosen (PsStageChooser *self)
{
  if (ps_view_is_refreshing (self))
    return;

  PsSession *session = ps_view_get_session (self);
  PsSelection selection = *ps_session_get_selection (session);

  ps_selection_follow_to_step (&selection, ps_session_get_plan (session),
                               self->steps[gtk_drop_down_get_selected (self->choice)]);
  ps_session_set_selection (session, &selection);
}

static void
ps_stage_chooser_refresh (PsView *view, PsSession *session, PsViewChanges changes)
{
  if ((changes & PS_VIEW_SCOPE) == 0)
    return;

  PsStageChooser *self = PS_STAGE_CHOOSER (view);
  const PsPlan *plan = ps_session_get_plan (session);
  const PsPass *pass = &plan->passes[ps_session_get_pass (session)];
  guint32 shown = ps_scope_get_main_step (ps_session_get_scope (session), plan);
  g_autoptr (GPtrArray) labels = g_ptr_array_new_null_terminated (2, g_free, TRUE);
  guint selected = 0;

  for (guint i = 0; i < pass->n_routes; i++)
    {
      const PsRoute *route = &pass->routes[i];
      const PsStage *scaling = ps_pass_find_stage (pass, route->recipe_step, PS_ROLE_MAX_SCALE);

      for (guint is_main = scaling == NULL; is_main <= 1; is_main++)
        {
          guint32 step = is_main ? route->main_step : scaling->compute_step;

          selected = step == shown ? labels->len : selected;
          self->steps[labels->len] = step;
          g_ptr_array_add (labels, g_strdup (ps_word_main_step (plan, step).str));
        }
    }

  gtk_widget_set_visible (GTK_WIDGET (self->choice), labels->len > 1);
  if (labels->len > 1)
    {
      ps_drop_down_set_choices (self->choice, (const char *const *) labels->pdata);
      gtk_drop_down_set_selected (self->choice, selected);
    }
}

static void
ps_stage_chooser_class_init (PsStageChooserClass *klass)
{
  PS_VIEW_CLASS (klass)->refresh = ps_stage_chooser_refresh;
}

static void
ps_stage_chooser_init (PsStageChooser *self)
{
  self->choice = g_object_new (GTK_TYPE_DROP_DOWN, "name", "stage", "visible", FALSE,
                               "tooltip-text", _ ("The step that the views show"), NULL);
  ps_ui_set_accessible_name (self->choice, _ ("Step"));
  g_signal_connect_swapped (self->choice, "notify::selected", G_CALLBACK (on_chosen), self);
  gtk_box_append (GTK_BOX (self), GTK_WIDGET (self->choice));
}

GtkWidget *
ps_stage_chooser_new (PsSession *session)
{
  return ps_view_new (ps_stage_chooser_get_type (), session);
}
