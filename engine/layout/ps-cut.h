/* Cuts a box of elements at the borders between a layout's pieces. */

#pragma once

#include "engine/layout/ps-layout.h"

/* A strided block within one piece. Dimensions run from outermost to innermost in the piece, and
 * there is at least one. */
typedef struct
{
  guint32 piece;
  guint n_dims;
  guint64 src_offset;
  guint64 dst_offset;
  const PsBlockDim *dims;
  guint64 n_elements;
} PsCut;

typedef void (*PsCutFunc) (const PsCut *cut, gpointer user_data);

/* `map` takes the box, which is used up, to the indices of a layout whose cells do not overlap. */
void ps_cut_box (const PsLayout *layout, const PsIndexMap *map, PsBox *box, PsCutFunc func,
                 gpointer user_data);

/* The whole tensor, wanted in the host's order. */
void ps_cut_tensor (const PsLayout *layout, PsCutFunc func, gpointer user_data);
