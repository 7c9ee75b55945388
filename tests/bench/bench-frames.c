/* What a frame costs while the pointer moves, the selection changes, the timeline zooms or the flow
 * plays, on the default problem with the inspector open. A frame's cost is the main thread's
 * processor time for handling the event and for GTK's layout and painting. */

#include "app/ui/views/flow/ps-flow-view.h"
#include "app/ui/widgets/ps-chart-area-private.h"
#include "tests/app/ps-test-views.h"
#include "tests/bench/ps-bench.h"

#define N_FRAMES 200
#define TARGET_MS 16.0

typedef struct
{
  const char *name;
  const char *view;
  const char *chart;
  const char *inspector_page;
  void (*act) (PsChartArea *area, guint frame);
} Scene;

static double frame_ms;
static guint n_painted;

static void
on_before_paint (void)
{
  frame_ms -= ps_bench_thread_time_ms ();
}

static void
on_after_paint (void)
{
  frame_ms += ps_bench_thread_time_ms ();
  n_painted++;
}

static void
wait_for_paint (void)
{
  for (guint before = n_painted; n_painted == before;)
    g_main_context_iteration (NULL, TRUE);
}

/* The next of a scatter of points that lie on items. */
static PsChartItem
next_point (PsChartArea *area, graphene_point_t *point)
{
  PsChart *chart = ps_chart_area_get_chart (area);
  PsChartItem item = PS_CHART_NO_ITEM;

  while (item == PS_CHART_NO_ITEM || ps_chart_get_target (chart, item).kind == PS_CHART_TARGET_NONE)
    {
      point->x = g_random_int_range (0, gtk_widget_get_width (GTK_WIDGET (area)));
      point->y = g_random_int_range (0, gtk_widget_get_height (GTK_WIDGET (area)));
      item = ps_chart_pick (chart, point->x, point->y);
    }

  return item;
}

static void
hover (PsChartArea *area, guint frame)
{
  graphene_point_t point;

  next_point (area, &point);
  ps_chart_area_point_at (area, point.x, point.y);
}

static void
click (PsChartArea *area, guint frame)
{
  graphene_point_t point;

  g_signal_emit_by_name (area, "activated", next_point (area, &point));
}

/* Twenty steps in and twenty out, from all tiles to a few. */
static void
zoom (PsChartArea *area, guint frame)
{
  ps_chart_area_zoom (area, frame / 20 % 2 == 0 ? 1.25 : 0.8);
}

static void
print_times (const char *name, double *times_ms, guint n_times)
{
  ps_bench_sort_times (times_ms, n_times);
  g_print ("%-20s median %5.1f ms, 95th percentile %5.1f ms (target %.0f ms)\n", name,
           times_ms[n_times / 2], times_ms[n_times * 95 / 100], TARGET_MS);
}

/* From start to end in real time. A frame in which nothing changes would flatter the figure, so
 * only those that paint a new picture count. */
static void
measure_flow (PsWindow *window)
{
  g_autoptr (GArray) times_ms = g_array_new (FALSE, FALSE, sizeof (double));

  g_object_set (gtk_settings_get_default (), "gtk-enable-animations", TRUE, NULL);
  ps_flow_view_open_at (ps_window_get_session (window), "chip");
  ps_test_window_settle (window);

  PsChartArea *area = ps_test_get_area (window, "flow-chart");
  GtkToggleButton *play = GTK_TOGGLE_BUTTON (ps_test_window_find (window, "flow-play"));

  gtk_toggle_button_set_active (play, TRUE);
  while (gtk_toggle_button_get_active (play))
    {
      g_autoptr (GskRenderNode) base = gsk_render_node_ref (area->base);

      frame_ms = 0;
      wait_for_paint ();
      if (area->base != base || area->marks != NULL)
        g_array_append_val (times_ms, frame_ms);
    }

  print_times ("play the flow", (double *) times_ms->data, times_ms->len);
}

static void
measure (PsWindow *window, const Scene *scene)
{
  double times_ms[N_FRAMES];

  ps_test_show_view (window, scene->view);
  ps_test_show_page (window, "inspector-pages", scene->inspector_page);

  PsChartArea *area = ps_test_get_area (window, scene->chart);

  for (guint frame = 0; frame < N_FRAMES; frame++)
    {
      frame_ms = -ps_bench_thread_time_ms ();
      scene->act (area, frame);
      frame_ms += ps_bench_thread_time_ms ();
      ps_test_window_wait_for_frame (window);
      times_ms[frame] = frame_ms;
    }

  print_times (scene->name, times_ms, N_FRAMES);
}

int
main (int argc, char **argv)
{
  static const Scene scenes[] = {
    { "hover, heatmap", "tiles", "tiles-heatmap", "tile", hover },
    { "hover, tensor", "tiles", "tiles-tensor", "tile", hover },
    { "hover, timeline", "cycles", "cycles-timeline", "tile", hover },
    { "select a tile", "tiles", "tiles-heatmap", "tile", click },
    { "select an element", "tiles", "tiles-tensor", "worklists", click },
    { "zoom the timeline", "cycles", "cycles-timeline", "tile", zoom },
  };

  ps_test_window_init (&argc, &argv);
  g_random_set_seed (1);

  PsWindow *window = ps_test_window_new ();
  GdkFrameClock *clock = gtk_widget_get_frame_clock (GTK_WIDGET (window));

  ps_test_window_wait_for_run (window);
  ps_test_select_result (window, 0);
  ps_test_show_view (window, "inspector");
  g_signal_connect (clock, "before-paint", on_before_paint, NULL);
  g_signal_connect (clock, "after-paint", on_after_paint, NULL);

  for (gsize i = 0; i < G_N_ELEMENTS (scenes); i++)
    if (argc < 2 || strstr (scenes[i].name, argv[1]) != NULL)
      measure (window, &scenes[i]);
  if (argc < 2 || g_str_equal (argv[1], "flow"))
    measure_flow (window);

  ps_test_window_close (window);
  return 0;
}
