/* A slice of a simulated tensor, coloured by its values or by their distance from the reference. */

#include "config.h"

#include "app/charts/ps-charts.h"
#include "app/charts/ps-tensor-chart.h"
#include "app/charts/toolkit/ps-boxes.h"
#include "app/charts/toolkit/ps-legend.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#define N_RANGE_SAMPLES 128 /* along each edge */

typedef struct
{
  PsTensorChart base;
  PsRun *run;
  PsChecker *checker; /* of an error map, as is the verdict */
  const PsVerdict *verdict;
  PsScale scale;
  gboolean is_whole; /* every value is an integer */
  gboolean has_flaws;
} ValuesChart;

typedef struct
{
  double value;
  gboolean is_flawed; /* a mismatch, or a value that no colour stands for */
} Reading;

static Reading
read_element (ValuesChart *self, const PsElement *element)
{
  if (self->checker != NULL)
    {
      PsElementCheck check = ps_checker_check (self->checker, element);

      return (Reading){ check.error, !check.passed };
    }

  const PsTensor *tensor = self->run->tensors[self->base.planes[0].slice.tensor];
  double value = ps_tensor_get (tensor, ps_shape_index_of (&tensor->shape, element));

  return (Reading){ value, !isfinite (value) };
}

static void
survey_slice (ValuesChart *self)
{
  const PsPlane *plane = &self->base.planes[0];
  guint64 n_rows = MIN (plane->rows.size, N_RANGE_SAMPLES);
  guint64 n_columns = MIN (plane->columns.size, N_RANGE_SAMPLES);
  PsRuler range = { INFINITY, -INFINITY, PS_UNIT_VALUE };

  self->is_whole = TRUE;
  for (guint64 r = 0; r < n_rows; r++)
    for (guint64 c = 0; c < n_columns; c++)
      {
        PsElement element = ps_plane_get_element (plane, r * plane->rows.size / n_rows,
                                                  c * plane->columns.size / n_columns);
        Reading reading = read_element (self, &element);

        self->has_flaws |= reading.is_flawed;
        if (!reading.is_flawed && isfinite (reading.value))
          {
            range.min = MIN (range.min, reading.value);
            range.max = MAX (range.max, reading.value);
            self->is_whole &= reading.value == floor (reading.value);
          }
      }

  if (range.min > range.max)
    range.min = range.max = 0;
  self->scale.range = range;
}

static gboolean
is_exact (const ValuesChart *self)
{
  return self->checker != NULL && self->scale.range.max == 0;
}

static PsColor
color_of (const ValuesChart *self, const PsPalette *palette, Reading reading)
{
  if (reading.is_flawed)
    return palette->mark;
  if (is_exact (self) && reading.value == 0)
    return ps_color_mix (palette->background, palette->hues[PS_HUE_GREEN], 0.3);

  return ps_scale_color (&self->scale, palette, reading.value);
}

static double
values_draw_legend (PsTensorChart *base, PsCanvas *canvas, PsRect place)
{
  ValuesChart *self = (ValuesChart *) base;
  gboolean is_errors = self->checker != NULL;
  PsLegendKey keys[2];
  guint n_keys = 0;
  double y = place.y + 0.4 * canvas->em;

  if (is_exact (self))
    keys[n_keys++] = (PsLegendKey){ _ ("Equal to the reference"),
                                    color_of (self, &canvas->palette, (Reading){ 0 }) };
  else
    y += ps_legend_draw_scale (canvas, place.x, y, place.width, &self->scale,
                               is_errors ? _ ("Absolute error") : _ ("Value"), 0, NULL);

  if (self->has_flaws)
    keys[n_keys++] = (PsLegendKey){ is_errors ? _ ("Mismatch") : _ ("Not a finite number"),
                                    canvas->palette.mark };
  y += ps_legend_draw_keys (canvas, place.x, y, place.width, keys, n_keys);

  return ceil (y - place.y);
}

/* Numbers in some cells and not in others would mislead, and errors need room for their zeros. */
static gboolean
shows_numbers (const ValuesChart *self, const PsCanvas *canvas)
{
  const PsPlane *plane = &self->base.planes[0];
  double size = MAX (fabs (self->scale.range.min), fabs (self->scale.range.max));
  double needed_em = self->is_whole ? 1 + 0.45 * log10 (MAX (size, 5)) : size < 0.1 ? 4 : 2.3;

  return plane->rows.pitch >= 1.3 * canvas->em && plane->columns.pitch >= needed_em * canvas->em;
}

static void
values_draw (PsChart *chart, PsCanvas *canvas)
{
  ValuesChart *self = (ValuesChart *) chart;
  const PsPlane *plane = &self->base.planes[0];
  guint n_columns = plane->columns.n_bands;
  guint n_cells = plane->rows.n_bands * n_columns;
  g_autofree Reading *readings = g_new (Reading, n_cells);
  double gap = ps_plane_get_gap (plane, canvas);
  gboolean has_numbers = shows_numbers (self, canvas);
  PsBoxes boxes;

  ps_boxes_begin (&boxes, canvas, plane->frame);
  for (guint i = 0; i < n_cells; i++)
    {
      PsElement element = ps_plane_get_element (plane, plane->rows.bands[i / n_columns].index,
                                                plane->columns.bands[i % n_columns].index);
      PsRect cell = ps_plane_get_band_cell (plane, i / n_columns, i % n_columns);

      readings[i] = read_element (self, &element);
      ps_boxes_add (&boxes, (PsRect){ cell.x, cell.y, cell.width - gap, cell.height - gap },
                    color_of (self, &canvas->palette, readings[i]));
    }
  ps_boxes_end (&boxes);

  for (guint i = 0; i < n_cells && has_numbers; i++)
    {
      PsRect cell = ps_plane_get_band_cell (plane, i / n_columns, i % n_columns);

      if (ps_rect_encloses (plane->frame, cell))
        ps_canvas_cell_value (canvas, cell, readings[i].value,
                              color_of (self, &canvas->palette, readings[i]));
    }

  /* One wrong element among thousands would be too small to see, or fall between the bands. */
  if (self->verdict != NULL && self->verdict->n_mismatches > 0)
    ps_tensor_chart_mark_element (&self->base, canvas, plane->slice.tensor,
                                  &self->verdict->first_mismatch.element,
                                  2 * ps_canvas_hairline (canvas), canvas->palette.mark);
  ps_tensor_chart_draw_labels (&self->base, canvas);
}

static char *
values_describe (PsChart *chart, PsChartItem item)
{
  ValuesChart *self = (ValuesChart *) chart;
  PsChartTarget target = ps_tensor_chart_get_target (chart, item);
  GString *text =
      ps_chart_name_element (target.tensor, &target.element, chart->plan->problem.n_dims);

  if (self->checker == NULL)
    {
      ps_chart_append_figure (text, _ ("Value"),
                              ps_word_value (read_element (self, &target.element).value).str);
      return g_string_free (text, FALSE);
    }

  PsElementCheck check = ps_checker_check (self->checker, &target.element);

  ps_chart_append_figure (text, _ ("Simulated"),
                          check.is_poison ? _ ("never written") : ps_word_value (check.actual).str);
  ps_chart_append_figure (text, _ ("Reference"), ps_word_value (check.expected).str);
  ps_chart_append_figure (text, _ ("Absolute error"), ps_word_value (check.error).str);
  ps_chart_append_figure (text, _ ("Allowed"), ps_word_value (check.bound).str);

  return g_string_free (text, FALSE);
}

static void
values_clear (PsChart *chart)
{
  ValuesChart *self = (ValuesChart *) chart;

  ps_tensor_chart_clear (chart);
  g_clear_pointer (&self->checker, ps_checker_free);
  ps_run_unref (self->run);
}

static const PsChartClass values_class = {
  .measure = ps_tensor_chart_measure,
  .draw = values_draw,
  .clear = values_clear,
  .describe = values_describe,
  .get_target = ps_tensor_chart_get_target,
  .find_selected = ps_tensor_chart_find_selected,
  .mark_selection = ps_tensor_chart_mark_selection,
  .mark_hover = ps_tensor_chart_mark_hover,
  .layout = ps_tensor_chart_layout,
  .locate = ps_tensor_chart_locate,
  .pick = ps_tensor_chart_pick,
  .move = ps_tensor_chart_move,
};

static ValuesChart *
values_chart_new (const PsRun *run, PsTensorId tensor, const PsSlice *slice)
{
  ValuesChart *self = ps_chart_new (&values_class, sizeof (ValuesChart), run->plan);

  self->run = ps_run_ref (run);
  self->base.max_pitch_em = 7;
  self->base.draw_legend = values_draw_legend;
  ps_tensor_chart_add_plane (&self->base, slice, tensor, FALSE);

  return self;
}

PsChart *
ps_values_chart_new (const PsRun *run, PsTensorId tensor, const PsSlice *slice)
{
  ValuesChart *self = values_chart_new (run, tensor, slice);
  const PsPlane *plane = &self->base.planes[0];
  PsChart *chart = &self->base.chart;

  survey_slice (self);
  chart->title = ps_chart_title_in (plane->name, _ ("Values"));
  chart->description =
      g_strdup_printf (_ ("The slice %s %s, coloured by value on a scale from %s to %s."),
                       plane->name, plane->subscript, ps_word_value (self->scale.range.min).str,
                       ps_word_value (self->scale.range.max).str);

  return chart;
}

PsChart *
ps_error_map_new (const PsRun *run, PsPassId pass, const PsSlice *slice)
{
  ValuesChart *self = values_chart_new (run, ps_pass_result_tensor (pass), slice);
  const PsPlane *plane = &self->base.planes[0];
  PsChart *chart = &self->base.chart;

  self->checker = ps_checker_new (run->plan, run->tensors, pass);
  self->verdict = &run->verdicts[pass];
  survey_slice (self);
  self->scale.range.min = 0;
  self->has_flaws = self->verdict->n_mismatches > 0;

  chart->title = ps_chart_title_in (ps_name_pass (pass), _ ("Error map"));
  chart->description = g_strdup_printf (
      _ ("The slice %s %s, coloured by its distance from the reference. In the whole tensor, the "
         "largest error is %s and the number of mismatches is %s."),
      plane->name, plane->subscript, ps_word_value (self->verdict->worst.check.error).str,
      ps_word_count (self->verdict->n_mismatches).str);

  return chart;
}
