/* Divides a frame's picture between its stage, its legend and its words, and says what is on the
 * stage in each kind of scene. */

#include "config.h"

#include "app/charts/flow/ps-flow-chart-private.h"
#include "app/words/ps-flow-words.h"
#include "app/words/ps-timing-words.h"
#include "app/words/ps-trace-words.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#define MIN_STAGE_EM 10
#define STAGE_WIDTH_EM 38
#define STAGE_HEIGHT_EM 13
#define LINE_SCALE 1.1

static guint
count_items (const PsFlowScene *scene, PsFlowSheetId id)
{
  if (id == PS_FLOW_EXTRA || scene->kind == PS_FLOW_LANES)
    return 0;

  return ps_flow_sheet_count_cells (&scene->sheets[id]);
}

void
ps_flow_chart_place_cell (PsFlowChart *self, PsFlowSheetId id, guint index, PsRect rect)
{
  if (!self->shows_tiles && index < count_items (self->scene, id))
    ps_chart_place_item (
        &self->chart,
        (id == PS_FLOW_TARGET ? count_items (self->scene, PS_FLOW_SOURCE) : 0) + index, rect);
}

static gboolean
has_cell (const PsFlowScene *scene, PsFlowCellKind kind)
{
  const PsFlowSheet *sheet = &scene->sheets[PS_FLOW_SOURCE];

  for (guint i = 0; i < ps_flow_sheet_count_cells (sheet); i++)
    if (sheet->cells[i].kind == kind)
      return TRUE;

  return FALSE;
}

static guint
list_tile_keys (const PsFlowChart *self, const PsPalette *palette, PsLegendKey *keys)
{
  const gboolean travels = ps_flow_scene_has_transfers (self->scene);
  guint n = 0;

  keys[n++] = (PsLegendKey){ travels ? _ ("A cell has the colour of the tile that it comes from")
                                     : _ ("A cell has the colour of the tile that it lies on"),
                             0, PS_SWATCH_NONE };
  if (travels)
    keys[n++] = (PsLegendKey){ _ ("The tile followed"), palette->ink, PS_SWATCH_OUTLINE };
  if (ps_flow_chart_has_cards (self))
    keys[n++] = (PsLegendKey){ _ ("Cells show one channel, bytes count all"), 0, PS_SWATCH_NONE };
  else
    keys[n++] = (PsLegendKey){ travels ? _ ("Receives most") : _ ("Holds the rest of the tensor"),
                               ps_flow_volume_color (self, palette, 1) };

  return n;
}

static guint
list_keys (const PsFlowChart *self, const PsPalette *palette, PsLegendKey *keys)
{
  const PsFlowScene *scene = self->scene;
  guint n = 0;

  switch (scene->kind)
    {
    case PS_FLOW_CHIP:
      break;
    case PS_FLOW_SYNC:
      for (PsActivity activity = 0; activity < PS_N_ACTIVITIES; activity++)
        keys[n++] = (PsLegendKey){ ps_activity_get_label (activity),
                                   palette->hues[ps_hue_for_activity (activity)] };
      keys[n++] = (PsLegendKey){ _ ("Waiting"), palette->faint };
      break;
    case PS_FLOW_WORKERS:
      keys[n++] =
          (PsLegendKey){ _ ("A row, with its worker’s number"), palette->ink, PS_SWATCH_OUTLINE };
      break;
    case PS_FLOW_PADDING:
    case PS_FLOW_HOLES:
    case PS_FLOW_WEIGHTS:
      keys[n++] =
          (PsLegendKey){ _ ("The window and its result"), palette->mark, PS_SWATCH_OUTLINE };
      if (has_cell (scene, PS_FLOW_CELL_PADDING))
        keys[n++] = (PsLegendKey){ _ ("Padding"), palette->rule, PS_SWATCH_OUTLINE };
      if (has_cell (scene, PS_FLOW_CELL_HOLE))
        keys[n++] = (PsLegendKey){ _ ("Hole"), palette->rule, PS_SWATCH_DOT };
      break;
    default:
      if (self->shows_tiles)
        return list_tile_keys (self, palette, keys);

      keys[n++] = (PsLegendKey){ _ ("Written out below"),
                                 ps_flow_mark_color (palette, PS_FLOW_MARK_CURRENT) };
      if (scene->kind != PS_FLOW_LANES && scene->vertex->state != NULL)
        keys[n++] = (PsLegendKey){ _ ("Just read or written"),
                                   ps_flow_mark_color (palette, PS_FLOW_MARK_TOUCHED) };
      if (scene->kind != PS_FLOW_LANES)
        keys[n++] = (PsLegendKey){ _ ("Final"), ps_flow_mark_color (palette, PS_FLOW_MARK_FINAL) };
      if (has_cell (scene, PS_FLOW_CELL_CONSTANT))
        keys[n++] = (PsLegendKey){ _ ("A padding channel"), palette->tints[1] };
    }

  return n;
}

/* Returns their height, which is the same for every frame of a scene. */
static double
draw_words (const PsFlowChart *self, PsCanvas *canvas, PsRect place)
{
  const double em = canvas->em;
  const PsTextStyle line = { place.width < 50 * em ? 1 : LINE_SCALE, .bold = TRUE,
                             .max_width = place.width, .wrap = TRUE };
  const PsTextStyle caption = { place.width < 50 * em ? PS_SMALL_TEXT : 1,
                                .color = canvas->palette.muted, .max_width = place.width,
                                .wrap = TRUE };
  const PsVertex *vertex = self->scene->n_actions > 0 ? self->scene->vertex : NULL;
  const gboolean is_wordy =
      vertex != NULL
      && (vertex->state == NULL || ps_codelet_get_info (vertex->codelet)->factor == PS_FACTOR_TIE);
  const double longest_em = self->scene->n_frames == 1 ? 1 : is_wordy ? 90 : 54;
  const double reserved =
      MIN (ceil (longest_em * em / place.width), 2) * ps_canvas_measure (canvas, "0", line).height;
  PsLegendKey keys[PS_N_ACTIVITIES + 1];
  double y = place.y + 0.5 * em;

  y += ps_legend_draw_keys (canvas, place.x, y, place.width, keys,
                            list_keys (self, &canvas->palette, keys));
  y += 0.5 * em;

  const double line_height = ps_canvas_text (canvas, place.x, y, self->line, line).height;

  y += MAX (line_height, reserved) + 0.2 * em;
  if (self->caption != NULL)
    y += ps_canvas_text (canvas, place.x, y, self->caption, caption).height;

  return ceil (y - place.y);
}

static void
flow_measure (PsChart *chart, PsCanvas *canvas, double width, double *minimum, double *natural)
{
  const double words = draw_words ((PsFlowChart *) chart, canvas, (PsRect){ 0, 0, width });

  *minimum = words + MIN_STAGE_EM * canvas->em;
  *natural = words + CLAMP (0.42 * width, 16 * canvas->em, 34 * canvas->em);
}

/* Cuts a share off the left of `room`, and a space after it. */
static PsRect
take_left (const PsCanvas *canvas, PsRect *room, double share)
{
  const PsRect left = { room->x, room->y, share * room->width - 0.75 * canvas->em, room->height };

  room->x += left.width + 1.5 * canvas->em;
  room->width -= left.width + 1.5 * canvas->em;
  return left;
}

static void
draw_one_sheet (PsFlowChart *self, PsCanvas *canvas, PsRect room, PsFlowSheetId id)
{
  if (self->scene->sheets[id].n_rows > 0)
    ps_flow_draw_sheets (self, canvas, room, &id, NULL, 1);
}

/* The followed tile's buffer, with a beam to say whose it is. */
static void
draw_close_up (PsFlowChart *self, PsCanvas *canvas, PsRect room)
{
  const PsFlowSheet *sheet = &self->scene->sheets[PS_FLOW_SOURCE];
  const PsRect tile = g_array_index (self->chart.item_rects, PsRect, self->scene->tile);

  draw_one_sheet (self, canvas, room, PS_FLOW_SOURCE);
  if (canvas->cr == NULL || sheet->n_rows == 0)
    return;

  cairo_move_to (canvas->cr, ps_rect_right (tile), tile.y);
  cairo_line_to (canvas->cr, self->sheet.x, self->sheet.y);
  cairo_rel_line_to (canvas->cr, 0, sheet->n_rows * self->sheet.down);
  cairo_line_to (canvas->cr, ps_rect_right (tile), ps_rect_bottom (tile));
  ps_canvas_set_color (canvas, ps_color_with_alpha (canvas->palette.ink, 0.08));
  cairo_fill (canvas->cr);
}

static void
draw_stage (PsFlowChart *self, PsCanvas *canvas, PsRect room)
{
  const gboolean has_cards = ps_flow_chart_has_cards (self);

  switch (self->scene->kind)
    {
    case PS_FLOW_CHIP:
      ps_flow_draw_tiles (self, canvas, take_left (canvas, &room, 0.42));
      ps_flow_draw_anatomy (self, canvas, room);
      break;
    case PS_FLOW_REST:
    case PS_FLOW_RESULT:
      draw_one_sheet (self, canvas, take_left (canvas, &room, 0.42), PS_FLOW_SOURCE);
      ps_flow_draw_tiles (self, canvas, room);
      break;
    case PS_FLOW_EXCHANGE:
    case PS_FLOW_REARRANGE:
      ps_flow_draw_tiles (self, canvas, has_cards ? room : take_left (canvas, &room, 0.55));
      if (!has_cards)
        draw_close_up (self, canvas, room);
      break;
    case PS_FLOW_SYNC:
      ps_flow_draw_sync (self, canvas, room);
      break;
    case PS_FLOW_WORKERS:
      draw_one_sheet (self, canvas, take_left (canvas, &room, 0.55), PS_FLOW_TARGET);
      ps_flow_draw_crew (self, canvas, room);
      break;
    case PS_FLOW_LANES:
      ps_flow_draw_lanes (self, canvas, room);
      break;
    case PS_FLOW_WEIGHTS:
      ps_flow_draw_sheets (self, canvas, room,
                           (const PsFlowSheetId[]){ PS_FLOW_SOURCE, PS_FLOW_EXTRA, PS_FLOW_TARGET },
                           (const char *const[]){ "×", "→" }, 3);
      break;
    default:
      if (self->scene->sheets[PS_FLOW_SOURCE].n_rows == 0)
        draw_one_sheet (self, canvas, room, PS_FLOW_TARGET);
      else
        ps_flow_draw_sheets (self, canvas, room,
                             (const PsFlowSheetId[]){ PS_FLOW_SOURCE, PS_FLOW_TARGET },
                             (const char *const[]){ "→" }, 2);
    }
}

static void
flow_draw (PsChart *chart, PsCanvas *outer)
{
  PsFlowChart *self = (PsFlowChart *) chart;
  PsRect room = chart->body;
  PsCanvas large = *outer;
  PsCanvas *canvas = &large;

  /* On a large screen the words grow with the picture, to be read from the back of a room. */
  large.em = CLAMP (floor (MIN (room.width / 68, room.height / 32)), outer->em, 2 * outer->em);

  PsCanvas dry = ps_canvas_dry (canvas);

  room.height = MAX (room.height - draw_words (self, &dry, room), 6 * canvas->em);

  /* On a small stage the labels shrink, and leave the cells their room. */
  PsCanvas stage = *canvas;

  stage.em = MIN (canvas->em, MIN (room.width / STAGE_WIDTH_EM, room.height / STAGE_HEIGHT_EM));
  draw_stage (self, &stage, room);
  draw_words (self, canvas, (PsRect){ room.x, ps_rect_bottom (room), room.width });
}

static void
flow_mark_selection (PsChart *chart, PsCanvas *canvas, const PsSelection *selection)
{
  PsFlowChart *self = (PsFlowChart *) chart;
  PsRect ahead = self->stage;

  if (self->phase >= 1)
    return;

  if (self->scene->kind != PS_FLOW_SYNC)
    {
      ps_flow_draw_travel (self, canvas);
      return;
    }

  ahead.x += self->phase * ahead.width;
  ahead.width *= 1 - self->phase;
  ps_canvas_fill (canvas, ahead, ps_color_with_alpha (canvas->palette.background, 0.8));
  ps_canvas_vline (canvas, ahead.x, ahead.y, ps_rect_bottom (ahead), canvas->palette.mark);
}

static const PsFlowCell *
find_cell (const PsFlowChart *self, PsChartItem item, PsTensorId *tensor)
{
  const guint n_sources = count_items (self->scene, PS_FLOW_SOURCE);
  const PsFlowSheet *sheet =
      &self->scene->sheets[item < n_sources ? PS_FLOW_SOURCE : PS_FLOW_TARGET];

  *tensor = sheet->tensor;
  return &sheet->cells[item < n_sources ? item : item - n_sources];
}

static char *
describe_tile (const PsFlowChart *self, guint32 tile)
{
  const PsFlowScene *scene = self->scene;
  GString *text = ps_chart_name_tile (&self->chart.plan->problem.target, tile, FALSE);

  if (ps_flow_scene_has_transfers (scene))
    {
      const PsTileStep *step = &self->flow->timing->steps[scene->step].tiles[tile];

      ps_chart_append_figure (text, ps_metric_get_label (PS_METRIC_RECEIVED_BYTES),
                              ps_word_bytes (scene->tile_bytes[tile]).str);
      ps_chart_append_figure (text, ps_metric_get_label (PS_METRIC_SENT_BYTES),
                              ps_word_bytes (step->sent_bytes).str);
    }
  else if (scene->tile_bytes != NULL)
    ps_chart_append_figure (text, ps_name_tensor (scene->sheets[PS_FLOW_SOURCE].tensor),
                            ps_word_bytes (scene->tile_bytes[tile]).str);

  return g_string_free (text, FALSE);
}

static char *
flow_describe (PsChart *chart, PsChartItem item)
{
  PsFlowChart *self = (PsFlowChart *) chart;
  PsTensorId tensor;

  if (self->shows_tiles)
    return describe_tile (self, item);

  const PsFlowCell *cell = find_cell (self, item, &tensor);

  if (ps_flow_cell_is_element (cell))
    return g_strdup (ps_word_tensor_element (chart->plan, tensor, &cell->element).str);

  return g_strdup (cell->kind == PS_FLOW_CELL_PADDING    ? _ ("Padding")
                   : cell->kind == PS_FLOW_CELL_HOLE     ? _ ("Hole")
                   : cell->kind == PS_FLOW_CELL_CONSTANT ? _ ("A padding channel")
                                                         : _ ("Not on this tile"));
}

static PsChartTarget
flow_get_target (PsChart *chart, PsChartItem item)
{
  PsFlowChart *self = (PsFlowChart *) chart;
  PsTensorId tensor;

  if (self->shows_tiles)
    return ps_chart_get_tile_target (chart, item);

  const PsFlowCell *cell = find_cell (self, item, &tensor);

  return (PsChartTarget){ ps_flow_cell_is_element (cell) ? PS_CHART_TARGET_ELEMENT
                                                         : PS_CHART_TARGET_NONE,
                          .tensor = tensor, .element = cell->element };
}

static void
flow_clear (PsChart *chart)
{
  PsFlowChart *self = (PsFlowChart *) chart;

  ps_flow_unref (self->flow);
  g_free (self->line);
  g_free (self->caption);
  g_free (self->tints);
}

static const PsChartClass flow_class = {
  .measure = flow_measure,
  .draw = flow_draw,
  .clear = flow_clear,
  .describe = flow_describe,
  .get_target = flow_get_target,
  .mark_selection = flow_mark_selection,
};

/* A few tiles keep their tints through the flow. Among many, the followed tile has the first and
 * its suppliers take turns with the rest. */
static void
deal_tints (PsFlowChart *self)
{
  const PsFlowScene *scene = self->scene;
  const guint n_tiles = self->flow->timing->n_tiles;

  self->tints = g_new (guint8, n_tiles);
  for (guint tile = 0; tile < n_tiles; tile++)
    self->tints[tile] = tile % (n_tiles > PS_FLOW_FEW_TILES ? PS_N_TINTS : PS_FLOW_FEW_TILES);

  if (n_tiles > PS_FLOW_FEW_TILES && ps_flow_scene_has_transfers (scene))
    for (guint f = 1; f < scene->n_frames; f++)
      self->tints[scene->frames[f].source] =
          scene->frames[f].source == scene->tile ? 0 : 1 + f % PS_N_TINTS;
}

PsChart *
ps_flow_chart_new (const PsFlow *flow, guint frame)
{
  PsFlowChart *self = ps_chart_new (&flow_class, sizeof (PsFlowChart), flow->timing->plan);
  const PsFlowScene *scene = ps_flow_get_scene_at (flow, frame);
  g_autofree char *title = ps_flow_scene_dup_title (flow, scene);

  self->flow = ps_flow_ref (flow);
  self->scene = scene;
  self->frame_index = frame - scene->first_frame;
  self->frame = &scene->frames[self->frame_index];
  self->phase = 1;
  self->line = ps_flow_describe_frame (flow, frame);
  self->caption = ps_flow_scene_describe (flow, scene);
  self->shows_tiles = scene->kind == PS_FLOW_CHIP || scene->tile_bytes != NULL;
  deal_tints (self);

  self->chart.n_items =
      self->shows_tiles ? flow->timing->n_tiles
                        : count_items (scene, PS_FLOW_SOURCE) + count_items (scene, PS_FLOW_TARGET);
  self->chart.title = ps_chart_title_in (ps_name_pass (flow->pass), title);
  self->chart.description = g_strconcat (self->line, "\n", self->caption, NULL);

  return &self->chart;
}

PsChart *
ps_flow_chart_new_bare (const PsFlow *flow, guint frame)
{
  PsFlowChart *self = (PsFlowChart *) ps_flow_chart_new (flow, frame);

  g_clear_pointer (&self->caption, g_free);

  return &self->chart;
}

gboolean
ps_flow_chart_set_phase (PsChart *chart, double phase)
{
  PsFlowChart *self = (PsFlowChart *) chart;
  const double before = self->phase;

  if (self->scene->kind == PS_FLOW_SYNC
      || (ps_flow_scene_has_transfers (self->scene) && self->frame->source != self->scene->tile
          && self->frame->n_bytes > 0))
    self->phase = CLAMP (phase, 0, 1);

  return self->phase != before;
}
