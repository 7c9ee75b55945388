/* What the files that implement PsSession share. */

#pragma once

#include "app/ui/session/ps-job.h"
#include "app/ui/session/ps-session.h"

struct _PsSession
{
  GObject parent_instance;

  PsProblem problem;
  GQueue undo; /* of PsProblem, newest first, as is the next */
  GQueue redo;
  gboolean typing; /* the newest undo step is still open for `typed_field` */
  PsField typed_field;

  GError *text_error; /* about `typed_field`; it hides the next */
  GError *problem_error;
  gboolean has_culprit;
  PsField culprit;

  PsJob *plan_job;
  guint hold_source; /* keeps the next frame waiting for that job, until this time */
  gint64 hold_until;
  PsTiming *timing;
  PsTiming *previous_timing;
  gboolean timing_is_foreign; /* of the problem that was open before this one */
  PsTiming *baseline;
  PsSelection selection;

  PsData data;
  PsRunState run_state;
  guint run_source;
  PsJob *run_job;
  double run_progress;
  PsRun *run;
  GError *run_error;

  PsProblem saved;
  char *path;
  PsLayers *layers;
  guint layer_index;
};

/* These four announce nothing. */
void ps_session_clear_run (PsSession *self);
void ps_session_hold_run (PsSession *self); /* values that are under way wait for the next plan */
void ps_session_schedule_run (PsSession *self);
void ps_session_drop_tensors (PsSession *self);
