/* The optimiser's last judge: it simulates drafts, holds them to what makes a gain real, and keeps
 * the score. Work is counted in transfers and vertices, not in time, so results are repeatable. */

#pragma once

#include "engine/strategy/ps-retune.h"
#include "sim/optimise/ps-optimise.h"

typedef struct
{
  PsOptimisation *result;
  const PsOptimiseOptions *options;
  const PsProblem *layer;
  GCancellable *cancellable;
  PsRetuning retuning;
  GHashTable *seen;     /* the drafts that were simulated */
  GPtrArray *finishers; /* of PsFaster: the fastest of each kind of recipe */
  gint64 work_left;
} PsContest;

void ps_contest_init (PsContest *contest, PsOptimisation *result, const PsOptimiseOptions *options,
                      GCancellable *cancellable);
void ps_contest_clear (PsContest *contest);

/* Allows about `n_plans` more plans of PopLibs' size, or fewer of a very large layer. */
void ps_contest_allow (PsContest *contest, guint n_plans);
gboolean ps_contest_is_over (const PsContest *contest);

/* Whether the caller can use the draft, and the proof accepts it. */
gboolean ps_contest_admits (PsContest *contest, const PsDraft *draft);

/* Simulates an admitted draft. NULL if it was entered before, has no plan, does not fit, or meets
 * a defect of PopLibs. `cycles` has those of a regroup that the draft must end with. */
PsTiming *ps_contest_enter (PsContest *contest, const PsDraft *draft, guint64 *cycles);

/* Counts a draft for each of its strategies: `field` is the offset of a count in a PsTried. */
void ps_contest_count (PsContest *contest, guint strategies, gsize field);

/* A set of drafts, which are copied. Adding returns FALSE if the recipe is there already. */
GHashTable *ps_draft_set_new (void);
gboolean ps_draft_set_add (GHashTable *set, const PsDraft *draft);

void ps_faster_init (PsFaster *faster, const PsTiming *timing, const PsTiming *baseline);
/* The candidates among the finishers, which it sorts. */
GArray *ps_shortlist_new (GPtrArray *finishers, guint64 plain_cycles, guint n_top);
GArray *ps_advice_new (const PsTiming *baseline, GCancellable *cancellable);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (PsContest, ps_contest_clear)
