/* plan, run, explain, compare and sweep, run as a user runs them. The one argument is the path of
 * poolscope-cli. */

#include <glib/gstdio.h>
#include <json-glib/json-glib.h>
#include <sys/wait.h>

#include "tests/support/ps-test-locale.h"
#include "tests/support/ps-test-scratch.h"

#define STEM                                                                                       \
  "--field 112x112 --channels 64 --kernel-size 3 --stride 2 --padding-lower 1 --padding-upper 1"
#define SMALL "--field 12x12 --channels 6 --kernel-size 3 --stride 2 --tiles-per-ipu 8"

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

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, G_TEST_OPTION_ISOLATE_DIRS, NULL);
  g_assert_cmpint (argc, ==, 2);
  cli = g_canonicalize_filename (argv[1], NULL);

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
  g_test_add_func ("/commands/german", test_messages_are_german);
  g_test_add_func ("/commands/locale", test_json_and_csv_ignore_the_locale);

  return g_test_run ();
}
