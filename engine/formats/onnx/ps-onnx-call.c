#include "config.h"

#include "engine/formats/onnx/ps-onnx-call.h"

#include <math.h>

#include "engine/problem/ps-problem.h"

static const PsOnnxValue stand_in = { 0 };

gint64
ps_onnx_clamp (double number)
{
  return (gint64) fmin (fmax (number, -PS_MAX_SIZE), PS_MAX_SIZE);
}

gboolean
ps_onnx_list_contains (const PsOnnxList *list, gint64 item)
{
  for (guint i = 0; i < list->n; i++)
    if (list->items[i] == item)
      return TRUE;

  return FALSE;
}

void
ps_onnx_call_fail (PsOnnxCall *call, PsOnnxGapKind kind)
{
  if (ps_onnx_call_is_sound (call))
    call->gap = (PsOnnxGap){ kind, call->op, call->label };
}

gboolean
ps_onnx_call_has_input (const PsOnnxCall *call, guint index)
{
  return index < call->node->n_inputs && call->inputs[index] != NULL;
}

const PsOnnxValue *
ps_onnx_call_get_input (PsOnnxCall *call, guint index)
{
  if (!ps_onnx_call_has_input (call, index))
    ps_onnx_call_fail (call, PS_ONNX_GAP_MISFIT);
  else if (ps_onnx_value_is_known (call->inputs[index]))
    return call->inputs[index];
  else if (ps_onnx_call_is_sound (call))
    call->gap = call->inputs[index]->gap;

  return &stand_in;
}

const PsOnnxValue *
ps_onnx_call_get_constant (PsOnnxCall *call, guint index)
{
  const PsOnnxValue *input = ps_onnx_call_get_input (call, index);

  if (input->is_constant)
    return input;

  ps_onnx_call_fail (call, PS_ONNX_GAP_NEEDS_DATA);
  return &stand_in;
}

const Onnx__Attribute *
ps_onnx_call_find_attribute (const PsOnnxCall *call, const char *name)
{
  for (gsize i = 0; i < call->n_attributes; i++)
    if (g_strcmp0 (call->attributes[i].name, name) == 0)
      return &call->attributes[i];

  return NULL;
}

const char *
ps_onnx_call_get_text (const PsOnnxCall *call, const char *name, const char *fallback)
{
  const Onnx__Attribute *attribute = ps_onnx_call_find_attribute (call, name);

  return attribute != NULL && attribute->text[0] != '\0' ? attribute->text : fallback;
}

gint64
ps_onnx_call_get_int (const PsOnnxCall *call, const char *name, gint64 fallback)
{
  const Onnx__Attribute *attribute = ps_onnx_call_find_attribute (call, name);

  return attribute != NULL ? ps_onnx_clamp ((double) attribute->integer) : fallback;
}

PsOnnxList
ps_onnx_call_get_list (PsOnnxCall *call, const char *name, guint index)
{
  const Onnx__Attribute *attribute = ps_onnx_call_find_attribute (call, name);
  PsOnnxList list = { 0 };

  if (attribute != NULL)
    {
      if (ps_onnx_call_require (call, attribute->n_integers <= PS_ONNX_MAX_ELEMENTS))
        for (; list.n < attribute->n_integers; list.n++)
          list.items[list.n] = ps_onnx_clamp ((double) attribute->integers[list.n]);
    }
  else if (ps_onnx_call_has_input (call, index))
    {
      const PsOnnxValue *input = ps_onnx_call_get_constant (call, index);

      for (; list.n < ps_onnx_value_count (input); list.n++)
        list.items[list.n] = ps_onnx_clamp (input->elements[list.n]);
    }

  return list;
}

gint64
ps_onnx_call_get_scalar (PsOnnxCall *call, const char *name, guint index, gint64 fallback)
{
  if (!ps_onnx_call_has_input (call, index))
    return ps_onnx_call_get_int (call, name, fallback);

  PsOnnxList list = ps_onnx_call_get_list (call, NULL, index);

  return ps_onnx_call_require (call, list.n == 1) ? list.items[0] : fallback;
}

guint
ps_onnx_call_resolve_axis (PsOnnxCall *call, gint64 axis, guint rank)
{
  gint64 from_front = axis < 0 ? axis + rank : axis;

  return ps_onnx_call_require (call, from_front >= 0 && from_front < rank) ? from_front : 0;
}

PsOnnxList
ps_onnx_call_get_axes (PsOnnxCall *call, guint index, guint rank)
{
  PsOnnxList given = ps_onnx_call_get_list (call, "axes", index);
  PsOnnxList axes = { 0 };

  for (guint i = 0; i < (given.n > 0 ? given.n : rank); i++)
    {
      guint axis = given.n > 0 ? ps_onnx_call_resolve_axis (call, given.items[i], rank) : i;

      if (ps_onnx_call_require (call, !ps_onnx_list_contains (&axes, axis)))
        axes.items[axes.n++] = axis;
    }

  return axes;
}

void
ps_onnx_call_append (PsOnnxCall *call, PsOnnxValue *out, gint64 size)
{
  if (ps_onnx_call_require (call, out->rank < PS_ONNX_MAX_RANK))
    out->dims[out->rank++] = size;
}

void
ps_onnx_call_append_all (PsOnnxCall *call, PsOnnxValue *out, const gint64 *sizes, guint n)
{
  for (guint i = 0; i < n; i++)
    ps_onnx_call_append (call, out, sizes[i]);
}

const PsOnnxValue *
ps_onnx_call_copy_shape (PsOnnxCall *call, PsOnnxValue *out, guint index)
{
  const PsOnnxValue *input = ps_onnx_call_get_input (call, index);

  out->rank = input->rank;
  memcpy (out->dims, input->dims, sizeof out->dims);

  return input;
}

void
ps_onnx_call_broadcast (PsOnnxCall *call, PsOnnxValue *out, const gint64 *sizes, guint rank)
{
  if (!ps_onnx_call_require (call, rank <= PS_ONNX_MAX_RANK))
    return;

  for (; out->rank < rank; out->rank++)
    {
      memmove (out->dims + 1, out->dims, out->rank * sizeof *out->dims);
      out->dims[0] = 1;
    }

  for (guint d = 0; d < rank; d++)
    {
      gint64 *size = &out->dims[out->rank - rank + d];

      if (*size == 1)
        *size = sizes[d];
      else
        ps_onnx_call_require (call, sizes[d] == 1 || sizes[d] == *size);
    }
}

gboolean
ps_onnx_call_can_fold (const PsOnnxCall *call, const PsOnnxValue *out, const PsOnnxValue *source)
{
  return ps_onnx_call_is_sound (call) && source->is_constant && ps_onnx_value_is_small (out);
}
