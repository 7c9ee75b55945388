#include "config.h"

#include "app/words/ps-step-words.h"

#include <glib/gi18n-lib.h>

PsWord
ps_word_recipe_step (const PsPlan *plan, guint recipe_step)
{
  const PsRecipeStep *step = &plan->recipe.steps[recipe_step];
  /* Translators: %s is a word of the recipe's text, such as "pool". */
  PsWord name = ps_word_printf (_ ("Step %u: %s"), recipe_step + 1, ps_op_to_string (step->op));
  guint64 kernel[PS_MAX_DIMS];

  if (step->op != PS_OP_POOL)
    return name;

  for (guint dim = 0; dim < step->n_dims; dim++)
    kernel[dim] = step->pool.axes[dim].kernel;
  return ps_word_printf ("%s %s", name.str, ps_word_sizes (kernel, step->n_dims).str);
}

PsWord
ps_word_main_step (const PsPlan *plan, guint32 step)
{
  const PsStep *info = &plan->program.steps[step];
  const PsPass *pass = &plan->passes[info->pass];
  PsWord name = ps_word_recipe_step (plan, info->recipe_step);

  if (info->stage == PS_NONE
      || ps_pass_find_stage (pass, info->recipe_step, PS_ROLE_MAX_SCALE) == NULL)
    return name;

  const char *role = ps_name_role (pass->stages[info->stage].role);

  return plan->recipe.n_steps > 1 ? ps_word_printf ("%s · %s", name.str, role)
                                  : ps_word_printf ("%s", role);
}
