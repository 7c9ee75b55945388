#include "config.h"

#include "sim/execute/ps-tensor.h"

#include "engine/ps-alloc.h"
#include "engine/ps-error.h"

#include <float.h>
#include <glib/gi18n-lib.h>
#include <math.h>

gboolean
ps_simulation_check_size (guint64 size_bytes, GError **error)
{
  if (size_bytes < PS_MAX_SIMULATION_BYTES)
    return TRUE;

  g_autofree char *size = g_format_size_full (size_bytes, G_FORMAT_SIZE_IEC_UNITS);
  g_autofree char *limit = g_format_size_full (PS_MAX_SIMULATION_BYTES, G_FORMAT_SIZE_IEC_UNITS);

  g_set_error (
      error, PS_ERROR, PS_ERROR_LIMIT,
      _ ("Simulating this layer takes at least %s of memory, and the limit is %s. It can "
         "still be planned; to check values, use a smaller batch, field or channel count."),
      size, limit);
  return FALSE;
}

PsTensor *
ps_tensor_new (const PsShape *shape, PsDType dtype, GError **error)
{
  guint64 n_elements = ps_shape_count_elements (shape);
  guint64 size_bytes = n_elements * ps_dtype_size_bytes (dtype);
  gpointer data =
      ps_simulation_check_size (size_bytes, error) ? ps_alloc_aligned (size_bytes, error) : NULL;

  if (data == NULL)
    return NULL;

  PsTensor *tensor = g_atomic_rc_box_new (PsTensor);

  *tensor = (PsTensor){ *shape, dtype, n_elements, data };
  return tensor;
}

PsTensor *
ps_tensor_ref (const PsTensor *tensor)
{
  return g_atomic_rc_box_acquire ((PsTensor *) tensor);
}

static void
tensor_clear (gpointer data)
{
  PsTensor *tensor = data;

  g_free (tensor->data);
}

void
ps_tensor_unref (PsTensor *tensor)
{
  g_atomic_rc_box_release_full (tensor, tensor_clear);
}

static guint
list_sizes (const PsShape *shape, guint64 sizes[PS_MAX_DIMS + 2])
{
  sizes[0] = shape->batch;
  sizes[1] = shape->channels;
  memcpy (sizes + 2, shape->field, shape->n_dims * sizeof *sizes);

  return shape->n_dims + 2;
}

guint
ps_tensor_get_sizes (const PsTensor *tensor, guint64 sizes[PS_MAX_DIMS + 2])
{
  return list_sizes (&tensor->shape, sizes);
}

static char *
format_list (const guint64 *numbers, guint n_numbers)
{
  GString *text = g_string_new ("[");

  for (guint i = 0; i < n_numbers; i++)
    g_string_append_printf (text, "%s%" G_GUINT64_FORMAT, i > 0 ? ", " : "", numbers[i]);

  return g_string_free (g_string_append_c (text, ']'), FALSE);
}

gboolean
ps_tensor_check_sizes (const guint64 *sizes, guint n_sizes, const PsShape *shape, GError **error)
{
  guint64 wanted[PS_MAX_DIMS + 2];
  guint n_wanted = list_sizes (shape, wanted);

  if (n_sizes == n_wanted && memcmp (sizes, wanted, n_sizes * sizeof *sizes) == 0)
    return TRUE;

  g_autofree char *given_text = format_list (sizes, n_sizes);
  g_autofree char *wanted_text = format_list (wanted, n_wanted);

  g_set_error (error, PS_ERROR, PS_ERROR_SHAPE,
               _ ("The tensor has shape %s, but the layer needs %s: batch, channels, then the "
                  "field. Reshape or transpose the tensor, or change the layer."),
               given_text, wanted_text);
  return FALSE;
}

gboolean
ps_tensor_check_shape (const PsTensor *tensor, const PsShape *shape, GError **error)
{
  guint64 sizes[PS_MAX_DIMS + 2];
  guint n_sizes = ps_tensor_get_sizes (tensor, sizes);

  return ps_tensor_check_sizes (sizes, n_sizes, shape, error);
}

/* Towards zero, with the last bit set if anything was lost. Rounding that to half gives what
 * rounding the double would, where rounding to nearest twice may not. */
static float
round_to_odd (double value)
{
  float nearest = (float) value;

  if (nearest == value)
    return nearest;

  return ps_float_from_bits ((ps_float_to_bits (nearest) - (fabsf (nearest) > fabs (value))) | 1);
}

static gboolean
refuse_value (const PsTensor *tensor, guint64 index, double value, GError **error)
{
  PsElement element = ps_shape_element_at (&tensor->shape, index);
  guint64 indices[PS_MAX_DIMS + 2] = { element.batch, element.channel };

  memcpy (indices + 2, element.field, sizeof element.field);

  g_autofree char *place = format_list (indices, tensor->shape.n_dims + 2);

  if (tensor->dtype == PS_DTYPE_HALF)
    g_set_error (
        error, PS_ERROR, PS_ERROR_VALUE,
        _ ("The tensor holds %g at %s, and a half reaches only 65504. Scale the tensor, or "
           "make the layer’s type float."),
        value, place);
  else
    g_set_error (error, PS_ERROR, PS_ERROR_VALUE,
                 _ ("The tensor holds %g at %s, which is too large for a float. Scale the tensor."),
                 value, place);

  return FALSE;
}

gboolean
ps_tensor_import (PsTensor *tensor, guint64 index, double value, GError **error)
{
  gboolean is_half = tensor->dtype == PS_DTYPE_HALF;
  /* From half way to the next power of two, a value no longer rounds to the largest number. */
  double overflow = is_half ? 65520.0 : FLT_MAX + 0x1p103;

  if (isfinite (value) && fabs (value) >= overflow)
    return refuse_value (tensor, index, value, error);

  /* One NaN for all, so that none can pass for poison. */
  if (isnan (value))
    ps_tensor_set (tensor, index, NAN);
  else
    ps_tensor_set (tensor, index, is_half ? round_to_odd (value) : (float) value);

  return TRUE;
}

PsTensor *
ps_tensor_convert (const PsTensor *tensor, PsDType dtype, GError **error)
{
  if (tensor->dtype == dtype)
    return ps_tensor_ref (tensor);

  g_autoptr (PsTensor) converted = ps_tensor_new (&tensor->shape, dtype, error);

  for (guint64 i = 0; converted != NULL && i < tensor->n_elements; i++)
    if (!ps_tensor_import (converted, i, ps_tensor_get (tensor, i), error))
      return NULL;

  return g_steal_pointer (&converted);
}

/* Shifted into a float, a half is too small by a power of two, whether it is subnormal or not. */
void
ps_tensor_get_span (const PsTensor *tensor, PsSpan indices, float *values)
{
  typedef guint16 Halves __attribute__ ((vector_size (8)));
  typedef gint32 Bits __attribute__ ((vector_size (16)));
  typedef float Floats __attribute__ ((vector_size (16)));
  const guint16 *halves = tensor->data;
  guint64 i = indices.begin;

  for (; tensor->dtype == PS_DTYPE_HALF && i + 4 <= indices.end; i += 4, values += 4)
    {
      Halves four;

      memcpy (&four, halves + i, sizeof four);

      const Bits bits = __builtin_convertvector(four, Bits);
      const Bits magnitude = (bits & 0x7fff) << 13;
      const Bits special = (magnitude >= 0x7c00 << 13) & 0x7f800000;
      const Bits result =
          (Bits) ((Floats) magnitude * 0x1p112F) | special | ((bits > 0x7fff) & G_MININT32);

      memcpy (values, &result, sizeof result);
    }

  for (; i < indices.end; i++)
    *values++ = ps_tensor_get (tensor, i);
}
