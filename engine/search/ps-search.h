/* The exact search for the partition that PopLibs' planner would choose. */

#pragma once

#include "engine/cost/ps-codelet.h"
#include "engine/ps-message.h"
#include "engine/shape/ps-conv-params.h"

#include <gio/gio.h>

/* A stage's tensor after gathering and flattening. */
typedef struct
{
  PsConvParams params; /* with the run type */
  guint64 detected_chans_per_group;
} PsSearchView;

/* All that a search depends on. Each stage keeps its own, so that rankings can be asked later. */
typedef struct
{
  PsCodelet codelet;
  PsPoolType type;
  PsDType dtype; /* the problem's, even under float partials */
  guint n_tiles;
  PsSearchView narrow;
  PsSearchView wide;
} PsSearchSpace;

/* All cycles here are planner estimates. */
typedef struct
{
  PsPartition partition;
  guint64 cycles; /* the sum of the next three */
  guint64 compute;
  guint64 exchange;
  guint64 rearrangement;
} PsCandidate;

typedef struct
{
  PsCandidate best;
  guint64 n_optimal; /* 0 if the search did not run or found nothing legal */
} PsSearchResult;

typedef struct
{
  PsCandidate chosen;  /* the pin, if there is one */
  guint64 n_optimal;   /* of the search on the chosen view */
  PsCandidate planner; /* what the planner picks, pin or no pin */
  gboolean pinned;

  PsSearchResult narrow;
  PsSearchResult wide;

  /* The 4/3 rule. The wide search counts only if the first three hold. */
  guint64 preferred_group;
  gboolean narrow_is_below_preferred;
  gboolean wide_has_channels;
  gboolean has_tiles;
  guint64 wide_limit; /* the wide winner is taken if it costs less than this */

  /* A worker's row in the first winner is too long for the 16 bits that PopLibs' estimate keeps
   * it in. That estimate then wraps, usually to below PopLibs' own lower bound, which leaves its
   * solver without a solution and fails an assertion. */
  gboolean poplibs_finds_none;
} PsChoice;

/* What a partition divides. Field dimension d is PS_SPLIT_FIELD + d. */
typedef enum
{
  PS_SPLIT_GROUPS,
  PS_SPLIT_BATCH,
  PS_SPLIT_FIELD,
} PsSplit;
#define PS_MAX_SPLITS (PS_SPLIT_FIELD + PS_MAX_DIMS)

/* Comments give what is wrong, in terms of a violation's `a` and `b`. */
typedef enum
{
  PS_CONSTRAINT_NONE,
  PS_CONSTRAINT_WHOLE_GRAINS, /* a group of a channels is no multiple of grain b */
  PS_CONSTRAINT_SPLIT_SIZE,   /* `split` has a parts, not from 1 to its size b */
  PS_CONSTRAINT_TILES,        /* a tiles are needed, and there are b */
  PS_CONSTRAINT_ROWS,         /* a tile has a rows, and a vertex holds b */
  PS_CONSTRAINT_COUNTABLE,    /* with groups of a channels, cycles overflow 64 bits */
} PsConstraint;

typedef struct
{
  PsConstraint constraint;
  PsSplit split;
  guint64 a;
  guint64 b;
} PsViolation;

/* Costs any partition, searched or not. `candidate` has no cycles if a constraint is broken. */
PsViolation ps_search_evaluate (const PsSearchSpace *space, const PsPartition *partition,
                                PsCandidate *candidate);
/* A sentence or two: the cause and a way out. */
PsMessage *ps_violation_describe (const PsViolation *violation);

guint64 ps_partition_get_split (const PsPartition *partition, PsSplit split);

/* Fails with PS_ERROR_NO_PLAN, naming the cause, if `pin` (which may be NULL) is illegal or no
 * partition is legal. */
gboolean ps_search_choose (const PsSearchSpace *space, const PsPartition *pin, PsChoice *choice,
                           GCancellable *cancellable, GError **error);

/* Whether all conditions for the second search hold. */
gboolean ps_choice_weighs_wide (const PsChoice *choice);

static inline const PsSearchView *
ps_search_space_get_view (const PsSearchSpace *space, const PsPartition *partition)
{
  return partition->use_grouped_width ? &space->wide : &space->narrow;
}
