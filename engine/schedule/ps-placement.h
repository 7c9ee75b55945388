/* Which tile each slice runs on. Both functions return a tile for each cell of the tiling. */

#pragma once

#include "engine/layout/ps-traffic.h"
#include "engine/schedule/ps-tiling.h"

/* Slices take tiles in order. */
guint32 *ps_placement_new_linear (const PsTiling *tiling);

/* Each slice takes the free tile that already holds most of what it reads. `traffic` fills the
 * slices' input windows. */
guint32 *ps_placement_new_introspective (const PsTiling *tiling, const PsTraffic *traffic,
                                         guint n_tiles);
