/* The backward pass. A gradient is a sum pool with the gradient parameters, which put the stride's
 * holes into the input; a maximum's also compares the activations with what was pooled. */

#include "engine/emit/ps-lowering.h"

static guint32
multiply (PsBuilder *builder, guint32 variable, guint32 factors)
{
  const guint32 product =
      ps_builder_add_clone (builder, variable, builder->program->variables[variable].dtype);
  PsOperands operands = ps_operands_new (variable, product);

  operands.variables[PS_OPERAND_LIKE_IN] = factors;
  ps_builder_add_elementwise (builder, PS_CODELET_MULTIPLY, &operands, 1);
  return product;
}

/* Divides each gradient by its own window's divisor. */
static guint32
scale_average (PsLowering *lowering, guint32 gradient)
{
  const PsDivisors divisors = ps_average_divisors (lowering->problem, &lowering->params);
  const PsShape *shape = &lowering->plan->output_shape;
  PsBuilder *builder = &lowering->builder;
  guint64 divisor = 1;

  for (guint d = 0; d < shape->n_dims; d++)
    {
      const PsScaleRun run =
          ps_divisor_axis_first_run (&divisors.axes[d], (PsSpan){ 0, shape->field[d] });

      if (run.positions.end < shape->field[d] || run.divisor == 0)
        return multiply (builder, gradient,
                         ps_builder_add_reciprocals (builder, gradient, &divisors));
      divisor *= run.divisor;
    }

  const guint32 scaled = ps_builder_add_clone (builder, gradient, lowering->problem->dtype);
  const PsOperands operands = ps_operands_new (gradient, scaled);

  ps_builder_add_elementwise (builder, PS_CODELET_SCALE, &operands, 1.0F / (float) divisor);
  return scaled;
}

static guint32
lower_sum_gradient (PsLowering *lowering, guint32 gradient, GError **error)
{
  const PsProblem *problem = lowering->problem;
  PsBuilder *builder = &lowering->builder;
  const PsDType dtype = ps_decide_float_partials (lowering) ? PS_DTYPE_FLOAT : problem->dtype;
  const PsStageRequest request = {
    .role = PS_ROLE_BWD,
    .codelet = PS_CODELET_SUM_POOLING,
    .params = ps_conv_params_gradient (&lowering->params),
    .in = ps_builder_cast (builder, gradient, dtype),
    .like_in = PS_NONE,
    .like_out = PS_NONE,
    .result = PS_TENSOR_GRAD_INPUT,
  };
  const guint32 result = ps_lower_stage (lowering, &request, error);

  return result == PS_NONE ? PS_NONE : ps_builder_cast (builder, result, problem->dtype);
}

/* Divides each gradient by the number of activations that tie for its maximum. */
static guint32
share_among_ties (PsLowering *lowering, guint32 gradient, GError **error)
{
  PsBuilder *builder = &lowering->builder;
  const PsStageRequest request = {
    .role = PS_ROLE_MAX_SCALE,
    .codelet = PS_CODELET_MAX_POOLING_GRADIENT_SCALE,
    .params = lowering->params,
    .in = builder->program->tensors[PS_TENSOR_INPUT],
    .like_in = PS_NONE,
    .like_out = builder->program->tensors[PS_TENSOR_OUTPUT],
    .result = PS_TENSOR_OUTPUT,
  };
  guint32 shares = ps_lower_stage (lowering, &request, error);

  if (shares != PS_NONE)
    shares = ps_builder_copy (builder, shares, ps_builder_get_layout (builder, gradient), error);

  return shares == PS_NONE ? PS_NONE : multiply (builder, gradient, shares);
}

static guint32
lower_max_gradient (PsLowering *lowering, guint32 gradient, GError **error)
{
  PsBuilder *builder = &lowering->builder;
  const guint32 pooled = builder->program->tensors[PS_TENSOR_OUTPUT];

  if (ps_decide_scaled_gradient (lowering))
    gradient = share_among_ties (lowering, gradient, error);
  if (gradient != PS_NONE)
    gradient = ps_builder_copy (builder, gradient, ps_builder_get_layout (builder, pooled), error);
  if (gradient == PS_NONE)
    return PS_NONE;

  const PsStageRequest request = {
    .role = PS_ROLE_BWD,
    .codelet = PS_CODELET_MAX_POOLING_GRAD,
    .params = ps_conv_params_gradient (&lowering->params),
    .in = gradient,
    .like_in = pooled,
    .like_out = builder->program->tensors[PS_TENSOR_INPUT],
    .result = PS_TENSOR_GRAD_INPUT,
  };

  return ps_lower_stage (lowering, &request, error);
}

guint32
ps_lower_backward (PsLowering *lowering, GError **error)
{
  const PsPoolType type = lowering->problem->type;
  const gboolean broadcasts = ps_decide_whole_field (lowering);
  guint32 gradient = lowering->plan->program.tensors[PS_TENSOR_GRAD_OUTPUT];

  if (type == PS_POOL_MAX)
    return lower_max_gradient (lowering, gradient, error);

  if (type == PS_POOL_AVG)
    gradient = scale_average (lowering, gradient);

  return broadcasts ? ps_lower_broadcast (lowering, gradient, error)
                    : lower_sum_gradient (lowering, gradient, error);
}
