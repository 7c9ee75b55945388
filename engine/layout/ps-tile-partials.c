#include "engine/layout/ps-tile-partials.h"

PsLayout *
ps_tile_partials_new (const PsLayout *linear, const PsShape *result)
{
  const guint64 width = linear->sizes.at[PS_INDEX_CHANNEL];
  const guint64 row_length = width * ps_shape_count_positions (&linear->tensor_shape);
  g_autofree PsSpan *rows = g_new (PsSpan, linear->n_parts);
  PsSpan whole = { 0, 1 };
  PsGrid grid;
  PsView view;

  for (guint32 part = 0; part < linear->n_parts; part++)
    {
      const guint64 begin = ps_layout_get_part_span (linear, part).begin;
      const guint64 end = begin + linear->pieces[part].n_elements;

      rows[part] = (PsSpan){ begin / row_length, ps_ceil_div (end, row_length) };
    }

  for (guint axis = 0; axis < PS_N_GRID_AXES; axis++)
    {
      grid.n_spans[axis] = axis == PS_INDEX_BATCH ? linear->n_parts : 1;
      grid.spans[axis] = axis == PS_INDEX_BATCH ? rows : &whole;
    }

  ps_view_init (&view, result);
  ps_view_move_outer (&view, PS_INDEX_CHANNEL, width, PS_INDEX_BATCH);

  PsLayout *layout = ps_layout_new_cells (result, &view, width, &grid);

  layout->has_tile_partials = TRUE;
  for (guint32 part = 0; part < linear->n_parts; part++)
    layout->pieces[part].tile = linear->pieces[part].tile;

  return layout;
}

guint64
ps_tile_partials_count_slots (const PsLayout *partials)
{
  const PsSpan *rows = partials->grid.spans[PS_INDEX_BATCH];
  guint64 most = MIN (partials->n_cells, 2);
  guint32 first = 0; /* the first cell that has the current cell's first row */

  for (guint32 cell = 0; cell < partials->n_cells; cell++)
    {
      while (rows[first].end <= rows[cell].begin)
        first++;
      most = MAX (most, cell - first + 1);
    }

  return most;
}

/* `cut` has the length and the offset that some channels of a row are wanted at in the first slot.
 */
static void
walk_slots (const PsLayout *partials, const PsIndex *index, const PsCell *cell, PsCut cut,
            PsCutFunc func, gpointer user_data)
{
  const PsSpan *rows = partials->grid.spans[PS_INDEX_BATCH];
  const PsSpan slots = cell->spans[PS_INDEX_BATCH];
  const guint64 row = index->at[PS_INDEX_BATCH];
  const guint32 first = ps_grid_find_span (&partials->grid, PS_INDEX_BATCH, row);
  const PsBlockDim channels = { cut.n_elements, 1, 1 };
  const PsBlockDim fill = { cut.n_elements, 0, 1 };

  for (guint64 slot = slots.begin; slot < slots.end; slot++)
    {
      const guint64 holder = first + slot;
      const gboolean is_held = holder < partials->n_cells && rows[holder].begin <= row;

      cut.piece = is_held ? (guint32) holder : PS_PIECE_FILL;
      cut.dims = is_held ? &channels : &fill;
      cut.src_offset = is_held ? (row - rows[holder].begin) * partials->sizes.at[PS_INDEX_CHANNEL]
                                     + index->at[PS_INDEX_CHANNEL]
                               : 0;
      func (&cut, user_data);
      cut.dst_offset += ps_span_length (cell->spans[PS_INDEX_FIELD]);
    }
}

void
ps_tile_partials_walk (const PsLayout *partials, const PsLayout *dst, guint32 piece, PsCutFunc func,
                       gpointer user_data)
{
  const guint64 width = partials->sizes.at[PS_INDEX_CHANNEL];
  const guint64 n_channels = partials->tensor_shape.channels;
  PsCell cell;

  ps_grid_get_cell (&dst->grid, piece, &cell);

  const PsSpan results = cell.spans[PS_INDEX_FIELD];

  for (guint64 at = results.begin, length; at < results.end; at += length)
    {
      PsIndex index = {
        { [PS_INDEX_BATCH] = at / n_channels, [PS_INDEX_CHANNEL] = at % n_channels }
      };

      length = MIN (width - at % width, results.end - at);
      ps_index_map_apply (&partials->map, &index);
      walk_slots (partials, &index, &cell,
                  (PsCut){ .n_dims = 1, .dst_offset = at - results.begin, .n_elements = length },
                  func, user_data);
    }
}

PsLayout *
ps_layout_new_slots (const PsShape *shape, guint32 n_slot_parts, const PsSpan *results,
                     guint32 n_result_parts)
{
  const guint64 n_slots = ps_shape_count_positions (shape);
  g_autofree PsSpan *slots = g_new (PsSpan, n_slot_parts);
  PsSpan whole = { 0, 1 };
  PsGrid grid;
  PsView view;

  for (guint32 part = 0; part < n_slot_parts; part++)
    slots[part] = ps_span_share (n_slots, n_slot_parts, part);
  for (guint axis = 0; axis < PS_N_GRID_AXES; axis++)
    {
      grid.n_spans[axis] = 1;
      grid.spans[axis] = &whole;
    }
  grid.n_spans[PS_INDEX_BATCH] = n_slot_parts;
  grid.spans[PS_INDEX_BATCH] = slots;
  grid.n_spans[PS_INDEX_FIELD] = n_result_parts;
  grid.spans[PS_INDEX_FIELD] = (PsSpan *) results;

  ps_view_init (&view, shape);
  ps_view_move_outer (&view, PS_INDEX_BATCH, 1, PS_INDEX_CHANNEL);
  for (guint d = shape->n_dims; d-- > 0;)
    ps_view_move_outer (&view, PS_INDEX_FIELD + d, 1, PS_INDEX_BATCH);
  ps_view_move_outer (&view, PS_INDEX_CHANNEL, 1, PS_INDEX_FIELD);

  PsLayout *layout = ps_layout_new_cells (shape, &view, 1, &grid);

  layout->slot_axes = 1U << PS_INDEX_BATCH;
  return layout;
}
