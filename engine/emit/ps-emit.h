/* Takes a recipe through the scheduler, step by step, and emits the program. The two alternate
 * because each pool is scheduled on the layout that the steps before it really left. */

#pragma once

#include "engine/program/ps-program.h"
#include "engine/recipe/ps-recipe.h"
#include "engine/schedule/ps-pass.h"

/* Fills in the passes' routes and stages, and the program. Both must be cleared afterwards, even on
 * failure; `culprit` is then the step that failed. The forward pass is always emitted. */
gboolean ps_emit_recipe (const PsProblem *problem, const PsShapedRecipe *recipe, gboolean backward,
                         PsPass passes[PS_N_PASSES], PsProgram *program, guint *culprit,
                         GCancellable *cancellable, GError **error);
