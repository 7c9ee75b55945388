/* Blocks of a program, checked against the sizes of their buffers and reduced to the longest runs
 * of bytes that they allow. */

#pragma once

#include "engine/program/ps-program.h"

/* In bytes, which fit in 32 bits because of the limit on simulation memory. */
typedef struct
{
  guint32 count;
  guint32 src_stride;
  guint32 dst_stride;
} PsCopyDim;

/* Rows of columns of runs, repeated over any further dimensions. */
typedef struct
{
  const guint8 *src;
  guint32 dst_offset;
  guint32 run_bytes;
  PsCopyDim rows;
  PsCopyDim columns;
  PsRange outer; /* among the list's `outer_dims`, outermost first */
} PsCopy;

typedef struct
{
  GArray *copies;     /* of PsCopy */
  GArray *outer_dims; /* of PsCopyDim */
  guint32 n_sealed;
} PsCopyList;

PsCopyList *ps_copy_list_new (void);
void ps_copy_list_free (PsCopyList *list);
void ps_copy_list_clear (PsCopyList *list);

/* FALSE, adding nothing, if the block leaves a source or destination of that many elements. */
gboolean ps_copy_list_add (PsCopyList *list, const PsBlock *block, PsDType dtype, const guint8 *src,
                           guint64 src_elements, guint64 dst_elements);

/* Ends the copies into one destination, and returns them. Tiles' buffers lie side by side on the
 * host, so the many small blocks that tile boundaries cut a window into mostly join up again. */
PsRange ps_copy_list_seal (PsCopyList *list);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (PsCopyList, ps_copy_list_free)
