/* The side panel that lists the lessons and leads through one. It drives its window through
 * the window's actions, and has its own: lesson.next, lesson.previous, lesson.show, lesson.restart
 * and lesson.list.
 *
 * Before it replaces the user's problem it emits `discard-requested`. It emits `step-changed` when
 * a step starts, is done, or gives way to the list. */

#pragma once

#include "app/lessons/ps-lesson-attempt.h"
#include "app/ui/session/ps-session.h"

#include <adwaita.h>

#define PS_TYPE_LESSON_PANEL (ps_lesson_panel_get_type ())
G_DECLARE_FINAL_TYPE (PsLessonPanel, ps_lesson_panel, PS, LESSON_PANEL, AdwBin)

/* The settings keep the reader's progress. */
GtkWidget *ps_lesson_panel_new (PsSession *session, GSettings *settings);

/* Starts a lesson from a file, and lists it from then on. */
void ps_lesson_panel_open (PsLessonPanel *self, const PsLesson *lesson);

/* The answer to `discard-requested`, once no unsaved edit would be lost. */
void ps_lesson_panel_proceed (PsLessonPanel *self);

/* Lays a step out to lie under a picture: in two columns, above a single bar. */
void ps_lesson_panel_set_wide (PsLessonPanel *self, gboolean is_wide);

/* NULL while it shows the list. */
const PsLessonAttempt *ps_lesson_panel_get_attempt (PsLessonPanel *self);
gboolean ps_lesson_panel_is_done (PsLessonPanel *self);

/* As a text file to hand in. On failure a dialog says why. NULL does nothing. */
void ps_lesson_panel_save_progress_to (PsLessonPanel *self, const char *path);
