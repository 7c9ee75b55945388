/* The backward pass of a pool. A gradient is a sum pool with the gradient parameters, which put the
 * stride's holes into the input; a maximum's also compares the activations with what was pooled. */

#include "engine/emit/ps-lowering.h"

/* Divides each gradient by its own window's divisor. */
static void
scale_average (PsBuilder *builder, const PsPool *pool, PsPlaced *gradient)
{
  const PsDivisors divisors = ps_average_divisors (&pool->problem, &pool->params);
  const PsShape *shape = &pool->output_shape;
  const PsDType dtype = pool->problem.dtype;
  guint64 divisor = 1;

  for (guint d = 0; d < shape->n_dims; d++)
    {
      const PsScaleRun run =
          ps_divisor_axis_first_run (&divisors.axes[d], (PsSpan){ 0, shape->field[d] });

      if (run.positions.end < shape->field[d] || run.divisor == 0)
        {
          ps_builder_map (builder, gradient, PS_CODELET_MULTIPLY, dtype,
                          ps_builder_add_reciprocals (builder, gradient, &divisors), 1);
          return;
        }
      divisor *= run.divisor;
    }

  ps_builder_map (builder, gradient, PS_CODELET_SCALE, dtype, PS_NONE, 1.0F / (float) divisor);
}

/* Divides each gradient by the number of activations that tie for its maximum. */
static gboolean
share_among_ties (PsLowering *lowering, const PsPool *pool, PsPlaced *gradient, GError **error)
{
  PsBuilder *builder = &lowering->builder;
  PsPlaced shares = lowering->forward[pool->recipe_step];
  g_autoptr (PsExchanged) exchanged =
      ps_lower_exchange (lowering, &pool, 1, PS_ROLE_MAX_SCALE, &shares, error);

  if (exchanged == NULL || !ps_lower_vertices (exchanged, NULL, &shares, error)
      || !ps_builder_settle (builder, gradient, error)
      || !ps_builder_copy (builder, &shares, gradient->layout, error))
    return FALSE;

  ps_builder_map (builder, gradient, PS_CODELET_MULTIPLY, pool->problem.dtype, shares.variable, 1);
  return TRUE;
}

/* What a gradient needs before a stage reads it. `travels` if an exchange will bring it there. */
static gboolean
prepare (PsLowering *lowering, const PsPool *pool, PsRoute *route, gboolean travels,
         PsPlaced *gradient, GError **error)
{
  PsBuilder *builder = &lowering->builder;

  if (pool->problem.type != PS_POOL_MAX)
    return !ps_decide_float_partials (pool, PS_PASS_BWD, route)
           || ps_builder_cast (builder, gradient, PS_DTYPE_FLOAT, error);

  if (ps_decide_scaled_gradient (pool, route)
      && !share_among_ties (lowering, pool, gradient, error))
    return FALSE;

  return !travels || pool->has_direct_gradient
         || ps_builder_copy (builder, gradient, lowering->forward[pool->recipe_step + 1].layout,
                             error);
}

gboolean
ps_lower_backward (PsLowering *lowering, const PsPool *const *pools, guint n_pools, PsPlaced *value,
                   GError **error)
{
  g_autoptr (PsExchanged) exchanged = NULL;

  for (guint i = 0; i < n_pools; i++)
    {
      const PsPool *pool = pools[i];
      PsRoute *route = ps_lowering_add_route (lowering, pool);
      const gboolean broadcasts = ps_decide_whole_field (pool, PS_PASS_BWD, route);

      if (pool->problem.type == PS_POOL_AVG)
        scale_average (&lowering->builder, pool, value);

      /* The forward pass has refused a whole-field pool that is fused. */
      if (broadcasts)
        {
          if (!ps_lower_broadcast (lowering, pool, route, value, error))
            return FALSE;
        }
      else
        {
          if (!prepare (lowering, pool, route, i == 0, value, error))
            return FALSE;
          if (i == 0)
            exchanged = ps_lower_exchange (lowering, pools, n_pools, PS_ROLE_BWD, value, error);
          if (exchanged == NULL || !ps_lower_vertices (exchanged, route, value, error)
              || !ps_builder_cast (&lowering->builder, value, pool->problem.dtype, error))
            return FALSE;
        }

      ps_lowering_record (lowering, pool->recipe_step, value);
    }

  return TRUE;
}
