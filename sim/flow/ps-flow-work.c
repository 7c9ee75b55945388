/* The scenes in which a vertex works. Its stepper is run once, and what it changes is recorded. */

#include "sim/flow/ps-flow-private.h"

#define MAX_FRAMES 240 /* of a scene; one more then jumps to the end */
#define MAX_MINOR_FRAMES 8
#define MAX_LANES 16
#define MAX_LANE_FRAMES 9
#define COMFORTABLE 9 /* a side of a sheet that leaves room for numbers */
#define MAX_SIDE 32

static float
read_or_zero (const PsStepper *stepper, PsOperand operand, guint64 offset)
{
  return offset < ps_stepper_count_values (stepper, operand)
             ? ps_stepper_get_value (stepper, operand, offset)
             : 0;
}

/* The offset in `in` of the first term that an action brings to one in `out`. */
static guint64
find_term (const PsAction *action, guint64 offset)
{
  if (action->kind != PS_ACTION_ENTRY)
    return action->reads.first;

  const PsOffsets *writes = &action->writes;
  const guint64 group = (offset - writes->first) / writes->group_stride;
  const guint64 rest = (offset - writes->first) % writes->group_stride;
  const guint64 tap = writes->stride > 0 ? MIN (rest / writes->stride, writes->count - 1) : 0;

  return action->reads.first + group * action->reads.group_stride + tap * action->reads.stride
         + (rest - tap * writes->stride);
}

/* Does one action, and says what it did to an offset in `out`. */
static PsFlowSum
act (const PsPlan *plan, const PsVertex *vertex, PsStepper *stepper, guint64 index, guint64 offset)
{
  const PsAction action = ps_stepper_get_action (stepper, index);
  const guint64 term = find_term (&action, offset);
  PsFlowSum sum = { .is_set = TRUE, .kind = action.kind, .factor = vertex->scale };

  sum.is_element =
      ps_program_identify (&plan->program, vertex->operands[PS_OPERAND_OUT], offset, &sum.element);
  sum.n_terms = action.kind == PS_ACTION_ENTRY ? 1 : action.reads.count;
  ps_stepper_seek (stepper, index);
  for (guint t = 0; t < MIN (sum.n_terms, PS_FLOW_MAX_TERMS); t++)
    sum.terms[t] = read_or_zero (stepper, PS_OPERAND_IN, term + t * action.reads.stride);
  sum.like_in = read_or_zero (stepper, PS_OPERAND_LIKE_IN, term);
  sum.like_out = read_or_zero (stepper, PS_OPERAND_LIKE_OUT, offset);

  if (action.kind == PS_ACTION_DIVIDE)
    sum.factor = (float) action.divisor;
  else if (action.kind == PS_ACTION_ENTRY
           && ps_codelet_has_operand (vertex->codelet, PS_OPERAND_WEIGHTS))
    {
      const guint64 width = ps_inspect_chans_per_group (plan, vertex);

      sum.factor = read_or_zero (stepper, PS_OPERAND_WEIGHTS,
                                 ps_inspect_entry (plan, vertex, index).kernel_index * width
                                     + offset % width);
    }

  sum.before = read_or_zero (stepper, PS_OPERAND_OUT, offset);
  ps_stepper_step (stepper);
  sum.after = read_or_zero (stepper, PS_OPERAND_OUT, offset);

  return sum;
}

static float *
snapshot (const PsFlowSheet *sheet, const PsStepper *stepper, PsOperand operand)
{
  float *values = g_new0 (float, ps_flow_sheet_count_cells (sheet));

  for (guint i = 0; i < ps_flow_sheet_count_cells (sheet); i++)
    if (sheet->cells[i].is_held)
      values[i] = read_or_zero (stepper, operand, sheet->cells[i].offset);

  return values;
}

static guint8 *
mark (const PsFlowSheet *sheet, const PsOffsets *touched, const PsOffsets *current)
{
  guint8 *marks = g_new0 (guint8, ps_flow_sheet_count_cells (sheet));

  for (guint i = 0; i < ps_flow_sheet_count_cells (sheet); i++)
    if (sheet->cells[i].is_held && ps_offsets_contain (touched, sheet->cells[i].offset))
      marks[i] = ps_offsets_contain (current, sheet->cells[i].offset) ? PS_FLOW_MARK_CURRENT
                                                                      : PS_FLOW_MARK_TOUCHED;

  return marks;
}

static PsOffsets
one_offset (guint64 offset)
{
  return (PsOffsets){ .first = offset, .count = 1, .n_channels = 1, .n_groups = 1 };
}

/* The cell that an action writes: `preferred` if it can be. NULL if there is none. */
static const PsFlowCell *
find_written (const PsFlowSheet *sheet, const PsAction *action, const PsElement *preferred)
{
  const PsFlowCell *found = NULL;

  for (guint i = 0; i < ps_flow_sheet_count_cells (sheet); i++)
    {
      const PsFlowCell *cell = &sheet->cells[i];

      if (cell->is_held && ps_offsets_contain (&action->writes, cell->offset)
          && (found == NULL || memcmp (&cell->element, preferred, sizeof (PsElement)) == 0))
        found = cell;
    }

  return found;
}

static void
add_action_frame (const PsPlan *plan, PsFlowScene *scene, PsStepper *stepper, guint64 index,
                  guint64 offset)
{
  const PsAction action = ps_stepper_get_action (stepper, index);
  const PsOffsets result = one_offset (offset);
  const PsOffsets term = one_offset (find_term (&action, offset));
  PsFlowFrame *frame = ps_flow_scene_add_frame (scene);

  frame->sum = act (plan, scene->vertex, stepper, index, offset);
  frame->worker = action.worker;
  frame->n_done = index + 1;
  frame->n_taps = action.writes.count;
  frame->marks[PS_FLOW_SOURCE] = mark (&scene->sheets[PS_FLOW_SOURCE], &action.reads,
                                       action.kind == PS_ACTION_ENTRY ? &term : &action.reads);
  frame->marks[PS_FLOW_TARGET] = mark (&scene->sheets[PS_FLOW_TARGET], &action.writes, &result);
  frame->values[PS_FLOW_TARGET] =
      snapshot (&scene->sheets[PS_FLOW_TARGET], stepper, PS_OPERAND_OUT);
}

/* A frame for each action that writes a cell of the sheet, and one for the end. */
static void
record_actions (const PsFlowMaker *maker, const PsFlowFocus *focus, PsFlowScene *scene,
                PsStepper *stepper, guint max_frames)
{
  PsFlowSheet *out = &scene->sheets[PS_FLOW_TARGET];
  const guint n_cells = ps_flow_sheet_count_cells (out);
  gboolean is_complete = TRUE;

  for (guint64 index = 0; index < scene->n_actions && is_complete; index++)
    {
      const PsAction action = ps_stepper_get_action (stepper, index);
      const PsFlowCell *cell = find_written (out, &action, &focus->element);

      is_complete = cell == NULL || scene->n_frames < max_frames;
      if (cell != NULL && is_complete)
        add_action_frame (maker->plan, scene, stepper, index, cell->offset);
    }

  ps_stepper_seek (stepper, scene->n_actions);
  ps_flow_sheet_read (out, maker->program, scene->vertex, stepper, PS_OPERAND_OUT);

  PsFlowFrame *end = ps_flow_scene_add_frame (scene);

  end->n_done = scene->n_actions;
  end->marks[PS_FLOW_TARGET] = g_new0 (guint8, n_cells);
  for (guint i = 0; i < n_cells; i++)
    for (guint f = scene->n_frames; out->cells[i].is_held && f-- > 0;)
      {
        if (scene->frames[f].marks[PS_FLOW_TARGET][i] != PS_FLOW_MARK_NONE)
          break;
        if (is_complete || f + 1 == scene->n_frames)
          scene->frames[f].marks[PS_FLOW_TARGET][i] = PS_FLOW_MARK_FINAL;
      }
}

/* The outputs around the followed one, and the box around what they read. */
static void
cut_planes (const PsFlowMaker *maker, const PsFlowFocus *focus, PsFlowScene *scene)
{
  const PsPlan *plan = maker->plan;
  const guint32 *operands = focus->vertex->operands;
  const PsTensorId result = ps_inspect_result_tensor (plan, focus->step);
  const PsTensorId source = ps_inspect_source_tensor (plan, focus->step);
  const guint n_dims = ps_plan_get_tensor_shape (plan, result)->n_dims;
  PsFlowSheet *out = &scene->sheets[PS_FLOW_TARGET];
  guint64 most[2] = { 1, 1 };
  guint dim;

  for (guint side = 0; side < 2; side++)
    if (ps_flow_side_get_dim (side, n_dims, &dim))
      {
        const PsAxis axis =
            ps_inspect_pool_axis (plan, maker->program->steps[focus->step].recipe_step, dim);
        const guint64 spare = COMFORTABLE - MIN (ps_axis_extent (&axis), COMFORTABLE);

        most[side] = CLAMP (
            spare / (ps_tensor_id_get_pass (result) == PS_PASS_BWD ? 1 : axis.stride) + 1, 2, 6);
      }

  PsFlowPatch patch =
      ps_flow_patch_around (plan, result, &focus->element, operands[PS_OPERAND_OUT], most);

  ps_flow_sheet_init_plane (out, plan, &patch);
  ps_flow_sheet_bind (out, maker->program, operands[PS_OPERAND_OUT]);
  if (operands[PS_OPERAND_IN] == PS_NONE)
    return;

  patch = (PsFlowPatch){
    source, n_dims, ps_flow_find_tied (plan, result, &focus->element, source), { 1, 1 }
  };
  for (guint side = 0; side < 2; side++)
    if (ps_flow_side_get_dim (side, n_dims, &dim))
      {
        PsSpan span = { G_MAXUINT64, 0 };

        for (guint i = 0; i < ps_flow_sheet_count_cells (out); i++)
          {
            const PsProgression along =
                ps_inspect_window (plan, result, &out->cells[i].element, source).field[dim];

            if (along.count > 0)
              span = (PsSpan){ MIN (span.begin, along.first),
                               MAX (span.end, ps_progression_last (along) + 1) };
          }
        if (span.end > 0)
          {
            patch.corner.field[dim] = span.begin;
            patch.counts[side] = MIN (ps_span_length (span), MAX_SIDE);
          }
      }
  ps_flow_sheet_init_plane (&scene->sheets[PS_FLOW_SOURCE], plan, &patch);
  ps_flow_sheet_bind (&scene->sheets[PS_FLOW_SOURCE], maker->program, operands[PS_OPERAND_IN]);
}

static PsFlowScene *
add_vertex_scene (PsFlowMaker *maker, PsFlowKind kind, const PsFlowFocus *focus)
{
  PsFlowScene *scene = ps_flow_maker_add_scene (maker, kind, focus->step, focus->vertex->tile);

  scene->vertex = focus->vertex;
  return scene;
}

static void
add_workers (PsFlowMaker *maker, const PsFlowFocus *focus)
{
  const PsPlan *plan = maker->plan;
  const PsVertex *vertex = focus->vertex;
  PsFlowScene *scene = add_vertex_scene (maker, PS_FLOW_WORKERS, focus);
  PsFlowSheet *out = &scene->sheets[PS_FLOW_TARGET];
  const PsFlowPatch patch =
      ps_flow_patch_around (plan, ps_inspect_result_tensor (plan, focus->step), &focus->element,
                            vertex->operands[PS_OPERAND_OUT], (const guint64[]){ 64, 128 });
  const PsVertexState *state = vertex->state;
  const guint64 n_positions = state->out_slice_size / ps_inspect_chans_per_group (plan, vertex);
  g_autofree guint32 *last_entries = g_new0 (guint32, n_positions); /* plus one */

  for (guint32 e = 0; e < ps_vertex_state_get_worklist (state)->n_entries; e++)
    {
      const PsEntryRecord entry = ps_inspect_entry (plan, vertex, e);

      for (guint64 tap = 0; tap < entry.n_taps; tap++)
        last_entries[entry.out_position + tap * entry.out_step] = e + 1;
    }

  ps_flow_sheet_init_plane (out, plan, &patch);
  ps_flow_sheet_bind (out, maker->program, vertex->operands[PS_OPERAND_OUT]);
  for (guint i = 0; i < ps_flow_sheet_count_cells (out); i++)
    {
      PsFlowCell *cell = &out->cells[i];
      const guint32 last =
          cell->is_held
              ? last_entries[ps_inspect_position_of (plan, vertex, PS_OPERAND_OUT, cell->offset)]
              : 0;

      if (last > 0)
        {
          const PsEntryRecord entry = ps_inspect_entry (plan, vertex, last - 1);

          cell->owner = entry.worker;
          cell->row = entry.row;
        }
    }

  for (guint worker = 0; worker < PS_N_WORKERS; worker++)
    ps_flow_scene_add_frame (scene)->worker = worker;
}

static void
list_lanes (const PsPlan *plan, guint32 buffer, guint64 first, guint n_lanes, PsFlowSheet *sheet)
{
  ps_flow_sheet_init (sheet, ps_inspect_buffer_tensor (plan, buffer), 1, n_lanes);
  for (guint lane = 0; lane < n_lanes; lane++)
    {
      ps_flow_cell_bind (&sheet->cells[lane], &plan->program, buffer, first + lane);
      sheet->cells[lane].has_value = TRUE;
    }
}

static void
add_lanes (PsFlowMaker *maker, const PsFlowFocus *focus, PsStepper *stepper)
{
  const PsPlan *plan = maker->plan;
  const PsVertex *vertex = focus->vertex;
  const guint64 width = ps_inspect_chans_per_group (plan, vertex);
  guint64 offset = 0;
  PsFlowScene *scene = NULL;

  ps_program_buffer_holds (maker->program, vertex->operands[PS_OPERAND_OUT], &focus->element,
                           &offset);

  const guint64 lane = offset % width % MAX_LANES;
  const guint n_lanes = MIN (width - (offset % width - lane), MAX_LANES);

  for (guint64 index = 0; index < ps_stepper_count_actions (stepper)
                          && (scene == NULL || scene->n_frames < MAX_LANE_FRAMES);
       index++)
    {
      const PsAction action = ps_stepper_get_action (stepper, index);

      if (action.kind != PS_ACTION_ENTRY || !ps_offsets_contain (&action.writes, offset))
        continue;

      if (scene == NULL)
        {
          scene = add_vertex_scene (maker, PS_FLOW_LANES, focus);
          scene->n_actions = ps_stepper_count_actions (stepper);
          for (PsFlowSheetId id = PS_FLOW_TARGET; id <= PS_FLOW_EXTRA; id++)
            list_lanes (plan, vertex->operands[PS_OPERAND_OUT], offset - lane, n_lanes,
                        &scene->sheets[id]);
        }

      PsFlowFrame *frame = ps_flow_scene_add_frame (scene);
      PsFlowSheet *in = &scene->sheets[PS_FLOW_SOURCE];

      /* The sheet moves with the tap, so it ends at the last one. */
      g_free (in->cells);
      list_lanes (plan, vertex->operands[PS_OPERAND_IN], find_term (&action, offset) - lane,
                  n_lanes, in);
      ps_stepper_seek (stepper, index);
      frame->values[PS_FLOW_SOURCE] = snapshot (in, stepper, PS_OPERAND_IN);
      frame->values[PS_FLOW_EXTRA] =
          snapshot (&scene->sheets[PS_FLOW_EXTRA], stepper, PS_OPERAND_OUT);
      frame->sum = act (plan, vertex, stepper, index, offset);
      frame->values[PS_FLOW_TARGET] =
          snapshot (&scene->sheets[PS_FLOW_TARGET], stepper, PS_OPERAND_OUT);
      frame->worker = action.worker;
      frame->n_done = index + 1;
      for (PsFlowSheetId id = 0; id < PS_N_FLOW_SHEETS; id++)
        {
          frame->marks[id] = g_new0 (guint8, n_lanes);
          frame->marks[id][lane] = PS_FLOW_MARK_CURRENT;
        }
    }
}

void
ps_flow_add_work (PsFlowMaker *maker, const PsFlowFocus *focus)
{
  const PsVertex *vertex = focus->vertex;
  const PsCodeletForm form = ps_codelet_get_info (vertex->codelet)->form;
  const gboolean is_minor = form == PS_FORM_ELEMENTS || form == PS_FORM_SCALE_RUNS;
  PsStepper *stepper = ps_flow_maker_get_stepper (maker, vertex);

  /* Only a worklist that could be simulated is sure to be small enough to spell out. */
  if (stepper == NULL)
    return;

  if (form == PS_FORM_WORKLIST)
    {
      add_workers (maker, focus);
      add_lanes (maker, focus, stepper);
    }

  PsFlowScene *scene = add_vertex_scene (maker,
                                         is_minor                 ? PS_FLOW_ELEMENTWISE
                                         : form == PS_FORM_REDUCE ? PS_FLOW_REDUCE
                                                                  : PS_FLOW_COMPUTE,
                                         focus);
  PsFlowSheet *in = &scene->sheets[PS_FLOW_SOURCE];

  scene->n_actions = ps_stepper_count_actions (stepper);
  ps_stepper_seek (stepper, 0);
  if (ps_codelet_has_state (vertex->codelet))
    {
      cut_planes (maker, focus, scene);
      ps_flow_sheet_read (in, maker->program, vertex, stepper, PS_OPERAND_IN);
    }
  else
    ps_flow_list_operands (maker->plan, vertex, stepper, in, &scene->sheets[PS_FLOW_TARGET]);

  record_actions (maker, focus, scene, stepper,
                  form == PS_FORM_ELEMENTS || form == PS_FORM_BROADCAST ? MAX_MINOR_FRAMES
                                                                        : MAX_FRAMES);
}
