/* Shows any chart, and lets the pointer and the keyboard at its items.
 *
 * Signals: "activated" (guint64 item), for a click, for Enter, and for an arrow key that reaches
 * something selectable; "zoomed", when the viewport changes. */

#pragma once

#include "app/charts/toolkit/ps-chart.h"

#include <gtk/gtk.h>

#define PS_TYPE_CHART_AREA (ps_chart_area_get_type ())
G_DECLARE_FINAL_TYPE (PsChartArea, ps_chart_area, PS, CHART_AREA, GtkWidget)

/* `chart` may be NULL. It takes over the viewport of the one before. */
void ps_chart_area_set_chart (PsChartArea *self, PsChart *chart);
PsChart *ps_chart_area_get_chart (PsChartArea *self);

void ps_chart_area_set_selection (PsChartArea *self, const PsSelection *selection);
/* For a chart whose overlay has changed by itself, as when something moves. */
void ps_chart_area_redraw_marks (PsChartArea *self);

/* About the keyboard's item if it is in view, or else the centre. */
void ps_chart_area_zoom (PsChartArea *self, double factor);
void ps_chart_area_reset_zoom (PsChartArea *self);
gboolean ps_chart_area_is_zoomed (PsChartArea *self);

/* What the pointer does as it moves. */
void ps_chart_area_point_at (PsChartArea *self, double x, double y);

/* The colours and font of the widget. */
PsChartTheme ps_chart_area_get_theme (PsChartArea *self);

/* Call after allocating the chart for another purpose. */
void ps_chart_area_restore (PsChartArea *self);
