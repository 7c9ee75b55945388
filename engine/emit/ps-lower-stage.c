/* One run of the pooling planner: two views of the input, the search over them, and the record of
 * what followed from its choice. */

#include "engine/emit/ps-lowering.h"
#include "engine/layout/ps-grouping.h"
#include "engine/ps-error.h"

static PsSearchView
make_view (PsLowering *lowering, const PsStageRequest *request, const PsConvParams *params,
           guint64 width, PsStageView *view)
{
  const PsLayout *layout = ps_builder_get_layout (&lowering->builder, request->in);

  ps_stage_view_init (view, params);
  if (request->role == PS_ROLE_FWD)
    ps_gather (view, width);
  ps_flatten (view, layout, ps_dtype_grain (lowering->problem->dtype));

  return (PsSearchView){ view->params, ps_grouping_detect_channels (layout, &view->in) };
}

/* Makes both views, searches, and returns the view that won. */
static const PsStageView *
choose (PsLowering *lowering, const PsStageRequest *request, PsStageView views[2], PsStage *stage,
        GError **error)
{
  const PsProblem *problem = lowering->problem;
  const PsDType dtype = ps_problem_run_dtype (problem);
  const PsPin *pin = &problem->pins[request->role];
  const gboolean gathers = request->role == PS_ROLE_FWD;
  PsConvParams params = request->params;

  params.input_dtype = params.output_dtype = dtype;
  stage->role = request->role;
  stage->space = (PsSearchSpace){
    .codelet = request->codelet,
    .type = problem->type,
    .dtype = problem->dtype,
    .n_tiles = lowering->plan->program.n_tiles,
    .narrow = make_view (lowering, request, &params, ps_dtype_grain (dtype), &views[0]),
  };
  stage->space.wide = gathers ? make_view (lowering, request, &params,
                                           ps_preferred_group (problem->type, dtype), &views[1])
                              : stage->space.narrow;

  if (!ps_search_choose (&stage->space, pin->is_set ? &pin->partition : NULL, &stage->choice,
                         lowering->builder.cancellable, error))
    {
      if (error != NULL && g_error_matches (*error, PS_ERROR, PS_ERROR_NO_PLAN))
        g_prefix_error (error,
                        pin->is_set ? "pin.%s: " : "%s: ", ps_role_to_string (request->role));
      return NULL;
    }

  const PsPartition *partition = &stage->choice.chosen.partition;
  const PsStageView *view = &views[gathers && partition->use_grouped_width];

  stage->view = *ps_search_space_get_view (&stage->space, partition);
  stage->decisions = view->decisions;
  stage->n_flatten_dims = view->n_flatten_dims;
  for (guint i = 0; i < view->n_flatten_dims; i++)
    stage->flatten_dims[i] = view->flatten_dims[i];

  return view;
}

static void
record_grouped_width (PsStage *stage, const PsShape *shape)
{
  const PsChoice *choice = &stage->choice;
  const gint64 preferred = (gint64) choice->preferred_group;
  PsDecision *decision = ps_decisions_add (&stage->decisions, PS_RULE_GROUPED_WIDTH, shape);

  decision->applied = choice->chosen.partition.use_grouped_width;
  if (choice->pinned)
    {
      ps_decision_check (decision, PS_CONDITION_PINNED, PS_DIM_NONE, decision->applied, 0,
                         decision->applied);
      return;
    }

  ps_decision_check (decision, PS_CONDITION_BELOW_PREFERRED, PS_DIM_NONE,
                     (gint64) choice->narrow.best.partition.chans_per_group, preferred,
                     choice->narrow_is_below_preferred);
  ps_decision_check (decision, PS_CONDITION_WIDE_HAS_CHANNELS, PS_DIM_NONE,
                     (gint64) stage->space.wide.params.input_channels, preferred,
                     choice->wide_has_channels);
  ps_decision_check (decision, PS_CONDITION_ENOUGH_TILES, PS_DIM_NONE, stage->space.n_tiles,
                     preferred / ps_dtype_grain (stage->space.dtype), choice->has_tiles);
  if (ps_choice_weighs_wide (choice) && choice->wide.n_optimal > 0)
    ps_decision_check (decision, PS_CONDITION_WITHIN_FOUR_THIRDS, PS_DIM_NONE,
                       (gint64) choice->wide.best.cycles, (gint64) choice->narrow.best.cycles,
                       decision->applied);
}

static void
record_tiling (PsStage *stage, const PsStageView *view, const PsTiling *tiling, gboolean divides)
{
  const guint64 group_size = stage->choice.chosen.partition.chans_per_group;
  const guint64 channels = view->in.shape.channels;
  const gint64 n_positions = (gint64) ps_shape_count_positions (&view->out.shape);
  const gint64 n_uncovered = n_positions - (gint64) ps_tiling_count_covered (tiling);
  PsDecision *decision =
      ps_decisions_add (&stage->decisions, PS_RULE_PAD_CHANNELS, &view->in.shape);

  decision->applied =
      ps_decision_check (decision, PS_CONDITION_PARTIAL_GROUP, PS_DIM_NONE, (gint64) channels,
                         (gint64) group_size, channels % group_size != 0);
  decision->after.channels = ps_ceil_div (channels, group_size) * group_size;

  const PsShape padded = decision->after;

  decision = ps_decisions_add (&stage->decisions, PS_RULE_ZERO_OUTPUT, &padded);
  decision->applied = stage->zero_required =
      ps_decision_check (decision, PS_CONDITION_UNCOVERED_OUTPUTS, PS_DIM_NONE, n_uncovered,
                         n_positions, n_uncovered > 0);
  if (!divides)
    return;

  gint64 n_uneven = 0;

  for (guint32 cell = 0; cell < tiling->n_cells; cell++)
    {
      const PsVertexState *state = tiling->states->pdata[tiling->state_of_cell[cell]];

      n_uneven += state->n_scale_runs > 0;
    }
  decision = ps_decisions_add (&stage->decisions, PS_RULE_SELECTIVE_SCALING, &padded);
  decision->applied = ps_decision_check (decision, PS_CONDITION_UNEVEN_DIVISORS, PS_DIM_NONE,
                                         n_uneven, tiling->n_cells, n_uneven > 0);
}

/* An average divides. So does a dilated maximum, by 1 or 0: its kernel can straddle the whole input
 * for an output in the middle of a vertex's window, and that output must become 0. */
static gboolean
find_divisors (const PsProblem *problem, const PsConvParams *params, PsDivisors *divisors)
{
  gboolean can_straddle = FALSE;

  *divisors = ps_average_divisors (problem, params);
  if (problem->type != PS_POOL_MAX)
    return problem->type == PS_POOL_AVG;

  for (guint d = 0; d < params->n_dims; d++)
    {
      PsDivisorAxis *axis = &divisors->axes[d];

      *axis = ps_divisor_axis_from_dim (&params->dims[d]);
      axis->is_presence = TRUE;
      can_straddle |= axis->dilation > MAX (1, ps_span_length (axis->counted));
    }

  return can_straddle;
}

guint32
ps_lower_stage (PsLowering *lowering, const PsStageRequest *request, GError **error)
{
  PsPass *pass = lowering->pass;
  PsStage *stage = &pass->stages[pass->n_stages];
  PsStageView views[2];
  const PsStageView *view = choose (lowering, request, views, stage, error);
  PsDivisors divisors;

  if (view == NULL)
    return PS_NONE;

  const gboolean divides =
      request->role == PS_ROLE_FWD && find_divisors (lowering->problem, &view->params, &divisors);
  g_autoptr (PsTiling) tiling =
      ps_tiling_new (&view->params, &stage->choice.chosen.partition, divides ? &divisors : NULL,
                     lowering->builder.cancellable, error);
  PsStageRequest chosen = *request;

  if (tiling == NULL)
    return PS_NONE;

  record_grouped_width (stage, &view->in.shape);
  record_tiling (stage, view, tiling, divides);

  if (request->role != PS_ROLE_MAX_SCALE
      && ps_decide_convolution (lowering, &stage->choice.chosen, tiling))
    {
      pass->method = PS_METHOD_CONVOLUTION;
      chosen.codelet = PS_CODELET_DEPTHWISE_CONV;
    }
  else
    lowering->builder.stage = pass->n_stages++;

  const guint32 result = ps_lower_vertices (lowering, &chosen, view, tiling, stage, error);

  lowering->builder.stage = PS_NONE;
  pass->lead_step = stage->compute_step;
  return result;
}
