#include "config.h"

#include "engine/schedule/ps-tiling.h"

#include "engine/ps-error.h"

#include <glib/gi18n-lib.h>
#include <string.h>

/* What decides a part's taps, seen from its own start. Equal patterns share a vertex state. */
typedef struct
{
  guint64 length;
  guint64 n_padding; /* outputs of padding that it starts with */
  guint64 n_outputs; /* real ones */
  guint64 lead;      /* from its first window to the first real input */
  guint64 n_inputs;  /* real ones under its windows */
  guint64 n_counted; /* positions under its windows before the divisors' stretch ends */
} Pattern;

typedef struct
{
  Pattern pattern;
  guint64 first_input;
  PsSliceAxis spans;
} Kind;

typedef struct
{
  PsTiling *tiling;
  gboolean is_fused;
  PsVertexSlice slice;
  GArray *kinds[PS_N_GRID_AXES]; /* of Kind: the first part with each pattern */
  guint32 *kind_of_span[PS_N_GRID_AXES];
  guint64 n_kernel_steps;
} Tiler;

static void
tiler_clear (Tiler *tiler)
{
  for (guint axis = 0; axis < PS_N_GRID_AXES; axis++)
    {
      g_clear_pointer (&tiler->kinds[axis], g_array_unref);
      g_free (tiler->kind_of_span[axis]);
    }
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Tiler, tiler_clear)

static guint64
count_inputs_before (const PsConvOperand *input, guint64 position)
{
  if (position <= input->pad_lower)
    return 0;

  return MIN (input->size - input->trunc_lower - input->trunc_upper,
              ps_ceil_div (position - input->pad_lower, input->dilation));
}

/* FALSE if no window of the slice lies over a real input. A pool's input is never flipped. */
static gboolean
find_pattern (const PsConvDim *dim, guint64 counted_end, Kind *kind)
{
  const PsSpan slice = kind->spans.slice;
  const guint64 begin = MAX (slice.begin, dim->output.pad_lower);
  const guint64 end = MIN (slice.end, ps_conv_dim_output_size (dim) - dim->output.pad_upper);

  if (begin >= end)
    {
      kind->first_input = slice.begin < dim->output.pad_lower ? 0 : dim->input.size;
      return FALSE;
    }

  const guint64 start =
      (begin - dim->output.pad_lower) * dim->output.stride + dim->output.trunc_lower;
  const guint64 stop = start + (end - begin - 1) * dim->output.stride
                       + ps_conv_operand_transformed_size (&dim->kernel);

  kind->first_input = count_inputs_before (&dim->input, start);
  kind->pattern = (Pattern){
    .length = ps_span_length (slice),
    .n_padding = begin - slice.begin,
    .n_outputs = end - begin,
    .lead = dim->input.pad_lower + kind->first_input * dim->input.dilation - start,
    .n_inputs = count_inputs_before (&dim->input, stop) - kind->first_input,
    .n_counted = CLAMP (counted_end, start, stop) - start,
  };

  return kind->pattern.n_inputs > 0;
}

/* Both windows come out empty if there is no tap. */
static void
find_windows (const PsConvDim *dim, PsSliceAxis *spans)
{
  PsSpan output = { G_MAXUINT64, 0 };
  PsSpan input = { G_MAXUINT64, 0 };

  for (guint64 k = 0; k < dim->kernel.size; k++)
    {
      const PsTaps taps = ps_conv_dim_taps (dim, k, spans->slice);

      if (taps.count == 0)
        continue;

      output.begin = MIN (output.begin, taps.first_output);
      output.end = MAX (output.end, taps.first_output + (taps.count - 1) * taps.output_step + 1);
      input.begin = MIN (input.begin, taps.first_input);
      input.end =
          MAX (input.end, taps.first_input + (taps.count - 1) * (guint64) taps.input_step + 1);
    }

  spans->output = output.end > 0 ? output : (PsSpan){ 0 };
  spans->input = output.end > 0 ? input : (PsSpan){ 0 };
}

/* These windows rise from one slice to the next, as a layout needs to be read from. */
static PsSpan
find_fused_input (const PsConvDim *dim, const Kind *part)
{
  const guint64 first = MIN (dim->input.trunc_lower + part->first_input, dim->input.size - 1);

  return (PsSpan){ first, first + MAX (part->pattern.n_inputs, 1) };
}

static PsSpan
shift_span (PsSpan span, guint64 from, guint64 to)
{
  return (PsSpan){ span.begin - from + to, span.end - from + to };
}

static guint32
find_kind (const GArray *kinds, const Pattern *pattern)
{
  for (guint32 i = kinds->len; i-- > 0;)
    if (memcmp (&g_array_index (kinds, Kind, i).pattern, pattern, sizeof *pattern) == 0)
      return i;

  return PS_NONE;
}

/* Returns the part's index in the grids, or PS_NONE if it has no taps. */
static guint32
add_part (Tiler *tiler, PsIndexAxis axis, PsSpan slice)
{
  const guint d = axis - PS_INDEX_FIELD;
  const gboolean is_field = axis >= PS_INDEX_FIELD && d < tiler->slice.params.n_dims;
  const PsConvDim *dim = is_field ? &tiler->slice.params.dims[d] : NULL;
  PsTiling *tiling = tiler->tiling;
  Kind part = { { .length = ps_span_length (slice) }, slice.begin, { slice, slice, slice } };

  if (is_field && !find_pattern (dim, tiler->slice.divisors.axes[d].counted.end, &part)
      && !tiler->is_fused)
    return PS_NONE;
  if (is_field && tiler->is_fused)
    part.spans.input = find_fused_input (dim, &part);

  guint32 index = find_kind (tiler->kinds[axis], &part.pattern);

  if (index == PS_NONE)
    {
      tiler->n_kernel_steps += is_field ? dim->kernel.size : 0;
      if (tiler->n_kernel_steps > PS_MAX_KERNEL_STEPS)
        return PS_NONE;
      if (is_field && !tiler->is_fused)
        find_windows (dim, &part.spans);
      index = tiler->kinds[axis]->len;
      g_array_append_val (tiler->kinds[axis], part);
    }

  const Kind *kind = &g_array_index (tiler->kinds[axis], Kind, index);
  const guint32 span = tiling->slices.n_spans[axis];

  if (ps_span_length (kind->spans.output) == 0)
    return PS_NONE;

  tiler->kind_of_span[axis][span] = index;
  tiling->slices.spans[axis][span] = slice;
  tiling->outputs.spans[axis][span] =
      shift_span (kind->spans.output, kind->spans.slice.begin, slice.begin);
  tiling->inputs.spans[axis][span] =
      tiler->is_fused ? part.spans.input
                      : shift_span (kind->spans.input, kind->first_input, part.first_input);
  tiling->slices.n_spans[axis] = tiling->outputs.n_spans[axis] = tiling->inputs.n_spans[axis] =
      span + 1;

  return span;
}

static void
cut_axis (Tiler *tiler, PsIndexAxis axis, const PsSpan *slices, guint32 n_parts)
{
  PsTiling *tiling = tiler->tiling;

  tiler->kinds[axis] = g_array_new (FALSE, FALSE, sizeof (Kind));
  tiler->kind_of_span[axis] = g_new (guint32, n_parts);
  tiling->n_parts[axis] = n_parts;
  tiling->span_of_part[axis] = g_new (guint32, n_parts);
  tiling->slices.spans[axis] = g_new (PsSpan, n_parts);
  tiling->outputs.spans[axis] = g_new (PsSpan, n_parts);
  tiling->inputs.spans[axis] = g_new (PsSpan, n_parts);

  for (guint32 part = 0; part < n_parts; part++)
    tiling->span_of_part[axis][part] = add_part (tiler, axis, slices[part]);
}

/* `combination` is row-major over each axis's kinds. */
static PsSliceState *
make_state (Tiler *tiler, guint32 combination)
{
  for (guint axis = PS_N_GRID_AXES; axis-- > 0;)
    {
      const GArray *kinds = tiler->kinds[axis];
      const Kind *kind = &g_array_index (kinds, Kind, combination % kinds->len);

      combination /= kinds->len;
      if (axis == PS_INDEX_GROUP)
        tiler->slice.n_groups = kind->pattern.length;
      else if (axis == PS_INDEX_BATCH)
        tiler->slice.batch = kind->pattern.length;
      else
        tiler->slice.axes[axis - PS_INDEX_FIELD] = kind->spans;
    }

  return ps_slice_state_new (&tiler->slice);
}

static gboolean
make_states (Tiler *tiler, GCancellable *cancellable, GError **error)
{
  PsTiling *tiling = tiler->tiling;
  guint32 *cells = tiling->state_of_cell = g_new0 (guint32, tiling->n_cells);
  guint32 n_known = 1;
  guint32 n_combinations = 1;

  for (guint axis = PS_N_GRID_AXES; axis-- > 0;)
    {
      for (guint32 span = tiling->slices.n_spans[axis]; span-- > 0;)
        for (guint32 i = 0; i < n_known; i++)
          cells[span * n_known + i] = cells[i] + tiler->kind_of_span[axis][span] * n_combinations;
      n_known *= tiling->slices.n_spans[axis];
      n_combinations *= tiler->kinds[axis]->len;
    }

  g_autofree guint32 *made = g_new0 (guint32, n_combinations); /* one past the state's index */

  for (guint32 cell = 0; cell < tiling->n_cells; cell++)
    {
      if (made[cells[cell]] == 0)
        {
          if (g_cancellable_set_error_if_cancelled (cancellable, error))
            return FALSE;
          g_ptr_array_add (tiling->states, make_state (tiler, cells[cell]));
          made[cells[cell]] = tiling->states->len;
        }
      cells[cell] = made[cells[cell]] - 1;
    }

  return TRUE;
}

PsTiling *
ps_tiling_new (const PsConvParams *params, guint64 chans_per_group, const PsGrid *slices,
               gboolean is_fused, const PsDivisors *divisors, GCancellable *cancellable,
               GError **error)
{
  g_autoptr (PsTiling) tiling = g_new0 (PsTiling, 1);
  g_auto (Tiler) tiler = {
    .tiling = tiling,
    .is_fused = is_fused,
    .slice = { .params = *params, .chans_per_group = chans_per_group },
  };

  if (divisors != NULL)
    {
      tiler.slice.divides = TRUE;
      tiler.slice.divisors = *divisors;
    }

  for (guint axis = 0; axis < PS_N_GRID_AXES; axis++)
    cut_axis (&tiler, axis, slices->spans[axis], slices->n_spans[axis]);

  if (tiler.n_kernel_steps > PS_MAX_KERNEL_STEPS)
    {
      ps_set_error (
          error, PS_ERROR_LIMIT,
          N_ ("kernelShape is too large to plan: its size times the number of differently "
              "shaped slices exceeds Poolscope’s limit of %d. Shrink the kernel or the "
              "padding."),
          PS_MAX_KERNEL_STEPS);
      return NULL;
    }

  tiling->n_cells = ps_grid_count_cells (&tiling->slices);
  tiling->states = g_ptr_array_new_with_free_func ((GDestroyNotify) ps_slice_state_free);
  if (tiling->n_cells > 0 && !make_states (&tiler, cancellable, error))
    return NULL;

  return g_steal_pointer (&tiling);
}

void
ps_tiling_init_slices (PsGrid *slices, const PsConvParams *params, const PsPartition *partition)
{
  const PsShape shape = ps_conv_params_output_shape (params);
  PsIndex sizes = ps_index_sizes_of (&shape);
  PsIndex splits = { { partition->chan_groups, partition->batch } };

  sizes.at[PS_INDEX_GROUP] = ps_ceil_div (shape.channels, partition->chans_per_group);
  for (guint d = 0; d < PS_MAX_DIMS; d++)
    splits.at[PS_INDEX_FIELD + d] = d < shape.n_dims ? partition->field[d] : 1;

  ps_grid_init_even (slices, &sizes, &splits);
}

void
ps_tiling_free (PsTiling *tiling)
{
  for (guint axis = 0; axis < PS_N_GRID_AXES; axis++)
    g_free (tiling->span_of_part[axis]);
  ps_grid_clear (&tiling->slices);
  ps_grid_clear (&tiling->outputs);
  ps_grid_clear (&tiling->inputs);
  g_clear_pointer (&tiling->states, g_ptr_array_unref);
  g_free (tiling->state_of_cell);
  g_free (tiling);
}

guint64
ps_tiling_count_covered (const PsTiling *tiling)
{
  guint64 count = 1;

  for (guint axis = PS_INDEX_FIELD; axis < PS_N_GRID_AXES; axis++)
    {
      guint64 length = 0;

      for (guint32 span = 0; span < tiling->outputs.n_spans[axis]; span++)
        length += ps_span_length (tiling->outputs.spans[axis][span]);
      count *= length;
    }

  return count;
}
