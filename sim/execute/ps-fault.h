/* What makes a program unsafe to run. Whether it is right is for verification to say. */

#pragma once

#include "sim/execute/ps-machine.h"
#include "sim/execute/ps-tap-list.h"

/* Every index names something that exists, and every operand is on its vertex's tile. */
gboolean ps_fault_check_program (const PsProgram *program, GError **error);

/* The vertex has the operands that its codelet needs, and stays inside them. */
gboolean ps_fault_check_vertex (const PsProgram *program, const PsVertex *vertex,
                                const PsTapList *taps, GError **error);

/* Sets the error and returns FALSE. */
gboolean ps_fault_in_transfer (guint32 tile, GError **error);

/* The elements that the simulator keeps for a buffer. */
static inline guint64
ps_buffer_count_stored (const PsBuffer *buffer)
{
  return buffer->n_live == 0 ? 0 : buffer->n_elements;
}
