#pragma once

#include "sim/verify/ps-bound.h"
#include "sim/verify/ps-verify.h"

/* What the elements of one result are held to. */
typedef struct
{
  PsArithmetic arithmetic;
  /* The whole result is 0. A long half sum may be off by its own size, but only underflow excuses
   * that in every element. */
  gboolean is_blank;
} PsStandard;

PsStandard ps_standard_of_pass (const PsPlan *plan, PsPassId pass, const PsTensor *result);
PsElementCheck ps_standard_check (const PsStandard *standard, const PsExpectation *expected,
                                  float actual);
