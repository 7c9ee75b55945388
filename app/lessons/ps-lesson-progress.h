/* What a reader has solved, and what was only shown. Progress is an immutable GVariant, so that
 * settings can keep it as it is. */

#pragma once

#include "app/lessons/ps-lesson.h"

/* By lesson and step: its outcome, its wrong answers, and the right one. */
#define PS_PROGRESS_TYPE "a{s(uus)}"

typedef enum
{
  PS_OUTCOME_OPEN,
  PS_OUTCOME_SHOWN,
  PS_OUTCOME_SOLVED,
} PsOutcome;

typedef struct
{
  guint n_tasks;
  guint n_solved;
  guint n_shown;
} PsTally;

/* Returns a floating reference. PS_OUTCOME_OPEN counts a wrong answer. The first other outcome
 * stands, so an answer that was shown cannot be typed in afterwards. */
GVariant *ps_progress_record (GVariant *progress, const PsLesson *lesson, guint step,
                              PsOutcome outcome, const char *answer);

PsTally ps_progress_tally (GVariant *progress, const PsLesson *lesson);
char *ps_describe_tally (const PsTally *tally); /* 3 of 5 solved, 1 shown */

/* Plain text to hand in, on those of the lessons that were begun. */
char *ps_progress_to_text (GVariant *progress, const GPtrArray *lessons, const char *reader,
                           GDateTime *date);
