/* A recipe with the shape and type of every value between its steps. Value i is the operand of step
 * i, so value 0 is the layer's input and the last is its output. Messages count steps from 1. */

#pragma once

#include "engine/problem/ps-problem.h"

typedef struct
{
  guint n_steps; /* at least 1: a problem without a recipe has the one pool that PopLibs runs */
  PsRecipeStep steps[PS_MAX_RECIPE_STEPS];
  PsValue values[PS_MAX_RECIPE_STEPS + 1];
} PsShapedRecipe;

/* Takes a valid problem. Fails if a step does not fit its operand, or if the last value is not of
 * the layer's shape and type; `culprit`, which may be NULL, is then the step's index. Whether the
 * recipe computes the layer is for the proof to say. */
gboolean ps_recipe_shape (const PsProblem *problem, PsShapedRecipe *shaped, guint *culprit,
                          GError **error);

/* The result of one step. Fails as above, without the step's number. */
gboolean ps_recipe_step_shape (const PsProblem *problem, const PsRecipeStep *step,
                               const PsValue *operand, PsValue *result, GError **error);

/* Puts a step's number in front of an error about it. */
void ps_recipe_prefix_error (GError **error, guint index, PsOp op);

/* A pool step as a layer of its own, with what it inherits filled in and no name or recipe. Its
 * channel groups are still the problem's, and say nothing about its operand. */
void ps_pool_step_to_problem (const PsProblem *problem, const PsRecipeStep *step,
                              const PsValue *operand, PsProblem *pool);

/* The one pool that a problem is when its recipe is left out, pins included. */
PsRecipeStep ps_pool_step_from_problem (const PsProblem *problem);

/* How many steps share an exchange with `step`, itself included, going on from it in the order in
 * which a pass runs them. 1 for a step that is no pool. */
guint ps_recipe_count_fused (const PsRecipeStep *steps, guint n_steps, guint step, PsPassId pass);

/* What `pad` joins to an operand of that type: 0, or in a max problem what MaxPooling starts at. */
float ps_recipe_pad_value (const PsProblem *problem, PsDType dtype);

/* What must change before PopLibs can run a step. Stock PopLibs runs one with none. */
typedef enum
{
  PS_PATCH_PIN = 1 << 0,
  PS_PATCH_DILATION = 1 << 1,
  PS_PATCH_INCLUDE_PAD = 1 << 2,
  PS_PATCH_DIRECT_GRADIENT = 1 << 3,
  PS_PATCH_LOCAL = 1 << 4,
  PS_PATCH_REGROUP = 1 << 5,
} PsPatches;

PsPatches ps_recipe_step_get_patches (const PsRecipeStep *step);

/* Whether a step only renames its operand's elements, and so moves no data itself. */
gboolean ps_op_is_view (PsOp op);
const char *ps_op_to_string (PsOp op);
