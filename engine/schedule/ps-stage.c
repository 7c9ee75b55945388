/* One run of the pooling planner: two views of the input, the search over them, and the record of
 * what followed from its choice. Fused stages take one partition, of the last one's output, and
 * each is cut into what the next one reads. */

#include "config.h"

#include "engine/schedule/ps-stage.h"

#include "engine/layout/ps-grouping.h"
#include "engine/ps-error.h"
#include "engine/search/ps-planner-cost.h"

#include <glib/gi18n-lib.h>

static PsCodelet
choose_codelet (PsRole role, PsPoolType type)
{
  static const PsCodelet of_maximum[PS_N_ROLES] = {
    [PS_ROLE_FWD] = PS_CODELET_MAX_POOLING,
    [PS_ROLE_MAX_SCALE] = PS_CODELET_MAX_POOLING_GRADIENT_SCALE,
    [PS_ROLE_BWD] = PS_CODELET_MAX_POOLING_GRAD,
  };

  return type == PS_POOL_MAX ? of_maximum[role] : PS_CODELET_SUM_POOLING;
}

/* Fills one view for each stage, and returns the group that the first one detects. */
static guint64
make_views (const PsStageChain *chain, guint64 width, PsStageView *views)
{
  guint64 n_row_parts = 1;

  for (guint i = 0; i < chain->n_pools; i++)
    {
      const PsPool *pool = chain->pools[i];
      const PsPin *pin = &pool->problem.pins[chain->role];
      PsConvParams params =
          chain->role == PS_ROLE_BWD ? ps_conv_params_gradient (&pool->params) : pool->params;

      params.input_dtype = params.output_dtype = ps_problem_run_dtype (&pool->problem);
      ps_stage_view_init (&views[i], &params);
      if (pin->is_set && params.n_dims > 1)
        n_row_parts = MAX (n_row_parts, pin->partition.field[params.n_dims - 2]);
    }

  if (chain->role == PS_ROLE_FWD)
    ps_gather (views, chain->n_pools, width, n_row_parts);
  ps_flatten (views, chain->n_pools, chain->source,
              ps_dtype_grain (chain->pools[0]->problem.dtype));

  return ps_grouping_detect_channels (chain->source, &views->in);
}

/* Returns each stage's narrow view, followed in the forward role by each one's wide view. */
static PsStageView *
make_spaces (const PsStageChain *chain, PsSearchSpace *spaces)
{
  const PsProblem *first = &chain->pools[0]->problem;
  const PsDType dtype = ps_problem_run_dtype (first);
  const gboolean gathers = chain->role == PS_ROLE_FWD;
  PsStageView *narrow = g_new (PsStageView, (gsize) chain->n_pools * (1 + gathers));
  PsStageView *wide = gathers ? narrow + chain->n_pools : narrow;
  const guint64 narrow_group = make_views (chain, ps_dtype_grain (dtype), narrow);
  const guint64 wide_group =
      gathers ? make_views (chain, ps_preferred_group (first->type, dtype), wide) : narrow_group;

  for (guint i = 0; i < chain->n_pools; i++)
    {
      const PsProblem *problem = &chain->pools[i]->problem;

      spaces[i] = (PsSearchSpace){
        .codelet = choose_codelet (chain->role, problem->type),
        .type = problem->type,
        .dtype = problem->dtype,
        .n_tiles = ps_target_count_tiles (&problem->target),
        .narrow = { narrow[i].params, narrow_group },
        .wide = { wide[i].params, wide_group },
      };
    }

  return narrow;
}

void
ps_stage_chain_get_spaces (const PsStageChain *chain, PsSearchSpace *spaces)
{
  g_free (make_spaces (chain, spaces));
}

PsLayout *
ps_stage_chain_sketch_output (const PsStageChain *chain, const PsPartition *partition)
{
  const PsProblem *first = &chain->pools[0]->problem;
  const PsPool *last = chain->pools[chain->n_pools - 1];
  const PsDType dtype = ps_problem_run_dtype (first);
  g_autofree PsStageView *views = g_new (PsStageView, chain->n_pools);
  const PsStageView *view = &views[chain->n_pools - 1];
  g_auto (PsGrid) slices = { 0 };

  make_views (chain,
              partition->use_grouped_width ? ps_preferred_group (first->type, dtype)
                                           : ps_dtype_grain (dtype),
              views);
  ps_tiling_init_slices (&slices, &view->params, partition);

  PsLayout *layout =
      ps_layout_new_cells (chain->role == PS_ROLE_BWD ? &last->input_shape : &last->output_shape,
                           &view->out, partition->chans_per_group, &slices);

  for (guint32 cell = 0; cell < layout->n_cells; cell++)
    layout->pieces[cell].tile = cell;

  return layout;
}

PsTuning
ps_stage_tuning (const PsSearchSpace *spaces, guint n_spaces, const PsTarget *target)
{
  return (PsTuning){ spaces, n_spaces, 0, target->model.values[PS_CONSTANT_SUBWORD_CYCLES] };
}

/* The pin of any of the pools, or for fused ones without a pin the best that tuning finds. */
static gboolean
find_pin (const PsStageChain *chain, const PsSearchSpace *spaces, PsPin *pin, guint *culprit,
          GError **error)
{
  for (guint i = 0; i < chain->n_pools; i++)
    {
      const PsProblem *problem = &chain->pools[i]->problem;
      const PsPin *own = &problem->pins[chain->role];

      if (own->is_set && pin->is_set
          && !ps_partition_equal (&own->partition, &pin->partition, problem->n_dims))
        {
          *culprit = chain->pools[i]->recipe_step;
          ps_set_error (error, PS_ERROR_NO_PLAN,
                        N_ ("Pools that “local” joins share one partition, but these have "
                            "different pins. Keep one of them."));
          return FALSE;
        }
      if (own->is_set)
        *pin = *own;
    }

  if (!pin->is_set && chain->n_pools > 1)
    {
      const PsTuning tuning =
          ps_stage_tuning (spaces, chain->n_pools, &chain->pools[0]->problem.target);
      PsTuned best = { 0 };

      pin->is_set = ps_tuning_search (&tuning, &best, 1) > 0;
      pin->partition = best.partition;
    }

  return TRUE;
}

/* Padding can make a later stage's output the larger, with more parts than this one has outputs. */
static PsPartition
clamp_partition (const PsSearchSpace *space, PsPartition partition)
{
  const PsShape shape =
      ps_conv_params_output_shape (&ps_search_space_get_view (space, &partition)->params);

  for (guint d = 0; d < shape.n_dims; d++)
    partition.field[d] = MIN (partition.field[d], shape.field[d]);

  return partition;
}

static gboolean
choose (PsStage *stage, const PsPartition *pin, GCancellable *cancellable, GError **error)
{
  if (ps_search_choose (&stage->space, pin, &stage->choice, cancellable, error))
    return TRUE;

  if (error != NULL && g_error_matches (*error, PS_ERROR, PS_ERROR_NO_PLAN))
    ps_prefix_error (error, pin != NULL ? "pin.%s: " : "%s: ", ps_role_to_string (stage->role));

  return FALSE;
}

static void
record_view (PsStage *stage, const PsStageView *view)
{
  stage->view = *ps_search_space_get_view (&stage->space, &stage->choice.chosen.partition);
  stage->decisions = view->decisions;
  stage->n_flatten_dims = view->n_flatten_dims;
  for (guint i = 0; i < view->n_flatten_dims; i++)
    stage->flatten_dims[i] = view->flatten_dims[i];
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
  const gint64 n_uncovered =
      stage->is_fused ? 0 : n_positions - (gint64) ps_tiling_count_covered (tiling);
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
 * for an output in the middle of a vertex's window, and that output must become 0. A fused
 * maximum's window is its whole slice, so any empty output needs the same. */
static gboolean
find_divisors (const PsProblem *problem, const PsConvParams *params, gboolean is_fused,
               PsDivisors *divisors)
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

  return can_straddle || (is_fused && ps_count_empty_windows (params) > 0);
}

/* `next` is the tiling of the fused stage that reads this one's output, or NULL. */
static gboolean
tile_stage (PsTiledStage *tiled, const PsPool *pool, const PsTiling *next,
            GCancellable *cancellable, GError **error)
{
  PsStage *stage = &tiled->stage;
  const PsConvParams *params = &tiled->view.params;
  const PsPartition *partition = &stage->choice.chosen.partition;
  g_auto (PsGrid) slices = { 0 };
  PsDivisors divisors;
  const gboolean divides = stage->role == PS_ROLE_FWD
                           && find_divisors (&pool->problem, params, stage->is_fused, &divisors);

  if (next == NULL)
    ps_tiling_init_slices (&slices, params, partition);

  tiled->tiling =
      ps_tiling_new (params, partition->chans_per_group, next != NULL ? &next->inputs : &slices,
                     stage->is_fused, divides ? &divisors : NULL, cancellable, error);
  if (tiled->tiling == NULL)
    return FALSE;

  record_view (stage, &tiled->view);
  record_grouped_width (stage, &tiled->view.in.shape);
  record_tiling (stage, &tiled->view, tiled->tiling, divides);

  return TRUE;
}

static void
tiled_stage_clear (gpointer data)
{
  PsTiledStage *tiled = data;

  g_clear_pointer (&tiled->tiling, ps_tiling_free);
}

GArray *
ps_stage_chain_schedule (const PsStageChain *chain, guint *culprit, GCancellable *cancellable,
                         GError **error)
{
  const guint n_stages = chain->n_pools;
  g_autofree PsSearchSpace *spaces = g_new (PsSearchSpace, n_stages);
  g_autofree PsStageView *views = make_spaces (chain, spaces);
  g_autoptr (GArray) stages = g_array_sized_new (FALSE, TRUE, sizeof (PsTiledStage), n_stages);
  const PsTiledStage *next = NULL;
  PsPin pin = { FALSE };

  g_array_set_clear_func (stages, tiled_stage_clear);
  g_array_set_size (stages, n_stages);
  if (!find_pin (chain, spaces, &pin, culprit, error))
    return NULL;

  for (guint i = n_stages; i-- > 0;)
    {
      PsTiledStage *tiled = &g_array_index (stages, PsTiledStage, i);
      PsStage *stage = &tiled->stage;

      *culprit = stage->recipe_step = chain->pools[i]->recipe_step;
      stage->role = chain->role;
      stage->is_fused = n_stages > 1;
      stage->space = spaces[i];
      if (next != NULL)
        pin = (PsPin){ TRUE, clamp_partition (&spaces[i], next->stage.choice.chosen.partition) };
      if (!choose (stage, pin.is_set ? &pin.partition : NULL, cancellable, error))
        return NULL;

      const gboolean is_wide =
          chain->role == PS_ROLE_FWD && stage->choice.chosen.partition.use_grouped_width;

      tiled->view = views[is_wide ? n_stages + i : i];
      if (!tile_stage (tiled, chain->pools[i], next != NULL ? next->tiling : NULL, cancellable,
                       error))
        return NULL;
      next = tiled;
    }

  return g_steal_pointer (&stages);
}
