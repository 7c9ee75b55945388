/* The loops that kernels share. A kernel supplies what happens to one vector of channels, and these
 * are inlined around it, once for each type and vector length. */

#pragma once

#include "sim/execute/kernels/ps-lanes.h"
#include "sim/execute/ps-kernel.h"

#define PS_N_LANES (PS_VECTOR_BYTES / 4)

/* The symbol of a codelet's kernel. Each row of the table needs one, or the program does not link.
 */
#define PS_KERNEL(codelet) PS_VARIANT (ps_kernel_##codelet)

#define PS_CODELET_ROW(id, ...) extern const PsKernel PS_KERNEL (id);
#include "engine/cost/ps-codelet-rows.h"
#undef PS_CODELET_ROW

void PS_VARIANT (ps_copy) (const PsCopyList *list, PsRange copies, guint8 *dst);

/* A vector of `n` elements at `out`, and what goes into it. Offsets are in elements. */
typedef struct
{
  PsCall call; /* a copy, which stores through the operands cannot alias */
  PsDType dtype;
  guint n;
  guint64 out;
  guint64 in;
  float factor;
  guint64 n_terms; /* of a reduction */

  /* Of a kernel with a worklist. */
  PsSpan bundles;
  guint64 channel; /* in its group */
  guint64 first_entry;
  guint64 n_entries;
  const guint32 *in_offsets;
} PsSite;

typedef void (*PsSiteFunc) (const PsSite *site);
typedef void (*PsWalkFunc) (PsSite site, guint64 offset, PsSiteFunc func);

/* Where the site's entry `e` reads. */
PS_INLINE guint64
ps_site_tap (const PsSite *site, guint64 e)
{
  return site->in + (guint64) site->in_offsets[e] * ps_dtype_grain (site->dtype);
}

PS_INLINE PsLanes
ps_site_load (const PsSite *site, PsOperand operand, guint64 offset)
{
  return ps_lanes_load (site->call.operands[operand], offset, site->n, site->dtype);
}

PS_INLINE void
ps_site_store (const PsSite *site, PsLanes lanes)
{
  ps_lanes_store (site->call.operands[PS_OPERAND_OUT], site->out, site->n, site->dtype, lanes);
}

/* For a codelet whose `out` has a type of its own. */
PS_INLINE void
ps_site_store_converted (const PsSite *site, PsLanes lanes)
{
  gpointer out = site->call.operands[PS_OPERAND_OUT];

  if (site->call.out_dtype == PS_DTYPE_HALF)
    ps_lanes_store (out, site->out, site->n, PS_DTYPE_HALF, lanes);
  else
    ps_lanes_store (out, site->out, site->n, PS_DTYPE_FLOAT, lanes);
}

PS_INLINE guint64
ps_walk_remainder (PsSite site, guint64 offset, guint64 length, guint n, guint widest,
                   PsWalkFunc walk, PsSiteFunc func)
{
  if (n >= widest || length - offset < n)
    return offset;

  site.n = n;
  walk (site, offset, func);
  return offset + n;
}

/* Cuts `length` elements into vectors of `widest`, then narrower ones down to `narrowest`. */
PS_INLINE void
ps_walk_vectors (PsSite site, PsDType dtype, guint64 length, guint widest, guint narrowest,
                 PsWalkFunc walk, PsSiteFunc func)
{
  guint64 offset = 0;

  site.dtype = dtype;
  site.n = widest;
  for (; offset + widest <= length; offset += widest)
    walk (site, offset, func);

  offset = ps_walk_remainder (site, offset, length, 8, widest, walk, func);
  offset = ps_walk_remainder (site, offset, length, 4, widest, walk, func);
  if (narrowest <= 2)
    offset = ps_walk_remainder (site, offset, length, 2, widest, walk, func);
  if (narrowest <= 1)
    ps_walk_remainder (site, offset, length, 1, widest, walk, func);
}

PS_INLINE void
ps_walk_element (PsSite site, guint64 offset, PsSiteFunc func)
{
  site.out += offset;
  site.in += offset;
  func (&site);
}

/* Covers `length` elements from the site's `in` and `out`. */
PS_INLINE void
ps_for_each_element (PsSite site, guint64 length, PsSiteFunc func)
{
  if (site.call.dtype == PS_DTYPE_HALF)
    ps_walk_vectors (site, PS_DTYPE_HALF, length, PS_N_LANES, 1, ps_walk_element, func);
  else
    ps_walk_vectors (site, PS_DTYPE_FLOAT, length, PS_N_LANES, 1, ps_walk_element, func);
}

PS_INLINE void
ps_for_each_item (const PsCall *call, PsSpan items, float factor, PsSiteFunc func)
{
  PsSite site = { .call = *call, .out = items.begin, .in = items.begin, .factor = factor };

  ps_for_each_element (site, ps_span_length (items), func);
}

/* Covers some outputs of a reduction. A site's `in` is its first term. */
PS_INLINE void
ps_for_each_reduced (const PsCall *call, PsSpan outputs, PsSiteFunc func)
{
  for (guint64 out = outputs.begin, length; out < outputs.end; out += length)
    {
      const PsReducedTerms terms = ps_vertex_get_reduced_terms (call->vertex, out);
      PsSite site = { .call = *call, .out = out, .in = terms.first, .n_terms = terms.count };

      length = MIN (terms.n_alike, outputs.end - out);
      ps_for_each_element (site, length, func);
    }
}

PS_INLINE void
ps_walk_bundles (PsSite site, guint64 channel, PsSiteFunc func)
{
  const PsVertexState *state = site.call.vertex->state;
  const PsBundle *bundles = site.call.taps->bundles;
  const guint32 *in_offsets = site.call.taps->in_offsets;
  guint grain = ps_dtype_grain (site.dtype);
  guint64 in_stride = state->in_stride_d * grain;
  guint64 out_stride = state->out_stride_d * grain;

  site.channel = channel;
  for (guint64 group = 0; group <= state->n_chan_groups_m1; group++)
    {
      guint64 in_base = group * state->in_slice_size + channel;
      guint64 out_base = group * state->out_slice_size + channel;

      for (guint64 b = site.bundles.begin; b < site.bundles.end; b++)
        {
          PsBundle bundle = bundles[b];

          site.first_entry = bundle.first_entry;
          site.n_entries = bundle.n_entries;
          site.in_offsets = in_offsets + bundle.first_entry;
          site.in = in_base;
          site.out = out_base + (guint64) bundle.out_offset * grain;
          for (guint32 tap = 0; tap < bundle.n_taps; tap++)
            {
              func (&site);
              site.in += in_stride;
              site.out += out_stride;
            }
        }
    }
}

/* Covers every output of some bundles. A vector holds `n_half_lanes` halves: twice PS_N_LANES for a
 * kernel that never converts them. */
PS_INLINE void
ps_for_each_bundled (const PsCall *call, PsSpan bundles, guint n_half_lanes, float factor,
                     PsSiteFunc func)
{
  PsSite site = { .call = *call, .bundles = bundles, .factor = factor };
  guint64 n_channels = ps_vertex_state_count_channels (call->vertex->state, call->dtype);

  if (call->dtype == PS_DTYPE_HALF)
    ps_walk_vectors (site, PS_DTYPE_HALF, n_channels, n_half_lanes, 4, ps_walk_bundles, func);
  else
    ps_walk_vectors (site, PS_DTYPE_FLOAT, n_channels, PS_N_LANES, 2, ps_walk_bundles, func);
}

/* Covers the same output positions in every channel group. */
PS_INLINE void
ps_for_each_position (const PsCall *call, PsSpan positions, float factor, PsSiteFunc func)
{
  const PsVertexState *state = call->vertex->state;
  guint64 n_channels = ps_vertex_state_count_channels (state, call->dtype);
  PsSite site = { .call = *call, .factor = factor };

  for (guint64 group = 0; group <= state->n_chan_groups_m1; group++)
    {
      site.out = group * state->out_slice_size + positions.begin * n_channels;
      ps_for_each_element (site, ps_span_length (positions) * n_channels, func);
    }
}

/* Covers the `init_info` positions of the output window. */
PS_INLINE void
ps_for_each_in_window (const PsCall *call, PsSiteFunc func)
{
  ps_for_each_position (call, (PsSpan){ 0, call->vertex->state->init_info }, 0, func);
}

/* Starts the output window at a value, given as a vector of raw elements. */
static inline void
ps_fill_window (const PsCall *call, PsBits bits)
{
  const PsVertexState *state = call->vertex->state;
  guint64 size = state->init_info * (state->chans_per_group_dm1 + 1) * PS_GRAIN_BYTES;
  guint64 group_bytes = state->out_slice_size * ps_dtype_size_bytes (call->dtype);
  guint64 n_groups = state->n_chan_groups_m1 + 1;
  guint8 *out = call->operands[PS_OPERAND_OUT];

  for (guint64 group = 0; group < n_groups; group++, out += group_bytes)
    {
      guint64 at = 0;

      for (; at + PS_VECTOR_BYTES <= size; at += PS_VECTOR_BYTES)
        ps_bits_store_bytes (out + at, PS_VECTOR_BYTES, bits);
      for (; at < size; at += PS_GRAIN_BYTES)
        ps_bits_store_bytes (out + at, PS_GRAIN_BYTES, bits);
    }
}

static inline void
ps_zero_window (const PsCall *call)
{
  ps_fill_window (call, ps_bits_splat (0));
}
