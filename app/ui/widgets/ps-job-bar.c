/* Takes a fraction and shows it. */

#include "config.h"

#include "app/ui/widgets/ps-job-bar.h"

#include "app/ui/session/ps-job.h"
#include "app/ui/widgets/ps-ui.h"

struct _PsJobBar
{
  GtkBox parent_instance;

  GtkProgressBar *progress;
};

G_DEFINE_FINAL_TYPE (PsJobBar, ps_job_bar, GTK_TYPE_BOX)

void
ps_job_bar_show (PsJobBar *self, double fraction)
{
  if (fraction > 0)
    gtk_progress_bar_set_fraction (self->progress, fraction);
  else
    gtk_progress_bar_pulse (self->progress);
  gtk_widget_show (GTK_WIDGET (self));
}

void
ps_job_bar_hide (PsJobBar *self)
{
  gtk_widget_hide (GTK_WIDGET (self));
}

void
ps_job_report_count (guint n_done, guint n_jobs, gpointer job)
{
  ps_job_report ((double) n_done / MAX (n_jobs, 1), job);
}

static void
on_cancel (GtkWidget *widget, const char *action, GVariant *parameter)
{
  gtk_widget_hide (widget);
  g_signal_emit_by_name (widget, "cancelled");
}

static void
ps_job_bar_class_init (PsJobBarClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  g_signal_new ("cancelled", PS_TYPE_JOB_BAR, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE,
                0);

  gtk_widget_class_install_action (widget_class, "job.cancel", NULL, on_cancel);
  gtk_widget_class_set_template_from_resource (widget_class,
                                               PS_RESOURCE_PATH "/widgets/ps-job-bar.ui");
  gtk_widget_class_bind_template_child (widget_class, PsJobBar, progress);
}

static void
ps_job_bar_init (PsJobBar *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
