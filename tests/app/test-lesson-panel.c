/* A lesson of the user's own in the window: opening it, exercises, progress and handouts. */

#include "app/lessons/ps-lesson-places.h"
#include "app/ui/lessons/ps-lesson-panel.h"
#include "app/ui/widgets/ps-ui.h"
#include "tests/app/ps-test-window.h"

#define SEPARATE "pool 1x5 pad 0x2; pool 5x1 pad 2x0"
#define CASCADE "pool 3x3 pad 1; pool 3x3 pad 1"

static const char lesson_text[] =
    "<lesson set='inputFieldShape=12,12 kernelShape=5 numChannels=32 tilesPerIPU=4\n"
    "             inputTruncationOrPaddingLower=2 inputTruncationOrPaddingUpper=2'>\n"
    "<title>&lt;b&gt;Mine &amp; yours</title><summary>&lt;i&gt;Short</summary>\n"
    "<term name='own'><title>&lt;Own&gt;</title><text>Defined here</text></term>\n"
    "<step set='phase=inference' scene='workers' terms='own'>\n"
    "  <title>Look</title><text>&lt;u&gt;Only look</text></step>\n"
    "<step view='cycles'><title>Write</title><text>Go on</text>\n"
    "  <write goal='gain above 1.1' recipe='" SEPARATE "'>Be faster</write></step>\n"
    "<step><title>Guess</title><text>Think</text>\n"
    "  <predict figure='output-width' then='stride=2'>How wide?</predict></step>\n"
    "</lesson>\n";

static PsLessonPanel *
get_panel (PsWindow *window)
{
  return PS_LESSON_PANEL (ps_test_window_find (window, "lessons"));
}

static gboolean
shows (PsWindow *window, const char *text)
{
  return ps_test_shows_text (GTK_WIDGET (get_panel (window)), text);
}

static void
act (PsWindow *window, const char *action)
{
  g_assert_true (gtk_widget_activate_action (GTK_WIDGET (get_panel (window)), action, NULL));
  ps_test_window_settle (window);
}

static void
open_text (PsWindow *window, const char *text)
{
  g_autofree char *path = ps_test_write_file ("mine.lesson", text);

  gtk_widget_activate_action (GTK_WIDGET (window), "win.open-path", "^ay", path);
  ps_test_window_settle (window);
}

static PsWindow *
window_with_lesson (void)
{
  PsWindow *window = ps_test_window_new ();

  open_text (window, lesson_text);

  return window;
}

static void
type_recipe (PsWindow *window, const char *text)
{
  GtkTextView *view =
      ps_test_find_type (ps_test_window_find (window, "lesson-recipe"), GTK_TYPE_TEXT_VIEW, 0);

  gtk_text_buffer_set_text (gtk_text_view_get_buffer (view), text, -1);
  ps_test_window_settle (window);
}

static void
test_file_opens_as_plain_text (void)
{
  PsWindow *window = window_with_lesson ();
  PsSession *session = ps_window_get_session (window);

  g_assert_true (shows (window, "<b>Mine & yours") && shows (window, "<u>Only look")
                 && shows (window, "<Own>"));
  g_assert_cmpint (ps_session_get_plan (session)->phase, ==, PS_PHASE_FWD);
  g_assert_true (gtk_widget_get_mapped (ps_test_window_find (window, "flow-view")));

  act (window, "lesson.next");
  g_assert_cmpint (ps_session_get_plan (session)->phase, ==, PS_PHASE_ALL);
  act (window, "lesson.list");
  g_assert_true (shows (window, "<b>Mine & yours") && shows (window, "<i>Short"));

  ps_test_window_close (window);
}

static void
test_mistake_replaces_nothing (void)
{
  PsWindow *window = ps_test_window_new ();
  const PsProblem before = *ps_session_get_problem (ps_window_get_session (window));
  g_autoptr (GString) text = g_string_new (lesson_text);

  g_string_replace (text, "Think", "{thought}", 1);
  open_text (window, text->str);
  g_assert_nonnull (strstr (adw_message_dialog_get_body (ps_test_window_get_dialog (window)),
                            "mine.lesson, line 9: "));
  ps_test_window_answer (window, "close");
  g_assert_true (
      ps_problem_equal (&before, ps_session_get_problem (ps_window_get_session (window))));

  ps_test_window_close (window);
}

static void
test_exercise_is_marked_and_handed_in (void)
{
  PsWindow *window = window_with_lesson ();
  PsSession *session = ps_window_get_session (window);
  g_autofree char *path = ps_test_write_file ("progress.txt", NULL);
  g_autofree char *text = NULL;

  act (window, "lesson.next");
  type_recipe (window, CASCADE);
  g_assert_true (shows (window, "does not give this layer’s gradient"));
  g_signal_emit_by_name (ps_test_window_find (window, "lesson-where"), "clicked");
  ps_test_window_settle (window);
  g_assert_cmpint (ps_session_get_selection (session)->tensor, ==, PS_TENSOR_GRAD_INPUT);
  g_assert_true (gtk_widget_get_mapped (ps_test_window_find (window, "verify-view")));

  ps_test_window_activate (window, "win.inference");
  ps_test_window_settle (window);
  g_assert_true (shows (window, "That is a different layer"));
  ps_test_window_activate (window, "win.inference");
  type_recipe (window, "pool 5x5 pad 2");
  g_assert_true (shows (window, "Not yet"));
  g_assert_false (ps_lesson_panel_is_done (get_panel (window)));
  type_recipe (window, SEPARATE);
  g_assert_true (ps_lesson_panel_is_done (get_panel (window)));

  act (window, "lesson.next");
  act (window, "lesson.show");
  act (window, "lesson.next");
  g_assert_true (shows (window, "1 of 2 solved, 1 shown"));

  ps_lesson_panel_save_progress_to (get_panel (window), path);
  g_assert_true (g_file_get_contents (path, &text, NULL, NULL));
  g_assert_true (g_regex_match_simple ("Write +Solved +" SEPARATE "\n.*Guess +Shown", text, 0, 0));

  ps_test_window_close (window);
}

static void
test_looking_at_faster_counts_as_shown (void)
{
  PsWindow *window = ps_test_window_new ();
  g_autoptr (GString) text = g_string_new (lesson_text);

  /* Under another title, the step has no progress yet. */
  g_string_replace (text, ">Write<", ">Peek<", 1);
  g_string_replace (text, ">Guess<", ">Leave<", 1);
  open_text (window, text->str);
  act (window, "lesson.next");
  ps_test_window_activate (window, "win.view::faster");
  type_recipe (window, SEPARATE);
  g_assert_true (ps_lesson_panel_is_done (get_panel (window)));
  act (window, "lesson.list");
  g_assert_true (shows (window, "0 of 2 solved, 1 shown"));

  ps_test_window_close (window);
}

static void
assert_is_on_own_layer (PsWindow *window, guint step)
{
  const PsLessonAttempt *attempt = ps_lesson_panel_get_attempt (get_panel (window));

  g_assert_cmpuint (attempt->index, ==, step);
  g_assert_true (ps_problem_equal (ps_session_get_problem (ps_window_get_session (window)),
                                   &attempt->start.problem));
}

static void
toggle_panel (PsWindow *window)
{
  ps_test_window_activate (window, "win.lessons");
  ps_test_window_settle (window);
}

static void
test_lesson_resumes_on_its_own_layer (void)
{
  PsWindow *window = window_with_lesson ();
  g_auto (GStrv) listed = ps_lessons_list_paths ();
  guint n_built_in;

  ps_lessons_list (&n_built_in);

  g_autofree char *row = g_strdup_printf ("lesson-%u", n_built_in + g_strv_length (listed) + 1);

  act (window, "lesson.next");
  ps_test_window_open (window, "--preset tiny-max");
  g_assert_null (ps_lesson_panel_get_attempt (get_panel (window)));
  gtk_widget_activate (ps_test_window_find (window, row));
  ps_test_window_settle (window);
  assert_is_on_own_layer (window, 1);

  toggle_panel (window);
  ps_test_window_open (window, "--preset tiny-max");
  toggle_panel (window);
  assert_is_on_own_layer (window, 1);

  /* An edit made while the panel was closed is the user's own. */
  toggle_panel (window);
  ps_test_window_type (window, "numChannels", "48");
  toggle_panel (window);
  ps_test_window_answer (window, "cancel");
  g_assert_null (ps_lesson_panel_get_attempt (get_panel (window)));
  g_assert_cmpuint (ps_session_get_problem (ps_window_get_session (window))->channels, ==, 48);

  ps_test_window_close (window);
}

static void
test_handouts_are_exported (void)
{
  PsWindow *window = window_with_lesson ();

  for (guint i = 0; i < 2; i++)
    {
      g_autofree char *path = ps_test_write_file (i == 0 ? "slides.pdf" : "sheet.pdf", NULL);
      g_autofree char *bytes = NULL;

      (i == 0 ? ps_window_export_slides_to : ps_window_export_worksheet_to) (window, path);
      ps_test_window_settle (window);
      g_assert_true (g_file_get_contents (path, &bytes, NULL, NULL));
      g_assert_true (g_str_has_prefix (bytes, "%PDF"));
    }

  ps_test_window_close (window);
}

static void
test_every_place_exists (void)
{
  PsWindow *window = ps_test_window_new ();

  for (const PsLessonView *view = ps_lesson_views; view->id != NULL; view++)
    {
      g_autofree char *name = g_strconcat (view->id, "-view", NULL);

      ps_test_window_find (window, name);
    }
  for (const PsLessonPoint *point = ps_lesson_points; point->name != NULL; point++)
    if (ps_ui_find (GTK_WIDGET (window), point->name) == NULL)
      g_test_fail_printf ("The window has no %s", point->name);

  ps_test_window_close (window);
}

int
main (int argc, char **argv)
{
  ps_test_window_init (&argc, &argv);

  g_test_add_func ("/lesson-panel/file-opens-as-plain-text", test_file_opens_as_plain_text);
  g_test_add_func ("/lesson-panel/mistake-replaces-nothing", test_mistake_replaces_nothing);
  g_test_add_func ("/lesson-panel/exercise-is-marked-and-handed-in",
                   test_exercise_is_marked_and_handed_in);
  g_test_add_func ("/lesson-panel/looking-at-faster-counts-as-shown",
                   test_looking_at_faster_counts_as_shown);
  g_test_add_func ("/lesson-panel/lesson-resumes-on-its-own-layer",
                   test_lesson_resumes_on_its_own_layer);
  g_test_add_func ("/lesson-panel/handouts-are-exported", test_handouts_are_exported);
  g_test_add_func ("/lesson-panel/every-place-exists", test_every_place_exists);

  return g_test_run ();
}
