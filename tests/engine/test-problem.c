/* Problems: their keys, their checks and the shapes that follow from them. */

#include "engine/problem/ps-problem-keys.h"
#include "engine/ps-error.h"
#include "tests/support/ps-test-errors.h"
#include "tests/support/ps-test-problems.h"

static gboolean
set (PsProblem *problem, const char *key, const char *text, GError **error)
{
  PsField field;

  return ps_field_parse (key, &field, error) && ps_problem_set_text (problem, field, text, error);
}

static PsProblem
small_problem (void)
{
  return ps_test_problem (PS_POOL_MAX, 16, 8, 2, 2, 0, 4);
}

static void
test_typed_forms_agree (void)
{
  static const char *const cases[][3] = {
    { "field", "{9,14}", "9,14" },
    { "inputFieldShape", " 9 x 14 ", "9,14" },
    { "INPUTFIELDSHAPE", "[9.0, 14]", "9,14" },
    { "field", "9×14×3", "9,14,3" },
    { "field", "9", "9,9" },
    { "stride[1]", "3", "3" },
    { "padding-lower", "(-1,2)", "-1,2" },
    { "dType", "FLOAT", "float" },
    { "data-type", "fp16", "half" },
    { "options.optimizeForSpeed", "1", "true" },
    { "fwdChansPerGroup", "Auto", "auto" },
    { "target.tilesPerIPU", "1e2", "100" },
  };

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      PsProblem problem = small_problem ();
      PsField field;

      g_assert_true (ps_field_parse (cases[i][0], &field, NULL));
      g_assert_true (ps_problem_set_text (&problem, field, cases[i][1], NULL));

      g_autofree char *text = ps_problem_get_text (&problem, field);

      g_assert_cmpstr (text, ==, cases[i][2]);
    }
}

static void
test_bad_text_changes_nothing (void)
{
  static const char *const cases[][3] = {
    { "stride", "1,0", "stride[1] is 0" },     { "stride", "1,2,3", "lists 3 values" },
    { "stride", "{2}", "lists 1 value" },      { "stride[2]", "1", "2 dimensions" },
    { "stride[x]", "1", "not a dimension" },   { "stride[", "1", "not a dimension" },
    { "field", "1,2,3,4,5", "5 dimensions" },  { "field", "9,,4", "“9,,4”" },
    { "field", "", "inputFieldShape" },        { "batchSize", "1.5", "batchSize is 1.5" },
    { "batchSize", "nan", "“nan”" },           { "batchSize", "1e999", "batchSize" },
    { "batchSize[0]", "1", "no dimensions" },  { "dType", "quarter", "half, float" },
    { "dType", "\xff\033[2J", "half, float" }, { "fwdChansPerGroup", "0", "auto" },
    { "channel", "1", "numChannels" },         { "kernalShape", "1", "kernelShape" },
  };

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      const PsProblem before = small_problem ();
      PsProblem problem = before;
      GError *error = NULL;

      g_assert_false (set (&problem, cases[i][0], cases[i][1], &error));
      ps_assert_refused (&error, cases[i][2]);
      g_assert_true (ps_problem_equal (&problem, &before));
    }
}

static void
test_check_names_the_culprit (void)
{
  static const char *const cases[][4] = {
    { "kernel[1]", "9", "kernelShape[1]", "padded input of 8" },
    { "kernelDilation[0]", "8", "kernelShape[0]", "spans 9" },
    { "padding-upper[1]", "-9", "inputTruncationOrPaddingUpper[1]", "truncated" },
    { "padding-lower[0]", "2147483647", "inputTruncationOrPaddingLower[0]", "limit" },
    { "padding-upper", "1000000000", "inputTruncationOrPaddingUpper", "limit" },
    { "field", "2000000000,2000000000,2000000000", "inputFieldShape", "limit" },
    { "bwdChansPerGroup", "6", "bwdChansPerGroup", "does not divide" },
    { "numIPUs", "131072", "numIPUs", "limit" },
  };

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      PsProblem problem = small_problem ();
      GError *error = NULL;
      PsField culprit;

      g_assert_true (set (&problem, cases[i][0], cases[i][1], NULL));
      g_assert_false (ps_problem_check (&problem, &culprit, &error));
      ps_assert_refused (&error, cases[i][3]);

      g_autofree char *name = ps_field_to_string (culprit);

      g_assert_cmpstr (name, ==, cases[i][2]);
    }
}

static void
test_every_key_counts_for_equality (void)
{
  const PsProblem before = small_problem ();

  for (PsField field = { PS_KEY_NAME + 1, 1 }; field.key < PS_N_KEYS; field.key++)
    {
      PsProblem problem = before;
      PsKeyInfo info = ps_key_get_info (field.key);
      double other = ps_problem_get_number (&problem, field) == info.max ? info.min : info.max;

      g_assert_true (ps_problem_set_number (&problem, field, other, NULL));
      g_assert_cmpfloat (ps_problem_get_number (&problem, field), ==, other);
      g_assert_false (ps_problem_equal (&problem, &before));
    }
}

static void
test_widest_groups_follow_the_channels (void)
{
  static const guint64 cases[][2] = { { 64, 16 }, { 56, 8 }, { 100, 4 }, { 50, 2 }, { 3, 1 } };
  PsProblem problem = small_problem ();

  g_assert_false (set (&problem, "fwdChansPerGroup", "-1", NULL));
  g_assert_true (set (&problem, "fwdChansPerGroup", "Widest", NULL));
  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      problem.channels = cases[i][0];
      g_assert_true (ps_problem_validate (&problem, NULL));
      g_assert_cmpuint (ps_problem_chans_per_group (&problem, PS_PASS_FWD), ==, cases[i][1]);
    }
}

static void
test_memory_and_clock_follow_the_target_until_set (void)
{
  PsProblem problem = small_problem ();

  g_assert_true (set (&problem, "arch", "ipu1", NULL));
  g_assert_cmpuint (ps_target_get_tile_bytes (&problem.target), ==, 262144);
  g_assert_cmpfloat (ps_target_to_microseconds (&problem.target, 3200), ==, 2);
  g_assert_true (ps_problem_is_default (&problem, PS_KEY_CLOCK_HZ));

  g_assert_true (set (&problem, "clockHz", "1e9", NULL));
  g_assert_true (set (&problem, "arch", "bow", NULL));
  g_assert_cmpuint (ps_target_get_tile_bytes (&problem.target), ==, 638976);
  g_assert_cmpfloat (ps_target_to_microseconds (&problem.target, 3000), ==, 3);
  g_assert_false (ps_problem_is_default (&problem, PS_KEY_CLOCK_HZ));
}

static void
test_workers_are_fixed (void)
{
  g_autoptr (GError) error = NULL;
  PsField field;

  g_assert_false (ps_field_parse ("target.numWorkers", &field, &error));
  g_assert_error (error, PS_ERROR, PS_ERROR_UNSUPPORTED);
}

static void
test_defaults_follow_their_causes (void)
{
  PsProblem problem = ps_problem_default ();

  g_assert_true (set (&problem, "channels", "32", NULL));
  g_assert_cmpuint (ps_problem_chans_per_group (&problem, PS_PASS_FWD), ==, 16);
  g_assert_true (set (&problem, "channels", "24", NULL));
  g_assert_cmpuint (ps_problem_chans_per_group (&problem, PS_PASS_FWD), ==, 1);

  g_assert_true (set (&problem, "arch", "ipu1", NULL));
  g_assert_cmpuint (problem.target.tiles_per_ipu, ==, 1216);
  g_assert_true (set (&problem, "tilesPerIPU", "4", NULL));
  g_assert_true (set (&problem, "arch", "bow", NULL));
  g_assert_cmpuint (problem.target.tiles_per_ipu, ==, 4);
}

static void
test_long_name_is_cut_at_a_character (void)
{
  g_autoptr (GString) name = g_string_new ("a");
  PsProblem problem = small_problem ();

  while (name->len < 2 * sizeof problem.name)
    g_string_append (name, "プ");
  ps_problem_set_name (&problem, name->str);

  g_assert_true (g_utf8_validate (problem.name, -1, NULL));
  g_assert_cmpuint (strlen (problem.name), >, sizeof problem.name - 4);
}

/* ONNX's rule, window by window: the last may overhang, but not start after the input. */
static guint64
count_ceil_windows (gint64 size, gint64 kernel, gint64 stride, gint64 padding)
{
  gint64 count = 0;

  while ((count - 1) * stride + kernel < size + 2 * padding)
    count++;

  return (guint64) ((count - 1) * stride >= size + padding ? count - 1 : count);
}

static void
test_ceil_mode_counts_windows_as_onnx (void)
{
  for (guint i = 0; i < 2000; i++)
    {
      gint64 size = g_test_rand_int_range (1, 12);
      gint64 padding = g_test_rand_int_range (0, 4);
      gint64 kernel = g_test_rand_int_range (1, (gint32) (size + 2 * padding + 1));
      gint64 stride = g_test_rand_int_range (1, (gint32) kernel + 1);
      PsProblem problem = ps_test_problem (PS_POOL_MAX, 4, (guint64) size, (guint64) kernel,
                                           (guint64) stride, padding, 4);

      problem.ceil_mode = TRUE;
      g_assert_true (ps_problem_validate (&problem, NULL));

      PsConvParams params = ps_problem_conv_params (&problem);
      guint64 expected = count_ceil_windows (size, kernel, stride, padding);

      g_assert_cmpuint (ps_problem_output_shape (&problem).field[0], ==, expected);
      g_assert_cmpuint (ps_conv_params_output_shape (&params).field[0], ==, expected);
    }
}

static void
test_an_error_is_kept_as_a_message (void)
{
  g_autoptr (PsMessage) inner =
      ps_message_new (NN_ ("%s: %zu tile", "%s: %zu tiles"), "%s", (gsize) 1);
  g_autoptr (GError) error = NULL;

  ps_set_error (&error, PS_ERROR_VALUE, "%2$p, %1$d%%, %3$lld", -5, inner, (long long) G_MININT64);
  ps_prefix_error (&error, NN_ ("%u step. ", "%u steps. "), 2U);

  g_autoptr (GError) copy = g_error_copy (error);

  g_clear_error (&error);

  g_autoptr (PsMessage) kept = ps_message_from_error (copy);

  g_assert_error (copy, PS_ERROR, PS_ERROR_VALUE);
  g_assert_cmpstr (copy->message, ==, "2 steps. %s: 1 tile, -5%, -9223372036854775808");
  g_assert_cmpstr (ps_message_get_text (kept), ==, copy->message);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);

  g_test_add_func ("/problem/typed-forms-agree", test_typed_forms_agree);
  g_test_add_func ("/problem/bad-text-changes-nothing", test_bad_text_changes_nothing);
  g_test_add_func ("/problem/check-names-the-culprit", test_check_names_the_culprit);
  g_test_add_func ("/problem/every-key-counts-for-equality", test_every_key_counts_for_equality);
  g_test_add_func ("/problem/defaults-follow-their-causes", test_defaults_follow_their_causes);
  g_test_add_func ("/problem/long-name-is-cut-at-a-character",
                   test_long_name_is_cut_at_a_character);
  g_test_add_func ("/problem/ceil-mode-counts-windows-as-onnx",
                   test_ceil_mode_counts_windows_as_onnx);

  g_test_add_func ("/problem/widest", test_widest_groups_follow_the_channels);
  g_test_add_func ("/problem/memory-and-clock", test_memory_and_clock_follow_the_target_until_set);
  g_test_add_func ("/problem/fixed", test_workers_are_fixed);
  g_test_add_func ("/problem/an-error-is-kept-as-a-message", test_an_error_is_kept_as_a_message);

  return g_test_run ();
}
