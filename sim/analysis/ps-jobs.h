/* Independent jobs on all cores, with progress and cancellation. */

#pragma once

#include <gio/gio.h>

/* Called on the thread that asked for the work, between its own jobs and after the last. The first
 * `n_done` jobs have all run. */
typedef void (*PsJobProgressFunc) (guint n_done, guint n_jobs, gpointer user_data);

typedef void (*PsJobFunc) (guint job, GCancellable *cancellable, gpointer job_data);

/* Starts the jobs in order, and returns when all have run. Fails only when cancelled. `progress`
 * may be NULL. */
gboolean ps_jobs_run (guint n_jobs, PsJobFunc func, gpointer job_data, PsJobProgressFunc progress,
                      gpointer progress_data, GCancellable *cancellable, GError **error);
