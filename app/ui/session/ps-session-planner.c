/* Plans each valid draft off the main thread, and keeps the plans that it is compared with. */

#include "app/ui/session/ps-session-private.h"

struct PsPlanRequest
{
  PsProblem problem;
  PsPhase phase;
  guint culprit; /* set by the job */
};

static void
set_timing (PsTiming **slot, const PsTiming *timing)
{
  PsTiming *old = *slot;

  *slot = timing != NULL ? ps_timing_ref (timing) : NULL;
  g_clear_pointer (&old, ps_timing_unref);
}

static gpointer
plan_problem (PsJob *job, gpointer input, GCancellable *cancellable, GError **error)
{
  PsPlanRequest *request = input;
  g_autoptr (PsPlan) plan = ps_plan_new_with_culprit (&request->problem, request->phase,
                                                      &request->culprit, cancellable, error);

  return plan != NULL ? ps_timing_new (plan, cancellable, error) : NULL;
}

static void
on_planned (gpointer owner, gpointer timing, const GError *error)
{
  PsSession *self = owner;

  if (timing == NULL)
    {
      self->planner.error = g_error_copy (error);
      self->planner.culprit = self->planner.request->culprit;
      ps_session_schedule_run (self);
      ps_session_schedule_search (self);
    }
  else
    {
      /* Handlers may still hold what the old plan lent. */
      g_autoptr (PsTiming) old G_GNUC_UNUSED = g_steal_pointer (&self->planner.timing);

      self->planner.timing = ps_timing_ref (timing);
      ps_session_fit_selection (self, self->planner.is_foreign);
      self->planner.is_foreign = FALSE;
      ps_session_clear_run (self);
      ps_session_schedule_run (self);
      ps_session_schedule_search (self);
      g_signal_emit_by_name (self, "plan-changed");
      g_signal_emit_by_name (self, "selection-changed");
    }

  g_signal_emit_by_name (self, "run-changed");
  g_signal_emit_by_name (self, "state-changed");
}

void
ps_session_replan (PsSession *self)
{
  static const PsJobClass job = { plan_problem, on_planned, NULL, g_free,
                                  (GDestroyNotify) ps_timing_unref };
  const PsProblem *problem = ps_session_get_valid_draft (self);
  gboolean was_running = ps_session_get_run_state (self) == PS_RUN_RUNNING;

  ps_job_clear (&self->planner.job);
  g_clear_error (&self->planner.error);
  if (problem == NULL)
    {
      ps_session_schedule_run (self);
      ps_session_schedule_search (self);
      return;
    }

  ps_session_hold_run (self);
  ps_session_hold_search (self, problem);
  self->planner.request = g_memdup2 (&(PsPlanRequest){ *problem, self->planner.phase, PS_NONE },
                                     sizeof (PsPlanRequest));
  ps_job_start (&self->planner.job, &job, self->planner.request, self);
  if (was_running)
    g_signal_emit_by_name (self, "run-changed");
}

void
ps_session_mark_plan (PsSession *self, gboolean is_foreign)
{
  self->planner.is_foreign |= is_foreign;
  set_timing (&self->planner.previous, self->planner.is_foreign ? NULL : self->planner.timing);
}

PsPhase
ps_session_get_phase (PsSession *self)
{
  return self->planner.phase;
}

void
ps_session_set_phase (PsSession *self, PsPhase phase)
{
  g_return_if_fail (phase != PS_PHASE_BWD);

  if (phase == self->planner.phase)
    return;

  self->planner.phase = phase;
  ps_session_replan (self);
  g_signal_emit_by_name (self, "state-changed");
}

const GError *
ps_session_get_plan_error (PsSession *self, guint *step)
{
  *step = self->planner.culprit;
  return self->planner.error;
}

const PsPlan *
ps_session_get_plan (PsSession *self)
{
  return self->planner.timing != NULL ? self->planner.timing->plan : NULL;
}

const PsTiming *
ps_session_get_timing (PsSession *self)
{
  return self->planner.timing;
}

const PsTiming *
ps_session_get_previous_timing (PsSession *self)
{
  return self->planner.previous;
}

gboolean
ps_session_is_busy (PsSession *self)
{
  return self->planner.job != NULL;
}

const PsTiming *
ps_session_get_baseline (PsSession *self)
{
  return self->planner.baseline;
}

void
ps_session_set_baseline (PsSession *self, const PsTiming *baseline)
{
  set_timing (&self->planner.baseline, baseline);
  ps_session_note_baseline_path (self);
  g_signal_emit_by_name (self, "baseline-changed");
}
