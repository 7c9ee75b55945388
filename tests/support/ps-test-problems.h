/* Problems for tests. Random ones come from g_test_rand_*(), so a test's seed replays them. */

#pragma once

#include "engine/plan/ps-plan.h"

/* A square 2-D pool with the same padding on every side, at batch 1 in half, on `n_tiles` tiles. */
PsProblem ps_test_problem (PsPoolType type, guint64 channels, guint64 size, guint64 kernel,
                           guint64 stride, gint64 padding, guint n_tiles);

/* Valid, unpinned and of a few thousand elements. Covers every type, one to four dimensions,
 * negative padding, dilation, ceil mode, options, layouts, targets and routes. */
PsProblem ps_test_random_problem (void);

/* The problem as JSON on one line, for a failure's message. */
char *ps_test_describe_problem (const PsProblem *problem);

/* Aborts the test, with the problem, if it does not plan. */
PsPlan *ps_test_plan (const PsProblem *problem, PsPhase phase);
