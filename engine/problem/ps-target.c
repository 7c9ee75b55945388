#include "engine/problem/ps-target.h"

#define KIB G_GUINT64_CONSTANT (1024)

const PsArchInfo *
ps_arch_get_info (PsArch arch)
{
  static const PsArchInfo infos[PS_N_ARCHS] = {
    [PS_ARCH_IPU1] = { "ipu1", 1216, 256 * KIB },
    [PS_ARCH_IPU2] = { "ipu2", 1472, 624 * KIB },
    [PS_ARCH_BOW] = { "bow", 1472, 624 * KIB },
  };

  return &infos[arch];
}
