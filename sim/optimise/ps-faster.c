/* What there is to say about one candidate, taken from its timing so that the plan can go. */

#include "sim/optimise/ps-contest.h"

PsNeeds
ps_needs_of_problem (const PsProblem *problem, PsPatches *patches)
{
  PsPatches found = 0;

  for (guint i = 0; i < problem->recipe.n_steps; i++)
    found |= ps_recipe_step_get_patches (&problem->recipe.steps[i]);
  for (PsRole role = 0; problem->recipe.n_steps == 0 && role < PS_N_ROLES; role++)
    found |= problem->pins[role].is_set ? PS_PATCH_PIN : 0;

  if (patches != NULL)
    *patches = found;

  return found != 0                    ? PS_NEEDS_PATCH
         : problem->recipe.n_steps > 0 ? PS_NEEDS_MODEL
                                       : PS_NEEDS_OPTION;
}

static guint64
double_modelled (const PsTiming *timing)
{
  return 2 * timing->cycles - timing->vertex_cycles;
}

/* One pool adds the same terms in the same order, whatever its partition. Only where an average's
 * divisors differ does the partition decide whether it scales each term or divides the sum. */
static gboolean
rounds_differently (const PsPlan *plan, const PsPlan *plain, PsPassId id)
{
  const PsPass *pass = &plan->passes[id];
  const PsPass *plain_pass = &plain->passes[id];

  if (!pass->requested || (plan->problem.type == PS_POOL_MAX && id == PS_PASS_FWD))
    return FALSE;
  if (pass->n_routes > 1 || pass->method != plain_pass->method)
    return TRUE;
  if (pass->n_stages == 0)
    return FALSE;

  const PsStage *stage = &pass->stages[pass->n_stages - 1];
  const PsStage *plain_stage = &plain_pass->stages[plain_pass->n_stages - 1];
  const PsDecision *scaling = ps_decisions_find (&stage->decisions, PS_RULE_SELECTIVE_SCALING);
  const PsDecision *plain_scaling =
      ps_decisions_find (&plain_stage->decisions, PS_RULE_SELECTIVE_SCALING);

  for (guint i = 0; i < plan->recipe.n_steps; i++)
    if (plan->recipe.steps[i].op == PS_OP_TRANSPOSE)
      return TRUE;

  return stage->view.params.input_dtype != plain_stage->view.params.input_dtype
         || (scaling != NULL && plain_scaling != NULL
             && (scaling->applied || plain_scaling->applied));
}

/* Takes away each pin that only says what the planner picks anyway. */
static void
drop_idle_pins (PsProblem *problem, const PsPass *pass)
{
  for (guint i = 0; i < pass->n_stages; i++)
    {
      const PsStage *stage = &pass->stages[i];
      PsPartition pinned = stage->choice.chosen.partition;

      if (stage->space.wide.params.input_channels == stage->space.narrow.params.input_channels)
        pinned.use_grouped_width = stage->choice.planner.partition.use_grouped_width;
      if (stage->is_fused
          || !ps_partition_equal (&pinned, &stage->choice.planner.partition,
                                  stage->view.params.n_dims))
        continue;

      if (problem->recipe.n_steps > 0)
        problem->recipe.steps[stage->recipe_step].pool.pins[stage->role] = (PsStepPin){ 0 };
      else
        problem->pins[stage->role] = (PsPin){ FALSE };
    }
}

void
ps_faster_init (PsFaster *faster, const PsTiming *timing, const PsTiming *baseline)
{
  const PsPlan *plan = timing->plan;
  const PsProgram *program = &plan->program;

  *faster = (PsFaster){
    .problem = plan->problem,
    .cycles = timing->cycles,
    .vertex_cycles = timing->vertex_cycles,
    .uncalibrated = timing->uncalibrated,
    .breakdown = ps_breakdown_of_plan (timing),
    .n_tiles_used = timing->passes[plan->phase == PS_PHASE_BWD].n_tiles_used,
    .n_pools = plan->passes[PS_PASS_FWD].n_routes,
    .is_fragile = timing != baseline && double_modelled (timing) >= double_modelled (baseline),
    .output_rounds_differently =
        timing != baseline && rounds_differently (plan, baseline->plan, PS_PASS_FWD),
    .gradient_rounds_differently =
        timing != baseline && rounds_differently (plan, baseline->plan, PS_PASS_BWD),
    .output_group = ps_program_detect_group (program, PS_TENSOR_OUTPUT),
    .gradient_group =
        plan->phase != PS_PHASE_FWD ? ps_program_detect_group (program, PS_TENSOR_GRAD_INPUT) : 1,
  };

  for (PsPassId id = 0; id < PS_N_PASSES; id++)
    drop_idle_pins (&faster->problem, &plan->passes[id]);
  faster->needs = ps_needs_of_problem (&faster->problem, &faster->patches);

  for (PsPassId id = 0; id < PS_N_PASSES; id++)
    faster->n_taps += plan->passes[id].requested ? program->passes[id].n_taps : 0;
  for (guint32 s = 0; s < program->n_steps; s++)
    faster->n_exchanges +=
        plan->passes[program->steps[s].pass].requested && timing->steps[s].exchanged_bytes > 0;
}

const char *
ps_needs_to_string (PsNeeds needs)
{
  static const char *const names[] = {
    [PS_NEEDS_OPTION] = "option",
    [PS_NEEDS_MODEL] = "model",
    [PS_NEEDS_PATCH] = "patch",
  };

  return names[needs];
}
