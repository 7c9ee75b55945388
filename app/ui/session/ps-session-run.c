/* A session's values: simulated and verified once the user pauses. */

#include "app/ui/session/ps-session-private.h"

#define PAUSE_MS 300

/* A larger simulation takes seconds and gigabytes, which a mistyped digit should not cost. */
#define MAX_UNASKED_ELEMENTS (1U << 25)
#define MAX_UNASKED_TAPS (1U << 29)

typedef struct
{
  PsPlan *plan;
  PsData data;
} Request;

static PsData
copy_data (const PsData *data)
{
  PsData copy = *data;

  if (data->input != NULL)
    copy.input = ps_tensor_ref (data->input);
  if (data->grad_output != NULL)
    copy.grad_output = ps_tensor_ref (data->grad_output);
  return copy;
}

static void
drop_tensors (PsData *data)
{
  if (data->input != NULL)
    ps_tensor_unref ((PsTensor *) g_steal_pointer (&data->input));
  if (data->grad_output != NULL)
    ps_tensor_unref ((PsTensor *) g_steal_pointer (&data->grad_output));
}

static void
request_free (gpointer input)
{
  Request *request = input;

  ps_plan_unref (request->plan);
  drop_tensors (&request->data);
  g_free (request);
}

static gpointer
simulate (PsJob *job, gpointer input, GCancellable *cancellable, GError **error)
{
  const Request *request = input;
  const PsRunOptions options = { .progress = ps_job_report, .progress_data = job };

  return ps_run_new (request->plan, &request->data, &options, cancellable, error);
}

static void
on_simulated (gpointer owner, gpointer run, const GError *error)
{
  PsSession *self = owner;

  if (run != NULL)
    self->runner.run = ps_run_ref (run);
  else
    self->runner.error = g_error_copy (error);
  self->runner.state = run != NULL ? PS_RUN_DONE : PS_RUN_FAILED;
  g_signal_emit_by_name (self, "run-changed");
}

static void
on_progress (gpointer owner, double fraction)
{
  PsSession *self = owner;

  self->runner.progress = fraction;
  g_signal_emit_by_name (self, "run-progress");
}

static const PsJobClass run_job = { simulate, on_simulated, on_progress, request_free,
                                    (GDestroyNotify) ps_run_unref };

void
ps_session_hold_run (PsSession *self)
{
  g_clear_handle_id (&self->runner.pause_source, g_source_remove);
  ps_job_clear (&self->runner.job);
  self->runner.progress = 0;
  if (self->runner.state == PS_RUN_RUNNING)
    self->runner.state = PS_RUN_WAITING;
}

void
ps_session_clear_run (PsSession *self)
{
  ps_session_hold_run (self);
  g_clear_pointer (&self->runner.run, ps_run_unref);
  g_clear_error (&self->runner.error);
  self->runner.state = PS_RUN_WAITING;
}

static void
on_paused (gpointer user_data)
{
  PsSession *self = user_data;

  self->runner.pause_source = 0;
  ps_session_start_run (self);
}

void
ps_session_schedule_run (PsSession *self)
{
  const PsPlan *plan = ps_session_get_plan (self);

  if (plan == NULL || self->runner.state != PS_RUN_WAITING || self->runner.pause_source != 0)
    return;

  if (ps_shape_count_elements (&plan->input_shape) > MAX_UNASKED_ELEMENTS
      || ps_shape_count_elements (&plan->output_shape) > MAX_UNASKED_ELEMENTS
      || plan->program.passes[PS_PASS_FWD].n_taps > MAX_UNASKED_TAPS)
    self->runner.state = PS_RUN_STOPPED;
  else
    self->runner.pause_source = g_timeout_add_once (PAUSE_MS, on_paused, self);
}

void
ps_session_start_run (PsSession *self)
{
  if (ps_session_get_plan (self) == NULL)
    return;

  Request *request = g_new (Request, 1);

  *request = (Request){ ps_plan_ref (ps_session_get_plan (self)), copy_data (&self->runner.data) };
  ps_session_clear_run (self);
  self->runner.state = PS_RUN_RUNNING;
  ps_job_start (&self->runner.job, &run_job, request, self);
  g_signal_emit_by_name (self, "run-changed");
}

void
ps_session_stop_run (PsSession *self)
{
  if (self->runner.state != PS_RUN_WAITING && self->runner.state != PS_RUN_RUNNING)
    return;

  ps_session_clear_run (self);
  self->runner.state = PS_RUN_STOPPED;
  g_signal_emit_by_name (self, "run-changed");
}

PsRunState
ps_session_get_run_state (PsSession *self)
{
  return self->runner.state;
}

const PsRun *
ps_session_get_run (PsSession *self)
{
  return self->runner.run;
}

const GError *
ps_session_get_run_error (PsSession *self)
{
  return self->runner.error;
}

double
ps_session_get_run_progress (PsSession *self)
{
  return self->runner.progress;
}

const PsData *
ps_session_get_data (PsSession *self)
{
  return &self->runner.data;
}

void
ps_session_set_data (PsSession *self, const PsData *data)
{
  PsData copy = copy_data (data);

  drop_tensors (&self->runner.data);
  self->runner.data = copy;
  ps_session_clear_run (self);
  ps_session_schedule_run (self);
  g_signal_emit_by_name (self, "run-changed");
}

void
ps_session_drop_tensors (PsSession *self)
{
  drop_tensors (&self->runner.data);
}
