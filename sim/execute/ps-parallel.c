#include "sim/execute/ps-parallel.h"

#define ELEMENTS_PER_THREAD 200000 /* starting a thread costs about as much as a tenth of these */
#define CHUNKS_PER_THREAD 32
#define MAX_THREADS 64

typedef struct
{
  const PsParallel *parallel;
  guint64 n_items;
  guint n_chunks;
  int next_chunk;  /* atomic, as is the next */
  int next_thread; /* the caller is thread 0 */
  PsParallelFunc func;
  gpointer user_data;
} Job;

guint
ps_parallel_count_threads (const PsRunOptions *options, guint64 n_elements)
{
  guint64 n_threads = options->n_threads;

  if (n_threads == 0)
    n_threads = MIN (g_get_num_processors (), n_elements / ELEMENTS_PER_THREAD);

  return CLAMP (n_threads, 1, MAX_THREADS);
}

static void
take_chunks (Job *job, guint thread)
{
  const PsParallel *parallel = job->parallel;
  const PsRunOptions *options = parallel->options;

  while (!g_cancellable_is_cancelled (parallel->cancellable))
    {
      guint chunk = g_atomic_int_add (&job->next_chunk, 1);

      if (chunk >= job->n_chunks)
        break;

      job->func (ps_span_share (job->n_items, job->n_chunks, chunk), thread, job->user_data);
      if (thread == 0 && options->progress != NULL)
        {
          double range = parallel->progress_to - parallel->progress_from;

          options->progress (parallel->progress_from + range * chunk / job->n_chunks,
                             options->progress_data);
        }
    }
}

static gpointer
help (gpointer data)
{
  Job *job = data;

  take_chunks (job, g_atomic_int_add (&job->next_thread, 1));
  return NULL;
}

gboolean
ps_parallel_for (const PsParallel *parallel, guint64 n_items, PsParallelFunc func,
                 gpointer user_data, GError **error)
{
  guint n_chunks = MIN (n_items, parallel->n_threads * CHUNKS_PER_THREAD);
  Job job = { parallel, n_items, n_chunks, 0, 1, func, user_data };
  GThread *threads[MAX_THREADS];
  guint n_started = 0;

  /* If the system refuses a thread, the others do its share. */
  while (n_started + 1 < MIN (parallel->n_threads, n_chunks)
         && (threads[n_started] = g_thread_try_new ("simulate", help, &job, NULL)) != NULL)
    n_started++;

  take_chunks (&job, 0);
  for (guint i = 0; i < n_started; i++)
    g_thread_join (threads[i]);

  return !g_cancellable_set_error_if_cancelled (parallel->cancellable, error);
}
