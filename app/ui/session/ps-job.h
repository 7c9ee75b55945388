/* Work off the main thread, for an owner that may lose interest. Once the owner has cleared its
 * pointer to a job, it hears no more of it, so a stale result can never arrive. */

#pragma once

#include <gio/gio.h>

typedef struct PsJob PsJob;

typedef struct
{
  /* In a thread. Returns the result, or NULL and an error. */
  gpointer (*work) (PsJob *job, gpointer input, GCancellable *cancellable, GError **error);
  /* On the main thread, as is the next, which may be NULL. `result` is lent. */
  void (*done) (gpointer owner, gpointer result, const GError *error);
  void (*progress) (gpointer owner, double fraction);
  GDestroyNotify free_input;  /* may be NULL */
  GDestroyNotify free_result; /* may be NULL */
} PsJobClass;

/* Takes `input`, and clears the job that `*slot` held. `*slot` is NULL again when `done` is
 * called. */
void ps_job_start (PsJob **slot, const PsJobClass *klass, gpointer input, gpointer owner);

/* Cancels the job in `*slot`, if any. Call it before the owner goes. */
void ps_job_clear (PsJob **slot);

/* From the job's thread; fits the progress callbacks of the engine and the simulator. A negative
 * fraction is unknown. */
void ps_job_report (double fraction, gpointer job);

/* Whether any thread is still at work, cancelled or not. */
gboolean ps_jobs_are_running (void);
