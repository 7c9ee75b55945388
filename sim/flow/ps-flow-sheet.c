/* Cuts grids of cells out of tensors and buffers, and reads their values from a stepper. */

#include "sim/flow/ps-flow-private.h"

#define LIST_COLUMNS 8
#define LIST_ROWS 2
#define REDUCED_OUTPUTS 6
#define REDUCED_TERMS 10

static gboolean
holds_at (const PsProgram *program, guint32 buffer, PsElement element, guint dim, guint64 index)
{
  guint64 offset;

  element.field[dim] = index;
  return buffer == PS_NONE || ps_program_buffer_holds (program, buffer, &element, &offset);
}

PsFlowPatch
ps_flow_patch_around (const PsPlan *plan, PsTensorId tensor, const PsElement *element,
                      guint32 buffer, const guint64 most[2])
{
  const PsShape *shape = ps_plan_get_tensor_shape (plan, tensor);
  PsFlowPatch patch = { tensor, shape->n_dims, *element, { 1, 1 } };
  guint dim;

  for (guint side = 0; side < 2; side++)
    {
      if (!ps_flow_side_get_dim (side, shape->n_dims, &dim))
        continue;

      PsSpan span = { element->field[dim], element->field[dim] + 1 };

      for (gboolean grew = TRUE; grew;)
        {
          grew = FALSE;
          if (ps_span_length (span) < most[side] && span.end < shape->field[dim]
              && holds_at (&plan->program, buffer, *element, dim, span.end))
            {
              span.end++;
              grew = TRUE;
            }
          if (ps_span_length (span) < most[side] && span.begin > 0
              && holds_at (&plan->program, buffer, *element, dim, span.begin - 1))
            {
              span.begin--;
              grew = TRUE;
            }
        }
      patch.corner.field[dim] = span.begin;
      patch.counts[side] = ps_span_length (span);
    }

  return patch;
}

PsElement
ps_flow_find_tied (const PsPlan *plan, PsTensorId from, const PsElement *element, PsTensorId to)
{
  const PsElementWindow window = ps_inspect_window (plan, from, element, to);
  PsElement tied = { element->batch, element->channel };

  for (guint d = 0; window.n_elements > 0 && d < ps_plan_get_tensor_shape (plan, to)->n_dims; d++)
    tied.field[d] = window.field[d].first + window.field[d].count / 2 * window.field[d].step;

  return tied;
}

void
ps_flow_sheet_init (PsFlowSheet *sheet, PsTensorId tensor, guint n_rows, guint n_columns)
{
  *sheet = (PsFlowSheet){ .tensor = tensor, .n_rows = n_rows, .n_columns = n_columns };
  sheet->cells = g_new (PsFlowCell, ps_flow_sheet_count_cells (sheet));
  for (guint i = 0; i < ps_flow_sheet_count_cells (sheet); i++)
    sheet->cells[i] = (PsFlowCell){ .kind = PS_FLOW_CELL_BLANK, .owner = PS_NONE };
}

void
ps_flow_sheet_init_plane (PsFlowSheet *sheet, const PsPlan *plan, const PsFlowPatch *patch)
{
  const PsShape *shape = ps_plan_get_tensor_shape (plan, patch->tensor);
  const guint last = patch->n_dims - 1;

  ps_flow_sheet_init (sheet, patch->tensor, patch->counts[0], patch->counts[1]);
  sheet->is_plane = TRUE;
  sheet->is_whole = patch->counts[1] == shape->field[last]
                    && (last == 0 || patch->counts[0] == shape->field[last - 1]);
  for (guint i = 0; i < ps_flow_sheet_count_cells (sheet); i++)
    {
      PsFlowCell *cell = &sheet->cells[i];

      cell->kind = PS_FLOW_CELL_ELSEWHERE;
      cell->element = patch->corner;
      cell->element.field[last] += i % sheet->n_columns;
      if (last > 0)
        cell->element.field[last - 1] += i / sheet->n_columns;
    }
}

void
ps_flow_sheet_bind (PsFlowSheet *sheet, const PsProgram *program, guint32 buffer)
{
  for (guint i = 0; i < ps_flow_sheet_count_cells (sheet); i++)
    {
      PsFlowCell *cell = &sheet->cells[i];

      cell->is_held = ps_flow_cell_is_element (cell)
                      && ps_program_buffer_holds (program, buffer, &cell->element, &cell->offset);
      if (cell->is_held)
        cell->kind = PS_FLOW_CELL_ELEMENT;
    }
}

void
ps_flow_cell_bind (PsFlowCell *cell, const PsProgram *program, guint32 buffer, guint64 offset)
{
  cell->is_held = TRUE;
  cell->offset = offset;
  cell->kind = ps_program_identify (program, buffer, offset, &cell->element)
                   ? PS_FLOW_CELL_ELEMENT
                   : PS_FLOW_CELL_CONSTANT;
}

void
ps_flow_sheet_read (PsFlowSheet *sheet, const PsProgram *program, const PsVertex *vertex,
                    const PsStepper *stepper, PsOperand operand)
{
  const guint64 n_values = stepper != NULL ? ps_stepper_count_values (stepper, operand) : 0;

  for (guint i = 0; n_values > 0 && i < ps_flow_sheet_count_cells (sheet); i++)
    {
      PsFlowCell *cell = &sheet->cells[i];
      guint64 offset = cell->offset;
      const gboolean is_there =
          sheet->is_plane ? ps_flow_cell_is_element (cell)
                                && ps_program_buffer_holds (program, vertex->operands[operand],
                                                            &cell->element, &offset)
                          : cell->is_held;

      if (is_there && offset < n_values)
        {
          cell->has_value = TRUE;
          cell->value = ps_stepper_get_value (stepper, operand, offset);
        }
    }
}

/* The first channels, each beside the positions that it is copied to. */
static void
list_broadcast (const PsPlan *plan, const PsVertex *vertex, PsFlowSheet *in, PsFlowSheet *out)
{
  const guint32 *operands = vertex->operands;
  const guint n_rows = MIN (vertex->n_inner, REDUCED_OUTPUTS);

  ps_flow_sheet_init (in, ps_inspect_buffer_tensor (plan, operands[PS_OPERAND_IN]), n_rows, 1);
  ps_flow_sheet_init (out, ps_inspect_buffer_tensor (plan, operands[PS_OPERAND_OUT]), n_rows,
                      MIN (vertex->n_middle, REDUCED_TERMS));
  in->is_by_channel = out->is_by_channel = TRUE;
  for (guint row = 0; row < n_rows; row++)
    {
      ps_flow_cell_bind (&in->cells[row], &plan->program, operands[PS_OPERAND_IN], row);
      for (guint column = 0; column < out->n_columns; column++)
        ps_flow_cell_bind (&out->cells[row * out->n_columns + column], &plan->program,
                           operands[PS_OPERAND_OUT], column * vertex->n_inner + row);
    }
}

/* Whether a later round of the same pool reduces the vertex's results further. */
static gboolean
has_later_round (const PsProgram *program, const PsVertex *vertex)
{
  const PsStep *step = program->steps;

  while (step->vertices.count == 0
         || &program->vertices[step->vertices.first + step->vertices.count] <= vertex)
    step++;

  for (const PsStep *later = step + 1; later < program->steps + program->n_steps; later++)
    if (later->recipe_step == step->recipe_step && later->vertices.count > 0
        && program->vertices[later->vertices.first].codelet == vertex->codelet)
      return TRUE;

  return FALSE;
}

static void
list_actions (const PsPlan *plan, const PsVertex *vertex, const PsStepper *stepper, PsFlowSheet *in,
              PsFlowSheet *out)
{
  const guint32 *operands = vertex->operands;
  const gboolean reduces = ps_codelet_get_info (vertex->codelet)->form == PS_FORM_REDUCE;
  const guint64 n_actions = ps_stepper_count_actions (stepper);
  const guint most = reduces ? REDUCED_OUTPUTS : LIST_ROWS * LIST_COLUMNS;
  guint64 outputs[LIST_ROWS * LIST_COLUMNS];
  guint64 n_terms = 1;
  guint n_outputs = 0;
  guint64 next = 0;

  for (; next < n_actions && n_outputs < most; next++)
    {
      const guint64 n_reads = ps_stepper_get_action (stepper, next).reads.count;

      if (n_reads > 0 || !reduces)
        outputs[n_outputs++] = next;
      n_terms = MAX (n_terms, n_reads);
    }
  if (n_outputs == 0)
    return;

  const guint n_columns = reduces ? 1 : MIN (n_outputs, LIST_COLUMNS);
  const guint n_shown = MIN (n_terms, REDUCED_TERMS);

  ps_flow_sheet_init (out, ps_inspect_buffer_tensor (plan, operands[PS_OPERAND_OUT]),
                      ps_ceil_div (n_outputs, n_columns), n_columns);
  out->is_whole = next == n_actions;
  if (operands[PS_OPERAND_IN] != PS_NONE)
    {
      ps_flow_sheet_init (in, ps_inspect_buffer_tensor (plan, operands[PS_OPERAND_IN]), out->n_rows,
                          n_columns * n_shown);
      in->is_whole = out->is_whole && n_shown == n_terms;
    }

  for (guint i = 0; i < n_outputs; i++)
    {
      const PsAction action = ps_stepper_get_action (stepper, outputs[i]);

      ps_flow_cell_bind (&out->cells[i], &plan->program, operands[PS_OPERAND_OUT],
                         action.writes.first);
      for (guint t = 0; in->n_rows > 0 && t < MIN (action.reads.count, n_shown); t++)
        ps_flow_cell_bind (&in->cells[i * n_shown + t], &plan->program, operands[PS_OPERAND_IN],
                           action.reads.first + t * action.reads.stride);
    }
  if (!reduces)
    return;

  in->is_by_channel = out->is_by_channel = TRUE;
  in->is_partial = in->tensor == out->tensor;
  out->is_partial = has_later_round (&plan->program, vertex);
}

void
ps_flow_list_operands (const PsPlan *plan, const PsVertex *vertex, const PsStepper *stepper,
                       PsFlowSheet *in, PsFlowSheet *out)
{
  if (ps_codelet_get_info (vertex->codelet)->form == PS_FORM_BROADCAST)
    list_broadcast (plan, vertex, in, out);
  else
    list_actions (plan, vertex, stepper, in, out);
  ps_flow_sheet_read (in, &plan->program, vertex, stepper, PS_OPERAND_IN);
}
