/* One go at one step of a lesson. It plans the step's problem as it starts and as the task would
 * change it, words the step from those plans, and judges answers against them. An attempt is
 * immutable and reference counted. Making one, wording and marking may all plan, so the window does
 * them in a thread. */

#pragma once

#include "app/lessons/ps-lesson-settings.h"
#include "engine/recipe/ps-proof.h"

/* Translated, with the figures filled in. What the step leaves out is NULL. */
typedef struct
{
  char *title;
  char *text;
  char *question;
  char *options[PS_MAX_LESSON_OPTIONS];
  char *hint;
  char *answer; /* the number, the right option, or the change that meets the goal */
  char *moral;  /* of `next` */
} PsLessonWords;

typedef struct
{
  PsLesson *lesson;
  guint index;
  const PsLessonStep *step;
  PsLessonSetup start;
  PsLessonSetup next; /* after the step's `then` */
  PsLessonWords words;
  gboolean is_right[PS_MAX_LESSON_OPTIONS];
  double truth; /* of a prediction */
} PsLessonAttempt;

typedef enum
{
  PS_ANSWER_RIGHT,
  PS_ANSWER_WRONG,
  PS_ANSWER_TOO_LOW,
  PS_ANSWER_TOO_HIGH,
  PS_ANSWER_NO_NUMBER,
  PS_ANSWER_UNTRIED,    /* nothing has changed yet */
  PS_ANSWER_STRAYED,    /* something changed that the task holds fixed */
  PS_ANSWER_FLAWED,     /* the recipe does not compute the layer */
  PS_ANSWER_INELIGIBLE, /* it is unproved, does not fit, or gains in a way that does not count */
} PsAnswer;

/* Fails, with the line, if a setting is wrong, a layer has no plan or a figure is missing. */
PsLessonAttempt *ps_lesson_attempt_new (const PsLesson *lesson, guint step,
                                        GCancellable *cancellable, GError **error);
PsLessonAttempt *ps_lesson_attempt_ref (const PsLessonAttempt *attempt);
void ps_lesson_attempt_unref (PsLessonAttempt *attempt);

/* Translates one of the step's texts. `{name}` becomes a figure of `now`, and `{start.name}` and
 * `{next.name}` those of the attempt's own plans. A figure that is missing becomes "?". */
char *ps_lesson_attempt_word (const PsLessonAttempt *attempt, const char *text, const PsScene *now);

/* Fails if one of the condition's figures is missing. */
gboolean ps_lesson_attempt_test (const PsLessonAttempt *attempt, const char *condition,
                                 const PsScene *now, gboolean *holds, GError **error);

/* In ps-lesson-check.c. Fails, with the line, unless the task is unsolved at first and is solved by
 * the lesson's own solution. */
gboolean ps_lesson_attempt_check (const PsLessonAttempt *attempt, GError **error);

/* In ps-lesson-marking.c, one for each kind of task. A number may have either decimal mark. */
PsAnswer ps_lesson_attempt_judge_number (const PsLessonAttempt *attempt, const char *typed);
PsAnswer ps_lesson_attempt_judge_option (const PsLessonAttempt *attempt, guint option);
PsAnswer ps_lesson_attempt_judge_scene (const PsLessonAttempt *attempt, const PsScene *live);

/* The last of those, with its reasons. */
typedef struct
{
  PsAnswer answer;
  PsFlaw flaw;    /* of PS_ANSWER_FLAWED */
  char *finding;  /* lines on what the proof and the timing found in a recipe; or NULL */
  char *advice;   /* the hint or the moral, with the live figures; or NULL */
  char *solution; /* the recipe or the settings that were marked */
} PsLessonMark;

PsLessonMark *ps_lesson_mark_new (const PsLessonAttempt *attempt, const PsScene *live);
void ps_lesson_mark_free (PsLessonMark *mark);

/* Whether a problem is the step's own: as it starts or ends, or changed as the task allows. */
gboolean ps_lesson_attempt_owns (const PsLessonAttempt *attempt, const PsProblem *problem);

/* What a scene has changed of the things that the task leaves free. */
char *ps_lesson_attempt_describe_change (const PsLessonAttempt *attempt, const PsScene *now);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (PsLessonAttempt, ps_lesson_attempt_unref)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (PsLessonMark, ps_lesson_mark_free)
