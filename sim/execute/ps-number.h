/* One half or float in memory. A half is its 16 bits, and arithmetic on halves is done in float
 * and rounded back: float has more than twice the precision, so that equals rounding once. */

#pragma once

#include "engine/shape/ps-types.h"

#include <string.h>

#define PS_HALF_MAX 65504.0f

/* Memory that nothing has written is full of this byte. In either type that is a NaN, and one
 * that neither arithmetic nor a user's tensor produces. */
#define PS_POISON_BYTE 0xff
#define PS_POISON_BITS 0xffffe000u /* set in a float that is poison, or was a half that was */

static inline guint32
ps_float_to_bits (float value)
{
  guint32 bits;

  memcpy (&bits, &value, sizeof bits);
  return bits;
}

static inline float
ps_float_from_bits (guint32 bits)
{
  float value;

  memcpy (&value, &bits, sizeof value);
  return value;
}

static inline gboolean
ps_number_is_poison (float value)
{
  return (ps_float_to_bits (value) & PS_POISON_BITS) == PS_POISON_BITS;
}

static inline float
ps_half_to_float (guint16 half)
{
  guint32 sign = (guint32) (half & 0x8000) << 16;
  guint32 magnitude = half & 0x7fff;

  if (G_UNLIKELY (magnitude < 0x0400))
    return ps_float_from_bits (sign | ps_float_to_bits ((float) magnitude * 0x1p-24f));
  if (G_UNLIKELY (magnitude >= 0x7c00))
    return ps_float_from_bits (sign | 0x7f800000 | magnitude << 13);

  return ps_float_from_bits (sign | ((magnitude << 13) + 0x38000000));
}

/* Rounds to nearest even. A finite value saturates at 65504; infinities and NaNs stay. */
static inline guint16
ps_half_from_float (float value)
{
  guint32 bits = ps_float_to_bits (value);
  guint32 sign = bits >> 16 & 0x8000;
  guint32 magnitude = bits & 0x7fffffff;

  if (G_UNLIKELY (magnitude > 0x7f800000))
    return sign | 0x7e00 | (magnitude >> 13 & 0x3ff);
  if (G_UNLIKELY (magnitude > 0x477fe000))
    return sign | (magnitude == 0x7f800000 ? 0x7c00 : 0x7bff);
  /* Floats from 0.5 up are spaced as subnormal halves are, so this addition does the rounding. */
  if (G_UNLIKELY (magnitude < 0x38800000))
    return sign | (ps_float_to_bits (ps_float_from_bits (magnitude) + 0.5f) - 0x3f000000);

  return sign | (magnitude - 0x38000000 + 0xfff + (magnitude >> 13 & 1)) >> 13;
}

static inline float
ps_number_round (float value, PsDType dtype)
{
  return dtype == PS_DTYPE_HALF ? ps_half_to_float (ps_half_from_float (value)) : value;
}

static inline float
ps_number_load (gconstpointer data, PsDType dtype, guint64 index)
{
  return dtype == PS_DTYPE_HALF ? ps_half_to_float (((const guint16 *) data)[index])
                                : ((const float *) data)[index];
}

static inline void
ps_number_store (gpointer data, PsDType dtype, guint64 index, float value)
{
  if (dtype == PS_DTYPE_HALF)
    ((guint16 *) data)[index] = ps_half_from_float (value);
  else
    ((float *) data)[index] = value;
}
