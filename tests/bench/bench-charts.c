/* The time that charts take to draw into an image, without GTK, on ResNet-50's first pool. Each
 * figure is the 95th percentile of the thread's processor time over 100 frames. */

#include "app/charts/ps-charts.h"
#include "tests/bench/ps-bench.h"
#include "tests/support/ps-test-problems.h"

#define N_FRAMES 100
#define WIDTH 900
#define HEIGHT 480
#define TARGET_MS 16

typedef struct
{
  PsTiming *timing;
  PsChartTheme theme;
  PsChart *heatmap;
  PsChart *partition;
  PsChart *timeline;
  cairo_t *cr;
} Scene;

static void
rebuild (Scene *scene, guint frame)
{
  const PsPlan *plan = scene->timing->plan;
  PsSlice slice = ps_slice_default (plan, PS_TENSOR_OUTPUT);

  g_clear_pointer (&scene->heatmap, ps_chart_unref);
  g_clear_pointer (&scene->partition, ps_chart_unref);
  scene->heatmap =
      ps_heatmap_new (scene->timing, (PsScope){ PS_PASS_FWD, PS_NONE }, PS_METRIC_CYCLES);
  scene->partition = ps_partition_chart_new (plan, plan->passes[PS_PASS_FWD].lead_step, &slice);
  ps_chart_allocate (scene->heatmap, &scene->theme, WIDTH / 2.0, HEIGHT);
  ps_chart_allocate (scene->partition, &scene->theme, WIDTH / 2.0, HEIGHT);
  ps_chart_draw (scene->heatmap, scene->cr);
  ps_chart_draw (scene->partition, scene->cr);
}

static void
select_element (Scene *scene, guint frame)
{
  PsSelection selection = ps_selection_none (PS_PASS_FWD);
  PsChartItem item = G_GUINT64_CONSTANT (113) * frame;

  ps_chart_select (scene->partition, item, &selection);
  ps_chart_draw_overlay (scene->heatmap, scene->cr, &selection, frame);
  ps_chart_draw_overlay (scene->partition, scene->cr, &selection, item + 1);
}

static void
zoom_timeline (Scene *scene, guint frame)
{
  ps_chart_zoom (scene->timeline, frame < N_FRAMES / 2 ? 1.08 : 1 / 1.08, 0.4 * WIDTH,
                 0.5 * HEIGHT);
  ps_chart_draw (scene->timeline, scene->cr);
}

static void
measure (Scene *scene, const char *name, void (*draw_frame) (Scene *, guint))
{
  double times[N_FRAMES];

  for (guint frame = 0; frame < N_FRAMES; frame++)
    {
      double start = ps_bench_thread_time_ms ();

      draw_frame (scene, frame);
      times[frame] = ps_bench_thread_time_ms () - start;
    }

  ps_bench_sort_times (times, N_FRAMES);
  g_print ("%-44s %6.2f ms (target: %d)\n", name, times[N_FRAMES * 95 / 100], TARGET_MS);
}

int
main (void)
{
  PsProblem problem = ps_test_problem (PS_POOL_MAX, 64, 112, 3, 2, 1, 1472);
  g_autoptr (PsTiming) timing = ps_timing_new_for_problem (&problem, PS_PHASE_ALL, NULL, NULL);
  cairo_surface_t *surface = cairo_image_surface_create (CAIRO_FORMAT_ARGB32, WIDTH, HEIGHT);
  Scene scene = { timing, ps_chart_theme_default (),
                  .timeline = ps_timeline_new (timing, PS_PASS_BWD), .cr = cairo_create (surface) };

  ps_chart_allocate (scene.timeline, &scene.theme, WIDTH, HEIGHT);
  measure (&scene, "Heatmap and tensors, built and drawn", rebuild);
  measure (&scene, "A new selection and hover, on both", select_element);
  measure (&scene, "Timeline of the backward pass, zooming", zoom_timeline);

  ps_chart_unref (scene.heatmap);
  ps_chart_unref (scene.partition);
  ps_chart_unref (scene.timeline);
  cairo_destroy (scene.cr);
  cairo_surface_destroy (surface);

  return 0;
}
