/* What the planner searches for one stage of a problem without a recipe, found with as little of a
 * plan as will do. */

#pragma once

#include "engine/problem/ps-problem.h"
#include "engine/search/ps-search.h"

/* Whether finding the space takes a whole forward plan: a maximum's gradient is read from wherever
 * that plan placed the output. Any other space costs a small part of a plan. */
gboolean ps_plain_space_needs_plan (const PsProblem *problem, PsRole role);

/* FALSE if the problem is invalid or has no such stage. Its recipe, its pins and optimizeForSpeed
 * are ignored. */
gboolean ps_plain_space_init (PsSearchSpace *space, const PsProblem *problem, PsRole role,
                              GCancellable *cancellable);

/* FALSE if the stage's partition cannot have that planner estimate, on either view and whatever the
 * layout. It never takes a plan. */
gboolean ps_plain_space_may_cost (const PsProblem *problem, PsRole role, PsPartition partition,
                                  guint64 cycles);
