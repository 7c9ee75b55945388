/* The pictures that are neither sheets nor tiles: a tile's parts, the sync, the six workers, and a
 * vector's lanes. */

#include "config.h"

#include "app/charts/flow/ps-flow-chart-private.h"
#include "app/words/ps-tile-words.h"
#include "app/words/ps-trace-words.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#define MAX_SYNC_ROWS 8

static PsColor
wash (const PsPalette *palette, PsHue hue)
{
  return ps_color_mix (palette->background, palette->hues[hue], 0.5);
}

static void
draw_plate (PsCanvas *canvas, PsRect rect, PsColor color, const char *text)
{
  ps_canvas_fill_rounded (canvas, rect, 0.3 * canvas->em, color);
  ps_canvas_text (canvas, rect.x + rect.width / 2, rect.y + rect.height / 2, text,
                  (PsTextStyle){ .color = ps_color_ink_on (color),
                                 .xalign = 0.5,
                                 .yalign = 0.5,
                                 .max_width = rect.width,
                                 .wrap = TRUE });
}

/* 8 ems wide and 12 high, with a link of 1.5 below it. */
static void
draw_tile_parts (PsCanvas *canvas, const PsTarget *target, guint tile, double x, double y)
{
  const PsPalette *palette = &canvas->palette;
  const double em = canvas->em;
  const PsTextStyle centred = { .bold = TRUE, .xalign = 0.5 };
  const PsWord memory = ps_word_printf ("%s\n%s", _ ("Memory"),
                                        ps_word_bytes (ps_target_get_tile_bytes (target)).str);

  ps_canvas_fill (canvas, (PsRect){ x + 3.7 * em, y + 11 * em, 0.6 * em, 3 * em },
                  wash (palette, PS_HUE_ORANGE));
  ps_canvas_fill_rounded (canvas, (PsRect){ x, y, 8 * em, 12 * em }, 0.6 * em,
                          wash (palette, PS_HUE_BLUE));
  ps_canvas_text (canvas, x + 4 * em, y + 0.4 * em,
                  ps_word_printf (_ ("Tile %s"), ps_word_tile (tile).str).str, centred);
  for (guint worker = 0; worker < PS_N_WORKERS; worker++)
    draw_plate (canvas,
                (PsRect){ x + (0.6 + worker % 3 * 2.35) * em, y + (worker < 3 ? 2.1 : 4.1) * em,
                          2.1 * em, 1.75 * em },
                palette->background, ps_word_count (worker).str);
  ps_canvas_text (canvas, x + 4 * em, y + 6.05 * em, _ ("Six workers"),
                  (PsTextStyle){ PS_SMALL_TEXT, .xalign = 0.5 });
  draw_plate (canvas, (PsRect){ x + 0.6 * em, y + 7.7 * em, 6.8 * em, 3.7 * em },
              palette->background, memory.str);
}

void
ps_flow_draw_anatomy (PsFlowChart *self, PsCanvas *outer, PsRect room)
{
  const guint n_tiles = self->flow->timing->n_tiles;
  const guint n_shown = MIN (n_tiles, room.width > 1.4 * room.height ? 3 : 2);
  const double skip = n_tiles > n_shown ? 2 : 0;
  const double width_em = MAX (9 * n_shown - 1 + skip, 14);
  PsCanvas canvas = *outer;

  canvas.em = MIN (MIN (room.width / width_em, room.height / 17), 1.5 * outer->em);

  const double em = canvas.em;
  const double x = room.x + (room.width - width_em * em) / 2;
  const double y = room.y + (room.height - 17 * em) / 2;

  for (guint i = 0; i < n_shown; i++)
    draw_tile_parts (&canvas, &self->chart.plan->problem.target, i + 1 < n_shown ? i : n_tiles - 1,
                     x + (9 * i + (i + 1 < n_shown ? 0 : skip) + (n_shown == 1 ? 3 : 0)) * em, y);
  if (skip > 0)
    ps_canvas_text (&canvas, x + (9 * (n_shown - 1) + 0.5) * em, y + 6 * em, "…",
                    (PsTextStyle){ 1.5, .xalign = 0.5, .yalign = 0.5 });

  const PsWord exchange =
      ps_word_printf (_ ("Exchange\n%u bytes a cycle for each tile"), PS_EXCHANGE_BYTES_PER_CYCLE);

  draw_plate (&canvas, (PsRect){ x, y + 13.5 * em, width_em * em, 3.5 * em },
              wash (&canvas.palette, PS_HUE_ORANGE), exchange.str);
}

/* In order: the followed tile, the slowest before and after the sync, and others spread evenly. */
static guint
choose_sync_rows (const PsFlowChart *self, guint most, guint32 *tiles)
{
  const PsTiming *timing = self->flow->timing;
  const PsStepTiming *step = &timing->steps[self->scene->step];
  const guint32 before = step->start_cycle > 0 ? step[-1].slowest_tile : self->scene->tile;
  const guint n_spread = timing->n_tiles <= most ? timing->n_tiles : most - 3;
  guint n_rows = 0;

  for (guint32 tile = 0; tile < timing->n_tiles; tile++)
    if (tile == self->scene->tile || tile == step->slowest_tile || tile == before
        || (guint64) tile * n_spread % timing->n_tiles < n_spread)
      tiles[n_rows++] = tile;

  return n_rows;
}

void
ps_flow_draw_sync (PsFlowChart *self, PsCanvas *canvas, PsRect room)
{
  const PsTiming *timing = self->flow->timing;
  const PsRange steps = timing->plan->program.passes[self->flow->pass].steps;
  const PsStepTiming *step = &timing->steps[self->scene->step];
  const double em = canvas->em;
  const PsSpan shown = { step->start_cycle - MIN (step->start_cycle, step->cycles),
                         MIN (step->start_cycle + 2 * step->cycles,
                              timing->passes[self->flow->pass].cycles) };
  guint32 tiles[MAX_SYNC_ROWS];
  const guint n_rows =
      choose_sync_rows (self, (guint) CLAMP (room.height / em / 1.4 - 3, 4, MAX_SYNC_ROWS), tiles);
  const PsTextStyle name = { .xalign = 1, .yalign = 0.5 };
  const PsWord widest = ps_word_printf (_ ("Tile %s"), ps_word_count (timing->n_tiles).str);
  const double gutter = ps_canvas_measure (canvas, widest.str, name).width + 0.6 * em;
  const double pitch = MIN ((room.height - 3.4 * em) / n_rows, 3.6 * em);
  const PsRect plot = { room.x + gutter, room.y + (room.height - n_rows * pitch) / 2,
                        room.width - gutter, n_rows * pitch };
  const double scale = plot.width / (double) ps_span_length (shown);

  for (guint row = 0; row < n_rows; row++)
    {
      const PsRect track = { plot.x, plot.y + (row + 0.1) * pitch, plot.width, 0.8 * pitch };

      ps_canvas_text (canvas, plot.x - 0.6 * em, track.y + track.height / 2,
                      ps_word_printf (_ ("Tile %s"), ps_word_tile (tiles[row]).str).str, name);
      ps_canvas_fill (canvas, track, canvas->palette.faint);
      for (guint32 s = steps.first; s < steps.first + steps.count; s++)
        for (PsActivity activity = 0; activity < PS_N_ACTIVITIES; activity++)
          {
            const PsSpan span = ps_step_timing_get_span (&timing->steps[s], tiles[row], activity);
            PsRect bar = { plot.x + ((double) span.begin - (double) shown.begin) * scale, track.y,
                           (double) ps_span_length (span) * scale, track.height };

            if (ps_rect_clip (&bar, track))
              ps_canvas_fill (canvas, bar, canvas->palette.hues[ps_hue_for_activity (activity)]);
          }
    }

  const double barrier = plot.x + (double) (step->start_cycle - shown.begin) * scale;
  const PsTextStyle small = { PS_SMALL_TEXT, .color = canvas->palette.muted };
  PsTextStyle last = small;

  last.xalign = 1;
  ps_canvas_fill (canvas, (PsRect){ barrier - 1, plot.y - 1.4 * em, 2, plot.height + 1.4 * em },
                  canvas->palette.ink);
  ps_canvas_text (canvas, barrier + 0.4 * em, plot.y - 1.5 * em, _ ("All tiles are ready"),
                  (PsTextStyle){ .bold = TRUE });
  ps_canvas_text (canvas, plot.x, ps_rect_bottom (plot) + 0.2 * em, ps_word_count (shown.begin).str,
                  small);
  ps_canvas_text (canvas, ps_rect_right (plot), ps_rect_bottom (plot) + 0.2 * em,
                  ps_word_cycles (shown.end).str, last);
  self->stage = plot;
}

void
ps_flow_draw_crew (PsFlowChart *self, PsCanvas *canvas, PsRect room)
{
  const PsWorkerLoad *loads = self->scene->vertex->state->workers;
  const double em = canvas->em;
  const double pitch = MIN ((room.height - 1.7 * em) / PS_N_WORKERS, 3 * em);
  const double top = room.y + (room.height - PS_N_WORKERS * pitch + 1.7 * em) / 2;
  const PsTextStyle text = { PS_SMALL_TEXT, .yalign = 0.5 };
  const double gutter =
      ps_canvas_measure (canvas, ps_word_printf (_ ("Worker %u"), 0).str, text).width + 0.6 * em;
  guint64 most = 1;

  for (guint worker = 0; worker < PS_N_WORKERS; worker++)
    most = MAX (most, loads[worker].n_taps);

  const double figure = ps_canvas_measure (canvas, ps_word_count (most).str, text).width + 0.6 * em;

  ps_canvas_text (canvas, room.x, top - 1.7 * em, _ ("Taps of each worker"),
                  (PsTextStyle){ .bold = TRUE, .max_width = room.width });
  for (guint worker = 0; worker < PS_N_WORKERS; worker++)
    {
      const double middle = top + (worker + 0.5) * pitch;
      const PsRect bar = { room.x + gutter, middle - 0.38 * pitch,
                           (room.width - gutter - figure) * (double) loads[worker].n_taps
                               / (double) most,
                           0.76 * pitch };

      ps_canvas_text (canvas, room.x, middle, ps_word_printf (_ ("Worker %u"), worker).str, text);
      if (worker > self->frame->worker)
        continue;

      ps_canvas_fill (canvas, bar, ps_flow_tint (&canvas->palette, worker));
      ps_canvas_text (canvas, ps_rect_right (bar) + 0.4 * em, middle,
                      ps_word_count (loads[worker].n_taps).str, text);
    }
}

static void
draw_lane (PsFlowChart *self, PsCanvas *canvas, guint lane, PsRect cell)
{
  static const PsFlowSheetId rows[] = { PS_FLOW_EXTRA, PS_FLOW_SOURCE, PS_FLOW_TARGET };
  const PsFlowCell *output = &self->scene->sheets[PS_FLOW_TARGET].cells[lane];
  const gboolean is_real = output->kind == PS_FLOW_CELL_ELEMENT;

  ps_canvas_text (canvas, cell.x + cell.width / 2, cell.y - 0.2 * canvas->em,
                  is_real ? ps_word_count (output->element.channel).str : "–",
                  (PsTextStyle){ .color = canvas->palette.muted, .xalign = 0.5, .yalign = 1 });
  for (guint row = 0; row < G_N_ELEMENTS (rows); row++)
    {
      const PsFlowSheetId id = rows[row];

      ps_flow_draw_cell (canvas, cell,
                         is_real
                             ? ps_flow_mark_color (&canvas->palette, self->frame->marks[id][lane])
                             : canvas->palette.tints[1],
                         &self->frame->values[id][lane]);
      cell.y += 1.12 * cell.height;
    }
}

void
ps_flow_draw_lanes (PsFlowChart *self, PsCanvas *canvas, PsRect room)
{
  const char *const labels[] = { _ ("Channel"), _ ("So far"), _ ("Tap"), _ ("Afterwards") };
  const guint32 buffer = self->scene->vertex->operands[PS_OPERAND_IN];
  const guint grain = ps_dtype_grain (ps_program_buffer_dtype (&self->chart.plan->program, buffer));
  const guint n_vectors = self->scene->sheets[PS_FLOW_TARGET].n_columns / grain;
  const double em = canvas->em;
  double gutter = 0;
  guint current = 0;

  for (guint i = 0; i < G_N_ELEMENTS (labels); i++)
    gutter = MAX (gutter, ps_canvas_measure (canvas, labels[i], (PsTextStyle){ 0 }).width + em);
  while (self->frame->marks[PS_FLOW_TARGET][current] != PS_FLOW_MARK_CURRENT)
    current++;

  const guint n_shown =
      (guint) CLAMP ((room.width - gutter + em) / (grain * 2.9 + 1) / em, 1, n_vectors);
  const guint first = MIN (current / grain, n_vectors - n_shown);
  const double across = MIN (((room.width - gutter + em) / n_shown - em) / grain, 6 * em);
  const double down = MIN (across, MAX (room.height - 4.4 * em, em) / 3.24);
  const double span = grain * across;
  const double x = room.x + (room.width + gutter - n_shown * (span + em) + em) / 2;
  const double y = room.y + (room.height - 3.24 * down - 4.4 * em) / 2 + 1.6 * em;

  for (guint i = 0; i < G_N_ELEMENTS (labels); i++)
    ps_canvas_text (
        canvas, x - 0.7 * em, i == 0 ? y - 0.2 * em : y + (1.12 * (i - 1) + 0.5) * down, labels[i],
        (PsTextStyle){
            .color = i == 0 ? canvas->palette.muted : 0, .xalign = 1, .yalign = i == 0 ? 1 : 0.5 });

  for (guint v = 0; v < n_shown; v++)
    {
      const double left = x + v * (span + em);
      const double below = y + 3.24 * down + 0.7 * em;

      for (guint lane = 0; lane < grain; lane++)
        draw_lane (self, canvas, (first + v) * grain + lane,
                   (PsRect){ left + lane * across, y, across, down });
      ps_canvas_hline (canvas, left, left + span - 2, below, canvas->palette.ink);
      ps_canvas_vline (canvas, left + 0.5, below - 0.4 * em, below, canvas->palette.ink);
      ps_canvas_vline (canvas, left + span - 2.5, below - 0.4 * em, below, canvas->palette.ink);
      ps_canvas_text (canvas, left + span / 2, below + 0.3 * em,
                      span > 12 * em ? _ ("One vector, 64 bits") : _ ("64 bits"),
                      (PsTextStyle){ .xalign = 0.5 });
    }
}
