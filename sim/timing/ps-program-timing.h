/* What a program costs in cycles and memory, from the program alone.
 *
 * A pass is bulk synchronous: a step starts when the slowest tile has finished the one before.
 * Vertices' cycles enter as they are. All else, and so every total, is modelled. */

#pragma once

#include "sim/timing/ps-memory.h"

#include <gio/gio.h>

/* What a tile does during a step, in the order in which it does them. */
typedef enum
{
  PS_ACTIVITY_SYNC,
  PS_ACTIVITY_EXCHANGE,
  PS_ACTIVITY_COPY, /* copying and rearranging within the tile, casting and zeroing */
  PS_ACTIVITY_COMPUTE,
} PsActivity;
#define PS_N_ACTIVITIES 4

typedef struct
{
  guint64 exchange_cycles;
  guint64 work_cycles;    /* of the step's `work` */
  guint64 sent_bytes;     /* to other tiles */
  guint64 received_bytes; /* from other tiles */
} PsTileStep;

typedef struct
{
  guint64 start_cycle; /* from the start of its pass */
  guint64 cycles;      /* the sync, then the slowest tile's exchange and work */
  /* What all tiles wait for first: a sync if anything leaves a tile, and in the first step of a
   * pass its start. */
  guint64 sync_cycles;
  PsActivity work;   /* copy or compute */
  PsFigureKind kind; /* of `cycles` */
  guint slowest_tile;
  guint n_busy_tiles;
  guint64 exchanged_bytes; /* between tiles */
  guint64 link_bytes;      /* those of them that go from one IPU to another */
  PsTileStep *tiles;       /* one for each tile of the target */
} PsStepTiming;

/* All 0 for a pass that was not lowered. */
typedef struct
{
  guint64 cycles;        /* the simulated total */
  guint64 vertex_cycles; /* the part of it that is PopLibs' estimate; the rest is modelled */
  guint64 start_cycles;  /* the part of its first step's `sync_cycles` that starts the pass */
  guint64 recipe_step_cycles[PS_MAX_RECIPE_STEPS]; /* with `start_cycles`, they make the total */
  guint64 lower_bound; /* a vector of real taps a cycle on every tile, rounded up */
  guint n_tiles_used;  /* those that are busy in any of its main steps */
  guint64 exchanged_bytes;
  PsUncalibrated uncalibrated; /* 0 if the total is of a calibrated kind */
  PsMemory memory;
} PsPassTiming;

/* Fills `passes`, and `steps`, which has an entry for each step of the program. Both start as
 * zeros, and need clearing even after a failure. Takes time in tiles and transfers, and fails only
 * when cancelled or short of memory. */
gboolean ps_program_time (const PsProgram *program, PsStepTiming *steps, PsPassTiming *passes,
                          GCancellable *cancellable, GError **error);
void ps_program_timing_clear (const PsProgram *program, PsStepTiming *steps, PsPassTiming *passes);

/* The cycles that `n_taps` need at a vector a cycle on every tile, in the narrowest type that the
 * program holds. */
guint64 ps_program_lower_bound (const PsProgram *program, guint64 n_taps);

/* When a tile does something in a step, in cycles from the start of the pass. It may be empty.
 * After its last span, the tile waits for the step to end. */
PsSpan ps_step_timing_get_span (const PsStepTiming *step, guint tile, PsActivity activity);

const char *ps_activity_to_string (PsActivity activity);
