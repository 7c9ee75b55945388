/* Operators that make a tensor from attributes, sizes or other constants, and those whose shape
 * only a run would tell. */

#include "config.h"

#include <math.h>

#include "engine/formats/onnx/ps-onnx-rules.h"

static void
set_scalar (PsOnnxValue *out, PsOnnxType type, double element)
{
  *out = (PsOnnxValue){ .type = type, .is_constant = TRUE, .elements = { element } };
}

static void
infer_constant (PsOnnxCall *call, const PsOnnxRule *rule, PsOnnxValue *out)
{
  if (!ps_onnx_call_require (call, call->n_attributes == 1))
    return;

  const Onnx__Attribute *given = &call->attributes[0];

  if (given->tensor != NULL)
    {
      *out = ps_onnx_value_from_tensor (given->tensor);
      ps_onnx_call_require (call, ps_onnx_value_is_known (out));
    }
  else if (g_str_equal (given->name, "value_int"))
    set_scalar (out, PS_ONNX_TYPE_INT64, (double) given->integer);
  else if (g_str_equal (given->name, "value_float"))
    set_scalar (out, PS_ONNX_TYPE_FLOAT, given->real);
  else if (g_str_equal (given->name, "value_ints") || g_str_equal (given->name, "value_floats"))
    {
      gboolean is_float = g_str_equal (given->name, "value_floats");

      out->type = is_float ? PS_ONNX_TYPE_FLOAT : PS_ONNX_TYPE_INT64;
      ps_onnx_call_append (call, out, is_float ? given->n_reals : given->n_integers);
      out->is_constant = ps_onnx_value_is_small (out);
      for (gint64 i = 0; out->is_constant && i < out->dims[0]; i++)
        out->elements[i] = is_float ? given->reals[i] : (double) given->integers[i];
    }
  else
    ps_onnx_call_fail (call, PS_ONNX_GAP_NO_RULE);
}

static void
infer_from_sizes (PsOnnxCall *call, const PsOnnxRule *rule, PsOnnxValue *out)
{
  PsOnnxList sizes = ps_onnx_call_get_list (call, "shape", 0);

  ps_onnx_call_append_all (call, out, sizes.items, sizes.n);
  out->type = ps_onnx_call_get_int (call, "dtype",
                                    ps_onnx_call_get_int (call, "data_type", PS_ONNX_TYPE_FLOAT));
}

static void
infer_constant_of_shape (PsOnnxCall *call, const PsOnnxRule *rule, PsOnnxValue *out)
{
  const Onnx__Attribute *given = ps_onnx_call_find_attribute (call, "value");
  PsOnnxValue fill;

  set_scalar (&fill, PS_ONNX_TYPE_FLOAT, 0);
  if (given != NULL && given->tensor != NULL)
    fill = ps_onnx_value_from_tensor (given->tensor);

  infer_from_sizes (call, rule, out);
  out->type = fill.type;
  if (ps_onnx_call_can_fold (call, out, &fill))
    ps_onnx_value_fold_view (out, &fill, 0, (gint64[PS_ONNX_MAX_RANK]){ 0 });
}

static gint64
get_shape_bound (const PsOnnxCall *call, const char *name, gint64 fallback, gint64 rank)
{
  gint64 bound = ps_onnx_call_get_int (call, name, fallback);

  return CLAMP (bound < 0 ? bound + rank : bound, 0, rank);
}

static void
infer_shape (PsOnnxCall *call, const PsOnnxRule *rule, PsOnnxValue *out)
{
  const PsOnnxValue *input = ps_onnx_call_get_input (call, 0);
  gint64 start = get_shape_bound (call, "start", 0, input->rank);
  gint64 end = get_shape_bound (call, "end", input->rank, input->rank);

  ps_onnx_call_append (call, out, MAX (end - start, 0));
  out->is_constant = TRUE;
  for (gint64 d = start; d < end; d++)
    out->elements[d - start] = (double) input->dims[d];
}

static void
infer_size (PsOnnxCall *call, const PsOnnxRule *rule, PsOnnxValue *out)
{
  set_scalar (out, PS_ONNX_TYPE_INT64,
              (double) ps_onnx_value_count (ps_onnx_call_get_input (call, 0)));
}

static void
infer_range (PsOnnxCall *call, const PsOnnxRule *rule, PsOnnxValue *out)
{
  double start = ps_onnx_call_get_constant (call, 0)->elements[0];
  double limit = ps_onnx_call_get_constant (call, 1)->elements[0];
  double step = ps_onnx_call_get_constant (call, 2)->elements[0];

  if (!ps_onnx_call_require (call, step != 0))
    return;

  ps_onnx_call_append (call, out, ps_onnx_clamp (fmax (ceil ((limit - start) / step), 0)));
  out->is_constant = ps_onnx_value_is_small (out);
  for (gint64 i = 0; out->is_constant && i < out->dims[0]; i++)
    out->elements[i] = start + (double) i * step;
}

static void
infer_one_hot (PsOnnxCall *call, const PsOnnxRule *rule, PsOnnxValue *out)
{
  const PsOnnxValue *indices = ps_onnx_call_get_input (call, 0);
  guint axis =
      ps_onnx_call_resolve_axis (call, ps_onnx_call_get_int (call, "axis", -1), indices->rank + 1);

  ps_onnx_call_append_all (call, out, indices->dims, axis);
  ps_onnx_call_append (call, out, ps_onnx_call_get_scalar (call, NULL, 1, -1));
  ps_onnx_call_append_all (call, out, indices->dims + axis, indices->rank - axis);
  out->type = ps_onnx_call_get_input (call, 2)->type;
}

static void
infer_signal_window (PsOnnxCall *call, const PsOnnxRule *rule, PsOnnxValue *out)
{
  ps_onnx_call_append (call, out, ps_onnx_call_get_scalar (call, NULL, 0, -1));
  out->type = ps_onnx_call_get_int (call, "output_datatype", PS_ONNX_TYPE_FLOAT);
}

static void
infer_mel_weights (PsOnnxCall *call, const PsOnnxRule *rule, PsOnnxValue *out)
{
  ps_onnx_call_append (call, out, ps_onnx_call_get_scalar (call, NULL, 1, -4) / 2 + 1);
  infer_signal_window (call, rule, out);
}

static void
infer_multinomial (PsOnnxCall *call, const PsOnnxRule *rule, PsOnnxValue *out)
{
  ps_onnx_call_require (call, ps_onnx_call_copy_shape (call, out, 0)->rank == 2);
  out->dims[1] = ps_onnx_call_get_int (call, "sample_size", 1);
  out->type = ps_onnx_call_get_int (call, "dtype", PS_ONNX_TYPE_INT32);
}

static void
infer_term_counts (PsOnnxCall *call, const PsOnnxRule *rule, PsOnnxValue *out)
{
  const Onnx__Attribute *places = ps_onnx_call_find_attribute (call, "ngram_indexes");
  gint64 last = -1;

  for (gsize i = 0; places != NULL && i < places->n_integers; i++)
    last = MAX (last, ps_onnx_clamp ((double) places->integers[i]));

  ps_onnx_call_copy_shape (call, out, 0);
  out->dims[ps_onnx_call_resolve_axis (call, -1, out->rank)] = last + 1;
}

static void
infer_nothing (PsOnnxCall *call, const PsOnnxRule *rule, PsOnnxValue *out)
{
  /* An earlier gap is the better reason: setting a dimension may settle an If. */
  for (guint i = 0; i < call->node->n_inputs; i++)
    if (ps_onnx_call_has_input (call, i))
      ps_onnx_call_get_any (call, i);
  ps_onnx_call_fail (call, PS_ONNX_GAP_NEEDS_DATA);
}

const PsOnnxRule ps_onnx_source_rules[] = {
  { "Constant", infer_constant },
  { "ConstantOfShape", infer_constant_of_shape },
  { "RandomNormal RandomUniform ai.graphcore:Init", infer_from_sizes },
  { "Multinomial", infer_multinomial },
  { "TfIdfVectorizer", infer_term_counts, PS_ONNX_TYPE_FLOAT },
  { "Shape", infer_shape, PS_ONNX_TYPE_INT64 },
  { "Size", infer_size },
  { "Range", infer_range },
  { "OneHot", infer_one_hot },
  { "BlackmanWindow HammingWindow HannWindow", infer_signal_window },
  { "MelWeightMatrix", infer_mel_weights },
  { "Compress ImageDecoder NonMaxSuppression NonZero StringNormalizer StringSplit Unique",
    infer_nothing },
  /* These stand unless ps-onnx-control.c finds better in the subgraphs. */
  { "If Loop Scan SequenceMap ai.graphcore:Call", infer_nothing },
  { NULL },
};
