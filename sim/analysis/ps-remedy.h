/* A change to a problem that a diagnostic or the optimiser suggests, with what planning it gave. */

#pragma once

#include "sim/timing/ps-timing.h"

/* Comments give the meaning of a remedy's `value`. */
typedef enum
{
  PS_CHANGE_NONE,
  PS_CHANGE_WIDEST_GROUPS, /* the widest group */
  PS_CHANGE_CHANNELS,      /* their number */
  PS_CHANGE_BATCH,         /* its size */
  PS_CHANGE_IPUS,          /* their number */
  PS_CHANGE_NO_PINS,
  PS_CHANGE_FLOAT,
  PS_CHANGE_FLOAT_PARTIALS,
  PS_CHANGE_SCALED_GRADIENT,
  PS_CHANGE_ROUND_CHANNELS, /* their number, in the widest groups */
  PS_CHANGE_HALF,
  PS_CHANGE_TILES,       /* of an IPU */
  PS_CHANGE_CONVOLUTION, /* optimizeForSpeed */
} PsChange;
#define PS_N_CHANGES (PS_CHANGE_CONVOLUTION + 1)

/* A smaller saving is within the cycle model's mean error, and is no reason for advice. */
#define PS_LEAST_SAVING 0.02

typedef struct
{
  PsChange change; /* PS_CHANGE_NONE if it could not be planned */
  guint64 value;
  guint64 cycles_before; /* simulated, over the requested passes */
  guint64 cycles;
  double saving;               /* a share of the cycles for one batch item; negative for a cost */
  PsUncalibrated uncalibrated; /* either of the two totals */
  gboolean fits;               /* in tile memory */
  double fullness;             /* of the fullest tile, as a share of what the reserve leaves */
} PsRemedy;

/* Plans changes to one problem, and remembers the last of each kind. Set the first two members. */
typedef struct
{
  const PsTiming *timing;
  GCancellable *cancellable;
  gboolean has_tried[PS_N_CHANGES];
  PsRemedy tried[PS_N_CHANGES];
} PsAdviser;

PsRemedy ps_adviser_try (PsAdviser *adviser, PsChange change, guint64 value);

/* The same, but no change unless it saves cycles and does not overflow a plan that fitted. */
PsRemedy ps_adviser_try_saving (PsAdviser *adviser, PsChange change, guint64 value);

/* For a plan that does not fit: the largest batch that does, or failing that more IPUs. */
PsRemedy ps_adviser_make_room (PsAdviser *adviser);

void ps_change_apply (PsChange change, guint64 value, PsProblem *problem);
const char *ps_change_to_string (PsChange change);
