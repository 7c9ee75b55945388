/* The proof of a recipe, against brute force: the steps run on numbers, by their definitions. */

#include "engine/ps-error.h"
#include "engine/recipe/ps-proof.h"
#include "engine/recipe/ps-recipe.h"
#include "tests/support/ps-test-problems.h"
#include "tests/support/ps-test-recipes.h"

#include <math.h>

#define MAX_TIED 6 /* in windows up to this size, every pattern of ties is tried */

/* A step written out: for each element of its result, the operand's elements and their weight. */
typedef struct
{
  GArray *taps;
  double weight;
  double filler;
  gboolean is_max;
  gboolean splits_ties;
  double value;
  double gradient;
} Cell;

/* The inputs first and the outputs last. */
typedef struct
{
  GArray *cells;
  guint n_inputs;
  guint n_outputs;
} Net;

#define CELL(net, i) (&g_array_index ((net)->cells, Cell, i))
#define TAP(net, cell, t) CELL (net, g_array_index ((cell)->taps, guint, t))
#define OUTPUT(net, i) CELL (net, (net)->cells->len - (net)->n_outputs + (i))

static void
cell_clear (gpointer cell)
{
  g_clear_pointer (&((Cell *) cell)->taps, g_array_unref);
}

static void
add_window (Cell *cell, const PsProblem *pool, const PsShape *operand, const PsElement *at,
            guint base)
{
  PsShape kernel = { pool->n_dims, 1, 1 };
  guint n_declared = 0;

  for (guint d = 0; d < pool->n_dims; d++)
    kernel.field[d] = pool->axes[d].kernel;

  for (guint64 k = 0; k < ps_shape_count_positions (&kernel); k++)
    {
      PsElement tap = ps_shape_element_at (&kernel, k);
      gboolean is_real = TRUE;
      gboolean is_declared = TRUE;

      for (guint d = 0; d < pool->n_dims; d++)
        {
          const PsAxis *axis = &pool->axes[d];
          gint64 i = (gint64) (at->field[d] * axis->stride + tap.field[d] * axis->dilation)
                     - axis->pad_lower;

          is_declared &= i < (gint64) axis->size + axis->pad_upper;
          is_real &= is_declared && i >= 0 && i < (gint64) axis->size;
          tap.field[d] = (guint64) i;
        }

      n_declared += is_declared;
      if (is_real)
        g_array_append_vals (cell->taps, &(guint){ base + ps_shape_index_of (operand, &tap) }, 1);
    }

  cell->is_max = pool->type == PS_POOL_MAX;
  cell->splits_ties = cell->is_max && pool->options.scaled_gradient;
  if (pool->type == PS_POOL_AVG && cell->taps->len > 0)
    cell->weight /= pool->count_include_pad ? n_declared : cell->taps->len;
}

static Cell
make_cell (const PsProblem *problem, const PsRecipeStep *step, const PsValue *values, guint index,
           guint base)
{
  const PsShape *operand = &values[0].shape;
  const PsElement at = ps_shape_element_at (&values[1].shape, index);
  Cell cell = { g_array_new (FALSE, FALSE, sizeof (guint)), 1 };
  PsElement from = { 0 };

  if (step->op == PS_OP_POOL)
    {
      PsProblem pool;

      ps_pool_step_to_problem (problem, step, &values[0], &pool);
      add_window (&cell, &pool, operand, &at, base);
      return cell;
    }

  for (guint d = 0; d < step->n_dims; d++)
    if (step->op == PS_OP_TRANSPOSE)
      from.field[step->order[d]] = at.field[d];
    else if (step->op == PS_OP_PAD)
      {
        from.field[d] = (guint64) ((gint64) at.field[d] - step->pad.lower[d]);
        cell.filler = problem->type == PS_POOL_MAX ? -INFINITY : 0;
        if (from.field[d] >= operand->field[d])
          return cell;
      }

  if (step->op == PS_OP_TRANSPOSE || step->op == PS_OP_PAD)
    index = ps_shape_index_of (operand, &from);
  if (step->op == PS_OP_SCALE)
    cell.weight = step->factor;
  g_array_append_vals (cell.taps, &(guint){ base + index }, 1);

  return cell;
}

static Net
net_new (const PsProblem *problem)
{
  Net net = { g_array_new (FALSE, TRUE, sizeof (Cell)) };
  PsShapedRecipe shaped;

  g_assert_true (ps_recipe_shape (problem, &shaped, NULL, NULL));
  g_array_set_clear_func (net.cells, cell_clear);
  net.n_inputs = net.n_outputs = ps_shape_count_positions (&shaped.values[0].shape);
  g_array_set_size (net.cells, net.n_inputs);

  for (guint s = 0; s < shaped.n_steps; s++)
    {
      guint base = net.cells->len - net.n_outputs;

      net.n_outputs = ps_shape_count_positions (&shaped.values[s + 1].shape);
      for (guint i = 0; i < net.n_outputs; i++)
        {
          Cell cell = make_cell (problem, &shaped.steps[s], &shaped.values[s], i, base);

          g_array_append_val (net.cells, cell);
        }
    }

  return net;
}

static void
net_forward (Net *net)
{
  for (guint i = net->n_inputs; i < net->cells->len; i++)
    {
      Cell *cell = CELL (net, i);

      cell->value = cell->taps->len == 0 ? cell->filler : cell->is_max ? -INFINITY : 0;
      for (guint t = 0; t < cell->taps->len; t++)
        {
          double tap = TAP (net, cell, t)->value;

          if (!cell->is_max)
            cell->value += cell->weight * tap;
          else if (tap > cell->value || isnan (tap))
            cell->value = tap;
        }
    }
}

static gboolean
is_near (double a, double b)
{
  return fabs (a - b) < 1e-9;
}

/* From one output. */
static void
net_backward (Net *net, guint output)
{
  for (guint i = 0; i < net->cells->len; i++)
    CELL (net, i)->gradient = 0;
  OUTPUT (net, output)->gradient = 1;

  for (guint i = net->cells->len; i-- > net->n_inputs;)
    {
      const Cell *cell = CELL (net, i);
      guint n_tied = 0;

      if (cell->gradient == 0)
        continue;

      for (guint t = 0; t < cell->taps->len; t++)
        n_tied += is_near (TAP (net, cell, t)->value, cell->value);
      for (guint t = 0; t < cell->taps->len; t++)
        if (!cell->is_max || is_near (TAP (net, cell, t)->value, cell->value))
          TAP (net, cell, t)->gradient +=
              cell->gradient * cell->weight / (cell->splits_ties ? n_tied : 1);
    }
}

/* The inputs are those of nets[0]. */
static void
run_both (Net nets[2])
{
  for (guint i = 0; i < nets[0].n_inputs; i++)
    CELL (&nets[1], i)->value = CELL (&nets[0], i)->value;
  net_forward (&nets[0]);
  net_forward (&nets[1]);
}

/* Marks the outputs that differ on noise of either sign, or with any one input far above it. */
static gboolean
find_wrong_values (Net nets[2], gboolean *is_wrong)
{
  gboolean found = FALSE;

  for (guint trial = 0; trial < nets[0].n_inputs + 6; trial++)
    {
      for (guint i = 0; i < nets[0].n_inputs; i++)
        CELL (&nets[0], i)->value = i == trial ? 9 : g_test_rand_double () - (trial % 3) * 0.5;
      run_both (nets);

      for (guint o = 0; o < nets[0].n_outputs; o++)
        if (!is_near (OUTPUT (&nets[0], o)->value, OUTPUT (&nets[1], o)->value))
          found = is_wrong[o] = TRUE;
    }

  return found;
}

static gboolean
has_wrong_gradient (Net nets[2], guint output)
{
  const Cell *window = OUTPUT (&nets[0], output);
  const guint n_taps = window->taps->len;
  const guint n_patterns = window->is_max ? 1U << MIN (n_taps, MAX_TIED) : 1;

  for (guint pattern = 0; pattern < n_patterns; pattern++)
    {
      guint ties = n_taps <= MAX_TIED ? pattern : (guint) g_test_rand_int ();

      for (guint t = 0; t < n_taps; t++)
        TAP (&nets[0], window, t)->value = (ties >> t % 32 & 1) != 0 ? 2 : g_test_rand_double ();
      run_both (nets);
      net_backward (&nets[0], output);
      net_backward (&nets[1], output);

      for (guint i = 0; i < nets[0].n_inputs; i++)
        if (!is_near (CELL (&nets[0], i)->gradient, CELL (&nets[1], i)->gradient))
          return TRUE;
    }

  return FALSE;
}

typedef enum
{
  RIGHT,
  WRONG_VALUE,
  WRONG_GRADIENT,
  UNDECIDED,
} Outcome;

static Outcome
compare_with_brute_force (const PsProblem *problem)
{
  const PsShape output = ps_problem_output_shape (problem);
  g_autoptr (GError) error = NULL;
  PsProblem plain = *problem;
  PsFlaw flaw;

  if (!ps_proof_check_recipe (problem, PS_PHASE_ALL, &flaw, &error))
    {
      g_assert_error (error, PS_ERROR, PS_ERROR_UNSUPPORTED);
      g_assert_false (ps_proof_accepts (problem, PS_PHASE_ALL));
      return UNDECIDED;
    }

  plain.recipe.n_steps = 0;

  Net nets[2] = { net_new (&plain), net_new (problem) };
  g_autofree gboolean *is_wrong = g_new0 (gboolean, nets[0].n_outputs);
  Outcome outcome = find_wrong_values (nets, is_wrong) ? WRONG_VALUE : RIGHT;

  for (guint o = 0; o < nets[0].n_outputs && outcome == RIGHT; o++)
    if (has_wrong_gradient (nets, o))
      outcome = WRONG_GRADIENT;

  g_assert_cmpint (flaw.kind == PS_FLAW_NONE  ? RIGHT
                   : flaw.pass == PS_PASS_FWD ? WRONG_VALUE
                                              : WRONG_GRADIENT,
                   ==, outcome);
  g_assert_cmpint (ps_proof_accepts (problem, PS_PHASE_FWD), ==, outcome != WRONG_VALUE);
  g_assert_cmpint (ps_proof_accepts (problem, PS_PHASE_ALL), ==, outcome == RIGHT);
  if (outcome == WRONG_VALUE)
    g_assert_true (is_wrong[ps_shape_index_of (&output, &flaw.element)]);
  if (outcome == WRONG_GRADIENT)
    g_assert_true (has_wrong_gradient (nets, ps_shape_index_of (&output, &flaw.taps[0].source)));

  g_array_unref (nets[0].cells);
  g_array_unref (nets[1].cells);

  return outcome;
}

static void
test_agrees_with_brute_force (void)
{
  const guint n_cases = g_test_slow () ? 40000 : 800;
  guint counts[UNDECIDED + 1] = { 0 };

  for (guint i = 0; i < n_cases; i++)
    {
      PsProblem problem = ps_test_random_recipe ();

      counts[compare_with_brute_force (&problem)]++;
    }

  g_test_message ("%u right, %u wrong, %u wrong in the gradient alone, %u undecided", counts[RIGHT],
                  counts[WRONG_VALUE], counts[WRONG_GRADIENT], counts[UNDECIDED]);
  g_assert_cmpuint (counts[RIGHT], >, n_cases / 4);
  g_assert_cmpuint (counts[WRONG_VALUE], >, n_cases / 5);
  g_assert_cmpuint (counts[WRONG_GRADIENT], >, n_cases / 50);
  g_assert_cmpuint (counts[UNDECIDED], <=, n_cases / 200);
}

static PsFlaw
prove (const PsProblem *problem, PsPhase phase)
{
  g_autoptr (GError) error = NULL;
  PsFlaw flaw;

  ps_proof_check_recipe (problem, phase, &flaw, &error);
  g_assert_no_error (error);

  return flaw;
}

static void
test_rows_then_columns (void)
{
  for (PsPoolType type = PS_POOL_MAX; type <= PS_POOL_SUM; type++)
    {
      PsProblem problem = ps_test_problem (type, 1, 1000000, 13, 1, 6, 4);

      ps_test_add_pool (&problem, 1, 13, 0, 6);
      ps_test_add_pool (&problem, 13, 1, 6, 0);
      g_assert_cmpint (prove (&problem, PS_PHASE_ALL).kind, ==, PS_FLAW_NONE);
      g_assert_false (ps_proof_has_repeated_paths (&problem));

      problem.options.scaled_gradient = TRUE;
      g_assert_true (ps_proof_accepts (&problem, PS_PHASE_FWD));
      g_assert_cmpint (ps_proof_accepts (&problem, PS_PHASE_ALL), ==, type != PS_POOL_MAX);
    }
}

static void
test_cascade_repeats_gradient (void)
{
  PsProblem problem = ps_test_problem (PS_POOL_MAX, 4, 12, 5, 1, 2, 4);

  ps_test_add_pool (&problem, 3, 3, 1, 1);
  ps_test_add_pool (&problem, 3, 3, 1, 1);

  PsFlaw flaw = prove (&problem, PS_PHASE_ALL);

  g_assert_true (ps_proof_accepts (&problem, PS_PHASE_FWD));
  g_assert_true (ps_proof_has_repeated_paths (&problem));
  g_assert_cmpint (flaw.pass, ==, PS_PASS_BWD);
  g_assert_cmpuint (flaw.n_tied, ==, 1);
  g_assert_cmpfloat (flaw.taps[0].found, ==, 4);
  g_assert_cmpfloat (flaw.taps[0].wanted, ==, 1);
}

static void
test_names_lacking_taps (void)
{
  PsProblem problem = ps_test_problem (PS_POOL_AVG, 4, 129, 128, 1, 0, 4);

  ps_test_add_pool (&problem, 1, 128, 0, 0);
  ps_test_add_pool (&problem, 127, 1, 0, 0)->pool.axes[0].pad_upper = -1;

  PsFlaw flaw = prove (&problem, PS_PHASE_FWD);

  g_assert_cmpint (flaw.kind, ==, PS_FLAW_TAPS);
  g_assert_cmpuint (flaw.n_wrong_taps, ==, 16384);
  g_assert_cmpuint (flaw.taps[1].source.field[0], ==, flaw.element.field[0] + 127);
  g_assert_cmpuint (flaw.taps[1].source.field[1], ==, flaw.element.field[1] + 1);
  g_assert_cmpfloat (flaw.taps[1].found, ==, 0);
}

static void
test_constants_are_taps (void)
{
  PsProblem zero = ps_test_problem (PS_POOL_MAX, 4, 8, 3, 1, 1, 4);
  PsProblem lowest = ps_test_problem (PS_POOL_MAX, 4, 8, 1, 1, 1, 4);
  PsRecipeStep *pad = ps_test_add_step (&lowest, PS_OP_PAD, 2);

  ps_test_add_pool (&zero, 1, 1, 1, 1);
  ps_test_add_pool (&zero, 3, 3, 0, 0);
  g_assert_cmpint (prove (&zero, PS_PHASE_FWD).kind, ==, PS_FLAW_CONSTANT);
  g_assert_cmpfloat (prove (&zero, PS_PHASE_FWD).constant, ==, 0);

  pad->pad.lower[0] = pad->pad.lower[1] = pad->pad.upper[0] = pad->pad.upper[1] = 1;
  g_assert_cmpfloat (prove (&lowest, PS_PHASE_FWD).constant, ==, -INFINITY);
}

/* [a, b] becomes [a, m, b] and then its means, of which the largest is m again. */
static void
test_mixed_types_can_be_right (void)
{
  PsProblem problem = ps_test_problem (PS_POOL_MAX, 4, 2, 2, 1, 0, 4);

  ps_test_add_pool (&problem, 2, 2, 0, 1);

  PsRecipeStep *mean = ps_test_add_pool (&problem, 1, 2, 0, 0);

  mean->pool.has_type = TRUE;
  mean->pool.type = PS_POOL_AVG;
  ps_test_add_pool (&problem, 1, 2, 0, 0);
  g_assert_cmpint (compare_with_brute_force (&problem), !=, WRONG_VALUE);
  g_assert_true (ps_proof_accepts (&problem, PS_PHASE_FWD));
}

static void
test_refuses_past_limit (void)
{
  PsProblem problem = ps_test_problem (PS_POOL_SUM, 1, 100000, 1, 1, 0, 4);
  PsRecipeStep *transpose = ps_test_add_step (&problem, PS_OP_TRANSPOSE, 2);
  g_autoptr (GError) error = NULL;
  PsFlaw flaw;

  transpose->order[0] = 1;
  g_assert_false (ps_proof_check_recipe (&problem, PS_PHASE_FWD, &flaw, &error));
  g_assert_error (error, PS_ERROR, PS_ERROR_LIMIT);
  g_assert_false (ps_proof_accepts (&problem, PS_PHASE_FWD));
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);

  g_test_add_func ("/proof/agrees-with-brute-force", test_agrees_with_brute_force);
  g_test_add_func ("/proof/rows-then-columns", test_rows_then_columns);
  g_test_add_func ("/proof/cascade-repeats-gradient", test_cascade_repeats_gradient);
  g_test_add_func ("/proof/names-lacking-taps", test_names_lacking_taps);
  g_test_add_func ("/proof/constants-are-taps", test_constants_are_taps);
  g_test_add_func ("/proof/mixed-types-can-be-right", test_mixed_types_can_be_right);
  g_test_add_func ("/proof/refuses-past-limit", test_refuses_past_limit);

  return g_test_run ();
}
