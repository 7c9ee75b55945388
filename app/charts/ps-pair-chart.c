/* The items are the first chart's, and then the second's. */

#include "app/charts/ps-pair-chart.h"

#include "app/charts/toolkit/ps-chart-private.h"

#include <math.h>

typedef struct
{
  PsChart chart;
  PsChart *halves[2];
} PairChart;

static PsChartTheme
get_half_theme (PsChart *chart, const PsCanvas *canvas)
{
  PsChartTheme theme = canvas->theme;

  theme.titled = ((PairChart *) chart)->halves[0]->caption != NULL;
  theme.opaque = FALSE;

  return theme;
}

static double
get_half_width (const PsCanvas *canvas, double width)
{
  return MAX (floor ((width - canvas->em) / 2), 1);
}

static void
pair_measure (PsChart *chart, PsCanvas *canvas, double width, double *minimum, double *natural)
{
  const PsChartTheme theme = get_half_theme (chart, canvas);

  *minimum = *natural = 0;
  for (guint i = 0; i < 2; i++)
    {
      double least;
      double best;

      ps_chart_measure (((PairChart *) chart)->halves[i], &theme, get_half_width (canvas, width),
                        &least, &best);
      *minimum = MAX (*minimum, least);
      *natural = MAX (*natural, best);
    }
}

static void
pair_layout (PsChart *chart, PsCanvas *canvas)
{
  const PsChartTheme theme = get_half_theme (chart, canvas);
  const PsRect body = chart->body;
  const double width = get_half_width (canvas, body.width);

  chart->n_frames = 2;
  for (guint i = 0; i < 2; i++)
    {
      chart->frames[i] =
          (PsRect){ body.x + i * floor (body.width - width), body.y, width, body.height };
      ps_chart_allocate (((PairChart *) chart)->halves[i], &theme, width, body.height);
    }
}

/* The base picture, or with a selection the marks on top of it. */
static void
draw_halves (PsChart *chart, PsCanvas *canvas, const PsSelection *selection)
{
  for (guint i = 0; canvas->cr != NULL && i < 2; i++)
    {
      PsChart *half = ((PairChart *) chart)->halves[i];

      cairo_save (canvas->cr);
      cairo_translate (canvas->cr, chart->frames[i].x, chart->frames[i].y);
      if (selection == NULL)
        ps_chart_draw (half, canvas->cr);
      else if (half->plan == chart->plan)
        ps_chart_draw_overlay (half, canvas->cr, selection, PS_CHART_NO_ITEM);
      cairo_restore (canvas->cr);
    }
}

static void
pair_draw (PsChart *chart, PsCanvas *canvas)
{
  draw_halves (chart, canvas, NULL);
}

/* Returns the index of the half, and makes the item one of its own. */
static guint
split_item (PsChart *chart, PsChartItem *item)
{
  const guint64 n_first = ((PairChart *) chart)->halves[0]->n_items;
  const guint index = *item >= n_first;

  *item -= index * n_first;

  return index;
}

static PsChartItem
join_item (PsChart *chart, guint index, PsChartItem item)
{
  return item == PS_CHART_NO_ITEM ? item : item + index * ((PairChart *) chart)->halves[0]->n_items;
}

static char *
pair_describe (PsChart *chart, PsChartItem item)
{
  PsChart *half = ((PairChart *) chart)->halves[split_item (chart, &item)];

  return ps_chart_describe_item (half, item);
}

static PsChartTarget
pair_get_target (PsChart *chart, PsChartItem item)
{
  PsChart *half = ((PairChart *) chart)->halves[split_item (chart, &item)];

  return ps_chart_get_target (half, half->plan == chart->plan ? item : PS_CHART_NO_ITEM);
}

static guint
pair_locate (PsChart *chart, PsChartItem item, PsRect *rect)
{
  const guint index = split_item (chart, &item);

  if (!ps_chart_get_item_rect (((PairChart *) chart)->halves[index], item, rect))
    *rect = (PsRect){ 0 };
  rect->x += chart->frames[index].x;
  rect->y += chart->frames[index].y;

  return index;
}

static PsChartItem
pair_pick (PsChart *chart, guint frame, double x, double y)
{
  return join_item (chart, frame,
                    ps_chart_pick (((PairChart *) chart)->halves[frame], x - chart->frames[frame].x,
                                   y - chart->frames[frame].y));
}

static PsChartItem
pair_move (PsChart *chart, PsChartItem item, PsChartMove move)
{
  const guint index = split_item (chart, &item);

  return join_item (chart, index, ps_chart_move (((PairChart *) chart)->halves[index], item, move));
}

static void
pair_clear (PsChart *chart)
{
  for (guint i = 0; i < 2; i++)
    ps_chart_unref (((PairChart *) chart)->halves[i]);
}

PsChart *
ps_pair_chart_new (PsChart *first, PsChart *second, const char *title)
{
  static const PsChartClass class = {
    .measure = pair_measure,
    .draw = pair_draw,
    .clear = pair_clear,
    .describe = pair_describe,
    .get_target = pair_get_target,
    .mark_selection = draw_halves,
    .layout = pair_layout,
    .locate = pair_locate,
    .pick = pair_pick,
    .move = pair_move,
  };
  PairChart *self = ps_chart_new (&class, sizeof (PairChart), second->plan);

  self->halves[0] = first;
  self->halves[1] = second;
  self->chart.n_items = first->n_items + second->n_items;
  self->chart.title = g_strdup (title);
  self->chart.description = g_strjoin (" ", first->description, second->description, NULL);

  return &self->chart;
}
