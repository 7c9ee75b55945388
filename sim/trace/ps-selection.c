/* Keeps a selection consistent with its plan: picking one thing fills in, or drops, the rest. */

#include "sim/trace/ps-selection.h"

#include "sim/trace/ps-inspect.h"

PsSelection
ps_selection_none (PsPassId pass)
{
  return (PsSelection){
    .pass = pass, .step = PS_NONE, .tile = PS_NONE, .worker = PS_NONE, .entry = PS_NONE
  };
}

gboolean
ps_selection_equal (const PsSelection *a, const PsSelection *b)
{
  if (a->pass != b->pass || a->step != b->step || a->tile != b->tile || a->worker != b->worker
      || a->entry != b->entry || a->has_element != b->has_element)
    return FALSE;

  return !a->has_element
         || (a->tensor == b->tensor && memcmp (&a->element, &b->element, sizeof (PsElement)) == 0);
}

guint32
ps_selection_get_step (const PsSelection *selection, const PsPlan *plan)
{
  return selection->step != PS_NONE ? selection->step : plan->passes[selection->pass].lead_step;
}

const PsVertex *
ps_selection_get_vertex (const PsSelection *selection, const PsPlan *plan)
{
  if (selection->tile == PS_NONE)
    return NULL;

  return ps_inspect_find_vertex (plan, ps_selection_get_step (selection, plan), selection->tile);
}

void
ps_selection_select_step (PsSelection *selection, const PsPlan *plan, guint32 step)
{
  *selection = ps_selection_none (plan->program.steps[step].pass);
  if (step != plan->passes[selection->pass].lead_step)
    selection->step = step;
}

void
ps_selection_select_tile (PsSelection *selection, guint32 tile)
{
  selection->tile = tile;
  ps_selection_select_worker (selection, PS_NONE);
}

void
ps_selection_select_worker (PsSelection *selection, guint32 worker)
{
  selection->worker = worker;
  selection->entry = PS_NONE;
  selection->has_element = FALSE;
}

static gboolean
is_on_result_side (const PsPlan *plan, guint32 step, PsTensorId tensor)
{
  return ps_tensor_id_is_input_side (tensor)
         == ps_tensor_id_is_input_side (ps_inspect_result_tensor (plan, step));
}

void
ps_selection_select_entry (PsSelection *selection, const PsPlan *plan, guint32 entry)
{
  const PsVertex *vertex = ps_selection_get_vertex (selection, plan);

  g_return_if_fail (vertex != NULL && ps_inspect_has_worklist (vertex));

  PsEntryRecord record = ps_inspect_entry (plan, vertex, entry);
  guint64 offset;

  selection->entry = entry;
  selection->worker = record.worker;
  selection->has_element =
      selection->has_element
      && is_on_result_side (plan, ps_selection_get_step (selection, plan), selection->tensor)
      && ps_program_buffer_holds (&plan->program, vertex->operands[PS_OPERAND_OUT],
                                  &selection->element, &offset)
      && ps_entry_record_touches (&record, PS_OPERAND_OUT,
                                  ps_inspect_position_of (plan, vertex, PS_OPERAND_OUT, offset));
}

/* Moves to a step that reads or writes the tensor, unless the selected one does. */
static void
move_to_tensor (PsSelection *selection, const PsPlan *plan, PsTensorId tensor)
{
  guint32 step = ps_selection_get_step (selection, plan);
  gboolean is_gradient = tensor == PS_TENSOR_GRAD_OUTPUT || tensor == PS_TENSOR_GRAD_INPUT;
  PsPassId pass = is_gradient ? PS_PASS_BWD : PS_PASS_FWD;

  if (tensor != ps_inspect_source_tensor (plan, step)
      && tensor != ps_inspect_result_tensor (plan, step) && plan->passes[pass].requested)
    *selection = ps_selection_none (pass);
}

void
ps_selection_select_element (PsSelection *selection, const PsPlan *plan, PsTensorId tensor,
                             const PsElement *element)
{
  PsElement chosen = *element; /* which may be the selection's own */

  move_to_tensor (selection, plan, tensor);
  ps_selection_select_tile (selection, PS_NONE);
  selection->has_element = TRUE;
  selection->tensor = tensor;
  selection->element = chosen;

  guint32 step = ps_selection_get_step (selection, plan);

  if (is_on_result_side (plan, step, tensor))
    {
      g_autoptr (PsElementRecord) record = ps_element_record_new (plan, step, &chosen);

      selection->tile = record->vertex != NULL ? record->vertex->tile : PS_NONE;
      selection->worker = record->worker;
      if (record->entries->len > 0)
        selection->entry = g_array_index (record->entries, guint32, 0);
    }
  else
    {
      g_autoptr (PsOwners) owners = ps_owners_new (plan, step);
      gboolean is_halo;

      selection->tile = ps_owners_find_reader (owners, &chosen, &is_halo);
    }
}

static gboolean
shape_has_element (const PsShape *shape, const PsElement *element)
{
  for (guint d = 0; d < PS_MAX_DIMS; d++)
    if (element->field[d] >= (d < shape->n_dims ? shape->field[d] : 1))
      return FALSE;

  return element->batch < shape->batch && element->channel < shape->channels;
}

void
ps_selection_carry_over (PsSelection *selection, const PsPlan *plan)
{
  PsSelection old = *selection;

  if (!plan->passes[old.pass].requested)
    {
      *selection = ps_selection_none (old.pass == PS_PASS_FWD ? PS_PASS_BWD : PS_PASS_FWD);
      return;
    }

  *selection = ps_selection_none (old.pass);
  if (old.has_element
      && shape_has_element (ps_plan_get_tensor_shape (plan, old.tensor), &old.element))
    ps_selection_select_element (selection, plan, old.tensor, &old.element);
  else if (old.tile < plan->program.n_tiles)
    ps_selection_select_tile (selection, old.tile);
}
