/* A plan with the timing of its program, and totals over the passes that it was asked for. A timing
 * is immutable and reference counted, and keeps its plan alive. */

#pragma once

#include "engine/plan/ps-plan.h"
#include "sim/timing/ps-program-timing.h"

typedef struct
{
  const PsPlan *plan;
  guint n_tiles;
  PsStepTiming *steps; /* one for each step of the program */
  PsPassTiming passes[PS_N_PASSES];

  /* Over the requested passes. */
  guint64 cycles;
  guint64 vertex_cycles; /* the part that is PopLibs' estimate; the rest is modelled */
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

/* Whether every tile has room in every requested pass. */
gboolean ps_timing_fits (const PsTiming *timing);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (PsTiming, ps_timing_unref)
