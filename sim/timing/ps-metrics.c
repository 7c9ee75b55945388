/* Sums a tile's steps, and looks at its vertices in the main ones. */

#include "sim/timing/ps-metrics.h"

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

typedef struct
{
  guint64 all;
  guint64 slowest;
} WorkerCycles;

static void
measure_vertices (const PsProgram *program, PsRange vertices, PsTileMetrics *metrics,
                  WorkerCycles *workers)
{
  for (guint32 v = 0; v < vertices.count; v++)
    {
      const PsVertex *vertex = &program->vertices[vertices.first + v];
      guint64 slowest = 0;

      for (guint worker = 0; worker < PS_N_WORKERS; worker++)
        {
          const guint64 cycles =
              ps_worker_cycles_total (ps_vertex_worker_cycles (program, vertex, worker));

          workers->all += cycles;
          slowest = MAX (slowest, cycles);
        }

      workers->slowest += slowest;
      metrics->values[PS_METRIC_COMPUTE] += (double) vertex->cycles;
      metrics->values[PS_METRIC_OUTPUTS] +=
          (double) program->buffers[vertex->operands[PS_OPERAND_OUT]].n_elements;
    }
}

PsTileMetrics
ps_tile_metrics (const PsTiming *timing, PsScope scope, guint tile)
{
  const PsProgram *program = &timing->plan->program;
  const PsRange steps = program->passes[scope.pass].steps;
  PsTileMetrics metrics = { .idle = TRUE };
  WorkerCycles workers = { 0 };

  for (guint32 s = steps.first; s < steps.first + steps.count; s++)
    {
      const PsTileStep *share = &timing->steps[s].tiles[tile];
      const guint64 busy = share->exchange_cycles + share->work_cycles;

      if (!ps_scope_has_step (scope, program, s))
        continue;

      metrics.values[PS_METRIC_CYCLES] += (double) busy;
      metrics.values[PS_METRIC_RECEIVED_BYTES] += (double) share->received_bytes;
      metrics.values[PS_METRIC_SENT_BYTES] += (double) share->sent_bytes;
      if (busy > 0 && ps_scope_is_main_step (scope, timing->plan, s))
        {
          metrics.idle = FALSE;
          measure_vertices (program, find_tile_vertices (program, s, tile), &metrics, &workers);
        }
    }

  metrics.values[PS_METRIC_MEMORY] =
      (double) ps_tile_memory_total (&timing->passes[scope.pass].memory.tiles[tile]);
  if (workers.slowest > 0)
    metrics.values[PS_METRIC_BALANCE] =
        (double) workers.all / (double) (PS_N_WORKERS * workers.slowest);

  return metrics;
}

gboolean
ps_metric_get_figure_kind (PsMetric metric, const PsPlan *plan, PsScope scope, PsFigureKind *kind)
{
  *kind = metric == PS_METRIC_COMPUTE ? ps_scope_get_main_figure_kind (scope, plan)
                                      : PS_FIGURE_MODELLED;

  return metric == PS_METRIC_CYCLES || metric == PS_METRIC_COMPUTE;
}
