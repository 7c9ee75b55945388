#include "config.h"

#include "sim/execute/ps-fault.h"

#include <glib/gi18n-lib.h>

G_DEFINE_QUARK (ps_machine_error, ps_machine_error)

gboolean
ps_fault_in_transfer (guint32 tile, GError **error)
{
  g_set_error (error, PS_MACHINE_ERROR, PS_MACHINE_ERROR_FAULT,
               _ ("The plan is faulty: a transfer on tile %u does not fit its buffers. "
                  "Please report this problem as a bug in Poolscope."),
               tile);
  return FALSE;
}

static gboolean
fault_in_vertex (const PsVertex *vertex, GError **error)
{
  g_set_error (error, PS_MACHINE_ERROR, PS_MACHINE_ERROR_FAULT,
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

  for (guint id = 0; id < PS_N_TENSORS; id++)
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
  gboolean needs_state = vertex->codelet <= PS_CODELET_SELECTIVE_SCALING;

  if (vertex->codelet >= PS_N_CODELETS || needs_state != (vertex->state != NULL)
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
ps_fault_check_program (const PsProgram *program, GError **error)
{
  gboolean is_sound = variables_are_sound (program) && steps_are_sound (program);

  for (guint32 v = 0; is_sound && v < program->n_vertices; v++)
    is_sound = vertex_is_sound (program, &program->vertices[v]);

  if (!is_sound)
    g_set_error_literal (error, PS_MACHINE_ERROR, PS_MACHINE_ERROR_FAULT,
                         _ ("The plan is faulty: it refers to memory that is missing or on another "
                            "tile. Please report this problem as a bug in Poolscope."));

  return is_sound;
}

/* The elements of each operand that a vertex reaches, in doubles, which cannot wrap. */
typedef struct
{
  double elements[PS_N_OPERANDS];
} Reach;

static Reach
worklist_reach (const PsVertex *vertex, const PsTapList *taps, PsDType dtype)
{
  const PsVertexState *state = vertex->state;
  double grain = ps_dtype_grain (dtype);
  double n_channels = (state->chans_per_group_dm1 + 1.0) * grain;
  double last_group = state->n_chan_groups_m1;
  double in = last_group * MAX (state->in_slice_size, 1) + taps->in_reach * grain;
  double out = last_group * MAX (state->out_slice_size, 1)
               + MAX (taps->out_reach * grain, state->init_info * n_channels);
  Reach reach = { { [PS_OPERAND_IN] = in, [PS_OPERAND_OUT] = out } };

  if (vertex->codelet == PS_CODELET_SELECTIVE_SCALING)
    reach.elements[PS_OPERAND_IN] = 0;
  if (vertex->codelet == PS_CODELET_MAX_POOLING_GRAD)
    reach.elements[PS_OPERAND_LIKE_IN] = in;
  if (vertex->codelet == PS_CODELET_MAX_POOLING_GRAD
      || vertex->codelet == PS_CODELET_MAX_POOLING_GRADIENT_SCALE)
    reach.elements[PS_OPERAND_LIKE_OUT] = out;
  if (vertex->codelet == PS_CODELET_DEPTHWISE_CONV)
    reach.elements[PS_OPERAND_WEIGHTS] = taps->weights_reach * n_channels;

  return reach;
}

static Reach
plain_reach (const PsVertex *vertex)
{
  double inner = vertex->n_inner;
  double reduced = inner * vertex->n_outer;
  double whole = reduced * vertex->n_middle;

  switch (vertex->codelet)
    {
    case PS_CODELET_ZERO:
      return (Reach){ { [PS_OPERAND_OUT] = inner } };
    case PS_CODELET_MULTIPLY:
      return (Reach){
        { [PS_OPERAND_IN] = inner, [PS_OPERAND_OUT] = inner, [PS_OPERAND_LIKE_IN] = inner },
      };
    case PS_CODELET_REDUCE_ADD:
    case PS_CODELET_REDUCE_MAX:
      return (Reach){ { [PS_OPERAND_IN] = whole, [PS_OPERAND_OUT] = reduced } };
    case PS_CODELET_BROADCAST:
      return (Reach){ { [PS_OPERAND_IN] = reduced, [PS_OPERAND_OUT] = whole } };
    default:
      return (Reach){ { [PS_OPERAND_IN] = inner, [PS_OPERAND_OUT] = inner } };
    }
}

gboolean
ps_fault_check_vertex (const PsProgram *program, const PsVertex *vertex, const PsTapList *taps,
                       GError **error)
{
  PsDType dtype = ps_program_buffer_dtype (program, vertex->operands[PS_OPERAND_OUT]);
  Reach reach = taps != NULL ? worklist_reach (vertex, taps, dtype) : plain_reach (vertex);
  gboolean converts = vertex->codelet == PS_CODELET_CAST || vertex->codelet == PS_CODELET_REDUCE_ADD
                      || vertex->codelet == PS_CODELET_REDUCE_MAX;

  for (guint o = 0; o < PS_N_OPERANDS; o++)
    {
      guint32 buffer = vertex->operands[o];
      guint64 n_stored = buffer == PS_NONE ? 0 : ps_buffer_count_stored (&program->buffers[buffer]);

      if (!(reach.elements[o] <= n_stored)
          || (buffer != PS_NONE && !converts && ps_program_buffer_dtype (program, buffer) != dtype))
        return fault_in_vertex (vertex, error);
    }

  return TRUE;
}
