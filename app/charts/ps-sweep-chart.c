/* A sweep's figures: lines over one key, or a map over two. Values are evenly spaced in the order
 * given, since they need not be numbers. */

#include "config.h"

#include "app/charts/ps-charts.h"
#include "app/charts/toolkit/ps-matrix.h"
#include "app/words/ps-compare-words.h"
#include "app/words/ps-timing-words.h"

#include <glib/gi18n-lib.h>
#include <math.h>

typedef struct
{
  double values[PS_N_PASSES]; /* NAN where there is none */
  gboolean plan_changed[PS_N_PASSES];
  gboolean overflows;
  gboolean is_invalid;
  char *tooltip;
} Point;

typedef struct
{
  PsChart chart;
  PsMatrixAxis x;
  PsRuler range;
  char *label;
  Point *points;
  Point any; /* what some point has; a value that is not NAN for each pass that is drawn */
} Lines;

static PsUnit
unit_of (PsQuantity quantity)
{
  return quantity == PS_QUANTITY_EXCHANGED_BYTES || quantity == PS_QUANTITY_FULLEST_TILE_BYTES
             ? PS_UNIT_BYTES
             : PS_UNIT_COUNT;
}

static char *
label_quantity (PsQuantity quantity)
{
  const char *label = ps_quantity_get_label (quantity);

  return quantity == PS_QUANTITY_SIMULATED_CYCLES
             ? ps_chart_label_with_kind (label, PS_FIGURE_MODELLED)
             : g_strdup (label);
}

static double
value_at (const PsSweepPoint *point, PsPassId pass, PsQuantity quantity)
{
  const PsSweepPass *figures = &point->passes[pass];
  gboolean needs_stage =
      quantity == PS_QUANTITY_PLANNER_CYCLES || quantity == PS_QUANTITY_MAX_VERTEX_CYCLES;

  if (point->error != NULL || !figures->requested || (needs_stage && !figures->has_partition))
    return NAN;

  return (double) figures->quantities[quantity];
}

static gboolean
overflows (const PsSweepPoint *point, PsPassId pass)
{
  return point->error == NULL && point->passes[pass].requested && !point->passes[pass].fits;
}

static void
describe_pass (GString *text, const PsSweepPass *figures, PsPassId pass, PsQuantity quantity)
{
  g_autofree char *figure = ps_quantity_format (quantity, figures->quantities[quantity]);
  g_autofree char *rules = ps_describe_changed_rules (figures->changed_rules);

  ps_chart_append_figure (text, ps_name_pass (pass), figure);
  g_string_append_printf (text, "\n  %s",
                          figures->has_partition
                              ? ps_word_partition (&figures->partition, figures->n_dims).str
                              : ps_name_method (figures->method));
  if (figures->plan_changed)
    g_string_append_printf (text, "\n  %s", _ ("The plan changes"));
  if (rules != NULL)
    g_string_append_printf (text, "\n  %s", rules);
  if (!figures->fits)
    g_string_append_printf (text, "\n  %s", _ ("Does not fit in tile memory"));
}

static char *
describe_point (const PsSweep *sweep, guint index, PsQuantity quantity)
{
  const PsSweepPoint *point = &sweep->points[index];
  GString *text = g_string_new (NULL);

  for (guint a = 0; a < sweep->n_axes; a++)
    g_string_append_printf (text, "%s%s = %s", a > 0 ? ", " : "", sweep->axes[a]->key,
                            sweep->axes[a]->values[ps_sweep_get_value_index (sweep, index, a)]);

  if (point->error != NULL)
    g_string_append_printf (text, "\n%s", ps_message_get_text (point->error));
  for (PsPassId pass = 0; point->error == NULL && pass < PS_N_PASSES; pass++)
    if (point->passes[pass].requested)
      describe_pass (text, &point->passes[pass], pass, quantity);

  return g_string_free (text, FALSE);
}

static double
draw_keys (const Lines *self, PsCanvas *canvas, double x, double y, double width)
{
  const PsPalette *palette = &canvas->palette;
  PsLegendKey keys[PS_N_PASSES + 3];
  guint n_keys = 0;

  for (PsPassId pass = 0; pass < PS_N_PASSES; pass++)
    if (!isnan (self->any.values[pass]))
      keys[n_keys++] = (PsLegendKey){ ps_name_pass (pass), palette->hues[ps_hue_for_pass (pass)],
                                      PS_SWATCH_DOT };
  if (self->any.plan_changed[PS_PASS_FWD] || self->any.plan_changed[PS_PASS_BWD])
    keys[n_keys++] = (PsLegendKey){ _ ("The plan changes"), palette->muted, PS_SWATCH_OUTLINE };
  if (self->any.overflows)
    keys[n_keys++] = (PsLegendKey){ _ ("Does not fit in tile memory"),
                                    ps_color_with_alpha (palette->mark, 0.16) };
  if (self->any.is_invalid)
    keys[n_keys++] = (PsLegendKey){ _ ("Invalid problem"), palette->faint };

  return 0.3 * canvas->em
         + ps_legend_draw_keys (canvas, x, y + 0.3 * canvas->em, width, keys, n_keys);
}

/* The height of all but the plot. */
static double
measure_around (const Lines *self, const PsCanvas *canvas, double width)
{
  PsCanvas dry = ps_canvas_dry (canvas);

  return ceil (ps_ruler_height (canvas) + ps_matrix_axis_height (canvas)
               + draw_keys (self, &dry, 0, 0, width));
}

static void
lines_measure (PsChart *chart, PsCanvas *canvas, double width, double *minimum, double *natural)
{
  double around = measure_around ((Lines *) chart, canvas, width);

  *minimum = around + 7 * canvas->em;
  *natural = around + CLAMP (0.4 * width, 10 * canvas->em, 22 * canvas->em);
}

static double
height_of (const Lines *self, PsRect plot, double value)
{
  return ps_rect_bottom (plot) - plot.height * ps_ruler_fraction (self->range, value);
}

static void
draw_line (const Lines *self, PsCanvas *canvas, PsRect plot, PsPassId pass)
{
  PsColor color = canvas->palette.hues[ps_hue_for_pass (pass)];
  double pitch = plot.width / self->x.n_labels;
  double radius = CLAMP (pitch / 3.5, 0.12 * canvas->em, 0.26 * canvas->em);
  cairo_t *cr = canvas->cr;

  for (guint i = 0; i < self->x.n_labels; i++)
    if (isnan (self->points[i].values[pass]))
      cairo_new_sub_path (cr);
    else
      cairo_line_to (cr, plot.x + (i + 0.5) * pitch,
                     height_of (self, plot, self->points[i].values[pass]));
  ps_canvas_set_color (canvas, color);
  cairo_set_line_width (cr, 2 * ps_canvas_hairline (canvas));
  cairo_set_line_join (cr, CAIRO_LINE_JOIN_ROUND);
  cairo_stroke (cr);

  for (guint i = 0; i < self->x.n_labels && pitch >= 1; i++)
    {
      const Point *point = &self->points[i];

      if (isnan (point->values[pass]))
        continue;

      PsRect centre = { plot.x + (i + 0.5) * pitch, height_of (self, plot, point->values[pass]) };

      if (point->plan_changed[pass])
        {
          ps_canvas_fill (canvas, ps_rect_inset (centre, -1.4 * radius),
                          canvas->palette.background);
          ps_canvas_outline (canvas, ps_rect_inset (centre, -1.4 * radius),
                             MIN (2 * ps_canvas_hairline (canvas), radius), color);
        }
      else
        ps_canvas_dot (canvas, centre.x, centre.y, 0.85 * radius, color);
    }
}

static void
lines_draw (PsChart *chart, PsCanvas *canvas)
{
  Lines *self = (Lines *) chart;
  PsRect body = chart->body;
  double gutter = ps_ruler_width (canvas, self->range);
  PsRect plot = { body.x + gutter, body.y + ps_ruler_height (canvas), MAX (body.width - gutter, 1),
                  MAX (body.height - measure_around (self, canvas, body.width), 1) };
  double pitch = plot.width / self->x.n_labels;

  for (guint i = 0; i < self->x.n_labels; i++)
    {
      PsRect strip = { plot.x + i * pitch, plot.y, pitch, plot.height };

      if (self->points[i].is_invalid)
        ps_canvas_fill (canvas, strip, canvas->palette.faint);
      else if (self->points[i].overflows)
        ps_canvas_fill (canvas, strip, ps_color_with_alpha (canvas->palette.mark, 0.16));
      ps_chart_place_item (chart, i, strip);
    }

  ps_canvas_text (canvas, body.x, body.y, self->label,
                  (PsTextStyle){ PS_SMALL_TEXT, .max_width = body.width });
  ps_ruler_draw_beside (canvas, self->range, plot, TRUE);
  ps_canvas_hline (canvas, plot.x, ps_rect_right (plot), ps_rect_bottom (plot),
                   canvas->palette.rule);
  ps_matrix_axis_draw_below (&self->x, canvas, plot);
  for (PsPassId pass = 0; canvas->cr != NULL && pass < PS_N_PASSES; pass++)
    draw_line (self, canvas, plot, pass);
  draw_keys (self, canvas, body.x, ps_rect_bottom (plot) + ps_matrix_axis_height (canvas),
             body.width);
}

static void
lines_mark_hover (PsChart *chart, PsCanvas *canvas, PsChartItem item, PsRect rect)
{
  Lines *self = (Lines *) chart;
  double x = rect.x + rect.width / 2;

  ps_canvas_vline (canvas, x, rect.y, ps_rect_bottom (rect), canvas->palette.rule);
  for (PsPassId pass = 0; pass < PS_N_PASSES; pass++)
    if (!isnan (self->points[item].values[pass]))
      {
        double y = height_of (self, rect, self->points[item].values[pass]);

        ps_canvas_dot (canvas, x, y, 0.5 * canvas->em, canvas->palette.background);
        ps_canvas_dot (canvas, x, y, 0.38 * canvas->em,
                       canvas->palette.hues[ps_hue_for_pass (pass)]);
      }
}

static char *
lines_describe (PsChart *chart, PsChartItem item)
{
  return g_strdup (((Lines *) chart)->points[item].tooltip);
}

static PsChartTarget
target_for_point (gboolean is_invalid, guint index)
{
  return (PsChartTarget){ is_invalid ? PS_CHART_TARGET_NONE : PS_CHART_TARGET_INDEX,
                          .index = index };
}

static PsChartTarget
lines_get_target (PsChart *chart, PsChartItem item)
{
  return target_for_point (((Lines *) chart)->points[item].is_invalid, item);
}

static void
lines_clear (PsChart *chart)
{
  Lines *self = (Lines *) chart;

  for (guint i = 0; i < chart->n_items; i++)
    g_free (self->points[i].tooltip);
  g_free (self->points);
  g_free (self->label);
  ps_matrix_axis_clear (&self->x);
}

static const PsChartClass lines_class = {
  .measure = lines_measure,
  .draw = lines_draw,
  .clear = lines_clear,
  .describe = lines_describe,
  .get_target = lines_get_target,
  .mark_hover = lines_mark_hover,
};

static PsChart *
lines_new (const PsSweep *sweep, PsQuantity quantity)
{
  Lines *self = ps_chart_new (&lines_class, sizeof (Lines), NULL);
  const PsSweepAxis *axis = sweep->axes[0];

  self->chart.n_items = sweep->n_points;
  self->x =
      (PsMatrixAxis){ g_strdup (axis->key), axis->n_values, g_new0 (char *, axis->n_values + 1) };
  self->range = (PsRuler){ 0, 1, unit_of (quantity) };
  self->label = label_quantity (quantity);
  self->points = g_new0 (Point, sweep->n_points);
  self->any = (Point){ { NAN, NAN } };

  for (guint i = 0; i < sweep->n_points; i++)
    {
      const PsSweepPoint *source = &sweep->points[i];
      Point *point = &self->points[i];

      self->x.labels[i] = g_strdup (axis->values[i]);
      point->tooltip = describe_point (sweep, i, quantity);
      point->is_invalid = source->error != NULL;
      for (PsPassId pass = 0; pass < PS_N_PASSES; pass++)
        {
          point->values[pass] = value_at (source, pass, quantity);
          point->plan_changed[pass] = source->passes[pass].plan_changed;
          point->overflows |= overflows (source, pass);
          self->any.values[pass] = fmax (self->any.values[pass], point->values[pass]);
          self->any.plan_changed[pass] |= point->plan_changed[pass];
          self->range.max = fmax (self->range.max, 1.06 * point->values[pass]);
        }
      self->any.overflows |= point->overflows;
      self->any.is_invalid |= point->is_invalid;
    }

  return &self->chart;
}

/* The values that all axes after the first have in a row of the map, or else their keys. */
static char *
label_row (const PsSweep *sweep, guint row, gboolean keys)
{
  GString *text = g_string_new (NULL);

  for (guint a = 1; a < sweep->n_axes; a++)
    {
      guint index = ps_sweep_get_value_index (sweep, row * sweep->axes[0]->n_values, a);

      g_string_append_printf (text, "%s%s", a > 1 ? ", " : "",
                              keys ? sweep->axes[a]->key : sweep->axes[a]->values[index]);
    }

  return g_string_free (text, FALSE);
}

static PsChart *
map_new (const PsSweep *sweep, PsPassId pass, PsQuantity quantity)
{
  guint n_columns = sweep->axes[0]->n_values;
  PsMatrix *matrix = ps_matrix_new (n_columns, sweep->n_points / n_columns, unit_of (quantity));
  g_autofree char *label = label_quantity (quantity);

  matrix->x.name = g_strdup (sweep->axes[0]->key);
  matrix->y.name = label_row (sweep, 0, TRUE);
  for (guint i = 0; i < n_columns; i++)
    matrix->x.labels[i] = g_strdup (sweep->axes[0]->values[i]);
  for (guint i = 0; i < matrix->y.n_labels; i++)
    matrix->y.labels[i] = label_row (sweep, i, FALSE);

  matrix->scale_label = ps_chart_title_in (ps_name_pass (pass), label);
  matrix->edge_key = _ ("The plan changes");
  matrix->dot_key = _ ("Does not fit in tile memory");
  matrix->blank_key = _ ("No figure");

  for (guint i = 0; i < sweep->n_points; i++)
    {
      const PsSweepPoint *point = &sweep->points[i];

      matrix->cells[i] = (PsMatrixCell){
        .value = value_at (point, pass, quantity),
        .tooltip = describe_point (sweep, i, quantity),
        .target = target_for_point (point->error != NULL, i),
        .is_dotted = overflows (point, pass),
        .has_edge = point->passes[pass].plan_changed,
      };
    }

  return ps_matrix_finish (matrix);
}

PsChart *
ps_sweep_chart_new (const PsSweep *sweep, PsPassId pass, PsQuantity quantity)
{
  PsChart *chart =
      sweep->n_axes == 1 ? lines_new (sweep, quantity) : map_new (sweep, pass, quantity);
  g_autoptr (GString) keys = g_string_new (sweep->axes[0]->key);
  guint n_changes = 0;

  for (guint a = 1; a < sweep->n_axes; a++)
    g_string_append_printf (keys, ", %s", sweep->axes[a]->key);
  for (guint i = 0; i < sweep->n_points; i++)
    n_changes += sweep->points[i].passes[PS_PASS_FWD].plan_changed
                 || sweep->points[i].passes[PS_PASS_BWD].plan_changed;

  /* Translators: a figure, such as "Tiles used", and the keys that a sweep varies. */
  chart->title = g_strdup_printf (_ ("%s against %s"), ps_quantity_get_label (quantity), keys->str);
  chart->description =
      g_strdup_printf (_ ("%s. Points: %s. Points at which a plan changes: %s."), chart->title,
                       ps_word_count (sweep->n_points).str, ps_word_count (n_changes).str);

  return chart;
}
