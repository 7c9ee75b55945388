/* Walks two problems key by key, and two plans record by record. */

#include "sim/analysis/ps-compare.h"

#include "engine/formats/json/ps-problem-json.h"
#include "engine/recipe/ps-recipe-text.h"

#include <math.h>

static void
key_change_clear (gpointer data)
{
  PsKeyChange *change = data;

  g_free (change->key);
  g_free (change->before);
  g_free (change->after);
}

/* Takes the strings. */
static void
compare_texts (GArray *keys, PsKeyChange change)
{
  if (g_str_equal (change.before, change.after))
    key_change_clear (&change);
  else
    g_array_append_val (keys, change);
}

/* As `pin` has it in JSON. */
static char *
pin_text (const PsProblem *problem, PsRole role)
{
  if (!problem->pins[role].is_set)
    return g_strdup ("null");

  g_autoptr (JsonNode) pin = ps_pin_to_json (&problem->pins[role].partition, problem->n_dims);

  return json_to_string (pin, FALSE);
}

static char *
recipe_text (const PsProblem *problem)
{
  return problem->recipe.n_steps > 0 ? ps_recipe_to_text (&problem->recipe, "; ")
                                     : g_strdup ("null");
}

GArray *
ps_key_changes_new (const PsProblem *before, const PsProblem *after)
{
  GArray *keys = g_array_new (FALSE, FALSE, sizeof (PsKeyChange));

  g_array_set_clear_func (keys, key_change_clear);
  for (PsKey key = 0; key < PS_N_KEYS; key++)
    {
      const PsField field = { key, PS_ALL_DIMS };

      if (key != PS_KEY_NAME)
        compare_texts (keys, (PsKeyChange){ ps_field_to_string (field),
                                            ps_problem_get_text (before, field),
                                            ps_problem_get_text (after, field) });
    }

  for (PsRole role = 0; role < PS_N_ROLES; role++)
    compare_texts (keys, (PsKeyChange){ g_strconcat ("pin.", ps_role_to_string (role), NULL),
                                        pin_text (before, role), pin_text (after, role) });
  compare_texts (keys,
                 (PsKeyChange){ g_strdup ("recipe"), recipe_text (before), recipe_text (after) });

  return keys;
}

static void
add_change (GArray *changes, PsChangeKind kind, PsChangeSide before, PsChangeSide after)
{
  const PsPlanChange change = { kind, PS_NONE, before, after };

  g_array_append_val (changes, change);
}

static const PsCondition *
find_condition (const PsDecision *decision, const PsCondition *like)
{
  for (guint i = 0; decision != NULL && i < decision->n_conditions; i++)
    if (decision->conditions[i].id == like->id && decision->conditions[i].dim == like->dim)
      return &decision->conditions[i];

  return NULL;
}

static gboolean
applies (const PsDecision *decision)
{
  return decision != NULL && decision->applied;
}

static const PsCondition *
find_stopper (const PsDecision *decision)
{
  if (decision == NULL || decision->applied)
    return NULL;

  for (guint i = 0; i < decision->n_conditions; i++)
    if (!decision->conditions[i].holds)
      return &decision->conditions[i];

  return NULL;
}

static void
compare_decision (GArray *changes, PsChangeSide before, PsChangeSide after)
{
  if (applies (before.decision) != applies (after.decision))
    {
      before.condition = find_stopper (before.decision);
      after.condition = find_stopper (after.decision);
      add_change (changes, PS_CHANGE_RULE, before, after);
      return;
    }

  for (guint i = 0; after.decision != NULL && i < after.decision->n_conditions; i++)
    {
      after.condition = &after.decision->conditions[i];
      before.condition = find_condition (before.decision, after.condition);
      if (before.condition != NULL && before.condition->holds != after.condition->holds)
        add_change (changes, PS_CHANGE_CONDITION, before, after);
    }
}

static const PsDecisions *
get_decisions (PsChangeSide side)
{
  return side.stage != NULL ? &side.stage->decisions : &side.route->decisions;
}

static void
compare_decisions (GArray *changes, PsChangeSide before, PsChangeSide after)
{
  for (PsRule rule = 0; rule < PS_N_RULES; rule++)
    {
      before.decision = ps_decisions_find (get_decisions (before), rule);
      after.decision = ps_decisions_find (get_decisions (after), rule);
      compare_decision (changes, before, after);
    }
}

static void
compare_stages (GArray *changes, PsChangeSide before, PsChangeSide after)
{
  const guint n_dims = after.stage->view.params.n_dims;

  compare_decisions (changes, before, after);

  if (before.stage->view.params.n_dims != n_dims
      || !ps_partition_equal (&before.stage->choice.chosen.partition,
                              &after.stage->choice.chosen.partition, n_dims))
    add_change (changes, PS_CHANGE_PARTITION, before, after);
}

static void
compare_routes (GArray *changes, PsChangeSide before, PsChangeSide after)
{
  const gboolean same_method = before.route->method == after.route->method;

  if (!same_method)
    add_change (changes, PS_CHANGE_METHOD, before, after);
  compare_decisions (changes, before, after);

  for (PsRole role = 0; role < PS_N_ROLES && same_method; role++)
    {
      before.stage = ps_pass_find_stage (before.pass, before.route->recipe_step, role);
      after.stage = ps_pass_find_stage (after.pass, after.route->recipe_step, role);

      if (before.stage != NULL && after.stage != NULL)
        compare_stages (changes, before, after);
      else if (before.stage != NULL || after.stage != NULL)
        add_change (changes, PS_CHANGE_STAGE, before, after);
    }
}

/* The first pool of one with the first of the other, and so on. */
static void
compare_passes (GArray *changes, PsChangeSide before, PsChangeSide after)
{
  if (before.pass->n_routes != after.pass->n_routes)
    {
      add_change (changes, PS_CHANGE_POOLS, before, after);
      return;
    }

  for (guint r = 0; r < after.pass->n_routes; r++)
    {
      before.route = &before.pass->routes[r];
      after.route = &after.pass->routes[r];
      compare_routes (changes, before, after);
    }
}

static void
number_steps (GArray *changes)
{
  for (guint i = 0; i < changes->len; i++)
    {
      PsPlanChange *change = &g_array_index (changes, PsPlanChange, i);

      if (change->after.route != NULL)
        change->step = change->after.route->recipe_step;
    }
}

PsComparison *
ps_comparison_new (const PsTiming *before, const PsTiming *after)
{
  PsComparison *comparison = g_new0 (PsComparison, 1);

  comparison->before = ps_timing_ref (before);
  comparison->after = ps_timing_ref (after);
  comparison->keys = ps_key_changes_new (&before->plan->problem, &after->plan->problem);
  comparison->changes = g_array_new (FALSE, FALSE, sizeof (PsPlanChange));

  for (PsPassId id = 0; id < PS_N_PASSES; id++)
    {
      const PsChangeSide old_side = { .pass = &before->plan->passes[id] };
      const PsChangeSide new_side = { .pass = &after->plan->passes[id] };

      comparison->has_pass[id] = old_side.pass->requested && new_side.pass->requested;
      if (!comparison->has_pass[id])
        continue;

      compare_passes (comparison->changes, old_side, new_side);
      for (PsQuantity quantity = 0; quantity < PS_N_QUANTITIES; quantity++)
        comparison->figures[id][quantity] =
            (PsFigureChange){ ps_timing_get_quantity (before, id, quantity),
                              ps_timing_get_quantity (after, id, quantity) };
      comparison->cycles.before += before->passes[id].cycles;
      comparison->cycles.after += after->passes[id].cycles;
    }

  if (after->plan->problem.recipe.n_steps > 0)
    number_steps (comparison->changes);

  return comparison;
}

void
ps_comparison_free (PsComparison *comparison)
{
  g_array_unref (comparison->keys);
  g_array_unref (comparison->changes);
  ps_timing_unref ((PsTiming *) comparison->before);
  ps_timing_unref ((PsTiming *) comparison->after);
  g_free (comparison);
}

void
ps_comparison_keep_pass (PsComparison *comparison, PsPassId pass)
{
  for (guint i = comparison->changes->len; i-- > 0;)
    {
      const PsPlanChange *change = &g_array_index (comparison->changes, PsPlanChange, i);

      if ((change->after.pass != NULL ? change->after.pass : change->before.pass)->id != pass)
        g_array_remove_index (comparison->changes, i);
    }
  comparison->has_pass[pass == PS_PASS_FWD ? PS_PASS_BWD : PS_PASS_FWD] = FALSE;
  comparison->cycles = comparison->figures[pass][PS_QUANTITY_SIMULATED_CYCLES];
}

void
ps_comparison_keep_step (PsComparison *comparison, guint step)
{
  for (guint i = comparison->changes->len; i-- > 0;)
    {
      const guint32 own = g_array_index (comparison->changes, PsPlanChange, i).step;

      if (own != PS_NONE && own != step)
        g_array_remove_index (comparison->changes, i);
    }
}

const PsPlanChange *
ps_comparison_get_main_change (const PsComparison *comparison)
{
  const PsPlanChange *best = NULL;

  for (guint i = 0; i < comparison->changes->len; i++)
    {
      const PsPlanChange *change = &g_array_index (comparison->changes, PsPlanChange, i);

      if (change->kind != PS_CHANGE_CONDITION && (best == NULL || change->kind < best->kind))
        best = change;
    }

  return best;
}

double
ps_figure_change_percent (PsFigureChange change)
{
  if (change.before == change.after)
    return 0;
  if (change.before == 0)
    return INFINITY;

  return 100 * ((double) change.after - (double) change.before) / (double) change.before;
}

static guint64
sum_slowest_vertices (const PsPass *pass)
{
  guint64 cycles = 0;

  for (guint s = 0; s < pass->n_stages; s++)
    cycles += pass->stages[s].max_vertex_cycles;

  return cycles;
}

guint64
ps_timing_get_quantity (const PsTiming *timing, PsPassId pass, PsQuantity quantity)
{
  const PsPassTiming *total = &timing->passes[pass];
  const guint64 values[PS_N_QUANTITIES] = {
    [PS_QUANTITY_SIMULATED_CYCLES] = total->cycles,
    [PS_QUANTITY_PLANNER_CYCLES] = ps_pass_planner_cycles (&timing->plan->passes[pass]),
    [PS_QUANTITY_MAX_VERTEX_CYCLES] = sum_slowest_vertices (&timing->plan->passes[pass]),
    [PS_QUANTITY_LOWER_BOUND] = total->lower_bound,
    [PS_QUANTITY_TILES_USED] = total->n_tiles_used,
    [PS_QUANTITY_EXCHANGED_BYTES] = total->exchanged_bytes,
    [PS_QUANTITY_FULLEST_TILE_BYTES] = total->memory.fullest_bytes,
  };

  return values[quantity];
}

gboolean
ps_quantity_get_figure_kind (PsQuantity quantity, PsFigureKind *kind)
{
  *kind = quantity == PS_QUANTITY_PLANNER_CYCLES      ? PS_FIGURE_PLANNER
          : quantity == PS_QUANTITY_MAX_VERTEX_CYCLES ? PS_FIGURE_VERTEX
                                                      : PS_FIGURE_MODELLED;

  return quantity <= PS_QUANTITY_LOWER_BOUND;
}

const char *
ps_quantity_to_string (PsQuantity quantity)
{
  static const char *const names[PS_N_QUANTITIES] = {
    "simulatedCycles", "plannerCycles",  "maxVertexCycles",  "lowerBound",
    "tilesUsed",       "exchangedBytes", "fullestTileBytes",
  };

  return names[quantity];
}

const char *
ps_change_kind_to_string (PsChangeKind kind)
{
  static const char *const names[] = {
    "pools", "method", "stage", "rule", "partition", "condition"
  };

  return names[kind];
}
