/* The primitives of ps-lanes.h for any processor. */

#pragma once

#define PS_VECTOR_BYTES 16
#define PS_VARIANT(name) name##_portable

typedef float PsLanes __attribute__ ((vector_size (PS_VECTOR_BYTES)));
/* Raw elements of either type, packed from the first byte. */
typedef gint32 PsBits __attribute__ ((vector_size (PS_VECTOR_BYTES)));

typedef guint32 PsUnsigned32 __attribute__ ((vector_size (PS_VECTOR_BYTES)));
typedef gint16 PsSigned16 __attribute__ ((vector_size (PS_VECTOR_BYTES)));
typedef guint16 PsUnsigned16 __attribute__ ((vector_size (PS_VECTOR_BYTES)));

/* `size` is a power of two. */
PS_INLINE PsBits
ps_bits_load_bytes (gconstpointer data, guint size)
{
  PsBits bits = { 0 };

  memcpy (&bits, data, MIN (size, sizeof bits));
  return bits;
}

PS_INLINE void
ps_bits_store_bytes (gpointer data, guint size, PsBits bits)
{
  memcpy (data, &bits, MIN (size, sizeof bits));
}

/* a where the mask is set, and b elsewhere. */
PS_INLINE PsBits
ps_bits_select (PsBits mask, PsBits a, PsBits b)
{
  return (a & mask) | (b & ~mask);
}

/* These take elements as integers of the type's width. */

PS_INLINE PsBits
ps_bits_signed_greater (PsBits a, PsBits b, PsDType dtype)
{
  return dtype == PS_DTYPE_HALF ? (PsBits) ((PsSigned16) a > (PsSigned16) b) : a > b;
}

PS_INLINE PsBits
ps_bits_unsigned_greater (PsBits a, PsBits b, PsDType dtype)
{
  return dtype == PS_DTYPE_HALF ? (PsBits) ((PsUnsigned16) a > (PsUnsigned16) b)
                                : (PsBits) ((PsUnsigned32) a > (PsUnsigned32) b);
}

PS_INLINE PsBits
ps_bits_signed_max (PsBits a, PsBits b, PsDType dtype)
{
  return ps_bits_select (ps_bits_signed_greater (a, b, dtype), a, b);
}

PS_INLINE PsBits
ps_bits_unsigned_min (PsBits a, PsBits b, PsDType dtype)
{
  return ps_bits_select (ps_bits_unsigned_greater (a, b, dtype), b, a);
}

PS_INLINE PsBits
ps_bits_unsigned_max (PsBits a, PsBits b, PsDType dtype)
{
  return ps_bits_select (ps_bits_unsigned_greater (a, b, dtype), a, b);
}

static inline PsLanes
ps_lanes_from_halves (PsBits bits)
{
  PsUnsigned16 halves = (PsUnsigned16) bits;

  return (PsLanes){ ps_half_to_float (halves[0]), ps_half_to_float (halves[1]),
                    ps_half_to_float (halves[2]), ps_half_to_float (halves[3]) };
}

/* As ps_half_from_float() does. */
static inline PsBits
ps_lanes_to_halves (PsLanes lanes)
{
  return (PsBits) (PsUnsigned16){ ps_half_from_float (lanes[0]), ps_half_from_float (lanes[1]),
                                  ps_half_from_float (lanes[2]), ps_half_from_float (lanes[3]) };
}

/* Rounds to half, but may overflow to infinity where that is quicker than saturating. */
PS_INLINE PsLanes
ps_lanes_round_hastily (PsLanes lanes)
{
  return ps_lanes_from_halves (ps_lanes_to_halves (lanes));
}

/* Rounds and stores a sum of hasty values. If one of them may have overflowed it stores nothing and
 * returns FALSE, and the sum is to be done again with care. */
PS_INLINE gboolean
ps_lanes_store_hasty (guint16 *halves, guint n, PsLanes lanes)
{
  ps_bits_store_bytes (halves, 2 * n, ps_lanes_to_halves (lanes));
  return TRUE;
}
