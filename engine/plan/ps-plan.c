/* The pipeline: check the problem, shape its recipe, then schedule and emit it. */

#include "engine/plan/ps-plan.h"

#include "engine/emit/ps-emit.h"
#include "engine/program/ps-program-private.h"
#include "engine/schedule/ps-pool.h"

/* These figures are of the plain layer, whatever its recipe. */
static void
count_work (PsPlan *plan)
{
  const PsProblem *problem = &plan->problem;
  const PsConvParams params = ps_problem_conv_params (problem);
  const PsConvParams gradient = ps_conv_params_gradient (&params);
  PsPass *forward = &plan->passes[PS_PASS_FWD];
  PsPass *backward = &plan->passes[PS_PASS_BWD];

  forward->flops = ps_conv_params_count_flops (&params, problem->type);
  forward->perfect_cycles =
      (double) forward->flops / (ps_dtype_grain (problem->dtype) * plan->program.n_tiles);
  backward->flops = ps_conv_params_count_flops (&gradient, problem->type);
  backward->perfect_cycles = 2 * forward->perfect_cycles;
  plan->n_empty_windows = ps_count_empty_windows (&params);
}

PsPlan *
ps_plan_new_with_culprit (const PsProblem *problem, PsPhase phase, guint *culprit,
                          GCancellable *cancellable, GError **error)
{
  *culprit = PS_NONE;
  if (!ps_problem_validate (problem, error))
    return NULL;

  g_autoptr (PsPlan) plan = g_atomic_rc_box_new0 (PsPlan);
  guint step = 0;

  plan->problem = *problem;
  plan->phase = phase;
  plan->input_shape = ps_problem_input_shape (problem);
  plan->output_shape = ps_problem_output_shape (problem);
  for (PsPassId id = 0; id < PS_N_PASSES; id++)
    {
      plan->passes[id].id = id;
      plan->passes[id].requested = phase != (id == PS_PASS_FWD ? PS_PHASE_BWD : PS_PHASE_FWD);
      plan->passes[id].lead_step = PS_NONE;
    }

  if (!ps_recipe_shape (problem, &plan->recipe, culprit, error))
    return NULL;

  if (!ps_emit_recipe (&plan->problem, &plan->recipe, phase != PS_PHASE_FWD, plan->passes,
                       &plan->program, &step, cancellable, error))
    {
      if (problem->recipe.n_steps > 0 && !g_cancellable_is_cancelled (cancellable))
        {
          *culprit = step;
          ps_recipe_prefix_error (error, step, plan->recipe.steps[step].op);
        }
      return NULL;
    }

  count_work (plan);

  return g_steal_pointer (&plan);
}

PsPlan *
ps_plan_new (const PsProblem *problem, PsPhase phase, GCancellable *cancellable, GError **error)
{
  guint culprit;

  return ps_plan_new_with_culprit (problem, phase, &culprit, cancellable, error);
}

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
