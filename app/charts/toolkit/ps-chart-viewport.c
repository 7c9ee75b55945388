/* Zooming and panning. The viewport is a part of the unit square, so it outlives a resize and can
 * be handed from one chart to the next. */

#include "app/charts/toolkit/ps-chart-private.h"

PsRect
ps_chart_get_content (const PsChart *chart, guint frame)
{
  PsRect view = chart->viewport;
  double width = chart->frames[frame].width / view.width;
  double height = chart->frames[frame].height / view.height;

  return (PsRect){ chart->frames[frame].x - view.x * width,
                   chart->frames[frame].y - view.y * height, width, height };
}

gboolean
ps_chart_can_zoom (const PsChart *chart)
{
  return chart->can_zoom;
}

PsRect
ps_chart_get_viewport (const PsChart *chart)
{
  return chart->viewport;
}

static PsRect
limit_size (const PsChart *chart, PsRect view)
{
  view.width = CLAMP (view.width, 1 / MAX (chart->max_zoom_x, 1), 1);
  view.height = CLAMP (view.height, 1 / MAX (chart->max_zoom_y, 1), 1);

  return view;
}

gboolean
ps_chart_set_viewport (PsChart *chart, PsRect viewport)
{
  PsRect old = chart->viewport;
  PsRect view = limit_size (chart, viewport);

  view.x = CLAMP (view.x, 0, 1 - view.width);
  view.y = CLAMP (view.y, 0, 1 - view.height);
  if (!chart->can_zoom
      || (view.x == old.x && view.y == old.y && view.width == old.width
          && view.height == old.height))
    return FALSE;

  chart->viewport = view;
  chart->class->layout (chart, &chart->canvas);

  return TRUE;
}

gboolean
ps_chart_zoom (PsChart *chart, double factor, double x, double y)
{
  if (!chart->can_zoom || chart->n_frames == 0)
    return FALSE;

  PsRect frame = chart->frames[0];

  for (guint i = 1; i < chart->n_frames; i++)
    if (ps_rect_contains (chart->frames[i], x, y))
      frame = chart->frames[i];

  PsRect old = chart->viewport;
  PsRect view = limit_size (chart, (PsRect){ 0, 0, old.width / factor, old.height / factor });

  view.x = old.x + (old.width - view.width) * CLAMP ((x - frame.x) / frame.width, 0, 1);
  view.y = old.y + (old.height - view.height) * CLAMP ((y - frame.y) / frame.height, 0, 1);

  return ps_chart_set_viewport (chart, view);
}

static gboolean
pan_frame (PsChart *chart, guint frame, double dx, double dy)
{
  PsRect content = ps_chart_get_content (chart, frame);
  PsRect view = chart->viewport;

  view.x -= dx / content.width;
  view.y -= dy / content.height;

  return ps_chart_set_viewport (chart, view);
}

gboolean
ps_chart_pan (PsChart *chart, double dx, double dy)
{
  return chart->can_zoom && chart->n_frames > 0 && pan_frame (chart, 0, dx, dy);
}

/* How far a span must move to lie within a frame; 0 if it covers the frame. */
static double
distance_into (double start, double length, double frame_start, double frame_length)
{
  double before = frame_start - start;
  double beyond = start + length - frame_start - frame_length;

  if ((before > 0) == (beyond > 0))
    return 0;

  return before > 0 ? before : -beyond;
}

gboolean
ps_chart_reveal (PsChart *chart, PsChartItem item)
{
  if (!chart->can_zoom || chart->n_frames == 0 || item >= chart->n_items)
    return FALSE;

  PsRect rect;
  guint index = chart->class->locate (chart, item, &rect);
  PsRect frame = chart->frames[index];

  return pan_frame (chart, index, distance_into (rect.x, rect.width, frame.x, frame.width),
                    distance_into (rect.y, rect.height, frame.y, frame.height));
}
