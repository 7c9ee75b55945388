/* Questions about a finished search: what came next, why not something else, and how the cost
 * varies. Each takes a stage's space and choice and searches again, so plans carry no lists. All
 * cycles are planner estimates. Those that take a GCancellable fail only when it is cancelled. */

#pragma once

#include "engine/search/ps-search.h"

/* Splits that give tiles the same share cost the same, and are listed once, by the fewest parts. */
typedef struct
{
  PsCandidate candidate;
  guint64 n_equivalent; /* partitions that this entry stands for, itself included */
  gboolean tied;        /* with another entry of the list */
  gboolean chosen;      /* the pin, if there is one */
  gboolean planners;    /* the planner's own pick */
} PsRanked;

#define PS_MAX_RANKED 1000

/* The `n_top` (at most PS_MAX_RANKED) cheapest of the searches that the planner ran, plus the
 * chosen one and the planner's pick, in order of cycles. An array of PsRanked. */
GArray *ps_ranking_new (const PsSearchSpace *space, const PsChoice *choice, guint n_top,
                        GCancellable *cancellable, GError **error);

typedef enum
{
  PS_TERM_COMPUTE,
  PS_TERM_EXCHANGE,
  PS_TERM_REARRANGEMENT,
} PsTerm;
#define PS_N_TERMS 3

guint64 ps_candidate_get_term (const PsCandidate *candidate, PsTerm term);

/* Comments give the meaning of a PsWhyNot's `a` and `b`. */
typedef enum
{
  PS_WHY_NOT_CHOSEN,            /* it is the planner's pick */
  PS_WHY_NOT_ILLEGAL,           /* see `violation` */
  PS_WHY_NOT_COSTLIER,          /* than the pick, by a cycles; `term` loses the most, b cycles */
  PS_WHY_NOT_TIED,              /* costs the same a cycles; the tie rule took the pick */
  PS_WHY_NOT_FOUR_THIRDS,       /* it is no dearer, but the wide winner's a is below the limit b */
  PS_WHY_NOT_GROUP_NOT_TRIED,   /* no dearer, but its group a is not searched on its view, where the
                                   widest (on the wide view, the only) group is b */
  PS_WHY_NOT_WIDE_NOT_SEARCHED, /* no dearer, but a condition of the 4/3 rule failed */
} PsWhyNotVerdict;

typedef struct
{
  PsWhyNotVerdict verdict;
  guint n_dims;
  PsViolation violation; /* if illegal */
  PsCandidate candidate; /* its cycles are 0 if illegal */
  PsCandidate planner;
  PsTerm term;
  guint64 a;
  guint64 b;
} PsWhyNot;

/* Why the planner, left to itself, did not pick `partition`. */
PsWhyNot ps_why_not (const PsSearchSpace *space, const PsChoice *choice,
                     const PsPartition *partition);

#define PS_LANDSCAPE_MAX_STEPS 32

typedef struct
{
  PsSplit split;
  guint n_steps;
  guint64 steps[PS_LANDSCAPE_MAX_STEPS]; /* numbers of parts, rising */
  guint chosen_step;
} PsLandscapeAxis;

/* For each pair of values of two splits, the cheapest way to set the others, on the chosen view
 * and with the chosen channel group. Where a split has too many values, they are thinned out. */
typedef struct
{
  guint n_dims;
  PsLandscapeAxis x;
  PsLandscapeAxis y;
  PsCandidate cells[PS_LANDSCAPE_MAX_STEPS][PS_LANDSCAPE_MAX_STEPS]; /* [y][x]; 0 cycles: illegal */
  guint64 min_cycles;
  guint64 max_cycles;
} PsLandscape;

/* The two splits with the most to choose from, `y` the earlier. */
void ps_landscape_default_axes (const PsSearchSpace *space, const PsChoice *choice, PsSplit *x,
                                PsSplit *y);
/* `x` and `y` differ. Free with g_free(). */
PsLandscape *ps_landscape_new (const PsSearchSpace *space, const PsChoice *choice, PsSplit x,
                               PsSplit y, GCancellable *cancellable, GError **error);

const char *ps_term_to_string (PsTerm term);
const char *ps_why_not_verdict_to_string (PsWhyNotVerdict verdict);
