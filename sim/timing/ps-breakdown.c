/* A main step is explained as a ladder. Each rung is how long the step would take if one more
 * cost were real and the rest were still ideal, in whole cycles, and each cause is the distance
 * between two rungs. So the causes add up whatever the rounding. */

#include "sim/timing/ps-breakdown.h"

#include "sim/timing/ps-vertex-groups.h"

/* A worker's cycle takes six of the tile's, and six workers run at once. So summed worker cycles
 * are the tile cycles that a perfectly shared load would take. */
static PsWorkerCycles
sum_workers (const PsProgram *program, guint32 step, guint64 *vertex_cycles)
{
  g_autoptr (GArray) groups = ps_vertex_groups_new (program, step);
  PsWorkerCycles sum = { 0 };

  for (guint i = 0; i < groups->len; i++)
    {
      const PsVertexGroup *group = &g_array_index (groups, PsVertexGroup, i);
      const PsVertex *vertex =
          &program->vertices[program->steps[step].vertices.first + group->first];
      const guint64 n_alike = group->n_vertices;

      for (guint worker = 0; worker < PS_N_WORKERS; worker++)
        {
          const PsWorkerCycles cycles = ps_vertex_worker_cycles (program, vertex, worker);

          sum.init += n_alike * cycles.init;
          sum.overhead += n_alike * cycles.overhead;
          sum.inner += n_alike * cycles.inner;
        }

      sum.init += n_alike * PS_SUPERVISOR_CYCLES;
      *vertex_cycles += n_alike * vertex->cycles;
    }

  return sum;
}

/* Adds all of the step but its sync. The inner loop still includes the lower bound. */
static void
explain_main_step (const PsTiming *timing, guint32 step, PsBreakdown *breakdown)
{
  const PsStepTiming *timed = &timing->steps[step];
  guint64 vertex_cycles = 0;
  const PsWorkerCycles sum = sum_workers (&timing->plan->program, step, &vertex_cycles);
  const struct
  {
    PsCause cause;
    guint64 cycles;
  } rungs[] = {
    { PS_CAUSE_INNER_LOOP, ps_ceil_div (sum.inner, timing->n_tiles) },
    { PS_CAUSE_LOOP_OVERHEAD, ps_ceil_div (sum.inner + sum.overhead, timing->n_tiles) },
    { PS_CAUSE_INITIALISATION, ps_ceil_div (ps_worker_cycles_total (sum), timing->n_tiles) },
    { PS_CAUSE_WORKER_IMBALANCE, ps_ceil_div (vertex_cycles, timing->n_tiles) },
    { PS_CAUSE_IDLE_TILES, ps_ceil_div (vertex_cycles, timed->n_busy_tiles) },
    { PS_CAUSE_TILE_IMBALANCE, timed->cycles - timed->sync_cycles },
  };
  guint64 below = 0;

  for (gsize i = 0; i < G_N_ELEMENTS (rungs); i++)
    {
      breakdown->parts[rungs[i].cause] += (gint64) (rungs[i].cycles - below);
      below = rungs[i].cycles;
    }
}

static void
explain_step (const PsTiming *timing, PsScope scope, guint32 s, PsBreakdown *breakdown)
{
  const PsProgram *program = &timing->plan->program;
  const PsStepTiming *step = &timing->steps[s];
  const PsTileStep *slowest = &step->tiles[step->slowest_tile];
  const gboolean is_first = s == program->passes[scope.pass].steps.first;
  const guint64 start_cycles = is_first ? timing->passes[scope.pass].start_cycles : 0;

  breakdown->total += step->cycles - start_cycles;
  breakdown->parts[PS_CAUSE_SYNC] += (gint64) (step->sync_cycles - start_cycles);

  if (program->steps[s].vertices.count > 0 && ps_scope_is_main_step (scope, timing->plan, s))
    {
      explain_main_step (timing, s, breakdown);
      return;
    }

  breakdown->parts[PS_CAUSE_EXCHANGE] += (gint64) slowest->exchange_cycles;
  breakdown
      ->parts[program->steps[s].moves.count > 0 ? PS_CAUSE_REARRANGEMENT : PS_CAUSE_OTHER_STEPS] +=
      (gint64) slowest->work_cycles;
}

PsBreakdown
ps_breakdown_of_scope (const PsTiming *timing, PsScope scope)
{
  static const PsCause of_main_steps[] = {
    PS_CAUSE_INNER_LOOP,       PS_CAUSE_LOOP_OVERHEAD,  PS_CAUSE_INITIALISATION,
    PS_CAUSE_WORKER_IMBALANCE, PS_CAUSE_TILE_IMBALANCE, PS_CAUSE_IDLE_TILES,
  };
  const PsProgram *program = &timing->plan->program;
  const PsRange steps = program->passes[scope.pass].steps;
  const PsFigureKind main_kind = ps_scope_get_main_figure_kind (scope, timing->plan);
  PsBreakdown breakdown = { 0 };

  for (PsCause cause = 0; cause < PS_N_CAUSES; cause++)
    breakdown.kinds[cause] = PS_FIGURE_MODELLED;
  for (gsize i = 0; i < G_N_ELEMENTS (of_main_steps); i++)
    breakdown.kinds[of_main_steps[i]] = main_kind;

  for (guint32 s = steps.first; s < steps.first + steps.count; s++)
    if (ps_scope_has_step (scope, program, s))
      explain_step (timing, scope, s, &breakdown);

  if (ps_scope_is_whole_pass (scope))
    {
      breakdown.parts[PS_CAUSE_START] = (gint64) timing->passes[scope.pass].start_cycles;
      breakdown.total += timing->passes[scope.pass].start_cycles;
    }

  /* A fused pool skips the taps that the next one never reads, so it can beat its own bound. */
  breakdown.lower_bound =
      MIN (ps_program_lower_bound (program, ps_scope_count_taps (scope, timing->plan)),
           (guint64) breakdown.parts[PS_CAUSE_INNER_LOOP]);
  breakdown.parts[PS_CAUSE_INNER_LOOP] -= (gint64) breakdown.lower_bound;

  return breakdown;
}

PsBreakdown
ps_breakdown (const PsTiming *timing, PsPassId pass)
{
  return ps_breakdown_of_scope (timing, ps_scope_of_pass (pass));
}

PsBreakdown
ps_breakdown_of_plan (const PsTiming *timing)
{
  const PsPass *passes = timing->plan->passes;
  PsBreakdown sum =
      ps_breakdown (timing, passes[PS_PASS_FWD].requested ? PS_PASS_FWD : PS_PASS_BWD);

  if (!passes[PS_PASS_FWD].requested || !passes[PS_PASS_BWD].requested)
    return sum;

  const PsBreakdown backward = ps_breakdown (timing, PS_PASS_BWD);

  sum.lower_bound += backward.lower_bound;
  sum.total += backward.total;
  for (PsCause cause = 0; cause < PS_N_CAUSES; cause++)
    {
      sum.parts[cause] += backward.parts[cause];
      if (sum.kinds[cause] != backward.kinds[cause])
        sum.kinds[cause] = PS_FIGURE_MODELLED;
    }

  return sum;
}

PsCause
ps_breakdown_get_main_cause (const PsBreakdown *breakdown)
{
  PsCause largest = 0;

  for (PsCause cause = 1; cause < PS_N_CAUSES; cause++)
    if (breakdown->parts[cause] > breakdown->parts[largest])
      largest = cause;

  return largest;
}

const char *
ps_cause_to_string (PsCause cause)
{
  static const char *const names[PS_N_CAUSES] = {
    "innerLoop", "loopOverhead",  "initialisation", "workerImbalance", "tileImbalance", "idleTiles",
    "exchange",  "rearrangement", "sync",           "otherSteps",      "start",
  };

  return names[cause];
}
