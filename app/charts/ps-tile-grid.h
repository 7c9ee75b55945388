/* Where tiles go on a map: rows of squares in logical order, in a panel for each IPU. */

#pragma once

#include "app/charts/toolkit/ps-canvas.h"

typedef struct
{
  guint n_ipus;
  guint tiles_per_ipu;
  guint n_columns; /* of one panel, as are the rows */
  guint n_rows;
  guint n_panel_columns;
  guint n_panel_rows;
  double pitch;   /* from one tile to the next */
  double heading; /* above each panel; 0 for a single IPU */
  double gutter;  /* between panels */
  PsRect bounds;
} PsTileGrid;

/* The arrangement with the largest tiles that fits, at the origin. */
PsTileGrid ps_tile_grid_fit (const PsCanvas *canvas, guint n_ipus, guint tiles_per_ipu,
                             double width, double height);
/* The same arrangement, magnified to the width of `bounds`. */
PsTileGrid ps_tile_grid_place (const PsTileGrid *grid, PsRect bounds);

PsRect ps_tile_grid_get_panel (const PsTileGrid *grid, guint ipu);
PsRect ps_tile_grid_get_tile (const PsTileGrid *grid, guint tile);
PsChartItem ps_tile_grid_pick (const PsTileGrid *grid, double x, double y);
PsChartItem ps_tile_grid_move (const PsTileGrid *grid, PsChartItem tile, PsChartMove move);
