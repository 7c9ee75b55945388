#include "sim/execute/ps-tile-memory.h"

#include "sim/execute/ps-fault.h"

PsTileMemory *
ps_tile_memory_new (const PsProgram *program, const PsSchedule *schedule,
                    const PsKernelSet *kernels)
{
  PsTileMemory *memory = g_new (PsTileMemory, 1);

  *memory = (PsTileMemory){ program, schedule, kernels, g_new0 (guint8 *, program->n_variables),
                            g_new0 (guint8 *, program->n_buffers) };
  return memory;
}

void
ps_tile_memory_free (PsTileMemory *memory)
{
  for (guint32 v = 0; v < memory->program->n_variables; v++)
    g_aligned_free (memory->variables[v]);
  g_free (memory->variables);
  g_free (memory->buffers);
  g_free (memory);
}

guint64
ps_tile_memory_buffer_bytes (const PsProgram *program, guint32 buffer)
{
  guint64 n_elements =
      MIN (ps_buffer_count_stored (&program->buffers[buffer]), PS_MAX_ELEMENTS << 8);
  guint64 size = n_elements * ps_dtype_size_bytes (ps_program_buffer_dtype (program, buffer));

  return ps_ceil_div (size, PS_GRAIN_BYTES) * PS_GRAIN_BYTES;
}

static guint64
allocated_bytes (const PsTileMemory *memory, guint32 buffer)
{
  const PsSchedule *schedule = memory->schedule;

  if (!schedule->needs_buffer[buffer]
      || schedule->is_streamed[memory->program->buffers[buffer].variable])
    return 0;

  return ps_tile_memory_buffer_bytes (memory->program, buffer);
}

double
ps_tile_memory_count_bytes (const PsTileMemory *memory)
{
  double bytes = 0;

  for (guint32 b = 0; b < memory->program->n_buffers; b++)
    bytes += allocated_bytes (memory, b);

  return bytes;
}

void
ps_tile_memory_allocate (PsTileMemory *memory, guint32 variable)
{
  const PsProgram *program = memory->program;
  const PsVariable *info = &program->variables[variable];
  PsRange buffers = info->buffers;
  guint64 size = 0;

  if (memory->variables[variable] != NULL || memory->schedule->is_streamed[variable])
    return;

  for (guint32 b = buffers.first; b < buffers.first + buffers.count; b++)
    size += allocated_bytes (memory, b);

  guint8 *next = memset (ps_simulation_alloc (size), PS_POISON_BYTE, size);

  memory->variables[variable] = next;
  for (guint32 b = buffers.first; b < buffers.first + buffers.count; b++)
    {
      guint64 buffer_bytes = allocated_bytes (memory, b);

      if (buffer_bytes == 0)
        continue;

      memory->buffers[b] = next;
      if (info->kind == PS_VARIABLE_CONSTANT)
        for (guint64 i = 0; i < program->buffers[b].n_elements; i++)
          ps_number_store (next, info->dtype, i, ps_program_constant_value (program, b, i));
      next += buffer_bytes;
    }
}

void
ps_tile_memory_release (PsTileMemory *memory, guint32 variable)
{
  PsRange buffers = memory->program->variables[variable].buffers;

  g_clear_pointer (&memory->variables[variable], g_aligned_free);
  for (guint32 b = buffers.first; b < buffers.first + buffers.count; b++)
    memory->buffers[b] = NULL;
}

typedef struct
{
  const PsTileMemory *memory;
  const PsTensor *tensor;
  gboolean to_tiles;
  PsCopyList *list;
  guint32 faulty_tile;
} HostCopy;

/* The same elements the other way. */
static PsBlock
reverse_block (const PsBlock *block)
{
  PsBlock reversed = { block->src_buffer, block->dst_offset, block->src_offset, block->n_dims };

  for (guint d = 0; d < block->n_dims; d++)
    reversed.dims[d] =
        (PsBlockDim){ block->dims[d].count, block->dims[d].dst_stride, block->dims[d].src_stride };

  return reversed;
}

static void
copy_host_block (const PsBlock *block, gpointer user_data)
{
  HostCopy *host = user_data;
  const PsTileMemory *memory = host->memory;
  const PsTensor *tensor = host->tensor;
  const PsBuffer *buffer = &memory->program->buffers[block->src_buffer];
  guint8 *on_tile = memory->buffers[block->src_buffer];
  guint8 *on_host = tensor->data;
  gboolean fits = ps_program_buffer_dtype (memory->program, block->src_buffer) == tensor->dtype;

  if (on_tile == NULL)
    return;

  ps_copy_list_clear (host->list);
  if (fits && host->to_tiles)
    {
      PsBlock reversed = reverse_block (block);

      fits = ps_copy_list_add (host->list, &reversed, tensor->dtype, on_host, tensor->n_elements,
                               buffer->n_elements);
    }
  else if (fits)
    fits = ps_copy_list_add (host->list, block, tensor->dtype, on_tile, buffer->n_elements,
                             tensor->n_elements);

  if (!fits)
    host->faulty_tile = buffer->tile;
  else
    memory->kernels->copy (host->list, ps_copy_list_seal (host->list),
                           host->to_tiles ? on_tile : on_host);
}

static gboolean
copy_host_tensor (PsTileMemory *memory, PsTensorId id, const PsTensor *tensor, gboolean to_tiles,
                  GError **error)
{
  g_autoptr (PsCopyList) list = ps_copy_list_new ();
  HostCopy host = { memory, tensor, to_tiles, list, PS_NONE };

  g_return_val_if_fail (memory->program->tensors[id] != PS_NONE, FALSE);

  ps_tile_memory_allocate (memory, memory->program->tensors[id]);
  ps_program_foreach_tensor_block (memory->program, id, copy_host_block, &host);

  return host.faulty_tile == PS_NONE || ps_fault_in_transfer (host.faulty_tile, error);
}

gboolean
ps_tile_memory_load (PsTileMemory *memory, PsTensorId id, const PsTensor *tensor, GError **error)
{
  return copy_host_tensor (memory, id, tensor, TRUE, error);
}

gboolean
ps_tile_memory_read (PsTileMemory *memory, PsTensorId id, PsTensor *tensor, GError **error)
{
  memset (tensor->data, PS_POISON_BYTE, ps_tensor_size_bytes (tensor));

  return copy_host_tensor (memory, id, tensor, FALSE, error);
}
