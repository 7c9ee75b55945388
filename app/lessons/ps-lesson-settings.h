/* What a step puts into the window, from the settings and recipes that a lesson states. */

#pragma once

#include "app/lessons/ps-lesson-figures.h"
#include "app/lessons/ps-lesson.h"

typedef struct
{
  PsProblem problem;
  PsPhase phase;
  PsDataKind data_kind;
  PsScene scene; /* owned; has a run only if the step chooses its data */
} PsLessonSetup;

/* The step as it starts, or after its task's change. `setup` starts as zeros, and needs clearing
 * even after a failure. An error has its line. */
gboolean ps_lesson_setup_init (PsLessonSetup *setup, const PsLesson *lesson,
                               const PsLessonStep *step, gboolean is_changed,
                               GCancellable *cancellable, GError **error);
void ps_lesson_setup_copy (const PsLessonSetup *setup, PsLessonSetup *copy);
void ps_lesson_setup_clear (PsLessonSetup *setup);

/* For a scene that must outlast its owner, such as one that goes to another thread. */
PsScene ps_scene_acquire (const PsScene *scene);
void ps_scene_release (PsScene *scene);
