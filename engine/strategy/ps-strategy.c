/* The table of strategies, and the recipes that they start from. */

#include "engine/strategy/ps-site.h"

static const struct
{
  const char *name;
  void (*propose) (const PsSite *site);
  gboolean needs_patch;
  gboolean splits;
} strategies[PS_N_STRATEGIES] = {
  [PS_STRATEGY_SEPARATE] = { "separate", ps_propose_separate, .splits = TRUE },
  [PS_STRATEGY_BLOCKS] = { "blocks", ps_propose_blocks, .splits = TRUE },
  [PS_STRATEGY_STRIDED_TAPS] = { "strided-taps", ps_propose_strided_taps, .splits = TRUE },
  [PS_STRATEGY_CASCADE] = { "cascade", ps_propose_cascade, .splits = TRUE },
  [PS_STRATEGY_ORIENT] = { "orient", ps_propose_orient },
  [PS_STRATEGY_WIDEN] = { "widen", ps_propose_widen },
  [PS_STRATEGY_OPTIONS] = { "options", ps_propose_options },
  [PS_STRATEGY_RETUNE] = { "retune", NULL, TRUE },
  [PS_STRATEGY_FUSE] = { "fuse", ps_propose_fuse, TRUE },
};

void
ps_strategy_propose (PsStrategy strategy, const PsProposer *proposer, const PsDraft *draft)
{
  PsProblem problem = *proposer->layer;
  PsShapedRecipe shaped;

  problem.recipe = draft->recipe;
  if (strategies[strategy].propose == NULL
      || (strategies[strategy].needs_patch && !proposer->may_patch)
      || !ps_recipe_shape (&problem, &shaped, NULL, NULL))
    return;

  for (guint i = 0; i < draft->recipe.n_steps; i++)
    if (shaped.steps[i].op == PS_OP_POOL)
      strategies[strategy].propose (&(PsSite){ proposer, strategy, draft, &shaped, i,
                                               &shaped.steps[i], &shaped.values[i].shape,
                                               &shaped.values[i + 1].shape, problem.type });
}

/* Strategies work out paddings, so what ceil_mode adds becomes padding. An average that counts its
 * declared padding gets that as zeros beforehand. Returns how many steps. */
static guint
spell_out_padding (const PsProblem *layer, PsRecipeStep *steps)
{
  const PsConvParams params = ps_problem_conv_params (layer);
  const gboolean counts = layer->count_include_pad && layer->type == PS_POOL_AVG;
  PsRecipeStep pad = { PS_OP_PAD, layer->n_dims };
  PsRecipeStep pool = ps_pool_step_default (layer->n_dims);
  guint n_steps = 0;

  for (guint d = 0; d < layer->n_dims; d++)
    {
      const PsAxis *axis = &layer->axes[d];
      const PsConvOperand *input = &params.dims[d].input;
      const gint64 upper = (gint64) input->pad_upper - (gint64) input->trunc_upper;

      /* Truncating, and then padding what ceil_mode adds, takes two steps as well. */
      pad.pad.lower[d] = counts ? (gint32) MAX (axis->pad_lower, 0) : 0;
      pad.pad.upper[d] =
          (counts && axis->pad_upper > 0) || (input->trunc_upper > 0 && input->pad_upper > 0)
              ? (gint32) axis->pad_upper
              : 0;
      pool.pool.axes[d] = (PsWindowAxis){ (guint32) axis->kernel, (guint32) axis->stride,
                                          axis->kernel > 1 ? (guint32) axis->dilation : 1,
                                          (gint32) axis->pad_lower - pad.pad.lower[d],
                                          (gint32) upper - pad.pad.upper[d] };
      if (n_steps == 0 && (pad.pad.lower[d] != 0 || pad.pad.upper[d] != 0))
        n_steps = 1;
    }

  /* A convolution's cycles are only assumed, so no gain may rest on one. */
  if (layer->options.optimize_for_speed)
    pool.pool.options[PS_OPTION_OPTIMIZE_FOR_SPEED] = PS_SETTING_OFF;

  steps[0] = pad;
  steps[n_steps++] = pool;

  return n_steps;
}

static void
propose_seed (const PsProposer *proposer, gboolean in_float, const PsRecipeStep *steps,
              guint n_steps, guint used)
{
  PsDraft draft = { used };
  PsRecipe *recipe = &draft.recipe;

  if (in_float)
    recipe->steps[recipe->n_steps++] = (PsRecipeStep){ PS_OP_CAST, .dtype = PS_DTYPE_FLOAT };
  for (guint i = 0; i < n_steps; i++)
    recipe->steps[recipe->n_steps++] = steps[i];
  if (in_float)
    recipe->steps[recipe->n_steps++] =
        (PsRecipeStep){ PS_OP_CAST, .dtype = proposer->layer->dtype };

  proposer->func (&draft, proposer->user_data);
}

void
ps_strategy_propose_seeds (const PsProposer *proposer, gboolean in_float)
{
  const PsProblem *layer = proposer->layer;
  PsRecipeStep steps[1 + PS_MAX_FOLD_STEPS];
  const guint n_before = spell_out_padding (layer, steps) - 1;
  const PsRecipeStep pool = steps[n_before];
  PsValue operand = { ps_problem_input_shape (layer), layer->dtype };

  propose_seed (proposer, in_float, steps, n_before + 1, 0);

  if (n_before > 0 && proposer->may_patch)
    {
      PsRecipeStep whole = ps_pool_step_from_problem (layer);

      whole.pool.options[PS_OPTION_OPTIMIZE_FOR_SPEED] =
          pool.pool.options[PS_OPTION_OPTIMIZE_FOR_SPEED];
      propose_seed (proposer, in_float, &whole, 1, 0);
    }

  if ((ps_recipe_step_get_patches (&pool) & PS_PATCH_DILATION) != 0
      && (n_before == 0 || ps_recipe_step_shape (layer, steps, &operand, &operand, NULL)))
    {
      const guint n_folded = ps_fold_dilation (&pool, &operand.shape, steps + n_before);

      if (n_folded > 0)
        propose_seed (proposer, in_float, steps, n_before + n_folded,
                      1U << PS_STRATEGY_STRIDED_TAPS);
    }
}

gboolean
ps_strategy_needs_patch (PsStrategy strategy)
{
  return strategies[strategy].needs_patch;
}

gboolean
ps_strategy_splits (PsStrategy strategy)
{
  return strategies[strategy].splits;
}

const char *
ps_strategy_to_string (PsStrategy strategy)
{
  return strategies[strategy].name;
}
