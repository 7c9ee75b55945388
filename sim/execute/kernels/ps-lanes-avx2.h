/* The primitives of ps-lanes.h in AVX2 and F16C. ps-lanes-portable.h says what each does. */

#pragma once

#include <immintrin.h>

#define PS_VECTOR_BYTES 32
#define PS_VARIANT(name) name##_avx2

typedef float PsLanes __attribute__ ((vector_size (PS_VECTOR_BYTES)));
typedef gint32 PsBits __attribute__ ((vector_size (PS_VECTOR_BYTES)));

PS_INLINE PsBits
ps_bits_load_bytes (gconstpointer data, guint size)
{
  guint32 word = 0;

  if (size == 32)
    return (PsBits) _mm256_loadu_si256 (data);
  if (size == 16)
    return (PsBits) _mm256_zextsi128_si256 (_mm_loadu_si128 (data));
  if (size == 8)
    return (PsBits) _mm256_zextsi128_si256 (_mm_loadu_si64 (data));

  memcpy (&word, data, MIN (size, sizeof word));
  return (PsBits) _mm256_zextsi128_si256 (_mm_cvtsi32_si128 ((gint32) word));
}

PS_INLINE void
ps_bits_store_bytes (gpointer data, guint size, PsBits bits)
{
  __m128i low = _mm256_castsi256_si128 ((__m256i) bits);
  gint32 word = bits[0];

  if (size == 32)
    _mm256_storeu_si256 (data, (__m256i) bits);
  else if (size == 16)
    _mm_storeu_si128 (data, low);
  else if (size == 8)
    _mm_storeu_si64 (data, low);
  else
    memcpy (data, &word, MIN (size, sizeof word));
}

PS_INLINE PsBits
ps_bits_select (PsBits mask, PsBits a, PsBits b)
{
  return (PsBits) _mm256_blendv_epi8 ((__m256i) b, (__m256i) a, (__m256i) mask);
}

#define PS_BY_WIDTH(operation, a, b, dtype)                                                        \
  ((PsBits) ((dtype) == PS_DTYPE_HALF ? _mm256_##operation##16((__m256i) (a), (__m256i) (b))       \
                                      : _mm256_##operation##32((__m256i) (a), (__m256i) (b))))

PS_INLINE PsBits
ps_bits_signed_greater (PsBits a, PsBits b, PsDType dtype)
{
  return PS_BY_WIDTH (cmpgt_epi, a, b, dtype);
}

PS_INLINE PsBits
ps_bits_signed_max (PsBits a, PsBits b, PsDType dtype)
{
  return PS_BY_WIDTH (max_epi, a, b, dtype);
}

PS_INLINE PsBits
ps_bits_unsigned_min (PsBits a, PsBits b, PsDType dtype)
{
  return PS_BY_WIDTH (min_epu, a, b, dtype);
}

PS_INLINE PsBits
ps_bits_unsigned_max (PsBits a, PsBits b, PsDType dtype)
{
  return PS_BY_WIDTH (max_epu, a, b, dtype);
}

PS_INLINE PsLanes
ps_lanes_from_halves (PsBits halves)
{
  return _mm256_cvtph_ps (_mm256_castsi256_si128 ((__m256i) halves));
}

PS_INLINE PsBits
ps_lanes_to_halves (PsLanes lanes)
{
  PsLanes clamped = _mm256_max_ps (_mm256_min_ps (lanes, _mm256_set1_ps (PS_HALF_MAX)),
                                   _mm256_set1_ps (-PS_HALF_MAX));
  PsBits is_special = ((PsBits) lanes & 0x7f800000) == 0x7f800000;
  PsLanes saturated = _mm256_blendv_ps (clamped, lanes, (PsLanes) is_special);

  return (PsBits) _mm256_zextsi128_si256 (_mm256_cvtps_ph (saturated, _MM_FROUND_TO_NEAREST_INT));
}

PS_INLINE PsLanes
ps_lanes_round_hastily (PsLanes lanes)
{
  return _mm256_cvtph_ps (_mm256_cvtps_ph (lanes, _MM_FROUND_TO_NEAREST_INT));
}

PS_INLINE gboolean
ps_lanes_store_hasty (guint16 *halves, guint n, PsLanes lanes)
{
  __m128i rounded = _mm256_cvtps_ph (lanes, _MM_FROUND_TO_NEAREST_INT);
  __m128i exponent = _mm_set1_epi16 (0x7c00);

  if (_mm_movemask_epi8 (_mm_cmpeq_epi16 (_mm_and_si128 (rounded, exponent), exponent)) != 0)
    return FALSE;

  ps_bits_store_bytes (halves, 2 * n, (PsBits) _mm256_zextsi128_si256 (rounded));
  return TRUE;
}
