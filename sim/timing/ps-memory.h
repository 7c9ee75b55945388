/* What each tile holds when it is fullest during a pass. What the host writes, constants and
 * vertex state stay for the whole program, and a result stays once it is written. Anything else
 * lives from the first step that touches it to the last, so a forward value that a gradient reads
 * is held until then. */

#pragma once

#include "engine/program/ps-program.h"

typedef enum
{
  PS_MEMORY_TENSORS,
  PS_MEMORY_TEMPORARIES,
  PS_MEMORY_RECEIVED,
  PS_MEMORY_CONSTANTS,
  PS_MEMORY_VERTEX_STATE,
} PsMemoryKind;
#define PS_N_MEMORY_KINDS 5

typedef struct
{
  guint64 bytes[PS_N_MEMORY_KINDS];
} PsTileMemory;

/* The reserve counts against the capacity, but is in no other figure. */
typedef struct
{
  guint64 capacity_bytes; /* of one tile, as is the reserve */
  guint64 reserve_bytes;
  guint64 total_bytes; /* over all tiles */
  guint fullest_tile;
  guint64 fullest_bytes;
  guint n_overfull_tiles;
  PsTileMemory *tiles; /* one for each tile of the target */
} PsMemory;

/* Fills one for each pass, with zeros for a pass that was not lowered. */
void ps_memory_init_passes (PsMemory *passes, const PsProgram *program);
void ps_memory_clear (PsMemory *memory);

guint64 ps_tile_memory_total (const PsTileMemory *tile);
PsMemoryKind ps_tile_memory_largest_kind (const PsTileMemory *tile);

const char *ps_memory_kind_to_string (PsMemoryKind kind);
