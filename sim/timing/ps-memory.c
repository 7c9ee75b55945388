/* Walks a program's steps, allocating each short-lived variable at its first use and freeing it
 * after its last, and keeps each tile's peak in each pass. */

#include "sim/timing/ps-memory.h"

#define PLAIN_STATE_BYTES 16 /* of a vertex without a worklist: two pointers and its sizes */

static const PsMemoryKind kind_of_variable[] = {
  [PS_VARIABLE_TENSOR] = PS_MEMORY_TENSORS,
  [PS_VARIABLE_TEMPORARY] = PS_MEMORY_TEMPORARIES,
  [PS_VARIABLE_RECEIVED] = PS_MEMORY_RECEIVED,
  [PS_VARIABLE_CONSTANT] = PS_MEMORY_CONSTANTS,
};

static void
touch (PsSpan *life, guint32 step)
{
  if (life->end == 0)
    life->begin = step;
  life->end = step + 1;
}

/* For each variable, the steps from its first use to its last. It is empty for one that is there
 * from the start, which also stays. */
static PsSpan *
find_lives (const PsProgram *program)
{
  PsSpan *lives = g_new0 (PsSpan, program->n_variables);

  for (guint32 s = 0; s < program->n_steps; s++)
    {
      const PsStep *step = &program->steps[s];

      for (guint32 m = 0; m < step->moves.count; m++)
        {
          const PsMove *move = &program->moves[step->moves.first + m];

          touch (&lives[move->src_variable], s);
          touch (&lives[program->buffers[move->dst_buffer].variable], s);
        }

      /* The vertices of a step work on the same variables. */
      for (guint i = 0; step->vertices.count > 0 && i < PS_N_OPERANDS; i++)
        {
          const guint32 buffer = program->vertices[step->vertices.first].operands[i];

          if (buffer != PS_NONE)
            touch (&lives[program->buffers[buffer].variable], s);
        }
    }

  for (guint32 v = 0; v < program->n_variables; v++)
    if (program->variables[v].kind == PS_VARIABLE_CONSTANT || v == program->tensors[PS_TENSOR_INPUT]
        || v == program->tensors[PS_TENSOR_GRAD_OUTPUT])
      lives[v] = (PsSpan){ 0 };
    else if (v == program->tensors[PS_TENSOR_OUTPUT] || v == program->tensors[PS_TENSOR_GRAD_INPUT])
      lives[v].end = G_MAXUINT64;

  return lives;
}

static void
account (PsTileMemory *tiles, const PsProgram *program, const PsVariable *variable, gboolean live)
{
  const PsMemoryKind kind = kind_of_variable[variable->kind];
  const guint element_bytes = ps_dtype_size_bytes (variable->dtype);

  for (guint32 b = 0; b < variable->buffers.count; b++)
    {
      const PsBuffer *buffer = &program->buffers[variable->buffers.first + b];

      if (live)
        tiles[buffer->tile].bytes[kind] += buffer->n_live * element_bytes;
      else
        tiles[buffer->tile].bytes[kind] -= buffer->n_live * element_bytes;
    }
}

static PsTileMemory *
new_long_lived (const PsProgram *program, const PsSpan *lives)
{
  PsTileMemory *tiles = g_new0 (PsTileMemory, program->n_tiles);

  for (guint32 v = 0; v < program->n_variables; v++)
    if (lives[v].end == 0)
      account (tiles, program, &program->variables[v], TRUE);

  for (guint32 v = 0; v < program->n_vertices; v++)
    {
      const PsVertex *vertex = &program->vertices[v];

      if (ps_codelet_walks_worklist (vertex->codelet))
        tiles[vertex->tile].bytes[PS_MEMORY_VERTEX_STATE] +=
            ps_vertex_state_size_bytes (vertex->state);
      else
        tiles[vertex->tile].bytes[PS_MEMORY_VERTEX_STATE] += PLAIN_STATE_BYTES;
    }

  return tiles;
}

static void
keep_peaks (PsTileMemory *peaks, const PsTileMemory *now, guint n_tiles)
{
  for (guint tile = 0; tile < n_tiles; tile++)
    if (ps_tile_memory_total (&now[tile]) > ps_tile_memory_total (&peaks[tile]))
      peaks[tile] = now[tile];
}

/* `now` is what the tiles hold before the steps, and is left as what they hold after them. */
static PsTileMemory *
find_peaks (const PsProgram *program, PsRange steps, const PsSpan *lives, PsTileMemory *now)
{
  PsTileMemory *peaks = g_memdup2 (now, program->n_tiles * sizeof *peaks);
  gboolean grew = FALSE;

  for (guint32 s = steps.first; s < steps.first + steps.count; s++)
    {
      for (guint32 v = 0; v < program->n_variables; v++)
        if (lives[v].begin == s && lives[v].end > s)
          {
            account (now, program, &program->variables[v], TRUE);
            grew = TRUE;
          }

      for (guint32 v = 0; v < program->n_variables; v++)
        if (lives[v].end == s + 1)
          {
            /* A peak can only come just before something is freed, or at the end. */
            if (grew)
              keep_peaks (peaks, now, program->n_tiles);
            grew = FALSE;
            account (now, program, &program->variables[v], FALSE);
          }
    }

  if (grew)
    keep_peaks (peaks, now, program->n_tiles);

  return peaks;
}

static void
summarise (PsMemory *memory, const PsProgram *program)
{
  memory->capacity_bytes = ps_target_get_tile_bytes (&program->target);
  memory->reserve_bytes = (guint64) program->target.model.values[PS_CONSTANT_RESERVE_BYTES];

  for (guint tile = 0; tile < program->n_tiles; tile++)
    {
      const guint64 bytes = ps_tile_memory_total (&memory->tiles[tile]);

      memory->total_bytes += bytes;
      memory->n_overfull_tiles += bytes + memory->reserve_bytes > memory->capacity_bytes;
      if (bytes > memory->fullest_bytes)
        {
          memory->fullest_bytes = bytes;
          memory->fullest_tile = tile;
        }
    }
}

void
ps_memory_init_passes (PsMemory *passes, const PsProgram *program)
{
  g_autofree PsSpan *lives = find_lives (program);
  g_autofree PsTileMemory *now = new_long_lived (program, lives);

  for (PsPassId id = 0; id < PS_N_PASSES; id++)
    {
      passes[id] = (PsMemory){ 0 };
      if (id == PS_PASS_BWD && program->tensors[PS_TENSOR_GRAD_OUTPUT] == PS_NONE)
        continue;

      passes[id].tiles = find_peaks (program, program->passes[id].steps, lives, now);
      summarise (&passes[id], program);
    }
}

void
ps_memory_clear (PsMemory *memory)
{
  g_clear_pointer (&memory->tiles, g_free);
}

guint64
ps_tile_memory_total (const PsTileMemory *tile)
{
  guint64 total = 0;

#pragma GCC unroll 8
  for (PsMemoryKind kind = 0; kind < PS_N_MEMORY_KINDS; kind++)
    total += tile->bytes[kind];

  return total;
}

PsMemoryKind
ps_tile_memory_largest_kind (const PsTileMemory *tile)
{
  PsMemoryKind largest = 0;

  for (PsMemoryKind kind = 1; kind < PS_N_MEMORY_KINDS; kind++)
    if (tile->bytes[kind] > tile->bytes[largest])
      largest = kind;

  return largest;
}

const char *
ps_memory_kind_to_string (PsMemoryKind kind)
{
  static const char *const names[PS_N_MEMORY_KINDS] = { "tensors", "temporaries", "received",
                                                        "constants", "vertexState" };

  return names[kind];
}
