/* Operators whose result has the shape of an input, or of all inputs broadcast together. Those that
 * exporters compute sizes with also fold. */

#include "config.h"

#include <math.h>

#include "engine/formats/onnx/ps-onnx-rules.h"

/* clang-format off */
static double same (double a) { return a; }
static double negate (double a) { return -a; }
static double invert (double a) { return 1 / a; }
static double rectify (double a) { return fmax (a, 0); }
static double is_false (double a) { return a == 0; }
static double subtract (double a, double b) { return a - b; }
static double divide (double a, double b) { return a / b; }
static double modulo (double a, double b) { return a - floor (a / b) * b; }
static double is_equal (double a, double b) { return a == b; }
static double is_unequal (double a, double b) { return a != b; }
static double is_less (double a, double b) { return a < b; }
static double is_greater (double a, double b) { return a > b; }
static double is_at_most (double a, double b) { return a <= b; }
static double is_at_least (double a, double b) { return a >= b; }
/* clang-format on */

/* Further outputs, such as a normalisation's statistics, have other shapes. */
static void
infer_like_input (PsOnnxCall *call, const PsOnnxRule *rule, PsOnnxValue *out)
{
  const PsOnnxValue *input = ps_onnx_call_copy_shape (call, out, 0);

  if (call->output > 0)
    ps_onnx_call_fail (call, PS_ONNX_GAP_NO_RULE);

  out->is_constant = input->is_constant && rule->unary != NULL;
  for (gint64 i = 0; out->is_constant && i < ps_onnx_value_count (out); i++)
    out->elements[i] = rule->unary (input->elements[i]);
}

/* Of a sequence or an optional too. */
static void
infer_identity (PsOnnxCall *call, const PsOnnxRule *rule, PsOnnxValue *out)
{
  *out = *ps_onnx_call_get_any (call, 0);
}

static void
infer_like_second (PsOnnxCall *call, const PsOnnxRule *rule, PsOnnxValue *out)
{
  out->type = ps_onnx_call_copy_shape (call, out, 1)->type;
}

static void
infer_dropout (PsOnnxCall *call, const PsOnnxRule *rule, PsOnnxValue *out)
{
  ps_onnx_call_copy_shape (call, out, 0);
  if (call->output == 1 && call->opset >= 10)
    out->type = PS_ONNX_TYPE_BOOL;
}

static void
infer_typed_by_attribute (PsOnnxCall *call, const PsOnnxRule *rule, PsOnnxValue *out)
{
  infer_like_input (call, rule, out);
  out->type = ps_onnx_call_get_int (call, "to", ps_onnx_call_get_int (call, "dtype", out->type));
}

static void
infer_typed_by_second (PsOnnxCall *call, const PsOnnxRule *rule, PsOnnxValue *out)
{
  infer_like_input (call, rule, out);
  out->type = ps_onnx_call_get_int (call, "output_dtype", 0);
  if (out->type == PS_ONNX_TYPE_UNDEFINED)
    out->type = ps_onnx_call_get_input (call, 1)->type;
}

static void
infer_quantize (PsOnnxCall *call, const PsOnnxRule *rule, PsOnnxValue *out)
{
  infer_like_input (call, rule, out);
  out->type = ps_onnx_call_has_input (call, 2)
                  ? ps_onnx_call_get_input (call, 2)->type
                  : ps_onnx_call_get_int (call, "output_dtype", PS_ONNX_TYPE_UINT8);
}

/* The tensor, then its scale and zero point as scalars. */
static void
infer_dynamic_quantize (PsOnnxCall *call, const PsOnnxRule *rule, PsOnnxValue *out)
{
  if (call->output == 0)
    ps_onnx_call_copy_shape (call, out, 0);
  out->type = call->output == 1 ? PS_ONNX_TYPE_FLOAT : PS_ONNX_TYPE_UINT8;
}

/* Combines input `index` into `out`, or finds that `out` is no constant. */
static void
fold_input (PsOnnxCall *call, guint index, double (*combine) (double, double), PsOnnxValue *out)
{
  const PsOnnxValue *input = call->inputs[index];

  out->is_constant =
      out->is_constant && combine != NULL && ps_onnx_call_can_fold (call, out, input);
  if (!out->is_constant)
    return;

  PsOnnxValue operand = *out;

  ps_onnx_value_fold_broadcast (&operand, input);
  for (gint64 i = 0; i < ps_onnx_value_count (out); i++)
    out->elements[i] = combine (out->elements[i], operand.elements[i]);
}

static void
broadcast_input (PsOnnxCall *call, guint index, PsOnnxValue *out)
{
  const PsOnnxValue *input = ps_onnx_call_get_input (call, index);

  ps_onnx_call_broadcast (call, out, input->dims, input->rank);
}

static void
infer_broadcast (PsOnnxCall *call, const PsOnnxRule *rule, PsOnnxValue *out)
{
  const PsOnnxValue *first = ps_onnx_call_copy_shape (call, out, 0);

  /* Before opset 7, the second input was stretched over the first from a given axis. */
  if (ps_onnx_call_get_int (call, "broadcast", 0) != 0)
    return;

  for (guint i = 1; i < call->node->n_inputs; i++)
    broadcast_input (call, i, out);

  if (ps_onnx_call_can_fold (call, out, first) && rule->binary != NULL)
    ps_onnx_value_fold_broadcast (out, first);
  for (guint i = 1; out->is_constant && i < call->node->n_inputs; i++)
    fold_input (call, i, rule->binary, out);
}

static void
infer_mod (PsOnnxCall *call, const PsOnnxRule *rule, PsOnnxValue *out)
{
  gboolean follows_dividend = ps_onnx_call_get_int (call, "fmod", 0) != 0;

  infer_broadcast (call, &(PsOnnxRule){ .binary = follows_dividend ? fmod : modulo }, out);
}

static void
infer_clip (PsOnnxCall *call, const PsOnnxRule *rule, PsOnnxValue *out)
{
  infer_like_input (call, rule, out);

  /* Before opset 11 the bounds were attributes, and only for floats. */
  out->is_constant = out->is_constant && call->n_attributes == 0;
  for (guint i = 1; out->is_constant && i <= 2; i++)
    if (ps_onnx_call_has_input (call, i))
      fold_input (call, i, call->inputs[i]->rank > 0 ? NULL : i == 1 ? fmax : fmin, out);
}

static void
infer_where (PsOnnxCall *call, const PsOnnxRule *rule, PsOnnxValue *out)
{
  PsOnnxValue operands[3];

  for (guint i = 0; i < G_N_ELEMENTS (operands); i++)
    broadcast_input (call, i, out);
  out->type = ps_onnx_call_get_input (call, 1)->type;

  for (guint i = 0; i < G_N_ELEMENTS (operands); i++)
    {
      const PsOnnxValue *input = ps_onnx_call_get_input (call, i);

      if (!ps_onnx_call_can_fold (call, out, input))
        return;
      operands[i] = *out;
      ps_onnx_value_fold_broadcast (&operands[i], input);
    }

  out->is_constant = TRUE;
  for (gint64 i = 0; i < ps_onnx_value_count (out); i++)
    out->elements[i] = operands[operands[0].elements[i] != 0 ? 1 : 2].elements[i];
}

/* Each operand is followed by its scale and zero point. */
static void
infer_quantized_pair (PsOnnxCall *call, const PsOnnxRule *rule, PsOnnxValue *out)
{
  broadcast_input (call, 0, out);
  broadcast_input (call, 3, out);
}

const PsOnnxRule ps_onnx_elementwise_rules[] = {
  { "Acos Acosh Asin Asinh Atan Atanh BitwiseNot Cos Cosh Erf Exp Log Sign Sin Sinh Tan Tanh",
    infer_like_input },
  { "Celu Elu Gelu HardSigmoid HardSwish Hardmax LeakyRelu LogSoftmax Mish PRelu Selu Shrink "
    "Sigmoid Softmax Softplus Softsign Swish ThresholdedRelu",
    infer_like_input },
  { "BatchNormalization GroupNormalization InstanceNormalization LRN LayerNormalization "
    "LpNormalization MeanVarianceNormalization RMSNormalization",
    infer_like_input },
  { "CumProd CumSum ReverseSequence RotaryEmbedding Scatter ScatterElements ScatterND "
    "TensorScatter Trilu",
    infer_like_input },
  { "Affine ImageScaler ParametricSoftplus Scale ScaledTanh SimplifiedLayerNormalization",
    infer_like_input },
  { "com.microsoft:BiasGelu com.microsoft:FastGelu com.microsoft:Gelu com.microsoft:QuickGelu "
    "com.microsoft:QLinearLeakyRelu com.microsoft:QLinearSigmoid com.microsoft:QLinearSoftmax "
    "com.microsoft:SkipLayerNormalization",
    infer_like_input },
  { "ai.graphcore:BatchNormalization ai.graphcore:BitwiseNot ai.graphcore:CopyVarUpdate "
    "ai.graphcore:DynamicAdd ai.graphcore:DynamicUpdate ai.graphcore:DynamicZero "
    "ai.graphcore:Expm1 ai.graphcore:Gelu ai.graphcore:GeluErf ai.graphcore:GroupNormalization "
    "ai.graphcore:IncrementMod ai.graphcore:Log1p ai.graphcore:NearbyInt "
    "ai.graphcore:ReplicatedAllReduce ai.graphcore:Reverse ai.graphcore:Round ai.graphcore:Scale "
    "ai.graphcore:ShapedDropout ai.graphcore:Square ai.graphcore:Swish ai.graphcore:TensorRemap",
    infer_like_input },
  { "ai.graphcore:Detach ai.graphcore:Nop ai.graphcore:PrintTensor", infer_identity },
  { "ai.graphcore:SequenceSlice", infer_like_second },
  { "ai.graphcore:Atan2 ai.graphcore:BitwiseAnd ai.graphcore:BitwiseOr ai.graphcore:BitwiseXnor "
    "ai.graphcore:BitwiseXor ai.graphcore:Fmod ai.graphcore:Remainder ai.graphcore:ScaledAdd",
    infer_broadcast },
  { "IsInf IsNaN RegexFullMatch", infer_like_input, PS_ONNX_TYPE_BOOL },
  { "Identity", infer_identity },
  { "Abs", infer_like_input, .unary = fabs },
  { "Ceil", infer_like_input, .unary = ceil },
  { "Floor", infer_like_input, .unary = floor },
  { "Neg", infer_like_input, .unary = negate },
  { "Not", infer_like_input, .unary = is_false },
  { "Reciprocal", infer_like_input, .unary = invert },
  { "Relu", infer_like_input, .unary = rectify },
  { "Round", infer_like_input, .unary = nearbyint },
  { "Sqrt", infer_like_input, .unary = sqrt },
  { "Clip", infer_clip, .unary = same },
  { "Dropout", infer_dropout },
  { "Cast", infer_typed_by_attribute, .unary = same },
  { "Bernoulli BitCast EyeLike RandomNormalLike RandomUniformLike", infer_typed_by_attribute },
  { "CastLike", infer_typed_by_second, .unary = same },
  { "DequantizeLinear com.microsoft:DequantizeLinear", infer_typed_by_second },
  { "QuantizeLinear com.microsoft:QuantizeLinear", infer_quantize },
  { "DynamicQuantizeLinear", infer_dynamic_quantize },
  { "BitShift BitwiseAnd BitwiseOr BitwiseXor Mean StringConcat", infer_broadcast },
  { "Add Sum", infer_broadcast, .binary = ps_onnx_add },
  { "Sub", infer_broadcast, .binary = subtract },
  { "Mul And", infer_broadcast, .binary = ps_onnx_multiply },
  { "Div", infer_broadcast, .binary = divide },
  { "Pow", infer_broadcast, .binary = pow },
  { "Min", infer_broadcast, .binary = fmin },
  { "Max Or", infer_broadcast, .binary = fmax },
  { "Xor", infer_broadcast, .binary = is_unequal },
  { "Equal", infer_broadcast, PS_ONNX_TYPE_BOOL, .binary = is_equal },
  { "Less", infer_broadcast, PS_ONNX_TYPE_BOOL, .binary = is_less },
  { "Greater", infer_broadcast, PS_ONNX_TYPE_BOOL, .binary = is_greater },
  { "LessOrEqual", infer_broadcast, PS_ONNX_TYPE_BOOL, .binary = is_at_most },
  { "GreaterOrEqual", infer_broadcast, PS_ONNX_TYPE_BOOL, .binary = is_at_least },
  { "Mod", infer_mod },
  { "Where", infer_where },
  { "com.microsoft:QLinearAdd com.microsoft:QLinearMul", infer_quantized_pair },
  { NULL },
};
