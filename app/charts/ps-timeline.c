/* A row for each tile, through the steps of a pass. Where tiles outnumber the pixels, a line of
 * pixels shows the busiest of its tiles in each step, so the one that holds all up never vanishes.
 * Items are a tile's steps, tile by tile. */

#include "config.h"

#include "app/charts/ps-charts.h"
#include "app/charts/toolkit/ps-boxes.h"
#include "app/charts/toolkit/ps-chart-private.h"
#include "app/charts/toolkit/ps-legend.h"
#include "app/words/ps-timing-words.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#define MAX_ROW_EM 2.2
#define FEW_TILES 100 /* so that each has a line of its own */

typedef struct
{
  PsChart chart;
  PsTiming *timing;
  double cycles;
  guint n_steps;
  guint32 *steps; /* those of the pass that take time */
} Timeline;

static const PsStepTiming *
step_at (const Timeline *self, guint index)
{
  return &self->timing->steps[self->steps[index]];
}

static double
draw_keys (const Timeline *self, PsCanvas *canvas, double x, double y, double width)
{
  g_autofree char *unit = ps_chart_label_with_kind (_ ("Tiles against cycles"), PS_FIGURE_MODELLED);
  PsLegendKey keys[PS_N_ACTIVITIES + 3] = {
    [PS_N_ACTIVITIES] = { _ ("Waiting"), canvas->palette.faint },
    [PS_N_ACTIVITIES + 1] = { unit, 0, PS_SWATCH_NONE },
    [PS_N_ACTIVITIES + 2] = { _ ("Where tiles share a line, the busiest shows"), 0,
                              PS_SWATCH_NONE },
  };
  guint n_keys = G_N_ELEMENTS (keys) - (self->timing->n_tiles <= FEW_TILES);

  for (PsActivity a = 0; a < PS_N_ACTIVITIES; a++)
    keys[a] =
        (PsLegendKey){ ps_activity_get_label (a), canvas->palette.hues[ps_hue_for_activity (a)] };

  return 0.3 * canvas->em
         + ps_legend_draw_keys (canvas, x, y + 0.3 * canvas->em, width, keys, n_keys);
}

/* The height of all but the rows. */
static double
measure_around (const Timeline *self, PsCanvas *canvas, double width)
{
  return ceil (2 * ps_ruler_height (canvas) + draw_keys (self, canvas, 0, 0, width));
}

static void
timeline_measure (PsChart *chart, PsCanvas *canvas, double width, double *minimum, double *natural)
{
  Timeline *self = (Timeline *) chart;
  double rows = 1.5 * canvas->em * self->timing->n_tiles;
  double around = measure_around (self, canvas, width);

  *minimum = around + MIN (rows, 7 * canvas->em);
  *natural = around + MIN (rows, CLAMP (0.4 * width, 10 * canvas->em, 24 * canvas->em));
}

static void
timeline_layout (PsChart *chart, PsCanvas *canvas)
{
  Timeline *self = (Timeline *) chart;
  PsRect body = chart->body;
  guint n_tiles = self->timing->n_tiles;
  double gutter = ps_ruler_width (canvas, (PsRuler){ 0, n_tiles - 1 });
  double height = CLAMP (body.height - measure_around (self, canvas, body.width), 1,
                         MAX_ROW_EM * canvas->em * n_tiles);

  chart->n_frames = 1;
  chart->frames[0] = (PsRect){ body.x + gutter, body.y + ps_ruler_height (canvas),
                               MAX (body.width - gutter, 1), height };
  chart->max_zoom_x = self->cycles * 0.5 * canvas->em / chart->frames[0].width;
  chart->max_zoom_y = n_tiles * 1.5 * canvas->em / height;
}

static double
cycle_to_x (const Timeline *self, PsRect content, guint64 cycle)
{
  return content.x + (double) cycle * content.width / self->cycles;
}

static guint
busiest_tile (const PsStepTiming *step, guint first, guint end)
{
  guint busiest = first;

  for (guint tile = first + 1; tile < end; tile++)
    if (step->tiles[tile].exchange_cycles + step->tiles[tile].work_cycles
        > step->tiles[busiest].exchange_cycles + step->tiles[busiest].work_cycles)
      busiest = tile;

  return busiest;
}

/* `row` gives the top and the height of a band of tiles. */
static void
add_band (const Timeline *self, PsBoxes *boxes, PsRect content, PsRect row, guint first, guint end)
{
  for (guint s = 0; s < self->n_steps; s++)
    {
      guint tile = busiest_tile (step_at (self, s), first, end);

      for (PsActivity a = 0; a < PS_N_ACTIVITIES; a++)
        {
          PsSpan span = ps_step_timing_get_span (step_at (self, s), tile, a);

          row.x = cycle_to_x (self, content, span.begin);
          row.width = cycle_to_x (self, content, span.end) - row.x;
          ps_boxes_add (boxes, row, boxes->canvas->palette.hues[ps_hue_for_activity (a)]);
        }
    }
}

static void
draw_rows (const Timeline *self, PsCanvas *canvas, PsRect frame, PsRect content)
{
  guint n_tiles = self->timing->n_tiles;
  double pitch = content.height / n_tiles;
  double gap = pitch >= 5 ? ps_canvas_snap (canvas, MAX (0.12 * pitch, 0.6)) : 0;
  guint n_bands = pitch >= 1 ? n_tiles : (guint) MAX (1, round (content.height));
  double band_height = content.height / n_bands;
  guint end = (guint) MIN (n_bands, ceil ((ps_rect_bottom (frame) - content.y) / band_height));
  PsBoxes boxes;

  ps_boxes_begin (&boxes, canvas, frame);
  for (guint band = (guint) MAX (0, (frame.y - content.y) / band_height); band < end; band++)
    {
      PsSpan tiles = ps_span_share (n_tiles, n_bands, band);
      PsRect row = { 0, content.y + band * band_height + gap / 2, 0, band_height - gap };

      add_band (self, &boxes, content, row, tiles.begin, tiles.end);
    }
  ps_boxes_end (&boxes);
}

static PsRect
step_column (const Timeline *self, PsRect content, guint index)
{
  const PsStepTiming *step = step_at (self, index);
  double x = cycle_to_x (self, content, step->start_cycle);

  return (PsRect){ x, content.y, cycle_to_x (self, content, step->start_cycle + step->cycles) - x,
                   content.height };
}

static void
draw_steps (const Timeline *self, PsCanvas *canvas, PsRect frame, PsRect content)
{
  PsTextStyle style = { PS_SMALL_TEXT };
  double top = self->chart.body.y;
  double inset = 0.3 * canvas->em;

  for (guint s = 0; s < self->n_steps; s++)
    {
      const char *label = ps_step_get_label (&self->chart.plan->program, self->steps[s]);
      PsRect column = step_column (self, content, s);

      if (!ps_rect_clip (&column, frame))
        continue;

      ps_canvas_vline (canvas, column.x, top, ps_rect_bottom (frame), canvas->palette.rule);
      if (ps_canvas_measure (canvas, label, style).width + inset + 1 <= column.width)
        ps_canvas_text (canvas, column.x + inset, top, label, style);
    }
}

static void
timeline_draw (PsChart *chart, PsCanvas *canvas)
{
  Timeline *self = (Timeline *) chart;
  PsRect frame = chart->frames[0];
  PsRect content = ps_chart_get_content (chart, 0);
  PsRect view = chart->viewport;
  double n_tiles = self->timing->n_tiles;
  /* A tile's number stands at the middle of its row. */
  PsRuler tiles = { ps_rect_bottom (view) * n_tiles - 0.5, view.y * n_tiles - 0.5 };
  PsRuler cycles = { view.x * self->cycles, ps_rect_right (view) * self->cycles };

  ps_canvas_fill (canvas, frame, canvas->palette.faint);
  draw_rows (self, canvas, frame, content);
  draw_steps (self, canvas, frame, content);
  ps_ruler_draw_beside (canvas, tiles, frame, FALSE);
  ps_ruler_draw_below (canvas, cycles, frame, FALSE);
  draw_keys (self, canvas, chart->body.x, ps_rect_bottom (frame) + ps_ruler_height (canvas),
             chart->body.width);
}

static guint
timeline_locate (PsChart *chart, PsChartItem item, PsRect *rect)
{
  Timeline *self = (Timeline *) chart;
  guint tile = item / self->n_steps;

  *rect = step_column (self, ps_chart_get_content (chart, 0), item % self->n_steps);
  rect->height /= self->timing->n_tiles;
  rect->y += tile * rect->height;

  return 0;
}

static PsChartItem
timeline_pick (PsChart *chart, guint frame, double x, double y)
{
  Timeline *self = (Timeline *) chart;
  PsRect content = ps_chart_get_content (chart, 0);
  guint n_tiles = self->timing->n_tiles;
  guint tile = (guint) CLAMP ((y - content.y) / content.height * n_tiles, 0, n_tiles - 1);

  for (guint s = 0; s < self->n_steps; s++)
    if (x < ps_rect_right (step_column (self, content, s)))
      return (PsChartItem) tile * self->n_steps + s;

  return PS_CHART_NO_ITEM;
}

static PsChartItem
timeline_move (PsChart *chart, PsChartItem item, PsChartMove move)
{
  return ps_chart_move_in_grid (item, move, ((Timeline *) chart)->n_steps, chart->n_items);
}

static PsChartTarget
timeline_get_target (PsChart *chart, PsChartItem item)
{
  return ps_chart_get_tile_target (chart, item / ((Timeline *) chart)->n_steps);
}

static PsChartItem
timeline_find_selected (PsChart *chart, const PsSelection *selection)
{
  Timeline *self = (Timeline *) chart;
  guint index = 0;

  if (selection->tile >= self->timing->n_tiles || self->n_steps == 0)
    return PS_CHART_NO_ITEM;

  for (guint s = 0; s < self->n_steps; s++)
    if (self->steps[s] == ps_selection_get_step (selection, chart->plan))
      index = s;

  return (PsChartItem) selection->tile * self->n_steps + index;
}

static void
timeline_mark_selection (PsChart *chart, PsCanvas *canvas, const PsSelection *selection)
{
  PsChartItem item = timeline_find_selected (chart, selection);
  PsRect row;

  if (item == PS_CHART_NO_ITEM)
    return;

  timeline_locate (chart, item, &row);
  row.x = chart->frames[0].x;
  row.width = chart->frames[0].width;
  if (!ps_rect_clip (&row, chart->frames[0]))
    return;

  /* A thin row is drawn again, thicker: its band may show another tile. */
  if (row.height < 4)
    {
      PsBoxes boxes;

      row = (PsRect){ row.x, ps_canvas_snap (canvas, row.y - 2), row.width, 4 };
      ps_canvas_fill (canvas, row, canvas->palette.background);
      ps_boxes_begin (&boxes, canvas, row);
      add_band ((Timeline *) chart, &boxes, ps_chart_get_content (chart, 0), row, selection->tile,
                selection->tile + 1);
      ps_boxes_end (&boxes);
    }
  ps_canvas_ring (canvas, row, ps_canvas_hairline (canvas), canvas->palette.ink);
}

static char *
timeline_describe (PsChart *chart, PsChartItem item)
{
  Timeline *self = (Timeline *) chart;
  guint tile = item / self->n_steps;
  const PsStepTiming *step = step_at (self, item % self->n_steps);
  GString *text = ps_chart_name_tile (&chart->plan->problem.target, tile, FALSE);
  guint64 waiting = step->cycles;

  g_string_append_printf (
      text, " · %s", ps_step_get_label (&chart->plan->program, self->steps[item % self->n_steps]));
  for (PsActivity a = 0; a < PS_N_ACTIVITIES; a++)
    {
      guint64 cycles = ps_span_length (ps_step_timing_get_span (step, tile, a));

      if (cycles > 0)
        ps_chart_append_figure (text, ps_activity_get_label (a), ps_word_cycles (cycles).str);
      waiting -= cycles;
    }
  ps_chart_append_figure (text, _ ("Waiting"), ps_word_cycles (waiting).str);

  return g_string_free (text, FALSE);
}

static void
timeline_clear (PsChart *chart)
{
  Timeline *self = (Timeline *) chart;

  ps_timing_unref (self->timing);
  g_free (self->steps);
}

static const PsChartClass timeline_class = {
  .measure = timeline_measure,
  .draw = timeline_draw,
  .clear = timeline_clear,
  .describe = timeline_describe,
  .get_target = timeline_get_target,
  .find_selected = timeline_find_selected,
  .mark_selection = timeline_mark_selection,
  .layout = timeline_layout,
  .locate = timeline_locate,
  .pick = timeline_pick,
  .move = timeline_move,
};

PsChart *
ps_timeline_new (const PsTiming *timing, PsPassId pass)
{
  Timeline *self = ps_chart_new (&timeline_class, sizeof (Timeline), timing->plan);
  PsRange steps = timing->plan->program.passes[pass].steps;
  GString *description =
      g_string_new (_ ("What each tile does, step by step, in modelled cycles."));

  self->timing = ps_timing_ref (timing);
  self->cycles = MAX ((double) timing->passes[pass].cycles, 1);
  self->steps = g_new (guint32, steps.count);
  for (guint32 s = steps.first; s < steps.first + steps.count; s++)
    if (timing->steps[s].cycles > 0)
      {
        self->steps[self->n_steps++] = s;
        ps_chart_append_figure (description, ps_step_get_label (&timing->plan->program, s),
                                ps_word_cycles (timing->steps[s].cycles).str);
      }

  self->chart.can_zoom = TRUE;
  self->chart.n_items = (guint64) timing->n_tiles * self->n_steps;
  self->chart.title = ps_chart_title_in (ps_name_pass (pass), _ ("Timeline"));
  self->chart.description = g_string_free (description, FALSE);

  return &self->chart;
}
