#include "sim/verify/ps-bound.h"

#include <float.h>
#include <math.h>

#define HALF_UNIT 0x1p-11
#define FLOAT_UNIT 0x1p-24
/* The largest error of rounding to a subnormal: half their spacing. */
#define HALF_UNDERFLOW 0x1p-25
#define FLOAT_UNDERFLOW 0x1p-150
/* Covers products of the errors counted below, and the reference's own rounding. */
#define SECOND_ORDER 1.01

PsArithmetic
ps_arithmetic_of_pass (const PsPlan *plan, PsPassId pass)
{
  const PsProblem *problem = &plan->problem;
  gboolean is_max = problem->type == PS_POOL_MAX;
  PsArithmetic arithmetic = {
    .is_exact = is_max && pass == PS_PASS_FWD,
    .is_scaled = is_max ? problem->options.scaled_gradient : problem->type == PS_POOL_AVG,
    .is_half = problem->dtype == PS_DTYPE_HALF,
  };

  arithmetic.accumulates_in_half = !arithmetic.is_exact
                                   && plan->passes[pass].method == PS_METHOD_POOLING
                                   && ps_problem_run_dtype (problem) == PS_DTYPE_HALF;
  arithmetic.unit = arithmetic.is_half ? HALF_UNIT : FLOAT_UNIT;
  arithmetic.sum_unit = arithmetic.accumulates_in_half ? HALF_UNIT : FLOAT_UNIT;

  return arithmetic;
}

/* The error of adding the terms. Each addition is off by a unit of its result, which exceeds
 * neither side's total by more than the error so far. Nor is the whole ever off by more than a unit
 * of all magnitudes for each addition (Jeannerod and Rump's bound), which is less for long sums. */
static double
summation_error (const PsExpectation *expected, double unit)
{
  double growth = (double) (expected->n_terms - 1) * unit;
  double error = growth * (expected->positive + expected->negative);

  if (growth < 0.5)
    error = MIN (error, growth / (1 - growth) * MAX (expected->positive, expected->negative));

  return error;
}

PsBound
ps_bound_of (const PsArithmetic *arithmetic, const PsExpectation *expected)
{
  if (arithmetic->is_exact || expected->n_terms == 0)
    return (PsBound){ 0 };

  double n_terms = (double) expected->n_terms;
  double mass = expected->positive + expected->negative;
  double error = summation_error (expected, arithmetic->sum_unit);
  double underflow = arithmetic->is_half ? HALF_UNDERFLOW : FLOAT_UNDERFLOW;

  /* The scale is rounded and so is each product; either may be subnormal. */
  if (arithmetic->is_scaled)
    error += (2 * arithmetic->unit * mass + underflow * (n_terms + 1 + expected->unscaled))
             * (1 + n_terms * arithmetic->sum_unit);
  /* A sum in float is rounded to half at the end. */
  if (arithmetic->is_half && !arithmetic->accumulates_in_half
      && (expected->n_terms > 1 || arithmetic->is_scaled))
    error += arithmetic->unit * (fabs (expected->value) + error);
  if (arithmetic->is_half)
    error += expected->overdue;

  PsBound bound = { error * SECOND_ORDER };
  double positive = expected->positive + bound.rounding;
  double negative = expected->negative + bound.rounding;

  /* An average may be summed first and divided afterwards, so it meets the limit sooner. */
  if (!arithmetic->is_half && MAX (positive, negative) * expected->divisor > FLT_MAX)
    bound.rounding = INFINITY;
  else if (arithmetic->accumulates_in_half)
    {
      double limit = PS_HALF_MAX / expected->divisor;

      bound.saturation = MAX (MAX (positive, negative) - limit, 0);
    }
  else if (arithmetic->is_half)
    bound.saturation = MAX (fabs (expected->value) - PS_HALF_MAX, 0);

  return bound;
}
