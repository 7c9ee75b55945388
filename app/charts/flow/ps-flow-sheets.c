/* Draws a scene's sheets: headings, indices, and cells in the colours that the scene gives them. */

#include "config.h"

#include "app/charts/flow/ps-flow-chart-private.h"
#include "app/charts/toolkit/ps-boxes.h"
#include "app/words/ps-tile-words.h"
#include "app/words/ps-trace-words.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#define MAX_PITCH_EM 5.5
#define NUMBER_WIDTH_EM 2.9
#define SIGN_WIDTH_EM 2.6
#define MIN_SLOT_EM 10

PsColor
ps_flow_tint (const PsPalette *palette, guint index)
{
  index %= PS_N_TINTS + 1;

  return index < PS_N_TINTS ? palette->tints[index]
                            : ps_color_mix (palette->tints[0], palette->hues[PS_HUE_PURPLE], 0.6);
}

PsColor
ps_flow_mark_color (const PsPalette *palette, PsFlowMark mark)
{
  switch (mark)
    {
    case PS_FLOW_MARK_TOUCHED:
      return ps_color_mix (palette->background, palette->mark, 0.16);
    case PS_FLOW_MARK_CURRENT:
      return ps_color_mix (palette->background, palette->mark, 0.36);
    case PS_FLOW_MARK_FINAL:
      return ps_color_mix (palette->background, palette->hues[PS_HUE_GREEN], 0.32);
    case PS_FLOW_MARK_NONE:
    default:
      return ps_color_mix (palette->background, palette->hues[PS_HUE_BLUE], 0.17);
    }
}

static PsRect
less_gap (const PsCanvas *canvas, PsRect cell)
{
  const double side = MIN (cell.width, cell.height);
  const double gap = side < 0.5 * canvas->em ? 0
                     : side < 2 * canvas->em ? ps_canvas_hairline (canvas)
                                             : 2 * ps_canvas_hairline (canvas);

  return (PsRect){ cell.x, cell.y, cell.width - gap, cell.height - gap };
}

/* A canvas whose text suits the cell. FALSE if that would be too small to read. */
static gboolean
fit_text (const PsCanvas *canvas, PsRect cell, double width_em, PsCanvas *fitted)
{
  *fitted = *canvas;
  fitted->em = MIN (MIN (cell.width / width_em, cell.height / 1.4), 1.7 * canvas->em);

  return fitted->em >= 0.64 * canvas->theme.font_size;
}

void
ps_flow_draw_cell (PsCanvas *canvas, PsRect cell, PsColor color, const float *value)
{
  PsCanvas fitted;

  cell = less_gap (canvas, cell);
  ps_canvas_fill (canvas, cell, color);
  if (value == NULL || !fit_text (canvas, cell, NUMBER_WIDTH_EM + 0.15, &fitted))
    return;

  if (ps_number_is_poison (*value))
    ps_canvas_cell_text (&fitted, cell, "?", PS_SMALL_TEXT, color);
  else if (*value <= -65504)
    ps_canvas_cell_text (&fitted, cell, C_ ("lowest value", "min"), PS_SMALL_TEXT, color);
  else
    ps_canvas_cell_value (&fitted, cell, *value, color);
}

void
ps_flow_draw_empty_cell (PsCanvas *canvas, PsRect cell)
{
  ps_canvas_outline (canvas, less_gap (canvas, cell), ps_canvas_hairline (canvas),
                     canvas->palette.faint);
}

gboolean
ps_flow_chart_has_arrived (const PsFlowChart *self, guint32 source)
{
  return self->frame->source == PS_NONE || source == self->scene->tile
         || (self->frame->source != self->scene->tile && source <= self->frame->source);
}

/* Transparent for a cell that is drawn empty. */
static PsColor
color_cell (const PsFlowChart *self, const PsPalette *palette, const PsFlowCell *cell,
            PsFlowMark mark)
{
  if (cell->kind != PS_FLOW_CELL_ELEMENT && cell->kind != PS_FLOW_CELL_CONSTANT)
    return 0;
  if (self->scene->kind == PS_FLOW_WORKERS)
    return cell->owner <= self->frame->worker
               ? ps_flow_tint (palette, cell->owner)
               : ps_color_mix (palette->background, palette->ink, 0.08);
  if (!self->shows_tiles)
    return cell->kind == PS_FLOW_CELL_CONSTANT && mark == PS_FLOW_MARK_NONE
               ? palette->tints[1]
               : ps_flow_mark_color (palette, mark);
  if (cell->owner == PS_NONE
      || (ps_flow_scene_has_transfers (self->scene)
          && !(cell->is_held && ps_flow_chart_has_arrived (self, cell->owner))))
    return 0;

  return ps_flow_tint (palette, self->tints[cell->owner]);
}

static void
draw_absence (PsCanvas *canvas, PsRect rect, PsFlowCellKind kind, PsFlowMark mark)
{
  const PsRect inner = less_gap (canvas, rect);
  const double side = MIN (inner.width, inner.height);

  if (kind == PS_FLOW_CELL_BLANK)
    return;
  if (mark != PS_FLOW_MARK_NONE)
    ps_canvas_fill (canvas, inner, ps_color_with_alpha (canvas->palette.mark, 0.08));

  if (kind == PS_FLOW_CELL_PADDING)
    ps_canvas_outline (canvas, ps_rect_inset (inner, 0.08 * side), ps_canvas_hairline (canvas),
                       canvas->palette.rule);
  else if (kind == PS_FLOW_CELL_HOLE)
    ps_canvas_dot (canvas, inner.x + inner.width / 2, inner.y + inner.height / 2, 0.1 * side,
                   canvas->palette.rule);
  else
    ps_flow_draw_empty_cell (canvas, rect);
}

/* One ring around the cells of the frame's sum. */
static void
ring_current (PsCanvas *canvas, PsFlowGrid grid, const PsFlowSheet *sheet, const guint8 *marks)
{
  double left = INFINITY;
  double top = INFINITY;
  double right = -INFINITY;
  double bottom = -INFINITY;

  for (guint i = 0; marks != NULL && i < ps_flow_sheet_count_cells (sheet); i++)
    if (marks[i] == PS_FLOW_MARK_CURRENT)
      {
        const PsRect cell = less_gap (canvas, ps_flow_grid_get_cell (grid, sheet, i));

        left = MIN (left, cell.x);
        top = MIN (top, cell.y);
        right = MAX (right, ps_rect_right (cell));
        bottom = MAX (bottom, ps_rect_bottom (cell));
      }

  if (left < right)
    ps_canvas_outline (canvas,
                       ps_rect_inset ((PsRect){ left, top, right - left, bottom - top },
                                      -ps_canvas_hairline (canvas)),
                       2.5 * ps_canvas_hairline (canvas), canvas->palette.mark);
}

/* A bar across the cells of each row of the worklist, with its worker's number. */
static void
draw_rows (const PsFlowChart *self, PsCanvas *canvas, PsFlowGrid grid, const PsFlowSheet *sheet)
{
  for (guint i = 0; i < ps_flow_sheet_count_cells (sheet); i++)
    {
      const PsFlowCell *cell = &sheet->cells[i];
      PsRect bar = less_gap (canvas, ps_flow_grid_get_cell (grid, sheet, i));
      PsCanvas fitted;

      if (cell->owner > self->frame->worker)
        continue;

      const PsRect first = bar;

      for (; (i + 1) % sheet->n_columns != 0 && sheet->cells[i + 1].owner == cell->owner
             && sheet->cells[i + 1].row == cell->row;
           i++)
        bar.width += grid.across;

      if (bar.height >= 0.6 * canvas->em)
        ps_canvas_outline (canvas, ps_rect_inset (bar, 0.1 * bar.height),
                           (bar.height > 2 * canvas->em ? 2 : 1) * ps_canvas_hairline (canvas),
                           ps_color_ink_on (canvas->palette.tints[0]));
      if (fit_text (canvas, first, 1.4, &fitted))
        ps_canvas_cell_text (&fitted, first, ps_word_count (cell->owner).str, PS_SMALL_TEXT,
                             ps_flow_tint (&canvas->palette, cell->owner));
    }
}

static void
draw_cells (PsFlowChart *self, PsCanvas *canvas, PsFlowSheetId id, PsFlowGrid grid)
{
  const PsFlowSheet *sheet = &self->scene->sheets[id];
  const guint8 *marks = self->frame->marks[id];
  const float *values = self->frame->values[id];
  const gboolean is_dense = MIN (grid.across, grid.down) < 0.5 * canvas->em;
  PsBoxes boxes;

  if (is_dense)
    ps_boxes_begin (
        &boxes, canvas,
        (PsRect){ grid.x, grid.y, sheet->n_columns * grid.across, sheet->n_rows * grid.down });
  for (guint i = 0; i < ps_flow_sheet_count_cells (sheet); i++)
    {
      const PsFlowCell *cell = &sheet->cells[i];
      const PsFlowMark mark = marks != NULL ? marks[i] : PS_FLOW_MARK_NONE;
      const PsColor color = color_cell (self, &canvas->palette, cell, mark);
      const PsRect rect = ps_flow_grid_get_cell (grid, sheet, i);

      ps_flow_chart_place_cell (self, id, i, rect);
      if (is_dense)
        ps_boxes_add (&boxes, rect, color != 0 ? color : canvas->palette.faint);
      else if (color == 0)
        draw_absence (canvas, rect, cell->kind, mark);
      else
        ps_flow_draw_cell (canvas, rect, color,
                           !cell->has_value ? NULL
                           : values != NULL ? &values[i]
                                            : &cell->value);
    }
  if (is_dense)
    ps_boxes_end (&boxes);

  if (self->scene->kind == PS_FLOW_WORKERS)
    draw_rows (self, canvas, grid, sheet);
  ring_current (canvas, grid, sheet, marks);
}

/* An element of a row (side 0) or a column, or NULL. */
static const PsElement *
find_element (const PsFlowSheet *sheet, guint side, guint line)
{
  for (guint i = 0; i < (side == 0 ? sheet->n_columns : sheet->n_rows); i++)
    {
      const PsFlowCell *cell =
          &sheet->cells[side == 0 ? line * sheet->n_columns + i : i * sheet->n_columns + line];

      if (ps_flow_cell_is_element (cell))
        return &cell->element;
    }

  return NULL;
}

/* Beside the rows (side 0) or below the columns. */
static void
draw_indices (const PsFlowChart *self, PsCanvas *canvas, const PsFlowSheet *sheet, PsFlowGrid grid,
              guint side)
{
  const guint n_dims = ps_plan_get_tensor_shape (self->chart.plan, sheet->tensor)->n_dims;
  const gboolean is_beside = side == 0;
  const double pitch = is_beside ? grid.down : grid.across;
  const guint n_lines = is_beside ? sheet->n_rows : sheet->n_columns;
  const PsTextStyle beside = { 0.78, .color = canvas->palette.muted, .xalign = 1, .yalign = 0.5 };
  const PsTextStyle below = { 0.78, .color = canvas->palette.muted, .xalign = 0.5 };
  double free_from = -INFINITY;

  if (sheet->is_plane ? n_dims + side < 2 : !(sheet->is_by_channel && is_beside))
    return;

  for (guint line = 0; line < n_lines; line++)
    {
      const PsElement *element = find_element (sheet, side, line);
      const double middle = (line + 0.5) * pitch;

      if (element == NULL || middle < free_from)
        continue;

      const guint64 index = sheet->is_plane ? element->field[n_dims + side - 2] : element->channel;
      const PsWord word = ps_word_count (index);

      if (pitch < 0.5 * canvas->em && index % 16 != 0)
        continue;

      if (is_beside)
        free_from =
            middle
            + ps_canvas_text (canvas, grid.x - 0.3 * canvas->em, grid.y + middle, word.str, beside)
                  .height;
      else
        free_from = middle + 0.6 * canvas->em
                    + ps_canvas_text (canvas, grid.x + middle,
                                      grid.y + sheet->n_rows * grid.down + 0.15 * canvas->em,
                                      word.str, below)
                          .width;
    }
}

static PsWord
word_subheading (const PsFlowChart *self, const PsFlowSheet *sheet)
{
  const PsFlowKind kind = self->scene->kind;
  const gboolean is_of_tile = self->scene->step != PS_NONE && kind != PS_FLOW_PADDING
                              && kind != PS_FLOW_HOLES && kind != PS_FLOW_WEIGHTS;
  const PsWord tile = ps_word_tile (self->scene->tile);

  if (sheet->is_by_channel)
    return ps_word_printf (sheet->is_whole ? _ ("channels ↓, on tile %s")
                                           : _ ("channels ↓, the first on tile %s"),
                           tile.str);
  if (!sheet->is_plane)
    return ps_word_printf (sheet->is_whole ? _ ("on tile %s") : _ ("the first on tile %s"),
                           tile.str);

  const PsWord channel = ps_word_count (sheet->cells[0].element.channel);

  if (is_of_tile)
    return ps_word_printf (_ ("channel %s, on tile %s"), channel.str, tile.str);

  return ps_word_printf (sheet->is_whole ? _ ("channel %s") : _ ("part of channel %s"),
                         channel.str);
}

/* Returns its height. */
static double
draw_heading (const PsFlowChart *self, PsCanvas *canvas, PsFlowSheetId id, PsRect slot)
{
  const PsFlowSheet *sheet = &self->scene->sheets[id];
  const PsTextStyle bold = { .bold = TRUE, .max_width = slot.width, .wrap = TRUE };
  const double height = ps_canvas_text (canvas, slot.x, slot.y,
                                        id == PS_FLOW_EXTRA ? _ ("Weights")
                                        : sheet->is_partial ? _ ("Partial results")
                                                            : ps_name_tensor (sheet->tensor),
                                        bold)
                            .height;

  return height
         + ps_canvas_note (canvas, slot.x, slot.y + height, slot.width,
                           word_subheading (self, sheet).str);
}

static double
measure_gutter (const PsFlowChart *self, const PsCanvas *canvas, const PsFlowSheet *sheet)
{
  const PsShape *shape = ps_plan_get_tensor_shape (self->chart.plan, sheet->tensor);

  if (!sheet->is_by_channel && (!sheet->is_plane || shape->n_dims == 1))
    return 0;

  return 0.4 * canvas->em
         + ps_canvas_measure (
               canvas,
               ps_word_count (sheet->is_plane ? shape->field[shape->n_dims - 2] : shape->channels)
                   .str,
               (PsTextStyle){ 0.78 })
               .width;
}

/* Of the cells and the heading above them. */
static double
measure_slot (const PsFlowSheet *sheet, double across, double least)
{
  return MAX (sheet->n_columns * across, least);
}

void
ps_flow_draw_sheets (PsFlowChart *self, PsCanvas *canvas, PsRect room, const PsFlowSheetId *ids,
                     const char *const *signs, guint n_sheets)
{
  const PsFlowSheet *sheets = self->scene->sheets;
  const double em = canvas->em;
  PsCanvas dry = ps_canvas_dry (canvas);
  double spare = room.width - (n_sheets - 1) * SIGN_WIDTH_EM * em - 0.5 * em;
  guint n_rows = 1;

  for (guint i = 0; i < n_sheets; i++)
    {
      spare -= measure_gutter (self, canvas, &sheets[ids[i]]);
      n_rows = MAX (n_rows, sheets[ids[i]].n_rows);
    }

  const double least = MIN (MIN_SLOT_EM * em * (n_sheets > 1 ? 1 : 2), spare / n_sheets);
  double across = 0;
  double down = 0;
  double width = 0;
  double heading = 0;

  /* Cells are square, unless a little more width makes room for their numbers. */
  for (guint attempt = 0; attempt < 200; attempt++)
    {
      across = MAX_PITCH_EM * em * pow (0.97, attempt);
      width = heading = 0;
      for (guint i = 0; i < n_sheets; i++)
        width += measure_slot (&sheets[ids[i]], across, least);
      if (width > spare + 0.01)
        continue;

      for (guint i = 0; i < n_sheets; i++)
        heading =
            MAX (heading,
                 draw_heading (self, &dry, ids[i],
                               (PsRect){ 0, 0, measure_slot (&sheets[ids[i]], across, least) }));
      down = MIN (across, MAX (room.height - heading - 1.7 * em, 1) / n_rows);
      if (down >= across || (across <= NUMBER_WIDTH_EM * em && down >= 1.1 * em))
        break;
    }

  /* A long line of cells would be too thin to see. */
  if (n_rows == 1)
    down = MAX (down, 2.5 * em);

  const double top =
      room.y + MAX (0, (room.height - heading - 1.7 * em - n_rows * down) / 2) + heading + 0.4 * em;
  double x = room.x + MAX (0, spare - width) / 2;

  for (guint i = 0; i < n_sheets; i++)
    {
      const PsFlowSheet *sheet = &sheets[ids[i]];
      const double slot = measure_slot (sheet, across, least);
      const PsFlowGrid grid = { ps_canvas_snap (canvas, x + measure_gutter (self, canvas, sheet)),
                                ps_canvas_snap (canvas, top + (n_rows - sheet->n_rows) * down / 2),
                                across, down };
      PsRect above = { grid.x, 0, slot };

      above.y = grid.y - 0.4 * em - draw_heading (self, &dry, ids[i], above);
      draw_heading (self, canvas, ids[i], above);
      draw_cells (self, canvas, ids[i], grid);
      for (guint side = 0; side < 2; side++)
        draw_indices (self, canvas, sheet, grid, side);
      self->sheet = grid;

      x = grid.x + slot + SIGN_WIDTH_EM * em;
      if (i + 1 < n_sheets)
        ps_canvas_text (
            canvas, (grid.x + sheet->n_columns * across + x) / 2, top + n_rows * down / 2, signs[i],
            (PsTextStyle){ 1.7, .color = canvas->palette.muted, .xalign = 0.5, .yalign = 0.5 });
    }
}
