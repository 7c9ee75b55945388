/* Properties of simulated values, on random problems. */

#include "tests/support/ps-test-runs.h"

#include <math.h>

static PsData
random_data (void)
{
  return (PsData){ g_test_rand_int_range (0, PS_N_DATA_KINDS), (guint32) g_test_rand_int () };
}

/* With `-m slow`, many more. */
static guint
count_cases (guint n_cases)
{
  return g_test_slow () ? 100 * n_cases : n_cases;
}

static void
test_random_problems_verify (gconstpointer phase)
{
  for (guint i = 0; i < count_cases (300); i++)
    {
      PsProblem problem = ps_test_random_problem ();
      PsData data = random_data ();
      g_autoptr (PsPlan) plan = ps_test_plan (&problem, *(const PsPhase *) phase);

      ps_run_unref (ps_test_run (plan, &data, NULL));
    }
}

/* The other tests are only as good as the problems that they draw. */
static void
test_random_problems_reach_every_codelet (void)
{
  guint unseen = (1u << PS_N_CODELETS) - 1;

  for (guint i = 0; i < 5000 && unseen != 0; i++)
    {
      PsProblem problem = ps_test_random_problem ();
      g_autoptr (PsPlan) plan = ps_test_plan (&problem, PS_PHASE_ALL);

      for (guint32 v = 0; v < plan->program.n_vertices; v++)
        unseen &= ~(1u << plan->program.vertices[v].codelet);
    }

  g_assert_cmphex (unseen, ==, 0);
}

/* Returns <a, b>, and adds to `slack` how far a's rounding can move it. */
static double
inner_product (const PsRun *run, PsPassId pass, const PsTensor *b, double *slack)
{
  const PsTensor *a = run->tensors[ps_pass_result_tensor (pass)];
  double unit = a->dtype == PS_DTYPE_HALF ? 0x1p-11 : 0x1p-24;
  double sum = 0;

  for (guint64 i = 0; i < a->n_elements; i++)
    {
      double term = (double) ps_tensor_get (a, i) * ps_tensor_get (b, i);

      sum += term;
      *slack += 16 * unit * fabs (term);
    }

  return sum;
}

/* <pool(x), g> = <x, grad(g)>. This ties the two passes together without the reference. */
static void
test_gradient_is_adjoint (void)
{
  for (guint i = 0; i < count_cases (150); i++)
    {
      PsProblem problem = ps_test_random_problem ();

      problem.type = problem.count_include_pad || i % 2 == 0 ? PS_POOL_AVG : PS_POOL_SUM;
      problem.dtype = PS_DTYPE_FLOAT;

      g_autoptr (PsPlan) plan = ps_test_plan (&problem, PS_PHASE_ALL);
      g_autoptr (PsRun) run = ps_test_run (plan, &(PsData){ PS_DATA_RANDOM, i }, NULL);
      double slack = 1e-5;
      double forward =
          inner_product (run, PS_PASS_FWD, run->tensors[PS_TENSOR_GRAD_OUTPUT], &slack);
      double backward = inner_product (run, PS_PASS_BWD, run->tensors[PS_TENSOR_INPUT], &slack);

      g_assert_cmpfloat_with_epsilon (forward, backward, slack);
    }
}

static guint64
random_split (guint64 size, guint64 *n_tiles_left)
{
  guint64 split = g_test_rand_int_range (1, MIN (size, *n_tiles_left) + 1);

  *n_tiles_left /= split;
  return split;
}

static PsPin
random_pin (const PsStage *stage)
{
  PsPartition pin = { .use_grouped_width = g_test_rand_bit () };
  const PsConvParams *params = &ps_search_space_get_view (&stage->space, &pin)->params;
  PsShape shape = ps_conv_params_output_shape (params);
  guint64 n_tiles_left = stage->space.n_tiles;

  pin.chans_per_group = ps_dtype_grain (stage->space.dtype) * g_test_rand_int_range (1, 10);
  pin.chan_groups = random_split (ps_ceil_div (shape.channels, pin.chans_per_group), &n_tiles_left);
  pin.batch = random_split (shape.batch, &n_tiles_left);
  for (guint d = 0; d < shape.n_dims; d++)
    pin.field[d] = random_split (shape.field[d], &n_tiles_left);

  return (PsPin){ TRUE, pin };
}

/* A partition changes the order of a sum, so the data are small whole numbers, whose sums are
 * exact. Quotients are not, and are held to the reference alone. */
static void
test_pins_give_same_values (void)
{
  static const float cycle[] = { 1, -2, 3, 0, -1, 2, -3 };

  for (guint i = 0; i < count_cases (150); i++)
    {
      PsProblem problem = ps_test_random_problem ();

      problem.options.optimize_for_speed = FALSE;

      g_autoptr (PsPlan) plan = ps_test_plan (&problem, PS_PHASE_ALL);
      g_autoptr (PsTensor) gradient =
          ps_test_tensor (plan, PS_TENSOR_GRAD_OUTPUT, cycle, G_N_ELEMENTS (cycle));
      PsData data = { PS_DATA_TIES, i, NULL, gradient };

      for (PsRole role = 0; role < PS_N_ROLES; role++)
        {
          g_autoptr (PsPlan) so_far = ps_test_plan (&problem, PS_PHASE_ALL);
          const PsStage *stage = ps_plan_find_stage (so_far, role);

          if (stage != NULL)
            problem.pins[role] = random_pin (stage);
        }

      g_autoptr (PsPlan) pinned = ps_test_plan (&problem, PS_PHASE_ALL);
      g_autoptr (PsRun) run = ps_test_run (plan, &data, NULL);
      g_autoptr (PsRun) pinned_run = ps_test_run (pinned, &data, NULL);

      if (problem.type == PS_POOL_SUM
          || (problem.type == PS_POOL_MAX && !problem.options.scaled_gradient))
        ps_test_assert_same_results (run, pinned_run);
    }
}

static void
count_writers (const PsProgram *program, const PsVertex *vertex, const PsShape *shape,
               guint8 *n_writers)
{
  guint32 out = vertex->operands[PS_OPERAND_OUT];

  for (guint64 offset = 0; offset < program->buffers[out].n_elements; offset++)
    {
      PsElement element;

      if (ps_program_identify (program, out, offset, &element))
        n_writers[ps_shape_index_of (shape, &element)]++;
    }
}

/* In the last step that computes it, that is: the first round of a reduction has several. An
 * element without terms may be left to a Zero vertex instead. */
static void
assert_one_writer (const PsRun *run, PsPassId pass)
{
  const PsProgram *program = &run->plan->program;
  const PsTensor *result = run->tensors[ps_pass_result_tensor (pass)];
  PsRange steps = run->plan->program.passes[pass].steps;
  guint32 last = run->plan->passes[pass].lead_step;
  g_autofree guint8 *n_writers = g_new0 (guint8, result->n_elements);
  g_autoptr (PsChecker) checker = ps_checker_new (run->plan, run->tensors, pass);

  if (run->plan->passes[pass].method == PS_METHOD_REDUCTION)
    for (guint32 s = last; s < steps.first + steps.count; s++)
      if (program->steps[s].kind == PS_STEP_COMPUTE)
        last = s;

  PsRange vertices = program->steps[last].vertices;

  for (guint32 v = vertices.first; v < vertices.first + vertices.count; v++)
    count_writers (program, &program->vertices[v], &result->shape, n_writers);

  for (guint64 i = 0; i < result->n_elements; i++)
    {
      PsElement element = ps_shape_element_at (&result->shape, i);

      if (n_writers[i] != 1
          && (n_writers[i] > 1 || ps_checker_check (checker, &element).n_terms > 0))
        g_error ("%s: element %" G_GUINT64_FORMAT " of %s has %u writers",
                 ps_test_describe_problem (&run->plan->problem), i, ps_pass_id_to_string (pass),
                 n_writers[i]);
    }
}

static void
test_every_output_has_one_writer (void)
{
  for (guint i = 0; i < count_cases (100); i++)
    {
      PsProblem problem = ps_test_random_problem ();
      g_autoptr (PsPlan) plan = ps_test_plan (&problem, PS_PHASE_ALL);
      g_autoptr (PsRun) run = ps_test_run (plan, NULL, NULL);

      assert_one_writer (run, PS_PASS_FWD);
      assert_one_writer (run, PS_PASS_BWD);
    }
}

/* Any bit pattern but a NaN's: subnormals, infinities, and sums that overflow. */
static PsTensor *
wild_tensor (const PsPlan *plan, PsTensorId id, gboolean allows_infinity)
{
  float values[997];

  for (guint i = 0; i < G_N_ELEMENTS (values); i++)
    do
      values[i] = plan->problem.dtype == PS_DTYPE_HALF ? ps_half_to_float (g_test_rand_int ())
                                                       : ps_float_from_bits (g_test_rand_int ());
    while (!isfinite (values[i]));

  if (allows_infinity)
    values[g_test_rand_int_range (0, G_N_ELEMENTS (values))] = INFINITY;

  return ps_test_tensor (plan, id, values, G_N_ELEMENTS (values));
}

/* Rows longer than the reference's caches, and a vertex that runs in several stretches. */
static void
test_large_fields_verify (void)
{
  PsProblem long_row = ps_test_problem (PS_POOL_AVG, 2, 9001, 5, 2, 2, 3);
  PsProblem large_kernel = ps_test_problem (PS_POOL_MAX, 1, 96, 33, 1, 4, 1);

  long_row.n_dims = 1;

  g_autoptr (PsPlan) first = ps_test_plan (&long_row, PS_PHASE_ALL);
  g_autoptr (PsPlan) second = ps_test_plan (&large_kernel, PS_PHASE_ALL);

  ps_run_unref (ps_test_run (first, NULL, NULL));
  ps_run_unref (ps_test_run (second, NULL, NULL));
}

static void
test_portable_gives_same_bits (void)
{
  if (!ps_machine_has_avx2 ())
    {
      g_test_skip ("This processor runs only the portable kernels");
      return;
    }

  for (guint i = 0; i < count_cases (200); i++)
    {
      PsProblem problem = ps_test_random_problem ();
      g_autoptr (PsPlan) plan = ps_test_plan (&problem, PS_PHASE_ALL);
      gboolean is_half = problem.dtype == PS_DTYPE_HALF;
      g_autoptr (PsTensor) input = wild_tensor (plan, PS_TENSOR_INPUT, is_half);
      g_autoptr (PsTensor) gradient = wild_tensor (plan, PS_TENSOR_GRAD_OUTPUT, is_half);
      PsData data =
          i % 2 == 0 ? random_data () : (PsData){ .input = input, .grad_output = gradient };
      g_autoptr (PsRun) fast = ps_test_run (plan, &data, NULL);
      g_autoptr (PsRun) portable = ps_test_run (plan, &data, &(PsRunOptions){ .portable = TRUE });

      ps_test_assert_same_results (fast, portable);
    }
}

int
main (int argc, char **argv)
{
  static const PsPhase phases[] = { PS_PHASE_FWD, PS_PHASE_BWD, PS_PHASE_ALL };

  g_test_init (&argc, &argv, NULL);
  g_test_add_data_func ("/values/random-forward-verifies", &phases[0], test_random_problems_verify);
  g_test_add_data_func ("/values/random-backward-verifies", &phases[1],
                        test_random_problems_verify);
  g_test_add_data_func ("/values/random-both-verify", &phases[2], test_random_problems_verify);
  g_test_add_func ("/values/random-reach-every-codelet", test_random_problems_reach_every_codelet);
  g_test_add_func ("/values/gradient-is-adjoint", test_gradient_is_adjoint);
  g_test_add_func ("/values/pins-give-same-values", test_pins_give_same_values);
  g_test_add_func ("/values/every-output-has-one-writer", test_every_output_has_one_writer);
  g_test_add_func ("/values/large-fields-verify", test_large_fields_verify);
  g_test_add_func ("/values/portable-gives-same-bits", test_portable_gives_same_bits);

  return g_test_run ();
}
