/* Strided taps: a window of a*b as a neighbours, then b taps that lie a apart, so that overlapping
 * windows share their partial results. The second pool is dilated, or for stock PopLibs folded. */

#include "engine/strategy/ps-site.h"

#include <math.h>

static guint
list_strides (const PsSite *site, guint d, PsAxisSplit *splits)
{
  const PsWindowAxis *axis = &site->step->pool.axes[d];
  guint32 sizes[PS_MAX_AXIS_SPLITS / 2];
  const guint n_sizes =
      ps_list_divisors (axis->kernel, sqrt (axis->kernel), sizes, G_N_ELEMENTS (sizes));
  guint n_splits = 0;

  for (guint i = 0; i < n_sizes && site->output->field[d] > 1; i++)
    {
      const guint32 stride = (guint32) ps_gcd (sizes[i], axis->stride);

      if (sizes[i] < axis->kernel && stride < sizes[i])
        splits[n_splits++] =
            (PsAxisSplit){ sizes[i], stride, axis->kernel / sizes[i], sizes[i] / stride };
    }

  return n_splits;
}

void
ps_propose_strided_taps (const PsSite *site)
{
  ps_site_split (site, list_strides);
}

/* The steps around a folded pool, filled in axis by axis. */
typedef struct
{
  PsRecipeStep pad;
  PsRecipeStep fold;
  PsRecipeStep pool;
  PsRecipeStep unfold;
  PsRecipeStep cut;
} Folding;

static gboolean
add_axis (Folding *self, guint64 size, PsWindowAxis axis)
{
  if (self->fold.n_dims == PS_MAX_DIMS || size > PS_MAX_SIZE)
    return FALSE;

  self->pool.pool.axes[self->fold.n_dims] = axis;
  self->fold.field[self->fold.n_dims++] = (guint32) size;
  self->pool.n_dims = self->fold.n_dims;

  return TRUE;
}

/* Whole rows of padding stay with the pool. The pad step has the rest, and fills up the last row.
 */
static gboolean
fold_axis (Folding *self, guint d, gint64 size, const PsWindowAxis *axis)
{
  const gint64 width = axis->dilation;
  const gint64 n_slides = size + axis->pad_lower + axis->pad_upper - (axis->kernel - 1) * width;
  const gint64 n_outputs = (n_slides - 1) / axis->stride + 1;

  self->unfold.field[d] = (guint32) n_outputs;
  if (width == 1)
    return add_axis (self, (guint64) size, *axis);

  const gint64 lower = axis->pad_lower < 0 ? axis->pad_lower : axis->pad_lower % width;
  const gint64 n_lower_rows = (axis->pad_lower - lower) / width;
  const gint64 n_rows = (size + lower + MIN (axis->pad_upper, 0) + width - 1) / width;
  const gint64 n_output_rows = (n_outputs + width - 1) / width;

  self->pad.pad.lower[d] = (gint32) lower;
  self->pad.pad.upper[d] = (gint32) (n_rows * width - size - lower);
  self->unfold.field[d] = (guint32) (n_output_rows * width);
  self->cut.pad.upper[d] = (gint32) (n_outputs - n_output_rows * width);

  return axis->stride == 1
         && add_axis (
             self, (guint64) n_rows,
             (PsWindowAxis){ axis->kernel, 1, 1, (gint32) n_lower_rows,
                             (gint32) (n_output_rows + axis->kernel - 1 - n_rows - n_lower_rows) })
         && add_axis (self, (guint64) width, PS_POINTWISE_AXIS);
}

static gboolean
pads (const PsRecipeStep *step)
{
  for (guint d = 0; d < step->n_dims; d++)
    if (step->pad.lower[d] != 0 || step->pad.upper[d] != 0)
      return TRUE;

  return FALSE;
}

guint
ps_fold_dilation (const PsRecipeStep *pool, const PsShape *input, PsRecipeStep *steps)
{
  Folding self = {
    { PS_OP_PAD, pool->n_dims },     { PS_OP_RESHAPE },           *pool,
    { PS_OP_RESHAPE, pool->n_dims }, { PS_OP_PAD, pool->n_dims },
  };
  guint n_steps = 0;

  for (guint d = 0; d < pool->n_dims; d++)
    if (!fold_axis (&self, d, (gint64) input->field[d], &pool->pool.axes[d]))
      return 0;

  if (pads (&self.pad))
    steps[n_steps++] = self.pad;
  steps[n_steps++] = self.fold;
  steps[n_steps++] = self.pool;
  steps[n_steps++] = self.unfold;
  if (pads (&self.cut))
    steps[n_steps++] = self.cut;

  return n_steps;
}
