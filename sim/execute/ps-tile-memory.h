/* The buffers of all tiles, on the host. A variable is allocated as a whole, poisoned unless it is
 * a constant. The host's tensors go in and out by the program's own account of where they live. */

#pragma once

#include "sim/execute/ps-kernel.h"
#include "sim/execute/ps-schedule.h"
#include "sim/execute/ps-tensor.h"

typedef struct
{
  const PsProgram *program;
  const PsSchedule *schedule;
  const PsKernelSet *kernels;
  guint8 **variables; /* NULL while not allocated */
  guint8 **buffers;   /* the same, and for one that is empty, streamed or not needed */
} PsTileMemory;

/* Borrows all three. */
PsTileMemory *ps_tile_memory_new (const PsProgram *program, const PsSchedule *schedule,
                                  const PsKernelSet *kernels);
void ps_tile_memory_free (PsTileMemory *memory);

/* Rounded up, so that the next buffer starts on a grain. */
guint64 ps_tile_memory_buffer_bytes (const PsProgram *program, guint32 buffer);

/* What all the variables that are not streamed would take together. */
double ps_tile_memory_count_bytes (const PsTileMemory *memory);

/* Does nothing for a variable that is allocated already, or streamed. */
void ps_tile_memory_allocate (PsTileMemory *memory, guint32 variable);
void ps_tile_memory_release (PsTileMemory *memory, guint32 variable);

/* Both fail on a fault. */
gboolean ps_tile_memory_load (PsTileMemory *memory, PsTensorId id, const PsTensor *tensor,
                              GError **error);
gboolean ps_tile_memory_read (PsTileMemory *memory, PsTensorId id, PsTensor *tensor,
                              GError **error);
