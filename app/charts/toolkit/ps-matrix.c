/* Draws the cost landscape and the sweep over two keys. */

#include "config.h"

#include "app/charts/toolkit/ps-matrix.h"

#include "app/charts/toolkit/ps-boxes.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#define MAX_CELL_WIDTH_EM 6
#define MAX_CELL_HEIGHT_EM 2.8

static PsTextStyle
label_style (const PsCanvas *canvas)
{
  return (PsTextStyle){ PS_SMALL_TEXT, .color = canvas->palette.muted,
                        .max_width = 9 * canvas->em };
}

static double
widest_label (const PsMatrixAxis *axis, const PsCanvas *canvas)
{
  guint step = ps_ceil_div (axis->n_labels, 64);
  double width = 0;

  /* From the end, where the numbers of a range are longest. */
  for (guint i = 0; i < axis->n_labels; i += step)
    width = MAX (width, ps_canvas_measure (canvas, axis->labels[axis->n_labels - 1 - i],
                                           label_style (canvas))
                            .width);

  return width;
}

double
ps_matrix_axis_height (const PsCanvas *canvas)
{
  return 2 * ps_ruler_height (canvas) - floor (0.2 * canvas->em);
}

void
ps_matrix_axis_draw_below (const PsMatrixAxis *axis, PsCanvas *canvas, PsRect plot)
{
  double pitch = plot.width / axis->n_labels;
  double spacing = widest_label (axis, canvas) + 0.5 * canvas->em;
  guint step = spacing <= pitch ? 1 : (guint) ceil ((spacing + 0.7 * canvas->em) / pitch);
  double y = ps_rect_bottom (plot) + 0.25 * canvas->em;
  double free_from = plot.x;

  for (guint i = 0; i < axis->n_labels; i += step)
    {
      double width = ps_canvas_measure (canvas, axis->labels[i], label_style (canvas)).width;
      double left =
          MAX (plot.x, MIN (plot.x + (i + 0.5) * pitch - width / 2, ps_rect_right (plot) - width));

      if (left < free_from || width > plot.width)
        continue;

      ps_canvas_text (canvas, left, y, axis->labels[i], label_style (canvas));
      free_from = left + width + 0.3 * canvas->em;
    }

  PsTextStyle name = { PS_SMALL_TEXT, .max_width = MAX (plot.width, 14 * canvas->em) };
  double spare = plot.width - ps_canvas_measure (canvas, axis->name, name).width;

  ps_canvas_text (canvas, plot.x + MAX (spare, 0) / 2,
                  ps_rect_bottom (plot) + ps_ruler_height (canvas), axis->name, name);
}

void
ps_matrix_axis_clear (PsMatrixAxis *axis)
{
  g_free (axis->name);
  g_strfreev (axis->labels);
}

static void
draw_labels_beside (const PsMatrixAxis *axis, PsCanvas *canvas, PsRect plot)
{
  PsTextStyle style = label_style (canvas);
  double height = ps_canvas_measure (canvas, "0", style).height;
  double pitch = plot.height / axis->n_labels;
  guint step = (guint) ceil ((height + 1) / pitch);

  style.xalign = 1;
  style.yalign = 0.5;
  for (guint i = 0; i < axis->n_labels; i += step)
    {
      double y = ps_rect_bottom (plot) - (i + 0.5) * pitch;

      if (y - height / 2 >= plot.y - 0.25 * canvas->em)
        ps_canvas_text (canvas, plot.x - 0.4 * canvas->em, y, axis->labels[i], style);
    }
}

static double
draw_legend (const PsMatrix *self, PsCanvas *canvas, double x, double y, double width)
{
  const PsLegendKey all[] = {
    { self->ring_key, canvas->palette.mark, PS_SWATCH_OUTLINE },
    { self->edge_key, canvas->palette.mark, PS_SWATCH_BAR },
    { self->dot_key, canvas->palette.ink, PS_SWATCH_DOT },
    { self->blank_key, canvas->palette.faint },
  };
  PsLegendKey keys[G_N_ELEMENTS (all)];
  guint n_keys = 0;
  double height = 0.4 * canvas->em;

  for (guint i = 0; i < G_N_ELEMENTS (all); i++)
    if (all[i].label != NULL)
      keys[n_keys++] = all[i];

  height += ps_legend_draw_scale (canvas, x, y + height, MIN (width, 26 * canvas->em), &self->scale,
                                  self->scale_label, 0, NULL);
  height += 0.2 * canvas->em;
  height += ps_legend_draw_keys (canvas, x, y + height, width, keys, n_keys);

  return ceil (height);
}

static double
gutter_width (const PsMatrix *self, const PsCanvas *canvas)
{
  return ceil (widest_label (&self->y, canvas) + 0.6 * canvas->em);
}

/* The height of all but the cells. */
static double
measure_around (const PsMatrix *self, const PsCanvas *canvas, double width)
{
  PsCanvas dry = ps_canvas_dry (canvas);

  return ps_ruler_height (canvas) + ps_matrix_axis_height (canvas)
         + draw_legend (self, &dry, 0, 0, width - gutter_width (self, canvas));
}

static void
matrix_measure (PsChart *chart, PsCanvas *canvas, double width, double *minimum, double *natural)
{
  PsMatrix *self = (PsMatrix *) chart;
  double around = measure_around (self, canvas, width);

  *minimum = around + MIN (self->y.n_labels * 1.4, 8) * canvas->em;
  *natural = around + MIN (self->y.n_labels * 2.2, 21) * canvas->em;
}

static double
fit_length (const PsCanvas *canvas, double room, guint n_cells, double max_pitch)
{
  double pitch = MIN (MAX (room, 1) / n_cells, max_pitch);

  return n_cells * (!canvas->theme.vector && pitch >= 8 ? floor (pitch) : pitch);
}

static void
matrix_layout (PsChart *chart, PsCanvas *canvas)
{
  PsMatrix *self = (PsMatrix *) chart;
  PsRect body = chart->body;
  double gutter = gutter_width (self, canvas);

  self->plot = (PsRect){
    body.x + gutter,
    body.y + ps_ruler_height (canvas),
    fit_length (canvas, body.width - gutter, self->x.n_labels, MAX_CELL_WIDTH_EM * canvas->em),
    fit_length (canvas, body.height - measure_around (self, canvas, body.width), self->y.n_labels,
                MAX_CELL_HEIGHT_EM * canvas->em),
  };
  chart->n_frames = 1;
  chart->frames[0] = self->plot;
}

static guint
matrix_locate (PsChart *chart, PsChartItem item, PsRect *rect)
{
  PsMatrix *self = (PsMatrix *) chart;
  double width = self->plot.width / self->x.n_labels;
  double height = self->plot.height / self->y.n_labels;
  double gap = MIN (width, height) >= 6 ? ps_canvas_hairline (&chart->canvas) : 0;
  guint row = item / self->x.n_labels;
  guint column = item % self->x.n_labels;

  *rect = (PsRect){ self->plot.x + column * width, ps_rect_bottom (self->plot) - (row + 1) * height,
                    width - gap, height - gap };

  return 0;
}

static PsColor
color_of (const PsMatrix *self, const PsCanvas *canvas, const PsMatrixCell *cell)
{
  return isnan (cell->value) ? canvas->palette.faint
                             : ps_scale_color (&self->scale, &canvas->palette, cell->value);
}

static void
draw_marks (PsMatrix *self, PsCanvas *canvas, const PsMatrixCell *cell, PsRect rect)
{
  double line = MIN (2 * ps_canvas_hairline (canvas), rect.width / 3);
  double radius = MIN (0.2 * canvas->em, MIN (rect.width, rect.height) / 4);

  if (cell->has_edge)
    ps_canvas_fill (canvas, (PsRect){ rect.x - line / 2 - 0.5, rect.y, line, rect.height + 1 },
                    canvas->palette.mark);
  if (cell->is_dotted)
    ps_canvas_dot (canvas, ps_rect_right (rect) - 1.7 * radius, rect.y + 1.7 * radius, radius,
                   ps_color_ink_on (color_of (self, canvas, cell)));
  if (cell->is_ringed)
    ps_canvas_ring (canvas, ps_rect_inset (rect, line / 2), line, canvas->palette.mark);
}

static void
matrix_draw (PsChart *chart, PsCanvas *canvas)
{
  PsMatrix *self = (PsMatrix *) chart;
  PsTextStyle small = { PS_SMALL_TEXT, .max_width = chart->body.width };
  PsWord longest = ps_unit_word (self->scale.range.unit, self->scale.range.max);
  PsRect needed = ps_canvas_measure (canvas, longest.str, small);
  PsBoxes boxes;
  PsRect rect;

  ps_boxes_begin (&boxes, canvas, self->plot);
  for (guint i = 0; i < chart->n_items; i++)
    {
      matrix_locate (chart, i, &rect);
      ps_boxes_add (&boxes, rect, color_of (self, canvas, &self->cells[i]));
    }
  ps_boxes_end (&boxes);

  for (guint i = 0; i < chart->n_items; i++)
    {
      const PsMatrixCell *cell = &self->cells[i];

      matrix_locate (chart, i, &rect);
      if (!isnan (cell->value) && rect.width >= needed.width + 4 && rect.height > needed.height)
        ps_canvas_cell_text (canvas, rect, ps_unit_word (self->scale.range.unit, cell->value).str,
                             PS_SMALL_TEXT, color_of (self, canvas, cell));
      draw_marks (self, canvas, cell, rect);
    }

  ps_canvas_text (canvas, chart->body.x, chart->body.y, self->y.name, small);
  draw_labels_beside (&self->y, canvas, self->plot);
  ps_matrix_axis_draw_below (&self->x, canvas, self->plot);
  draw_legend (self, canvas, self->plot.x,
               ps_rect_bottom (self->plot) + ps_matrix_axis_height (canvas),
               ps_rect_right (chart->body) - self->plot.x);
}

static PsChartItem
matrix_pick (PsChart *chart, guint frame, double x, double y)
{
  PsMatrix *self = (PsMatrix *) chart;
  guint column = (guint) ((x - self->plot.x) / self->plot.width * self->x.n_labels);
  guint from_top = (guint) ((y - self->plot.y) / self->plot.height * self->y.n_labels);

  return (PsChartItem) (self->y.n_labels - 1 - from_top) * self->x.n_labels + column;
}

static PsChartItem
matrix_move (PsChart *chart, PsChartItem item, PsChartMove move)
{
  PsChartMove flipped = move == PS_CHART_UP     ? PS_CHART_DOWN
                        : move == PS_CHART_DOWN ? PS_CHART_UP
                                                : move;

  return ps_chart_move_in_grid (item, flipped, ((PsMatrix *) chart)->x.n_labels, chart->n_items);
}

static char *
matrix_describe (PsChart *chart, PsChartItem item)
{
  return g_strdup (((PsMatrix *) chart)->cells[item].tooltip);
}

static PsChartTarget
matrix_get_target (PsChart *chart, PsChartItem item)
{
  return ((PsMatrix *) chart)->cells[item].target;
}

static void
matrix_clear (PsChart *chart)
{
  PsMatrix *self = (PsMatrix *) chart;

  for (guint i = 0; i < chart->n_items; i++)
    g_free (self->cells[i].tooltip);
  g_free (self->cells);
  g_free (self->scale_label);
  ps_matrix_axis_clear (&self->x);
  ps_matrix_axis_clear (&self->y);
}

static const PsChartClass matrix_class = {
  .measure = matrix_measure,
  .draw = matrix_draw,
  .clear = matrix_clear,
  .describe = matrix_describe,
  .get_target = matrix_get_target,
  .layout = matrix_layout,
  .locate = matrix_locate,
  .pick = matrix_pick,
  .move = matrix_move,
};

PsMatrix *
ps_matrix_new (guint n_columns, guint n_rows, PsUnit unit)
{
  PsMatrix *self = ps_chart_new (&matrix_class, sizeof (PsMatrix), NULL);

  self->chart.n_items = (guint64) n_columns * n_rows;
  self->x = (PsMatrixAxis){ .n_labels = n_columns, .labels = g_new0 (char *, n_columns + 1) };
  self->y = (PsMatrixAxis){ .n_labels = n_rows, .labels = g_new0 (char *, n_rows + 1) };
  self->cells = g_new0 (PsMatrixCell, self->chart.n_items);
  self->scale.range.unit = unit;

  return self;
}

PsChart *
ps_matrix_finish (PsMatrix *matrix)
{
  PsMatrixCell any = { 0 };
  double least = NAN;
  double most = NAN;

  for (guint i = 0; i < matrix->chart.n_items; i++)
    {
      const PsMatrixCell *cell = &matrix->cells[i];

      least = fmin (least, cell->value);
      most = fmax (most, cell->value);
      any.value += cell->value;
      any.is_ringed |= cell->is_ringed;
      any.is_dotted |= cell->is_dotted;
      any.has_edge |= cell->has_edge;
    }

  matrix->blank_key = isnan (any.value) ? matrix->blank_key : NULL;
  matrix->ring_key = any.is_ringed ? matrix->ring_key : NULL;
  matrix->dot_key = any.is_dotted ? matrix->dot_key : NULL;
  matrix->edge_key = any.has_edge ? matrix->edge_key : NULL;

  matrix->scale.range.min = fmax (least, 0);
  matrix->scale.range.max = fmax (most, 0);
  ps_scale_keep_proportion (&matrix->scale);
  matrix->scale.logarithmic = least > 0 && most > 10 * least;
  if (matrix->scale.logarithmic)
    {
      g_autofree char *label = matrix->scale_label;

      /* Translators: %s says what the colours stand for. */
      matrix->scale_label = g_strdup_printf (_ ("%s, on a logarithmic scale"), label);
    }

  return &matrix->chart;
}
