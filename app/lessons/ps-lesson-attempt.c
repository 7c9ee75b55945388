#include "config.h"

#include "app/lessons/ps-lesson-attempt.h"

#include "app/lessons/ps-lesson-condition.h"
#include "app/words/ps-wording.h"

#include <glib/gi18n-lib.h>
#include <math.h>

typedef struct
{
  const PsLessonAttempt *attempt;
  const PsScene *now;
} Context;

/* Takes any prefix off `name`, and returns the scene that it stands for. */
static const PsScene *
resolve (const Context *context, const char **name)
{
  const gboolean is_start = g_str_has_prefix (*name, "start.");

  if (!is_start && !g_str_has_prefix (*name, "next."))
    return context->now;

  *name = strchr (*name, '.') + 1;

  return is_start ? &context->attempt->start.scene : &context->attempt->next.scene;
}

static double
get_operand (const char *name, gpointer context)
{
  const PsScene *scene = resolve (context, &name);

  return ps_scene_get_figure (scene, name);
}

gboolean
ps_lesson_attempt_test (const PsLessonAttempt *attempt, const char *condition, const PsScene *now,
                        gboolean *holds, GError **error)
{
  return ps_condition_evaluate (condition, get_operand, &(Context){ attempt, now }, holds, error);
}

/* The error, if any, is about the first figure that is missing. A doubled brace stands for one. */
static char *
fill_in (const Context *context, const char *text, GError **error)
{
  GString *worded = g_string_new (NULL);

  for (const char *c = ps_lesson_translate (context->attempt->lesson, text); *c != '\0'; c++)
    if ((*c == '{' || *c == '}') && c[1] == *c)
      g_string_append_c (worded, *c++);
    else if (*c != '{')
      g_string_append_c (worded, *c);
    else
      {
        g_autofree char *placeholder = g_strndup (c + 1, strcspn (c + 1, "}"));
        const char *name = placeholder;
        const PsScene *scene = resolve (context, &name);
        g_autofree char *figure = ps_scene_word_figure (scene, name);

        if (figure == NULL && error != NULL && *error == NULL)
          ps_refuse_figure (placeholder, error);
        g_string_append (worded, figure != NULL ? figure : "?");
        c += strlen (placeholder);
        c += c[1] != '\0';
      }

  return g_string_free (worded, FALSE);
}

char *
ps_lesson_attempt_word (const PsLessonAttempt *attempt, const char *text, const PsScene *now)
{
  return fill_in (&(Context){ attempt, now }, text, NULL);
}

static gboolean
word (const PsLessonAttempt *attempt, const char *text, const PsLessonSetup *setup, char **words,
      GError **error)
{
  GError *fault = NULL;

  if (text != NULL)
    *words = fill_in (&(Context){ attempt, &setup->scene }, text, &fault);
  if (fault == NULL)
    return TRUE;

  g_propagate_error (error, fault);

  return ps_lesson_blame (attempt->lesson, text, error);
}

static gboolean
word_step (PsLessonAttempt *attempt, GError **error)
{
  const PsLessonStep *step = attempt->step;
  const PsLessonSetup *start = &attempt->start;
  PsLessonWords *words = &attempt->words;

  return word (attempt, step->title, start, &words->title, error)
         && word (attempt, step->text, start, &words->text, error)
         && word (attempt, step->question, start, &words->question, error)
         && word (attempt, step->hint, start, &words->hint, error)
         && word (attempt, step->moral, &attempt->next, &words->moral, error);
}

static gboolean
solve_prediction (PsLessonAttempt *attempt, GError **error)
{
  const char *figure = attempt->step->check;

  attempt->truth = ps_scene_get_figure (&attempt->next.scene, figure);
  if (!isfinite (attempt->truth))
    {
      ps_refuse_figure (figure, error);
      return ps_lesson_blame (attempt->lesson, figure, error);
    }

  /* Bytes are asked for exactly, so they are not rounded to a unit. */
  attempt->words.answer = g_str_has_suffix (figure, "-bytes")
                              ? g_strdup (ps_word_decimal (attempt->truth, 0).str)
                              : ps_scene_word_figure (&attempt->next.scene, figure);

  return TRUE;
}

static gboolean
solve (PsLessonAttempt *attempt, GError **error)
{
  const PsLessonStep *step = attempt->step;
  PsLessonWords *words = &attempt->words;

  for (guint i = 0; i < step->n_options; i++)
    {
      const PsLessonOption *option = &step->options[i];

      if (!word (attempt, option->text, &attempt->start, &words->options[i], error))
        return FALSE;
      if (!ps_lesson_attempt_test (attempt, option->when, &attempt->next.scene,
                                   &attempt->is_right[i], error))
        return ps_lesson_blame (attempt->lesson, option->when, error);
      if (attempt->is_right[i] && words->answer == NULL)
        words->answer = g_strdup (words->options[i]);
    }

  if (ps_task_is_live (step->kind))
    words->answer = ps_lesson_attempt_describe_change (attempt, &attempt->next.scene);

  return step->kind != PS_TASK_PREDICT || solve_prediction (attempt, error);
}

PsLessonAttempt *
ps_lesson_attempt_new (const PsLesson *lesson, guint step, GCancellable *cancellable,
                       GError **error)
{
  g_autoptr (PsLessonAttempt) attempt = g_atomic_rc_box_new0 (PsLessonAttempt);

  attempt->lesson = ps_lesson_ref (lesson);
  attempt->index = step;
  attempt->step = &lesson->steps[step];
  if (!ps_lesson_setup_init (&attempt->start, lesson, attempt->step, FALSE, cancellable, error))
    return NULL;

  if (*attempt->step->then.settings == '\0' && attempt->step->then.recipe == NULL)
    ps_lesson_setup_copy (&attempt->start, &attempt->next);
  else if (!ps_lesson_setup_init (&attempt->next, lesson, attempt->step, TRUE, cancellable, error))
    return NULL;

  return word_step (attempt, error) && solve (attempt, error) ? g_steal_pointer (&attempt) : NULL;
}

PsLessonAttempt *
ps_lesson_attempt_ref (const PsLessonAttempt *attempt)
{
  return g_atomic_rc_box_acquire ((PsLessonAttempt *) attempt);
}

static void
attempt_clear (gpointer data)
{
  PsLessonAttempt *attempt = data;
  PsLessonWords *words = &attempt->words;

  g_free (words->title);
  g_free (words->text);
  g_free (words->question);
  for (guint i = 0; i < PS_MAX_LESSON_OPTIONS; i++)
    g_free (words->options[i]);
  g_free (words->hint);
  g_free (words->answer);
  g_free (words->moral);
  ps_lesson_setup_clear (&attempt->start);
  ps_lesson_setup_clear (&attempt->next);
  ps_lesson_unref (attempt->lesson);
}

void
ps_lesson_attempt_unref (PsLessonAttempt *attempt)
{
  g_atomic_rc_box_release_full (attempt, attempt_clear);
}
