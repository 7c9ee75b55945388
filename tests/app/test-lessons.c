/* Works through the lessons without a window. With --verbose it prints them, figures filled in. */

#include "app/lessons/ps-lesson-attempt.h"
#include "app/words/ps-glossary.h"
#include "engine/problem/ps-problem-keys.h"

#include <locale.h>

static void
check_text (const PsLessonAttempt *attempt, const char *text, const PsScene *scene)
{
  g_assert_nonnull (text);

  g_autofree char *worded = ps_lesson_attempt_word (attempt, text, scene);
  g_autoptr (GRegex) names = g_regex_new ("\\{.*?\\}|4/3|64-bit|ResNet-50", 0, 0, NULL);
  g_autofree char *prose = g_regex_replace_literal (names, text, -1, 0, "", 0, NULL);
  g_auto (GStrv) questions = g_strsplit (text, "?", -1);
  g_auto (GStrv) gaps = g_strsplit (worded, "?", -1);

  g_test_message ("%s", worded);

  /* No figure is typed, and none is missing. */
  g_assert_null (strpbrk (prose, "0123456789"));
  g_assert_cmpuint (g_strv_length (gaps), ==, g_strv_length (questions));
}

static PsAnswer
judge_guess (const PsLessonAttempt *attempt, double guess)
{
  char typed[G_ASCII_DTOSTR_BUF_SIZE];

  return ps_lesson_attempt_judge_number (attempt, g_ascii_dtostr (typed, sizeof typed, guess));
}

static void
check_prediction (const PsLessonAttempt *attempt)
{
  const double truth = ps_scene_get_figure (&attempt->next.scene, attempt->step->check);
  g_autofree char *shown = ps_scene_word_figure (&attempt->next.scene, attempt->step->check);

  g_assert_cmpint (ps_lesson_attempt_judge_number (attempt, shown), ==, PS_ANSWER_RIGHT);
  g_assert_cmpint (ps_lesson_attempt_judge_number (attempt, g_strdelimit (shown, ".", ',')), ==,
                   PS_ANSWER_RIGHT);
  g_assert_cmpint (judge_guess (attempt, truth - 1), ==, PS_ANSWER_TOO_LOW);
  g_assert_cmpint (judge_guess (attempt, truth + 1), ==, PS_ANSWER_TOO_HIGH);
  g_assert_cmpint (ps_lesson_attempt_judge_number (attempt, ""), ==, PS_ANSWER_NO_NUMBER);
  g_assert_cmpint (ps_lesson_attempt_judge_number (attempt, "nan"), ==, PS_ANSWER_NO_NUMBER);
}

static void
check_options (const PsLessonAttempt *attempt)
{
  guint n_right = 0;

  for (guint i = 0; i < attempt->step->n_options; i++)
    {
      check_text (attempt, attempt->step->options[i].text, &attempt->start.scene);
      if (ps_lesson_attempt_judge_option (attempt, i) == PS_ANSWER_RIGHT)
        {
          g_test_message ("  (right)");
          n_right++;
        }
    }

  g_assert_cmpuint (attempt->step->n_options, >, 1);
  g_assert_cmpuint (n_right, ==, 1);
}

static void
check_goal (const PsLessonAttempt *attempt)
{
  PsProblem strayed = attempt->next.problem;

  for (char **key = attempt->step->free; *key != NULL; key++)
    g_assert_true (g_str_equal (*key, "pin") || ps_field_parse (*key, &(PsField){ 0 }, NULL));

  g_assert_cmpint (ps_lesson_attempt_judge_scene (attempt, &attempt->start.scene), ==,
                   PS_ANSWER_UNTRIED);
  g_assert_cmpint (ps_lesson_attempt_judge_scene (attempt, &attempt->next.scene), ==,
                   PS_ANSWER_RIGHT);

  /* Meeting the goal on some other problem does not count. */
  strayed.options.introspective_mapping = !strayed.options.introspective_mapping;

  g_autoptr (PsTiming) timing = ps_timing_new_for_problem (&strayed, PS_PHASE_ALL, NULL, NULL);
  const PsScene scene = { timing, NULL, ps_selection_none (attempt->next.scene.selection.pass) };

  g_assert_cmpint (ps_lesson_attempt_judge_scene (attempt, &scene), ==, PS_ANSWER_STRAYED);
}

static gboolean
fits (const PsTiming *timing)
{
  return timing->passes[timing->fullest_pass].memory.n_overfull_tiles == 0;
}

static void
test_lesson (gconstpointer data)
{
  static void (*const check_task[]) (const PsLessonAttempt *) = { check_prediction, check_options,
                                                                  check_goal };
  const PsLesson *lesson = data;

  g_assert_cmpuint (lesson->n_steps, >, 0);
  for (guint i = 0; i < lesson->n_steps; i++)
    {
      g_autoptr (PsLessonAttempt) attempt = ps_lesson_attempt_new (lesson, i, NULL, NULL);
      const PsLessonStep *step = attempt->step;

      check_text (attempt, step->title, &attempt->start.scene);
      check_text (attempt, step->text, &attempt->start.scene);
      check_text (attempt, step->question, &attempt->start.scene);
      check_text (attempt, step->hint, &attempt->start.scene);
      check_text (attempt, step->moral, &attempt->next.scene);
      check_task[step->kind](attempt);

      /* Only a step about memory may show a layer that does not fit. */
      if (!g_strv_contains ((const char *const *) step->terms, "tile-memory"))
        g_assert_true (fits (attempt->start.scene.timing) && fits (attempt->next.scene.timing));

      for (char **term = step->terms; *term != NULL; term++)
        g_assert_true (ps_glossary_find (*term, &(PsGlossaryId){ 0 }));
    }
}

int
main (int argc, char **argv)
{
  guint n_lessons;
  const PsLesson *lessons = ps_lessons_list (&n_lessons);

  setlocale (LC_ALL, "");
  g_test_init (&argc, &argv, NULL);
  g_assert_cmpuint (n_lessons, ==, 8);

  for (guint i = 0; i < n_lessons; i++)
    {
      g_autofree char *path =
          g_strdup_printf ("/lessons/%u-is-worded-and-judged-by-its-plans", i + 1);

      g_test_add_data_func (path, &lessons[i], test_lesson);
    }

  return g_test_run ();
}
