/* Reading PopLibs logs, and inferring what they leave out. */

#include "engine/formats/log/ps-log.h"
#include "engine/formats/source/ps-source.h"
#include "engine/plan/ps-plain-space.h"
#include "tests/support/ps-test-errors.h"
#include "tests/support/ps-test-problems.h"

#define NEW(thread, level) "2025-01-02T03:04:05.678901Z PL:POPNN     7." #thread " " #level ": "
#define OLD(thread, level) "03:04:05.678 " #thread " PL:POPNN     [" #level "] "

/* clang-format off */
#define FORWARD(prefix, name) \
  prefix "pool\n" \
  prefix "  method=max type=half name=\"" name "\"\n" \
  prefix "  input={12,10}x(2x16) padding={-1,0}/{0,1}\n" \
  prefix "  kernel={3,2}\n" \
  prefix "  output={5,5}x(2x16) stride={2,2}\n"

#define BACKWARD(prefix) \
  prefix "PoolGrad({12,10}x(2x16), kernel {3,2}, name='grad'\n" \
  prefix "PoolGrad params:\n{ poolingType=max\n  inputFieldShape={12,10}\n  kernelShape={3,2}\n" \
  "  stride={2,2}\n  inputTruncationOrPaddingLower={-1,0}\n  inputTruncationOrPaddingUpper={0,1}\n" \
  "  numChannels=16\n  batchSize=2\n  dType=half }\n\n"

#define PLAN(prefix, cycles, batch, groups, group, field) \
  prefix "Plan cost: " cycles " cycles\n" \
  prefix "Pooling plan:\nTransform:\n  Flatten dims {}\nPartition:\n  Batch split   " batch \
  "\n  Channel split   " groups "\n  Chans per group   " group "\n  Kernel split   {1,1}\n" \
  "  Field split   {" field "}\n\n"

#define SOME_PLAN(prefix, cycles) PLAN (prefix, cycles, "1", "2", "16", "5,3")
/* clang-format on */

static PsLayers *
read_in_pieces (const char *text, gsize piece)
{
  g_autoptr (PsLogReader) reader = ps_log_reader_new ();
  gsize length = strlen (text);

  for (gsize at = 0; at < length; at += piece)
    g_assert_true (ps_log_reader_feed (reader, text + at, MIN (piece, length - at), NULL));

  return ps_log_reader_finish (reader, NULL);
}

static void
assert_full_layer (const PsLayers *layers)
{
  const PsLayer *layer = ps_layers_get (layers, 0);
  const PsPartition partition = { 16, 2, 1, { 5, 3 } };

  g_assert_cmpuint (layers->layers->len, ==, 1);
  g_assert_cmpstr (layer->node, ==, "a \"b\" kernel={1}");
  g_assert_null (ps_message_get_text (layer->unsupported));
  g_assert_cmpuint (layer->problem.batch, ==, 2);
  g_assert_cmpuint (layer->problem.channels, ==, 16);
  g_assert_cmpuint (layer->problem.axes[0].kernel, ==, 3);
  g_assert_cmpint (layer->problem.axes[0].pad_lower, ==, -1);
  g_assert_cmpint (layer->problem.axes[1].pad_upper, ==, 1);
  g_assert_true (layer->problem.options.scaled_gradient);
  g_assert_cmpuint (layer->n_logged, ==, 3);

  for (PsRole role = 0; role < PS_N_ROLES; role++)
    {
      g_assert_cmpint (layer->logged[role].role, ==, role);
      g_assert_cmpuint (layer->logged[role].cycles, ==, 10 + role);
      g_assert_true (ps_partition_equal (&layer->logged[role].partition, &partition, 2));
    }
}

static void
test_noise_and_pieces_do_not_matter (void)
{
  static const char *const replacements[][2] = {
    { "pool", "pool" },
    { "\n", "\r\n" },
    { NEW (1, D), OLD (1, D) },
    { "2025", "\rCompiling: 7%|▋  | PL: 7/100 \xff 2025" },
    { " cycles", "\u00a0cycles" },
    { " I: ", " \033[32mI\033[0m: " },
    { "\n", "\033[m\n[1,0]<stderr>:" },
    { "\n2025", "\nx PL:POPLIN 7.1 D: Plan cost: 5 cycles\nsome output\n2025" },
  };

  for (guint i = 0; i < G_N_ELEMENTS (replacements); i++)
    {
      g_autoptr (GString) log = g_string_new (
          FORWARD (NEW (1, I), "a \"b\" kernel={1}") SOME_PLAN (NEW (1, D), "10")
              BACKWARD (NEW (1, D)) SOME_PLAN (NEW (1, D), "11") SOME_PLAN (NEW (1, D), "12"));

      if (g_string_replace (log, replacements[i][0], replacements[i][1], 0) > 0 && i == 2)
        g_string_replace (log, NEW (1, I), OLD (1, I), 0);

      for (gsize piece = 1; piece < 5000; piece *= 7)
        {
          g_autoptr (PsLayers) layers = read_in_pieces (log->str, piece);

          assert_full_layer (layers);
        }
    }
}

static void
test_plans_follow_their_thread (void)
{
  g_autoptr (PsLayers) layers = read_in_pieces (
      FORWARD (OLD (1, I), "a") FORWARD (OLD (2, I), "b") SOME_PLAN (OLD (1, D), "10")
          SOME_PLAN (OLD (3, D), "30") SOME_PLAN (OLD (2, D), "20"),
      100);

  g_assert_cmpuint (ps_layers_get (layers, 0)->n_logged, ==, 1);
  g_assert_cmpuint (ps_layers_get (layers, 0)->logged[0].cycles, ==, 10);
  g_assert_cmpuint (ps_layers_get (layers, 1)->logged[0].cycles, ==, 20);
}

static void
test_backward_joins_the_latest_free_layer (void)
{
  g_autoptr (GString) log = g_string_new (FORWARD (NEW (1, I), "a") FORWARD (NEW (1, I), "b"));

  for (guint i = 1; i <= 3; i++)
    g_string_append_printf (log, BACKWARD (NEW (1, D)) SOME_PLAN (NEW (1, D), "%u"), i);

  g_autoptr (PsLayers) layers = read_in_pieces (log->str, 100);

  g_assert_cmpuint (ps_layers_get (layers, 1)->logged[0].cycles, ==, 1);
  g_assert_cmpuint (ps_layers_get (layers, 0)->logged[0].cycles, ==, 2);
  g_assert_cmpstr (ps_layers_get (layers, 2)->node, ==, "grad");
  g_assert_cmpint (ps_layers_get (layers, 2)->logged[0].role, ==, PS_ROLE_BWD);
}

static void
test_choice_of_method (void)
{
  g_autoptr (PsLayers) layers =
      read_in_pieces (FORWARD (NEW (1, I), "a")
                          NEW (1, D) "Choosing method between Pool 9 cycles or Conv 8 cycles ",
                      100);
  const PsLayer *layer = ps_layers_get (layers, 0);

  g_assert_true (layer->has_logged_choice && layer->problem.options.optimize_for_speed);
  g_assert_cmpuint (layer->logged_pooling_cycles, ==, 9);
  g_assert_cmpuint (layer->logged_convolution_cycles, ==, 8);
}

static void
test_cut_header_is_noted (void)
{
  g_autoptr (PsLayers) layers = read_in_pieces (
      FORWARD (NEW (1, I), "a") NEW (1, I) "pool\n" SOME_PLAN (NEW (1, D), "10"), 100);

  g_assert_cmpuint (layers->layers->len, ==, 1);
  g_assert_cmpuint (ps_layers_get (layers, 0)->n_logged, ==, 0);
  ps_assert_contains (ps_message_get_text (layers->notes.items[0]), "1 pass is left out");
}

static void
test_repeats_are_only_counted (void)
{
  g_autoptr (GString) log = g_string_new (NULL);

  for (guint i = 0; i < PS_LOG_MAX_WITH_REPEATS + 50; i++)
    g_string_append (log, FORWARD (NEW (1, I), "a") BACKWARD (NEW (1, D)));
  g_string_append (log, FORWARD (NEW (1, I), "new"));

  g_autoptr (PsLayers) layers = read_in_pieces (log->str, 4096);

  g_assert_cmpuint (layers->layers->len, ==, PS_LOG_MAX_WITH_REPEATS + 1);
  ps_assert_contains (ps_message_get_text (layers->notes.items[0]), "50 more layers");
}

/* The log that PopLibs would write for a forward pass with our plan. */
static void
append_log (GString *log, const PsProblem *problem, guint64 extra_cycles)
{
  g_autoptr (PsPlan) plan = ps_test_plan (problem, PS_PHASE_FWD);
  const PsCandidate *chosen = &ps_plan_find_stage (plan, PS_ROLE_FWD)->choice.chosen;
  const PsPartition *partition = &chosen->partition;
  guint size = (guint) problem->axes[0].size;

  g_string_append_printf (
      log,
      NEW (1, I) "pool\n" NEW (1, I) "method=max type=half name=\"a\"\n" NEW (
          1,
          I) "input={%u,%u}x(1x%u) padding={0,0}/{0,0}\n" NEW (1,
                                                               I) "kernel={3,3}\n" NEW (1,
                                                                                        I) "stride="
                                                                                           "{2,2}"
                                                                                           "\n",
      size, size, (guint) problem->channels);
  g_string_append_printf (log, PLAN (NEW (1, D), "%u", "%u", "%u", "%u", "%u,%u"),
                          (guint) (chosen->cycles + extra_cycles), (guint) partition->batch,
                          (guint) partition->chan_groups, (guint) partition->chans_per_group,
                          (guint) partition->field[0], (guint) partition->field[1]);
}

static PsLayers *
load (const GString *log, const PsFlags *flags)
{
  g_autoptr (GBytes) bytes = g_bytes_new (log->str, log->len);

  return ps_source_load_bytes (bytes, &(PsSourceOptions){ flags }, NULL, NULL);
}

static void
test_target_and_layout_are_inferred (void)
{
  PsProblem problem = ps_test_problem (PS_POOL_MAX, 64, 147, 3, 2, 0, 1216);
  g_autoptr (GString) log = g_string_new (FORWARD (NEW (1, I), "no plan"));

  problem.chans_per_group[PS_PASS_FWD] = 8;
  append_log (log, &problem, 0);

  g_autoptr (PsLayers) layers = load (log, NULL);
  const PsLayer *layer = ps_layers_get (layers, 1);
  PsProblem pinned = ps_layer_pin_logged (layer);
  g_autoptr (PsPlan) plan = ps_test_plan (&pinned, PS_PHASE_FWD);

  g_assert_cmpint (layer->logged[0].agreement, ==, PS_AGREEMENT_SAME);
  ps_assert_contains (ps_message_get_text (layer->notes.items[0]), "arch ipu1");
  g_assert_cmpuint (ps_pass_planner_cycles (&plan->passes[PS_PASS_FWD]), ==,
                    layer->logged[0].cycles);
  g_assert_cmpint (ps_layers_get (layers, 0)->problem.target.arch, ==, PS_ARCH_IPU1);
}

static void
test_a_different_plan_is_said_to_differ (void)
{
  PsProblem problem = ps_test_problem (PS_POOL_MAX, 16, 21, 3, 2, 0, 16);
  g_autoptr (GString) honest = g_string_new (NULL);
  g_autoptr (GString) wrong = g_string_new (NULL);
  g_auto (PsFlags) flags = { 0 };
  guint n_used = 0;

  append_log (honest, &problem, 0);
  append_log (wrong, &problem, 1);
  g_assert_true (
      ps_flags_take (&flags, (const char *const[]){ "--tiles-per-ipu=64", NULL }, &n_used, NULL));

  g_autoptr (PsLayers) agrees = load (honest, NULL);
  g_autoptr (PsLayers) differs = load (wrong, NULL);
  g_autoptr (PsLayers) forced = load (honest, &flags);

  g_assert_cmpint (ps_layers_get (agrees, 0)->logged[0].agreement, ==, PS_AGREEMENT_SAME);
  g_assert_cmpint (ps_layers_get (differs, 0)->logged[0].agreement, ==, PS_AGREEMENT_DIFFERS);
  g_assert_cmpint (ps_layers_get (forced, 0)->logged[0].agreement, ==, PS_AGREEMENT_DIFFERS);
  g_assert_cmpuint (ps_layers_get (forced, 0)->problem.target.tiles_per_ipu, ==, 64);
}

static void
test_a_plain_space_gives_the_plans_choice (void)
{
  for (guint i = 0; i < 150; i++)
    {
      PsProblem problem = ps_test_random_problem ();

      problem.options.optimize_for_speed = FALSE;

      g_autoptr (PsPlan) plan = ps_test_plan (&problem, PS_PHASE_ALL);

      for (PsRole role = 0; role < PS_N_ROLES; role++)
        {
          const PsStage *stage = ps_plan_find_stage (plan, role);
          PsSearchSpace space;
          PsChoice choice;

          g_assert_cmpint (ps_plain_space_init (&space, &problem, role, NULL), ==, stage != NULL);
          if (stage == NULL)
            continue;

          g_assert_true (ps_search_choose (&space, NULL, &choice, NULL, NULL));
          g_assert_true (ps_plain_space_may_cost (&problem, role, choice.planner.partition,
                                                  choice.planner.cycles));
          g_assert_cmpuint (choice.planner.cycles, ==, stage->choice.planner.cycles);
          g_assert_true (ps_partition_equal (&choice.planner.partition,
                                             &stage->choice.planner.partition, problem.n_dims));
        }
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);

  g_test_add_func ("/log/noise-and-pieces-do-not-matter", test_noise_and_pieces_do_not_matter);
  g_test_add_func ("/log/plans-follow-their-thread", test_plans_follow_their_thread);
  g_test_add_func ("/log/backward-joins-the-latest-free-layer",
                   test_backward_joins_the_latest_free_layer);
  g_test_add_func ("/log/choice-of-method", test_choice_of_method);
  g_test_add_func ("/log/cut-header-is-noted", test_cut_header_is_noted);
  g_test_add_func ("/log/repeats-are-only-counted", test_repeats_are_only_counted);
  g_test_add_func ("/log/target-and-layout-are-inferred", test_target_and_layout_are_inferred);
  g_test_add_func ("/log/a-different-plan-is-said-to-differ",
                   test_a_different_plan_is_said_to_differ);
  g_test_add_func ("/log/a-plain-space-gives-the-plans-choice",
                   test_a_plain_space_gives_the_plans_choice);

  return g_test_run ();
}
