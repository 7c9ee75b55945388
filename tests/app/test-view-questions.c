/* The questions that people bring to the window, each answered by using it. */

#include "app/words/ps-wording.h"
#include "sim/analysis/ps-estimate-gap.h"
#include "tests/app/ps-test-views.h"

#define SMALL_AVERAGE "--field 8,8 --channels 8 --kernel 3 --pooling-type avg --tiles-per-ipu 4"

static void
test_four_thirds (void)
{
  PsWindow *window = ps_test_window_new ();

  ps_test_window_open (window, "--field 147,147 --channels 64 --kernel 3 --stride 2 "
                               "--fwd-chans-per-group 8 --bwd-chans-per-group 8");
  ps_test_show_view (window, "search");

  guint64 cheaper =
      ps_session_get_stage (ps_window_get_session (window))->choice.narrow.best.cycles;

  g_assert_cmpuint (cheaper, <, 6005);
  ps_assert_shows (window, "search-four-thirds", "6,005");
  ps_assert_shows (window, "search-four-thirds", ps_word_count (cheaper).str);

  PsChart *candidates = ps_chart_area_get_chart (ps_test_get_area (window, "search-candidates"));

  ps_test_click_item (window, "search-candidates",
                      ps_chart_move (candidates, PS_CHART_NO_ITEM, PS_CHART_FIRST));
  ps_assert_shows (window, "search-cost", ps_word_count (cheaper).str);
  ps_assert_shows (window, "search-verdict", "4/3");
  ps_test_window_close (window);
}

static void
test_estimate_gap (void)
{
  PsWindow *window = ps_test_window_new ();
  PsSession *session = ps_window_get_session (window);

  ps_session_set_pass (session, PS_PASS_BWD);
  ps_test_show_view (window, "cycles");

  PsEstimateGap gap =
      ps_estimate_gap (ps_session_get_plan (session), ps_session_get_stage (session));

  ps_assert_shows (window, "cycles-gap-sum", "8,737");
  ps_assert_shows (window, "cycles-gap-sum", "4,843");
  for (guint part = 0; part < PS_N_GAP_PARTS; part++)
    ps_assert_shows (window, "cycles-gap-sum", ps_word_count (ABS (gap.parts[part])).str);
  ps_test_window_close (window);
}

static void
test_broken_condition (void)
{
  PsWindow *window = ps_test_window_new ();

  ps_test_window_open (window, "--field 112,112 --channels 64 --kernel 2 --stride 2");
  ps_test_show_view (window, "lowering");
  ps_test_window_type (window, "inputFieldShape[0]", "113");
  ps_test_window_settle (window);

  ps_assert_shows (window, "lowering-rules", "Changed by the last edit");
  ps_assert_shows (window, "lowering-conditions", "height 113 is not a multiple of stride 2");
  ps_test_window_close (window);
}

static void
test_follow_element (void)
{
  PsWindow *window = ps_test_window_new ();
  PsSession *session = ps_window_get_session (window);
  const PsSelection *selection = ps_session_get_selection (session);
  const PsRun *run = ps_test_window_wait_for_run (window);
  const guint64 index = 21 * 56 * 56 + 17 * 56 + 5;

  ps_test_show_view (window, "tiles");
  ps_test_show_view (window, "inspector");
  ps_test_select_result (window, index);
  ps_assert_shows (window, "inspector-element",
                   ps_word_printf ("tile %u, worker %u", selection->tile, selection->worker).str);

  ps_test_show_page (window, "inspector-pages", "worklists");
  ps_assert_shows (window, "inspector-worklist",
                   ps_word_printf ("Entry %u:", selection->entry).str);

  PsWord value = ps_word_value (ps_tensor_get (run->tensors[PS_TENSOR_OUTPUT], index));

  ps_test_show_page (window, "inspector-pages", "stepper");
  ps_test_press (window, "stepper-step");
  ps_assert_shows (window, "stepper-value", "to go");
  ps_test_press (window, "stepper-run");
  ps_assert_shows (window, "stepper-value", ps_word_printf ("Its value is %s.", value.str).str);
  g_assert_true (selection->has_element);
  ps_test_window_close (window);
}

static void
test_pin_and_compare (void)
{
  PsWindow *window = ps_test_window_new ();
  PsSession *session = ps_window_get_session (window);
  GtkSpinButton *groups = GTK_SPIN_BUTTON (ps_test_window_find (window, "search-form-1"));

  ps_test_show_view (window, "search");
  gtk_spin_button_set_value (groups, 5);
  ps_assert_shows (window, "search-cost", "Not a legal partition");
  g_assert_false (gtk_widget_is_sensitive (ps_test_window_find (window, "search-pin")));

  gtk_spin_button_set_value (groups, 2);
  ps_assert_shows (window, "search-cost", "722 tiles");
  ps_test_press (window, "search-pin");
  ps_test_press (window, "search-compare");
  ps_assert_shows (window, "compare-figures", "1,444");
  ps_assert_shows (window, "compare-figures", "722");

  ps_test_show_view (window, "search");
  ps_test_press (window, "search-unpin");
  g_assert_cmpuint (ps_session_get_stage (session)->choice.chosen.cycles, ==, 4287);
  ps_test_window_close (window);
}

static void
test_load_sweep_point (void)
{
  PsWindow *window = ps_test_window_new ();
  PsSession *session = ps_window_get_session (window);

  ps_test_window_open (window, SMALL_AVERAGE);
  ps_test_show_view (window, "sweep");
  ps_assert_shows (window, "sweep-changes", "the plan changes at");

  PsChart *chart = ps_chart_area_get_chart (ps_test_get_area (window, "sweep-chart"));

  ps_test_click_item (window, "sweep-chart",
                      ps_chart_move (chart, PS_CHART_NO_ITEM, PS_CHART_LAST));
  g_assert_cmpuint (ps_session_get_plan (session)->problem.channels, ==, 256);

  gtk_editable_set_text (
      ps_test_find_type (ps_test_window_find (window, "sweep-first"), GTK_TYPE_ENTRY, 0), "8:x");
  ps_test_window_settle (window);
  g_assert_true (gtk_widget_get_mapped (ps_test_window_find (window, "sweep-error")));
  g_assert_false (gtk_widget_get_mapped (ps_test_window_find (window, "sweep-chart")));
  ps_test_window_close (window);
}

static void
test_sweep_names_rules (void)
{
  PsWindow *window = ps_test_window_new ();

  ps_test_show_view (window, "sweep");
  ps_assert_shows (window, "sweep-changes", ps_name_rule (PS_RULE_PAD_CHANNELS));
  g_assert_false (ps_test_shows_text (ps_test_window_find (window, "sweep-changes"),
                                      ps_name_rule (PS_RULE_WHOLE_FIELD)));
  ps_test_window_close (window);
}

static PsChart *
get_chart (PsWindow *window, const char *name)
{
  return ps_chart_area_get_chart (ps_test_get_area (window, name));
}

static void
test_input_beside_output (void)
{
  PsWindow *window = ps_test_window_new ();

  ps_test_window_open (window, SMALL_AVERAGE);
  ps_test_window_wait_for_run (window);
  ps_test_show_view (window, "verify");
  g_assert_cmpstr (ps_chart_get_title (get_chart (window, "verify-errors")), ==,
                   "Forward: Error map");

  gtk_drop_down_set_selected (GTK_DROP_DOWN (ps_test_window_find (window, "verify-tensor")),
                              PS_TENSOR_INPUT);
  ps_test_window_settle (window);
  g_assert_cmpstr (ps_chart_get_title (get_chart (window, "verify-values")), ==, "Input: Values");
  g_assert_cmpstr (ps_chart_get_title (get_chart (window, "verify-errors")), ==, "Output: Values");
  ps_test_window_close (window);
}

static void
test_lowering_follows_selection (void)
{
  PsWindow *window = ps_test_window_new ();

  ps_test_show_view (window, "lowering");
  gtk_list_box_select_row (GTK_LIST_BOX (ps_test_window_find (window, "lowering-rules")),
                           GTK_LIST_BOX_ROW (ps_test_window_find (window, "rule-program")));
  ps_test_window_settle (window);
  ps_test_select_result (window, (guint64) 48 * 56 * 56);
  g_assert_nonnull (
      strstr (ps_chart_get_description (get_chart (window, "lowering-chart")), "[0, 48,"));
  ps_test_window_close (window);
}

static guint
count_overfull_tiles (PsSession *session, guint64 batch)
{
  PsProblem problem = *ps_session_get_problem (session);

  problem.batch = batch;

  g_autoptr (PsTiming) timing = ps_timing_new_for_problem (&problem, PS_PHASE_ALL, NULL, NULL);

  return timing->passes[timing->fullest_pass].memory.n_overfull_tiles;
}

static void
test_first_overflow (void)
{
  PsWindow *window = ps_test_window_new ();
  PsSession *session = ps_window_get_session (window);
  GtkWidget *axis = ps_test_window_find (window, "sweep-first");

  ps_test_window_type (window, "tilesPerIPU", "64");
  gtk_drop_down_set_selected (ps_test_find_type (axis, GTK_TYPE_DROP_DOWN, 0), 1);
  gtk_editable_set_text (ps_test_find_type (axis, GTK_TYPE_ENTRY, 0), "1:16");
  ps_test_show_view (window, "sweep");
  ps_test_press (window, "sweep-fullest");

  guint64 batch = ps_session_get_plan (session)->problem.batch;
  const PsMemory *memory =
      &ps_session_get_timing (session)->passes[ps_session_get_pass (session)].memory;

  g_assert_cmpuint (count_overfull_tiles (session, batch - 1), ==, 0);
  g_assert_cmpuint (memory->n_overfull_tiles, >, 0);
  g_assert_cmpuint (ps_session_get_selection (session)->tile, ==, memory->fullest_tile);
  ps_test_get_area (window, "inspector-memory");
  ps_test_window_close (window);
}

static void
test_trace_mismatch (void)
{
  PsWindow *window = ps_test_window_new ();
  PsSession *session = ps_window_get_session (window);

  ps_test_window_open (window, SMALL_AVERAGE);
  ps_test_window_wait_for_run (window);

  const PsPlan *plan = ps_session_get_plan (session);
  PsRange vertices = plan->program.steps[plan->passes[PS_PASS_FWD].lead_step].vertices;
  PsVertex *broken = &plan->program.vertices[vertices.first + vertices.count - 1];

  broken->scale *= 2;
  ps_test_show_view (window, "verify");
  gtk_drop_down_set_selected (GTK_DROP_DOWN (ps_test_window_find (window, "verify-data-kind")),
                              PS_DATA_RAMP);
  g_assert_cmpint (ps_test_window_wait_for_run (window)->data_kind, ==, PS_DATA_RAMP);
  ps_assert_shows (window, "verify-verdict", ": failed");

  ps_test_press (window, "verify-find");
  g_assert_cmpuint (ps_session_get_selection (session)->tile, ==, broken->tile);
  ps_assert_shows (window, "inspector-worklist",
                   ps_word_printf ("Entry %u:", ps_session_get_selection (session)->entry).str);
  ps_test_window_close (window);
}

int
main (int argc, char **argv)
{
  ps_test_window_init (&argc, &argv);

  g_test_add_func ("/questions/why-a-dearer-partition-won", test_four_thirds);
  g_test_add_func ("/questions/why-the-estimate-exceeds-the-vertex", test_estimate_gap);
  g_test_add_func ("/questions/which-condition-stopped-holding", test_broken_condition);
  g_test_add_func ("/questions/where-an-element-is-computed", test_follow_element);
  g_test_add_func ("/questions/what-half-the-tiles-cost", test_pin_and_compare);
  g_test_add_func ("/questions/where-the-plan-changes", test_load_sweep_point);
  g_test_add_func ("/questions/which-rules-switch-along-a-sweep", test_sweep_names_rules);
  g_test_add_func ("/questions/what-became-of-an-input", test_input_beside_output);
  g_test_add_func ("/questions/where-the-selection-lies-in-the-program",
                   test_lowering_follows_selection);
  g_test_add_func ("/questions/which-batch-no-longer-fits", test_first_overflow);
  g_test_add_func ("/questions/where-a-wrong-value-came-from", test_trace_mismatch);

  return g_test_run ();
}
