/* What a lowering rule found and did, as data. Whoever shows a decision words it; nobody repeats
 * its logic. */

#pragma once

#include "engine/shape/ps-types.h"

typedef enum
{
  /* Of a pass. */
  PS_RULE_WHOLE_FIELD,     /* a reduction or a broadcast replaces the pooling vertices */
  PS_RULE_FLOAT_PARTIALS,  /* the stage runs in float between two casts */
  PS_RULE_SCALED_GRADIENT, /* tied maxima share their gradient */
  PS_RULE_CONVOLUTION,     /* a depthwise convolution replaces the stage */

  /* Of a stage, on the view that it uses. */
  PS_RULE_GATHER_BATCH,    /* batch joins the channels */
  PS_RULE_GATHER_ROWS,     /* rows of windows are laid end to end */
  PS_RULE_GATHER_CHANNELS, /* channels beyond one width join the last dimension */
  PS_RULE_FLATTEN,         /* positions become channels, to fill a grain */
  PS_RULE_GROUPED_WIDTH,   /* the 4/3 rule */
  PS_RULE_PAD_CHANNELS,    /* channels are padded to whole groups */
  PS_RULE_ZERO_OUTPUT,     /* the output is zeroed first */
  PS_RULE_SELECTIVE_SCALING,
} PsRule;
#define PS_N_RULES (PS_RULE_SELECTIVE_SCALING + 1)

/* Each comment gives what holds, in terms of the condition's `a` and `b`. */
typedef enum
{
  PS_CONDITION_KERNEL_COVERS_FIELD,       /* kernel a = size b */
  PS_CONDITION_NOT_DILATED,               /* kernel dilation a = 1 */
  PS_CONDITION_NO_PADDING,                /* lower a and upper b are 0; negative is truncation */
  PS_CONDITION_OPTION_SET,                /* the rule's option is on */
  PS_CONDITION_IS_SUM,                    /* a, a PsPoolType, is avg or sum */
  PS_CONDITION_IS_HALF,                   /* a, a PsDType, is half */
  PS_CONDITION_CONVOLUTION_CHEAPER,       /* modelled a < planner estimate b */
  PS_CONDITION_SEVERAL_BATCH_ITEMS,       /* batch a > 1 */
  PS_CONDITION_NO_OVERLAP,                /* stride a >= kernel extent b */
  PS_CONDITION_STRIDE_DIVIDES_SIZE,       /* size a is a multiple of stride b */
  PS_CONDITION_SEVERAL_DIMS,              /* a field dimensions >= 2 */
  PS_CONDITION_ROWS_UNPINNED,             /* no pin splits the rows; one that does has a parts */
  PS_CONDITION_WIDTH_DIVIDES_CHANNELS,    /* a channels are a multiple of width b */
  PS_CONDITION_FEWER_CHANNELS_THAN_GRAIN, /* a channels < grain b */
  PS_CONDITION_POINTWISE,                 /* kernel a, and stride or input dilation b, are 1 */
  PS_CONDITION_HAS_FACTOR,                /* size a gives factor b > 1 */
  /* No padding or truncation, so factor a is safe. PopLibs flattens regardless: its defect. */
  PS_CONDITION_SAFE_TO_FLATTEN,
  PS_CONDITION_BELOW_PREFERRED,    /* the first winner's group a < preferred group b */
  PS_CONDITION_WIDE_HAS_CHANNELS,  /* the wide view's a channels >= preferred group b */
  PS_CONDITION_ENOUGH_TILES,       /* a tiles >= b grains in a preferred group */
  PS_CONDITION_WITHIN_FOUR_THIRDS, /* the wide winner's a < 4/3 of the first winner's b */
  PS_CONDITION_PINNED,             /* a pin picks the view: wide if a is 1 */
  PS_CONDITION_PARTIAL_GROUP,      /* a channels are no multiple of group b */
  PS_CONDITION_UNCOVERED_OUTPUTS,  /* a of b output positions lie in no vertex's window */
  PS_CONDITION_UNEVEN_DIVISORS,    /* in a of b vertices, outputs differ in their divisor */
} PsConditionId;
#define PS_N_CONDITION_IDS (PS_CONDITION_UNEVEN_DIVISORS + 1)

#define PS_DIM_NONE (-2)
#define PS_DIM_BATCH (-1)

typedef struct
{
  PsConditionId id;
  gboolean holds;
  gint dim; /* a field dimension from 0, PS_DIM_BATCH or PS_DIM_NONE */
  gint64 a;
  gint64 b;
} PsCondition;

#define PS_MAX_CONDITIONS 20

typedef struct
{
  PsRule rule;
  gboolean applied;
  PsShape before; /* the tensor that the pass or stage reads */
  PsShape after;  /* the same, unless the rule applied and reshapes it */
  guint n_conditions;
  PsCondition conditions[PS_MAX_CONDITIONS];
} PsDecision;

#define PS_MAX_DECISIONS 8

typedef struct
{
  guint n_items;
  PsDecision items[PS_MAX_DECISIONS];
} PsDecisions;

/* Appends a rule that has not applied. */
PsDecision *ps_decisions_add (PsDecisions *decisions, PsRule rule, const PsShape *shape);
/* NULL if the rule was not considered. */
const PsDecision *ps_decisions_find (const PsDecisions *decisions, PsRule rule);

/* Records a condition and returns whether it holds. */
gboolean ps_decision_check (PsDecision *decision, PsConditionId id, gint dim, gint64 a, gint64 b,
                            gboolean holds);

const char *ps_rule_to_string (PsRule rule);
const char *ps_condition_id_to_string (PsConditionId id);
