/* The built-in layers. */

#include "app/sources/ps-presets.h"
#include "tests/support/ps-test-errors.h"
#include "tests/support/ps-test-runs.h"

/* Unoptimised and instrumented, the large ones take a minute and reach no other code. */
#ifdef __SANITIZE_ADDRESS__
#define MAX_SIMULATED_ELEMENTS 150000
#else
#define MAX_SIMULATED_ELEMENTS PS_MAX_ELEMENTS
#endif

static void
test_every_preset_plans_and_verifies (void)
{
  guint methods = 0;

  for (guint i = 0; i < ps_presets_count (); i++)
    {
      const PsPreset *preset = ps_presets_get (i);
      PsProblem problem = ps_preset_get_problem (preset);
      g_autoptr (PsPlan) plan = ps_test_plan (&problem, PS_PHASE_ALL);

      if (ps_shape_count_elements (&plan->input_shape) <= MAX_SIMULATED_ELEMENTS)
        {
          g_autoptr (PsRun) run = ps_test_run (plan, NULL, NULL);

          g_assert_true (run->passed);
        }
      g_assert_true (ps_presets_find (ps_preset_get_id (preset), NULL) == preset);
      for (PsPassId pass = 0; pass < PS_N_PASSES; pass++)
        methods |= 1U << plan->passes[pass].method;
    }

  g_assert_cmpuint (methods, ==, (1U << (PS_METHOD_CONVOLUTION + 1)) - 1);
}

static void
test_default_is_the_stem (void)
{
  PsProblem problem = ps_preset_get_problem (ps_presets_find (PS_DEFAULT_PRESET, NULL));
  g_autoptr (PsPlan) plan = ps_test_plan (&problem, PS_PHASE_FWD);

  g_assert_cmpuint (ps_pass_planner_cycles (&plan->passes[PS_PASS_FWD]), ==, 4287);
}

static void
test_flatten_preset_flattens (void)
{
  PsProblem problem = ps_preset_get_problem (ps_presets_find ("tiny-flatten", NULL));
  g_autoptr (PsPlan) plan = ps_test_plan (&problem, PS_PHASE_FWD);

  g_assert_cmpuint (ps_plan_find_stage (plan, PS_ROLE_FWD)->view.params.input_channels, >, 1);
}

static void
test_search_needs_every_word (void)
{
  const PsPreset *stem = ps_presets_find ("ResNet50-Stem", NULL);
  GError *error = NULL;

  g_assert_true (ps_preset_matches (stem, ""));
  g_assert_true (ps_preset_matches (stem, " RESNET  3x3 max"));
  g_assert_false (ps_preset_matches (stem, "resnet avg"));
  g_assert_null (ps_presets_find ("resnet-stem", &error));
  ps_assert_refused (&error, "“resnet50-stem”");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);

  g_test_add_func ("/presets/every-preset-plans-and-verifies",
                   test_every_preset_plans_and_verifies);
  g_test_add_func ("/presets/default-is-the-stem", test_default_is_the_stem);
  g_test_add_func ("/presets/flatten-preset-flattens", test_flatten_preset_flattens);
  g_test_add_func ("/presets/search-needs-every-word", test_search_needs_every_word);

  return g_test_run ();
}
