#include "engine/search/ps-planner-cost.h"

PsPlannerCost
ps_planner_cost_init (const PsSearchSpace *space, gboolean wide, guint64 chans_per_group)
{
  const PsSearchView *view = wide ? &space->wide : &space->narrow;
  const PsConvParams *params = &view->params;
  const PsShape output = ps_conv_params_output_shape (params);
  PsPlannerCost cost = {
    .codelet = space->codelet,
    .n_tiles = space->n_tiles,
    .wide = wide,
    .chans_per_group = chans_per_group,
    .n_vectors = chans_per_group / ps_dtype_grain (space->dtype),
    .group_bytes = chans_per_group * ps_dtype_size_bytes (space->dtype),
    .rearranges = chans_per_group != view->detected_chans_per_group,
    .n_splits = PS_SPLIT_FIELD + params->n_dims,
    .sizes = { ps_ceil_div (output.channels, chans_per_group), output.batch },
    .strides = { 1, 1 },
    .extents = { 1, 1 },
    .n_kernel_positions = 1,
    .row_dilation = params->dims[params->n_dims - 1].input.dilation,
  };

  for (guint d = 0; d < params->n_dims; d++)
    {
      const PsConvDim *dim = &params->dims[d];

      cost.sizes[PS_SPLIT_FIELD + d] = output.field[d];
      cost.strides[PS_SPLIT_FIELD + d] = dim->output.stride;
      cost.extents[PS_SPLIT_FIELD + d] = (dim->kernel.size - 1) * dim->kernel.dilation + 1;
      cost.n_kernel_positions *= dim->kernel.size;
    }

  return cost;
}

gboolean
ps_planner_cost_is_countable (const PsPlannerCost *cost)
{
  /* No codelet spends this long on a vector of a tap, even as a row of its own. */
  const double most_cycles_a_vector = 512;
  double n_inputs = 1;
  double n_entries = 1;

  for (guint s = 0; s < cost->n_splits; s++)
    {
      const double size = (double) cost->sizes[s];

      n_inputs *= (size - 1) * (double) cost->strides[s] + (double) cost->extents[s];
      n_entries *= size;
    }
  n_entries *= (double) cost->n_kernel_positions;

  /* The kernel positions are no more than the inputs, so their count has not wrapped. */
  return MAX (n_inputs, n_entries) * (double) cost->n_vectors * most_cycles_a_vector < 0x1p63;
}

static guint64
count_positions (const PsPlannerCost *cost, const guint64 *shares)
{
  guint64 count = 1;

  for (guint s = PS_SPLIT_BATCH; s < cost->n_splits; s++)
    count *= shares[s];

  return count;
}

/* A worker's positions are the end of one row, whole rows, and the start of another. The planner
 * takes each to have an entry for every kernel position. */
static inline PsWorkerLoad
load_worker (const PsPlannerCost *cost, guint64 n_positions, guint64 row_length, guint worker)
{
  const PsSpan span = ps_span_share (n_positions, PS_N_WORKERS, worker);
  const guint64 column = span.begin % row_length;
  const guint64 head = column == 0 ? 0 : MIN (ps_span_length (span), row_length - column);
  const guint64 n_whole = (ps_span_length (span) - head) / row_length;
  const guint64 tail = (ps_span_length (span) - head) % row_length;
  const guint64 n_rows = (head > 0) + n_whole + (tail > 0);
  const guint64 n_taps = ps_ceil_div (head, cost->row_dilation)
                         + n_whole * ps_ceil_div (row_length, cost->row_dilation)
                         + ps_ceil_div (tail, cost->row_dilation);

  return (PsWorkerLoad){ n_rows, n_rows * cost->n_kernel_positions,
                         n_taps * cost->n_kernel_positions };
}

/* 0 if a vertex cannot hold the rows. */
static guint64
estimate_compute (const PsPlannerCost *cost, guint64 n_groups, guint64 n_positions,
                  guint64 row_length)
{
  const PsVertexLoad vertex = { cost->codelet, PS_FIGURE_PLANNER, n_groups, cost->n_vectors,
                                n_positions / cost->n_vectors };
  PsWorkerLoad heaviest = { 0 };
  guint64 slowest = 0;
  guint64 n_rows = 0;

  for (guint worker = 0; worker < PS_N_WORKERS; worker++)
    {
      const PsWorkerLoad load = load_worker (cost, n_positions, row_length, worker);

      n_rows += load.n_rows;

      /* A later worker never initialises more, so it is slower only with more rows or taps. */
      if (load.n_rows <= heaviest.n_rows && load.n_taps <= heaviest.n_taps)
        continue;

      const guint64 cycles = ps_worker_cycles_total (ps_worker_cycles (&vertex, worker, &load));

      slowest = MAX (slowest, cycles);
      heaviest = load;
    }

  return n_rows > PS_MAX_VERTEX_ROWS ? 0 : ps_vertex_cycles_from_slowest (slowest);
}

gboolean
ps_planner_cost_evaluate (const PsPlannerCost *cost, const guint64 *shares, PsCandidate *candidate)
{
  const guint last = cost->n_splits - 1;
  const guint64 n_groups = shares[PS_SPLIT_GROUPS];
  const guint64 n_positions = count_positions (cost, shares);
  guint64 compute = estimate_compute (cost, n_groups, n_positions, shares[last]);
  guint64 n_inputs = n_groups * shares[PS_SPLIT_BATCH];

  for (guint s = PS_SPLIT_FIELD; s <= last; s++)
    {
      n_inputs *= ps_planner_cost_span (cost, s, shares[s]);

      /* Where some tiles get one less, their rows can break worse among the workers. */
      if (cost->sizes[s] % shares[s] != 0)
        {
          const guint64 smaller = estimate_compute (
              cost, n_groups, n_positions - n_positions / shares[s], shares[last] - (s == last));

          compute = MAX (compute, smaller);
        }
    }

  if (compute == 0)
    return FALSE;

  candidate->compute = compute;
  candidate->exchange = ps_planner_cost_exchange (cost, n_inputs, n_groups * n_positions);
  candidate->rearrangement = cost->rearranges ? candidate->exchange : 0;
  candidate->cycles = compute + candidate->exchange + candidate->rearrangement;

  return TRUE;
}

guint64
ps_planner_cost_count_rows (const PsPlannerCost *cost, const guint64 *shares)
{
  const guint64 n_positions = count_positions (cost, shares);
  guint64 n_rows = 0;

  for (guint worker = 0; worker < PS_N_WORKERS; worker++)
    n_rows += load_worker (cost, n_positions, shares[cost->n_splits - 1], worker).n_rows;

  return n_rows;
}

guint64
ps_planner_cost_longest_entry (const PsPlannerCost *cost, const guint64 *shares)
{
  const guint64 a_worker = ps_ceil_div (count_positions (cost, shares), PS_N_WORKERS);

  return ps_ceil_div (MIN (a_worker, shares[cost->n_splits - 1]), cost->row_dilation);
}

void
ps_planner_cost_get_shares (const PsPlannerCost *cost, const PsPartition *partition,
                            guint64 *shares)
{
  for (guint s = 0; s < cost->n_splits; s++)
    shares[s] = ps_ceil_div (cost->sizes[s], ps_partition_get_split (partition, s));
}

PsPartition
ps_planner_cost_make_partition (const PsPlannerCost *cost, const guint64 *parts)
{
  PsPartition partition = {
    .chans_per_group = cost->chans_per_group,
    .chan_groups = parts[PS_SPLIT_GROUPS],
    .batch = parts[PS_SPLIT_BATCH],
    .use_grouped_width = cost->wide,
  };

  for (guint s = PS_SPLIT_FIELD; s < cost->n_splits; s++)
    partition.field[s - PS_SPLIT_FIELD] = parts[s];

  return partition;
}

guint64
ps_partition_get_split (const PsPartition *partition, PsSplit split)
{
  if (split >= PS_SPLIT_FIELD)
    return partition->field[split - PS_SPLIT_FIELD];

  return split == PS_SPLIT_GROUPS ? partition->chan_groups : partition->batch;
}
