#include "sim/execute/kernels/ps-kernels.h"

const PsKernelSet PS_VARIANT (ps_kernels) = {
  .kernels = {
    [PS_CODELET_MAX_POOLING] = &PS_VARIANT (ps_max_pooling),
    [PS_CODELET_SUM_POOLING] = &PS_VARIANT (ps_sum_pooling),
    [PS_CODELET_MAX_POOLING_GRAD] = &PS_VARIANT (ps_max_pooling_grad),
    [PS_CODELET_MAX_POOLING_GRADIENT_SCALE] = &PS_VARIANT (ps_max_pooling_gradient_scale),
    [PS_CODELET_DEPTHWISE_CONV] = &PS_VARIANT (ps_depthwise_conv),
    [PS_CODELET_SELECTIVE_SCALING] = &PS_VARIANT (ps_selective_scaling),
    [PS_CODELET_ZERO] = &PS_VARIANT (ps_zero),
    [PS_CODELET_CAST] = &PS_VARIANT (ps_cast),
    [PS_CODELET_SCALE] = &PS_VARIANT (ps_scale),
    [PS_CODELET_MULTIPLY] = &PS_VARIANT (ps_multiply),
    [PS_CODELET_REDUCE_ADD] = &PS_VARIANT (ps_reduce_add),
    [PS_CODELET_REDUCE_MAX] = &PS_VARIANT (ps_reduce_max),
    [PS_CODELET_BROADCAST] = &PS_VARIANT (ps_broadcast),
  },
  .copy = PS_VARIANT (ps_copy),
};
