#include "engine/layout/ps-lens.h"

static PsLayout *
lens_new (const PsLayout *base, const PsShape *shape)
{
  PsLayout *layout = g_new0 (PsLayout, 1);
  const PsIndex sizes = ps_index_sizes_of (shape);

  layout->lens = g_new0 (PsLens, 1);
  layout->lens->base = base;
  layout->lens->to_base = base->map;
  layout->tensor_shape = *shape;
  layout->n_pieces = base->n_pieces;
  layout->pieces = base->pieces;
  for (guint d = 0; d < PS_MAX_DIMS; d++)
    layout->lens->real[d] = (PsSpan){ 0, sizes.at[PS_INDEX_FIELD + d] };

  return layout;
}

/* Joins the lens's axes, outermost first in `axes`, into one row-major position, and divides that
 * among the axes of the base. */
static PsLayout *
lens_new_reordered (const PsLayout *base, const PsShape *shape, const guint32 *axes)
{
  PsLayout *layout = lens_new (base, shape);
  PsLens *lens = layout->lens;
  const PsIndexAxis joined = PS_INDEX_FIELD + axes[0];

  g_assert (shape->n_dims <= PS_MAX_DIMS);
  for (guint d = 1; d < shape->n_dims; d++)
    ps_index_map_append (&lens->reorder,
                         (PsIndexMove){ PS_INDEX_MOVE_OUTER_TO_INNER, PS_INDEX_FIELD + axes[d],
                                        joined, 1, shape->field[axes[d]] });
  if (joined != PS_INDEX_FIELD)
    ps_index_map_append (&lens->reorder, (PsIndexMove){ PS_INDEX_MOVE_OUTER_TO_OUTER, joined,
                                                        PS_INDEX_FIELD, 1, 1 });
  for (guint d = base->tensor_shape.n_dims; d-- > 1;)
    ps_index_map_append (&lens->reorder,
                         (PsIndexMove){ PS_INDEX_MOVE_INNER_TO_OUTER, PS_INDEX_FIELD,
                                        PS_INDEX_FIELD + d, base->tensor_shape.field[d], 1 });

  lens->to_base = lens->reorder;
  ps_index_map_append_map (&lens->to_base, &base->map);

  return layout;
}

PsLayout *
ps_lens_new_reshaped (const PsLayout *base, const PsShape *shape)
{
  static const guint32 in_order[PS_MAX_DIMS] = { 0, 1, 2, 3 };

  return lens_new_reordered (base, shape, in_order);
}

PsLayout *
ps_lens_new_transposed (const PsLayout *base, const guint32 *order)
{
  PsShape shape = base->tensor_shape;
  guint32 axes[PS_MAX_DIMS] = { 0 };

  for (guint d = 0; d < shape.n_dims; d++)
    {
      shape.field[d] = base->tensor_shape.field[order[d]];
      axes[order[d]] = d;
    }

  return lens_new_reordered (base, &shape, axes);
}

PsLayout *
ps_lens_new_padded (const PsLayout *base, const gint64 *lower, const gint64 *upper)
{
  PsShape shape = base->tensor_shape;

  for (guint d = 0; d < shape.n_dims; d++)
    shape.field[d] += (guint64) (lower[d] + upper[d]);

  PsLayout *layout = lens_new (base, &shape);

  for (guint d = 0; d < shape.n_dims; d++)
    {
      layout->lens->real[d].begin += (guint64) MAX (lower[d], 0);
      layout->lens->real[d].end -= (guint64) MAX (upper[d], 0);
      layout->lens->shift[d] = -lower[d];
    }

  return layout;
}

gboolean
ps_lens_has_fill (const PsLayout *layout)
{
  for (guint d = 0; d < layout->tensor_shape.n_dims; d++)
    if (ps_span_length (layout->lens->real[d]) < layout->tensor_shape.field[d])
      return TRUE;

  return FALSE;
}

static gboolean
is_real (const PsLens *lens, guint d, guint64 at)
{
  return at >= lens->real[d].begin && at < lens->real[d].end;
}

const PsLayout *
ps_lens_resolve (const PsLayout *layout, PsIndex *index)
{
  for (; layout->lens != NULL; layout = layout->lens->base)
    {
      for (guint d = 0; d < PS_MAX_DIMS; d++)
        {
          if (!is_real (layout->lens, d, index->at[PS_INDEX_FIELD + d]))
            return NULL;
          index->at[PS_INDEX_FIELD + d] += (guint64) layout->lens->shift[d];
        }
      ps_index_map_apply (&layout->lens->to_base, index);
    }

  return layout;
}

gboolean
ps_lens_show (const PsLayout *layout, PsElement *element)
{
  const PsLens *lens = layout->lens;
  PsIndex index = ps_index_from_element (element, lens->base->tensor_shape.n_dims);
  PsIndexMap inverse = { 0 };

  ps_index_map_append_inverse (&inverse, &lens->reorder);
  ps_index_map_apply (&inverse, &index);
  *element = ps_index_to_element (&index);

  for (guint d = 0; d < PS_MAX_DIMS; d++)
    {
      element->field[d] -= (guint64) lens->shift[d];
      if (!is_real (lens, d, element->field[d]))
        return FALSE;
    }

  return TRUE;
}

typedef struct
{
  const PsLens *lens;
  PsBoxFunc real_func;
  PsBoxFunc fill_func;
  gpointer user_data;
} Clip;

/* How far a box reaches along an axis, and which of its digits there takes the longest steps. */
static guint64
measure_reach (const PsBox *box, PsIndexAxis axis, guint *widest)
{
  guint64 reach = 0;

  for (guint i = 0; i < box->n_digits; i++)
    if (box->digits[i].axis == axis)
      {
        if (reach == 0 || box->digits[i].step > box->digits[*widest].step)
          *widest = i;
        reach += (box->digits[i].count - 1) * box->digits[i].step;
      }

  return reach;
}

/* The axes before `d` are known to be real. Where the box crosses a border, the steps of its widest
 * digit that stay before the border are split off, or else one step, which is then opened. */
static void
clip_from (const Clip *clip, guint d, PsBox *box)
{
  while (d < PS_MAX_DIMS)
    {
      const PsSpan real = clip->lens->real[d];
      const guint64 at = box->base.at[PS_INDEX_FIELD + d];
      const guint64 border = at < real.begin ? real.begin : at < real.end ? real.end : G_MAXUINT64;
      guint widest = 0;
      const guint64 reach = measure_reach (box, PS_INDEX_FIELD + d, &widest);

      if (at + reach < border)
        {
          if (!is_real (clip->lens, d++, at))
            {
              clip->fill_func (box, clip->user_data);
              return;
            }
          continue;
        }

      const PsDigit *digit = &box->digits[widest];
      const guint64 last = at + reach - (digit->count - 1) * digit->step;
      const guint64 taken = last < border ? (border - 1 - last) / digit->step + 1 : 1;
      PsBox front = *box;

      ps_box_set_count (&front, widest, taken);
      clip_from (clip, d, &front);
      ps_box_skip (box, widest, taken);
    }

  for (d = 0; d < PS_MAX_DIMS; d++)
    box->base.at[PS_INDEX_FIELD + d] += (guint64) clip->lens->shift[d];
  clip->real_func (box, clip->user_data);
}

void
ps_lens_clip (const PsLens *lens, PsBox *box, PsBoxFunc real_func, PsBoxFunc fill_func,
              gpointer user_data)
{
  clip_from (&(Clip){ lens, real_func, fill_func, user_data }, 0, box);
}
