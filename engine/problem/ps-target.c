/* The table of architectures, which the build fills from the files in data/targets. */

#include "engine/problem/ps-target.h"

#include "engine/problem/ps-target-rows.h"

#define MICROSECONDS_PER_SECOND 1e6

static const PsArchInfo infos[] = { PS_TARGET_ROWS };
G_STATIC_ASSERT (G_N_ELEMENTS (infos) == PS_N_ARCHS);

const PsArchInfo *
ps_arch_get_info (PsArch arch)
{
  return &infos[arch];
}

guint64
ps_target_get_tile_bytes (const PsTarget *target)
{
  return target->tile_bytes != 0 ? target->tile_bytes : infos[target->arch].tile_bytes;
}

guint64
ps_target_get_clock_hz (const PsTarget *target)
{
  return target->clock_hz != 0 ? target->clock_hz : infos[target->arch].clock_hz;
}

double
ps_target_to_microseconds (const PsTarget *target, guint64 cycles)
{
  return (double) cycles * MICROSECONDS_PER_SECOND / (double) ps_target_get_clock_hz (target);
}
