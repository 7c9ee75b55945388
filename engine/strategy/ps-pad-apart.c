/* Frameworks take a pool's padding as an argument only if it is the same at both ends, and at most
 * half the kernel. Any other can be a step of its own, except for an average, which would count it.
 */

#include "engine/strategy/ps-strategy.h"

gboolean
ps_draft_pad_apart (const PsProblem *layer, const PsDraft *draft, PsDraft *apart)
{
  PsRecipe *recipe = &apart->recipe;

  apart->strategies = draft->strategies;
  recipe->n_steps = 0;

  for (guint i = 0; i < draft->recipe.n_steps; i++)
    {
      PsRecipeStep step = draft->recipe.steps[i];
      PsRecipeStep pad = { PS_OP_PAD, step.n_dims };
      gboolean pads = FALSE;

      for (guint d = 0; step.op == PS_OP_POOL && layer->type != PS_POOL_AVG && d < step.n_dims; d++)
        {
          PsWindowAxis *axis = &step.pool.axes[d];

          if (MAX (axis->pad_lower, 0) == MAX (axis->pad_upper, 0)
              && axis->pad_lower <= (gint32) (axis->kernel / 2))
            continue;

          pad.pad.lower[d] = axis->pad_lower;
          pad.pad.upper[d] = axis->pad_upper;
          axis->pad_lower = axis->pad_upper = 0;
          pads = TRUE;
        }

      if (recipe->n_steps + pads >= PS_MAX_RECIPE_STEPS)
        return FALSE;
      if (pads)
        recipe->steps[recipe->n_steps++] = pad;
      recipe->steps[recipe->n_steps++] = step;
    }

  return recipe->n_steps > draft->recipe.n_steps;
}
