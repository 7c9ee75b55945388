/* The forward pass of a pool: a reduction for a whole-field one, else one stage. Fused pools share
 * the first one's exchange. */

#include "engine/emit/ps-lowering.h"

gboolean
ps_lower_forward (PsLowering *lowering, const PsPool *const *pools, guint n_pools, PsPlaced *value,
                  GError **error)
{
  PsBuilder *builder = &lowering->builder;
  g_autoptr (PsExchanged) exchanged = NULL;

  for (guint i = 0; i < n_pools; i++)
    {
      const PsPool *pool = pools[i];
      const PsDType dtype = pool->problem.dtype;
      PsRoute *route = ps_lowering_add_route (lowering, pool);

      if (ps_decide_whole_field (pool, PS_PASS_FWD, route))
        {
          if (n_pools > 1)
            return ps_refuse_fusion (PS_METHOD_REDUCTION, error);
          if (!ps_lower_reduction (lowering, pool, route, value, error))
            return FALSE;
        }
      else
        {
          const gboolean in_float = ps_decide_float_partials (pool, PS_PASS_FWD, route);

          if (!ps_builder_cast (builder, value, in_float ? PS_DTYPE_FLOAT : dtype, error))
            return FALSE;
          if (i == 0)
            exchanged = ps_lower_exchange (lowering, pools, n_pools, PS_ROLE_FWD, value, error);
          if (exchanged == NULL || !ps_lower_vertices (exchanged, route, value, error)
              || !ps_builder_cast (builder, value, dtype, error))
            return FALSE;
        }

      ps_lowering_record (lowering, pool->recipe_step, value);
    }

  return TRUE;
}
