/* Which parts of a program a machine runs, and when each variable takes host memory.
 *
 * Received copies are the bulk of a plan's memory and are read once. Where nothing can change in
 * between, a machine streams them: it performs a buffer's move just before the vertex that reads
 * it, into scratch memory that stays in the cache. */

#pragma once

#include "engine/program/ps-program.h"

typedef struct
{
  guint32 n_steps; /* those that run */

  /* All TRUE, unless the agenda is for one vertex. */
  guint8 *needs_buffer;
  guint8 *needs_move;
  guint8 *needs_vertex;

  guint8 *is_streamed; /* by variable */
  guint32 *last_step;  /* by variable: it is freed after this one; PS_NONE for never */
  guint32 *filler;     /* by streamed buffer: its move, or PS_NONE */
} PsAgenda;

/* Both take a program without faults. */
PsAgenda *ps_agenda_new (const PsProgram *program);

/* What a vertex's operands depend on, up to its step. Nothing is streamed or freed. */
PsAgenda *ps_agenda_new_for_vertex (const PsProgram *program, const PsVertex *vertex);

void ps_agenda_free (PsAgenda *agenda);
