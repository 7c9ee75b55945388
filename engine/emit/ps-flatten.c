/* Flattening: with fewer channels than fit in a vector, neighbours along a dimension that the
 * kernel does not act in become channels. Dimensions that are close in memory go first. */

#include "engine/emit/ps-lowering.h"
#include "engine/layout/ps-grouping.h"

typedef struct
{
  PsStageView *view;
  PsDecision *decision;
  guint64 missing; /* the factor that the channels are short of whole grains */
  gboolean visited[PS_N_INDEX_AXES];
} Flattening;

static gboolean
check_pointwise (PsDecision *decision, const PsConvDim *dim, gint d)
{
  const guint64 step = MAX (dim->output.stride, dim->input.dilation);

  return ps_decision_check (decision, PS_CONDITION_POINTWISE, d, (gint64) dim->kernel.size,
                            (gint64) step, dim->kernel.size == 1 && step == 1);
}

static gboolean
has_borders (const PsConvDim *dim)
{
  return dim->input.trunc_lower > 0 || dim->input.trunc_upper > 0 || dim->input.pad_lower > 0
         || dim->input.pad_upper > 0 || dim->output.trunc_lower > 0 || dim->output.trunc_upper > 0
         || dim->output.pad_lower > 0 || dim->output.pad_upper > 0;
}

/* `gain` bounds the factor; 0 leaves it free. */
static void
visit (Flattening *self, PsIndexAxis axis, guint64 gain)
{
  if (self->missing == 1 || axis == PS_INDEX_CHANNEL || self->visited[axis])
    return;
  self->visited[axis] = TRUE;

  PsStageView *view = self->view;
  const gint d = (gint) axis - PS_INDEX_FIELD;
  const PsConvDim *dim = axis == PS_INDEX_BATCH ? NULL : &view->params.dims[d];
  const guint64 size = dim == NULL ? view->params.batch : dim->input.size;
  const guint64 factor = ps_gcd (ps_gcd (self->missing, size), gain);

  if (dim != NULL && !check_pointwise (self->decision, dim, d))
    return;

  if (ps_decision_check (self->decision, PS_CONDITION_HAS_FACTOR, d, (gint64) size, (gint64) factor,
                         factor > 1))
    {
      if (dim != NULL
          && !ps_decision_check (self->decision, PS_CONDITION_SAFE_TO_FLATTEN, d, (gint64) factor,
                                 0, !has_borders (dim)))
        return;

      ps_view_move_inner (&view->in, axis, factor, PS_INDEX_CHANNEL);
      ps_view_move_inner (&view->out, axis, factor, PS_INDEX_CHANNEL);
      self->missing /= factor;
      self->decision->applied = TRUE;
    }

  view->flatten_dims[view->n_flatten_dims++] = (PsFlattenDim){ axis - PS_INDEX_BATCH, factor };
}

G_STATIC_ASSERT (PS_INDEX_BATCH - PS_INDEX_FIELD == PS_DIM_BATCH);

void
ps_flatten (PsStageView *view, const PsLayout *layout, guint64 grain)
{
  const guint64 channels = view->in.shape.channels;
  Flattening self = {
    .view = view,
    .decision = ps_decisions_add (&view->decisions, PS_RULE_FLATTEN, &view->in.shape),
    .missing = grain / ps_gcd (channels, grain),
  };

  if (!ps_decision_check (self.decision, PS_CONDITION_FEWER_CHANNELS_THAN_GRAIN, PS_DIM_NONE,
                          (gint64) channels, (gint64) grain, channels < grain))
    return;

  const PsGroupedAxes grouped = ps_grouping_detect_axes (layout, &view->in);

  for (guint i = 0; i < grouped.n_items; i++)
    visit (&self, grouped.items[i].axis, grouped.items[i].gain);
  for (guint axis = PS_INDEX_FIELD + view->params.n_dims; axis-- > PS_INDEX_BATCH;)
    visit (&self, axis, 0);

  self.decision->after = view->in.shape;
  ps_stage_view_update (view);
}
