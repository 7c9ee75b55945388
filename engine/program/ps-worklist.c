/* Spells out the rows and entries that a vertex state has only counted. */

#include "engine/program/ps-vertex-state.h"

#include <stdlib.h>

typedef struct
{
  guint64 output; /* row-major, in the dimensions so far */
  guint64 input;
  guint64 kernel;
} Offsets;

static void
add_entries (PsWorklist *worklist, const PsVertexSlice *slice, const PsSliceRow *row, guint d,
             Offsets outer)
{
  g_assert (d < PS_MAX_DIMS);

  const PsConvDim *dim = &slice->params.dims[d];
  const PsSliceAxis *axis = &slice->axes[d];
  const gboolean is_last = d + 1 == slice->params.n_dims;
  const PsSpan outputs = is_last ? row->last : (PsSpan){ row->outer[d], row->outer[d] + 1 };

  for (guint64 k = 0; k < dim->kernel.size; k++)
    {
      const PsTaps taps = ps_conv_dim_taps (dim, k, outputs);

      if (taps.count == 0)
        continue;

      const Offsets at = {
        outer.output * ps_span_length (axis->output) + taps.first_output - axis->output.begin,
        outer.input * ps_span_length (axis->input) + taps.first_input - axis->input.begin,
        outer.kernel * dim->kernel.size + k,
      };

      if (is_last)
        worklist->entries[worklist->n_entries++] =
            (PsWorkEntry){ at.output, (gint64) at.input, taps.count - 1, at.kernel };
      else
        add_entries (worklist, slice, row, d + 1, at);
    }
}

static int
compare_entries (const void *first, const void *second)
{
  const PsWorkEntry *a = first;
  const PsWorkEntry *b = second;

  if (a->out_offset != b->out_offset)
    return a->out_offset < b->out_offset ? -1 : 1;

  /* An output and an input fix the kernel position, so no two entries of a row tie. */
  return (a->in_offset > b->in_offset) - (a->in_offset < b->in_offset);
}

static void
add_row (PsWorklist *worklist, const PsVertexSlice *slice, const PsSliceRow *row)
{
  const guint64 first = worklist->n_entries;
  PsWorkEntry *entries = &worklist->entries[first];

  add_entries (worklist, slice, row, 0, (Offsets){ row->batch, row->batch, 0 });

  const guint64 count = worklist->n_entries - first;

  if (count == 0)
    return;

  qsort (entries, count, sizeof *entries, compare_entries);

  const PsWorkEntry base = entries[0];

  worklist->rows[worklist->n_rows++] =
      (PsWorkRow){ base.out_offset, (guint64) base.in_offset, first, count };
  for (guint64 i = 0; i < count; i++)
    {
      entries[i].out_offset -= base.out_offset;
      entries[i].in_offset -= base.in_offset;
    }
}

static void
add_scale_runs (PsWorklist *worklist, const PsVertexSlice *slice, guint64 n_positions)
{
  const guint last = slice->params.n_dims - 1;
  const PsSpan line = slice->axes[last].output;

  for (guint64 start = 0; start < n_positions; start += ps_span_length (line))
    {
      guint64 outer = start / ps_span_length (line);
      guint64 factor = 1;

      for (guint d = last; d-- > 0;)
        {
          const PsSpan window = slice->axes[d].output;

          factor *= ps_divisor_axis_at (&slice->divisors.axes[d],
                                        window.begin + outer % ps_span_length (window));
          outer /= ps_span_length (window);
        }

      for (PsSpan rest = line; rest.begin < rest.end;)
        {
          const PsScaleRun run = ps_divisor_axis_first_run (&slice->divisors.axes[last], rest);
          const guint64 begin = start + rest.begin - line.begin;

          worklist->scale_runs[worklist->n_scale_runs++] =
              (PsScaleRun){ { begin, begin + ps_span_length (run.positions) },
                            factor * run.divisor };
          rest.begin = run.positions.end;
        }
    }
}

static PsWorklist *
worklist_new (const PsVertexState *state, const PsVertexSlice *slice)
{
  PsWorklist *worklist = g_new0 (PsWorklist, 1);
  PsWorkerLoad total = { 0 };

  for (guint worker = 0; worker < PS_N_WORKERS; worker++)
    {
      total.n_rows += state->workers[worker].n_rows;
      total.n_entries += state->workers[worker].n_entries;
    }
  worklist->rows = g_new (PsWorkRow, total.n_rows);
  worklist->entries = g_new (PsWorkEntry, total.n_entries);
  worklist->scale_runs = g_new (PsScaleRun, state->n_scale_runs);

  for (guint worker = 0; worker < PS_N_WORKERS; worker++)
    {
      PsSpan share = ps_slice_worker_share (slice, worker);
      PsSliceRow row = { 0 };

      while (ps_slice_take_row (slice, &share, &row))
        add_row (worklist, slice, &row);
      worklist->start_pos[worker] = worklist->n_rows;
    }
  g_assert (worklist->n_rows == total.n_rows && worklist->n_entries == total.n_entries);

  if (state->n_scale_runs > 0)
    add_scale_runs (worklist, slice, state->init_info);

  return worklist;
}

void
ps_worklist_free (PsWorklist *worklist)
{
  g_free (worklist->rows);
  g_free (worklist->entries);
  g_free (worklist->scale_runs);
  g_free (worklist);
}

const PsWorklist *
ps_vertex_state_get_worklist (const PsVertexState *state)
{
  PsSliceState *self = (PsSliceState *) state;
  PsWorklist *worklist = g_atomic_pointer_get (&self->worklist);

  if (worklist != NULL)
    return worklist;

  /* Threads that race here make equal worklists, and the first is kept. */
  worklist = worklist_new (state, &self->slice);
  if (!g_atomic_pointer_compare_and_exchange (&self->worklist, NULL, worklist))
    ps_worklist_free (worklist);

  return g_atomic_pointer_get (&self->worklist);
}
