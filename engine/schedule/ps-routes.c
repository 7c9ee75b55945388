/* The rules that choose how a pass is computed. Each records every condition, not only the first
 * that fails, so that a user sees all that stands between them and another route. */

#include "engine/schedule/ps-pool.h"

static PsDecision *
add_decision (const PsPool *pool, PsPassId pass, PsRoute *route, PsRule rule)
{
  return ps_decisions_add (&route->decisions, rule,
                           pass == PS_PASS_FWD ? &pool->input_shape : &pool->output_shape);
}

static gboolean
check_option (PsDecision *decision, gboolean is_set)
{
  return ps_decision_check (decision, PS_CONDITION_OPTION_SET, PS_DIM_NONE, is_set, 0, is_set);
}

static gboolean
check_is_sum (PsDecision *decision, PsPoolType type)
{
  return ps_decision_check (decision, PS_CONDITION_IS_SUM, PS_DIM_NONE, type, 0,
                            type != PS_POOL_MAX);
}

gboolean
ps_check_no_padding (PsDecision *decision, const PsConvParams *params, guint d)
{
  const PsConvOperand *input = &params->dims[d].input;
  const gint64 lower =
      input->trunc_lower > 0 ? -(gint64) input->trunc_lower : (gint64) input->pad_lower;
  const gint64 upper =
      input->trunc_upper > 0 ? -(gint64) input->trunc_upper : (gint64) input->pad_upper;

  return ps_decision_check (decision, PS_CONDITION_NO_PADDING, (gint) d, lower, upper,
                            lower == 0 && upper == 0);
}

gboolean
ps_decide_whole_field (const PsPool *pool, PsPassId pass, PsRoute *route)
{
  const PsProblem *problem = &pool->problem;
  const gboolean is_forward = pass == PS_PASS_FWD;
  PsDecision *decision = add_decision (pool, pass, route, PS_RULE_WHOLE_FIELD);
  gboolean holds = is_forward || check_is_sum (decision, problem->type);

  for (guint d = 0; d < problem->n_dims; d++)
    {
      const PsAxis *axis = &problem->axes[d];

      holds &= ps_decision_check (decision, PS_CONDITION_KERNEL_COVERS_FIELD, (gint) d,
                                  (gint64) axis->kernel, (gint64) axis->size,
                                  axis->kernel == axis->size);
      holds &= ps_check_no_padding (decision, &pool->params, d);
      if (axis->dilation != 1)
        holds &= ps_decision_check (decision, PS_CONDITION_NOT_DILATED, (gint) d,
                                    (gint64) axis->dilation, 0, FALSE);
    }

  if (holds)
    decision->after = is_forward ? pool->output_shape : pool->input_shape;
  return decision->applied = holds;
}

gboolean
ps_decide_float_partials (const PsPool *pool, PsPassId pass, PsRoute *route)
{
  const PsProblem *problem = &pool->problem;
  PsDecision *decision = add_decision (pool, pass, route, PS_RULE_FLOAT_PARTIALS);

  decision->applied = check_option (decision, problem->options.float_partials);
  decision->applied &= check_is_sum (decision, problem->type);
  decision->applied &= ps_decision_check (decision, PS_CONDITION_IS_HALF, PS_DIM_NONE,
                                          problem->dtype, 0, problem->dtype == PS_DTYPE_HALF);

  return decision->applied;
}

gboolean
ps_decide_scaled_gradient (const PsPool *pool, PsRoute *route)
{
  PsDecision *decision = add_decision (pool, PS_PASS_BWD, route, PS_RULE_SCALED_GRADIENT);

  return decision->applied = check_option (decision, pool->problem.options.scaled_gradient);
}

/* The convolution has the stage's partition, and so the planner's terms for moving its input. */
static guint64
estimate_convolution (const PsCandidate *pooling, const PsTiling *tiling)
{
  guint64 slowest = 0;

  for (guint i = 0; i < tiling->states->len; i++)
    {
      const guint64 cycles =
          ps_vertex_state_cycles (tiling->states->pdata[i], PS_CODELET_DEPTHWISE_CONV);

      slowest = MAX (slowest, cycles);
    }

  return slowest + pooling->exchange + pooling->rearrangement;
}

gboolean
ps_decide_convolution (const PsPool *pool, PsPassId pass, const PsCandidate *pooling,
                       const PsTiling *tiling, PsRoute *route)
{
  const PsProblem *problem = &pool->problem;
  PsDecision *decision = add_decision (pool, pass, route, PS_RULE_CONVOLUTION);
  gboolean holds = check_option (decision, problem->options.optimize_for_speed);

  holds &= check_is_sum (decision, problem->type);
  /* Constant weights cannot give the outputs of an average different divisors. */
  if (problem->type == PS_POOL_AVG && pass == PS_PASS_FWD)
    for (guint d = 0; d < problem->n_dims; d++)
      holds &= ps_check_no_padding (decision, &pool->params, d);
  if (!holds)
    return FALSE;

  const guint64 cycles = estimate_convolution (pooling, tiling);

  decision->applied =
      ps_decision_check (decision, PS_CONDITION_CONVOLUTION_CHEAPER, PS_DIM_NONE, (gint64) cycles,
                         (gint64) pooling->cycles, cycles < pooling->cycles);
  return decision->applied;
}
