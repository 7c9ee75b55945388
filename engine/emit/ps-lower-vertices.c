/* The steps of tiled stages: place the slices, bring each its windows, zero the output if the
 * windows leave gaps, run the vertices, and divide where their outputs differ in divisor. Fused
 * stages share the placement and the exchange, and each reads the buffers that the last one wrote.
 */

#include "config.h"

#include "engine/emit/ps-lowering.h"
#include "engine/ps-error.h"
#include "engine/schedule/ps-placement.h"

#include <glib/gi18n-lib.h>

typedef struct
{
  const PsPool *pool;
  PsTiledStage *tiled;
  PsOperands operands;
  PsLayout *out;
} Work;

struct PsExchanged
{
  PsLowering *lowering;
  PsBuilder *builder;
  GArray *stages;  /* of PsTiledStage */
  guint32 *tiles;  /* by cell */
  guint32 step;    /* the exchange */
  guint n_emitted; /* of the stages */
  Work works[PS_MAX_RECIPE_STEPS];
};

void
ps_exchanged_free (PsExchanged *self)
{
  g_clear_pointer (&self->stages, g_array_unref);
  g_free (self->tiles);
  g_free (self);
}

gboolean
ps_refuse_fusion (PsMethod method, GError **error)
{
  ps_set_error (
      error, PS_ERROR_NO_PLAN,
      method == PS_METHOD_CONVOLUTION
          ? N_ (
              "This pool runs as a convolution, and “local” joins only pools that take the pooling "
              "route. Remove “local”, or turn optimizeForSpeed off.")
          : N_ (
              "This pool covers its whole field, so it runs as a reduction, and “local” joins only "
              "pools that take the pooling route. Remove “local”."));
  return FALSE;
}

static PsLayout *
add_windows (const PsExchanged *self, const Work *work, const PsShape *shape, const PsView *view,
             const PsGrid *grid)
{
  const guint64 group = work->tiled->stage.choice.chosen.partition.chans_per_group;
  PsLayout *layout = ps_layout_new_cells (shape, view, group, grid);

  if (self->tiles != NULL)
    ps_layout_place (layout, self->tiles);

  return ps_builder_keep_layout (self->builder, layout);
}

static PsLayout *
add_output_windows (const PsExchanged *self, const Work *work)
{
  const PsPool *pool = work->pool;

  return add_windows (
      self, work, work->tiled->stage.role == PS_ROLE_BWD ? &pool->input_shape : &pool->output_shape,
      &work->tiled->view.out, &work->tiled->tiling->outputs);
}

/* Places the cells by what the first stage reads, and opens the exchange with it. */
static gboolean
fetch_input (PsExchanged *self, PsPlaced *value, GError **error)
{
  PsBuilder *builder = self->builder;
  Work *work = self->works;
  const PsTiling *tiling = work->tiled->tiling;
  const guint n_tiles = builder->program->n_tiles;
  const PsPlaced *pooled = &self->lowering->forward[work->pool->recipe_step + 1];
  PsLayout *in = add_windows (self, work, &value->layout->tensor_shape, &work->tiled->view.in,
                              &tiling->inputs);
  g_autoptr (PsTraffic) traffic =
      ps_traffic_new (value->layout, in, TRUE, n_tiles, builder->cancellable, error);

  /* Pooled values may travel the same way. */
  if (traffic == NULL
      || !ps_builder_check_room (builder, self->stages->len, 2 * (gsize) traffic->n_transfers,
                                 error))
    return FALSE;

  self->tiles = work->pool->problem.options.introspective_mapping
                    ? ps_placement_new_introspective (tiling, traffic, n_tiles)
                    : ps_placement_new_linear (tiling);
  ps_layout_place (in, self->tiles);
  self->step = ps_builder_add_step (builder, PS_STEP_EXCHANGE);
  *value = ps_builder_place (builder, ps_builder_add_moves (builder, value, traffic));

  /* Pooled values that lie as their gradient does travel the same way. */
  if (ps_codelet_has_operand (work->tiled->stage.space.codelet, PS_OPERAND_LIKE_IN)
      && pooled->layout == traffic->fetch.src)
    work->operands.variables[PS_OPERAND_LIKE_IN] = ps_builder_add_moves (builder, pooled, traffic);

  return TRUE;
}

/* What a stage compares: the activations with the pooled values, one like `in` and one like `out`.
 */
static gboolean
fetch_compared (PsExchanged *self, Work *work, const PsLayout *in, GError **error)
{
  const PsStage *stage = &work->tiled->stage;
  const PsPlaced *activations = &self->lowering->forward[stage->recipe_step];
  const PsPlaced *pooled = activations + 1;
  guint32 *like_in = &work->operands.variables[PS_OPERAND_LIKE_IN];
  guint32 *like_out = &work->operands.variables[PS_OPERAND_LIKE_OUT];

  if (ps_codelet_has_operand (stage->space.codelet, PS_OPERAND_LIKE_IN))
    {
      if (work > self->works)
        *like_in = work[-1].operands.variables[PS_OPERAND_LIKE_OUT];
      if (*like_in == PS_NONE)
        *like_in = ps_builder_fetch (self->builder, pooled, in, error);
      if (*like_in == PS_NONE)
        return FALSE;
    }

  if (!ps_codelet_has_operand (stage->space.codelet, PS_OPERAND_LIKE_OUT))
    return TRUE;

  /* A remainder will join the output's layout, and is not wanted here. */
  *like_out =
      ps_builder_fetch (self->builder, stage->role == PS_ROLE_BWD ? activations : pooled,
                        stage->zero_required ? add_output_windows (self, work) : work->out, error);
  return *like_out != PS_NONE;
}

PsExchanged *
ps_lower_exchange (PsLowering *lowering, const PsPool *const *pools, guint n_pools, PsRole role,
                   PsPlaced *value, GError **error)
{
  const PsStageChain chain = { pools, n_pools, role, value->layout };
  g_autoptr (PsExchanged) self = g_new0 (PsExchanged, 1);

  g_assert (n_pools > 0);

  self->lowering = lowering;
  self->builder = &lowering->builder;
  self->stages = ps_stage_chain_schedule (&chain, &self->builder->recipe_step,
                                          self->builder->cancellable, error);
  if (self->stages == NULL)
    return NULL;

  for (guint i = 0; i < n_pools; i++)
    self->works[i] = (Work){ pools[i], &g_array_index (self->stages, PsTiledStage, i),
                             ps_operands_new (PS_NONE, PS_NONE) };

  if (!fetch_input (self, value, error))
    return NULL;

  for (Work *work = self->works; work < self->works + n_pools; work++)
    {
      work->out = add_output_windows (self, work);
      if (!fetch_compared (self, work, work > self->works ? work[-1].out : value->layout, error))
        return NULL;
    }

  return g_steal_pointer (&self);
}

/* A convolution's windows are all whole, so its one weight is what an average divides by. */
static guint32
add_weights (PsBuilder *builder, const Work *work)
{
  const PsStage *stage = &work->tiled->stage;
  const guint64 n_positions = ps_count_kernel_positions (&stage->view.params);
  const gboolean averages = stage->role == PS_ROLE_FWD && work->pool->problem.type == PS_POOL_AVG;

  return ps_builder_add_weights (builder, work->operands.variables[PS_OPERAND_OUT],
                                 n_positions * stage->choice.chosen.partition.chans_per_group,
                                 averages ? 1.0F / (float) n_positions : 1.0F);
}

/* A compute step with a vertex for each of `cells`. */
static const PsVertex *
add_compute_step (PsBuilder *builder, const PsTiling *tiling, PsCodelet codelet,
                  const PsOperands *operands, const guint32 *cells, guint32 n_cells)
{
  const GPtrArray *states = tiling->states;
  const gboolean scales = ps_codelet_get_info (codelet)->factor == PS_FACTOR_SCALE;
  g_autofree guint64 *cycles = g_new (guint64, states->len);

  for (guint i = 0; i < states->len; i++)
    cycles[i] = ps_vertex_state_cycles (states->pdata[i], codelet);

  ps_builder_add_step (builder, PS_STEP_COMPUTE);

  PsVertex *vertices = ps_builder_add_vertices (builder, codelet, operands, cells, n_cells);

  for (PsVertex *vertex = vertices; vertex < vertices + n_cells; vertex++)
    {
      const guint32 index = tiling->state_of_cell[ps_builder_get_piece (builder, vertex)];
      const PsSliceState *state = states->pdata[index];

      vertex->state = &state->state;
      vertex->cycles = cycles[index];
      if (scales)
        vertex->scale = 1.0F / (float) state->divisor;
    }

  return vertices;
}

static inline void
get_region (const PsGrid *grid, const guint32 *spans, PsRegion *region)
{
  region->groups = grid->spans[PS_INDEX_GROUP][spans[PS_INDEX_GROUP]];
  region->batch = grid->spans[PS_INDEX_BATCH][spans[PS_INDEX_BATCH]];
  for (guint d = 0; d < PS_MAX_DIMS; d++)
    region->field[d] = grid->spans[PS_INDEX_FIELD + d][spans[PS_INDEX_FIELD + d]];
}

static void
get_regions (const PsTiling *tiling, guint32 cell, PsVertexRegions *regions)
{
  guint32 spans[PS_N_GRID_AXES];

  for (guint axis = PS_N_GRID_AXES; axis-- > 0;)
    {
      spans[axis] = cell % tiling->slices.n_spans[axis];
      cell /= tiling->slices.n_spans[axis];
    }

  get_region (&tiling->slices, spans, &regions->slice);
  get_region (&tiling->outputs, spans, &regions->output);
  get_region (&tiling->inputs, spans, &regions->input);
}

static void
add_main_step (PsBuilder *builder, const Work *work, PsCodelet codelet)
{
  const PsTiling *tiling = work->tiled->tiling;
  PsStage *stage = &work->tiled->stage;

  stage->compute_step = builder->program->n_steps;
  stage->n_vertices = tiling->n_cells;
  stage->regions = g_new (PsVertexRegions, stage->n_vertices);

  const PsVertex *vertices =
      add_compute_step (builder, tiling, codelet, &work->operands, NULL, stage->n_vertices);

  for (guint32 i = 0; i < stage->n_vertices; i++)
    {
      get_regions (tiling, ps_builder_get_piece (builder, &vertices[i]), &stage->regions[i]);
      stage->max_vertex_cycles = MAX (stage->max_vertex_cycles, vertices[i].cycles);
      stage->sum_vertex_cycles += vertices[i].cycles;
    }
}

static void
add_scaling_step (PsBuilder *builder, const PsTiling *tiling, const PsOperands *in_place)
{
  g_autofree guint32 *cells = g_new (guint32, tiling->n_cells);
  guint32 n_cells = 0;

  for (guint32 cell = 0; cell < tiling->n_cells; cell++)
    {
      const PsVertexState *state = tiling->states->pdata[tiling->state_of_cell[cell]];

      if (state->n_scale_runs > 0)
        cells[n_cells++] = cell;
    }

  if (n_cells > 0)
    add_compute_step (builder, tiling, PS_CODELET_SELECTIVE_SCALING, in_place, cells, n_cells);
}

/* Gives the work its `in` and `out`, and returns the second. */
static guint32
add_output (const PsExchanged *self, Work *work, const PsPlaced *value)
{
  const PsStage *stage = &work->tiled->stage;
  const PsProgram *program = self->builder->program;
  const PsDType dtype = stage->view.params.input_dtype;
  const PsTensorId tensor =
      stage->role == PS_ROLE_BWD
          ? ps_program_get_tensor (program, stage->recipe_step, PS_PASS_BWD)
          : ps_program_get_tensor (program, stage->recipe_step + 1, PS_PASS_FWD);

  if (stage->zero_required)
    ps_layout_add_remainder (work->out, dtype, program->n_tiles);

  work->operands.variables[PS_OPERAND_IN] = value->variable;
  work->operands.variables[PS_OPERAND_OUT] =
      ps_builder_add_variable (self->builder, PS_VARIABLE_TEMPORARY, tensor, dtype, work->out);

  return work->operands.variables[PS_OPERAND_OUT];
}

gboolean
ps_lower_vertices (PsExchanged *self, PsRoute *route, PsPlaced *value, GError **error)
{
  PsBuilder *builder = self->builder;
  PsPass *pass = self->lowering->pass;
  Work *work = &self->works[self->n_emitted++];
  PsStage *stage = &work->tiled->stage;
  const PsTiling *tiling = work->tiled->tiling;
  const gboolean convolves =
      route != NULL
      && ps_decide_convolution (work->pool, pass->id, &stage->choice.chosen, tiling, route);

  if (convolves && stage->is_fused)
    return ps_refuse_fusion (PS_METHOD_CONVOLUTION, error);

  const guint32 out = add_output (self, work, value);
  const PsOperands in_place = ps_operands_new (PS_NONE, out);

  ps_builder_keep_states (builder, tiling->states);
  builder->stage = convolves ? PS_NONE : pass->n_stages;
  if (work == self->works)
    builder->program->steps[self->step].stage = builder->stage;
  if (convolves)
    work->operands.variables[PS_OPERAND_WEIGHTS] = add_weights (builder, work);

  if (stage->zero_required)
    ps_builder_add_elementwise (builder, PS_CODELET_ZERO, &in_place, 1);
  add_main_step (builder, work, convolves ? PS_CODELET_DEPTHWISE_CONV : stage->space.codelet);
  add_scaling_step (builder, tiling, &in_place);

  if (route != NULL)
    route->main_step = stage->compute_step;
  if (convolves)
    {
      route->method = PS_METHOD_CONVOLUTION;
      g_free (stage->regions);
    }
  else
    pass->stages[pass->n_stages++] = *stage;

  builder->stage = PS_NONE;
  *value = ps_builder_place (builder, out);

  return TRUE;
}
