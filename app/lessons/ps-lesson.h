/* A lesson as its file states it. docs/lessons.md describes the format. A lesson is immutable and
 * reference counted. Its texts are plain, never markup, and as written: an attempt translates them
 * and fills in their figures. */

#pragma once

#include "engine/ps-error.h"

#include <gio/gio.h>

#define PS_LESSON_ENDING ".lesson"
#define PS_MAX_LESSON_BYTES (1 << 20)
#define PS_MAX_LESSON_STEPS 40
#define PS_MAX_LESSON_OPTIONS 6
#define PS_MAX_LESSON_TERMS 40

typedef enum
{
  PS_TASK_PREDICT, /* give the number that a figure will have */
  PS_TASK_CHOOSE,  /* pick the option that will be true */
  PS_TASK_TRY,     /* change the live problem until a goal holds */
  PS_TASK_WRITE,   /* write a recipe that is proved right and meets a goal */
  PS_TASK_NONE,
} PsTaskKind;

typedef struct
{
  const char *when; /* a condition */
  const char *text;
} PsLessonOption;

/* What one element changes in the layer. */
typedef struct
{
  const char *settings;
  const char *recipe; /* NULL keeps the one before; empty is PopLibs' own plan */
} PsLessonChange;

/* An attribute that is left out is empty, and an element NULL. */
typedef struct
{
  guint line;
  PsLessonChange set;     /* on top of the lesson's */
  const char *view;       /* the id of a view */
  const char *point;      /* the name of a widget */
  const char *row;        /* the name of a list row to select */
  const char *scene;      /* of the Flow view */
  const char *picture;    /* never empty; see ps-lesson-places.h */
  gboolean names_picture; /* it does not follow from what the step points at */
  gboolean shows_input;   /* in the Verify view, beside the result */
  GStrv terms;
  guint n_step_terms; /* the rest are its moral's, which a handout keeps for the answer */
  const char *title;
  const char *text;

  PsTaskKind kind;
  const char *question;
  PsLessonChange then; /* the change to predict the result of, or one that meets the goal */
  const char *check;   /* the figure to predict, or the goal */
  GStrv free;          /* the keys that a try may change, with "pin" and "recipe" */
  guint n_options;
  PsLessonOption options[PS_MAX_LESSON_OPTIONS];
  const char *hint;
  const char *moral; /* shown once the task is done */
} PsLessonStep;

typedef struct
{
  const char *name;
  const char *title;
  const char *text;
} PsLessonTerm;

typedef struct
{
  gatomicrefcount ref_count;
  char *name;        /* its file's, without folder or ending */
  char *path;        /* NULL for one that is built in */
  GHashTable *lines; /* owns every string below, and gives its line */

  PsLessonChange set; /* on top of the default problem */
  const char *title;
  const char *summary;
  guint n_terms;
  PsLessonTerm terms[PS_MAX_LESSON_TERMS];
  guint n_steps; /* at least 1 */
  PsLessonStep steps[PS_MAX_LESSON_STEPS];
} PsLesson;

/* Reading checks all that needs no plan. An error starts with the file's name and the line. `path`
 * is NULL for a lesson that is built in. */
PsLesson *ps_lesson_new_from_bytes (GBytes *bytes, const char *file_name, const char *path,
                                    GError **error);
PsLesson *ps_lesson_load (const char *path, GCancellable *cancellable, GError **error);
PsLesson *ps_lesson_ref (const PsLesson *lesson);
void ps_lesson_unref (PsLesson *lesson);

gboolean ps_path_is_lesson (const char *path);

/* One of its texts in the user's language. Only the lessons that are built in have translations. */
const char *ps_lesson_translate (const PsLesson *lesson, const char *text);

/* Among the lesson's own terms, and then in the glossary. Both results are translated. */
gboolean ps_lesson_find_term (const PsLesson *lesson, const char *name, const char **title,
                              const char **definition);

/* Puts the file's name and a line in front of an error, and returns FALSE. The second takes the
 * line of one of the lesson's own strings. */
gboolean ps_lesson_blame_line (const PsLesson *lesson, guint line, GError **error);
gboolean ps_lesson_blame (const PsLesson *lesson, const char *string, GError **error);

/* Whether the task is done by changing the window, and not by giving an answer. */
static inline gboolean
ps_task_is_live (PsTaskKind kind)
{
  return kind == PS_TASK_TRY || kind == PS_TASK_WRITE;
}

const char *ps_name_task (PsTaskKind kind); /* translated; empty for none */

/* In ps-lesson-shelf.c. */

/* Those that are built in, in teaching order. They last as long as the program. */
const PsLesson *ps_lessons_list (guint *n_lessons);

/* The user's own folder of lessons, and the paths of those in it, by name. */
char *ps_lessons_dup_folder (void);
GStrv ps_lessons_list_paths (void);

/* By a file's path, or the name of a listed lesson, or the number of one that is built in. */
PsLesson *ps_lessons_find (const char *name, GCancellable *cancellable, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (PsLesson, ps_lesson_unref)
