#include "config.h"

#include "engine/program/ps-validate.h"

#include <glib/gi18n-lib.h>
#include <math.h>

G_DEFINE_QUARK (ps_program_error, ps_program_error)

gboolean
ps_transfer_fail (guint32 tile, GError **error)
{
  g_set_error (error, PS_PROGRAM_ERROR, PS_PROGRAM_ERROR_FAULT,
               _ ("The plan is faulty: a transfer on tile %u does not fit its buffers. "
                  "Please report this problem as a bug in Poolscope."),
               tile);
  return FALSE;
}

static gboolean
fault_in_vertex (const PsVertex *vertex, GError **error)
{
  g_set_error (error, PS_PROGRAM_ERROR, PS_PROGRAM_ERROR_FAULT,
               _ ("The plan is faulty: the %s vertex on tile %u does not fit its buffers. "
                  "Please report this problem as a bug in Poolscope."),
               ps_codelet_to_string (vertex->codelet), vertex->tile);
  return FALSE;
}

static gboolean
range_fits (PsRange range, guint32 length)
{
  return range.count == 0 || (guint64) range.first + range.count <= length;
}

static gboolean
variables_are_sound (const PsProgram *program)
{
  for (guint32 v = 0; v < program->n_variables; v++)
    if (!range_fits (program->variables[v].buffers, program->n_buffers))
      return FALSE;

  for (guint32 b = 0; b < program->n_buffers; b++)
    {
      const PsBuffer *buffer = &program->buffers[b];

      if (buffer->tile >= program->n_tiles || buffer->variable >= program->n_variables)
        return FALSE;

      PsRange siblings = program->variables[buffer->variable].buffers;

      if (b - siblings.first >= siblings.count)
        return FALSE;
    }

  for (guint id = 0; id < program->n_tensors; id++)
    if (program->tensors[id] != PS_NONE && program->tensors[id] >= program->n_variables)
      return FALSE;

  return TRUE;
}

static gboolean
steps_are_sound (const PsProgram *program)
{
  for (guint32 s = 0; s < program->n_steps; s++)
    if (!range_fits (program->steps[s].moves, program->n_moves)
        || !range_fits (program->steps[s].vertices, program->n_vertices))
      return FALSE;

  for (guint32 m = 0; m < program->n_moves; m++)
    {
      const PsMove *move = &program->moves[m];

      if (move->src_variable >= program->n_variables || move->dst_buffer >= program->n_buffers
          || !range_fits (move->transfers, program->n_transfers))
        return FALSE;
    }

  for (guint32 t = 0; t < program->n_transfers; t++)
    if (program->transfers[t].src_tile >= program->n_tiles)
      return FALSE;

  return TRUE;
}

static gboolean
vertex_is_sound (const PsProgram *program, const PsVertex *vertex)
{
  if (vertex->codelet >= PS_N_CODELETS
      || ps_codelet_has_state (vertex->codelet) != (vertex->state != NULL)
      || vertex->operands[PS_OPERAND_OUT] == PS_NONE)
    return FALSE;

  for (guint o = 0; o < PS_N_OPERANDS; o++)
    {
      guint32 buffer = vertex->operands[o];

      if (buffer != PS_NONE
          && (buffer >= program->n_buffers || program->buffers[buffer].tile != vertex->tile))
        return FALSE;
    }

  return TRUE;
}

gboolean
ps_program_validate (const PsProgram *program, GError **error)
{
  gboolean is_sound = variables_are_sound (program) && steps_are_sound (program);

  for (guint32 v = 0; is_sound && v < program->n_vertices; v++)
    is_sound = vertex_is_sound (program, &program->vertices[v]);

  if (!is_sound)
    g_set_error_literal (error, PS_PROGRAM_ERROR, PS_PROGRAM_ERROR_FAULT,
                         _ ("The plan is faulty: it refers to memory that is missing or on another "
                            "tile. Please report this problem as a bug in Poolscope."));

  return is_sound;
}

static void
reach_row (PsWorklistReach *reach, const PsVertexState *state, const PsWorklist *worklist,
           const PsWorkRow *row)
{
  const double n_vectors = state->chans_per_group_dm1 + 1.0;

  for (guint64 e = 0; e < row->n_entries; e++)
    {
      const PsWorkEntry *entry = &worklist->entries[row->first_entry + e];
      /* A position before the start wraps to one far past the end. */
      const guint64 in = row->in_base + entry->in_offset;
      const guint64 out = row->out_base + entry->out_offset;
      const double count_m1 = entry->count_m1;

      reach->in = MAX (reach->in, (in + 1.0) * n_vectors + count_m1 * state->in_stride_d);
      reach->out = MAX (reach->out, (out + 1.0) * n_vectors + count_m1 * state->out_stride_d);
      reach->kernel = MAX (reach->kernel, entry->kernel_index + 1.0);
    }
}

PsWorklistReach
ps_vertex_state_measure_reach (const PsVertexState *state)
{
  const PsWorklistReach malformed = { .out = INFINITY };
  const PsWorklist *worklist = ps_vertex_state_get_worklist (state);
  PsWorklistReach reach = { 0 };
  guint64 n_rows = 0;
  guint64 n_entries = 0;

  for (guint worker = 0; worker < PS_N_WORKERS; worker++)
    n_rows = MAX (n_rows, worklist->start_pos[worker]);
  if (n_rows > worklist->n_rows)
    return malformed;

  for (guint64 r = 0; r < n_rows; r++)
    {
      const PsWorkRow *row = &worklist->rows[r];

      if (row->n_entries > worklist->n_entries - n_entries
          || row->first_entry > worklist->n_entries - row->n_entries)
        return malformed;
      n_entries += row->n_entries;
      reach_row (&reach, state, worklist, row);
    }

  for (guint64 i = 0; i < worklist->n_scale_runs; i++)
    {
      const PsSpan positions = worklist->scale_runs[i].positions;

      if (positions.begin > positions.end)
        return malformed;
      reach.out = MAX (reach.out, positions.end * (state->chans_per_group_dm1 + 1.0));
    }

  return reach;
}

/* The elements that a vertex reaches, by PsReach. */
typedef struct
{
  double elements[PS_REACH_KERNEL + 1];
} Extents;

static Extents
state_extents (const PsVertexState *state, const PsWorklistReach *reach, PsDType dtype)
{
  const double grain = ps_dtype_grain (dtype);
  const double n_channels = (state->chans_per_group_dm1 + 1.0) * grain;
  const double last_group = state->n_chan_groups_m1;
  const double in = reach->in * grain;
  const double out = MAX (reach->out * grain, state->init_info * n_channels);

  /* An empty worklist touches no group. */
  return (Extents){ {
      [PS_REACH_IN] = in == 0 ? 0 : last_group * MAX (state->in_slice_size, 1) + in,
      [PS_REACH_OUT] = out == 0 ? 0 : last_group * MAX (state->out_slice_size, 1) + out,
      [PS_REACH_KERNEL] = reach->kernel * n_channels,
  } };
}

static Extents
dense_extents (const PsVertex *vertex, PsCodeletForm form)
{
  const double inner = vertex->n_inner;
  const double reduced = inner * vertex->n_outer;
  const double whole = reduced * vertex->n_middle;
  const double held = whole - (double) vertex->n_skipped - (double) vertex->n_dropped;

  if (form == PS_FORM_REDUCE)
    return (
        Extents){ { [PS_REACH_IN] = held >= 0 ? held : G_MAXDOUBLE, [PS_REACH_OUT] = reduced } };
  if (form == PS_FORM_BROADCAST)
    return (Extents){ { [PS_REACH_IN] = reduced, [PS_REACH_OUT] = whole } };

  return (Extents){ { [PS_REACH_IN] = inner, [PS_REACH_OUT] = inner } };
}

gboolean
ps_vertex_validate (const PsProgram *program, const PsVertex *vertex,
                    const PsWorklistReach *worklist, GError **error)
{
  const PsCodeletInfo *info = ps_codelet_get_info (vertex->codelet);
  const PsDType dtype = ps_program_buffer_dtype (program, vertex->operands[PS_OPERAND_OUT]);
  const Extents extents = worklist != NULL ? state_extents (vertex->state, worklist, dtype)
                                           : dense_extents (vertex, info->form);

  for (guint o = 0; o < PS_N_OPERANDS; o++)
    {
      guint32 buffer = vertex->operands[o];
      guint64 n_stored = buffer == PS_NONE ? 0 : ps_buffer_count_stored (&program->buffers[buffer]);

      if (!(extents.elements[info->reach[o]] <= n_stored)
          || (buffer != PS_NONE && !info->converts
              && ps_program_buffer_dtype (program, buffer) != dtype))
        return fault_in_vertex (vertex, error);
    }

  return TRUE;
}
