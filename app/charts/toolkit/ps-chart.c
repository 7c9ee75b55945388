/* What all charts share: their title, their allocation, the overlay and the finding of items. */

#include "app/charts/toolkit/ps-chart-private.h"

#include <math.h>

PsChartTheme
ps_chart_theme_default (void)
{
  return (PsChartTheme){ .font_size = 13, .font_family = "Sans" };
}

gpointer
ps_chart_new (const PsChartClass *class, gsize size, const PsPlan *plan)
{
  PsChart *chart = g_malloc0 (size);

  chart->class = class;
  g_ref_count_init (&chart->ref_count);
  chart->plan = plan != NULL ? ps_plan_ref (plan) : NULL;
  chart->item_rects = g_array_new (FALSE, TRUE, sizeof (PsRect));
  chart->viewport = PS_CHART_WHOLE_VIEWPORT;
  chart->max_zoom_x = 1;
  chart->max_zoom_y = 1;

  return chart;
}

PsChart *
ps_chart_ref (PsChart *chart)
{
  g_ref_count_inc (&chart->ref_count);

  return chart;
}

void
ps_chart_unref (PsChart *chart)
{
  if (!g_ref_count_dec (&chart->ref_count))
    return;

  if (chart->class->clear != NULL)
    chart->class->clear (chart);
  g_clear_pointer (&chart->plan, ps_plan_unref);
  g_array_unref (chart->item_rects);
  g_free (chart->title);
  g_free (chart->description);
  g_free (chart->caption);
  g_free (chart);
}

const char *
ps_chart_get_title (const PsChart *chart)
{
  return chart->title;
}

const char *
ps_chart_get_description (const PsChart *chart)
{
  return chart->description;
}

void
ps_chart_set_caption (PsChart *chart, const char *caption)
{
  g_free (chart->caption);
  chart->caption = g_strdup (caption);
  if (chart->caption != NULL)
    g_strdelimit (chart->caption, "\n\r\t", ' ');
}

/* Even a bare chart keeps room for the outline of a selected item at its edge. */
static double
margin_for (const PsCanvas *canvas)
{
  return canvas->theme.titled ? ceil (canvas->em) : 3 * ps_canvas_hairline (canvas);
}

/* Returns where the body starts. */
static double
draw_heading (PsChart *chart, PsCanvas *canvas, double width)
{
  double margin = margin_for (canvas);
  double y = margin;

  if (!canvas->theme.titled)
    return y;

  PsTextStyle title = { 1.2, .bold = TRUE, .max_width = width - 2 * margin, .wrap = TRUE };
  PsTextStyle caption = { .color = canvas->palette.muted, .max_width = title.max_width };

  y += ps_canvas_text (canvas, margin, y, chart->title, title).height;
  if (chart->caption != NULL && *chart->caption != '\0')
    {
      y += 0.2 * canvas->em;
      y += ps_canvas_text (canvas, margin, y, chart->caption, caption).height;
    }

  return ceil (y + 0.9 * canvas->em);
}

void
ps_chart_measure (PsChart *chart, const PsChartTheme *theme, double width, double *minimum,
                  double *natural)
{
  PsCanvas canvas;
  double least;
  double best;

  ps_canvas_init (&canvas, theme);

  double margin = margin_for (&canvas);
  double around = draw_heading (chart, &canvas, width) + margin;

  chart->class->measure (chart, &canvas, MAX (width - 2 * margin, 1), &least, &best);

  if (minimum != NULL)
    *minimum = ceil (around + least);
  if (natural != NULL)
    *natural = ceil (around + MAX (least, best));
}

/* A picture with a title stands alone, with nothing to scroll, so its text shrinks to fit. */
static PsChartTheme
fit_theme (PsChart *chart, const PsChartTheme *theme, double width, double height)
{
  PsChartTheme fitted = *theme;

  for (guint i = 0; theme->titled && i < 12; i++)
    {
      double minimum;

      ps_chart_measure (chart, &fitted, width, &minimum, NULL);
      if (minimum <= height + 1)
        break;
      fitted.font_size *= 0.92;
    }

  return fitted;
}

void
ps_chart_allocate (PsChart *chart, const PsChartTheme *theme, double width, double height)
{
  PsCanvas *canvas = &chart->canvas;
  PsChartTheme fitted = fit_theme (chart, theme, width, height);

  ps_canvas_init (canvas, &fitted);

  double margin = margin_for (canvas);
  double top = draw_heading (chart, canvas, width);

  chart->bounds = (PsRect){ 0, 0, width, height };
  chart->body =
      (PsRect){ margin, top, MAX (width - 2 * margin, 1), MAX (height - top - margin, 1) };

  if (chart->class->layout != NULL)
    chart->class->layout (chart, canvas);
  else
    {
      g_array_set_size (chart->item_rects, 0);
      g_array_set_size (chart->item_rects, chart->n_items);
      chart->class->draw (chart, canvas);
    }
}

static gboolean
is_allocated (const PsChart *chart)
{
  return chart->body.width > 0;
}

static void
draw_on (PsChart *chart, PsCanvas canvas)
{
  g_return_if_fail (is_allocated (chart));

  ps_canvas_push_clip (&canvas, chart->bounds);
  if (canvas.theme.opaque)
    ps_canvas_fill (&canvas, chart->bounds, canvas.palette.background);
  draw_heading (chart, &canvas, chart->bounds.width);
  chart->class->draw (chart, &canvas);
  ps_canvas_pop_clip (&canvas);
}

void
ps_chart_draw (PsChart *chart, cairo_t *cr)
{
  PsCanvas canvas = chart->canvas;

  canvas.cr = cr;
  draw_on (chart, canvas);
}

void
ps_chart_foreach_label (PsChart *chart, PsChartLabelFunc func, gpointer user_data)
{
  PsCanvas canvas = chart->canvas;

  canvas.label_func = func;
  canvas.label_data = user_data;
  draw_on (chart, canvas);
}

void
ps_chart_draw_overlay (PsChart *chart, cairo_t *cr, const PsSelection *selection, PsChartItem hover)
{
  PsCanvas canvas = chart->canvas;
  double hairline = ps_canvas_hairline (&canvas);
  PsRect rect;

  canvas.cr = cr;
  ps_canvas_push_clip (&canvas, chart->bounds);

  if (selection != NULL && chart->class->mark_selection != NULL)
    chart->class->mark_selection (chart, &canvas, selection);
  else if (ps_chart_get_item_rect (chart, ps_chart_find_selected (chart, selection), &rect))
    ps_canvas_ring (&canvas, rect, 2 * hairline, canvas.palette.ink);

  if (ps_chart_get_item_rect (chart, hover, &rect))
    {
      if (chart->class->mark_hover != NULL)
        chart->class->mark_hover (chart, &canvas, hover, rect);
      else
        ps_canvas_ring (&canvas, rect, hairline, canvas.palette.ink);
    }

  ps_canvas_pop_clip (&canvas);
}

void
ps_chart_place_item (PsChart *chart, PsChartItem item, PsRect rect)
{
  g_array_index (chart->item_rects, PsRect, item) = rect;
}

PsChartItem
ps_chart_pick (PsChart *chart, double x, double y)
{
  for (guint i = 0; i < chart->n_frames; i++)
    if (ps_rect_contains (chart->frames[i], x, y))
      return chart->class->pick (chart, i, x, y);

  for (guint i = 0; i < chart->item_rects->len; i++)
    if (ps_rect_contains (g_array_index (chart->item_rects, PsRect, i), x, y))
      return i;

  return PS_CHART_NO_ITEM;
}

gboolean
ps_chart_get_item_rect (PsChart *chart, PsChartItem item, PsRect *rect)
{
  if (item >= chart->n_items || !is_allocated (chart))
    return FALSE;

  if (chart->class->locate != NULL)
    return ps_rect_clip (rect, chart->frames[chart->class->locate (chart, item, rect)]);

  *rect = g_array_index (chart->item_rects, PsRect, item);

  return ps_rect_clip (rect, chart->bounds);
}

char *
ps_chart_describe_item (PsChart *chart, PsChartItem item)
{
  return item < chart->n_items ? chart->class->describe (chart, item) : NULL;
}

PsChartTarget
ps_chart_get_target (PsChart *chart, PsChartItem item)
{
  if (item >= chart->n_items || chart->class->get_target == NULL)
    return (PsChartTarget){ PS_CHART_TARGET_NONE };

  return chart->class->get_target (chart, item);
}

gboolean
ps_chart_select (PsChart *chart, PsChartItem item, PsSelection *selection)
{
  PsChartTarget target = ps_chart_get_target (chart, item);

  switch (target.kind)
    {
    case PS_CHART_TARGET_TILE:
      ps_selection_select_tile (selection, target.tile);
      return TRUE;
    case PS_CHART_TARGET_WORKER:
      ps_selection_select_tile (selection, target.tile);
      ps_selection_select_worker (selection, target.index);
      return TRUE;
    case PS_CHART_TARGET_ELEMENT:
      ps_selection_select_element (selection, chart->plan, target.tensor, &target.element);
      return TRUE;
    default:
      return FALSE;
    }
}

PsChartItem
ps_chart_find_selected (PsChart *chart, const PsSelection *selection)
{
  if (selection == NULL || chart->class->find_selected == NULL)
    return PS_CHART_NO_ITEM;

  return chart->class->find_selected (chart, selection);
}

PsChartTarget
ps_chart_get_tile_target (PsChart *chart, PsChartItem item)
{
  gboolean exists = item < chart->plan->program.n_tiles;

  return (PsChartTarget){ exists ? PS_CHART_TARGET_TILE : PS_CHART_TARGET_NONE, .tile = item };
}

PsChartItem
ps_chart_find_selected_tile (PsChart *chart, const PsSelection *selection)
{
  return selection->tile < chart->n_items ? selection->tile : PS_CHART_NO_ITEM;
}

PsChartItem
ps_chart_move_in_grid (PsChartItem item, PsChartMove move, guint64 n_columns, guint64 n_items)
{
  guint64 distance = move == PS_CHART_LEFT || move == PS_CHART_RIGHT ? 1 : n_columns;

  if (move == PS_CHART_LEFT || move == PS_CHART_UP)
    return item >= distance ? item - distance : item;

  return item + distance < n_items ? item + distance : item;
}

/* The nearest item in a direction, preferring one in line with `item`. */
static PsChartItem
move_by_position (PsChart *chart, PsChartItem item, PsChartMove move)
{
  PsRect from = g_array_index (chart->item_rects, PsRect, item);
  gboolean sideways = move == PS_CHART_LEFT || move == PS_CHART_RIGHT;
  double sign = move == PS_CHART_LEFT || move == PS_CHART_UP ? -1 : 1;
  PsChartItem best = item;
  double best_distance = INFINITY;

  for (guint i = 0; i < chart->item_rects->len; i++)
    {
      PsRect to = g_array_index (chart->item_rects, PsRect, i);
      double dx = to.x + to.width / 2 - from.x - from.width / 2;
      double dy = to.y + to.height / 2 - from.y - from.height / 2;
      double along = sign * (sideways ? dx : dy);
      double distance = along + 4 * fabs (sideways ? dy : dx);

      if (to.width > 0 && along > 1e-3 && distance < best_distance)
        {
          best = i;
          best_distance = distance;
        }
    }

  return best;
}

PsChartItem
ps_chart_move (PsChart *chart, PsChartItem item, PsChartMove move)
{
  if (chart->n_items == 0)
    return PS_CHART_NO_ITEM;
  if (move == PS_CHART_LAST)
    return chart->n_items - 1;
  if (move == PS_CHART_FIRST || item >= chart->n_items)
    return 0;

  return chart->class->move != NULL ? chart->class->move (chart, item, move)
                                    : move_by_position (chart, item, move);
}

gboolean
ps_chart_foreach_region (PsChart *chart, guint max_items, PsChartRegionFunc func,
                         gpointer user_data)
{
  if (chart->n_items > max_items)
    return FALSE;

  for (PsChartItem item = 0; item < chart->n_items; item++)
    {
      PsRect rect;

      if (ps_chart_get_item_rect (chart, item, &rect))
        {
          g_autofree char *tooltip = ps_chart_describe_item (chart, item);

          func (&rect, tooltip, user_data);
        }
    }

  return TRUE;
}
