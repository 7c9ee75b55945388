#include "config.h"

#include "app/report/ps-handout.h"

#include "app/report/ps-back-ends.h"
#include "app/system/ps-atomic-file.h"
#include "app/words/ps-key-words.h"
#include "app/words/ps-wording.h"
#include "engine/recipe/ps-recipe-text.h"

#include <glib/gi18n-lib.h>

#define ANSWER_LINES 3
#define RECIPE_LINES 6

/* Words */

char *
ps_handout_word_title (const PsLessonAttempt *attempt)
{
  return g_strdup_printf ("%u. %s", attempt->index + 1, attempt->words.title);
}

char *
ps_handout_word_option (const PsLessonAttempt *attempt, guint option)
{
  return g_strdup_printf ("(%c) %s", 'a' + option, attempt->words.options[option]);
}

/* A reader with only paper needs every key that shapes the window. */
char *
ps_handout_word_layer (const PsLessonSetup *setup)
{
  static const PsKey keys[] = { PS_KEY_PAD_LOWER, PS_KEY_PAD_UPPER, PS_KEY_DILATION };
  const PsProblem *problem = &setup->problem;
  g_autofree char *recipe = ps_recipe_to_text (&problem->recipe, "; ");
  GString *line = g_string_new (ps_word_problem (problem).str);

  for (guint i = 0; i < G_N_ELEMENTS (keys); i++)
    if (!ps_problem_is_default (problem, keys[i]))
      {
        g_autofree char *value = ps_problem_get_text (problem, (PsField){ keys[i], PS_ALL_DIMS });

        g_string_append_printf (line, " · %s %s", ps_name_key (keys[i]), value);
      }

  g_string_append_printf (line, " · %s", ps_word_tiles (setup->scene.timing->n_tiles).str);
  if (setup->phase == PS_PHASE_FWD)
    g_string_append_printf (line, " · %s", _ ("Inference only"));
  if (*recipe != '\0')
    g_string_append_printf (line, " · %s", recipe);

  return g_string_free (line, FALSE);
}

static gboolean
is_offered_before (const PsLessonAttempt *attempt, const char *term)
{
  for (guint i = 0; i < attempt->index; i++)
    if (g_strv_contains ((const char *const *) attempt->lesson->steps[i].terms, term))
      return TRUE;

  return FALSE;
}

static char *
word_terms (const PsLessonAttempt *attempt, gboolean of_moral)
{
  const PsLessonStep *step = attempt->step;
  GString *lines = g_string_new (NULL);
  const char *title;
  const char *definition;

  for (guint i = 0; step->terms[i] != NULL; i++)
    if ((i >= step->n_step_terms) == of_moral && !is_offered_before (attempt, step->terms[i])
        && ps_lesson_find_term (attempt->lesson, step->terms[i], &title, &definition))
      g_string_append_printf (lines, "%s%s: %s", lines->len > 0 ? "\n" : "", title, definition);

  return g_string_free (lines, lines->len == 0);
}

char *
ps_handout_word_terms (const PsLessonAttempt *attempt)
{
  return word_terms (attempt, FALSE);
}

char *
ps_handout_word_answer (const PsLessonAttempt *attempt)
{
  const PsLessonWords *words = &attempt->words;
  g_autofree char *terms = word_terms (attempt, TRUE);
  g_autofree char *moral =
      words->moral != NULL ? g_strjoin ("\n", words->moral, terms, NULL) : NULL;
  g_autofree char *answer = NULL;

  for (guint i = 0; answer == NULL && i < attempt->step->n_options; i++)
    if (attempt->is_right[i])
      answer = ps_handout_word_option (attempt, i);

  if (answer == NULL && words->answer != NULL && *words->answer != '\0')
    answer = ps_task_is_live (attempt->step->kind)
                 ? g_strdup_printf (_ ("One solution: %s"), words->answer)
                 : g_strdup (words->answer);

  return answer != NULL ? g_strjoin ("\n", answer, moral, NULL) : g_steal_pointer (&moral);
}

const char *
ps_handout_get_caveat (void)
{
  return _ ("Cycles are PopLibs’ estimates or Poolscope’s model. None is a hardware measurement.");
}

/* The worksheet. Without paper, it is text for the terminal. */

static void
add_task (PsDocument *document, const PsLessonAttempt *attempt, gboolean is_paper)
{
  const PsLessonStep *step = attempt->step;
  g_autoptr (GString) task = g_string_new (attempt->words.question);

  for (guint i = 0; i < step->n_options; i++)
    {
      g_autofree char *option = ps_handout_word_option (attempt, i);

      g_string_append_printf (task, "\n%s", option);
    }

  if (is_paper)
    ps_pdf_document_add_question (document, ps_name_task (step->kind), task->str,
                                  step->kind == PS_TASK_WRITE ? RECIPE_LINES : ANSWER_LINES);
  else
    ps_document_print (document, PS_TEXT_BODY, "%s: %s", ps_name_task (step->kind), task->str);
}

static void
add_steps (PsDocument *document, const GPtrArray *steps, gboolean is_paper)
{
  for (guint i = 0; i < steps->len; i++)
    {
      const PsPlayedStep *played = steps->pdata[i];
      const PsLessonAttempt *attempt = played->attempt;

      if (is_paper && i > 0)
        ps_pdf_document_turn_page (document);
      ps_document_take_text (document, PS_TEXT_SECTION, ps_handout_word_title (attempt));
      ps_document_add_text (document, PS_TEXT_BODY, attempt->words.text);
      ps_document_take_text (document, PS_TEXT_NOTE, ps_handout_word_terms (attempt));
      if (is_paper)
        ps_pdf_document_add_picture (document, played->picture, &attempt->start.scene.selection);
      ps_document_take_text (document, PS_TEXT_NOTE, ps_handout_word_layer (&attempt->start));
      if (attempt->step->kind != PS_TASK_NONE)
        add_task (document, attempt, is_paper);
    }
}

static void
add_answers (PsDocument *document, const GPtrArray *steps)
{
  guint n_answers = 0;

  for (guint i = 0; i < steps->len; i++)
    {
      const PsLessonAttempt *attempt = ((PsPlayedStep *) steps->pdata[i])->attempt;
      g_autofree char *answer = ps_handout_word_answer (attempt);

      if (answer == NULL)
        continue;
      if (n_answers++ == 0)
        ps_document_add_text (document, PS_TEXT_CHAPTER, _ ("Answers"));
      ps_document_take_text (document, PS_TEXT_SUBSECTION, ps_handout_word_title (attempt));
      ps_document_add_text (document, PS_TEXT_BODY, answer);
    }
}

static void
add_worksheet (PsDocument *document, const PsLesson *lesson, const GPtrArray *steps,
               gboolean is_paper)
{
  ps_document_add_text (document, PS_TEXT_TITLE, ps_lesson_translate (lesson, lesson->title));
  if (*lesson->summary != '\0')
    ps_document_add_text (document, PS_TEXT_LEAD, ps_lesson_translate (lesson, lesson->summary));
  ps_document_add_text (document, PS_TEXT_NOTE, ps_handout_get_caveat ());
  add_steps (document, steps, is_paper);
  add_answers (document, steps);
}

static GPtrArray *
play (const PsLesson *lesson, GCancellable *cancellable, GError **error)
{
  g_autoptr (GPtrArray) steps =
      g_ptr_array_new_with_free_func ((GDestroyNotify) ps_played_step_free);

  for (guint i = 0; i < lesson->n_steps; i++)
    {
      PsPlayedStep *played = ps_lesson_play_step (lesson, i, cancellable, error);

      if (played == NULL)
        return NULL;
      g_ptr_array_add (steps, played);
    }

  return g_steal_pointer (&steps);
}

gboolean
ps_document_add_lesson (PsDocument *document, const PsLesson *lesson, GCancellable *cancellable,
                        GError **error)
{
  g_autoptr (GPtrArray) steps = play (lesson, cancellable, error);

  if (steps != NULL)
    add_worksheet (document, lesson, steps, FALSE);

  return steps != NULL;
}

static gboolean
write_slides (GOutputStream *stream, gpointer steps, GCancellable *cancellable, GError **error)
{
  return ps_slides_write (steps, stream, cancellable, error);
}

static gboolean
write_worksheet (GOutputStream *stream, gpointer data, GCancellable *cancellable, GError **error)
{
  const GPtrArray *steps = data;
  const PsLesson *lesson = ((PsPlayedStep *) steps->pdata[0])->attempt->lesson;
  const PsExport export = { .stream = stream, .cancellable = cancellable };
  g_autoptr (PsDocument) document =
      ps_pdf_document_new (&export, ps_lesson_translate (lesson, lesson->title));

  add_worksheet (document, lesson, steps, TRUE);

  return document->flush (document, TRUE, error);
}

gboolean
ps_handout_write (const PsLesson *lesson, PsHandoutKind kind, const char *path,
                  GCancellable *cancellable, GError **error)
{
  PsReportFormat format = PS_REPORT_HTML;

  if (!ps_report_format_for_path (path, &format, NULL) || format != PS_REPORT_PDF)
    {
      ps_set_error (error, PS_ERROR_VALUE,
                    N_ ("Slides and worksheets are PDF. End the file’s name with .pdf."));
      return FALSE;
    }

  g_autoptr (GPtrArray) steps =
      ps_check_keeps_input (path, lesson->path, error) ? play (lesson, cancellable, error) : NULL;

  return steps != NULL
         && ps_atomic_file_write (path, kind == PS_HANDOUT_SLIDES ? write_slides : write_worksheet,
                                  steps, cancellable, error);
}
