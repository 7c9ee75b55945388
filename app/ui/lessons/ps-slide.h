/* A lesson's step as one large picture of the live plan, with a control for each key that its task
 * leaves free. A click selects as in any view, or pins a candidate if the task allows that. */

#pragma once

#include "app/lessons/ps-lesson-attempt.h"
#include "app/ui/widgets/ps-view.h"

#define PS_TYPE_SLIDE (ps_slide_get_type ())
G_DECLARE_FINAL_TYPE (PsSlide, ps_slide, PS, SLIDE, PsView)

/* NULL shows nothing. */
void ps_slide_set_attempt (PsSlide *self, const PsLessonAttempt *attempt);
