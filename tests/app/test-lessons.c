/* Plays the course without a window, in English and in German. With --verbose it prints every
 * text, with its figures filled in. */

#include "app/report/ps-lesson-picture.h"
#include "app/system/ps-i18n.h"
#include "app/words/ps-glossary.h"
#include "tests/support/ps-test-locale.h"

#include <libintl.h>

#define PLAY "/lessons/play"
#define N_TEXTS (5 + PS_MAX_LESSON_OPTIONS)

/* As written; some are NULL. */
static void
list_texts (const PsLessonStep *step, const char *texts[N_TEXTS])
{
  const char *const prose[] = { step->title, step->text, step->question, step->hint, step->moral };

  memcpy (texts, prose, sizeof prose);
  for (guint i = 0; i < PS_MAX_LESSON_OPTIONS; i++)
    texts[G_N_ELEMENTS (prose) + i] = step->options[i].text;
}

static char *
remove_all (const char *pattern, const char *text)
{
  g_autoptr (GRegex) regex = g_regex_new (pattern, 0, 0, NULL);

  return g_regex_replace_literal (regex, text, -1, 0, "", 0, NULL);
}

static void
check_texts (const PsLessonAttempt *attempt)
{
  const char *texts[N_TEXTS];

  list_texts (attempt->step, texts);
  for (guint i = 0; i < N_TEXTS; i++)
    if (texts[i] != NULL)
      {
        const PsLessonSetup *setup =
            texts[i] == attempt->step->moral ? &attempt->next : &attempt->start;
        const char *translated = ps_lesson_translate (attempt->lesson, texts[i]);
        g_autofree char *worded = ps_lesson_attempt_word (attempt, texts[i], &setup->scene);
        g_autofree char *prose = remove_all ("\\{.*?\\}|4/3|64-[bB]it|ResNet-50", translated);
        g_autofree char *questions = remove_all ("[^?]", translated);
        g_autofree char *gaps = remove_all ("[^?]", worded);

        g_test_message ("%s", worded);

        /* No figure is typed, and none is missing. */
        g_assert_null (strpbrk (prose, "0123456789"));
        g_assert_cmpstr (gaps, ==, questions);
      }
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
    n_right += ps_lesson_attempt_judge_option (attempt, i) == PS_ANSWER_RIGHT;

  g_test_message ("Answer: %s", attempt->words.answer);
  g_assert_cmpuint (n_right, ==, 1);
}

static void
check_goal (const PsLessonAttempt *attempt)
{
  PsProblem strayed = attempt->next.problem;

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

static void
test_lesson_plays (gconstpointer data)
{
  const PsLesson *lesson = data;

  for (guint i = 0; i < lesson->n_steps; i++)
    {
      g_autoptr (GError) error = NULL;
      g_autoptr (PsPlayedStep) played = ps_lesson_play_step (lesson, i, NULL, &error);

      if (played == NULL)
        {
          g_test_message ("%s", error->message);
          g_test_fail ();
          continue;
        }

      const PsLessonAttempt *attempt = played->attempt;
      const PsLessonStep *step = attempt->step;

      check_texts (attempt);
      if (step->kind == PS_TASK_PREDICT)
        check_prediction (attempt);
      else if (step->kind == PS_TASK_CHOOSE)
        check_options (attempt);
      else if (ps_task_is_live (step->kind))
        check_goal (attempt);

      /* Only a step about memory may show a layer that does not fit. */
      if (!g_strv_contains ((const char *const *) step->terms, "tile-memory"))
        g_assert_true (ps_timing_fits (attempt->start.scene.timing)
                       && ps_timing_fits (attempt->next.scene.timing));
    }
}

static void
test_every_lesson_plays_in_german (void)
{
  ps_test_rerun_in_german (PLAY, "# Kernel und Stride");
}

/* As a whole word, in any case, with any ending of a plural or a verb. */
static gboolean
mentions (const char *text, const char *term)
{
  g_autofree char *stem = remove_all ("y$|(?<=hal)f$", term);
  g_autofree char *escaped = g_regex_escape_string (stem, -1);
  g_autofree char *pattern = g_strdup_printf ("\\b%s(s|es|y|ies|f|ves|ed|ing)?\\b", escaped);

  return g_regex_match_simple (pattern, text, G_REGEX_CASELESS, 0);
}

/* Three terms go by a shorter name in prose. */
static gboolean
uses_term (const PsLessonStep *step, PsGlossaryId id)
{
  const char *term = id == PS_GLOSSARY_ENTRY         ? "entry"
                     : id == PS_GLOSSARY_HALF        ? "half"
                     : id == PS_GLOSSARY_CONVOLUTION ? "convolution"
                                                     : ps_glossary_get_term (id);
  const char *texts[N_TEXTS];

  list_texts (step, texts);
  for (guint i = 0; i < N_TEXTS; i++)
    {
      g_autofree char *prose = remove_all ("\\{.*?\\}", texts[i] != NULL ? texts[i] : "");

      if (mentions (prose, term))
        return TRUE;
    }

  return FALSE;
}

/* A term is taught by the first step that lists it, and that step must speak of it. */
static void
test_no_term_is_used_before_it_is_taught (void)
{
  gboolean is_taught[PS_N_GLOSSARY_IDS] = { FALSE };
  guint n_lessons;
  const PsLesson *lessons = ps_lessons_list (&n_lessons);

  for (const PsLesson *lesson = lessons; lesson < lessons + n_lessons; lesson++)
    for (const PsLessonStep *step = lesson->steps; step < lesson->steps + lesson->n_steps; step++)
      {
        gboolean is_listed[PS_N_GLOSSARY_IDS] = { FALSE };
        PsGlossaryId id;

        for (char **name = step->terms; *name != NULL; name++)
          if (ps_glossary_find (*name, &id))
            is_listed[id] = TRUE;

        for (id = 0; id < PS_N_GLOSSARY_IDS; id++)
          {
            if (!is_taught[id] && is_listed[id] != uses_term (step, id))
              {
                g_test_message ("“%s” %s “%s”", step->title,
                                is_listed[id] ? "does not speak of" : "comes too early for",
                                ps_glossary_get_term (id));
                g_test_fail ();
              }
            is_taught[id] |= is_listed[id];
          }
      }
}

int
main (int argc, char **argv)
{
  guint n_lessons;
  const PsLesson *lessons = ps_lessons_list (&n_lessons);

  ps_i18n_init ();
  g_test_init (&argc, &argv, NULL);

  for (guint i = 0; i < n_lessons; i++)
    {
      g_autofree char *path = g_strdup_printf (PLAY "/%u", i + 1);

      g_test_add_data_func (path, &lessons[i], test_lesson_plays);
    }
  g_test_add_func ("/lessons/every-lesson-plays-in-german", test_every_lesson_plays_in_german);
  g_test_add_func ("/lessons/no-term-is-used-before-it-is-taught",
                   test_no_term_is_used_before_it_is_taught);

  return g_test_run ();
}
