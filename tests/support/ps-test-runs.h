/* Simulations for tests. A failure aborts with the problem, ready for `poolscope-cli run`. */

#pragma once

#include "sim/verify/ps-run.h"
#include "tests/support/ps-test-problems.h"

/* Runs the plan, and requires it to verify. `data` and `options` may be NULL. */
PsRun *ps_test_run (const PsPlan *plan, const PsData *data, const PsRunOptions *options);

/* One of the plan's tensors, repeating `values` as often as it takes. */
PsTensor *ps_test_tensor (const PsPlan *plan, PsTensorId id, const float *values, guint n_values);

/* Requires the same bits in both runs' results. */
void ps_test_assert_same_results (const PsRun *a, const PsRun *b);
