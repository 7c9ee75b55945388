#include "engine/plan/ps-plain-space.h"

#include "engine/plan/ps-plan.h"
#include "engine/program/ps-program-private.h"
#include "engine/schedule/ps-stage.h"

#include <string.h>

gboolean
ps_plain_space_needs_plan (const PsProblem *problem, PsRole role)
{
  return problem->type == PS_POOL_MAX && role == PS_ROLE_BWD;
}

static gboolean
init_space (PsSearchSpace *space, const PsProblem *problem, PsRole role, gboolean plans,
            GCancellable *cancellable)
{
  const PsPassId pass = ps_role_get_pass (role);
  PsProblem plain = *problem;
  PsShapedRecipe recipe;
  PsPool pool;
  PsRoute route = { 0 };

  plain.recipe.n_steps = 0;
  plain.options.optimize_for_speed = FALSE;
  memset (plain.pins, 0, sizeof plain.pins);
  if (!ps_problem_validate (&plain, NULL) || !ps_recipe_shape (&plain, &recipe, NULL, NULL))
    return FALSE;

  ps_pool_init (&pool, &plain, &recipe, 0);
  if (ps_decide_whole_field (&pool, pass, &route)
      || (role == PS_ROLE_MAX_SCALE
          && (plain.type != PS_POOL_MAX || !ps_decide_scaled_gradient (&pool, &route))))
    return FALSE;

  const gboolean reads_gradient = role == PS_ROLE_BWD;
  g_autoptr (PsLayout) linear = NULL;
  g_autoptr (PsPlan) forward = NULL;
  PsStageChain chain = { &(const PsPool *){ &pool }, 1, role };

  if (plans)
    {
      forward = ps_plan_new (&plain, PS_PHASE_FWD, cancellable, NULL);
      if (forward == NULL)
        return FALSE;

      chain.source = forward->program.layout->tensors[PS_TENSOR_OUTPUT];
    }
  else
    {
      linear = ps_layout_new_linear (
          reads_gradient ? &pool.output_shape : &pool.input_shape,
          ps_problem_chans_per_group (&plain, reads_gradient ? PS_PASS_BWD : PS_PASS_FWD),
          plain.dtype, ps_target_count_tiles (&plain.target));
      chain.source = linear;
    }

  ps_stage_chain_get_spaces (&chain, space);

  return TRUE;
}

gboolean
ps_plain_space_init (PsSearchSpace *space, const PsProblem *problem, PsRole role,
                     GCancellable *cancellable)
{
  return init_space (space, problem, role, ps_plain_space_needs_plan (problem, role), cancellable);
}

/* A layout decides only what is flattened, where channels are few, and whether the exchange is paid
 * for a second time as a rearrangement. */
gboolean
ps_plain_space_may_cost (const PsProblem *problem, PsRole role, PsPartition partition,
                         guint64 cycles)
{
  PsSearchSpace space;
  PsCandidate candidate;

  if (problem->channels < ps_dtype_grain (problem->dtype))
    return TRUE;
  if (!init_space (&space, problem, role, FALSE, NULL))
    return FALSE;

  for (int wide = FALSE; wide <= TRUE; wide++)
    {
      partition.use_grouped_width = wide;
      if (ps_search_evaluate (&space, &partition, &candidate).constraint == PS_CONSTRAINT_NONE
          && (cycles == candidate.compute + candidate.exchange
              || cycles == candidate.compute + 2 * candidate.exchange))
        return TRUE;
    }

  return FALSE;
}
