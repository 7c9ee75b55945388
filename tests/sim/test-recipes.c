/* Lowered recipes against an interpreter that runs each step by its definition. A recipe need not
 * compute its layer for that: the program must do what the steps say. */

#include "engine/recipe/ps-recipe-text.h"
#include "sim/execute/ps-machine.h"
#include "sim/timing/ps-timing.h"
#include "tests/support/ps-test-problems.h"
#include "tests/support/ps-test-recipes.h"

#include <math.h>

/* One step, and its operand `x`, its result `y` and their gradients. */
typedef struct
{
  const PsProblem *problem;
  const PsRecipeStep *step;
  const PsValue *operand;
  const PsValue *result;
  const double *x;
  double *y;
  const double *dy; /* NULL in the forward pass */
  double *dx;
} Step;

/* The inputs under one output's window. Returns what an average divides by. */
static guint64
list_taps (const PsProblem *pool, const PsShape *input, const PsElement *output, GArray *taps)
{
  PsShape kernel = { pool->n_dims, 1, 1 };
  guint64 n_counted = 0;

  for (guint d = 0; d < pool->n_dims; d++)
    kernel.field[d] = pool->axes[d].kernel;

  g_array_set_size (taps, 0);
  for (guint64 k = 0; k < ps_shape_count_elements (&kernel); k++)
    {
      const PsElement offset = ps_shape_element_at (&kernel, k);
      PsElement tap = *output;
      gboolean is_real = TRUE;
      gboolean is_declared = TRUE;

      for (guint d = 0; d < pool->n_dims; d++)
        {
          const PsAxis *axis = &pool->axes[d];
          const gint64 at =
              (gint64) (output->field[d] * axis->stride + offset.field[d] * axis->dilation)
              - axis->pad_lower;

          is_real &= at >= 0 && at < (gint64) axis->size + MIN (axis->pad_upper, 0);
          is_declared &= at < (gint64) axis->size + axis->pad_upper;
          tap.field[d] = (guint64) at;
        }

      n_counted += pool->count_include_pad ? is_declared : is_real;
      if (is_real)
        g_array_append_vals (taps, &(guint64){ ps_shape_index_of (input, &tap) }, 1);
    }

  return n_counted;
}

static void
interpret_window (const Step *self, const PsProblem *pool, guint64 output, const guint64 *taps,
                  guint n_taps, double weight)
{
  const gboolean selects = pool->type == PS_POOL_MAX;
  double n_ties = 0;

  self->y[output] = selects && n_taps > 0 ? -INFINITY : 0;
  for (guint i = 0; i < n_taps; i++)
    self->y[output] = selects ? MAX (self->y[output], self->x[taps[i]])
                              : self->y[output] + weight * self->x[taps[i]];

  for (guint i = 0; i < n_taps; i++)
    n_ties += self->x[taps[i]] == self->y[output];
  if (selects && pool->options.scaled_gradient)
    weight /= MAX (n_ties, 1);

  for (guint i = 0; self->dy != NULL && i < n_taps; i++)
    if (!selects || self->x[taps[i]] == self->y[output])
      self->dx[taps[i]] += weight * self->dy[output];
}

static void
interpret_pool (const Step *self)
{
  g_autoptr (GArray) taps = g_array_new (FALSE, FALSE, sizeof (guint64));
  PsProblem pool;

  ps_pool_step_to_problem (self->problem, self->step, self->operand, &pool);
  for (guint64 i = 0; i < ps_shape_count_elements (&self->result->shape); i++)
    {
      const PsElement output = ps_shape_element_at (&self->result->shape, i);
      const guint64 divisor = list_taps (&pool, &self->operand->shape, &output, taps);

      interpret_window (self, &pool, i, (const guint64 *) taps->data, taps->len,
                        pool.type == PS_POOL_AVG ? 1.0 / (double) MAX (divisor, 1) : 1);
    }
}

/* FALSE for a constant of a pad. */
static gboolean
find_source (const Step *self, guint64 *index)
{
  const PsElement at = ps_shape_element_at (&self->result->shape, *index);
  PsElement source = at;

  if (self->step->op != PS_OP_TRANSPOSE && self->step->op != PS_OP_PAD)
    return TRUE;

  for (guint d = 0; d < self->step->n_dims; d++)
    if (self->step->op == PS_OP_TRANSPOSE)
      source.field[self->step->order[d]] = at.field[d];
    else if ((source.field[d] -= (guint64) (gint64) self->step->pad.lower[d])
             >= self->operand->shape.field[d])
      return FALSE;

  *index = ps_shape_index_of (&self->operand->shape, &source);
  return TRUE;
}

static void
interpret_step (const Step *self)
{
  const double factor = self->step->op == PS_OP_SCALE ? self->step->factor : 1;

  if (self->step->op == PS_OP_POOL)
    interpret_pool (self);
  else
    for (guint64 i = 0; i < ps_shape_count_elements (&self->result->shape); i++)
      {
        guint64 source = i;
        const gboolean is_real = find_source (self, &source);

        self->y[i] = is_real ? factor * self->x[source]
                             : ps_recipe_pad_value (self->problem, self->result->dtype);
        if (is_real && self->dy != NULL)
          self->dx[source] += factor * self->dy[i];
      }
}

/* Fills in every tensor but the two that the host gives. */
static void
interpret (const PsPlan *plan, double *const *tensors)
{
  const PsProgram *program = &plan->program;
  const guint n_steps = plan->recipe.n_steps;

  for (guint turn = 0; turn < 2 * n_steps; turn++)
    {
      const guint i = turn < n_steps ? turn : 2 * n_steps - 1 - turn;

      interpret_step (&(Step){
          &plan->problem,
          &plan->recipe.steps[i],
          &plan->recipe.values[i],
          &plan->recipe.values[i + 1],
          tensors[ps_program_get_tensor (program, i, PS_PASS_FWD)],
          tensors[ps_program_get_tensor (program, i + 1, PS_PASS_FWD)],
          turn < n_steps ? NULL : tensors[ps_program_get_tensor (program, i + 1, PS_PASS_BWD)],
          tensors[ps_program_get_tensor (program, i, PS_PASS_BWD)],
      });
    }
}

/* Small whole numbers of both signs, so that maxima tie and an empty window's 0 matters. */
static void
load_source (PsMachine *machine, const PsProgram *program, PsTensorId id, double *values)
{
  g_autoptr (PsTensor) tensor =
      ps_tensor_new (&program->values[id].shape, program->values[id].dtype, NULL);

  for (guint64 i = 0; i < tensor->n_elements; i++)
    ps_tensor_set (tensor, i, (float) (values[i] = g_test_rand_int_range (-6, 3)));
  g_assert_true (ps_machine_load (machine, id, tensor, NULL));
}

static void
assert_close (const PsProblem *problem, const PsTensor *actual, const double *expected)
{
  double largest = 8;

  for (guint64 i = 0; i < actual->n_elements; i++)
    largest = MAX (largest, fabs (expected[i]) < 1e4 ? fabs (expected[i]) : 0);

  for (guint64 i = 0; i < actual->n_elements; i++)
    {
      const double value = ps_tensor_get (actual, i);

      if (value != expected[i]
          && !(fabs (value - expected[i])
               <= (actual->dtype == PS_DTYPE_HALF ? 1e-2 : 1e-5) * largest))
        g_error ("Element %" G_GUINT64_FORMAT " is %g, not %g, in %s", i, value, expected[i],
                 ps_test_describe_problem (problem));
    }
}

static void
check_against_interpreter (const PsPlan *plan)
{
  const PsProgram *program = &plan->program;
  g_autoptr (GPtrArray) tensors = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (GError) error = NULL;
  g_autoptr (PsMachine) machine = ps_machine_new (program, NULL, &error);

  g_assert_no_error (error);
  for (PsTensorId id = 0; id < program->n_tensors; id++)
    g_ptr_array_add (tensors,
                     g_new0 (double, ps_shape_count_elements (&program->values[id].shape)));
  for (PsPassId pass = 0; pass < PS_N_PASSES; pass++)
    load_source (machine, program, ps_pass_source_tensor (pass),
                 tensors->pdata[ps_pass_source_tensor (pass)]);
  interpret (plan, (double *const *) tensors->pdata);

  for (PsPassId pass = 0; pass < PS_N_PASSES; pass++)
    {
      if (!ps_machine_run_pass (machine, pass, NULL, &error))
        g_error ("%s: %s", error->message, ps_test_describe_problem (&plan->problem));

      g_autoptr (PsTensor) result = ps_machine_read (machine, ps_pass_result_tensor (pass), &error);

      g_assert_no_error (error);
      assert_close (&plan->problem, result, tensors->pdata[ps_pass_result_tensor (pass)]);
    }
}

/* Rounding decides ties after an average, and what becomes of a pad's constant in a sum. */
static gboolean
depends_on_rounding (const PsProblem *problem)
{
  gboolean is_rounded = FALSE;
  gboolean has_pad = FALSE;

  for (const PsRecipeStep *step = problem->recipe.steps;
       step < problem->recipe.steps + problem->recipe.n_steps; step++)
    {
      const gboolean is_pool = step->op == PS_OP_POOL;
      const PsPoolType type = is_pool && step->pool.has_type ? step->pool.type : problem->type;

      if (is_pool && type == PS_POOL_MAX
              ? is_rounded
              : has_pad && (is_pool || step->op == PS_OP_SCALE || step->op == PS_OP_CAST))
        return TRUE;

      is_rounded |= (is_pool && type == PS_POOL_AVG)
                    || (step->op == PS_OP_SCALE && step->factor * 4 != floor (step->factor * 4));
      has_pad |= step->op == PS_OP_PAD && problem->type == PS_POOL_MAX;
    }

  return FALSE;
}

static void
vary_lowering (PsProblem *problem)
{
  problem->options.introspective_mapping = g_test_rand_bit ();
  problem->options.float_partials = g_test_rand_bit ();
  problem->channels *= g_test_rand_bit () ? 1 : (guint64) g_test_rand_int_range (2, 5);
  for (PsPassId pass = 0; pass < PS_N_PASSES; pass++)
    problem->chans_per_group[pass] =
        ps_gcd (problem->channels, (guint64) g_test_rand_int_range (1, 9));

  for (guint i = 0; i < problem->recipe.n_steps; i++)
    if (problem->recipe.steps[i].op == PS_OP_POOL)
      {
        PsPoolStep *pool = &problem->recipe.steps[i].pool;

        pool->direct_gradient = g_test_rand_bit ();
        pool->local = i > 0 && problem->recipe.steps[i - 1].op == PS_OP_POOL
                      && g_test_rand_int_range (0, 4) > 0;
      }
}

static void
test_random_recipes_do_what_their_steps_say (void)
{
  guint n_fused = 0;

  for (guint n = 0; n < (g_test_thorough () ? 60000 : 500); n++)
    {
      PsProblem problem = ps_test_random_recipe ();
      g_autoptr (GError) error = NULL;

      vary_lowering (&problem);
      if (depends_on_rounding (&problem))
        continue;

      g_autoptr (PsPlan) plan = ps_plan_new (&problem, PS_PHASE_ALL, NULL, &error);

      if (plan == NULL)
        {
          g_assert_nonnull (g_strrstr (error->message, "take the pooling route"));
          continue;
        }

      check_against_interpreter (plan);
      n_fused +=
          plan->passes[PS_PASS_FWD].n_stages > 0 && plan->passes[PS_PASS_FWD].stages->is_fused;
    }

  g_assert_cmpuint (n_fused, >, 50);
}

static PsProblem
with_recipe (PsProblem problem, const char *text)
{
  PsRecipeLines lines;

  g_assert_true (ps_recipe_parse (text, problem.n_dims, &problem.recipe, &lines, NULL));
  return problem;
}

static void
test_unusual_recipes (void)
{
  static const char *const recipes[] = {
    "pad -4/-4",
    "reshape 144; reshape 12x12; pad 0/-8",
    "transpose 1,0; pad 2/-10; scale 0.5",
    "cast float; regroup 4; pad -8/0; cast half",
    "pool 3x1 stride 3x1; pool 1x3 stride 1x3 local",
    "pool 1x1 stride 2; pool 1x1 pad -1 local",
    "pool 1x1 pad 6; pool 3x3 stride 3 local; pool 2x2 stride 2 local",
    "pool 12x12; pad 2/1",
    ("transpose 1,0; reshape 2x3x4x6; transpose 3,1,0,2; pool 1x3x2x3 sum stride 1x1x1x2; reshape "
     "6; pad 5; reshape 4x4"),
  };

  for (gsize i = 0; i < G_N_ELEMENTS (recipes); i++)
    for (PsPoolType type = PS_POOL_MAX; type <= PS_POOL_SUM; type++)
      {
        const PsProblem problem =
            with_recipe (ps_test_problem (type, 32, 12, 3, 3, 0, 7), recipes[i]);
        g_autoptr (PsPlan) plan = ps_test_plan (&problem, PS_PHASE_ALL);

        if (!depends_on_rounding (&problem))
          check_against_interpreter (plan);
      }
}

static guint
count_steps_that_move (const char *recipe, PsPassId pass)
{
  const PsProblem problem =
      with_recipe (ps_test_problem (PS_POOL_MAX, 16, 12, 5, 1, 2, 16), recipe);
  g_autoptr (PsPlan) plan = ps_test_plan (&problem, PS_PHASE_ALL);
  guint count = 0;

  for (guint32 s = 0; s < plan->program.n_steps; s++)
    count += plan->program.steps[s].pass == pass && plan->program.steps[s].moves.count > 0;

  return count;
}

static void
test_only_exchanges_and_copies_move_data (void)
{
  static const struct
  {
    const char *recipe;
    guint forward;
    guint backward;
  } cases[] = {
    { "pool 1x5 pad 0x2; pool 5x1 pad 2x0", 2, 4 },
    { "pool 1x5 pad 0x2; pool 5x1 pad 2x0 local", 1, 2 },
    { "pool 1x5 pad 0x2; pool 5x1 pad 2x0 local direct-gradient", 1, 1 },
    { "pad 2; reshape 1x16x16; pool 1x5x5 direct-gradient; reshape 12x12", 1, 1 },
    { "transpose 1,0; pool 5x5 pad 2 direct-gradient; transpose 1,0", 2, 2 },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_assert_cmpuint (count_steps_that_move (cases[i].recipe, PS_PASS_FWD), ==, cases[i].forward);
      g_assert_cmpuint (count_steps_that_move (cases[i].recipe, PS_PASS_BWD), ==,
                        cases[i].backward);
    }
}

static void
test_one_pool_is_the_plain_layer (void)
{
  for (guint n = 0; n < 100; n++)
    {
      PsProblem problem = ps_test_random_problem ();
      g_autoptr (PsTiming) plain = ps_timing_new_for_problem (&problem, PS_PHASE_ALL, NULL, NULL);

      problem.recipe = (PsRecipe){ 1, { ps_pool_step_from_problem (&problem) } };

      g_autoptr (PsTiming) stepped = ps_timing_new_for_problem (&problem, PS_PHASE_ALL, NULL, NULL);

      g_assert_cmpuint (stepped->cycles, ==, plain->cycles);
    }
}

static void
test_a_pool_is_planned_on_the_layout_before_it (void)
{
  const PsProblem problem = with_recipe (ps_test_problem (PS_POOL_MAX, 32, 12, 5, 1, 2, 16),
                                         "pool 1x5 pad 0x2 pin fwd group 8 chan-groups 4 field "
                                         "4x1; pool 3x1 pad 1x0; regroup 2; pool 3x1 pad 1x0");
  g_autoptr (PsPlan) plan = ps_test_plan (&problem, PS_PHASE_FWD);
  const PsStage *stages = plan->passes[PS_PASS_FWD].stages;

  g_assert_cmpuint (stages[0].view.detected_chans_per_group, ==, 16);
  g_assert_cmpuint (stages[1].view.detected_chans_per_group, ==, 8);
  g_assert_cmpuint (stages[2].view.detected_chans_per_group, ==, 2);
  g_assert_cmpuint (stages[2].recipe_step, ==, 3);
}

static void
test_errors_name_their_step (void)
{
  static const struct
  {
    const char *recipe;
    guint culprit;
    const char *says;
  } cases[] = {
    { "pool 13x13", 0, "Step 1 (pool): kernelShape" },
    { "scale 2; reshape 7x7", 1, "Step 2 (reshape): A field of 12×12 cannot become 7×7" },
    { "transpose 1,1", 0, "each of the axes" },
    { "pad -7", 0, "too few to truncate" },
    { "regroup 5", 0, "do not divide" },
    { "pool 3x3", 0, "ends in the shape 10×10" },
    { "pool 1x1; cast float", 1, "ends in the type float" },
    { "scale 1; pool 1x1 local", 1, "directly before it" },
    { "pool 12x12; pool 1x1 pad 5/6 local", 0, "runs as a reduction" },
    { "pool 1x1; pool 1x1 pin fwd group 16 field 9x9", 1, "Step 2 (pool): pin.fwd" },
    { "pool 1x1 pin fwd group 16; pool 1x1 local pin fwd group 8", 1, "different pins" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      const PsProblem problem =
          with_recipe (ps_test_problem (PS_POOL_MAX, 16, 12, 5, 1, 2, 16), cases[i].recipe);
      g_autoptr (GError) error = NULL;
      guint culprit = PS_NONE;

      g_assert_null (ps_plan_new_with_culprit (&problem, PS_PHASE_ALL, &culprit, NULL, &error));
      g_assert_cmpuint (culprit, ==, cases[i].culprit);
      if (g_strrstr (error->message, cases[i].says) == NULL)
        g_error ("“%s” does not say “%s”", error->message, cases[i].says);
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);

  g_test_add_func ("/recipes/random", test_random_recipes_do_what_their_steps_say);
  g_test_add_func ("/recipes/unusual", test_unusual_recipes);
  g_test_add_func ("/recipes/movement", test_only_exchanges_and_copies_move_data);
  g_test_add_func ("/recipes/one-pool", test_one_pool_is_the_plain_layer);
  g_test_add_func ("/recipes/real-layout", test_a_pool_is_planned_on_the_layout_before_it);
  g_test_add_func ("/recipes/errors", test_errors_name_their_step);

  return g_test_run ();
}
