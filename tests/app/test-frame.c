/* The window around the views: questions, the welcome page, maximised charts, inference, closing.
 */

#include "tests/app/ps-test-views.h"

#include "app/ui/session/ps-job.h"
#include "app/ui/views/ps-views.h"
#include "app/ui/widgets/ps-ui.h"

#define SMALL_LAYER "--field 8x8 --channels 4 --kernel-size 3 --tiles-per-ipu 8"

static gboolean
is_mapped (PsWindow *window, const char *name)
{
  return gtk_widget_get_mapped (ps_test_window_find (window, name));
}

static void
ask (PsWindow *window, PsViewGroup group)
{
  g_assert_true (gtk_widget_activate_action (GTK_WIDGET (window), "win.question", "u", group));
}

static void
test_questions_lead_to_their_views (void)
{
  PsWindow *window = ps_test_window_new ();
  GtkWidget *questions = ps_test_window_find (window, "questions");
  GtkToggleButton *costs =
      ps_test_find_type (questions, GTK_TYPE_TOGGLE_BUTTON, PS_VIEW_GROUP_COSTS);

  ask (window, PS_VIEW_GROUP_COSTS);
  g_assert_true (is_mapped (window, "cycles-view"));
  ps_assert_shows (window, "views", "Search");
  g_assert_false (ps_test_shows_text (ps_test_window_find (window, "views"), "Tiles"));

  ask (window, PS_VIEW_GROUP_COSTS);
  g_assert_true (is_mapped (window, "search-view"));
  g_assert_true (gtk_toggle_button_get_active (costs));

  /* Each question remembers its view. */
  ask (window, PS_VIEW_GROUP_HAPPENS);
  g_assert_true (is_mapped (window, "tiles-view"));
  g_assert_false (gtk_toggle_button_get_active (costs));
  g_signal_emit_by_name (costs, "clicked");
  g_assert_true (is_mapped (window, "search-view"));

  ask (window, PS_VIEW_GROUP_MODEL);
  g_assert_true (is_mapped (window, "search-view"));
  ps_test_window_close (window);
}

static void
test_welcome_gives_way (void)
{
  PsWindow *window = ps_test_window_new ();

  ps_test_window_activate (window, "win.welcome");
  g_assert_false (is_mapped (window, "editor"));
  g_signal_emit_by_name (ps_test_window_find (window, "welcome-lessons"), "activate");
  g_assert_true (is_mapped (window, "lessons") && !is_mapped (window, "welcome"));

  ps_test_window_activate (window, "win.welcome");
  ps_test_window_open (window, SMALL_LAYER);
  g_assert_true (is_mapped (window, "editor") && !is_mapped (window, "welcome"));

  ps_test_window_activate (window, "win.welcome");
  ps_test_press (window, "welcome-close");
  g_assert_true (is_mapped (window, "tiles-view"));
  ps_test_window_close (window);
}

static void
test_maximised_chart_follows_edits (void)
{
  PsWindow *window = ps_test_window_new ();
  PsChartArea *area = ps_test_get_area (window, "tiles-heatmap");
  GtkWidget *widget = GTK_WIDGET (area);
  int width = gtk_widget_get_width (widget);

  gtk_widget_activate_action (widget, "chart.maximise", NULL);
  ps_test_window_settle (window);
  g_assert_cmpint (gtk_widget_get_width (widget), >, 2 * width);
  g_assert_false (is_mapped (window, "summary"));

  g_autoptr (PsChart) before = ps_chart_ref (ps_chart_area_get_chart (area));

  ps_test_window_type (window, "tilesPerIPU", "16");
  ps_test_window_settle (window);
  g_assert_true (ps_test_get_area (window, "chart-stage") == area);
  g_assert_true (ps_chart_area_get_chart (area) != before);

  gtk_widget_activate_action (widget, "chart.restore", NULL);
  ps_test_window_settle (window);
  g_assert_cmpint (gtk_widget_get_width (widget), ==, width);

  /* Leaving its view, and closing the window, put it back too. */
  gtk_widget_activate_action (widget, "chart.maximise", NULL);
  ps_test_show_view (window, "cycles");
  g_assert_false (is_mapped (window, "chart-stage"));
  gtk_widget_activate_action (GTK_WIDGET (ps_test_get_area (window, "cycles-timeline")),
                              "chart.maximise", NULL);
  ps_test_window_close (window);
}

static void
test_inference_has_one_pass (void)
{
  PsWindow *window = ps_test_window_new ();
  PsSession *session = ps_window_get_session (window);
  guint n_views;
  const PsViewInfo *views = ps_views_list (&n_views);

  ps_test_window_activate (window, "win.pass::bwd");
  ps_test_window_open (window, SMALL_LAYER " --single-phase fwd");
  g_assert_cmpint (ps_session_get_plan (session)->phase, ==, PS_PHASE_FWD);
  g_assert_false (is_mapped (window, "pass"));
  ps_test_window_activate (window, "win.other-pass");
  g_assert_cmpint (ps_session_get_pass (session), ==, PS_PASS_FWD);
  g_assert_true (ps_test_window_wait_for_run (window)->passed);

  ps_test_window_activate (window, "win.baseline");
  for (guint i = 0; i < n_views; i++)
    ps_test_show_view (window, views[i].id);

  ps_test_window_activate (window, "win.inference");
  ps_test_show_view (window, "compare");
  ps_test_window_activate (window, "win.pass::bwd");
  ps_test_window_settle (window);
  g_assert_cmpint (ps_session_get_pass (session), ==, PS_PASS_BWD);
  g_assert_false (is_mapped (window, "compare-difference"));
  ps_test_window_close (window);
}

static void
test_layers_follow_inference (void)
{
  PsWindow *window = ps_test_window_new ();
  g_autofree char *path =
      ps_test_write_file ("two.jsonl", "{\"inputFieldShape\": [4], \"numChannels\": "
                                       "4}\n{\"inputFieldShape\": [8], \"numChannels\": 4}\n");
  g_autofree char *source = g_strconcat (path, " --single-phase fwd", NULL);

  ps_test_window_open (window, source);
  g_assert_cmpint (ps_session_get_phase (ps_window_get_session (window)), ==, PS_PHASE_FWD);
  ps_test_window_activate (window, "win.inference");
  ps_test_window_settle (window);
  ps_test_window_activate (window, "win.pass::bwd");
  ps_assert_shows (window, "layers-view", "Backward: 2 of 2 layers planned");
  g_assert_false (ps_test_shows_text (ps_test_window_find (window, "layers-view"), " 0 cycles"));
  ps_test_window_close (window);
}

static void
test_lowering_folds_rules_that_did_not_apply (void)
{
  PsWindow *window = ps_test_window_new ();

  ps_test_window_open (window, "--field 112x112 --channels 64 --kernel-size 2 --stride 2");
  ps_test_show_view (window, "lowering");
  g_assert_true (is_mapped (window, "rule-gather-rows"));
  g_assert_false (is_mapped (window, "rule-whole-field"));

  /* One that an edit has just stopped stays in sight. */
  ps_test_window_type (window, "inputFieldShape[0]", "113");
  ps_test_window_settle (window);
  ps_assert_shows (window, "rule-gather-rows", "Changed by the last edit");

  ps_test_press (window, "lowering-unfold");
  g_assert_true (is_mapped (window, "rule-whole-field"));
  ps_test_window_close (window);
}

static void
test_export_keeps_what_was_opened (void)
{
  static const char text[] =
      "{\"inputFieldShape\": [8, 8], \"numChannels\": 4, \"kernelShape\": 2}";
  PsWindow *window = ps_test_window_new ();
  g_autofree char *path = ps_test_write_file ("opened.json", text);
  g_autofree char *kept = NULL;

  ps_test_window_open (window, path);
  ps_window_export_to (window, path);
  ps_test_window_answer (window, "close");

  ps_test_window_activate (window, "win.baseline");
  ps_test_window_open (window, SMALL_LAYER);
  ps_window_export_to (window, path);
  ps_test_window_answer (window, "close");

  g_assert_true (g_file_get_contents (path, &kept, NULL, NULL));
  g_assert_cmpstr (kept, ==, text);
  ps_test_window_close (window);
}

/* Returns whether the file was written by the time that the window had closed. */
static gboolean
close_during_export (const char *response)
{
  PsWindow *window = ps_test_window_new ();
  g_autofree char *name = g_strconcat (response, ".html", NULL);
  g_autofree char *path = ps_test_write_file (name, NULL);

  g_object_add_weak_pointer (G_OBJECT (window), (gpointer *) &window);
  ps_window_export_to (window, path);
  gtk_window_close (GTK_WINDOW (window));
  g_assert_nonnull (window);

  AdwMessageDialog *dialog = g_object_ref (ps_test_window_get_dialog (window));

  adw_message_dialog_response (dialog, response);
  gtk_window_destroy (GTK_WINDOW (dialog));
  g_object_unref (dialog);
  while (ps_jobs_are_running () || g_main_context_pending (NULL))
    g_main_context_iteration (NULL, TRUE);

  g_assert_cmpint (window != NULL, ==, g_str_equal (response, "cancel"));
  if (window != NULL)
    ps_test_window_close (window);
  return g_file_test (path, G_FILE_TEST_EXISTS);
}

static void
test_closing_during_an_export_asks (void)
{
  g_assert_true (close_during_export ("cancel"));
  g_assert_true (close_during_export ("wait"));
  g_assert_false (close_during_export ("stop"));
}

int
main (int argc, char **argv)
{
  ps_test_window_init (&argc, &argv);

  g_test_add_func ("/frame/questions-lead-to-their-views", test_questions_lead_to_their_views);
  g_test_add_func ("/frame/welcome-gives-way", test_welcome_gives_way);
  g_test_add_func ("/frame/maximised-chart-follows-edits", test_maximised_chart_follows_edits);
  g_test_add_func ("/frame/inference-has-one-pass", test_inference_has_one_pass);
  g_test_add_func ("/frame/layers-follow-inference", test_layers_follow_inference);
  g_test_add_func ("/frame/lowering-folds-rules-that-did-not-apply",
                   test_lowering_folds_rules_that_did_not_apply);
  g_test_add_func ("/frame/export-keeps-what-was-opened", test_export_keeps_what_was_opened);
  g_test_add_func ("/frame/closing-during-an-export-asks", test_closing_during_an_export_asks);

  return g_test_run ();
}
