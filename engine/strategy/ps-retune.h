/* Retune: pin each stage to a partition that our own search finds, where PopLibs' planner would
 * take another. The estimate pins a recipe first, and simulation then tries the runners-up. */

#pragma once

#include "engine/schedule/ps-pass.h"
#include "engine/strategy/ps-strategy.h"

typedef struct
{
  /* The stage that ends a pass keeps at least these channels in a group, as PopLibs' does, because
   * narrower groups would only pass their cost on to the next layer. A regroup lifts that. */
  guint64 min_group[PS_N_PASSES];
} PsRetuning;

/* For the chain of stages that ends with `step`'s. */
guint64 ps_retuning_get_min_group (const PsRetuning *retuning, const PsRecipe *recipe, guint step,
                                   PsPassId pass);

void ps_retuning_pin (PsRecipe *recipe, guint step, PsRole role, const PsPartition *partition);

/* Proposes the draft with other pins for one stage of its plan, and those fused before it. Does
 * nothing for a stage that does not end such a chain. The pass is not read once proposals begin. */
void ps_retuning_propose (const PsRetuning *retuning, const PsProposer *proposer,
                          const PsDraft *draft, const PsPass *pass, guint stage, guint n_proposals);
