/* The way from a pass's lower bound to its simulated total, by cause. */

#pragma once

#include "sim/timing/ps-scope.h"

typedef enum
{
  /* With the bound, these six make up the slowest tile of each main step. */
  PS_CAUSE_INNER_LOOP, /* beyond the bound's one cycle a vector */
  PS_CAUSE_LOOP_OVERHEAD,
  PS_CAUSE_INITIALISATION,
  PS_CAUSE_WORKER_IMBALANCE,
  PS_CAUSE_TILE_IMBALANCE,
  PS_CAUSE_IDLE_TILES,

  PS_CAUSE_EXCHANGE,
  PS_CAUSE_REARRANGEMENT, /* copies within a tile, after an exchange */
  PS_CAUSE_SYNC,
  PS_CAUSE_OTHER_STEPS, /* casts, zeroing, and compute steps besides the main ones */
  PS_CAUSE_START,
} PsCause;
#define PS_N_CAUSES (PS_CAUSE_START + 1)

/* The bound and the parts add up to the total exactly. No part is negative. */
typedef struct
{
  guint64 lower_bound;
  gint64 parts[PS_N_CAUSES];
  PsFigureKind kinds[PS_N_CAUSES];
  guint64 total;
} PsBreakdown;

PsBreakdown ps_breakdown (const PsTiming *timing, PsPassId pass);
/* Of part of a pass, which leaves out the start. Its total is the cycles of those steps. */
PsBreakdown ps_breakdown_of_scope (const PsTiming *timing, PsScope scope);
/* The sum over the requested passes. */
PsBreakdown ps_breakdown_of_plan (const PsTiming *timing);

/* The largest part, and the first of equal ones. */
PsCause ps_breakdown_get_main_cause (const PsBreakdown *breakdown);

const char *ps_cause_to_string (PsCause cause);
