/* Loading a source of any kind. */

#include "engine/formats/layers/ps-feeders.h"
#include "engine/formats/source/ps-source.h"
#include "tests/support/ps-test-errors.h"
#include "tests/support/ps-test-onnx.h"

#define GOOD "{\"inputFieldShape\":[8,8],\"numChannels\":4}"
#define RECORD "03:04:05.678 1 PL:POPOPS [I] add\n"

/* `flag` may be NULL. */
static PsLayers *
load_bytes (GBytes *bytes, const char *flag, GError **error)
{
  g_auto (PsFlags) flags = { 0 };
  guint n_used = 0;

  if (flag != NULL)
    g_assert_true (ps_flags_take (&flags, (const char *const[]){ flag, NULL }, &n_used, NULL));

  return ps_source_load_bytes (bytes, &(PsSourceOptions){ &flags }, NULL, error);
}

static PsLayers *
load (const char *text, const char *flag, GError **error)
{
  g_autoptr (GBytes) bytes = g_bytes_new (text, strlen (text));

  return load_bytes (bytes, flag, error);
}

static void
test_kind_is_told_from_contents (void)
{
  static const struct
  {
    const char *text;
    PsSourceKind kind;
    guint n_layers;
  } cases[] = {
    { "\xef\xbb\xbf" GOOD "\r\n\r\n", PS_SOURCE_PROBLEM, 1 },
    { "{\"problem\":\n" GOOD "\n}", PS_SOURCE_RESULT, 1 },
    { "\xef\xbb\xbf" GOOD "\r\n\r\n" GOOD, PS_SOURCE_LINES, 2 },
    { "{\"layers\":[{\"problem\":" GOOD "}]}", PS_SOURCE_RESULT, 1 },
    { "{\"layers\":[{\"problem\":" GOOD "},{},{\"problem\":" GOOD "}]}", PS_SOURCE_RESULT, 2 },
    { "oops\n" GOOD "\n", PS_SOURCE_LINES, 2 },
    { GOOD "\r" GOOD "\r", PS_SOURCE_LINES, 2 },
    { "[" GOOD "]", PS_SOURCE_LINES, 1 },
    { "[\n" GOOD ",\n{\"problem\":" GOOD "},\n" GOOD "\n]", PS_SOURCE_LINES, 3 },
    { "--field 8 --channels 4\r--field 9\r--channels 4\r", PS_SOURCE_LINES, 2 },
    { "pooling_layer --field 8 --channels 4\n$TOOL --field 9 --channels 4", PS_SOURCE_LINES, 2 },
    { "pooling_layer\n--field 8\n--channels 4\n", PS_SOURCE_FLAGS, 1 },
    { "--field 8 --channels 4", PS_SOURCE_FLAGS, 1 },
    { "echo '" GOOD "' | poolscope-cli plan -", PS_SOURCE_FLAGS, 1 },
    { "[1,0]<stderr>:" RECORD, PS_SOURCE_LOG, 0 },
    { "{\"config\": 1}\n./pooling_layer --field 8\n" RECORD, PS_SOURCE_LOG, 0 },
  };

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (GError) error = NULL;
      g_autoptr (PsLayers) layers = load (cases[i].text, NULL, &error);

      g_assert_no_error (error);
      g_assert_cmpint (layers->kind, ==, cases[i].kind);
      g_assert_cmpuint (layers->layers->len, ==, cases[i].n_layers);
    }
}

static void
test_report_keeps_its_phase_and_version (void)
{
  const char *report = "{\"version\":1,\"problem\":" GOOD ",\"phase\":\"bwd\"}";
  g_autoptr (PsLayers) saved = load (report, NULL, NULL);
  g_autoptr (PsLayers) overridden = load (report, "--single-phase=fwd", NULL);
  GError *error = NULL;

  g_assert_cmpint (saved->phase, ==, PS_PHASE_BWD);
  g_assert_cmpint (overridden->phase, ==, PS_PHASE_FWD);
  g_assert_null (load ("{\"version\":3,\"problem\":" GOOD "}", NULL, &error));
  ps_assert_refused (&error, "version is 3");
}

static void
test_log_may_begin_late (void)
{
  g_autofree char *noise = g_strnfill (300000, '.');
  g_autofree char *text = g_strconcat (noise, RECORD, NULL);
  g_autoptr (PsLayers) layers = load (text, NULL, NULL);

  g_assert_cmpint (layers->kind, ==, PS_SOURCE_LOG);
}

static void
test_log_may_begin_with_json (void)
{
  for (guint n_lines = 1; n_lines <= 10000; n_lines *= 10000)
    {
      g_autoptr (GString) text = g_string_new ("{\"config\": 1}\r\n");

      for (guint i = 0; i < n_lines; i++)
        g_string_append (text, "epoch 1, loss 0.5\n");
      g_string_append (text, RECORD);

      g_autoptr (PsLayers) layers = load (text->str, NULL, NULL);

      g_assert_cmpint (layers->kind, ==, PS_SOURCE_LOG);
    }
}

static void
test_log_lines_may_end_in_returns (void)
{
  static const char *const ends[] = { "\n", "\r\n", "\r" };
  static const char *const lines[] = {
    "starting",
    "10:00:00.001 1 PL:POPNN [I] pool",
    "10:00:00.001 1 PL:POPNN [I]   method=max type=half name=\"a\"",
    "10:00:00.001 1 PL:POPNN [I]   input={12,12}x(1x16) padding={0,0}/{0,0}",
    "10:00:00.001 1 PL:POPNN [I]   kernel={2,2} stride={2,2}",
    NULL,
  };

  for (guint i = 0; i < G_N_ELEMENTS (ends); i++)
    {
      g_autofree char *text = g_strjoinv (ends[i], (GStrv) lines);
      g_autoptr (PsLayers) layers = load (text, NULL, NULL);

      g_assert_cmpuint (layers->layers->len, ==, 1);
      g_assert_cmpuint (ps_layers_get (layers, 0)->line, ==, 2);
      g_assert_cmpuint (ps_layers_get (layers, 0)->problem.axes[1].stride, ==, 2);
    }
}

static void
test_a_script_gives_a_layer_for_each_command (void)
{
  g_autoptr (PsLayers) layers = load ("#!/bin/sh\n"
                                      "make pooling_layer\n"
                                      "# pooling_layer --field 1 --channels 1\n"
                                      "./pooling_layer --field {8,8} \\\r\n"
                                      "  --channels 4 --inference-only > out.txt\n"
                                      "echo done\n"
                                      "pooling_layer --field 5 --chanels 4\n"
                                      "pooling_layer --field 6 --channels 2 --single-phase fwd && "
                                      "bin/pooling_layer --field 7 --channels 3 --inference-only\n",
                                      "--batch-size=2", NULL);
  static const guint64 expected[][2] = { { 4, 4 }, { 7, 0 }, { 8, 2 }, { 8, 3 } };

  g_assert_cmpint (layers->phase, ==, PS_PHASE_FWD);
  g_assert_cmpuint (layers->layers->len, ==, G_N_ELEMENTS (expected));
  for (guint i = 0; i < G_N_ELEMENTS (expected); i++)
    {
      const PsLayer *layer = ps_layers_get (layers, i);

      g_assert_cmpuint (layer->line, ==, expected[i][0]);
      g_assert_cmpuint (layer->problem.channels, ==, expected[i][1]);
      g_assert_cmpint (layer->unsupported == NULL, ==, layer->problem.batch == 2);
    }
}

static void
test_padding_sets_both_ends (void)
{
  static const struct
  {
    const char *flags;
    gint64 ends[4];
  } cases[] = {
    { "--padding 1", { 1, 1, 1, 1 } },
    { "--padding=1 --padding=2", { 1, 1, 2, 2 } },
    { "--padding same --kernel 4x3", { 1, 2, 1, 1 } },
    { "--padding SAME --kernel 3 --stride 2", { 0, 1, 1, 1 } },
    { "--set padding=same --kernel 3 --set kernelDilation=2 --padding-upper 0", { 2, 0, 2, 0 } },
    { "--padding-lower 3 --padding valid --profile-json a --use-unstable-format", { 0 } },
  };

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *text = g_strconcat ("--field 8x9 --channels 4 ", cases[i].flags, NULL);
      g_autoptr (PsLayers) layers = load (text, NULL, NULL);
      const PsAxis *axes = ps_layers_get (layers, 0)->problem.axes;
      const gint64 ends[] = { axes[0].pad_lower, axes[0].pad_upper, axes[1].pad_lower,
                              axes[1].pad_upper };

      g_assert_cmpmem (ends, sizeof ends, cases[i].ends, sizeof ends);
    }
}

static void
test_foreign_files_say_what_they_are_not (void)
{
  static const char *const cases[][2] = {
    { "", "empty" },
    { "\xef\xbb\xbf \n", "empty" },
    { "Dear diary,\n", "not a problem file" },
    { "\x89PNG\r\n\x1a\n", "not a problem file" },
    { "\x1f\x8b\x08", "Decompress" },
    { "BZh91AY&SY", "bzip2" },
    { "PK\x03\x04", "ZIP" },
    { "\x89HDF\r\n", "Keras" },
    { "{\"class_name\": \"Sequential\", \"config\": {}}", "Export it to ONNX" },
    { "nn.MaxPool2d(3, 2, 1)", "PyTorch" },
    { "pooling_layer --field 8 –channels 8", "long dash" },
    { "[\n" GOOD ",\n" GOOD ",\n]", "line 3: a trailing comma" },
    { "\xff\xfe{", "UTF-16" },
    { "// stem\n" GOOD, "line 1: a comment" },
    { "\x08\x07\x3a\x7f", "ONNX" },
  };

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      GError *error = NULL;

      g_assert_null (load (cases[i][0], NULL, &error));
      ps_assert_refused (&error, cases[i][1]);
    }
}

static void
test_bad_line_leaves_the_rest (void)
{
  g_autoptr (PsLayers) layers =
      load (GOOD "\n\n{\"numChannels\":4,}\n" GOOD, "--batch-size=3", NULL);

  g_assert_cmpuint (ps_layers_get (layers, 1)->line, ==, 3);
  ps_assert_contains (ps_message_get_text (ps_layers_get (layers, 1)->unsupported),
                      "trailing comma");
  g_assert_null (ps_message_get_text (ps_layers_get (layers, 2)->unsupported));
  g_assert_cmpuint (ps_layers_get (layers, 2)->problem.batch, ==, 3);
}

static void
test_flags_apply_before_validation (void)
{
  const char *text = "{\"inputFieldShape\":[8,8],\"numChannels\":4,\"kernelShape\":9}";
  g_autoptr (PsLayers) layers = load (text, "--field=12", NULL);
  GError *error = NULL;

  g_assert_cmpuint (ps_layers_get (layers, 0)->problem.axes[1].size, ==, 12);
  g_assert_null (load (text, NULL, &error));
  ps_assert_refused (&error, "kernelShape[0]");
  g_assert_null (load (GOOD "\n" GOOD, "--stride=0", &error));
  ps_assert_refused (&error, "--stride");
}

static void
test_model_assumptions_and_overrides (void)
{
  g_autoptr (GBytes) model =
      ps_test_onnx_model ("input x 2 n,3,8,8 ; y = MaxPool x kernel_shape=[2,2] ; output y ;");
  g_autoptr (PsLayers) plain = load_bytes (model, "--stride=2", NULL);
  g_autoptr (PsLayers) retyped = load_bytes (model, "--data-type=half", NULL);

  ps_assert_contains (ps_message_get_text (ps_layers_get (plain, 0)->unsupported), "--data-type");
  ps_assert_contains (ps_message_get_text (plain->notes.items[0]), "“n”");
  g_assert_null (ps_message_get_text (ps_layers_get (retyped, 0)->unsupported));
}

static void
test_a_pool_takes_its_feeders_groups (void)
{
  g_autoptr (GBytes) model =
      ps_test_onnx_model ("input x 1 1,8,16,16 ; y = MaxPool x kernel_shape=[3,3] ; "
                          "z = MaxPool y kernel_shape=[3,3] ; output z ;");
  g_autoptr (PsLayers) layers = load_bytes (model, NULL, NULL);

  g_assert_cmpuint (ps_layers_get (layers, 0)->problem.chans_per_group[PS_PASS_FWD], ==, 0);
  g_assert_cmpuint (ps_layers_get (layers, 1)->problem.chans_per_group[PS_PASS_FWD], >, 1);
}

static void
test_an_activation_does_not_end_a_chain (void)
{
  g_autoptr (GBytes) model = ps_test_onnx_model (
      "input x 1 1,8,16 ; weights w 8,8,1 ; a = MaxPool x kernel_shape=[3] ; r = Relu a ;"
      " t = Tanh r ; b = MaxPool t kernel_shape=[3] ; k = Conv r,w ; s = Relu k ;"
      " c = MaxPool s kernel_shape=[3] ;");
  g_autoptr (PsLayers) layers = load_bytes (model, NULL, NULL);
  const PsLayer *b = ps_layers_get (layers, 1);
  const PsLayer *c = ps_layers_get (layers, 2);

  g_assert_true (ps_layer_repeats_maxima (b, &b->problem));
  g_assert_false (ps_layer_repeats_maxima (c, &c->problem));
}

static void
test_a_removed_pool_says_so (void)
{
  g_autoptr (GBytes) model = ps_test_onnx_model (
      "input x 1 1,8,16 ; a = MaxPool x kernel_shape=[1] ; b = MaxPool x kernel_shape=[2] ;");
  g_autoptr (PsLayers) layers = load_bytes (model, NULL, NULL);

  ps_assert_contains (ps_message_get_text (ps_layers_get (layers, 0)->notes.items[0]), "PopART");
  g_assert_null (ps_layers_get (layers, 1)->notes.items);
}

static void
test_layer_by_name_or_index (void)
{
  g_autoptr (PsLayers) layers = ps_layers_new (PS_SOURCE_LINES);
  GError *error = NULL;
  guint index = 0;

  ps_layers_add (layers, "stem", "max", NULL);
  ps_layers_add (layers, "0", "max", NULL);

  g_assert_true (ps_layers_find (layers, "0", &index, NULL) && index == 1);
  g_assert_true (ps_layers_find (layers, "1", &index, NULL) && index == 1);
  g_assert_false (ps_layers_find (layers, "stam", &index, &error));
  ps_assert_refused (&error, "“stem”");
  g_assert_false (ps_layers_find (layers, "2", &index, &error));
  ps_assert_refused (&error, "0 to 1");
}

static void
test_too_many_lines_are_refused (void)
{
  g_autoptr (GString) text = g_string_new (NULL);
  GError *error = NULL;

  for (guint i = 0; i <= PS_MAX_LAYERS; i++)
    g_string_append (text, GOOD "\n");

  g_assert_null (load (text->str, NULL, &error));
  ps_assert_refused (&error, "limit");
}

static void
cancel (double fraction, gpointer cancellable)
{
  g_assert_true (fraction > 0 && fraction < 1);
  g_cancellable_cancel (cancellable);
}

static void
test_loading_can_be_cancelled (void)
{
  g_autoptr (GBytes) bytes = g_bytes_new_take (g_strnfill (300000, '\n'), 300000);
  g_autoptr (GCancellable) cancellable = g_cancellable_new ();
  g_autoptr (GError) error = NULL;
  const PsSourceOptions options = { .progress = cancel, .progress_data = cancellable };

  g_assert_null (ps_source_load_bytes (bytes, &options, cancellable, &error));
  g_assert_error (error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);

  g_test_add_func ("/source/kind-is-told-from-contents", test_kind_is_told_from_contents);
  g_test_add_func ("/source/report-keeps-its-phase-and-version",
                   test_report_keeps_its_phase_and_version);
  g_test_add_func ("/source/log-may-begin-late", test_log_may_begin_late);
  g_test_add_func ("/source/log-may-begin-with-json", test_log_may_begin_with_json);
  g_test_add_func ("/source/log-lines-may-end-in-returns", test_log_lines_may_end_in_returns);
  g_test_add_func ("/source/a-script-gives-a-layer-for-each-command",
                   test_a_script_gives_a_layer_for_each_command);
  g_test_add_func ("/source/padding-sets-both-ends", test_padding_sets_both_ends);
  g_test_add_func ("/source/foreign-files-say-what-they-are-not",
                   test_foreign_files_say_what_they_are_not);
  g_test_add_func ("/source/bad-line-leaves-the-rest", test_bad_line_leaves_the_rest);
  g_test_add_func ("/source/flags-apply-before-validation", test_flags_apply_before_validation);
  g_test_add_func ("/source/model-assumptions-and-overrides", test_model_assumptions_and_overrides);
  g_test_add_func ("/source/a-pool-takes-its-feeders-groups", test_a_pool_takes_its_feeders_groups);
  g_test_add_func ("/source/an-activation-does-not-end-a-chain",
                   test_an_activation_does_not_end_a_chain);
  g_test_add_func ("/source/a-removed-pool-says-so", test_a_removed_pool_says_so);
  g_test_add_func ("/source/layer-by-name-or-index", test_layer_by_name_or_index);
  g_test_add_func ("/source/too-many-lines-are-refused", test_too_many_lines_are_refused);
  g_test_add_func ("/source/loading-can-be-cancelled", test_loading_can_be_cancelled);

  return g_test_run ();
}
