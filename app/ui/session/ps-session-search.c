/* A session's search for faster lowerings, which starts once the user pauses. It is of the layer
 * that the plan lowers, so it outlasts a change of the recipe, the pins or the name. */

#include "app/ui/session/ps-session-private.h"

#define PAUSE_MS 500 /* after the values have started */

/* More than an IPU holds. A search plans many times, which a mistyped digit should not cost. */
#define MAX_UNASKED_ELEMENTS (1U << 29)

typedef struct
{
  PsProblem problem;
  PsOptimiseOptions options;
} Request;

static gpointer
search (PsJob *job, gpointer input, GCancellable *cancellable, GError **error)
{
  const Request *request = input;

  return ps_optimise (&request->problem, &request->options, cancellable, error);
}

static void
on_searched (gpointer owner, gpointer found, const GError *error)
{
  PsSession *self = owner;

  if (found != NULL)
    self->search.found = ps_optimisation_ref (found);
  else
    self->search.error = g_error_copy (error);
  self->search.state = found != NULL ? PS_RUN_DONE : PS_RUN_FAILED;
  g_signal_emit_by_name (self, "search-changed");
}

void
ps_session_clear_search (PsSession *self)
{
  g_clear_handle_id (&self->search.pause_source, g_source_remove);
  ps_job_clear (&self->search.job);
  g_clear_pointer (&self->search.found, ps_optimisation_unref);
  g_clear_error (&self->search.error);
  self->search.state = PS_RUN_WAITING;
}

/* A candidate may have set an option, which makes another layer but needs no other search. */
static gboolean
is_about (PsSession *self, const PsProblem *problem, PsPhase phase)
{
  return phase == self->search.phase
         && (ps_problem_is_same_layer (problem, &self->search.layer)
             || (self->search.found != NULL
                 && ps_optimisation_find (self->search.found, problem) != NULL));
}

/* This needs no signal, since a search that waits is shown as one that runs. */
void
ps_session_hold_search (PsSession *self, const PsProblem *draft)
{
  g_clear_handle_id (&self->search.pause_source, g_source_remove);
  if (self->search.state == PS_RUN_RUNNING && !is_about (self, draft, ps_session_get_phase (self)))
    ps_session_clear_search (self);
}

static void
on_paused (gpointer user_data)
{
  PsSession *self = user_data;

  self->search.pause_source = 0;
  ps_session_start_search (self);
}

void
ps_session_schedule_search (PsSession *self)
{
  const PsPlan *plan = ps_session_get_plan (self);

  if (plan == NULL)
    return;

  if (!is_about (self, &plan->problem, plan->phase))
    {
      ps_session_clear_search (self);
      self->search.layer = plan->problem;
      self->search.phase = plan->phase;
    }
  if (self->search.state != PS_RUN_WAITING || self->search.pause_source != 0)
    return;

  if (self->search.waits_to_be_asked
      || ps_shape_count_elements (&plan->input_shape) > MAX_UNASKED_ELEMENTS
      || ps_shape_count_elements (&plan->output_shape) > MAX_UNASKED_ELEMENTS)
    self->search.state = PS_RUN_STOPPED;
  else
    self->search.pause_source = g_timeout_add_once (PAUSE_MS, on_paused, self);
}

void
ps_session_start_search (PsSession *self)
{
  static const PsJobClass job = { search, on_searched, NULL, g_free,
                                  (GDestroyNotify) ps_optimisation_unref };

  if (ps_session_get_plan (self) == NULL)
    return;

  const Request request = {
    self->search.layer,
    { .phase = self->search.phase,
      .needs = self->search.allows_patches ? PS_NEEDS_PATCH : PS_NEEDS_MODEL,
      .wants_advice = TRUE },
  };

  ps_session_clear_search (self);
  self->search.state = PS_RUN_RUNNING;
  ps_job_start (&self->search.job, &job, g_memdup2 (&request, sizeof request), self);
  g_signal_emit_by_name (self, "search-changed");
}

void
ps_session_stop_search (PsSession *self)
{
  if (self->search.state != PS_RUN_WAITING && self->search.state != PS_RUN_RUNNING)
    return;

  ps_session_clear_search (self);
  self->search.state = PS_RUN_STOPPED;
  g_signal_emit_by_name (self, "search-changed");
}

PsRunState
ps_session_get_search_state (PsSession *self)
{
  return self->search.state;
}

const PsOptimisation *
ps_session_get_optimisation (PsSession *self)
{
  return self->search.found;
}

const GError *
ps_session_get_search_error (PsSession *self)
{
  return self->search.error;
}

gboolean
ps_session_get_allows_patches (PsSession *self)
{
  return self->search.allows_patches;
}

void
ps_session_set_allows_patches (PsSession *self, gboolean allows_patches)
{
  if (!allows_patches == !self->search.allows_patches)
    return;

  self->search.allows_patches = allows_patches;
  ps_session_start_search (self);
}

gboolean
ps_session_get_searches_unasked (PsSession *self)
{
  return !self->search.waits_to_be_asked;
}

void
ps_session_set_searches_unasked (PsSession *self, gboolean searches_unasked)
{
  self->search.waits_to_be_asked = !searches_unasked;
  if (self->search.state == PS_RUN_WAITING || self->search.state == PS_RUN_STOPPED)
    {
      ps_session_clear_search (self);
      ps_session_schedule_search (self);
    }
  g_signal_emit_by_name (self, "search-changed");
}

void
ps_session_apply_found (PsSession *self, const PsProblem *found_problem)
{
  g_return_if_fail (self->search.found != NULL);

  PsProblem problem = *found_problem;

  g_strlcpy (problem.name, ps_session_get_problem (self)->name, sizeof problem.name);
  ps_session_set_baseline (self, self->search.found->baseline);
  ps_session_set_problem (self, &problem);
}
