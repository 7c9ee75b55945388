/* A partition, applied: the slices that it cuts a stage's output into, the windows of their taps,
 * and their vertex states. All of that is a product over the axes, so it is worked out once for
 * each part of an axis and not for each tile. The slices that have taps are the cells of three
 * grids. */

#pragma once

#include "engine/layout/ps-grid.h"
#include "engine/program/ps-vertex-state.h"

#include <gio/gio.h>

/* Summed over dimensions: the kernel size times the number of differently shaped slices. */
#define PS_MAX_KERNEL_STEPS (1 << 23)

typedef struct
{
  guint32 n_parts[PS_N_GRID_AXES];
  guint32 *span_of_part[PS_N_GRID_AXES]; /* PS_NONE for a part without taps */

  PsGrid slices;
  PsGrid outputs;
  PsGrid inputs;
  guint32 n_cells;

  GPtrArray *states; /* of PsSliceState */
  guint32 *state_of_cell;
} PsTiling;

/* `divisors` is NULL for a stage that does not divide.
 *
 * The windows of fused stages must meet, so there every slice is a cell, with or without taps, and
 * is its own output window. Its input window has all that lies under its kernels, or one element
 * if nothing does. Such slices may overlap. */
PsTiling *ps_tiling_new (const PsConvParams *params, guint64 chans_per_group, const PsGrid *slices,
                         gboolean is_fused, const PsDivisors *divisors, GCancellable *cancellable,
                         GError **error);

/* The even slices that a partition cuts a stage's output into. */
void ps_tiling_init_slices (PsGrid *slices, const PsConvParams *params,
                            const PsPartition *partition);

void ps_tiling_free (PsTiling *tiling);

/* The output positions of one batch item and channel that lie in some vertex's window. */
guint64 ps_tiling_count_covered (const PsTiling *tiling);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (PsTiling, ps_tiling_free)
