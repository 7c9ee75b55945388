/* The verdict on one element. */

#include "sim/verify/ps-verify.h"

#include "sim/verify/ps-bound.h"

#include <math.h>

struct PsChecker
{
  PsPassId pass;
  PsArithmetic arithmetic;
  PsTensor *input;
  PsTensor *grad_output; /* NULL for a forward pass */
  PsTensor *result;
  PsReference *reference;
};

PsChecker *
ps_checker_new (const PsPlan *plan, PsTensor *const tensors[PS_N_TENSORS], PsPassId pass)
{
  PsChecker *checker = g_new0 (PsChecker, 1);

  checker->pass = pass;
  checker->arithmetic = ps_arithmetic_of_pass (plan, pass);
  checker->input = ps_tensor_ref (tensors[PS_TENSOR_INPUT]);
  if (pass == PS_PASS_BWD)
    checker->grad_output = ps_tensor_ref (tensors[PS_TENSOR_GRAD_OUTPUT]);
  checker->result = ps_tensor_ref (tensors[ps_pass_result_tensor (pass)]);
  checker->reference = ps_reference_new (&plan->problem, checker->input, checker->grad_output);

  return checker;
}

void
ps_checker_free (PsChecker *checker)
{
  ps_reference_free (checker->reference);
  ps_tensor_unref (checker->input);
  g_clear_pointer (&checker->grad_output, ps_tensor_unref);
  ps_tensor_unref (checker->result);
  g_free (checker);
}

PsElementCheck
ps_checker_check (PsChecker *checker, const PsElement *element)
{
  PsExpectation expected = checker->pass == PS_PASS_FWD
                               ? ps_reference_output (checker->reference, element)
                               : ps_reference_grad_input (checker->reference, element);
  float actual =
      ps_tensor_get (checker->result, ps_shape_index_of (&checker->result->shape, element));
  PsElementCheck check = {
    .actual = actual,
    .expected = expected.value,
    .error = INFINITY,
    .n_terms = expected.n_terms,
    .n_ties = expected.n_ties,
    .is_poison = ps_number_is_poison (actual),
  };

  if (G_UNLIKELY (!isfinite (expected.value)))
    {
      check.passed =
          !check.is_poison && (isnan (expected.value) ? isnan (actual) : actual == expected.value);
      check.error = check.passed ? 0 : INFINITY;
      return check;
    }

  PsBound bound = ps_bound_of (&checker->arithmetic, &expected);

  if (G_LIKELY (isfinite (actual)))
    check.error = fabs (actual - expected.value);
  check.bound = bound.rounding + bound.saturation;
  check.passed = check.error <= check.bound && !check.is_poison;
  check.saturated =
      check.passed && bound.saturation > 0 && check.error > 0
      && (check.error > bound.rounding
          || fabsf (actual) * expected.divisor >= PS_HALF_MAX * (1 - checker->arithmetic.unit));

  return check;
}
