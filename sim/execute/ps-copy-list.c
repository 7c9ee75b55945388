#include "sim/execute/ps-copy-list.h"

PsCopyList *
ps_copy_list_new (void)
{
  PsCopyList *list = g_new (PsCopyList, 1);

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
ps_copy_list_add (PsCopyList *list, const PsBlock *block, PsDType dtype, guint64 src_elements,
                  guint64 dst_elements)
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
    .src_buffer = block->src_buffer,
    .src_offset = block->src_offset * size,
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
