/* What is left when every tile has reduced the field of its own part of a linear layout.
 *
 * A row is one channel group of one batch item. A part holds a stretch of rows, of which the first
 * and the last may be incomplete, and leaves one partial result for each. So neighbouring tiles may
 * both have a row, and rows have different numbers of partials. */

#pragma once

#include "engine/layout/ps-cut.h"

/* A cell for each part of `linear`, on its tile: the part's rows of a tensor of shape `result`. */
PsLayout *ps_tile_partials_new (const PsLayout *linear, const PsShape *result);

/* The most partials that any row has. With several tiles it is at least 2, so that a reduction's
 * steps do not depend on whether the mapping happens to cut a row. */
guint64 ps_tile_partials_count_slots (const PsLayout *partials);

/* Cells in which partials are collected, not yet placed. Each position of `shape` is a slot for one
 * partial of every result. A cell is [some slots][some results], and results are in the order
 * [N][C]. */
PsLayout *ps_layout_new_slots (const PsShape *shape, guint32 n_slot_parts, const PsSpan *results,
                               guint32 n_result_parts);

/* The cuts that fill one of those cells. A row with fewer partials than slots has the fill in the
 * rest. */
void ps_tile_partials_walk (const PsLayout *partials, const PsLayout *dst, guint32 piece,
                            PsCutFunc func, gpointer user_data);
