/* Edits in the real window, and what it then shows. */

#include "tests/app/ps-test-window.h"

#include "app/ui/widgets/ps-ui.h"
#include "app/words/ps-wording.h"

static guint64
get_planner_cycles (PsWindow *window)
{
  return ps_pass_planner_cycles (
      &ps_session_get_plan (ps_window_get_session (window))->passes[PS_PASS_FWD]);
}

static gboolean
shows (PsWindow *window, const char *part, const char *text)
{
  return ps_test_shows_text (ps_test_window_find (window, part), text);
}

static gboolean
shows_figure (PsWindow *window, const char *text)
{
  GtkMenuButton *button = GTK_MENU_BUTTON (ps_test_window_find (window, "simulated-cycles"));

  gtk_menu_button_popup (button);

  gboolean is_shown = shows (window, "figures", text);

  gtk_menu_button_popdown (button);
  return is_shown;
}

static gboolean
is_dimmed (PsWindow *window)
{
  return gtk_widget_has_css_class (
      gtk_widget_get_parent (gtk_widget_get_parent (ps_test_window_find (window, "summary"))),
      "stale");
}

static void
assert_entry (PsWindow *window, const char *field, const char *text, gboolean marked)
{
  GtkEditable *entry = ps_test_window_get_entry (window, field);

  g_assert_cmpstr (gtk_editable_get_text (entry), ==, text);
  g_assert_cmpint (gtk_widget_has_css_class (GTK_WIDGET (entry), "error"), ==, marked);
}

static void
test_opens_on_the_stem (void)
{
  PsWindow *window = ps_test_window_new ();

  g_assert_true (shows_figure (window, "4,287"));
  g_assert_true (shows_figure (window, ps_name_figure_kind (PS_FIGURE_PLANNER)));
  g_assert_true (shows_figure (window, "1,444"));
  g_assert_true (shows (window, "output-shape", "1×64×56×56"));

  /* Values follow by themselves. */
  while (ps_session_get_run_state (ps_window_get_session (window)) < PS_RUN_DONE)
    g_main_context_iteration (NULL, TRUE);
  g_assert_true (shows (window, "values", "Verified"));

  ps_test_window_activate (window, "win.pass::bwd");
  g_assert_true (shows_figure (window, "8,737"));
  g_assert_true (shows_figure (window, "4,843"));
  ps_test_window_close (window);
}

static void
test_invalid_kernel_keeps_the_plan (void)
{
  PsWindow *window = ps_test_window_new ();
  PsSession *session = ps_window_get_session (window);

  ps_test_window_type (window, "stride[0]", "1");
  ps_test_window_settle (window);

  const PsPlan *plan = ps_session_get_plan (session);
  PsWord cycles = ps_word_count (get_planner_cycles (window));

  g_assert_cmpuint (plan->output_shape.field[0], ==, 112);
  g_assert_cmpuint (get_planner_cycles (window), >, 4287);
  g_assert_true (shows_figure (window, cycles.str));
  g_assert_true (shows (window, "output-shape", "1×64×112×56"));
  g_assert_true (
      shows (window, "status",
             ps_word_count (ps_session_get_timing (session)->passes[PS_PASS_FWD].cycles).str));

  ps_test_window_type (window, "kernelShape[1]", "500");
  ps_test_window_settle (window);
  g_assert_true (ps_session_get_plan (session) == plan);
  g_assert_true (shows_figure (window, cycles.str));
  g_assert_true (shows (window, "kernelShape", "Kernel (width) is 500"));
  g_assert_true (shows (window, "status", "last good plan"));
  g_assert_true (is_dimmed (window));
  assert_entry (window, "kernelShape[0]", "3", FALSE);
  assert_entry (window, "kernelShape[1]", "500", TRUE);

  ps_test_window_activate (window, "win.undo");
  ps_test_window_settle (window);
  g_assert_no_error ((GError *) ps_session_get_error (session));
  g_assert_false (is_dimmed (window));
  assert_entry (window, "kernelShape[1]", "3", FALSE);
  ps_test_window_close (window);
}

static void
test_text_that_is_no_number (void)
{
  PsWindow *window = ps_test_window_new ();
  PsSession *session = ps_window_get_session (window);

  ps_test_window_type (window, "batchSize", "2");
  ps_test_window_type (window, "tilesPerIPU", "<b>many");
  ps_test_window_settle (window);
  assert_entry (window, "tilesPerIPU", "<b>many", TRUE);
  g_assert_true (shows (window, "tilesPerIPU", "<b>many")); /* in a section that was folded */

  /* The first undo takes back the text alone. */
  ps_test_window_activate (window, "win.undo");
  assert_entry (window, "tilesPerIPU", "1472", FALSE);
  g_assert_cmpuint (ps_session_get_problem (session)->batch, ==, 2);
  ps_test_window_close (window);
}

static void
test_keystrokes_are_one_step (void)
{
  PsWindow *window = ps_test_window_new ();
  PsSession *session = ps_window_get_session (window);
  const char *const keystrokes[] = { "6", "", "1", "12", "128" };

  for (gsize i = 0; i < G_N_ELEMENTS (keystrokes); i++)
    gtk_editable_set_text (ps_test_window_get_entry (window, "numChannels"), keystrokes[i]);
  ps_test_window_settle (window);
  g_assert_cmpuint (ps_session_get_plan (session)->problem.channels, ==, 128);
  g_assert_cmpuint (ps_session_get_previous_timing (session)->plan->problem.channels, ==, 64);
  g_assert_true (ps_session_is_dirty (session));

  ps_test_window_activate (window, "win.undo");
  assert_entry (window, "numChannels", "64", FALSE);
  g_assert_false (ps_session_can_undo (session));
  g_assert_false (ps_session_is_dirty (session));

  ps_test_window_activate (window, "win.redo");
  assert_entry (window, "numChannels", "128", FALSE);
  ps_test_window_close (window);
}

static void
count (guint *n)
{
  (*n)++;
}

static void
test_only_the_newest_plan_is_shown (void)
{
  PsWindow *window = ps_test_window_new ();
  PsSession *session = ps_window_get_session (window);
  guint n_plans = 0;

  g_signal_connect_swapped (session, "plan-changed", G_CALLBACK (count), &n_plans);
  ps_test_window_type (window, "batchSize", "64");
  ps_test_window_type (window, "batchSize", "8");
  ps_test_window_type (window, "batchSize", "2");
  ps_test_window_settle (window);
  g_assert_cmpuint (n_plans, ==, 1);
  g_assert_cmpuint (ps_session_get_plan (session)->problem.batch, ==, 2);
  ps_test_window_close (window);
}

static void
flip_switch (GtkWidget *root, guint nth)
{
  GtkSwitch *toggle = ps_test_find_type (root, GTK_TYPE_SWITCH, nth);

  gtk_switch_set_active (toggle, !gtk_switch_get_active (toggle));
}

static void
test_every_key_has_a_control (void)
{
  PsWindow *window = ps_test_window_new ();
  PsSession *session = ps_window_get_session (window);
  const PsProblem *problem = ps_session_get_problem (session);

  for (guint key = 0; key < PS_N_KEYS; key++)
    g_assert_nonnull (
        ps_ui_find (ps_test_window_find (window, "editor"), ps_key_get_info (key).name));

  gtk_toggle_button_set_active (ps_test_find_type (ps_test_window_find (window, "arch"),
                                                   GTK_TYPE_TOGGLE_BUTTON, PS_ARCH_IPU1),
                                TRUE);
  assert_entry (window, "tilesPerIPU", "1216", FALSE);

  ps_test_window_type (window, ps_constant_get_info (PS_CONSTANT_SYNC_CYCLES)->key, "100000");
  ps_test_window_settle (window);
  g_assert_cmpuint (ps_session_get_timing (session)->passes[PS_PASS_FWD].cycles, >, 100000);

  gtk_widget_activate_action (ps_test_window_find (window, "editor"), "editor.remove-dimension",
                              NULL);
  g_assert_cmpuint (problem->n_dims, ==, 1);
  g_assert_false (
      gtk_widget_get_visible (GTK_WIDGET (ps_test_window_get_entry (window, "stride[1]"))));

  /* A scaled gradient has two stages to choose from. */
  flip_switch (ps_test_window_find (window, "useScaledGradient"), 0);
  ps_test_window_activate (window, "win.pass::bwd");
  ps_test_window_settle (window);
  g_assert_cmpint (ps_session_get_stage (session)->role, ==, PS_ROLE_BWD);
  gtk_drop_down_set_selected (
      ps_test_find_type (ps_test_window_find (window, "stage"), GTK_TYPE_DROP_DOWN, 0), 0);
  g_assert_cmpint (ps_session_get_stage (session)->role, ==, PS_ROLE_MAX_SCALE);
  ps_test_window_close (window);
}

static void
test_illegal_pin_can_be_let_go (void)
{
  PsWindow *window = ps_test_window_new ();
  PsSession *session = ps_window_get_session (window);
  GtkWidget *pins = ps_test_window_find (window, "pins");

  flip_switch (pins, PS_ROLE_FWD);
  ps_test_window_settle (window);
  g_assert_true (ps_session_get_stage (session)->choice.pinned);

  ps_test_window_type (window, "tilesPerIPU", "16");
  ps_test_window_settle (window);
  g_assert_true (ps_test_shows_text (pins, ps_session_get_error (session)->message));

  flip_switch (pins, PS_ROLE_FWD);
  ps_test_window_settle (window);
  g_assert_null (ps_session_get_error (session));
  g_assert_true (shows_figure (window, "of 16"));
  ps_test_window_close (window);
}

static void
test_large_layer_is_diagnosed_but_not_run_unasked (void)
{
  PsWindow *window = ps_test_window_new ();

  ps_test_window_activate (window, "win.baseline");
  ps_test_window_type (window, "batchSize", "1000");
  ps_test_window_settle (window);
  g_assert_true (shows (window, "diagnostics", "memory"));
  g_assert_true (shows (window, "simulated-cycles", "+"));
  g_assert_cmpint (ps_session_get_run_state (ps_window_get_session (window)), ==, PS_RUN_STOPPED);
  g_assert_true (shows (window, "values", "Not checked"));
  ps_test_window_close (window);
}

static void
test_errors_use_labels_and_keep_what_was_typed (void)
{
  PsWindow *window = ps_test_window_new ();

  ps_test_window_type (window, "batchSize", "numChannels");
  g_assert_true (shows (window, "batchSize", "Batch is “numChannels”"));
  ps_test_window_type (window, "fwdChansPerGroup", "5");
  g_assert_true (shows (window, "status", "Forward group is 5, which does not divide Channels 64"));
  ps_test_window_close (window);
}

static void
test_values_say_what_they_come_to (void)
{
  PsWindow *window = ps_test_window_new ();

  ps_ui_reveal (ps_test_window_find (window, "fwdChansPerGroup"));
  ps_ui_reveal (ps_test_window_find (window, "clockHz"));
  g_assert_true (shows (window, "fwdChansPerGroup", "comes to 16"));
  ps_test_window_type (window, "numChannels", "56");
  g_assert_true (shows (window, "fwdChansPerGroup", "comes to 1"));
  ps_test_window_type (window, "fwdChansPerGroup", "widest");
  g_assert_true (shows (window, "fwdChansPerGroup", "comes to 8"));

  g_assert_true (shows (window, "bytesPerTile", "624 KiB"));
  ps_test_window_type (window, "clockHz", "1000000");
  ps_test_window_settle (window);

  guint64 cycles =
      ps_session_get_timing (ps_window_get_session (window))->passes[PS_PASS_FWD].cycles;

  g_assert_true (shows (window, "simulated-cycles", ps_word_decimal ((double) cycles, 2).str));
  ps_test_window_close (window);
}

static void
test_presenting_and_pointing (void)
{
  PsWindow *window = ps_test_window_new ();
  GtkWidget *tiles = ps_test_window_find (window, "tilesPerIPU");

  ps_test_window_activate (window, "win.presentation");
  ps_test_window_settle (window);
  g_assert_false (gtk_widget_get_mapped (ps_test_window_find (window, "editor")));

  g_assert_true (ps_window_point_at (window, "tilesPerIPU"));
  ps_test_window_settle (window);
  g_assert_true (gtk_widget_get_mapped (tiles));
  g_assert_true (gtk_widget_has_css_class (tiles, "pointed-at"));

  g_assert_false (ps_window_point_at (window, "no-such-part"));
  g_assert_false (gtk_widget_has_css_class (tiles, "pointed-at"));
  ps_test_window_close (window);
}

int
main (int argc, char **argv)
{
  ps_test_window_init (&argc, &argv);

  g_test_add_func ("/editor/opens-on-the-stem", test_opens_on_the_stem);
  g_test_add_func ("/editor/invalid-kernel-keeps-the-plan", test_invalid_kernel_keeps_the_plan);
  g_test_add_func ("/editor/text-that-is-no-number", test_text_that_is_no_number);
  g_test_add_func ("/editor/keystrokes-are-one-step", test_keystrokes_are_one_step);
  g_test_add_func ("/editor/only-the-newest-plan-is-shown", test_only_the_newest_plan_is_shown);
  g_test_add_func ("/editor/every-key-has-a-control", test_every_key_has_a_control);
  g_test_add_func ("/editor/illegal-pin-can-be-let-go", test_illegal_pin_can_be_let_go);
  g_test_add_func ("/editor/large-layer-is-diagnosed-but-not-run-unasked",
                   test_large_layer_is_diagnosed_but_not_run_unasked);
  g_test_add_func ("/editor/errors-use-labels-and-keep-what-was-typed",
                   test_errors_use_labels_and_keep_what_was_typed);
  g_test_add_func ("/editor/values-say-what-they-come-to", test_values_say_what_they_come_to);
  g_test_add_func ("/editor/presenting-and-pointing", test_presenting_and_pointing);

  return g_test_run ();
}
