/* What the views' shared parts do: charts under the keyboard, saving them, work that waits until
 * it is seen, and the user's own tensors. */

#include "app/ui/views/verify/ps-data-bar.h"
#include "app/ui/window/ps-window-private.h"
#include "sim/execute/ps-npy.h"
#include "tests/app/ps-test-views.h"

#define SMALL "--field 8,8 --channels 8 --kernel 2 --stride 2 --tiles-per-ipu 4"

static void
test_keyboard (void)
{
  PsWindow *window = ps_test_window_new ();
  const PsSelection *selection = ps_session_get_selection (ps_window_get_session (window));

  ps_test_show_view (window, "tiles");

  PsChartArea *area = ps_test_get_area (window, "tiles-heatmap");
  GtkWidget *view = gtk_widget_get_parent (GTK_WIDGET (area));

  g_assert_true (gtk_widget_grab_focus (GTK_WIDGET (area)));
  ps_test_press_key (area, GDK_KEY_Home);
  ps_test_press_key (area, GDK_KEY_Right);
  g_assert_cmpuint (selection->tile, ==, 1);
  ps_assert_shows (window, "tiles-heatmap", "Tile 1");

  ps_test_press_key (view, GDK_KEY_plus);
  g_assert_true (ps_chart_area_is_zoomed (area));
  ps_test_press_key (area, GDK_KEY_End);
  g_assert_cmpuint (selection->tile, ==, 1471);
  g_assert_cmpfloat (ps_chart_get_viewport (ps_chart_area_get_chart (area)).y, >, 0);
  ps_test_window_wait_for_frame (window);
  ps_test_press_key (view, GDK_KEY_0);
  g_assert_false (ps_chart_area_is_zoomed (area));
  ps_test_window_close (window);
}

static void
test_save (void)
{
  PsWindow *window = ps_test_window_new ();
  PsChartView *view = PS_CHART_VIEW (ps_test_window_find (window, "tiles-heatmap"));
  g_autofree char *png = ps_test_write_file ("chart.png", NULL);
  g_autofree char *nowhere = ps_test_write_file ("missing/chart.svg", NULL);

  ps_test_show_view (window, "tiles");
  ps_chart_view_save (view, png);

  g_autoptr (GdkTexture) picture = gdk_texture_new_from_filename (png, NULL);

  g_assert_cmpint (gdk_texture_get_width (picture), ==, 1600);
  ps_chart_view_save (view, nowhere);
  ps_test_window_answer (window, "close");
  ps_test_window_close (window);
}

static void
test_hidden_views_wait (void)
{
  PsWindow *window = ps_test_window_new ();
  PsChartArea *area =
      ps_chart_view_get_area (PS_CHART_VIEW (ps_test_window_find (window, "cycles-timeline")));

  g_assert_null (ps_chart_area_get_chart (area));
  ps_test_show_view (window, "cycles");

  g_autoptr (PsChart) first = ps_chart_ref (ps_chart_area_get_chart (area));

  ps_test_show_view (window, "tiles");
  ps_test_window_open (window, SMALL);
  g_assert_true (ps_chart_area_get_chart (area) == first);
  ps_test_show_view (window, "cycles");
  g_assert_true (ps_chart_area_get_chart (area) != first);
  ps_test_window_close (window);
}

static void
test_users_tensor (void)
{
  PsWindow *window = ps_test_window_new ();
  g_autofree char *path = ps_test_write_file ("mine.npy", NULL);
  g_autoptr (GFile) file = g_file_new_for_path (path);
  g_autoptr (GFileOutputStream) stream = g_file_create (file, G_FILE_CREATE_NONE, NULL, NULL);
  g_autoptr (PsTensor) tensor =
      ps_tensor_new (&(PsShape){ 2, 1, 8, { 8, 8 } }, PS_DTYPE_HALF, NULL);
  PsDataBar *bar = PS_DATA_BAR (ps_test_window_find (window, "verify-data"));

  for (guint64 i = 0; i < tensor->n_elements; i++)
    ps_tensor_set (tensor, i, 7);
  g_assert_true (ps_npy_write (tensor, G_OUTPUT_STREAM (stream), NULL, NULL));
  g_assert_true (g_output_stream_close (G_OUTPUT_STREAM (stream), NULL, NULL));

  ps_test_show_view (window, "verify");
  ps_data_bar_load (bar, PS_TENSOR_INPUT, file);
  ps_test_window_settle (window);
  ps_assert_shows (window, "verify-data-error", "mine.npy");
  g_assert_null (ps_session_get_data (ps_window_get_session (window))->input);

  ps_test_window_open (window, SMALL);
  ps_data_bar_load (bar, PS_TENSOR_INPUT, file);
  g_assert_true (ps_test_window_wait_for_run (window)->is_users[PS_TENSOR_INPUT]);
  ps_test_select_result (window, 3);
  ps_assert_shows (window, "verify-element", "= 7 ");
  ps_test_window_close (window);
}

static void
test_toast_replaces_the_last (void)
{
  PsWindow *window = ps_test_window_new ();

  ps_window_show_toast (window, "The first toast");
  ps_window_show_toast (window, "The second toast");
  ps_test_window_settle (window);
  g_assert_true (ps_test_shows_text (GTK_WIDGET (window), "The second toast"));

  adw_toast_dismiss (window->toast);
  ps_test_window_settle (window);
  g_assert_false (ps_test_shows_text (GTK_WIDGET (window), "The first toast"));
  ps_test_window_close (window);
}

int
main (int argc, char **argv)
{
  ps_test_window_init (&argc, &argv);

  g_test_add_func ("/controls/chart-works-from-the-keyboard", test_keyboard);
  g_test_add_func ("/controls/chart-is-saved-or-says-why-not", test_save);
  g_test_add_func ("/controls/toast-replaces-the-last", test_toast_replaces_the_last);
  g_test_add_func ("/controls/hidden-views-wait", test_hidden_views_wait);
  g_test_add_func ("/controls/users-tensor-is-simulated-if-it-fits", test_users_tensor);

  return g_test_run ();
}
