/* One step of a lesson: its text, its task and the response. It loads the step's problem into the
 * session, points at part of the window, and emits `done` when the task is solved or given away. */

#pragma once

#include "app/lessons/ps-lesson.h"
#include "app/ui/session/ps-session.h"

#include <adwaita.h>

#define PS_TYPE_LESSON_PAGE (ps_lesson_page_get_type ())
G_DECLARE_FINAL_TYPE (PsLessonPage, ps_lesson_page, PS, LESSON_PAGE, AdwBin)

/* Replaces the session's problem without asking. */
void ps_lesson_page_start (PsLessonPage *self, PsSession *session, const PsLesson *lesson,
                           guint step);
void ps_lesson_page_stop (PsLessonPage *self);

void ps_lesson_page_give_away (PsLessonPage *self);
gboolean ps_lesson_page_is_done (PsLessonPage *self);
