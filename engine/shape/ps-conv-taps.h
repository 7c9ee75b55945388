/* What the canonical form needs to know about the taps of one dimension. */

#pragma once

#include "engine/shape/ps-conv-params.h"

/* Each span runs from the first index with a tap to the last. They are empty if `count` is 0. */
typedef struct
{
  guint64 count; /* saturates */
  PsSpan outputs;
  PsSpan kernel;
  PsSpan inputs;
} PsTapBounds;

/* Takes time in the smallest of the input, kernel and output sizes. */
PsTapBounds ps_conv_dim_bound_taps (const PsConvDim *dim);

static inline guint64
ps_conv_operand_count_kept (const PsConvOperand *operand)
{
  return operand->size - operand->trunc_lower - operand->trunc_upper;
}

static inline guint64
ps_conv_dim_count_slides (const PsConvDim *dim)
{
  return ps_conv_operand_transformed_size (&dim->input)
         - ps_conv_operand_transformed_size (&dim->kernel) + 1;
}

/* Those that are not padding. */
static inline guint64
ps_conv_dim_count_real_outputs (const PsConvDim *dim)
{
  const PsConvOutput *output = &dim->output;

  return ps_ceil_div (ps_conv_dim_count_slides (dim) - output->trunc_lower - output->trunc_upper,
                      output->stride);
}
