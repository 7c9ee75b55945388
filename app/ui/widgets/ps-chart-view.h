/* A chart under its title, with buttons that zoom and maximise it and a menu that copies and saves
 * it. Maximised, it fills the window's AdwBin named "chart-stage". It shows the session's
 * selection, and a click on a tile, an element or a worker changes that.
 *
 * Signal: "picked" (const PsChartTarget *), for a click or Enter on a partition or an index. */

#pragma once

#include "app/ui/widgets/ps-chart-area.h"
#include "app/ui/widgets/ps-view.h"

#define PS_TYPE_CHART_VIEW (ps_chart_view_get_type ())
G_DECLARE_FINAL_TYPE (PsChartView, ps_chart_view, PS, CHART_VIEW, PsView)

/* Takes the chart, and hides the view if it is NULL. */
void ps_chart_view_take_chart (PsChartView *self, PsChart *chart);

/* The same for a map of another plan's tiles, which shares only the selected tile. `title` says
 * which plan it is. */
void ps_chart_view_take_map (PsChartView *self, PsChart *chart, const char *title);

/* In place of the chart's own, until the next chart. */
void ps_chart_view_set_title (PsChartView *self, const char *title);

/* As SVG or PNG, by the ending; a dialog says why not. A NULL path does nothing. */
void ps_chart_view_save (PsChartView *self, const char *path);

PsChartArea *ps_chart_view_get_area (PsChartView *self);
