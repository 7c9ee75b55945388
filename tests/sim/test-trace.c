/* An element traced through a recipe, against ties worked out by plain loops. */

#include "engine/recipe/ps-recipe-text.h"
#include "sim/trace/ps-selection.h"
#include "sim/trace/ps-trace.h"
#include "tests/support/ps-test-problems.h"
#include "tests/support/ps-test-recipes.h"

static gboolean
axis_ties (const PsRecipeStep *step, const PsShape *operand, guint d, guint64 from, guint64 to)
{
  const PsWindowAxis axis = step->op == PS_OP_POOL
                                ? step->pool.axes[d]
                                : (PsWindowAxis){ 1, 1, 1, step->pad.lower[d], step->pad.upper[d] };

  for (guint64 k = 0; k < axis.kernel; k++)
    if ((gint64) (to * axis.stride + k * axis.dilation) - axis.pad_lower == (gint64) from)
      return (gint64) from < (gint64) operand->field[d] + axis.pad_upper;

  return FALSE;
}

/* Whether a step's result at one position draws on its operand at another. */
static gboolean
step_ties (const PsShapedRecipe *recipe, guint index, guint64 from, guint64 to)
{
  const PsRecipeStep *step = &recipe->steps[index];
  const PsShape *operand = &recipe->values[index].shape;
  const PsElement a = ps_shape_element_at (operand, from);
  const PsElement b = ps_shape_element_at (&recipe->values[index + 1].shape, to);

  if (step->op != PS_OP_POOL && step->op != PS_OP_PAD && step->op != PS_OP_TRANSPOSE)
    return from == to;

  for (guint d = 0; d < operand->n_dims; d++)
    if (step->op == PS_OP_TRANSPOSE ? b.field[d] != a.field[step->order[d]]
                                    : !axis_ties (step, operand, d, a.field[d], b.field[d]))
      return FALSE;

  return TRUE;
}

static guint64
count_positions (const PsPlan *plan, guint value)
{
  return ps_shape_count_positions (&plan->recipe.values[value].shape);
}

static void
check_ties (const PsPlan *plan, const PsTrace *trace, guint value, guint64 position, int direction)
{
  g_autofree guint8 *tied = g_new0 (guint8, count_positions (plan, value));

  tied[position] = TRUE;
  for (guint next = value + direction; next < trace->n_values; value = next, next += direction)
    {
      g_autofree guint8 *before = g_steal_pointer (&tied);
      const PsTies *ties = trace->values[next];
      guint64 n_tied = 0;

      tied = g_new0 (guint8, count_positions (plan, next));
      for (guint64 a = 0; a < count_positions (plan, value); a++)
        for (guint64 b = 0; before[a] && b < count_positions (plan, next); b++)
          if (direction > 0 ? step_ties (&plan->recipe, value, a, b)
                            : step_ties (&plan->recipe, next, b, a))
            tied[b] = TRUE;

      for (guint64 b = 0; b < count_positions (plan, next); b++)
        {
          const PsElement element = ps_shape_element_at (&ties->shape, b);

          g_assert_cmpint (ps_ties_contain (ties, &element), ==, tied[b]);
          n_tied += tied[b];
        }
      g_assert_cmpuint (ps_ties_count (ties), ==, n_tied);
    }
}

static void
check_stage (const PsPlan *plan, const PsTraceStage *stage, PsSelection selection)
{
  const PsVertex *vertex = stage->record != NULL ? stage->record->vertex : NULL;
  gboolean is_listed = FALSE;
  PsElement written;

  if (vertex == NULL)
    return;

  g_assert_true (ps_program_identify (&plan->program, vertex->operands[PS_OPERAND_OUT],
                                      stage->record->offset, &written));
  g_assert_true (ps_ties_contain (stage->ties, &written));
  for (guint i = 0; i < stage->tiles->len; i++)
    is_listed |= g_array_index (stage->tiles, guint32, i) == vertex->tile;
  g_assert_true (is_listed);

  ps_selection_follow_to_step (&selection, plan, stage->step);
  g_assert_true (selection.has_element);
  g_assert_cmpuint (ps_selection_get_step (&selection, plan), ==, stage->step);
}

static void
test_ties_match_plain_loops (void)
{
  for (guint i = 0; i < (g_test_thorough () ? 5000U : 120U); i++)
    {
      const PsProblem problem = ps_test_random_recipe ();
      g_autoptr (PsPlan) plan = ps_test_plan (&problem, PS_PHASE_ALL);
      const PsPassId pass = g_test_rand_bit () ? PS_PASS_FWD : PS_PASS_BWD;
      const guint value = g_test_rand_int_range (0, (gint32) plan->recipe.n_steps + 1);
      const PsTensorId tensor = ps_program_get_tensor (&plan->program, value, pass);
      const guint64 position = g_test_rand_int_range (0, (gint32) count_positions (plan, value));
      const PsElement element = ps_shape_element_at (&plan->recipe.values[value].shape, position);
      g_autoptr (PsTrace) trace = ps_trace_new (plan, pass, tensor, &element);
      PsSelection selection = ps_selection_none (pass);

      check_ties (plan, trace, value, position, 1);
      check_ties (plan, trace, value, position, -1);
      ps_selection_select_element (&selection, plan, tensor, &element);
      for (guint s = 0; s < trace->n_stages; s++)
        check_stage (plan, &trace->stages[s], selection);
    }
}

static PsPlan *
plan_rows_then_columns (const char *text)
{
  PsProblem problem = ps_test_problem (PS_POOL_MAX, 4, 24, 5, 1, 2, 16);

  g_assert_true (ps_recipe_parse (text, 2, &problem.recipe, NULL, NULL));
  return ps_test_plan (&problem, PS_PHASE_ALL);
}

static void
test_output_leads_through_both_pools (void)
{
  g_autoptr (PsPlan) plan = plan_rows_then_columns ("pool 1x5 pad 0x2; pool 5x1 pad 2x0");
  const PsElement element = { 0, 1, { 10, 0 } };
  g_autoptr (PsTrace) trace = ps_trace_new (plan, PS_PASS_FWD, PS_TENSOR_OUTPUT, &element);
  const PsTensorId between = ps_program_get_tensor (&plan->program, 1, PS_PASS_FWD);
  PsSelection selection = ps_selection_none (PS_PASS_BWD);

  g_assert_cmpuint (ps_ties_count (trace->values[0]), ==, 15);
  g_assert_cmpuint (trace->n_stages, ==, 2);
  g_assert_cmpuint (ps_ties_count (trace->stages[0].ties), ==, 5);
  g_assert_cmpuint (trace->stages[0].record->entries->len, ==, 3);
  g_assert_cmpuint (trace->stages[1].record->entries->len, ==, 5);

  ps_selection_select_element (&selection, plan, between, &trace->stages[0].element);
  g_assert_cmpuint (ps_selection_get_step (&selection, plan), ==, trace->stages[0].step);
  g_assert_cmpuint (selection.tile, ==, trace->stages[0].record->vertex->tile);

  /* The value between the pools goes with the recipe. */
  g_autoptr (PsPlan) plain = plan_rows_then_columns ("");

  ps_selection_carry_over (&selection, plain);
  g_assert_false (selection.has_element);
}

static void
test_fused_stages_repeat_their_halo (void)
{
  g_autoptr (PsPlan) plan = plan_rows_then_columns ("pool 1x5 pad 0x2; pool 5x1 pad 2x0 local");
  const PsTensorId between = ps_program_get_tensor (&plan->program, 1, PS_PASS_FWD);
  guint most = 0;

  for (guint64 row = 0; row < 24; row++)
    {
      const PsElement element = { 0, 0, { row, 3 } };
      g_autoptr (PsTrace) trace = ps_trace_new (plan, PS_PASS_FWD, between, &element);

      /* The tiles that read it are those that computed it. */
      g_assert_cmpmem (trace->stages[0].tiles->data, trace->stages[0].tiles->len * sizeof (guint32),
                       trace->stages[1].tiles->data,
                       trace->stages[1].tiles->len * sizeof (guint32));
      most = MAX (most, trace->stages[0].tiles->len);
    }
  g_assert_cmpuint (most, >, 1);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/trace/ties-match-plain-loops", test_ties_match_plain_loops);
  g_test_add_func ("/trace/output-leads-through-both-pools", test_output_leads_through_both_pools);
  g_test_add_func ("/trace/fused-stages-repeat-their-halo", test_fused_stages_repeat_their_halo);
  return g_test_run ();
}
