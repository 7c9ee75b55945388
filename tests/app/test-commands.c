/* plan, run, explain, compare and sweep, run as a user runs them. The one argument is the path of
 * poolscope-cli. */

#include <gio/gio.h>
#include <glib/gstdio.h>
#include <json-glib/json-glib.h>
#include <sys/wait.h>

#include "tests/support/ps-test-locale.h"
#include "tests/support/ps-test-onnx.h"
#include "tests/support/ps-test-scratch.h"

#define STEM                                                                                       \
  "--field 112x112 --channels 64 --kernel-size 3 --stride 2 --padding-lower 1 --padding-upper 1"
#define SMALL "--field 12x12 --channels 6 --kernel-size 3 --stride 2 --tiles-per-ipu 8"
#define ROWS_THEN_COLUMNS SMALL " --recipe 'pool 1x3 stride 1x2; scale 1; pool 3x1 stride 2x1'"

static char *cli;

/* Returns standard error if the status is 2, and otherwise standard output. */
static char *
call_in (char **environment, const char *arguments, int status)
{
  g_autofree char *program = g_shell_quote (cli);
  g_autofree char *line = g_strjoin (" ", program, arguments, NULL);
  g_auto (GStrv) words = NULL;
  g_autofree char *out = NULL;
  g_autofree char *err = NULL;
  int waited = 0;

  g_assert_true (g_shell_parse_argv (line, NULL, &words, NULL));
  g_assert_true (g_spawn_sync (ps_test_scratch_dir (), words, environment, 0, NULL, NULL, &out,
                               &err, &waited, NULL));

  if (!WIFEXITED (waited) || WEXITSTATUS (waited) != status)
    g_error ("“%s” did not exit with %d: %s", arguments, status, err);

  return status == 2 ? g_steal_pointer (&err) : g_steal_pointer (&out);
}

/* The pattern is a regular expression, in which ^ and $ match at each line. */
static void
assert_says (const char *arguments, int status, const char *pattern)
{
  g_autofree char *text = call_in (NULL, arguments, status);

  if (!g_regex_match_simple (pattern, text, G_REGEX_MULTILINE | G_REGEX_DOTALL, 0))
    g_error ("“%s” does not say “%s”:\n%s", arguments, pattern, text);
}

static JsonNode *
call_json (const char *arguments, int status)
{
  g_autofree char *text = call_in (NULL, arguments, status);
  g_autoptr (GError) error = NULL;
  JsonNode *root = json_from_string (text, &error);

  g_assert_no_error (error);

  return root;
}

/* `expected` is every match of the path, as a JSON array. */
static void
assert_json (JsonNode *root, const char *path, const char *expected)
{
  g_autoptr (JsonNode) matches = json_path_query (path, root, NULL);
  g_autofree char *text = json_to_string (matches, FALSE);

  g_assert_cmpstr (text, ==, expected);
}

static void
test_plan_names_the_kind_of_each_figure (void)
{
  assert_says ("plan " STEM, 0,
               "Simulated cycles +[0-9,]+ +Modelled$.*Planner cycles +4,287 +Planner estimate$.*"
               "Tiles used +1,444 +of 1,472.*Slowest vertex +4,843 +Vertex cycles$");
  assert_says ("plan --field 7x7 --kernel-size 7 --channels 64 --pooling-type avg", 0,
               "Reduction.*Broadcast.*Uncalibrated");
  assert_says ("plan " SMALL, 0, "\\[channel-padding\\]");
}

static void
test_plan_as_json (void)
{
  g_autoptr (JsonNode) both = call_json ("plan --json " STEM, 0);
  g_autoptr (JsonNode) forward = call_json ("plan --json --single-phase fwd " STEM, 0);

  assert_json (both, "$.outputFieldShape", "[[56,56]]");
  assert_json (both, "$.fwd.stages[0].plannerCycles", "[4287]");
  assert_json (both, "$.bwd.stages[0].maxVertexCycles", "[4843]");
  assert_json (both, "$.figureKinds.simulatedCycles", "[\"modelled\"]");
  g_assert_false (json_object_has_member (json_node_get_object (forward), "bwd"));
}

/* Three outputs on one tile go to workers 1, 3 and 5, and each reads two inputs. */
static void
test_plan_lists_worklists (void)
{
  g_autoptr (JsonNode) root = call_json (
      "plan --json --vertices --field 4 --channels 4 --kernel-size 2 --tiles-per-ipu 1", 0);

  assert_json (root, "$.fwd.stages[0].vertices[0].startPos", "[[0,1,1,2,2,3]]");
  assert_json (root, "$.fwd.stages[0].vertices[0].offsetBase", "[[0,0,1,1,2,2]]");
  assert_json (root, "$.fwd.stages[0].vertices[0].workList[2]", "[[0,0,0,0,1,0]]");
  assert_says ("plan --json --vertices --batch-size 4096 " STEM, 2, "at most 1,000,000");
}

static void
test_run_gives_three_verdicts (void)
{
#define LONG_SUM                                                                                   \
  "--pooling-type sum --field 9001 --channels 4 --kernel-size 9000 --single-phase fwd"
#define SHORT_RECIPE "--field 12 --channels 4 --kernel-size 3 --recipe 'pool 1 pad -1'"
  g_autoptr (JsonNode) right = call_json ("run --json --strict " SMALL, 0);
  g_autoptr (JsonNode) imprecise = call_json ("run --json " LONG_SUM, 0);
  g_autoptr (JsonNode) wrong = call_json ("run --json " SHORT_RECIPE, 1);

  assert_json (right, "$.verification.verdict", "[\"verified\"]");
  assert_json (imprecise, "$.verification.verdict", "[\"imprecise\"]");
  assert_json (imprecise, "$.verification.passed", "[true]");
  assert_says ("run --strict " LONG_SUM, 1, "IMPRECISE");
  assert_json (wrong, "$.verification.verdict", "[\"failed\"]");
  assert_json (wrong, "$.verification.fwd.flaw.taps[1].element", "[[0,0,2]]");
  assert_says ("run " SHORT_RECIPE, 1, "Input \\[0, 0, 2\\] is missing");
}

static void
test_run_verifies_and_writes_tensors (void)
{
  assert_says ("run --output y.npy --grad-input dx.npy " SMALL, 0, "^Verification passed$");

  /* Each result has the shape of the other pass's source. */
  g_autoptr (JsonNode) root = call_json ("run --json --input dx.npy --grad-output y.npy " SMALL, 0);

  assert_json (root, "$.verification.passed", "[true]");
  assert_json (root, "$.verification.fwd.data", "[\"file\"]");
  assert_json (root, "$.verification.fwd.numElements", "[150]");
  assert_says ("run --data ties " SMALL, 0, "\\[tied-maxima\\]");
  assert_says ("run --input y.npy " SMALL, 2, "y\\.npy");
}

static void
test_run_refuses_what_it_cannot_do (void)
{
  ps_test_scratch_write ("two.jsonl", "{\"inputFieldShape\":[8],\"numChannels\":4}\n"
                                      "{\"inputFieldShape\":[9],\"numChannels\":4}\n");

  assert_says ("run two.jsonl --output y.npy", 2, "--layer");
  assert_says ("run two.jsonl --layer 1 --output y.npy", 0, "1×4×9");
  assert_says ("run --single-phase fwd --grad-input dx.npy " SMALL, 2, "backward");
  assert_says ("run --data noise " SMALL, 2, "noise.*ramp");
  assert_says ("run --output missing/y.npy " SMALL, 2, "missing/y\\.npy");
}

static void
test_explain_lists_the_chosen_after_cheaper_ones (void)
{
  g_autoptr (JsonNode) root = call_json ("explain --json --top 1 --stage fwd --simulate " STEM, 0);

  assert_json (root, "$.stages[*].role", "[\"fwd\"]");
  assert_json (root, "$.stages[0].candidates[*].cycles", "[3889,4287]");
  assert_json (root, "$.stages[0].candidates[*].chosen", "[false,true]");
  assert_says ("explain --simulate " STEM, 0, "4,287.*chosen.*planner's pick.*Holes +\\+2,490");
}

static void
test_explain_answers_why_not (void)
{
  assert_says ("explain --why-not '{\"chansPerGroup\":16,\"field\":[28,28]}' " STEM, 0,
               "Why not.*compute");
  assert_says ("explain --why-not '{\"chansPerGroup\":16,\"field\":[56,56]}' " STEM, 0,
               "Why not.*3,?136");
  assert_says ("explain --why-not '{\"field\":[2,2]}' " STEM, 2, "--why-not.*chansPerGroup");
  assert_says ("explain --stage maxScale " STEM, 2, "no stage “maxScale”");
}

static void
test_compare_names_the_condition (void)
{
  ps_test_scratch_write ("a.json",
                         "{\"inputFieldShape\":[112,112],\"numChannels\":64,\"kernelShape\":2,"
                         "\"stride\":2}");

  g_autoptr (JsonNode) root = call_json ("compare --json a.json --field 113x112", 0);

  assert_json (root, "$.changedKeys[*].key", "[\"inputFieldShape\"]");
  assert_says ("compare a.json --field 113x112", 0, "height 113 is not a multiple of\\s+stride 2");
  assert_says ("compare a.json a.json", 0, "The problems are the same.*cycles stay at");
}

static void
test_compare_guards_against_regression (void)
{
  ps_test_scratch_write ("a.json",
                         "{\"inputFieldShape\":[56,56],\"numChannels\":64,\"batchSize\":8}");
  ps_test_scratch_write ("b.json",
                         "{\"inputFieldShape\":[56,56],\"numChannels\":64,\"batchSize\":16}");

  g_autoptr (JsonNode) root = call_json ("compare a.json b.json --json --max-regression 5", 1);

  assert_json (root, "$.maxRegression.passed", "[false]");
  assert_says ("compare a.json b.json --max-regression 150%", 0, "batchSize +8 +16");
  assert_says ("compare b.json a.json --max-regression 0", 0, "batchSize +16 +8");
  assert_says ("compare a.json a.json --max-regression 0", 0, "no change");
  ps_test_scratch_write ("wide.json",
                         "{\"inputFieldShape\": [64], \"numChannels\": 8, \"kernelShape\": 5}");
  assert_says ("compare wide.json --recipe 'pool 5' --max-regression 1000", 0, "cycles");
  assert_says ("compare wide.json --recipe 'pool 3; pool 3' --max-regression 1000", 1, "cycles");
  assert_says ("compare a.json b.json --max-regression lots", 2, "--max-regression.*lots");

  ps_test_scratch_write ("fwd.txt", "pooling_layer --single-phase fwd " SMALL);
  ps_test_scratch_write ("bwd.txt", "pooling_layer --single-phase bwd " SMALL);
  assert_says ("compare fwd.txt bwd.txt --max-regression 5", 2, "no pass");
}

static void
test_sweep_has_a_row_for_each_point_and_pass (void)
{
  g_autofree char *csv =
      call_in (NULL, "sweep --vary numChannels=32:64:32 --vary dType=half,float " STEM, 0);
  g_auto (GStrv) lines = g_strsplit (g_strchomp (csv), "\n", -1);
  g_auto (GStrv) header = g_strsplit (lines[0], ",", -1);
  g_auto (GStrv) stem = g_strsplit (lines[3], ",", -1);

  g_assert_cmpuint (g_strv_length (lines), ==, 1 + 2 * 2 * 2);
  g_assert_true (g_str_has_prefix (lines[0], "numChannels,dType,pass,method,simulatedCycles,"
                                             "plannerCycles,"));
  g_assert_true (g_str_has_prefix (lines[3], "64,half,fwd,pooling,"));
  g_assert_cmpstr (stem[5], ==, "4287");
  g_assert_cmpuint (g_strv_length (stem), ==, g_strv_length (header));
}

static void
test_sweep_keeps_going_and_keeps_text_as_text (void)
{
  ps_test_scratch_write ("two.jsonl",
                         "{\"name\":\"=cmd(),\\\"\",\"inputFieldShape\":[8],\"numChannels\":4}\n"
                         "{\"name\":\"層\",\"inputFieldShape\":[9],\"numChannels\":4}\n");

  assert_says ("sweep --vary kernelShape=99,2 " SMALL, 0, "^99,bwd,{17}\"kernelShape.*^2,fwd,pool");
  assert_says ("sweep two.jsonl --vary padding-lower=-1", 0,
               "\\Alayer,.*^\"'=cmd\\(\\),\"\"\",-1,fwd,pooling.*^層,-1,bwd");
  assert_says ("sweep " SMALL, 2, "--vary");
  assert_says ("sweep --vary numChanels=1:4 " SMALL, 2, "numChannels");
  assert_says ("sweep --vary batchSize=1:999999999 " SMALL, 2, "100000");
}

static void
test_messages_are_german (void)
{
  static const struct
  {
    const char *arguments;
    int status;
    const char *text;
  } calls[] = {
    { "plan " STEM, 0, "4.287  Planerschätzung" },
    { "plan --field 4x4 --channels 4 --kernel-size 2", 0, "Die meisten Tiles sind untätig" },
    { "plan --field 4x4 --channels 4 --kernel-size 2", 0, "[low-utilisation]" },
    { "run " SMALL, 0, "Prüfung bestanden" },
    { "plan --field 4 --channels 4 --kernel-size 9", 2, "kernelShape[0] ist 9" },
    { "presets resnet50-global", 0, "globaler Mittelwert" },
    { "--help", 0, "Befehle:" },
  };
  g_auto (GStrv) german = ps_test_make_german_environment (ps_test_scratch_dir ());

  for (gsize i = 0; german != NULL && i < G_N_ELEMENTS (calls); i++)
    {
      g_autofree char *text = call_in (german, calls[i].arguments, calls[i].status);

      if (strstr (text, calls[i].text) == NULL)
        g_error ("“%s” does not say “%s”:\n%s", calls[i].arguments, calls[i].text, text);
    }
}

static void
test_json_and_csv_ignore_the_locale (void)
{
  static const char *const calls[] = {
    "plan --json --field 4x4 --channels 4 --kernel-size 2",
    "plan --json --preset resnet50-global",
    "layers --json --preset resnet50-stem",
    "presets --json",
    "run --json --pooling-type avg " SMALL,
    "explain --json --why-not '{\"chansPerGroup\":4}' " STEM,
    "compare --json --max-regression 99.5 a.json --field 13",
    "sweep --vary copyCyclesPerByte=0.5:1:0.25 --vary kernelShape=2,99 " SMALL,
  };
  g_auto (GStrv) german = ps_test_make_german_environment (ps_test_scratch_dir ());

  if (german == NULL)
    return;

  ps_test_scratch_write ("a.json", "{\"inputFieldShape\":[12],\"numChannels\":4,\"stride\":2}");

  for (gsize i = 0; i < G_N_ELEMENTS (calls); i++)
    {
      g_autofree char *plain = call_in (NULL, calls[i], 0);
      g_autofree char *localised = call_in (german, calls[i], 0);

      g_assert_cmpstr (plain, ==, localised);
    }
}

static void
test_commands_take_a_step_of_a_recipe (void)
{
  g_autoptr (JsonNode) plan = call_json ("plan --json " ROWS_THEN_COLUMNS, 0);
  g_autoptr (JsonNode) explained =
      call_json ("explain --json --simulate --step 3 " ROWS_THEN_COLUMNS, 0);
  g_autofree char *text = call_in (NULL, "plan --step 3 " ROWS_THEN_COLUMNS, 0);

  assert_json (plan, "$.version", "[2]");
  assert_json (plan, "$.bwd.stages[*].step", "[2,0]");
  assert_json (plan, "$.fwd.recipeSteps[*].outputFieldShape", "[[12,5],[12,5],[5,5]]");
  assert_json (explained, "$.stages[*].step", "[2,2]");
  g_assert_nonnull (strstr (text, "Step 3, pool 3x1"));
  g_assert_null (strstr (text, "Step 1, pool"));

  assert_says ("run " ROWS_THEN_COLUMNS, 0,
               "^1 +pool 1x3 stride 1x2 +1×6×12×5 half +Pooling +[0-9,]+ +[0-9,]+$");
  assert_says ("plan --step 4 " ROWS_THEN_COLUMNS, 2, "has 3 steps");
  assert_says ("compare --preset tiny-max --recipe 'scale 1; pool 1; scale 1' --kernel 1 --stride "
               "1 --padding 0",
               0, "Step 2, Gradient: the partition");
  assert_says ("sweep --vary batchSize=1 --step 2 " ROWS_THEN_COLUMNS, 0,
               ",error,stepCycles$.*^1,fwd,elementwise,[^\n]*,,[1-9][0-9]*$");
  assert_says ("sweep --json --vary target.arch=bow " ROWS_THEN_COLUMNS, 0,
               "\"microseconds\":[0-9]");
}

static void
test_commands_take_a_recipe_without_a_pool (void)
{
  static const char *const commands[] = { "plan --json", "run", "explain --json", "explain",
                                          "sweep --vary batchSize=1,2" };

  for (gsize i = 0; i < G_N_ELEMENTS (commands); i++)
    {
      g_autofree char *arguments =
          g_strconcat (commands[i], " --field 4x4 --channels 4 --recipe 'scale 1'", NULL);

      assert_says (arguments, 0, "elementwise|scale 1 +1×4×4×4");
    }
}

static void
test_why_not_reads_what_is_printed (void)
{
  assert_says ("plan " STEM, 0,
               "Partition +groups of 16; parts: channels 4, batch 1, field 19×19$");
  assert_says ("explain --why-not 'groups of 16; parts: channels 4, batch 1, field 19×19' " STEM, 0,
               "This is the planner's pick");
  assert_says (
      "explain --why-not 'Groups of 4, parts: channels 16, batch 1, field 28x3   3,889' " STEM, 0,
      "the 4/3 rule prefers");
  assert_says (
      "explain --why-not '{\"chansPerGroup\":16,\"chanGroups\":4,\"field\":[19,19]}' " STEM, 0,
      "This is the planner's pick");
  assert_says ("explain --why-not 'groups of 16; parts: batch 1, channels 4, field 19×19' " STEM, 2,
               "looks like");
  assert_says ("explain --why-not 'groups of 16; parts: channels 4, batch 1, field 19×19×2' " STEM,
               2, "looks like");
}

static void
test_gates_notice_what_stops_fitting (void)
{
  g_autofree char *path = g_build_filename (ps_test_scratch_dir (), "model.jsonl", NULL);

  g_assert_true (g_file_set_contents (path,
                                      "{\"name\": \"big\", \"inputFieldShape\": [64, 64], "
                                      "\"numChannels\": 16, \"target\": {\"tilesPerIPU\": 4}}\n"
                                      "{\"name\": \"small\", \"inputFieldShape\": [4, 4], "
                                      "\"numChannels\": 16, \"target\": {\"tilesPerIPU\": 4}}\n",
                                      -1, NULL));

  g_autoptr (JsonNode) compared =
      call_json ("compare model.jsonl --batch-size 16 --max-regression 100000 --json", 1);

  assert_json (compared, "$.layers[*].stopsFitting", "[true,false]");
  assert_json (compared, "$.maxRegression.passed", "[false]");
  assert_says ("compare model.jsonl --batch-size 16", 0, "1 layer stops\\s+fitting");
  assert_says ("compare model.jsonl model.jsonl --max-regression 0", 0, "2 the same");
  assert_says ("compare model.jsonl --batch-size 16 --layer big --max-regression 100000", 1,
               "batchSize");
  assert_says ("layers model.jsonl --fail-on warning", 0,
               "^0 +big +1×16×64×64 +half +Max 1×1 +Pooling");
  assert_says ("layers model.jsonl --batch-size 16 --fail-on error", 1, "big[^\n]*does not fit");
  assert_says ("plan model.jsonl --batch-size 16 --fail-on warning", 1, "out-of-memory");
  assert_says ("run --data ties --fail-on error " SMALL, 0, "tied-maxima");
  assert_says ("run --data ties --fail-on warning " SMALL, 1, "tied-maxima");
  assert_says ("plan --fail-on info " SMALL, 2, "error or warning");
}

/* The whole sweep would take many minutes. */
static void
test_sweep_streams_and_ends_with_its_reader (void)
{
  g_autoptr (GSubprocess) sweep = g_subprocess_new (
      G_SUBPROCESS_FLAGS_STDOUT_PIPE, NULL, cli, "sweep", "--json", "--field=64x64", "--channels=1",
      "--kernel=3", "--vary", "numChannels=1:100000", NULL);
  g_autoptr (GDataInputStream) lines =
      g_data_input_stream_new (g_subprocess_get_stdout_pipe (sweep));

  for (guint channels = 1; channels <= 5; channels++)
    {
      g_autofree char *line = g_data_input_stream_read_line (lines, NULL, NULL, NULL);
      g_autoptr (JsonNode) point = json_from_string (line, NULL);
      g_autofree char *expected = g_strdup_printf ("[%u]", channels);

      assert_json (point, "$.problem.numChannels", expected);
      assert_json (point, "$.bwd.method", "[\"pooling\"]");
    }

  g_assert_true (g_input_stream_close (G_INPUT_STREAM (lines), NULL, NULL));
  g_assert_true (g_subprocess_wait (sweep, NULL, NULL));
  g_assert_cmpint (g_subprocess_get_term_sig (sweep), ==, SIGPIPE);
}

static void
write_model (const char *name, const char *statements)
{
  g_autoptr (GBytes) model = ps_test_onnx_model (statements);
  g_autofree char *path = g_build_filename (ps_test_scratch_dir (), name, NULL);

  g_file_set_contents (path, g_bytes_get_data (model, NULL), (gssize) g_bytes_get_size (model),
                       NULL);
}

static void
test_no_output_replaces_weights (void)
{
  write_model ("model.onnx", "input x 1 1,4,8 ; external e 4 ; y = MaxPool x kernel_shape=[2] ;");
  ps_test_scratch_write (PS_TEST_ONNX_DATA_FILE, "weights");

  assert_says ("optimize model.onnx -o " PS_TEST_ONNX_DATA_FILE, 2, "weights");
  assert_says ("run model.onnx --output ./" PS_TEST_ONNX_DATA_FILE, 2, "weights");
}

static void
test_the_gate_is_not_blind (void)
{
  write_model ("one.onnx", "input x 1 1,4,8 ; a = MaxPool x kernel_shape=[2] ;");
  write_model ("open.onnx",
               "input x 1 1,4,w ; a = MaxPool x kernel_shape=[2] ; b = GlobalMaxPool a ;");
  write_model ("lost.onnx", "input x 1 1,4,8 ; a = MaxPool x kernel_shape=[2] ; u = Mystery a ;"
                            " b = GlobalMaxPool u ;");

  assert_says ("compare open.onnx open.onnx", 0, "2 the same");
  assert_says ("compare open.onnx open.onnx --max-regression 5", 1, "2 the same");
  assert_says ("compare --dim w=8 open.onnx open.onnx --max-regression 5", 0, "2 the same");
  assert_says ("compare --dim w=8 open.onnx open.onnx --dim w=16", 0, "2 changed");
  assert_says ("compare --dim w=8 open.onnx one.onnx", 0, "1 the same");
  assert_says ("compare one.onnx lost.onnx --max-regression 5", 1, "1 added");
  assert_says ("compare lost.onnx lost.onnx --max-regression 5", 0, "2 the same");
  assert_says ("layers lost.onnx", 0, "Mystery");
  assert_says ("layers lost.onnx --fail-on error", 1, "Mystery");
}

static void
test_optimize_writes_a_model (void)
{
  write_model (
      "model.onnx",
      "input x 1 1,16,20,20 ; small = MaxPool x kernel_shape=[5,5] pads=[2,2,2,2] ;"
      " large = MaxPool x kernel_shape=[9,9] pads=[4,4,4,4] ; y,i = MaxPool x kernel_shape=[7,7] "
      ";");

  assert_says ("optimize model.onnx -o new.onnx --tiles-per-ipu 8 --single-phase fwd", 0,
               "large .*from the output of layer 0.*indices.*modelled cycles before");
  assert_says ("layers new.onnx", 0, "large/MaxPool_");

  g_autoptr (JsonNode) result =
      call_json ("optimize model.onnx -o new.onnx --tiles-per-ipu 8 --layer 1 --json", 0);

  assert_json (result, "$.layers[*].replaced", "[true]");
  assert_says ("optimize model.onnx -o ./model.onnx", 2, "another name");
  assert_says ("optimize model.onnx -o new.onnx --needs patch", 2, "--needs");
  assert_says ("optimize " SMALL " -o new.onnx", 2, "Only an ONNX model");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, G_TEST_OPTION_ISOLATE_DIRS, NULL);
  g_assert_cmpint (argc, ==, 2);
  cli = g_canonicalize_filename (argv[1], NULL);

  g_test_add_func ("/commands/optimize-writes-a-model", test_optimize_writes_a_model);
  g_test_add_func ("/commands/no-output-replaces-weights", test_no_output_replaces_weights);
  g_test_add_func ("/compare/the-gate-is-not-blind", test_the_gate_is_not_blind);
  g_test_add_func ("/plan/text", test_plan_names_the_kind_of_each_figure);
  g_test_add_func ("/plan/json", test_plan_as_json);
  g_test_add_func ("/plan/worklists", test_plan_lists_worklists);
  g_test_add_func ("/run/run-gives-three-verdicts", test_run_gives_three_verdicts);
  g_test_add_func ("/run/tensors", test_run_verifies_and_writes_tensors);
  g_test_add_func ("/run/refusals", test_run_refuses_what_it_cannot_do);
  g_test_add_func ("/explain/candidates", test_explain_lists_the_chosen_after_cheaper_ones);
  g_test_add_func ("/explain/why-not", test_explain_answers_why_not);
  g_test_add_func ("/compare/condition", test_compare_names_the_condition);
  g_test_add_func ("/compare/max-regression", test_compare_guards_against_regression);
  g_test_add_func ("/sweep/rows", test_sweep_has_a_row_for_each_point_and_pass);
  g_test_add_func ("/sweep/bad-input", test_sweep_keeps_going_and_keeps_text_as_text);
  g_test_add_func ("/sweep/streaming", test_sweep_streams_and_ends_with_its_reader);
  g_test_add_func ("/explain/printed-partition", test_why_not_reads_what_is_printed);
  g_test_add_func ("/commands/step", test_commands_take_a_step_of_a_recipe);
  g_test_add_func ("/commands/no-pool", test_commands_take_a_recipe_without_a_pool);
  g_test_add_func ("/commands/gates", test_gates_notice_what_stops_fitting);
  g_test_add_func ("/commands/german", test_messages_are_german);
  g_test_add_func ("/commands/locale", test_json_and_csv_ignore_the_locale);

  return g_test_run ();
}
