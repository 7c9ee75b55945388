#include "engine/cost/ps-codelet.h"

const char *
ps_codelet_to_string (PsCodelet codelet)
{
  static const char *const names[PS_N_CODELETS] = {
    [PS_CODELET_MAX_POOLING] = "MaxPooling",
    [PS_CODELET_SUM_POOLING] = "SumPooling",
    [PS_CODELET_MAX_POOLING_GRAD] = "MaxPoolingGrad",
    [PS_CODELET_MAX_POOLING_GRADIENT_SCALE] = "MaxPoolingGradientScale",
    [PS_CODELET_DEPTHWISE_CONV] = "DepthwiseConv",
    [PS_CODELET_SELECTIVE_SCALING] = "SelectiveScaling",
    [PS_CODELET_ZERO] = "Zero",
    [PS_CODELET_CAST] = "Cast",
    [PS_CODELET_SCALE] = "Scale",
    [PS_CODELET_MULTIPLY] = "Multiply",
    [PS_CODELET_REDUCE_ADD] = "ReduceAdd",
    [PS_CODELET_REDUCE_MAX] = "ReduceMax",
    [PS_CODELET_BROADCAST] = "Broadcast",
  };

  return names[codelet];
}

PsFigureKind
ps_codelet_figure_kind (PsCodelet codelet)
{
  return codelet <= PS_CODELET_MAX_POOLING_GRADIENT_SCALE ? PS_FIGURE_VERTEX : PS_FIGURE_MODELLED;
}
