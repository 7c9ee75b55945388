/* What a chart draws on: a cairo context with a theme and a palette. A *dry* canvas
 * has no context, so the code that draws something also measures it. */

#pragma once

#include "app/charts/toolkit/ps-palette.h"

typedef struct
{
  cairo_t *cr; /* NULL if dry */
  PsChartTheme theme;
  PsPalette palette;
  double em;
  PsChartLabelFunc label_func;
  gpointer label_data;
} PsCanvas;

/* All zero is body text in ink, with its top left corner at the point given. */
typedef struct
{
  double scale; /* of the font; 0 is 1 */
  gboolean bold;
  PsColor color;
  double xalign; /* the fraction of the text that lies left of the point */
  double yalign;
  double max_width; /* 0 is any; longer text is ellipsized unless it wraps */
  gboolean wrap;
} PsTextStyle;

#define PS_SMALL_TEXT 0.85

/* Starts dry. */
void ps_canvas_init (PsCanvas *canvas, const PsChartTheme *theme);
PsCanvas ps_canvas_dry (const PsCanvas *canvas);

/* To the nearest pixel, unless the theme is for vectors. */
double ps_canvas_snap (const PsCanvas *canvas, double position);

/* Returns the box that the text takes. */
PsRect ps_canvas_text (PsCanvas *canvas, double x, double y, const char *text, PsTextStyle style);
PsRect ps_canvas_measure (const PsCanvas *canvas, const char *text, PsTextStyle style);
/* Small secondary text, wrapped to a width. Returns its height. */
double ps_canvas_note (PsCanvas *canvas, double x, double y, double width, const char *text);
/* Centres text in a cell of colour `ground`, or returns FALSE if it does not fit. */
gboolean ps_canvas_cell_text (PsCanvas *canvas, PsRect cell, const char *text, double scale,
                              PsColor ground);

/* Likewise for a tensor's value, with as many digits as fit. One that is not whole never looks it.
 */
void ps_canvas_cell_value (PsCanvas *canvas, PsRect cell, double value, PsColor ground);

/* These two are for a canvas that is not dry. The second adds to the context's path. */
void ps_canvas_set_color (PsCanvas *canvas, PsColor color);
void ps_canvas_trace (PsCanvas *canvas, PsRect rect);

void ps_canvas_fill (PsCanvas *canvas, PsRect rect, PsColor color);
void ps_canvas_fill_rounded (PsCanvas *canvas, PsRect rect, double radius, PsColor color);
/* Dark diagonal lines, for on top of a tint. */
void ps_canvas_hatch (PsCanvas *canvas, PsRect rect);
/* The line lies inside the rectangle. */
void ps_canvas_outline (PsCanvas *canvas, PsRect rect, double line_width, PsColor color);
/* An outline around the rectangle that shows on any colour. */
void ps_canvas_ring (PsCanvas *canvas, PsRect rect, double line_width, PsColor color);
/* Both are a hairline wide. */
void ps_canvas_hline (PsCanvas *canvas, double x0, double x1, double y, PsColor color);
void ps_canvas_vline (PsCanvas *canvas, double x, double y0, double y1, PsColor color);
void ps_canvas_dashed_line (PsCanvas *canvas, double x0, double y0, double x1, double y1,
                            PsColor color);
void ps_canvas_dot (PsCanvas *canvas, double x, double y, double radius, PsColor color);
/* Points right from (x0, y) to (x1, y). */
void ps_canvas_arrow (PsCanvas *canvas, double x0, double x1, double y, PsColor color);

void ps_canvas_push_clip (PsCanvas *canvas, PsRect rect);
void ps_canvas_pop_clip (PsCanvas *canvas);

static inline double
ps_canvas_hairline (const PsCanvas *canvas)
{
  return canvas->theme.vector ? canvas->em / 14 : MAX (1, (int) (canvas->em / 13));
}

static inline double
ps_rect_right (PsRect rect)
{
  return rect.x + rect.width;
}

static inline double
ps_rect_bottom (PsRect rect)
{
  return rect.y + rect.height;
}

/* A negative distance grows it. */
static inline PsRect
ps_rect_inset (PsRect rect, double by)
{
  return (PsRect){ rect.x + by, rect.y + by, rect.width - 2 * by, rect.height - 2 * by };
}

static inline gboolean
ps_rect_contains (PsRect rect, double x, double y)
{
  return x >= rect.x && x < ps_rect_right (rect) && y >= rect.y && y < ps_rect_bottom (rect);
}

static inline gboolean
ps_rect_encloses (PsRect outer, PsRect inner)
{
  return inner.x >= outer.x - 0.5 && ps_rect_right (inner) <= ps_rect_right (outer) + 0.5
         && inner.y >= outer.y - 0.5 && ps_rect_bottom (inner) <= ps_rect_bottom (outer) + 0.5;
}

/* Cuts `rect` down to `frame`; FALSE if nothing is left. */
static inline gboolean
ps_rect_clip (PsRect *rect, PsRect frame)
{
  double right = MIN (ps_rect_right (*rect), ps_rect_right (frame));
  double bottom = MIN (ps_rect_bottom (*rect), ps_rect_bottom (frame));

  rect->x = MAX (rect->x, frame.x);
  rect->y = MAX (rect->y, frame.y);
  rect->width = right - rect->x;
  rect->height = bottom - rect->y;

  return rect->width > 0 && rect->height > 0;
}
