/* A problem in each of its forms: as a recipe, as scheduled passes, and as a program. A plan is
 * immutable and reference counted, so threads can share it. */

#pragma once

#include "engine/program/ps-program.h"
#include "engine/recipe/ps-recipe.h"
#include "engine/schedule/ps-pass.h"

typedef struct
{
  PsProblem problem;
  PsPhase phase;
  PsShape input_shape;
  PsShape output_shape;
  guint64 n_empty_windows; /* output positions of one channel whose window is all padding */
  PsShapedRecipe recipe;
  PsPass passes[PS_N_PASSES];
  PsProgram program;
} PsPlan;

/* Validates the problem and its recipe first. Takes time in tiles and transfers, not in elements.
 */
PsPlan *ps_plan_new (const PsProblem *problem, PsPhase phase, GCancellable *cancellable,
                     GError **error);
/* The same, and tells which step of the recipe an error is about; PS_NONE if none. */
PsPlan *ps_plan_new_with_culprit (const PsProblem *problem, PsPhase phase, guint *culprit,
                                  GCancellable *cancellable, GError **error);
PsPlan *ps_plan_ref (const PsPlan *plan);
void ps_plan_unref (PsPlan *plan);

/* The first of that role, which is the only one without a recipe. NULL if no requested pass has
 * one. */
const PsStage *ps_plan_find_stage (const PsPlan *plan, PsRole role);

const PsShape *ps_plan_get_tensor_shape (const PsPlan *plan, PsTensorId tensor);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (PsPlan, ps_plan_unref)
