/* The driver: a problem in, a plan out. */

#include "engine/emit/ps-lowering.h"

static guint64
count_empty_windows (const PsConvParams *params, const PsShape *output)
{
  guint64 n_filled = 1;

  for (guint d = 0; d < params->n_dims; d++)
    {
      PsDivisorAxis axis = ps_divisor_axis_from_dim (&params->dims[d]);
      guint64 length = 0;

      axis.is_presence = TRUE;
      for (PsSpan rest = { 0, output->field[d] }; rest.begin < rest.end;)
        {
          const PsScaleRun run = ps_divisor_axis_first_run (&axis, rest);

          length += run.divisor * ps_span_length (run.positions);
          rest.begin = run.positions.end;
        }
      n_filled *= length;
    }

  return ps_shape_count_positions (output) - n_filled;
}

static void
count_work (PsPlan *plan, const PsConvParams *params)
{
  const PsProblem *problem = &plan->problem;
  const PsConvParams gradient = ps_conv_params_gradient (params);
  PsPass *forward = &plan->passes[PS_PASS_FWD];
  PsPass *backward = &plan->passes[PS_PASS_BWD];

  forward->flops = ps_conv_params_count_flops (params, problem->type);
  forward->perfect_cycles =
      (double) forward->flops / (ps_dtype_grain (problem->dtype) * plan->program.n_tiles);
  plan->program.passes[0].n_taps = plan->program.passes[1].n_taps =
      ps_conv_params_count_taps (params);
  backward->flops = ps_conv_params_count_flops (&gradient, problem->type);
  backward->perfect_cycles = 2 * forward->perfect_cycles;
  plan->n_empty_windows = count_empty_windows (params, &plan->output_shape);
}

/* A tensor that the host writes, in the layout that the problem gives it. */
static void
add_source (PsLowering *lowering, PsTensorId tensor)
{
  const PsProblem *problem = lowering->problem;
  PsBuilder *builder = &lowering->builder;
  const PsLayout *layout = ps_builder_keep_layout (
      builder, ps_layout_new_linear (ps_plan_get_tensor_shape (lowering->plan, tensor),
                                     ps_problem_chans_per_group (problem, builder->pass),
                                     problem->dtype, builder->program->n_tiles));

  ps_builder_publish (
      builder,
      ps_builder_add_variable (builder, PS_VARIABLE_TENSOR, tensor, problem->dtype, layout),
      tensor);
}

static gboolean
lower_pass (PsLowering *lowering, PsPassId id, GError **error)
{
  const gboolean is_forward = id == PS_PASS_FWD;
  PsProgram *program = &lowering->plan->program;
  PsPass *pass = lowering->pass = &lowering->plan->passes[id];

  lowering->builder.pass = id;
  program->passes[id].steps.first = program->n_steps;
  pass->n_routes = 1;
  pass->routes = g_new0 (PsRoute, 1);
  pass->stages = g_new0 (PsStage, 2);
  add_source (lowering, is_forward ? PS_TENSOR_INPUT : PS_TENSOR_GRAD_OUTPUT);

  const guint32 result =
      is_forward ? ps_lower_forward (lowering, error) : ps_lower_backward (lowering, error);

  if (result == PS_NONE)
    return FALSE;

  ps_builder_publish (&lowering->builder, result,
                      is_forward ? PS_TENSOR_OUTPUT : PS_TENSOR_GRAD_INPUT);
  program->passes[id].steps.count = program->n_steps - program->passes[id].steps.first;
  pass->routes->method = pass->method;
  pass->routes->main_step = pass->lead_step;
  program->steps[pass->lead_step].is_main = TRUE;
  return TRUE;
}

PsPlan *
ps_plan_new (const PsProblem *problem, PsPhase phase, GCancellable *cancellable, GError **error)
{
  if (!ps_problem_validate (problem, error))
    return NULL;

  g_autoptr (PsPlan) plan = g_atomic_rc_box_new0 (PsPlan);
  PsLowering lowering = { .problem = &plan->problem,
                          .plan = plan,
                          .params = ps_problem_conv_params (problem) };

  plan->problem = *problem;
  plan->phase = phase;
  plan->input_shape = ps_problem_input_shape (problem);
  plan->output_shape = ps_problem_output_shape (problem);
  for (guint id = 0; id < PS_N_PASSES; id++)
    {
      plan->passes[id].id = id;
      plan->passes[id].requested = phase != (id == PS_PASS_FWD ? PS_PHASE_BWD : PS_PHASE_FWD);
      plan->passes[id].lead_step = PS_NONE;
    }
  ps_builder_init (&lowering.builder, &plan->program, ps_target_count_tiles (&problem->target),
                   cancellable);

  if (!ps_recipe_shape (problem, &plan->recipe, NULL, error))
    return NULL;
  plan->program.target = problem->target;
  plan->program.n_tensors = PS_N_TENSORS;
  for (PsTensorId id = 0; id < PS_N_TENSORS; id++)
    plan->program.values[id] =
        plan->recipe.values[ps_program_get_tensor_value (&plan->program, id)];

  if (!lower_pass (&lowering, PS_PASS_FWD, error))
    return NULL;
  if (phase != PS_PHASE_FWD && !lower_pass (&lowering, PS_PASS_BWD, error))
    return NULL;
  count_work (plan, &lowering.params);

  return g_steal_pointer (&plan);
}
