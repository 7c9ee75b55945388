#include "sim/execute/ps-stepper.h"

#include "engine/program/ps-validate.h"
#include "engine/ps-alloc.h"
#include "sim/execute/ps-machine-private.h"
#include "sim/execute/ps-task-list.h"

struct PsStepper
{
  PsMachine *machine;
  const PsProgram *program;
  PsTapList *taps;
  const PsKernel *kernel;
  PsCall call;
  gpointer out_before; /* what the vertex found in `out` */
  guint64 out_bytes;
  guint64 n_items;
  guint64 position;
};

static void
reset (PsStepper *stepper)
{
  const PsCall *call = &stepper->call;

  if (stepper->out_bytes > 0)
    memcpy (call->operands[PS_OPERAND_OUT], stepper->out_before, stepper->out_bytes);
  memset (call->partials, PS_POISON_BYTE,
          ps_vertex_partials_bytes (stepper->program, call->vertex));
  if (stepper->kernel->begin != NULL)
    stepper->kernel->begin (call);
  stepper->position = 0;
}

static gboolean
run_pass (PsMachine *machine, PsPassId pass, const PsTensor *source, GCancellable *cancellable,
          GError **error)
{
  const PsProgram *program = ps_machine_get_storage (machine)->program;
  PsTensorId id = ps_pass_source_tensor (pass);

  if (source != NULL && program->tensors[id] != PS_NONE
      && !ps_machine_load (machine, id, source, error))
    return FALSE;

  return ps_machine_run_pass (machine, pass, cancellable, error);
}

PsStepper *
ps_stepper_new (const PsProgram *program, const PsVertex *vertex, const PsTensor *input,
                const PsTensor *grad_output, GCancellable *cancellable, GError **error)
{
  g_autoptr (PsStepper) stepper = g_new0 (PsStepper, 1);

  stepper->program = program;
  stepper->machine = ps_machine_new_for_vertex (program, vertex, error);
  if (stepper->machine == NULL
      || !run_pass (stepper->machine, PS_PASS_FWD, input, cancellable, error)
      || !run_pass (stepper->machine, PS_PASS_BWD, grad_output, cancellable, error))
    return NULL;

  if (vertex->state != NULL && !ps_alloc_check (ps_tap_list_estimate_bytes (vertex->state), error))
    return NULL;
  if (vertex->state != NULL)
    stepper->taps = ps_tap_list_new (vertex->state, FALSE);
  if (!ps_vertex_validate (program, vertex, stepper->taps != NULL ? &stepper->taps->reach : NULL,
                           error))
    return NULL;

  PsStorage *storage = ps_machine_get_storage (stepper->machine);

  for (guint o = 0; o < PS_N_OPERANDS; o++)
    if (vertex->operands[o] != PS_NONE
        && !ps_storage_allocate (storage, program->buffers[vertex->operands[o]].variable, error))
      return NULL;

  stepper->kernel = storage->kernels->kernels[vertex->codelet];
  stepper->call = ps_call_bind (storage, vertex, stepper->taps);
  stepper->call.partials = ps_alloc_aligned (ps_vertex_partials_bytes (program, vertex), error);
  stepper->n_items = ps_call_count_items (&stepper->call);
  stepper->out_bytes = ps_storage_buffer_bytes (storage, vertex->operands[PS_OPERAND_OUT]);
  if (stepper->call.partials == NULL || !ps_alloc_check (stepper->out_bytes, error))
    return NULL;

  stepper->out_before = g_memdup2 (stepper->call.operands[PS_OPERAND_OUT], stepper->out_bytes);
  reset (stepper);

  return g_steal_pointer (&stepper);
}

void
ps_stepper_free (PsStepper *stepper)
{
  g_clear_pointer (&stepper->taps, ps_tap_list_free);
  g_clear_pointer (&stepper->machine, ps_machine_free);
  g_free (stepper->call.partials);
  g_free (stepper->out_before);
  g_free (stepper);
}

guint64
ps_stepper_count_actions (const PsStepper *stepper)
{
  return stepper->n_items + (stepper->kernel->finish != NULL);
}

/* `count` positions of a window, each in all of the vertex's channels. */
static PsOffsets
window_offsets (const PsStepper *stepper, PsOperand operand, guint64 first_grain, guint64 count,
                guint64 stride_grains)
{
  const PsVertexState *state = stepper->call.vertex->state;
  guint grain = ps_dtype_grain (stepper->call.dtype);

  return (PsOffsets){
    .first = first_grain * grain,
    .count = count,
    .stride = stride_grains * grain,
    .n_channels = ps_vertex_state_count_channels (state, stepper->call.dtype),
    .n_groups = state->n_chan_groups_m1 + 1,
    .group_stride = operand == PS_OPERAND_IN ? state->in_slice_size : state->out_slice_size,
  };
}

static PsAction
entry_action (const PsStepper *stepper, guint64 entry)
{
  const PsVertexState *state = stepper->call.vertex->state;
  const PsWorklist *worklist = ps_vertex_state_get_worklist (state);
  const PsBundle *bundle = &stepper->taps->bundles[entry];
  PsAction action = { PS_ACTION_ENTRY };

  for (guint64 after = worklist->n_rows; after - action.row > 1;)
    {
      guint64 middle = (action.row + after) / 2;

      if (worklist->rows[middle].first_entry <= entry)
        action.row = middle;
      else
        after = middle;
    }
  while (action.worker + 1 < PS_N_WORKERS && worklist->start_pos[action.worker] <= action.row)
    action.worker++;

  action.reads = window_offsets (stepper, PS_OPERAND_IN, stepper->taps->in_offsets[entry],
                                 bundle->n_taps, state->in_stride_d);
  action.writes = window_offsets (stepper, PS_OPERAND_OUT, bundle->out_offset, bundle->n_taps,
                                  state->out_stride_d);
  return action;
}

static PsAction
window_action (const PsStepper *stepper, PsActionKind kind, PsSpan positions, guint64 divisor)
{
  guint64 n_vectors = stepper->call.vertex->state->chans_per_group_dm1 + 1;
  PsAction action = { kind, PS_NONE, PS_NONE, divisor };

  action.writes = window_offsets (stepper, PS_OPERAND_OUT, positions.begin * n_vectors,
                                  ps_span_length (positions), n_vectors);
  return action;
}

static PsAction
element_action (const PsVertex *vertex, guint64 out)
{
  const PsCodeletForm form = ps_codelet_get_info (vertex->codelet)->form;
  PsOffsets one = { .first = out, .count = 1, .stride = 1, .n_channels = 1, .n_groups = 1 };
  PsAction action = { PS_ACTION_ELEMENT, PS_NONE, PS_NONE, 0, one, one };
  guint64 row = out / vertex->n_inner;
  guint64 inner = out % vertex->n_inner;

  if (!ps_codelet_has_operand (vertex->codelet, PS_OPERAND_IN))
    action.reads.count = 0;
  else if (form == PS_FORM_BROADCAST)
    action.reads.first = row / vertex->n_middle * vertex->n_inner + inner;
  else if (form == PS_FORM_REDUCE)
    {
      const PsReducedTerms terms = ps_vertex_get_reduced_terms (vertex, out);

      action.reads.first = terms.first;
      action.reads.count = terms.count;
      action.reads.stride = vertex->n_inner;
    }

  return action;
}

PsAction
ps_stepper_get_action (const PsStepper *stepper, guint64 index)
{
  const PsVertex *vertex = stepper->call.vertex;

  g_assert (index < ps_stepper_count_actions (stepper));

  if (vertex->state == NULL)
    return element_action (vertex, index);
  if (index == stepper->n_items)
    return window_action (stepper, PS_ACTION_FINISH, (PsSpan){ 0, vertex->state->init_info }, 0);
  if (!ps_codelet_walks_worklist (vertex->codelet))
    return window_action (stepper, PS_ACTION_DIVIDE, stepper->taps->scale_runs[index].positions,
                          stepper->taps->scale_runs[index].divisor);

  return entry_action (stepper, index);
}

guint64
ps_stepper_get_position (const PsStepper *stepper)
{
  return stepper->position;
}

void
ps_stepper_seek (PsStepper *stepper, guint64 position)
{
  position = MIN (position, ps_stepper_count_actions (stepper));
  if (position < stepper->position)
    reset (stepper);
  if (position == stepper->position)
    return;

  stepper->kernel->run (&stepper->call,
                        (PsSpan){ stepper->position, MIN (position, stepper->n_items) });
  if (position > stepper->n_items)
    stepper->kernel->finish (&stepper->call);
  stepper->position = position;
}

gboolean
ps_stepper_step (PsStepper *stepper)
{
  if (stepper->position == ps_stepper_count_actions (stepper))
    return FALSE;

  ps_stepper_seek (stepper, stepper->position + 1);
  return TRUE;
}

/* The position after the last of the first `n_actions` to write an offset, or 0. */
static guint64
find_last_write (const PsStepper *stepper, guint64 offset, guint64 n_actions)
{
  if (stepper->call.vertex->state == NULL)
    return offset < MIN (stepper->n_items, n_actions) ? offset + 1 : 0;

  for (guint64 position = n_actions; position > 0; position--)
    {
      PsAction action = ps_stepper_get_action (stepper, position - 1);

      if (ps_offsets_contain (&action.writes, offset))
        return position;
    }

  return 0;
}

guint64
ps_stepper_find_completion (const PsStepper *stepper, guint64 offset)
{
  return find_last_write (stepper, offset, ps_stepper_count_actions (stepper));
}

gboolean
ps_stepper_has_written (const PsStepper *stepper, guint64 offset)
{
  return find_last_write (stepper, offset, stepper->position) > 0;
}

guint64
ps_stepper_count_values (const PsStepper *stepper, PsOperand operand)
{
  guint32 buffer = stepper->call.vertex->operands[operand];

  return buffer == PS_NONE ? 0 : ps_buffer_count_stored (&stepper->program->buffers[buffer]);
}

float
ps_stepper_get_value (const PsStepper *stepper, PsOperand operand, guint64 offset)
{
  const PsCall *call = &stepper->call;

  g_assert (offset < ps_stepper_count_values (stepper, operand));

  if (operand == PS_OPERAND_OUT && ps_codelet_has_partials (call->vertex->codelet)
      && stepper->position <= stepper->n_items)
    return call->partials[offset];

  return ps_number_load (
      call->operands[operand],
      ps_program_buffer_dtype (stepper->program, call->vertex->operands[operand]), offset);
}

gboolean
ps_offsets_contain (const PsOffsets *offsets, guint64 offset)
{
  if (offsets->count == 0 || offset < offsets->first)
    return FALSE;

  guint64 rest = offset - offsets->first;

  if (offsets->group_stride > 0)
    rest -= MIN (rest / offsets->group_stride, offsets->n_groups - 1) * offsets->group_stride;
  if (offsets->stride > 0)
    rest -= MIN (rest / offsets->stride, offsets->count - 1) * offsets->stride;

  return rest < offsets->n_channels;
}
