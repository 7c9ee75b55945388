/* One step of a lesson: its text, its task and the response. It loads the step's problem into the
 * session and points at part of the window.
 *
 * Signals:
 *   answered (PsOutcome, answer)   the task is solved or given away, or an answer was wrong
 *   displaced (resumes)            the session holds another layer: it has just been opened, or
 *                                  else the panel has, and the step should resume with its own */

#pragma once

#include "app/lessons/ps-lesson-attempt.h"
#include "app/ui/session/ps-session.h"

#include <adwaita.h>

#define PS_TYPE_LESSON_PAGE (ps_lesson_page_get_type ())
G_DECLARE_FINAL_TYPE (PsLessonPage, ps_lesson_page, PS, LESSON_PAGE, AdwBin)

/* Replaces the session's problem without asking. */
void ps_lesson_page_start (PsLessonPage *self, PsSession *session, const PsLessonAttempt *attempt);
void ps_lesson_page_stop (PsLessonPage *self);

/* NULL between steps. */
const PsLessonAttempt *ps_lesson_page_get_attempt (PsLessonPage *self);

/* Sets the task beside the text, for a page that lies under a picture. */
void ps_lesson_page_set_wide (PsLessonPage *self, gboolean is_wide);

void ps_lesson_page_give_away (PsLessonPage *self);
/* Also if the step has no task. */
gboolean ps_lesson_page_is_done (PsLessonPage *self);
