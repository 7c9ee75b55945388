/* The figures that a lesson can quote, ask for and test, by name. Each is read from a plan, so no
 * lesson holds a number that the planner could come to disagree with. */

#pragma once

#include "sim/timing/ps-timing.h"
#include "sim/trace/ps-selection.h"
#include "sim/verify/ps-run.h"

/* What is on screen, or would be. It owns nothing. */
typedef struct
{
  const PsTiming *timing;
  const PsRun *run; /* may be NULL */
  PsSelection selection;
} PsScene;

/* NAN if there is no such figure, or the scene lacks what it is read from. */
double ps_scene_get_figure (const PsScene *scene, const char *name);

/* A figure, a shape or a sentence from the plan, for people. NULL where the above gives NAN. */
char *ps_scene_word_figure (const PsScene *scene, const char *name);
