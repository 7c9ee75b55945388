/* Runs PopLibs' two searches, breaks ties as its solver mostly does, and applies the 4/3 rule and
 * any pin. */

#include "config.h"

#include "engine/search/ps-search.h"

#include "engine/ps-error.h"
#include "engine/search/ps-walk.h"

#include <glib/gi18n-lib.h>

/* The solver's variables: the channel group, then each PsSplit. */
#define MAX_VARIABLES (1 + PS_MAX_SPLITS)

typedef struct
{
  const PsPlannerCost *cost;
  guint n_variables;
  guint order[MAX_VARIABLES];
  PsSearchResult result;
} Search;

static guint64
get_variable (const PsPartition *partition, guint variable)
{
  return variable == 0 ? partition->chans_per_group
                       : ps_partition_get_split (partition, variable - 1);
}

/* The solver settles the variable with the fewest values first, and tries small values first. */
static void
order_variables (Search *search, const PsSearchSpace *space, gboolean wide)
{
  const PsPlannerCost finest = ps_planner_cost_init (space, wide, ps_dtype_grain (space->dtype));
  guint64 n_values[MAX_VARIABLES] = { ps_span_length (ps_searched_grains (space, wide)) };

  search->n_variables = 1 + finest.n_splits;
  for (guint variable = 1; variable < search->n_variables; variable++)
    {
      guint place = variable;

      n_values[variable] = MIN (space->n_tiles, finest.sizes[variable - 1]);
      for (; place > 0 && n_values[search->order[place - 1]] > n_values[variable]; place--)
        search->order[place] = search->order[place - 1];
      search->order[place] = variable;
    }
}

static gboolean
is_found_first (const Search *search, const PsPartition *a, const PsPartition *b)
{
  for (guint i = 0; i < search->n_variables; i++)
    {
      const guint64 of_a = get_variable (a, search->order[i]);
      const guint64 of_b = get_variable (b, search->order[i]);

      if (of_a != of_b)
        return of_a < of_b;
    }

  return FALSE;
}

static void
keep_cheapest (PsWalk *walk, const PsCandidate *candidate)
{
  Search *search = walk->data;
  PsSearchResult *result = &search->result;

  if (candidate->cycles < walk->limit)
    result->n_optimal = 0;
  if (result->n_optimal == 0
      || is_found_first (search, &candidate->partition, &result->best.partition))
    result->best = *candidate;

  result->n_optimal += ps_count_equivalent_partitions (search->cost, &candidate->partition);
  walk->limit = candidate->cycles;
}

static gboolean
search_view (const PsSearchSpace *space, gboolean wide, PsSearchResult *result,
             GCancellable *cancellable, GError **error)
{
  const PsSpan grains = ps_searched_grains (space, wide);
  Search search = { 0 };
  PsWalk walk = { keep_cheapest, &search, G_MAXUINT64, .cancellable = cancellable };

  order_variables (&search, space, wide);

  /* The widest group is usually the detected one, and its low cost prunes the rest. */
  for (guint64 n_grains = grains.end; n_grains-- > grains.begin;)
    {
      const guint64 group = n_grains * ps_dtype_grain (space->dtype);
      const PsPlannerCost cost = ps_planner_cost_init (space, wide, group);

      if (!ps_planner_cost_is_countable (&cost))
        {
          g_autoptr (PsMessage) reason =
              ps_violation_describe (&(PsViolation){ PS_CONSTRAINT_COUNTABLE, .a = group });

          ps_set_error (error, PS_ERROR_LIMIT, "%p", reason);
          return FALSE;
        }

      search.cost = &cost;
      ps_walk_run (&walk, &cost);
    }

  *result = search.result;

  return !g_cancellable_set_error_if_cancelled (cancellable, error);
}

static gboolean
apply_pin (const PsSearchSpace *space, const PsPartition *pin, PsChoice *choice, GError **error)
{
  const PsViolation violation = ps_search_evaluate (space, pin, &choice->chosen);

  if (violation.constraint == PS_CONSTRAINT_NONE)
    return TRUE;

  g_autoptr (PsMessage) reason = ps_violation_describe (&violation);

  /* Translators: %p is a sentence or two that give the reason. */
  ps_set_error (error, PS_ERROR_NO_PLAN,
                N_ ("The pin is not a legal partition. %p Change the pin, or remove it."), reason);
  return FALSE;
}

static gboolean
overflows_poplibs_estimate (const PsSearchSpace *space, const PsPartition *partition)
{
  const PsPlannerCost cost =
      ps_planner_cost_init (space, partition->use_grouped_width, partition->chans_per_group);
  guint64 shares[PS_MAX_SPLITS];

  ps_planner_cost_get_shares (&cost, partition, shares);

  /* It stores the length less one. */
  return ps_planner_cost_longest_entry (&cost, shares) - 1 > G_MAXUINT16;
}

gboolean
ps_choice_weighs_wide (const PsChoice *choice)
{
  return choice->narrow_is_below_preferred && choice->wide_has_channels && choice->has_tiles;
}

gboolean
ps_search_choose (const PsSearchSpace *space, const PsPartition *pin, PsChoice *choice,
                  GCancellable *cancellable, GError **error)
{
  const guint64 preferred = ps_preferred_group (space->type, space->dtype);

  *choice = (PsChoice){ .pinned = pin != NULL, .preferred_group = preferred };

  if (!search_view (space, FALSE, &choice->narrow, cancellable, error))
    return FALSE;

  if (choice->narrow.n_optimal == 0)
    {
      ps_set_error (
          error, PS_ERROR_NO_PLAN,
          N_ ("No partition is legal: each leaves a tile with more than the %u rows that a "
              "vertex holds. Use more tiles, or a smaller batch or field."),
          (guint) PS_MAX_VERTEX_ROWS);
      return FALSE;
    }

  if (pin != NULL && !apply_pin (space, pin, choice, error))
    return FALSE;

  const PsCandidate *first = &choice->narrow.best;

  choice->narrow_is_below_preferred = first->partition.chans_per_group < preferred;
  choice->wide_has_channels = space->wide.params.output_channels >= preferred;
  choice->has_tiles = space->n_tiles >= preferred / ps_dtype_grain (space->dtype);
  choice->wide_limit = first->cycles + first->cycles / 3;

  if ((ps_choice_weighs_wide (choice) || (pin != NULL && pin->use_grouped_width))
      && !search_view (space, TRUE, &choice->wide, cancellable, error))
    return FALSE;

  const gboolean wide_wins = ps_choice_weighs_wide (choice) && choice->wide.n_optimal > 0
                             && choice->wide.best.cycles < choice->wide_limit;

  choice->planner = wide_wins ? choice->wide.best : *first;
  if (pin == NULL)
    choice->chosen = choice->planner;
  choice->n_optimal = choice->chosen.partition.use_grouped_width ? choice->wide.n_optimal
                                                                 : choice->narrow.n_optimal;
  choice->poplibs_finds_none = overflows_poplibs_estimate (space, &first->partition);

  return TRUE;
}
