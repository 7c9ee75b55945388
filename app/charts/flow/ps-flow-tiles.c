/* Draws a scene's tiles, and what travels between them. A few tiles are *cards* that show their
 * cells. Many are a map, shaded by bytes, on which the followed tile and its suppliers stand out.
 */

#include "config.h"

#include "app/charts/flow/ps-flow-chart-private.h"
#include "app/charts/ps-tile-grid.h"
#include "app/charts/toolkit/ps-boxes.h"
#include "app/words/ps-tile-words.h"
#include "app/words/ps-wording.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#define MAX_CARD_SIDE 16
#define MAX_ARROWS 64
#define MAX_PACKETS 2500

gboolean
ps_flow_chart_has_cards (const PsFlowChart *self)
{
  const PsFlowSheet *sheet = &self->scene->sheets[PS_FLOW_SOURCE];

  return self->flow->timing->n_tiles <= PS_FLOW_FEW_TILES && sheet->is_plane && sheet->is_whole
         && MAX (sheet->n_rows, sheet->n_columns) <= MAX_CARD_SIDE;
}

static PsRect
get_tile_rect (const PsFlowChart *self, guint32 tile)
{
  return g_array_index (self->chart.item_rects, PsRect, tile);
}

/* How far it is from a point inside a rectangle to its edge, in a direction. */
static double
distance_to_edge (PsRect rect, double x, double y, double dx, double dy)
{
  const double across = dx == 0 ? INFINITY : ((dx > 0 ? ps_rect_right (rect) : rect.x) - x) / dx;
  const double down = dy == 0 ? INFINITY : ((dy > 0 ? ps_rect_bottom (rect) : rect.y) - y) / dy;

  return MAX (MIN (across, down), 0);
}

/* From edge to edge, and a little to the right of the line between the middles. */
static void
draw_arrow (PsCanvas *canvas, PsRect from, PsRect to, PsColor color)
{
  const double aside = 0.5 * canvas->em;
  const double width = 0.2 * canvas->em;
  double x = from.x + from.width / 2;
  double y = from.y + from.height / 2;
  const double length = hypot (to.x + to.width / 2 - x, to.y + to.height / 2 - y);
  cairo_t *cr = canvas->cr;

  if (cr == NULL || length == 0)
    return;

  const double dx = (to.x + to.width / 2 - x) / length;
  const double dy = (to.y + to.height / 2 - y) / length;

  x -= aside * dy;
  y += aside * dx;

  const double start = distance_to_edge (from, x, y, dx, dy);
  const double end = length - distance_to_edge (to, x + length * dx, y + length * dy, -dx, -dy);
  const double head = MIN (2.2 * width + 0.25 * canvas->em, end - start);

  if (head <= 0)
    return;

  cairo_save (cr);
  cairo_translate (cr, x, y);
  cairo_rotate (cr, atan2 (dy, dx));
  cairo_rectangle (cr, start, -width / 2, end - head - start, width);
  cairo_move_to (cr, end - head, -head / 2);
  cairo_line_to (cr, end, 0);
  cairo_line_to (cr, end - head, head / 2);
  cairo_close_path (cr);
  ps_canvas_set_color (canvas, color);
  cairo_fill (cr);
  cairo_restore (cr);
}

/* Curved, so that arrows from tiles in one line stay apart, and bent towards the map's middle. */
static void
draw_arc (PsCanvas *canvas, PsRect from, PsRect to, PsRect map)
{
  const double x = from.x + from.width / 2;
  const double y = from.y + from.height / 2;
  const double dx = to.x + to.width / 2 - x;
  const double dy = to.y + to.height / 2 - y;
  const double length = hypot (dx, dy);
  cairo_t *cr = canvas->cr;

  if (cr == NULL || length == 0)
    return;

  const double side = dx * (map.y + map.height / 2 - y) - dy * (map.x + map.width / 2 - x);
  const double bend = copysign (MIN (0.35 * length, 0.3 * map.height), side);
  const double width = CLAMP (0.06 * to.width, 0.1 * canvas->em, 0.2 * canvas->em);
  const double angle = atan2 (-bend, 0.3 * length);
  const double reach = to.width / 2 + 3 * width;

  cairo_save (cr);
  cairo_translate (cr, x, y);
  cairo_rotate (cr, atan2 (dy, dx));
  ps_canvas_set_color (canvas, ps_color_with_alpha (canvas->palette.ink, 0.85));
  cairo_set_line_width (cr, width);
  cairo_move_to (cr, 0.3 * from.width * cos (angle), -0.3 * from.width * sin (angle));
  cairo_curve_to (cr, 0.3 * length, bend, 0.7 * length, bend, length - reach * cos (angle),
                  -reach * sin (angle));
  cairo_stroke (cr);
  cairo_translate (cr, length, 0);
  cairo_rotate (cr, angle);
  cairo_move_to (cr, -to.width / 2, 0);
  cairo_rel_line_to (cr, -4.5 * width, -2 * width);
  cairo_rel_line_to (cr, 0, 4 * width);
  cairo_fill (cr);
  cairo_restore (cr);
}

static void
draw_supply_arrows (PsFlowChart *self, PsCanvas *canvas, PsRect all)
{
  const PsFlowScene *scene = self->scene;

  for (guint f = 1; f < scene->n_frames; f++)
    {
      const PsRect from = get_tile_rect (self, scene->frames[f].source);

      if (f != self->frame_index && (self->frame_index > 0 || f > MAX_ARROWS))
        continue;
      if (ps_flow_chart_has_cards (self))
        draw_arrow (canvas, from, get_tile_rect (self, scene->tile), canvas->palette.ink);
      else
        draw_arc (canvas, from, get_tile_rect (self, scene->tile), all);
    }
}

/* Between the other tiles, where they are few enough to tell the arrows apart. */
static void
draw_other_arrows (PsFlowChart *self, PsCanvas *canvas)
{
  const PsProgram *program = &self->chart.plan->program;
  const PsRange transfers = program->steps[self->scene->step].transfers;
  guint drawn = 0;

  for (guint32 t = 0; self->frame_index == 0 && program->n_tiles <= 4 && t < transfers.count; t++)
    {
      const PsTransfer *transfer = &program->transfers[transfers.first + t];
      const guint pair = 1U << (4 * transfer->src_tile + transfer->dst_tile);

      if (transfer->dst_tile != self->scene->tile && (drawn & pair) == 0)
        draw_arrow (canvas, get_tile_rect (self, transfer->src_tile),
                    get_tile_rect (self, transfer->dst_tile), canvas->palette.rule);
      drawn |= pair;
    }
}

static PsColor
card_color (const PsPalette *palette)
{
  return ps_color_mix (palette->background, palette->ink, 0.05);
}

static void
draw_card_cells (PsFlowChart *self, PsCanvas *canvas, guint32 tile)
{
  const PsFlowSheet *sheet = &self->scene->sheets[PS_FLOW_SOURCE];
  const gboolean travels = ps_flow_scene_has_transfers (self->scene);

  for (guint i = 0; i < ps_flow_sheet_count_cells (sheet); i++)
    {
      const PsFlowCell *cell = &sheet->cells[i];
      const PsRect rect = ps_flow_grid_get_cell (self->cards[tile], sheet, i);
      const gboolean is_read = (cell->readers >> tile & 1) != 0;
      const gboolean has_come =
          is_read
          && (tile == self->scene->tile ? ps_flow_chart_has_arrived (self, cell->owner)
                                        : self->frame_index == 0);

      if (cell->owner == PS_NONE || (cell->owner != tile && !has_come))
        {
          ps_flow_draw_empty_cell (canvas, rect);
          continue;
        }

      const PsColor tint = ps_flow_tint (&canvas->palette, self->tints[cell->owner]);
      const gboolean matters =
          !travels || has_come || (tile == self->frame->source && cell->is_held);

      ps_flow_draw_cell (canvas, rect,
                         matters ? tint : ps_color_mix (card_color (&canvas->palette), tint, 0.25),
                         cell->has_value && matters ? &cell->value : NULL);
    }
}

static void
draw_card (PsFlowChart *self, PsCanvas *canvas, guint32 tile, PsRect card)
{
  const PsFlowScene *scene = self->scene;
  const double em = canvas->em;
  const PsWord bytes = ps_word_bytes (scene->tile_bytes[tile]);
  const PsWord name = ps_word_printf (_ ("Tile %s"), ps_word_tile (tile).str);
  const PsWord volume =
      ps_flow_scene_has_transfers (scene) ? ps_word_printf (_ ("receives %s"), bytes.str) : bytes;
  const PsTextStyle small = { PS_SMALL_TEXT, .color = canvas->palette.muted, .xalign = 1,
                              .yalign = 0.5 };

  ps_chart_place_item (&self->chart, tile, card);
  ps_canvas_fill_rounded (canvas, card, 0.4 * em, card_color (&canvas->palette));
  ps_canvas_dot (canvas, card.x + 0.8 * em, card.y + 0.9 * em, 0.35 * em,
                 ps_flow_tint (&canvas->palette, self->tints[tile]));

  const PsRect label = ps_canvas_text (canvas, card.x + 1.4 * em, card.y + 0.9 * em, name.str,
                                       (PsTextStyle){ PS_SMALL_TEXT, .bold = TRUE, .yalign = 0.5 });

  if (ps_rect_right (label) + ps_canvas_measure (canvas, volume.str, small).width + 0.8 * em
      < ps_rect_right (card))
    ps_canvas_text (canvas, ps_rect_right (card) - 0.45 * em, card.y + 0.9 * em, volume.str, small);
  draw_card_cells (self, canvas, tile);
}

static PsRect
draw_cards (PsFlowChart *self, PsCanvas *canvas, PsRect room)
{
  const PsFlowSheet *sheet = &self->scene->sheets[PS_FLOW_SOURCE];
  const gboolean travels = ps_flow_scene_has_transfers (self->scene);
  const guint n_tiles = self->flow->timing->n_tiles;
  const double em = canvas->em;
  const double gap = (travels ? 2 : 0.6) * em;
  const double rim = 0.45 * em;
  const double header = 1.8 * em;
  PsFlowGrid best = { 0, 0, 0.5, 0.5 };
  guint n_across = (guint) ceil (sqrt (n_tiles));

  for (guint n = 1; n <= n_tiles; n++)
    {
      const double n_down = (double) ps_ceil_div (n_tiles, n);
      double across = ((room.width + gap) / n - gap - 2 * rim) / sheet->n_columns;
      double down = ((room.height + gap) / n_down - gap - header - rim) / sheet->n_rows;

      down = MIN (MIN (down, across), 4.5 * em);
      across = MIN (across, MAX (down, MIN (2.2 * down, 2.9 * em)));
      /* In one line, arrows would cross the cards between their ends. */
      if ((n < n_tiles || n_tiles <= 2 || !travels) && down > 0
          && across * down > best.across * best.down)
        {
          best = (PsFlowGrid){ 0, 0, across, down };
          n_across = n;
        }
    }

  const double width = MAX (sheet->n_columns * best.across + 2 * rim,
                            MIN (5.5 * em, (room.width + gap) / n_across - gap));
  const double height = sheet->n_rows * best.down + header + rim;
  PsRect all = { 0, 0, n_across * (width + gap) - gap,
                 (double) ps_ceil_div (n_tiles, n_across) * (height + gap) - gap };

  all.x = room.x + (room.width - all.width) / 2;
  all.y = room.y + (room.height - all.height) / 2;
  for (guint32 tile = 0; tile < n_tiles; tile++)
    {
      const guint row = tile / n_across;
      const PsRect card = { all.x + tile % n_across * (width + gap), all.y + row * (height + gap),
                            width, height };

      self->cards[tile] = (PsFlowGrid){ card.x + rim, card.y + header, best.across, best.down };
      draw_card (self, canvas, tile, card);
    }

  if (travels)
    {
      ps_canvas_outline (canvas, get_tile_rect (self, self->scene->tile),
                         2 * ps_canvas_hairline (canvas), canvas->palette.ink);
      draw_other_arrows (self, canvas);
      draw_supply_arrows (self, canvas, all);
    }

  return all;
}

PsColor
ps_flow_volume_color (const PsFlowChart *self, const PsPalette *palette, double share)
{
  if (share == 0)
    return ps_color_mix (palette->background, palette->ink, 0.06);

  return ps_flow_scene_has_transfers (self->scene)
             ? ps_color_mix (palette->background, palette->hues[PS_HUE_ORANGE], 0.08 + 0.17 * share)
             : ps_color_mix (palette->background, palette->ink, 0.12 + 0.12 * share);
}

/* On a plate of the tile's colour, which hides any arrow under it. */
static void
label_tile (const PsFlowChart *self, PsCanvas *canvas, guint32 tile, PsColor ground)
{
  const PsRect rect = get_tile_rect (self, tile);
  const gboolean is_large = rect.height >= 3.4 * canvas->em;
  const PsWord number = ps_word_tile (tile);
  const PsWord label =
      is_large && self->scene->tile_bytes != NULL
          ? ps_word_printf ("%s\n%s", ps_word_printf (_ ("Tile %s"), number.str).str,
                            ps_word_bytes (self->scene->tile_bytes[tile]).str)
          : number;
  const PsTextStyle style = { rect.height >= 6 * canvas->em ? 1.1 : 0.78,
                              .color = ps_color_ink_on (ground), .xalign = 0.5, .yalign = 0.5 };
  PsRect plate = ps_canvas_measure (canvas, label.str, style);

  plate.x += rect.x + rect.width / 2;
  plate.y += rect.y + rect.height / 2;
  if (!ps_rect_encloses (rect, plate))
    return;

  ps_canvas_fill (canvas, plate, ground);
  ps_canvas_text (canvas, rect.x + rect.width / 2, rect.y + rect.height / 2, label.str, style);
}

/* Tiles that supply the followed one, or that hold part of the sheet, are in their tints. */
static PsColor *
color_map (const PsFlowChart *self, const PsPalette *palette)
{
  const PsFlowScene *scene = self->scene;
  const PsFlowSheet *sheet = &scene->sheets[PS_FLOW_SOURCE];
  const guint n_tiles = self->flow->timing->n_tiles;
  PsColor *colors = g_new (PsColor, n_tiles);
  guint64 most = 1;

  for (guint tile = 0; scene->tile_bytes != NULL && tile < n_tiles; tile++)
    most = MAX (most, scene->tile_bytes[tile]);
  for (guint tile = 0; tile < n_tiles; tile++)
    colors[tile] = scene->tile_bytes == NULL
                       ? ps_color_mix (palette->background, palette->hues[PS_HUE_BLUE], 0.5)
                       : ps_flow_volume_color (self, palette,
                                               (double) scene->tile_bytes[tile] / (double) most);

  if (ps_flow_scene_has_transfers (scene))
    for (guint f = 1; f < scene->n_frames; f++)
      colors[scene->frames[f].source] =
          ps_flow_tint (palette, self->tints[scene->frames[f].source]);
  else
    for (guint i = 0; i < ps_flow_sheet_count_cells (sheet); i++)
      if (sheet->cells[i].owner != PS_NONE)
        colors[sheet->cells[i].owner] = ps_flow_tint (palette, self->tints[sheet->cells[i].owner]);

  return colors;
}

static PsRect
draw_map (PsFlowChart *self, PsCanvas *canvas, PsRect room)
{
  const PsTarget *target = &self->chart.plan->problem.target;
  const guint n_tiles = self->flow->timing->n_tiles;
  const double heading = 1.7 * canvas->em;
  PsCanvas roomy = *canvas;

  /* A grid's tiles are no larger than a few ems, which would leave a few of them lost. */
  roomy.em *= target->n_ipus == 1 ? 1.7 : 1;

  PsTileGrid grid = ps_tile_grid_fit (&roomy, target->n_ipus, target->tiles_per_ipu, room.width,
                                      room.height - heading);
  const double gap = grid.pitch < 4 ? 0 : ps_canvas_snap (canvas, MAX (0.13 * grid.pitch, 0.6));
  g_autofree PsColor *colors = color_map (self, &canvas->palette);
  PsRect all = grid.bounds;
  PsBoxes boxes;

  all.x = ps_canvas_snap (canvas, room.x + (room.width - all.width) / 2);
  all.y = ps_canvas_snap (canvas, room.y + (room.height + heading - all.height) / 2);
  grid = ps_tile_grid_place (&grid, all);
  ps_canvas_text (canvas, all.x, all.y - heading, ps_word_tiles (n_tiles).str,
                  (PsTextStyle){ .bold = TRUE });

  ps_boxes_begin (&boxes, canvas, all);
  for (guint tile = 0; tile < n_tiles; tile++)
    {
      PsRect rect = ps_tile_grid_get_tile (&grid, tile);

      rect.width -= gap;
      rect.height -= gap;
      ps_chart_place_item (&self->chart, tile, rect);
      ps_boxes_add (&boxes, rect, colors[tile]);
    }
  ps_boxes_end (&boxes);

  if (ps_flow_scene_has_transfers (self->scene))
    {
      draw_supply_arrows (self, canvas, all);
      ps_canvas_ring (canvas, get_tile_rect (self, self->scene->tile),
                      2 * ps_canvas_hairline (canvas), canvas->palette.ink);
    }

  for (guint tile = 0; grid.pitch >= 2 * canvas->em && tile < n_tiles; tile++)
    label_tile (self, canvas, tile, colors[tile]);

  return all;
}

PsRect
ps_flow_draw_tiles (PsFlowChart *self, PsCanvas *canvas, PsRect room)
{
  self->stage = ps_flow_chart_has_cards (self) ? draw_cards (self, canvas, room)
                                               : draw_map (self, canvas, room);
  return self->stage;
}

static PsRect
between (PsRect from, PsRect to, double share)
{
  return (PsRect){ from.x + share * (to.x - from.x), from.y + share * (to.y - from.y),
                   from.width + share * (to.width - from.width),
                   from.height + share * (to.height - from.height) };
}

/* A dot for each transfer, or for an even sample of them. */
static void
draw_packets (PsFlowChart *self, PsCanvas *canvas, double share)
{
  const PsProgram *program = &self->chart.plan->program;
  const PsRange transfers = program->steps[self->scene->step].transfers;
  const guint32 stride = (guint32) ps_ceil_div (transfers.count, MAX_PACKETS) | 1;
  const double side = CLAMP (0.3 * get_tile_rect (self, 0).width, 2, 0.7 * canvas->em);
  const PsColor color =
      ps_color_mix (canvas->palette.hues[PS_HUE_ORANGE], canvas->palette.ink, 0.3);
  PsBoxes boxes;

  ps_boxes_begin (&boxes, canvas, self->stage);
  for (guint32 t = 0; t < transfers.count; t += stride)
    {
      const PsTransfer *transfer = &program->transfers[transfers.first + t];
      const PsRect at = between (get_tile_rect (self, transfer->src_tile),
                                 get_tile_rect (self, transfer->dst_tile), share);

      if (transfer->src_tile != transfer->dst_tile)
        ps_boxes_add (
            &boxes,
            (PsRect){ at.x + (at.width - side) / 2, at.y + (at.height - side) / 2, side, side },
            color);
    }
  ps_boxes_end (&boxes);
}

/* The cells on their way to a tile; or if `share` is negative, the empty places that await them. */
static void
draw_flight (PsFlowChart *self, PsCanvas *canvas, guint32 tile, double share)
{
  const PsFlowSheet *sheet = &self->scene->sheets[PS_FLOW_SOURCE];
  const gboolean has_cards = ps_flow_chart_has_cards (self);
  const PsPalette *palette = &canvas->palette;

  for (guint i = 0; i < ps_flow_sheet_count_cells (sheet); i++)
    {
      const PsFlowCell *cell = &sheet->cells[i];

      if (cell->owner == PS_NONE || cell->owner == tile
          || !(has_cards ? (cell->readers >> tile & 1) != 0 : cell->is_held)
          || (self->frame_index > 0 && cell->owner != self->frame->source))
        continue;

      const PsRect to =
          ps_flow_grid_get_cell (has_cards ? self->cards[tile] : self->sheet, sheet, i);
      const PsRect from = has_cards ? ps_flow_grid_get_cell (self->cards[cell->owner], sheet, i)
                                    : get_tile_rect (self, cell->owner);

      if (share < 0)
        ps_flow_draw_cell (canvas, to, card_color (palette), NULL);
      else
        ps_flow_draw_cell (canvas, between (from, to, share),
                           ps_flow_tint (palette, self->tints[cell->owner]),
                           has_cards && cell->has_value ? &cell->value : NULL);
    }
}

void
ps_flow_draw_travel (PsFlowChart *self, PsCanvas *canvas)
{
  const double share = self->phase * self->phase * (3 - 2 * self->phase);
  const gboolean shows_all = self->frame_index == 0 && ps_flow_chart_has_cards (self);
  const guint32 first = shows_all ? 0 : self->scene->tile;
  const guint32 end = shows_all ? self->flow->timing->n_tiles : first + 1;

  if (self->frame_index == 0 && !shows_all)
    draw_packets (self, canvas, share);
  if (ps_flow_sheet_count_cells (&self->scene->sheets[PS_FLOW_SOURCE])
      > MAX_CARD_SIDE * MAX_CARD_SIDE)
    return;

  for (guint32 tile = first; tile < end; tile++)
    draw_flight (self, canvas, tile, -1);
  for (guint32 tile = first; tile < end; tile++)
    draw_flight (self, canvas, tile, share);
}
