/* Cuts a box of elements at the borders between a layout's pieces. */

#pragma once

#include "engine/layout/ps-layout.h"

/* What a cut has for its piece where it repeats a constant, and its source strides are 0. */
#define PS_PIECE_ZEROS PS_NONE      /* padding channels, and what no cell computed */
#define PS_PIECE_FILL (PS_NONE - 1) /* what a lens pads with */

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

static inline gboolean
ps_cut_is_constant (const PsCut *cut)
{
  return cut->piece >= PS_PIECE_FILL;
}

/* Constants lie on tile 0. */
static inline guint32
ps_cut_get_tile (const PsCut *cut, const PsPiece *pieces)
{
  return ps_cut_is_constant (cut) ? 0 : pieces[cut->piece].tile;
}

typedef void (*PsCutFunc) (const PsCut *cut, gpointer user_data);

/* `map` takes the box, which is used up, to the indices of a layout. Where cells overlap, their
 * spans must rise along each axis; any that holds an element may give it. */
void ps_cut_box (const PsLayout *layout, const PsIndexMap *map, PsBox *box, PsCutFunc func,
                 gpointer user_data);

/* The whole tensor, wanted in the host's order. */
void ps_cut_tensor (const PsLayout *layout, PsCutFunc func, gpointer user_data);
