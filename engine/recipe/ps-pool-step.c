/* Between a pool step and the layer that it is on its own. */

#include "engine/recipe/ps-recipe.h"

#include <string.h>

static gboolean
inherit (PsSetting setting, gboolean inherited)
{
  return setting == PS_SETTING_INHERITED ? inherited : setting == PS_SETTING_ON;
}

void
ps_pool_step_to_problem (const PsProblem *problem, const PsRecipeStep *step, const PsValue *operand,
                         PsProblem *pool)
{
  const PsPoolStep *own = &step->pool;
  const PsOptions *options = &problem->options;

  /* The recipe is most of a problem's bytes, and is not needed. */
  memcpy (pool, problem, G_STRUCT_OFFSET (PsProblem, recipe));
  pool->recipe.n_steps = 0;
  pool->name[0] = '\0';
  pool->type = own->has_type ? own->type : problem->type;
  pool->dtype = operand->dtype;
  pool->n_dims = operand->shape.n_dims;
  pool->ceil_mode = own->ceil_mode;
  pool->count_include_pad = own->count_include_pad;
  pool->options = (PsOptions){
    inherit (own->options[PS_OPTION_INTROSPECTIVE_MAPPING], options->introspective_mapping),
    inherit (own->options[PS_OPTION_OPTIMIZE_FOR_SPEED], options->optimize_for_speed),
    inherit (own->options[PS_OPTION_FLOAT_PARTIALS], options->float_partials),
    inherit (own->options[PS_OPTION_SCALED_GRADIENT], options->scaled_gradient),
  };

  for (guint d = 0; d < pool->n_dims; d++)
    {
      const PsWindowAxis *axis = &own->axes[d];

      pool->axes[d] = (PsAxis){ operand->shape.field[d], axis->kernel,    axis->stride,
                                axis->dilation,          axis->pad_lower, axis->pad_upper };
    }

  for (PsRole role = 0; role < PS_N_ROLES; role++)
    pool->pins[role].is_set =
        ps_step_pin_get_partition (&own->pins[role], &pool->pins[role].partition);
}

PsRecipeStep
ps_pool_step_from_problem (const PsProblem *problem)
{
  PsRecipeStep step = ps_pool_step_default (problem->n_dims);

  step.pool.ceil_mode = problem->ceil_mode != FALSE;
  step.pool.count_include_pad = problem->count_include_pad != FALSE;

  for (guint d = 0; d < problem->n_dims; d++)
    {
      const PsAxis *axis = &problem->axes[d];

      step.pool.axes[d] =
          (PsWindowAxis){ (guint32) axis->kernel, (guint32) axis->stride, (guint32) axis->dilation,
                          (gint32) axis->pad_lower, (gint32) axis->pad_upper };
    }

  for (PsRole role = 0; role < PS_N_ROLES; role++)
    if (problem->pins[role].is_set)
      step.pool.pins[role] =
          ps_step_pin_from_partition (&problem->pins[role].partition, problem->n_dims);

  return step;
}

PsPatches
ps_recipe_step_get_patches (const PsRecipeStep *step)
{
  const PsPoolStep *pool = &step->pool;
  PsPatches patches = 0;

  if (step->op != PS_OP_POOL)
    return step->op == PS_OP_REGROUP ? PS_PATCH_REGROUP : 0;

  for (PsRole role = 0; role < PS_N_ROLES; role++)
    if (pool->pins[role].chans_per_group != 0)
      patches |= PS_PATCH_PIN;
  for (guint d = 0; d < step->n_dims; d++)
    if (pool->axes[d].dilation > 1)
      patches |= PS_PATCH_DILATION;

  return patches | (pool->count_include_pad ? PS_PATCH_INCLUDE_PAD : 0)
         | (pool->direct_gradient ? PS_PATCH_DIRECT_GRADIENT : 0)
         | (pool->local ? PS_PATCH_LOCAL : 0);
}
