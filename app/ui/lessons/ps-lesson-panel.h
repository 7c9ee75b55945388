/* The side panel that lists the lessons and leads through one. It must be inside a PsWindow. */

#pragma once

#include "app/ui/ps-session.h"

#include <adwaita.h>

#define PS_TYPE_LESSON_PANEL (ps_lesson_panel_get_type ())
G_DECLARE_FINAL_TYPE (PsLessonPanel, ps_lesson_panel, PS, LESSON_PANEL, AdwBin)

GtkWidget *ps_lesson_panel_new (PsSession *session);
