/* Operators that sum over an axis: products, reductions, losses, attention, recurrent layers and
 * Fourier transforms. */

#include "config.h"

#include <math.h>

#include "engine/formats/onnx/ps-onnx-rules.h"

static void
multiply_matrices (PsOnnxCall *call, guint second, PsOnnxValue *out)
{
  const PsOnnxValue *a = ps_onnx_call_get_input (call, 0);
  const PsOnnxValue *b = ps_onnx_call_get_input (call, second);

  if (!ps_onnx_call_require (call, a->rank > 0 && b->rank > 0))
    return;

  /* A vector stands for a matrix of one row or column, which the result then lacks. */
  ps_onnx_call_require (call, a->dims[a->rank - 1] == b->dims[MAX (b->rank, 2) - 2]);
  ps_onnx_call_broadcast (call, out, a->dims, MAX (a->rank, 2) - 2);
  ps_onnx_call_broadcast (call, out, b->dims, MAX (b->rank, 2) - 2);
  if (a->rank > 1)
    ps_onnx_call_append (call, out, a->dims[a->rank - 2]);
  if (b->rank > 1)
    ps_onnx_call_append (call, out, b->dims[b->rank - 1]);
}

static void
infer_matmul (PsOnnxCall *call, const PsOnnxRule *rule, PsOnnxValue *out)
{
  multiply_matrices (call, 1, out);
}

static void
infer_quantized_matmul (PsOnnxCall *call, const PsOnnxRule *rule, PsOnnxValue *out)
{
  multiply_matrices (call, 3, out);
}

static void
infer_gemm (PsOnnxCall *call, const PsOnnxRule *rule, PsOnnxValue *out)
{
  const PsOnnxValue *a = ps_onnx_call_get_input (call, 0);
  const PsOnnxValue *b = ps_onnx_call_get_input (call, 1);

  ps_onnx_call_require (call, a->rank >= 2 && b->rank >= 2);
  ps_onnx_call_append (call, out, a->dims[ps_onnx_call_get_int (call, "transA", 0) != 0]);
  ps_onnx_call_append (call, out, b->dims[ps_onnx_call_get_int (call, "transB", 0) == 0]);
}

typedef struct
{
  gint64 sizes[128]; /* by letter */
  guint uses[128];
} Letters;

/* Notes the sizes of one operand's letters, and broadcasts what its ellipsis covers into `rest`. */
static void
read_einsum_term (PsOnnxCall *call, const char *term, const PsOnnxValue *input, Letters *letters,
                  PsOnnxValue *rest)
{
  guint n_letters = 0;
  guint axis = 0;

  for (const char *at = term; *at != '\0'; at++)
    n_letters += g_ascii_isalpha (*at);

  if (!ps_onnx_call_require (call, n_letters <= input->rank))
    return;

  const char *ellipsis = strstr (term, "...");

  for (const char *at = term; *at != '\0'; at++)
    if (at == ellipsis)
      {
        ps_onnx_call_broadcast (call, rest, input->dims + axis, input->rank - n_letters);
        axis += input->rank - n_letters;
      }
    else if (g_ascii_isalpha (*at))
      {
        guchar letter = *at;

        if (letters->uses[letter]++ == 0 || letters->sizes[letter] == 1)
          letters->sizes[letter] = input->dims[axis];
        axis++;
      }

  ps_onnx_call_require (call, axis == input->rank);
}

static void
infer_einsum (PsOnnxCall *call, const PsOnnxRule *rule, PsOnnxValue *out)
{
  g_auto (GStrv) sides = g_strsplit (ps_onnx_call_get_text (call, "equation", " "), "->", 2);
  g_auto (GStrv) terms = g_strsplit (sides[0], ",", -1);
  Letters letters = { 0 };
  PsOnnxValue rest = { 0 };

  for (guint i = 0; terms[i] != NULL; i++)
    read_einsum_term (call, terms[i], ps_onnx_call_get_input (call, i), &letters, &rest);

  /* Without an arrow, the result has the letters that appear once, in alphabetical order. */
  if (sides[1] == NULL)
    {
      ps_onnx_call_append_all (call, out, rest.dims, rest.rank);
      for (gsize letter = 0; letter < G_N_ELEMENTS (letters.uses); letter++)
        if (letters.uses[letter] == 1)
          ps_onnx_call_append (call, out, letters.sizes[letter]);
      return;
    }

  for (const char *at = sides[1]; *at != '\0'; at++)
    if (g_str_has_prefix (at, "..."))
      ps_onnx_call_append_all (call, out, rest.dims, rest.rank);
    else if (g_ascii_isalpha (*at) && ps_onnx_call_require (call, letters.uses[(guchar) *at] > 0))
      ps_onnx_call_append (call, out, letters.sizes[(guchar) *at]);
}

static void
reduce_axes (PsOnnxCall *call, const PsOnnxValue *input, const PsOnnxList *axes, PsOnnxValue *out)
{
  for (guint d = 0; d < input->rank; d++)
    if (!ps_onnx_list_contains (axes, d))
      ps_onnx_call_append (call, out, input->dims[d]);
    else if (ps_onnx_call_get_int (call, "keepdims", 1) != 0)
      ps_onnx_call_append (call, out, 1);
}

static void
infer_reduce (PsOnnxCall *call, const PsOnnxRule *rule, PsOnnxValue *out)
{
  const PsOnnxValue *input = ps_onnx_call_get_input (call, 0);
  PsOnnxList axes = ps_onnx_call_get_reduced_axes (call);

  reduce_axes (call, input, &axes, out);

  out->is_constant = rule->binary != NULL && ps_onnx_call_can_fold (call, out, input)
                     && ps_onnx_value_count (out) == 1 && ps_onnx_value_count (input) > 0;
  out->elements[0] = input->elements[0];
  for (gint64 i = 1; out->is_constant && i < ps_onnx_value_count (input); i++)
    out->elements[0] = rule->binary (out->elements[0], input->elements[i]);
}

static void
infer_arg_reduce (PsOnnxCall *call, const PsOnnxRule *rule, PsOnnxValue *out)
{
  const PsOnnxValue *input = ps_onnx_call_get_input (call, 0);
  guint axis =
      ps_onnx_call_resolve_axis (call, ps_onnx_call_get_int (call, "axis", 0), input->rank);

  reduce_axes (call, input, &(PsOnnxList){ 1, { axis } }, out);
}

/* The values, then their indices. */
static void
infer_median (PsOnnxCall *call, const PsOnnxRule *rule, PsOnnxValue *out)
{
  infer_reduce (call, rule, out);
  if (call->output == 1)
    out->type = PS_ONNX_TYPE_INT32;
}

static void
infer_determinant (PsOnnxCall *call, const PsOnnxRule *rule, PsOnnxValue *out)
{
  ps_onnx_call_copy_shape (call, out, 0);
  ps_onnx_call_remove_axis (call, out, -1);
  ps_onnx_call_remove_axis (call, out, -1);
}

/* The loss, then the logarithms of the probabilities. */
static void
infer_loss (PsOnnxCall *call, const PsOnnxRule *rule, PsOnnxValue *out)
{
  ps_onnx_call_copy_shape (call, out, 0);
  if (call->output > 0)
    return;

  ps_onnx_call_remove_axis (call, out, 1);
  if (!g_str_equal (ps_onnx_call_get_text (call, "reduction", "mean"), "none"))
    out->rank = 0;
}

typedef struct
{
  gint64 batch, n_heads, length, width;
} Heads;

/* An operand of attention is [batch, heads, length, width], or [batch, length, heads × width] with
 * the number of heads in an attribute. */
static Heads
read_heads (PsOnnxCall *call, guint index, const char *attribute)
{
  const PsOnnxValue *input = ps_onnx_call_get_input (call, index);
  const gint64 *dims = input->dims;
  gint64 n_heads = ps_onnx_call_get_int (call, attribute, 0);

  if (input->rank == 4)
    return (Heads){ dims[0], dims[1], dims[2], dims[3] };
  if (!ps_onnx_call_require (call, input->rank == 3 && n_heads > 0 && dims[2] % n_heads == 0))
    return (Heads){ 0 };

  return (Heads){ dims[0], n_heads, dims[1], dims[2] / n_heads };
}

static void
append_heads (PsOnnxCall *call, PsOnnxValue *out, Heads heads, gboolean is_packed)
{
  if (is_packed)
    ps_onnx_call_append_all (
        call, out, (gint64[]){ heads.batch, heads.length, heads.n_heads * heads.width }, 3);
  else
    ps_onnx_call_append_all (
        call, out, (gint64[]){ heads.batch, heads.n_heads, heads.length, heads.width }, 4);
}

/* The result, then the keys and the values with their past, then the scores. */
static void
infer_attention (PsOnnxCall *call, const PsOnnxRule *rule, PsOnnxValue *out)
{
  Heads query = read_heads (call, 0, "q_num_heads");
  Heads key = read_heads (call, 1, "kv_num_heads");
  Heads value = read_heads (call, 2, "kv_num_heads");

  if (call->output > 0 && ps_onnx_call_has_input (call, 4))
    key.length += ps_onnx_call_get_input (call, 4)->dims[2];

  value.length = key.length;
  query.width = call->output == 0 ? value.width : key.length;
  append_heads (call, out,
                call->output == 1   ? key
                : call->output == 2 ? value
                                    : query,
                call->output == 0 && ps_onnx_call_get_input (call, 0)->rank == 3);
}

/* The result, then the state: a matrix of a key's width by a value's for each head. */
static void
infer_linear_attention (PsOnnxCall *call, const PsOnnxRule *rule, PsOnnxValue *out)
{
  Heads query = read_heads (call, 0, "q_num_heads");
  Heads value = read_heads (call, 2, "kv_num_heads");

  value.length = query.width;
  query.width = value.width;
  append_heads (call, out, call->output == 0 ? query : value, call->output == 0);
}

/* The whole sequence, then the last states. */
static void
infer_recurrent (PsOnnxCall *call, const PsOnnxRule *rule, PsOnnxValue *out)
{
  const PsOnnxValue *input = ps_onnx_call_get_input (call, 0);
  const PsOnnxValue *recurrence = ps_onnx_call_get_input (call, 2);
  gboolean batch_first = ps_onnx_call_get_int (call, "layout", 0) != 0;

  ps_onnx_call_require (call, input->rank == 3 && recurrence->rank == 3);
  if (batch_first)
    ps_onnx_call_append (call, out, input->dims[0]);
  if (call->output == 0)
    ps_onnx_call_append (call, out, input->dims[batch_first]);
  ps_onnx_call_append (call, out, recurrence->dims[0]);
  if (!batch_first)
    ps_onnx_call_append (call, out, input->dims[1]);
  ps_onnx_call_append (call, out, recurrence->dims[2]);
}

static void
infer_dft (PsOnnxCall *call, const PsOnnxRule *rule, PsOnnxValue *out)
{
  guint rank = ps_onnx_call_copy_shape (call, out, 0)->rank;
  gint64 given_axis = ps_onnx_call_get_scalar (call, "axis", 2, call->opset >= 20 ? -2 : 1);
  guint axis = ps_onnx_call_resolve_axis (call, given_axis, rank);
  gboolean is_one_sided = ps_onnx_call_get_int (call, "onesided", 0) != 0;
  gboolean gives_reals = is_one_sided && ps_onnx_call_get_int (call, "inverse", 0) != 0;
  gint64 length = ps_onnx_call_get_scalar (
      call, NULL, 1, gives_reals ? 2 * (out->dims[axis] - 1) : out->dims[axis]);

  out->dims[axis] = is_one_sided && !gives_reals ? length / 2 + 1 : length;
  out->dims[ps_onnx_call_resolve_axis (call, -1, rank)] = gives_reals ? 1 : 2;
}

static void
infer_stft (PsOnnxCall *call, const PsOnnxRule *rule, PsOnnxValue *out)
{
  const PsOnnxValue *signal = ps_onnx_call_get_input (call, 0);
  gint64 step = ps_onnx_call_get_scalar (call, NULL, 1, 0);
  gint64 frame = ps_onnx_call_has_input (call, 2)
                     ? ps_onnx_call_get_input (call, 2)->dims[0]
                     : ps_onnx_call_get_scalar (call, NULL, 3, signal->dims[1]);

  if (!ps_onnx_call_require (call, signal->rank >= 2 && step > 0 && frame <= signal->dims[1]))
    return;

  gint64 n_frames = (signal->dims[1] - frame) / step + 1;
  gint64 n_bins = ps_onnx_call_get_int (call, "onesided", 1) != 0 ? frame / 2 + 1 : frame;

  ps_onnx_call_append_all (call, out, (gint64[]){ signal->dims[0], n_frames, n_bins, 2 }, 4);
}

const PsOnnxRule ps_onnx_linear_rules[] = {
  { "MatMul com.microsoft:DynamicQuantizeMatMul", infer_matmul },
  { "MatMulInteger", infer_matmul, PS_ONNX_TYPE_INT32 },
  { "QLinearMatMul", infer_quantized_matmul },
  { "Gemm com.microsoft:FusedGemm", infer_gemm },
  { "Einsum", infer_einsum },
  { "ReduceL1 ReduceL2 ReduceLogSum ReduceLogSumExp ReduceMean ReduceSumSquare", infer_reduce },
  { "ReduceMax", infer_reduce, .binary = fmax },
  { "ReduceMin", infer_reduce, .binary = fmin },
  { "ReduceProd", infer_reduce, .binary = ps_onnx_multiply },
  { "ReduceSum", infer_reduce, .binary = ps_onnx_add },
  { "ArgMax ArgMin", infer_arg_reduce, PS_ONNX_TYPE_INT64 },
  { "ai.graphcore:ReduceMedian", infer_median },
  { "Det", infer_determinant },
  { "NegativeLogLikelihoodLoss SoftmaxCrossEntropyLoss", infer_loss },
  { "Attention", infer_attention },
  { "LinearAttention", infer_linear_attention },
  { "GRU LSTM RNN", infer_recurrent },
  { "DFT", infer_dft },
  { "STFT", infer_stft },
  { NULL },
};
