/* A random recipe starts as the layer's one pool. Rewrites that an optimiser might try then split
 * its steps, whether or not they hold for this layer, and some recipes get a slip besides. */

#include "tests/support/ps-test-recipes.h"

#include "engine/recipe/ps-recipe.h"

#include <string.h>

static gint32
between (gint32 low, gint32 high)
{
  return g_test_rand_int_range (low, high + 1);
}

static gboolean
one_in (gint32 n)
{
  return between (1, n) == 1;
}

static PsRecipeStep *
insert_step (PsRecipe *recipe, guint index, PsOp op, guint n_dims)
{
  PsRecipeStep *step = &recipe->steps[index];

  g_assert_cmpuint (recipe->n_steps, <, PS_MAX_RECIPE_STEPS);
  memmove (step + 1, step, (recipe->n_steps++ - index) * sizeof *step);
  memset (step, 0, sizeof *step);
  if (op == PS_OP_POOL)
    *step = ps_pool_step_default (n_dims);
  step->op = op;
  step->n_dims = n_dims;

  return step;
}

PsRecipeStep *
ps_test_add_step (PsProblem *problem, PsOp op, guint n_dims)
{
  return insert_step (&problem->recipe, problem->recipe.n_steps, op, n_dims);
}

PsRecipeStep *
ps_test_add_pool (PsProblem *problem, guint32 height, guint32 width, gint32 pad_height,
                  gint32 pad_width)
{
  PsRecipeStep *step = ps_test_add_step (problem, PS_OP_POOL, 2);

  step->pool.axes[0] = (PsWindowAxis){ height, 1, 1, pad_height, pad_height };
  step->pool.axes[1] = (PsWindowAxis){ width, 1, 1, pad_width, pad_width };

  return step;
}

/* The pool to rewrite, and one of its axes. */
typedef struct
{
  PsProblem *problem;
  guint index;
  guint axis;
  PsRecipeStep pool;
  PsValue operand;
  PsValue result;
} Site;

static PsRecipeStep *
site_get_step (const Site *site)
{
  return &site->problem->recipe.steps[site->index];
}

static PsRecipeStep *
insert_before (Site *site, PsOp op, guint n_dims)
{
  return insert_step (&site->problem->recipe, site->index++, op, n_dims);
}

static PsRecipeStep *
insert_after (const Site *site, PsOp op, guint n_dims)
{
  return insert_step (&site->problem->recipe, site->index + 1, op, n_dims);
}

/* Leaves `first` on the site's axis, and pools that axis again with `second`. */
static void
split_axis (const Site *site, PsWindowAxis first, PsWindowAxis second)
{
  PsRecipeStep *next = insert_after (site, PS_OP_POOL, site->pool.n_dims);

  *next = site->pool;
  for (guint d = 0; d < next->n_dims; d++)
    next->pool.axes[d] = d == site->axis ? second : PS_POINTWISE_AXIS;
  site_get_step (site)->pool.axes[site->axis] = first;
}

static void
separate (Site *site)
{
  split_axis (site, PS_POINTWISE_AXIS, site->pool.pool.axes[site->axis]);
}

static void
cascade (Site *site)
{
  const PsWindowAxis axis = site->pool.pool.axes[site->axis];
  const guint32 kernel = (guint32) between (1, (gint32) axis.kernel);
  const gint32 lower = one_in (2) ? axis.pad_lower / 2 : axis.pad_lower;
  const gint32 upper = one_in (2) ? axis.pad_upper / 2 : axis.pad_upper;

  split_axis (site, (PsWindowAxis){ kernel, 1, axis.dilation, lower, upper },
              (PsWindowAxis){ axis.kernel - kernel + 1, axis.stride, axis.dilation,
                              axis.pad_lower - lower, axis.pad_upper - upper });
}

static void
make_blocks (Site *site)
{
  const PsWindowAxis axis = site->pool.pool.axes[site->axis];
  const guint32 block = axis.kernel % 2 == 0 ? 2 : 3;
  const guint32 stride = axis.stride % block == 0 ? block : 1;

  split_axis (site, (PsWindowAxis){ block, stride, 1, axis.pad_lower, axis.pad_upper },
              (PsWindowAxis){ MAX (axis.kernel / block, 1), axis.stride / stride, block / stride });
}

static void
set_field (PsRecipeStep *reshape, const PsShape *shape)
{
  reshape->n_dims = shape->n_dims;
  for (guint d = 0; d < shape->n_dims; d++)
    reshape->field[d] = (guint32) shape->field[d];
}

/* A dilated axis as [n / dilation, dilation], which for no dilation adds an axis of size 1. */
static void
fold_axis (Site *site)
{
  const PsWindowAxis axis = site->pool.pool.axes[site->axis];
  const gint32 width = (gint32) axis.dilation;
  PsRecipeStep *pool = site_get_step (site);
  PsShape folded = site->operand.shape;

  if (folded.n_dims == PS_MAX_DIMS)
    return;

  for (guint d = folded.n_dims++; d > site->axis; d--)
    {
      folded.field[d] = folded.field[d - 1];
      pool->pool.axes[d] = pool->pool.axes[d - 1];
    }
  folded.field[site->axis] /= axis.dilation;
  folded.field[site->axis + 1] = axis.dilation;
  pool->n_dims++;
  pool->pool.axes[site->axis] =
      (PsWindowAxis){ axis.kernel, axis.stride, 1, axis.pad_lower / width, axis.pad_upper / width };
  pool->pool.axes[site->axis + 1] = PS_POINTWISE_AXIS;

  set_field (insert_before (site, PS_OP_RESHAPE, 0), &folded);
  set_field (insert_after (site, PS_OP_RESHAPE, 0), &site->result.shape);
}

/* The whole field as one line, pooled as the first axis is. */
static void
flatten (Site *site)
{
  const PsShape line = { 1, .field = { ps_shape_count_positions (&site->operand.shape) } };
  const gint32 pitch = (gint32) (line.field[0] / site->operand.shape.field[0]);
  PsRecipeStep *pool = site_get_step (site);
  PsWindowAxis *axis = &pool->pool.axes[0];

  *axis = (PsWindowAxis){ axis->kernel, axis->stride, axis->dilation * (guint32) pitch,
                          axis->pad_lower * pitch, axis->pad_upper * pitch };
  while (pool->n_dims > 1)
    pool->pool.axes[--pool->n_dims] = PS_POINTWISE_AXIS;

  set_field (insert_before (site, PS_OP_RESHAPE, 0), &line);
  set_field (insert_after (site, PS_OP_RESHAPE, 0), &site->result.shape);
}

static void
set_swap (PsRecipeStep *transpose, guint axis)
{
  for (guint d = 0; d < transpose->n_dims; d++)
    transpose->order[d] = d == 0 ? axis : d == axis ? 0 : d;
}

static void
orient (Site *site)
{
  PsWindowAxis *axes = site_get_step (site)->pool.axes;

  axes[0] = site->pool.pool.axes[site->axis];
  axes[site->axis] = site->pool.pool.axes[0];
  set_swap (insert_before (site, PS_OP_TRANSPOSE, site->pool.n_dims), site->axis);
  if (one_in (6))
    set_field (insert_after (site, PS_OP_RESHAPE, 0), &site->result.shape);
  else
    set_swap (insert_after (site, PS_OP_TRANSPOSE, site->pool.n_dims), site->axis);
}

static void
pad_apart (Site *site)
{
  PsRecipeStep *pad = insert_before (site, PS_OP_PAD, site->pool.n_dims);
  PsWindowAxis *axis = &site_get_step (site)->pool.axes[site->axis];

  pad->pad.lower[site->axis] = one_in (4) ? between (-1, 2) : axis->pad_lower;
  pad->pad.upper[site->axis] = one_in (4) ? between (-1, 2) : axis->pad_upper;
  axis->pad_lower -= pad->pad.lower[site->axis];
  axis->pad_upper -= pad->pad.upper[site->axis];
}

static void
scale_around (Site *site)
{
  const double factor = one_in (5) ? -1 : one_in (2) ? 0.5 : 4;

  insert_before (site, PS_OP_SCALE, 0)->factor = factor;
  insert_after (site, PS_OP_SCALE, 0)->factor = one_in (8) ? between (0, 1) : 1 / factor;
}

static void
change_type (Site *site)
{
  PsPoolStep *pool = &site_get_step (site)->pool;
  const PsPoolType old = pool->has_type ? pool->type : site->problem->type;
  double n_taps = 1;

  for (guint d = 0; d < site->pool.n_dims; d++)
    n_taps *= pool->axes[d].kernel;

  pool->has_type = TRUE;
  pool->type = (PsPoolType) between (PS_POOL_MAX, PS_POOL_SUM);
  pool->count_include_pad = pool->type == PS_POOL_AVG && one_in (2);
  if (old != pool->type && old != PS_POOL_MAX && pool->type != PS_POOL_MAX)
    insert_after (site, PS_OP_SCALE, 0)->factor = old == PS_POOL_AVG ? 1 / n_taps : n_taps;
}

static void
cast_around (Site *site)
{
  insert_before (site, PS_OP_CAST, 0)->dtype = PS_DTYPE_FLOAT;
  insert_after (site, PS_OP_CAST, 0)->dtype = site->operand.dtype;
}

static void
regroup (Site *site)
{
  insert_before (site, PS_OP_REGROUP, 0)->chans_per_group =
      (guint32) ps_gcd (site->problem->channels, (guint64) between (1, 4));
}

static void
set_options (Site *site)
{
  PsPoolStep *pool = &site_get_step (site)->pool;

  pool->options[PS_OPTION_SCALED_GRADIENT] = (PsSetting) between (0, 2);
  pool->options[between (0, PS_N_OPTIONS - 1)] = (PsSetting) between (0, 2);
}

/* Keeps the size of the result. */
static void
slip (Site *site)
{
  PsWindowAxis *axis = &site_get_step (site)->pool.axes[site->axis];
  const gint32 change = one_in (2) ? 1 : -1;

  axis->pad_upper += change;
  if (one_in (2))
    axis->pad_lower -= change;
  else
    axis->kernel = (guint32) MAX ((gint32) axis->kernel + change, 1);
}

static PsProblem
draw_layer (void)
{
  static const gint32 max_sizes[] = { 30, 8, 4 };
  static const gint32 max_kernels[] = { 6, 4, 2 };
  PsProblem problem = ps_problem_default ();

  problem.type = one_in (2) ? PS_POOL_MAX : one_in (3) ? PS_POOL_SUM : PS_POOL_AVG;
  problem.dtype = one_in (2) ? PS_DTYPE_HALF : PS_DTYPE_FLOAT;
  problem.batch = (guint64) between (1, 2);
  problem.channels = one_in (2) ? 4 : (guint64) between (1, 8);
  problem.n_dims = one_in (8) ? 3 : (guint) between (1, 2);
  problem.ceil_mode = one_in (6);
  problem.count_include_pad = problem.type == PS_POOL_AVG && one_in (3);
  problem.options.scaled_gradient = one_in (3);
  problem.target.tiles_per_ipu = (guint) between (1, 12);

  for (guint d = 0; d < problem.n_dims; d++)
    problem.axes[d] = (PsAxis){
      .size = (guint64) between (1, max_sizes[problem.n_dims - 1]),
      .kernel = (guint64) between (1, max_kernels[problem.n_dims - 1]),
      .stride = one_in (3) ? (guint64) between (2, 3) : 1,
      .dilation = one_in (6) ? 2 : 1,
      .pad_lower = one_in (2) ? 0 : between (-1, 3),
      .pad_upper = one_in (2) ? 0 : between (-1, 3),
    };

  return problem;
}

PsProblem
ps_test_random_recipe (void)
{
  static void (*const rewrites[]) (Site *) = {
    separate, separate,  cascade,      cascade,     make_blocks, make_blocks, fold_axis,   flatten,
    orient,   pad_apart, scale_around, change_type, cast_around, regroup,     set_options, slip,
  };
  PsShapedRecipe shaped;
  PsProblem problem;

  do
    problem = draw_layer ();
  while (!ps_problem_validate (&problem, NULL));
  problem.recipe.steps[problem.recipe.n_steps++] = ps_pool_step_from_problem (&problem);

  for (gint32 n_left = between (1, 5); n_left > 0;)
    {
      const guint index = (guint) between (0, (gint32) problem.recipe.n_steps - 1);
      const PsRecipeStep *step = &problem.recipe.steps[index];
      PsProblem changed = problem;

      if (step->op != PS_OP_POOL)
        continue;

      g_assert_true (ps_recipe_shape (&problem, &shaped, NULL, NULL));

      Site site = { &changed,
                    index,
                    (guint) between (0, (gint32) step->n_dims - 1),
                    *step,
                    shaped.values[index],
                    shaped.values[index + 1] };

      rewrites[between (0, G_N_ELEMENTS (rewrites) - 1)](&site);
      if (ps_recipe_shape (&changed, &shaped, NULL, NULL))
        {
          problem = changed;
          n_left--;
        }
    }

  return problem;
}
