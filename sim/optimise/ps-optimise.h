/* Looks for faster lowerings of a layer than PopLibs' own. Every candidate has passed the proof,
 * fits in tile memory, and was planned and timed in full. All totals are modelled. */

#pragma once

#include "engine/strategy/ps-strategy.h"
#include "sim/analysis/ps-remedy.h"
#include "sim/timing/ps-breakdown.h"

/* What a user must do to have a candidate. Each allows those before it. */
typedef enum
{
  PS_NEEDS_OPTION, /* set one of PopLibs' options */
  PS_NEEDS_MODEL,  /* rewrite the model, in steps that stock PopLibs runs */
  PS_NEEDS_PATCH,  /* change PopLibs itself */
} PsNeeds;

#define PS_DEFAULT_N_FASTER 5
#define PS_MIN_GAIN 0.01 /* of PopLibs' cycles; less is not worth offering */

typedef struct
{
  PsPhase phase;
  PsNeeds needs;
  /* At most this many candidates; 0 for the default. The best stock one is always among them, if
   * there are two or more. */
  guint n_top;
  gboolean wants_advice;
  /* Whether the caller could use a recipe, before it is simulated. May be NULL. */
  gboolean (*accepts) (const PsProblem *problem, gpointer user_data);
  gpointer user_data;
} PsOptimiseOptions;

typedef struct
{
  PsProblem problem; /* the layer, with a recipe, pins or other options */
  guint strategies;  /* a bit for each PsStrategy */
  PsNeeds needs;
  PsPatches patches;

  guint64 cycles;
  guint64 vertex_cycles; /* the part that is PopLibs' estimate */
  PsUncalibrated uncalibrated;
  PsBreakdown breakdown;
  guint64 n_taps;     /* over the passes */
  guint n_tiles_used; /* by the first pass that was asked for */
  guint n_pools;
  guint n_exchanges;   /* steps that need a sync */
  gboolean is_fragile; /* its gain is gone if every modelled cost is doubled */

  gboolean is_forward_only; /* its gradient would be wrong */
  gboolean output_rounds_differently;
  gboolean gradient_rounds_differently;
  /* A stock candidate may leave its output in narrower groups than PopLibs does. These are what a
   * copy into PopLibs' groups would add; otherwise 0. A patched one has paid for that copy. */
  guint64 output_group;
  guint64 regroup_cycles;
  guint64 gradient_group; /* of the input's gradient; 1 without a backward pass */
} PsFaster;

/* What would help but is another layer or target, and so is never counted as a gain. */
typedef struct
{
  PsChange kind;
  guint64 value;
  PsProblem problem; /* with that change, lowered as PopLibs does */
  guint64 cycles;
  PsUncalibrated uncalibrated;
} PsAdvice;

/* Of the recipes that one strategy had a hand in. */
typedef struct
{
  guint n_proposed;
  guint n_rejected; /* by the proof; most of the others fall to an estimate before it sees them */
  guint n_simulated;
  guint64 best_cycles; /* 0 if none was simulated */
} PsTried;

/* Immutable and reference counted. */
typedef struct
{
  PsNeeds needs;
  PsTiming *baseline; /* PopLibs' plan: the layer without its own recipe and pins */
  PsFaster plain;     /* the same in a candidate's terms, to compare with */
  GArray *candidates; /* of PsFaster, fastest first; may be empty */
  GArray *advice;     /* of PsAdvice, fastest first */
  PsTried tried[PS_N_STRATEGIES];
  PsTried total;
} PsOptimisation;

/* The same problem always gives the same result. Fails if PopLibs has no plan, or if cancelled. */
PsOptimisation *ps_optimise (const PsProblem *problem, const PsOptimiseOptions *options,
                             GCancellable *cancellable, GError **error);
PsOptimisation *ps_optimisation_ref (const PsOptimisation *optimisation);
void ps_optimisation_unref (PsOptimisation *optimisation);

/* The fastest candidate that needs no more than that, or NULL. */
const PsFaster *ps_optimisation_get_best (const PsOptimisation *optimisation, PsNeeds needs);
double ps_optimisation_get_speedup (const PsOptimisation *optimisation, const PsFaster *faster);

/* To lower a problem as it says, beyond what its plain layer needs. `patches` may be NULL. */
PsNeeds ps_needs_of_problem (const PsProblem *problem, PsPatches *patches);

const char *ps_needs_to_string (PsNeeds needs);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (PsOptimisation, ps_optimisation_unref)
