/* Gathering: the forward stage's reshapes that make windows easier to share out. Batch items become
 * channels; and where windows neither overlap nor meet padding, rows of windows and groups of
 * channels are laid end to end along the last dimension. */

#include "engine/emit/ps-lowering.h"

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

static void
apply (PsStageView *view, PsDecision *decision, PsIndexAxis from, const guint64 kept[2],
       PsIndexAxis to)
{
  ps_view_move_outer (&view->in, from, kept[0], to);
  ps_view_move_outer (&view->out, from, kept[1], to);
  decision->applied = TRUE;
  decision->after = view->in.shape;
}

void
ps_gather (PsStageView *view, guint64 width)
{
  /* Conditions are worded in the user's sizes, so the parameters change only at the end. */
  const PsConvParams *params = &view->params;
  const PsShape *shape = &view->in.shape;
  const PsIndexAxis last = PS_INDEX_FIELD + params->n_dims - 1;
  PsDecision *decision = ps_decisions_add (&view->decisions, PS_RULE_GATHER_BATCH, shape);

  if (ps_decision_check (decision, PS_CONDITION_SEVERAL_BATCH_ITEMS, PS_DIM_BATCH,
                         (gint64) shape->batch, 0, shape->batch > 1))
    apply (view, decision, PS_INDEX_BATCH, (guint64[]){ 1, 1 }, PS_INDEX_CHANNEL);

  decision = ps_decisions_add (&view->decisions, PS_RULE_GATHER_ROWS, shape);

  const gboolean is_clean = check_clean (decision, params);

  if (ps_decision_check (decision, PS_CONDITION_SEVERAL_DIMS, PS_DIM_NONE, params->n_dims, 0,
                         params->n_dims >= 2)
      && is_clean)
    apply (view, decision, last - 1,
           (guint64[]){ params->dims[params->n_dims - 2].output.stride, 1 }, last);

  decision = ps_decisions_add (&view->decisions, PS_RULE_GATHER_CHANNELS, shape);
  check_clean (decision, params);
  if (ps_decision_check (decision, PS_CONDITION_WIDTH_DIVIDES_CHANNELS, PS_DIM_NONE,
                         (gint64) shape->channels, (gint64) width, shape->channels % width == 0)
      && is_clean)
    apply (view, decision, PS_INDEX_CHANNEL, (guint64[]){ width, width }, last);

  ps_stage_view_update (view);
}
