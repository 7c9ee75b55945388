#include "engine/emit/ps-builder.h"

#include "engine/ps-alloc.h"

/* Room for what a usual plan has on a tile, so that the long arrays are seldom copied. */
#define USUAL_BUFFERS 12
#define USUAL_MOVES 6
#define USUAL_TRANSFERS 48
#define USUAL_VERTICES 6
#define MAX_USUAL_TILES 8192 /* a larger target is seldom filled */

/* More than a pool takes beside the program's arrays: tilings, layouts and vertex states. */
#define WORKING_BYTES_PER_TILE 1024

static gpointer
reserve (gpointer array, gsize *capacity, gsize length, gsize item_size)
{
  if (array != NULL && length <= *capacity)
    return array;

  *capacity = MAX (*capacity, length + length / 2 + 1);
  return g_realloc_n (array, *capacity, item_size);
}

/* Appends to one of the program's arrays, and gives the first new item. */
#define GROW(builder, name, n_more)                                                                \
  ((builder)->program->name = reserve ((builder)->program->name, &(builder)->capacity.name,        \
                                       (gsize) (builder)->program->n_##name + (n_more),            \
                                       sizeof *(builder)->program->name),                          \
   (builder)->program->n_##name += (n_more),                                                       \
   (builder)->program->name + (builder)->program->n_##name - (n_more))

/* What reserve() would allocate. */
static double
growth_bytes (gconstpointer array, gsize capacity, gsize length, gsize item_size)
{
  if (array != NULL && length <= capacity)
    return 0;

  return (double) MAX (capacity, length + length / 2 + 1) * (double) item_size;
}

#define GROWTH_BYTES(builder, name, n_more)                                                        \
  growth_bytes ((builder)->program->name, (builder)->capacity.name,                                \
                (gsize) (builder)->program->n_##name + (n_more), sizeof *(builder)->program->name)

gboolean
ps_builder_check_room (const PsBuilder *builder, guint n_pools, gsize n_transfers, GError **error)
{
  const gsize n_shares = (gsize) builder->program->n_tiles * n_pools;

  return ps_alloc_check (GROWTH_BYTES (builder, buffers, USUAL_BUFFERS * n_shares)
                             + GROWTH_BYTES (builder, moves, USUAL_MOVES * n_shares)
                             + GROWTH_BYTES (builder, vertices, USUAL_VERTICES * n_shares)
                             + GROWTH_BYTES (builder, transfers, n_transfers)
                             + (double) WORKING_BYTES_PER_TILE * (double) n_shares,
                         error);
}

void
ps_builder_init (PsBuilder *builder, PsProgram *program, const PsTarget *target,
                 const PsValue *values, guint n_values, GCancellable *cancellable)
{
  const guint n_tiles = ps_target_count_tiles (target);
  PsProgramLayout *layout = g_new0 (PsProgramLayout, 1);

  layout->maps = g_array_new (FALSE, FALSE, sizeof (PsVariableMap));
  layout->layouts = g_ptr_array_new_with_free_func ((GDestroyNotify) ps_layout_free);
  layout->states = g_ptr_array_new_with_free_func ((GDestroyNotify) g_ptr_array_unref);
  layout->zeros[PS_DTYPE_HALF] = layout->zeros[PS_DTYPE_FLOAT] = PS_NONE;

  *program = (PsProgram){ *target, n_tiles, .n_tensors = PS_N_PASSES * n_values, .layout = layout };
  for (PsTensorId tensor = 0; tensor < program->n_tensors; tensor++)
    {
      program->values[tensor] = values[ps_program_get_tensor_value (program, tensor)];
      program->tensors[tensor] = PS_NONE;
    }

  *builder = (PsBuilder){ program, cancellable, PS_PASS_FWD, PS_NONE };
  builder->capacity.buffers = (gsize) USUAL_BUFFERS * MIN (n_tiles, MAX_USUAL_TILES);
  builder->capacity.moves = (gsize) USUAL_MOVES * MIN (n_tiles, MAX_USUAL_TILES);
  builder->capacity.transfers = (gsize) USUAL_TRANSFERS * MIN (n_tiles, MAX_USUAL_TILES);
  builder->capacity.vertices = (gsize) USUAL_VERTICES * MIN (n_tiles, MAX_USUAL_TILES);
}

PsLayout *
ps_builder_keep_layout (PsBuilder *builder, PsLayout *layout)
{
  g_ptr_array_add (builder->program->layout->layouts, layout);
  return layout;
}

void
ps_builder_keep_states (PsBuilder *builder, GPtrArray *states)
{
  g_ptr_array_add (builder->program->layout->states, g_ptr_array_ref (states));
}

const PsLayout *
ps_builder_get_layout (const PsBuilder *builder, guint32 variable)
{
  return ps_program_get_map (builder->program, variable)->layout;
}

static guint32
add_pieces (PsBuilder *builder, PsVariable variable, PsVariableMap map, const PsPiece *pieces,
            guint32 n_pieces)
{
  PsProgram *program = builder->program;
  const guint32 index = program->n_variables;

  variable.buffers = (PsRange){ program->n_buffers, n_pieces };
  *GROW (builder, variables, 1) = variable;
  g_array_append_val (program->layout->maps, map);

  PsBuffer *buffers = GROW (builder, buffers, n_pieces);

  for (guint32 i = 0; i < n_pieces; i++)
    buffers[i] = (PsBuffer){ index, pieces[i].tile, pieces[i].n_elements, pieces[i].n_live };

  return index;
}

guint32
ps_builder_add_variable (PsBuilder *builder, PsVariableKind kind, PsTensorId tensor, PsDType dtype,
                         const PsLayout *layout)
{
  return add_pieces (builder, (PsVariable){ kind, tensor, dtype }, (PsVariableMap){ layout },
                     layout->pieces, layout->n_pieces);
}

guint32
ps_builder_add_weights (PsBuilder *builder, guint32 variable, guint64 n_elements, float value)
{
  const PsLayout *layout = ps_builder_get_layout (builder, variable);
  g_autofree PsPiece *pieces = g_new (PsPiece, layout->n_cells);
  PsVariable weights = builder->program->variables[variable];

  weights.kind = PS_VARIABLE_CONSTANT;
  for (guint32 cell = 0; cell < layout->n_cells; cell++)
    pieces[cell] = (PsPiece){ layout->pieces[cell].tile, n_elements, n_elements };

  return add_pieces (builder, weights, (PsVariableMap){ .value = value }, pieces, layout->n_cells);
}

guint32
ps_builder_add_reciprocals (PsBuilder *builder, const PsPlaced *value, const PsDivisors *divisors)
{
  const PsVariable variable = { PS_VARIABLE_CONSTANT, value->tensor,
                                ps_builder_get_dtype (builder, value) };

  return add_pieces (builder, variable, (PsVariableMap){ value->layout, .divisors = *divisors },
                     value->layout->pieces, value->layout->n_pieces);
}

guint32
ps_builder_add_step (PsBuilder *builder, PsStepKind kind)
{
  PsProgram *program = builder->program;

  *GROW (builder, steps, 1) = (PsStep){
    .kind = kind,
    .pass = builder->pass,
    .recipe_step = builder->recipe_step,
    .stage = builder->stage,
    .moves.first = program->n_moves,
    .transfers.first = program->n_transfers,
    .vertices.first = program->n_vertices,
  };

  return program->n_steps - 1;
}

static PsStep *
get_step (const PsBuilder *builder)
{
  return &builder->program->steps[builder->program->n_steps - 1];
}

/* One element on tile 0. Returns its buffer. */
static guint32
add_constant (PsBuilder *builder, PsVariable like, float value)
{
  like.kind = PS_VARIABLE_CONSTANT;
  add_pieces (builder, like, (PsVariableMap){ .value = value }, &(PsPiece){ 0, 1, 1 }, 1);

  return builder->program->n_buffers - 1;
}

guint32
ps_builder_add_moves (PsBuilder *builder, const PsPlaced *src, const PsTraffic *traffic)
{
  PsProgram *program = builder->program;
  PsStep *step = get_step (builder);
  const PsLayout *layout = traffic->fetch.dst;
  const PsVariable like = program->variables[src->variable];
  const guint32 dst = ps_builder_add_variable (
      builder, step->kind == PS_STEP_EXCHANGE ? PS_VARIABLE_RECEIVED : PS_VARIABLE_TEMPORARY,
      src->tensor, like.dtype, layout);
  const guint32 first_buffer = program->variables[dst].buffers.first;
  const guint32 first_transfer = program->n_transfers;
  PsTransfer *transfers = GROW (builder, transfers, traffic->n_transfers);
  PsMove *moves = GROW (builder, moves, traffic->n_moves);

  for (guint32 piece = 0; piece < traffic->n_moves; piece++)
    {
      const PsRange range = traffic->moves[piece];
      const guint32 tile = layout->pieces[piece].tile;

      moves[piece] = (PsMove){ src->variable,
                               first_buffer + piece,
                               { first_transfer + range.first, range.count } };
      for (guint32 i = range.first; i < range.first + range.count; i++)
        {
          transfers[i] = traffic->transfers[i];
          transfers[i].dst_tile = tile;
        }
    }

  step->moves.count += traffic->n_moves;
  step->transfers.count += traffic->n_transfers;
  ps_program_get_map (builder->program, dst)->fetch =
      g_memdup2 (&traffic->fetch, sizeof traffic->fetch);
  if (traffic->takes_zeros && program->layout->zeros[like.dtype] == PS_NONE)
    program->layout->zeros[like.dtype] = add_constant (builder, like, 0);
  if (traffic->takes_fill)
    {
      const guint32 fill = add_constant (builder, like, src->fill);

      ps_program_get_map (program, dst)->fill = fill;
    }

  return dst;
}

guint32
ps_builder_fetch (PsBuilder *builder, const PsPlaced *src, const PsLayout *layout, GError **error)
{
  g_autoptr (PsTraffic) traffic =
      ps_traffic_new (src->layout, layout, get_step (builder)->kind == PS_STEP_EXCHANGE,
                      builder->program->n_tiles, builder->cancellable, error);

  if (traffic == NULL || !ps_builder_check_room (builder, 1, traffic->n_transfers, error))
    return PS_NONE;

  return ps_builder_add_moves (builder, src, traffic);
}

PsOperands
ps_operands_new (guint32 in, guint32 out)
{
  PsOperands operands;

  for (guint operand = 0; operand < PS_N_OPERANDS; operand++)
    operands.variables[operand] = PS_NONE;
  operands.variables[PS_OPERAND_IN] = in;
  operands.variables[PS_OPERAND_OUT] = out;

  return operands;
}

PsVertex *
ps_builder_add_vertices (PsBuilder *builder, PsCodelet codelet, const PsOperands *operands,
                         const guint32 *pieces, guint32 n_pieces)
{
  PsProgram *program = builder->program;
  const PsPiece *homes =
      ps_builder_get_layout (builder, operands->variables[PS_OPERAND_OUT])->pieces;
  PsVertex *vertices = GROW (builder, vertices, n_pieces);
  g_autofree guint32 *places = g_new0 (guint32, program->n_tiles + 1); /* a counting sort */
  PsVertex first = { .codelet = codelet, .scale = 1 };

  for (guint operand = 0; operand < PS_N_OPERANDS; operand++)
    first.operands[operand] = operands->variables[operand] == PS_NONE
                                  ? PS_NONE
                                  : program->variables[operands->variables[operand]].buffers.first;

  for (guint32 i = 0; i < n_pieces; i++)
    places[homes[pieces != NULL ? pieces[i] : i].tile + 1]++;
  for (guint32 tile = 1; tile < program->n_tiles; tile++)
    places[tile] += places[tile - 1];

  for (guint32 i = 0; i < n_pieces; i++)
    {
      const guint32 piece = pieces != NULL ? pieces[i] : i;
      PsVertex *vertex = &vertices[places[homes[piece].tile]++];

      *vertex = first;
      vertex->tile = homes[piece].tile;
      for (guint operand = 0; operand < PS_N_OPERANDS; operand++)
        if (first.operands[operand] != PS_NONE)
          vertex->operands[operand] += piece;
    }

  get_step (builder)->vertices.count += n_pieces;
  return vertices;
}

guint32
ps_builder_get_piece (const PsBuilder *builder, const PsVertex *vertex)
{
  const PsProgram *program = builder->program;
  const guint32 buffer = vertex->operands[PS_OPERAND_OUT];

  return buffer - program->variables[program->buffers[buffer].variable].buffers.first;
}

void
ps_builder_add_elementwise (PsBuilder *builder, PsCodelet codelet, const PsOperands *operands,
                            float scale)
{
  const PsLayout *layout = ps_builder_get_layout (builder, operands->variables[PS_OPERAND_OUT]);
  g_autofree guint32 *pieces = g_new (guint32, layout->n_pieces);
  guint32 n_pieces = 0;

  for (guint32 piece = 0; piece < layout->n_pieces; piece++)
    if (layout->pieces[piece].n_live > 0)
      pieces[n_pieces++] = piece;

  ps_builder_add_step (builder, ps_step_kind_of_codelet (codelet));

  PsVertex *vertices = ps_builder_add_vertices (builder, codelet, operands, pieces, n_pieces);

  for (PsVertex *vertex = vertices; vertex < vertices + n_pieces; vertex++)
    {
      vertex->scale = scale;
      vertex->n_outer = vertex->n_middle = 1;
      vertex->n_inner = builder->program->buffers[vertex->operands[PS_OPERAND_OUT]].n_elements;
      vertex->cycles = ps_dense_vertex_cycles (builder->program, vertex);
    }
}
