/* Every tile as a square coloured by one metric, or by how much the metric changed. An idle tile
 * is a smaller square, so that it differs from a cheap one in shape and not only in colour. */

#include "config.h"

#include "app/charts/ps-charts.h"
#include "app/charts/ps-tile-grid.h"
#include "app/charts/toolkit/ps-boxes.h"
#include "app/charts/toolkit/ps-chart-private.h"
#include "app/charts/toolkit/ps-legend.h"
#include "app/words/ps-tile-words.h"
#include "app/words/ps-timing-words.h"
#include "app/words/ps-trace-words.h"
#include "sim/trace/ps-peers.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#define HISTOGRAM_EM 2.2
#define NUMBERED_PITCH_EM 3.2

typedef struct
{
  double value;
  gboolean idle;
} Cell;

typedef struct
{
  PsChart chart;
  PsTiming *timing;
  PsTiming *baseline; /* of a difference map */
  PsScope scope;
  PsMetric metric;
  const PsTarget *target;
  Cell *cells;
  guint n_idle;
  double spread; /* from the least busy tile to the highest, as a share of that */
  PsScale scale;
  char *scale_label;

  PsTileGrid grid; /* under the viewport */
  PsRect legend;
  double histogram_height;
  PsRect bar;
} Heatmap;

static Cell
read_cell (const PsTiming *timing, PsScope scope, PsMetric metric, guint tile)
{
  if (tile >= timing->n_tiles)
    return (Cell){ 0, TRUE };

  PsTileMetrics metrics = ps_tile_metrics (timing, scope, tile);

  return (Cell){ metrics.values[metric], metrics.idle };
}

/* An idle tile may still hold or send the most, and then it must show. */
static gboolean
is_coloured (const Heatmap *self, Cell cell)
{
  return !cell.idle || (cell.value != 0 && cell.value >= self->scale.range.min);
}

static void
widen_range (PsRuler *range, Cell cell)
{
  if (!cell.idle)
    range->min = MIN (range->min, cell.value);
  range->max = MAX (range->max, cell.value);
}

static double
draw_legend (Heatmap *self, PsCanvas *canvas, PsRect place, double histogram_height, PsRect *bar)
{
  g_autofree char *idle =
      g_strdup_printf (g_dngettext (GETTEXT_PACKAGE, "%s idle tile", "%s idle tiles", self->n_idle),
                       ps_word_count (self->n_idle).str);
  g_autofree char *spread =
      g_strdup_printf (_ ("Busy tiles lie within %s"), ps_word_percent (self->spread).str);
  PsLegendKey keys[] = {
    { idle, canvas->palette.rule, PS_SWATCH_SMALL },
    { _ ("Logical order, not places on the die"), 0, PS_SWATCH_NONE },
    { spread, 0, PS_SWATCH_NONE },
  };
  guint first = self->n_idle == 0;
  double y = place.y + 0.6 * canvas->em;

  y += ps_legend_draw_scale (canvas, place.x, y, place.width, &self->scale, self->scale_label,
                             histogram_height, bar);
  y += 0.2 * canvas->em;
  y += ps_legend_draw_keys (canvas, place.x, y, place.width, keys + first,
                            G_N_ELEMENTS (keys) - first
                                - (self->spread > 0 && self->spread < 0.1 ? 0 : 1));

  return ceil (y - place.y);
}

/* Room for the number of each row's first tile, where that helps and costs little. */
static double
gutter_width (const Heatmap *self, const PsCanvas *canvas, double width)
{
  if (self->target->n_ipus > 1 || self->chart.n_items <= 64 || width < 20 * canvas->em)
    return 0;

  return ps_ruler_width (canvas, (PsRuler){ 0, (double) self->chart.n_items });
}

static PsTileGrid
fit_grid (const Heatmap *self, const PsCanvas *canvas, double width, double height)
{
  return ps_tile_grid_fit (canvas, self->target->n_ipus, self->target->tiles_per_ipu,
                           width - gutter_width (self, canvas, width), height);
}

static void
heatmap_measure (PsChart *chart, PsCanvas *canvas, double width, double *minimum, double *natural)
{
  Heatmap *self = (Heatmap *) chart;
  PsRect place = { 0, 0, width, 0 };
  double height = CLAMP (0.8 * width, 9 * canvas->em, 30 * canvas->em);

  *minimum = 9 * canvas->em + draw_legend (self, canvas, place, 0, NULL);
  *natural = fit_grid (self, canvas, width, height).bounds.height
             + draw_legend (self, canvas, place, HISTOGRAM_EM * canvas->em, NULL);
}

static void
heatmap_layout (PsChart *chart, PsCanvas *canvas)
{
  Heatmap *self = (Heatmap *) chart;
  PsRect body = chart->body;
  double gutter = gutter_width (self, canvas, body.width);

  self->histogram_height = body.height >= 17 * canvas->em ? HISTOGRAM_EM * canvas->em : 0;

  double legend_height = draw_legend (self, canvas, body, self->histogram_height, NULL);
  PsTileGrid grid = fit_grid (self, canvas, body.width, body.height - legend_height);
  PsRect frame = grid.bounds;

  frame.x = ps_canvas_snap (canvas, body.x + (body.width + gutter - frame.width) / 2);
  frame.y = body.y;

  /* The legend lines up with the tiles, unless it would then wrap onto more lines. */
  self->legend = (PsRect){ frame.x, ps_rect_bottom (frame), frame.width };
  if (draw_legend (self, canvas, self->legend, self->histogram_height, &self->bar)
      > legend_height + 1)
    {
      self->legend.x = body.x;
      self->legend.width = body.width;
      draw_legend (self, canvas, self->legend, self->histogram_height, &self->bar);
    }

  chart->n_frames = 1;
  chart->frames[0] = frame;
  chart->max_zoom_x = chart->max_zoom_y = 5.5 * canvas->em / grid.pitch;
  self->grid = ps_tile_grid_place (&grid, ps_chart_get_content (chart, 0));
}

static double
gap_width (const Heatmap *self, const PsCanvas *canvas)
{
  return self->grid.pitch < 4 ? 0 : ps_canvas_snap (canvas, MAX (self->grid.pitch * 0.07, 0.6));
}

static guint
heatmap_locate (PsChart *chart, PsChartItem item, PsRect *rect)
{
  Heatmap *self = (Heatmap *) chart;
  double gap = gap_width (self, &chart->canvas);

  *rect = ps_tile_grid_get_tile (&self->grid, item);
  rect->width -= gap;
  rect->height -= gap;

  return 0;
}

static void
draw_tiles (Heatmap *self, PsCanvas *canvas)
{
  PsBoxes boxes;

  ps_boxes_begin (&boxes, canvas, self->chart.frames[0]);
  for (guint tile = 0; tile < self->chart.n_items; tile++)
    {
      Cell cell = self->cells[tile];
      PsColor color = is_coloured (self, cell)
                          ? ps_scale_color (&self->scale, &canvas->palette, cell.value)
                          : canvas->palette.rule;
      PsRect rect;

      heatmap_locate (&self->chart, tile, &rect);
      if (cell.idle && self->grid.pitch >= 4)
        rect = ps_rect_inset (rect, ps_canvas_snap (canvas, 0.3 * rect.width));
      else if (!is_coloured (self, cell))
        color = canvas->palette.faint;
      ps_boxes_add (&boxes, rect, color);
    }
  ps_boxes_end (&boxes);
}

static void
draw_numbers (Heatmap *self, PsCanvas *canvas)
{
  for (guint tile = 0; tile < self->chart.n_items; tile++)
    {
      Cell cell = self->cells[tile];
      PsRect rect;

      heatmap_locate (&self->chart, tile, &rect);
      if (!ps_rect_encloses (self->chart.frames[0], rect))
        continue;

      PsColor ground = cell.idle ? canvas->palette.background
                                 : ps_scale_color (&self->scale, &canvas->palette, cell.value);
      PsTextStyle corner = { 0.72, .color = ps_color_with_alpha (ps_color_ink_on (ground), 0.8) };
      double inset = 0.06 * rect.width;
      PsRect name =
          ps_canvas_text (canvas, rect.x + inset, rect.y, ps_word_tile (tile).str, corner);

      if (cell.idle)
        continue;

      /* Centred where the corner leaves room for that. */
      double top = MAX (ps_rect_bottom (name), rect.y + rect.height / 2 - 0.7 * canvas->em);

      ps_canvas_cell_text (canvas, (PsRect){ rect.x, top, rect.width, 1.4 * canvas->em },
                           ps_unit_word (self->scale.range.unit, cell.value).str,
                           rect.width >= 4.5 * canvas->em ? 1 : PS_SMALL_TEXT, ground);
    }
}

static void
draw_row_numbers (Heatmap *self, PsCanvas *canvas)
{
  PsRect frame = self->chart.frames[0];
  PsTextStyle style = { PS_SMALL_TEXT, .color = canvas->palette.muted, .xalign = 1 };
  double height = ps_canvas_measure (canvas, "0", style).height;
  double pitch = self->grid.pitch;
  guint step = MAX (1, (guint) exp2 (ceil (log2 (3 * canvas->em / pitch))));
  guint column = (guint) ((frame.x - self->grid.bounds.x) / pitch + 0.5);

  for (guint tile = column; tile < self->chart.n_items; tile += step * self->grid.n_columns)
    {
      double middle = ps_tile_grid_get_tile (&self->grid, tile).y + pitch / 2;

      if (middle >= frame.y && middle + height / 2 <= ps_rect_bottom (frame))
        ps_canvas_text (canvas, frame.x - 0.4 * canvas->em, MAX (frame.y - 2, middle - height / 2),
                        ps_word_tile (tile).str, style);
    }
}

static void
draw_panel_names (Heatmap *self, PsCanvas *canvas)
{
  PsTextStyle style = { PS_SMALL_TEXT, .bold = TRUE, .color = canvas->palette.muted };

  for (guint ipu = 0; ipu < self->target->n_ipus; ipu++)
    {
      g_autofree char *name = g_strdup_printf (_ ("IPU %u"), ipu);
      PsRect panel = ps_tile_grid_get_panel (&self->grid, ipu);
      PsRect box = ps_canvas_measure (canvas, name, style);

      box.x = panel.x;
      box.y = panel.y - box.height - 0.1 * canvas->em;
      if (box.height < self->grid.heading && box.width <= panel.width
          && ps_rect_encloses (self->chart.frames[0], box))
        ps_canvas_text (canvas, box.x, box.y, name, style);
    }
}

static void
heatmap_draw (PsChart *chart, PsCanvas *canvas)
{
  Heatmap *self = (Heatmap *) chart;

  draw_tiles (self, canvas);
  if (self->grid.pitch >= NUMBERED_PITCH_EM * canvas->em)
    draw_numbers (self, canvas);
  else if (gutter_width (self, canvas, chart->body.width) > 0)
    draw_row_numbers (self, canvas);
  if (self->grid.heading > canvas->em)
    draw_panel_names (self, canvas);
  draw_legend (self, canvas, self->legend, self->histogram_height, NULL);
}

static void
mark_tile (Heatmap *self, PsCanvas *canvas, PsChartItem tile, double line_width)
{
  PsRect rect;

  if (ps_chart_get_item_rect (&self->chart, tile, &rect))
    ps_canvas_ring (canvas, rect, line_width, canvas->palette.ink);
  if (tile < self->chart.n_items && is_coloured (self, self->cells[tile]))
    ps_legend_mark_scale (canvas, &self->scale, self->bar, self->cells[tile].value);
}

/* A triangle on each of the tiles, pointing up (-1) or down (1). Both on one tile make a diamond.
 */
static void
mark_peers (Heatmap *self, PsCanvas *canvas, const PsPeerList *list, double direction)
{
  cairo_t *cr = canvas->cr;

  for (guint i = 0; i < list->peers->len; i++)
    {
      PsRect rect;

      if (!ps_chart_get_item_rect (&self->chart, ps_peer_list_get (list, i)->tile, &rect))
        continue;

      const double size = CLAMP (0.55 * rect.width, 0.3 * canvas->em, 0.6 * canvas->em);
      const double x = MAX (rect.x + rect.width / 2, ps_rect_right (rect) - 1.3 * size);
      const double y = MIN (rect.y + rect.height / 2, rect.y + 1.3 * size);

      cairo_move_to (cr, x - size, y);
      cairo_line_to (cr, x + size, y);
      cairo_line_to (cr, x, y + direction * 1.2 * size);
      cairo_close_path (cr);
    }

  ps_canvas_set_color (canvas, canvas->palette.background);
  cairo_set_line_width (cr, 2 * ps_canvas_hairline (canvas));
  cairo_set_line_join (cr, CAIRO_LINE_JOIN_ROUND);
  cairo_stroke_preserve (cr);
  ps_canvas_set_color (canvas, canvas->palette.ink);
  cairo_fill (cr);
}

/* Below the legend, or else at the end of its first line, or else not at all. */
static void
explain_peer_marks (Heatmap *self, PsCanvas *canvas)
{
  /* Translators: what the marks on other tiles mean, for the selected tile. */
  const char *text = _ ("▲ sends to  ▼ receives from");
  const PsTextStyle style = { PS_SMALL_TEXT };
  const PsRect size = ps_canvas_measure (canvas, text, style);
  const PsRect legend = self->legend;
  PsCanvas dry = ps_canvas_dry (canvas);
  const double below = legend.y + draw_legend (self, &dry, legend, self->histogram_height, NULL);
  const double taken = ps_canvas_measure (canvas, self->scale_label, style).width + canvas->em;

  if (below + size.height <= ps_rect_bottom (self->chart.body) && size.width <= legend.width)
    ps_canvas_text (canvas, legend.x, below, text, style);
  else if (taken + size.width <= legend.width)
    ps_canvas_text (canvas, ps_rect_right (legend) - size.width, legend.y + 0.6 * canvas->em, text,
                    style);
}

static void
heatmap_mark_selection (PsChart *chart, PsCanvas *canvas, const PsSelection *selection)
{
  Heatmap *self = (Heatmap *) chart;

  if (selection->tile < self->timing->n_tiles && canvas->cr != NULL)
    {
      g_autoptr (PsPeers) peers =
          ps_peers_new_for_scope (&self->timing->plan->program, self->scope, selection->tile);

      mark_peers (self, canvas, &peers->sent, -1);
      mark_peers (self, canvas, &peers->received, 1);
      if (peers->sent.n_bytes + peers->received.n_bytes > 0)
        explain_peer_marks (self, canvas);
    }
  mark_tile (self, canvas, selection->tile, 2 * ps_canvas_hairline (canvas));
}

static void
heatmap_mark_hover (PsChart *chart, PsCanvas *canvas, PsChartItem item, PsRect rect)
{
  mark_tile ((Heatmap *) chart, canvas, item, ps_canvas_hairline (canvas));
}

static PsChartItem
heatmap_pick (PsChart *chart, guint frame, double x, double y)
{
  return ps_tile_grid_pick (&((Heatmap *) chart)->grid, x, y);
}

static PsChartItem
heatmap_move (PsChart *chart, PsChartItem item, PsChartMove move)
{
  return ps_tile_grid_move (&((Heatmap *) chart)->grid, item, move);
}

static void
append_figure (GString *text, const char *label, PsMetric metric, double value)
{
  g_autofree char *figure = ps_metric_format (metric, value);

  ps_chart_append_figure (text, label, figure);
}

static char *
heatmap_describe (PsChart *chart, PsChartItem item)
{
  Heatmap *self = (Heatmap *) chart;
  GString *text = ps_chart_name_tile (self->target, item, self->cells[item].idle);
  Cell now = read_cell (self->timing, self->scope, self->metric, item);

  if (self->baseline != NULL)
    {
      append_figure (text, _ ("Baseline"), self->metric,
                     read_cell (self->baseline, self->scope, self->metric, item).value);
      append_figure (text, _ ("Now"), self->metric, now.value);
    }
  else if (!now.idle || now.value != 0)
    {
      g_autofree char *figure = ps_metric_format (self->metric, now.value);

      g_string_append_printf (text, "\n%s", figure);
    }

  return g_string_free (text, FALSE);
}

static void
heatmap_clear (PsChart *chart)
{
  Heatmap *self = (Heatmap *) chart;

  ps_timing_unref (self->timing);
  g_clear_pointer (&self->baseline, ps_timing_unref);
  g_free (self->cells);
  g_free (self->scale_label);
}

static const PsChartClass heatmap_class = {
  .measure = heatmap_measure,
  .draw = heatmap_draw,
  .clear = heatmap_clear,
  .describe = heatmap_describe,
  .get_target = ps_chart_get_tile_target,
  .find_selected = ps_chart_find_selected_tile,
  .mark_selection = heatmap_mark_selection,
  .mark_hover = heatmap_mark_hover,
  .layout = heatmap_layout,
  .locate = heatmap_locate,
  .pick = heatmap_pick,
  .move = heatmap_move,
};

/* Reads the cells of `timing` onto the tiles of `target`, and their range. */
static Heatmap *
heatmap_new (const PsTiming *timing, PsScope scope, PsMetric metric, const PsTarget *target)
{
  static const PsUnit units[PS_N_METRICS] = {
    [PS_METRIC_RECEIVED_BYTES] = PS_UNIT_BYTES,
    [PS_METRIC_SENT_BYTES] = PS_UNIT_BYTES,
    [PS_METRIC_MEMORY] = PS_UNIT_BYTES,
    [PS_METRIC_BALANCE] = PS_UNIT_FRACTION,
  };
  Heatmap *self = ps_chart_new (&heatmap_class, sizeof (Heatmap), timing->plan);

  self->chart.can_zoom = TRUE;
  self->chart.n_items = ps_target_count_tiles (target);
  self->timing = ps_timing_ref (timing);
  self->scope = scope;
  self->metric = metric;
  self->target = target;
  self->cells = g_new (Cell, self->chart.n_items);
  self->scale.range = (PsRuler){ INFINITY, 0, units[metric] };

  for (guint tile = 0; tile < self->chart.n_items; tile++)
    {
      self->cells[tile] = read_cell (timing, scope, metric, tile);
      widen_range (&self->scale.range, self->cells[tile]);
    }
  self->scale.range.min = MIN (self->scale.range.min, self->scale.range.max);

  return self;
}

/* Once the cells and the range are final. Takes `label`. */
static void
finish_scale (Heatmap *self, const char *scope, char *label)
{
  PsFigureKind kind;

  for (guint tile = 0; tile < self->chart.n_items; tile++)
    {
      self->n_idle += self->cells[tile].idle;
      if (is_coloured (self, self->cells[tile]))
        ps_scale_count (&self->scale, self->cells[tile].value);
    }

  self->chart.title = ps_chart_title_in (scope, label);
  self->scale_label = label;
  if (ps_metric_get_figure_kind (self->metric, self->chart.plan, self->scope, &kind))
    {
      self->scale_label = ps_chart_label_with_kind (label, kind);
      g_free (label);
    }
}

static PsChart *
finish_heatmap (Heatmap *self)
{
  const PsPass *pass = &self->chart.plan->passes[self->scope.pass];
  PsWord scope = self->scope.stage != PS_NONE && pass->n_stages > 1
                     ? ps_word_stage (self->chart.plan, &pass->stages[self->scope.stage])
                     : ps_word_printf ("%s", ps_name_pass (pass->id));
  guint highest = 0;

  if (self->scope.has_recipe_step)
    scope = ps_word_step_scope (self->chart.plan,
                                ps_scope_get_main_step (self->scope, self->chart.plan));
  if (self->scale.range.max > 0)
    self->spread = 1 - self->scale.range.min / self->scale.range.max;
  ps_scale_keep_proportion (&self->scale);
  /* Translators: %s is a metric, such as "Bytes sent". */
  finish_scale (self, scope.str,
                g_strdup_printf (_ ("%s per tile"), ps_metric_get_label (self->metric)));
  for (guint tile = 0; tile < self->chart.n_items; tile++)
    if (self->cells[tile].value > self->cells[highest].value)
      highest = tile;

  g_autofree char *figure = ps_metric_format (self->metric, self->cells[highest].value);

  self->chart.description = g_strdup_printf (
      _ ("A map of the tiles in logical order, coloured by: %s. Tiles in use: %s of %s. "
         "The highest is tile %s, with %s."),
      self->scale_label, ps_word_count (self->chart.n_items - self->n_idle).str,
      ps_word_count (self->chart.n_items).str, ps_word_tile (highest).str, figure);

  return &self->chart;
}

PsChart *
ps_heatmap_new (const PsTiming *timing, PsScope scope, PsMetric metric)
{
  return finish_heatmap (heatmap_new (timing, scope, metric, &timing->plan->problem.target));
}

PsChart *
ps_heatmap_new_beside (const PsTiming *timing, PsPassId pass, PsMetric metric,
                       const PsTiming *other)
{
  PsScope scope = { pass, PS_NONE };
  Heatmap *self = heatmap_new (timing, scope, metric, &timing->plan->problem.target);

  for (guint tile = 0; tile < other->n_tiles; tile++)
    widen_range (&self->scale.range, read_cell (other, scope, metric, tile));

  return finish_heatmap (self);
}

PsChart *
ps_difference_map_new (const PsTiming *baseline, const PsTiming *timing, PsPassId pass,
                       PsMetric metric)
{
  PsScope scope = { pass, PS_NONE };
  const PsTiming *larger = baseline->n_tiles > timing->n_tiles ? baseline : timing;
  Heatmap *self = heatmap_new (timing, scope, metric, &larger->plan->problem.target);
  double largest = 0;
  guint n_higher = 0;
  guint n_lower = 0;

  self->baseline = ps_timing_ref (baseline);
  for (guint tile = 0; tile < self->chart.n_items; tile++)
    {
      Cell before = read_cell (baseline, scope, metric, tile);
      Cell *cell = &self->cells[tile];

      *cell = (Cell){ cell->value - before.value, cell->idle && before.idle };
      largest = MAX (largest, fabs (cell->value));
      n_higher += cell->value > 0;
      n_lower += cell->value < 0;
    }

  /* A change of under a tenth stays pale, even if it is the largest. */
  if (largest > 0)
    largest = MAX (largest, metric == PS_METRIC_BALANCE ? 0.1 : floor (self->scale.range.max / 10));
  self->scale.diverging = TRUE;
  self->scale.range.min = -largest;
  self->scale.range.max = largest;
  /* Translators: %s is a metric, such as "Bytes sent". */
  finish_scale (self, ps_name_pass (pass),
                g_strdup_printf (_ ("%s, less the baseline"), ps_metric_get_label (metric)));

  self->chart.description = g_strdup_printf (
      _ ("A map of the tiles in logical order, coloured by: %s. Tiles above the baseline: %s. "
         "Tiles below it: %s."),
      self->scale_label, ps_word_count (n_higher).str, ps_word_count (n_lower).str);

  return &self->chart;
}
