/* The installed library, through its public header alone. */

#include "config.h"

#include "app/lib/poolscope.h"
#include "tests/support/ps-test-errors.h"
#include "tests/support/ps-test-locale.h"

#include <glib/gstdio.h>
#include <libintl.h>
#include <locale.h>

#define N_THREADS 4
#define N_TILES 8
#define ROWS_THEN_COLUMNS "pool 1x3; pool 3x1"

#define OPTIONS(...) ((const char *const[]){ __VA_ARGS__, NULL })

/* Requires that a call which gives a pointer failed, and how. */
#define assert_fails(call, code, part)                                                             \
  G_STMT_START                                                                                     \
  {                                                                                                \
    g_assert_null (call);                                                                          \
    g_assert_error (error, POOLSCOPE_ERROR, code);                                                 \
    ps_assert_refused (&error, part);                                                              \
  }                                                                                                \
  G_STMT_END

static void
set (PoolscopeProblem *problem, const char *key, const char *value)
{
  g_autoptr (GError) error = NULL;

  poolscope_problem_set (problem, key, value, &error);
  g_assert_no_error (error);
}

static void
assert_key (PoolscopeProblem *problem, const char *key, const char *expected)
{
  g_autofree char *value = poolscope_problem_get (problem, key, NULL);

  g_assert_cmpstr (value, ==, expected);
}

static PoolscopeProblem *
small_problem (void)
{
  PoolscopeProblem *problem = poolscope_problem_new_from_json (
      "{\"inputFieldShape\": [6, 6], \"numChannels\": 4, \"kernelShape\": 3, \"dType\": \"float\"}",
      NULL);

  set (problem, "tilesPerIPU", G_STRINGIFY (N_TILES));
  return problem;
}

static PoolscopePlan *
plan_of (PoolscopeProblem *problem)
{
  g_autoptr (GError) error = NULL;
  PoolscopePlan *plan = poolscope_problem_plan (problem, NULL, &error);

  g_assert_no_error (error);
  return plan;
}

static void
test_keys (void)
{
  g_autoptr (PoolscopeProblem) problem = small_problem ();
  g_autoptr (PoolscopeProblem) untouched = poolscope_problem_copy (problem);
  g_autoptr (GError) error = NULL;

  set (problem, "recipe", ROWS_THEN_COLUMNS);
  set (problem, "pin", "{\"fwd\": {\"chansPerGroup\": 4}}");
  set (problem, "stride[1]", "2");
  set (problem, "phase", "fwd");
  assert_key (problem, "stride", "1,2");
  assert_key (problem, "phase", "fwd");
  assert_key (untouched, "stride", "1,1");
  assert_key (untouched, "recipe", "");
  assert_key (untouched, "pin", "");

  g_autofree char *pin = poolscope_problem_get (problem, "pin", NULL);
  g_autofree char *text = poolscope_problem_to_json (problem, NULL);
  g_autoptr (PoolscopeProblem) reread = poolscope_problem_new_from_json (text, NULL);

  assert_key (reread, "recipe", ROWS_THEN_COLUMNS);
  ps_assert_contains (pin, "\"chansPerGroup\":4");
  set (untouched, "pin", pin);
  assert_key (untouched, "pin", pin);
  set (problem, "recipe", "");
  assert_key (problem, "recipe", "");

  g_assert_false (poolscope_problem_set (problem, "stride", "3x0", &error));
  ps_assert_refused (&error, "stride");
  assert_key (problem, "stride", "1,2");
  g_assert_false (poolscope_problem_set (problem, "pin", "{", &error));
  ps_assert_refused (&error, "pin");
  assert_key (problem, "pin", pin);
  assert_fails (poolscope_problem_get (problem, "strid", &error), POOLSCOPE_ERROR_VALUE, "stride");
  assert_fails (poolscope_problem_get (problem, "stride[2]", &error), POOLSCOPE_ERROR_VALUE,
                "dimensions");
}

static void
test_keys_fit_together_when_used (void)
{
  g_autoptr (PoolscopeProblem) problem = small_problem ();
  g_autoptr (GError) error = NULL;

  set (problem, "kernelShape", "7");
  assert_fails (poolscope_problem_plan (problem, NULL, &error), POOLSCOPE_ERROR_SHAPE, "7");
  assert_fails (poolscope_problem_to_json (problem, &error), POOLSCOPE_ERROR_SHAPE, "7");
  assert_fails (poolscope_problem_optimize (problem, POOLSCOPE_NEEDS_MODEL, NULL, &error),
                POOLSCOPE_ERROR_SHAPE, "7");
  set (problem, "inputFieldShape", "7x7");
  poolscope_plan_unref (plan_of (problem));
}

static void
test_source (void)
{
  static const char lines[] =
      "{\"name\": \"a\", \"inputFieldShape\": [8], \"numChannels\": 4}\n"
      "{\"name\": \"b\", \"inputFieldShape\": [9], \"numChannels\": 2}\n"
      "{\"inputFieldShape\": [2], \"numChannels\": 2, \"kernelShape\": 5}\n";
  g_autofree char *path = NULL;
  g_autoptr (GError) error = NULL;

  g_close (g_file_open_tmp (NULL, &path, NULL), NULL);
  g_assert_true (g_file_set_contents (path, lines, -1, NULL));

  g_autoptr (PoolscopeSource) all = poolscope_source_open (path, NULL, NULL, NULL);
  PoolscopeSource *one =
      poolscope_source_open (path, OPTIONS ("--layer=b", "--stride=2"), NULL, NULL);
  g_autoptr (PoolscopeProblem) problem = poolscope_source_get_problem (one, 0, NULL);

  g_assert_cmpuint (poolscope_source_get_n_layers (all), ==, 3);
  g_assert_cmpuint (poolscope_source_get_n_layers (one), ==, 1);
  poolscope_source_unref (one);
  assert_key (problem, "name", "b");
  assert_key (problem, "stride", "2");

  assert_fails (poolscope_source_get_problem (all, 2, &error), POOLSCOPE_ERROR_UNSUPPORTED, "5");
  assert_fails (poolscope_source_get_problem (all, 3, &error), POOLSCOPE_ERROR_VALUE,
                "layers is 3");
  assert_fails (poolscope_problem_new_from_json (lines, &error), POOLSCOPE_ERROR_VALUE, "3 layers");
  assert_fails (poolscope_problem_new_from_preset ("resnet50-stm", &error), POOLSCOPE_ERROR_VALUE,
                "resnet50-stem");
  assert_fails (poolscope_source_open (path, OPTIONS ("--strid=2"), NULL, &error),
                POOLSCOPE_ERROR_PARSE, "--stride");

  g_unlink (path);
  g_assert_null (poolscope_source_open (path, NULL, NULL, &error));
  g_assert_error (error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND);
}

static void
test_tile_figures (void)
{
  g_autoptr (PoolscopeProblem) problem = small_problem ();
  g_autoptr (GError) error = NULL;

  set (problem, "phase", "fwd");

  g_autoptr (PoolscopePlan) plan = plan_of (problem);
  gsize n_tiles = 0;
  g_autofree double *outputs = poolscope_plan_get_tile_figures (
      plan, POOLSCOPE_PASS_FORWARD, POOLSCOPE_FIGURE_OUTPUTS, &n_tiles, NULL);
  double sum = 0;

  g_assert_cmpuint (n_tiles, ==, N_TILES);
  for (gsize tile = 0; tile < n_tiles; tile++)
    sum += outputs[tile];
  g_assert_cmpfloat (sum, ==, 4 * 4 * 4);

  assert_fails (poolscope_plan_get_tile_figures (plan, POOLSCOPE_PASS_BACKWARD,
                                                 POOLSCOPE_FIGURE_CYCLES, &n_tiles, &error),
                POOLSCOPE_ERROR_VALUE, "fwd");
}

/* Values that rise in row-major order have their maximum in each window's last corner. */
static void
test_run_on_buffers (void)
{
  g_autoptr (PoolscopeProblem) problem = small_problem ();
  g_autoptr (PoolscopePlan) plan = plan_of (problem);
  g_autoptr (GError) error = NULL;
  float input[4][6][6];
  float gradient[4][4][4];
  float output[4][4][4];
  float grad_input[4][6][6] = { 0 };
  gsize length = 0;

  for (guint c = 0; c < 4; c++)
    for (guint y = 0; y < 6; y++)
      for (guint x = 0; x < 6; x++)
        {
          input[c][y][x] = (float) (100 * c + 10 * y + x);
          if (y < 2 || x < 2)
            continue;
          output[c][y - 2][x - 2] = input[c][y][x];
          gradient[c][y - 2][x - 2] = grad_input[c][y][x] = (float) (c + x);
        }

  g_autoptr (PoolscopeRun) run =
      poolscope_plan_run (plan, input, sizeof input, gradient, sizeof gradient, NULL, NULL);
  const void *actual = poolscope_run_get_output (run, &length);

  g_assert_cmpint (poolscope_run_get_verdict (run), ==, POOLSCOPE_VERDICT_VERIFIED);
  g_assert_cmpmem (actual, length, output, sizeof output);
  actual = poolscope_run_get_grad_input (run, &length);
  g_assert_cmpmem (actual, length, grad_input, sizeof grad_input);

  const guint64 *shape = poolscope_plan_get_output_shape (plan, &length);
  const guint64 expected_shape[] = { 1, 4, 4, 4 };

  g_assert_cmpmem (shape, length * sizeof *shape, expected_shape, sizeof expected_shape);

  g_autofree char *own = poolscope_run_to_svg (run, "flow", NULL, NULL, NULL);
  g_autofree char *random = poolscope_plan_to_svg (plan, "flow", NULL, NULL, NULL, NULL);

  ps_assert_contains (own, "<svg");
  g_assert_cmpstr (own, !=, random);

  assert_fails (poolscope_plan_run (plan, input, sizeof input / 2, NULL, 0, NULL, &error),
                POOLSCOPE_ERROR_SHAPE, "144 elements of type float take 576");
}

static void
test_optimize (void)
{
  g_autoptr (PoolscopeProblem) problem = small_problem ();
  g_autoptr (GError) error = NULL;

  set (problem, "inputFieldShape", "24x24");
  set (problem, "kernelShape", "9");
  set (problem, "phase", "fwd");

  g_autoptr (PoolscopeOptimization) found =
      poolscope_problem_optimize (problem, POOLSCOPE_NEEDS_MODEL, NULL, NULL);
  g_autoptr (PoolscopeProblem) best = poolscope_optimization_get_candidate (found, 0, NULL);
  g_autoptr (PoolscopePlan) plain = plan_of (problem);
  g_autoptr (PoolscopePlan) faster = plan_of (best);

  assert_key (best, "phase", "fwd");
  g_assert_cmpuint (poolscope_plan_get_simulated_cycles (faster), <,
                    poolscope_plan_get_simulated_cycles (plain));
  assert_fails (poolscope_optimization_get_candidate (
                    found, poolscope_optimization_get_n_candidates (found), &error),
                POOLSCOPE_ERROR_VALUE, "candidates");
}

static void
test_charts_and_results (void)
{
  g_autoptr (PoolscopeProblem) problem = small_problem ();
  g_autoptr (PoolscopePlan) plain = plan_of (problem);
  g_autoptr (GError) error = NULL;

  set (problem, "recipe", ROWS_THEN_COLUMNS);
  set (problem, "phase", "fwd");

  g_autoptr (PoolscopePlan) plan = plan_of (problem);
  g_autofree char *step = poolscope_plan_to_svg (
      plan, NULL, OPTIONS ("--step", "2", "--size=640x480"), NULL, NULL, NULL);
  g_autofree char *difference = poolscope_plan_to_svg (plan, "difference", NULL, plan, NULL, NULL);

  ps_assert_contains (step, "width=\"640\" height=\"480\"");
  ps_assert_contains (step, "Step 2");
  ps_assert_contains (difference, "</svg>");

  assert_fails (poolscope_plan_to_svg (plan, "heatmp", NULL, NULL, NULL, &error),
                POOLSCOPE_ERROR_VALUE, "“heatmap”");
  assert_fails (poolscope_plan_to_svg (plan, NULL, OPTIONS ("--step=3"), NULL, NULL, &error),
                POOLSCOPE_ERROR_VALUE, "2 steps");
  assert_fails (poolscope_plan_to_svg (plan, NULL, OPTIONS ("dark"), NULL, NULL, &error),
                POOLSCOPE_ERROR_VALUE, "--dark");
  assert_fails (poolscope_plan_to_svg (plan, NULL, NULL, plain, NULL, &error),
                POOLSCOPE_ERROR_VALUE, "phase");
  assert_fails (poolscope_plan_to_json (plan, "sweep", NULL, &error), POOLSCOPE_ERROR_VALUE,
                "explain");
  assert_fails (poolscope_plan_compare_to_json (plan, plain, &error), POOLSCOPE_ERROR_VALUE,
                "phase");
}

static void
test_cancel (void)
{
  g_autoptr (PoolscopeProblem) problem = small_problem ();
  g_autoptr (GCancellable) cancellable = g_cancellable_new ();
  g_autoptr (GError) error = NULL;

  g_cancellable_cancel (cancellable);
  g_assert_null (poolscope_problem_optimize (problem, POOLSCOPE_NEEDS_PATCH, cancellable, &error));
  g_assert_error (error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
}

/* Every kind of text that the library gives, of a problem that other threads may be setting. */
static gpointer
use_everything (gpointer problem)
{
  set (problem, "poolingType", "avg");

  g_autoptr (PoolscopePlan) plan = plan_of (problem);
  g_autoptr (PoolscopeRun) run = poolscope_plan_run (plan, NULL, 0, NULL, 0, NULL, NULL);
  g_autoptr (PoolscopeOptimization) found =
      poolscope_problem_optimize (problem, POOLSCOPE_NEEDS_MODEL, NULL, NULL);
  g_autoptr (GError) error = NULL;

  g_assert_false (poolscope_problem_set (problem, "stride", "0", &error));

  char *texts[] = {
    poolscope_plan_to_svg (plan, "breakdown", NULL, NULL, NULL, NULL),
    poolscope_plan_to_json (plan, "explain", NULL, NULL),
    poolscope_run_to_svg (run, NULL, NULL, NULL, NULL),
    poolscope_run_to_json (run),
    poolscope_optimization_to_json (found),
    g_strdup (error->message),
    NULL,
  };
  char *all = g_strjoinv ("\n", texts);

  g_assert_cmpuint (g_strv_length (texts), ==, G_N_ELEMENTS (texts) - 1);
  for (char **text = texts; *text != NULL; text++)
    g_free (*text);

  return all;
}

/* In a process of its own, so that the threads race to be the first to load fonts and tables. */
static void
test_threads (void)
{
  if (!g_test_subprocess ())
    {
      g_test_trap_subprocess (NULL, 0, 0);
      g_test_trap_assert_passed ();
      g_test_trap_assert_stdout ("");
      g_test_trap_assert_stderr ("");
      return;
    }

  g_autoptr (PoolscopeProblem) problem = small_problem ();
  g_autoptr (GPtrArray) results = g_ptr_array_new_with_free_func (g_free);
  GThread *threads[N_THREADS];

  for (guint i = 0; i < N_THREADS; i++)
    threads[i] = g_thread_new ("user", use_everything, problem);
  for (guint i = 0; i < N_THREADS; i++)
    g_ptr_array_add (results, g_thread_join (threads[i]));

  g_autofree char *alone = use_everything (problem);

  for (guint i = 0; i < N_THREADS; i++)
    g_assert_cmpstr (results->pdata[i], ==, alone);
}

/* A German program, which borrows Poolscope's catalogue as its own. */
static int
act_as_german_host (const char *catalogues)
{
  g_assert_nonnull (setlocale (LC_ALL, ""));
  bindtextdomain (GETTEXT_PACKAGE, catalogues);
  textdomain (GETTEXT_PACKAGE);

  g_autoptr (PoolscopeProblem) problem = small_problem ();
  g_autofree char *all = use_everything (problem);
  g_autofree char *half = g_strdup_printf ("%.1f", 0.5);

  g_assert_cmpstr (half, ==, "0,5");
  g_assert_cmpstr (g_dgettext (GETTEXT_PACKAGE, "Pooling layer"), !=, "Pooling layer");
  g_print ("%s", all);
  return 0;
}

static void
test_locale (void)
{
  g_autofree char *locales = g_dir_make_tmp (NULL, NULL);
  g_auto (GStrv) environment = ps_test_make_german_environment (locales);
  g_autofree char *program = g_test_build_filename (G_TEST_BUILT, "lib", "test-library", NULL);
  g_autofree char *catalogues = g_test_build_filename (G_TEST_BUILT, "..", "po", NULL);
  g_autofree char *hosted = NULL;
  int status = 0;

  if (environment != NULL)
    {
      g_autoptr (PoolscopeProblem) problem = small_problem ();
      g_autofree char *plain = use_everything (problem);

      g_spawn_sync (NULL, (char **) OPTIONS (program, "--host", catalogues), environment, 0, NULL,
                    NULL, &hosted, NULL, &status, NULL);
      g_assert_cmpint (status, ==, 0);
      g_assert_cmpstr (hosted, ==, plain);
    }

  g_spawn_sync (NULL, (char **) OPTIONS ("rm", "-r", locales), NULL, G_SPAWN_SEARCH_PATH, NULL,
                NULL, NULL, NULL, NULL, NULL);
}

int
main (int argc, char **argv)
{
  if (argc == 3 && g_str_equal (argv[1], "--host"))
    return act_as_german_host (argv[2]);

  g_test_init (&argc, &argv, NULL);

  g_test_add_func ("/library/keys", test_keys);
  g_test_add_func ("/library/keys-fit-together-when-used", test_keys_fit_together_when_used);
  g_test_add_func ("/library/source", test_source);
  g_test_add_func ("/library/tile-figures", test_tile_figures);
  g_test_add_func ("/library/run-on-buffers", test_run_on_buffers);
  g_test_add_func ("/library/optimize", test_optimize);
  g_test_add_func ("/library/charts-and-results", test_charts_and_results);
  g_test_add_func ("/library/cancel", test_cancel);
  g_test_add_func ("/library/threads", test_threads);
  g_test_add_func ("/library/locale", test_locale);

  return g_test_run ();
}
