/* The progress of long work, with a button that emits "cancelled". It is hidden until the work has
 * taken long enough to report, and its owner hides it again. */

#pragma once

#include <gtk/gtk.h>

#define PS_TYPE_JOB_BAR (ps_job_bar_get_type ())
G_DECLARE_FINAL_TYPE (PsJobBar, ps_job_bar, PS, JOB_BAR, GtkBox)

void ps_job_bar_show (PsJobBar *self, double fraction);
void ps_job_bar_hide (PsJobBar *self);

/* A PsJobProgressFunc whose data is a PsJob. */
void ps_job_report_count (guint n_done, guint n_jobs, gpointer job);
