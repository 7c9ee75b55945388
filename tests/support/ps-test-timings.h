/* Timings for tests. */

#pragma once

#include "sim/timing/ps-timing.h"
#include "tests/support/ps-test-problems.h"

/* Aborts the test, with the problem, if it does not plan. */
static inline PsTiming *
ps_test_timing (const PsProblem *problem, PsPhase phase)
{
  g_autoptr (PsPlan) plan = ps_test_plan (problem, phase);

  return ps_timing_new (plan, NULL, NULL);
}

/* ResNet-50's first pool, on a whole ipu2. */
static inline PsProblem
ps_test_stem_problem (void)
{
  return ps_test_problem (PS_POOL_MAX, 64, 112, 3, 2, 1, 1472);
}
