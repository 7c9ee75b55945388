/* A finished plan: its lifetime, and ways into it. engine/lower makes it. */

#include "engine/plan/ps-plan.h"

#include "engine/program/ps-program-private.h"

PsPlan *
ps_plan_ref (const PsPlan *plan)
{
  return g_atomic_rc_box_acquire ((PsPlan *) plan);
}

static void
plan_clear (gpointer data)
{
  PsPlan *plan = data;

  for (guint pass = 0; pass < PS_N_PASSES; pass++)
    ps_pass_clear (&plan->passes[pass]);
  ps_program_clear (&plan->program);
}

void
ps_plan_unref (PsPlan *plan)
{
  g_atomic_rc_box_release_full (plan, plan_clear);
}

const PsStage *
ps_plan_find_stage (const PsPlan *plan, PsRole role)
{
  const PsPass *pass = &plan->passes[ps_role_get_pass (role)];

  for (guint i = 0; pass->requested && i < pass->n_stages; i++)
    if (pass->stages[i].role == role)
      return &pass->stages[i];

  return NULL;
}

const PsShape *
ps_plan_get_tensor_shape (const PsPlan *plan, PsTensorId tensor)
{
  return &plan->program.values[tensor].shape;
}
