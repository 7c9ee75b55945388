/* The search, as a funnel. Strategies split pools again and again, and a floor from shapes alone
 * keeps the best of each depth that the proof accepts. Closed forms estimate those, with their
 * fusions and orientations. The best estimates are simulated, and the best of those polished by
 * simulating other pins and options. It runs once for stock recipes and once for patched ones. */

#include "engine/strategy/ps-estimate.h"
#include "sim/optimise/ps-contest.h"

#include <string.h>

#define MAX_DEPTH 5
#define KEPT_OF_A_DEPTH 14
#define SPLIT_AGAIN 6 /* of those */
#define PROOFS_OF_A_DEPTH 200
#define N_ESTIMATED 28
#define N_WIDENED 5
#define N_REGROUPED 6
#define N_ORIENTED 4
#define N_SIMULATED 7
#define SHORT_STEPS 4
#define N_INHERITED 3
#define N_POLISHED 1
#define N_PINS 4         /* tried for each stage */
#define PLANS_A_ROUND 14 /* allowed for simulating, and for each polish */

typedef struct
{
  guint64 cycles;
  PsDraft draft; /* an estimate replaces any pins that it has */
} Entry;

typedef struct
{
  PsContest *contest;
  PsProposer proposer;
  GHashTable *seen;
  GPtrArray *entries; /* that proposals join */
  PsProblem problem;  /* the layer, with whichever recipe is being judged */
} Search;

static int
compare_entries (gconstpointer first, gconstpointer second)
{
  const Entry *a = *(const Entry *const *) first;
  const Entry *b = *(const Entry *const *) second;

  return (a->cycles > b->cycles) - (a->cycles < b->cycles);
}

static GPtrArray *
entries_new (void)
{
  return g_ptr_array_new_with_free_func (g_free);
}

static void
add_entry (GPtrArray *entries, guint64 cycles, const PsDraft *draft)
{
  Entry *entry = g_new (Entry, 1);

  *entry = (Entry){ cycles, *draft };
  g_ptr_array_add (entries, entry);
}

static gboolean
is_cancelled (const Search *search)
{
  return g_cancellable_is_cancelled (search->contest->cancellable);
}

static void
count_proposal (const Search *search, guint strategies)
{
  ps_contest_count (search->contest, strategies, G_STRUCT_OFFSET (PsTried, n_proposed));
}

static void
add_floor (const PsDraft *draft, gpointer user_data)
{
  Search *search = user_data;

  if (!ps_draft_set_add (search->seen, draft))
    return;

  search->problem.recipe = draft->recipe;
  count_proposal (search, draft->strategies);

  const guint64 floor =
      ps_estimate_floor (&search->problem, search->proposer.phase, search->proposer.may_patch);

  /* Where the gain starts only at a later split, the plain layer costs far more than its floor. */
  if (floor < G_MAXUINT64
      && (draft->strategies == 0 || floor < 2 * search->contest->result->baseline->cycles))
    add_entry (search->entries, floor, draft);
}

/* Whether the plain layer keeps the sums of a half pool in float, as its recipes then must. */
static gboolean
accumulates_in_float (const PsPlan *plan)
{
  const PsProblem *layer = &plan->problem;
  gboolean in_float = layer->options.float_partials;

  for (PsPassId id = 0; id < PS_N_PASSES; id++)
    in_float |= plan->passes[id].requested && plan->passes[id].method != PS_METHOD_POOLING;

  return in_float && layer->type != PS_POOL_MAX && layer->dtype == PS_DTYPE_HALF;
}

static void
split_draft (const Search *search, const PsDraft *draft)
{
  for (PsStrategy strategy = 0; strategy < PS_N_STRATEGIES; strategy++)
    if (ps_strategy_splits (strategy))
      ps_strategy_propose (strategy, &search->proposer, draft);
}

/* The draft, or where the caller cannot use it, the same with its padding apart. */
static gboolean
admit (const Search *search, const PsDraft *draft, PsDraft *admitted)
{
  PsContest *contest = search->contest;

  *admitted = *draft;

  return ps_contest_admits (contest, draft)
         || (contest->options->accepts != NULL
             && ps_draft_pad_apart (contest->layer, draft, admitted)
             && ps_contest_admits (contest, admitted));
}

/* Right recipes of every depth, with their floor. The seeds come first, as if they cost nothing. */
static GPtrArray *
find_structures (Search *search, guint *n_seeds)
{
  GPtrArray *structures = entries_new ();
  GPtrArray *level = search->entries = entries_new ();

  search->proposer.func = add_floor;
  ps_strategy_propose_seeds (&search->proposer,
                             accumulates_in_float (search->contest->result->baseline->plan));

  for (guint depth = 0; level->len > 0 && !is_cancelled (search); depth++)
    {
      guint n_kept = 0;

      search->entries = entries_new ();
      g_ptr_array_sort (level, compare_entries);
      for (guint i = 0; i < MIN (level->len, PROOFS_OF_A_DEPTH) && n_kept < KEPT_OF_A_DEPTH; i++)
        {
          Entry *entry = level->pdata[i];
          PsDraft admitted;
          const gboolean is_admitted = admit (search, &entry->draft, &admitted);

          /* A seed that needs a patch may split into stock steps. */
          if (depth < MAX_DEPTH && n_kept < SPLIT_AGAIN && (is_admitted || depth == 0))
            split_draft (search, &entry->draft);
          if (is_admitted)
            {
              add_entry (structures, depth > 0 ? entry->cycles : 0, &admitted);
              n_kept++;
            }
        }

      *n_seeds += depth == 0 ? n_kept : 0;
      g_ptr_array_unref (level);
      level = search->entries;
    }

  g_ptr_array_unref (level);

  return structures;
}

static void
add_estimate (const PsDraft *draft, gpointer user_data)
{
  Search *search = user_data;
  PsContest *contest = search->contest;
  PsDraft judged = *draft;

  ps_recipe_remove_pins (&judged.recipe);
  if (is_cancelled (search) || !ps_draft_set_add (search->seen, &judged))
    return;

  judged.strategies |= search->proposer.may_patch ? 1U << PS_STRATEGY_RETUNE : 0;
  search->problem.recipe = judged.recipe;
  count_proposal (search, judged.strategies);

  const guint64 cycles =
      ps_estimate_recipe (&search->problem, search->proposer.phase,
                          search->proposer.may_patch ? &contest->retuning : NULL);

  judged.recipe = search->problem.recipe;
  if (cycles < G_MAXUINT64)
    add_entry (search->entries, cycles, &judged);
}

/* A closing regroup frees the last stage to use narrow groups, and can be worth its copy. */
static void
add_regrouped (Search *search, const PsDraft *draft)
{
  const PsContest *contest = search->contest;
  PsDraft regrouped = *draft;

  if (!search->proposer.may_patch || search->proposer.phase == PS_PHASE_BWD
      || draft->recipe.n_steps == PS_MAX_RECIPE_STEPS
      || contest->retuning.min_group[PS_PASS_FWD] <= ps_dtype_grain (contest->layer->dtype))
    return;

  regrouped.recipe.steps[regrouped.recipe.n_steps++] =
      (PsRecipeStep){ PS_OP_REGROUP,
                      .chans_per_group = (guint32) contest->result->plain.output_group };
  add_estimate (&regrouped, search);
}

/* Adds what a strategy makes of the best estimates so far. */
static void
vary_best (const Search *search, PsStrategy strategy, guint n_best)
{
  g_ptr_array_sort (search->entries, compare_entries);
  for (guint i = 0, n = MIN (search->entries->len, n_best); i < n; i++)
    ps_strategy_propose (strategy, &search->proposer,
                         &((const Entry *) search->entries->pdata[i])->draft);
}

/* The structures, fused, widened and turned, by their estimate. */
static GPtrArray *
estimate_structures (Search *search, const GPtrArray *structures)
{
  GPtrArray *estimates = search->entries = entries_new ();
  guint64 best = G_MAXUINT64;

  g_hash_table_remove_all (search->seen);
  search->proposer.func = add_estimate;

  for (guint i = 0; i < MIN (structures->len, N_ESTIMATED); i++)
    {
      const Entry *structure = structures->pdata[i];
      const guint n_before = estimates->len;

      if (structure->cycles >= best)
        break;

      ps_strategy_propose (PS_STRATEGY_FUSE, &search->proposer, &structure->draft);
      if (search->problem.type != PS_POOL_MAX || search->proposer.phase == PS_PHASE_FWD
          || estimates->len == n_before)
        add_estimate (&structure->draft, search);
      for (guint j = n_before; j < estimates->len; j++)
        best = MIN (best, ((const Entry *) estimates->pdata[j])->cycles);
    }

  vary_best (search, PS_STRATEGY_WIDEN, N_WIDENED);

  g_ptr_array_sort (estimates, compare_entries);
  for (guint i = 0, n = MIN (estimates->len, N_REGROUPED); i < n; i++)
    add_regrouped (search, &((const Entry *) estimates->pdata[i])->draft);

  /* Twice, so that two pools can turn. */
  vary_best (search, PS_STRATEGY_ORIENT, N_ORIENTED);
  vary_best (search, PS_STRATEGY_ORIENT, N_ORIENTED / 2);
  g_ptr_array_sort (estimates, compare_entries);

  return estimates;
}

/* A draft as it gets better. */
typedef struct
{
  Search *search;
  guint64 cycles;
  PsDraft draft;
  PsPlan *plan; /* of a patched draft, for its stages */
} Polish;

static void
keep_if_faster (const PsDraft *draft, gpointer user_data)
{
  Polish *polish = user_data;
  PsContest *contest = polish->search->contest;
  guint64 cycles = 0;

  if (ps_contest_is_over (contest) || !ps_contest_admits (contest, draft))
    return;

  g_autoptr (PsTiming) timing = ps_contest_enter (contest, draft, &cycles);

  if (timing == NULL)
    return;

  count_proposal (polish->search, draft->strategies);
  if (cycles >= polish->cycles)
    return;

  polish->cycles = cycles;
  polish->draft = *draft;
  if (polish->plan != NULL)
    {
      ps_plan_unref (polish->plan);
      polish->plan = ps_plan_ref (timing->plan);
    }
}

static void
polish_draft (Search *search, const Entry *entry)
{
  PsContest *contest = search->contest;
  PsProposer proposer = search->proposer;
  Polish polish = { search, entry->cycles, entry->draft };

  proposer.func = keep_if_faster;
  proposer.user_data = &polish;
  ps_contest_allow (contest, PLANS_A_ROUND);
  ps_strategy_propose (PS_STRATEGY_OPTIONS, &proposer, &entry->draft);

  search->problem.recipe = polish.draft.recipe;
  if (proposer.may_patch)
    polish.plan = ps_plan_new (&search->problem, proposer.phase, contest->cancellable, NULL);

  /* In the order in which they run, since a stage's views depend on the pins before it. */
  for (PsPassId id = 0; polish.plan != NULL && id < PS_N_PASSES; id++)
    for (guint stage = 0;
         polish.plan->passes[id].requested && stage < polish.plan->passes[id].n_stages; stage++)
      {
        const PsDraft before = polish.draft;

        ps_contest_allow (contest, N_PINS);
        ps_retuning_propose (&contest->retuning, &proposer, &before, &polish.plan->passes[id],
                             stage, N_PINS);
      }

  g_clear_pointer (&polish.plan, ps_plan_unref);
}

/* The best estimates, and each that is shorter than all before it, by their simulated cycles. */
static GPtrArray *
simulate_estimates (PsContest *contest, const GPtrArray *estimates)
{
  GPtrArray *simulated = entries_new ();
  guint shortest = G_MAXUINT;

  ps_contest_allow (contest, PLANS_A_ROUND);
  for (guint i = 0; i < estimates->len && !g_cancellable_is_cancelled (contest->cancellable); i++)
    {
      const Entry *estimate = estimates->pdata[i];
      const gboolean is_best = simulated->len < N_SIMULATED && !ps_contest_is_over (contest);
      guint64 cycles = 0;

      if ((!is_best && estimate->draft.recipe.n_steps >= MIN (shortest, SHORT_STEPS + 1))
          || !ps_contest_admits (contest, &estimate->draft))
        continue;

      g_autoptr (PsTiming) timing = ps_contest_enter (contest, &estimate->draft, &cycles);

      shortest = MIN (shortest, estimate->draft.recipe.n_steps);
      if (timing != NULL)
        add_entry (simulated, cycles, &estimate->draft);
    }

  g_ptr_array_sort (simulated, compare_entries);

  return simulated;
}

/* Returns the recipes that it simulated. Given the stock round's, this is the patched round, and
 * it starts from the best of those too. */
static GPtrArray *
run_round (PsContest *contest, const GPtrArray *stock)
{
  g_autoptr (GHashTable) seen = ps_draft_set_new ();
  Search search = { contest,
                    { contest->layer, contest->options->phase, stock != NULL,
                      .user_data = &search },
                    seen,
                    .problem = *contest->layer };
  guint n_seeds = 0;
  g_autoptr (GPtrArray) structures = find_structures (&search, &n_seeds);

  for (guint i = 0; stock != NULL && i < MIN (stock->len, N_INHERITED); i++)
    add_entry (structures, 0, &((const Entry *) stock->pdata[i])->draft);
  g_ptr_array_sort (structures, compare_entries);

  g_autoptr (GPtrArray) estimates = estimate_structures (&search, structures);
  GPtrArray *simulated = simulate_estimates (contest, estimates);

  for (guint i = 0; i < MIN (simulated->len, N_POLISHED); i++)
    polish_draft (&search, simulated->pdata[i]);

  /* An option alone is the cheapest change for a user, so it is tried whatever else is faster. */
  for (guint i = 0; stock == NULL && i < n_seeds; i++)
    polish_draft (&search, structures->pdata[i]);

  return simulated;
}

PsOptimisation *
ps_optimise (const PsProblem *problem, const PsOptimiseOptions *options, GCancellable *cancellable,
             GError **error)
{
  g_autoptr (PsOptimisation) result = g_atomic_rc_box_new0 (PsOptimisation);
  g_auto (PsContest) contest = { 0 };
  PsProblem layer = *problem;

  layer.recipe.n_steps = 0;
  memset (layer.pins, 0, sizeof layer.pins);

  result->needs = options->needs;

  result->baseline = ps_timing_new_for_problem (&layer, options->phase, cancellable, error);
  if (result->baseline == NULL)
    return NULL;

  ps_faster_init (&result->plain, result->baseline, result->baseline);
  ps_contest_init (&contest, result, options, cancellable);

  g_autoptr (GPtrArray) stock = run_round (&contest, NULL);

  if (options->needs == PS_NEEDS_PATCH)
    g_ptr_array_unref (run_round (&contest, stock));

  result->candidates = ps_shortlist_new (contest.finishers, result->baseline->cycles,
                                         options->n_top > 0 ? options->n_top : PS_DEFAULT_N_FASTER);
  result->advice = options->wants_advice ? ps_advice_new (result->baseline, cancellable)
                                         : g_array_new (FALSE, FALSE, sizeof (PsAdvice));

  return g_cancellable_set_error_if_cancelled (cancellable, error) ? NULL
                                                                   : g_steal_pointer (&result);
}

PsOptimisation *
ps_optimisation_ref (const PsOptimisation *optimisation)
{
  return g_atomic_rc_box_acquire ((PsOptimisation *) optimisation);
}

static void
optimisation_clear (gpointer data)
{
  PsOptimisation *optimisation = data;

  g_clear_pointer (&optimisation->baseline, ps_timing_unref);
  g_clear_pointer (&optimisation->candidates, g_array_unref);
  g_clear_pointer (&optimisation->advice, g_array_unref);
}

void
ps_optimisation_unref (PsOptimisation *optimisation)
{
  g_atomic_rc_box_release_full (optimisation, optimisation_clear);
}

const PsFaster *
ps_optimisation_get_best (const PsOptimisation *optimisation, PsNeeds needs)
{
  for (guint i = 0; i < optimisation->candidates->len; i++)
    if (g_array_index (optimisation->candidates, PsFaster, i).needs <= needs)
      return &g_array_index (optimisation->candidates, PsFaster, i);

  return NULL;
}

double
ps_optimisation_get_speedup (const PsOptimisation *optimisation, const PsFaster *faster)
{
  return (double) optimisation->baseline->cycles / (double) faster->cycles;
}
