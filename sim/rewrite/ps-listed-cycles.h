/* A model does not record which of its pools were one recipe. Read again, each is a layer of its
 * own, with a start of its own and an assumed layout, and the other steps cost nothing. */

#pragma once

#include "sim/timing/ps-timing.h"

/* What the pools of the plan's recipe, from `first_step` on, would then cost. G_MAXUINT64 if one
 * has no plan. */
guint64 ps_count_listed_cycles (const PsPlan *plan, guint first_step, GCancellable *cancellable);
