/* The steps of a tiled stage: place the slices, bring each its windows, zero the output if the
 * windows leave gaps, run the vertices, and divide where their outputs differ in divisor. */

#include "engine/emit/ps-lowering.h"
#include "engine/schedule/ps-placement.h"

typedef struct
{
  PsLowering *lowering;
  PsBuilder *builder;
  const PsStageRequest *request;
  const PsStageView *view;
  const PsTiling *tiling;
  PsStage *stage;
  PsOperands operands;
} Emitter;

static PsLayout *
add_windows (const Emitter *self, const PsShape *shape, const PsView *view, const PsGrid *grid)
{
  return ps_builder_keep_layout (
      self->builder, ps_layout_new_cells (
                         shape, view, self->stage->choice.chosen.partition.chans_per_group, grid));
}

/* Adds the exchange, and every operand but the weights. */
static gboolean
add_operands (Emitter *self, GError **error)
{
  const PsStageRequest *request = self->request;
  PsBuilder *builder = self->builder;
  const guint n_tiles = builder->program->n_tiles;
  const PsDType dtype = self->view->params.input_dtype;
  const PsShape *out_shape = ps_plan_get_tensor_shape (self->lowering->plan, request->result);
  const PsLayout *source = ps_builder_get_layout (builder, request->in);
  PsLayout *in = add_windows (self, &source->tensor_shape, &self->view->in, &self->tiling->inputs);
  g_autoptr (PsTraffic) traffic =
      ps_traffic_new (source, in, TRUE, n_tiles, builder->cancellable, error);
  guint32 *variables = self->operands.variables;

  if (traffic == NULL)
    return FALSE;

  g_autofree guint32 *tiles = self->lowering->problem->options.introspective_mapping
                                  ? ps_placement_new_introspective (self->tiling, traffic, n_tiles)
                                  : ps_placement_new_linear (self->tiling);

  ps_layout_place (in, tiles);
  ps_builder_add_step (builder, PS_STEP_EXCHANGE);
  variables[PS_OPERAND_IN] = ps_builder_add_moves (builder, request->in, traffic);
  if (request->like_in != PS_NONE)
    {
      g_assert (ps_builder_get_layout (builder, request->like_in) == source);
      variables[PS_OPERAND_LIKE_IN] = ps_builder_add_moves (builder, request->like_in, traffic);
    }
  g_clear_pointer (&traffic, ps_traffic_free);

  if (request->like_out != PS_NONE)
    {
      PsLayout *like_out = add_windows (self, out_shape, &self->view->out, &self->tiling->outputs);

      ps_layout_place (like_out, tiles);
      variables[PS_OPERAND_LIKE_OUT] =
          ps_builder_fetch (builder, request->like_out, like_out, error);
      if (variables[PS_OPERAND_LIKE_OUT] == PS_NONE)
        return FALSE;
    }

  PsLayout *out = add_windows (self, out_shape, &self->view->out, &self->tiling->outputs);

  ps_layout_place (out, tiles);
  if (self->stage->zero_required)
    ps_layout_add_remainder (out, dtype, n_tiles);
  variables[PS_OPERAND_OUT] =
      ps_builder_add_variable (builder, PS_VARIABLE_TEMPORARY, request->result, dtype, out);

  return TRUE;
}

/* A convolution's windows are all whole, so its one weight is what an average divides by. */
static void
add_weights (Emitter *self)
{
  const guint64 n_positions = ps_count_kernel_positions (&self->view->params);
  const gboolean averages =
      self->request->role == PS_ROLE_FWD && self->lowering->problem->type == PS_POOL_AVG;

  self->operands.variables[PS_OPERAND_WEIGHTS] =
      ps_builder_add_weights (self->builder, self->operands.variables[PS_OPERAND_OUT],
                              n_positions * self->stage->choice.chosen.partition.chans_per_group,
                              averages ? 1.0F / (float) n_positions : 1.0F);
}

/* A compute step with a vertex for each of `cells`. */
static const PsVertex *
add_compute_step (const Emitter *self, PsCodelet codelet, const PsOperands *operands,
                  const guint32 *cells, guint32 n_cells)
{
  const GPtrArray *states = self->tiling->states;
  g_autofree guint64 *cycles = g_new (guint64, states->len);

  for (guint i = 0; i < states->len; i++)
    cycles[i] = ps_vertex_state_cycles (states->pdata[i], codelet);

  ps_builder_add_step (self->builder, PS_STEP_COMPUTE);

  PsVertex *vertices = ps_builder_add_vertices (self->builder, codelet, operands, cells, n_cells);

  for (PsVertex *vertex = vertices; vertex < vertices + n_cells; vertex++)
    {
      const guint32 index =
          self->tiling->state_of_cell[ps_builder_get_piece (self->builder, vertex)];
      const PsSliceState *state = states->pdata[index];

      vertex->state = &state->state;
      vertex->cycles = cycles[index];
      if (codelet == PS_CODELET_SUM_POOLING)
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
add_main_step (const Emitter *self)
{
  PsStage *stage = self->stage;

  stage->compute_step = self->builder->program->n_steps;
  stage->n_vertices = self->tiling->n_cells;
  stage->regions = g_new (PsVertexRegions, stage->n_vertices);

  const PsVertex *vertices =
      add_compute_step (self, self->request->codelet, &self->operands, NULL, stage->n_vertices);

  for (guint32 i = 0; i < stage->n_vertices; i++)
    {
      get_regions (self->tiling, ps_builder_get_piece (self->builder, &vertices[i]),
                   &stage->regions[i]);
      stage->max_vertex_cycles = MAX (stage->max_vertex_cycles, vertices[i].cycles);
      stage->sum_vertex_cycles += vertices[i].cycles;
    }
}

static void
add_scaling_step (const Emitter *self, const PsOperands *in_place)
{
  const PsTiling *tiling = self->tiling;
  g_autofree guint32 *cells = g_new (guint32, tiling->n_cells);
  guint32 n_cells = 0;

  for (guint32 cell = 0; cell < tiling->n_cells; cell++)
    {
      const PsVertexState *state = tiling->states->pdata[tiling->state_of_cell[cell]];

      if (state->n_scale_runs > 0)
        cells[n_cells++] = cell;
    }

  if (n_cells > 0)
    add_compute_step (self, PS_CODELET_SELECTIVE_SCALING, in_place, cells, n_cells);
}

guint32
ps_lower_vertices (PsLowering *lowering, const PsStageRequest *request, const PsStageView *view,
                   const PsTiling *tiling, PsStage *stage, GError **error)
{
  Emitter self = {
    lowering, &lowering->builder, request, view, tiling, stage, ps_operands_new (PS_NONE, PS_NONE),
  };

  if (!add_operands (&self, error))
    return PS_NONE;

  const PsOperands in_place = ps_operands_new (PS_NONE, self.operands.variables[PS_OPERAND_OUT]);

  ps_builder_keep_states (self.builder, tiling->states);
  if (request->codelet == PS_CODELET_DEPTHWISE_CONV)
    add_weights (&self);
  if (stage->zero_required)
    ps_builder_add_elementwise (self.builder, PS_CODELET_ZERO, &in_place, 1);
  add_main_step (&self);
  add_scaling_step (&self, &in_place);

  return self.operands.variables[PS_OPERAND_OUT];
}
