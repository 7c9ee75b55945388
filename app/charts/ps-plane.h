/* A slice of a tensor as a grid of cells, with a heading and indices along two edges. A plane can
 * have far more elements than pixels, so it is drawn as *bands* of rows and columns: one for each
 * in view, or where they are too thin for that, one for every few. */

#pragma once

#include "app/charts/ps-slice.h"
#include "app/charts/toolkit/ps-canvas.h"

typedef struct
{
  guint64 index; /* the row or column that stands for the band */
  double start;
  double length;
} PsBand;

typedef struct
{
  guint64 size;
  guint64 pad_before; /* cells of padding, which are not elements */
  guint64 pad_after;
  double origin; /* where index 0 starts */
  double pitch;
  gboolean is_thinned;
  guint n_bands;
  PsBand *bands;
} PsPlaneAxis;

typedef struct
{
  PsSlice slice;
  guint n_field_dims;
  const char *name;
  char *subscript; /* "[0, 3, height ↓, width →]" */
  PsPlaneAxis rows;
  PsPlaneAxis columns;
  PsRect box;   /* with heading and indices */
  PsRect frame; /* of the cells */
} PsPlane;

void ps_plane_init (PsPlane *plane, const PsPlan *plan, const PsSlice *slice, PsTensorId tensor,
                    gboolean with_padding);
void ps_plane_clear (PsPlane *plane);

double ps_plane_measure_heading (const PsPlane *plane, const PsCanvas *canvas, double width);
/* Sets the box and the frame, top left in `room`. Cells are square unless the plane is a thin
 * strip. */
void ps_plane_fit (PsPlane *plane, const PsCanvas *canvas, PsRect room, double heading_height,
                   double max_pitch);
void ps_plane_shift (PsPlane *plane, double dx, double dy);
/* Lays all cells over `content`, and finds the bands that show in the frame. */
void ps_plane_view (PsPlane *plane, PsRect content);

void ps_plane_draw_labels (const PsPlane *plane, PsCanvas *canvas);

PsElement ps_plane_get_element (const PsPlane *plane, guint64 row, guint64 column);
PsRect ps_plane_get_cell (const PsPlane *plane, guint64 row, guint64 column);

/* The gap that parts cells, where they are large enough for one. */
double ps_plane_get_gap (const PsPlane *plane, const PsCanvas *canvas);

static inline PsRect
ps_plane_get_band_cell (const PsPlane *plane, guint row, guint column)
{
  const PsBand *across = &plane->columns.bands[column];
  const PsBand *down = &plane->rows.bands[row];

  return (PsRect){ across->start, down->start, across->length, down->length };
}

static inline guint64
ps_plane_axis_count_cells (const PsPlaneAxis *axis)
{
  return axis->pad_before + axis->size + axis->pad_after;
}
