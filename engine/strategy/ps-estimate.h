/* What a recipe would cost, without emitting it. Both figures are modelled, and only decide what is
 * worth simulating. Both take a valid problem, and are G_MAXUINT64 if its recipe has no plan. */

#pragma once

#include "engine/strategy/ps-retune.h"

/* From shapes alone: every worker of every tile busy, and nothing moved twice. With `fused`, pools
 * in a row share an exchange. A few hundred instructions a step. */
guint64 ps_estimate_floor (const PsProblem *problem, PsPhase phase, gboolean fused);

/* From the closed forms of each stage, on a sketch of the layout before it. Partitions are the
 * planner's, or with `retuning` our own, which then become the recipe's pins. */
guint64 ps_estimate_recipe (PsProblem *problem, PsPhase phase, const PsRetuning *retuning);
