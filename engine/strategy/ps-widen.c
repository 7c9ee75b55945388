/* Widen: run pools of halves in float. A half that travels alone must be merged into a word, which
 * costs far more than pooling it, and a float is a word already. The casts move no data. */

#include "engine/strategy/ps-site.h"

/* Proposes the steps from the site's up to `end` between two casts. */
static void
propose_between_casts (const PsSite *site, guint end)
{
  const PsRecipe *old = &site->draft->recipe;
  PsDraft draft = { site->draft->strategies | 1U << site->strategy };
  PsRecipe *recipe = &draft.recipe;

  for (guint i = 0; i <= old->n_steps; i++)
    {
      if (i == site->index || i == end)
        recipe->steps[recipe->n_steps++] =
            (PsRecipeStep){ PS_OP_CAST, .dtype = i == end ? PS_DTYPE_HALF : PS_DTYPE_FLOAT };
      if (i < old->n_steps)
        recipe->steps[recipe->n_steps++] = old->steps[i];
    }

  site->proposer->func (&draft, site->proposer->user_data);
}

/* Each run of pools that starts with the site's, and does not cut through fused ones. */
void
ps_propose_widen (const PsSite *site)
{
  const PsProblem *layer = site->proposer->layer;
  const PsRecipe *recipe = &site->draft->recipe;
  const gboolean has_lone_halves = ps_problem_chans_per_group (layer, PS_PASS_FWD) == 1
                                   || (site->proposer->phase != PS_PHASE_FWD
                                       && ps_problem_chans_per_group (layer, PS_PASS_BWD) == 1);

  if (!has_lone_halves || site->shaped->values[site->index].dtype != PS_DTYPE_HALF
      || site->step->pool.local || recipe->n_steps + 2 > PS_MAX_RECIPE_STEPS)
    return;

  for (guint i = site->index; i < recipe->n_steps && recipe->steps[i].op != PS_OP_CAST; i++)
    if (recipe->steps[i].op == PS_OP_POOL
        && ps_recipe_count_fused (recipe->steps, recipe->n_steps, i, PS_PASS_FWD) == 1)
      propose_between_casts (site, i + 1);
}
