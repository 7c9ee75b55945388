/* The search for a faster lowering in the real window: the summary's offer, and the Faster view. */

#include "tests/app/ps-test-views.h"

#include "app/words/ps-faster-words.h"

#define WIDE "--field 20x20 --channels 16 --kernel-size 13 --padding 6 --tiles-per-ipu 16"
#define SMALL "--field 4x4 --channels 16 --kernel-size 2 --stride 2 --tiles-per-ipu 1"

static PsWindow *
open_searched (const char *source)
{
  PsWindow *window = ps_test_window_new ();

  ps_test_window_open (window, source);
  ps_test_show_view (window, "faster");
  g_assert_nonnull (ps_test_window_wait_for_search (window));
  return window;
}

static const PsFaster *
get_best (PsWindow *window)
{
  return ps_optimisation_get_best (ps_session_get_optimisation (ps_window_get_session (window)),
                                   PS_NEEDS_PATCH);
}

static void
assert_offers (PsWindow *window, guint64 cycles)
{
  const PsTiming *shown = ps_session_get_timing (ps_window_get_session (window));
  g_autofree char *text = g_strconcat (
      ps_word_speedup ((double) shown->cycles / (double) cycles).str, " faster is possible", NULL);

  ps_assert_shows (window, "summary", text);
}

static void
wait_for_state (PsSession *session, PsRunState state)
{
  while (ps_session_get_search_state (session) != state)
    g_main_context_iteration (NULL, TRUE);
}

static void
test_pause_brings_offer (void)
{
  PsWindow *window = ps_test_window_new ();
  PsSession *session = ps_window_get_session (window);

  ps_test_window_open (window, WIDE);
  ps_session_set_searches_unasked (session, TRUE);
  wait_for_state (session, PS_RUN_RUNNING);

  ps_test_window_type (window, "numChannels", "8");
  g_assert_cmpint (ps_session_get_search_state (session), ==, PS_RUN_WAITING);
  wait_for_state (session, PS_RUN_DONE);
  ps_test_window_settle (window);
  g_assert_cmpuint (get_best (window)->problem.channels, ==, 8);
  assert_offers (window, get_best (window)->cycles);

  ps_test_press (window, "offer-button");
  ps_assert_shows (window, "faster-1", "Model rewrite · Proved");
  ps_test_window_close (window);
}

static void
test_apply_can_be_undone (void)
{
  PsWindow *window = open_searched (WIDE);
  PsSession *session = ps_window_get_session (window);
  g_autoptr (PsOptimisation) found = ps_optimisation_ref (ps_session_get_optimisation (session));

  ps_test_window_type (window, "name", "renamed");
  ps_test_press (window, "faster-1-apply");
  g_assert_cmpuint (ps_session_get_timing (session)->cycles, ==, get_best (window)->cycles);
  g_assert_cmpuint (ps_session_get_baseline (session)->cycles, ==, found->plain.cycles);
  g_assert_cmpstr (ps_session_get_problem (session)->name, ==, "renamed");
  g_assert_true (ps_session_get_optimisation (session) == found);
  ps_assert_shows (window, "faster-1", "Applied");
  g_assert_false (gtk_widget_get_visible (ps_test_window_find (window, "offer-button")));

  ps_test_window_activate (window, "win.undo");
  ps_test_window_settle (window);
  g_assert_cmpuint (ps_session_get_timing (session)->cycles, ==, found->plain.cycles);
  assert_offers (window, get_best (window)->cycles);
  ps_test_window_close (window);
}

static void
test_offer_is_relative_to_shown_plan (void)
{
  PsWindow *window = open_searched (WIDE);
  PsSession *session = ps_window_get_session (window);
  g_autoptr (PsOptimisation) found = ps_optimisation_ref (ps_session_get_optimisation (session));

  ps_session_edit_recipe (session, "transpose 1,0\npool 13x13 pad 6\ntranspose 1,0\nscale 1");
  ps_test_window_settle (window);
  g_assert_null (ps_session_get_error (session));
  g_assert_true (ps_session_get_optimisation (session) == found);
  g_assert_cmpuint (ps_session_get_timing (session)->cycles, !=, found->plain.cycles);
  assert_offers (window, get_best (window)->cycles);

  PsChart *chart = ps_chart_area_get_chart (ps_test_get_area (window, "faster-chart"));

  g_assert_nonnull (strstr (ps_chart_get_description (chart), "This plan"));

  ps_session_set_phase (session, PS_PHASE_FWD);
  ps_test_window_settle (window);
  g_assert_null (ps_session_get_optimisation (session));
  g_assert_cmpint (ps_test_window_wait_for_search (window)->baseline->plan->phase, ==,
                   PS_PHASE_FWD);
  ps_test_window_close (window);
}

static char *
copy (PsWindow *window, const char *kind)
{
  g_auto (GValue) text = G_VALUE_INIT;

  gtk_widget_activate_action (ps_test_window_find (window, "faster-1"), "candidate.copy", "s",
                              kind);
  ps_test_window_settle (window);
  g_assert_true (gdk_content_provider_get_value (
      gdk_clipboard_get_content (gtk_widget_get_clipboard (GTK_WIDGET (window))),
      g_value_init (&text, G_TYPE_STRING), NULL));
  return g_value_dup_string (&text);
}

static void
test_patches_and_code (void)
{
  PsWindow *window = open_searched (WIDE " --single-phase fwd");

  gtk_check_button_set_active (GTK_CHECK_BUTTON (ps_test_window_find (window, "faster-patches")),
                               TRUE);
  ps_test_window_settle (window);
  g_assert_cmpint (get_best (window)->needs, ==, PS_NEEDS_PATCH);
  ps_assert_shows (window, "faster-1", "• Step ");

  g_autofree char *poplibs = copy (window, "poplibs");
  g_autofree char *torch = copy (window, "torch");
  g_autofree char *recipe = copy (window, "recipe");

  g_assert_nonnull (strstr (poplibs, "Needs a patch"));
  g_assert_nonnull (strstr (torch, "class Pool"));
  g_assert_nonnull (strstr (torch, " in place of "));
  g_assert_null (strstr (torch, "Needs a patch"));
  ps_test_press (window, "faster-1-apply");
  g_assert_cmpstr (recipe, ==, ps_session_get_recipe_text (ps_window_get_session (window)));
  ps_test_window_close (window);
}

static void
test_no_candidate_shows_what_was_tried (void)
{
  PsWindow *window = open_searched (SMALL " --single-phase fwd --data-type float");

  g_assert_null (get_best (window));
  ps_assert_shows (window, "faster-conclusion", "PopLibs’ plan is the best");
  ps_assert_shows (window, "faster-tried", "Separate");

  const PsAdvice *advice = &g_array_index (
      ps_session_get_optimisation (ps_window_get_session (window))->advice, PsAdvice, 0);
  const guint64 promised = advice->cycles;

  ps_test_press (window, "faster-try");
  g_assert_cmpuint (ps_session_get_timing (ps_window_get_session (window))->cycles, ==, promised);
  ps_test_window_close (window);
}

static void
test_wrong_recipe_has_no_gain (void)
{
  PsWindow *window = open_searched (WIDE " --recipe 'pool 11x11 pad 5'");
  PsChart *chart = ps_chart_area_get_chart (ps_test_get_area (window, "faster-chart"));

  ps_assert_shows (window, "faster-conclusion", "not proved");
  g_assert_nonnull (strstr (ps_chart_get_description (chart), "This plan (not proved)"));
  g_assert_false (gtk_widget_get_visible (ps_test_window_find (window, "offer-button")));
  ps_test_window_close (window);
}

static void
test_saved_chart_keeps_input (void)
{
  const char *problem = "{\"inputFieldShape\": [9, 9], \"numChannels\": 4, \"kernelShape\": 7}";
  g_autofree char *path = ps_test_write_file ("problem.svg", problem);
  g_autofree char *contents = NULL;
  PsWindow *window = open_searched (path);

  ps_chart_view_save (PS_CHART_VIEW (ps_test_window_find (window, "faster-chart")), path);
  ps_test_window_answer (window, "close");
  g_assert_true (g_file_get_contents (path, &contents, NULL, NULL));
  g_assert_cmpstr (contents, ==, problem);
  ps_test_window_close (window);
}

int
main (int argc, char **argv)
{
  ps_test_window_init (&argc, &argv);

  g_test_add_func ("/faster-view/pause-brings-offer", test_pause_brings_offer);
  g_test_add_func ("/faster-view/apply-can-be-undone", test_apply_can_be_undone);
  g_test_add_func ("/faster-view/offer-is-relative-to-shown-plan",
                   test_offer_is_relative_to_shown_plan);
  g_test_add_func ("/faster-view/patches-and-code", test_patches_and_code);
  g_test_add_func ("/faster-view/no-candidate-shows-what-was-tried",
                   test_no_candidate_shows_what_was_tried);
  g_test_add_func ("/faster-view/wrong-recipe-has-no-gain", test_wrong_recipe_has_no_gain);
  g_test_add_func ("/faster-view/saved-chart-keeps-input", test_saved_chart_keeps_input);

  return g_test_run ();
}
