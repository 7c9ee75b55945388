/* Strided block copies. Most runs are one channel group or one grain, far too short to call
 * memcpy() for, so each short length has a loop of its own. */

#include "sim/execute/kernels/ps-kernels.h"

PS_INLINE void
copy_run (const guint8 *src, guint8 *dst, guint size)
{
  ps_bits_store_bytes (dst, size, ps_bits_load_bytes (src, size));
}

/* Copies runs in pieces of `piece` bytes; the last piece of a run may overlap the one before. */
PS_INLINE void
copy_plane_by (PsCopy copy, const guint8 *src, guint8 *dst, guint piece, gboolean is_whole_run)
{
  gsize last = is_whole_run ? 0 : copy.run_bytes - piece;

  for (guint32 row = 0; row < copy.rows.count; row++)
    {
      const guint8 *from = src + (gsize) row * copy.rows.src_stride;
      guint8 *to = dst + (gsize) row * copy.rows.dst_stride;

      for (guint32 column = 0; column < copy.columns.count; column++)
        {
          for (gsize at = 0; at < last; at += piece)
            copy_run (from + at, to + at, piece);
          copy_run (from + last, to + last, piece);
          from += copy.columns.src_stride;
          to += copy.columns.dst_stride;
        }
    }
}

PS_INLINE gboolean
try_piece (const PsCopy *copy, const guint8 *src, guint8 *dst, guint piece)
{
  if (piece > PS_VECTOR_BYTES || copy->run_bytes < piece)
    return FALSE;

  if (copy->run_bytes == piece)
    copy_plane_by (*copy, src, dst, piece, TRUE);
  else
    copy_plane_by (*copy, src, dst, piece, FALSE);

  return TRUE;
}

PS_INLINE void
copy_plane (const PsCopy *copy, const guint8 *src, guint8 *dst)
{
  if (!try_piece (copy, src, dst, 32) && !try_piece (copy, src, dst, 16)
      && !try_piece (copy, src, dst, 8) && !try_piece (copy, src, dst, 4))
    copy_plane_by (*copy, src, dst, 2, TRUE);
}

static void
copy_planes (const PsCopy *copy, const PsCopyDim *dims, guint n_dims, const guint8 *src,
             guint8 *dst)
{
  for (gsize i = 0; i < dims->count; i++)
    {
      const guint8 *from = src + i * dims->src_stride;
      guint8 *to = dst + i * dims->dst_stride;

      if (n_dims == 1)
        copy_plane (copy, from, to);
      else
        copy_planes (copy, dims + 1, n_dims - 1, from, to);
    }
}

void
PS_VARIANT (ps_copy) (const PsCopyList *list, PsRange copies, guint8 *dst)
{
  for (guint32 i = 0; i < copies.count; i++)
    {
      const PsCopy *copy = &g_array_index (list->copies, PsCopy, copies.first + i);
      guint8 *to = dst + copy->dst_offset;

      if (copy->outer.count == 0)
        copy_plane (copy, copy->src, to);
      else
        copy_planes (copy, &g_array_index (list->outer_dims, PsCopyDim, copy->outer.first),
                     copy->outer.count, copy->src, to);
    }
}
