/* Reads a step's vertices back into the user's terms: which elements, workers, entries and other
 * tiles each one involves. */

#include "sim/trace/ps-inspect.h"

/* More elements than any tile's memory holds. */
#define MAX_SURVEYED_ELEMENTS (1 << 19)

PsTensorId
ps_inspect_buffer_tensor (const PsPlan *plan, guint32 buffer)
{
  return plan->program.variables[plan->program.buffers[buffer].variable].tensor;
}

static PsTensorId
operand_tensor (const PsPlan *plan, guint32 step, PsOperand operand, PsTensorId otherwise)
{
  const PsProgram *program = &plan->program;
  PsRange vertices = program->steps[step].vertices;
  guint32 buffer =
      vertices.count > 0 ? program->vertices[vertices.first].operands[operand] : PS_NONE;

  return buffer != PS_NONE ? ps_inspect_buffer_tensor (plan, buffer) : otherwise;
}

PsTensorId
ps_inspect_result_tensor (const PsPlan *plan, guint32 step)
{
  const PsStep *info = &plan->program.steps[step];
  guint value = info->recipe_step + (info->pass == PS_PASS_FWD ? 1 : 0);

  return operand_tensor (plan, step, PS_OPERAND_OUT,
                         ps_program_get_tensor (&plan->program, value, info->pass));
}

PsTensorId
ps_inspect_source_tensor (const PsPlan *plan, guint32 step)
{
  const PsStep *info = &plan->program.steps[step];

  if (info->vertices.count == 0)
    return ps_program_get_tensor (
        &plan->program, info->recipe_step + (info->pass == PS_PASS_FWD ? 0 : 1), info->pass);

  return operand_tensor (plan, step, PS_OPERAND_IN, ps_inspect_result_tensor (plan, step));
}

static int
compare_tile_with_vertex (gconstpointer key, gconstpointer item)
{
  guint32 tile = *(const guint32 *) key;
  const PsVertex *vertex = item;

  return (tile > vertex->tile) - (tile < vertex->tile);
}

const PsVertex *
ps_inspect_find_vertex (const PsPlan *plan, guint32 step, guint32 tile)
{
  PsRange vertices = plan->program.steps[step].vertices;

  if (vertices.count == 0)
    return NULL;

  return bsearch (&tile, &plan->program.vertices[vertices.first], vertices.count, sizeof (PsVertex),
                  compare_tile_with_vertex);
}

gboolean
ps_inspect_has_worklist (const PsVertex *vertex)
{
  return ps_codelet_walks_worklist (vertex->codelet);
}

guint64
ps_inspect_chans_per_group (const PsPlan *plan, const PsVertex *vertex)
{
  PsDType dtype = ps_program_buffer_dtype (&plan->program, vertex->operands[PS_OPERAND_OUT]);

  return (vertex->state->chans_per_group_dm1 + 1) * ps_dtype_grain (dtype);
}

guint64
ps_inspect_position_of (const PsPlan *plan, const PsVertex *vertex, PsOperand operand,
                        guint64 offset)
{
  guint64 slice_size =
      operand == PS_OPERAND_IN ? vertex->state->in_slice_size : vertex->state->out_slice_size;

  return offset % slice_size / ps_inspect_chans_per_group (plan, vertex);
}

PsRange
ps_inspect_worker_entries (const PsVertex *vertex, guint worker)
{
  PsRange entries = { 0, 0 };

  if (!ps_inspect_has_worklist (vertex))
    return entries;

  for (guint w = 0; w < worker; w++)
    entries.first += vertex->state->workers[w].n_entries;
  entries.count = vertex->state->workers[worker].n_entries;

  return entries;
}

static int
compare_entry_with_row (gconstpointer key, gconstpointer item)
{
  guint32 entry = *(const guint32 *) key;
  const PsWorkRow *row = item;

  return entry < row->first_entry ? -1 : entry >= row->first_entry + row->n_entries;
}

/* An entry without its elements. */
static PsEntryRecord
decode_entry (const PsVertexState *state, guint32 index)
{
  const PsWorklist *worklist = ps_vertex_state_get_worklist (state);
  const PsWorkEntry *entry = &worklist->entries[index];
  const PsWorkRow *row = bsearch (&index, worklist->rows, worklist->n_rows, sizeof (PsWorkRow),
                                  compare_entry_with_row);
  guint64 n_vectors = state->chans_per_group_dm1 + 1;
  PsEntryRecord record = {
    .index = index,
    .row = row - worklist->rows,
    .kernel_index = entry->kernel_index,
    .n_taps = entry->count_m1 + 1,
    .in_position = row->in_base + entry->in_offset,
    .out_position = row->out_base + entry->out_offset,
    .in_step = state->in_stride_d / n_vectors,
    .out_step = state->out_stride_d / n_vectors,
  };

  while (record.row >= worklist->start_pos[record.worker])
    record.worker++;

  return record;
}

PsEntryRecord
ps_inspect_entry (const PsPlan *plan, const PsVertex *vertex, guint32 entry)
{
  const PsProgram *program = &plan->program;
  PsEntryRecord record = decode_entry (vertex->state, entry);
  guint64 width = ps_inspect_chans_per_group (plan, vertex);
  guint32 in = vertex->operands[PS_OPERAND_IN];
  guint32 out = vertex->operands[PS_OPERAND_OUT];
  guint64 last_in = record.in_position + (record.n_taps - 1) * record.in_step;
  guint64 last_out = record.out_position + (record.n_taps - 1) * record.out_step;

  ps_program_identify (program, in, record.in_position * width, &record.first_in);
  ps_program_identify (program, in, last_in * width, &record.last_in);
  ps_program_identify (program, out, record.out_position * width, &record.first_out);
  ps_program_identify (program, out, last_out * width, &record.last_out);

  return record;
}

gboolean
ps_entry_record_touches (const PsEntryRecord *entry, PsOperand operand, guint64 position)
{
  PsProgression reads = { entry->in_position, entry->in_step, entry->n_taps };
  PsProgression writes = { entry->out_position, entry->out_step, entry->n_taps };

  return ps_progression_contains (operand == PS_OPERAND_IN ? reads : writes, position);
}

PsElementRecord *
ps_element_record_new (const PsPlan *plan, guint32 step, const PsElement *element)
{
  PsElementRecord *record = g_new0 (PsElementRecord, 1);

  record->worker = PS_NONE;
  record->entries = g_array_new (FALSE, FALSE, sizeof (guint32));
  record->window = ps_inspect_window (plan, ps_inspect_result_tensor (plan, step), element,
                                      ps_inspect_source_tensor (plan, step));
  record->vertex = ps_program_find_writer (&plan->program, step, element, &record->offset);
  if (record->vertex == NULL || !ps_inspect_has_worklist (record->vertex))
    return record;

  const PsVertexState *state = record->vertex->state;
  guint64 position = ps_inspect_position_of (plan, record->vertex, PS_OPERAND_OUT, record->offset);
  guint64 n_entries = ps_vertex_state_get_worklist (state)->n_entries;

  for (guint32 i = 0; i < n_entries; i++)
    {
      PsEntryRecord entry = decode_entry (state, i);

      if (ps_entry_record_touches (&entry, PS_OPERAND_OUT, position))
        {
          record->worker = entry.worker;
          g_array_append_val (record->entries, i);
        }
    }

  return record;
}

void
ps_element_record_free (PsElementRecord *record)
{
  g_array_unref (record->entries);
  g_free (record);
}

static void
widen_span (PsSpan *span, guint64 index)
{
  if (span->begin == span->end)
    *span = (PsSpan){ index, index + 1 };
  else
    *span = (PsSpan){ MIN (span->begin, index), MAX (span->end, index + 1) };
}

static PsBox
bound_buffer (const PsPlan *plan, guint32 buffer, guint64 n_elements)
{
  PsBox box = { 0 };
  PsElement element;

  if (buffer == PS_NONE)
    return box;

  guint n_dims = ps_plan_get_tensor_shape (plan, ps_inspect_buffer_tensor (plan, buffer))->n_dims;

  for (guint64 offset = 0; offset < n_elements; offset++)
    if (ps_program_identify (&plan->program, buffer, offset, &element))
      {
        widen_span (&box.batch, element.batch);
        widen_span (&box.channels, element.channel);
        for (guint d = 0; d < n_dims; d++)
          widen_span (&box.field[d], element.field[d]);
      }

  return box;
}

static guint64
count_halo (const PsPlan *plan, guint32 step, const PsTileRecord *record)
{
  const PsVertex *vertex = record->vertex;
  g_autoptr (PsOwners) owners = ps_owners_new (plan, step);
  /* The channels of a group go to the same tiles, so the first stands for all. */
  guint64 width = ps_inspect_has_worklist (vertex) ? ps_inspect_chans_per_group (plan, vertex) : 1;
  guint64 n_halo = 0;

  for (guint64 offset = 0; offset < record->n_inputs; offset += width)
    {
      PsElement element;
      gboolean is_halo = FALSE;

      if (ps_program_identify (&plan->program, vertex->operands[PS_OPERAND_IN], offset, &element))
        ps_owners_find_reader (owners, &element, &is_halo);
      n_halo += is_halo ? width : 0;
    }

  return n_halo;
}

PsTileRecord *
ps_tile_record_new (const PsPlan *plan, guint32 step, guint32 tile)
{
  const PsProgram *program = &plan->program;
  PsTileRecord *record = g_new0 (PsTileRecord, 1);

  record->vertex = ps_inspect_find_vertex (plan, step, tile);
  if (record->vertex == NULL)
    return record;

  const guint32 *operands = record->vertex->operands;

  record->n_outputs = program->buffers[operands[PS_OPERAND_OUT]].n_elements;
  if (operands[PS_OPERAND_IN] != PS_NONE)
    record->n_inputs = program->buffers[operands[PS_OPERAND_IN]].n_elements;

  record->is_surveyed = MAX (record->n_inputs, record->n_outputs) <= MAX_SURVEYED_ELEMENTS;
  if (record->is_surveyed)
    {
      record->slice = bound_buffer (plan, operands[PS_OPERAND_OUT], record->n_outputs);
      record->reads = bound_buffer (plan, operands[PS_OPERAND_IN], record->n_inputs);
      record->n_halo = count_halo (plan, step, record);
    }

  return record;
}

void
ps_tile_record_free (PsTileRecord *record)
{
  g_free (record);
}
