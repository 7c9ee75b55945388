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
    for (guint stage = 0; stage < PS_MAX_STAGES; stage++)
      g_free (plan->passes[pass].stages[stage].regions);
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
  return tensor == PS_TENSOR_INPUT || tensor == PS_TENSOR_GRAD_INPUT ? &plan->input_shape
                                                                     : &plan->output_shape;
}

guint64
ps_pass_planner_cycles (const PsPass *pass)
{
  guint64 cycles = 0;

  for (guint i = 0; i < pass->n_stages; i++)
    cycles += pass->stages[i].choice.chosen.cycles;

  return cycles;
}

const char *
ps_method_to_string (PsMethod method)
{
  static const char *const names[] = {
    [PS_METHOD_POOLING] = "pooling",
    [PS_METHOD_REDUCTION] = "reduction",
    [PS_METHOD_BROADCAST] = "broadcast",
    [PS_METHOD_CONVOLUTION] = "convolution",
  };

  return names[method];
}
