/* Gives each step of a program its length, and each tile its share of it. The model is the one in
 * docs/cycle-model.md. Every transfer and vertex is visited once. */

#include "sim/timing/ps-program-timing.h"

#include "engine/ps-alloc.h"
#include "sim/timing/ps-exchange.h"

/* More than an exchange and the account of memory take. */
#define WORKING_BYTES_PER_TILE 384

static void
time_step (const PsProgram *program, const PsStep *step, PsStepTiming *timed)
{
  guint64 slowest = 0;

  timed->tiles = g_new0 (PsTileStep, program->n_tiles);
  timed->work = step->kind == PS_STEP_COMPUTE ? PS_ACTIVITY_COMPUTE : PS_ACTIVITY_COPY;
  timed->kind = step->vertices.count > 0
                    ? ps_codelet_figure_kind (program->vertices[step->vertices.first].codelet)
                    : PS_FIGURE_MODELLED;

  if (step->moves.count > 0)
    ps_time_moves (program, step, timed);

  for (guint32 v = 0; v < step->vertices.count; v++)
    {
      const PsVertex *vertex = &program->vertices[step->vertices.first + v];

      timed->tiles[vertex->tile].work_cycles += vertex->cycles;
    }

  for (guint tile = 0; tile < program->n_tiles; tile++)
    {
      const guint64 busy = timed->tiles[tile].exchange_cycles + timed->tiles[tile].work_cycles;

      timed->n_busy_tiles += busy > 0;
      if (busy > slowest)
        {
          slowest = busy;
          timed->slowest_tile = tile;
        }
    }

  timed->cycles = timed->sync_cycles + slowest;
}

static guint
count_tiles_used (const PsProgram *program, PsRange range, const PsStepTiming *steps)
{
  g_autofree gboolean *used = g_new0 (gboolean, program->n_tiles);
  guint n_used = 0;

  for (guint32 s = range.first; s < range.first + range.count; s++)
    for (guint tile = 0; program->steps[s].is_main && tile < program->n_tiles; tile++)
      if (!used[tile]
          && steps[s].tiles[tile].exchange_cycles + steps[s].tiles[tile].work_cycles > 0)
        {
          used[tile] = TRUE;
          n_used++;
        }

  return n_used;
}

static void
add_step (const PsProgram *program, const PsStep *step, PsStepTiming *timed, PsPassTiming *total)
{
  total->recipe_step_cycles[step->recipe_step] += timed->cycles;
  total->exchanged_bytes += timed->exchanged_bytes;
  if (timed->kind == PS_FIGURE_VERTEX)
    total->vertex_cycles += timed->cycles;

  if (timed->link_bytes > 0)
    total->uncalibrated |= PS_UNCALIBRATED_LINK;
  if (step->vertices.count > 0)
    total->uncalibrated |=
        ps_codelet_get_info (program->vertices[step->vertices.first].codelet)->uncalibrated;

  if (step == &program->steps[program->passes[step->pass].steps.first])
    {
      total->start_cycles = (guint64) program->target.model.values[PS_CONSTANT_START_CYCLES];
      timed->sync_cycles += total->start_cycles;
      timed->cycles += total->start_cycles;
    }

  timed->start_cycle = total->cycles;
  total->cycles += timed->cycles;
}

gboolean
ps_program_time (const PsProgram *program, PsStepTiming *steps, PsPassTiming *passes,
                 GCancellable *cancellable, GError **error)
{
  const double tile_bytes =
      (double) program->n_steps * sizeof (PsTileStep) + WORKING_BYTES_PER_TILE;
  PsMemory memory[PS_N_PASSES];

  if (!ps_alloc_check (tile_bytes * program->n_tiles, error))
    return FALSE;

  for (guint32 s = 0; s < program->n_steps; s++)
    {
      const PsStep *step = &program->steps[s];

      if (g_cancellable_set_error_if_cancelled (cancellable, error))
        return FALSE;

      time_step (program, step, &steps[s]);
      add_step (program, step, &steps[s], &passes[step->pass]);
    }

  ps_memory_init_passes (memory, program);
  for (PsPassId id = 0; id < PS_N_PASSES; id++)
    {
      passes[id].memory = memory[id];
      if (program->passes[id].steps.count == 0)
        continue;

      passes[id].lower_bound = ps_program_lower_bound (program, program->passes[id].n_taps);
      passes[id].n_tiles_used = count_tiles_used (program, program->passes[id].steps, steps);
    }

  return TRUE;
}

void
ps_program_timing_clear (const PsProgram *program, PsStepTiming *steps, PsPassTiming *passes)
{
  for (guint32 s = 0; s < program->n_steps; s++)
    g_clear_pointer (&steps[s].tiles, g_free);
  for (PsPassId id = 0; id < PS_N_PASSES; id++)
    ps_memory_clear (&passes[id].memory);
}

guint64
ps_program_lower_bound (const PsProgram *program, guint64 n_taps)
{
  guint64 grain = 1;

  for (guint tensor = 0; tensor < program->n_tensors; tensor++)
    grain = MAX (grain, ps_dtype_grain (program->values[tensor].dtype));

  const guint64 taps_per_cycle = grain * program->n_tiles;

  return n_taps / taps_per_cycle + (n_taps % taps_per_cycle != 0);
}

PsSpan
ps_step_timing_get_span (const PsStepTiming *step, guint tile, PsActivity activity)
{
  const guint64 synced = step->start_cycle + step->sync_cycles;
  const guint64 exchanged = synced + step->tiles[tile].exchange_cycles;

  if (activity == PS_ACTIVITY_SYNC)
    return (PsSpan){ step->start_cycle, synced };
  if (activity == PS_ACTIVITY_EXCHANGE)
    return (PsSpan){ synced, exchanged };

  return (PsSpan){ exchanged,
                   exchanged + (activity == step->work ? step->tiles[tile].work_cycles : 0) };
}

const char *
ps_activity_to_string (PsActivity activity)
{
  static const char *const names[PS_N_ACTIVITIES] = { "sync", "exchange", "copy", "compute" };

  return names[activity];
}
