/* What differs between two timed plans: in the problems, in what the lowering decided, and in the
 * figures. Passes that only one of the two requested are left out. */

#pragma once

#include "sim/timing/ps-timing.h"

typedef struct
{
  char *key;    /* as in a problem's JSON */
  char *before; /* as a user would type it */
  char *after;
} PsKeyChange;

/* An array of PsKeyChange, in the order of the keys. A different name is none. */
GArray *ps_key_changes_new (const PsProblem *before, const PsProblem *after);

/* From the most sweeping to the least. */
typedef enum
{
  PS_CHANGE_POOLS,  /* a pass has another number of them, so they are not compared one by one */
  PS_CHANGE_METHOD, /* of a pool */
  PS_CHANGE_STAGE,  /* only one side has it */
  PS_CHANGE_RULE,   /* it applies on one side only */
  PS_CHANGE_PARTITION,
  PS_CHANGE_CONDITION, /* it holds on one side only, but its rule has the same outcome */
} PsChangeKind;

/* Pointers lead into the two plans, and are NULL on a side that has no such thing. */
typedef struct
{
  const PsPass *pass;
  const PsRoute *route;         /* NULL for a change to the pass itself */
  const PsStage *stage;         /* NULL for a change to the route itself */
  const PsDecision *decision;   /* for a rule or a condition */
  const PsCondition *condition; /* for a condition; for a rule, the one that stops it, if any */
} PsChangeSide;

typedef struct
{
  PsChangeKind kind;
  guint32 step; /* of the later recipe; PS_NONE without a recipe or a route */
  PsChangeSide before;
  PsChangeSide after;
} PsPlanChange;

/* The figures by which a pass is judged. */
typedef enum
{
  PS_QUANTITY_SIMULATED_CYCLES,
  PS_QUANTITY_PLANNER_CYCLES, /* summed over the stages, as is the next; 0 without any */
  PS_QUANTITY_MAX_VERTEX_CYCLES,
  PS_QUANTITY_LOWER_BOUND,
  PS_QUANTITY_TILES_USED,
  PS_QUANTITY_EXCHANGED_BYTES,
  PS_QUANTITY_FULLEST_TILE_BYTES,
} PsQuantity;
#define PS_N_QUANTITIES 7

typedef struct
{
  guint64 before;
  guint64 after;
} PsFigureChange;

typedef struct
{
  const PsTiming *before;
  const PsTiming *after;
  GArray *keys;    /* of PsKeyChange */
  GArray *changes; /* of PsPlanChange, in the order of the lowering */
  gboolean has_pass[PS_N_PASSES];
  PsFigureChange figures[PS_N_PASSES][PS_N_QUANTITIES];
  PsFigureChange cycles; /* simulated, over the passes compared */
} PsComparison;

/* Keeps both timings alive. */
PsComparison *ps_comparison_new (const PsTiming *before, const PsTiming *after);
void ps_comparison_free (PsComparison *comparison);

/* Leaves out the changes and cycles of the other pass. */
void ps_comparison_keep_pass (PsComparison *comparison, PsPassId pass);

/* Leaves out the changes to the other steps of the later recipe. */
void ps_comparison_keep_step (PsComparison *comparison, guint step);

/* The change that best explains the rest, or NULL if the plan is the same. */
const PsPlanChange *ps_comparison_get_main_change (const PsComparison *comparison);

/* Growth in percent: negative for a fall, and infinite for a rise from 0. */
double ps_figure_change_percent (PsFigureChange change);

guint64 ps_timing_get_quantity (const PsTiming *timing, PsPassId pass, PsQuantity quantity);
/* FALSE for a quantity that is not in cycles. */
gboolean ps_quantity_get_figure_kind (PsQuantity quantity, PsFigureKind *kind);

/* Whether only a pass with a stage has the quantity. */
static inline gboolean
ps_quantity_needs_stage (PsQuantity quantity)
{
  return quantity == PS_QUANTITY_PLANNER_CYCLES || quantity == PS_QUANTITY_MAX_VERTEX_CYCLES;
}

const char *ps_quantity_to_string (PsQuantity quantity);
const char *ps_change_kind_to_string (PsChangeKind kind);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (PsComparison, ps_comparison_free)
