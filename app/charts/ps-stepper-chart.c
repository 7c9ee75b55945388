/* One channel of a vertex's operands as the stepper has them: the elements that the last action
 * read, and the partial results that it changed. Items are the cells of `in`, then of `out`. */

#include "config.h"

#include "app/charts/ps-charts.h"
#include "app/charts/toolkit/ps-chart-private.h"
#include "app/charts/toolkit/ps-legend.h"
#include "app/words/ps-trace-words.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#define MAX_ROWS 9
#define MAX_CELLS 100 /* of one operand */
#define MAX_COLUMNS 20
#define MIN_CELL_WIDTH_EM 2.4
#define CELL_WIDTH_EM 3.2
#define CELL_HEIGHT_EM 1.7

typedef struct
{
  float value;
  float companion; /* the value of `like_in` or `like_out` there */
  gboolean is_touched;
  gboolean is_final;
  gboolean is_element; /* not a padding channel */
  PsElement element;
} Cell;

/* The cells at offsets `first + i * stride`, for i below `count`. */
typedef struct
{
  PsProgression offsets;
  PsTensorId tensor;
  gboolean has_companion;
  guint n_columns;
  guint n_cells;
  Cell cells[MAX_CELLS];
  char *heading;
} Sheet;

typedef struct
{
  PsChart chart;
  Sheet sheets[2]; /* indexed by PS_OPERAND_IN and PS_OPERAND_OUT */
} StepperChart;

/* The offsets of an operand that belong with `focus` in `out`: one channel, where it has several.
 */
static PsProgression
choose_offsets (const PsPlan *plan, const PsVertex *vertex, const PsStepper *stepper,
                PsOperand operand, guint64 focus)
{
  guint64 n_values = ps_stepper_count_values (stepper, operand);
  guint64 n_outputs = ps_stepper_count_values (stepper, PS_OPERAND_OUT);

  if (vertex->state != NULL && n_values > 0)
    {
      guint64 width = ps_inspect_chans_per_group (plan, vertex);
      guint64 size =
          operand == PS_OPERAND_IN ? vertex->state->in_slice_size : vertex->state->out_slice_size;

      return (PsProgression){ focus / vertex->state->out_slice_size * size + focus % width, width,
                              size / width };
    }

  if (operand == PS_OPERAND_IN && vertex->n_skipped + vertex->n_dropped > 0)
    {
      const PsReducedTerms terms = ps_vertex_get_reduced_terms (vertex, focus);

      if (terms.count > 0)
        return (PsProgression){ terms.first, vertex->n_inner, terms.count };
    }

  if (vertex->n_middle <= 1 || n_values != vertex->n_outer * vertex->n_middle * vertex->n_inner)
    return (PsProgression){ 0, 1, n_values };

  guint64 outer = focus / (n_outputs / vertex->n_outer);

  return (PsProgression){ outer * vertex->n_middle * vertex->n_inner + focus % vertex->n_inner,
                          vertex->n_inner, vertex->n_middle };
}

/* The length of the operand's rows, if they are short enough to keep. */
static guint
count_columns (const PsPlan *plan, guint32 buffer, PsProgression offsets)
{
  guint last = ps_plan_get_tensor_shape (plan, ps_inspect_buffer_tensor (plan, buffer))->n_dims - 1;
  PsElement expected = { 0 };
  PsElement element = { 0 };
  guint length = 1;

  ps_program_identify (&plan->program, buffer, offsets.first, &expected);
  for (; length < offsets.count && length <= MAX_COLUMNS; length++)
    {
      expected.field[last]++;
      if (!ps_program_identify (&plan->program, buffer, offsets.first + length * offsets.step,
                                &element)
          || memcmp (&element, &expected, sizeof element) != 0)
        break;
    }

  gboolean is_usable =
      length <= MAX_COLUMNS && offsets.count % length == 0 && offsets.count / length <= 8 * length;

  return is_usable ? length : MIN (offsets.count, 8);
}

static char *
write_heading (const Sheet *sheet, guint64 first_cell)
{
  const char *name = ps_name_tensor (sheet->tensor);

  if (sheet->n_cells == sheet->offsets.count)
    return g_strdup (name);

  /* Translators: a tensor, and which of the positions on the tile are shown. */
  return g_strdup_printf (_ ("%s, %s–%s of %s"), name, ps_word_count (first_cell).str,
                          ps_word_count (first_cell + sheet->n_cells - 1).str,
                          ps_word_count (sheet->offsets.count).str);
}

/* Reads the page of cells on which `touched` starts. */
static void
read_sheet (Sheet *sheet, const PsPlan *plan, guint32 buffer, const PsStepper *stepper,
            PsOperand operand, const PsOffsets *touched)
{
  PsOperand companion = operand == PS_OPERAND_IN ? PS_OPERAND_LIKE_IN : PS_OPERAND_LIKE_OUT;
  PsProgression offsets = sheet->offsets;

  sheet->tensor = ps_inspect_buffer_tensor (plan, buffer);
  sheet->has_companion = ps_stepper_count_values (stepper, companion) > 0;
  sheet->n_columns = count_columns (plan, buffer, offsets);

  guint page = MIN (MAX_CELLS / sheet->n_columns, MAX_ROWS) * sheet->n_columns;
  guint64 first_touched = touched->count > 0 ? touched->first / offsets.step % offsets.count : 0;
  guint64 first = first_touched / page * page;

  /* The last page is as full as the others, so the picture keeps its size. */
  if (offsets.count > page)
    first = MIN (first, ps_ceil_div (offsets.count - page, sheet->n_columns) * sheet->n_columns);
  sheet->n_cells = MIN (page, offsets.count - first);
  sheet->heading = write_heading (sheet, first);

  for (guint i = 0; i < sheet->n_cells; i++)
    {
      guint64 offset = offsets.first + (first + i) * offsets.step;
      Cell *cell = &sheet->cells[i];

      cell->value = ps_stepper_get_value (stepper, operand, offset);
      cell->companion =
          sheet->has_companion ? ps_stepper_get_value (stepper, companion, offset) : 0;
      cell->is_touched = touched->count > 0 && ps_offsets_contain (touched, offset);
      cell->is_final =
          operand == PS_OPERAND_OUT
          && ps_stepper_find_completion (stepper, offset) <= ps_stepper_get_position (stepper);
      cell->is_element = ps_program_identify (&plan->program, buffer, offset, &cell->element);
    }
}

static PsColor
cell_color (const PsPalette *palette, gboolean is_touched, gboolean is_final)
{
  if (is_touched)
    return ps_color_mix (palette->background, palette->mark, 0.3);

  return ps_color_mix (palette->background, is_final ? palette->hues[PS_HUE_GREEN] : palette->ink,
                       is_final ? 0.35 : 0.09);
}

static void
draw_value (PsCanvas *canvas, PsRect rect, float value, PsColor ground)
{
  if (ps_number_is_poison (value))
    ps_canvas_cell_text (canvas, rect, "?", PS_SMALL_TEXT, ground);
  else if (isfinite (value) && value <= -65504)
    /* Translators: the lowest number, with which a maximum starts. Keep it to three letters. */
    ps_canvas_cell_text (canvas, rect, C_ ("lowest value", "min"), PS_SMALL_TEXT, ground);
  else
    ps_canvas_cell_value (canvas, rect, value, ground);
}

/* Returns the box that the sheet takes. Items are placed only if `first_item` is one. */
static PsRect
draw_sheet (StepperChart *self, PsCanvas *canvas, const Sheet *sheet, PsRect room,
            double cell_height, PsChartItem first_item)
{
  if (sheet->n_cells == 0)
    return (PsRect){ room.x, room.y };

  PsTextStyle bold = { PS_SMALL_TEXT, .bold = TRUE, .max_width = room.width };
  PsRect heading = ps_canvas_text (canvas, room.x, room.y, sheet->heading, bold);
  double top = ceil (ps_rect_bottom (heading) + 0.25 * canvas->em);
  double gap = ps_canvas_hairline (canvas);
  /* A row too long for its numbers folds onto several lines. */
  guint n_folds = ps_ceil_div (sheet->n_columns,
                               MAX ((guint) (room.width / (MIN_CELL_WIDTH_EM * canvas->em)), 1));
  guint n_across = ps_ceil_div (sheet->n_columns, n_folds);
  double width = floor (MIN (room.width / n_across, CELL_WIDTH_EM * canvas->em));
  double row_pitch = n_folds * cell_height + (n_folds > 1 ? 3 * gap : 0);

  for (guint i = 0; i < sheet->n_cells && first_item != PS_CHART_NO_ITEM; i++)
    {
      const Cell *cell = &sheet->cells[i];
      guint row = i / sheet->n_columns;
      guint column = i % sheet->n_columns;
      guint fold = column / n_across;
      PsRect rect = { room.x + column % n_across * width,
                      top + row * row_pitch + fold * cell_height, width - gap, cell_height - gap };
      PsColor color = cell_color (&canvas->palette, cell->is_touched, cell->is_final);

      ps_canvas_fill (canvas, rect, color);
      draw_value (canvas, rect, cell->value, color);
      ps_chart_place_item (&self->chart, first_item + i, rect);
    }

  return (PsRect){ room.x, room.y, MAX (heading.width, width * n_across),
                   top - room.y
                       + (double) ps_ceil_div (sheet->n_cells, sheet->n_columns) * row_pitch };
}

/* Returns the height of it all. */
static double
draw_all (StepperChart *self, PsCanvas *canvas, PsRect body, double cell_height,
          gboolean with_cells)
{
  const Sheet *in = &self->sheets[PS_OPERAND_IN];
  const Sheet *out = &self->sheets[PS_OPERAND_OUT];
  double em = canvas->em;
  PsRect first =
      draw_sheet (self, canvas, in, body, cell_height, with_cells ? 0 : PS_CHART_NO_ITEM);
  double spare = body.width - first.width - 1.5 * em;
  PsRect room = { body.x, ceil (ps_rect_bottom (first) + 0.5 * em), body.width };

  if (in->n_cells > 0 && spare >= MAX (out->n_columns * CELL_WIDTH_EM, 12) * em)
    room = (PsRect){ ceil (ps_rect_right (first) + 1.5 * em), body.y, spare };

  PsRect second = draw_sheet (self, canvas, out, room, cell_height,
                              with_cells ? in->n_cells : PS_CHART_NO_ITEM);
  double y = MAX (ps_rect_bottom (first), ps_rect_bottom (second)) + 0.4 * em;
  const PsLegendKey keys[] = {
    { _ ("Just read or written"), cell_color (&canvas->palette, TRUE, FALSE) },
    { _ ("Final"), cell_color (&canvas->palette, FALSE, TRUE) },
  };

  return y - body.y
         + ps_legend_draw_keys (canvas, body.x, y, body.width, keys, G_N_ELEMENTS (keys));
}

static void
stepper_measure (PsChart *chart, PsCanvas *canvas, double width, double *minimum, double *natural)
{
  PsRect body = { 0, 0, width };

  *minimum = draw_all ((StepperChart *) chart, canvas, body, ceil (1.3 * canvas->em), FALSE);
  *natural =
      draw_all ((StepperChart *) chart, canvas, body, ceil (CELL_HEIGHT_EM * canvas->em), FALSE);
}

static void
stepper_draw (PsChart *chart, PsCanvas *canvas)
{
  StepperChart *self = (StepperChart *) chart;
  PsCanvas dry = ps_canvas_dry (canvas);
  double cell_height = ceil (CELL_HEIGHT_EM * canvas->em);

  while (cell_height > 3
         && draw_all (self, &dry, chart->body, cell_height, FALSE) > chart->body.height + 1)
    cell_height--;
  draw_all (self, canvas, chart->body, cell_height, TRUE);
}

static const Cell *
find_cell (PsChart *chart, PsChartItem item, const Sheet **sheet)
{
  const Sheet *sheets = ((StepperChart *) chart)->sheets;
  gboolean is_out = item >= sheets[PS_OPERAND_IN].n_cells;

  *sheet = &sheets[is_out ? PS_OPERAND_OUT : PS_OPERAND_IN];

  return &(*sheet)->cells[is_out ? item - sheets[PS_OPERAND_IN].n_cells : item];
}

static char *
stepper_describe (PsChart *chart, PsChartItem item)
{
  const Sheet *sheet;
  const Cell *cell = find_cell (chart, item, &sheet);
  GString *text =
      cell->is_element
          ? ps_chart_name_element (sheet->tensor, &cell->element,
                                   ps_plan_get_tensor_shape (chart->plan, sheet->tensor)->n_dims)
          : g_string_new (_ ("A padding channel"));

  ps_chart_append_figure (text, _ ("Value"),
                          ps_number_is_poison (cell->value) ? _ ("never written")
                                                            : ps_word_value (cell->value).str);
  if (sheet->has_companion)
    ps_chart_append_figure (text, _ ("Its other operand"), ps_word_value (cell->companion).str);

  return g_string_free (text, FALSE);
}

static PsChartTarget
stepper_get_target (PsChart *chart, PsChartItem item)
{
  const Sheet *sheet;
  const Cell *cell = find_cell (chart, item, &sheet);

  return (PsChartTarget){ cell->is_element ? PS_CHART_TARGET_ELEMENT : PS_CHART_TARGET_NONE,
                          .tensor = sheet->tensor, .element = cell->element };
}

static PsChartItem
stepper_find_selected (PsChart *chart, const PsSelection *selection)
{
  for (PsChartItem item = chart->n_items; selection->has_element && item-- > 0;)
    {
      PsChartTarget target = stepper_get_target (chart, item);

      if (target.kind == PS_CHART_TARGET_ELEMENT && target.tensor == selection->tensor
          && memcmp (&target.element, &selection->element, sizeof (PsElement)) == 0)
        return item;
    }

  return PS_CHART_NO_ITEM;
}

static void
stepper_mark_selection (PsChart *chart, PsCanvas *canvas, const PsSelection *selection)
{
  PsRect rect;

  if (ps_chart_get_item_rect (chart, stepper_find_selected (chart, selection), &rect))
    ps_canvas_ring (canvas, ps_rect_inset (rect, ps_canvas_hairline (canvas)),
                    2 * ps_canvas_hairline (canvas), canvas->palette.mark);
}

static void
stepper_clear (PsChart *chart)
{
  g_free (((StepperChart *) chart)->sheets[PS_OPERAND_IN].heading);
  g_free (((StepperChart *) chart)->sheets[PS_OPERAND_OUT].heading);
}

static const PsChartClass stepper_class = {
  .measure = stepper_measure,
  .draw = stepper_draw,
  .clear = stepper_clear,
  .describe = stepper_describe,
  .get_target = stepper_get_target,
  .find_selected = stepper_find_selected,
  .mark_selection = stepper_mark_selection,
};

PsChart *
ps_stepper_chart_new (const PsPlan *plan, const PsVertex *vertex, const PsStepper *stepper,
                      guint64 focus)
{
  StepperChart *self = ps_chart_new (&stepper_class, sizeof (StepperChart), plan);
  guint64 position = ps_stepper_get_position (stepper);
  PsAction action = position > 0 ? ps_stepper_get_action (stepper, position - 1) : (PsAction){ 0 };
  g_autoptr (GString) name = ps_chart_name_tile (&plan->problem.target, vertex->tile, FALSE);

  /* An action without a worklist works on one channel, so the picture follows it. */
  if (vertex->state == NULL && position > 0)
    focus = action.writes.first;

  for (PsOperand operand = PS_OPERAND_IN; operand <= PS_OPERAND_OUT; operand++)
    {
      Sheet *sheet = &self->sheets[operand];

      sheet->offsets = choose_offsets (plan, vertex, stepper, operand, focus);
      if (sheet->offsets.count > 0)
        read_sheet (sheet, plan, vertex->operands[operand], stepper, operand,
                    operand == PS_OPERAND_IN ? &action.reads : &action.writes);
      self->chart.n_items += sheet->n_cells;
    }

  self->chart.title = ps_chart_title_in (name->str, _ ("Values so far"));
  self->chart.description = g_strdup_printf (
      _ ("What the vertex reads, and its partial results. Actions done: %s of %s."),
      ps_word_count (position).str, ps_word_count (ps_stepper_count_actions (stepper)).str);

  return &self->chart;
}
