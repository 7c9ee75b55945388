/* Recipes in JSON, in the text form and on a command line. */

#include "engine/formats/flags/ps-command-line.h"
#include "engine/formats/json/ps-problem-json.h"
#include "engine/ps-error.h"
#include "engine/recipe/ps-recipe-text.h"
#include "engine/recipe/ps-recipe.h"

#include <string.h>

#define LAYER "{\"inputFieldShape\": [20, 20], \"numChannels\": 8, \"recipe\": %s}"

static guint32
draw (gint32 low, gint32 high)
{
  return (guint32) g_test_rand_int_range (low, high + 1);
}

static PsRecipeStep
draw_pool (guint n_dims)
{
  PsRecipeStep step = ps_pool_step_default (n_dims);
  PsPoolStep *pool = &step.pool;

  for (guint d = 0; d < n_dims; d++)
    if (g_test_rand_bit ())
      pool->axes[d] = (PsWindowAxis){ draw (1, 40), draw (1, 2), draw (1, 2), (gint32) draw (-1, 1),
                                      (gint32) draw (-1, 1) };
  for (guint i = 0; i < PS_N_OPTIONS; i++)
    pool->options[i] = draw (0, 2);
  for (PsRole role = 0; role < PS_N_ROLES; role++)
    if (draw (0, 3) == 0)
      {
        const PsPartition partition = { draw (1, 16),
                                        draw (1, 2),
                                        draw (1, 2),
                                        { draw (1, 9), draw (1, 9), draw (1, 9), draw (1, 9) },
                                        g_test_rand_bit () };

        pool->pins[role] = ps_step_pin_from_partition (&partition, n_dims);
      }

  pool->type = draw (0, PS_POOL_SUM);
  pool->has_type = g_test_rand_bit ();
  pool->ceil_mode = g_test_rand_bit ();
  pool->count_include_pad = g_test_rand_bit ();
  pool->direct_gradient = g_test_rand_bit ();
  pool->local = g_test_rand_bit ();

  return step;
}

static PsRecipeStep
draw_step (guint *n_dims)
{
  PsRecipeStep step = { draw (0, PS_N_OPS - 1) };

  switch (step.op)
    {
    case PS_OP_POOL:
      return draw_pool (*n_dims);
    case PS_OP_RESHAPE:
      step.n_dims = *n_dims = draw (1, PS_MAX_DIMS);
      for (guint d = 0; d < step.n_dims; d++)
        step.field[d] = draw (1, 500);
      break;
    case PS_OP_TRANSPOSE:
      for (step.n_dims = 0; step.n_dims < *n_dims; step.n_dims++)
        step.order[step.n_dims] = draw (0, (gint32) *n_dims - 1);
      break;
    case PS_OP_PAD:
      for (step.n_dims = 0; step.n_dims < *n_dims; step.n_dims++)
        {
          step.pad.lower[step.n_dims] = (gint32) draw (-1, 1);
          step.pad.upper[step.n_dims] = (gint32) draw (-1, 1);
        }
      break;
    case PS_OP_SCALE:
      step.factor = g_test_rand_bit () ? 1.0 / draw (1, 20000) : g_test_rand_double_range (-3, 3);
      break;
    case PS_OP_CAST:
      step.dtype = draw (0, PS_DTYPE_FLOAT);
      break;
    case PS_OP_REGROUP:
      step.chans_per_group = draw (1, 64);
      break;
    }

  return step;
}

static void
test_every_form_reads_back (void)
{
  for (guint i = 0; i < 200; i++)
    {
      g_autoptr (GError) error = NULL;
      PsProblem problem = ps_problem_default ();
      PsProblem back;
      PsPhase phase = PS_PHASE_ALL;
      guint n_dims = draw (1, PS_MAX_DIMS);

      ps_problem_set_n_dims (&problem, n_dims);
      problem.channels = 8;
      problem.recipe.n_steps = i == 0 ? PS_MAX_RECIPE_STEPS : draw (0, 6);
      for (guint s = 0; s < problem.recipe.n_steps; s++)
        problem.recipe.steps[s] = draw_step (&n_dims);

      g_autofree char *text = ps_recipe_to_text (&problem.recipe, "\n");
      g_autofree char *json = ps_problem_to_file_text (&problem);
      g_autofree char *command = ps_command_line_format (&problem, phase);

      ps_recipe_parse (text, problem.n_dims, &back.recipe, NULL, &error);
      g_assert_no_error (error);
      g_assert_true (ps_recipe_equal (&problem.recipe, &back.recipe));

      ps_problem_from_json (json, strlen (json), 1, &back, &error);
      g_assert_no_error (error);
      g_assert_true (ps_problem_equal (&problem, &back));
      g_assert_nonnull (strstr (json, *text != '\0' ? "\"version\": 2" : "\"version\": 1"));
      g_assert_cmpint (strstr (json, "\"recipe\"") != NULL, ==, *text != '\0');

      ps_command_line_parse (command, &back, &phase, &error);
      g_assert_no_error (error);
      g_assert_true (ps_problem_equal (&problem, &back));
    }
}

static void
test_text_is_taken_as_typed (void)
{
  static const char *const cases[][2] = {
    { "\ufeff# rows\r\nPOOL 1 × 13 pad 0,6\r\n\r\n\tpool {13, 1}, pad=6x0 local // columns\r\n",
      "pool 1x13 pad 0x6; pool 13x1 pad 6x0 local" },
    { "pool 3 stride 2 pad 0 / −1;; reshape 9\rpool 3",
      "pool 3x3 stride 2x2 pad 0x0/-1x-1; reshape 9; pool 3" },
    { "pool average 2 no-introspection ceilMode", "pool 2x2 avg ceil no-introspection" },
    { "scale 0.125; scale 2/3; cast fp32; pad 1; transpose 1x0; regroup 8",
      "scale 1/8; scale 0.66666666666666663; cast float; pad 1x1; transpose 1,0; regroup 8" },
    { "pool pin bwd wide field 2 group 4 local", "pool 1x1 local pin bwd group 4 field 2x2 wide" },
    { " \n# nothing\n", "" },
    { "[{\"op\": \"pool\", \"kernelShape\": \"1x3\"}]", "pool 1x3" },
    { "{\"recipe\": \"pool 2\"}", "pool 2x2" },
  };

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (GError) error = NULL;
      PsRecipe recipe;

      ps_recipe_from_string (cases[i][0], 2, &recipe, &error);
      g_assert_no_error (error);

      g_autofree char *text = ps_recipe_to_text (&recipe, "; ");

      g_assert_cmpstr (text, ==, cases[i][1]);
    }
}

static void
test_errors_name_the_step (void)
{
  static const char *const cases[][2] = {
    { "[{\"op\": \"blur\"}]", "Step 1 is “blur”*" },
    { "[{\"op\": \"pool\"}, 3]", "Step 2 names no*" },
    { "[{\"op\": \"pool\", \"strides\": 2}]", "Step 1 (pool): *“stride”?" },
    { "[{\"op\": \"scale\", \"factor\": 1, \"pin\": {}}]", "Step 1 (scale): Unknown key “pin”*" },
    { "[{\"op\": \"cast\"}]", "Step 1 (cast): dType needs*" },
    { "[{\"op\": \"pool\", \"kernelShape\": [3]}]", "Step 1 (pool): kernelShape lists 1*" },
    { "[{\"op\": \"reshape\", \"fieldShape\": []}]", "Step 1 (reshape): *0 dimensions*" },
    { "7", "A recipe is a list*" },
    { "\"pool 3\\n\\npool 0x3\"", "line 3: Step 2 (pool): kernel[0] is 0*" },
    { "\"pool 1x3, pool 3x1\"", "Step 1 (pool): “pool” is no word*stride, pad*new line*" },
    { "\"pool 3 strde 2\"", "Step 1 (pool): *“stride”?" },
    { "\"pool 3 pad 1 pad 2\"", "*twice*" },
    { "\"pool 3 pin fwd\"", "*needs a role*" },
    { "\"pad\"", "*needs a value*" },
    { "\"scale 1/0\"", "*factor is “1/0”*" },
  };

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *json = g_strdup_printf (LAYER, cases[i][0]);
      g_autoptr (GError) error = NULL;
      PsProblem problem;

      g_assert_false (ps_problem_from_json (json, strlen (json), 1, &problem, &error));
      if (!g_pattern_match_simple (cases[i][1], error->message))
        g_assert_cmpstr (error->message, ==, cases[i][1]);
    }
}

static void
test_steps_know_their_lines (void)
{
  g_autoptr (GString) text = g_string_new ("# three steps\npool 3; pool 2\r\n\r\nscale 2\n");
  g_autoptr (GError) error = NULL;
  PsRecipeLines lines;
  PsRecipe recipe;

  g_assert_true (ps_recipe_parse (text->str, 2, &recipe, &lines, NULL));
  g_assert_cmpmem (lines.of_step, 3 * sizeof (guint), ((guint[]){ 2, 2, 4 }), 3 * sizeof (guint));

  for (guint i = recipe.n_steps; i <= PS_MAX_RECIPE_STEPS; i++)
    g_string_append (text, "pool\n");
  g_assert_false (ps_recipe_parse (text->str, 2, &recipe, &lines, &error));
  g_assert_error (error, PS_ERROR, PS_ERROR_LIMIT);
  g_assert_true (g_str_has_prefix (error->message, "Step 33"));
  g_assert_cmpuint (lines.of_error, ==, 34);
  g_assert_cmpuint (recipe.n_steps, ==, 3);
}

static void
test_set_takes_a_recipe_and_pins (void)
{
  PsPhase phase = PS_PHASE_ALL;
  PsProblem problem;

  g_assert_true (ps_command_line_parse (
      "--set 'recipe=pool 3' --field 9x9 --set 'pin={\"fwd\": {\"chansPerGroup\": 4}}'", &problem,
      &phase, NULL));
  g_assert_cmpuint (problem.recipe.steps[0].pool.axes[1].kernel, ==, 3);
  g_assert_cmpuint (problem.pins[PS_ROLE_FWD].partition.chans_per_group, ==, 4);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/recipe/every-form-reads-back", test_every_form_reads_back);
  g_test_add_func ("/recipe/text-is-taken-as-typed", test_text_is_taken_as_typed);
  g_test_add_func ("/recipe/errors-name-the-step", test_errors_name_the_step);
  g_test_add_func ("/recipe/steps-know-their-lines", test_steps_know_their_lines);
  g_test_add_func ("/recipe/set-takes-a-recipe-and-pins", test_set_takes_a_recipe_and_pins);

  return g_test_run ();
}
