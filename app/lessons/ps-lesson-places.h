/* The names by which a step points at the window and asks for a picture. docs/lessons.md lists
 * them, and a test finds each in the window. */

#pragma once

#include "app/lessons/ps-lesson.h"
#include "engine/schedule/ps-decision.h"
#include "sim/timing/ps-metrics.h"

/* The first are heatmaps, in the order of PsMetric. */
typedef enum
{
  PS_PICTURE_PARTITION = PS_N_METRICS,
  PS_PICTURE_VALUES,
  PS_PICTURE_ERRORS,
  PS_PICTURE_BREAKDOWN,
  PS_PICTURE_COMPARE,
  PS_PICTURE_FASTER,
  PS_PICTURE_TIMELINE,
  PS_PICTURE_CAPACITY,
  PS_PICTURE_GAP,
  PS_PICTURE_CANDIDATES,
  PS_PICTURE_LANDSCAPE,
  PS_PICTURE_LOWERING,
  PS_PICTURE_WORKERS,
  PS_PICTURE_TILE_MEMORY,
  PS_PICTURE_STEPPER,
  PS_PICTURE_RULE, /* these two are followed by a hyphen and a name */
  PS_PICTURE_FLOW,
} PsPictureKind;

typedef struct
{
  PsPictureKind kind;
  PsRule rule;
  const char *scene; /* points into the name */
} PsPictureName;

gboolean ps_picture_name_parse (const char *name, PsPictureName *picture, GError **error);

typedef struct
{
  const char *id;
  const char *picture; /* for a step that names none */
} PsLessonView;

typedef struct
{
  const char *name;
  const char *picture; /* likewise; NULL leaves it to the view */
} PsLessonPoint;

/* Both end with a NULL name. The keys of a problem are points too. */
extern const PsLessonView ps_lesson_views[];
extern const PsLessonPoint ps_lesson_points[];

/* Each takes an empty name. The error offers the nearest. */
gboolean ps_lesson_check_view (const char *name, GError **error);
gboolean ps_lesson_check_point (const char *name, GError **error);
gboolean ps_lesson_check_row (const char *name, GError **error);
gboolean ps_lesson_check_scene (const char *name, GError **error);

/* The picture that is nearest to what a step points at. */
char *ps_lesson_step_suggest_picture (const PsLessonStep *step);

/* Fails unless `name` is among `known`, which ends with NULL. `what` is an attribute's name. */
gboolean ps_lesson_check_name (const char *what, const char *name, const char *const *known,
                               GError **error);
