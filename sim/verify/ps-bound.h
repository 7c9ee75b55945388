/* How far rounding alone can take a pass's result from the reference, whatever the order of its
 * terms. docs/verification.md derives it. */

#pragma once

#include "engine/plan/ps-plan.h"
#include "sim/verify/ps-reference.h"

/* The arithmetic of a pass. A unit is the largest relative error of one rounding. */
typedef struct
{
  gboolean is_exact;  /* a maximum, which only selects */
  gboolean is_scaled; /* terms or their sum are multiplied by a rounded reciprocal, or divided */
  gboolean is_half;   /* the problem's type */
  gboolean accumulates_in_half;
  double unit; /* of the problem's type */
  double sum_unit;
} PsArithmetic;

typedef struct
{
  double rounding;
  double saturation; /* what hitting 65504 may lose besides */
} PsBound;

PsArithmetic ps_arithmetic_of_pass (const PsPlan *plan, PsPassId pass);

/* Infinite where a float sum may overflow. The expected value is finite. */
PsBound ps_bound_of (const PsArithmetic *arithmetic, const PsExpectation *expected);
