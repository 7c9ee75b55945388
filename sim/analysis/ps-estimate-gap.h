/* Why the planner's estimate for a stage differs from its slowest vertex. */

#pragma once

#include "engine/plan/ps-plan.h"

typedef enum
{
  PS_GAP_EXCHANGE,  /* the estimate's exchange and rearrangement terms */
  PS_GAP_HOLES,     /* entries and taps that it counts where a stride or padding leaves none */
  PS_GAP_REMAINDER, /* it unpacks and initialises differently; this one may be negative */
} PsGapPart;
#define PS_N_GAP_PARTS 3

/* The vertex and the parts add up to the estimate exactly. */
typedef struct
{
  guint64 planner_cycles;
  guint64 vertex_cycles;
  gint64 parts[PS_N_GAP_PARTS];
} PsEstimateGap;

PsEstimateGap ps_estimate_gap (const PsPlan *plan, const PsStage *stage);

const char *ps_gap_part_to_string (PsGapPart part);
