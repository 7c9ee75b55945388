/* Opening and exporting, which share the status bar's progress and its Cancel button. */

#include "config.h"

#include "app/ui/window/ps-window-private.h"

PsWindowTask *
ps_window_get_front_task (PsWindow *self)
{
  return self->opening.job != NULL ? &self->opening : &self->exporting;
}

void
ps_window_task_start (PsWindowTask *task, char *label, const PsJobClass *klass, gpointer input)
{
  ps_window_task_end (task);
  task->label = label;
  ps_job_start (&task->job, klass, input, task);
}

void
ps_window_task_show_progress (gpointer owner, double fraction)
{
  const PsWindowTask *task = owner;

  if (task == ps_window_get_front_task (task->window))
    ps_status_bar_show_task (task->window->status_bar, task->label, fraction > 0 ? fraction : -1);
}

void
ps_window_task_end (PsWindowTask *task)
{
  ps_job_clear (&task->job);
  g_clear_pointer (&task->label, g_free);
  ps_status_bar_hide_task (task->window->status_bar);
}
