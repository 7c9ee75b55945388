#include "config.h"

#include "engine/formats/onnx/ps-onnx-call.h"

#include <math.h>

#include "engine/problem/ps-problem.h"

#define MAX_STORE_BYTES ((gsize) 32 << 20)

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
ps_onnx_call_get_any (PsOnnxCall *call, guint index)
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
ps_onnx_call_get_input (PsOnnxCall *call, guint index)
{
  const PsOnnxValue *input = ps_onnx_call_get_any (call, index);

  if (input->kind == PS_ONNX_KIND_TENSOR)
    return input;

  ps_onnx_call_fail (call, PS_ONNX_GAP_MISFIT);
  return &stand_in;
}

const PsOnnxValue *
ps_onnx_call_get_constant (PsOnnxCall *call, guint index)
{
  const PsOnnxValue *input = ps_onnx_call_get_input (call, index);

  if (input->is_constant)
    return input;

  if (input->trail.external != NULL && ps_onnx_call_is_sound (call))
    call->gap = (PsOnnxGap){ PS_ONNX_GAP_EXTERNAL, input->trail.external };

  ps_onnx_call_fail (call, PS_ONNX_GAP_NEEDS_DATA);
  return &stand_in;
}

gboolean
ps_onnx_call_is (const PsOnnxCall *call, const char *ops)
{
  gsize length = strlen (call->op);

  for (const char *op = ops; *op != '\0'; op += strspn (op, " "))
    {
      gsize own = strcspn (op, " ");

      if (own == length && memcmp (op, call->op, length) == 0)
        return TRUE;
      op += own;
    }

  return FALSE;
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

PsOnnxList
ps_onnx_call_get_reduced_axes (PsOnnxCall *call)
{
  PsOnnxList axes = ps_onnx_call_get_axes (call, 1, ps_onnx_call_get_input (call, 0)->rank);

  if (ps_onnx_call_get_list (call, "axes", 1).n == 0
      && ps_onnx_call_get_int (call, "noop_with_empty_axes", 0) != 0)
    axes.n = 0;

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

void
ps_onnx_call_insert_axis (PsOnnxCall *call, PsOnnxValue *out, gint64 axis, gint64 size)
{
  guint at = ps_onnx_call_resolve_axis (call, axis, out->rank + 1);

  if (!ps_onnx_call_require (call, out->rank < PS_ONNX_MAX_RANK))
    return;

  memmove (out->dims + at + 1, out->dims + at, (out->rank++ - at) * sizeof *out->dims);
  out->dims[at] = size;
}

gint64
ps_onnx_call_remove_axis (PsOnnxCall *call, PsOnnxValue *out, gint64 axis)
{
  guint at = ps_onnx_call_resolve_axis (call, axis, out->rank);
  gint64 size = out->dims[at];

  if (ps_onnx_call_is_sound (call))
    memmove (out->dims + at, out->dims + at + 1, (--out->rank - at) * sizeof *out->dims);

  return size;
}

/* NULL if the call fails. */
static gpointer
allocate (PsOnnxCall *call, gsize size_bytes)
{
  if (!ps_onnx_call_require (call, call->store->size_bytes + size_bytes <= MAX_STORE_BYTES))
    return NULL;

  gpointer block = g_malloc0 (size_bytes);

  call->store->size_bytes += size_bytes;
  g_ptr_array_add (call->store->blocks, block);

  return block;
}

const PsOnnxValue **
ps_onnx_call_make_sequence (PsOnnxCall *call, PsOnnxValue *out, gint64 n_items)
{
  if (!ps_onnx_call_require (call, n_items >= 0 && n_items <= PS_ONNX_MAX_ITEMS))
    return NULL;

  const PsOnnxValue **items = allocate (call, (n_items + 1) * sizeof (gpointer));

  if (items != NULL)
    *out = (PsOnnxValue){ .kind = PS_ONNX_KIND_SEQUENCE, .n_items = n_items, .items = items };

  return items;
}

const PsOnnxValue *
ps_onnx_call_keep (PsOnnxCall *call, const PsOnnxValue *value)
{
  PsOnnxValue *copy = allocate (call, sizeof *copy);

  if (copy == NULL)
    return &stand_in;

  *copy = *value;
  return copy;
}

gboolean
ps_onnx_call_can_fold (const PsOnnxCall *call, const PsOnnxValue *out, const PsOnnxValue *source)
{
  return ps_onnx_call_is_sound (call) && source->is_constant && ps_onnx_value_is_small (out);
}
