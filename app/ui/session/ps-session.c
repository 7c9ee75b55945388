/* The object that joins the parts in ps-session-private.h, and its signals. */

#include "app/ui/session/ps-session-private.h"

G_DEFINE_FINAL_TYPE (PsSession, ps_session, G_TYPE_OBJECT)

void
ps_session_request_view (PsSession *self, const char *id)
{
  g_signal_emit_by_name (self, "view-requested", id);
}

void
ps_session_request_toast (PsSession *self, const char *plain_text)
{
  g_signal_emit_by_name (self, "toast-requested", plain_text);
}

static void
ps_session_dispose (GObject *object)
{
  PsSession *self = PS_SESSION (object);

  ps_job_clear (&self->planner.job);
  ps_session_hold_run (self);
  ps_session_clear_search (self);

  G_OBJECT_CLASS (ps_session_parent_class)->dispose (object);
}

static void
ps_session_finalize (GObject *object)
{
  PsSession *self = PS_SESSION (object);

  ps_session_clear_run (self);
  ps_session_drop_tensors (self);
  ps_session_clear_draft (self);
  g_clear_error (&self->planner.error);
  g_clear_pointer (&self->planner.timing, ps_timing_unref);
  g_clear_pointer (&self->planner.previous, ps_timing_unref);
  g_clear_pointer (&self->planner.baseline, ps_timing_unref);
  g_clear_pointer (&self->source.layers, ps_layers_unref);
  g_free (self->source.path);
  g_free (self->source.baseline_path);
  g_clear_pointer (&self->source.origin, ps_source_args_free);

  G_OBJECT_CLASS (ps_session_parent_class)->finalize (object);
}

static void
ps_session_class_init (PsSessionClass *klass)
{
  static const char *const changes[] = { "problem-changed",   "plan-changed",   "scope-changed",
                                         "selection-changed", "run-changed",    "run-progress",
                                         "baseline-changed",  "layers-changed", "state-changed",
                                         "search-changed" };
  static const char *const requests[] = { "view-requested", "toast-requested" };

  G_OBJECT_CLASS (klass)->dispose = ps_session_dispose;
  G_OBJECT_CLASS (klass)->finalize = ps_session_finalize;

  for (gsize i = 0; i < G_N_ELEMENTS (changes); i++)
    g_signal_new (changes[i], PS_TYPE_SESSION, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE,
                  0);
  for (gsize i = 0; i < G_N_ELEMENTS (requests); i++)
    g_signal_new (requests[i], PS_TYPE_SESSION, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE,
                  1, G_TYPE_STRING);
}

static void
ps_session_init (PsSession *self)
{
  self->selection = ps_selection_none (PS_PASS_FWD);
}

PsSession *
ps_session_new (const PsProblem *problem)
{
  PsSession *self = g_object_new (PS_TYPE_SESSION, NULL);

  ps_session_open (self, problem, NULL, 0);
  return self;
}
