#include "sim/execute/ps-storage.h"

#include "engine/problem/ps-problem.h"
#include "engine/program/ps-validate.h"
#include "engine/ps-alloc.h"

PsStorage *
ps_storage_new (const PsProgram *program, const PsAgenda *agenda, const PsKernelSet *kernels)
{
  PsStorage *storage = g_new (PsStorage, 1);

  *storage = (PsStorage){ program, agenda, kernels, g_new0 (guint8 *, program->n_variables),
                          g_new0 (guint8 *, program->n_buffers) };
  return storage;
}

void
ps_storage_free (PsStorage *storage)
{
  for (guint32 v = 0; v < storage->program->n_variables; v++)
    g_free (storage->variables[v]);
  g_free (storage->variables);
  g_free (storage->buffers);
  g_free (storage);
}

guint64
ps_storage_buffer_bytes (const PsStorage *storage, guint32 buffer)
{
  guint64 n_elements =
      MIN (ps_buffer_count_stored (&storage->program->buffers[buffer]), PS_MAX_ELEMENTS << 8);
  guint64 size = n_elements * ps_dtype_size_bytes (ps_storage_buffer_dtype (storage, buffer));

  return ps_ceil_div (size, PS_GRAIN_BYTES) * PS_GRAIN_BYTES;
}

static guint64
allocated_bytes (const PsStorage *storage, guint32 buffer)
{
  const PsAgenda *agenda = storage->agenda;

  if (!agenda->needs_buffer[buffer]
      || agenda->is_streamed[storage->program->buffers[buffer].variable])
    return 0;

  return ps_storage_buffer_bytes (storage, buffer);
}

double
ps_storage_count_bytes (const PsStorage *storage)
{
  double bytes = 0;

  for (guint32 b = 0; b < storage->program->n_buffers; b++)
    bytes += allocated_bytes (storage, b);

  return bytes;
}

static void
fill_constant (const PsStorage *storage, guint32 buffer)
{
  const PsProgram *program = storage->program;
  gpointer data = storage->buffers[buffer];

  for (guint64 i = 0; i < program->buffers[buffer].n_elements; i++)
    {
      const float value = ps_program_constant_value (program, buffer, i);

      if (storage->kernels->tag_constant != NULL)
        ((guint32 *) data)[i] = storage->kernels->tag_constant (value);
      else
        ps_number_store (data, ps_program_buffer_dtype (program, buffer), i, value);
    }
}

gboolean
ps_storage_allocate (PsStorage *storage, guint32 variable, GError **error)
{
  const PsProgram *program = storage->program;
  const PsVariable *info = &program->variables[variable];
  PsRange buffers = info->buffers;
  guint64 size = 0;

  if (storage->variables[variable] != NULL || storage->agenda->is_streamed[variable])
    return TRUE;

  for (guint32 b = buffers.first; b < buffers.first + buffers.count; b++)
    size += allocated_bytes (storage, b);

  guint8 *next = ps_alloc_aligned (size, error);

  if (next == NULL)
    return FALSE;

  storage->variables[variable] = memset (next, PS_POISON_BYTE, size);
  for (guint32 b = buffers.first; b < buffers.first + buffers.count; b++)
    {
      guint64 buffer_bytes = allocated_bytes (storage, b);

      if (buffer_bytes == 0)
        continue;

      storage->buffers[b] = next;
      if (info->kind == PS_VARIABLE_CONSTANT)
        fill_constant (storage, b);
      next += buffer_bytes;
    }

  return TRUE;
}

void
ps_storage_release (PsStorage *storage, guint32 variable)
{
  PsRange buffers = storage->program->variables[variable].buffers;

  g_clear_pointer (&storage->variables[variable], g_free);
  for (guint32 b = buffers.first; b < buffers.first + buffers.count; b++)
    storage->buffers[b] = NULL;
}

typedef struct
{
  PsStorage *storage;
  const PsTensor *tensor;
  gboolean to_tiles;
  PsCopyList *list;
  GError *error;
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
  PsStorage *storage = host->storage;
  const PsTensor *tensor = host->tensor;
  const PsBuffer *buffer = &storage->program->buffers[block->src_buffer];

  /* A padded view has blocks in a constant as well as in its own variable. */
  if (host->error != NULL || !ps_storage_allocate (storage, buffer->variable, &host->error))
    return;

  guint8 *on_tile = storage->buffers[block->src_buffer];
  guint8 *on_host = tensor->data;
  gboolean fits = ps_storage_buffer_dtype (storage, block->src_buffer) == tensor->dtype;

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
    ps_transfer_fail (buffer->tile, &host->error);
  else
    storage->kernels->copy (host->list, ps_copy_list_seal (host->list),
                            host->to_tiles ? on_tile : on_host);
}

static gboolean
copy_host_tensor (PsStorage *storage, PsTensorId id, const PsTensor *tensor, gboolean to_tiles,
                  GError **error)
{
  g_autoptr (PsCopyList) list = ps_copy_list_new ();
  HostCopy host = { storage, tensor, to_tiles, list };

  g_return_val_if_fail (storage->program->tensors[id] != PS_NONE, FALSE);

  ps_program_foreach_tensor_block (storage->program, id, copy_host_block, &host);
  if (host.error != NULL)
    g_propagate_error (error, host.error);

  return host.error == NULL;
}

gboolean
ps_storage_load (PsStorage *storage, PsTensorId id, const PsTensor *tensor, GError **error)
{
  return copy_host_tensor (storage, id, tensor, TRUE, error);
}

gboolean
ps_storage_read (PsStorage *storage, PsTensorId id, PsTensor *tensor, GError **error)
{
  memset (tensor->data, PS_POISON_BYTE, ps_tensor_size_bytes (tensor));

  return copy_host_tensor (storage, id, tensor, FALSE, error);
}
