#include "config.h"

#include "app/ui/summary/ps-status-bar.h"

#include "app/ui/widgets/ps-ui.h"
#include "app/ui/widgets/ps-view.h"
#include "app/words/ps-compare-words.h"
#include "app/words/ps-wording.h"

#include <glib/gi18n-lib.h>

struct _PsStatusBar
{
  GtkBox parent_instance;

  GtkWidget *spinner;
  GtkLabel *message;
  GtkWidget *task;
  GtkLabel *task_label;
  GtkProgressBar *task_progress;

  PsSession *session;
  char *change;
};

G_DEFINE_FINAL_TYPE (PsStatusBar, ps_status_bar, GTK_TYPE_BOX)

static void
show_message (PsStatusBar *self)
{
  const GError *error = ps_session_get_error (self->session);
  g_autofree char *message = NULL;

  if (error == NULL)
    message = g_strdup (self->change != NULL ? self->change : "");
  else if (ps_session_get_plan (self->session) == NULL)
    message = g_strdup (error->message);
  else
    /* Translators: %s is the sentence that says what is wrong with an edit. */
    message = g_strdup_printf (_ ("Showing the last good plan. %s"), error->message);

  ps_ui_set_class (self, "at-fault", error != NULL);
  if (!g_str_equal (message, gtk_label_get_text (self->message)))
    {
      gtk_label_set_text (self->message, message);
      ps_widget_update_tooltip (self->message, message);
    }
}

static void
describe_change (PsStatusBar *self)
{
  const PsTiming *before = ps_session_get_previous_timing (self->session);
  const PsTiming *after = ps_session_get_timing (self->session);
  PsPassId pass = ps_session_get_pass (self->session);

  g_free (self->change);
  if (before != NULL)
    {
      g_autoptr (PsComparison) comparison = ps_comparison_new (before, after);

      ps_comparison_keep_pass (comparison, pass);

      g_autofree char *summary = ps_comparison_summarise (comparison);

      self->change = g_str_has_prefix (summary, ps_name_pass (pass))
                         ? g_strdup (summary)
                         : g_strjoin (" · ", ps_name_pass (pass), summary, NULL);
    }
  else
    self->change = g_strdup (
        _ ("Change any field, and the plan follows. No figure here is a hardware measurement."));
  show_message (self);
}

void
ps_status_bar_show_task (PsStatusBar *self, const char *label, double fraction)
{
  gtk_label_set_text (self->task_label, label);
  if (fraction < 0)
    gtk_progress_bar_pulse (self->task_progress);
  else
    gtk_progress_bar_set_fraction (self->task_progress, fraction);
  gtk_widget_show (self->task);
}

void
ps_status_bar_hide_task (PsStatusBar *self)
{
  gtk_widget_hide (self->task);
}

void
ps_status_bar_set_waiting (PsStatusBar *self, gboolean waiting)
{
  gtk_widget_set_visible (self->spinner, waiting);
}

static void
ps_status_bar_finalize (GObject *object)
{
  PsStatusBar *self = PS_STATUS_BAR (object);

  g_free (self->change);
  g_clear_object (&self->session);

  G_OBJECT_CLASS (ps_status_bar_parent_class)->finalize (object);
}

static void
ps_status_bar_class_init (PsStatusBarClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = ps_status_bar_finalize;

  gtk_widget_class_set_template_from_resource (widget_class,
                                               PS_RESOURCE_PATH "/summary/ps-status-bar.ui");
  gtk_widget_class_bind_template_child (widget_class, PsStatusBar, spinner);
  gtk_widget_class_bind_template_child (widget_class, PsStatusBar, message);
  gtk_widget_class_bind_template_child (widget_class, PsStatusBar, task);
  gtk_widget_class_bind_template_child (widget_class, PsStatusBar, task_label);
  gtk_widget_class_bind_template_child (widget_class, PsStatusBar, task_progress);
}

static void
ps_status_bar_init (PsStatusBar *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

GtkWidget *
ps_status_bar_new (PsSession *session)
{
  PsStatusBar *self = g_object_new (PS_TYPE_STATUS_BAR, NULL);

  self->session = g_object_ref (session);
  ps_ui_follow (self, session, "plan-changed", G_CALLBACK (describe_change));
  ps_ui_follow (self, session, "scope-changed", G_CALLBACK (describe_change));
  ps_ui_follow (self, session, "state-changed", G_CALLBACK (show_message));
  show_message (self);
  return GTK_WIDGET (self);
}
