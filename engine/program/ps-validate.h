/* What makes a program unsafe to run. Whether it is right is for the proof to say. */

#pragma once

#include "engine/program/ps-program.h"

#define PS_PROGRAM_ERROR (ps_program_error_quark ())

typedef enum
{
  PS_PROGRAM_ERROR_FAULT, /* the program reaches outside a buffer or a tile */
} PsProgramError;

GQuark ps_program_error_quark (void);

/* Every index names something that exists, and every operand is on its vertex's tile. Takes time in
 * buffers, transfers and vertices. */
gboolean ps_program_validate (const PsProgram *program, GError **error);

/* How far into one channel group a worklist reaches, in grains, or into the weights, in kernel
 * positions. Doubles, so that none can wrap. */
typedef struct
{
  double in;
  double out; /* infinite if the worklist is malformed */
  double kernel;
} PsWorklistReach;

/* Spells the worklist out, so vertices that share a state should share this too. */
PsWorklistReach ps_vertex_state_measure_reach (const PsVertexState *state);

/* The vertex has the operands that its codelet needs, and stays inside them. `worklist` is that of
 * its state, or NULL if it has none. */
gboolean ps_vertex_validate (const PsProgram *program, const PsVertex *vertex,
                             const PsWorklistReach *worklist, GError **error);

/* For a block that leaves its buffers: sets the error and returns FALSE. */
gboolean ps_transfer_fail (guint32 tile, GError **error);

/* The elements that a vertex or a move may touch. */
static inline guint64
ps_buffer_count_stored (const PsBuffer *buffer)
{
  return buffer->n_live == 0 ? 0 : buffer->n_elements;
}
