/* Problems as command lines, read and written. */

#include "engine/formats/flags/ps-command-line.h"
#include "engine/problem/ps-problem-keys.h"
#include "tests/support/ps-test-errors.h"
#include "tests/support/ps-test-problems.h"

#define FLAGS "--channels=16 --field=9x14 --kernel-size=2 --padding-lower=-1,0"

static PsProblem
parse (const char *text, PsPhase *phase)
{
  g_autoptr (GError) error = NULL;
  PsProblem problem;

  *phase = PS_PHASE_ALL;
  ps_command_line_parse (text, &problem, phase, &error);
  g_assert_no_error (error);

  return problem;
}

static void
test_pasted_forms_agree (void)
{
  static const char *const texts[] = {
    "pooling_layer --channels 16 --field {9,14} --kernel 2 --padding-lower {-1,0}",
    "$ ./tools/pooling_layer " FLAGS " --device-type=Sim2 --ignore-data --tolerance 0.1",
    "# /opt/my\\ sdk/pooling_layer " FLAGS " > out.txt 2>&1",
    "# a comment\nPOPLIBS_LOG_LEVEL=DEBUG pooling_layer " FLAGS " 2>&1 | tee log",
    "cd pooling_layer && ./pooling_layer " FLAGS,
    "pooling_layer " FLAGS "; echo done",
    "12: Test command: /b/pooling_layer \"--channels\" \"16\" \"--field={9,14}\" '--kernel-size=2' "
    "\"--padding-lower={-1,0}\"",
    "pooling_layer \\\r\n  --channels=16 \\ \n  --field={9, 14}\\\n> --kernel-size=2 "
    "--padding-lower=-1,0 \\",
    "pooling_layer\u00a0" FLAGS,
    "--channels=8 --channels=16 --field=9 --field=14 --kernel-size=2 --padding-lower=-1 "
    "--padding-lower=0",
    "--field 9 14 --channels 16 --kernel-size 2 2 --padding-lower -1 0 --use-introspection",
    "--field=1 --channels=16 --field=9,14 --set kernelShape=2 --set padding-lower[0]=-1",
    "poolscope-cli plan " FLAGS " --json --use-scaled-grad false --pooling-type MAX",
  };
  PsProblem expected = ps_problem_default ();

  expected.channels = 16;
  expected.n_dims = 2;
  expected.axes[0] = (PsAxis){ 9, 2, 1, 1, -1, 0 };
  expected.axes[1] = (PsAxis){ 14, 2, 1, 1, 0, 0 };

  for (guint i = 0; i < G_N_ELEMENTS (texts); i++)
    {
      PsPhase phase;
      PsProblem problem = parse (texts[i], &phase);

      if (!ps_problem_equal (&problem, &expected))
        g_error ("%s gave %s", texts[i], ps_test_describe_problem (&problem));
    }
}

static void
test_given_tiles_outlast_the_device (void)
{
  PsPhase phase;

  g_assert_cmpuint (parse (FLAGS " --device-type IpuModel1", &phase).target.tiles_per_ipu, ==,
                    1216);
  g_assert_cmpuint (
      parse (FLAGS " --tiles-per-ipu 1472 --device-type IpuModel1", &phase).target.tiles_per_ipu,
      ==, 1472);
}

static void
test_slips_are_named (void)
{
  static const char *const cases[][2] = {
    { FLAGS " --chanels 3", "“--channels”" },
    { FLAGS " --stride", "--stride needs a value" },
    { FLAGS " --stride --profile", "--stride needs a value" },
    { FLAGS " --stride=0", "--stride: stride is 0" },
    { FLAGS " --stride=1,1,1", "lists 3 values" },
    { FLAGS " --use-scaled-grad=2", "true or false" },
    { FLAGS " --device-type Cpu", "“Cpu”" },
    { FLAGS " --single-phase wu", "“wu”" },
    { FLAGS " --set stride", "KEY=VALUE" },
    { FLAGS " stray", "“stray”" },
    { FLAGS " --data-type 'half", "quote" },
    { "pooling_layer --channels 4", "--field" },
  };

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      GError *error = NULL;
      PsProblem problem;
      PsPhase phase;

      g_assert_false (ps_command_line_parse (cases[i][0], &problem, &phase, &error));
      ps_assert_refused (&error, cases[i][1]);
    }
}

static void
test_copied_commands_paste_back (void)
{
  guint n_piped = 0;

  for (guint i = 0; i < 200; i++)
    {
      PsProblem problem = ps_test_random_problem ();
      PsPhase phase;

      ps_problem_set_name (&problem, "it's \"$(x)\" | \\\n pooling_layer\u00a0");

      g_autofree char *command = ps_command_line_format (&problem, i % 3);
      PsProblem back = parse (command, &phase);

      /* Flags have no place for a name. */
      if (g_str_has_prefix (command, "printf"))
        n_piped++;
      else
        ps_problem_set_name (&problem, "");

      g_assert_true (ps_problem_equal (&back, &problem));
      g_assert_cmpint (phase, ==, i % 3);
    }

  g_assert_cmpuint (n_piped, >, 0);
  g_assert_cmpuint (n_piped, <, 200);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);

  g_test_add_func ("/command-line/pasted-forms-agree", test_pasted_forms_agree);
  g_test_add_func ("/command-line/given-tiles-outlast-the-device",
                   test_given_tiles_outlast_the_device);
  g_test_add_func ("/command-line/slips-are-named", test_slips_are_named);
  g_test_add_func ("/command-line/copied-commands-paste-back", test_copied_commands_paste_back);

  return g_test_run ();
}
