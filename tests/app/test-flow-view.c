/* The Flow view: its controls, and keeping its place as the selection and the layer change. */

#include "app/ui/views/flow/ps-flow-view.h"
#include "tests/app/ps-test-views.h"

#define SMALL                                                                                      \
  "--field 8,8 --channels 4 --kernel 3 --stride 2 --padding-lower 1 --tiles-per-ipu 4 "            \
  "--fwd-chans-per-group 4"

static PsWindow *
open_flow (const char *source, const char *scene)
{
  PsWindow *window = ps_test_window_new ();

  ps_test_window_open (window, source);
  ps_test_window_wait_for_run (window);
  ps_flow_view_open_at (ps_window_get_session (window), scene);
  ps_test_window_settle (window);

  return window;
}

static const char *
get_words (PsWindow *window)
{
  return ps_chart_get_description (
      ps_chart_area_get_chart (ps_test_get_area (window, "flow-chart")));
}

static GtkRange *
get_slider (PsWindow *window)
{
  return GTK_RANGE (ps_test_window_find (window, "flow-position"));
}

static void
test_steps_and_scrubs (void)
{
  PsWindow *window = open_flow (SMALL, "exchange");

  ps_assert_shows (window, "flow-view", "Forward: Exchange");
  g_assert_nonnull (strstr (get_words (window), "In all"));

  ps_test_press (window, "flow-step");
  g_assert_null (strstr (get_words (window), "In all"));
  ps_test_press (window, "flow-back");
  g_assert_nonnull (strstr (get_words (window), "In all"));

  ps_test_press (window, "flow-next-scene");
  ps_assert_shows (window, "flow-view", "Forward: Padding");
  ps_test_press (window, "flow-previous-scene");
  ps_assert_shows (window, "flow-view", "Forward: Exchange");

  gtk_range_set_value (get_slider (window), G_MAXUINT);
  ps_assert_shows (window, "flow-view", "Forward: Where the result lies");
  gtk_drop_down_set_selected (GTK_DROP_DOWN (ps_test_window_find (window, "flow-scenes")), 0);
  ps_assert_shows (window, "flow-view", "Forward: The chip");

  ps_test_window_close (window);
}

static void
test_plays_until_it_is_hidden (void)
{
  PsWindow *window = open_flow (SMALL, "compute");
  GtkToggleButton *play = GTK_TOGGLE_BUTTON (ps_test_window_find (window, "flow-play"));
  const double start = gtk_range_get_value (get_slider (window));

  g_assert_nonnull (strstr (get_words (window), "← max("));
  gtk_toggle_button_set_active (play, TRUE);
  while (gtk_range_get_value (get_slider (window)) == start)
    ps_test_window_wait_for_frame (window);
  g_assert_cmpfloat (gtk_range_get_value (get_slider (window)), >, start);

  ps_test_show_view (window, "tiles");
  g_assert_false (gtk_toggle_button_get_active (play));
  ps_test_window_close (window);
}

static void
test_keeps_its_scene (void)
{
  PsWindow *window = open_flow (SMALL, "exchange");

  for (guint tile = 0; tile < 2; tile++)
    {
      g_autofree char *needs = g_strdup_printf ("Tile %u needs", tile);

      ps_test_click_item (window, "flow-chart", tile);
      g_assert_nonnull (strstr (get_words (window), needs));
    }

  ps_flow_view_open_at (ps_window_get_session (window), "lanes");
  ps_test_window_type (window, "numChannels", "8");
  ps_test_window_wait_for_run (window);
  ps_test_window_settle (window);
  ps_assert_shows (window, "flow-view", "Forward: A vector’s lanes");

  ps_session_set_pass (ps_window_get_session (window), PS_PASS_BWD);
  ps_test_window_settle (window);
  ps_assert_shows (window, "flow-view", "Backward: A vector’s lanes");
  ps_test_window_close (window);
}

int
main (int argc, char **argv)
{
  ps_test_window_init (&argc, &argv);

  g_test_add_func ("/flow-view/steps-and-scrubs", test_steps_and_scrubs);
  g_test_add_func ("/flow-view/plays-until-it-is-hidden", test_plays_until_it_is_hidden);
  g_test_add_func ("/flow-view/keeps-its-scene", test_keeps_its_scene);

  return g_test_run ();
}
