/* A step that is a view, as a lens on its operand's layout. */

#pragma once

#include "engine/layout/ps-lens.h"
#include "engine/problem/ps-steps.h"

/* In the backward pass, of the step's gradient: it undoes the view, so it truncates what was padded
 * and pads what was truncated. `result` is the shape that the lens shows. */
PsLayout *ps_view_step_new_lens (const PsRecipeStep *step, PsPassId pass, const PsLayout *base,
                                 const PsShape *result);

/* Whether it changes the row-major order of the elements. Axes of one element do not count. */
gboolean ps_view_step_reorders (const PsRecipeStep *step, const PsShape *operand);
