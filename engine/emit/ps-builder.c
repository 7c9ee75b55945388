#include "engine/emit/ps-builder.h"

/* Room for what a usual plan has on a tile, so that the long arrays are seldom copied. */
#define USUAL_BUFFERS 12
#define USUAL_MOVES 6
#define USUAL_TRANSFERS 48
#define USUAL_VERTICES 6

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

void
ps_builder_init (PsBuilder *builder, PsProgram *program, guint n_tiles, GCancellable *cancellable)
{
  PsProgramLayout *layout = g_new0 (PsProgramLayout, 1);

  layout->maps = g_array_new (FALSE, FALSE, sizeof (PsVariableMap));
  layout->layouts = g_ptr_array_new_with_free_func ((GDestroyNotify) ps_layout_free);
  layout->states = g_ptr_array_new_with_free_func ((GDestroyNotify) g_ptr_array_unref);
  layout->zeros[PS_DTYPE_HALF] = layout->zeros[PS_DTYPE_FLOAT] = PS_NONE;

  *program = (PsProgram){ .n_tiles = n_tiles, .layout = layout };
  for (guint tensor = 0; tensor < PS_N_TENSORS; tensor++)
    program->tensors[tensor] = PS_NONE;

  *builder = (PsBuilder){ program, cancellable, PS_PASS_FWD, PS_NONE };
  builder->capacity.buffers = (gsize) USUAL_BUFFERS * n_tiles;
  builder->capacity.moves = (gsize) USUAL_MOVES * n_tiles;
  builder->capacity.transfers = (gsize) USUAL_TRANSFERS * n_tiles;
  builder->capacity.vertices = (gsize) USUAL_VERTICES * n_tiles;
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
ps_builder_add_clone (PsBuilder *builder, guint32 variable, PsDType dtype)
{
  return ps_builder_add_variable (builder, PS_VARIABLE_TEMPORARY,
                                  builder->program->variables[variable].tensor, dtype,
                                  ps_builder_get_layout (builder, variable));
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
ps_builder_add_reciprocals (PsBuilder *builder, guint32 variable, const PsDivisors *divisors)
{
  const PsVariable like = builder->program->variables[variable];

  builder->program->layout->divisors = *divisors;
  return ps_builder_add_variable (builder, PS_VARIABLE_CONSTANT, like.tensor, like.dtype,
                                  ps_builder_get_layout (builder, variable));
}

void
ps_builder_publish (PsBuilder *builder, guint32 variable, PsTensorId tensor)
{
  builder->program->variables[variable].kind = PS_VARIABLE_TENSOR;
  builder->program->variables[variable].tensor = tensor;
  builder->program->tensors[tensor] = variable;
}

guint32
ps_builder_add_step (PsBuilder *builder, PsStepKind kind)
{
  PsProgram *program = builder->program;

  *GROW (builder, steps, 1) = (PsStep){
    .kind = kind,
    .pass = builder->pass,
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

static void
ensure_zeros (PsBuilder *builder, PsVariable like)
{
  guint32 *zeros = &builder->program->layout->zeros[like.dtype];

  if (*zeros != PS_NONE)
    return;

  like.kind = PS_VARIABLE_CONSTANT;
  *zeros = builder->program->n_buffers;
  add_pieces (builder, like, (PsVariableMap){ 0 }, &(PsPiece){ 0, 1, 1 }, 1);
}

guint32
ps_builder_add_moves (PsBuilder *builder, guint32 src, const PsTraffic *traffic)
{
  PsProgram *program = builder->program;
  PsStep *step = get_step (builder);
  const PsLayout *layout = traffic->fetch.dst;
  const PsVariable like = program->variables[src];
  const guint32 dst = ps_builder_add_variable (
      builder, step->kind == PS_STEP_EXCHANGE ? PS_VARIABLE_RECEIVED : PS_VARIABLE_TEMPORARY,
      like.tensor, like.dtype, layout);
  const guint32 first_buffer = program->variables[dst].buffers.first;
  const guint32 first_transfer = program->n_transfers;
  PsTransfer *transfers = GROW (builder, transfers, traffic->n_transfers);
  PsMove *moves = GROW (builder, moves, traffic->n_moves);

  for (guint32 piece = 0; piece < traffic->n_moves; piece++)
    {
      const PsRange range = traffic->moves[piece];
      const guint32 tile = layout->pieces[piece].tile;

      moves[piece] =
          (PsMove){ src, first_buffer + piece, { first_transfer + range.first, range.count } };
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
  if (traffic->fetch.fills_padding && ps_layout_has_padding (layout))
    ensure_zeros (builder, like);

  return dst;
}

guint32
ps_builder_fetch (PsBuilder *builder, guint32 src, const PsLayout *layout, GError **error)
{
  g_autoptr (PsTraffic) traffic = ps_traffic_new (
      ps_builder_get_layout (builder, src), layout, get_step (builder)->kind == PS_STEP_EXCHANGE,
      builder->program->n_tiles, builder->cancellable, error);

  return traffic != NULL ? ps_builder_add_moves (builder, src, traffic) : PS_NONE;
}

guint32
ps_builder_copy (PsBuilder *builder, guint32 src, const PsLayout *layout, GError **error)
{
  ps_builder_add_step (builder, PS_STEP_COPY);
  return ps_builder_fetch (builder, src, layout, error);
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

  ps_builder_add_step (builder, codelet == PS_CODELET_CAST   ? PS_STEP_CAST
                                : codelet == PS_CODELET_ZERO ? PS_STEP_ZERO
                                                             : PS_STEP_COMPUTE);

  PsVertex *vertices = ps_builder_add_vertices (builder, codelet, operands, pieces, n_pieces);

  for (PsVertex *vertex = vertices; vertex < vertices + n_pieces; vertex++)
    {
      vertex->scale = scale;
      vertex->n_outer = vertex->n_middle = 1;
      vertex->n_inner = builder->program->buffers[vertex->operands[PS_OPERAND_OUT]].n_elements;
      vertex->cycles = ps_dense_vertex_cycles (builder->program, vertex);
    }
}

guint32
ps_builder_cast (PsBuilder *builder, guint32 variable, PsDType dtype)
{
  if (builder->program->variables[variable].dtype == dtype)
    return variable;

  const PsOperands operands =
      ps_operands_new (variable, ps_builder_add_clone (builder, variable, dtype));

  ps_builder_add_elementwise (builder, PS_CODELET_CAST, &operands, 1);
  return operands.variables[PS_OPERAND_OUT];
}
