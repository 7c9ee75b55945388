#include "config.h"

#include "engine/recipe/ps-step-keys.h"

#include "engine/ps-error.h"
#include "engine/ps-text.h"
#include "engine/recipe/ps-recipe.h"

#include <float.h>
#include <glib/gi18n-lib.h>

#define OPTION(option) [PS_STEP_KEY_OPTION + (option)]

/* A row says only how its `info` differs from that of the key that it is like. */
static const PsStepKeyInfo keys[PS_N_STEP_KEYS] = {
  [PS_STEP_KEY_KERNEL] = { PS_OP_POOL, "kernel", PS_KEY_KERNEL },
  [PS_STEP_KEY_POOLING_TYPE] = { PS_OP_POOL, "type", PS_KEY_POOLING_TYPE },
  [PS_STEP_KEY_STRIDE] = { PS_OP_POOL, "stride", PS_KEY_STRIDE },
  [PS_STEP_KEY_POOL_LOWER] = { PS_OP_POOL, "pad", PS_KEY_PAD_LOWER },
  [PS_STEP_KEY_POOL_UPPER] = { PS_OP_POOL, NULL, PS_KEY_PAD_UPPER },
  [PS_STEP_KEY_DILATION] = { PS_OP_POOL, "dilation", PS_KEY_DILATION },
  [PS_STEP_KEY_CEIL_MODE] = { PS_OP_POOL, "ceil", PS_KEY_CEIL_MODE },
  [PS_STEP_KEY_COUNT_INCLUDE_PAD] = { PS_OP_POOL, "include-pad", PS_KEY_COUNT_INCLUDE_PAD },
  [PS_STEP_KEY_LOCAL] = { PS_OP_POOL, "local", PS_KEY_CEIL_MODE, .info.name = "local" },
  [PS_STEP_KEY_DIRECT_GRADIENT] = { PS_OP_POOL, "direct-gradient", PS_KEY_CEIL_MODE,
                                    .info.name = "directGradient" },
  OPTION (PS_OPTION_INTROSPECTIVE_MAPPING) = { PS_OP_POOL, "introspection",
                                               PS_KEY_INTROSPECTIVE_MAPPING },
  OPTION (PS_OPTION_OPTIMIZE_FOR_SPEED) = { PS_OP_POOL, "optimize-for-speed",
                                            PS_KEY_OPTIMIZE_FOR_SPEED },
  OPTION (PS_OPTION_FLOAT_PARTIALS) = { PS_OP_POOL, "float-partials", PS_KEY_FLOAT_PARTIALS },
  OPTION (PS_OPTION_SCALED_GRADIENT) = { PS_OP_POOL, "scaled-gradient", PS_KEY_SCALED_GRADIENT },
  [PS_STEP_KEY_FIELD] = { PS_OP_RESHAPE, "shape", PS_KEY_FIELD, TRUE, { "fieldShape" } },
  [PS_STEP_KEY_ORDER] = { PS_OP_TRANSPOSE,
                          "order",
                          PS_KEY_FIELD,
                          TRUE,
                          { "order", "", PS_KEY_KIND_SHAPE, 0, PS_MAX_DIMS - 1 } },
  [PS_STEP_KEY_PAD_LOWER] = { PS_OP_PAD, "padding", PS_KEY_PAD_LOWER, .info.name = "lower" },
  [PS_STEP_KEY_PAD_UPPER] = { PS_OP_PAD, NULL, PS_KEY_PAD_UPPER, .info.name = "upper" },
  [PS_STEP_KEY_FACTOR] = { PS_OP_SCALE,
                           "factor",
                           PS_KEY_BATCH,
                           TRUE,
                           { "factor", "", PS_KEY_KIND_REAL, -FLT_MAX, FLT_MAX } },
  [PS_STEP_KEY_DTYPE] = { PS_OP_CAST, "type", PS_KEY_DTYPE, TRUE },
  [PS_STEP_KEY_GROUP] = { PS_OP_REGROUP, "group", PS_KEY_BATCH, TRUE, { "chansPerGroup" } },
};

PsStepKeyInfo
ps_step_key_get_info (PsStepKey key)
{
  PsStepKeyInfo row = keys[key];

  if (row.info.section == NULL)
    row.info = ps_key_get_info (row.like);
  if (keys[key].info.name != NULL)
    row.info.name = keys[key].info.name;

  return row;
}

PsRecipeStep
ps_step_default (PsOp op, guint n_dims)
{
  PsRecipeStep step = { op };

  for (PsStepKey key = 0; key < PS_N_STEP_KEYS; key++)
    if (keys[key].op == op && ps_step_key_get_info (key).info.kind == PS_KEY_KIND_SHAPE)
      step.n_dims = n_dims;

  return op == PS_OP_POOL ? ps_pool_step_default (n_dims) : step;
}

double
ps_step_get_number (const PsRecipeStep *step, PsStepKey key, guint dim)
{
  const PsPoolStep *pool = &step->pool;

  g_assert (keys[key].op == step->op);

  switch (key)
    {
    case PS_STEP_KEY_KERNEL:
      return pool->axes[dim].kernel;
    case PS_STEP_KEY_POOLING_TYPE:
      return pool->has_type ? (double) pool->type : PS_STEP_INHERITED;
    case PS_STEP_KEY_STRIDE:
      return pool->axes[dim].stride;
    case PS_STEP_KEY_POOL_LOWER:
      return pool->axes[dim].pad_lower;
    case PS_STEP_KEY_POOL_UPPER:
      return pool->axes[dim].pad_upper;
    case PS_STEP_KEY_DILATION:
      return pool->axes[dim].dilation;
    case PS_STEP_KEY_CEIL_MODE:
      return pool->ceil_mode;
    case PS_STEP_KEY_COUNT_INCLUDE_PAD:
      return pool->count_include_pad;
    case PS_STEP_KEY_LOCAL:
      return pool->local;
    case PS_STEP_KEY_DIRECT_GRADIENT:
      return pool->direct_gradient;
    case PS_STEP_KEY_FIELD:
      return step->field[dim];
    case PS_STEP_KEY_ORDER:
      return step->order[dim];
    case PS_STEP_KEY_PAD_LOWER:
      return step->pad.lower[dim];
    case PS_STEP_KEY_PAD_UPPER:
      return step->pad.upper[dim];
    case PS_STEP_KEY_FACTOR:
      return step->factor;
    case PS_STEP_KEY_DTYPE:
      return step->dtype;
    case PS_STEP_KEY_GROUP:
      return step->chans_per_group;
    default:
      return pool->options[key - PS_STEP_KEY_OPTION] == PS_SETTING_INHERITED
                 ? PS_STEP_INHERITED
                 : pool->options[key - PS_STEP_KEY_OPTION] == PS_SETTING_ON;
    }
}

static void
store (PsRecipeStep *step, PsStepKey key, guint dim, double value)
{
  PsPoolStep *pool = &step->pool;

  switch (key)
    {
    case PS_STEP_KEY_KERNEL:
      pool->axes[dim].kernel = (guint32) value;
      break;
    case PS_STEP_KEY_POOLING_TYPE:
      pool->has_type = TRUE;
      pool->type = (PsPoolType) value;
      break;
    case PS_STEP_KEY_STRIDE:
      pool->axes[dim].stride = (guint32) value;
      break;
    case PS_STEP_KEY_POOL_LOWER:
      pool->axes[dim].pad_lower = (gint32) value;
      break;
    case PS_STEP_KEY_POOL_UPPER:
      pool->axes[dim].pad_upper = (gint32) value;
      break;
    case PS_STEP_KEY_DILATION:
      pool->axes[dim].dilation = (guint32) value;
      break;
    case PS_STEP_KEY_CEIL_MODE:
      pool->ceil_mode = value != 0;
      break;
    case PS_STEP_KEY_COUNT_INCLUDE_PAD:
      pool->count_include_pad = value != 0;
      break;
    case PS_STEP_KEY_LOCAL:
      pool->local = value != 0;
      break;
    case PS_STEP_KEY_DIRECT_GRADIENT:
      pool->direct_gradient = value != 0;
      break;
    case PS_STEP_KEY_FIELD:
      step->field[dim] = (guint32) value;
      break;
    case PS_STEP_KEY_ORDER:
      step->order[dim] = (guint32) value;
      break;
    case PS_STEP_KEY_PAD_LOWER:
      step->pad.lower[dim] = (gint32) value;
      break;
    case PS_STEP_KEY_PAD_UPPER:
      step->pad.upper[dim] = (gint32) value;
      break;
    case PS_STEP_KEY_FACTOR:
      step->factor = value;
      break;
    case PS_STEP_KEY_DTYPE:
      step->dtype = (PsDType) value;
      break;
    case PS_STEP_KEY_GROUP:
      step->chans_per_group = (guint32) value;
      break;
    default:
      pool->options[key - PS_STEP_KEY_OPTION] = value != 0 ? PS_SETTING_ON : PS_SETTING_OFF;
    }
}

gboolean
ps_step_is_default (const PsRecipeStep *step, PsStepKey key)
{
  const PsRecipeStep defaults = ps_step_default (step->op, step->n_dims);

  for (guint d = 0; d < MAX (step->n_dims, 1); d++)
    if (ps_step_get_number (step, key, d) != ps_step_get_number (&defaults, key, d))
      return FALSE;

  return TRUE;
}

gboolean
ps_step_set_numbers (PsRecipeStep *step, PsStepKey key, const char *label, const double *values,
                     guint n_values, gboolean is_list, GError **error)
{
  PsKeyInfo info = ps_step_key_get_info (key).info;

  info.name = label;
  if (key == PS_STEP_KEY_FIELD)
    {
      if (!ps_key_info_check_length (&info, n_values, error))
        return FALSE;
      step->n_dims = n_values;
    }

  if (is_list && !ps_step_check_length (step, label, n_values, error))
    return FALSE;

  for (guint d = 0; d < MAX (step->n_dims, 1); d++)
    {
      const double value = values[is_list ? d : 0];

      if (!ps_key_info_check_number (&info, is_list ? (int) d : PS_ALL_DIMS, value, error))
        return FALSE;
      store (step, key, d, value);
    }

  return TRUE;
}

gboolean
ps_step_check_length (const PsRecipeStep *step, const char *label, guint n_values, GError **error)
{
  if (n_values == step->n_dims)
    return TRUE;

  ps_set_error (error, PS_ERROR_SHAPE,
                NN_ ("%s lists %u value, but the shape before this step lists %u. Give one for "
                     "each dimension, or a single number for all.",
                     "%s lists %u values, but the shape before this step lists %u. Give one "
                     "for each dimension, or a single number for all."),
                label, n_values, step->n_dims);

  return FALSE;
}

PsRecipeStep *
ps_recipe_add_step (PsRecipe *recipe, const char *op, guint n_dims, GError **error)
{
  const char *names[PS_N_OPS + 1] = { NULL };

  if (recipe->n_steps == PS_MAX_RECIPE_STEPS)
    {
      ps_set_error (error, PS_ERROR_LIMIT,
                    N_ ("Step %u is past the limit of %d steps in a recipe."), recipe->n_steps + 1,
                    PS_MAX_RECIPE_STEPS);
      return NULL;
    }

  for (guint i = 0; i < recipe->n_steps; i++)
    if (recipe->steps[i].op == PS_OP_RESHAPE)
      n_dims = recipe->steps[i].n_dims;

  for (PsOp known = 0; known < PS_N_OPS; known++)
    {
      names[known] = ps_op_to_string (known);
      if (g_ascii_strcasecmp (op, names[known]) == 0)
        {
          recipe->steps[recipe->n_steps] = ps_step_default (known, n_dims);
          return &recipe->steps[recipe->n_steps++];
        }
    }

  g_autofree char *excerpt = ps_text_excerpt (op);
  g_autofree char *choices = g_strjoinv (", ", (GStrv) names);

  ps_set_error (error, PS_ERROR_VALUE, N_ ("Step %u is “%s”. Use one of: %s."), recipe->n_steps + 1,
                excerpt, choices);

  return NULL;
}
