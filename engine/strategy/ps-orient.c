/* Orient: a worklist's rows run along the last axis, and every entry of a row has a fixed cost. So
 * a pool can be quicker with another axis last. Pools that are fused turn together. */

#include "engine/strategy/ps-site.h"

static gboolean
is_local (const PsRecipe *recipe, guint index)
{
  return index < recipe->n_steps && recipe->steps[index].op == PS_OP_POOL
         && recipe->steps[index].pool.local;
}

static void
propose_axis_last (const PsSite *site, guint axis)
{
  const guint last = site->step->n_dims - 1;
  PsRecipeStep steps[PS_MAX_RECIPE_STEPS + 2] = { { PS_OP_TRANSPOSE, site->step->n_dims } };
  PsDraft draft = *site->draft;
  PsRecipe *recipe = &draft.recipe;
  PsSite shortened = *site;
  guint n_pools = 0;

  for (guint d = 0; d <= last; d++)
    steps[0].order[d] = d == axis ? last : d == last ? axis : d;

  do
    {
      const PsRecipeStep *pool = &site->step[n_pools++];

      steps[n_pools] = *pool;
      for (guint d = 0; d <= last; d++)
        steps[n_pools].pool.axes[d] = pool->pool.axes[steps[0].order[d]];
    }
  while (is_local (recipe, site->index + n_pools));
  steps[n_pools + 1] = steps[0];

  /* The site's one pool stands for them all. */
  recipe->n_steps -= n_pools - 1;
  for (guint i = site->index + 1; i < recipe->n_steps; i++)
    recipe->steps[i] = site->draft->recipe.steps[i + n_pools - 1];
  shortened.draft = &draft;
  ps_site_replace (&shortened, steps, n_pools + 2);
}

void
ps_propose_orient (const PsSite *site)
{
  for (guint axis = 0; axis + 1 < site->step->n_dims && !site->step->pool.local; axis++)
    if (site->input->field[axis] > 1)
      propose_axis_last (site, axis);
}
