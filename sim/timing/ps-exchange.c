#include "sim/timing/ps-exchange.h"

#include "engine/cost/ps-modelled-cost.h"

#include <math.h>

/* What a tile handles in one exchange, before it becomes cycles. Runs too short to keep the
 * exchange busy count as the words that it could have moved meanwhile. */
typedef struct
{
  guint64 sent_words;
  guint64 sent_messages;
  guint64 constant_words; /* the longest constant that it multicasts */
  guint64 received_words;
  guint64 received_messages;
  guint64 local_bytes;
  guint64 n_local_runs;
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
            guint64 run_cycles, Traffic *traffic, PsStepTiming *timed)
{
  PsTileStep *tiles = timed->tiles;
  Traffic *dst = &traffic[dst_tile];
  guint64 received_bytes = 0;
  guint64 received_words = 0;
  guint64 n_messages = n_transfers;

  for (const PsTransfer *transfer = transfers; transfer < transfers + n_transfers; transfer++)
    {
      const guint64 bytes = transfer->n_elements * element_bytes;
      /* Exchange and stores move whole words, so shorter runs have to be merged one by one. */
      const gboolean is_subword = bytes < transfer->n_runs * PS_EXCHANGE_BYTES_PER_CYCLE;
      const guint64 n_runs = is_subword ? 0 : transfer->n_runs;
      const guint64 words =
          MAX (ps_ceil_div (bytes, PS_EXCHANGE_BYTES_PER_CYCLE), n_runs * run_cycles);
      const guint32 src_tile = transfer->src_tile;
      Traffic *src = &traffic[src_tile];

      dst->n_subword_runs += transfer->n_runs - n_runs;

      /* The first of a multicast is sent even if its own receiver is the sender. */
      if (!transfer->is_constant
          && (transfer->delivery == PS_DELIVERY_FIRST
              || (transfer->delivery == PS_DELIVERY_SINGLE && src_tile != dst_tile)))
        {
          src->sent_words += words;
          src->sent_messages++;
        }

      if (src_tile == dst_tile)
        {
          dst->local_bytes += bytes;
          dst->n_local_runs += n_runs;
          n_messages--;
          continue;
        }

      received_bytes += bytes;
      received_words += words;
      tiles[src_tile].sent_bytes += bytes;
      if (transfer->is_constant)
        src->constant_words = MAX (src->constant_words, words);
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

  return MAX ((guint64) ceil ((double) traffic->local_bytes * cycles_per_byte),
              traffic->n_local_runs * (guint64) model->values[PS_CONSTANT_RUN_CYCLES])
         + traffic->n_subword_runs * (guint64) model->values[PS_CONSTANT_SUBWORD_CYCLES];
}

void
ps_time_moves (const PsProgram *program, const PsStep *step, PsStepTiming *timed)
{
  const PsTarget *target = &program->target;
  g_autofree Traffic *traffic = g_new0 (Traffic, program->n_tiles);
  g_autofree LinkTraffic *links = g_new0 (LinkTraffic, target->n_ipus);

  for (guint32 m = 0; m < step->moves.count; m++)
    {
      const PsMove *move = &program->moves[step->moves.first + m];
      const guint element_bytes =
          ps_dtype_size_bytes (ps_program_buffer_dtype (program, move->dst_buffer));
      const PsTransfer *transfers = &program->transfers[move->transfers.first];

      count_move (transfers, move->transfers.count, element_bytes,
                  program->buffers[move->dst_buffer].tile,
                  (guint64) target->model.values[PS_CONSTANT_RUN_CYCLES], traffic, timed);
      for (guint32 t = 0; target->n_ipus > 1 && t < move->transfers.count; t++)
        count_link_transfer (&transfers[t], transfers[t].n_elements * element_bytes,
                             target->tiles_per_ipu, traffic, links, timed);
    }

  for (guint tile = 0; tile < program->n_tiles; tile++)
    {
      timed->tiles[tile].exchange_cycles =
          exchange_cycles (&traffic[tile], &links[tile / target->tiles_per_ipu], &target->model);
      timed->tiles[tile].work_cycles = copy_cycles (&traffic[tile], &target->model);

      /* The fitted cost of a sync covers starting the copies after it. */
      if (timed->exchanged_bytes == 0 && traffic[tile].local_bytes > 0)
        timed->tiles[tile].work_cycles += ps_dense_start_cycles ();
    }

  if (timed->exchanged_bytes > 0)
    timed->sync_cycles = (guint64) target->model.values[PS_CONSTANT_SYNC_CYCLES];
}
