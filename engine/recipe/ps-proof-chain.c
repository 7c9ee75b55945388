/* A recipe in the proof's terms, where every step is a window over its operand. */

#include "engine/recipe/ps-proof-private.h"

#include "engine/recipe/ps-recipe.h"

static void
link_init_pool (PsLink *link, const PsProblem *problem, const PsRecipeStep *step)
{
  const PsPoolStep *pool = &step->pool;
  const PsSetting setting = pool->options[PS_OPTION_SCALED_GRADIENT];

  /* With one tap at most, the three types are the same. */
  for (guint d = 0; d < step->n_dims; d++)
    {
      link->axes[d] = pool->axes[d];
      if (pool->axes[d].kernel > 1)
        link->type = pool->has_type ? pool->type : problem->type;
    }

  link->counts_padding = pool->count_include_pad;
  link->splits_ties = link->type == PS_POOL_MAX
                      && (setting == PS_SETTING_INHERITED ? problem->options.scaled_gradient
                                                          : setting == PS_SETTING_ON);
}

static void
link_init (PsLink *link, const PsProblem *problem, const PsRecipeStep *step, const PsShape *operand,
           const PsShape *result)
{
  *link = (PsLink){ .op = step->op, .type = PS_POOL_SUM, .factor = 1 };

  for (guint d = 0; d < PS_MAX_DIMS; d++)
    {
      link->operand[d] = d < operand->n_dims ? operand->field[d] : 1;
      link->result[d] = d < result->n_dims ? result->field[d] : 1;
      link->axes[d] = PS_POINTWISE_AXIS;
      link->order[d] = step->op == PS_OP_TRANSPOSE && d < step->n_dims ? step->order[d] : d;
    }

  if (step->op == PS_OP_POOL)
    link_init_pool (link, problem, step);
  else if (step->op == PS_OP_SCALE)
    link->factor = step->factor;
  else if (step->op == PS_OP_PAD)
    {
      link->filler = ps_recipe_pad_value (problem, PS_DTYPE_FLOAT);
      for (guint d = 0; d < step->n_dims; d++)
        {
          link->axes[d].pad_lower = step->pad.lower[d];
          link->axes[d].pad_upper = step->pad.upper[d];
        }
    }
}

gboolean
ps_chain_init (PsChain *chain, const PsProblem *problem, GError **error)
{
  const PsRecipeStep layer = ps_pool_step_from_problem (problem);
  PsShapedRecipe shaped;

  if (!ps_recipe_shape (problem, &shaped, NULL, error))
    return FALSE;

  const PsValue *values = shaped.values;

  link_init (&chain->layer, problem, &layer, &values[0].shape, &values[shaped.n_steps].shape);
  chain->n_links = shaped.n_steps;
  for (guint i = 0; i < shaped.n_steps; i++)
    link_init (&chain->links[i], problem, &shaped.steps[i], &values[i].shape, &values[i + 1].shape);

  return TRUE;
}

/* How many positions of a kernel that begins at `start` come before `index`. */
static inline gint64
count_before (const PsWindowAxis *axis, gint64 start, gint64 index)
{
  if (index <= start)
    return 0;
  if (index > start + (gint64) (axis->kernel - 1) * axis->dilation)
    return axis->kernel;

  return (index - start - 1) / axis->dilation + 1;
}

PsWindow
ps_link_get_window (const PsLink *link, guint64 element)
{
  PsWindow window = { .count = { 1, 1, 1, 1 }, .n_taps = 1, .divisor = 1 };

  if (link->op != PS_OP_POOL && link->op != PS_OP_PAD && link->op != PS_OP_TRANSPOSE)
    {
      window.first = element;
      return window;
    }

  for (guint d = PS_MAX_DIMS; d-- > 0;)
    {
      const PsWindowAxis *axis = &link->axes[d];
      const gint64 size = (gint64) link->operand[link->order[d]];
      guint64 position = 0;

      if (size == 1 && link->result[d] == 1 && axis->pad_lower == 0 && axis->pad_upper == 0
          && axis->kernel == 1)
        continue;

      if (link->result[d] > 1)
        {
          position = element % link->result[d];
          element /= link->result[d];
        }

      const guint64 pitch = ps_sizes_product (link->operand, link->order[d] + 1, PS_MAX_DIMS);
      const gint64 start = (gint64) (position * axis->stride) - axis->pad_lower;
      const gint64 n_before = count_before (axis, start, 0);
      const gint64 count = count_before (axis, start, size + MIN (axis->pad_upper, 0)) - n_before;

      window.first += (guint64) (start + n_before * axis->dilation) * pitch;
      window.count[d] = (guint64) count;
      window.step[d] = axis->dilation * pitch;
      window.n_taps *= (guint64) count;
      if (count < axis->kernel)
        window.clipped_axes |= 1U << d;
      if (link->type == PS_POOL_AVG && count > 0)
        window.divisor *=
            (double) (link->counts_padding ? count_before (axis, start, size + axis->pad_upper)
                                           : count);
    }

  return window;
}

void
ps_window_list (const PsWindow *window, guint64 *taps)
{
  guint64 n_listed = 1;

  if (window->n_taps == 0)
    return;

  taps[0] = window->first;
  for (guint d = PS_MAX_DIMS; d-- > 0;)
    {
      const guint64 block = n_listed;

      for (; n_listed < block * window->count[d]; n_listed++)
        taps[n_listed] = taps[n_listed - block] + window->step[d];
    }
}
