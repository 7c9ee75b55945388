/* Replaces a pool by other steps, and works out the paddings of a window that is split in two. */

#include "engine/strategy/ps-site.h"

#include <math.h>

#define MAX_SPLITS_OF_MANY_AXES 2 /* for each, where three or more act */

/* FALSE if the recipe is full. */
static gboolean
append_step (PsRecipe *recipe, const PsRecipeStep *step)
{
  if (step->op != PS_OP_TRANSPOSE || recipe->n_steps == 0
      || recipe->steps[recipe->n_steps - 1].op != PS_OP_TRANSPOSE)
    {
      if (recipe->n_steps == PS_MAX_RECIPE_STEPS)
        return FALSE;
      recipe->steps[recipe->n_steps++] = *step;
      return TRUE;
    }

  PsRecipeStep *last = &recipe->steps[recipe->n_steps - 1];
  const PsRecipeStep before = *last;
  gboolean moves = FALSE;

  for (guint d = 0; d < step->n_dims; d++)
    {
      last->order[d] = before.order[step->order[d]];
      moves |= last->order[d] != d;
    }
  recipe->n_steps -= !moves;

  return TRUE;
}

void
ps_site_replace (const PsSite *site, const PsRecipeStep *steps, guint n_steps)
{
  const PsRecipe *old = &site->draft->recipe;
  gboolean fits = TRUE;
  PsDraft draft;

  draft.strategies = site->draft->strategies | 1U << site->strategy;
  draft.recipe.n_steps = 0;
  for (guint i = 0; i < old->n_steps; i++)
    for (guint j = 0; j < (i == site->index ? n_steps : 1); j++)
      fits &= append_step (&draft.recipe, i == site->index ? &steps[j] : &old->steps[i]);

  if (fits)
    site->proposer->func (&draft, site->proposer->user_data);
}

/* The first pool leaves out its windows that would be all padding, whose 0 could reach a maximum,
 * and the second pads in their place. FALSE if that leaves none. */
static gboolean
split_axis (const PsSite *site, guint d, const PsAxisSplit *split, PsWindowAxis *first,
            PsWindowAxis *second)
{
  const PsWindowAxis *axis = &site->step->pool.axes[d];
  const gint64 size = (gint64) site->input->field[d];
  const gint64 n_outputs = (gint64) site->output->field[d];
  const gint64 kernel = split->kernel;
  const gint64 step = split->stride;
  const gint64 stride = n_outputs > 1 ? axis->stride / step : 1;
  const gint64 n_read = (n_outputs - 1) * stride + (gint64) (split->taps - 1) * split->gap + 1;
  const gint64 real_end = axis->pad_lower + size + MIN (axis->pad_upper, 0);
  const gint64 begin = axis->pad_lower < kernel ? 0 : (axis->pad_lower - kernel) / step + 1;
  const gint64 end = MIN (n_read, (real_end + step - 1) / step);
  const gint64 lower = axis->pad_lower - begin * step;
  const gint64 upper = (end - begin - 1) * step + kernel - size - lower;

  /* A stride drops a shorter rest by itself. One output is clean with the stride of its window. */
  *first = (PsWindowAxis){ split->kernel, split->stride, 1, (gint32) lower,
                           upper < 0 && -upper < step ? 0 : (gint32) upper };
  *second =
      (PsWindowAxis){ split->taps, n_outputs > 1 || split->gap > 1 ? (guint32) stride : split->taps,
                      split->gap, (gint32) begin, (gint32) (n_read - end) };

  return begin < end;
}

static gboolean
acts (const PsWindowAxis *axis)
{
  return axis->kernel > 1 || axis->stride > 1 || axis->pad_lower != 0 || axis->pad_upper != 0;
}

typedef struct
{
  const PsSite *site;
  gboolean must_split;
  guint n_splits[PS_MAX_DIMS];
  PsAxisSplit splits[PS_MAX_DIMS][PS_MAX_AXIS_SPLITS];
  PsRecipeStep pools[2];
} Splitter;

static gboolean
has_window (const PsRecipeStep *step)
{
  for (guint d = 0; d < step->n_dims; d++)
    if (step->pool.axes[d].kernel > 1)
      return TRUE;

  return FALSE;
}

static void
propose_pair (const Splitter *self)
{
  const PsSite *site = self->site;
  PsRecipeStep steps[1 + PS_MAX_FOLD_STEPS] = { self->pools[0], self->pools[1] };
  guint n_second = 1;
  PsValue between;

  if (!has_window (&steps[0]) || !has_window (&steps[1]))
    return;

  if (!site->proposer->may_patch
      && (ps_recipe_step_get_patches (&steps[1]) & PS_PATCH_DILATION) != 0)
    n_second = ps_recipe_step_shape (site->proposer->layer, steps,
                                     &site->shaped->values[site->index], &between, NULL)
                   ? ps_fold_dilation (&self->pools[1], &between.shape, steps + 1)
                   : 0;

  if (n_second > 0)
    ps_site_replace (site, steps, 1 + n_second);
}

static void
choose_from (Splitter *self, guint d, gboolean has_split)
{
  const PsRecipeStep *step = self->site->step;

  if (d >= MIN (step->n_dims, PS_MAX_DIMS))
    {
      if (has_split == self->must_split)
        propose_pair (self);
      return;
    }

  /* Without a window, an axis does most good in the first pool, where it shrinks the rest. */
  for (guint owner = 0; owner < (step->pool.axes[d].kernel > 1 ? 2 : 1); owner++)
    {
      self->pools[owner].pool.axes[d] = step->pool.axes[d];
      self->pools[1 - owner].pool.axes[d] = PS_POINTWISE_AXIS;
      choose_from (self, d + 1, has_split);
    }

  for (guint i = 0; i < self->n_splits[d]; i++)
    if (split_axis (self->site, d, &self->splits[d][i], &self->pools[0].pool.axes[d],
                    &self->pools[1].pool.axes[d]))
      choose_from (self, d + 1, TRUE);
}

void
ps_site_split (const PsSite *site, PsAxisSplitFunc func)
{
  const PsPoolStep *pool = &site->step->pool;
  Splitter self = { site, func != NULL, .pools = { *site->step, *site->step } };
  guint n_acting = 0;

  for (guint d = 0; d < site->step->n_dims; d++)
    n_acting += acts (&pool->axes[d]);

  for (guint d = 0; func != NULL && !pool->ceil_mode && d < site->step->n_dims; d++)
    if (pool->axes[d].kernel > 2 && pool->axes[d].dilation == 1)
      {
        const guint n_splits = func (site, d, self.splits[d]);

        self.n_splits[d] = n_acting > 2 ? MIN (n_splits, MAX_SPLITS_OF_MANY_AXES) : n_splits;
      }

  choose_from (&self, 0, FALSE);
}

static guint
keep_nearest (guint32 divisor, double near, guint32 *divisors, guint n_found, guint n_most)
{
  guint place = n_found;

  for (; place > 0 && fabs (log (divisors[place - 1] / near)) > fabs (log (divisor / near));
       place--)
    if (place < n_most)
      divisors[place] = divisors[place - 1];
  if (place < n_most)
    divisors[place] = divisor;

  return MIN (n_found + 1, n_most);
}

guint
ps_list_divisors (guint32 n, double near, guint32 *divisors, guint n_most)
{
  guint n_found = 0;

  for (guint32 small = 1; small <= n / small; small++)
    if (n % small == 0)
      {
        if (small > 1)
          n_found = keep_nearest (small, near, divisors, n_found, n_most);
        if (n / small > small)
          n_found = keep_nearest (n / small, near, divisors, n_found, n_most);
      }

  return n_found;
}
