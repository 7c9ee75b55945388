/* A flow's transfers and values are the simulator's, on every route and for recipes. */

#include "engine/recipe/ps-recipe-text.h"
#include "sim/flow/ps-flow.h"
#include "sim/trace/ps-inspect.h"
#include "tests/support/ps-test-recipes.h"
#include "tests/support/ps-test-runs.h"
#include "tests/support/ps-test-timings.h"

#define SCENE_BIT(kind) (1U << (kind))

static gboolean
same_bits (float a, float b)
{
  return memcmp (&a, &b, sizeof a) == 0; /* NOLINT(bugprone-suspicious-memory-comparison) */
}

static float
host_value (const PsRun *run, PsTensorId id, const PsElement *element)
{
  return ps_tensor_get (run->tensors[id], ps_shape_index_of (&run->tensors[id]->shape, element));
}

static void
check_transfers (const PsFlow *flow, const PsFlowScene *scene)
{
  const PsStepTiming *timed = &flow->timing->steps[scene->step];
  const PsFlowSheet *sheet = &scene->sheets[PS_FLOW_SOURCE];
  guint64 n_remote = 0;

  g_assert_cmpuint (scene->frames[0].n_bytes, ==, timed->exchanged_bytes);
  g_assert_cmpint (scene[-1].kind == PS_FLOW_SYNC, ==, timed->exchanged_bytes > 0);
  for (guint tile = 0; tile < flow->timing->n_tiles; tile++)
    g_assert_cmpuint (scene->tile_bytes[tile], ==, timed->tiles[tile].received_bytes);
  for (guint f = 1; f < scene->n_frames; f++)
    n_remote += scene->frames[f].source != scene->tile ? scene->frames[f].n_bytes : 0;
  g_assert_cmpuint (n_remote, ==, timed->tiles[scene->tile].received_bytes);

  /* Cells are traced through the blocks that the machine copies, and frames through transfers. */
  for (guint i = 0; i < ps_flow_sheet_count_cells (sheet); i++)
    {
      gboolean has_frame = FALSE;

      for (guint f = 1; f < scene->n_frames; f++)
        has_frame |= scene->frames[f].source == sheet->cells[i].owner;
      if (sheet->cells[i].is_held && sheet->cells[i].owner != PS_NONE)
        g_assert_true (has_frame);
    }
}

/* What a pool is sent of the layer's input is that input, from where it lay. */
static void
check_input (const PsRun *run, const PsFlowSheet *sheet)
{
  const PsProgram *program = &run->plan->program;

  for (guint i = 0; sheet->tensor == PS_TENSOR_INPUT && i < ps_flow_sheet_count_cells (sheet); i++)
    {
      const PsFlowCell *cell = &sheet->cells[i];
      guint64 offset;

      if (cell->kind != PS_FLOW_CELL_ELEMENT)
        continue;

      const guint32 home =
          ps_program_locate_in_tensor (program, PS_TENSOR_INPUT, &cell->element, &offset);

      g_assert_true (cell->has_value);
      g_assert_cmpfloat (cell->value, ==, host_value (run, PS_TENSOR_INPUT, &cell->element));
      g_assert_cmpuint (cell->owner, ==, program->buffers[home].tile);
    }
}

/* Against a stepper of the test's own; and each sum must be true of the cells that it marks. */
static void
check_actions (const PsRun *run, const PsFlowScene *scene)
{
  const PsFlowSheet *in = &scene->sheets[PS_FLOW_SOURCE];
  const PsFlowSheet *out = &scene->sheets[PS_FLOW_TARGET];
  const PsCodeletInfo *codelet = ps_codelet_get_info (scene->vertex->codelet);
  g_autoptr (PsStepper) stepper =
      ps_stepper_new (&run->plan->program, scene->vertex, run->tensors[PS_TENSOR_INPUT],
                      run->tensors[PS_TENSOR_GRAD_OUTPUT], NULL, NULL);

  for (const PsFlowFrame *frame = scene->frames; frame < scene->frames + scene->n_frames; frame++)
    {
      const float *values = frame->values[PS_FLOW_TARGET];
      const PsFlowSum *sum = &frame->sum;

      ps_stepper_seek (stepper, frame->n_done);
      for (guint i = 0; i < ps_flow_sheet_count_cells (out); i++)
        if (out->cells[i].has_value)
          g_assert_true (
              same_bits (values != NULL ? values[i] : out->cells[i].value,
                         ps_stepper_get_value (stepper, PS_OPERAND_OUT, out->cells[i].offset)));

      if (!sum->is_set || sum->kind != PS_ACTION_ENTRY)
        continue;

      for (guint i = 0; scene->kind != PS_FLOW_LANES && i < ps_flow_sheet_count_cells (in); i++)
        if (frame->marks[PS_FLOW_SOURCE][i] == PS_FLOW_MARK_CURRENT)
          g_assert_cmpfloat (in->cells[i].value, ==, sum->terms[0]);

      if (codelet->arithmetic == PS_ARITHMETIC_SELECT)
        g_assert_cmpfloat (sum->after, ==, MAX (sum->before, sum->terms[0]));
      else if (codelet->arithmetic != PS_ARITHMETIC_COUNT_TIES && ABS (sum->after) < 65504)
        {
          const float factor = codelet->factor == PS_FACTOR_TIE
                                   ? (float) (sum->like_in == sum->like_out)
                                   : sum->factor;

          g_assert_cmpfloat_with_epsilon (sum->after, sum->before + factor * sum->terms[0],
                                          0.004 * (1 + ABS (sum->after)));
        }
    }
}

/* The last vertex of a pass leaves the values that the whole machine reads back. */
static void
check_last_values (const PsRun *run, const PsFlow *flow)
{
  const PsFlowScene *scene = &flow->scenes[flow->n_scenes - 1];

  while (scene > flow->scenes && scene->n_actions == 0)
    scene--;

  const PsFlowSheet *out = &scene->sheets[PS_FLOW_TARGET];

  for (guint i = 0;
       out->tensor == ps_pass_result_tensor (flow->pass) && i < ps_flow_sheet_count_cells (out);
       i++)
    if (out->cells[i].kind == PS_FLOW_CELL_ELEMENT && out->cells[i].has_value)
      g_assert_cmpfloat (out->cells[i].value, ==,
                         host_value (run, out->tensor, &out->cells[i].element));
}

static void
check_windows (const PsFlowScene *scene)
{
  const PsFlowSheet *in = &scene->sheets[PS_FLOW_SOURCE];

  for (const PsFlowFrame *frame = scene->frames; frame < scene->frames + scene->n_frames; frame++)
    {
      guint64 n_met = 0;

      for (guint i = 0; i < ps_flow_sheet_count_cells (in); i++)
        n_met += frame->marks[PS_FLOW_SOURCE][i] == PS_FLOW_MARK_CURRENT
                 && in->cells[i].kind == PS_FLOW_CELL_ELEMENT;
      g_assert_cmpuint (n_met, ==, frame->n_taps);
    }
}

/* Returns a bit for each kind of scene in either pass. */
static guint
check_problem (const PsProblem *problem)
{
  g_autoptr (PsTiming) timing = ps_test_timing (problem, PS_PHASE_ALL);
  g_autoptr (PsRun) run = ps_run_new (timing->plan, NULL, NULL, NULL, NULL); /* right or wrong */
  guint kinds = 0;

  g_assert_nonnull (run);
  for (PsPassId pass = 0; pass < PS_N_PASSES; pass++)
    {
      PsSelection selection = ps_selection_none (pass);
      g_autoptr (GError) error = NULL;

      if (g_test_rand_bit ())
        selection.tile = g_test_rand_int_range (0, (gint32) timing->n_tiles);

      g_autoptr (PsFlow) flow = ps_flow_new (timing, &selection, run, NULL, &error);

      g_assert_no_error (error);
      for (const PsFlowScene *scene = flow->scenes; scene < flow->scenes + flow->n_scenes; scene++)
        {
          g_autofree char *name = ps_flow_scene_dup_name (scene);

          kinds |= SCENE_BIT (scene->kind);
          g_assert_true (ps_flow_find_scene (flow, name) == scene);
          g_assert_true (ps_flow_get_scene_at (flow, ps_flow_scene_get_poster (scene)) == scene);
          if (scene->kind == PS_FLOW_EXCHANGE || scene->kind == PS_FLOW_REARRANGE)
            check_transfers (flow, scene);
          if (scene->kind == PS_FLOW_EXCHANGE && scene->vertex != NULL
              && scene[-2].kind <= PS_FLOW_REST && pass == PS_PASS_FWD)
            check_input (run, &scene->sheets[PS_FLOW_SOURCE]);
          if (scene->vertex != NULL && scene->n_actions > 0)
            check_actions (run, scene);
          if ((scene->kind == PS_FLOW_PADDING || scene->kind == PS_FLOW_HOLES)
              && problem->n_dims <= 2 && problem->recipe.n_steps == 0)
            check_windows (scene);
        }
      check_last_values (run, flow);
    }

  return kinds;
}

static void
test_every_route (void)
{
  PsProblem pooling = ps_test_problem (PS_POOL_MAX, 4, 7, 3, 2, 1, 4);
  PsProblem reduction = ps_test_problem (PS_POOL_AVG, 16, 16, 16, 1, 0, 40);
  PsProblem convolution = ps_test_problem (PS_POOL_SUM, 16, 64, 3, 1, 0, 4);
  const guint expected = SCENE_BIT (PS_FLOW_EXCHANGE) | SCENE_BIT (PS_FLOW_PADDING)
                         | SCENE_BIT (PS_FLOW_HOLES) | SCENE_BIT (PS_FLOW_WORKERS)
                         | SCENE_BIT (PS_FLOW_LANES) | SCENE_BIT (PS_FLOW_COMPUTE);

  pooling.options.scaled_gradient = TRUE;
  convolution.options.optimize_for_speed = TRUE;
  g_assert_cmphex (check_problem (&pooling) & expected, ==, expected);
  g_assert_cmphex (check_problem (&convolution) & SCENE_BIT (PS_FLOW_WEIGHTS), !=, 0);

  /* Its gradient is a broadcast. */
  const guint kinds = check_problem (&reduction);

  g_assert_cmphex (kinds & SCENE_BIT (PS_FLOW_REDUCE), !=, 0);
  g_assert_cmphex (kinds & SCENE_BIT (PS_FLOW_COMPUTE), !=, 0);
}

static void
test_random_layers (void)
{
  for (guint i = 0; i < (g_test_thorough () ? 2000U : 40U); i++)
    {
      const PsProblem problem = ps_test_random_problem ();

      check_problem (&problem);
    }
}

static void
test_recipes (void)
{
  PsProblem fused = ps_test_problem (PS_POOL_AVG, 4, 12, 5, 1, 2, 8);

  g_assert_true (
      ps_recipe_parse ("pool 1x5 pad 0x2; pool 5x1 pad 2x0 local", 2, &fused.recipe, NULL, NULL));
  check_problem (&fused);

  for (guint i = 0; i < (g_test_thorough () ? 2000U : 40U); i++)
    {
      const PsProblem problem = ps_test_random_recipe ();

      check_problem (&problem);
    }
}

static void
test_follows_the_selection (void)
{
  const PsProblem problem = ps_test_problem (PS_POOL_MAX, 32, 12, 3, 1, 1, 24);
  g_autoptr (PsTiming) timing = ps_test_timing (&problem, PS_PHASE_FWD);
  g_autoptr (PsRun) run = ps_test_run (timing->plan, NULL, NULL);
  const PsElement element = { 0, 21, { 7, 9 } };
  PsSelection selection = ps_selection_none (PS_PASS_FWD);

  ps_selection_select_element (&selection, timing->plan, PS_TENSOR_OUTPUT, &element);

  g_autoptr (PsFlow) flow = ps_flow_new (timing, &selection, run, NULL, NULL);
  const PsFlowScene *lanes = ps_flow_find_scene (flow, "lanes");
  const PsFlowFrame *last = &lanes->frames[lanes->n_frames - 1];

  g_assert_cmpuint (ps_flow_find_scene (flow, "exchange")->tile, ==, selection.tile);
  g_assert_cmpuint (lanes->n_frames, ==, 9);
  g_assert_cmpuint (last->worker, ==, selection.worker);
  g_assert_cmpmem (&last->sum.element, sizeof element, &element, sizeof element);
  g_assert_cmpfloat (last->sum.after, ==, host_value (run, PS_TENSOR_OUTPUT, &element));
}

static void
test_volumes_without_a_run (void)
{
  const PsProblem problem = ps_test_stem_problem ();
  g_autoptr (PsTiming) timing = ps_test_timing (&problem, PS_PHASE_FWD);
  const PsSelection selection = ps_selection_none (PS_PASS_FWD);
  g_autoptr (PsFlow) flow = ps_flow_new (timing, &selection, NULL, NULL, NULL);
  g_autoptr (GCancellable) cancellable = g_cancellable_new ();
  g_autoptr (GError) error = NULL;

  check_transfers (flow, ps_flow_find_scene (flow, "exchange"));
  g_assert_null (ps_flow_find_scene (flow, "compute"));

  g_cancellable_cancel (cancellable);
  g_assert_null (ps_flow_new (timing, &selection, NULL, cancellable, &error));
  g_assert_error (error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/flow/is-the-simulators-on-every-route", test_every_route);
  g_test_add_func ("/flow/is-the-simulators-on-random-layers", test_random_layers);
  g_test_add_func ("/flow/is-the-simulators-on-recipes", test_recipes);
  g_test_add_func ("/flow/follows-the-selection", test_follows_the_selection);
  g_test_add_func ("/flow/shows-volumes-without-a-run", test_volumes_without_a_run);
  return g_test_run ();
}
