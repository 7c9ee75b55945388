/* Every chart, for every route: it draws, its labels are whole and apart, and what is under the
 * pointer is what was drawn there. */

#include "app/charts/flow/ps-flow-chart.h"
#include "app/charts/ps-charts.h"
#include "engine/recipe/ps-recipe-text.h"
#include "sim/trace/ps-inspect.h"
#include "sim/trace/ps-peers.h"
#include "tests/support/ps-test-errors.h"
#include "tests/support/ps-test-problems.h"
#include "tests/support/ps-test-recipes.h"

#include <math.h>

typedef struct
{
  const char *name;
  PsProblem problem;
} Case;

static PsProblem
with_axes (PsProblem problem, guint n_dims)
{
  problem.n_dims = n_dims;
  for (guint d = 0; d < PS_MAX_DIMS; d++)
    problem.axes[d] = d < n_dims ? problem.axes[0] : ps_problem_default ().axes[d];

  return problem;
}

static PsProblem
with_recipe (PsProblem problem, const char *text)
{
  g_autoptr (GError) error = NULL;

  ps_recipe_parse (text, problem.n_dims, &problem.recipe, NULL, &error);
  g_assert_no_error (error);

  return problem;
}

static GArray *
make_cases (void)
{
  Case cases[] = {
    { "stem", ps_test_problem (PS_POOL_MAX, 64, 112, 3, 2, 1, 1472) },
    { "four-tiles", ps_test_problem (PS_POOL_AVG, 4, 6, 3, 1, 1, 4) },
    { "gathered", ps_test_problem (PS_POOL_MAX, 32, 8, 2, 2, 0, 16) },
    { "global", ps_test_problem (PS_POOL_AVG, 16, 16, 16, 1, 0, 40) },
    { "convolution", ps_test_problem (PS_POOL_SUM, 16, 64, 3, 1, 0, 4) },
    { "three-ipus", with_axes (ps_test_problem (PS_POOL_MAX, 6, 300, 2, 3, 0, 100), 1) },
    { "flattened", with_axes (ps_test_problem (PS_POOL_SUM, 1, 8, 1, 1, 0, 9), 3) },
    { "empty-windows", with_axes (ps_test_problem (PS_POOL_MAX, 4, 2, 2, 2, 2, 12), 4) },
    { "fused", with_recipe (ps_test_problem (PS_POOL_MAX, 4, 12, 5, 1, 2, 6),
                            "pool 1x5 pad 0x2; pool 5x1 pad 2x0 local") },
    { "reshaped",
      with_recipe (ps_test_problem (PS_POOL_AVG, 4, 8, 2, 2, 0, 12),
                   "reshape 64; pool 2 stride 2; reshape 4x2x4; pool 1x2x1; reshape 4x4") },
    { "no-pool", with_recipe (ps_test_problem (PS_POOL_SUM, 4, 6, 1, 1, 0, 4),
                              "reshape 36; scale 1; reshape 6x6") },
  };
  GArray *array = g_array_new (FALSE, FALSE, sizeof (Case));

  cases[1].problem.options.float_partials = TRUE;
  cases[2].problem.batch = 2;
  cases[2].problem.options.scaled_gradient = TRUE;
  cases[4].problem.options.optimize_for_speed = TRUE;
  cases[5].problem.target.n_ipus = 3;

  return g_array_append_vals (array, cases, G_N_ELEMENTS (cases));
}

static PsTiming *
time_problem (const PsProblem *problem)
{
  g_autoptr (GError) error = NULL;
  PsTiming *timing = ps_timing_new_for_problem (problem, PS_PHASE_ALL, NULL, &error);

  g_assert_no_error (error);

  return timing;
}

static void
add_rule_charts (GPtrArray *charts, const PsPlan *plan, const PsDecisions *decisions)
{
  for (guint i = 0; i < decisions->n_items; i++)
    if (decisions->items[i].applied || i == 0)
      g_ptr_array_add (charts, ps_rule_chart_new (plan, &decisions->items[i]));
}

static void
add_stage_charts (GPtrArray *charts, const PsPlan *plan, const PsStage *stage)
{
  g_autoptr (GArray) ranking = ps_ranking_new (&stage->space, &stage->choice, 6, NULL, NULL);
  PsSplit x;
  PsSplit y;

  ps_landscape_default_axes (&stage->space, &stage->choice, &x, &y);

  g_autofree PsLandscape *landscape =
      ps_landscape_new (&stage->space, &stage->choice, x, y, NULL, NULL);

  add_rule_charts (charts, plan, &stage->decisions);
  g_ptr_array_add (charts, ps_gap_chart_new (plan, stage));
  g_ptr_array_add (charts, ps_candidates_chart_new (ranking, stage->view.params.n_dims));
  g_ptr_array_add (charts, ps_landscape_chart_new (landscape));
}

static void
add_step_charts (GPtrArray *charts, const PsRun *run, guint32 step)
{
  const PsPlan *plan = run->plan;
  PsRange vertices = plan->program.steps[step].vertices;
  const PsVertex *vertex = &plan->program.vertices[vertices.first + vertices.count / 2];
  PsSlice slice = ps_slice_default (plan, PS_TENSOR_OUTPUT);
  g_autoptr (PsStepper) stepper =
      ps_stepper_new (&plan->program, vertex, run->tensors[PS_TENSOR_INPUT],
                      run->tensors[PS_TENSOR_GRAD_OUTPUT], NULL, NULL);

  ps_stepper_seek (stepper, ps_stepper_count_actions (stepper) / 2 + 1);
  g_ptr_array_add (charts, ps_partition_chart_new (plan, step, &slice));
  g_ptr_array_add (charts, ps_workers_chart_new (plan, step, vertex->tile));
  g_ptr_array_add (charts, ps_stepper_chart_new (plan, vertex, stepper, 0));
}

static void
add_flow_charts (GPtrArray *charts, const PsTiming *timing, const PsRun *run, PsPassId pass)
{
  PsSelection selection = ps_selection_none (pass);
  g_autoptr (PsFlow) flow = ps_flow_new (timing, &selection, run, NULL, NULL);

  for (const PsFlowScene *scene = flow->scenes; scene < flow->scenes + flow->n_scenes; scene++)
    if (scene->ordinal == 1)
      {
        PsChart *chart = ps_flow_chart_new (
            flow, scene->first_frame + g_test_rand_int_range (0, (gint32) scene->n_frames));

        ps_flow_chart_set_phase (chart, 0.5);
        g_ptr_array_add (charts, chart);
      }
}

static GPtrArray *
make_pass_charts (const PsProblem *problem, PsPassId pass)
{
  GPtrArray *charts = g_ptr_array_new_with_free_func ((GDestroyNotify) ps_chart_unref);
  g_autoptr (PsTiming) timing = time_problem (problem);
  PsProblem smaller = *problem;

  smaller.target.tiles_per_ipu = (problem->target.tiles_per_ipu + 1) / 2;

  g_autoptr (PsTiming) baseline = time_problem (&smaller);
  const PsPlan *plan = timing->plan;
  const PsPass *info = &plan->passes[pass];
  g_autoptr (PsRun) run = ps_run_new (plan, NULL, NULL, NULL, NULL);
  PsSlice slice = ps_slice_default (plan, PS_TENSOR_OUTPUT);

  g_ptr_array_add (charts, ps_heatmap_new (timing, (PsScope){ pass, PS_NONE }, PS_METRIC_CYCLES));
  g_ptr_array_add (charts, ps_heatmap_new_beside (timing, pass, PS_METRIC_MEMORY, baseline));
  g_ptr_array_add (charts, ps_difference_map_new (baseline, timing, pass, PS_METRIC_COMPUTE));
  g_ptr_array_add (charts, ps_timeline_new (timing, pass));
  g_ptr_array_add (charts, ps_memory_chart_new (timing, pass));
  g_ptr_array_add (charts, ps_tile_memory_chart_new (timing, pass, 0));
  g_ptr_array_add (charts, ps_breakdown_chart_new (timing, pass));
  g_ptr_array_add (charts, ps_values_chart_new (run, ps_pass_result_tensor (pass), &slice));
  g_ptr_array_add (charts, ps_error_map_new (run, pass, &slice));

  g_ptr_array_add (charts, ps_lowering_chart_new (plan, pass));
  add_flow_charts (charts, timing, run, pass);
  for (guint r = 0; r < info->n_routes; r++)
    add_rule_charts (charts, plan, &info->routes[r].decisions);
  for (guint s = 0; s < info->n_stages; s++)
    add_stage_charts (charts, plan, &info->stages[s]);
  for (guint32 s = plan->program.passes[pass].steps.first;
       s < plan->program.passes[pass].steps.first + plan->program.passes[pass].steps.count; s++)
    if (plan->program.steps[s].vertices.count > 0)
      add_step_charts (charts, run, s);

  return charts;
}

static GPtrArray *
make_sweep_and_layer_charts (void)
{
  GPtrArray *charts = g_ptr_array_new_with_free_func ((GDestroyNotify) ps_chart_unref);
  PsProblem problem = ps_test_problem (PS_POOL_MAX, 16, 28, 3, 2, 1, 64);
  g_autoptr (PsSweepAxis) channels = ps_sweep_axis_new ("numChannels", "0:96:8", NULL);
  g_autoptr (PsSweepAxis) batch = ps_sweep_axis_new ("batchSize", "1,2,4,64", NULL);
  PsSweepAxis *axes[] = { channels, batch };
  PsLayerShare layers[30];

  for (guint n_axes = 1; n_axes <= 2; n_axes++)
    {
      g_autoptr (PsSweep) sweep =
          ps_sweep_new (&problem, PS_PHASE_ALL, axes, n_axes, NULL, NULL, NULL, NULL);

      g_ptr_array_add (charts,
                       ps_sweep_chart_new (sweep, PS_PASS_FWD, PS_QUANTITY_SIMULATED_CYCLES));
      g_ptr_array_add (charts,
                       ps_sweep_chart_new (sweep, PS_PASS_BWD, PS_QUANTITY_FULLEST_TILE_BYTES));
    }

  for (guint64 i = 0; i < G_N_ELEMENTS (layers); i++)
    layers[i] =
        (PsLayerShare){ i % 2 == 0 ? "<b>pool</b> & co" : "プーリング", { 300 * i, 40 * i * i } };
  g_ptr_array_add (charts, ps_layers_chart_new (layers, G_N_ELEMENTS (layers)));

  return charts;
}

typedef struct
{
  PsChart *chart;
  PsRect bounds;
  GArray *boxes;
} Labels;

static gboolean
overlap (const PsRect *a, const PsRect *b)
{
  /* A line's box is a little taller than its letters. */
  return MIN (a->x + a->width, b->x + b->width) - MAX (a->x, b->x) > 0.5
         && MIN (a->y + a->height, b->y + b->height) - MAX (a->y, b->y) > 1.5;
}

static void
check_label (PangoLayout *layout, const PsRect *box, gpointer user_data)
{
  Labels *labels = user_data;
  const char *problem = NULL;

  if (pango_layout_get_unknown_glyphs_count (layout) > 0)
    problem = "has an unknown glyph";
  else if (pango_layout_is_ellipsized (layout))
    problem = "is shortened";
  else if (box->x < 0 || box->y < 0 || box->x + box->width > labels->bounds.width + 0.5
           || box->y + box->height > labels->bounds.height + 0.5)
    problem = "is cut off";

  for (guint i = 0; i < labels->boxes->len; i++)
    if (overlap (box, &g_array_index (labels->boxes, PsRect, i)))
      problem = "overlaps another";
  g_array_append_vals (labels->boxes, box, 1);

  if (problem != NULL)
    g_test_fail_printf ("In “%s” at %g×%g, “%s” %s", ps_chart_get_title (labels->chart),
                        labels->bounds.width, labels->bounds.height, pango_layout_get_text (layout),
                        problem);
}

static void
check_labels (PsChart *chart, double width, double height)
{
  g_autoptr (GArray) boxes = g_array_new (FALSE, FALSE, sizeof (PsRect));
  Labels labels = { chart, { 0, 0, width, height }, boxes };

  ps_chart_foreach_label (chart, check_label, &labels);
  g_assert_cmpuint (boxes->len, >, 0);
}

/* Walks the items with the arrow keys; each must be picked where it says it is. */
static void
check_items (PsChart *chart)
{
  PsChartItem item = ps_chart_move (chart, PS_CHART_NO_ITEM, PS_CHART_RIGHT);

  for (guint i = 0; i < 12 && item != PS_CHART_NO_ITEM; i++)
    {
      g_autofree char *tooltip = ps_chart_describe_item (chart, item);
      PsRect rect;

      ps_chart_reveal (chart, item);
      if (!ps_chart_get_item_rect (chart, item, &rect))
        g_error ("In “%s”, item %" G_GUINT64_FORMAT " is out of view", ps_chart_get_title (chart),
                 item);
      g_assert_cmpuint (ps_chart_pick (chart, rect.x + rect.width / 2, rect.y + rect.height / 2),
                        ==, item);
      g_assert_cmpstr (tooltip, >, "");

      item = ps_chart_move (chart, item,
                            i == 6 ? PS_CHART_LAST : g_test_rand_int_range (0, PS_CHART_DOWN + 1));
    }
}

static cairo_surface_t *
render (PsChart *chart, double width, double height, const PsSelection *selection,
        PsChartItem hover)
{
  cairo_surface_t *surface =
      cairo_image_surface_create (CAIRO_FORMAT_ARGB32, (int) width, (int) height);
  cairo_t *cr = cairo_create (surface);

  ps_chart_draw (chart, cr);
  ps_chart_draw_overlay (chart, cr, selection, hover);
  g_assert_cmpint (cairo_status (cr), ==, CAIRO_STATUS_SUCCESS);
  cairo_destroy (cr);
  cairo_surface_flush (surface);

  return surface;
}

static void
check_chart (PsChart *chart, PsPassId pass)
{
  PsChartTheme theme = ps_chart_theme_default ();
  double minimum;
  double natural;

  theme.dark = g_test_rand_bit ();
  theme.high_contrast = g_test_rand_bit ();
  theme.vector = g_test_rand_bit ();
  theme.titled = theme.opaque = g_test_rand_bit ();
  theme.font_size = g_test_rand_int_range (11, 21);

  double width = round (theme.font_size * g_test_rand_int_range (20, 60));

  ps_chart_measure (chart, &theme, width, &minimum, &natural);
  g_assert_cmpfloat (minimum, <=, natural);
  g_assert_cmpstr (ps_chart_get_description (chart), >, "");

  double height = g_test_rand_bit () ? minimum : natural;
  PsSelection selection = ps_selection_none (pass);
  PsChartItem last = ps_chart_move (chart, PS_CHART_NO_ITEM, PS_CHART_LAST);

  ps_chart_allocate (chart, &theme, width, height);
  ps_chart_select (chart, last, &selection);
  cairo_surface_destroy (render (chart, width, height, &selection, last));
  check_labels (chart, width, height);
  check_items (chart);

  if (ps_chart_zoom (chart, g_test_rand_double_range (1.5, 30), width / 3, height / 3))
    {
      cairo_surface_destroy (render (chart, width, height, &selection, last));
      check_labels (chart, width, height);
      check_items (chart);
    }
}

static void
test_every_chart_draws (gconstpointer problem)
{
  for (PsPassId pass = 0; pass < PS_N_PASSES; pass++)
    {
      g_autoptr (GPtrArray) charts = make_pass_charts (problem, pass);

      for (guint i = 0; i < charts->len; i++)
        check_chart (charts->pdata[i], pass);
    }
}

static void
test_random_recipes_draw (void)
{
  PsChartTheme theme = ps_chart_theme_default ();

  for (guint i = 0; i < (g_test_thorough () ? 300U : 4U); i++)
    {
      PsProblem problem = i % 4 == 3 ? ps_test_random_problem () : ps_test_random_recipe ();
      PsSelection selection = ps_selection_none (g_test_rand_bit () ? PS_PASS_FWD : PS_PASS_BWD);
      g_autoptr (GPtrArray) charts = make_pass_charts (&problem, selection.pass);

      for (guint c = 0; c < charts->len; c++)
        {
          PsChartItem last = ps_chart_move (charts->pdata[c], PS_CHART_NO_ITEM, PS_CHART_LAST);

          ps_chart_allocate (charts->pdata[c], &theme, 520, 380);
          ps_chart_select (charts->pdata[c], last, &selection);
          cairo_surface_destroy (render (charts->pdata[c], 520, 380, &selection, last));
        }
    }
}

static void
test_sweeps_and_layers_draw (void)
{
  g_autoptr (GPtrArray) charts = make_sweep_and_layer_charts ();

  for (guint i = 0; i < charts->len; i++)
    check_chart (charts->pdata[i], PS_PASS_FWD);
}

static guint32
pixel_of (cairo_surface_t *surface, PsChart *chart, PsChartItem item, double along)
{
  PsRect rect;

  g_assert_true (ps_chart_get_item_rect (chart, item, &rect));

  const guint32 *pixels = (const guint32 *) cairo_image_surface_get_data (surface);

  return pixels[(int) (rect.y + along * rect.height) * cairo_image_surface_get_width (surface)
                + (int) (rect.x + along * rect.width)];
}

static void
test_heatmap_pixels_match_tiles (gconstpointer is_vector)
{
  PsProblem problem = ps_test_problem (PS_POOL_MAX, 64, 112, 3, 2, 1, 1472);
  g_autoptr (PsTiming) timing = time_problem (&problem);
  PsScope scope = { PS_PASS_FWD, PS_NONE };
  g_autoptr (PsChart) chart = ps_heatmap_new (timing, scope, PS_METRIC_COMPUTE);
  PsChartTheme theme = ps_chart_theme_default ();
  PsTileMetrics previous = { .idle = TRUE };
  guint32 previous_green = 0;
  guint n_idle = 0;

  theme.vector = GPOINTER_TO_INT (is_vector);
  ps_chart_allocate (chart, &theme, 800, 700);

  cairo_surface_t *surface = render (chart, 800, 700, NULL, PS_CHART_NO_ITEM);

  for (guint tile = 0; tile < timing->n_tiles; tile++)
    {
      PsTileMetrics metrics = ps_tile_metrics (timing, scope, tile);
      /* Green rises all along the scale. */
      guint32 green = pixel_of (surface, chart, tile, 0.5) >> 8 & 0xff;
      double rise = metrics.values[PS_METRIC_COMPUTE] - previous.values[PS_METRIC_COMPUTE];

      /* Only a busy tile is filled to its corners. */
      g_assert_cmpint (pixel_of (surface, chart, tile, 0.12) == 0, ==, metrics.idle);
      if (!metrics.idle && !previous.idle)
        {
          g_assert_true (rise < 0 || green >= previous_green);
          g_assert_true (rise > 0 || green <= previous_green);
          g_assert_true (fabs (rise) < 100 || green != previous_green);
        }

      n_idle += metrics.idle;
      previous = metrics;
      previous_green = green;
    }

  g_assert_cmpuint (n_idle, ==, 1472 - 1444);
  cairo_surface_destroy (surface);
}

static void
collect_label (PangoLayout *layout, const PsRect *box, gpointer labels)
{
  g_string_append (labels, pango_layout_get_text (layout));
}

static void
test_small_spread_looks_small (void)
{
  PsProblem problem = ps_test_problem (PS_POOL_MAX, 16, 100, 3, 1, 1, 9);
  g_autoptr (PsTiming) timing = time_problem (&problem);
  PsScope scope = { PS_PASS_FWD, PS_NONE };
  g_autoptr (PsChart) chart = ps_heatmap_new (timing, scope, PS_METRIC_COMPUTE);
  PsChartTheme theme = ps_chart_theme_default ();
  double least = INFINITY;
  double most = 0;

  ps_chart_allocate (chart, &theme, 400, 400);

  cairo_surface_t *surface = render (chart, 400, 400, NULL, PS_CHART_NO_ITEM);

  for (guint tile = 0; tile < timing->n_tiles; tile++)
    {
      PsTileMetrics metrics = ps_tile_metrics (timing, scope, tile);

      if (metrics.idle)
        continue;
      least = MIN (least, metrics.values[PS_METRIC_COMPUTE]);
      most = MAX (most, metrics.values[PS_METRIC_COMPUTE]);
      /* The scale's green runs from 1 to 229. */
      g_assert_cmpuint (pixel_of (surface, chart, tile, 0.9) >> 8 & 0xff, >, 180);
    }

  g_assert_cmpfloat (least, <, most);
  g_assert_cmpfloat (least, >, 0.9 * most);
  cairo_surface_destroy (surface);
}

static void
test_partition_says_what_is_remote (void)
{
  PsProblem problem = ps_test_problem (PS_POOL_MAX, 16, 20, 3, 2, 1, 12);
  g_autoptr (PsTiming) timing = time_problem (&problem);
  const PsPlan *plan = timing->plan;
  guint32 step = plan->passes[PS_PASS_FWD].lead_step;
  PsSlice slice = ps_slice_default (plan, PS_TENSOR_OUTPUT);
  g_autoptr (PsChart) chart = ps_partition_chart_new (plan, step, &slice);
  PsChartTheme theme = ps_chart_theme_default ();
  g_autoptr (GString) labels = g_string_new (NULL);
  double n_remote = 0;
  double n_bytes = 0;

  for (guint tile = 0; tile < timing->n_tiles; tile++)
    {
      g_autoptr (PsPeers) peers = ps_peers_new_for_step (&plan->program, step - 1, tile);

      n_remote += (double) peers->received.n_bytes;
      n_bytes += (double) (peers->received.n_bytes + peers->local_bytes);
    }

  g_autofree char *key = g_strdup_printf ("From other tiles: %.0f%%", 100 * n_remote / n_bytes);

  ps_chart_allocate (chart, &theme, 800, 500);
  ps_chart_foreach_label (chart, collect_label, labels);
  g_assert_nonnull (strstr (labels->str, key));
}

static void
test_partition_pixels_match_owners (void)
{
  PsProblem problem = ps_test_problem (PS_POOL_MAX, 4, 16, 3, 2, 1, 6);
  g_autoptr (PsPlan) plan = ps_test_plan (&problem, PS_PHASE_FWD);
  PsSlice slice = ps_slice_default (plan, PS_TENSOR_OUTPUT);
  g_autoptr (PsChart) chart =
      ps_partition_chart_new (plan, plan->passes[PS_PASS_FWD].lead_step, &slice);
  PsChartTheme theme = ps_chart_theme_default ();
  PsChartItem first_output = G_GUINT64_CONSTANT (16) * 16;
  guint32 previous_tile = PS_NONE;
  guint32 previous_pixel = 0;
  guint n_borders = 0;

  ps_chart_allocate (chart, &theme, 900, 500);

  cairo_surface_t *surface = render (chart, 900, 500, NULL, PS_CHART_NO_ITEM);

  for (guint i = 0; i < 8 * 8; i++)
    {
      PsSelection selection = ps_selection_none (PS_PASS_FWD);
      guint32 pixel = pixel_of (surface, chart, first_output + i, 0.1);

      g_assert_true (ps_chart_select (chart, first_output + i, &selection));
      g_assert_cmpint (selection.tensor, ==, PS_TENSOR_OUTPUT);
      g_assert_cmpuint (selection.element.field[0] * 8 + selection.element.field[1], ==, i);
      g_assert_cmpuint (ps_chart_find_selected (chart, &selection), ==, first_output + i);
      if (i % 8 > 0)
        {
          g_assert_cmpint (pixel == previous_pixel, ==, selection.tile == previous_tile);
          n_borders += selection.tile != previous_tile;
        }

      previous_tile = selection.tile;
      previous_pixel = pixel;
    }

  g_assert_cmpuint (n_borders, >, 0);
  cairo_surface_destroy (surface);
}

static void
test_error_map_shows_a_mismatch (void)
{
  PsProblem problem = ps_test_problem (PS_POOL_MAX, 4, 12, 2, 2, 0, 4);
  g_autoptr (PsPlan) plan = ps_test_plan (&problem, PS_PHASE_FWD);
  g_autoptr (PsRun) run = ps_run_new (plan, NULL, NULL, NULL, NULL);
  PsSlice slice = ps_slice_default (plan, PS_TENSOR_OUTPUT);
  PsChartTheme theme = ps_chart_theme_default ();

  ps_tensor_set (run->tensors[PS_TENSOR_OUTPUT], 14, 99);

  g_autoptr (PsChart) chart = ps_error_map_new (run, PS_PASS_FWD, &slice);
  g_autofree char *tooltip = ps_chart_describe_item (chart, 14);

  ps_chart_allocate (chart, &theme, 400, 400);

  cairo_surface_t *surface = render (chart, 400, 400, NULL, PS_CHART_NO_ITEM);

  for (PsChartItem item = 1; item < 36; item++)
    g_assert_cmpint (pixel_of (surface, chart, item, 0.15) != pixel_of (surface, chart, 0, 0.15),
                     ==, item == 14);
  ps_assert_contains (tooltip, "Simulated: 99");
  cairo_surface_destroy (surface);
}

static void
test_largest_and_smallest_draw (void)
{
  PsProblem huge = ps_test_problem (PS_POOL_MAX, 16, 8192, 3, 2, 1, 1472);
  PsProblem tiny = ps_test_problem (PS_POOL_MAX, 1, 1, 1, 1, 0, 1);
  PsChartTheme theme = ps_chart_theme_default ();

  huge.target.n_ipus = 20;

  g_autoptr (PsTiming) timing = ps_timing_new_for_problem (&huge, PS_PHASE_FWD, NULL, NULL);
  g_autoptr (GPtrArray) charts = make_pass_charts (&tiny, PS_PASS_FWD);
  PsSlice slice = ps_slice_default (timing->plan, PS_TENSOR_OUTPUT);

  g_ptr_array_add (charts,
                   ps_heatmap_new (timing, (PsScope){ PS_PASS_FWD, PS_NONE }, PS_METRIC_BALANCE));
  g_ptr_array_add (charts, ps_partition_chart_new (
                               timing->plan, timing->plan->passes[PS_PASS_FWD].lead_step, &slice));
  g_ptr_array_add (charts, ps_timeline_new (timing, PS_PASS_FWD));
  g_ptr_array_add (charts, ps_memory_chart_new (timing, PS_PASS_FWD));

  for (guint i = 0; i < charts->len; i++)
    {
      check_chart (charts->pdata[i], PS_PASS_FWD);

      /* A window may squeeze a chart to nothing. */
      ps_chart_allocate (charts->pdata[i], &theme, 1, 1);
      cairo_surface_destroy (render (charts->pdata[i], 1, 1, NULL, 0));
    }
}

static void
test_zoom_keeps_the_point (void)
{
  PsProblem problem = ps_test_problem (PS_POOL_MAX, 64, 112, 3, 2, 1, 1472);
  g_autoptr (PsTiming) timing = time_problem (&problem);
  g_autoptr (PsChart) chart =
      ps_heatmap_new (timing, (PsScope){ PS_PASS_FWD, PS_NONE }, PS_METRIC_CYCLES);
  PsChartTheme theme = ps_chart_theme_default ();
  PsRect rect;

  ps_chart_allocate (chart, &theme, 500, 500);
  g_assert_true (ps_chart_get_item_rect (chart, 700, &rect));
  g_assert_false (ps_chart_pan (chart, 40, 40));

  double x = rect.x + rect.width / 2;
  double y = rect.y + rect.height / 2;

  g_assert_true (ps_chart_zoom (chart, 4, x, y));
  g_assert_cmpuint (ps_chart_pick (chart, x, y), ==, 700);
  g_assert_false (ps_chart_get_item_rect (chart, 0, &rect));
  g_assert_true (ps_chart_pan (chart, 30, -20));
  g_assert_cmpuint (ps_chart_pick (chart, x + 30, y - 20), ==, 700);
  g_assert_true (ps_chart_zoom (chart, 0.01, x, y));
  g_assert_cmpfloat (ps_chart_get_viewport (chart).width, ==, 1);
}

static void
test_slice_follows_a_tile (void)
{
  PsProblem problem = with_axes (ps_test_problem (PS_POOL_MAX, 32, 6, 3, 1, 0, 24), 3);
  g_autoptr (PsPlan) plan = ps_test_plan (&problem, PS_PHASE_FWD);
  guint32 step = plan->passes[PS_PASS_FWD].lead_step;
  PsSlice slice = ps_slice_default (plan, PS_TENSOR_OUTPUT);
  guint n_moves = 0;

  for (guint32 tile = 0; tile < 24; tile++)
    {
      g_autoptr (PsTileRecord) record = ps_tile_record_new (plan, step, tile);
      PsSelection selection = ps_selection_none (PS_PASS_FWD);

      if (record->vertex == NULL)
        continue;

      ps_selection_select_tile (&selection, tile);
      n_moves += ps_slice_follow (&slice, plan, &selection);
      g_assert_false (ps_slice_follow (&slice, plan, &selection));
      g_assert_cmpuint (slice.at.channel, >=, record->slice.channels.begin);
      g_assert_cmpuint (slice.at.channel, <, record->slice.channels.end);
      g_assert_cmpuint (slice.at.field[0], >=, record->slice.field[0].begin);
      g_assert_cmpuint (slice.at.field[0], <, record->slice.field[0].end);
    }

  g_assert_cmpuint (n_moves, >, 0);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);

  g_autoptr (GArray) cases = make_cases ();

  for (guint i = 0; i < cases->len; i++)
    {
      const Case *item = &g_array_index (cases, Case, i);
      g_autofree char *path = g_strdup_printf ("/charts/every-chart-draws/%s", item->name);

      g_test_add_data_func (path, &item->problem, test_every_chart_draws);
    }
  g_test_add_func ("/charts/random-recipes-draw", test_random_recipes_draw);
  g_test_add_func ("/charts/sweeps-and-layers-draw", test_sweeps_and_layers_draw);
  g_test_add_data_func ("/charts/heatmap-pixels-match-tiles", GINT_TO_POINTER (FALSE),
                        test_heatmap_pixels_match_tiles);
  g_test_add_data_func ("/charts/heatmap-shapes-match-tiles", GINT_TO_POINTER (TRUE),
                        test_heatmap_pixels_match_tiles);
  g_test_add_func ("/charts/small-spread-looks-small", test_small_spread_looks_small);
  g_test_add_func ("/charts/partition-says-what-is-remote", test_partition_says_what_is_remote);
  g_test_add_func ("/charts/partition-pixels-match-owners", test_partition_pixels_match_owners);
  g_test_add_func ("/charts/error-map-shows-a-mismatch", test_error_map_shows_a_mismatch);
  g_test_add_func ("/charts/largest-and-smallest-draw", test_largest_and_smallest_draw);
  g_test_add_func ("/charts/zoom-keeps-the-point", test_zoom_keeps_the_point);
  g_test_add_func ("/charts/slice-follows-a-tile", test_slice_follows_a_tile);

  return g_test_run ();
}
