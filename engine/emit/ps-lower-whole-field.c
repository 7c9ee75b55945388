/* A pool over the whole field is a reduction, and the gradient of its sum is a broadcast. Like
 * PopLibs' reductions, ours starts on the tiles that hold the operand and exchanges only partial
 * results. An operand that is not mapped linearly is exchanged first. */

#include "engine/emit/ps-lowering.h"
#include "engine/layout/ps-grouping.h"
#include "engine/layout/ps-tile-partials.h"
#include "engine/schedule/ps-rounds.h"

/* Collecting the tiles' partials takes planning time for each vector of them. */
#define MAX_PARTIAL_VECTORS (1 << 18)

typedef struct
{
  PsBuilder *builder;
  PsRoute *route;
  PsCodelet codelet;
  PsTensorId result;
} Emitter;

/* A step with a vertex for each piece of `in`. The caller gives them their sizes. */
static PsVertex *
add_vertices (const Emitter *emitter, PsPlaced *value, guint32 in, const PsLayout *out,
              PsDType dtype)
{
  PsBuilder *builder = emitter->builder;
  const PsOperands operands = ps_operands_new (
      in, ps_builder_add_variable (builder, PS_VARIABLE_TEMPORARY, emitter->result, dtype, out));
  const guint32 step = ps_builder_add_step (builder, PS_STEP_COMPUTE);

  if (emitter->route->main_step == PS_NONE)
    emitter->route->main_step = step;
  *value = ps_builder_place (builder, operands.variables[PS_OPERAND_OUT]);

  return ps_builder_add_vertices (builder, emitter->codelet, &operands, NULL, out->n_pieces);
}

/* An exchange into the cells of `in`, then a vertex for each, which writes that piece of `out`. */
static gboolean
add_round (const Emitter *emitter, PsPlaced *value, const PsLayout *in, const PsLayout *out,
           PsDType dtype, float scale, GError **error)
{
  PsBuilder *builder = emitter->builder;
  const PsLayout *whole =
      ps_codelet_get_info (emitter->codelet)->form == PS_FORM_BROADCAST ? out : in;
  const PsIndexAxis middle = whole->slot_axes != 0 ? PS_INDEX_BATCH : PS_INDEX_FIELD;
  const PsIndexAxis inner = whole->slot_axes != 0 ? PS_INDEX_FIELD : PS_INDEX_CHANNEL;

  ps_builder_add_step (builder, PS_STEP_EXCHANGE);

  const guint32 received = ps_builder_fetch (builder, value, in, error);

  if (received == PS_NONE)
    return FALSE;

  PsVertex *vertices = add_vertices (emitter, value, received, out, dtype);

  for (PsVertex *vertex = vertices; vertex < vertices + whole->n_cells; vertex++)
    {
      PsCell cell;

      ps_grid_get_cell (&whole->grid, ps_builder_get_piece (builder, vertex), &cell);
      vertex->scale = scale;
      vertex->n_outer = ps_cell_count (&cell, PS_INDEX_GROUP, middle);
      vertex->n_middle = ps_cell_count (&cell, middle, inner);
      vertex->n_inner =
          ps_cell_count (&cell, inner, PS_INDEX_CHANNEL) * whole->sizes.at[PS_INDEX_CHANNEL];
      vertex->cycles = ps_dense_vertex_cycles (builder->program, vertex);
    }

  return TRUE;
}

/* Cells over a tensor, on the first tiles. Where it has one position, each cell has a copy. */
static PsLayout *
add_cells (PsBuilder *builder, const PsShape *shape, guint64 chans_per_group, const PsIndex *splits)
{
  PsIndex sizes = ps_index_sizes_of (shape);
  g_auto (PsGrid) grid = { 0 };
  PsView view;

  sizes.at[PS_INDEX_GROUP] = shape->channels / chans_per_group;
  ps_view_init (&view, shape);
  ps_grid_init_even (&grid, &sizes, splits);
  for (guint axis = PS_INDEX_FIELD; axis < PS_N_GRID_AXES; axis++)
    for (guint32 span = 0; sizes.at[axis] == 1 && span < grid.n_spans[axis]; span++)
      grid.spans[axis][span] = (PsSpan){ 0, 1 };

  PsLayout *layout = ps_layout_new_cells (shape, &view, chans_per_group, &grid);

  for (guint32 cell = 0; cell < layout->n_cells; cell++)
    layout->pieces[cell].tile = cell;

  return ps_builder_keep_layout (builder, layout);
}

/* A round's cells over partials of that shape, on the first tiles, as the home's parts are. */
static PsLayout *
add_slots (PsBuilder *builder, const PsShape *shape, const PsRound *round, const PsLayout *home)
{
  g_autofree PsSpan *results = g_new (PsSpan, round->n_result_parts);

  for (guint32 part = 0; part < round->n_result_parts; part++)
    {
      const PsSpan grains = ps_span_share (home->n_grains, round->n_result_parts, part);

      results[part] = (PsSpan){ grains.begin * home->grain,
                                MIN (grains.end * home->grain, shape->batch * shape->channels) };
    }

  PsLayout *layout =
      ps_layout_new_slots (shape, round->n_slot_parts, results, round->n_result_parts);

  for (guint32 cell = 0; cell < layout->n_cells; cell++)
    layout->pieces[cell].tile = cell;

  return ps_builder_keep_layout (builder, layout);
}

static guint64
count_most_elements (const PsLayout *layout)
{
  guint64 most = 1;

  for (guint32 piece = 0; piece < layout->n_pieces; piece++)
    most = MAX (most, layout->pieces[piece].n_live);

  return most;
}

/* The layout's groups, cut down to no more than the kernels prefer. */
static guint64
choose_group (const PsLayout *layout, const PsProblem *problem)
{
  PsView view;

  ps_view_init (&view, &layout->tensor_shape);
  return ps_gcd (ps_grouping_detect_channels (layout, &view),
                 ps_preferred_group (problem->type, problem->dtype));
}

/* It pays where a tile holds several positions of a channel. */
static gboolean
can_reduce_on_tile (const PsLayout *layout)
{
  if (layout->lens != NULL || layout->n_cells > 0 || layout->n_parts == 0)
    return FALSE;

  const PsShape *shape = &layout->tensor_shape;
  const guint64 width = layout->sizes.at[PS_INDEX_CHANNEL];
  const guint64 n_partials = shape->batch * shape->channels + layout->n_parts * width;

  return (layout->n_parts == 1 || layout->pieces[0].n_elements >= 2 * width)
         && n_partials / MIN (width, layout->grain) <= MAX_PARTIAL_VECTORS;
}

/* Returns the number of partials that each result has. */
static guint64
reduce_on_tile (const Emitter *emitter, const PsReduction *reduction, float scale, PsPlaced *value)
{
  const PsLayout *linear = value->layout;
  const PsLayout *partials = ps_builder_keep_layout (
      emitter->builder, ps_tile_partials_new (linear, &reduction->home->tensor_shape));
  const guint64 n_slots = ps_tile_partials_count_slots (partials);
  const guint64 width = linear->sizes.at[PS_INDEX_CHANNEL];
  const guint64 n_positions = ps_shape_count_positions (&linear->tensor_shape);
  PsVertex *vertices =
      add_vertices (emitter, value, value->variable, partials,
                    n_slots > 1 ? reduction->partial_dtype : reduction->result_dtype);

  for (PsVertex *vertex = vertices; vertex < vertices + linear->n_parts; vertex++)
    {
      const guint32 part = ps_builder_get_piece (emitter->builder, vertex);
      const PsSpan rows = partials->grid.spans[PS_INDEX_BATCH][part];
      const guint64 begin = ps_layout_get_part_span (linear, part).begin;

      vertex->scale = n_slots > 1 ? 1 : scale;
      vertex->n_outer = ps_span_length (rows);
      vertex->n_middle = n_positions;
      vertex->n_inner = width;
      vertex->n_skipped = begin - rows.begin * n_positions * width;
      vertex->n_dropped = rows.end * n_positions * width - begin - linear->pieces[part].n_elements;
      vertex->cycles = ps_dense_vertex_cycles (emitter->builder->program, vertex);
    }

  return n_slots;
}

/* `partials` becomes the shape of what is left: a position for each part of the field. */
static gboolean
exchange_and_reduce (const Emitter *emitter, const PsReduction *reduction, const PsPool *pool,
                     float scale, PsPlaced *value, PsShape *partials, GError **error)
{
  PsBuilder *builder = emitter->builder;
  const guint64 group = choose_group (value->layout, &pool->problem);
  const PsIndex splits = ps_split_whole_field (&pool->input_shape, pool->problem.dtype, group,
                                               builder->program->n_tiles);

  for (guint d = 0; d < partials->n_dims; d++)
    partials->field[d] = splits.at[PS_INDEX_FIELD + d];

  const gboolean is_last = ps_shape_count_positions (partials) == 1;
  const PsLayout *in = add_cells (builder, &pool->input_shape, group, &splits);
  PsLayout *out = add_cells (builder, partials, group, &splits);

  for (guint d = 0; !is_last && d < partials->n_dims; d++)
    out->slot_axes |= 1U << (PS_INDEX_FIELD + d);

  return add_round (emitter, value, in, out,
                    is_last ? reduction->result_dtype : reduction->partial_dtype,
                    is_last ? scale : 1, error);
}

static gboolean
combine_partials (const Emitter *emitter, const PsReduction *reduction, PsShape shape, float scale,
                  PsPlaced *value, GError **error)
{
  PsBuilder *builder = emitter->builder;
  const PsLayout *home = reduction->home;
  const PsPartialResults partials = { ps_shape_count_positions (&shape),
                                      count_most_elements (value->layout),
                                      value->layout->sizes.at[PS_INDEX_CHANNEL] };
  const PsRounds rounds = ps_rounds_choose (reduction, &partials);

  for (const PsRound *round = rounds.rounds; round < rounds.rounds + rounds.n_rounds; round++)
    {
      const gboolean is_last = round->n_slot_parts == 1;
      const PsLayout *in = add_slots (builder, &shape, round, home);

      shape = home->tensor_shape;
      shape.field[0] = round->n_slot_parts;
      if (!add_round (emitter, value, in,
                      ps_round_is_at_home (round, home) ? home
                                                        : add_slots (builder, &shape, round, home),
                      is_last ? reduction->result_dtype : reduction->partial_dtype,
                      is_last ? scale : 1, error))
        return FALSE;
    }

  return TRUE;
}

gboolean
ps_lower_reduction (PsLowering *lowering, const PsPool *pool, PsRoute *route, PsPlaced *value,
                    GError **error)
{
  PsBuilder *builder = &lowering->builder;
  const PsProblem *problem = &pool->problem;
  const gboolean is_max = problem->type == PS_POOL_MAX;
  const guint64 n_positions = ps_shape_count_positions (&pool->input_shape);
  const float scale = problem->type == PS_POOL_AVG ? 1.0F / (float) n_positions : 1;
  const PsReduction reduction = {
    .target = &builder->program->target,
    .codelet = is_max ? PS_CODELET_REDUCE_MAX : PS_CODELET_REDUCE_ADD,
    .partial_dtype = is_max ? problem->dtype : PS_DTYPE_FLOAT,
    .result_dtype = problem->dtype,
    .home = ps_builder_keep_layout (
        builder, ps_layout_new_linear (&pool->output_shape, problem->channels, problem->dtype,
                                       builder->program->n_tiles)),
  };
  const Emitter emitter = { builder, route, reduction.codelet,
                            ps_lowering_get_result (lowering, pool->recipe_step) };
  PsShape partials = pool->output_shape;

  route->method = PS_METHOD_REDUCTION;
  if (can_reduce_on_tile (value->layout))
    {
      partials.field[0] = reduce_on_tile (&emitter, &reduction, scale, value);
      value->fill = ps_recipe_pad_value (problem, reduction.partial_dtype);
    }
  else if (!exchange_and_reduce (&emitter, &reduction, pool, scale, value, &partials, error))
    {
      return FALSE;
    }

  if (ps_shape_count_positions (&partials) > 1
      && !combine_partials (&emitter, &reduction, partials, scale, value, error))
    return FALSE;

  return value->layout == reduction.home || ps_builder_copy (builder, value, reduction.home, error);
}

gboolean
ps_lower_broadcast (PsLowering *lowering, const PsPool *pool, PsRoute *route, PsPlaced *value,
                    GError **error)
{
  PsBuilder *builder = &lowering->builder;
  const PsProblem *problem = &pool->problem;
  const guint64 group = choose_group (lowering->forward[pool->recipe_step].layout, problem);
  const PsIndex splits =
      ps_split_whole_field (&pool->input_shape, problem->dtype, group, builder->program->n_tiles);
  const Emitter emitter = { builder, route, PS_CODELET_BROADCAST,
                            ps_lowering_get_result (lowering, pool->recipe_step) };
  const PsLayout *in = add_cells (builder, &pool->output_shape, group, &splits);
  const PsLayout *out = add_cells (builder, &pool->input_shape, group, &splits);

  route->method = PS_METHOD_BROADCAST;
  return add_round (&emitter, value, in, out, problem->dtype, 1, error);
}
