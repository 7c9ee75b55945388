#include "sim/analysis/ps-jobs.h"

typedef struct
{
  PsJobFunc func;
  gpointer job_data;
  GCancellable *cancellable;
  GAsyncQueue *finished;
} Jobs;

/* Queues cannot hold NULL, so a job travels as one more than its number. */
static void
run_job (gpointer ticket, gpointer user_data)
{
  const Jobs *jobs = user_data;

  if (!g_cancellable_is_cancelled (jobs->cancellable))
    jobs->func (GPOINTER_TO_UINT (ticket) - 1, jobs->cancellable, jobs->job_data);
  g_async_queue_push (jobs->finished, ticket);
}

gboolean
ps_jobs_run (guint n_jobs, PsJobFunc func, gpointer job_data, PsJobProgressFunc progress,
             gpointer progress_data, GCancellable *cancellable, GError **error)
{
  g_autoptr (GAsyncQueue) finished = g_async_queue_new ();
  g_autofree gboolean *is_done = g_new0 (gboolean, n_jobs + 1);
  Jobs jobs = { func, job_data, cancellable, finished };
  const guint n_threads = CLAMP (n_jobs, 1, g_get_num_processors ());
  g_autoptr (GError) refusal = NULL;
  GThreadPool *pool = g_thread_pool_new (run_job, &jobs, (gint) n_threads, TRUE, &refusal);
  guint n_done = 0;

  for (guint job = 0; refusal == NULL && job < n_jobs; job++)
    g_thread_pool_push (pool, GUINT_TO_POINTER (job + 1), NULL);

  while (n_done < n_jobs && !g_cancellable_is_cancelled (cancellable))
    {
      const guint n_before = n_done;

      /* If the system refuses a thread, this one does the work. */
      if (refusal != NULL)
        run_job (GUINT_TO_POINTER (n_done + 1), &jobs);

      is_done[GPOINTER_TO_UINT (g_async_queue_pop (finished)) - 1] = TRUE;
      while (is_done[n_done])
        n_done++;
      if (progress != NULL && n_done > n_before && !g_cancellable_is_cancelled (cancellable))
        progress (n_done, n_jobs, progress_data);
    }

  g_thread_pool_free (pool, TRUE, TRUE);

  return !g_cancellable_set_error_if_cancelled (cancellable, error);
}
