/* Recipes as people write them, a step a line:
 *
 *     pool 1x13 pad 0x6
 *     pool 13x1 pad 6x0 local
 *
 * docs/file-formats.md has the grammar. Nothing here depends on the locale. */

#pragma once

#include "engine/problem/ps-steps.h"

#define PS_MAX_RECIPE_TEXT_BYTES (64 << 10)

/* Lines count from 1. */
typedef struct
{
  guint of_step[PS_MAX_RECIPE_STEPS]; /* by the index that ps_recipe_shape() blames */
  guint of_error;                     /* if parsing fails */
} PsRecipeLines;

/* Reads the recipe of a problem whose field has `n_dims` dimensions. Text without steps gives no
 * recipe. Whether the steps fit together is for ps_recipe_shape() to say. On failure `recipe` is
 * unchanged. `lines` may be NULL; then an error in text of several lines starts with its line. */
gboolean ps_recipe_parse (const char *text, guint n_dims, PsRecipe *recipe, PsRecipeLines *lines,
                          GError **error);

/* What ps_recipe_parse() reads back. `separator`, "\n" or "; ", goes between the steps. */
char *ps_recipe_to_text (const PsRecipe *recipe, const char *separator);
char *ps_recipe_step_to_text (const PsRecipeStep *step);
