/* Running one vertex an entry at a time. */

#include "sim/execute/ps-stepper.h"
#include "tests/support/ps-test-runs.h"

static PsStepper *
new_stepper (const PsRun *run, const PsVertex *vertex)
{
  g_autoptr (GError) error = NULL;
  PsStepper *stepper = ps_stepper_new (&run->plan->program, vertex, run->tensors[PS_TENSOR_INPUT],
                                       run->tensors[PS_TENSOR_GRAD_OUTPUT], NULL, &error);

  g_assert_no_error (error);
  return stepper;
}

/* The one input of an entry that goes to `offset`. */
static guint64
tap_of (const PsAction *action, guint64 offset)
{
  guint64 rest = offset - action->writes.first;
  guint64 group = rest / action->writes.group_stride;

  rest %= action->writes.group_stride;
  return action->reads.first + group * action->reads.group_stride
         + rest / action->writes.stride * action->reads.stride + rest % action->writes.stride;
}

/* Pick an output of ResNet-50's stem; find its tile, worker and entries; step until it appears. */
static void
test_follows_an_output_to_its_value (void)
{
  PsProblem problem = ps_test_problem (PS_POOL_MAX, 64, 112, 3, 2, 1, 1472);
  g_autoptr (PsPlan) plan = ps_test_plan (&problem, PS_PHASE_FWD);
  g_autoptr (PsRun) run = ps_test_run (plan, NULL, NULL);
  const PsProgram *program = &plan->program;
  PsElement output = { 0, 37, { 20, 31 } };
  guint64 offset;
  const PsVertex *vertex =
      ps_program_find_writer (program, plan->passes[PS_PASS_FWD].lead_step, &output, &offset);
  g_autoptr (PsStepper) stepper = new_stepper (run, vertex);
  guint64 completion = ps_stepper_find_completion (stepper, offset);
  guint32 worker = ps_stepper_get_action (stepper, completion - 1).worker;
  float largest = -65504;
  guint n_taps = 0;

  for (guint64 i = 0; i < completion; i++)
    {
      PsAction action = ps_stepper_get_action (stepper, i);
      PsElement input;

      g_assert_cmpfloat (ps_stepper_get_value (stepper, PS_OPERAND_OUT, offset), ==, largest);
      g_assert_cmpint (ps_stepper_has_written (stepper, offset), ==, n_taps > 0);
      g_assert_true (ps_stepper_step (stepper));
      if (!ps_offsets_contain (&action.writes, offset))
        continue;

      /* The window is rows 39 to 41 and columns 61 to 63, met in that order. */
      g_assert_true (ps_program_identify (program, vertex->operands[PS_OPERAND_IN],
                                          tap_of (&action, offset), &input));
      g_assert_cmpuint (action.worker, ==, worker);
      g_assert_cmpuint (input.channel, ==, 37);
      g_assert_cmpuint (input.field[0], ==, 39 + n_taps / 3);
      g_assert_cmpuint (input.field[1], ==, 61 + n_taps % 3);
      n_taps++;

      float value = ps_tensor_get (run->tensors[PS_TENSOR_INPUT],
                                   ps_shape_index_of (&plan->input_shape, &input));

      largest = MAX (largest, value);
    }

  g_assert_cmpuint (n_taps, ==, 9);
  g_assert_cmpfloat (ps_stepper_get_value (stepper, PS_OPERAND_OUT, offset), ==, largest);
  g_assert_cmpfloat (ps_tensor_get (run->tensors[PS_TENSOR_OUTPUT],
                                    ps_shape_index_of (&plan->output_shape, &output)),
                     ==, largest);
}

static guint32 *
snapshot (const PsStepper *stepper)
{
  guint64 n_values = ps_stepper_count_values (stepper, PS_OPERAND_OUT);
  guint32 *bits = g_new0 (guint32, n_values);

  for (guint64 i = 0; i < n_values; i++)
    bits[i] = ps_float_to_bits (ps_stepper_get_value (stepper, PS_OPERAND_OUT, i));

  return bits;
}

/* An action changes only what it says, reads no poison, and repeats after seeking back. */
static void
assert_action_is_true (PsStepper *stepper, const PsVertex *vertex, guint64 index)
{
  guint64 n_values = ps_stepper_count_values (stepper, PS_OPERAND_OUT);
  PsAction action = ps_stepper_get_action (stepper, index);

  ps_stepper_seek (stepper, index);

  g_autofree guint32 *before = snapshot (stepper);

  g_assert_true (ps_stepper_step (stepper));
  g_assert_cmpuint (ps_stepper_get_position (stepper), ==, index + 1);

  g_autofree guint32 *after = snapshot (stepper);

  for (guint64 i = 0; i < n_values; i++)
    if (ps_offsets_contain (&action.writes, i))
      g_assert_false (ps_number_is_poison (ps_float_from_bits (after[i])));
    else
      g_assert_cmphex (before[i], ==, after[i]);

  if (action.kind == PS_ACTION_ENTRY)
    {
      const PsWorklist *worklist = ps_vertex_state_get_worklist (vertex->state);
      const PsWorkRow *row = &worklist->rows[action.row];

      g_assert_cmpuint (index - row->first_entry, <, row->n_entries);
      g_assert_cmpuint (action.row, <, worklist->start_pos[action.worker]);
      g_assert_true (action.worker == 0 || action.row >= worklist->start_pos[action.worker - 1]);
    }

  ps_stepper_seek (stepper, G_MAXUINT64);
  g_assert_false (ps_stepper_step (stepper));
  ps_stepper_seek (stepper, index + 1);

  g_autofree guint32 *again = snapshot (stepper);

  g_assert_cmpmem (after, n_values * sizeof *after, again, n_values * sizeof *again);
}

static gboolean
has_last_word (const PsProgram *program, const PsVertex *vertex)
{
  for (const PsVertex *later = vertex + 1; later < program->vertices + program->n_vertices; later++)
    if (later->operands[PS_OPERAND_OUT] == vertex->operands[PS_OPERAND_OUT])
      return FALSE;

  return TRUE;
}

/* Returns how many values there were to compare. */
static guint64
assert_ends_as_the_run_does (PsStepper *stepper, const PsRun *run, const PsVertex *vertex)
{
  const PsProgram *program = &run->plan->program;
  guint32 out = vertex->operands[PS_OPERAND_OUT];
  guint32 variable = program->buffers[out].variable;
  const PsTensor *tensor = run->tensors[program->variables[variable].tensor];
  guint64 n_compared = 0;

  if (program->tensors[program->variables[variable].tensor] != variable
      || vertex->codelet == PS_CODELET_ZERO || !has_last_word (program, vertex))
    return 0;

  ps_stepper_seek (stepper, 0);
  while (ps_stepper_step (stepper))
    ;

  for (guint64 i = 0; i < ps_stepper_count_values (stepper, PS_OPERAND_OUT); i++)
    {
      PsElement element;

      if (!ps_program_identify (program, out, i, &element))
        continue;

      g_assert_cmpfloat (ps_stepper_get_value (stepper, PS_OPERAND_OUT, i), ==,
                         ps_tensor_get (tensor, ps_shape_index_of (&tensor->shape, &element)));
      n_compared++;
    }

  return n_compared;
}

static void
test_steps_any_vertex (void)
{
  guint64 n_compared = 0;

  for (guint i = 0; i < (g_test_slow () ? 15000 : 150); i++)
    {
      PsProblem problem = ps_test_random_problem ();
      g_autoptr (PsPlan) plan = ps_test_plan (&problem, PS_PHASE_ALL);
      g_autoptr (PsRun) run = ps_test_run (plan, NULL, NULL);

      for (guint32 s = 0; s < plan->program.n_steps; s++)
        {
          PsRange vertices = plan->program.steps[s].vertices;

          if (vertices.count == 0)
            continue;

          const PsVertex *vertex =
              &plan->program.vertices[vertices.first + g_test_rand_int_range (0, vertices.count)];
          g_autoptr (PsStepper) stepper = new_stepper (run, vertex);
          guint64 n_actions = ps_stepper_count_actions (stepper);

          assert_action_is_true (stepper, vertex, g_test_rand_int_range (0, n_actions));
          assert_action_is_true (stepper, vertex, n_actions - 1);
          n_compared += assert_ends_as_the_run_does (stepper, run, vertex);
        }
    }

  g_assert_cmpuint (n_compared, >, 1000);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/stepper/follows-an-output-to-its-value", test_follows_an_output_to_its_value);
  g_test_add_func ("/stepper/steps-any-vertex", test_steps_any_vertex);

  return g_test_run ();
}
