/* Plays every lesson to its end in the real window, getting each step wrong before getting it
 * right. Changes are typed into the editor wherever it has an entry for them. */

#include "app/lessons/ps-lesson-attempt.h"
#include "app/ui/lessons/ps-glossary-dialog.h"
#include "app/ui/widgets/ps-ui.h"
#include "engine/recipe/ps-recipe-text.h"
#include "tests/app/ps-test-window.h"

#define WINDOWS_LESSON 1

static void
settle (PsWindow *window, const PsLessonAttempt *attempt)
{
  ps_test_window_settle (window);
  if (attempt->start.scene.run != NULL)
    ps_test_window_wait_for_run (window);
  ps_test_window_settle (window);
}

static void
press (PsWindow *window, const char *name)
{
  GtkWidget *button = ps_test_window_find (window, name);

  g_assert_true (gtk_widget_is_sensitive (button) && gtk_widget_get_mapped (button));
  g_signal_emit_by_name (button, "clicked");
}

static gboolean
is_solved (PsWindow *window)
{
  return !gtk_widget_is_sensitive (ps_test_window_find (window, "lesson-show"));
}

static gboolean
panel_shows (PsWindow *window, const PsLessonAttempt *attempt, const char *text,
             const PsScene *scene)
{
  g_autofree char *words = ps_lesson_attempt_word (attempt, text, scene);

  return ps_test_shows_text (ps_test_window_find (window, "lessons"), words);
}

static void
assert_rejected (PsWindow *window, const PsLessonAttempt *attempt)
{
  settle (window, attempt);
  g_assert_false (is_solved (window));
  g_assert_true (gtk_widget_get_mapped (ps_test_window_find (window, "lesson-verdict")));
  g_assert_false (panel_shows (window, attempt, attempt->step->moral, &attempt->next.scene));
}

static void
guess (PsWindow *window, double value)
{
  GtkWidget *entry = ps_test_window_find (window, "lesson-guess");
  char typed[G_ASCII_DTOSTR_BUF_SIZE];

  gtk_editable_set_text (GTK_EDITABLE (entry), g_ascii_dtostr (typed, sizeof typed, value));
  g_signal_emit_by_name (entry, "activate");
}

static void
play_prediction (PsWindow *window, const PsLessonAttempt *attempt)
{
  const double truth = ps_scene_get_figure (&attempt->next.scene, attempt->step->check);

  guess (window, truth + 1);
  assert_rejected (window, attempt);
  guess (window, truth);
}

static void
choose (PsWindow *window, guint option)
{
  g_autofree char *name = g_strdup_printf ("lesson-option-%u", option + 1);

  press (window, name);
}

static void
play_options (PsWindow *window, const PsLessonAttempt *attempt)
{
  guint right = 0;

  for (guint i = 0; i < attempt->step->n_options; i++)
    if (ps_lesson_attempt_judge_option (attempt, i) == PS_ANSWER_RIGHT)
      right = i;
    else
      {
        choose (window, i);
        assert_rejected (window, attempt);
      }

  choose (window, right);
}

static void
type_sizes (PsWindow *window, const PsProblem *problem)
{
  for (PsKey key = PS_KEY_FIELD; key <= PS_KEY_PAD_UPPER; key++)
    for (int dim = 0; dim < (int) problem->n_dims; dim++)
      {
        const PsField field = { key, dim };
        const PsProblem *live = ps_session_get_problem (ps_window_get_session (window));
        g_autofree char *name = ps_field_to_string (field);
        g_autofree char *text = ps_problem_get_text (problem, field);

        if (ps_problem_get_number (live, field) != ps_problem_get_number (problem, field))
          ps_test_window_type (window, name, text);
      }
}

static void
play_try (PsWindow *window, const PsLessonAttempt *attempt)
{
  PsSession *session = ps_window_get_session (window);

  ps_test_window_type (window, "batchSize", "3");
  assert_rejected (window, attempt);
  ps_test_window_activate (window, "win.undo");
  settle (window, attempt);
  g_assert_false (is_solved (window));

  type_sizes (window, &attempt->next.problem);
  if (!ps_problem_equal (ps_session_get_problem (session), &attempt->next.problem))
    ps_session_set_problem (session, &attempt->next.problem);
  if (attempt->step->free[0] == NULL)
    ps_session_set_selection (session, &attempt->next.scene.selection);
}

/* The wrong recipe has the right shape, and adds up what the layer takes the maximum of. */
static void
play_recipe (PsWindow *window, const PsLessonAttempt *attempt)
{
  PsSession *session = ps_window_get_session (window);
  g_autofree char *right = ps_recipe_to_text (&attempt->next.problem.recipe, "\n");
  g_autofree char *wrong = g_strconcat (right, " sum", NULL);

  ps_session_edit_recipe (session, wrong);
  assert_rejected (window, attempt);
  ps_session_edit_recipe (session, right);
}

static void
assert_step_is_shown (PsWindow *window, const PsLessonAttempt *attempt)
{
  const PsLessonStep *step = attempt->step;
  PsSession *session = ps_window_get_session (window);
  g_autofree char *view = g_strconcat (step->view, "-view", NULL);
  GtkWidget *target = step->point[0] != '\0' ? ps_test_window_find (window, step->point) : NULL;

  g_assert_true (
      ps_problem_equal (&ps_session_get_plan (session)->problem, &attempt->start.problem));
  g_assert_true (
      ps_selection_equal (ps_session_get_selection (session), &attempt->start.scene.selection));
  g_assert_true (panel_shows (window, attempt, step->text, &attempt->start.scene));
  g_assert_true (gtk_widget_get_mapped (ps_test_window_find (window, view)));
  if (target != NULL)
    g_assert_true (gtk_widget_get_mapped (target)
                   && gtk_widget_has_css_class (target, "pointed-at"));
  if (step->row[0] != '\0')
    g_assert_true (
        gtk_list_box_row_is_selected (GTK_LIST_BOX_ROW (ps_test_window_find (window, step->row))));
  if (step->shows_input)
    g_assert_cmpuint (
        gtk_drop_down_get_selected (GTK_DROP_DOWN (ps_test_window_find (window, "verify-tensor"))),
        ==, PS_TENSOR_INPUT);
  g_assert_true (is_solved (window) == (step->kind == PS_TASK_NONE));
}

static void
open_lesson (PsWindow *window, guint index)
{
  g_autofree char *name = g_strdup_printf ("lesson-%u", index + 1);

  g_assert_true (gtk_widget_activate (ps_test_window_find (window, name)));
  ps_test_window_settle (window);
}

static PsWindow *
window_with_lessons (void)
{
  PsWindow *window = ps_test_window_new ();

  ps_test_window_activate (window, "win.lessons");
  ps_test_window_settle (window);

  return window;
}

/* A view may take the focus, but in the panel only Next may have it. */
static void
assert_space_stays_in_lesson (PsWindow *window)
{
  GtkWidget *focus = gtk_window_get_focus (GTK_WINDOW (window));

  g_assert_true (focus == ps_test_window_find (window, "lesson-next")
                 || !gtk_widget_is_ancestor (focus, ps_test_window_find (window, "lessons")));
}

static void
play_lesson (PsWindow *window, const PsLesson *lesson)
{
  static void (*const play[]) (PsWindow *, const PsLessonAttempt *) = { play_prediction,
                                                                        play_options, play_try,
                                                                        play_recipe };

  for (guint i = 0; i < lesson->n_steps; i++)
    {
      g_autoptr (PsLessonAttempt) attempt = ps_lesson_attempt_new (lesson, i, NULL, NULL);

      g_test_message ("%s: %s", lesson->title, attempt->step->title);
      settle (window, attempt);
      assert_step_is_shown (window, attempt);
      if (attempt->step->kind == PS_TASK_WRITE)
        g_assert_true (GTK_IS_TEXT_VIEW (gtk_window_get_focus (GTK_WINDOW (window))));
      else if (attempt->step->kind == PS_TASK_TRY || attempt->step->kind == PS_TASK_NONE)
        assert_space_stays_in_lesson (window);

      if (attempt->step->kind == PS_TASK_NONE)
        {
          press (window, "lesson-next");
          continue;
        }

      play[attempt->step->kind](window, attempt);
      settle (window, attempt);
      g_assert_true (is_solved (window));
      g_assert_true (panel_shows (window, attempt, attempt->step->moral, &attempt->next.scene));
      g_assert_true (ps_problem_equal (ps_session_get_problem (ps_window_get_session (window)),
                                       &attempt->next.problem));
      press (window, "lesson-next");
    }
}

static void
test_every_lesson_plays_to_its_end (void)
{
  PsWindow *window = window_with_lessons ();
  guint n_lessons;
  const PsLesson *lessons = ps_lessons_list (&n_lessons);

  for (guint i = 0; i < n_lessons; i++)
    {
      open_lesson (window, i);
      play_lesson (window, &lessons[i]);
      ps_test_window_settle (window);
      g_assert_true (gtk_widget_get_mapped (ps_test_window_find (window, "lesson-1")));
    }

  ps_test_window_close (window);
}

static void
test_unsaved_edit_is_asked_about (void)
{
  PsWindow *window = window_with_lessons ();
  PsSession *session = ps_window_get_session (window);

  ps_test_window_type (window, "numChannels", "48");
  open_lesson (window, WINDOWS_LESSON);
  ps_test_window_answer (window, "cancel");
  g_assert_cmpuint (ps_session_get_problem (session)->channels, ==, 48);

  open_lesson (window, WINDOWS_LESSON);
  ps_test_window_answer (window, "discard");
  g_assert_cmpuint (ps_session_get_problem (session)->channels, !=, 48);

  press (window, "lesson-show");
  ps_test_window_settle (window);
  g_assert_true (is_solved (window));
  g_assert_cmpint (ps_session_get_problem (session)->type, ==, PS_POOL_SUM);
  g_assert_false (ps_session_is_dirty (session));

  press (window, "lesson-restart");
  ps_test_window_settle (window);
  g_assert_false (is_solved (window));
  g_assert_cmpint (ps_session_get_problem (session)->type, ==, PS_POOL_MAX);

  ps_test_window_close (window);
}

static gboolean
is_mapped (PsWindow *window, const char *name)
{
  return gtk_widget_get_mapped (ps_test_window_find (window, name));
}

static void
test_narrow_summary_keeps_whole_figures (void)
{
  PsWindow *window = window_with_lessons ();
  GtkWidget *summary = ps_test_window_find (window, "summary");

  ps_test_window_type (window, "batchSize", "1000");
  ps_test_window_settle (window);
  g_assert_true (is_mapped (window, "simulated-cycles") && is_mapped (window, "values"));
  for (GtkWidget *widget = summary; widget != NULL; widget = ps_ui_walk (summary, widget))
    if (GTK_IS_LABEL (widget) && gtk_widget_get_mapped (widget))
      g_assert_false (pango_layout_is_ellipsized (gtk_label_get_layout (GTK_LABEL (widget))));

  ps_test_window_close (window);
}

static void
test_closing_the_panel_gives_the_window_back (void)
{
  PsWindow *window = window_with_lessons ();
  GtkWidget *target = ps_test_window_find (window, "verify-values");

  open_lesson (window, WINDOWS_LESSON);
  g_assert_false (is_mapped (window, "batchSize"));

  ps_test_window_activate (window, "win.lessons");
  ps_test_window_settle (window);
  g_assert_true (is_mapped (window, "batchSize"));
  g_assert_false (gtk_widget_has_css_class (target, "pointed-at"));

  ps_test_window_activate (window, "win.lessons");
  ps_test_window_settle (window);
  g_assert_true (gtk_widget_has_css_class (target, "pointed-at"));

  ps_test_window_close (window);
}

static void
test_glossary_is_searchable (void)
{
  PsWindow *window = ps_test_window_new ();

  ps_test_window_activate (window, "win.glossary");

  GtkWidget *glossary = GTK_WIDGET (ps_glossary_dialog_present (GTK_WINDOW (window)));

  ps_test_window_settle (window);
  g_assert_true (ps_test_shows_text (glossary, "Flatten"));
  gtk_editable_set_text (GTK_EDITABLE (ps_ui_find (glossary, "glossary-search")), "HALO");
  g_assert_true (ps_test_shows_text (glossary, "Halo"));
  g_assert_false (ps_test_shows_text (glossary, "Flatten"));

  ps_test_window_close (window);
}

int
main (int argc, char **argv)
{
  ps_test_window_init (&argc, &argv);

  g_test_add_func ("/lesson-window/every-lesson-plays-to-its-end",
                   test_every_lesson_plays_to_its_end);
  g_test_add_func ("/lesson-window/unsaved-edit-is-asked-about", test_unsaved_edit_is_asked_about);
  g_test_add_func ("/lesson-window/narrow-summary-keeps-whole-figures",
                   test_narrow_summary_keeps_whole_figures);
  g_test_add_func ("/lesson-window/closing-the-panel-gives-the-window-back",
                   test_closing_the_panel_gives_the_window_back);
  g_test_add_func ("/lesson-window/glossary-is-searchable", test_glossary_is_searchable);

  return g_test_run ();
}
