/* A picture of some data that can be drawn with cairo, pointed at and walked with the keyboard.
 * The window and the reports use the same charts; ps-charts.h has the constructors.
 *
 * Allocate a chart, then draw it. Its origin is (0, 0) in the units of the cairo context. What can
 * be pointed at is an *item*, named by a number that zooming and resizing do not change. A chart
 * is reference counted, and belongs to one thread at a time. */

#pragma once

#include "sim/trace/ps-selection.h"

#include <pango/pangocairo.h>

typedef struct PsChart PsChart;

typedef guint64 PsChartItem;
#define PS_CHART_NO_ITEM G_MAXUINT64

typedef struct
{
  double x;
  double y;
  double width;
  double height;
} PsRect;

typedef struct
{
  gboolean dark;
  gboolean high_contrast;
  gboolean opaque;  /* paints its background */
  gboolean titled;  /* draws its title and caption above itself */
  gboolean vector;  /* for PDF and SVG: draws shapes only, and does not round to pixels */
  double font_size; /* in the context's units; every distance scales with it */
  char font_family[64];
} PsChartTheme;

typedef enum
{
  PS_CHART_LEFT,
  PS_CHART_RIGHT,
  PS_CHART_UP,
  PS_CHART_DOWN,
  PS_CHART_FIRST,
  PS_CHART_LAST,
} PsChartMove;

typedef enum
{
  PS_CHART_TARGET_NONE,      /* has a tooltip and no more */
  PS_CHART_TARGET_TILE,      /* `tile` */
  PS_CHART_TARGET_ELEMENT,   /* `tensor` and `element` */
  PS_CHART_TARGET_WORKER,    /* `tile`, and the worker as `index` */
  PS_CHART_TARGET_PARTITION, /* `partition` */
  PS_CHART_TARGET_INDEX,     /* `index` in the chart's data: a sweep's point, or a layer */
} PsChartTargetKind;

/* What an item stands for. */
typedef struct
{
  PsChartTargetKind kind;
  guint32 tile;
  PsTensorId tensor;
  PsElement element;
  PsPartition partition;
  guint64 index;
} PsChartTarget;

/* Light, transparent, untitled, in 13-unit sans. */
PsChartTheme ps_chart_theme_default (void);

PsChart *ps_chart_ref (PsChart *chart);
void ps_chart_unref (PsChart *chart);

/* All text is plain and translated, never markup. The description says what the picture shows. */
const char *ps_chart_get_title (const PsChart *chart);
const char *ps_chart_get_description (const PsChart *chart);
/* A line under the title of a titled chart, such as the layer's name. */
void ps_chart_set_caption (PsChart *chart, const char *caption);

/* The height that suits a width, and the least at which it is still legible. Either may be NULL.
 * The allocation does not change. */
void ps_chart_measure (PsChart *chart, const PsChartTheme *theme, double width, double *minimum,
                       double *natural);

/* Lays the chart out. Everything below needs this first. */
void ps_chart_allocate (PsChart *chart, const PsChartTheme *theme, double width, double height);

/* The base picture, which changes only with the allocation and the viewport. */
void ps_chart_draw (PsChart *chart, cairo_t *cr);

/* Marks on top of the base picture. `selection`, which may be NULL, is one of the chart's plan.
 * `hover` is the item under the pointer or the keyboard's cursor, or PS_CHART_NO_ITEM. */
void ps_chart_draw_overlay (PsChart *chart, cairo_t *cr, const PsSelection *selection,
                            PsChartItem hover);

PsChartItem ps_chart_pick (PsChart *chart, double x, double y);
/* FALSE if the item is out of view. */
gboolean ps_chart_get_item_rect (PsChart *chart, PsChartItem item, PsRect *rect);
/* For a tooltip: one or more lines. */
char *ps_chart_describe_item (PsChart *chart, PsChartItem item);
PsChartTarget ps_chart_get_target (PsChart *chart, PsChartItem item);

/* Applies a tile, element or worker to a selection; FALSE for any other target. */
gboolean ps_chart_select (PsChart *chart, PsChartItem item, PsSelection *selection);
/* The item that a selection points at, or PS_CHART_NO_ITEM. */
PsChartItem ps_chart_find_selected (PsChart *chart, const PsSelection *selection);

/* The neighbour of an item, or the item itself at an edge. From PS_CHART_NO_ITEM, the first. */
PsChartItem ps_chart_move (PsChart *chart, PsChartItem item, PsChartMove move);

/* Calls `func` for each item in view, for tooltips in a document. A chart with more than
 * `max_items` calls it for none, and returns FALSE. */
typedef void (*PsChartRegionFunc) (const PsRect *rect, const char *tooltip, gpointer user_data);
gboolean ps_chart_foreach_region (PsChart *chart, guint max_items, PsChartRegionFunc func,
                                  gpointer user_data);

/* Calls `func` for each piece of text in the base picture, with the box that it takes. */
typedef void (*PsChartLabelFunc) (PangoLayout *layout, const PsRect *rect, gpointer user_data);
void ps_chart_foreach_label (PsChart *chart, PsChartLabelFunc func, gpointer user_data);

/* The viewport is the part of the unit square that is in view. Functions that return a boolean say
 * whether it changed, so that the base picture is stale. */
#define PS_CHART_WHOLE_VIEWPORT ((PsRect){ 0, 0, 1, 1 })
gboolean ps_chart_can_zoom (const PsChart *chart);
PsRect ps_chart_get_viewport (const PsChart *chart);
gboolean ps_chart_set_viewport (PsChart *chart, PsRect viewport);
/* A factor above 1 zooms in. The point (x, y) stays where it is. */
gboolean ps_chart_zoom (PsChart *chart, double factor, double x, double y);
/* The picture moves by (dx, dy), as if dragged. */
gboolean ps_chart_pan (PsChart *chart, double dx, double dy);
/* Pans as little as brings the item into view. */
gboolean ps_chart_reveal (PsChart *chart, PsChartItem item);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (PsChart, ps_chart_unref)
