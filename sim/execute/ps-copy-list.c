#include "sim/execute/ps-copy-list.h"

#include <string.h>

PsCopyList *
ps_copy_list_new (void)
{
  PsCopyList *list = g_new0 (PsCopyList, 1);

  list->copies = g_array_new (FALSE, FALSE, sizeof (PsCopy));
  list->outer_dims = g_array_new (FALSE, FALSE, sizeof (PsCopyDim));

  return list;
}

void
ps_copy_list_free (PsCopyList *list)
{
  g_array_unref (list->copies);
  g_array_unref (list->outer_dims);
  g_free (list);
}

void
ps_copy_list_clear (PsCopyList *list)
{
  g_array_set_size (list->copies, 0);
  g_array_set_size (list->outer_dims, 0);
  list->n_sealed = 0;
}

/* In doubles, which cannot wrap. */
static gboolean
block_fits (const PsBlock *block, guint64 src_elements, guint64 dst_elements)
{
  double src_last = block->src_offset;
  double dst_last = block->dst_offset;

  for (guint d = 0; d < block->n_dims; d++)
    {
      double n_steps = block->dims[d].count - 1;

      src_last += n_steps * block->dims[d].src_stride;
      dst_last += n_steps * block->dims[d].dst_stride;
    }

  return src_last < src_elements && dst_last < dst_elements;
}

gboolean
ps_copy_list_add (PsCopyList *list, const PsBlock *block, PsDType dtype, const guint8 *src,
                  guint64 src_elements, guint64 dst_elements)
{
  if (!block_fits (block, src_elements, dst_elements))
    return FALSE;

  /* Innermost first. The run is a dimension of single bytes, so it merges like any other. */
  guint size = ps_dtype_size_bytes (dtype);
  PsCopyDim dims[PS_MAX_BLOCK_DIMS + 3];
  guint n_dims = 0;

  dims[n_dims++] = (PsCopyDim){ size, 1, 1 };
  for (guint d = block->n_dims; d-- > 0;)
    {
      const PsBlockDim *dim = &block->dims[d];
      PsCopyDim *inner = &dims[n_dims - 1];

      if (dim->count == 1)
        continue;
      if (dim->src_stride * size == (guint64) inner->count * inner->src_stride
          && dim->dst_stride * size == (guint64) inner->count * inner->dst_stride)
        inner->count *= dim->count;
      else
        dims[n_dims++] = (PsCopyDim){ dim->count, dim->src_stride * size, dim->dst_stride * size };
    }
  while (n_dims < 3)
    dims[n_dims++] = (PsCopyDim){ 1, 0, 0 };

  PsCopy copy = {
    .src = src + block->src_offset * size,
    .dst_offset = block->dst_offset * size,
    .run_bytes = dims[0].count,
    .columns = dims[1],
    .rows = dims[2],
    .outer = { list->outer_dims->len, n_dims - 3 },
  };

  while (n_dims-- > 3)
    g_array_append_val (list->outer_dims, dims[n_dims]);
  g_array_append_val (list->copies, copy);

  return TRUE;
}

/* Extends `dim` of `a` by `more` of `b`, if that is where `b` lies. Two single items make a stride
 * of their own only if `may_start`. */
static gboolean
extend (const PsCopy *a, PsCopyDim *dim, const PsCopy *b, PsCopyDim more, gboolean may_start)
{
  guint64 src_gap = (guintptr) b->src - (guintptr) a->src;
  guint64 dst_gap = (guint64) b->dst_offset - a->dst_offset;
  PsCopyDim step = dim->count > 1 ? *dim : more;

  if (step.count == 1 && !may_start)
    return FALSE;
  if (step.count == 1)
    step = (PsCopyDim){ 1, src_gap, dst_gap };

  if (src_gap != (guint64) dim->count * step.src_stride
      || dst_gap != (guint64) dim->count * step.dst_stride
      || (more.count > 1
          && (more.src_stride != step.src_stride || more.dst_stride != step.dst_stride)))
    return FALSE;

  *dim = (PsCopyDim){ dim->count + more.count, step.src_stride, step.dst_stride };
  return TRUE;
}

static gboolean
join_in_row (PsCopy *a, const PsCopy *b)
{
  if (a->rows.count > 1 || b->rows.count > 1)
    return FALSE;

  if (a->columns.count == 1 && b->columns.count == 1 && a->src + a->run_bytes == b->src
      && a->dst_offset + a->run_bytes == b->dst_offset)
    {
      a->run_bytes += b->run_bytes;
      return TRUE;
    }

  return a->run_bytes == b->run_bytes && extend (a, &a->columns, b, b->columns, FALSE);
}

static gboolean
join_as_rows (PsCopy *a, const PsCopy *b)
{
  return a->outer.count == 0 && b->outer.count == 0 && a->run_bytes == b->run_bytes
         && memcmp (&a->columns, &b->columns, sizeof a->columns) == 0
         && extend (a, &a->rows, b, b->rows, TRUE);
}

/* Joins neighbours until no more will, and returns how many copies are left. */
static inline guint32
join_all (PsCopy *copies, guint32 n_copies, gboolean (*join) (PsCopy *a, const PsCopy *b))
{
  guint32 n_kept = 0;

  for (guint32 i = 0; i < n_copies; i++)
    {
      copies[n_kept++] = copies[i];
      while (n_kept > 1 && join (&copies[n_kept - 2], &copies[n_kept - 1]))
        n_kept--;
    }

  return n_kept;
}

PsRange
ps_copy_list_seal (PsCopyList *list)
{
  PsRange range = { list->n_sealed, list->copies->len - list->n_sealed };

  if (range.count > 1)
    {
      PsCopy *copies = &g_array_index (list->copies, PsCopy, range.first);

      range.count = join_all (copies, join_all (copies, range.count, join_in_row), join_as_rows);
      g_array_set_size (list->copies, range.first + range.count);
    }
  list->n_sealed = list->copies->len;

  return range;
}
