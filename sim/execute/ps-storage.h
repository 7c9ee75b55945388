/* The buffers of all tiles, on the host. A variable is allocated as a whole, poisoned unless it is
 * a constant. The host's tensors go in and out by the program's own account of where they live. */

#pragma once

#include "sim/execute/ps-agenda.h"
#include "sim/execute/ps-kernel.h"
#include "sim/execute/ps-tensor.h"

typedef struct
{
  const PsProgram *program;
  const PsAgenda *agenda;
  const PsKernelSet *kernels;
  guint8 **variables; /* NULL while not allocated */
  guint8 **buffers;   /* the same, and for one that is empty, streamed or not needed */
} PsStorage;

/* Borrows all three. */
PsStorage *ps_storage_new (const PsProgram *program, const PsAgenda *agenda,
                           const PsKernelSet *kernels);
void ps_storage_free (PsStorage *storage);

/* A type of the size that the buffer's elements have here. */
static inline PsDType
ps_storage_buffer_dtype (const PsStorage *storage, guint32 buffer)
{
  return storage->kernels->tag_constant != NULL
             ? PS_DTYPE_FLOAT
             : ps_program_buffer_dtype (storage->program, buffer);
}

/* Rounded up, so that the next buffer starts on a grain. */
guint64 ps_storage_buffer_bytes (const PsStorage *storage, guint32 buffer);

/* What all the variables that are not streamed would take together. */
double ps_storage_count_bytes (const PsStorage *storage);

/* Does nothing for a variable that is allocated already, or streamed. */
gboolean ps_storage_allocate (PsStorage *storage, guint32 variable, GError **error);
void ps_storage_release (PsStorage *storage, guint32 variable);

/* Both fail on a fault, or for want of memory. */
gboolean ps_storage_load (PsStorage *storage, PsTensorId id, const PsTensor *tensor,
                          GError **error);
gboolean ps_storage_read (PsStorage *storage, PsTensorId id, PsTensor *tensor, GError **error);
