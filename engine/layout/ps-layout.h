/* Where the elements of a variable live. A layout orders a view as [groups][N][field…][channels of
 * a group] and deals it out in pieces, each dense and on one tile: first the cells of a grid, then
 * the parts of a linear mapping, which hold whatever no cell does. Either may be absent. Variables
 * that are clones of each other share a layout.
 *
 * A layout can also be a lens on another: the same pieces, seen as a tensor that has been reshaped,
 * transposed or padded. A lens can be read from, but no variable is stored in one. */

#pragma once

#include "engine/layout/ps-grid.h"

typedef struct
{
  guint32 tile;
  guint64 n_elements;
  guint64 n_live; /* of a linear part, those that no cell holds */
} PsPiece;

typedef struct PsLens PsLens;

typedef struct PsLayout
{
  PsLens *lens; /* NULL for a stored layout. A lens has only its shape and its base's pieces. */
  PsShape tensor_shape;
  PsIndexMap map;     /* from the tensor's indices to ours */
  PsIndexMap inverse; /* and back */
  guint64 n_channels; /* of the view; the last group is padded beyond them */
  PsIndex sizes;
  PsIndex strides;
  guint n_axes; /* those of a grid that are longer than 1, innermost first: all that loops visit */
  PsIndexAxis axes[PS_N_GRID_AXES];

  PsGrid grid;
  guint32 n_cells;
  gboolean overlaps; /* the cells are copies, which may share elements */
  /* For partial results, a bit for each of our axes that counts those of one element. In the
   * tensor, the field does. */
  guint slot_axes;
  gboolean has_tile_partials; /* see ps-tile-partials.h */

  guint32 n_parts;
  guint64 grain;
  guint64 n_grains;

  guint32 n_pieces;
  PsPiece *pieces;
} PsLayout;

/* Poplar's linear mapping: even shares of grains, on fewer tiles if shares would be tiny. */
PsLayout *ps_layout_new_linear (const PsShape *shape, guint64 chans_per_group, PsDType dtype,
                                guint n_tiles);

/* A piece for each cell. Their tiles are set by ps_layout_place(). */
PsLayout *ps_layout_new_cells (const PsShape *shape, const PsView *view, guint64 chans_per_group,
                               const PsGrid *grid);
void ps_layout_place (PsLayout *layout, const guint32 *tiles);

/* Leaves what the cells do not cover where a linear mapping would have put it. */
void ps_layout_add_remainder (PsLayout *layout, PsDType dtype, guint n_tiles);

void ps_layout_free (PsLayout *layout);

static inline gboolean
ps_layout_has_padding (const PsLayout *layout)
{
  return layout->n_channels % layout->sizes.at[PS_INDEX_CHANNEL] != 0;
}

/* The addresses of a linear part, and the part that holds an address. */
static inline PsSpan
ps_layout_get_part_span (const PsLayout *layout, guint32 part)
{
  const PsSpan grains = ps_span_share (layout->n_grains, layout->n_parts, part);

  return (PsSpan){ grains.begin * layout->grain, grains.end * layout->grain };
}

static inline guint32
ps_layout_find_part (const PsLayout *layout, guint64 address)
{
  return (guint32) ps_span_share_of (layout->n_grains, layout->n_parts, address / layout->grain);
}

/* The first piece that holds an element, or PS_NONE. These three also see through a lens. */
guint32 ps_layout_locate (const PsLayout *layout, const PsElement *element, guint64 *offset);
gboolean ps_layout_piece_holds (const PsLayout *layout, guint32 piece, const PsElement *element,
                                guint64 *offset);
/* FALSE for a padding channel, and for a place in a linear part whose element a cell took. */
gboolean ps_layout_identify (const PsLayout *layout, guint32 piece, guint64 offset,
                             PsElement *element);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (PsLayout, ps_layout_free)
