/* What the drawing and the input of a chart area share. */

#pragma once

#include "app/ui/widgets/ps-chart-area.h"

typedef struct
{
  int width; /* negative for none */
  int minimum;
  int natural;
} PsChartHeights;

struct _PsChartArea
{
  GtkWidget parent_instance;

  PsChart *chart;
  PsSelection selection;
  gboolean has_selection;
  PsChartItem hover;
  PsChartItem cursor; /* the keyboard's */

  GskRenderNode *base;
  int base_scale;
  guint draw_source;
  GskRenderNode *marks;
  gboolean has_marks; /* `marks` is current; it is NULL where there is nothing to mark */
  gboolean is_allocated;
  PsChartHeights heights; /* as last told to GTK */

  GtkWidget *readout; /* the keyboard's tooltip */
  graphene_point_t pointer;
  graphene_point_t dragged;
  gboolean is_panning;
  double pinch_scale;
};

/* Whether there is a chart that is laid out for the widget's size, laying it out if need be. */
gboolean ps_chart_area_ensure_allocated (PsChartArea *self);
/* Takes the result of a function that may have zoomed or panned the chart. */
void ps_chart_area_viewport_changed (PsChartArea *self, gboolean changed);

/* In ps-chart-area-input.c. */

void ps_chart_area_class_add_input (GtkWidgetClass *widget_class);
void ps_chart_area_add_input (PsChartArea *self);
/* Stops pointing at an item, and describes the whole chart to a screen reader again. */
void ps_chart_area_let_go (PsChartArea *self);
