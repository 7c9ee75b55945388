/* Chooses cuts through tensors, and carries them from one tensor to another. */

#include "config.h"

#include "app/charts/ps-slice.h"

#include "app/words/ps-wording.h"
#include "sim/trace/ps-inspect.h"

#include <glib/gi18n-lib.h>

guint64
ps_shape_get_dim (const PsShape *shape, guint dim)
{
  return dim == PS_SLICE_BATCH     ? shape->batch
         : dim == PS_SLICE_CHANNEL ? shape->channels
                                   : shape->field[dim - PS_SLICE_FIELD];
}

guint64
ps_element_get_dim (const PsElement *element, guint dim)
{
  return dim == PS_SLICE_BATCH     ? element->batch
         : dim == PS_SLICE_CHANNEL ? element->channel
                                   : element->field[dim - PS_SLICE_FIELD];
}

void
ps_element_set_dim (PsElement *element, guint dim, guint64 index)
{
  if (dim == PS_SLICE_BATCH)
    element->batch = index;
  else if (dim == PS_SLICE_CHANNEL)
    element->channel = index;
  else
    element->field[dim - PS_SLICE_FIELD] = index;
}

char *
ps_slice_name_dim (guint dim, guint n_field_dims)
{
  if (dim == PS_SLICE_CHANNEL)
    return g_strdup (C_ ("tensor dimension", "channel"));

  gint field_dim = dim == PS_SLICE_BATCH ? PS_DIM_BATCH : (gint) (dim - PS_SLICE_FIELD);

  return g_strdup (ps_word_dim (field_dim, n_field_dims).str);
}

PsSlice
ps_slice_default (const PsPlan *plan, PsTensorId tensor)
{
  guint n_dims = ps_plan_get_tensor_shape (plan, tensor)->n_dims;
  PsSlice slice = { .column_dim = PS_SLICE_FIELD + n_dims - 1, .tensor = tensor };
  /* A whole field with few channels is split by position, and one with many by channel. */
  gboolean is_by_channel =
      ps_shape_count_positions (&plan->output_shape) == 1 && plan->problem.channels > 32;

  slice.row_dim = n_dims == 1 || is_by_channel ? PS_SLICE_CHANNEL : slice.column_dim - 1;

  return slice;
}

gboolean
ps_slice_shows_dim (const PsSlice *slice, guint dim)
{
  return dim == slice->row_dim || dim == slice->column_dim;
}

static gboolean
passes_through (const PsSlice *slice, const PsElement *element)
{
  for (guint dim = 0; dim < PS_SLICE_FIELD + PS_MAX_DIMS; dim++)
    if (!ps_slice_shows_dim (slice, dim)
        && ps_element_get_dim (&slice->at, dim) != ps_element_get_dim (element, dim))
      return FALSE;

  return TRUE;
}

static PsElement
clamp_element (const PsElement *element, const PsShape *shape)
{
  PsElement clamped = { 0 };

  for (guint dim = 0; dim < PS_SLICE_FIELD + shape->n_dims; dim++)
    ps_element_set_dim (&clamped, dim,
                        MIN (ps_element_get_dim (element, dim), ps_shape_get_dim (shape, dim) - 1));

  return clamped;
}

PsSlice
ps_slice_translate (const PsSlice *slice, const PsPlan *plan, PsTensorId tensor)
{
  /* The slice may be of an earlier plan, whose recipe had more steps. */
  PsTensorId origin = slice->tensor < plan->program.n_tensors ? slice->tensor : tensor;
  const PsShape *from = ps_plan_get_tensor_shape (plan, origin);
  const PsShape *to = ps_plan_get_tensor_shape (plan, tensor);
  guint n_dims = PS_SLICE_FIELD + to->n_dims;
  gboolean fits = slice->row_dim < n_dims && slice->column_dim < n_dims
                  && slice->row_dim != slice->column_dim && from->n_dims == to->n_dims;
  PsSlice result = fits ? *slice : ps_slice_default (plan, tensor);
  PsElement at = clamp_element (&slice->at, from);
  PsElementWindow window = ps_inspect_window (plan, origin, &at, tensor);

  /* The middle of the window, or else the same part of the way along. */
  result.tensor = tensor;
  result.at = (PsElement){ at.batch, at.channel };
  for (guint d = 0; d < to->n_dims; d++)
    if (window.field[d].count > 0)
      result.at.field[d] = window.field[d].first + window.field[d].count / 2 * window.field[d].step;
    else if (d < from->n_dims)
      result.at.field[d] = at.field[d] * to->field[d] / from->field[d];

  return result;
}

static gboolean
follow_element (PsSlice *slice, const PsPlan *plan, PsTensorId tensor, const PsElement *element)
{
  PsSlice seen = ps_slice_translate (slice, plan, tensor);

  if (passes_through (&seen, element))
    return FALSE;

  *slice = seen;
  slice->at = *element;

  return TRUE;
}

gboolean
ps_slice_follow (PsSlice *slice, const PsPlan *plan, const PsSelection *selection)
{
  if (selection->has_element)
    return follow_element (slice, plan, selection->tensor, &selection->element);

  const PsVertex *vertex = ps_selection_get_vertex (selection, plan);
  PsElement first;
  guint64 offset;

  if (vertex == NULL
      || !ps_program_identify (&plan->program, vertex->operands[PS_OPERAND_OUT], 0, &first))
    return FALSE;

  PsTensorId result = ps_inspect_result_tensor (plan, ps_selection_get_step (selection, plan));
  PsSlice seen = ps_slice_translate (slice, plan, result);
  PsElement shown = seen.at;

  ps_element_set_dim (&shown, seen.row_dim, ps_element_get_dim (&first, seen.row_dim));
  ps_element_set_dim (&shown, seen.column_dim, ps_element_get_dim (&first, seen.column_dim));
  if (ps_program_buffer_holds (&plan->program, vertex->operands[PS_OPERAND_OUT], &shown, &offset))
    return FALSE;

  return follow_element (slice, plan, result, &first);
}
