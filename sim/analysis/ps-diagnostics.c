/* Reads a timing, its plan's records and a run's verdicts. It repeats none of their logic: each
 * finder looks at one thing that they recorded. */

#include "sim/analysis/ps-diagnostics.h"

#include "engine/formats/layers/ps-feeders.h"

static const struct
{
  const char *code;
  PsSeverity severity;
} kinds[PS_N_DIAGNOSTIC_IDS] = {
  [PS_DIAGNOSTIC_DEFECT_FLATTEN] = { "poplibs-defect", PS_SEVERITY_ERROR },
  [PS_DIAGNOSTIC_DEFECT_OVERFLOW] = { "poplibs-defect", PS_SEVERITY_ERROR },
  [PS_DIAGNOSTIC_DEFECT_NO_PLAN] = { "poplibs-defect", PS_SEVERITY_ERROR },
  [PS_DIAGNOSTIC_OUT_OF_MEMORY] = { "out-of-memory", PS_SEVERITY_ERROR },
  [PS_DIAGNOSTIC_EMPTY_WINDOW] = { "empty-window", PS_SEVERITY_WARNING },
  [PS_DIAGNOSTIC_HALF_LOSS] = { "half-accumulation", PS_SEVERITY_WARNING },
  [PS_DIAGNOSTIC_HALF_SATURATION] = { "half-accumulation", PS_SEVERITY_WARNING },
  [PS_DIAGNOSTIC_TIED_MAXIMA] = { "tied-maxima", PS_SEVERITY_WARNING },
  [PS_DIAGNOSTIC_CHAINED_LAYERS] = { "chained-maxima", PS_SEVERITY_WARNING },
  [PS_DIAGNOSTIC_BEYOND_DILATION] = { "beyond-poplibs", PS_SEVERITY_WARNING },
  [PS_DIAGNOSTIC_BEYOND_INCLUDE_PAD] = { "beyond-poplibs", PS_SEVERITY_WARNING },
  [PS_DIAGNOSTIC_BEYOND_INDICES] = { "beyond-poplibs", PS_SEVERITY_WARNING },
  [PS_DIAGNOSTIC_UNUSED_PIN] = { "unused-pin", PS_SEVERITY_WARNING },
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
} Finder;

/* The result is valid until the next one is added. */
static PsDiagnostic *
add (Finder *finder, PsDiagnosticId id, guint64 a, guint64 b)
{
  const PsDiagnostic diagnostic = {
    .id = id,
    .pass = finder->pass,
    .role = finder->role,
    .n_dims = finder->plan->problem.n_dims,
    .dim = PS_DIM_NONE,
    .tile = PS_NONE,
    .a = a,
    .b = b,
  };

  g_array_append_val (finder->found, diagnostic);

  return &g_array_index (finder->found, PsDiagnostic, finder->found->len - 1);
}

static void
find_in_problem (Finder *finder)
{
  const PsPlan *plan = finder->plan;
  const PsProblem *problem = &plan->problem;
  gboolean is_padded = FALSE;

  if (plan->n_empty_windows > 0)
    add (finder, PS_DIAGNOSTIC_EMPTY_WINDOW, plan->n_empty_windows,
         ps_shape_count_positions (&plan->output_shape));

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

  if (problem->type == PS_POOL_MAX && problem->wants_indices)
    add (finder, PS_DIAGNOSTIC_BEYOND_INDICES, 0, 0);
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

static void
find_in_stage (Finder *finder, const PsStage *stage)
{
  const PsDecision *padding = ps_decisions_find (&stage->decisions, PS_RULE_PAD_CHANNELS);

  finder->role = stage->role;
  find_unsafe_flatten (finder, stage);
  find_overflow (finder, stage);

  if (stage->choice.poplibs_finds_none)
    add (finder, PS_DIAGNOSTIC_DEFECT_NO_PLAN, 0, 0);

  if (padding != NULL && padding->applied)
    add (finder, PS_DIAGNOSTIC_CHANNEL_PADDING, stage->view.params.input_channels,
         stage->choice.chosen.partition.chans_per_group)
        ->pinned = stage->choice.pinned;
}

static void
find_unused_pins (Finder *finder)
{
  for (PsRole role = 0; role < PS_N_ROLES; role++)
    if (finder->plan->problem.pins[role].is_set && ps_role_get_pass (role) == finder->pass
        && ps_plan_find_stage (finder->plan, role) == NULL)
      add (finder, PS_DIAGNOSTIC_UNUSED_PIN, 0, 0)->role = role;
}

static void
find_low_utilisation (Finder *finder, const PsPass *pass)
{
  const guint n_used = finder->timing->passes[pass->id].n_tiles_used;

  if (2 * n_used >= finder->timing->n_tiles)
    return;

  PsDiagnostic *low = add (finder, PS_DIAGNOSTIC_LOW_UTILISATION, n_used, finder->timing->n_tiles);

  low->pinned = pass->n_stages > 0 && pass->stages[pass->n_stages - 1].choice.pinned;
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
ps_diagnostics_new (const PsTiming *timing, const PsVerdict *verdicts)
{
  Finder finder = { timing, timing->plan, g_array_new (FALSE, FALSE, sizeof (PsDiagnostic)) };

  find_in_problem (&finder);

  for (PsPassId id = 0; id < PS_N_PASSES; id++)
    {
      const PsPass *pass = &timing->plan->passes[id];

      if (!pass->requested)
        continue;

      finder.pass = id;
      for (guint s = 0; s < pass->n_stages; s++)
        find_in_stage (&finder, &pass->stages[s]);
      find_unused_pins (&finder);
      find_low_utilisation (&finder, pass);
      if (id == timing->fullest_pass)
        find_out_of_memory (&finder);
      if (verdicts != NULL)
        find_in_verdict (&finder, &verdicts[id]);
    }

  g_array_sort (finder.found, compare_severity);

  return finder.found;
}

GArray *
ps_diagnostics_new_for_layer (const PsLayer *layer, const PsTiming *timing,
                              const PsVerdict *verdicts)
{
  const PsPlan *plan = timing->plan;
  Finder finder = { timing, plan, ps_diagnostics_new (timing, verdicts), PS_PASS_BWD };

  /* A scaled gradient is shared among the copies of a maximum, so they add up to it. */
  if (layer != NULL && plan->passes[PS_PASS_BWD].requested && !plan->problem.options.scaled_gradient
      && ps_layer_repeats_maxima (layer, &plan->problem))
    add (&finder, PS_DIAGNOSTIC_CHAINED_LAYERS, 0, 0);
  g_array_sort (finder.found, compare_severity);

  return finder.found;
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
