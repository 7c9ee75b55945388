/* The kernels' arithmetic on values worked out by hand, and what the verdict makes of it. Each runs
 * on both compilations of the kernels. */

#include "tests/support/ps-test-runs.h"

#include <math.h>

#define VALUES(...) (const float[]){ __VA_ARGS__ }, sizeof ((const float[]){ __VA_ARGS__ }) / 4

/* One window of `kernel` inputs in each of 16 channels. A spare input keeps it from being a
 * whole-field pool, and every channel has the same values. */
static PsProblem
one_window (PsPoolType type, PsDType dtype, guint64 kernel)
{
  PsProblem problem = ps_test_problem (type, 16, kernel + 1, kernel, 2, 0, 2);

  problem.n_dims = 1;
  problem.dtype = dtype;
  return problem;
}

/* With a gradient of 1. */
static PsRun *
run_on (const PsRunOptions *options, const PsProblem *problem, const float *values, guint n_values)
{
  g_autoptr (PsPlan) plan = ps_test_plan (problem, PS_PHASE_ALL);
  g_autoptr (PsTensor) input = ps_test_tensor (plan, PS_TENSOR_INPUT, values, n_values);
  g_autoptr (PsTensor) gradient = ps_test_tensor (plan, PS_TENSOR_GRAD_OUTPUT, VALUES (1));

  return ps_test_run (plan, &(PsData){ .input = input, .grad_output = gradient }, options);
}

static float
pool (const PsRunOptions *options, PsPoolType type, PsDType dtype, const float *values,
      guint n_values)
{
  PsProblem problem = one_window (type, dtype, n_values - 1);
  g_autoptr (PsRun) run = run_on (options, &problem, values, n_values);

  return ps_tensor_get (run->tensors[PS_TENSOR_OUTPUT], 0);
}

static void
test_every_half_converts_exactly (void)
{
  for (guint16 half = 0; half < 0x7c00; half++)
    {
      int exponent = half >> 10;
      double value =
          exponent == 0 ? ldexp (half, -24) : ldexp (1024 + (half & 1023), exponent - 25);

      g_assert_cmpfloat (ps_half_to_float (half), ==, value);
      g_assert_cmpfloat (ps_half_to_float (half | 0x8000), ==, -value);
      g_assert_cmphex (ps_half_from_float (value), ==, half);
      g_assert_cmphex (ps_half_from_float (-value), ==, half | 0x8000);
    }
}

static void
test_spans_convert_as_single_halves (void)
{
  const PsShape shape = { 1, 1, 1, { 0x10000 } };
  g_autoptr (PsTensor) tensor = ps_tensor_new (&shape, PS_DTYPE_HALF, NULL);
  g_autofree float *values = g_new (float, tensor->n_elements);

  for (guint i = 0; i < tensor->n_elements; i++)
    ((guint16 *) tensor->data)[i] = (guint16) i;

  ps_tensor_get_span (tensor, (PsSpan){ 1, tensor->n_elements }, values);
  for (guint i = 1; i < tensor->n_elements; i++)
    g_assert_cmphex (ps_float_to_bits (values[i - 1]), ==,
                     ps_float_to_bits (ps_tensor_get (tensor, i)));
}

static void
test_half_rounds_to_nearest_even (void)
{
  for (guint16 half = 0; half < 0x7bff; half++)
    {
      float middle = (ps_half_to_float (half) + ps_half_to_float (half + 1)) / 2;

      g_assert_cmphex (ps_half_from_float (nextafterf (middle, 0)), ==, half);
      g_assert_cmphex (ps_half_from_float (middle), ==, half + half % 2);
      g_assert_cmphex (ps_half_from_float (nextafterf (middle, INFINITY)), ==, half + 1);
    }

  g_assert_cmpfloat (ps_number_round (1e9f, PS_DTYPE_HALF), ==, 65504);
  g_assert_cmpfloat (ps_number_round (-65520, PS_DTYPE_HALF), ==, -65504);
  g_assert_cmpfloat (ps_number_round (-INFINITY, PS_DTYPE_HALF), ==, -INFINITY);
  g_assert_true (isnan (ps_number_round (NAN, PS_DTYPE_HALF)));
}

static void
test_sum_rounds_after_every_addition (gconstpointer options)
{
  g_assert_cmpfloat (pool (options, PS_POOL_SUM, PS_DTYPE_HALF, VALUES (2048, 1, 1, 0)), ==, 2048);
  g_assert_cmpfloat (pool (options, PS_POOL_SUM, PS_DTYPE_HALF, VALUES (1, 1, 2048, 0)), ==, 2050);
  g_assert_cmpfloat (pool (options, PS_POOL_SUM, PS_DTYPE_FLOAT, VALUES (2048, 1, 1, 0)), ==, 2050);
}

/* A third is 1365/4096 in half. Times 5 that is 1706.25/1024, which rounds to 1706/1024; and three
 * of those, 5118/1024, are half way between 1279/256 and the even 1280/256. Times 7 it is
 * 1194.375/512, which rounds to 1194/512; and 3582/512 goes to 1791/256, short of 7. */
static void
test_average_rounds_scale_and_products (gconstpointer options)
{
  g_assert_cmpfloat (pool (options, PS_POOL_AVG, PS_DTYPE_HALF, VALUES (5, 5, 5, 0)), ==, 5);
  g_assert_cmpfloat (pool (options, PS_POOL_AVG, PS_DTYPE_HALF, VALUES (7, 7, 7, 0)), ==,
                     1791 / 256.0);
}

static void
test_half_sum_saturates (gconstpointer options)
{
  PsProblem problem = one_window (PS_POOL_SUM, PS_DTYPE_HALF, 3);
  g_autoptr (PsRun) run = run_on (options, &problem, VALUES (60000, 60000, -32768, 0));

  g_assert_cmpfloat (ps_tensor_get (run->tensors[PS_TENSOR_OUTPUT], 0), ==, 65504 - 32768);
  g_assert_cmpuint (run->verdicts[PS_PASS_FWD].n_saturated, ==, 16);
  g_assert_cmpuint (run->verdicts[PS_PASS_BWD].n_saturated, ==, 0);
}

/* Ones stop adding at 2,048. */
static void
test_long_half_sum_reports_its_loss (gconstpointer options)
{
  PsProblem problem = one_window (PS_POOL_SUM, PS_DTYPE_HALF, 2560);
  g_autoptr (PsRun) stalled = run_on (options, &problem, VALUES (1));

  g_assert_true (stalled->verdicts[PS_PASS_FWD].accumulates_in_half);
  g_assert_cmpfloat_with_epsilon (stalled->verdicts[PS_PASS_FWD].relative_loss, 0.2, 1e-9);
  g_assert_cmpuint (stalled->verdicts[PS_PASS_FWD].n_saturated, ==, 0);

  problem.options.float_partials = TRUE;

  g_autoptr (PsRun) cured = run_on (options, &problem, VALUES (1));

  g_assert_false (cured->verdicts[PS_PASS_FWD].accumulates_in_half);
  g_assert_cmpfloat (cured->verdicts[PS_PASS_FWD].relative_loss, ==, 0);
}

static void
test_reduction_accumulates_in_float (gconstpointer options)
{
  PsProblem problem = ps_test_problem (PS_POOL_AVG, 2, 36, 36, 1, 0, 16);
  g_autoptr (PsRun) run = run_on (options, &problem, VALUES (100));

  g_assert_cmpfloat (ps_tensor_get (run->tensors[PS_TENSOR_OUTPUT], 0), ==, 100);
}

static void
test_max_orders_special_values (gconstpointer options)
{
  for (PsDType dtype = PS_DTYPE_HALF; dtype <= PS_DTYPE_FLOAT; dtype++)
    {
      g_assert_cmpfloat (pool (options, PS_POOL_MAX, dtype, VALUES (-3, -1, -2, 9)), ==, -1);
      g_assert_cmpfloat (pool (options, PS_POOL_MAX, dtype, VALUES (-3, 0x1p-24f, -0.0f, 9)), ==,
                         0x1p-24f);
      g_assert_cmpfloat (pool (options, PS_POOL_MAX, dtype, VALUES (1, INFINITY, -INFINITY, 9)), ==,
                         INFINITY);
      g_assert_cmpfloat (pool (options, PS_POOL_MAX, dtype, VALUES (-INFINITY, -INFINITY, 9)), ==,
                         dtype == PS_DTYPE_HALF ? -65504 : -INFINITY);
      g_assert_true (isnan (pool (options, PS_POOL_MAX, dtype, VALUES (NAN, INFINITY, 2, 9))));
      g_assert_true (isnan (pool (options, PS_POOL_MAX, dtype, VALUES (1, -NAN, 2, 9))));
      g_assert_true (isnan (pool (options, PS_POOL_MAX, dtype, VALUES (-1, -2, -NAN, 9))));
      g_assert_true (isnan (pool (options, PS_POOL_SUM, dtype, VALUES (INFINITY, -INFINITY, 9))));
    }
}

static void
test_ties_share_or_split_the_gradient (gconstpointer options)
{
  PsProblem problem = one_window (PS_POOL_MAX, PS_DTYPE_HALF, 3);

  for (gboolean is_scaled = FALSE; is_scaled <= TRUE; is_scaled++)
    {
      problem.options.scaled_gradient = is_scaled;

      g_autoptr (PsRun) run = run_on (options, &problem, VALUES (5, 1, 5, 9));
      float share = is_scaled ? 0.5f : 1;
      const float expected[] = { share, 0, share, 0 };

      for (guint i = 0; i < G_N_ELEMENTS (expected); i++)
        g_assert_cmpfloat (ps_tensor_get (run->tensors[PS_TENSOR_GRAD_INPUT], i), ==, expected[i]);
      g_assert_cmpuint (run->verdicts[PS_PASS_FWD].n_tied_windows, ==, 16);
      g_assert_cmpuint (run->verdicts[PS_PASS_BWD].n_tied_windows, ==, 16);
    }
}

/* A half cannot count past 2,048, so each of 4,096 ties gets twice its share. */
static void
test_tie_count_stalls_in_half (gconstpointer options)
{
  PsProblem problem = one_window (PS_POOL_MAX, PS_DTYPE_HALF, 4096);

  problem.options.scaled_gradient = TRUE;

  g_autoptr (PsRun) run = run_on (options, &problem, VALUES (0));

  g_assert_cmpfloat (ps_tensor_get (run->tensors[PS_TENSOR_GRAD_INPUT], 0), ==, 1 / 2048.0);
  g_assert_cmpfloat (run->verdicts[PS_PASS_BWD].relative_loss, ==, 1);
}

static void
test_window_of_padding_is_zero (gconstpointer options)
{
  PsProblem problem = ps_test_problem (PS_POOL_MAX, 4, 2, 1, 1, 1, 2);
  g_autoptr (PsRun) run = run_on (options, &problem, VALUES (-7));

  g_assert_cmpfloat (ps_tensor_get (run->tensors[PS_TENSOR_OUTPUT], 0), ==, 0);
  g_assert_cmpfloat (ps_tensor_get (run->tensors[PS_TENSOR_OUTPUT], 5), ==, -7);
}

static void
add_on_both (const char *name, GTestDataFunc test)
{
  static const PsRunOptions options[] = { { .portable = FALSE }, { .portable = TRUE } };

  for (guint i = 0; i < G_N_ELEMENTS (options); i++)
    {
      g_autofree char *path =
          g_strdup_printf ("/kernels/%s/%s", options[i].portable ? "portable" : "native", name);

      g_test_add_data_func (path, &options[i], test);
    }
}

/* The stretch from element 5 to 16 of [2][3][4]. */
static void
test_a_reduction_reads_only_its_stretch (void)
{
  const PsVertex vertex = {
    .n_outer = 2, .n_middle = 3, .n_inner = 4, .n_skipped = 5, .n_dropped = 7
  };
  const PsReducedTerms expected[] = { { 3, 1, 1 }, { 0, 2, 3 }, { 1, 2, 2 }, { 2, 2, 1 },
                                      { 7, 2, 1 }, { 8, 1, 3 }, { 9, 1, 2 }, { 10, 1, 1 } };

  for (guint64 out = 0; out < G_N_ELEMENTS (expected); out++)
    {
      const PsReducedTerms terms = ps_vertex_get_reduced_terms (&vertex, out);

      g_assert_cmpmem (&terms, sizeof terms, &expected[out], sizeof expected[out]);
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/kernels/every-half-converts-exactly", test_every_half_converts_exactly);
  g_test_add_func ("/kernels/half-rounds-to-nearest-even", test_half_rounds_to_nearest_even);
  g_test_add_func ("/kernels/spans-convert-as-single-halves", test_spans_convert_as_single_halves);
  add_on_both ("sum-rounds-after-every-addition", test_sum_rounds_after_every_addition);
  add_on_both ("average-rounds-scale-and-products", test_average_rounds_scale_and_products);
  add_on_both ("half-sum-saturates", test_half_sum_saturates);
  add_on_both ("long-half-sum-reports-its-loss", test_long_half_sum_reports_its_loss);
  add_on_both ("reduction-accumulates-in-float", test_reduction_accumulates_in_float);
  add_on_both ("max-orders-special-values", test_max_orders_special_values);
  add_on_both ("ties-share-or-split-the-gradient", test_ties_share_or_split_the_gradient);
  add_on_both ("tie-count-stalls-in-half", test_tie_count_stalls_in_half);
  add_on_both ("window-of-padding-is-zero", test_window_of_padding_is_zero);

  g_test_add_func ("/kernels/reduced-stretch", test_a_reduction_reads_only_its_stretch);

  return g_test_run ();
}
