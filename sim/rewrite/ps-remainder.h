/* Two pools of one tensor can share work if the larger window is made of smaller ones: a maximum of
 * 9 is a maximum of 5 over maxima of 5, and an average of 30 is one of 3 over averages of 10. */

#pragma once

#include "engine/problem/ps-problem.h"

/* The pool that would take the output of `source` to that of `layer`. FALSE if their windows do not
 * line up. Whether it gives the right values is for the proof to say. */
gboolean ps_remainder_find (const PsProblem *source, const PsProblem *layer, PsRecipeStep *step);
