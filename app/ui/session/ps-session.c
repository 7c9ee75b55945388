/* A session's problem, history, plan and selection. Its values are in ps-session-run.c. */

#include "app/ui/session/ps-session-private.h"

#define MAX_UNDO_STEPS 200
#define FRAME_HOLD_US 15000
#define FRAME_HOLD_NAP_US 250

G_DEFINE_FINAL_TYPE (PsSession, ps_session, G_TYPE_OBJECT)

static void
emit (PsSession *self, const char *signal)
{
  g_signal_emit_by_name (self, signal);
}

static void
set_timing (PsTiming **slot, const PsTiming *timing)
{
  PsTiming *old = *slot;

  *slot = timing != NULL ? ps_timing_ref (timing) : NULL;
  g_clear_pointer (&old, ps_timing_unref);
}

/* Planning */

static gpointer
plan_problem (PsJob *job, gpointer problem, GCancellable *cancellable, GError **error)
{
  return ps_timing_new_for_problem (problem, PS_PHASE_ALL, cancellable, error);
}

static void
on_planned (gpointer owner, gpointer timing, const GError *error)
{
  PsSession *self = owner;

  if (timing == NULL)
    {
      self->problem_error = g_error_copy (error);
      ps_session_schedule_run (self);
    }
  else
    {
      /* Handlers may still hold what the old plan lent. */
      g_autoptr (PsTiming) old G_GNUC_UNUSED = g_steal_pointer (&self->timing);

      self->timing = ps_timing_ref (timing);
      if (self->timing_is_foreign)
        self->selection = ps_selection_none (self->selection.pass);
      self->timing_is_foreign = FALSE;
      ps_selection_carry_over (&self->selection, self->timing->plan);
      ps_session_clear_run (self);
      ps_session_schedule_run (self);
      emit (self, "plan-changed");
      emit (self, "selection-changed");
    }

  emit (self, "run-changed");
  emit (self, "state-changed");
}

static const PsJobClass plan_job = { plan_problem, on_planned, NULL, g_free,
                                     (GDestroyNotify) ps_timing_unref };

/* Most plans take less time than a frame does. Holding the frame back for them draws the edit and
 * its plan together, not one after the other. Input and finished jobs outrank this, and go on. */
static gboolean
hold_frame (gpointer user_data)
{
  PsSession *self = user_data;

  if (self->plan_job != NULL && g_get_monotonic_time () < self->hold_until)
    {
      g_usleep (FRAME_HOLD_NAP_US);
      return G_SOURCE_CONTINUE;
    }

  self->hold_source = 0;
  return G_SOURCE_REMOVE;
}

static void
replace_problem (PsSession *self, const PsProblem *problem)
{
  gboolean was_running = self->run_state == PS_RUN_RUNNING;

  self->problem = *problem;
  ps_job_clear (&self->plan_job);
  g_clear_error (&self->text_error);
  g_clear_error (&self->problem_error);
  self->has_culprit = !ps_problem_check (problem, &self->culprit, &self->problem_error);

  if (self->has_culprit)
    ps_session_schedule_run (self);
  else
    {
      ps_session_hold_run (self);
      ps_job_start (&self->plan_job, &plan_job, g_memdup2 (problem, sizeof *problem), self);
      if (self->hold_source == 0)
        {
          self->hold_until = g_get_monotonic_time () + FRAME_HOLD_US;
          self->hold_source = g_idle_add_full (G_PRIORITY_HIGH_IDLE, hold_frame, self, NULL);
        }
    }

  emit (self, "problem-changed");
  if (was_running)
    emit (self, "run-changed");
  emit (self, "state-changed");
}

/* Editing */

static void
push_problem (PsSession *self, GQueue *steps)
{
  g_queue_push_head (steps, g_memdup2 (&self->problem, sizeof self->problem));
  if (steps->length > MAX_UNDO_STEPS)
    g_free (g_queue_pop_tail (steps));
  set_timing (&self->previous_timing, self->timing_is_foreign ? NULL : self->timing);
}

static void
begin_step (PsSession *self)
{
  push_problem (self, &self->undo);
  g_queue_clear_full (&self->redo, g_free);
}

static void
forget_text_error (PsSession *self)
{
  if (self->text_error == NULL)
    return;

  g_clear_error (&self->text_error);
  emit (self, "problem-changed");
  emit (self, "state-changed");
}

void
ps_session_set_problem (PsSession *self, const PsProblem *problem)
{
  self->typing = FALSE;
  if (ps_problem_equal (problem, &self->problem))
    {
      forget_text_error (self);
      return;
    }

  begin_step (self);
  replace_problem (self, problem);
}

void
ps_session_edit (PsSession *self, PsField field, const char *text)
{
  g_autoptr (GError) error = NULL;
  PsProblem problem = self->problem;

  if (field.key != self->typed_field.key || field.dim != self->typed_field.dim)
    self->typing = FALSE;
  self->typed_field = field;

  if (!ps_problem_set_text (&problem, field, text, &error))
    {
      g_clear_error (&self->text_error);
      self->text_error = g_steal_pointer (&error);
      emit (self, "problem-changed");
      emit (self, "state-changed");
    }
  else if (ps_problem_equal (&problem, &self->problem))
    forget_text_error (self);
  else
    {
      if (!self->typing)
        begin_step (self);
      self->typing = TRUE;
      replace_problem (self, &problem);
    }
}

void
ps_session_end_edit (PsSession *self)
{
  self->typing = FALSE;
}

static void
travel (PsSession *self, GQueue *from, GQueue *to)
{
  g_autofree PsProblem *problem = g_queue_pop_head (from);

  if (problem == NULL)
    return;

  self->typing = FALSE;
  push_problem (self, to);
  replace_problem (self, problem);
}

gboolean
ps_session_can_undo (PsSession *self)
{
  return self->undo.length > 0 || self->text_error != NULL;
}

gboolean
ps_session_can_redo (PsSession *self)
{
  return self->redo.length > 0;
}

void
ps_session_undo (PsSession *self)
{
  if (self->text_error != NULL && !self->typing)
    forget_text_error (self);
  else
    travel (self, &self->undo, &self->redo);
}

void
ps_session_redo (PsSession *self)
{
  travel (self, &self->redo, &self->undo);
}

const PsProblem *
ps_session_get_problem (PsSession *self)
{
  return &self->problem;
}

const GError *
ps_session_get_error (PsSession *self)
{
  return self->text_error != NULL ? self->text_error : self->problem_error;
}

gboolean
ps_session_get_error_field (PsSession *self, PsField *field)
{
  *field = self->text_error != NULL ? self->typed_field : self->culprit;
  return self->text_error != NULL || self->has_culprit;
}

const PsPlan *
ps_session_get_plan (PsSession *self)
{
  return self->timing != NULL ? self->timing->plan : NULL;
}

const PsTiming *
ps_session_get_timing (PsSession *self)
{
  return self->timing;
}

const PsTiming *
ps_session_get_previous_timing (PsSession *self)
{
  return self->previous_timing;
}

gboolean
ps_session_is_busy (PsSession *self)
{
  return self->plan_job != NULL;
}

/* Selection */

const PsSelection *
ps_session_get_selection (PsSession *self)
{
  return &self->selection;
}

void
ps_session_set_selection (PsSession *self, const PsSelection *selection)
{
  const PsPlan *plan = ps_session_get_plan (self);
  PsSelection old = self->selection;

  if (ps_selection_equal (&old, selection))
    return;

  self->selection = *selection;
  if (old.pass != selection->pass
      || (plan != NULL
          && ps_selection_get_step (&old, plan) != ps_selection_get_step (selection, plan)))
    emit (self, "scope-changed");
  emit (self, "selection-changed");
}

PsPassId
ps_session_get_pass (PsSession *self)
{
  return self->selection.pass;
}

void
ps_session_set_pass (PsSession *self, PsPassId pass)
{
  PsSelection selection = ps_selection_none (pass);

  if (pass == self->selection.pass)
    return;

  if (self->selection.tile != PS_NONE)
    ps_selection_select_tile (&selection, self->selection.tile);
  ps_session_set_selection (self, &selection);
}

const PsStage *
ps_session_get_stage (PsSession *self)
{
  const PsPlan *plan = ps_session_get_plan (self);

  if (plan == NULL || plan->passes[self->selection.pass].n_stages == 0)
    return NULL;

  const PsPass *pass = &plan->passes[self->selection.pass];
  guint32 stage = plan->program.steps[ps_selection_get_step (&self->selection, plan)].stage;

  return &pass->stages[stage != PS_NONE ? stage : pass->n_stages - 1];
}

PsScope
ps_session_get_scope (PsSession *self)
{
  const PsStage *stage = ps_session_get_stage (self);
  PsScope scope = { self->selection.pass, PS_NONE };

  if (stage != NULL && self->timing->plan->passes[scope.pass].n_stages > 1)
    scope.stage = stage - self->timing->plan->passes[scope.pass].stages;
  return scope;
}

const PsTiming *
ps_session_get_baseline (PsSession *self)
{
  return self->baseline;
}

void
ps_session_set_baseline (PsSession *self, const PsTiming *baseline)
{
  set_timing (&self->baseline, baseline);
  emit (self, "baseline-changed");
}

/* Opening and saving */

static void
keep_layers (PsSession *self, const PsLayers *layers, guint index)
{
  g_autoptr (PsLayers) old G_GNUC_UNUSED = self->layers;

  self->layers = layers != NULL ? ps_layers_ref (layers) : NULL;
  self->layer_index = layers != NULL ? index : PS_NONE;
  emit (self, "layers-changed");
}

void
ps_session_open (PsSession *self, const PsProblem *problem, const PsLayers *layers, guint index)
{
  g_queue_clear_full (&self->undo, g_free);
  g_queue_clear_full (&self->redo, g_free);
  g_clear_pointer (&self->path, g_free);
  set_timing (&self->previous_timing, NULL);
  ps_session_drop_tensors (self);
  self->typing = FALSE;
  self->timing_is_foreign = TRUE;
  self->saved = *problem;
  replace_problem (self, problem);
  keep_layers (self, layers, index);
}

void
ps_session_set_layers (PsSession *self, const PsLayers *layers)
{
  keep_layers (self, layers, PS_NONE);
}

const PsLayers *
ps_session_get_layers (PsSession *self)
{
  return self->layers;
}

guint
ps_session_get_layer_index (PsSession *self)
{
  return self->layer_index;
}

void
ps_session_mark_saved (PsSession *self, const char *path, const PsProblem *problem)
{
  g_autofree char *old_path G_GNUC_UNUSED = self->path;

  self->path = g_strdup (path);
  self->saved = *problem;
  self->typing = FALSE;
  emit (self, "state-changed");
}

const char *
ps_session_get_path (PsSession *self)
{
  return self->path;
}

gboolean
ps_session_is_dirty (PsSession *self)
{
  return !ps_problem_equal (&self->problem, &self->saved);
}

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

  ps_job_clear (&self->plan_job);
  g_clear_handle_id (&self->hold_source, g_source_remove);
  ps_session_hold_run (self);

  G_OBJECT_CLASS (ps_session_parent_class)->dispose (object);
}

static void
ps_session_finalize (GObject *object)
{
  PsSession *self = PS_SESSION (object);

  ps_session_clear_run (self);
  ps_session_drop_tensors (self);
  g_queue_clear_full (&self->undo, g_free);
  g_queue_clear_full (&self->redo, g_free);
  g_clear_error (&self->text_error);
  g_clear_error (&self->problem_error);
  g_clear_pointer (&self->timing, ps_timing_unref);
  g_clear_pointer (&self->previous_timing, ps_timing_unref);
  g_clear_pointer (&self->baseline, ps_timing_unref);
  g_clear_pointer (&self->layers, ps_layers_unref);
  g_free (self->path);

  G_OBJECT_CLASS (ps_session_parent_class)->finalize (object);
}

static void
ps_session_class_init (PsSessionClass *klass)
{
  static const char *const changes[] = { "problem-changed",   "plan-changed",   "scope-changed",
                                         "selection-changed", "run-changed",    "run-progress",
                                         "baseline-changed",  "layers-changed", "state-changed" };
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
