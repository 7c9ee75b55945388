/* The one selection, which is always of a pass that the plan has. */

#include "app/ui/session/ps-session-private.h"

void
ps_session_fit_selection (PsSession *self, gboolean forget)
{
  const PsPlan *plan = ps_session_get_plan (self);

  if (!plan->passes[self->selection.pass].requested)
    self->selection = ps_selection_none (PS_PASS_FWD);
  else if (forget)
    self->selection = ps_selection_none (self->selection.pass);
  ps_selection_carry_over (&self->selection, plan);
}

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

  if (ps_selection_equal (&old, selection)
      || (plan != NULL && !plan->passes[selection->pass].requested))
    return;

  self->selection = *selection;
  if (old.pass != selection->pass
      || (plan != NULL
          && ps_selection_get_step (&old, plan) != ps_selection_get_step (selection, plan)))
    g_signal_emit_by_name (self, "scope-changed");
  g_signal_emit_by_name (self, "selection-changed");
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

  if (plan == NULL)
    return NULL;

  const PsPass *pass = &plan->passes[self->selection.pass];
  const PsStep *step = &plan->program.steps[ps_selection_get_step (&self->selection, plan)];

  if (step->stage != PS_NONE)
    return &pass->stages[step->stage];
  return ps_pass_find_stage (pass, step->recipe_step,
                             pass->id == PS_PASS_FWD ? PS_ROLE_FWD : PS_ROLE_BWD);
}

PsScope
ps_session_get_scope (PsSession *self)
{
  const PsPlan *plan = ps_session_get_plan (self);
  const PsStage *stage = ps_session_get_stage (self);
  PsPassId id = self->selection.pass;

  if (stage != NULL
      && ps_pass_find_stage (&plan->passes[id], stage->recipe_step, PS_ROLE_MAX_SCALE) != NULL)
    return (PsScope){ id, stage - plan->passes[id].stages };
  if (plan == NULL || plan->passes[id].n_routes <= 1)
    return ps_scope_of_pass (id);
  return ps_scope_of_recipe_step (
      id, plan->program.steps[ps_selection_get_step (&self->selection, plan)].recipe_step);
}
