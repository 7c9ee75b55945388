/* Validation, sizes, the canonical form and the gradient of convolution parameters. Taps are
 * found in ps-conv-taps.c. */

#include "config.h"

#include "engine/shape/ps-conv-params.h"

#include "engine/ps-error.h"
#include "engine/shape/ps-conv-taps.h"

#include <glib/gi18n-lib.h>

/* Leaves room for the sums that the gradient and the tap equation form. */
#define MAX_EXTENT (G_GUINT64_CONSTANT (1) << 56)
/* Bounding the taps takes time in the smallest of input, kernel and output. */
#define MAX_SMALLEST_SIZE (1U << 20)

typedef unsigned long long Number; /* what %llu takes; xgettext cannot expand format macros */

guint64
ps_conv_operand_transformed_size (const PsConvOperand *operand)
{
  const guint64 kept = ps_conv_operand_count_kept (operand);
  const guint64 dilated = kept == 0 ? 0 : (kept - 1) * operand->dilation + 1;

  return operand->pad_lower + dilated + operand->pad_upper;
}

guint64
ps_conv_dim_output_size (const PsConvDim *dim)
{
  return dim->output.pad_lower + ps_conv_dim_count_real_outputs (dim) + dim->output.pad_upper;
}

static gboolean
operand_is_within_limits (const PsConvOperand *operand)
{
  guint64 dilated;

  return operand->size <= MAX_EXTENT && operand->dilation <= MAX_EXTENT
         && operand->trunc_lower <= MAX_EXTENT && operand->trunc_upper <= MAX_EXTENT
         && operand->pad_lower <= MAX_EXTENT && operand->pad_upper <= MAX_EXTENT
         && g_uint64_checked_mul (&dilated, operand->size, operand->dilation)
         && dilated <= MAX_EXTENT;
}

static gboolean
dim_is_within_limits (const PsConvDim *dim)
{
  const PsConvOutput *output = &dim->output;

  return operand_is_within_limits (&dim->input) && operand_is_within_limits (&dim->kernel)
         && output->stride <= MAX_EXTENT && output->trunc_lower <= MAX_EXTENT
         && output->trunc_upper <= MAX_EXTENT && output->pad_lower <= MAX_EXTENT
         && output->pad_upper <= MAX_EXTENT;
}

static gboolean
validate_step (guint64 step, const char *key, guint d, GError **error)
{
  if (step > 0)
    return TRUE;

  ps_set_error (error, PS_ERROR_VALUE, N_ ("%s is 0 in dimension %u. Use 1 or more."), key, d);
  return FALSE;
}

static gboolean
validate_truncation (guint64 truncation, guint64 size, const char *key, guint d, GError **error)
{
  if (truncation <= size)
    return TRUE;

  ps_set_error (error, PS_ERROR_SHAPE,
                N_ ("%s truncates %llu of %llu in dimension %u. Truncate less."), key,
                (Number) truncation, (Number) size, d);
  return FALSE;
}

static gboolean
validate_dim (const PsConvDim *dim, guint d, GError **error)
{
  if (!dim_is_within_limits (dim))
    {
      ps_set_error (error, PS_ERROR_LIMIT,
                    N_ ("Dimension %u spans more than %llu positions. Use smaller sizes."), d,
                    (Number) MAX_EXTENT);
      return FALSE;
    }

  if (!validate_step (dim->input.dilation, "inputTransform.dilation", d, error)
      || !validate_step (dim->kernel.dilation, "kernelTransform.dilation", d, error)
      || !validate_step (dim->output.stride, "outputTransform.stride", d, error)
      || !validate_truncation (dim->input.trunc_lower + dim->input.trunc_upper, dim->input.size,
                               "inputTransform", d, error)
      || !validate_truncation (dim->kernel.trunc_lower + dim->kernel.trunc_upper, dim->kernel.size,
                               "kernelTransform", d, error))
    return FALSE;

  const guint64 input = ps_conv_operand_transformed_size (&dim->input);
  const guint64 kernel = ps_conv_operand_transformed_size (&dim->kernel);

  if (kernel == 0)
    {
      ps_set_error (error, PS_ERROR_SHAPE,
                    N_ ("Nothing is left of kernelShape in dimension %u. Enlarge the kernel or "
                        "truncate less."),
                    d);
      return FALSE;
    }

  if (kernel > input)
    {
      ps_set_error (
          error, PS_ERROR_SHAPE,
          N_ ("In dimension %u the transformed kernel (%llu) is larger than the transformed "
              "input (%llu). Shrink kernelShape or pad the input."),
          d, (Number) kernel, (Number) input);
      return FALSE;
    }

  if (!validate_truncation (dim->output.trunc_lower + dim->output.trunc_upper, input - kernel + 1,
                            "outputTransform", d, error))
    return FALSE;

  if (dim->input.size > MAX_SMALLEST_SIZE && dim->kernel.size > MAX_SMALLEST_SIZE
      && ps_conv_dim_count_real_outputs (dim) > MAX_SMALLEST_SIZE)
    {
      ps_set_error (
          error, PS_ERROR_LIMIT,
          N_ ("Input, kernel and output are all longer than %u in dimension %u. Shrink one "
              "of them."),
          MAX_SMALLEST_SIZE, d);
      return FALSE;
    }

  return TRUE;
}

gboolean
ps_conv_params_validate (const PsConvParams *params, GError **error)
{
  for (guint d = 0; d < params->n_dims; d++)
    if (!validate_dim (&params->dims[d], d, error))
      return FALSE;

  return TRUE;
}

PsShape
ps_conv_params_input_shape (const PsConvParams *params)
{
  PsShape shape = { params->n_dims, params->batch, params->n_conv_groups * params->input_channels };

  for (guint d = 0; d < params->n_dims; d++)
    shape.field[d] = params->dims[d].input.size;

  return shape;
}

PsShape
ps_conv_params_output_shape (const PsConvParams *params)
{
  PsShape shape = { params->n_dims, params->batch,
                    params->n_conv_groups * params->output_channels };

  for (guint d = 0; d < params->n_dims; d++)
    shape.field[d] = ps_conv_dim_output_size (&params->dims[d]);

  return shape;
}

static PsConvDim
zero_dim (const PsConvDim *dim)
{
  const guint64 input = dim->input.size;
  const guint64 kernel = dim->kernel.size;

  return (PsConvDim){
    .input = { .size = input, .trunc_upper = input, .dilation = 1, .pad_lower = 1 },
    .kernel = { .size = kernel, .trunc_upper = kernel, .dilation = 1, .pad_lower = 1 },
    .output = { .trunc_upper = 1, .stride = 1, .pad_upper = ps_conv_dim_output_size (dim) },
  };
}

static void
trim_output (PsConvDim *dim, PsSpan tapped)
{
  PsConvOutput *output = &dim->output;
  const guint64 size = ps_conv_dim_output_size (dim);
  const guint64 first = output->trunc_lower + (tapped.begin - output->pad_lower) * output->stride;
  const guint64 last = first + (ps_span_length (tapped) - 1) * output->stride;

  *output = (PsConvOutput){
    .trunc_lower = first,
    .trunc_upper = ps_conv_dim_count_slides (dim) - 1 - last,
    .stride = first == last ? 1 : output->stride,
    .pad_lower = tapped.begin,
    .pad_upper = size - tapped.end,
  };
}

/* Elements turn into padding, so those that stay keep their positions. */
static void
trim_operand (PsConvOperand *operand, PsSpan tapped)
{
  operand->pad_lower += (tapped.begin - operand->trunc_lower) * operand->dilation;
  operand->pad_upper += (operand->size - operand->trunc_upper - tapped.end) * operand->dilation;
  operand->trunc_lower = tapped.begin;
  operand->trunc_upper = operand->size - tapped.end;
}

static void
cancel (guint64 *a, guint64 *b)
{
  const guint64 common = MIN (*a, *b);

  *a -= common;
  *b -= common;
}

static void
cancel_padding (PsConvDim *dim, gboolean upper)
{
  guint64 *input = !dim->input.flip == !upper ? &dim->input.pad_lower : &dim->input.pad_upper;
  guint64 *kernel = !dim->kernel.flip == !upper ? &dim->kernel.pad_lower : &dim->kernel.pad_upper;

  cancel (input, kernel);
  cancel (input, upper ? &dim->output.trunc_upper : &dim->output.trunc_lower);
}

static void
simplify_single_element (PsConvOperand *operand)
{
  if (ps_conv_operand_count_kept (operand) > 1)
    return;

  if (operand->flip)
    {
      const guint64 lower = operand->pad_lower;

      operand->pad_lower = operand->pad_upper;
      operand->pad_upper = lower;
    }
  operand->dilation = 1;
  operand->flip = FALSE;
}

PsConvParams
ps_conv_params_canonical (const PsConvParams *params)
{
  PsConvParams canonical = *params;

  for (guint d = 0; d < params->n_dims; d++)
    {
      PsConvDim *dim = &canonical.dims[d];
      const PsTapBounds bounds = ps_conv_dim_bound_taps (dim);

      if (bounds.count == 0)
        {
          for (guint i = 0; i < params->n_dims; i++)
            canonical.dims[i] = zero_dim (&params->dims[i]);
          break;
        }

      trim_output (dim, bounds.outputs);
      trim_operand (&dim->input, bounds.inputs);
      trim_operand (&dim->kernel, bounds.kernel);
      cancel_padding (dim, FALSE);
      cancel_padding (dim, TRUE);
      simplify_single_element (&dim->input);
      simplify_single_element (&dim->kernel);
    }

  return canonical;
}

static PsConvDim
gradient_dim (const PsConvDim *dim)
{
  const guint64 overhang = ps_conv_operand_transformed_size (&dim->kernel) - 1;
  PsConvDim gradient;

  gradient.input = (PsConvOperand){
    .size = ps_conv_dim_output_size (dim),
    .trunc_lower = dim->output.pad_lower,
    .trunc_upper = dim->output.pad_upper,
    .dilation = dim->output.stride,
    .pad_lower = dim->output.trunc_lower + overhang,
    .pad_upper = dim->output.trunc_upper + overhang,
    .flip = dim->input.flip,
  };
  gradient.kernel = (PsConvOperand){
    .size = dim->kernel.size,
    .trunc_lower = dim->kernel.trunc_upper,
    .trunc_upper = dim->kernel.trunc_lower,
    .dilation = dim->kernel.dilation,
    .pad_lower = dim->kernel.pad_upper,
    .pad_upper = dim->kernel.pad_lower,
    .flip = !dim->kernel.flip != !dim->input.flip,
  };
  gradient.output = (PsConvOutput){
    .trunc_lower = dim->input.pad_lower,
    .trunc_upper = dim->input.pad_upper,
    .stride = dim->input.dilation,
    .pad_lower = dim->input.trunc_lower,
    .pad_upper = dim->input.trunc_upper,
  };

  return gradient;
}

PsConvParams
ps_conv_params_gradient (const PsConvParams *params)
{
  PsConvParams gradient = ps_conv_params_canonical (params);

  gradient.input_channels = params->output_channels;
  gradient.output_channels = params->input_channels;
  for (guint d = 0; d < params->n_dims; d++)
    gradient.dims[d] = gradient_dim (&gradient.dims[d]);

  return ps_conv_params_canonical (&gradient);
}
