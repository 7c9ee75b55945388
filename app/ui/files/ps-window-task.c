/* The one task that a window runs at a time, such as opening or exporting, and its progress. */

#include "config.h"

#include "app/ui/ps-window-private.h"

void
ps_window_start_task (PsWindow *self, char *label, const PsJobClass *klass, gpointer input)
{
  ps_window_end_task (self);
  self->task_label = label;
  ps_job_start (&self->task, klass, input, self);
}

void
ps_window_show_progress (gpointer window, double fraction)
{
  PsWindow *self = window;

  ps_status_bar_show_task (self->status_bar, self->task_label, fraction > 0 ? fraction : -1);
}

void
ps_window_end_task (PsWindow *self)
{
  ps_job_clear (&self->task);
  g_clear_pointer (&self->task_label, g_free);
  ps_status_bar_hide_task (self->status_bar);
}
