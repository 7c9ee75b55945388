/* A row has an entry for each kernel position with a tap in it, and that is a product over the
 * dimensions. So a worker's totals take time in its rows, not in their entries. */

#include "engine/program/ps-vertex-state.h"

#define FIXED_STATE_BYTES 48 /* the operands' and lists' pointers, the scalar fields, startPos */
#define ROW_BYTES 8          /* two offsets, and where the row's entries are */
#define ENTRY_BYTES 6

PsSpan
ps_slice_worker_share (const PsVertexSlice *slice, guint worker)
{
  guint64 n_positions = slice->batch;

  for (guint d = 0; d < slice->params.n_dims; d++)
    n_positions *= ps_span_length (slice->axes[d].slice);

  return ps_span_share (n_positions, PS_N_WORKERS, worker);
}

gboolean
ps_slice_take_row (const PsVertexSlice *slice, PsSpan *share, PsSliceRow *row)
{
  if (share->begin == share->end)
    return FALSE;

  const guint last = slice->params.n_dims - 1;
  const PsSpan line = slice->axes[last].slice;
  guint64 rest = share->begin / ps_span_length (line);

  row->last.begin = line.begin + share->begin % ps_span_length (line);
  row->last.end = MIN (line.end, row->last.begin + ps_span_length (*share));
  for (guint d = last; d-- > 0;)
    {
      row->outer[d] = slice->axes[d].slice.begin + rest % ps_span_length (slice->axes[d].slice);
      rest /= ps_span_length (slice->axes[d].slice);
    }
  row->batch = rest;

  share->begin += ps_span_length (row->last);
  return TRUE;
}

/* For each output of a span, how many taps it has. */
static guint64 *
count_taps_by_output (const PsConvDim *dim, PsSpan outputs)
{
  const guint64 length = ps_span_length (outputs);
  guint64 *counts = g_new0 (guint64, length);
  guint64 step = length;

  for (guint64 k = 0; k < dim->kernel.size; k++)
    {
      const PsTaps taps = ps_conv_dim_taps (dim, k, outputs);

      if (taps.count == 0)
        continue;

      const guint64 first = taps.first_output - outputs.begin;

      step = taps.output_step;
      counts[first]++;
      if (first + taps.count * step < length)
        counts[first + taps.count * step]--;
    }

  for (guint64 i = step; i < length; i++)
    counts[i] += counts[i - step];

  return counts;
}

static PsWorkerLoad
count_line (const PsConvDim *dim, PsSpan outputs)
{
  PsWorkerLoad load = { 0 };

  for (guint64 k = 0; k < dim->kernel.size; k++)
    {
      const guint64 count = ps_conv_dim_taps (dim, k, outputs).count;

      load.n_entries += count > 0;
      load.n_taps += count;
    }

  return load;
}

static void
count_loads (const PsVertexSlice *slice, PsWorkerLoad *loads)
{
  const guint last = slice->params.n_dims - 1;
  const PsSpan line = slice->axes[last].slice;
  const PsWorkerLoad whole_line = count_line (&slice->params.dims[last], line);
  guint64 *taps_at[PS_MAX_DIMS] = { NULL };

  for (guint d = 0; d < last; d++)
    taps_at[d] = count_taps_by_output (&slice->params.dims[d], slice->axes[d].slice);

  for (guint worker = 0; worker < PS_N_WORKERS; worker++)
    {
      PsSpan share = ps_slice_worker_share (slice, worker);
      PsSliceRow row = { 0 };

      while (ps_slice_take_row (slice, &share, &row))
        {
          const PsWorkerLoad load = ps_span_length (row.last) == ps_span_length (line)
                                        ? whole_line
                                        : count_line (&slice->params.dims[last], row.last);
          guint64 repeats = 1;

          for (guint d = 0; d < last; d++)
            repeats *= taps_at[d][row.outer[d] - slice->axes[d].slice.begin];

          loads[worker].n_rows += repeats > 0 && load.n_entries > 0;
          loads[worker].n_entries += repeats * load.n_entries;
          loads[worker].n_taps += repeats * load.n_taps;
        }
    }

  for (guint d = 0; d < last; d++)
    g_free (taps_at[d]);
}

/* Each line of the output window has the runs of the last dimension. */
static void
count_scale_runs (PsSliceState *self)
{
  const PsVertexSlice *slice = &self->slice;
  const guint last = slice->params.n_dims - 1;
  gboolean is_even = TRUE;
  guint64 n_runs = 0;

  for (guint d = 0; d <= last; d++)
    {
      const PsScaleRun run =
          ps_divisor_axis_first_run (&slice->divisors.axes[d], slice->axes[d].output);

      is_even = is_even && run.positions.end == slice->axes[d].output.end;
      self->divisor *= run.divisor;
    }
  /* A fused stage can have a vertex whose windows are all empty. */
  if (is_even && self->divisor != 0)
    return;

  for (PsSpan rest = slice->axes[last].output; rest.begin < rest.end; n_runs++)
    rest.begin = ps_divisor_axis_first_run (&slice->divisors.axes[last], rest).positions.end;

  self->divisor = 1;
  self->state.n_scale_runs =
      self->state.init_info / ps_span_length (slice->axes[last].output) * n_runs;
}

PsSliceState *
ps_slice_state_new (const PsVertexSlice *slice)
{
  const PsConvDim *last = &slice->params.dims[slice->params.n_dims - 1];
  const guint64 n_vectors = slice->chans_per_group / ps_dtype_grain (slice->params.input_dtype);
  PsSliceState *self = g_new0 (PsSliceState, 1);
  guint64 n_inputs = slice->batch;
  guint64 n_outputs = slice->batch;

  for (guint d = 0; d < slice->params.n_dims; d++)
    {
      n_inputs *= ps_span_length (slice->axes[d].input);
      n_outputs *= ps_span_length (slice->axes[d].output);
    }

  self->slice = *slice;
  self->divisor = 1;
  self->state = (PsVertexState){
    .init_info = n_outputs,
    .n_chan_groups_m1 = slice->n_groups - 1,
    .chans_per_group_dm1 = n_vectors - 1,
    .in_stride_d = last->output.stride * n_vectors,
    .out_stride_d = last->input.dilation * n_vectors,
    .in_slice_size = n_inputs * slice->chans_per_group,
    .out_slice_size = n_outputs * slice->chans_per_group,
  };
  count_loads (slice, self->state.workers);
  if (slice->divides)
    count_scale_runs (self);

  return self;
}

void
ps_slice_state_free (PsSliceState *self)
{
  g_clear_pointer (&self->worklist, ps_worklist_free);
  g_free (self);
}

PsWorkerCycles
ps_vertex_state_worker_cycles (const PsVertexState *state, PsCodelet codelet, guint worker)
{
  const PsVertexLoad vertex = {
    .codelet = codelet,
    .kind = ps_codelet_figure_kind (codelet),
    .n_groups = state->n_chan_groups_m1 + 1,
    .n_vectors = state->chans_per_group_dm1 + 1,
    .init_info = state->init_info,
    .n_scale_runs = state->n_scale_runs,
  };

  return ps_codelet_get_info (codelet)->cost.formula (&vertex, worker, &state->workers[worker]);
}

guint64
ps_vertex_state_cycles (const PsVertexState *state, PsCodelet codelet)
{
  guint64 slowest = 0;

  for (guint worker = 0; worker < PS_N_WORKERS; worker++)
    {
      const guint64 cycles =
          ps_worker_cycles_total (ps_vertex_state_worker_cycles (state, codelet, worker));

      slowest = MAX (slowest, cycles);
    }

  return ps_vertex_cycles_from_slowest (slowest);
}

guint64
ps_vertex_state_largest_field (const PsVertexState *state)
{
  const guint64 n_inputs =
      state->init_info == 0 ? 0 : state->in_slice_size / (state->out_slice_size / state->init_info);

  return MAX (MAX (n_inputs, state->init_info), state->n_chan_groups_m1);
}

guint64
ps_vertex_state_size_bytes (const PsVertexState *state)
{
  guint64 size_bytes = FIXED_STATE_BYTES;

  for (guint worker = 0; worker < PS_N_WORKERS; worker++)
    size_bytes +=
        ROW_BYTES * state->workers[worker].n_rows + ENTRY_BYTES * state->workers[worker].n_entries;

  return size_bytes;
}
