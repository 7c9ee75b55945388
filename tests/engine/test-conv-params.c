/* Holds the closed forms to a model that builds each transformed operand element by element. */

#include "engine/formats/json/ps-conv-json.h"
#include "engine/formats/json/ps-json-reader.h"
#include "engine/ps-error.h"
#include "tests/support/ps-test-errors.h"

#define N_CASES 3000
#define MAX_SIZE 8
#define MAX_LENGTH 128
#define NOTHING (-1)

/* The input that each output reads at each kernel index. */
typedef struct
{
  guint n_outputs;
  gint inputs[MAX_LENGTH][MAX_SIZE];
} TapTable;

static guint
lay_out (const PsConvOperand *operand, gint *line)
{
  guint length = (guint) operand->pad_lower;
  gint unflipped[MAX_LENGTH];

  for (guint i = 0; i < MAX_LENGTH; i++)
    unflipped[i] = NOTHING;
  for (guint64 i = operand->trunc_lower; i < operand->size - operand->trunc_upper; i++)
    {
      if (i > operand->trunc_lower)
        length += operand->dilation - 1;
      unflipped[length++] = (gint) i;
    }
  length += operand->pad_upper;

  for (guint i = 0; i < length; i++)
    line[i] = unflipped[operand->flip ? length - 1 - i : i];

  return length;
}

static TapTable
tabulate (const PsConvDim *dim)
{
  gint input[MAX_LENGTH] = { 0 };
  gint kernel[MAX_LENGTH] = { 0 };
  const guint n_inputs = lay_out (&dim->input, input);
  const guint n_kernel = lay_out (&dim->kernel, kernel);
  TapTable table = { (guint) dim->output.pad_lower };

  memset (table.inputs, NOTHING, sizeof table.inputs);
  for (guint64 slide = dim->output.trunc_lower;
       slide + n_kernel + dim->output.trunc_upper <= n_inputs; slide += dim->output.stride)
    {
      for (guint k = 0; k < n_kernel; k++)
        if (kernel[k] != NOTHING)
          table.inputs[table.n_outputs][kernel[k]] = input[slide + k];
      table.n_outputs++;
    }
  table.n_outputs += dim->output.pad_upper;

  return table;
}

static guint64
random_or (guint64 usual, gint end)
{
  return g_test_rand_bit () ? usual : (guint64) g_test_rand_int_range ((gint) usual, end);
}

static PsConvOperand
random_operand (gint max_size)
{
  PsConvOperand operand = { .size = (guint64) g_test_rand_int_range (1, max_size + 1) };

  operand.trunc_lower = random_or (0, 3);
  operand.trunc_upper = random_or (0, 3);
  operand.dilation = random_or (1, 5);
  operand.pad_lower = random_or (0, 5);
  operand.pad_upper = random_or (0, 5);
  operand.flip = g_test_rand_bit ();

  return operand;
}

static PsConvParams
random_params (void)
{
  PsConvParams params = { PS_DTYPE_HALF, PS_DTYPE_HALF, 1, 1, 1, 1, 1 };
  PsConvDim *dim = &params.dims[0];

  do
    {
      dim->input = random_operand (MAX_SIZE);
      dim->kernel = random_operand (5);
      dim->output = (PsConvOutput){ random_or (0, 3), random_or (0, 3), random_or (1, 5),
                                    random_or (0, 3), random_or (0, 3) };
    }
  while (!ps_conv_params_validate (&params, NULL));

  return params;
}

static void
assert_same_params (const PsConvParams *a, const PsConvParams *b)
{
  g_autoptr (JsonNode) node_a = ps_conv_params_to_json (a);
  g_autoptr (JsonNode) node_b = ps_conv_params_to_json (b);
  g_autofree char *text_a = json_to_string (node_a, FALSE);
  g_autofree char *text_b = json_to_string (node_b, FALSE);

  g_assert_cmpstr (text_a, ==, text_b);
}

static void
check_taps (const PsConvDim *dim, const TapTable *table, guint k, PsSpan outputs)
{
  const PsTaps taps = ps_conv_dim_taps (dim, k, outputs);
  guint64 count = 0;

  for (guint64 output = outputs.begin; output < outputs.end; output++)
    if (table->inputs[output][k] != NOTHING)
      {
        g_assert_cmpuint (taps.first_output + count * taps.output_step, ==, output);
        g_assert_cmpint ((gint64) taps.first_input + (gint64) count * taps.input_step, ==,
                         table->inputs[output][k]);
        count++;
      }
  g_assert_cmpuint (taps.count, ==, count);
}

static void
test_taps_match_the_model (void)
{
  for (guint i = 0; i < N_CASES; i++)
    {
      const PsConvParams params = random_params ();
      const TapTable table = tabulate (&params.dims[0]);
      const gint begin = g_test_rand_int_range (0, (gint) table.n_outputs + 1);
      const gint end = g_test_rand_int_range (begin, (gint) table.n_outputs + 1);

      g_assert_cmpuint (ps_conv_dim_output_size (&params.dims[0]), ==, table.n_outputs);
      for (guint k = 0; k < MAX_SIZE; k++)
        check_taps (&params.dims[0], &table, k, (PsSpan){ (guint64) begin, (guint64) end });
    }
}

static void
check_counts (const PsConvParams *params)
{
  const TapTable table = tabulate (&params->dims[0]);
  gboolean reached[MAX_LENGTH] = { FALSE };
  guint64 n_taps = 0;
  guint64 additions = 0;
  guint64 divisions = 0;

  for (guint k = 0; k < MAX_SIZE; k++)
    {
      guint first = MAX_LENGTH;
      guint end = 0;

      for (guint output = 0; output < table.n_outputs; output++)
        if (table.inputs[output][k] != NOTHING)
          {
            n_taps++;
            first = MIN (first, output);
            end = output + 1;
          }
      for (guint output = first; output < end; output++)
        {
          additions++;
          divisions += !reached[output];
          reached[output] = TRUE;
        }
    }

  g_assert_cmpuint (ps_conv_params_count_taps (params), ==, n_taps);
  g_assert_cmpuint (ps_conv_params_count_flops (params, PS_POOL_MAX), ==, additions);
  g_assert_cmpuint (ps_conv_params_count_flops (params, PS_POOL_AVG), ==, additions + divisions);
}

static void
test_counts_match_the_model (void)
{
  for (guint i = 0; i < N_CASES; i++)
    {
      const PsConvParams params = random_params ();

      check_counts (&params);
    }
}

static void
test_canonical_keeps_every_tap_and_is_idempotent (void)
{
  for (guint i = 0; i < N_CASES; i++)
    {
      const PsConvParams params = random_params ();
      const PsConvParams once = ps_conv_params_canonical (&params);
      const PsConvParams twice = ps_conv_params_canonical (&once);
      const TapTable before = tabulate (&params.dims[0]);
      const TapTable after = tabulate (&once.dims[0]);

      g_assert_true (ps_conv_params_validate (&once, NULL));
      g_assert_cmpmem (&before, sizeof before, &after, sizeof after);
      assert_same_params (&once, &twice);
    }
}

/* The gradient reads the kernel backwards, as a convolution's reads flipped weights. */
static void
check_gradient (const PsConvParams *params)
{
  const PsConvParams gradient = ps_conv_params_gradient (params);
  const TapTable forward = tabulate (&params->dims[0]);
  const TapTable backward = tabulate (&gradient.dims[0]);
  const guint64 n_kernel = params->dims[0].kernel.size;

  g_assert_cmpuint (backward.n_outputs, ==, params->dims[0].input.size);
  g_assert_cmpuint (ps_conv_params_count_taps (&gradient), ==, ps_conv_params_count_taps (params));
  for (guint output = 0; output < forward.n_outputs; output++)
    for (guint k = 0; k < n_kernel; k++)
      if (forward.inputs[output][k] != NOTHING)
        g_assert_cmpint (backward.inputs[forward.inputs[output][k]][n_kernel - 1 - k], ==, output);
}

static void
test_gradient_reverses_every_tap (void)
{
  for (guint i = 0; i < N_CASES; i++)
    {
      const PsConvParams params = random_params ();

      check_gradient (&params);
    }
}

static void
test_vast_whole_field_is_counted (void)
{
  PsConvParams params = { PS_DTYPE_HALF, PS_DTYPE_HALF, 1, 1, 3, 3, 1 };

  params.dims[0] = (PsConvDim){ { .size = G_MAXINT32, .dilation = 1 },
                                { .size = G_MAXINT32, .dilation = 1 },
                                { .stride = 1 } };

  const PsConvParams gradient = ps_conv_params_gradient (&params);

  g_assert_cmpuint (ps_conv_params_count_taps (&gradient), ==, 3ULL * G_MAXINT32);
  g_assert_cmpuint (ps_conv_params_count_flops (&gradient, PS_POOL_AVG), ==, 6ULL * G_MAXINT32);
}

static gboolean
parse (const char *members, PsConvParams *params, GError **error)
{
  g_autofree char *text = g_strconcat (
      "{'dataType': 'half', 'batchSize': 2, 'numConvGroups': 1, 'inputChannelsPerConvGroup': 3,"
      " 'outputChannelsPerConvGroup': 5, 'inputFieldShape': [9, 4], ",
      members, "}", NULL);
  g_autoptr (JsonObject) object =
      ps_json_parse (g_strdelimit (text, "'", '"'), strlen (text), NULL);

  return ps_conv_params_from_json (object, params, error);
}

static void
test_json_fills_defaults_and_round_trips (void)
{
  PsConvParams params;
  PsConvParams again;

  g_assert_true (parse ("'kernelShape': [3, 2], 'inputType': 'QUARTER',"
                        " 'outputTransform': {'stride': [2, 1]},"
                        " 'kernelTransform': {'flip': [false, true]}",
                        &params, NULL));
  g_assert_cmpint (params.input_dtype, ==, PS_DTYPE_QUARTER);
  g_assert_cmpint (params.output_dtype, ==, PS_DTYPE_HALF);
  g_assert_true (params.dims[1].kernel.flip);
  g_assert_cmpuint (ps_conv_dim_output_size (&params.dims[0]), ==, 4);
  g_assert_cmpuint (ps_conv_dim_output_size (&params.dims[1]), ==, 3);

  g_autoptr (JsonNode) node = ps_conv_params_to_json (&params);

  g_assert_true (ps_conv_params_from_json (json_node_get_object (node), &again, NULL));
  assert_same_params (&params, &again);
}

static void
test_refusals_name_the_cause (void)
{
  static const struct
  {
    const char *members;
    PsError code;
    const char *mention;
  } cases[] = {
    { "'inputType': 'half'", PS_ERROR_VALUE, "kernelShape" },
    { "'kernelShape': [3]", PS_ERROR_SHAPE, "kernelShape" },
    { "'kernelShape': [3, 5]", PS_ERROR_SHAPE, "(5)" },
    { "'kernelShape': [0, 1]", PS_ERROR_SHAPE, "kernelShape" },
    { "'kernelShape': [1, 1], 'outputType': 'int'", PS_ERROR_VALUE, "outputType" },
    { "'kernelShape': [1, 1], 'outputTransform': {'stride': [1, 0]}", PS_ERROR_VALUE, "stride" },
    { "'kernelShape': [1, 1], 'inputTransform': {'truncationLower': [10, 0]}", PS_ERROR_SHAPE,
      "10 of 9" },
    { "'kernelShape': [3, 1], 'outputTransform': {'truncationUpper': [8, 0]}", PS_ERROR_SHAPE,
      "8 of 7" },
    { "'kernelShape': [1, 1], 'inputTransform': {'dilation': [9000000000000000, 1]}",
      PS_ERROR_LIMIT, "Dimension 0" },
  };

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (GError) error = NULL;
      PsConvParams params;

      g_assert_false (parse (cases[i].members, &params, &error));
      g_assert_error (error, PS_ERROR, (gint) cases[i].code);
      ps_assert_contains (error->message, cases[i].mention);
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);

  g_test_add_func ("/conv/taps-match-the-model", test_taps_match_the_model);
  g_test_add_func ("/conv/counts-match-the-model", test_counts_match_the_model);
  g_test_add_func ("/conv/canonical-keeps-every-tap-and-is-idempotent",
                   test_canonical_keeps_every_tap_and_is_idempotent);
  g_test_add_func ("/conv/gradient-reverses-every-tap", test_gradient_reverses_every_tap);
  g_test_add_func ("/conv/vast-whole-field-is-counted", test_vast_whole_field_is_counted);
  g_test_add_func ("/conv/json-fills-defaults-and-round-trips",
                   test_json_fills_defaults_and_round_trips);
  g_test_add_func ("/conv/refusals-name-the-cause", test_refusals_name_the_cause);

  return g_test_run ();
}
