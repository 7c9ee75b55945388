/* The main step is explained as a ladder. Each rung is how long the step would take if one more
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

static void
explain_main_step (const PsTiming *timing, const PsPass *pass, PsBreakdown *breakdown)
{
  const PsProgram *program = &timing->plan->program;
  const guint n_used = MAX (timing->passes[pass->id].n_tiles_used, 1);
  guint64 vertex_cycles = 0;
  const PsWorkerCycles sum = sum_workers (program, pass->lead_step, &vertex_cycles);
  const struct
  {
    PsCause cause;
    guint64 cycles;
  } rungs[] = {
    { PS_CAUSE_INNER_LOOP, ps_ceil_div (sum.inner, timing->n_tiles) },
    { PS_CAUSE_LOOP_OVERHEAD, ps_ceil_div (sum.inner + sum.overhead, timing->n_tiles) },
    { PS_CAUSE_INITIALISATION, ps_ceil_div (ps_worker_cycles_total (sum), timing->n_tiles) },
    { PS_CAUSE_WORKER_IMBALANCE, ps_ceil_div (vertex_cycles, timing->n_tiles) },
    { PS_CAUSE_IDLE_TILES, ps_ceil_div (vertex_cycles, n_used) },
    { PS_CAUSE_TILE_IMBALANCE, timing->steps[pass->lead_step].cycles },
  };
  guint64 below = breakdown->lower_bound;

  for (gsize i = 0; i < G_N_ELEMENTS (rungs); i++)
    {
      breakdown->parts[rungs[i].cause] = (gint64) (rungs[i].cycles - below);
      if (pass->method == PS_METHOD_POOLING)
        breakdown->kinds[rungs[i].cause] = PS_FIGURE_VERTEX;
      below = rungs[i].cycles;
    }
}

PsBreakdown
ps_breakdown (const PsTiming *timing, PsPassId pass)
{
  const PsPass *lowered = &timing->plan->passes[pass];
  PsBreakdown breakdown = {
    .lower_bound = timing->passes[pass].lower_bound,
    .total = timing->passes[pass].cycles,
  };

  for (PsCause cause = 0; cause < PS_N_CAUSES; cause++)
    breakdown.kinds[cause] = PS_FIGURE_MODELLED;

  for (guint32 s = timing->plan->program.passes[pass].steps.first;
       s < timing->plan->program.passes[pass].steps.first
               + timing->plan->program.passes[pass].steps.count;
       s++)
    {
      const PsStepTiming *step = &timing->steps[s];
      const PsTileStep *slowest = &step->tiles[step->slowest_tile];
      const gboolean moves = timing->plan->program.steps[s].moves.count > 0;

      if (s == lowered->lead_step)
        {
          explain_main_step (timing, lowered, &breakdown);
          continue;
        }

      breakdown.parts[PS_CAUSE_SYNC] += (gint64) step->sync_cycles;
      breakdown.parts[PS_CAUSE_EXCHANGE] += (gint64) slowest->exchange_cycles;
      breakdown.parts[moves ? PS_CAUSE_REARRANGEMENT : PS_CAUSE_OTHER_STEPS] +=
          (gint64) slowest->work_cycles;
    }

  return breakdown;
}

const char *
ps_cause_to_string (PsCause cause)
{
  static const char *const names[PS_N_CAUSES] = {
    "innerLoop", "loopOverhead",  "initialisation", "workerImbalance", "tileImbalance", "idleTiles",
    "exchange",  "rearrangement", "sync",           "otherSteps",
  };

  return names[cause];
}
