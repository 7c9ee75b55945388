/* How far rounding alone can take a pass's result from the reference, whatever the order of its
 * terms. docs/verification.md derives it. */

#pragma once

#include "engine/plan/ps-plan.h"
#include "sim/verify/ps-reference.h"

/* What the steps of a pass do to a value on its way. A unit is the largest relative error of one
 * rounding. */
typedef struct
{
  gboolean accumulates_in_half;
  gboolean rounds_to_half;
  gboolean moves_ties; /* maxima are taken of rounded values, so other inputs may tie */

  double sum_units[2];   /* of the additions in half and in float: how many, times their unit */
  gboolean counts_terms; /* an element has no more additions than the layer gives it terms */
  double scaling;        /* the relative error of all factors, products and conversions */
  double underflow;      /* what subnormal results may lose besides */
  /* How much larger than its part in the result a value can be while it is a half, and a float. 0
   * if nothing is rounded to that type. */
  double headroom[2];
} PsArithmetic;

typedef struct
{
  double rounding;
  double saturation; /* what hitting 65504 may lose besides */
} PsBound;

/* Takes a program that has run, and so has no fault. */
PsArithmetic ps_arithmetic_of_pass (const PsPlan *plan, PsPassId pass);
gboolean ps_arithmetic_is_exact (const PsArithmetic *arithmetic);

/* Infinite where a float may overflow, or ties may move. The expected value is finite. */
PsBound ps_bound_of (const PsArithmetic *arithmetic, const PsExpectation *expected);
