/* Labels stand left of their bars and figures right of them. Where that leaves the bars too little
 * room, both move to a line above. */

#include "app/charts/toolkit/ps-bars.h"

#include "app/charts/toolkit/ps-legend.h"

#include <math.h>

typedef struct
{
  gboolean is_stacked;
  double label_width;
  double figure_width;
  double line_height;
  double least_row;
  double best_row;
  double footer;
} Columns;

static PsBar *
row_at (const PsBars *self, guint index)
{
  return &g_array_index (self->rows, PsBar, index);
}

static double
draw_footer (const PsBars *self, PsCanvas *canvas, double x, double y, double width)
{
  PsLegendKey keys[PS_N_HUES];
  guint n_keys = 0;
  guint seen = 0;
  double height = 0.3 * canvas->em;

  for (guint r = 0; r < self->rows->len; r++)
    for (guint s = 0; s < row_at (self, r)->n_segments; s++)
      {
        PsHue hue = row_at (self, r)->segments[s].hue;

        if (self->keys[hue] != NULL && !(seen & 1U << hue))
          keys[n_keys++] = (PsLegendKey){ self->keys[hue], canvas->palette.hues[hue] };
        seen |= 1U << hue;
      }

  height += ps_legend_draw_keys (canvas, x, y + height, width, keys, n_keys);
  if (self->note != NULL)
    {
      height += 0.25 * canvas->em;
      height += ps_canvas_note (canvas, x, y + height, width, self->note);
    }

  return ceil (height);
}

/* Returns the height of the label, which wraps only above its bar. */
static double
draw_row_text (const PsBars *self, PsCanvas *canvas, const PsBar *row, const Columns *columns,
               PsRect line)
{
  double y = columns->is_stacked ? line.y + columns->line_height : line.y + line.height / 2;
  PsTextStyle style = { .bold = row->bold, .xalign = 1, .yalign = columns->is_stacked ? 1 : 0.5 };

  style.color = row->n_segments > 0 || row->bold ? canvas->palette.ink : canvas->palette.muted;

  PsRect figure = ps_canvas_text (canvas, ps_rect_right (line), y, row->figure, style);

  style.xalign = 0;
  style.max_width =
      (columns->is_stacked ? figure.x - line.x : columns->label_width) - 0.5 * canvas->em;
  style.wrap = columns->is_stacked && !self->has_names;

  return ps_canvas_text (canvas, line.x, y, row->label, style).height;
}

static Columns
measure_columns (const PsBars *self, const PsCanvas *canvas, double width)
{
  PsCanvas dry = ps_canvas_dry (canvas);
  double em = canvas->em;
  Columns columns = { .footer = draw_footer (self, &dry, 0, 0, width) + ps_ruler_height (canvas) };

  for (guint r = 0; r < self->rows->len; r++)
    {
      PsTextStyle style = { .bold = row_at (self, r)->bold };
      PsRect label = ps_canvas_measure (canvas, row_at (self, r)->label, style);
      PsRect figure = ps_canvas_measure (canvas, row_at (self, r)->figure, style);

      columns.label_width = MAX (columns.label_width, ceil (label.width + 0.7 * em));
      columns.figure_width = MAX (columns.figure_width, ceil (figure.width + 0.7 * em));
      columns.line_height = MAX (columns.line_height, label.height);
    }

  if (self->has_names)
    columns.label_width = MIN (columns.label_width, MAX (0.4 * width, 11 * em));
  columns.is_stacked =
      width - columns.label_width - columns.figure_width < MAX (0.3 * width, 6 * em);
  for (guint r = 0; columns.is_stacked && r < self->rows->len; r++)
    {
      double height =
          draw_row_text (self, &dry, row_at (self, r), &columns, (PsRect){ 0, 0, width });

      columns.line_height = MAX (columns.line_height, height);
    }

  columns.least_row = ceil (columns.line_height + (columns.is_stacked ? 0.8 : 0.15) * em);
  columns.best_row = ceil (columns.line_height + (columns.is_stacked ? 1.3 : 0.6) * em);

  return columns;
}

static void
bars_measure (PsChart *chart, PsCanvas *canvas, double width, double *minimum, double *natural)
{
  PsBars *self = (PsBars *) chart;
  Columns columns = measure_columns (self, canvas, width);

  *minimum = self->rows->len * columns.least_row + columns.footer;
  *natural = self->rows->len * columns.best_row + columns.footer;
}

static double
position_of (const PsBars *self, PsRect track, double value)
{
  return track.x + track.width * ps_ruler_fraction (self->range, value);
}

static void
draw_segments (const PsBars *self, PsCanvas *canvas, const PsBar *row, PsRect track)
{
  for (guint s = 0; s < row->n_segments; s++)
    {
      const PsBarSegment *segment = &row->segments[s];
      double from = position_of (self, track, MIN (segment->from, segment->to));
      double to = position_of (self, track, MAX (segment->from, segment->to));
      double width = MAX (to - from, ps_canvas_hairline (canvas));

      ps_canvas_fill (canvas, (PsRect){ from, track.y, width, track.height },
                      canvas->palette.hues[segment->hue]);
    }
}

static void
bars_draw (PsChart *chart, PsCanvas *canvas)
{
  PsBars *self = (PsBars *) chart;
  PsRect body = chart->body;
  Columns columns = measure_columns (self, canvas, body.width);
  double room = floor ((body.height - columns.footer) / MAX (self->rows->len, 1));
  double pitch = CLAMP (room, columns.least_row, 1.6 * columns.best_row);
  PsRect plot = { body.x, body.y, body.width, pitch * self->rows->len };
  double thickness = ps_canvas_snap (
      canvas, columns.is_stacked ? 0.48 * (pitch - columns.line_height) : 0.62 * pitch);
  double end = 0; /* of the waterfall so far */

  if (!columns.is_stacked)
    {
      plot.x += columns.label_width;
      plot.width -= columns.label_width + columns.figure_width;
    }
  ps_ruler_draw_below (canvas, self->range, plot, !columns.is_stacked);
  ps_canvas_hline (canvas, plot.x, ps_rect_right (plot), ps_rect_bottom (plot),
                   canvas->palette.rule);

  for (guint r = 0; r < self->rows->len; r++)
    {
      const PsBar *row = row_at (self, r);
      PsRect line = { body.x, body.y + r * pitch, body.width, pitch };
      double above = columns.is_stacked ? columns.line_height : (pitch - thickness) / 2;
      PsRect track = { plot.x, line.y + above, plot.width, thickness };

      if (columns.is_stacked)
        ps_canvas_fill (canvas, track, canvas->palette.faint);
      else if (self->is_waterfall && r > 0)
        ps_canvas_vline (canvas, position_of (self, track, end), track.y + thickness - pitch,
                         ps_rect_bottom (track), canvas->palette.rule);
      if (row->n_segments > 0)
        end = row->segments[row->n_segments - 1].to;

      draw_segments (self, canvas, row, track);
      draw_row_text (self, canvas, row, &columns, line);
      ps_chart_place_item (chart, r, line);
    }

  draw_footer (self, canvas, body.x, ps_rect_bottom (plot) + ps_ruler_height (canvas), body.width);
}

static void
bars_mark_hover (PsChart *chart, PsCanvas *canvas, PsChartItem item, PsRect rect)
{
  rect.x -= 3 * ps_canvas_hairline (canvas);
  rect.width += 6 * ps_canvas_hairline (canvas);
  ps_canvas_fill_rounded (canvas, rect, 0.3 * canvas->em, canvas->palette.faint);
}

static char *
bars_describe (PsChart *chart, PsChartItem item)
{
  return g_strdup (row_at ((PsBars *) chart, item)->tooltip);
}

static PsChartTarget
bars_get_target (PsChart *chart, PsChartItem item)
{
  return row_at ((PsBars *) chart, item)->target;
}

static PsChartItem
bars_find_selected (PsChart *chart, const PsSelection *selection)
{
  for (guint r = 0; r < chart->n_items; r++)
    {
      PsChartTarget target = bars_get_target (chart, r);

      if (target.kind == PS_CHART_TARGET_WORKER && target.tile == selection->tile
          && target.index == selection->worker)
        return r;
    }

  return PS_CHART_NO_ITEM;
}

static void
bars_mark_selection (PsChart *chart, PsCanvas *canvas, const PsSelection *selection)
{
  PsRect rect;

  if (!ps_chart_get_item_rect (chart, bars_find_selected (chart, selection), &rect))
    return;

  rect.x -= 3 * ps_canvas_hairline (canvas);
  rect.width += 6 * ps_canvas_hairline (canvas);
  ps_canvas_outline (canvas, rect, ps_canvas_hairline (canvas), canvas->palette.ink);
}

static void
bars_clear (PsChart *chart)
{
  PsBars *self = (PsBars *) chart;

  for (guint r = 0; r < self->rows->len; r++)
    {
      g_free (row_at (self, r)->label);
      g_free (row_at (self, r)->figure);
      g_free (row_at (self, r)->tooltip);
    }
  g_array_unref (self->rows);
  g_free (self->note);
}

static const PsChartClass bars_class = {
  .measure = bars_measure,
  .draw = bars_draw,
  .clear = bars_clear,
  .describe = bars_describe,
  .get_target = bars_get_target,
  .find_selected = bars_find_selected,
  .mark_selection = bars_mark_selection,
  .mark_hover = bars_mark_hover,
};

PsBars *
ps_bars_new (const PsPlan *plan, PsUnit unit)
{
  PsBars *self = ps_chart_new (&bars_class, sizeof (PsBars), plan);

  self->rows = g_array_new (FALSE, TRUE, sizeof (PsBar));
  self->range = (PsRuler){ 0, 1, unit };

  return self;
}

PsBar *
ps_bars_add (PsBars *bars, const char *label, const char *figure, char *tooltip)
{
  g_array_set_size (bars->rows, ++bars->chart.n_items);

  PsBar *row = row_at (bars, bars->rows->len - 1);

  row->label = g_strdelimit (g_strdup (label), "\n\r\t", ' ');
  row->figure = g_strdup (figure);
  row->tooltip = tooltip;

  return row;
}

void
ps_bars_add_segment (PsBars *bars, PsBar *row, double from, double length, PsHue hue)
{
  g_return_if_fail (row->n_segments < PS_MAX_BAR_SEGMENTS);

  if (length == 0)
    return;

  row->segments[row->n_segments++] = (PsBarSegment){ from, from + length, hue };
  bars->range.min = MIN (bars->range.min, from + length);
  bars->range.max = MAX (bars->range.max, from + length);
}

void
ps_bars_stack (PsBars *bars, PsBar *row, double length, PsHue hue)
{
  double from = row->n_segments > 0 ? row->segments[row->n_segments - 1].to : 0;

  ps_bars_add_segment (bars, row, from, length, hue);
}

PsChart *
ps_bars_finish (PsBars *bars, char *title)
{
  bars->chart.title = title;
  if (bars->chart.description != NULL)
    return &bars->chart;

  GString *text = g_string_new (title);

  for (guint r = 0; r < bars->rows->len; r++)
    ps_chart_append_figure (text, row_at (bars, r)->label, row_at (bars, r)->figure);
  if (bars->note != NULL)
    g_string_append_printf (text, "\n%s", bars->note);

  bars->chart.description = g_string_free (text, FALSE);

  return &bars->chart;
}
