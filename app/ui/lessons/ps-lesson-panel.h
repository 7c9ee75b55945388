/* The side panel that lists the lessons and leads through one. It drives its window through
 * the window's actions. Before it replaces the user's problem it emits `discard-requested`. */

#pragma once

#include "app/ui/session/ps-session.h"

#include <adwaita.h>

#define PS_TYPE_LESSON_PANEL (ps_lesson_panel_get_type ())
G_DECLARE_FINAL_TYPE (PsLessonPanel, ps_lesson_panel, PS, LESSON_PANEL, AdwBin)

GtkWidget *ps_lesson_panel_new (PsSession *session);

/* The answer to `discard-requested`, once no unsaved edit would be lost. */
void ps_lesson_panel_proceed (PsLessonPanel *self);
