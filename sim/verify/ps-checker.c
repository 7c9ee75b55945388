/* The verdict on one element. */

#include "sim/verify/ps-checker-private.h"

#include <math.h>

struct PsChecker
{
  PsPassId pass;
  PsStandard standard;
  PsTensor *input;
  PsTensor *grad_output; /* NULL for a forward pass */
  PsTensor *result;
  PsLines *lines;
  PsReference *reference;
  guint64 plane;
  const PsExpectation *expected; /* of that plane; NULL at first */
};

PsChecker *
ps_checker_new (const PsPlan *plan, PsTensor *const tensors[PS_N_TENSORS], PsPassId pass)
{
  PsChecker *checker = g_new0 (PsChecker, 1);

  checker->pass = pass;
  checker->standard = ps_standard_of_pass (plan, pass, tensors[ps_pass_result_tensor (pass)]);
  checker->input = ps_tensor_ref (tensors[PS_TENSOR_INPUT]);
  if (pass == PS_PASS_BWD)
    checker->grad_output = ps_tensor_ref (tensors[PS_TENSOR_GRAD_OUTPUT]);
  checker->result = ps_tensor_ref (tensors[ps_pass_result_tensor (pass)]);
  checker->lines = ps_lines_new (&plan->problem, NULL);
  checker->reference =
      ps_reference_new (&plan->problem, checker->lines, checker->input, checker->grad_output);

  return checker;
}

void
ps_checker_free (PsChecker *checker)
{
  ps_reference_free (checker->reference);
  ps_lines_free (checker->lines);
  ps_tensor_unref (checker->input);
  g_clear_pointer (&checker->grad_output, ps_tensor_unref);
  ps_tensor_unref (checker->result);
  g_free (checker);
}

PsElementCheck
ps_checker_check (PsChecker *checker, const PsElement *element)
{
  const guint64 size = ps_shape_count_positions (&checker->result->shape);
  const guint64 index = ps_shape_index_of (&checker->result->shape, element);

  if (checker->expected == NULL || checker->plane != index / size)
    {
      checker->plane = index / size;
      checker->expected = ps_reference_compute (checker->reference, checker->pass, checker->plane);
    }

  return ps_standard_check (&checker->standard, &checker->expected[index % size],
                            ps_tensor_get (checker->result, index));
}

/* The value is the largest half, or that after the most that later steps divide by. */
static gboolean
is_at_limit (const PsArithmetic *arithmetic, float actual)
{
  return fabsf (actual) == PS_HALF_MAX
         || fabsf (actual)
                == ps_number_round ((float) (PS_HALF_MAX / arithmetic->headroom[PS_DTYPE_HALF]),
                                    PS_DTYPE_HALF);
}

PsStandard
ps_standard_of_pass (const PsPlan *plan, PsPassId pass, const PsTensor *result)
{
  PsStandard standard = { ps_arithmetic_of_pass (plan, pass), TRUE };

  for (guint64 i = 0; i < result->n_elements && standard.is_blank; i++)
    standard.is_blank = ps_tensor_get (result, i) == 0;

  return standard;
}

PsElementCheck
ps_standard_check (const PsStandard *standard, const PsExpectation *expected, float actual)
{
  const PsArithmetic *arithmetic = &standard->arithmetic;
  PsElementCheck check = {
    .actual = actual,
    .expected = expected->value,
    .error = INFINITY,
    .n_terms = expected->n_terms,
    .n_ties = expected->n_ties,
    .is_poison = ps_number_is_poison (actual),
  };

  if (G_UNLIKELY (!isfinite (expected->value)))
    {
      check.passed = !check.is_poison
                     && (isnan (expected->value) ? isnan (actual) : actual == expected->value);
      check.error = check.passed ? 0 : INFINITY;
      return check;
    }

  const PsBound bound = ps_bound_of (arithmetic, expected);

  if (G_LIKELY (isfinite (actual)))
    check.error = fabs (actual - expected->value);
  check.bound = bound.rounding + bound.saturation;
  if (G_UNLIKELY (standard->is_blank))
    check.bound = MIN (check.bound, 2 * arithmetic->underflow);
  check.passed = check.error <= check.bound && !check.is_poison;
  check.saturated = check.passed && bound.saturation > 0 && check.error > 0
                    && (check.error > bound.rounding || is_at_limit (arithmetic, actual));

  return check;
}
