#include "engine/strategy/ps-retune.h"

#include "engine/schedule/ps-stage.h"

guint64
ps_retuning_get_min_group (const PsRetuning *retuning, const PsRecipe *recipe, guint step,
                           PsPassId pass)
{
  for (guint i = 0; i < recipe->n_steps; i++)
    {
      const PsOp op = recipe->steps[i].op;

      if (pass == PS_PASS_FWD ? i > step && (op == PS_OP_POOL || op == PS_OP_REGROUP)
                              : i < step && op == PS_OP_POOL)
        return 0;
    }

  return retuning->min_group[pass];
}

void
ps_retuning_pin (PsRecipe *recipe, guint step, PsRole role, const PsPartition *partition)
{
  recipe->steps[step].pool.pins[role] =
      ps_step_pin_from_partition (partition, recipe->steps[step].n_dims);
}

void
ps_retuning_propose (const PsRetuning *retuning, const PsProposer *proposer, const PsDraft *draft,
                     const PsPass *pass, guint stage, guint n_proposals)
{
  const PsRecipe *recipe = &draft->recipe;
  const PsRole role = pass->stages[stage].role;
  const guint step = pass->stages[stage].recipe_step;
  const gboolean is_alone = role == PS_ROLE_MAX_SCALE;

  if (!is_alone && ps_recipe_count_fused (recipe->steps, recipe->n_steps, step, pass->id) > 1)
    return;

  const guint n_spaces =
      is_alone ? 1 : ps_recipe_count_fused (recipe->steps, recipe->n_steps, step, 1 - pass->id);
  g_autofree PsSearchSpace *spaces = g_new (PsSearchSpace, n_spaces);
  g_autofree PsTuned *best = g_new (PsTuned, n_proposals);
  PsTuning tuning = ps_stage_tuning (spaces, n_spaces, &proposer->layer->target);

  for (guint i = 0; i < n_spaces; i++)
    spaces[n_spaces - 1 - i] =
        ps_pass_find_stage (pass, pass->id == PS_PASS_FWD ? step - i : step + i, role)->space;
  tuning.min_group = is_alone ? 0 : ps_retuning_get_min_group (retuning, recipe, step, pass->id);

  const guint n_best = ps_tuning_search (&tuning, best, n_proposals);

  for (guint i = 0; i < n_best; i++)
    {
      PsDraft pinned = *draft;

      pinned.strategies |= 1U << PS_STRATEGY_RETUNE;
      ps_retuning_pin (&pinned.recipe, step, role, &best[i].partition);
      proposer->func (&pinned, proposer->user_data);
    }
}
