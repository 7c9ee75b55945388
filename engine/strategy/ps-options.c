/* Options: one pool with the other placement, or with float partials. Float partials are never
 * turned off, since that would accumulate in a narrower type. */

#include "engine/strategy/ps-site.h"

static void
propose_setting (const PsSite *site, PsOption option, gboolean inherited, gboolean value)
{
  PsRecipeStep step = *site->step;

  step.pool.options[option] = value == inherited ? PS_SETTING_INHERITED
                              : value            ? PS_SETTING_ON
                                                 : PS_SETTING_OFF;
  ps_site_replace (site, &step, 1);
}

void
ps_propose_options (const PsSite *site)
{
  const PsOptions *inherited = &site->proposer->layer->options;
  PsProblem pool;

  ps_pool_step_to_problem (site->proposer->layer, site->step, &site->shaped->values[site->index],
                           &pool);

  propose_setting (site, PS_OPTION_INTROSPECTIVE_MAPPING, inherited->introspective_mapping,
                   !pool.options.introspective_mapping);
  if (pool.type != PS_POOL_MAX && ps_problem_run_dtype (&pool) == PS_DTYPE_HALF)
    propose_setting (site, PS_OPTION_FLOAT_PARTIALS, inherited->float_partials, TRUE);
}
