/* The one picture of a lesson's step, for slides and for presentation mode. */

#pragma once

#include "app/charts/toolkit/ps-chart.h"
#include "app/lessons/ps-lesson-attempt.h"

/* Of one of an attempt's scenes, or of the live one. Draw its overlay with the scene's selection.
 * It may plan or simulate, so call it off the main thread. Fails if the scene lacks what the step
 * names, such as a search or a scene of Flow; a picture that only follows from the step's view
 * gives way to the lowering instead. */
PsChart *ps_lesson_picture_new (const PsLessonStep *step, const PsScene *scene,
                                GCancellable *cancellable, GError **error);

/* A step that has passed every check, with its picture as it starts. */
typedef struct
{
  PsLessonAttempt *attempt;
  PsChart *picture;
} PsPlayedStep;

/* An error has its line. */
PsPlayedStep *ps_lesson_play_step (const PsLesson *lesson, guint step, GCancellable *cancellable,
                                   GError **error);
void ps_played_step_free (PsPlayedStep *played);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (PsPlayedStep, ps_played_step_free)
