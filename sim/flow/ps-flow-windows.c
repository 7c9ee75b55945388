/* The scenes that slide a pool's window over a corner of its operand, with the padding and the
 * holes that the worklists leave out. A gradient is itself a pool: of stride 1, over the incoming
 * gradient with `stride - 1` holes between neighbours. */

#include "sim/flow/ps-flow-private.h"

#define MAX_SIDE 32   /* of the operand's sheet */
#define COMFORTABLE 9 /* a side that leaves room for numbers */
#define MAX_WINDOWS 6 /* along a side */
#define MAX_STEPPERS 6

/* Cell j lies at `origin + j` among the spread elements, which are `spread` apart. */
typedef struct
{
  gboolean exists; /* the rows of a field of one dimension do not */
  guint dim;
  gint64 origin;
  guint64 spread;
  PsSpan kept; /* the elements that truncation leaves */
  guint64 kernel;
  guint64 dilation;
  guint64 advance; /* cells from one window to the next */
  guint64 first_window;
  guint64 n_windows;
  guint64 n_cells;
  gboolean has_padding;
} Side;

static Side
describe_side (const PsPlan *plan, const PsFlowFocus *focus, guint index, gboolean is_gradient)
{
  const guint recipe_step = plan->program.steps[focus->step].recipe_step;
  const PsShape *pooled = &plan->recipe.values[recipe_step + 1].shape;
  Side side = { .spread = 1,
                .kept = { 0, 1 },
                .kernel = 1,
                .dilation = 1,
                .advance = 1,
                .n_windows = 1,
                .n_cells = 1 };

  side.exists = ps_flow_side_get_dim (index, pooled->n_dims, &side.dim);
  if (!side.exists)
    return side;

  const PsAxis axis = ps_inspect_pool_axis (plan, recipe_step, side.dim);
  const guint64 extent = ps_axis_extent (&axis);
  const PsSpan inputs = { MAX (-axis.pad_lower, 0), axis.size - MAX (-axis.pad_upper, 0) };
  const guint64 n_results = is_gradient ? ps_span_length (inputs) : pooled->field[side.dim];

  side.kernel = axis.kernel;
  side.dilation = axis.dilation;
  side.spread = is_gradient ? axis.stride : 1;
  side.advance = is_gradient ? 1 : axis.stride;
  side.kept = is_gradient ? (PsSpan){ 0, pooled->field[side.dim] } : inputs;
  side.n_windows = extent < COMFORTABLE ? (COMFORTABLE - extent) / side.advance + 1 : 2;
  side.n_windows = MIN (MIN (side.n_windows, MAX_WINDOWS), n_results);
  side.n_cells = MIN ((side.n_windows - 1) * side.advance + extent, MAX_SIDE);

  if (is_gradient)
    {
      side.first_window = inputs.begin;
      side.origin = (gint64) side.first_window + axis.pad_lower - (gint64) extent + 1;
      return side;
    }

  const gboolean overhangs =
      (gint64) ((n_results - 1) * axis.stride + extent) - axis.pad_lower > (gint64) side.kept.end;

  side.has_padding = axis.pad_lower > 0 || overhangs;
  if (axis.pad_lower <= 0 && overhangs)
    side.first_window = n_results - side.n_windows;
  side.origin = (gint64) (side.first_window * axis.stride) - axis.pad_lower;

  return side;
}

/* Sets the element's index along the side, if the cell has one. */
static PsFlowCellKind
classify (const Side *side, guint64 cell, PsElement *element)
{
  const gint64 at = side->origin + (gint64) cell;

  if (!side->exists)
    return PS_FLOW_CELL_ELEMENT;
  if (at < (gint64) (side->kept.begin * side->spread)
      || at > ((gint64) side->kept.end - 1) * (gint64) side->spread)
    return PS_FLOW_CELL_PADDING;

  element->field[side->dim] = at / side->spread;
  return at % side->spread == 0 ? PS_FLOW_CELL_ELEMENT : PS_FLOW_CELL_HOLE;
}

static void
make_sheets (const PsPlan *plan, const PsFlowFocus *focus, const Side sides[2], PsFlowScene *scene)
{
  const PsTensorId source = ps_inspect_source_tensor (plan, focus->step);
  const PsTensorId result = ps_inspect_result_tensor (plan, focus->step);
  PsFlowPatch patch = { result,
                        ps_plan_get_tensor_shape (plan, result)->n_dims,
                        focus->element,
                        { sides[0].n_windows, sides[1].n_windows } };
  const PsElement tied = ps_flow_find_tied (plan, result, &focus->element, source);
  PsFlowSheet *in = &scene->sheets[PS_FLOW_SOURCE];
  PsFlowSheet *out = &scene->sheets[PS_FLOW_TARGET];

  for (guint side = 0; side < 2; side++)
    if (sides[side].exists)
      patch.corner.field[sides[side].dim] = sides[side].first_window;
  ps_flow_sheet_init_plane (out, plan, &patch);
  for (guint i = 0; i < ps_flow_sheet_count_cells (out); i++)
    out->cells[i].kind = PS_FLOW_CELL_ELEMENT;

  ps_flow_sheet_init (in, source, sides[0].n_cells, sides[1].n_cells);
  in->is_plane = TRUE;
  in->is_whole = out->is_whole && MAX (in->n_rows, in->n_columns) < MAX_SIDE;
  for (guint i = 0; i < ps_flow_sheet_count_cells (in); i++)
    {
      PsFlowCell *cell = &in->cells[i];

      cell->element = tied;

      const PsFlowCellKind down = classify (&sides[0], i / in->n_columns, &cell->element);
      const PsFlowCellKind across = classify (&sides[1], i % in->n_columns, &cell->element);

      cell->kind = down == PS_FLOW_CELL_PADDING || across == PS_FLOW_CELL_ELEMENT ? down : across;
    }
}

/* From the tiles that compute the first results. An average's division may be a later vertex's. */
static void
read_values (PsFlowMaker *maker, guint32 step, PsFlowScene *scene)
{
  const PsProgram *program = maker->program;
  PsFlowSheet *out = &scene->sheets[PS_FLOW_TARGET];
  guint n_steppers = 0;
  guint64 offset;

  for (guint i = 0; maker->run != NULL && i < ps_flow_sheet_count_cells (out); i++)
    {
      const PsVertex *vertex =
          ps_program_find_writer (program, step, &out->cells[i].element, &offset);

      if (out->cells[i].has_value || vertex == NULL || n_steppers++ >= MAX_STEPPERS)
        continue;

      ps_flow_sheet_read (&scene->sheets[PS_FLOW_SOURCE], program, vertex,
                          ps_flow_maker_get_stepper (maker, vertex), PS_OPERAND_IN);

      const PsVertex *next = step + 1 < program->n_steps
                                 ? ps_inspect_find_vertex (maker->plan, step + 1, vertex->tile)
                                 : NULL;

      if (next != NULL && ps_codelet_get_info (next->codelet)->form == PS_FORM_SCALE_RUNS)
        vertex = next;

      PsStepper *stepper = ps_flow_maker_get_stepper (maker, vertex);

      if (stepper != NULL)
        ps_stepper_seek (stepper, G_MAXUINT64);
      ps_flow_sheet_read (out, program, vertex, stepper, PS_OPERAND_OUT);
    }
}

/* The followed element's, over the kernel's last two dimensions. */
static void
read_weights (PsFlowMaker *maker, const PsFlowFocus *focus, const Side sides[2], PsFlowSheet *sheet)
{
  const PsVertex *vertex = focus->vertex;
  const guint64 width = ps_inspect_chans_per_group (maker->plan, vertex);
  guint64 offset = 0;

  ps_program_buffer_holds (maker->program, vertex->operands[PS_OPERAND_OUT], &focus->element,
                           &offset);
  ps_flow_sheet_init (sheet, ps_inspect_source_tensor (maker->plan, focus->step),
                      MIN (sides[0].kernel, MAX_SIDE), MIN (sides[1].kernel, MAX_SIDE));
  sheet->is_whole = MAX (sides[0].kernel, sides[1].kernel) <= MAX_SIDE;
  for (guint i = 0; i < ps_flow_sheet_count_cells (sheet); i++)
    {
      const guint64 tap = i / sheet->n_columns * sides[1].kernel + i % sheet->n_columns;

      sheet->cells[i].kind = PS_FLOW_CELL_CONSTANT;
      sheet->cells[i].is_held = TRUE;
      sheet->cells[i].offset = tap * width + offset % width;
    }
  ps_flow_sheet_read (sheet, maker->program, vertex, ps_flow_maker_get_stepper (maker, vertex),
                      PS_OPERAND_WEIGHTS);
}

static gboolean
covers (const Side *side, guint64 window, guint64 cell)
{
  return ps_progression_contains (
      (PsProgression){ window * side->advance, side->dilation, side->kernel }, cell);
}

static void
add_window_frame (const PsPlan *plan, const Side sides[2], PsFlowScene *scene, guint window)
{
  const PsFlowSheet *in = &scene->sheets[PS_FLOW_SOURCE];
  const PsFlowSheet *out = &scene->sheets[PS_FLOW_TARGET];
  PsFlowFrame *frame = ps_flow_scene_add_frame (scene);

  frame->sum.is_element = TRUE;
  frame->sum.element = out->cells[window].element;
  frame->n_taps = ps_inspect_window (plan, out->tensor, &frame->sum.element, in->tensor).n_elements;
  frame->marks[PS_FLOW_TARGET] = g_new0 (guint8, ps_flow_sheet_count_cells (out));
  frame->marks[PS_FLOW_TARGET][window] = PS_FLOW_MARK_CURRENT;
  frame->marks[PS_FLOW_SOURCE] = g_new0 (guint8, ps_flow_sheet_count_cells (in));
  for (guint i = 0; i < ps_flow_sheet_count_cells (in); i++)
    if (covers (&sides[0], window / out->n_columns, i / in->n_columns)
        && covers (&sides[1], window % out->n_columns, i % in->n_columns))
      frame->marks[PS_FLOW_SOURCE][i] = PS_FLOW_MARK_CURRENT;
}

static void
add_scene (PsFlowMaker *maker, const PsFlowFocus *focus, const Side sides[2], PsFlowKind kind)
{
  PsFlowScene *scene = ps_flow_maker_add_scene (maker, kind, focus->step, focus->vertex->tile);
  const PsFlowSheet *out = &scene->sheets[PS_FLOW_TARGET];

  scene->vertex = focus->vertex;
  make_sheets (maker->plan, focus, sides, scene);
  read_values (maker, focus->step, scene);
  if (kind == PS_FLOW_WEIGHTS)
    read_weights (maker, focus, sides, &scene->sheets[PS_FLOW_EXTRA]);

  /* Two rows of windows show every way in which one can meet a corner. */
  for (guint window = 0; window < MIN (out->n_rows, 2) * out->n_columns; window++)
    if (window % out->n_columns < 4)
      add_window_frame (maker->plan, sides, scene, window);
}

void
ps_flow_add_windows (PsFlowMaker *maker, const PsFlowFocus *focus)
{
  const PsPlan *plan = maker->plan;
  const gboolean is_gradient =
      ps_tensor_id_get_pass (ps_inspect_result_tensor (plan, focus->step)) == PS_PASS_BWD;
  const Side sides[2] = { describe_side (plan, focus, 0, is_gradient),
                          describe_side (plan, focus, 1, is_gradient) };

  if (sides[0].n_windows == 0 || sides[1].n_windows == 0)
    return;

  if (sides[0].has_padding || sides[1].has_padding)
    add_scene (maker, focus, sides, PS_FLOW_PADDING);
  if (MAX (sides[0].spread, sides[1].spread) > 1)
    add_scene (maker, focus, sides, PS_FLOW_HOLES);
  if (ps_codelet_has_operand (focus->vertex->codelet, PS_OPERAND_WEIGHTS))
    add_scene (maker, focus, sides, PS_FLOW_WEIGHTS);
}
