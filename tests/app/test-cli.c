/* poolscope-cli as a user runs it: from a shell, in a scratch folder, with the program on PATH. */

#include "engine/formats/flags/ps-command-line.h"
#include "engine/formats/json/ps-problem-json.h"
#include "tests/support/ps-test-errors.h"
#include "tests/support/ps-test-problems.h"
#include "tests/support/ps-test-scratch.h"

#include <glib/gstdio.h>
#include <signal.h>
#include <sys/wait.h>

#define TINY "--preset tiny-max"
#define GOOD "{\"inputFieldShape\":[8,8],\"numChannels\":4,\"target\":{\"tilesPerIPU\":4}}"
#define PREFIX "03:04:05.678 1 PL:POPNN [I] "

typedef struct
{
  int status;
  char *out;
  char *err;
} Result;

static void
result_clear (Result *result)
{
  g_free (result->out);
  g_free (result->err);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Result, result_clear)

static Result
run_in (const char *shell, const char *command)
{
  const char *argv[] = { shell, "-c", command, NULL };
  Result result = { 0 };
  int wait_status = 0;

  g_assert_true (g_spawn_sync (ps_test_scratch_dir (), (char **) argv, NULL, G_SPAWN_SEARCH_PATH,
                               NULL, NULL, &result.out, &result.err, &wait_status, NULL));
  result.status =
      WIFEXITED (wait_status) ? WEXITSTATUS (wait_status) : 128 + WTERMSIG (wait_status);

  return result;
}

static char *
output_in (const char *shell, const char *command)
{
  g_auto (Result) result = run_in (shell, command);

  if (result.status != 0 || *result.out == '\0')
    g_error ("%s: status %d: %s", command, result.status, result.err);

  return g_steal_pointer (&result.out);
}

static void
assert_prints (const char *command, const char *part)
{
  g_autofree char *out = output_in ("bash", command);

  ps_assert_contains (out, part);
}

static void
assert_same_output (const char *a, const char *b)
{
  g_autofree char *first = output_in ("bash", a);
  g_autofree char *second = output_in ("bash", b);

  g_assert_cmpstr (first, ==, second);
}

static guint
count_lines (const char *text)
{
  guint count = 0;

  for (; *text != '\0'; text++)
    count += *text == '\n';

  return count;
}

static void
test_bad_input_gets_one_message (void)
{
  static const char *const cases[][2] = {
    { "paln", "“plan”" },
    { "--field 8", "command must come first" },
    { "plan", "needs a source" },
    { "plan missing.json", "missing.json: No such file" },
    { "plan .", "folder" },
    { "plan - </dev/null", "standard input: It is empty" },
    { "plan - </dev/zero", "not a problem file" },
    { "plan resnet50-stem", "--preset resnet50-stem" },
    { "plan --preset nope", "no preset" },
    { "plan " TINY " --jsno", "“--json”" },
    { "sweep " TINY " --vertices", "--help lists" },
    { "explain " TINY " --why-not 3x3", "looks like 'groups of" },
    { "plan " TINY " --json=1", "takes no value" },
    { "plan " TINY " other.json", "too many" },
    { "plan " TINY " --layer 1", "no layer" },
    { "plan " TINY " --dim n=1", "ONNX" },
    { "plan " TINY " --pin-logged", "log" },
    { "plan --field 8", "--channels" },
    { "run " TINY " --seed x", "--seed is “x”" },
    { "compare " TINY, "two sources" },
    { "conv", "one file" },
    { "presets --field 8", "Unknown option" },
    { "plan " TINY " >/dev/full", "No space left" },
    { "plan " TINY " >&-", "standard output" },
  };

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *command = g_strconcat ("poolscope-cli ", cases[i][0], NULL);
      g_auto (Result) result = run_in ("sh", command);

      ps_assert_contains (result.err, cases[i][1]);
      g_assert_cmpuint (count_lines (result.err), ==, 1);
      g_assert_cmpstr (result.out, ==, "");
      g_assert_cmpint (result.status, ==, 2);
    }
}

static void
test_help_and_version (void)
{
  assert_prints ("poolscope-cli --version", "poolscope-cli 1.");
  assert_prints ("poolscope-cli --help", "Examples:");
  assert_prints ("poolscope-cli plan --stride 0 --help", "--vertices");
  assert_same_output ("poolscope-cli help layers", "poolscope-cli layers -h");
}

static void
test_shell_expansion_is_undone (void)
{
  const char *quoted =
      "poolscope-cli plan --json --channels 4 --field '{9,14}' --padding-lower=-1,1";

  assert_same_output (
      quoted, "poolscope-cli plan --json --channels 4 --field={9,14} --padding-lower={-1,1}");
  assert_same_output (
      quoted, "poolscope-cli plan --json --channels 4 --field {9,14} --padding-lower {-1,1}");
}

static void
test_copied_commands_give_the_same_plan (void)
{
  for (guint i = 0; i < 12; i++)
    {
      PsProblem problem = ps_test_random_problem ();

      if (i % 4 == 0)
        {
          problem = ps_test_problem (PS_POOL_MAX, 8, 8, 3, 1, 1, 16);
          problem.pins[PS_ROLE_FWD] = (PsPin){ TRUE, { 4, 2, 1, { 1, 2 } } };
          g_strlcpy (problem.name, "it's \"$(touch x)\" `y` \\n 100%s プ", sizeof problem.name);
        }

      g_autofree char *text = ps_problem_to_file_text (&problem);
      g_autofree char *copied = ps_command_line_format (&problem, PS_PHASE_ALL);
      g_autofree char *command = g_strconcat (copied, " --json", NULL);

      ps_test_scratch_write ("saved.json", text);

      g_autofree char *expected = output_in ("sh", "poolscope-cli plan saved.json --json");
      g_autofree char *actual = output_in (i % 3 == 0 ? "bash" : "sh", command);

      g_assert_cmpstr (actual, ==, expected);
    }
}

static void
test_result_reopens (void)
{
  assert_same_output ("poolscope-cli plan " TINY " --json",
                      "poolscope-cli plan " TINY
                      " --json --vertices | poolscope-cli plan - --json");
}

static void
test_report_reopens (void)
{
  ps_test_scratch_write ("two.jsonl", GOOD "\n" GOOD "\n");
  assert_same_output ("poolscope-cli plan two.jsonl --single-phase fwd --json",
                      "poolscope-cli report two.jsonl --single-phase fwd -o two.json >&2 && "
                      "poolscope-cli plan two.json --json");
}

static void
test_bad_line_is_reported_and_the_rest_go_on (void)
{
  ps_test_scratch_write ("some.jsonl", GOOD "\n{\"numChannels\":4}\n" GOOD "\n");

  g_auto (Result) result = run_in ("sh", "poolscope-cli plan - --json <some.jsonl");

  g_assert_cmpint (result.status, ==, 2);
  g_assert_cmpuint (count_lines (result.out), ==, 2);
  ps_assert_contains (result.err, "line 2: inputFieldShape");
  assert_prints ("poolscope-cli plan some.jsonl --layer 2 --json", "plannerCycles");
}

static void
test_every_command_reports_a_bad_line (void)
{
  static const char *const calls[] = {
    "run unread.jsonl",
    "layers unread.jsonl",
    "layers unread.jsonl --json",
    "report unread.jsonl -o a.csv",
    "explain unplanned.jsonl",
    "layers unplanned.jsonl",
    "report unplanned.jsonl -o a.csv",
    "report unplanned.jsonl -o a.html",
  };

  ps_test_scratch_write ("unread.jsonl", GOOD "\n\n{\"numChannels\":4}\n");
  ps_test_scratch_write ("unplanned.jsonl", GOOD "\n\n{\"inputFieldShape\":8,\"numChannels\":4,"
                                                 "\"pin\":{\"fwd\":{\"chansPerGroup\":3}}}\n");

  for (guint i = 0; i < G_N_ELEMENTS (calls); i++)
    {
      g_autofree char *command = g_strconcat ("poolscope-cli ", calls[i], NULL);
      g_auto (Result) result = run_in ("sh", command);

      ps_assert_contains (result.err, ".jsonl: line 3: ");
      g_assert_cmpuint (count_lines (result.err), ==, 1);
      g_assert_cmpint (result.status, ==, 2);
    }
}

static void
test_flags_belong_to_the_source_that_they_follow (void)
{
  const char *pair =
      "poolscope-cli compare " TINY " --channels 8 " TINY " --channels 8 --stride 1 --json";

  assert_same_output (pair,
                      "poolscope-cli compare --channels 8 " TINY " " TINY " --stride 1 --json");
  assert_same_output (pair, "poolscope-cli compare --channels 8 " TINY " --stride 1 --json");
}

static void
test_log_is_listed_safely (void)
{
  ps_test_scratch_write ("-a.log", PREFIX
                         "pool\n" PREFIX "method=max type=half name=\"a\033]0;b\007\"\n" PREFIX
                         "input={8,8}x(1x4) padding={0,0}/{0,0}\n" PREFIX "kernel={2,2}\n" PREFIX
                         "stride={2,2}\n");

  g_autofree char *text =
      output_in ("sh", "poolscope-cli layers -- -a.log; poolscope-cli plan ./-a.log 2>&1");

  ps_assert_contains (text, "1×4×4×4");
  g_assert_null (strpbrk (text, "\033\007"));
  assert_prints ("poolscope-cli layers ./-a.log --json", "\"outputShape\":[1,4,4,4]");
  assert_prints ("poolscope-cli plan ./-a.log --json", "\"origin\":{\"source\":\"log\"");
}

static void
test_presets_are_a_source (void)
{
  assert_same_output ("poolscope-cli presets tiny-max --json | poolscope-cli plan - --json",
                      "poolscope-cli plan " TINY " --json");
}

static void
test_conv (void)
{
  ps_test_scratch_write (
      "conv.json",
      "{\"dataType\":\"half\",\"batchSize\":1,\"numConvGroups\":1,"
      "\"inputChannelsPerConvGroup\":1,\"outputChannelsPerConvGroup\":1,"
      "\"inputFieldShape\":[9],\"kernelShape\":[3],\"outputTransform\":{\"stride\":[2]}}");
  assert_prints ("poolscope-cli conv conv.json --json", "\"outputFieldShape\":[4]");
  assert_prints ("poolscope-cli conv - <conv.json", "\"gradient\": {");
}

static void
test_closed_pipe_is_quiet (void)
{
  g_auto (Result) result =
      run_in ("bash", "trap '' PIPE; poolscope-cli plan --preset resnet50-stem --json --vertices | "
                      "head -c 1; exit ${PIPESTATUS[0]}");

  g_assert_cmpstr (result.err, ==, "");
  g_assert_cmpint (result.status, ==, 128 + SIGPIPE);
}

static void
test_every_command_reads_a_pipe (void)
{
  static const char *const calls[] = {
    "plan %",
    "run %",
    "explain %",
    "layers %",
    "sweep % --vary stride=1,2",
    "compare % --stride 2",
    "compare % %",
  };

  ps_test_scratch_write ("a.json", GOOD);

  for (guint i = 0; i < G_N_ELEMENTS (calls); i++)
    {
      g_autoptr (GString) from_file = g_string_new (calls[i]);
      g_autoptr (GString) from_pipe = g_string_new (calls[i]);

      g_string_replace (from_file, "%", "a.json", 0);
      g_string_replace (from_pipe, "%", i % 2 == 0 ? "/dev/stdin" : "-", 0);
      g_string_prepend (from_file, "poolscope-cli ");
      g_string_prepend (from_pipe, "cat a.json | poolscope-cli ");
      assert_same_output (from_file->str, from_pipe->str);
    }
}

static void
test_output_replaces_no_input (void)
{
  static const char *const cases[][2] = {
    { "poolscope-cli report a.json -o ./a.json", "replace the source" },
    { "ln -s a.json b.npy && poolscope-cli run a.json --output b.npy", "replace the source" },
    { "poolscope-cli run a.json --output y.npy --grad-input ./y.npy", "would be lost" },
    { "ln a.json c.json && poolscope-cli report c.json -o a.json", "replace the source" },
    { "poolscope-cli report - -o a.json < a.json", "replace the source" },
    { "poolscope-cli report --field 8 --channels 4 --baseline a.json -o c.json",
      "replace the source" },
    { "poolscope-cli report --field 8 --channels 4 --baseline 'a.json --stride 2' -o a.json",
      "replace the source" },
    { "echo pool > r.json && poolscope-cli report a.json --recipe r.json -o r.json",
      "replace the source" },
    { "poolscope-cli report a.json -o d.json && ln -s d.json d.html && poolscope-cli report d.json "
      "-o d.html",
      "replace the source" },
    { "poolscope-cli run a.json --input x.npy --output x.npy", "would be lost" },
  };

  ps_test_scratch_write ("a.json", GOOD);

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_auto (Result) result = run_in ("sh", cases[i][0]);

      ps_assert_contains (result.err, cases[i][1]);
      g_assert_cmpint (result.status, ==, 2);
      assert_same_output ("cat a.json", "printf %s '" GOOD "'");
    }

  assert_prints ("poolscope-cli run a.json --output /dev/null --grad-input /dev/null", "passed");
}

static void
test_one_vary_takes_several_keys (void)
{
  assert_same_output ("poolscope-cli sweep --vary stride=1,2 --vary dType=half,float " TINY,
                      "poolscope-cli sweep --vary stride=1,2 dType=half,float " TINY);
}

static void
test_text_shows_what_was_asked (void)
{
  g_autofree char *stage = output_in ("sh", "poolscope-cli explain " TINY " --stage bwd");

  ps_assert_contains (stage, "Backward");
  g_assert_null (strstr (stage, "Forward"));
  assert_prints ("poolscope-cli plan " TINY
                 " --padding-lower=-1,1 --padding-upper 0 --set ceilMode=true",
                 "Padding −1×1 before and 0×0 after. Ceil mode.");
}

#define IN_GERMAN "export LC_ALL=C.UTF-8 LANGUAGE=de; "

static void
test_sentences_of_a_source_stay_english_in_json (void)
{
  static const char *const calls[] = {
    "poolscope-cli layers a.jsonl --json; true",
    "poolscope-cli layers a.log --json",
    "cat a.log | poolscope-cli plan - --json",
    "poolscope-cli layers " TINY " --json",
    "poolscope-cli report a.jsonl -o out.json; cat out.json",
    "poolscope-cli report " TINY " -o out.csv && cat out.csv",
  };

  ps_test_scratch_write ("a.jsonl", GOOD "\n{\"numChannels\":4}\n");
  ps_test_scratch_write ("a.log", PREFIX "pool\n" PREFIX "method=max type=half name=\"a\"\n" PREFIX
                                         "input={8,8}x(1x4) padding={0,0}/{0,0}\n" PREFIX
                                         "kernel={2,2}\n" PREFIX "stride={2,2}\n");

  g_auto (Result) text = run_in ("sh", IN_GERMAN "poolscope-cli plan a.jsonl --json");

  if (strstr (text.err, ": line 2") != NULL)
    {
      g_test_skip ("The German catalogue is not built");
      return;
    }
  g_assert_null (strstr (text.err, ": inputFieldShape is missing"));

  for (guint i = 0; i < G_N_ELEMENTS (calls); i++)
    {
      g_autofree char *german = g_strconcat (IN_GERMAN, calls[i], NULL);

      assert_same_output (calls[i], german);
    }
}

/* A test that a shell started in the background inherits an ignored SIGINT. */
static void
allow_interrupt (gpointer data)
{
  signal (SIGINT, SIG_DFL);
}

static void
test_interrupt_leaves_the_old_file (void)
{
  const char *argv[] = { "poolscope-cli", "report", "-", "-o", "old.pdf", NULL };
  g_autoptr (GString) lines = g_string_new (NULL);
  GPid pid = 0;
  int input = -1;
  int wait_status = 0;

  for (guint i = 0; i < 400; i++)
    g_string_append (lines,
                     "{\"inputFieldShape\":[112,112],\"numChannels\":64,\"kernelShape\":3}\n");
  g_string_append_printf (lines, "%200000s", "");
  ps_test_scratch_write ("old.pdf", "old");

  g_assert_true (g_spawn_async_with_pipes (ps_test_scratch_dir (), (char **) argv, NULL,
                                           G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD,
                                           allow_interrupt, NULL, &pid, &input, NULL, NULL, NULL));

  /* This is more than a pipe holds, so the program is at work when the write returns. */
  g_assert_cmpint (write (input, lines->str, lines->len), ==, (gssize) lines->len);
  close (input);
  g_usleep (G_USEC_PER_SEC / 2);

  g_assert_no_errno (kill (pid, SIGINT));
  g_assert_cmpint (waitpid (pid, &wait_status, 0), ==, pid);
  g_assert_true (WIFSIGNALED (wait_status) && WTERMSIG (wait_status) == SIGINT);
  assert_same_output ("cat old.pdf; ls -Ap | grep -v /", "printf 'oldold.pdf\\n'");
}

int
main (int argc, char **argv)
{
  g_autofree char *folder = g_path_get_dirname (g_getenv ("POOLSCOPE_CLI"));
  g_autofree char *path = g_strconcat (folder, ":", g_getenv ("PATH"), NULL);

  g_setenv ("PATH", path, TRUE);
  g_test_init (&argc, &argv, G_TEST_OPTION_ISOLATE_DIRS, NULL);

  g_test_add_func ("/cli/bad-input-gets-one-message", test_bad_input_gets_one_message);
  g_test_add_func ("/cli/help-and-version", test_help_and_version);
  g_test_add_func ("/cli/shell-expansion-is-undone", test_shell_expansion_is_undone);
  g_test_add_func ("/cli/copied-commands-give-the-same-plan",
                   test_copied_commands_give_the_same_plan);
  g_test_add_func ("/cli/result-reopens", test_result_reopens);
  g_test_add_func ("/cli/report-reopens", test_report_reopens);
  g_test_add_func ("/cli/bad-line-is-reported-and-the-rest-go-on",
                   test_bad_line_is_reported_and_the_rest_go_on);
  g_test_add_func ("/cli/every-command-reports-a-bad-line", test_every_command_reports_a_bad_line);
  g_test_add_func ("/cli/flags-belong-to-the-source-that-they-follow",
                   test_flags_belong_to_the_source_that_they_follow);
  g_test_add_func ("/cli/log-is-listed-safely", test_log_is_listed_safely);
  g_test_add_func ("/cli/presets-are-a-source", test_presets_are_a_source);
  g_test_add_func ("/cli/conv", test_conv);
  g_test_add_func ("/cli/closed-pipe-is-quiet", test_closed_pipe_is_quiet);
  g_test_add_func ("/cli/every-command-reads-a-pipe", test_every_command_reads_a_pipe);
  g_test_add_func ("/cli/output-replaces-no-input", test_output_replaces_no_input);
  g_test_add_func ("/cli/one-vary-takes-several-keys", test_one_vary_takes_several_keys);
  g_test_add_func ("/cli/text-shows-what-was-asked", test_text_shows_what_was_asked);
  g_test_add_func ("/cli/interrupt-leaves-the-old-file", test_interrupt_leaves_the_old_file);
  g_test_add_func ("/cli/sentences-of-a-source-stay-english-in-json",
                   test_sentences_of_a_source_stay_english_in_json);

  return g_test_run ();
}
