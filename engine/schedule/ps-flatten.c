/* Flattening: with fewer channels than fit in a vector, neighbours along a dimension that the
 * kernel does not act in become channels. Dimensions that are close in memory go first. */

#include "engine/layout/ps-grouping.h"
#include "engine/schedule/ps-stage-view.h"

typedef struct
{
  PsStageView *views;
  guint n_views;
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

static PsDecision *
get_decision (PsStageView *view)
{
  return &view->decisions.items[view->decisions.n_items - 1];
}

/* The factor that one stage allows an axis, which may be 1; 0 if it rules the axis out. */
static guint64
find_factor (PsStageView *view, PsIndexAxis axis, guint64 wanted)
{
  PsDecision *decision = get_decision (view);
  const gint d = (gint) axis - PS_INDEX_FIELD;
  const PsConvDim *dim = axis == PS_INDEX_BATCH ? NULL : &view->params.dims[d];
  const guint64 size = dim == NULL ? view->params.batch : dim->input.size;
  const guint64 factor = ps_gcd (wanted, size);

  if (dim != NULL && !check_pointwise (decision, dim, d))
    return 0;
  if (ps_decision_check (decision, PS_CONDITION_HAS_FACTOR, d, (gint64) size, (gint64) factor,
                         factor > 1)
      && dim != NULL
      && !ps_decision_check (decision, PS_CONDITION_SAFE_TO_FLATTEN, d, (gint64) factor, 0,
                             !has_borders (dim)))
    return 0;

  return factor;
}

/* `gain` bounds the factor; 0 leaves it free. */
static void
visit (Flattening *self, PsIndexAxis axis, guint64 gain)
{
  if (self->missing == 1 || axis == PS_INDEX_CHANNEL || self->visited[axis])
    return;
  self->visited[axis] = TRUE;

  guint64 factor = ps_gcd (self->missing, gain);

  for (guint i = 0; i < self->n_views && factor > 0; i++)
    factor = find_factor (&self->views[i], axis, factor);
  if (factor == 0)
    return;

  self->missing /= factor;
  for (PsStageView *view = self->views; view < self->views + self->n_views; view++)
    {
      ps_view_move_inner (&view->in, axis, factor, PS_INDEX_CHANNEL);
      ps_view_move_inner (&view->out, axis, factor, PS_INDEX_CHANNEL);
      get_decision (view)->applied |= factor > 1;
      view->flatten_dims[view->n_flatten_dims++] = (PsFlattenDim){ axis - PS_INDEX_BATCH, factor };
    }
}

G_STATIC_ASSERT (PS_INDEX_BATCH - PS_INDEX_FIELD == PS_DIM_BATCH);

void
ps_flatten (PsStageView *views, guint n_views, const PsLayout *layout, guint64 grain)
{
  const guint64 channels = views->in.shape.channels;
  Flattening self = { views, n_views, grain / ps_gcd (channels, grain) };

  for (PsStageView *view = views; view < views + n_views; view++)
    ps_decision_check (ps_decisions_add (&view->decisions, PS_RULE_FLATTEN, &view->in.shape),
                       PS_CONDITION_FEWER_CHANNELS_THAN_GRAIN, PS_DIM_NONE, (gint64) channels,
                       (gint64) grain, channels < grain);
  if (channels >= grain)
    return;

  const PsGroupedAxes grouped = ps_grouping_detect_axes (layout, &views->in);

  for (guint i = 0; i < grouped.n_items; i++)
    visit (&self, grouped.items[i].axis, grouped.items[i].gain);
  for (guint axis = PS_INDEX_FIELD + views->params.n_dims; axis-- > PS_INDEX_BATCH;)
    visit (&self, axis, 0);

  for (PsStageView *view = views; view < views + n_views; view++)
    {
      get_decision (view)->after = view->in.shape;
      ps_stage_view_update (view);
    }
}
