#include "app/ui/session/ps-job.h"

#define PROGRESS_INTERVAL_MS 100
#define PROGRESS_STEPS 1000

struct PsJob
{
  const PsJobClass *klass;
  gpointer input;
  gpointer owner;
  PsJob **slot; /* NULL once the owner has lost interest */
  GCancellable *cancellable;
  guint progress_source;
  int progress; /* atomic */
};

static guint n_running;

static void
work_in_thread (GTask *task, gpointer source, gpointer task_data, GCancellable *cancellable)
{
  PsJob *job = task_data;
  GError *error = NULL;
  gpointer result = job->klass->work (job, job->input, cancellable, &error);

  if (result != NULL)
    g_task_return_pointer (task, result, job->klass->free_result);
  else
    g_task_return_error (task, error);
}

static void
detach (PsJob *job)
{
  g_clear_handle_id (&job->progress_source, g_source_remove);
  *job->slot = NULL;
  job->slot = NULL;
}

static void
on_finished (GObject *source, GAsyncResult *outcome, gpointer user_data)
{
  g_autofree PsJob *job = user_data;
  g_autoptr (GError) error = NULL;
  gpointer result = g_task_propagate_pointer (G_TASK (outcome), &error);

  if (job->slot != NULL)
    {
      detach (job);
      job->klass->done (job->owner, result, error);
    }

  if (result != NULL && job->klass->free_result != NULL)
    job->klass->free_result (result);
  if (job->klass->free_input != NULL)
    job->klass->free_input (job->input);
  g_object_unref (job->cancellable);
  n_running--;
}

static gboolean
on_progress_due (gpointer user_data)
{
  PsJob *job = user_data;

  job->klass->progress (job->owner, (double) g_atomic_int_get (&job->progress) / PROGRESS_STEPS);
  return G_SOURCE_CONTINUE;
}

void
ps_job_start (PsJob **slot, const PsJobClass *klass, gpointer input, gpointer owner)
{
  ps_job_clear (slot);

  PsJob *job = g_new (PsJob, 1);

  *job = (PsJob){ klass, input, owner, slot, g_cancellable_new () };
  if (klass->progress != NULL)
    job->progress_source = g_timeout_add (PROGRESS_INTERVAL_MS, on_progress_due, job);
  *slot = job;
  n_running++;

  g_autoptr (GTask) task = g_task_new (NULL, job->cancellable, on_finished, job);

  g_task_set_task_data (task, job, NULL);
  g_task_run_in_thread (task, work_in_thread);
}

void
ps_job_clear (PsJob **slot)
{
  PsJob *job = *slot;

  if (job == NULL)
    return;

  detach (job);
  g_cancellable_cancel (job->cancellable);
}

void
ps_job_report (double fraction, gpointer job)
{
  g_atomic_int_set (&((PsJob *) job)->progress, (int) (fraction * PROGRESS_STEPS));
}

gboolean
ps_jobs_are_running (void)
{
  return n_running > 0;
}
