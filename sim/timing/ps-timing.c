/* Takes a plan and gives each step its length, and each tile its share of it. The model is the one
 * in docs/cycle-model.md. Every transfer and vertex is visited once. */

#include "sim/timing/ps-timing.h"

#include <math.h>

/* What a tile handles in one exchange, before it becomes cycles. */
typedef struct
{
  guint64 sent_words;
  guint64 sent_messages;
  guint64 constant_words; /* the longest constant that it multicasts */
  guint64 received_words;
  guint64 received_messages;
  guint64 local_bytes;
  guint64 n_subword_runs;
  gboolean uses_link;
} Traffic;

typedef struct
{
  guint64 sent_bytes;
  guint64 received_bytes;
} LinkTraffic;

/* All of a move's transfers end on one tile, so the receiver's totals are kept locally. */
static void
count_move (const PsTransfer *transfers, guint32 n_transfers, guint element_bytes, guint32 dst_tile,
            Traffic *traffic, PsStepTiming *timed)
{
  PsTileStep *tiles = timed->tiles;
  Traffic *dst = &traffic[dst_tile];
  guint64 received_bytes = 0;
  guint64 received_words = 0;
  guint64 n_messages = n_transfers;

  for (const PsTransfer *transfer = transfers; transfer < transfers + n_transfers; transfer++)
    {
      const guint64 bytes = transfer->n_elements * element_bytes;
      const guint64 words = ps_ceil_div (bytes, PS_EXCHANGE_BYTES_PER_CYCLE);
      const guint32 src_tile = transfer->src_tile;
      Traffic *src = &traffic[src_tile];

      /* Exchange and stores move whole words, so shorter runs have to be merged one by one. */
      if (bytes < transfer->n_runs * PS_EXCHANGE_BYTES_PER_CYCLE)
        dst->n_subword_runs += transfer->n_runs;

      if (src_tile == dst_tile)
        {
          dst->local_bytes += bytes;
          n_messages--;
          continue;
        }

      received_bytes += bytes;
      received_words += words;
      tiles[src_tile].sent_bytes += bytes;

      if (transfer->is_constant)
        {
          src->constant_words = MAX (src->constant_words, words);
          continue;
        }

      src->sent_words += words;
      src->sent_messages++;
    }

  dst->received_words += received_words;
  dst->received_messages += n_messages;
  tiles[dst_tile].received_bytes += received_bytes;
  timed->exchanged_bytes += received_bytes;
}

static void
count_link_transfer (const PsTransfer *transfer, guint64 bytes, guint tiles_per_ipu,
                     Traffic *traffic, LinkTraffic *links, PsStepTiming *timed)
{
  const guint src_ipu = transfer->src_tile / tiles_per_ipu;
  const guint dst_ipu = transfer->dst_tile / tiles_per_ipu;

  if (src_ipu == dst_ipu)
    return;

  links[src_ipu].sent_bytes += bytes;
  links[dst_ipu].received_bytes += bytes;
  traffic[transfer->src_tile].uses_link = TRUE;
  traffic[transfer->dst_tile].uses_link = TRUE;
  timed->link_bytes += bytes;
}

static guint64
exchange_cycles (const Traffic *traffic, const LinkTraffic *link, const PsConstants *model)
{
  const guint64 message_cycles = (guint64) model->values[PS_CONSTANT_MESSAGE_CYCLES];
  const guint64 sent_messages = traffic->sent_messages + (traffic->constant_words > 0);
  const guint64 send =
      traffic->sent_words + traffic->constant_words + sent_messages * message_cycles;
  const guint64 receive = traffic->received_words + traffic->received_messages * message_cycles;
  const guint64 cycles = MAX (send, receive);

  if (!traffic->uses_link)
    return cycles;

  const double link_bytes = (double) MAX (link->sent_bytes, link->received_bytes);

  return MAX (cycles,
              (guint64) ceil (link_bytes / model->values[PS_CONSTANT_LINK_BYTES_PER_CYCLE]));
}

static guint64
copy_cycles (const Traffic *traffic, const PsConstants *model)
{
  const double cycles_per_byte = model->values[PS_CONSTANT_COPY_CYCLES_PER_BYTE];

  return (guint64) ceil ((double) traffic->local_bytes * cycles_per_byte)
         + traffic->n_subword_runs * (guint64) model->values[PS_CONSTANT_SUBWORD_CYCLES];
}

/* `traffic` has an entry for each tile. It is all zeros before and after. */
static void
time_moves (const PsPlan *plan, const PsStep *step, Traffic *traffic, PsStepTiming *timed)
{
  const PsProgram *program = &plan->program;
  const PsTarget *target = &plan->problem.target;
  g_autofree LinkTraffic *links = g_new0 (LinkTraffic, target->n_ipus);

  for (guint32 m = 0; m < step->moves.count; m++)
    {
      const PsMove *move = &program->moves[step->moves.first + m];
      const guint element_bytes =
          ps_dtype_size_bytes (ps_program_buffer_dtype (program, move->dst_buffer));
      const PsTransfer *transfers = &program->transfers[move->transfers.first];

      count_move (transfers, move->transfers.count, element_bytes,
                  program->buffers[move->dst_buffer].tile, traffic, timed);
      for (guint32 t = 0; target->n_ipus > 1 && t < move->transfers.count; t++)
        count_link_transfer (&transfers[t], transfers[t].n_elements * element_bytes,
                             target->tiles_per_ipu, traffic, links, timed);
    }

  for (guint tile = 0; tile < program->n_tiles; tile++)
    {
      timed->tiles[tile].exchange_cycles =
          exchange_cycles (&traffic[tile], &links[tile / target->tiles_per_ipu], &target->model);
      timed->tiles[tile].work_cycles = copy_cycles (&traffic[tile], &target->model);
      traffic[tile] = (Traffic){ 0 };
    }

  if (timed->exchanged_bytes > 0)
    timed->sync_cycles = (guint64) target->model.values[PS_CONSTANT_SYNC_CYCLES];
}

static void
time_step (const PsPlan *plan, const PsStep *step, Traffic *traffic, PsStepTiming *timed)
{
  const PsProgram *program = &plan->program;
  guint64 slowest = 0;

  timed->tiles = g_new0 (PsTileStep, program->n_tiles);
  timed->work = step->kind == PS_STEP_COMPUTE ? PS_ACTIVITY_COMPUTE : PS_ACTIVITY_COPY;

  if (step->moves.count > 0)
    time_moves (plan, step, traffic, timed);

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

static PsUncalibrated
method_uncalibrated (PsMethod method)
{
  if (method == PS_METHOD_POOLING)
    return 0;

  return method == PS_METHOD_CONVOLUTION ? PS_UNCALIBRATED_CONVOLUTION : PS_UNCALIBRATED_REDUCTION;
}

static gboolean
time_pass (PsTiming *timing, const PsPass *pass, Traffic *traffic, GCancellable *cancellable,
           GError **error)
{
  const PsPlan *plan = timing->plan;
  PsPassTiming *total = &timing->passes[pass->id];

  total->uncalibrated = method_uncalibrated (pass->method);

  for (guint32 s = plan->program.passes[pass->id].steps.first;
       s < plan->program.passes[pass->id].steps.first + plan->program.passes[pass->id].steps.count;
       s++)
    {
      PsStepTiming *timed = &timing->steps[s];

      if (g_cancellable_set_error_if_cancelled (cancellable, error))
        return FALSE;

      time_step (plan, &plan->program.steps[s], traffic, timed);
      timed->start_cycle = total->cycles;
      total->cycles += timed->cycles;
      total->exchanged_bytes += timed->exchanged_bytes;
      if (timed->link_bytes > 0)
        total->uncalibrated |= PS_UNCALIBRATED_LINK;
    }

  const guint64 taps_per_cycle = (guint64) ps_dtype_grain (plan->problem.dtype) * timing->n_tiles;

  total->lower_bound = plan->program.passes[pass->id].n_taps / taps_per_cycle
                       + (plan->program.passes[pass->id].n_taps % taps_per_cycle != 0);
  total->n_tiles_used = timing->steps[pass->lead_step].n_busy_tiles;

  return TRUE;
}

PsTiming *
ps_timing_new (const PsPlan *plan, GCancellable *cancellable, GError **error)
{
  g_autoptr (PsTiming) timing = g_atomic_rc_box_new0 (PsTiming);
  g_autofree Traffic *traffic = g_new0 (Traffic, plan->program.n_tiles);
  g_autofree PsTileMemory *long_lived = ps_memory_new_long_lived (&plan->program);
  guint64 fullest_bytes = 0;

  timing->plan = ps_plan_ref (plan);
  timing->n_tiles = plan->program.n_tiles;
  timing->steps = g_new0 (PsStepTiming, plan->program.n_steps);

  for (PsPassId id = 0; id < PS_N_PASSES; id++)
    {
      const PsPass *pass = &plan->passes[id];
      const PsPassTiming *total = &timing->passes[id];

      if (plan->program.passes[pass->id].steps.count == 0)
        continue;
      if (!time_pass (timing, pass, traffic, cancellable, error))
        return NULL;

      ps_memory_init (&timing->passes[id].memory, plan, id, long_lived);
      if (!pass->requested)
        continue;

      timing->cycles += total->cycles;
      timing->uncalibrated |= total->uncalibrated;
      if (total->memory.fullest_bytes > fullest_bytes)
        {
          fullest_bytes = total->memory.fullest_bytes;
          timing->fullest_pass = id;
        }
    }

  return g_steal_pointer (&timing);
}

PsTiming *
ps_timing_new_for_problem (const PsProblem *problem, PsPhase phase, GCancellable *cancellable,
                           GError **error)
{
  g_autoptr (PsPlan) plan = ps_plan_new (problem, phase, cancellable, error);

  return plan != NULL ? ps_timing_new (plan, cancellable, error) : NULL;
}

PsTiming *
ps_timing_ref (const PsTiming *timing)
{
  return g_atomic_rc_box_acquire ((PsTiming *) timing);
}

static void
timing_clear (gpointer data)
{
  PsTiming *timing = data;

  for (guint32 s = 0; s < timing->plan->program.n_steps; s++)
    g_free (timing->steps[s].tiles);
  for (PsPassId id = 0; id < PS_N_PASSES; id++)
    ps_memory_clear (&timing->passes[id].memory);

  g_free (timing->steps);
  ps_plan_unref ((PsPlan *) timing->plan);
}

void
ps_timing_unref (PsTiming *timing)
{
  g_atomic_rc_box_release_full (timing, timing_clear);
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
