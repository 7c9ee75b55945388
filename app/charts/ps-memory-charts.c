/* What fills tile memory: a stacked column for every tile, or the bars of one. */

#include "config.h"

#include "app/charts/ps-charts.h"
#include "app/charts/toolkit/ps-bars.h"
#include "app/charts/toolkit/ps-boxes.h"
#include "app/charts/toolkit/ps-legend.h"
#include "app/words/ps-tile-words.h"
#include "app/words/ps-timing-words.h"

#include <glib/gi18n-lib.h>
#include <math.h>

static const PsHue kind_hues[PS_N_MEMORY_KINDS] = {
  [PS_MEMORY_TENSORS] = PS_HUE_BLUE,        [PS_MEMORY_TEMPORARIES] = PS_HUE_GREEN,
  [PS_MEMORY_RECEIVED] = PS_HUE_ORANGE,     [PS_MEMORY_CONSTANTS] = PS_HUE_SKY,
  [PS_MEMORY_VERTEX_STATE] = PS_HUE_PURPLE,
};

typedef struct
{
  PsChart chart;
  PsTiming *timing;
  const PsMemory *memory;
  PsRuler range;
  double limit;     /* the capacity less the reserve */
  guint kinds_used; /* a bit for each PsMemoryKind */
} MemoryChart;

/* The capacity is in view unless that would flatten the picture. */
static gboolean
shows_capacity (double used, double capacity)
{
  return 4 * used > capacity;
}

static char *
describe_use (const PsMemory *memory, guint tile)
{
  guint64 used = ps_tile_memory_total (&memory->tiles[tile]) + memory->reserve_bytes;

  return g_strdup_printf (_ ("With the reserve of %s, tile %s uses %s of its %s."),
                          ps_word_bytes (memory->reserve_bytes).str, ps_word_tile (tile).str,
                          ps_word_percent ((double) used / (double) memory->capacity_bytes).str,
                          ps_word_bytes (memory->capacity_bytes).str);
}

static double
draw_footer (const MemoryChart *self, PsCanvas *canvas, double x, double y, double width)
{
  PsLegendKey keys[PS_N_MEMORY_KINDS + 1];
  guint n_keys = 0;
  double height = 0.3 * canvas->em;

  for (PsMemoryKind kind = 0; kind < PS_N_MEMORY_KINDS; kind++)
    if (self->kinds_used & 1U << kind)
      keys[n_keys++] =
          (PsLegendKey){ ps_memory_kind_get_label (kind), canvas->palette.hues[kind_hues[kind]] };
  if (self->limit <= self->range.max)
    keys[n_keys++] =
        (PsLegendKey){ _ ("Capacity, less the reserve"), canvas->palette.mark, PS_SWATCH_DASHED };

  height += ps_legend_draw_keys (canvas, x, y + height, width, keys, n_keys) + 0.25 * canvas->em;
  height += ps_canvas_note (canvas, x, y + height, width, self->chart.description);

  return ceil (height);
}

static void
memory_measure (PsChart *chart, PsCanvas *canvas, double width, double *minimum, double *natural)
{
  double around =
      ps_ruler_height (canvas) + draw_footer ((MemoryChart *) chart, canvas, 0, 0, width);

  *minimum = around + 6 * canvas->em;
  *natural = around + CLAMP (0.25 * width, 8 * canvas->em, 15 * canvas->em);
}

static void
memory_layout (PsChart *chart, PsCanvas *canvas)
{
  MemoryChart *self = (MemoryChart *) chart;
  PsRect body = chart->body;
  double gutter = ps_ruler_width (canvas, self->range);
  double below = ps_ruler_height (canvas) + draw_footer (self, canvas, 0, 0, body.width);

  chart->n_frames = 1;
  chart->frames[0] = (PsRect){ body.x + gutter, body.y, MAX (body.width - gutter, 1),
                               MAX (body.height - below, 1) };
  chart->max_zoom_x = (double) chart->n_items * 2 * canvas->em / chart->frames[0].width;
}

static double
height_of (const MemoryChart *self, double size_bytes)
{
  PsRect frame = self->chart.frames[0];

  return ps_rect_bottom (frame) - frame.height * ps_ruler_fraction (self->range, size_bytes);
}

static const PsTileMemory *
fullest_among (const PsMemory *memory, PsSpan tiles)
{
  const PsTileMemory *fullest = &memory->tiles[tiles.begin];

  for (guint64 tile = tiles.begin + 1; tile < tiles.end; tile++)
    if (ps_tile_memory_total (&memory->tiles[tile]) > ps_tile_memory_total (fullest))
      fullest = &memory->tiles[tile];

  return fullest;
}

/* Where tiles outnumber the pixels, a column shows the fullest of its tiles. */
static void
draw_columns (const MemoryChart *self, PsCanvas *canvas)
{
  PsRect frame = self->chart.frames[0];
  PsRect content = ps_chart_get_content (&self->chart, 0);
  guint n_tiles = self->timing->n_tiles;
  guint n_bands = (guint) CLAMP (round (content.width), 1, n_tiles);
  double pitch = content.width / n_bands;
  double gap = pitch >= 5 ? ps_canvas_snap (canvas, 0.2 * pitch) : 0;
  guint end = (guint) MIN (n_bands, ceil ((ps_rect_right (frame) - content.x) / pitch));
  PsBoxes boxes;

  ps_boxes_begin (&boxes, canvas, frame);
  for (guint band = (guint) MAX (0, (frame.x - content.x) / pitch); band < end; band++)
    {
      const PsTileMemory *tile =
          fullest_among (self->memory, ps_span_share (n_tiles, n_bands, band));
      double level = 0;

      for (PsMemoryKind kind = 0; kind < PS_N_MEMORY_KINDS; kind++)
        {
          double bottom = height_of (self, level);

          level += (double) tile->bytes[kind];
          ps_boxes_add (&boxes,
                        (PsRect){ content.x + band * pitch + gap / 2, height_of (self, level),
                                  pitch - gap, bottom - height_of (self, level) },
                        canvas->palette.hues[kind_hues[kind]]);
        }
    }
  ps_boxes_end (&boxes);
}

static void
memory_draw (PsChart *chart, PsCanvas *canvas)
{
  MemoryChart *self = (MemoryChart *) chart;
  PsRect frame = chart->frames[0];
  double n_tiles = self->timing->n_tiles;
  PsRuler tiles = { chart->viewport.x * n_tiles - 0.5,
                    ps_rect_right (chart->viewport) * n_tiles - 0.5 };

  ps_ruler_draw_beside (canvas, self->range, frame, TRUE);
  draw_columns (self, canvas);
  if (self->limit <= self->range.max)
    ps_canvas_dashed_line (canvas, frame.x, height_of (self, self->limit), ps_rect_right (frame),
                           height_of (self, self->limit), canvas->palette.mark);
  ps_ruler_draw_below (canvas, tiles, frame, FALSE);
  draw_footer (self, canvas, chart->body.x, ps_rect_bottom (frame) + ps_ruler_height (canvas),
               chart->body.width);
}

static guint
memory_locate (PsChart *chart, PsChartItem item, PsRect *rect)
{
  *rect = ps_chart_get_content (chart, 0);
  rect->width /= (double) chart->n_items;
  rect->x += (double) item * rect->width;

  return 0;
}

static PsChartItem
memory_pick (PsChart *chart, guint frame, double x, double y)
{
  PsRect content = ps_chart_get_content (chart, 0);
  double n_tiles = (double) chart->n_items;

  return (PsChartItem) CLAMP ((x - content.x) / content.width * n_tiles, 0, n_tiles - 1);
}

static PsChartItem
memory_move (PsChart *chart, PsChartItem item, PsChartMove move)
{
  return ps_chart_move_in_grid (item, move, chart->n_items, chart->n_items);
}

static char *
memory_describe (PsChart *chart, PsChartItem item)
{
  const PsTileMemory *tile = &((MemoryChart *) chart)->memory->tiles[item];
  GString *text = ps_chart_name_tile (&chart->plan->problem.target, item, FALSE);

  g_string_append_printf (text, " · %s", ps_word_bytes (ps_tile_memory_total (tile)).str);
  for (PsMemoryKind kind = 0; kind < PS_N_MEMORY_KINDS; kind++)
    if (tile->bytes[kind] > 0)
      ps_chart_append_figure (text, ps_memory_kind_get_label (kind),
                              ps_word_bytes (tile->bytes[kind]).str);

  return g_string_free (text, FALSE);
}

static void
memory_clear (PsChart *chart)
{
  ps_timing_unref (((MemoryChart *) chart)->timing);
}

static const PsChartClass memory_class = {
  .measure = memory_measure,
  .draw = memory_draw,
  .clear = memory_clear,
  .describe = memory_describe,
  .get_target = ps_chart_get_tile_target,
  .find_selected = ps_chart_find_selected_tile,
  .layout = memory_layout,
  .locate = memory_locate,
  .pick = memory_pick,
  .move = memory_move,
};

PsChart *
ps_memory_chart_new (const PsTiming *timing, PsPassId pass)
{
  MemoryChart *self = ps_chart_new (&memory_class, sizeof (MemoryChart), timing->plan);
  const PsMemory *memory = &timing->passes[pass].memory;
  double fullest = MAX ((double) memory->fullest_bytes, 1);
  g_autofree char *use = describe_use (memory, memory->fullest_tile);

  self->timing = ps_timing_ref (timing);
  self->memory = memory;
  self->limit = MAX ((double) memory->capacity_bytes - (double) memory->reserve_bytes, 0);
  self->range = (PsRuler){
    0, 1.08 * (shows_capacity (fullest, self->limit) ? MAX (fullest, self->limit) : fullest),
    PS_UNIT_BYTES
  };

  for (guint tile = 0; tile < timing->n_tiles; tile++)
    for (PsMemoryKind kind = 0; kind < PS_N_MEMORY_KINDS; kind++)
      self->kinds_used |= (guint) (memory->tiles[tile].bytes[kind] > 0) << kind;

  self->chart.can_zoom = TRUE;
  self->chart.n_items = timing->n_tiles;
  self->chart.title = ps_chart_title_in (ps_name_pass (pass), _ ("Memory of each tile"));
  self->chart.description = g_strdup_printf (_ ("A column for each tile; the fullest holds %s. %s"),
                                             ps_word_bytes (memory->fullest_bytes).str, use);

  return &self->chart;
}

PsChart *
ps_tile_memory_chart_new (const PsTiming *timing, PsPassId pass, guint tile)
{
  const PsMemory *memory = &timing->passes[pass].memory;
  const PsTileMemory *own = &memory->tiles[tile];
  PsBars *bars = ps_bars_new (timing->plan, PS_UNIT_BYTES);
  g_autoptr (GString) name = ps_chart_name_tile (&timing->plan->problem.target, tile, FALSE);
  guint64 used = ps_tile_memory_total (own) + memory->reserve_bytes;
  gboolean fits = used <= memory->capacity_bytes;
  double level = 0;

  bars->is_waterfall = TRUE;
  for (PsMemoryKind kind = 0; kind < PS_N_MEMORY_KINDS; kind++)
    if (own->bytes[kind] > 0)
      {
        PsBar *row = ps_bars_add (bars, ps_memory_kind_get_label (kind),
                                  ps_word_bytes (own->bytes[kind]).str,
                                  g_strdup (ps_memory_kind_get_definition (kind)));

        ps_bars_add_segment (bars, row, level, (double) own->bytes[kind], kind_hues[kind]);
        level += (double) own->bytes[kind];
      }

  PsBar *row =
      ps_bars_add (bars, _ ("Reserve"), ps_word_bytes (memory->reserve_bytes).str,
                   g_strdup (_ ("What the model sets aside on every tile for code and stacks.")));

  ps_bars_add_segment (bars, row, level, (double) memory->reserve_bytes, PS_HUE_GREY);

  bars->note = describe_use (memory, tile);
  row = ps_bars_add (
      bars, fits ? _ ("Free") : _ ("Too much"),
      ps_word_bytes (fits ? memory->capacity_bytes - used : used - memory->capacity_bytes).str,
      g_strdup (bars->note));
  row->bold = TRUE;
  if (!fits)
    ps_bars_add_segment (bars, row, (double) used, (double) memory->capacity_bytes - (double) used,
                         PS_HUE_RED);
  if (shows_capacity ((double) used, (double) memory->capacity_bytes))
    bars->range.max = MAX (bars->range.max, (double) memory->capacity_bytes);

  return ps_bars_finish (bars, ps_chart_title_in (name->str, _ ("Memory")));
}
