#include "engine/layout/ps-layout.h"

#include "engine/layout/ps-cut.h"
#include "engine/layout/ps-lens.h"

#define MIN_GRAINS_PER_TILE 16

static PsLayout *
layout_new (const PsShape *shape, const PsView *view, guint64 chans_per_group)
{
  PsLayout *layout = g_new0 (PsLayout, 1);

  layout->tensor_shape = *shape;
  layout->n_channels = view->shape.channels;
  layout->map = view->map;
  ps_index_map_append (&layout->map, (PsIndexMove){ PS_INDEX_MOVE_OUTER_TO_OUTER, PS_INDEX_CHANNEL,
                                                    PS_INDEX_GROUP, chans_per_group, 1 });
  ps_index_map_append_inverse (&layout->inverse, &layout->map);

  layout->sizes = ps_index_sizes_of (&view->shape);
  layout->sizes.at[PS_INDEX_GROUP] = ps_ceil_div (view->shape.channels, chans_per_group);
  layout->sizes.at[PS_INDEX_CHANNEL] = chans_per_group;

  guint64 stride = 1;

  for (guint axis = PS_N_INDEX_AXES; axis-- > 0;)
    {
      layout->strides.at[axis] = stride;
      stride *= layout->sizes.at[axis];
      if (axis < PS_N_GRID_AXES && layout->sizes.at[axis] > 1)
        layout->axes[layout->n_axes++] = axis;
    }

  return layout;
}

static void
add_linear_parts (PsLayout *layout, PsDType dtype, guint n_tiles)
{
  const guint64 n_elements = layout->sizes.at[PS_INDEX_GROUP] * layout->strides.at[PS_INDEX_GROUP];
  const guint64 n_grains = ps_ceil_div (n_elements, ps_dtype_grain (dtype));
  const guint64 most = MAX (ps_ceil_div (n_grains, n_tiles),
                            ps_ceil_div (n_grains, MAX (1, n_grains / MIN_GRAINS_PER_TILE)));

  layout->grain = ps_dtype_grain (dtype);
  layout->n_grains = n_grains;
  layout->n_parts = (guint32) ps_ceil_div (n_grains, most);
  layout->n_pieces = layout->n_cells + layout->n_parts;
  layout->pieces = g_renew (PsPiece, layout->pieces, layout->n_pieces);

  for (guint32 part = 0; part < layout->n_parts; part++)
    {
      const PsSpan span = ps_layout_get_part_span (layout, part);
      const guint64 length = MIN (span.end, n_elements) - span.begin;

      layout->pieces[layout->n_cells + part] = (PsPiece){ part, length, length };
    }
}

PsLayout *
ps_layout_new_linear (const PsShape *shape, guint64 chans_per_group, PsDType dtype, guint n_tiles)
{
  PsView view;

  ps_view_init (&view, shape);

  PsLayout *layout = layout_new (shape, &view, chans_per_group);

  add_linear_parts (layout, dtype, n_tiles);
  return layout;
}

PsLayout *
ps_layout_new_cells (const PsShape *shape, const PsView *view, guint64 chans_per_group,
                     const PsGrid *grid)
{
  PsLayout *layout = layout_new (shape, view, chans_per_group);

  ps_grid_init_copy (&layout->grid, grid);

  /* Copies of a single element also count towards a cell's number. */
  layout->n_axes = 0;
  for (guint axis = PS_N_GRID_AXES; axis-- > 0;)
    if (layout->sizes.at[axis] > 1 || grid->n_spans[axis] > 1)
      layout->axes[layout->n_axes++] = axis;

  layout->n_cells = layout->n_pieces = ps_grid_count_cells (grid);
  if (layout->n_cells == 0)
    return layout;

  /* Sizes are products, so each axis multiplies out those of the axes after it. */
  PsPiece *pieces = g_new0 (PsPiece, layout->n_cells);
  guint32 n_known = 1;

  pieces[0].n_elements = chans_per_group;
  for (guint axis = PS_N_GRID_AXES; axis-- > 0;)
    {
      for (guint32 span = grid->n_spans[axis]; span-- > 0;)
        {
          const PsSpan *spans = grid->spans[axis];
          PsPiece *row = &pieces[(gsize) span * n_known];

          if (span > 0 && spans[span].begin < spans[span - 1].end)
            layout->overlaps = TRUE;
          for (guint32 i = 0; i < n_known; i++)
            row[i].n_live = row[i].n_elements = pieces[i].n_elements * ps_span_length (spans[span]);
        }
      n_known *= grid->n_spans[axis];
    }

  layout->pieces = pieces;
  return layout;
}

void
ps_layout_place (PsLayout *layout, const guint32 *tiles)
{
  for (guint32 cell = 0; cell < layout->n_cells; cell++)
    layout->pieces[cell].tile = tiles[cell];
}

static void
count_live (const PsCut *cut, gpointer user_data)
{
  PsLayout *layout = user_data;

  if (cut->piece >= layout->n_cells)
    layout->pieces[cut->piece].n_live += cut->n_elements;
}

void
ps_layout_add_remainder (PsLayout *layout, PsDType dtype, guint n_tiles)
{
  PsBox box;

  add_linear_parts (layout, dtype, n_tiles);
  for (guint32 piece = layout->n_cells; piece < layout->n_pieces; piece++)
    layout->pieces[piece].n_live = 0;

  ps_box_init (&box);
  for (guint axis = 0; axis < PS_N_INDEX_AXES; axis++)
    ps_box_add_digit (&box, (PsDigit){ axis, layout->sizes.at[axis], 1, layout->strides.at[axis] });
  ps_cut_box (layout, &(PsIndexMap){ 0 }, &box, count_live, layout);
}

void
ps_layout_free (PsLayout *layout)
{
  ps_grid_clear (&layout->grid);
  if (layout->lens == NULL)
    g_free (layout->pieces);
  g_free (layout->lens);
  g_free (layout);
}

/* The stored layout, and an element's index in it. NULL for a constant. */
static const PsLayout *
resolve (const PsLayout *layout, const PsElement *element, PsIndex *index)
{
  *index = ps_index_from_element (element, layout->tensor_shape.n_dims);
  ps_index_map_apply (&layout->map, index);

  return ps_lens_resolve (layout, index);
}

static gboolean
cell_holds (const PsLayout *layout, guint32 piece, const PsIndex *index, guint64 *offset)
{
  PsCell cell;
  guint64 position = 0;

  ps_grid_get_cell (&layout->grid, piece, &cell);
  for (guint axis = 0; axis < PS_N_GRID_AXES; axis++)
    {
      const PsSpan span = cell.spans[axis];
      const guint64 at = layout->slot_axes & (1U << axis) ? span.begin : index->at[axis];

      if (at < span.begin || at >= span.end)
        return FALSE;
      position = position * ps_span_length (span) + at - span.begin;
    }

  if (offset != NULL)
    *offset = position * layout->sizes.at[PS_INDEX_CHANNEL] + index->at[PS_INDEX_CHANNEL];
  return TRUE;
}

static guint32
find_cell (const PsLayout *layout, const PsIndex *index)
{
  guint32 piece = 0;

  if (layout->n_cells == 0)
    return PS_NONE;

  for (guint axis = 0; axis < PS_N_GRID_AXES; axis++)
    {
      const guint32 n_spans = layout->grid.n_spans[axis];
      const PsSpan *spans = layout->grid.spans[axis];
      const guint64 at = index->at[axis];
      guint32 span = layout->overlaps ? 0 : ps_grid_find_span (&layout->grid, axis, at);

      while (layout->overlaps && span < n_spans
             && (at < spans[span].begin || at >= spans[span].end))
        span++;
      if (span == n_spans || at < spans[span].begin)
        return PS_NONE;
      piece = piece * n_spans + span;
    }

  return piece;
}

guint32
ps_layout_locate (const PsLayout *layout, const PsElement *element, guint64 *offset)
{
  PsIndex index;

  layout = resolve (layout, element, &index);
  if (layout == NULL)
    return PS_NONE;

  const guint32 cell = find_cell (layout, &index);
  guint64 address = 0;

  if (cell != PS_NONE && cell_holds (layout, cell, &index, offset))
    return cell;
  if (layout->n_parts == 0)
    return PS_NONE;

  for (guint axis = 0; axis < PS_N_INDEX_AXES; axis++)
    address += index.at[axis] * layout->strides.at[axis];

  const guint32 part = ps_layout_find_part (layout, address);

  if (offset != NULL)
    *offset = address - ps_layout_get_part_span (layout, part).begin;
  return layout->n_cells + part;
}

gboolean
ps_layout_piece_holds (const PsLayout *layout, guint32 piece, const PsElement *element,
                       guint64 *offset)
{
  PsIndex index;
  const PsLayout *stored = resolve (layout, element, &index);

  if (stored == NULL || piece >= stored->n_cells)
    return ps_layout_locate (layout, element, offset) == piece;

  return cell_holds (stored, piece, &index, offset);
}

gboolean
ps_layout_identify (const PsLayout *layout, guint32 piece, guint64 offset, PsElement *element)
{
  const guint64 chans_per_group = layout->sizes.at[PS_INDEX_CHANNEL];
  PsIndex index;
  PsCell cell;

  if (layout->lens != NULL)
    return ps_layout_identify (layout->lens->base, piece, offset, element)
           && ps_lens_show (layout, element);
  if (offset >= layout->pieces[piece].n_elements)
    return FALSE;

  if (piece < layout->n_cells)
    ps_grid_get_cell (&layout->grid, piece, &cell);
  else
    {
      offset += ps_layout_get_part_span (layout, piece - layout->n_cells).begin;
      for (guint axis = 0; axis < PS_N_GRID_AXES; axis++)
        cell.spans[axis] = (PsSpan){ 0, layout->sizes.at[axis] };
    }

  index.at[PS_INDEX_CHANNEL] = offset % chans_per_group;
  offset /= chans_per_group;
  for (guint axis = PS_N_GRID_AXES; axis-- > 0;)
    {
      index.at[axis] = cell.spans[axis].begin + offset % ps_span_length (cell.spans[axis]);
      offset /= ps_span_length (cell.spans[axis]);
    }

  if (index.at[PS_INDEX_GROUP] * chans_per_group + index.at[PS_INDEX_CHANNEL] >= layout->n_channels
      || (piece >= layout->n_cells && find_cell (layout, &index) != PS_NONE))
    return FALSE;

  ps_index_map_apply (&layout->inverse, &index);
  for (guint d = 0; layout->slot_axes != 0 && d < PS_MAX_DIMS; d++)
    index.at[PS_INDEX_FIELD + d] = 0;

  *element = ps_index_to_element (&index);
  return TRUE;
}
