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

gboolean
ps_selection_get_result_element (const PsSelection *selection, const PsPlan *plan,
                                 PsElement *element)
{
  PsTensorId result = ps_inspect_result_tensor (plan, ps_selection_get_step (selection, plan));

  return selection->has_element
         && ps_inspect_rename (plan, selection->tensor, &selection->element, result, element);
}

void
ps_selection_select_entry (PsSelection *selection, const PsPlan *plan, guint32 entry)
{
  const PsVertex *vertex = ps_selection_get_vertex (selection, plan);

  g_return_if_fail (vertex != NULL && ps_inspect_has_worklist (vertex));

  PsEntryRecord record = ps_inspect_entry (plan, vertex, entry);
  PsElement element;
  guint64 offset;

  selection->entry = entry;
  selection->worker = record.worker;
  selection->has_element =
      ps_selection_get_result_element (selection, plan, &element)
      && ps_program_buffer_holds (&plan->program, vertex->operands[PS_OPERAND_OUT], &element,
                                  &offset)
      && ps_entry_record_touches (&record, PS_OPERAND_OUT,
                                  ps_inspect_position_of (plan, vertex, PS_OPERAND_OUT, offset));
}

/* Of the pools of a pass, the last to run that leads to the tensor, or else the first. */
static guint32
find_step_near (const PsPlan *plan, PsPassId id, PsTensorId tensor)
{
  const PsPass *pass = &plan->passes[id];
  guint value = ps_program_get_tensor_value (&plan->program, tensor);
  guint32 step = pass->n_routes > 1 ? pass->routes[0].main_step : pass->lead_step;

  for (guint i = 1; i < pass->n_routes; i++)
    if ((pass->routes[i].recipe_step < value) == (id == PS_PASS_FWD))
      step = pass->routes[i].main_step;

  return step;
}

/* Moves to a step that reads or writes the tensor, unless the selected one does. */
static void
move_to_tensor (PsSelection *selection, const PsPlan *plan, PsTensorId tensor)
{
  guint32 step = ps_selection_get_step (selection, plan);
  PsPassId pass = ps_tensor_id_get_pass (tensor);

  if (tensor != ps_inspect_source_tensor (plan, step)
      && tensor != ps_inspect_result_tensor (plan, step) && plan->passes[pass].requested)
    ps_selection_select_step (selection, plan, find_step_near (plan, pass, tensor));
}

static void
select_writer (PsSelection *selection, const PsPlan *plan, const PsElement *element)
{
  g_autoptr (PsElementRecord) record =
      ps_element_record_new (plan, ps_selection_get_step (selection, plan), element);

  selection->tile = record->vertex != NULL ? record->vertex->tile : PS_NONE;
  selection->worker = record->worker;
  if (record->entries->len > 0)
    selection->entry = g_array_index (record->entries, guint32, 0);
}

/* Selects an element without leaving the step. */
static void
select_in_step (PsSelection *selection, const PsPlan *plan, PsTensorId tensor, PsElement chosen)
{
  guint32 step = ps_selection_get_step (selection, plan);
  PsElement element;

  ps_selection_select_tile (selection, PS_NONE);
  selection->has_element = TRUE;
  selection->tensor = tensor;
  selection->element = chosen;

  if (ps_selection_get_result_element (selection, plan, &element))
    select_writer (selection, plan, &element);
  else if (ps_inspect_rename (plan, tensor, &chosen, ps_inspect_source_tensor (plan, step),
                              &element))
    {
      g_autoptr (PsOwners) owners = ps_owners_new (plan, step);
      gboolean is_halo;

      selection->tile = ps_owners_find_reader (owners, &element, &is_halo);
    }
  else
    {
      g_autoptr (PsTies) ties =
          ps_ties_new (plan, tensor, &chosen, ps_inspect_result_tensor (plan, step));

      if (ps_ties_count (ties) > 0)
        {
          element = ps_ties_get (ties, 0);
          select_writer (selection, plan, &element);
        }
    }
}

void
ps_selection_select_element (PsSelection *selection, const PsPlan *plan, PsTensorId tensor,
                             const PsElement *element)
{
  PsElement chosen = *element; /* which may be the selection's own */

  move_to_tensor (selection, plan, tensor);
  select_in_step (selection, plan, tensor, chosen);
}

void
ps_selection_follow_to_step (PsSelection *selection, const PsPlan *plan, guint32 step)
{
  PsSelection old = *selection;

  ps_selection_select_step (selection, plan, step);
  if (old.has_element)
    select_in_step (selection, plan, old.tensor, old.element);
  else
    ps_selection_select_tile (selection, old.tile);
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
  for (guint i = 0; i < plan->passes[old.pass].n_routes; i++)
    if (plan->passes[old.pass].routes[i].main_step == old.step)
      ps_selection_select_step (selection, plan, old.step);

  if (old.has_element && old.tensor < plan->program.n_tensors
      && shape_has_element (ps_plan_get_tensor_shape (plan, old.tensor), &old.element))
    ps_selection_select_element (selection, plan, old.tensor, &old.element);
  else if (old.tile < plan->program.n_tiles)
    ps_selection_select_tile (selection, old.tile);
}
