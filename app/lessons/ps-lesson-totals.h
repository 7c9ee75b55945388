/* The figures that judge a lowering as a whole: its gain, its causes and its proof. They are a
 * family of those in ps-lesson-figures.h, and some of them plan or prove. */

#pragma once

#include "app/lessons/ps-lesson-figures.h"

/* As ps_scene_get_figure() and ps_scene_word_figure(). */
double ps_scene_get_total (const PsScene *scene, const char *name);
char *ps_scene_word_total (const PsScene *scene, const char *name);

/* PopLibs' own plan of the same layer and phase: without the recipe and the pins. */
PsTiming *ps_timing_dup_baseline (const PsTiming *timing, GCancellable *cancellable,
                                  GError **error);
