/* One go at one step of a lesson. It plans the step's problem as it starts and as the task would
 * change it, words the step from those plans, and judges answers against them. */

#pragma once

#include "app/lessons/ps-lesson-figures.h"
#include "app/lessons/ps-lesson.h"

/* What a step puts into the window. */
typedef struct
{
  PsProblem problem;
  PsDataKind data_kind;
  PsScene scene; /* has a run only if the step chooses its data */
} PsLessonSetup;

typedef struct
{
  const PsLessonStep *step;
  PsLessonSetup start;
  PsLessonSetup next; /* after the step's `then` */
} PsLessonAttempt;

typedef enum
{
  PS_ANSWER_RIGHT,
  PS_ANSWER_WRONG,
  PS_ANSWER_TOO_LOW,
  PS_ANSWER_TOO_HIGH,
  PS_ANSWER_NO_NUMBER,
  PS_ANSWER_UNTRIED, /* nothing has changed yet */
  PS_ANSWER_STRAYED, /* something changed that the task holds fixed */
} PsAnswer;

PsLessonAttempt *ps_lesson_attempt_new (const PsLesson *lesson, guint step);
void ps_lesson_attempt_free (PsLessonAttempt *attempt);

/* Translates one of the step's texts. `{name}` becomes a figure of `now`, and `{start.name}` and
 * `{next.name}` those of the attempt's own plans. A figure that is missing becomes "?". */
char *ps_lesson_attempt_word (const PsLessonAttempt *attempt, const char *text, const PsScene *now);

/* One for each kind of task. A number may be typed with either decimal mark. */
PsAnswer ps_lesson_attempt_judge_number (const PsLessonAttempt *attempt, const char *typed);
PsAnswer ps_lesson_attempt_judge_option (const PsLessonAttempt *attempt, guint option);
PsAnswer ps_lesson_attempt_judge_scene (const PsLessonAttempt *attempt, const PsScene *live);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (PsLessonAttempt, ps_lesson_attempt_free)
