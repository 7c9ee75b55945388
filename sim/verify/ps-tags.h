/* Arithmetic on tags: 32-bit integers that stand for values, and whose sums and products are exact.
 * Two computations give the same tag if they draw on the same taps in the same way, in any order.
 *
 *   a sum          the sum of its terms
 *   a factor       a product with the factor's tag
 *   a maximum      LOWEST + Σ (term − LOWEST), so that a 0 counts as a tap and padding does not
 *   a comparison   a product with an odd number made of each side */

#pragma once

#include "sim/execute/ps-kernel.h"
#include "sim/execute/ps-number.h"

typedef guint32 PsTag;

#define PS_N_TAG_LANES 4

typedef PsTag PsTags __attribute__ ((vector_size (PS_N_TAG_LANES * sizeof (PsTag))));

/* Lanes past `n` are 0. */
G_ALWAYS_INLINE static inline PsTags
ps_tags_load (const PsTag *tags, guint n)
{
  PsTags lanes = { 0 };

  memcpy (&lanes, tags, n * sizeof *tags);
  return lanes;
}

#define PS_TAG_LOWEST 0x9e3779b1U /* where a maximum starts */

/* One to one, and 0 only for 0. */
static inline PsTag
ps_tag_mix (guint32 bits)
{
  bits *= 0x2c1b3c6dU;
  bits = (bits ^ bits >> 15) * 0x297a2d39U;
  return bits ^ bits >> 15;
}

/* Odd unless it is 0, so that no product with it loses anything. */
static inline PsTag
ps_tag_of_constant (float value)
{
  if (value == 0 || value == 1)
    return (PsTag) value;

  return value <= -PS_HALF_MAX ? PS_TAG_LOWEST : ps_tag_mix (ps_float_to_bits (value)) | 1;
}

static inline PsTag
ps_tag_of_divisor (double divisor)
{
  return divisor == 0 ? 0 : ps_tag_of_constant (1.0F / (float) divisor);
}

/* A macro, for vectors of tags too. */
#define PS_TAG_COMPARED(tag) ((tag) + (tag) + 1)

/* One over a count of comparisons. */
static inline PsTag
ps_tag_of_share (PsTag count)
{
  return ps_tag_mix (count) | 1;
}

/* Runs any codelet on tags, by its row in the table. */
extern const PsKernel ps_tag_kernel;

/* The same, but a maximum ignores a tap that its worklist repeats. Much slower. */
extern const PsKernel ps_tag_kernel_forgiving;
