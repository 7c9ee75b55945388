/* What the pictures of a flow's scenes share. Each draws into a rectangle, and may be dry. */

#pragma once

#include "app/charts/flow/ps-flow-chart.h"
#include "app/charts/toolkit/ps-chart-private.h"
#include "app/charts/toolkit/ps-legend.h"

/* Where a sheet's cells are. */
typedef struct
{
  double x;
  double y;
  double across;
  double down;
} PsFlowGrid;

typedef struct
{
  PsChart chart;
  PsFlow *flow;
  const PsFlowScene *scene;
  const PsFlowFrame *frame;
  guint frame_index; /* in the scene */
  double phase;
  char *line;
  char *caption;
  gboolean shows_tiles;
  guint8 *tints; /* for each tile */

  /* As last drawn, for what moves. */
  PsFlowGrid sheet;
  PsFlowGrid cards[PS_FLOW_FEW_TILES];
  PsRect stage;
} PsFlowChart;

static inline PsRect
ps_flow_grid_get_cell (PsFlowGrid grid, const PsFlowSheet *sheet, guint index)
{
  const guint row = index / sheet->n_columns;

  return (PsRect){ grid.x + index % sheet->n_columns * grid.across, grid.y + row * grid.down,
                   grid.across, grid.down };
}

static inline gboolean
ps_flow_scene_has_transfers (const PsFlowScene *scene)
{
  return scene->kind == PS_FLOW_EXCHANGE || scene->kind == PS_FLOW_REARRANGE;
}

/* In ps-flow-sheets.c. */

PsColor ps_flow_tint (const PsPalette *palette, guint index);
PsColor ps_flow_mark_color (const PsPalette *palette, PsFlowMark mark);
/* With the value if there is one and it fits; the larger the cell, the larger its digits. */
void ps_flow_draw_cell (PsCanvas *canvas, PsRect cell, PsColor color, const float *value);
void ps_flow_draw_empty_cell (PsCanvas *canvas, PsRect cell);
/* Draws sheets from left to right at one scale, with `signs[i]` before sheet i + 1. */
void ps_flow_draw_sheets (PsFlowChart *self, PsCanvas *canvas, PsRect room,
                          const PsFlowSheetId *ids, const char *const *signs, guint n_sheets);
/* Whether what a tile supplies has reached the followed one by the end of the frame. */
gboolean ps_flow_chart_has_arrived (const PsFlowChart *self, guint32 source);
/* In ps-flow-chart.c. Cells are items unless tiles are. */
void ps_flow_chart_place_cell (PsFlowChart *self, PsFlowSheetId id, guint index, PsRect rect);

/* In ps-flow-tiles.c. */

/* Whether each tile is drawn large, with the cells that it holds. */
gboolean ps_flow_chart_has_cards (const PsFlowChart *self);
/* Returns the box that the tiles take. */
PsRect ps_flow_draw_tiles (PsFlowChart *self, PsCanvas *canvas, PsRect room);
void ps_flow_draw_travel (PsFlowChart *self, PsCanvas *canvas);
PsColor ps_flow_volume_color (const PsFlowChart *self, const PsPalette *palette, double share);

/* In ps-flow-diagrams.c. */

void ps_flow_draw_anatomy (PsFlowChart *self, PsCanvas *outer, PsRect room);
void ps_flow_draw_sync (PsFlowChart *self, PsCanvas *canvas, PsRect room);
void ps_flow_draw_crew (PsFlowChart *self, PsCanvas *canvas, PsRect room);
void ps_flow_draw_lanes (PsFlowChart *self, PsCanvas *canvas, PsRect room);
