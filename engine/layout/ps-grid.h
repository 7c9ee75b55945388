/* Boxes that are a product of spans: one list of spans for each axis but the channel. Cells are
 * numbered row-major. */

#pragma once

#include "engine/layout/ps-index-map.h"

#define PS_N_GRID_AXES PS_INDEX_CHANNEL

typedef struct
{
  guint32 n_spans[PS_N_GRID_AXES];
  PsSpan *spans[PS_N_GRID_AXES]; /* none is empty */
} PsGrid;

typedef struct
{
  PsSpan spans[PS_N_GRID_AXES];
} PsCell;

/* Splits each size into that many even parts, which must not outnumber it. */
void ps_grid_init_even (PsGrid *grid, const PsIndex *sizes, const PsIndex *splits);
void ps_grid_init_copy (PsGrid *grid, const PsGrid *other);
void ps_grid_clear (PsGrid *grid);

guint32 ps_grid_count_cells (const PsGrid *grid);
void ps_grid_get_cell (const PsGrid *grid, guint32 index, PsCell *cell);

/* On an axis whose spans do not overlap: the first span that ends after `index`, or their number.
 */
guint32 ps_grid_find_span (const PsGrid *grid, PsIndexAxis axis, guint64 index);

/* Over the axes from `first` up to but without `end`. */
guint64 ps_cell_count (const PsCell *cell, PsIndexAxis first, PsIndexAxis end);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (PsGrid, ps_grid_clear)
