/* The lessons in data/lessons, which are compiled in. docs/lessons.md describes their format.
 * Texts here are as written: ps_lesson_attempt_word() translates them and fills in their figures.
 */

#pragma once

#include <glib.h>

typedef enum
{
  PS_TASK_PREDICT, /* give the number that a figure will have */
  PS_TASK_CHOOSE,  /* pick the option that will be true */
  PS_TASK_TRY,     /* change the live problem until a goal holds */
} PsTaskKind;

typedef struct
{
  char *when; /* a condition */
  char *text;
} PsLessonOption;

#define PS_MAX_LESSON_OPTIONS 4

typedef struct
{
  char *set;            /* settings on top of the lesson's */
  char *view;           /* the id of a view */
  char *point;          /* the name of a widget */
  char *row;            /* the name of a list row to select, or empty */
  gboolean shows_input; /* in the Verify view, beside the result */
  GStrv terms;          /* glossary names */
  char *title;
  char *text;

  PsTaskKind kind;
  char *question;
  char *then;  /* settings: the change to predict the result of, or one that meets the goal */
  char *check; /* the figure to predict, or the goal */
  GStrv free;  /* the keys that a try may change; "pin" stands for the pins */
  guint n_options;
  PsLessonOption options[PS_MAX_LESSON_OPTIONS];
  char *hint;
  char *moral; /* shown once the task is done */
} PsLessonStep;

#define PS_MAX_LESSON_STEPS 8

typedef struct
{
  char *set; /* settings on top of the default problem */
  char *title;
  char *summary;
  guint n_steps;
  PsLessonStep steps[PS_MAX_LESSON_STEPS];
} PsLesson;

/* In teaching order. They last as long as the program. */
const PsLesson *ps_lessons_list (guint *n_lessons);
