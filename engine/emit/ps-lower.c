/* The driver: each step of the recipe in turn, then their gradients in reverse. */

#include "engine/emit/ps-emit.h"
#include "engine/emit/ps-lowering.h"

PsTensorId
ps_lowering_get_result (const PsLowering *lowering, guint step)
{
  const PsPassId pass = lowering->pass->id;

  return ps_program_get_tensor (lowering->builder.program, step + (pass == PS_PASS_FWD), pass);
}

void
ps_lowering_record (PsLowering *lowering, guint step, PsPlaced *value)
{
  ps_builder_name (&lowering->builder, value, ps_lowering_get_result (lowering, step));
  if (lowering->pass->id == PS_PASS_FWD)
    lowering->forward[step + 1] = *value;
}

PsRoute *
ps_lowering_add_route (PsLowering *lowering, const PsPool *pool)
{
  PsRoute *route = &lowering->pass->routes[lowering->pass->n_routes++];

  lowering->builder.recipe_step = route->recipe_step = pool->recipe_step;
  route->method = PS_METHOD_POOLING;
  route->decisions.n_items = 0;
  route->main_step = PS_NONE;

  return route;
}

/* A tensor that the host writes, in the layout that the problem gives it. */
static PsPlaced
add_source (PsLowering *lowering, PsTensorId tensor)
{
  PsBuilder *builder = &lowering->builder;
  const PsValue *info = &builder->program->values[tensor];
  const PsLayout *layout = ps_builder_keep_layout (
      builder, ps_layout_new_linear (&info->shape,
                                     ps_problem_chans_per_group (lowering->problem, builder->pass),
                                     info->dtype, builder->program->n_tiles));
  PsPlaced value = ps_builder_place (
      builder, ps_builder_add_variable (builder, PS_VARIABLE_TENSOR, tensor, info->dtype, layout));

  ps_builder_name (builder, &value, tensor);

  return value;
}

static gboolean
lower_steps (PsLowering *lowering, PsPlaced *value, GError **error)
{
  const gboolean is_forward = lowering->pass->id == PS_PASS_FWD;
  const guint n_steps = lowering->recipe->n_steps;

  for (guint n_done = 0, n_taken = 0; n_done < n_steps; n_done += n_taken)
    {
      const guint step = is_forward ? n_done : n_steps - 1 - n_done;
      const PsPool *pools[PS_MAX_RECIPE_STEPS];

      lowering->builder.recipe_step = step;
      n_taken = ps_recipe_count_fused (lowering->recipe->steps, n_steps, step, lowering->pass->id);
      for (guint i = 0; i < n_taken; i++)
        pools[i] = lowering->pools[is_forward ? step + i : step - i];

      if (!ps_builder_check_room (&lowering->builder, n_taken, 0, error))
        return FALSE;
      if (!(lowering->pools[step] == NULL ? ps_lower_simple_step (lowering, step, value, error)
            : is_forward ? ps_lower_forward (lowering, pools, n_taken, value, error)
                         : ps_lower_backward (lowering, pools, n_taken, value, error)))
        return FALSE;
    }

  return TRUE;
}

/* Without a pool, whatever has vertices is a main step. Where nothing has, the result would be the
 * operand itself, so it is copied. */
static void
find_work_without_a_pool (PsLowering *lowering, guint32 first_step, PsPlaced *value)
{
  PsProgram *program = lowering->builder.program;
  gboolean has_vertices = FALSE;

  for (guint32 s = first_step; s < program->n_steps; s++)
    has_vertices |= program->steps[s].vertices.count > 0;
  if (!has_vertices)
    ps_builder_map (&lowering->builder, value, PS_CODELET_CAST,
                    ps_builder_get_dtype (&lowering->builder, value), PS_NONE, 1);

  for (guint32 s = first_step; s < program->n_steps; s++)
    program->steps[s].is_main = program->steps[s].vertices.count > 0;
}

static void
find_lead_step (PsPass *pass, const PsProgram *program)
{
  const PsRange steps = program->passes[pass->id].steps;
  guint64 longest = 0;

  pass->lead_step = pass->n_routes == 1 ? pass->routes->main_step : PS_NONE;
  for (guint32 s = steps.first; pass->n_routes != 1 && s < steps.first + steps.count; s++)
    {
      const PsRange vertices = program->steps[s].vertices;
      guint64 cycles = 1;

      for (guint32 v = vertices.first; v < vertices.first + vertices.count; v++)
        cycles = MAX (cycles, program->vertices[v].cycles);

      if (program->steps[s].is_main && cycles > longest)
        {
          longest = cycles;
          pass->lead_step = s;
        }
    }

  const PsRoute *route = ps_pass_find_route (pass, program->steps[pass->lead_step].recipe_step);

  pass->method = route != NULL ? route->method : PS_METHOD_ELEMENTWISE;
}

/* Takes time in kernel positions, so it waits until the limits on those have been checked. */
static guint64
count_taps (const PsLowering *lowering)
{
  guint64 total = 0;

  for (guint step = 0; step < lowering->recipe->n_steps; step++)
    if (lowering->pools[step] != NULL)
      {
        const guint64 n_taps = ps_conv_params_count_taps (&lowering->pools[step]->params);

        total += MIN (n_taps, G_MAXUINT64 - total);
      }

  return total;
}

static gboolean
lower_pass (PsLowering *lowering, PsPass *pass, GError **error)
{
  const gboolean is_forward = pass->id == PS_PASS_FWD;
  PsBuilder *builder = &lowering->builder;
  PsProgram *program = builder->program;
  PsProgramPass *emitted = &program->passes[pass->id];
  guint n_pools = 0;

  for (guint step = 0; step < lowering->recipe->n_steps; step++)
    n_pools += lowering->pools[step] != NULL;

  /* A pool's gradient has a second stage where it counts ties. */
  pass->routes = g_new (PsRoute, n_pools);
  pass->stages = g_new (PsStage, (gsize) n_pools * (is_forward ? 1 : 2));
  lowering->pass = pass;
  builder->pass = pass->id;
  emitted->steps.first = program->n_steps;

  if (!ps_builder_check_room (builder, 1, 0, error))
    return FALSE;

  PsPlaced value = add_source (lowering, is_forward ? PS_TENSOR_INPUT : PS_TENSOR_GRAD_OUTPUT);

  if (is_forward)
    lowering->forward[0] = value;
  if (!lower_steps (lowering, &value, error))
    return FALSE;

  /* No exchange follows that would gather a transposed or padded result. */
  if ((value.is_transposed || value.has_fill) && !ps_builder_settle (builder, &value, error))
    return FALSE;
  if (n_pools == 0)
    find_work_without_a_pool (lowering, emitted->steps.first, &value);

  ps_builder_name (builder, &value, is_forward ? PS_TENSOR_OUTPUT : PS_TENSOR_GRAD_INPUT);
  program->variables[value.variable].kind = PS_VARIABLE_TENSOR;
  emitted->n_taps = is_forward ? count_taps (lowering) : program->passes[PS_PASS_FWD].n_taps;
  emitted->steps.count = program->n_steps - emitted->steps.first;
  for (guint i = 0; i < pass->n_routes; i++)
    program->steps[pass->routes[i].main_step].is_main = TRUE;
  find_lead_step (pass, program);

  return TRUE;
}

gboolean
ps_emit_recipe (const PsProblem *problem, const PsShapedRecipe *recipe, gboolean backward,
                PsPass passes[PS_N_PASSES], PsProgram *program, guint *culprit,
                GCancellable *cancellable, GError **error)
{
  PsLowering lowering = { problem, recipe };

  ps_builder_init (&lowering.builder, program, &problem->target, recipe->values,
                   recipe->n_steps + 1, cancellable);
  for (guint step = 0; step < recipe->n_steps; step++)
    if (recipe->steps[step].op == PS_OP_POOL)
      {
        lowering.pools[step] = g_new (PsPool, 1);
        ps_pool_init (lowering.pools[step], problem, recipe, step);
      }

  const gboolean is_done = lower_pass (&lowering, &passes[PS_PASS_FWD], error)
                           && (!backward || lower_pass (&lowering, &passes[PS_PASS_BWD], error));

  *culprit = lowering.builder.recipe_step;
  for (guint step = 0; step < recipe->n_steps; step++)
    g_free (lowering.pools[step]);

  return is_done;
}
