/* What a plan costs in cycles and memory, from the plan alone. A timing is immutable and reference
 * counted, and keeps its plan alive.
 *
 * A pass is bulk synchronous: a step starts when the slowest tile has finished the one before.
 * Vertices' cycles enter as they are. All else, and so every total, is modelled. */

#pragma once

#include "sim/timing/ps-memory.h"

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
  guint64 sync_cycles; /* 0 if nothing leaves a tile */
  PsActivity work;     /* copy or compute */
  guint slowest_tile;
  guint n_busy_tiles;
  guint64 exchanged_bytes; /* between tiles */
  guint64 link_bytes;      /* those of them that go from one IPU to another */
  PsTileStep *tiles;       /* one for each tile of the target */
} PsStepTiming;

/* Why Graphcore's published totals say nothing about a total. */
typedef enum
{
  PS_UNCALIBRATED_REDUCTION = 1 << 0, /* or a broadcast, its gradient */
  PS_UNCALIBRATED_CONVOLUTION = 1 << 1,
  PS_UNCALIBRATED_LINK = 1 << 2,
} PsUncalibrated;

/* All 0 for a pass that was not lowered. */
typedef struct
{
  guint64 cycles;      /* the simulated total */
  guint64 lower_bound; /* a vector of real taps a cycle on every tile, rounded up */
  guint n_tiles_used;  /* those with a vertex in the pass's main step */
  guint64 exchanged_bytes;
  PsUncalibrated uncalibrated; /* 0 if the total is of a calibrated kind */
  PsMemory memory;
} PsPassTiming;

typedef struct
{
  const PsPlan *plan;
  guint n_tiles;
  PsStepTiming *steps; /* one for each step of the program */
  PsPassTiming passes[PS_N_PASSES];

  /* Over the requested passes. */
  guint64 cycles;
  PsUncalibrated uncalibrated;
  PsPassId fullest_pass; /* the one whose fullest tile holds most */
} PsTiming;

/* Takes time in tiles and transfers. Fails only when cancelled. */
PsTiming *ps_timing_new (const PsPlan *plan, GCancellable *cancellable, GError **error);
/* Plans and times in one call. */
PsTiming *ps_timing_new_for_problem (const PsProblem *problem, PsPhase phase,
                                     GCancellable *cancellable, GError **error);
PsTiming *ps_timing_ref (const PsTiming *timing);
void ps_timing_unref (PsTiming *timing);

/* When a tile does something in a step, in cycles from the start of the pass. It may be empty.
 * After its last span, the tile waits for the step to end. */
PsSpan ps_step_timing_get_span (const PsStepTiming *step, guint tile, PsActivity activity);

const char *ps_activity_to_string (PsActivity activity);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (PsTiming, ps_timing_unref)
