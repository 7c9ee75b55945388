/* PopLibs describes a pool as a convolution without weights. In each dimension the input and the
 * kernel are truncated, dilated, padded, then flipped; the kernel slides over the input; and the
 * slide positions are truncated, strided, then padded. A tap is an (output, kernel index, input)
 * triple in which all three are real elements. */

#pragma once

#include "engine/shape/ps-types.h"

typedef struct
{
  guint64 size;
  guint64 trunc_lower;
  guint64 trunc_upper;
  guint64 dilation;
  guint64 pad_lower;
  guint64 pad_upper;
  gboolean flip;
} PsConvOperand;

typedef struct
{
  guint64 trunc_lower;
  guint64 trunc_upper;
  guint64 stride;
  guint64 pad_lower;
  guint64 pad_upper;
} PsConvOutput;

typedef struct
{
  PsConvOperand input;
  PsConvOperand kernel;
  PsConvOutput output;
} PsConvDim;

typedef struct
{
  PsDType input_dtype;
  PsDType output_dtype;
  guint64 batch;
  guint64 n_conv_groups;
  guint64 input_channels; /* of one convolution group, as is the next */
  guint64 output_channels;
  guint n_dims;
  PsConvDim dims[PS_MAX_DIMS];
} PsConvParams;

/* The taps of one kernel index: output `first_output + i * output_step` reads input
 * `first_input + i * input_step`, for i below `count`. */
typedef struct
{
  guint64 count;
  guint64 first_output;
  guint64 first_input;
  guint64 output_step;
  gint64 input_step; /* negative if the input is flipped */
} PsTaps;

gboolean ps_conv_params_validate (const PsConvParams *params, GError **error);

/* The rest take valid parameters. */

guint64 ps_conv_operand_transformed_size (const PsConvOperand *operand);
guint64 ps_conv_dim_output_size (const PsConvDim *dim);

/* In constant time, the taps of `kernel_index` whose output lies in `outputs`. */
PsTaps ps_conv_dim_taps (const PsConvDim *dim, guint64 kernel_index, PsSpan outputs);

PsShape ps_conv_params_input_shape (const PsConvParams *params);
PsShape ps_conv_params_output_shape (const PsConvParams *params);
PsConvParams ps_conv_params_canonical (const PsConvParams *params);
PsConvParams ps_conv_params_gradient (const PsConvParams *params);

/* Both saturate at G_MAXUINT64. Flops are PopLibs' count, which includes the holes that input
 * dilation leaves; taps are the real ones, over all batch items and channels. */
guint64 ps_conv_params_count_flops (const PsConvParams *params, PsPoolType type);
guint64 ps_conv_params_count_taps (const PsConvParams *params);
