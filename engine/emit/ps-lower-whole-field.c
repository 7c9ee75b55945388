/* A pool over the whole field is a reduction, and the gradient of its sum is a broadcast. PopLibs
 * hands both to other libraries, so their tiling is Poolscope's own: channel groups and batch items
 * are split first, because they need no second round, and the field takes the tiles left over. */

#include "engine/emit/ps-lowering.h"

#include <math.h>

#define MIN_BYTES_PER_TILE 128
#define TWO_ROUND_BYTES 2048 /* one output vector's inputs, from which a second round pays */

typedef struct
{
  PsLowering *lowering;
  guint64 chans_per_group;
  PsIndex splits;
} Tiling;

/* Splits axes in order among at most `n_tiles`, and returns how many tiles each part has left. */
static guint64
split_axes (Tiling *tiling, const PsIndex *sizes, PsIndexAxis first, PsIndexAxis end,
            guint64 n_tiles)
{
  for (guint axis = first; axis < end; axis++)
    {
      /* The fewest parts that make the largest no larger. */
      tiling->splits.at[axis] =
          ps_ceil_div (sizes->at[axis], ps_ceil_div (sizes->at[axis], n_tiles));
      n_tiles /= tiling->splits.at[axis];
    }

  return n_tiles;
}

static PsIndex
grouped_sizes (const Tiling *tiling, const PsShape *shape)
{
  PsIndex sizes = ps_index_sizes_of (shape);

  sizes.at[PS_INDEX_GROUP] = shape->channels / tiling->chans_per_group;
  return sizes;
}

/* `max_field_parts` is 1 to keep each field on one tile. */
static Tiling
choose_tiling (PsLowering *lowering, const PsPool *pool, guint64 chans_per_group,
               guint64 max_field_parts)
{
  const PsShape *shape = &pool->input_shape;
  const guint64 size_bytes =
      ps_shape_count_elements (shape) * ps_dtype_size_bytes (pool->problem.dtype);
  Tiling tiling = { lowering, chans_per_group };
  const PsIndex sizes = grouped_sizes (&tiling, shape);
  const guint64 n_left =
      split_axes (&tiling, &sizes, PS_INDEX_GROUP, PS_INDEX_FIELD,
                  CLAMP (size_bytes / MIN_BYTES_PER_TILE, 1, lowering->builder.program->n_tiles));

  split_axes (&tiling, &sizes, PS_INDEX_FIELD, PS_INDEX_CHANNEL, MIN (n_left, max_field_parts));
  return tiling;
}

/* The tiling's cells over a tensor. Where the tensor has one position, each cell has a copy of it.
 * Cell i is on tile `i * tile_step`. */
static PsLayout *
add_layout (const Tiling *tiling, const PsShape *shape, guint32 tile_step)
{
  const PsIndex sizes = grouped_sizes (tiling, shape);
  g_auto (PsGrid) grid = { 0 };
  PsView view;

  ps_view_init (&view, shape);
  ps_grid_init_even (&grid, &sizes, &tiling->splits);
  for (guint axis = PS_INDEX_FIELD; axis < PS_N_GRID_AXES; axis++)
    for (guint32 span = 0; sizes.at[axis] == 1 && span < grid.n_spans[axis]; span++)
      grid.spans[axis][span] = (PsSpan){ 0, 1 };

  PsLayout *layout = ps_layout_new_cells (shape, &view, tiling->chans_per_group, &grid);

  for (guint32 cell = 0; cell < layout->n_cells; cell++)
    layout->pieces[cell].tile = cell * tile_step;

  return ps_builder_keep_layout (&tiling->lowering->builder, layout);
}

typedef struct
{
  PsCodelet codelet;
  float scale;
  const PsLayout *in;
  const PsLayout *out;
  PsTensorId result;
  PsDType dtype;
} Round;

/* An exchange, then a vertex for each cell. */
static gboolean
add_round (PsLowering *lowering, PsRoute *route, PsPlaced *value, const Round *round,
           GError **error)
{
  PsBuilder *builder = &lowering->builder;
  const PsLayout *whole =
      ps_codelet_get_info (round->codelet)->form == PS_FORM_BROADCAST ? round->out : round->in;

  ps_builder_add_step (builder, PS_STEP_EXCHANGE);

  const guint32 received = ps_builder_fetch (builder, value, round->in, error);

  if (received == PS_NONE)
    return FALSE;

  const PsOperands operands =
      ps_operands_new (received, ps_builder_add_variable (builder, PS_VARIABLE_TEMPORARY,
                                                          round->result, round->dtype, round->out));
  const guint32 step = ps_builder_add_step (builder, PS_STEP_COMPUTE);
  PsVertex *vertices =
      ps_builder_add_vertices (builder, round->codelet, &operands, NULL, whole->n_cells);

  for (PsVertex *vertex = vertices; vertex < vertices + whole->n_cells; vertex++)
    {
      PsCell cell;

      ps_grid_get_cell (&whole->grid, ps_builder_get_piece (builder, vertex), &cell);
      vertex->scale = round->scale;
      vertex->n_outer = ps_cell_count (&cell, PS_INDEX_GROUP, PS_INDEX_FIELD);
      vertex->n_middle = ps_cell_count (&cell, PS_INDEX_FIELD, PS_INDEX_CHANNEL);
      vertex->n_inner = whole->sizes.at[PS_INDEX_CHANNEL];
      vertex->cycles = ps_dense_vertex_cycles (builder->program, vertex);
    }

  if (route->main_step == PS_NONE)
    route->main_step = step;
  *value = ps_builder_place (builder, operands.variables[PS_OPERAND_OUT]);

  return TRUE;
}

/* The activations' groups, cut down to no more than the kernels prefer. */
static guint64
choose_group (const PsProblem *problem)
{
  return ps_gcd (ps_problem_chans_per_group (problem, PS_PASS_FWD),
                 ps_preferred_group (problem->type, problem->dtype));
}

gboolean
ps_lower_reduction (PsLowering *lowering, const PsPool *pool, PsRoute *route, PsPlaced *value,
                    GError **error)
{
  const PsProblem *problem = &pool->problem;
  const guint64 n_positions = ps_shape_count_positions (&pool->input_shape);
  const guint64 group_size = choose_group (problem);
  const gboolean is_long =
      n_positions * group_size * ps_dtype_size_bytes (problem->dtype) >= TWO_ROUND_BYTES;
  /* The square root gives both rounds the same work. */
  Tiling tiling = choose_tiling (lowering, pool, group_size,
                                 is_long ? (guint64) sqrt ((double) n_positions) : 1);
  PsShape partials = pool->output_shape;
  Round round = {
    .codelet = problem->type == PS_POOL_MAX ? PS_CODELET_REDUCE_MAX : PS_CODELET_REDUCE_ADD,
    .scale = 1,
    .in = add_layout (&tiling, &pool->input_shape, 1),
    .result = ps_lowering_get_result (lowering, pool->recipe_step),
    .dtype = problem->type == PS_POOL_MAX ? problem->dtype : PS_DTYPE_FLOAT,
  };

  route->method = PS_METHOD_REDUCTION;
  for (guint d = 0; d < partials.n_dims; d++)
    partials.field[d] = tiling.splits.at[PS_INDEX_FIELD + d];

  const guint32 n_partials = (guint32) ps_shape_count_positions (&partials);

  if (n_partials > 1)
    {
      PsLayout *made = add_layout (&tiling, &partials, 1);

      made->is_partial = TRUE;
      round.out = made;
      if (!add_round (lowering, route, value, &round, error))
        return FALSE;

      /* The tile of an output's first partial collects the others. */
      for (guint d = 0; d < partials.n_dims; d++)
        tiling.splits.at[PS_INDEX_FIELD + d] = 1;

      PsLayout *collected = add_layout (&tiling, &partials, n_partials);

      collected->is_partial = TRUE;
      round.in = collected;
    }

  round.scale = problem->type == PS_POOL_AVG ? 1.0F / (float) n_positions : 1;
  round.out = add_layout (&tiling, &pool->output_shape, n_partials);
  round.dtype = problem->dtype;
  if (!add_round (lowering, route, value, &round, error))
    return FALSE;

  return ps_builder_regroup (&lowering->builder, value, problem->channels, error);
}

gboolean
ps_lower_broadcast (PsLowering *lowering, const PsPool *pool, PsRoute *route, PsPlaced *value,
                    GError **error)
{
  const Tiling tiling = choose_tiling (lowering, pool, choose_group (&pool->problem), G_MAXUINT64);
  const Round round = {
    .codelet = PS_CODELET_BROADCAST,
    .scale = 1,
    .in = add_layout (&tiling, &pool->output_shape, 1),
    .out = add_layout (&tiling, &pool->input_shape, 1),
    .result = ps_lowering_get_result (lowering, pool->recipe_step),
    .dtype = pool->problem.dtype,
  };

  route->method = PS_METHOD_BROADCAST;
  return add_round (lowering, route, value, &round, error);
}
