/* Both cutters take as many steps of the outermost loop as stay within one piece, and open the
 * next loop only for a step that straddles a border. So they take time in borders crossed. */

#include "engine/layout/ps-cut.h"

#include "engine/layout/ps-lens.h"

typedef struct
{
  const PsLayout *layout;
  PsCutFunc func;
  gpointer user_data;
} Cutter;

/* Appends a loop inside those there are, joining it to the last if it continues it at both ends. */
static inline guint
append_dim (PsBlockDim *dims, guint n_dims, PsBlockDim dim)
{
  if (n_dims > 0 && dims[n_dims - 1].src_stride == dim.count * dim.src_stride
      && dims[n_dims - 1].dst_stride == dim.count * dim.dst_stride)
    dim.count *= dims[--n_dims].count;

  dims[n_dims] = dim;
  return n_dims + 1;
}

static inline guint
make_dims (const PsBox *box, const PsIndex *strides, PsBlockDim *dims)
{
  guint n_dims = 0;

  for (guint i = box->n_digits; i-- > 0;)
    {
      const PsDigit *digit = &box->digits[i];

      if (digit->count > 1)
        n_dims = append_dim (dims, n_dims,
                             (PsBlockDim){ digit->count, digit->step * strides->at[digit->axis],
                                           digit->dst_stride });
    }

  if (n_dims == 0)
    dims[n_dims++] = (PsBlockDim){ 1, 1, 1 };

  return n_dims;
}

/* A box that is one constant throughout, in the order of its destination. */
static void
cut_constant (const Cutter *cutter, const PsBox *box, guint32 piece)
{
  PsBlockDim dims[PS_MAX_BLOCK_DIMS];
  PsCut cut = { .piece = piece, .dst_offset = box->dst_offset, .dims = dims, .n_elements = 1 };
  PsBox sorted = { 0 };

  for (const PsDigit *digit = box->digits; digit < box->digits + box->n_digits; digit++)
    {
      guint place = sorted.n_digits++;

      for (; place > 0 && sorted.digits[place - 1].dst_stride > digit->dst_stride; place--)
        sorted.digits[place] = sorted.digits[place - 1];
      sorted.digits[place] = *digit;
      cut.n_elements *= digit->count;
    }

  cut.n_dims = make_dims (&sorted, &(PsIndex){ 0 }, dims);
  cutter->func (&cut, cutter->user_data);
}

typedef struct
{
  Cutter cutter;
  guint n_dims;
  PsBlockDim dims[PS_MAX_BLOCK_DIMS];
  struct
  {
    guint64 reach;
    guint64 n_elements;
  } inside[PS_MAX_BLOCK_DIMS]; /* of the loops inside each */
  PsCut cut;                   /* its piece is the last one met, which has these addresses */
  PsSpan span;
} LinearCut;

static void
cut_linear_from (LinearCut *state, guint level, guint64 address, guint64 dst_offset)
{
  /* The innermost loop reaches no further than its own address, so it always fits. */
  g_assert (level < state->n_dims);

  PsBlockDim *dim = &state->dims[level];
  const guint64 count = dim->count;

  for (guint64 left = count; left > 0;)
    {
      const guint64 last = address + state->inside[level].reach;
      guint64 taken = 1;

      if (address - state->span.begin >= ps_span_length (state->span))
        {
          const guint32 part = ps_layout_find_part (state->cutter.layout, address);

          state->cut.piece = state->cutter.layout->n_cells + part;
          state->span = ps_layout_get_part_span (state->cutter.layout, part);
        }

      if (last < state->span.end)
        {
          dim->count = taken = MIN (left, (state->span.end - 1 - last) / dim->src_stride + 1);
          state->cut.n_dims = state->n_dims - level;
          state->cut.src_offset = address - state->span.begin;
          state->cut.dst_offset = dst_offset;
          state->cut.dims = dim;
          state->cut.n_elements = taken * state->inside[level].n_elements;
          state->cutter.func (&state->cut, state->cutter.user_data);
        }
      else
        cut_linear_from (state, level + 1, address, dst_offset);

      left -= taken;
      address += taken * dim->src_stride;
      dst_offset += taken * dim->dst_stride;
    }

  dim->count = count;
}

static void
cut_linear (const Cutter *cutter, const PsBox *box)
{
  const PsLayout *layout = cutter->layout;
  LinearCut state;
  guint64 address = box->base.at[PS_INDEX_CHANNEL];
  guint64 reach = 0;
  guint64 n_elements = 1;

  state.cutter = *cutter;
  state.span = (PsSpan){ 0, 0 };
  state.n_dims = make_dims (box, &layout->strides, state.dims);
  for (guint level = state.n_dims; level-- > 0;)
    {
      state.inside[level].reach = reach;
      state.inside[level].n_elements = n_elements;
      reach += (state.dims[level].count - 1) * state.dims[level].src_stride;
      n_elements *= state.dims[level].count;
    }

  for (guint i = 0; i < layout->n_axes; i++)
    address += box->base.at[layout->axes[i]] * layout->strides.at[layout->axes[i]];
  cut_linear_from (&state, 0, address, box->dst_offset);
}

typedef struct
{
  const Cutter *cutter;
  PsBox *box;
  guint n_channel_digits;
  guint64 reach[PS_MAX_BLOCK_DIMS]; /* of the digits inside each, on its own axis */
  struct
  {
    PsSpan span;
    guint32 index; /* PS_NONE between cells */
  } at[PS_N_GRID_AXES];
} GridCut;

/* Finds the span or gap that the box starts in, and returns where it ends. */
static inline guint64
enter_span (GridCut *state, PsIndexAxis axis)
{
  const guint64 position = state->box->base.at[axis];
  PsSpan *span = &state->at[axis].span;

  if (position - span->begin < ps_span_length (*span))
    return span->end;

  const PsGrid *grid = &state->cutter->layout->grid;
  const guint32 index = ps_grid_find_span (grid, axis, position);
  const PsSpan next =
      index < grid->n_spans[axis] ? grid->spans[axis][index] : (PsSpan){ G_MAXUINT64 };

  state->at[axis].index = position < next.begin ? PS_NONE : index;
  *span = position < next.begin ? (PsSpan){ position, next.begin } : next;
  return span->end;
}

static void
emit_cell (const GridCut *state, guint64 n_elements)
{
  const PsLayout *layout = state->cutter->layout;
  const PsBox *box = state->box;
  PsBlockDim dims[PS_MAX_BLOCK_DIMS];
  PsCut cut = { 0, 0, box->base.at[PS_INDEX_CHANNEL], box->dst_offset, dims, n_elements };
  PsIndex strides;
  guint64 stride = layout->sizes.at[PS_INDEX_CHANNEL];
  guint32 n_cells = 1;

  strides.at[PS_INDEX_CHANNEL] = 1;
  for (guint i = 0; i < layout->n_axes; i++)
    {
      const PsIndexAxis axis = layout->axes[i];

      if (state->at[axis].index == PS_NONE)
        {
          if (layout->n_parts > 0)
            cut_linear (state->cutter, box);
          else
            cut_constant (state->cutter, box, PS_PIECE_ZEROS);
          return;
        }

      strides.at[axis] = stride;
      cut.src_offset += (box->base.at[axis] - state->at[axis].span.begin) * stride;
      cut.piece += state->at[axis].index * n_cells;
      stride *= ps_span_length (state->at[axis].span);
      n_cells *= layout->grid.n_spans[axis];
    }

  cut.n_dims = make_dims (box, &strides, dims);
  state->cutter->func (&cut, state->cutter->user_data);
}

/* Cuts along the innermost `n_open` digits; those outside them are within one span. */
static void
cut_grid_from (GridCut *state, guint n_open, guint64 n_elements)
{
  const guint level = n_open - 1;
  PsBox *box = state->box;
  const PsDigit digit = box->digits[level];
  const guint64 reach = state->reach[level];
  guint64 *at = &box->base.at[digit.axis];
  const guint64 n_per_step = n_elements / digit.count;
  guint n_inside = level; /* the digits of the axes inside this one */

  while (n_inside > 0 && box->digits[n_inside - 1].axis == digit.axis)
    n_inside--;

  for (guint64 left = digit.count; left > 0;)
    {
      const guint64 room = enter_span (state, digit.axis) - *at;
      const guint64 taken = reach < room ? MIN (left, (room - 1 - reach) / digit.step + 1) : 1;
      const guint next = reach < room ? n_inside : level;

      box->digits[level].count = taken;
      if (next == state->n_channel_digits)
        emit_cell (state, taken * n_per_step);
      else
        cut_grid_from (state, next, taken * n_per_step);
      left -= taken;
      *at += taken * digit.step;
      box->dst_offset += taken * digit.dst_stride;
    }

  box->digits[level].count = digit.count;
  *at -= digit.count * digit.step;
  box->dst_offset -= digit.count * digit.dst_stride;
}

static void
cut_grid (const Cutter *cutter, PsBox *box)
{
  GridCut state;
  PsIndex reach = { 0 };
  guint64 n_elements = 1;

  state.cutter = cutter;
  state.box = box;
  state.n_channel_digits = 0;
  for (guint level = 0; level < box->n_digits; level++)
    {
      const PsDigit *digit = &box->digits[level];

      state.n_channel_digits += digit->axis == PS_INDEX_CHANNEL;
      n_elements *= digit->count;
      state.reach[level] = reach.at[digit->axis];
      reach.at[digit->axis] += (digit->count - 1) * digit->step;
    }

  for (guint i = 0; i < cutter->layout->n_axes; i++)
    {
      const PsIndexAxis axis = cutter->layout->axes[i];

      state.at[axis].span = (PsSpan){ 0, 0 };
      if (reach.at[axis] == 0)
        enter_span (&state, axis);
    }

  if (box->n_digits == state.n_channel_digits)
    emit_cell (&state, n_elements);
  else
    cut_grid_from (&state, box->n_digits, n_elements);
}

/* Innermost first, which is how boxes are made. */
static void
sort_digits (PsBox *box)
{
  for (guint i = 1; i < box->n_digits; i++)
    for (PsDigit *digit = &box->digits[i]; digit > box->digits; digit--)
      {
        if (digit[-1].axis > digit->axis
            || (digit[-1].axis == digit->axis && digit[-1].step <= digit->step))
          break;

        const PsDigit inner = *digit;

        *digit = digit[-1];
        digit[-1] = inner;
      }
}

static void
cut_mapped_box (PsBox *box, gpointer user_data)
{
  const Cutter *cutter = user_data;

  sort_digits (box);
  if (cutter->layout->n_cells > 0)
    cut_grid (cutter, box);
  else
    cut_linear (cutter, box);
}

static void
cut_beneath_lens (PsBox *box, gpointer user_data)
{
  const Cutter *cutter = user_data;
  const PsLens *lens = cutter->layout->lens;

  ps_cut_box (lens->base, &lens->to_base, box, cutter->func, cutter->user_data);
}

static void
cut_fill (PsBox *box, gpointer user_data)
{
  cut_constant (user_data, box, PS_PIECE_FILL);
}

static void
cut_through_lens (PsBox *box, gpointer user_data)
{
  const Cutter *cutter = user_data;

  ps_lens_clip (cutter->layout->lens, box, cut_beneath_lens, cut_fill, user_data);
}

void
ps_cut_box (const PsLayout *layout, const PsIndexMap *map, PsBox *box, PsCutFunc func,
            gpointer user_data)
{
  Cutter cutter = { layout, func, user_data };

  ps_index_map_push (map, box, layout->lens != NULL ? cut_through_lens : cut_mapped_box, &cutter);
}

void
ps_cut_tensor (const PsLayout *layout, PsCutFunc func, gpointer user_data)
{
  PsBox box;

  ps_box_init_tensor (&box, &layout->tensor_shape);
  ps_cut_box (layout, &layout->map, &box, func, user_data);
}
