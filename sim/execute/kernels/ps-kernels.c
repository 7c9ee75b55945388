#include "sim/execute/kernels/ps-kernels.h"

const PsKernelSet PS_VARIANT (ps_kernels) = {
  .kernels = {
#define PS_CODELET_ROW(id, ...) [id] = &PS_KERNEL (id),
#include "engine/cost/ps-codelet-rows.h"
#undef PS_CODELET_ROW
  },
  .copy = PS_VARIANT (ps_copy),
};
