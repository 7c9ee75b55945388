/* The kernels that a plan can run, and what each asks of a PsVertex. `in` and `out` name its
 * operands. Arithmetic is in the operands' type, rounded after every operation, unless a codelet
 * says that it accumulates in float. */

#pragma once

#include "engine/shape/ps-types.h"

typedef enum
{
  /* These walk a worklist. Operands are [groups][window positions][chans_per_group]. */
  PS_CODELET_MAX_POOLING,
  PS_CODELET_SUM_POOLING, /* out += scale * in */
  /* out += in where like_out (the activations) equals like_in (the pooled values) */
  PS_CODELET_MAX_POOLING_GRAD,
  /* counts the taps where in equals like_out (the pooled values); finally 1 / count, where not 0 */
  PS_CODELET_MAX_POOLING_GRADIENT_SCALE,
  /* out += weights[entry's kernel index][channel in its group] * in, accumulating in float */
  PS_CODELET_DEPTHWISE_CONV,

  /* Divides out in place by the divisors of the worklist's scale runs. A divisor of 0 stores 0. */
  PS_CODELET_SELECTIVE_SCALING,

  /* These cover `n_inner` elements, one by one. */
  PS_CODELET_ZERO,
  PS_CODELET_CAST,
  PS_CODELET_SCALE,    /* out = scale * in */
  PS_CODELET_MULTIPLY, /* out = in * like_in */

  /* in is [n_outer][n_middle][n_inner] and out is [n_outer][n_inner], each of its own type. */
  PS_CODELET_REDUCE_ADD, /* accumulates in float, then multiplies by scale */
  PS_CODELET_REDUCE_MAX,

  /* in is [n_outer][n_inner] and out is [n_outer][n_middle][n_inner]. */
  PS_CODELET_BROADCAST,
} PsCodelet;
#define PS_N_CODELETS (PS_CODELET_BROADCAST + 1)

const char *ps_codelet_to_string (PsCodelet codelet);

/* Vertex cycles for PopLibs' four pooling codelets, modelled for the rest. */
PsFigureKind ps_codelet_figure_kind (PsCodelet codelet);
