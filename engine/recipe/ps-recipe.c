/* The table of steps: each one's name, and the shape that it makes of its operand. */

#include "config.h"

#include "engine/recipe/ps-recipe.h"

#include "engine/ps-error.h"

#include <float.h>
#include <glib/gi18n-lib.h>
#include <math.h>

/* `value` comes in as the operand, and goes out as the result. */
typedef gboolean (*ShapeFunc) (const PsProblem *problem, const PsRecipeStep *step, PsValue *value,
                               GError **error);

static char *
format_field (const PsShape *shape)
{
  GString *text = g_string_new (NULL);

  for (guint d = 0; d < shape->n_dims; d++)
    g_string_append_printf (text, "%s%" G_GUINT64_FORMAT, d > 0 ? "×" : "", shape->field[d]);

  return g_string_free (text, FALSE);
}

/* G_MAXUINT64 if that overflows. */
static guint64
count_elements (const PsShape *shape)
{
  guint64 count = shape->batch * shape->channels;

  for (guint d = 0; d < shape->n_dims; d++)
    if (!g_uint64_checked_mul (&count, count, shape->field[d]))
      return G_MAXUINT64;

  return count;
}

static gboolean
shape_pool (const PsProblem *problem, const PsRecipeStep *step, PsValue *value, GError **error)
{
  PsProblem pool;

  ps_pool_step_to_problem (problem, step, value, &pool);
  if (!ps_problem_validate (&pool, error))
    return FALSE;

  value->shape = ps_problem_output_shape (&pool);
  return TRUE;
}

static gboolean
shape_reshape (const PsProblem *problem, const PsRecipeStep *step, PsValue *value, GError **error)
{
  PsShape shape = { step->n_dims, value->shape.batch, value->shape.channels };

  for (guint d = 0; d < step->n_dims; d++)
    shape.field[d] = step->field[d];

  if (shape.n_dims > 0 && count_elements (&shape) == count_elements (&value->shape))
    {
      value->shape = shape;
      return TRUE;
    }

  g_autofree char *from = format_field (&value->shape);
  g_autofree char *to = format_field (&shape);

  ps_set_error (error, PS_ERROR_SHAPE,
                N_ ("A field of %s cannot become %s. Use sizes whose product is %llu."), from, to,
                (unsigned long long) ps_shape_count_positions (&value->shape));
  return FALSE;
}

static gboolean
shape_transpose (const PsProblem *problem, const PsRecipeStep *step, PsValue *value, GError **error)
{
  const PsShape operand = value->shape;
  gboolean is_taken[PS_MAX_DIMS] = { FALSE };

  for (guint d = 0; d < operand.n_dims; d++)
    {
      const guint32 axis = step->order[d];

      if (axis >= operand.n_dims || is_taken[axis])
        {
          ps_set_error (error, PS_ERROR_VALUE,
                        N_ ("The order must name each of the axes 0 to %u once."),
                        operand.n_dims - 1);
          return FALSE;
        }

      is_taken[axis] = TRUE;
      value->shape.field[d] = operand.field[axis];
    }

  return TRUE;
}

static gboolean
shape_pad (const PsProblem *problem, const PsRecipeStep *step, PsValue *value, GError **error)
{
  for (guint d = 0; d < step->n_dims; d++)
    {
      const gint64 lower = step->pad.lower[d];
      const gint64 upper = step->pad.upper[d];
      const gint64 size = (gint64) value->shape.field[d];

      if (size + MIN (lower, 0) + MIN (upper, 0) < 0 || size + lower + upper < 1)
        {
          ps_set_error (error, PS_ERROR_SHAPE,
                        N_ ("Axis %u has %lld elements, too few to truncate %lld. Truncate less."),
                        d, (long long) size, (long long) (-MIN (lower, 0) - MIN (upper, 0)));
          return FALSE;
        }

      value->shape.field[d] = (guint64) (size + lower + upper);
    }

  return TRUE;
}

static gboolean
shape_scale (const PsProblem *problem, const PsRecipeStep *step, PsValue *value, GError **error)
{
  if (fabs (step->factor) <= FLT_MAX)
    return TRUE;

  ps_set_error (error, PS_ERROR_VALUE,
                N_ ("The factor is beyond the range of a float. Use a smaller one."));
  return FALSE;
}

static gboolean
shape_cast (const PsProblem *problem, const PsRecipeStep *step, PsValue *value, GError **error)
{
  value->dtype = step->dtype;
  return TRUE;
}

static gboolean
shape_regroup (const PsProblem *problem, const PsRecipeStep *step, PsValue *value, GError **error)
{
  const guint64 channels = value->shape.channels;

  if (step->chans_per_group > 0 && channels % step->chans_per_group == 0)
    return TRUE;

  ps_set_error (error, PS_ERROR_SHAPE,
                N_ ("Groups of %u do not divide %llu channels. Use a divisor such as %llu."),
                step->chans_per_group, (unsigned long long) channels,
                (unsigned long long) ps_gcd (step->chans_per_group, channels));
  return FALSE;
}

static const struct
{
  const char *name;
  ShapeFunc shape;
  gboolean is_view;
  gboolean lists_axes; /* its lists have an item for each axis of its operand */
} ops[PS_N_OPS] = {
  [PS_OP_POOL] = { "pool", shape_pool, .lists_axes = TRUE },
  [PS_OP_RESHAPE] = { "reshape", shape_reshape, .is_view = TRUE },
  [PS_OP_TRANSPOSE] = { "transpose", shape_transpose, .is_view = TRUE, .lists_axes = TRUE },
  [PS_OP_PAD] = { "pad", shape_pad, .is_view = TRUE, .lists_axes = TRUE },
  [PS_OP_SCALE] = { "scale", shape_scale },
  [PS_OP_CAST] = { "cast", shape_cast },
  [PS_OP_REGROUP] = { "regroup", shape_regroup },
};

static gboolean
check_limits (const PsShape *shape, GError **error)
{
  gboolean fits = count_elements (shape) <= PS_MAX_ELEMENTS;

  for (guint d = 0; d < shape->n_dims; d++)
    fits &= shape->field[d] <= PS_MAX_SIZE;

  if (!fits)
    ps_set_error (error, PS_ERROR_LIMIT,
                  N_ ("Its result is past the limit of %llu elements, or of %d along an axis."),
                  (unsigned long long) PS_MAX_ELEMENTS, PS_MAX_SIZE);

  return fits;
}

gboolean
ps_recipe_step_shape (const PsProblem *problem, const PsRecipeStep *step, const PsValue *operand,
                      PsValue *result, GError **error)
{
  if (ops[step->op].lists_axes && step->n_dims != operand->shape.n_dims)
    {
      g_autofree char *field = format_field (&operand->shape);

      ps_set_error (error, PS_ERROR_SHAPE,
                    NN_ ("It lists %u value, but its operand has the shape %s. Give one for "
                         "each dimension.",
                         "It lists %u values, but its operand has the shape %s. Give one for "
                         "each dimension."),
                    step->n_dims, field);
      return FALSE;
    }

  *result = *operand;

  return ops[step->op].shape (problem, step, result, error) && check_limits (&result->shape, error);
}

static gboolean
check_local (const PsShapedRecipe *shaped, guint index, GError **error)
{
  const PsRecipeStep *step = &shaped->steps[index];

  if (step->op != PS_OP_POOL || !step->pool.local || (index > 0 && step[-1].op == PS_OP_POOL))
    return TRUE;

  ps_set_error (error, PS_ERROR_VALUE,
                N_ ("A local pool runs on the tiles of the pool directly before it, and "
                    "there is none. Remove “local”, or the steps in between."));
  return FALSE;
}

static gboolean
check_end (const PsProblem *problem, const PsValue *last, GError **error)
{
  const PsShape output = ps_problem_output_shape (problem);

  if (!ps_shape_equal (&last->shape, &output))
    {
      g_autofree char *got = format_field (&last->shape);
      g_autofree char *wanted = format_field (&output);

      ps_set_error (error, PS_ERROR_SHAPE,
                    N_ ("The recipe ends in the shape %s, but the layer’s output is %s."), got,
                    wanted);
      return FALSE;
    }

  if (last->dtype != problem->dtype)
    {
      ps_set_error (error, PS_ERROR_SHAPE,
                    N_ ("The recipe ends in the type %s, but the layer’s is %s. Add a cast."),
                    ps_dtype_to_string (last->dtype), ps_dtype_to_string (problem->dtype));
      return FALSE;
    }

  return TRUE;
}

void
ps_recipe_prefix_error (GError **error, guint index, PsOp op)
{
  /* Translators: this goes in front of a message. %s is a keyword such as "pool". */
  ps_prefix_error (error, N_ ("Step %u (%s): "), index + 1, ops[op].name);
}

gboolean
ps_recipe_shape (const PsProblem *problem, PsShapedRecipe *shaped, guint *culprit, GError **error)
{
  const PsRecipe *recipe = &problem->recipe;
  PsValue *values = shaped->values;

  values[0] = (PsValue){ ps_problem_input_shape (problem), problem->dtype };
  shaped->n_steps = MAX (recipe->n_steps, 1);

  if (recipe->n_steps == 0)
    {
      shaped->steps[0] = ps_pool_step_from_problem (problem);
      values[1] = (PsValue){ ps_problem_output_shape (problem), problem->dtype };
    }

  for (guint i = 0; i < recipe->n_steps; i++)
    {
      shaped->steps[i] = recipe->steps[i];

      if (!ps_recipe_step_shape (problem, &recipe->steps[i], &values[i], &values[i + 1], error)
          || !check_local (shaped, i, error)
          || (i + 1 == recipe->n_steps && !check_end (problem, &values[i + 1], error)))
        {
          ps_recipe_prefix_error (error, i, recipe->steps[i].op);
          if (culprit != NULL)
            *culprit = i;
          return FALSE;
        }
    }

  return TRUE;
}

guint
ps_recipe_count_fused (const PsRecipeStep *steps, guint n_steps, guint step, PsPassId pass)
{
  guint count = 1;

  /* `local` joins a pool to the one before it. */
  for (guint i = pass == PS_PASS_FWD ? step + 1 : step;
       i < n_steps && steps[i].op == PS_OP_POOL && steps[i].pool.local;
       i = pass == PS_PASS_FWD ? i + 1 : i - 1)
    count++;

  return count;
}

float
ps_recipe_pad_value (const PsProblem *problem, PsDType dtype)
{
  if (problem->type != PS_POOL_MAX)
    return 0;

  return dtype == PS_DTYPE_HALF ? -65504.0F : -INFINITY;
}

gboolean
ps_op_is_view (PsOp op)
{
  return ops[op].is_view;
}

const char *
ps_op_to_string (PsOp op)
{
  return ops[op].name;
}
