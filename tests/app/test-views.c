/* Visits every view and inspector page, in both passes, for every route. A warning is a failure. */

#include "app/ui/widgets/ps-ui.h"
#include "tests/app/ps-test-views.h"

typedef struct
{
  const char *name;
  const char *flags;
  PsMethod methods[PS_N_PASSES];
} Route;

static const Route routes[] = {
  { "max", "--field 12,12 --channels 16 --kernel 3 --stride 2 --tiles-per-ipu 16" },
  { "scaled-gradient",
    "--field 8,8 --channels 6 --kernel 2 --stride 2 --use-scaled-grad 1 --tiles-per-ipu 8" },
  { "padded-average", "--field 9,9 --channels 8 --batch-size 2 --kernel 3 --padding-lower 1 "
                      "--pooling-type avg --use-float-partials 1 --tiles-per-ipu 8 --ipus 2" },
  { "global-average",
    "--field 8,8 --channels 16 --kernel 8 --pooling-type avg --tiles-per-ipu 16",
    { PS_METHOD_REDUCTION, PS_METHOD_BROADCAST } },
  { "global-max",
    "--field 5,5 --channels 8 --kernel 5 --tiles-per-ipu 4",
    { PS_METHOD_REDUCTION, PS_METHOD_POOLING } },
  { "convolution",
    "--field 64,64 --channels 16 --kernel 3 --pooling-type sum --optimize-for-speed 1 "
    "--tiles-per-ipu 4",
    { PS_METHOD_CONVOLUTION, PS_METHOD_CONVOLUTION } },
  { "1d", "--field {40} --channels 3 --kernel 2 --stride 3 --padding-lower 3 --tiles-per-ipu 8" },
  { "3d", "--field 6,7,8 --channels 8 --kernel 2 --stride 2 --data-type float --tiles-per-ipu 8" },
};

static PsWindow *window;

static void
visit_lowering (void)
{
  GtkListBox *rules = GTK_LIST_BOX (ps_test_window_find (window, "lowering-rules"));
  GtkListBoxRow *row = NULL;
  int n_rows = 0;

  ps_test_show_view (window, "lowering");
  for (; (row = gtk_list_box_get_row_at_index (rules, n_rows)) != NULL; n_rows++)
    {
      gtk_list_box_select_row (rules, row);
      ps_test_get_area (window, "lowering-chart");
    }
  g_assert_cmpint (n_rows, >, 1);
  ps_test_window_wait_for_frame (window);
}

static void
visit_search (const PsStage *stage)
{
  ps_test_show_view (window, "search");
  if (stage == NULL)
    {
      ps_assert_shows (window, "search-view", "No Search");
      return;
    }

  ps_test_show_page (window, "search-pages", "trials");
  ps_assert_shows (window, "search-trials", "chosen");
  ps_test_show_page (window, "search-pages", "landscape");
  ps_test_get_area (window, "search-landscape");
  ps_test_show_page (window, "search-pages", "candidates");
  ps_test_get_area (window, "search-candidates");
}

static void
visit_inspector (PsSession *session)
{
  const PsVertex *vertex =
      ps_selection_get_vertex (ps_session_get_selection (session), ps_session_get_plan (session));

  g_assert_nonnull (vertex);
  ps_test_show_page (window, "inspector-pages", "worklists");
  ps_assert_shows (window, "inspector-view", vertex->state != NULL ? "Entry " : "No Worklist");
  ps_test_show_page (window, "inspector-pages", "stepper");
  ps_test_press (window, "stepper-run");
  ps_assert_shows (window, "stepper-value", "Its value is");
  ps_test_get_area (window, "stepper-chart");
  ps_test_show_page (window, "inspector-pages", "tile");
  ps_assert_shows (window, "inspector-slice", ps_codelet_to_string (vertex->codelet));
  ps_test_get_area (window, "inspector-memory");
}

static void
visit_pass (PsSession *session)
{
  const PsStage *stage = ps_session_get_stage (session);
  const PsShape *result = ps_plan_get_tensor_shape (
      ps_session_get_plan (session), ps_pass_result_tensor (ps_session_get_pass (session)));
  GtkWidget *metric = ps_test_window_find (window, "tiles-metric");

  /* The second position lies in a window in each of these problems. */
  ps_test_select_result (window, ps_shape_count_positions (result) > 1 ? 1 : 0);
  visit_inspector (session);
  visit_lowering ();

  ps_test_show_view (window, "tiles");
  gtk_drop_down_set_selected (GTK_DROP_DOWN (metric),
                              (gtk_drop_down_get_selected (GTK_DROP_DOWN (metric)) + 1)
                                  % PS_N_METRICS);
  ps_test_window_wait_for_frame (window);
  ps_test_get_area (window, "tiles-heatmap");
  ps_test_get_area (window, "tiles-tensor");

  ps_test_show_view (window, "cycles");
  ps_test_get_area (window, "cycles-breakdown");
  ps_test_get_area (window, "cycles-timeline");
  g_assert_cmpint (gtk_widget_get_mapped (ps_test_window_find (window, "cycles-gap")), ==,
                   stage != NULL);

  visit_search (stage);

  ps_test_show_view (window, "verify");
  ps_assert_shows (window, "verify-verdict", ": verified");
  ps_assert_shows (window, "verify-element", "reference");
  ps_test_get_area (window, "verify-values");
  ps_test_get_area (window, "verify-errors");

  ps_test_show_view (window, "compare");
  ps_test_get_area (window, "compare-difference");

  ps_test_show_view (window, "sweep");
  ps_test_get_area (window, "sweep-chart");
}

/* Each problem is compared with the one before it, so the two sides differ in every way. */
static void
test_route (gconstpointer data)
{
  const Route *route = data;
  PsSession *session = ps_window_get_session (window);

  ps_session_set_baseline (session, ps_session_get_timing (session));
  ps_test_window_open (window, route->flags);
  g_assert_nonnull (ps_test_window_wait_for_run (window));

  for (guint pass = 0; pass < PS_N_PASSES; pass++)
    {
      g_assert_cmpint (ps_session_get_plan (session)->passes[pass].method, ==,
                       route->methods[pass]);
      ps_session_set_pass (session, pass);
      visit_pass (session);
    }
}

int
main (int argc, char **argv)
{
  ps_test_window_init (&argc, &argv);
  window = ps_test_window_new ();
  ps_test_show_view (window, "inspector");
  gtk_editable_set_text (
      ps_test_find_type (ps_test_window_find (window, "sweep-first"), GTK_TYPE_ENTRY, 0), "4,8,16");

  for (gsize i = 0; i < G_N_ELEMENTS (routes); i++)
    {
      g_autofree char *path = g_strconcat ("/views/route/", routes[i].name, NULL);

      g_test_add_data_func (path, &routes[i], test_route);
    }

  int status = g_test_run ();

  ps_test_window_close (window);
  return status;
}
