/* Plays a step as a reader would, to find a task that cannot be solved or needs no solving. */

#include "config.h"

#include "app/lessons/ps-lesson-attempt.h"

#include "engine/ps-text.h"

#include <glib/gi18n-lib.h>

static gboolean
check_options (const PsLessonAttempt *attempt, GError **error)
{
  guint n_right = 0;

  for (guint i = 0; i < attempt->step->n_options; i++)
    n_right += ps_lesson_attempt_judge_option (attempt, i) == PS_ANSWER_RIGHT;

  if (n_right != 1)
    ps_set_error (error, PS_ERROR_VALUE,
                  N_ ("Exactly one option must be right, and the condition holds for %u."),
                  n_right);

  return n_right == 1;
}

static gboolean
check_goal (const PsLessonAttempt *attempt, GError **error)
{
  if (ps_lesson_attempt_judge_scene (attempt, &attempt->start.scene) == PS_ANSWER_RIGHT)
    {
      ps_set_error (error, PS_ERROR_VALUE,
                    N_ ("The goal holds before the reader has changed anything."));
      return FALSE;
    }

  g_autoptr (PsLessonMark) mark = ps_lesson_mark_new (attempt, &attempt->next.scene);
  g_autofree char *goal = ps_text_printable (attempt->step->check);
  const char *finding = mark->finding != NULL ? g_strdelimit (mark->finding, "\n", ' ') : "";

  if (mark->answer == PS_ANSWER_STRAYED)
    ps_set_error (error, PS_ERROR_VALUE,
                  N_ ("The solution changes something that “free” does not list."));
  else if (mark->answer == PS_ANSWER_FLAWED || mark->answer == PS_ANSWER_INELIGIBLE)
    ps_set_error (error, PS_ERROR_VALUE, N_ ("The solution is refused. %s"), finding);
  else if (mark->answer != PS_ANSWER_RIGHT
           && ps_lesson_attempt_test (attempt, goal, &attempt->next.scene, NULL, error))
    ps_set_error (error, PS_ERROR_VALUE, N_ ("The solution does not meet the goal “%s”. %s"), goal,
                  finding);

  return mark->answer == PS_ANSWER_RIGHT;
}

gboolean
ps_lesson_attempt_check (const PsLessonAttempt *attempt, GError **error)
{
  const PsLessonStep *step = attempt->step;

  return ((step->kind != PS_TASK_CHOOSE || check_options (attempt, error))
          && (!ps_task_is_live (step->kind) || check_goal (attempt, error)))
         || ps_lesson_blame (attempt->lesson, step->question, error);
}
