/* What the charts of tensors share: one or two planes above a legend, whose items are elements. */

#pragma once

#include "app/charts/ps-plane.h"
#include "app/charts/toolkit/ps-chart-private.h"

typedef struct PsTensorChart PsTensorChart;

struct PsTensorChart
{
  PsChart chart;
  PsPlane planes[PS_CHART_MAX_FRAMES];
  guint n_planes;
  double max_pitch_em;
  /* Returns its height. On a dry canvas, that is the most that it may need. */
  double (*draw_legend) (PsTensorChart *self, PsCanvas *canvas, PsRect place);
  PsRect legend;
};

void ps_tensor_chart_add_plane (PsTensorChart *self, const PsSlice *slice, PsTensorId tensor,
                                gboolean with_padding);

/* The planes' headings and indices, and the legend. */
void ps_tensor_chart_draw_labels (PsTensorChart *self, PsCanvas *canvas);
/* Outlines an element, or in a plane of another shape the elements that it is tied to. */
void ps_tensor_chart_mark_element (PsTensorChart *self, PsCanvas *canvas, PsTensorId tensor,
                                   const PsElement *element, double line_width, PsColor color);

/* For a PsChartClass. */
void ps_tensor_chart_measure (PsChart *chart, PsCanvas *canvas, double width, double *minimum,
                              double *natural);
void ps_tensor_chart_clear (PsChart *chart);
PsChartTarget ps_tensor_chart_get_target (PsChart *chart, PsChartItem item);
PsChartItem ps_tensor_chart_find_selected (PsChart *chart, const PsSelection *selection);
void ps_tensor_chart_mark_selection (PsChart *chart, PsCanvas *canvas,
                                     const PsSelection *selection);
void ps_tensor_chart_mark_hover (PsChart *chart, PsCanvas *canvas, PsChartItem item, PsRect rect);
void ps_tensor_chart_layout (PsChart *chart, PsCanvas *canvas);
guint ps_tensor_chart_locate (PsChart *chart, PsChartItem item, PsRect *rect);
PsChartItem ps_tensor_chart_pick (PsChart *chart, guint frame, double x, double y);
PsChartItem ps_tensor_chart_move (PsChart *chart, PsChartItem item, PsChartMove move);
