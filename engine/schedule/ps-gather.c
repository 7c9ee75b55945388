/* Gathering: the forward stage's reshapes that make windows easier to share out. Batch items become
 * channels; and where windows neither overlap nor meet padding, rows of windows and groups of
 * channels are laid end to end along the last dimension. */

#include "engine/schedule/ps-pool.h"
#include "engine/schedule/ps-stage-view.h"

void
ps_stage_view_init (PsStageView *view, const PsConvParams *params)
{
  const PsShape in = ps_conv_params_input_shape (params);
  const PsShape out = ps_conv_params_output_shape (params);

  view->params = *params;
  view->n_flatten_dims = 0;
  view->decisions.n_items = 0;
  ps_view_init (&view->in, &in);
  ps_view_init (&view->out, &out);
}

void
ps_stage_view_update (PsStageView *view)
{
  const PsShape *shape = &view->in.shape;

  view->params.batch = shape->batch;
  view->params.input_channels = view->params.output_channels = shape->channels;
  for (guint d = 0; d < shape->n_dims; d++)
    view->params.dims[d].input.size = shape->field[d];
}

static gboolean
check_clean (PsDecision *decision, const PsConvParams *params)
{
  gboolean holds = TRUE;

  for (guint d = 0; d < params->n_dims; d++)
    {
      const gint64 size = (gint64) params->dims[d].input.size;
      const gint64 stride = (gint64) params->dims[d].output.stride;
      const gint64 extent = (gint64) ps_conv_operand_transformed_size (&params->dims[d].kernel);

      holds &= ps_check_no_padding (decision, params, d);
      holds &= ps_decision_check (decision, PS_CONDITION_NO_OVERLAP, (gint) d, stride, extent,
                                  stride >= extent);
      holds &= ps_decision_check (decision, PS_CONDITION_STRIDE_DIVIDES_SIZE, (gint) d, size,
                                  stride, size % stride == 0);
    }

  return holds;
}

static PsDecision *
add_decision (PsStageView *view, PsRule rule)
{
  return ps_decisions_add (&view->decisions, rule, &view->in.shape);
}

/* Applies the rule that was decided last. */
static void
apply (PsStageView *view, PsIndexAxis from, guint64 kept_in, guint64 kept_out, PsIndexAxis to)
{
  PsDecision *decision = &view->decisions.items[view->decisions.n_items - 1];

  ps_view_move_outer (&view->in, from, kept_in, to);
  ps_view_move_outer (&view->out, from, kept_out, to);
  decision->applied = TRUE;
  decision->after = view->in.shape;
}

static void
gather_batch (PsStageView *view)
{
  const guint64 batch = view->in.shape.batch;

  if (ps_decision_check (add_decision (view, PS_RULE_GATHER_BATCH),
                         PS_CONDITION_SEVERAL_BATCH_ITEMS, PS_DIM_BATCH, (gint64) batch, 0,
                         batch > 1))
    apply (view, PS_INDEX_BATCH, 1, 1, PS_INDEX_CHANNEL);
}

/* Each stage keeps the rows that one row of the last output needs. */
static void
gather_rows (PsStageView *views, guint n_views, guint64 n_parts)
{
  const guint n_dims = views->params.n_dims;
  const PsIndexAxis last = PS_INDEX_FIELD + n_dims - 1;
  gboolean holds = TRUE;
  guint64 n_rows = 1;

  for (PsStageView *view = views; view < views + n_views; view++)
    {
      PsDecision *decision = add_decision (view, PS_RULE_GATHER_ROWS);

      holds &= check_clean (decision, &view->params);
      holds &= ps_decision_check (decision, PS_CONDITION_SEVERAL_DIMS, PS_DIM_NONE, n_dims, 0,
                                  n_dims >= 2);
      if (holds && n_parts > 1)
        holds = ps_decision_check (decision, PS_CONDITION_ROWS_UNPINNED, (gint) n_dims - 2,
                                   (gint64) n_parts, 0, FALSE);
    }

  for (guint i = n_views; holds && i-- > 0;)
    {
      const guint64 stride = views[i].params.dims[n_dims - 2].output.stride;

      apply (&views[i], last - 1, n_rows * stride, n_rows, last);
      n_rows *= stride;
    }
}

static void
gather_channels (PsStageView *views, guint n_views, guint64 width)
{
  const guint64 channels = views->in.shape.channels;
  gboolean holds = TRUE;

  for (PsStageView *view = views; view < views + n_views; view++)
    {
      PsDecision *decision = add_decision (view, PS_RULE_GATHER_CHANNELS);

      holds &= check_clean (decision, &view->params);
      holds &= ps_decision_check (decision, PS_CONDITION_WIDTH_DIVIDES_CHANNELS, PS_DIM_NONE,
                                  (gint64) channels, (gint64) width, channels % width == 0);
    }

  for (guint i = 0; holds && i < n_views; i++)
    apply (&views[i], PS_INDEX_CHANNEL, width, width, PS_INDEX_FIELD + views->params.n_dims - 1);
}

void
ps_gather (PsStageView *views, guint n_views, guint64 width, guint64 n_row_parts)
{
  for (guint i = 0; i < n_views; i++)
    gather_batch (&views[i]);
  gather_rows (views, n_views, n_row_parts);
  gather_channels (views, n_views, width);

  /* Conditions are worded in the user's sizes, so the parameters change only now. */
  for (guint i = 0; i < n_views; i++)
    ps_stage_view_update (&views[i]);
}
