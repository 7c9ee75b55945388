/* The machine that a problem is planned for. */

#pragma once

#include "engine/problem/ps-constants.h"

typedef enum
{
  PS_ARCH_IPU1,
  PS_ARCH_IPU2,
  PS_ARCH_BOW,
} PsArch;
#define PS_N_ARCHS 3

typedef struct
{
  const char *name;
  guint n_tiles;
  guint64 tile_bytes;
  guint64 clock_hz;
} PsArchInfo;

typedef struct
{
  PsArch arch;
  guint n_ipus;
  guint tiles_per_ipu;
  PsConstants model;
  guint64 tile_bytes; /* 0 for the architecture's, as for the clock */
  guint64 clock_hz;
} PsTarget;

const PsArchInfo *ps_arch_get_info (PsArch arch);

guint64 ps_target_get_tile_bytes (const PsTarget *target);
guint64 ps_target_get_clock_hz (const PsTarget *target);
double ps_target_to_microseconds (const PsTarget *target, guint64 cycles);

static inline guint
ps_target_count_tiles (const PsTarget *target)
{
  return target->n_ipus * target->tiles_per_ipu;
}
