/* Arranges tiles to fill a rectangle, and maps between tiles and points. */

#include "app/charts/ps-tile-grid.h"

#include "app/charts/toolkit/ps-chart-private.h"

#include <math.h>

#define MAX_PITCH_EM 5.5
#define MAX_LABELLED_IPUS 16

static void
size_grid (const PsCanvas *canvas, PsTileGrid *grid, double width, double height)
{
  double gutters = (grid->n_panel_columns - 1) * grid->gutter;
  double headings = grid->n_panel_rows * grid->heading;
  guint n_columns = grid->n_panel_columns * grid->n_columns;
  guint n_rows = grid->n_panel_rows * grid->n_rows;
  double pitch = MIN ((width - gutters) / n_columns, (height - headings) / n_rows);

  grid->pitch = CLAMP (pitch, 1e-3, MAX_PITCH_EM * canvas->em);
  /* Whole pixels keep every gap the same width. */
  if (!canvas->theme.vector && grid->pitch >= 4)
    grid->pitch = floor (grid->pitch);
  grid->bounds =
      (PsRect){ 0, 0, n_columns * grid->pitch + gutters, n_rows * grid->pitch + headings };
}

/* A little wider than tall, in full rows if the count allows: 46 for 1,472 tiles. */
static guint
usual_columns (guint n_tiles)
{
  double side = sqrt (n_tiles);

  for (guint n_columns = (guint) ceil (side); n_columns <= 1.5 * side; n_columns++)
    if (n_tiles % n_columns == 0)
      return n_columns;

  return (guint) ceil (side);
}

/* Full rows and panels that are not too oblong are worth slightly smaller tiles. The usual shape is
 * worth much smaller ones, so that tiles keep their places when the chart is resized. */
static double
score_grid (const PsTileGrid *grid, guint n_usual_columns)
{
  double familiarity = grid->n_ipus == 1 ? 1.8 : 1.35;
  double fullness = grid->n_columns == n_usual_columns           ? familiarity
                    : grid->tiles_per_ipu % grid->n_columns == 0 ? 1.15
                                                                 : 1;
  double oblong = fabs (log (grid->n_columns / (1.2 * grid->n_rows)));
  double empty_panels = grid->n_panel_columns * grid->n_panel_rows - grid->n_ipus;

  return grid->pitch * fullness / (1 + 0.08 * oblong + 0.02 * empty_panels);
}

PsTileGrid
ps_tile_grid_fit (const PsCanvas *canvas, guint n_ipus, guint tiles_per_ipu, double width,
                  double height)
{
  PsTileGrid grid = { n_ipus, tiles_per_ipu };
  PsTileGrid best = { 0 };
  guint usual = usual_columns (tiles_per_ipu);
  guint max_columns = MIN (tiles_per_ipu, 3 * (guint) ceil (sqrt (tiles_per_ipu)));
  guint max_panel_columns = MIN (n_ipus, 3 * (guint) ceil (sqrt (n_ipus)));

  if (n_ipus > MAX_LABELLED_IPUS)
    grid.heading = grid.gutter = MIN (width, height) / 8 / max_panel_columns;
  else if (n_ipus > 1)
    {
      grid.heading = ceil (1.5 * canvas->em);
      grid.gutter = ceil (0.7 * canvas->em);
    }

  for (grid.n_panel_columns = 1; grid.n_panel_columns <= max_panel_columns; grid.n_panel_columns++)
    for (grid.n_columns = 1; grid.n_columns <= max_columns; grid.n_columns++)
      {
        grid.n_panel_rows = ps_ceil_div (n_ipus, grid.n_panel_columns);
        grid.n_rows = ps_ceil_div (tiles_per_ipu, grid.n_columns);
        size_grid (canvas, &grid, width, height);
        if (best.n_columns == 0 || score_grid (&grid, usual) > score_grid (&best, usual))
          best = grid;
      }

  return best;
}

PsTileGrid
ps_tile_grid_place (const PsTileGrid *grid, PsRect bounds)
{
  PsTileGrid placed = *grid;
  double zoom = bounds.width / grid->bounds.width;

  placed.pitch *= zoom;
  placed.heading *= zoom;
  placed.gutter *= zoom;
  placed.bounds = bounds;

  return placed;
}

PsRect
ps_tile_grid_get_panel (const PsTileGrid *grid, guint ipu)
{
  double width = grid->n_columns * grid->pitch;
  double height = grid->n_rows * grid->pitch;
  guint row = ipu / grid->n_panel_columns;
  guint column = ipu % grid->n_panel_columns;

  return (PsRect){ grid->bounds.x + column * (width + grid->gutter),
                   grid->bounds.y + row * (height + grid->heading) + grid->heading, width, height };
}

PsRect
ps_tile_grid_get_tile (const PsTileGrid *grid, guint tile)
{
  PsRect panel = ps_tile_grid_get_panel (grid, tile / grid->tiles_per_ipu);
  guint row = tile % grid->tiles_per_ipu / grid->n_columns;
  guint column = tile % grid->tiles_per_ipu % grid->n_columns;

  return (PsRect){ panel.x + column * grid->pitch, panel.y + row * grid->pitch, grid->pitch,
                   grid->pitch };
}

PsChartItem
ps_tile_grid_pick (const PsTileGrid *grid, double x, double y)
{
  for (guint ipu = 0; ipu < grid->n_ipus; ipu++)
    {
      PsRect panel = ps_tile_grid_get_panel (grid, ipu);

      if (!ps_rect_contains (panel, x, y))
        continue;

      guint index = (guint) ((y - panel.y) / grid->pitch) * grid->n_columns
                    + (guint) ((x - panel.x) / grid->pitch);

      if (index < grid->tiles_per_ipu)
        return (PsChartItem) ipu * grid->tiles_per_ipu + index;
    }

  return PS_CHART_NO_ITEM;
}

PsChartItem
ps_tile_grid_move (const PsTileGrid *grid, PsChartItem tile, PsChartMove move)
{
  return ps_chart_move_in_grid (tile, move, grid->n_columns,
                                (guint64) grid->n_ipus * grid->tiles_per_ipu);
}
