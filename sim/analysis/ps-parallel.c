/* Threads take the next job from a shared counter, so long and short jobs even out. */

#include "sim/analysis/ps-parallel.h"

typedef struct
{
  guint n_jobs;
  PsJobFunc func;
  gpointer job_data;
  GCancellable *cancellable;
  gint next_job; /* atomic, as is the next */
  gint n_done;
} Jobs;

static gboolean
run_next_job (Jobs *jobs)
{
  const guint job = (guint) g_atomic_int_add (&jobs->next_job, 1);

  if (job >= jobs->n_jobs || g_cancellable_is_cancelled (jobs->cancellable))
    return FALSE;

  jobs->func (job, jobs->cancellable, jobs->job_data);
  g_atomic_int_inc (&jobs->n_done);

  return TRUE;
}

static gpointer
run_jobs (gpointer jobs)
{
  while (run_next_job (jobs))
    ;

  return NULL;
}

gboolean
ps_parallel_run (guint n_jobs, PsJobFunc func, gpointer job_data, PsJobProgressFunc progress,
                 gpointer progress_data, GCancellable *cancellable, GError **error)
{
  Jobs jobs = { n_jobs, func, job_data, cancellable };
  const guint n_threads = MIN (g_get_num_processors (), n_jobs);
  g_autofree GThread **threads = g_new0 (GThread *, n_threads);

  /* The calling thread is the first. If the system refuses another, the rest do its share. */
  for (guint i = 1; i < n_threads; i++)
    threads[i] = g_thread_try_new ("ps-job", run_jobs, &jobs, NULL);

  while (run_next_job (&jobs))
    if (progress != NULL)
      progress ((guint) g_atomic_int_get (&jobs.n_done), n_jobs, progress_data);

  for (guint i = 1; i < n_threads; i++)
    g_clear_pointer (&threads[i], g_thread_join);

  if (g_cancellable_set_error_if_cancelled (cancellable, error))
    return FALSE;
  if (progress != NULL)
    progress (n_jobs, n_jobs, progress_data);

  return TRUE;
}
