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
} PsArchInfo;

typedef struct
{
  PsArch arch;
  guint n_ipus;
  guint tiles_per_ipu;
  PsConstants model;
} PsTarget;

const PsArchInfo *ps_arch_get_info (PsArch arch);

static inline guint
ps_target_count_tiles (const PsTarget *target)
{
  return target->n_ipus * target->tiles_per_ipu;
}
