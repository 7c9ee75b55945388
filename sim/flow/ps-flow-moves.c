/* The scenes in which data lies still or travels. */

#include "sim/flow/ps-flow-private.h"

#define MAX_TRACED_ELEMENTS (1 << 20) /* more than a tile holds */
#define WHOLE_PLANE_SIDE 16
#define LISTED_COLUMNS 16
#define LISTED_ROWS 6

static guint64
element_bytes (const PsProgram *program, guint32 buffer)
{
  return ps_dtype_size_bytes (ps_program_buffer_dtype (program, buffer));
}

void
ps_flow_add_rest (PsFlowMaker *maker, PsFlowKind kind, PsTensorId tensor, const PsFlowFocus *focus)
{
  const PsPlan *plan = maker->plan;
  const PsProgram *program = maker->program;
  const PsRange buffers = program->variables[program->tensors[tensor]].buffers;
  const PsTensor *values = maker->run != NULL ? maker->run->tensors[tensor] : NULL;
  const PsElement element =
      focus->vertex != NULL ? ps_flow_find_tied (plan, ps_inspect_result_tensor (plan, focus->step),
                                                 &focus->element, tensor)
                            : focus->element;
  const PsFlowPatch patch =
      ps_flow_patch_around (plan, tensor, &element, PS_NONE, (const guint64[]){ 128, 128 });
  PsFlowScene *scene = ps_flow_maker_add_scene (maker, kind, PS_NONE, maker->selection.tile);
  PsFlowSheet *sheet = &scene->sheets[PS_FLOW_SOURCE];

  ps_flow_scene_add_frame (scene);
  scene->tile_bytes = g_new0 (guint64, program->n_tiles);
  for (guint32 b = buffers.first; b < buffers.first + buffers.count; b++)
    scene->tile_bytes[program->buffers[b].tile] +=
        program->buffers[b].n_live * element_bytes (program, b);

  ps_flow_sheet_init_plane (sheet, plan, &patch);
  for (guint i = 0; i < ps_flow_sheet_count_cells (sheet); i++)
    {
      PsFlowCell *cell = &sheet->cells[i];
      guint64 offset;
      const guint32 buffer = ps_program_locate_in_tensor (program, tensor, &cell->element, &offset);

      if (buffer != PS_NONE)
        {
          cell->kind = PS_FLOW_CELL_ELEMENT;
          cell->owner = program->buffers[buffer].tile;
        }
      cell->has_value = values != NULL;
      if (values != NULL)
        cell->value = ps_tensor_get (values, ps_shape_index_of (&values->shape, &cell->element));
    }
}

typedef struct
{
  const PsProgram *program;
  guint32 *tiles; /* for each offset in the move's buffer */
} Origins;

static void
note_block (const PsBlock *block, gpointer user_data)
{
  const Origins *origins = user_data;
  guint64 n_elements = 1;

  for (guint d = 0; d < block->n_dims; d++)
    n_elements *= block->dims[d].count;

  for (guint64 i = 0; i < n_elements; i++)
    {
      guint64 offset = block->dst_offset;
      guint64 rest = i;

      for (guint d = 0; d < block->n_dims; rest /= block->dims[d++].count)
        offset += rest % block->dims[d].count * block->dims[d].dst_stride;
      origins->tiles[offset] = origins->program->buffers[block->src_buffer].tile;
    }
}

/* Says of each cell that the move brings which tile it comes from. */
static void
trace_move (const PsProgram *program, const PsMove *move, PsFlowSheet *sheet)
{
  const PsBuffer *buffer = &program->buffers[move->dst_buffer];

  if (buffer->n_elements == 0 || buffer->n_elements > MAX_TRACED_ELEMENTS)
    return;

  g_autofree guint32 *tiles = g_new (guint32, buffer->n_elements);
  Origins origins = { program, tiles };

  memset (tiles, 0xff, buffer->n_elements * sizeof (guint32)); /* PS_NONE */
  ps_program_foreach_move_block (program, move, note_block, &origins);
  for (guint i = 0; i < ps_flow_sheet_count_cells (sheet); i++)
    {
      PsFlowCell *cell = &sheet->cells[i];
      guint64 offset = cell->offset;

      if (sheet->is_plane
              ? !ps_program_buffer_holds (program, move->dst_buffer, &cell->element, &offset)
              : !cell->is_held)
        continue;

      cell->owner = tiles[offset];
      if (cell->kind == PS_FLOW_CELL_ELSEWHERE)
        cell->kind = PS_FLOW_CELL_ELEMENT;
      if (program->n_tiles <= PS_FLOW_FEW_TILES)
        cell->readers |= 1U << buffer->tile;
    }
}

static const PsMove *
find_move (const PsProgram *program, const PsStep *step, guint32 buffer)
{
  for (guint32 m = step->moves.first; m < step->moves.first + step->moves.count; m++)
    if (program->moves[m].dst_buffer == buffer)
      return &program->moves[m];

  return NULL;
}

/* The step whose vertices read what an exchange brings, or PS_NONE. */
static guint32
find_consumer (const PsProgram *program, guint32 exchange)
{
  const PsStep *step = &program->steps[exchange];

  for (guint32 s = exchange + 1;
       step->kind == PS_STEP_EXCHANGE && s < program->n_steps && program->steps[s].moves.count == 0;
       s++)
    if (program->steps[s].vertices.count > 0
        && program->vertices[program->steps[s].vertices.first].operands[PS_OPERAND_IN] != PS_NONE)
      return s;

  return PS_NONE;
}

/* The followed tile's, or else the one with the most transfers. */
static const PsMove *
choose_move (const PsProgram *program, const PsStep *step, guint32 tile)
{
  const PsMove *best = &program->moves[step->moves.first];

  for (const PsMove *move = best; move < &program->moves[step->moves.first + step->moves.count];
       move++)
    if (program->buffers[move->dst_buffer].tile == tile)
      return move;
    else if (move->transfers.count > best->transfers.count)
      best = move;

  return best;
}

static void
list_buffer (const PsPlan *plan, guint32 buffer, PsFlowSheet *sheet)
{
  const guint64 n_elements = plan->program.buffers[buffer].n_elements;
  const guint n_cells = MIN (n_elements, (guint64) LISTED_ROWS * LISTED_COLUMNS);

  ps_flow_sheet_init (sheet, ps_inspect_buffer_tensor (plan, buffer),
                      ps_ceil_div (n_cells, LISTED_COLUMNS), MIN (n_cells, LISTED_COLUMNS));
  sheet->is_whole = n_cells == n_elements;
  for (guint i = 0; i < n_cells; i++)
    ps_flow_cell_bind (&sheet->cells[i], &plan->program, buffer, i);
}

/* One channel of what a pooling vertex receives, or of what all do if they are few. */
static void
show_plane (PsFlowMaker *maker, const PsStep *step, const PsFlowFocus *focus, PsFlowSheet *sheet)
{
  const PsPlan *plan = maker->plan;
  const PsProgram *program = maker->program;
  const guint32 buffer = focus->vertex->operands[PS_OPERAND_IN];
  const PsTensorId tensor = ps_inspect_buffer_tensor (plan, buffer);
  const PsElement element = ps_flow_find_tied (plan, ps_inspect_result_tensor (plan, focus->step),
                                               &focus->element, tensor);
  const PsRange vertices = program->steps[focus->step].vertices;
  PsFlowPatch patch = ps_flow_patch_around (
      plan, tensor, &element, PS_NONE, (const guint64[]){ WHOLE_PLANE_SIDE, WHOLE_PLANE_SIDE });

  ps_flow_sheet_init_plane (sheet, plan, &patch);
  if (!sheet->is_whole)
    {
      g_free (sheet->cells);
      patch = ps_flow_patch_around (plan, tensor, &element, buffer, (const guint64[]){ 64, 64 });
      ps_flow_sheet_init_plane (sheet, plan, &patch);
    }
  ps_flow_sheet_bind (sheet, program, buffer);

  const gboolean shows_all = sheet->is_whole && program->n_tiles <= PS_FLOW_FEW_TILES;

  for (guint32 v = vertices.first; v < vertices.first + vertices.count; v++)
    {
      const PsVertex *vertex = &program->vertices[v];
      const PsMove *move = shows_all || vertex == focus->vertex
                               ? find_move (program, step, vertex->operands[PS_OPERAND_IN])
                               : NULL;

      if (move == NULL)
        continue;

      trace_move (program, move, sheet);
      ps_flow_sheet_read (sheet, program, vertex, ps_flow_maker_get_stepper (maker, vertex),
                          PS_OPERAND_IN);
    }
}

static void
show_list (PsFlowMaker *maker, PsFlowScene *scene, const PsMove *move)
{
  PsFlowSheet *sheet = &scene->sheets[PS_FLOW_SOURCE];
  PsStepper *stepper =
      scene->vertex != NULL ? ps_flow_maker_get_stepper (maker, scene->vertex) : NULL;

  if (stepper != NULL && ps_codelet_get_info (scene->vertex->codelet)->form == PS_FORM_REDUCE)
    {
      PsFlowSheet outputs = { 0 };

      ps_flow_list_operands (maker->plan, scene->vertex, stepper, sheet, &outputs);
      g_free (outputs.cells);
    }
  else
    {
      list_buffer (maker->plan, move->dst_buffer, sheet);
      ps_flow_sheet_read (sheet, maker->program, scene->vertex, stepper, PS_OPERAND_IN);
    }
  trace_move (maker->program, move, sheet);
}

static void
add_source_frame (PsFlowScene *scene, guint32 source, guint64 n_bytes)
{
  if (n_bytes == 0 && source != PS_NONE)
    return;

  PsFlowFrame *frame = ps_flow_scene_add_frame (scene);

  frame->source = source;
  frame->n_bytes = n_bytes;
}

static void
add_transfer_frames (const PsProgram *program, const PsStep *step, PsFlowScene *scene)
{
  g_autofree guint64 *supplied = g_new0 (guint64, program->n_tiles);
  guint64 n_crossing = 0;

  scene->tile_bytes = g_new0 (guint64, program->n_tiles);
  for (guint32 m = step->moves.first; m < step->moves.first + step->moves.count; m++)
    for (guint32 t = 0; t < program->moves[m].transfers.count; t++)
      {
        const PsTransfer *transfer = &program->transfers[program->moves[m].transfers.first + t];
        const guint64 n_bytes =
            transfer->n_elements * element_bytes (program, program->moves[m].dst_buffer);

        if (transfer->dst_tile == scene->tile)
          supplied[transfer->src_tile] += n_bytes;
        if (transfer->src_tile != transfer->dst_tile)
          {
            scene->tile_bytes[transfer->dst_tile] += n_bytes;
            n_crossing += n_bytes;
          }
      }

  add_source_frame (scene, PS_NONE, n_crossing);
  add_source_frame (scene, scene->tile, supplied[scene->tile]);
  for (guint32 tile = 0; tile < program->n_tiles; tile++)
    if (tile != scene->tile)
      add_source_frame (scene, tile, supplied[tile]);
}

void
ps_flow_add_moves (PsFlowMaker *maker, guint32 index)
{
  const PsProgram *program = maker->program;
  const PsStep *step = &program->steps[index];
  const guint32 consumer = find_consumer (program, index);
  const PsFlowFocus focus =
      consumer != PS_NONE ? ps_flow_maker_focus (maker, consumer) : (PsFlowFocus){ 0 };
  const PsMove *feed = focus.vertex != NULL
                           ? find_move (program, step, focus.vertex->operands[PS_OPERAND_IN])
                           : NULL;
  const PsMove *move = feed != NULL ? feed : choose_move (program, step, maker->selection.tile);
  const guint32 tile = program->buffers[move->dst_buffer].tile;

  if (maker->timing->steps[index].exchanged_bytes > 0)
    ps_flow_scene_add_frame (ps_flow_maker_add_scene (maker, PS_FLOW_SYNC, index, tile));

  PsFlowScene *scene = ps_flow_maker_add_scene (
      maker, step->kind == PS_STEP_EXCHANGE ? PS_FLOW_EXCHANGE : PS_FLOW_REARRANGE, index, tile);

  scene->vertex = feed != NULL ? focus.vertex : NULL;
  add_transfer_frames (program, step, scene);
  if (feed != NULL && ps_codelet_walks_worklist (focus.vertex->codelet))
    show_plane (maker, step, &focus, &scene->sheets[PS_FLOW_SOURCE]);
  else
    show_list (maker, scene, move);
}
