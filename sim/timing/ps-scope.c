#include "sim/timing/ps-scope.h"

gboolean
ps_scope_has_step (PsScope scope, const PsProgram *program, guint32 step)
{
  const PsStep *info = &program->steps[step];

  return info->pass == scope.pass && (scope.stage == PS_NONE || info->stage == scope.stage)
         && (!scope.has_recipe_step || info->recipe_step == scope.recipe_step);
}

gboolean
ps_scope_is_main_step (PsScope scope, const PsPlan *plan, guint32 step)
{
  const PsStep *info = &plan->program.steps[step];

  if (scope.stage != PS_NONE)
    return step == plan->passes[scope.pass].stages[scope.stage].compute_step;
  if (!ps_scope_has_step (scope, &plan->program, step))
    return FALSE;

  return info->is_main
         || (scope.has_recipe_step && plan->recipe.steps[scope.recipe_step].op != PS_OP_POOL
             && info->vertices.count > 0);
}

guint32
ps_scope_get_main_step (PsScope scope, const PsPlan *plan)
{
  const PsRange steps = plan->program.passes[scope.pass].steps;
  guint32 shown = plan->passes[scope.pass].lead_step;

  if (ps_scope_is_whole_pass (scope))
    return shown;

  for (guint32 s = steps.first; s < steps.first + steps.count; s++)
    {
      if (ps_scope_is_main_step (scope, plan, s))
        return s;
      if (ps_scope_has_step (scope, &plan->program, s))
        shown = s;
    }

  return shown;
}

PsFigureKind
ps_scope_get_main_figure_kind (PsScope scope, const PsPlan *plan)
{
  const PsProgram *program = &plan->program;
  const PsRange steps = program->passes[scope.pass].steps;
  PsFigureKind kind = PS_FIGURE_MODELLED;

  for (guint32 s = steps.first; s < steps.first + steps.count; s++)
    if (program->steps[s].vertices.count > 0 && ps_scope_is_main_step (scope, plan, s))
      {
        kind = ps_codelet_figure_kind (program->vertices[program->steps[s].vertices.first].codelet);
        if (kind != PS_FIGURE_VERTEX)
          break;
      }

  return kind;
}

guint64
ps_scope_count_taps (PsScope scope, const PsPlan *plan)
{
  if (ps_scope_is_whole_pass (scope))
    return plan->program.passes[scope.pass].n_taps;

  const guint index = scope.stage != PS_NONE
                          ? plan->passes[scope.pass].stages[scope.stage].recipe_step
                          : scope.recipe_step;
  PsProblem pool;

  if (plan->recipe.steps[index].op != PS_OP_POOL)
    return 0;

  ps_pool_step_to_problem (&plan->problem, &plan->recipe.steps[index], &plan->recipe.values[index],
                           &pool);

  const PsConvParams params = ps_problem_conv_params (&pool);

  return ps_conv_params_count_taps (&params);
}
