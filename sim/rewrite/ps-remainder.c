#include "sim/rewrite/ps-remainder.h"

static gboolean
find_axis (const PsAxis *inner, gint64 n_inner, const PsAxis *outer, gint64 n_outer,
           PsWindowAxis *axis)
{
  const gint64 unit = (gint64) inner->stride;
  const gint64 growth = (gint64) outer->kernel - (gint64) inner->kernel;
  const gint64 shift = outer->pad_lower - inner->pad_lower;
  const gint64 stride =
      n_outer > 1 || outer->stride % inner->stride == 0 ? (gint64) outer->stride : unit;

  if (inner->dilation > 1 || outer->dilation > 1 || growth < 0 || growth % unit != 0
      || shift % unit != 0 || stride % unit != 0)
    return FALSE;

  const gint64 kernel = growth / unit + 1;
  const gint64 least_upper = (n_outer - 1) * (stride / unit) + kernel - n_inner - shift / unit;

  /* Of the paddings that give as many outputs, the declared one does so at other sizes too. */
  const gint64 upper = CLAMP ((outer->pad_upper - inner->pad_upper) / unit, least_upper,
                              least_upper + stride / unit - 1);

  *axis = (PsWindowAxis){ (guint32) kernel, (guint32) (stride / unit), 1, (gint32) (shift / unit),
                          (gint32) upper };

  return TRUE;
}

gboolean
ps_remainder_find (const PsProblem *source, const PsProblem *layer, PsRecipeStep *step)
{
  const PsShape inner = ps_problem_output_shape (source);
  const PsShape outer = ps_problem_output_shape (layer);

  if (source->type != layer->type || source->n_dims != layer->n_dims)
    return FALSE;

  *step = ps_pool_step_default (layer->n_dims);
  for (guint d = 0; d < layer->n_dims; d++)
    if (!find_axis (&source->axes[d], (gint64) inner.field[d], &layer->axes[d],
                    (gint64) outer.field[d], &step->pool.axes[d]))
      return FALSE;

  return TRUE;
}
