/* The keys of a recipe's steps. The JSON and the text form both go through this table, so each
 * accepts the same values. */

#pragma once

#include "engine/problem/ps-problem-keys.h"

/* In the order in which they are written. A step's first key is what follows its name in text. */
typedef enum
{
  PS_STEP_KEY_KERNEL,
  PS_STEP_KEY_POOLING_TYPE,
  PS_STEP_KEY_STRIDE,
  PS_STEP_KEY_POOL_LOWER,
  PS_STEP_KEY_POOL_UPPER,
  PS_STEP_KEY_DILATION,
  PS_STEP_KEY_CEIL_MODE,
  PS_STEP_KEY_COUNT_INCLUDE_PAD,
  PS_STEP_KEY_LOCAL,
  PS_STEP_KEY_DIRECT_GRADIENT,
  PS_STEP_KEY_OPTION, /* plus a PsOption */
  PS_STEP_KEY_FIELD = PS_STEP_KEY_OPTION + PS_N_OPTIONS,
  PS_STEP_KEY_ORDER,
  PS_STEP_KEY_PAD_LOWER,
  PS_STEP_KEY_PAD_UPPER,
  PS_STEP_KEY_FACTOR,
  PS_STEP_KEY_DTYPE,
  PS_STEP_KEY_GROUP,
  PS_N_STEP_KEYS,
} PsStepKey;

typedef struct
{
  PsOp op;
  const char *word;  /* in text; NULL for an upper padding, which follows the lower after a "/" */
  PsKey like;        /* the key of a problem that takes the same values */
  gboolean required; /* otherwise ps_step_default() has its value */
  PsKeyInfo info;    /* its name and section in JSON, its kind and its range */
} PsStepKeyInfo;

/* The value of a pool's type or option that it takes from the problem. */
#define PS_STEP_INHERITED (-1)

PsStepKeyInfo ps_step_key_get_info (PsStepKey key);

/* A step whose operand has `n_dims` dimensions, with nothing set. */
PsRecipeStep ps_step_default (PsOp op, guint n_dims);

/* A choice by its number, a boolean as 0 or 1. A key that is not a shape ignores `dim`. */
double ps_step_get_number (const PsRecipeStep *step, PsStepKey key, guint dim);
gboolean ps_step_is_default (const PsRecipeStep *step, PsStepKey key);

/* Sets a key from a list, or from one number that stands for every dimension if `is_list` is FALSE.
 * A reshape takes its dimensions from what it is given. Errors call the key `label`. */
gboolean ps_step_set_numbers (PsRecipeStep *step, PsStepKey key, const char *label,
                              const double *values, guint n_values, gboolean is_list,
                              GError **error);

/* Whether a list has one value for each of the step's dimensions. */
gboolean ps_step_check_length (const PsRecipeStep *step, const char *label, guint n_values,
                               GError **error);

/* Adds the default step that `op` names to a recipe whose input has `n_dims` dimensions. Its lists
 * are as long as the reshapes before it require. Errors start with the step's number. */
PsRecipeStep *ps_recipe_add_step (PsRecipe *recipe, const char *op, guint n_dims, GError **error);
