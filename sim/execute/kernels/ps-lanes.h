/* The vector arithmetic that kernels are written in. Every kernel is compiled twice: with AVX2 and
 * F16C, and portably, on the compiler's generic vectors with halves converted in software.
 *
 * Counts of lanes (`n`) and types are constants once inlined, so each switch here costs nothing.
 * Lanes past `n` load as zero and are not stored. */

#pragma once

#include "sim/execute/ps-number.h"

#include <math.h>

#define PS_INLINE static inline __attribute__ ((always_inline))

#ifdef PS_KERNELS_AVX2
#include "sim/execute/kernels/ps-lanes-avx2.h"
#else
#include "sim/execute/kernels/ps-lanes-portable.h"
#endif

/* The running maximum, on bits: halves need no conversion and the order of taps cannot matter.
 * As signed integers, non-negative numbers and NaNs are in order; as unsigned ones, negative
 * numbers are in reverse order with their NaNs last. */
typedef struct
{
  PsBits signed_max;
  PsBits unsigned_min;
  PsBits unsigned_max;
} PsMaximum;

PS_INLINE PsBits
ps_bits_load (gconstpointer data, guint64 offset, guint n, PsDType dtype)
{
  guint size = ps_dtype_size_bytes (dtype);

  return ps_bits_load_bytes ((const guint8 *) data + offset * size, n * size);
}

PS_INLINE void
ps_bits_store (gpointer data, guint64 offset, guint n, PsDType dtype, PsBits bits)
{
  guint size = ps_dtype_size_bytes (dtype);

  ps_bits_store_bytes ((guint8 *) data + offset * size, n * size, bits);
}

PS_INLINE PsBits
ps_bits_splat (guint32 bits)
{
  return (PsBits){ 0 } + (gint32) bits;
}

/* What a maximum starts at: -65504 or minus infinity. */
PS_INLINE PsBits
ps_bits_lowest (PsDType dtype)
{
  return ps_bits_splat (dtype == PS_DTYPE_HALF ? 0xfbfffbff : 0xff800000);
}

PS_INLINE PsMaximum
ps_maximum_start (PsBits bits)
{
  return (PsMaximum){ bits, bits, bits };
}

PS_INLINE PsMaximum
ps_maximum_add (PsMaximum maximum, PsBits bits, PsDType dtype)
{
  return (PsMaximum){
    ps_bits_signed_max (maximum.signed_max, bits, dtype),
    ps_bits_unsigned_min (maximum.unsigned_min, bits, dtype),
    ps_bits_unsigned_max (maximum.unsigned_max, bits, dtype),
  };
}

PS_INLINE PsBits
ps_maximum_get (PsMaximum maximum, PsDType dtype)
{
  PsBits minus_infinity = ps_bits_splat (dtype == PS_DTYPE_HALF ? 0xfc00fc00 : 0xff800000);
  PsBits all_negative = ps_bits_signed_greater ((PsBits){ 0 }, maximum.signed_max, dtype);
  PsBits top = ps_bits_unsigned_max (maximum.unsigned_max, minus_infinity, dtype);
  PsBits has_negative_nan = ps_bits_signed_greater (top, minus_infinity, dtype);

  return ps_bits_select (has_negative_nan, top,
                         ps_bits_select (all_negative, maximum.unsigned_min, maximum.signed_max));
}

PS_INLINE PsLanes
ps_lanes_splat (float value)
{
  return (PsLanes) ps_bits_splat (ps_float_to_bits (value));
}

PS_INLINE PsLanes
ps_lanes_from_bits (PsBits bits, PsDType dtype)
{
  return dtype == PS_DTYPE_HALF ? ps_lanes_from_halves (bits) : (PsLanes) bits;
}

PS_INLINE PsLanes
ps_lanes_load (gconstpointer data, guint64 offset, guint n, PsDType dtype)
{
  return ps_lanes_from_bits (ps_bits_load (data, offset, n, dtype), dtype);
}

/* Rounds as ps_number_store() does. */
PS_INLINE void
ps_lanes_store (gpointer data, guint64 offset, guint n, PsDType dtype, PsLanes lanes)
{
  ps_bits_store (data, offset, n, dtype,
                 dtype == PS_DTYPE_HALF ? ps_lanes_to_halves (lanes) : (PsBits) lanes);
}

PS_INLINE PsLanes
ps_lanes_round (PsLanes lanes, PsDType dtype)
{
  return dtype == PS_DTYPE_HALF ? ps_lanes_from_halves (ps_lanes_to_halves (lanes)) : lanes;
}

/* `value` where a equals b, and 0 elsewhere. Comparing with poison gives poison, where a plain
 * comparison would give an innocent 0. */
PS_INLINE PsLanes
ps_lanes_where_equal (PsLanes a, PsLanes b, PsLanes value)
{
  PsBits poison = ps_bits_splat (PS_POISON_BITS);
  PsBits is_poison = (((PsBits) a & poison) == poison) | (((PsBits) b & poison) == poison);

  return (PsLanes) (((a == b) & (PsBits) value) | is_poison);
}
