/* Fuse: leave out an exchange. A pool runs where the one before it left its output, and a maximum's
 * gradient is fetched from where it lies. */

#include "engine/strategy/ps-site.h"

static gboolean
follows_a_pool (const PsRecipe *recipe, guint index)
{
  return index > 0 && recipe->steps[index].op == PS_OP_POOL
         && recipe->steps[index - 1].op == PS_OP_POOL;
}

/* Proposes every pool fused with the one before it, but for the site's. */
void
ps_propose_fuse (const PsSite *site)
{
  const gboolean has_gradient = site->type == PS_POOL_MAX && site->proposer->phase != PS_PHASE_FWD;
  gboolean is_first = TRUE;
  PsDraft draft = *site->draft;
  PsRecipe *recipe = &draft.recipe;

  for (guint i = 0; i < site->index; i++)
    is_first &= recipe->steps[i].op != PS_OP_POOL;
  if (!is_first && !follows_a_pool (recipe, site->index))
    return;

  /* Then once more with none fused, which only a maximum's gradient gains by. */
  for (guint round = 0; round < (is_first ? 2 : 1); round++)
    {
      for (guint i = recipe->n_steps; i-- > 0;)
        if (recipe->steps[i].op == PS_OP_POOL)
          {
            const gboolean is_last = i + 1 == recipe->n_steps || !follows_a_pool (recipe, i + 1)
                                     || !recipe->steps[i + 1].pool.local;

            recipe->steps[i].pool.local =
                round == 0 && i != site->index && follows_a_pool (recipe, i);
            recipe->steps[i].pool.direct_gradient = has_gradient && is_last;
          }

      draft.strategies = site->draft->strategies | 1U << site->strategy;
      if (!ps_recipe_equal (recipe, &site->draft->recipe))
        site->proposer->func (&draft, site->proposer->user_data);
    }
}
