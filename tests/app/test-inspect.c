/* What inspection says of elements and tiles, against plain enumeration. */

#include "sim/trace/ps-inspect.h"
#include "sim/trace/ps-selection.h"
#include "tests/support/ps-test-problems.h"

static PsElement
random_element (const PsShape *shape)
{
  return ps_shape_element_at (shape,
                              g_test_rand_int_range (0, (gint32) ps_shape_count_elements (shape)));
}

static gboolean
axis_has_tap (const PsAxis *axis, guint64 output, guint64 input)
{
  if ((gint64) input < -axis->pad_lower
      || (gint64) input >= (gint64) axis->size + MIN (axis->pad_upper, 0))
    return FALSE;

  for (guint64 k = 0; k < axis->kernel; k++)
    if (output * axis->stride + k * axis->dilation == input + axis->pad_lower)
      return TRUE;

  return FALSE;
}

static void
check_axis (const PsPlan *plan, guint d)
{
  for (guint64 output = 0; output < plan->output_shape.field[d]; output++)
    for (guint64 input = 0; input < plan->input_shape.field[d]; input++)
      {
        PsElement from_output = { 0 };
        PsElement from_input = { 0 };
        gboolean is_tap = axis_has_tap (&plan->problem.axes[d], output, input);

        from_output.field[d] = output;
        from_input.field[d] = input;

        PsElementWindow inputs =
            ps_inspect_window (plan, PS_TENSOR_OUTPUT, &from_output, PS_TENSOR_INPUT);
        PsElementWindow outputs =
            ps_inspect_window (plan, PS_TENSOR_INPUT, &from_input, PS_TENSOR_OUTPUT);

        g_assert_cmpint (ps_progression_contains (inputs.field[d], input), ==, is_tap);
        g_assert_cmpint (ps_progression_contains (outputs.field[d], output), ==, is_tap);
      }
}

static void
test_windows_match_enumeration (void)
{
  for (guint i = 0; i < 150; i++)
    {
      PsProblem problem = ps_test_random_problem ();
      g_autoptr (PsPlan) plan = ps_test_plan (&problem, PS_PHASE_FWD);

      for (guint d = 0; d < problem.n_dims; d++)
        check_axis (plan, d);
    }
}

/* Each entry must bring the element one input of its window, and together they bring all. */
static void
check_entries (const PsPlan *plan, const PsElementRecord *record)
{
  const PsVertex *vertex = record->vertex;
  guint64 width = ps_inspect_chans_per_group (plan, vertex);
  guint64 position = ps_inspect_position_of (plan, vertex, PS_OPERAND_OUT, record->offset);
  guint64 group = record->offset / vertex->state->out_slice_size;
  PsRange own = ps_inspect_worker_entries (vertex, MIN (record->worker, PS_N_WORKERS - 1));

  g_assert_cmpuint (record->entries->len, ==, record->window.n_elements);
  for (guint i = 0; i < record->entries->len; i++)
    {
      PsEntryRecord entry =
          ps_inspect_entry (plan, vertex, g_array_index (record->entries, guint32, i));
      guint64 in =
          entry.in_position + (position - entry.out_position) / entry.out_step * entry.in_step;
      PsElement input;

      g_assert_cmpuint (entry.worker, ==, record->worker);
      g_assert_cmpuint (entry.index - own.first, <, own.count);
      g_assert_true (ps_program_identify (
          &plan->program, vertex->operands[PS_OPERAND_IN],
          group * vertex->state->in_slice_size + in * width + record->offset % width, &input));
      g_assert_true (ps_element_window_contains (&record->window, plan->problem.n_dims, &input));
    }
}

static void
check_result_element (const PsPlan *plan, guint32 step)
{
  PsElement element =
      random_element (ps_plan_get_tensor_shape (plan, ps_inspect_result_tensor (plan, step)));
  g_autoptr (PsElementRecord) record = ps_element_record_new (plan, step, &element);

  if (record->vertex == NULL)
    {
      g_assert_cmpuint (record->window.n_elements, ==, 0);
      return;
    }

  g_autoptr (PsTileRecord) tile = ps_tile_record_new (plan, step, record->vertex->tile);

  g_assert_true (tile->vertex == record->vertex);
  g_assert_cmpuint (element.channel - tile->slice.channels.begin, <,
                    ps_span_length (tile->slice.channels));
  for (guint d = 0; d < plan->problem.n_dims; d++)
    g_assert_cmpuint (element.field[d] - tile->slice.field[d].begin, <,
                      ps_span_length (tile->slice.field[d]));
  if (ps_inspect_has_worklist (record->vertex))
    check_entries (plan, record);
}

static void
check_source_element (const PsPlan *plan, guint32 step)
{
  PsElement element =
      random_element (ps_plan_get_tensor_shape (plan, ps_inspect_source_tensor (plan, step)));
  g_autoptr (PsOwners) owners = ps_owners_new (plan, step);
  gboolean is_halo;
  guint32 tile = ps_owners_find_reader (owners, &element, &is_halo);
  guint n_holders = 0;

  for (guint32 t = 0; tile != PS_NONE && t < plan->program.n_tiles; t++)
    {
      const PsVertex *vertex = ps_inspect_find_vertex (plan, step, t);
      guint64 offset;
      gboolean holds = vertex != NULL
                       && ps_program_buffer_holds (&plan->program, vertex->operands[PS_OPERAND_IN],
                                                   &element, &offset);

      g_assert_true (holds || t != tile);
      n_holders += holds;
    }

  g_assert_true (!is_halo || n_holders > 1);
}

static void
test_elements_lead_to_their_vertices (void)
{
  for (guint i = 0; i < 150; i++)
    {
      PsProblem problem = ps_test_random_problem ();
      g_autoptr (PsPlan) plan = ps_test_plan (&problem, PS_PHASE_ALL);
      g_autofree char *description = ps_test_describe_problem (&problem);

      g_test_message ("%s", description);
      for (guint n = 0; n < 4 * PS_N_PASSES; n++)
        {
          check_result_element (plan, plan->passes[n % PS_N_PASSES].lead_step);
          check_source_element (plan, plan->passes[n % PS_N_PASSES].lead_step);
        }
    }
}

/* 8 outputs a side, in two halves of 4 rows: each half reads 6 rows of 10, and shares 2. */
static void
test_tile_has_its_halo_and_sources (void)
{
  PsProblem problem = ps_test_problem (PS_POOL_MAX, 4, 10, 3, 1, 0, 3);

  problem.options.introspective_mapping = FALSE;
  problem.pins[PS_ROLE_FWD] = (PsPin){ TRUE, { 4, 1, 1, { 2, 1 } } };

  g_autoptr (PsPlan) plan = ps_test_plan (&problem, PS_PHASE_FWD);
  guint32 step = plan->passes[PS_PASS_FWD].lead_step;
  g_autoptr (PsTileRecord) lower = ps_tile_record_new (plan, step, 1);
  g_autoptr (PsTileRecord) idle = ps_tile_record_new (plan, step, 2);

  g_assert_null (idle->vertex);
  g_assert_cmpuint (lower->slice.field[0].begin, ==, 4);
  g_assert_cmpuint (lower->slice.field[0].end, ==, 8);
  g_assert_cmpuint (lower->reads.field[0].begin, ==, 4);
  g_assert_cmpuint (lower->reads.field[0].end, ==, 10);
  g_assert_cmpuint (lower->n_outputs, ==, 128);
  g_assert_cmpuint (lower->n_inputs, ==, 240);
  g_assert_cmpuint (lower->n_halo, ==, 80);
}

static void
test_selection_stays_consistent (void)
{
  PsProblem problem = ps_test_problem (PS_POOL_MAX, 16, 20, 3, 1, 0, 8);
  g_autoptr (PsPlan) plan = ps_test_plan (&problem, PS_PHASE_ALL);
  PsElement corner = { 0, 9, { 17, 17 } };
  PsSelection selection = ps_selection_none (PS_PASS_BWD);

  ps_selection_select_element (&selection, plan, PS_TENSOR_OUTPUT, &corner);
  g_assert_cmpint (selection.pass, ==, PS_PASS_FWD);
  g_assert_nonnull (ps_selection_get_vertex (&selection, plan));
  g_assert_cmpuint (selection.worker, ==, PS_N_WORKERS - 1);

  PsSelection stepped = selection;

  ps_selection_select_entry (&stepped, plan, selection.entry + 1);
  g_assert_true (stepped.has_element);
  ps_selection_select_entry (&stepped, plan, 0);
  g_assert_false (stepped.has_element);
  g_assert_cmpuint (stepped.worker, ==, 0);

  PsSelection carried = selection;

  ps_selection_carry_over (&carried, plan);
  g_assert_true (ps_selection_equal (&carried, &selection));

  problem.axes[0].stride = 2;

  g_autoptr (PsPlan) smaller = ps_test_plan (&problem, PS_PHASE_ALL);

  ps_selection_carry_over (&carried, smaller);
  g_assert_false (carried.has_element);
  g_assert_cmpuint (carried.tile, ==, selection.tile);
  g_assert_cmpuint (carried.entry, ==, PS_NONE);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/inspect/windows-match-enumeration", test_windows_match_enumeration);
  g_test_add_func ("/inspect/elements-lead-to-their-vertices",
                   test_elements_lead_to_their_vertices);
  g_test_add_func ("/inspect/tile-has-its-halo-and-sources", test_tile_has_its_halo_and_sources);
  g_test_add_func ("/inspect/selection-stays-consistent", test_selection_stays_consistent);

  return g_test_run ();
}
