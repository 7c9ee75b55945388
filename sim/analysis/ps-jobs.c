#include "sim/analysis/ps-jobs.h"

#include "sim/execute/ps-parallel.h"

typedef struct
{
  guint n_jobs;
  PsJobFunc func;
  gpointer job_data;
  PsJobProgressFunc progress;
  gpointer progress_data;
  GCancellable *cancellable;
  int next_job;      /* atomic, as are the next */
  gboolean *is_done; /* by job */
  guint n_reported;
} Jobs;

static void
report_progress (Jobs *jobs)
{
  const guint n_before = jobs->n_reported;

  while (jobs->n_reported < jobs->n_jobs && g_atomic_int_get (&jobs->is_done[jobs->n_reported]))
    jobs->n_reported++;
  if (jobs->progress != NULL && jobs->n_reported > n_before
      && !g_cancellable_is_cancelled (jobs->cancellable))
    jobs->progress (jobs->n_reported, jobs->n_jobs, jobs->progress_data);
}

/* Jobs differ too much in length to be shared out beforehand, so each thread takes the next. */
static void
take_jobs (PsSpan items, guint thread, gpointer user_data)
{
  Jobs *jobs = user_data;

  while (!g_cancellable_is_cancelled (jobs->cancellable))
    {
      const guint job = g_atomic_int_add (&jobs->next_job, 1);

      if (job >= jobs->n_jobs)
        break;

      jobs->func (job, jobs->cancellable, jobs->job_data);
      g_atomic_int_set (&jobs->is_done[job], TRUE);
      if (thread == 0)
        report_progress (jobs);
    }
}

gboolean
ps_jobs_run (guint n_jobs, PsJobFunc func, gpointer job_data, PsJobProgressFunc progress,
             gpointer progress_data, GCancellable *cancellable, GError **error)
{
  g_autofree gboolean *is_done = g_new0 (gboolean, n_jobs);
  Jobs jobs = { n_jobs, func, job_data, progress, progress_data, cancellable, .is_done = is_done };
  const PsRunOptions options = { .n_threads = CLAMP (n_jobs, 1, g_get_num_processors ()) };
  const PsParallel parallel = { ps_parallel_count_threads (&options, 0), cancellable, &options };

  if (!ps_parallel_for (&parallel, parallel.n_threads, take_jobs, &jobs, error))
    return FALSE;

  report_progress (&jobs);
  return !g_cancellable_set_error_if_cancelled (cancellable, error);
}
