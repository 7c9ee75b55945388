/* How a plan that the user has stands against what the optimiser found for its layer. */

#pragma once

#include "sim/optimise/ps-optimise.h"

/* Whether they differ in no more than their names, recipes and pins, and so share a search. */
gboolean ps_problem_is_same_layer (const PsProblem *a, const PsProblem *b);

/* The candidate that is this problem under any name, or `plain`; NULL if it is neither. */
const PsFaster *ps_optimisation_find (const PsOptimisation *found, const PsProblem *problem);

/* The best candidate that needs no more than that, or without one `plain`, if it fits and is worth
 * offering in place of a plan of so many cycles; otherwise NULL. */
const PsFaster *ps_optimisation_beat (const PsOptimisation *found, PsNeeds needs, guint64 cycles);

/* Whether the plan's recipe is wrong or cannot be decided, so that its cycles are no gain. */
gboolean ps_plan_is_unproved (const PsPlan *plan);
