/* The Program view and the inspector's account of a tile, in the real window. */

#include "app/words/ps-tile-words.h"
#include "tests/app/ps-test-views.h"

static GtkTextBuffer *
get_buffer (PsWindow *window, const char *pane)
{
  return gtk_text_view_get_buffer (
      ps_test_find_type (ps_test_window_find (window, pane), GTK_TYPE_TEXT_VIEW, 0));
}

static GtkTextIter
find_text (PsWindow *window, const char *pane, const char *text)
{
  GtkTextIter start;
  GtkTextIter found;

  gtk_text_buffer_get_start_iter (get_buffer (window, pane), &start);
  if (!gtk_text_iter_forward_search (&start, text, 0, &found, NULL, NULL))
    g_error ("%s lacks “%s”", pane, text);

  return found;
}

static void
pick (PsWindow *window, const char *pane, const char *text)
{
  const GtkTextIter found = find_text (window, pane, text);

  gtk_text_buffer_place_cursor (get_buffer (window, pane), &found);
  ps_test_window_settle (window);
}

static gboolean
has_mark (PsWindow *window, const char *pane, const char *text, const char *mark)
{
  const GtkTextIter found = find_text (window, pane, text);

  return gtk_text_iter_has_tag (
      &found,
      gtk_text_tag_table_lookup (gtk_text_buffer_get_tag_table (get_buffer (window, pane)), mark));
}

static void
test_lines_and_selection_find_each_other (void)
{
  PsWindow *window = ps_test_window_new ();
  PsSession *session = ps_window_get_session (window);

  ps_test_window_open (window, "--preset resnet50-stem");
  ps_test_show_view (window, "program");
  ps_assert_shows (window, "program-tile", "the slowest");

  pick (window, "program-tile", "entry 10,");
  g_assert_cmpuint (
      ps_session_get_selection (session)->tile, ==,
      ps_scope_find_slowest_tile (ps_session_get_scope (session), ps_session_get_timing (session)));
  g_assert_cmpuint (ps_session_get_selection (session)->entry, ==, 10);
  g_assert_true (has_mark (window, "program-whole", "max(output[o], input[i])", "holds"));
  g_assert_true (has_mark (window, "program-codelets", "max(out[o], in[i])", "holds"));
  g_assert_false (has_mark (window, "program-tile", "entry 11,", "holds"));

  /* The first output has four taps, and is the first that its tile computes. */
  ps_test_select_result (window, 0);
  ps_test_window_settle (window);
  g_assert_true (has_mark (window, "program-tile", "out[0, 0, 0, 0] ← in[0, 0, 0, 0]", "holds"));

  pick (window, "program-whole", "exchange(input)");
  g_assert_true (has_mark (window, "program-tile", "send to tile", "within"));
  g_assert_false (has_mark (window, "program-tile", "worker 0", "within"));

  const guint32 tile = ps_session_get_selection (session)->tile;

  pick (window, "program-tile", "send to tile");
  gtk_widget_activate_action (ps_test_window_find (window, "program-tile"), "listing.activate",
                              NULL);
  g_assert_cmpuint (ps_session_get_selection (session)->tile, !=, tile);
  find_text (window, "program-tile", ps_word_printf ("receive from tile %u ", tile).str);

  ps_test_window_close (window);
}

static void
test_a_recipe_line_chooses_its_step (void)
{
  PsWindow *window = ps_test_window_new ();
  PsSession *session = ps_window_get_session (window);

  ps_test_window_open (window, "--field 12x12 --channels 16 --kernel-size 3 --tiles-per-ipu 16 "
                               "--recipe 'pool 1x3; pool 3x1'");
  ps_test_show_view (window, "program");

  for (PsPassId pass = 0; pass < PS_N_PASSES; pass++)
    for (guint step = 0; step < 2; step++)
      {
        const PsPlan *plan = ps_session_get_plan (session);

        ps_session_set_pass (session, pass);
        pick (window, "program-whole", step == 0 ? "pool 1x3" : "pool 3x1");

        const guint32 chosen = ps_selection_get_step (ps_session_get_selection (session), plan);

        g_assert_cmpuint (plan->program.steps[chosen].recipe_step, ==, step);
        g_assert_cmpint (plan->program.steps[chosen].pass, ==, pass);
      }

  ps_test_window_close (window);
}

static void
test_slowest_tile_says_why (void)
{
  PsWindow *window = ps_test_window_new ();
  PsSession *session = ps_window_get_session (window);

  ps_test_window_open (window, "--preset resnet50-stem");
  ps_session_request_view (session, "inspector");
  ps_test_window_settle (window);
  gtk_widget_activate_action (ps_test_window_find (window, "inspector-view"), "inspector.slowest",
                              NULL);
  ps_test_window_settle (window);

  ps_assert_shows (window, "inspector-why", "is the slowest");
  ps_assert_shows (window, "inspector-why", "“Exchange”: it sends");
  ps_assert_shows (window, "inspector-causes", "Median");
  ps_assert_shows (window, "inspector-destinations", "Tile ");
  ps_assert_shows (window, "inspector-fields", "Channels in a group");

  ps_test_window_close (window);
}

static void
test_stepper_opens_without_a_value (void)
{
  PsWindow *window = ps_test_window_new ();

  ps_test_window_open (window, "--field 8x8 --channels 4 --kernel-size 3 --tiles-per-ipu 4");
  ps_test_window_wait_for_run (window);
  ps_test_select_result (window, 0);
  ps_session_request_view (ps_window_get_session (window), "inspector");
  ps_test_show_page (window, "inspector-pages", "stepper");

  ps_assert_shows (window, "stepper-value", "No tap has reached it yet; 9 steps to go.");
  gtk_widget_activate_action (ps_test_window_find (window, "stepper-value"), "stepper.step", NULL);
  ps_assert_shows (window, "stepper-value", "So far");

  ps_test_window_close (window);
}

int
main (int argc, char **argv)
{
  ps_test_window_init (&argc, &argv);

  g_test_add_func ("/program-view/lines-and-selection-find-each-other",
                   test_lines_and_selection_find_each_other);
  g_test_add_func ("/program-view/a-recipe-line-chooses-its-step",
                   test_a_recipe_line_chooses_its_step);
  g_test_add_func ("/inspector/slowest-tile-says-why", test_slowest_tile_says_why);
  g_test_add_func ("/inspector/stepper-opens-without-a-value", test_stepper_opens_without_a_value);

  return g_test_run ();
}
