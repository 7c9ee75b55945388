/* The ranked candidates, and why a given partition is not the planner's pick. */

#include "engine/search/ps-ranking.h"

#include "engine/search/ps-walk.h"

typedef struct
{
  GArray *entries; /* in order of cycles */
  guint n_top;
} Ranking;

static PsRanked *
entry_at (GArray *entries, guint index)
{
  return &g_array_index (entries, PsRanked, index);
}

static void
keep_if_cheap (PsWalk *walk, const PsCandidate *candidate)
{
  const Ranking *ranking = walk->data;
  const PsRanked entry = { .candidate = *candidate };
  GArray *entries = ranking->entries;
  guint place = entries->len;

  while (place > 0 && entry_at (entries, place - 1)->candidate.cycles > candidate->cycles)
    place--;
  g_array_insert_val (entries, place, entry);

  if (entries->len >= ranking->n_top)
    {
      g_array_set_size (entries, ranking->n_top);
      walk->limit = entry_at (entries, ranking->n_top - 1)->candidate.cycles - 1;
    }
}

static PsPlannerCost
cost_of (const PsSearchSpace *space, const PsPartition *partition)
{
  return ps_planner_cost_init (space, partition->use_grouped_width, partition->chans_per_group);
}

/* Gathering for one width or the other only trades channels for positions. */
static gboolean
views_are_alike (const PsSearchSpace *space)
{
  return space->narrow.params.output_channels == space->wide.params.output_channels
         && space->narrow.detected_chans_per_group == space->wide.detected_chans_per_group;
}

static void
rank_searches (const PsSearchSpace *space, const PsChoice *choice, PsWalk *walk)
{
  const gboolean weighs_wide = ps_choice_weighs_wide (choice);
  const PsSpan grains = ps_searched_grains (space, FALSE);

  for (guint64 n_grains = grains.end; n_grains-- > grains.begin;)
    {
      const guint64 group = n_grains * ps_dtype_grain (space->dtype);
      const PsPlannerCost cost = ps_planner_cost_init (space, FALSE, group);

      /* Otherwise the second search would list the same partitions again. */
      if (!weighs_wide || group != choice->preferred_group || !views_are_alike (space))
        ps_walk_run (walk, &cost);
    }

  if (weighs_wide)
    {
      const PsPlannerCost cost = ps_planner_cost_init (space, TRUE, choice->preferred_group);

      ps_walk_run (walk, &cost);
    }
}

static gboolean
are_equivalent (const PsSearchSpace *space, const PsPartition *a, const PsPartition *b)
{
  const PsPlannerCost cost = cost_of (space, a);
  guint64 of_a[PS_MAX_SPLITS] = { 0 };
  guint64 of_b[PS_MAX_SPLITS] = { 0 };

  if (a->chans_per_group != b->chans_per_group || !a->use_grouped_width != !b->use_grouped_width)
    return FALSE;

  ps_planner_cost_get_shares (&cost, a, of_a);
  ps_planner_cost_get_shares (&cost, b, of_b);

  return memcmp (of_a, of_b, sizeof of_a) == 0;
}

/* Puts `candidate` first among those of its cost, in place of an entry that stands for it. */
static PsRanked *
promote (GArray *entries, const PsSearchSpace *space, const PsCandidate *candidate)
{
  PsRanked entry = { 0 };
  guint place = 0;

  for (guint i = 0; i < entries->len; i++)
    if (are_equivalent (space, &entry_at (entries, i)->candidate.partition, &candidate->partition))
      {
        entry = *entry_at (entries, i);
        g_array_remove_index (entries, i);
        break;
      }

  while (place < entries->len && entry_at (entries, place)->candidate.cycles < candidate->cycles)
    place++;
  entry.candidate = *candidate;
  g_array_insert_val (entries, place, entry);

  return entry_at (entries, place);
}

GArray *
ps_ranking_new (const PsSearchSpace *space, const PsChoice *choice, guint n_top,
                GCancellable *cancellable, GError **error)
{
  g_autoptr (GArray) entries = g_array_new (FALSE, FALSE, sizeof (PsRanked));
  Ranking ranking = { entries, MIN (n_top, PS_MAX_RANKED) };
  PsWalk walk = { keep_if_cheap, &ranking, G_MAXUINT64, .cancellable = cancellable };

  if (n_top > 0)
    rank_searches (space, choice, &walk);
  if (g_cancellable_set_error_if_cancelled (cancellable, error))
    return NULL;

  const guint n_ranked = entries->len;

  promote (entries, space, &choice->planner)->planners = TRUE;

  /* A pick that ties with the last entry belongs among the cheapest, not beside them. */
  if (n_ranked > 0 && entries->len > n_ranked && !entry_at (entries, n_ranked)->planners)
    g_array_set_size (entries, n_ranked);
  promote (entries, space, &choice->chosen)->chosen = TRUE;

  for (guint i = 0; i < entries->len; i++)
    {
      PsRanked *entry = entry_at (entries, i);
      const PsPlannerCost cost = cost_of (space, &entry->candidate.partition);

      entry->n_equivalent = ps_count_equivalent_partitions (&cost, &entry->candidate.partition);
      if (i > 0 && entry[-1].candidate.cycles == entry->candidate.cycles)
        entry[-1].tied = entry->tied = TRUE;
    }

  return g_steal_pointer (&entries);
}

guint64
ps_candidate_get_term (const PsCandidate *candidate, PsTerm term)
{
  const guint64 terms[] = { candidate->compute, candidate->exchange, candidate->rearrangement };

  return terms[term];
}

static PsWhyNot
conclude (PsWhyNot why_not, PsWhyNotVerdict verdict, guint64 a, guint64 b)
{
  why_not.verdict = verdict;
  why_not.a = a;
  why_not.b = b;

  return why_not;
}

static PsWhyNot
blame_term (PsWhyNot why_not)
{
  guint64 worst_loss = 0;

  for (PsTerm term = 0; term < PS_N_TERMS; term++)
    {
      const guint64 own = ps_candidate_get_term (&why_not.candidate, term);
      const guint64 loss = own - MIN (own, ps_candidate_get_term (&why_not.planner, term));

      if (loss > worst_loss)
        {
          worst_loss = loss;
          why_not.term = term;
        }
    }

  return conclude (why_not, PS_WHY_NOT_COSTLIER, why_not.candidate.cycles - why_not.planner.cycles,
                   worst_loss);
}

PsWhyNot
ps_why_not (const PsSearchSpace *space, const PsChoice *choice, const PsPartition *partition)
{
  PsWhyNot why_not = { .n_dims = space->narrow.params.n_dims, .planner = choice->planner };

  why_not.violation = ps_search_evaluate (space, partition, &why_not.candidate);
  if (why_not.violation.constraint != PS_CONSTRAINT_NONE)
    return conclude (why_not, PS_WHY_NOT_ILLEGAL, 0, 0);

  const guint64 cycles = why_not.candidate.cycles;
  const gboolean wide = partition->use_grouped_width;
  const guint64 grain = ps_dtype_grain (space->dtype);
  const guint64 n_grains = partition->chans_per_group / grain;
  const PsSpan searched = ps_searched_grains (space, wide);

  if (ps_partition_equal (partition, &choice->planner.partition, why_not.n_dims))
    return conclude (why_not, PS_WHY_NOT_CHOSEN, cycles, 0);
  if (cycles > choice->planner.cycles)
    return blame_term (why_not);
  if (wide && !ps_choice_weighs_wide (choice))
    return conclude (why_not, PS_WHY_NOT_WIDE_NOT_SEARCHED, 0, 0);
  if (n_grains < searched.begin || n_grains >= searched.end)
    return conclude (why_not, PS_WHY_NOT_GROUP_NOT_TRIED, partition->chans_per_group,
                     (searched.end - 1) * grain);
  if (!wide && choice->planner.partition.use_grouped_width)
    return conclude (why_not, PS_WHY_NOT_FOUR_THIRDS, choice->planner.cycles, choice->wide_limit);

  return conclude (why_not, PS_WHY_NOT_TIED, cycles, 0);
}

const char *
ps_term_to_string (PsTerm term)
{
  static const char *const names[] = { "compute", "exchange", "rearrangement" };

  return names[term];
}

const char *
ps_why_not_verdict_to_string (PsWhyNotVerdict verdict)
{
  static const char *const names[] = {
    "chosen", "illegal", "costlier", "tied", "four-thirds", "group-not-tried", "wide-not-searched",
  };

  return names[verdict];
}
