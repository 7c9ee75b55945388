/* A log gives neither target, layout nor options, and each of them moves the plan. So before a
 * logged plan is said to differ from ours, the likely values are tried: a guess is kept if
 * more of the logged plans agree with it. Most guesses fail before any search, because the logged
 * partition does not have its logged cost under them. One compilation has one target, so a target
 * that explains one layer is tried first on the others. */

#include "config.h"

#include "engine/formats/json/ps-problem-json.h"
#include "engine/formats/log/ps-log.h"
#include "engine/plan/ps-plain-space.h"

#include <glib/gi18n-lib.h>

#define MAX_GROUP 64 /* tried, besides all the channels in one group */
#define MAX_IPUS 16

typedef struct
{
  PsProblem problem;
  PsLoggedPlan logged[PS_N_ROLES];
  guint n_agreeing;
  guint hopeless;      /* a bit for each logged plan that no layout can make agree */
  gboolean is_partial; /* some that do not agree lack our plan */
} Guess;

typedef struct
{
  const PsLayer *layer;
  const PsFlags *given;
  GCancellable *cancellable;
  Guess best;
} Search;

/* The log does not say which view a partition is of: it is the one on which it has the logged
 * cost, or failing that one on which it is legal. Returns whether the cost was met. */
static gboolean
infer_view (const PsSearchSpace *space, gboolean tries_wide_first, PsLoggedPlan *logged)
{
  PsPartition pin = logged->partition;

  for (guint i = 0; i < 2; i++)
    {
      PsCandidate candidate;

      pin.use_grouped_width = tries_wide_first ? i == 0 : i == 1;
      if (ps_search_evaluate (space, &pin, &candidate).constraint != PS_CONSTRAINT_NONE)
        continue;

      logged->partition = pin;
      if (candidate.cycles == logged->cycles)
        return TRUE;
    }

  return FALSE;
}

static void
judge (const PsSearchSpace *space, guint n_dims, PsLoggedPlan *logged, GCancellable *cancellable)
{
  PsChoice choice;

  if (!ps_search_choose (space, NULL, &choice, cancellable, NULL))
    return;

  logged->our_cycles = choice.chosen.cycles;
  logged->our_partition = choice.chosen.partition;

  if (!infer_view (space, choice.chosen.partition.use_grouped_width, logged)
      || logged->our_cycles != logged->cycles)
    logged->agreement = PS_AGREEMENT_DIFFERS;
  else if (ps_partition_equal (&logged->partition, &logged->our_partition, n_dims))
    logged->agreement = PS_AGREEMENT_SAME;
  else
    logged->agreement = PS_AGREEMENT_TIE;
}

static gboolean
has_backward_plan (const PsLayer *layer)
{
  for (guint i = 0; i < layer->n_logged; i++)
    if (layer->logged[i].role != PS_ROLE_FWD)
      return TRUE;

  return FALSE;
}

/* Unless it is `thorough`, it only counts the plans that agree. One that follows from a forward
 * plan which differs could agree only by chance, and is not counted. */
static Guess
evaluate (const Search *search, const PsProblem *problem, guint hopeless, gboolean thorough)
{
  const PsLayer *layer = search->layer;
  Guess guess = { *problem, .hopeless = hopeless };

  for (guint i = 0; i < layer->n_logged; i++)
    {
      PsLoggedPlan *logged = &guess.logged[i];
      const PsRole role = layer->logged[i].role;
      const gboolean is_moot = (hopeless >> i & 1) != 0
                               || (i > 0 && guess.logged[0].role == PS_ROLE_FWD
                                   && guess.logged[0].agreement < PS_AGREEMENT_TIE
                                   && ps_plain_space_needs_plan (problem, role));
      PsSearchSpace space;

      *logged = (PsLoggedPlan){ role, layer->logged[i].cycles, layer->logged[i].partition };
      if ((thorough || !is_moot) && ps_plain_space_init (&space, problem, role, search->cancellable)
          && (thorough || ps_plain_space_needs_plan (problem, role)
              || infer_view (&space, FALSE, logged)))
        judge (&space, problem->n_dims, logged, search->cancellable);

      guess.n_agreeing += logged->agreement >= PS_AGREEMENT_TIE;
      guess.is_partial |= logged->agreement == PS_AGREEMENT_UNKNOWN;
    }

  return guess;
}

static gboolean
is_settled (const Search *search, const Guess *guess)
{
  return guess->n_agreeing == search->layer->n_logged
         || g_cancellable_is_cancelled (search->cancellable);
}

/* Whether another layout could make more plans agree. */
static gboolean
has_hope (const Search *search, const Guess *guess)
{
  for (guint i = 0; i < search->layer->n_logged; i++)
    if (guess->logged[i].agreement < PS_AGREEMENT_TIE && (guess->hopeless >> i & 1) == 0)
      return !g_cancellable_is_cancelled (search->cancellable);

  return FALSE;
}

static void
keep_better (Guess *best, const Guess *guess)
{
  if (guess->n_agreeing > best->n_agreeing)
    *best = *guess;
}

static void
try_value (const Search *search, Guess *best, PsKey key, guint64 value)
{
  PsProblem problem = best->problem;

  if (!has_hope (search, best) || ps_flags_has (search->given, key)
      || !ps_problem_set_number (&problem, (PsField){ key, PS_ALL_DIMS }, (double) value, NULL))
    return;

  Guess guess = evaluate (search, &problem, best->hopeless, FALSE);

  keep_better (best, &guess);
}

/* Powers of two are the likeliest, and the larger ones more so. */
static void
try_groups (const Search *search, Guess *best, PsKey key)
{
  static const guint likely[] = { 8, 4, 32, 2, 1, MAX_GROUP };
  guint64 channels = best->problem.channels;

  for (guint i = 0; i < G_N_ELEMENTS (likely); i++)
    if (channels % likely[i] == 0)
      try_value (search, best, key, likely[i]);

  for (guint group = 3; group < MAX_GROUP; group++)
    if (channels % group == 0 && (group & (group - 1)) != 0)
      try_value (search, best, key, group);

  if (channels > MAX_GROUP)
    try_value (search, best, key, channels);
}

static Guess
guess_layout (const Search *search, const PsProblem *problem)
{
  const PsLoggedPlan *logged = search->layer->logged;
  guint hopeless = 0;

  for (guint i = 0; i < search->layer->n_logged; i++)
    if (!ps_plain_space_may_cost (problem, logged[i].role, logged[i].partition, logged[i].cycles))
      hopeless |= 1U << i;

  Guess best = evaluate (search, problem, hopeless, FALSE);

  try_groups (search, &best, PS_KEY_FWD_CHANS_PER_GROUP);

  /* The gradient of a maximum is laid out as the forward output, which placement decides. */
  if (has_backward_plan (search->layer) && problem->type == PS_POOL_MAX)
    try_value (search, &best, PS_KEY_INTROSPECTIVE_MAPPING, FALSE);
  else if (has_backward_plan (search->layer))
    try_groups (search, &best, PS_KEY_BWD_CHANS_PER_GROUP);

  return best;
}

static Guess
guess_on_target (const Search *search, const PsTarget *target)
{
  PsProblem problem = search->layer->problem;

  problem.target = *target;

  Guess best = guess_layout (search, &problem);

  problem.options.float_partials = TRUE;
  if (!is_settled (search, &best) && !ps_flags_has (search->given, PS_KEY_FLOAT_PARTIALS)
      && ps_problem_run_dtype (&problem) != problem.dtype)
    {
      Guess guess = guess_layout (search, &problem);

      keep_better (&best, &guess);
    }

  return best;
}

static guint
count_logged_tiles (const PsLayer *layer)
{
  guint64 n_tiles = 1;

  for (guint i = 0; i < layer->n_logged; i++)
    n_tiles = MAX (n_tiles,
                   ps_partition_count_tiles (&layer->logged[i].partition, layer->problem.n_dims));

  return (guint) n_tiles;
}

static gboolean
same_target (const PsTarget *a, const PsTarget *b)
{
  return a->arch == b->arch && a->n_ipus == b->n_ipus && a->tiles_per_ipu == b->tiles_per_ipu;
}

static void
offer_target (GArray *targets, PsTarget target, PsArch arch, guint n_ipus, guint tiles_per_ipu)
{
  target.arch = arch;
  target.n_ipus = n_ipus;
  target.tiles_per_ipu = tiles_per_ipu;

  for (guint i = 0; i < targets->len; i++)
    if (same_target (&g_array_index (targets, PsTarget, i), &target))
      return;

  g_array_append_val (targets, target);
}

/* Whole IPUs, as few as hold the logged partitions; then the part of one that tests run on. */
static GArray *
list_targets (const PsLayer *layer, const PsTarget *first)
{
  static const PsArch archs[] = { PS_ARCH_IPU2, PS_ARCH_IPU1 };
  GArray *targets = g_array_new (FALSE, FALSE, sizeof (PsTarget));
  guint needed = count_logged_tiles (layer);
  guint whole = ps_arch_get_info (PS_ARCH_IPU2)->n_tiles;

  if (ps_target_count_tiles (first) >= needed)
    g_array_append_val (targets, *first);

  for (guint i = 0; i < G_N_ELEMENTS (archs); i++)
    {
      guint n_tiles = ps_arch_get_info (archs[i])->n_tiles;
      guint n_ipus = 1;

      while (n_ipus * n_tiles < needed)
        n_ipus *= 2;
      if (n_ipus <= MAX_IPUS)
        offer_target (targets, *first, archs[i], n_ipus, n_tiles);
    }

  if (needed <= whole)
    {
      guint round = needed > 1 ? 1U << g_bit_storage (needed - 1) : 1;

      offer_target (targets, *first, PS_ARCH_IPU2, 1, MIN (round, whole));
      offer_target (targets, *first, PS_ARCH_IPU2, 1, needed);
      offer_target (targets, *first, PS_ARCH_IPU2, 1, MIN (MAX (2 * round, 16), whole));
    }
  else
    {
      offer_target (targets, *first, PS_ARCH_IPU2, (guint) ps_ceil_div (needed, whole), whole);
    }

  return targets;
}

static gboolean
is_target_given (const PsFlags *given)
{
  return ps_flags_has (given, PS_KEY_ARCH) || ps_flags_has (given, PS_KEY_N_IPUS)
         || ps_flags_has (given, PS_KEY_TILES_PER_IPU);
}

static Guess
guess_layer (const Search *search, const PsTarget *first)
{
  if (is_target_given (search->given))
    return guess_on_target (search, &search->layer->problem.target);

  g_autoptr (GArray) targets = list_targets (search->layer, first);
  Guess best = guess_on_target (search, &g_array_index (targets, PsTarget, 0));

  for (guint i = 1; i < targets->len && !is_settled (search, &best); i++)
    {
      Guess guess = guess_on_target (search, &g_array_index (targets, PsTarget, i));

      keep_better (&best, &guess);
    }

  return best;
}

/* Layers with the same parameters and plans need only one search. */
static char *
describe_evidence (const PsLayer *layer)
{
  GString *text = g_string_new (NULL);

  for (PsKey key = PS_KEY_NAME + 1; key < PS_KEY_MODEL; key++)
    {
      g_autofree char *value = ps_problem_get_text (&layer->problem, (PsField){ key, PS_ALL_DIMS });

      g_string_append_printf (text, "%s ", value);
    }

  for (guint i = 0; i < layer->n_logged; i++)
    {
      g_autoptr (JsonNode) node =
          ps_partition_to_json (&layer->logged[i].partition, layer->problem.n_dims);
      g_autofree char *partition = json_to_string (node, FALSE);

      g_string_append_printf (text, "%d %" G_GUINT64_FORMAT " %s", layer->logged[i].role,
                              layer->logged[i].cycles, partition);
    }

  return g_string_free (text, FALSE);
}

static void
append_setting (GString *settings, const PsProblem *problem, PsKey key)
{
  g_autofree char *value = ps_problem_get_text (problem, (PsField){ key, PS_ALL_DIMS });

  g_string_append_printf (settings, "%s%s %s", settings->len > 0 ? ", " : "",
                          ps_key_get_info (key).name, value);
}

static void
adopt (PsLayer *layer, const Guess *guess, const PsFlags *given)
{
  PsProblem problem = guess->problem;
  g_autoptr (GString) assumed = g_string_new (NULL);

  if (layer->problem.options.scaled_gradient && !ps_flags_has (given, PS_KEY_SCALED_GRADIENT))
    ps_layer_add_note (layer, N_ ("The backward pass has two plans, so useScaledGradient was on."));
  if (layer->problem.options.optimize_for_speed && !ps_flags_has (given, PS_KEY_OPTIMIZE_FOR_SPEED))
    ps_layer_add_note (layer, N_ ("PopLibs weighed a convolution, so optimizeForSpeed was on."));

  for (PsKey key = PS_KEY_INTROSPECTIVE_MAPPING; key <= PS_KEY_TILES_PER_IPU; key++)
    if (ps_problem_get_number (&problem, (PsField){ key })
        != ps_problem_get_number (&layer->problem, (PsField){ key }))
      append_setting (assumed, &problem, key);

  if (assumed->len > 0)
    ps_layer_add_note (layer,
                       guess->n_agreeing > 0
                           ? N_ ("Assumed, because the logged plans then agree with ours: %s.")
                           : N_ ("Assumed, to fit the plans in this log: %s."),
                       assumed->str);
  if (guess->n_agreeing < layer->n_logged)
    ps_layer_add_note (
        layer, N_ ("No target, layout or options that were tried explain every logged plan. "
                   "In a real graph, the layer before decides the layout."));

  ps_problem_set_name (&problem, layer->problem.name);
  ps_layer_set_problem (layer, &problem);
  for (guint i = 0; i < layer->n_logged; i++)
    layer->logged[i] = guess->logged[i];
}

/* Moves the layers that were settled before `target` was found onto it, if it does as well. */
static void
prefer_target (GHashTable *searches, const PsTarget *target)
{
  GHashTableIter iter;
  gpointer value = NULL;

  g_hash_table_iter_init (&iter, searches);
  while (g_hash_table_iter_next (&iter, NULL, &value))
    {
      Search *search = value;

      if (same_target (&search->best.problem.target, target)
          || ps_target_count_tiles (target) < count_logged_tiles (search->layer))
        continue;

      Guess guess = guess_on_target (search, target);

      if (guess.n_agreeing >= search->best.n_agreeing)
        search->best = guess;
    }
}

static void
complete_best (gpointer evidence, gpointer data, gpointer unused)
{
  Search *search = data;

  if (search->best.is_partial && !g_cancellable_is_cancelled (search->cancellable))
    search->best = evaluate (search, &search->best.problem, 0, TRUE);
}

gboolean
ps_log_infer (PsLayers *layers, const PsFlags *given, GCancellable *cancellable, GError **error)
{
  g_autoptr (GHashTable) searches = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
  g_autofree Search **by_layer = g_new0 (Search *, layers->layers->len);
  const PsTarget *target = NULL;

  for (guint i = 0; i < layers->layers->len; i++)
    {
      const PsLayer *layer = ps_layers_get (layers, i);
      g_autofree char *evidence = layer->unsupported == NULL ? describe_evidence (layer) : NULL;

      if (evidence == NULL)
        continue;

      by_layer[i] = g_hash_table_lookup (searches, evidence);
      if (by_layer[i] != NULL)
        continue;

      Search *search = by_layer[i] = g_new (Search, 1);

      *search = (Search){ layer, given, cancellable };
      search->best = guess_layer (search, target != NULL ? target : &layer->problem.target);
      if (search->best.n_agreeing > 0)
        target = &search->best.problem.target;
      g_hash_table_insert (searches, g_steal_pointer (&evidence), search);
    }

  if (target != NULL)
    prefer_target (searches, target);
  g_hash_table_foreach (searches, complete_best, NULL);
  if (g_cancellable_set_error_if_cancelled (cancellable, error))
    return FALSE;

  for (guint i = 0; i < layers->layers->len; i++)
    if (by_layer[i] != NULL)
      adopt (ps_layers_get (layers, i), &by_layer[i]->best, given);

  if (layers->layers->len > 0)
    ps_layers_add_note (layers,
                        N_ ("A log records no target, layout or options. The defaults are assumed, "
                            "except where a flag or a note on a layer says otherwise."));

  return TRUE;
}
