/* Recipes for tests. Random ones come from g_test_rand_*(), so a test's seed replays them. */

#pragma once

#include "engine/problem/ps-problem.h"

/* A small layer on a few tiles, with a well-formed recipe that uses any op. About half compute the
 * layer; the others are a small change away from one that does. No pool is pinned or local. */
PsProblem ps_test_random_recipe (void);

/* Appends a step, and returns it for the caller to fill in. */
PsRecipeStep *ps_test_add_step (PsProblem *problem, PsOp op, guint n_dims);

/* Appends a 2-D pool with stride 1 and the same padding at both ends of an axis. */
PsRecipeStep *ps_test_add_pool (PsProblem *problem, guint32 height, guint32 width,
                                gint32 pad_height, gint32 pad_width);
