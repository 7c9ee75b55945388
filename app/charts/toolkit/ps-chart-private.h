/* What a kind of chart implements. Its struct starts with a PsChart.
 *
 * Items are numbered from 0. A *sparse* chart places each as it draws, with ps_chart_place_item(),
 * and gets picking and keyboard movement from that. A *dense* one has too many, and answers from
 * its geometry through `locate`, `pick` and `move`. */

#pragma once

#include "app/charts/toolkit/ps-canvas.h"
#include "app/charts/toolkit/ps-chart-words.h"

typedef struct
{
  /* For the body, without title or margins. */
  void (*measure) (PsChart *chart, PsCanvas *canvas, double width, double *minimum,
                   double *natural);
  /* Draws into `chart->body`. */
  void (*draw) (PsChart *chart, PsCanvas *canvas);

  /* The rest may be NULL, `describe` only if there are no items. */
  void (*clear) (PsChart *chart);
  char *(*describe) (PsChart *chart, PsChartItem item);
  PsChartTarget (*get_target) (PsChart *chart, PsChartItem item);
  PsChartItem (*find_selected) (PsChart *chart, const PsSelection *selection);
  /* Without it, the selected item gets an outline. */
  void (*mark_selection) (PsChart *chart, PsCanvas *canvas, const PsSelection *selection);
  /* Without it, the hovered item gets a thin one. */
  void (*mark_hover) (PsChart *chart, PsCanvas *canvas, PsChartItem item, PsRect rect);

  /* Of dense charts. `layout` runs when the allocation or the viewport changes; a sparse chart
   * draws on a dry canvas instead. */
  void (*layout) (PsChart *chart, PsCanvas *canvas);
  /* Where an item is, in view or not. Returns the index of its frame. */
  guint (*locate) (PsChart *chart, PsChartItem item, PsRect *rect);
  /* For a point inside that frame. */
  PsChartItem (*pick) (PsChart *chart, guint frame, double x, double y);
  /* For the four arrows. */
  PsChartItem (*move) (PsChart *chart, PsChartItem item, PsChartMove move);
} PsChartClass;

#define PS_CHART_MAX_FRAMES 2

struct PsChart
{
  const PsChartClass *class;
  grefcount ref_count;
  PsPlan *plan; /* may be NULL */
  char *title;
  char *description;
  char *caption;
  guint64 n_items;

  PsCanvas canvas;
  PsRect bounds;
  PsRect body;
  GArray *item_rects; /* of a sparse chart */

  /* Of a dense chart. Its layout sets the frames, which all show the viewport, and how far each
   * axis magnifies. */
  gboolean can_zoom;
  PsRect viewport;
  guint n_frames;
  PsRect frames[PS_CHART_MAX_FRAMES];
  double max_zoom_x;
  double max_zoom_y;
};

/* Returns `size` zeroed bytes. `plan` may be NULL. The caller sets the title, the description and
 * the number of items. */
gpointer ps_chart_new (const PsChartClass *class, gsize size, const PsPlan *plan);

void ps_chart_place_item (PsChart *chart, PsChartItem item, PsRect rect);

/* Where all of a frame's content lies under the viewport. */
PsRect ps_chart_get_content (const PsChart *chart, guint frame);

/* For items that fill rows of `n_columns`, of which there are `n_items`. */
PsChartItem ps_chart_move_in_grid (PsChartItem item, PsChartMove move, guint64 n_columns,
                                   guint64 n_items);

/* For charts whose item is the number of a tile. */
PsChartTarget ps_chart_get_tile_target (PsChart *chart, PsChartItem item);
PsChartItem ps_chart_find_selected_tile (PsChart *chart, const PsSelection *selection);
