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
  gint n_done; /* atomic */
} Jobs;

static void
run_jobs (PsSpan items, guint thread, gpointer user_data)
{
  Jobs *jobs = user_data;

  for (guint64 job = items.begin;
       job < items.end && !g_cancellable_is_cancelled (jobs->cancellable); job++)
    {
      jobs->func ((guint) job, jobs->cancellable, jobs->job_data);

      const guint n_done = (guint) g_atomic_int_add (&jobs->n_done, 1) + 1;

      if (thread == 0 && jobs->progress != NULL)
        jobs->progress (n_done, jobs->n_jobs, jobs->progress_data);
    }
}

gboolean
ps_jobs_run (guint n_jobs, PsJobFunc func, gpointer job_data, PsJobProgressFunc progress,
             gpointer progress_data, GCancellable *cancellable, GError **error)
{
  const PsRunOptions options = { .n_threads = g_get_num_processors () };
  const PsParallel parallel = { ps_parallel_count_threads (&options, 0), cancellable, &options };
  Jobs jobs = { n_jobs, func, job_data, progress, progress_data, cancellable };

  if (!ps_parallel_for (&parallel, n_jobs, run_jobs, &jobs, error))
    return FALSE;
  if (progress != NULL)
    progress (n_jobs, n_jobs, progress_data);

  return TRUE;
}
