#include "config.h"

#include "engine/formats/onnx/ps-onnx-value.h"

#include <math.h>

#include "engine/problem/ps-problem.h"

/* An empty axis counts as 1, so that the bound also holds for any part of the shape. */
static gboolean
has_extent_within (const PsOnnxValue *value, guint64 limit)
{
  guint64 extent = 1;

  for (guint d = 0; d < value->rank; d++)
    if (value->dims[d] < 0 || value->dims[d] > PS_MAX_SIZE
        || !g_uint64_checked_mul (&extent, extent, MAX (value->dims[d], 1)))
      return FALSE;

  return extent <= limit;
}

gboolean
ps_onnx_value_fits (const PsOnnxValue *value)
{
  return has_extent_within (value, G_GUINT64_CONSTANT (1) << 62);
}

gboolean
ps_onnx_value_is_small (const PsOnnxValue *value)
{
  return has_extent_within (value, PS_ONNX_MAX_ELEMENTS);
}

gboolean
ps_onnx_value_is_like (const PsOnnxValue *a, const PsOnnxValue *b)
{
  return ps_onnx_value_is_tensor (a) && ps_onnx_value_is_tensor (b) && a->type == b->type
         && a->rank == b->rank && memcmp (a->dims, b->dims, a->rank * sizeof *a->dims) == 0;
}

gint64
ps_onnx_value_product (const PsOnnxValue *value, guint begin, guint end)
{
  gint64 product = 1;

  for (guint d = begin; d < end; d++)
    product *= value->dims[d];

  return product;
}

gint64
ps_onnx_value_count (const PsOnnxValue *value)
{
  return ps_onnx_value_product (value, 0, value->rank);
}

static double
round_to_type (double element, PsOnnxType type)
{
  switch (type)
    {
    case PS_ONNX_TYPE_BOOL:
      return element != 0;
    case PS_ONNX_TYPE_INT32:
    case PS_ONNX_TYPE_INT64:
      return trunc (element);
    case PS_ONNX_TYPE_FLOAT:
      return (float) element;
    case PS_ONNX_TYPE_DOUBLE:
      return element;
    default:
      /* Any other type holds these exactly. Beyond them its rounding is not modelled. */
      return element == trunc (element) && element >= 0 && element < 8 ? element : NAN;
    }
}

void
ps_onnx_value_round (PsOnnxValue *value)
{
  for (gint64 i = 0; value->is_constant && i < ps_onnx_value_count (value); i++)
    {
      value->elements[i] = round_to_type (value->elements[i], value->type);
      value->is_constant = isfinite (value->elements[i]);
    }
}

void
ps_onnx_value_fold_view (PsOnnxValue *view, const PsOnnxValue *source, gint64 offset,
                         const gint64 *strides)
{
  view->is_constant = TRUE;

  for (gint64 i = 0; i < ps_onnx_value_count (view); i++)
    {
      gint64 from = offset;
      gint64 rest = i;

      for (guint d = view->rank; d-- > 0; rest /= view->dims[d])
        from += rest % view->dims[d] * strides[d];

      view->elements[i] = source->elements[from];
    }
}

void
ps_onnx_value_fold_broadcast (PsOnnxValue *view, const PsOnnxValue *source)
{
  gint64 strides[PS_ONNX_MAX_RANK] = { 0 };

  for (guint d = 0; d < source->rank; d++)
    if (source->dims[d] != 1)
      strides[view->rank - source->rank + d] = ps_onnx_value_product (source, d + 1, source->rank);

  ps_onnx_value_fold_view (view, source, 0, strides);
}

/* Element `index` of `count` in raw data, or NaN. */
static double
read_raw (const Onnx__Tensor *tensor, gsize index, gsize count)
{
  union
  {
    guint64 bits;
    gint64 int64;
    double real;
  } wide = { 0 };
  union
  {
    guint32 bits;
    gint32 int32;
    float real;
  } narrow;
  gsize width = tensor->raw.len / count;

  if (width * count != tensor->raw.len || width > sizeof wide)
    return NAN;

  for (gsize byte = 0; byte < width; byte++)
    wide.bits |= (guint64) tensor->raw.data[index * width + byte] << (8 * byte);
  narrow.bits = wide.bits;

  switch (tensor->type)
    {
    case PS_ONNX_TYPE_BOOL:
      return width == 1 ? (double) narrow.bits : NAN;
    case PS_ONNX_TYPE_INT32:
      return width == 4 ? (double) narrow.int32 : NAN;
    case PS_ONNX_TYPE_FLOAT:
      return width == 4 ? narrow.real : NAN;
    case PS_ONNX_TYPE_INT64:
      return width == 8 ? (double) wide.int64 : NAN;
    case PS_ONNX_TYPE_DOUBLE:
      return width == 8 ? wide.real : NAN;
    default:
      return NAN;
    }
}

/* NaN where the data is external, was dropped, or is of a type that shapes are not computed in. */
static double
read_element (const Onnx__Tensor *tensor, gsize index, gsize count)
{
  if (tensor->n_int64s == count)
    return (double) tensor->int64s[index];
  if (tensor->n_floats == count)
    return tensor->floats[index];
  if (tensor->n_doubles == count)
    return tensor->doubles[index];
  if (tensor->n_int32s == count
      && (tensor->type == PS_ONNX_TYPE_INT32 || tensor->type == PS_ONNX_TYPE_BOOL))
    return tensor->int32s[index];

  return read_raw (tensor, index, count);
}

PsOnnxValue
ps_onnx_value_from_tensor (const Onnx__Tensor *tensor)
{
  PsOnnxValue value = { .type = tensor->type, .rank = MIN (tensor->n_dims, PS_ONNX_MAX_RANK) };

  for (guint d = 0; d < value.rank; d++)
    value.dims[d] = tensor->dims[d];

  if (value.rank != tensor->n_dims || !ps_onnx_value_fits (&value))
    return (PsOnnxValue){ .gap = { PS_ONNX_GAP_UNDECLARED, tensor->name } };

  value.is_constant = ps_onnx_value_is_small (&value);
  for (gint64 i = 0, count = ps_onnx_value_count (&value); value.is_constant && i < count; i++)
    value.elements[i] = read_element (tensor, i, count);
  ps_onnx_value_round (&value);

  if (tensor->n_external > 0 && ps_onnx_value_is_small (&value))
    value.trail.external = tensor->name;

  return value;
}

const char *
ps_onnx_type_to_string (PsOnnxType type)
{
  static const char *const names[] = {
    "undefined",      "float",      "uint8",          "int8",       "uint16",   "int16",
    "int32",          "int64",      "string",         "bool",       "float16",  "double",
    "uint32",         "uint64",     "complex64",      "complex128", "bfloat16", "float8e4m3fn",
    "float8e4m3fnuz", "float8e5m2", "float8e5m2fnuz", "uint4",      "int4",     "float4e2m1",
  };

  return (guint) type < G_N_ELEMENTS (names) ? names[type] : names[0];
}
