/* Ways to make a faster recipe of a slower one. A strategy only proposes: it need not know whether
 * its recipe is right, which the proof decides, or fast, which the optimiser finds out. Strategies
 * compose, since each rewrites one pool of whatever recipe it is given. */

#pragma once

#include "engine/recipe/ps-recipe.h"

typedef enum
{
  PS_STRATEGY_SEPARATE,
  PS_STRATEGY_BLOCKS,
  PS_STRATEGY_STRIDED_TAPS,
  PS_STRATEGY_CASCADE,
  PS_STRATEGY_ORIENT,
  PS_STRATEGY_WIDEN,
  PS_STRATEGY_OPTIONS,
  PS_STRATEGY_RETUNE,
  PS_STRATEGY_FUSE,
} PsStrategy;
#define PS_N_STRATEGIES (PS_STRATEGY_FUSE + 1)

typedef struct
{
  guint strategies; /* a bit for each that had a hand in it */
  PsRecipe recipe;
} PsDraft;

typedef void (*PsDraftFunc) (const PsDraft *draft, gpointer user_data);

typedef struct
{
  const PsProblem *layer; /* valid; its own recipe is ignored */
  PsPhase phase;
  gboolean may_patch; /* otherwise no step is added that stock PopLibs cannot run */
  PsDraftFunc func;   /* gets each proposal */
  gpointer user_data;
} PsProposer;

/* Where strategies start: the layer's one pool, said in stock steps where it needs a patch and can
 * do without. With `in_float`, between two casts. */
void ps_strategy_propose_seeds (const PsProposer *proposer, gboolean in_float);

/* Retuning proposes nothing here, because it needs estimates: see ps-retune.h. */
void ps_strategy_propose (PsStrategy strategy, const PsProposer *proposer, const PsDraft *draft);

/* The draft with every padding that frameworks refuse as a step of its own. FALSE if it has none.
 */
gboolean ps_draft_pad_apart (const PsProblem *layer, const PsDraft *draft, PsDraft *apart);

gboolean ps_strategy_needs_patch (PsStrategy strategy);
gboolean ps_strategy_splits (PsStrategy strategy); /* a pool in two */
const char *ps_strategy_to_string (PsStrategy strategy);

static inline gboolean
ps_strategies_contain (guint strategies, PsStrategy strategy)
{
  return (strategies & 1U << strategy) != 0;
}
