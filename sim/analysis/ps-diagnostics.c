/* Reads a timing, its plan's records and a run's verdicts. It repeats none of their logic: each
 * finder looks at one thing that they recorded. */

#include "sim/analysis/ps-diagnostics.h"

#include "engine/formats/layers/ps-feeders.h"
#include "engine/recipe/ps-proof.h"
#include "engine/schedule/ps-pool.h"

#define MAX_BATCH_FACTOR 8 /* that is advised, to give idle tiles work */

static const struct
{
  const char *code;
  PsSeverity severity;
} kinds[PS_N_DIAGNOSTIC_IDS] = {
  [PS_DIAGNOSTIC_WRONG_RECIPE] = { "wrong-recipe", PS_SEVERITY_ERROR },
  [PS_DIAGNOSTIC_DEFECT_FLATTEN] = { "poplibs-defect", PS_SEVERITY_ERROR },
  [PS_DIAGNOSTIC_DEFECT_OVERFLOW] = { "poplibs-defect", PS_SEVERITY_ERROR },
  [PS_DIAGNOSTIC_DEFECT_NO_PLAN] = { "poplibs-defect", PS_SEVERITY_ERROR },
  [PS_DIAGNOSTIC_OUT_OF_MEMORY] = { "out-of-memory", PS_SEVERITY_ERROR },
  [PS_DIAGNOSTIC_EMPTY_WINDOW] = { "empty-window", PS_SEVERITY_WARNING },
  [PS_DIAGNOSTIC_HALF_LOSS] = { "half-accumulation", PS_SEVERITY_WARNING },
  [PS_DIAGNOSTIC_HALF_SATURATION] = { "half-accumulation", PS_SEVERITY_WARNING },
  [PS_DIAGNOSTIC_TIED_MAXIMA] = { "tied-maxima", PS_SEVERITY_WARNING },
  [PS_DIAGNOSTIC_CHAINED_LAYERS] = { "chained-maxima", PS_SEVERITY_WARNING },
  [PS_DIAGNOSTIC_CHAINED_STEPS] = { "chained-maxima", PS_SEVERITY_WARNING },
  [PS_DIAGNOSTIC_DROPPED_WINDOW] = { "dropped-window", PS_SEVERITY_WARNING },
  [PS_DIAGNOSTIC_BEYOND_DILATION] = { "beyond-poplibs", PS_SEVERITY_WARNING },
  [PS_DIAGNOSTIC_BEYOND_INCLUDE_PAD] = { "beyond-poplibs", PS_SEVERITY_WARNING },
  [PS_DIAGNOSTIC_BEYOND_INDICES] = { "beyond-poplibs", PS_SEVERITY_WARNING },
  [PS_DIAGNOSTIC_BEYOND_STEP] = { "beyond-poplibs", PS_SEVERITY_WARNING },
  [PS_DIAGNOSTIC_PIN_BESIDE_RECIPE] = { "unused-pin", PS_SEVERITY_WARNING },
  [PS_DIAGNOSTIC_UNUSED_PIN] = { "unused-pin", PS_SEVERITY_WARNING },
  [PS_DIAGNOSTIC_NARROW_GROUPS] = { "narrow-groups", PS_SEVERITY_INFO },
  [PS_DIAGNOSTIC_CHANNEL_PADDING] = { "channel-padding", PS_SEVERITY_INFO },
  [PS_DIAGNOSTIC_LOW_UTILISATION] = { "low-utilisation", PS_SEVERITY_INFO },
};

typedef struct
{
  const PsTiming *timing;
  const PsPlan *plan;
  GArray *found;
  PsPassId pass; /* what the finders are looking at */
  PsRole role;
  guint32 step; /* of the recipe, or PS_NONE for the layer */
} Finder;

/* The result is valid until the next one is added. */
static PsDiagnostic *
add (Finder *finder, PsDiagnosticId id, guint64 a, guint64 b)
{
  const PsDiagnostic diagnostic = {
    .id = id,
    .pass = finder->pass,
    .role = finder->role,
    .recipe_step = finder->plan->problem.recipe.n_steps > 0 ? finder->step : PS_NONE,
    .n_dims = finder->plan->recipe.values[finder->step != PS_NONE ? finder->step : 0].shape.n_dims,
    .dim = PS_DIM_NONE,
    .tile = PS_NONE,
    .a = a,
    .b = b,
  };

  g_array_append_val (finder->found, diagnostic);

  return &g_array_index (finder->found, PsDiagnostic, finder->found->len - 1);
}

/* A recipe says for itself how it does without these. */
static void
find_beyond_pool_params (Finder *finder)
{
  const PsProblem *problem = &finder->plan->problem;
  gboolean is_padded = FALSE;

  for (guint d = 0; d < problem->n_dims; d++)
    if (problem->axes[d].dilation > 1)
      {
        add (finder, PS_DIAGNOSTIC_BEYOND_DILATION, problem->axes[d].dilation, 0)->dim = (gint) d;
        break;
      }

  for (guint d = 0; d < problem->n_dims; d++)
    is_padded |= problem->axes[d].pad_lower > 0 || problem->axes[d].pad_upper > 0;
  if (problem->type == PS_POOL_AVG && problem->count_include_pad && is_padded)
    add (finder, PS_DIAGNOSTIC_BEYOND_INCLUDE_PAD, 0, 0);
}

static void
find_in_recipe (Finder *finder)
{
  const PsPlan *plan = finder->plan;

  for (finder->step = 0; finder->step < plan->recipe.n_steps; finder->step++)
    {
      const PsRecipeStep *step = &plan->recipe.steps[finder->step];
      PsPool pool;

      if (step->op != PS_OP_POOL)
        continue;

      ps_pool_init (&pool, &plan->problem, &plan->recipe, finder->step);

      const PsPatches patches = ps_recipe_step_get_patches (step);
      const guint64 n_empty = ps_count_empty_windows (&pool.params);

      if (patches != 0)
        add (finder, PS_DIAGNOSTIC_BEYOND_STEP, patches, 0);
      if (n_empty > 0 && plan->n_empty_windows == 0)
        add (finder, PS_DIAGNOSTIC_EMPTY_WINDOW, n_empty,
             ps_shape_count_positions (&pool.output_shape));
    }

  finder->step = PS_NONE;
  for (PsRole role = 0; role < PS_N_ROLES; role++)
    if (plan->problem.pins[role].is_set)
      add (finder, PS_DIAGNOSTIC_PIN_BESIDE_RECIPE, 0, 0)->role = role;

  /* A scaled gradient is shared among the copies of a maximum, so they add up to it. */
  if (plan->passes[PS_PASS_BWD].requested && !plan->problem.options.scaled_gradient
      && ps_proof_has_repeated_paths (&plan->problem))
    add (finder, PS_DIAGNOSTIC_CHAINED_STEPS, 0, 0)->pass = PS_PASS_BWD;
}

static void
find_in_problem (Finder *finder)
{
  const PsPlan *plan = finder->plan;

  if (plan->n_empty_windows > 0)
    add (finder, PS_DIAGNOSTIC_EMPTY_WINDOW, plan->n_empty_windows,
         ps_shape_count_positions (&plan->output_shape));

  for (guint d = 0; d < plan->problem.n_dims; d++)
    if (ps_problem_drops_window (&plan->problem, d))
      add (finder, PS_DIAGNOSTIC_DROPPED_WINDOW, plan->output_shape.field[d], 0)->dim = (gint) d;

  if (plan->problem.recipe.n_steps > 0)
    find_in_recipe (finder);
  else
    find_beyond_pool_params (finder);

  if (plan->problem.type == PS_POOL_MAX && plan->problem.wants_indices)
    add (finder, PS_DIAGNOSTIC_BEYOND_INDICES, 0, 0);
}

/* Groups of whole vectors are exchanged at full speed, and a wider one gains little. */
static void
find_narrow_groups (Finder *finder)
{
  PsProblem widest = finder->plan->problem;

  for (PsPassId id = 0; id < PS_N_PASSES; id++)
    {
      const guint64 group = ps_problem_chans_per_group (&widest, id);

      widest.chans_per_group[id] = PS_GROUP_WIDEST;
      if (finder->plan->program.passes[id].steps.count > 0
          && group % ps_dtype_grain (widest.dtype) != 0
          && group < ps_problem_chans_per_group (&widest, id))
        {
          add (finder, PS_DIAGNOSTIC_NARROW_GROUPS, group, ps_problem_chans_per_group (&widest, id))
              ->pass = id;
          return;
        }
    }
}

static void
find_unsafe_flatten (Finder *finder, const PsStage *stage)
{
  const PsDecision *flatten = ps_decisions_find (&stage->decisions, PS_RULE_FLATTEN);

  for (guint i = 0; flatten != NULL && i < flatten->n_conditions; i++)
    {
      const PsCondition *condition = &flatten->conditions[i];

      if (condition->id == PS_CONDITION_SAFE_TO_FLATTEN && !condition->holds)
        {
          add (finder, PS_DIAGNOSTIC_DEFECT_FLATTEN, (guint64) condition->a, 0)->dim =
              condition->dim;
          return;
        }
    }
}

static void
find_overflow (Finder *finder, const PsStage *stage)
{
  const PsProgram *program = &finder->plan->program;
  const PsRange vertices = program->steps[stage->compute_step].vertices;
  guint64 largest = G_MAXUINT16;
  guint32 tile = PS_NONE;

  for (guint32 v = vertices.first; v < vertices.first + vertices.count; v++)
    {
      const guint64 field = ps_vertex_state_largest_field (program->vertices[v].state);

      if (field > largest)
        {
          largest = field;
          tile = program->vertices[v].tile;
        }
    }

  if (tile != PS_NONE)
    add (finder, PS_DIAGNOSTIC_DEFECT_OVERFLOW, largest, G_MAXUINT16)->tile = tile;
}

/* Fused stages count as pinned, but there may be no pin to remove. */
static gboolean
has_pin (const Finder *finder, const PsStage *stage)
{
  return finder->plan->recipe.steps[stage->recipe_step].pool.pins[stage->role].chans_per_group != 0;
}

static void
find_in_stage (Finder *finder, const PsStage *stage)
{
  const PsDecision *padding = ps_decisions_find (&stage->decisions, PS_RULE_PAD_CHANNELS);

  finder->role = stage->role;
  finder->step = stage->recipe_step;
  find_unsafe_flatten (finder, stage);
  find_overflow (finder, stage);

  if (stage->choice.poplibs_finds_none)
    add (finder, PS_DIAGNOSTIC_DEFECT_NO_PLAN, 0, 0);

  if (padding != NULL && padding->applied)
    add (finder, PS_DIAGNOSTIC_CHANNEL_PADDING, stage->view.params.input_channels,
         stage->choice.chosen.partition.chans_per_group)
        ->pinned = has_pin (finder, stage);
}

static void
find_unused_pins (Finder *finder, const PsPass *pass, const PsRoute *route)
{
  const PsPoolStep *pool = &finder->plan->recipe.steps[route->recipe_step].pool;

  finder->step = route->recipe_step;
  for (PsRole role = 0; role < PS_N_ROLES; role++)
    if (pool->pins[role].chans_per_group != 0 && ps_role_get_pass (role) == pass->id
        && ps_pass_find_stage (pass, route->recipe_step, role) == NULL)
      add (finder, PS_DIAGNOSTIC_UNUSED_PIN, 0, 0)->role = role;
}

/* One note for a pass: those on its other pools would repeat the same advice. */
static void
find_idle_tiles (Finder *finder, const PsPass *pass)
{
  guint n_used = finder->timing->n_tiles;

  for (guint r = 0; r < pass->n_routes; r++)
    if (finder->timing->steps[pass->routes[r].main_step].n_busy_tiles < n_used)
      {
        n_used = finder->timing->steps[pass->routes[r].main_step].n_busy_tiles;
        finder->step = pass->routes[r].recipe_step;
      }

  if (2 * n_used >= finder->timing->n_tiles)
    return;

  const PsStage *stage =
      ps_pass_find_stage (pass, finder->step, pass->id == PS_PASS_FWD ? PS_ROLE_FWD : PS_ROLE_BWD);

  add (finder, PS_DIAGNOSTIC_LOW_UTILISATION, n_used, finder->timing->n_tiles)->pinned =
      stage != NULL && has_pin (finder, stage);
}

static void
find_out_of_memory (Finder *finder)
{
  const PsMemory *memory = &finder->timing->passes[finder->pass].memory;
  const PsTileMemory *fullest = &memory->tiles[memory->fullest_tile];

  if (memory->n_overfull_tiles == 0)
    return;

  PsDiagnostic *full = add (finder, PS_DIAGNOSTIC_OUT_OF_MEMORY,
                            memory->fullest_bytes + memory->reserve_bytes, memory->capacity_bytes);

  full->tile = memory->fullest_tile;
  full->n_tiles = memory->n_overfull_tiles;
  full->largest_kind = ps_tile_memory_largest_kind (fullest);
  full->largest_bytes = fullest->bytes[full->largest_kind];
}

static void
find_in_verdict (Finder *finder, const PsVerdict *verdict)
{
  const PsProblem *problem = &finder->plan->problem;

  if (verdict->n_saturated > 0)
    {
      /* An average is within range if its terms are, but a sum need not be. */
      add (finder, PS_DIAGNOSTIC_HALF_SATURATION, verdict->n_saturated, verdict->n_elements)
          ->needs_float = !verdict->accumulates_in_half || problem->type != PS_POOL_AVG;
    }
  else if (verdict->rounds_to_half && verdict->relative_loss > PS_MAX_LOSS)
    {
      PsDiagnostic *loss = add (finder, PS_DIAGNOSTIC_HALF_LOSS, 0, 0);

      loss->loss = verdict->relative_loss;
      loss->needs_float = !verdict->accumulates_in_half || problem->type == PS_POOL_MAX
                          || problem->options.float_partials;
    }

  if (finder->pass == PS_PASS_BWD && verdict->n_tied_windows > 0)
    add (finder, PS_DIAGNOSTIC_TIED_MAXIMA, verdict->n_tied_windows,
         ps_shape_count_elements (&finder->plan->output_shape))
        ->shares_gradient = problem->options.scaled_gradient;
}

static gint
compare_severity (gconstpointer a, gconstpointer b)
{
  return (gint) ps_diagnostic_get_severity (b) - (gint) ps_diagnostic_get_severity (a);
}

GArray *
ps_diagnostics_find (const PsLayer *layer, const PsTiming *timing, const PsVerdict *verdicts)
{
  const PsPlan *plan = timing->plan;
  Finder finder = { timing, plan, g_array_new (FALSE, FALSE, sizeof (PsDiagnostic)),
                    .step = PS_NONE };

  find_in_problem (&finder);
  find_narrow_groups (&finder);

  for (PsPassId id = 0; id < PS_N_PASSES; id++)
    {
      const PsPass *pass = &plan->passes[id];

      if (!pass->requested)
        continue;

      finder.pass = id;
      for (guint s = 0; s < pass->n_stages; s++)
        find_in_stage (&finder, &pass->stages[s]);
      for (guint r = 0; r < pass->n_routes; r++)
        find_unused_pins (&finder, pass, &pass->routes[r]);
      find_idle_tiles (&finder, pass);

      finder.step = PS_NONE;
      if (id == timing->fullest_pass)
        find_out_of_memory (&finder);
      if (verdicts != NULL)
        find_in_verdict (&finder, &verdicts[id]);
    }

  if (layer != NULL && plan->passes[PS_PASS_BWD].requested && !plan->problem.options.scaled_gradient
      && ps_layer_repeats_maxima (layer, &plan->problem))
    add (&finder, PS_DIAGNOSTIC_CHAINED_LAYERS, 0, 0);
  g_array_sort (finder.found, compare_severity);

  return finder.found;
}

/* The same for every diagnostic of a plan, so that one larger batch is planned and not several. */
static guint64
choose_batch_factor (const GArray *diagnostics)
{
  guint64 factor = MAX_BATCH_FACTOR;

  for (guint i = 0; i < diagnostics->len; i++)
    {
      const PsDiagnostic *d = &g_array_index (diagnostics, PsDiagnostic, i);

      if (d->id == PS_DIAGNOSTIC_LOW_UTILISATION)
        factor = MIN (factor, d->b / MAX (d->a, 1));
    }

  return factor;
}

static PsRemedy
advise (PsAdviser *adviser, const PsDiagnostic *d, const GArray *all)
{
  const PsProblem *problem = &adviser->timing->plan->problem;

  if (d->pinned)
    return ps_adviser_try_saving (adviser, PS_CHANGE_NO_PINS, 0);

  switch (d->id)
    {
    case PS_DIAGNOSTIC_OUT_OF_MEMORY:
      return ps_adviser_make_room (adviser);
    case PS_DIAGNOSTIC_HALF_LOSS:
    case PS_DIAGNOSTIC_HALF_SATURATION:
      return ps_adviser_try (adviser, d->needs_float ? PS_CHANGE_FLOAT : PS_CHANGE_FLOAT_PARTIALS,
                             0);
    case PS_DIAGNOSTIC_TIED_MAXIMA:
    case PS_DIAGNOSTIC_CHAINED_LAYERS:
      return d->shares_gradient ? d->advice
                                : ps_adviser_try (adviser, PS_CHANGE_SCALED_GRADIENT, 0);
    case PS_DIAGNOSTIC_NARROW_GROUPS:
      return ps_adviser_try_saving (adviser, PS_CHANGE_WIDEST_GROUPS, d->b);
    case PS_DIAGNOSTIC_CHANNEL_PADDING:
      return problem->channels % d->b == 0
                 ? d->advice
                 : ps_adviser_try_saving (adviser, PS_CHANGE_CHANNELS,
                                          ps_ceil_div (problem->channels, d->b) * d->b);
    case PS_DIAGNOSTIC_LOW_UTILISATION:
      return ps_adviser_try_saving (adviser, PS_CHANGE_BATCH,
                                    problem->batch * choose_batch_factor (all));
    default:
      return d->advice;
    }
}

void
ps_diagnostics_advise (GArray *diagnostics, const PsTiming *timing, GCancellable *cancellable)
{
  PsAdviser adviser = { timing, cancellable };
  Finder finder = { timing, timing->plan, diagnostics, .step = PS_NONE };

  if (ps_proof_refutes (&timing->plan->problem, timing->plan->phase, &finder.pass))
    {
      add (&finder, PS_DIAGNOSTIC_WRONG_RECIPE, 0, 0);
      g_array_sort (diagnostics, compare_severity);
    }

  for (guint i = diagnostics->len; i-- > 0;)
    {
      PsDiagnostic *d = &g_array_index (diagnostics, PsDiagnostic, i);

      d->advice = advise (&adviser, d, diagnostics);
      if (d->id == PS_DIAGNOSTIC_NARROW_GROUPS && d->advice.change == PS_CHANGE_NONE)
        g_array_remove_index (diagnostics, i);
    }
}

GArray *
ps_diagnostics_new_for_layer (const PsLayer *layer, const PsTiming *timing,
                              const PsVerdict *verdicts)
{
  GArray *diagnostics = ps_diagnostics_find (layer, timing, verdicts);

  ps_diagnostics_advise (diagnostics, timing, NULL);
  return diagnostics;
}

GArray *
ps_diagnostics_new (const PsTiming *timing, const PsVerdict *verdicts)
{
  return ps_diagnostics_new_for_layer (NULL, timing, verdicts);
}

PsSeverity
ps_diagnostic_get_severity (const PsDiagnostic *diagnostic)
{
  return kinds[diagnostic->id].severity;
}

const char *
ps_diagnostic_get_code (const PsDiagnostic *diagnostic)
{
  return kinds[diagnostic->id].code;
}

const char *
ps_severity_to_string (PsSeverity severity)
{
  static const char *const names[] = { "info", "warning", "error" };

  return names[severity];
}
