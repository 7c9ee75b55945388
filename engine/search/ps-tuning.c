/* Walks the distinct shares of each split, from the smallest up, and leaves a branch once the taps
 * alone of its tiles would cost more than the partitions that it already has. */

#include "engine/search/ps-tuning.h"

#include "engine/search/ps-planner-cost.h"

#include <string.h>

#define CYCLES_A_TAP 3 /* the least that any pooling codelet spends on a vector of a tap */

/* One view and one channel group. */
typedef struct
{
  const PsTuning *tuning;
  PsPlannerCost last; /* of the last stage, for its sizes */
  guint64 shares[PS_MAX_SPLITS];
  guint64 parts[PS_MAX_SPLITS];

  PsTuned *best;
  guint n_best;
  guint n_found;
} Tuner;

static const PsSearchView *
get_view (const Tuner *tuner, guint stage)
{
  const PsSearchSpace *space = &tuner->tuning->spaces[stage];

  return tuner->last.wide ? &space->wide : &space->narrow;
}

/* The most real inputs that `n_outputs` windows in a row lie over. */
static guint64
count_inputs (const PsConvDim *dim, guint64 n_outputs)
{
  const guint64 extent = (dim->kernel.size - 1) * dim->kernel.dilation + 1;

  return MIN (dim->input.size,
              ps_ceil_div ((n_outputs - 1) * dim->output.stride + extent, dim->input.dilation));
}

/* The most taps that one output has. */
static guint64
count_taps (const PsConvDim *dim)
{
  return MIN (dim->input.size, ps_ceil_div (dim->kernel.size, dim->input.dilation));
}

static inline void
add_rows (PsWorkerLoad *load, const PsConvDim *dim, guint64 n_rows, guint64 length)
{
  const guint64 dilation = dim->input.dilation;
  guint64 n_entries = dim->kernel.size;
  guint64 n_taps = n_entries * length;

  if (n_rows == 0 || length == 0)
    return;

  if (dilation > 1)
    {
      n_entries = ps_ceil_div (n_entries * MIN (length, dilation), dilation);
      n_taps = ps_ceil_div (n_taps, dilation);
    }

  load->n_rows += n_rows;
  load->n_entries +=
      n_rows * MIN (n_entries, (dim->input.size - 1) * dilation + length * dim->output.stride);
  load->n_taps += n_rows * MIN (n_taps, dim->input.size * length);
}

/* A vertex in the middle of the field, with `shares` of a stage's output. */
static guint64
estimate_vertex (const Tuner *tuner, guint stage, const guint64 *shares)
{
  const PsConvParams *params = &get_view (tuner, stage)->params;
  const guint last = params->n_dims - 1;
  const guint64 row_length = shares[PS_SPLIT_FIELD + last];
  guint64 n_positions = shares[PS_SPLIT_BATCH] * row_length;
  guint64 n_repeats = 1;
  guint64 slowest = 0;

  for (guint d = 0; d < last; d++)
    {
      n_positions *= shares[PS_SPLIT_FIELD + d];
      n_repeats *= count_taps (&params->dims[d]);
    }

  const PsVertexLoad vertex = {
    .codelet = tuner->tuning->spaces[stage].codelet,
    .kind = PS_FIGURE_VERTEX,
    .n_groups = shares[PS_SPLIT_GROUPS],
    .n_vectors = tuner->last.chans_per_group / ps_dtype_grain (params->input_dtype),
    .init_info = n_positions,
  };

  for (guint worker = 0; worker < PS_N_WORKERS; worker++)
    {
      const PsSpan span = ps_span_share (n_positions, PS_N_WORKERS, worker);
      const guint64 column = span.begin % row_length;
      const guint64 head = column == 0 ? 0 : MIN (ps_span_length (span), row_length - column);
      const guint64 rest = ps_span_length (span) - head;
      PsWorkerLoad load = { 0 };

      add_rows (&load, &params->dims[last], 1, head);
      add_rows (&load, &params->dims[last], rest / row_length, row_length);
      add_rows (&load, &params->dims[last], 1, rest % row_length);
      load.n_entries *= n_repeats;
      load.n_taps *= n_repeats;

      const guint64 cycles = ps_worker_cycles_total (ps_worker_cycles (&vertex, worker, &load));

      slowest = MAX (slowest, cycles);
    }

  return ps_vertex_cycles_from_slowest (slowest);
}

static guint64
count_groups (const Tuner *tuner, const guint64 *shares)
{
  guint64 count = 1;

  for (guint s = 0; s < tuner->last.n_splits; s++)
    count *= shares[s];

  return count;
}

/* Stops early, with some larger figure, once it is past `limit`. */
static guint64
estimate (const Tuner *tuner, guint64 limit)
{
  const PsTuning *tuning = tuner->tuning;
  const PsSearchView *first = get_view (tuner, 0);
  const guint64 group = tuner->last.chans_per_group;
  guint64 shares[PS_MAX_SPLITS];
  guint64 n_compared = 0; /* groups that the stages fetch only to compare with */
  guint64 cycles = 0;

  memcpy (shares, tuner->shares, sizeof shares);
  for (guint stage = tuning->n_spaces; stage-- > 0 && cycles <= limit;)
    {
      const PsConvParams *params = &get_view (tuner, stage)->params;
      const PsCodelet codelet = tuning->spaces[stage].codelet;

      cycles += estimate_vertex (tuner, stage, shares);
      if (ps_codelet_has_operand (codelet, PS_OPERAND_LIKE_OUT))
        n_compared += count_groups (tuner, shares);
      for (guint d = 0; d < params->n_dims; d++)
        shares[PS_SPLIT_FIELD + d] = count_inputs (&params->dims[d], shares[PS_SPLIT_FIELD + d]);
      if (stage == 0 && ps_codelet_has_operand (codelet, PS_OPERAND_LIKE_IN))
        n_compared += count_groups (tuner, shares);
    }

  const guint64 element_bytes = ps_dtype_size_bytes (first->params.input_dtype);
  const guint64 n_read = count_groups (tuner, shares);

  if (first->detected_chans_per_group * element_bytes < PS_EXCHANGE_BYTES_PER_CYCLE)
    cycles += (guint64) (tuning->subword_cycles
                         * (double) (n_read * MIN (group, first->params.input_channels)));

  return cycles + (n_read + n_compared) * group * element_bytes / PS_EXCHANGE_BYTES_PER_CYCLE;
}

static guint64
get_limit (const Tuner *tuner)
{
  return tuner->n_found < tuner->n_best ? G_MAXUINT64 : tuner->best[tuner->n_best - 1].cycles;
}

static void
consider (Tuner *tuner)
{
  const guint64 limit = get_limit (tuner);
  const guint64 cycles = estimate (tuner, limit);

  if (cycles >= limit
      || ps_planner_cost_count_rows (&tuner->last, tuner->shares) > PS_MAX_VERTEX_ROWS)
    return;

  guint place = MIN (tuner->n_found, tuner->n_best - 1);

  tuner->n_found = place + 1;
  for (; place > 0 && tuner->best[place - 1].cycles > cycles; place--)
    tuner->best[place] = tuner->best[place - 1];
  tuner->best[place] =
      (PsTuned){ ps_planner_cost_make_partition (&tuner->last, tuner->parts), cycles };
}

/* `work` is what the splits before this one leave to each tile, if no other is split. */
static void
walk (Tuner *tuner, guint split, guint64 n_tiles, double work)
{
  if (split == tuner->last.n_splits)
    {
      consider (tuner);
      return;
    }

  const guint64 size = tuner->last.sizes[split];
  const gboolean is_last = split + 1 == tuner->last.n_splits;

  for (guint64 parts = MIN (size, n_tiles); parts > 0; parts--)
    {
      const guint64 share = ps_ceil_div (size, parts);
      const double left = work / (double) size * (double) share;

      parts = ps_ceil_div (size, share);

      const guint64 n_left = is_last ? 1 : n_tiles / parts;

      tuner->shares[split] = share;
      tuner->parts[split] = parts;
      if (left / (double) n_left < (double) get_limit (tuner))
        walk (tuner, split + 1, n_left, left);
      else if (is_last)
        break;
    }
}

static gboolean
is_countable (const PsTuning *tuning, gboolean wide, guint64 group)
{
  for (guint stage = 0; stage < tuning->n_spaces; stage++)
    {
      const PsPlannerCost cost = ps_planner_cost_init (&tuning->spaces[stage], wide, group);

      if (!ps_planner_cost_is_countable (&cost))
        return FALSE;
    }

  return TRUE;
}

static void
search_group (Tuner *tuner, gboolean wide, guint64 group)
{
  const PsTuning *tuning = tuner->tuning;

  if (!is_countable (tuning, wide, group))
    return;

  tuner->last = ps_planner_cost_init (&tuning->spaces[tuning->n_spaces - 1], wide, group);

  const PsConvParams *params = &get_view (tuner, tuning->n_spaces - 1)->params;
  double work = (double) (CYCLES_A_TAP * tuner->last.n_vectors);

  for (guint d = 0; d < params->n_dims; d++)
    work *= MIN ((double) params->dims[d].input.size,
                 (double) params->dims[d].kernel.size / (double) params->dims[d].input.dilation);
  for (guint s = 0; s < tuner->last.n_splits; s++)
    work *= (double) tuner->last.sizes[s];

  walk (tuner, 0, tuner->last.n_tiles, work);
}

guint
ps_tuning_search (const PsTuning *tuning, PsTuned *best, guint n_best)
{
  static const guint grains[] = { 4, 2, 1, 8, 3, 6, 16 };
  const PsSearchSpace *space = &tuning->spaces[tuning->n_spaces - 1];
  const guint64 grain = ps_dtype_grain (space->dtype);
  const gboolean views_differ =
      space->wide.params.input_channels != space->narrow.params.input_channels;
  Tuner tuner = { tuning, .best = best, .n_best = n_best };

  for (gboolean wide = FALSE; wide <= views_differ; wide++)
    for (guint i = 0; i < G_N_ELEMENTS (grains); i++)
      {
        const guint64 channels = (wide ? &space->wide : &space->narrow)->params.input_channels;
        const guint64 group = grains[i] * grain;

        if (group % MAX (tuning->min_group, 1) == 0 && group < channels + grain)
          search_group (&tuner, wide, group);
      }

  return tuner.n_found;
}

guint64
ps_tuning_estimate (const PsTuning *tuning, const PsPartition *partition)
{
  Tuner tuner = {
    tuning,
    ps_planner_cost_init (&tuning->spaces[tuning->n_spaces - 1], partition->use_grouped_width,
                          partition->chans_per_group),
  };

  ps_planner_cost_get_shares (&tuner.last, partition, tuner.shares);

  return estimate (&tuner, G_MAXUINT64);
}
