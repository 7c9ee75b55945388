/* Sums a tile's steps, and looks at its vertices in the main one. */

#include "sim/timing/ps-metrics.h"

guint32
ps_scope_get_main_step (PsScope scope, const PsPlan *plan)
{
  const PsPass *pass = &plan->passes[scope.pass];

  return scope.stage == PS_NONE ? pass->lead_step : pass->stages[scope.stage].compute_step;
}

/* A tile's vertices in a step, as indices into the program's. It may be empty. */
static PsRange
find_tile_vertices (const PsProgram *program, guint32 step, guint tile)
{
  const PsRange all = program->steps[step].vertices;
  const guint32 end = all.first + all.count;
  PsRange found = { all.first, 0 };

  for (guint32 high = end; found.first < high;)
    {
      const guint32 middle = found.first + (high - found.first) / 2;

      if (program->vertices[middle].tile < tile)
        found.first = middle + 1;
      else
        high = middle;
    }

  while (found.first + found.count < end
         && program->vertices[found.first + found.count].tile == tile)
    found.count++;

  return found;
}

static void
measure_vertices (const PsProgram *program, PsRange vertices, PsTileMetrics *metrics)
{
  guint64 all_workers = 0;
  guint64 slowest_workers = 0;

  for (guint32 v = 0; v < vertices.count; v++)
    {
      const PsVertex *vertex = &program->vertices[vertices.first + v];
      guint64 slowest = 0;

      for (guint worker = 0; worker < PS_N_WORKERS; worker++)
        {
          const guint64 cycles =
              ps_worker_cycles_total (ps_vertex_worker_cycles (program, vertex, worker));

          all_workers += cycles;
          slowest = MAX (slowest, cycles);
        }

      slowest_workers += slowest;
      metrics->values[PS_METRIC_COMPUTE] += (double) vertex->cycles;
      metrics->values[PS_METRIC_OUTPUTS] +=
          (double) program->buffers[vertex->operands[PS_OPERAND_OUT]].n_elements;
    }

  if (slowest_workers > 0)
    metrics->values[PS_METRIC_BALANCE] =
        (double) all_workers / (double) (PS_N_WORKERS * slowest_workers);
}

PsTileMetrics
ps_tile_metrics (const PsTiming *timing, PsScope scope, guint tile)
{
  const PsProgram *program = &timing->plan->program;
  const PsRange steps = timing->plan->program.passes[scope.pass].steps;
  const PsRange vertices =
      find_tile_vertices (program, ps_scope_get_main_step (scope, timing->plan), tile);
  PsTileMetrics metrics = { .idle = vertices.count == 0 };

  for (guint32 s = steps.first; s < steps.first + steps.count; s++)
    {
      const PsTileStep *share = &timing->steps[s].tiles[tile];

      if (scope.stage != PS_NONE && program->steps[s].stage != scope.stage)
        continue;

      metrics.values[PS_METRIC_CYCLES] += (double) (share->exchange_cycles + share->work_cycles);
      metrics.values[PS_METRIC_RECEIVED_BYTES] += (double) share->received_bytes;
      metrics.values[PS_METRIC_SENT_BYTES] += (double) share->sent_bytes;
    }

  metrics.values[PS_METRIC_MEMORY] =
      (double) ps_tile_memory_total (&timing->passes[scope.pass].memory.tiles[tile]);
  measure_vertices (program, vertices, &metrics);

  return metrics;
}

gboolean
ps_metric_get_figure_kind (PsMetric metric, const PsPlan *plan, PsScope scope, PsFigureKind *kind)
{
  const gboolean is_pooling = plan->passes[scope.pass].method == PS_METHOD_POOLING;

  *kind = metric == PS_METRIC_COMPUTE && is_pooling ? PS_FIGURE_VERTEX : PS_FIGURE_MODELLED;

  return metric == PS_METRIC_CYCLES || metric == PS_METRIC_COMPUTE;
}
