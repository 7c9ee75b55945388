/* Opening, saving, pasting and dropping in the real window. */

#include "tests/app/ps-test-window.h"

#include "app/sources/ps-presets.h"

#define SMALL_PROBLEM "{\"inputFieldShape\": [8, 8], \"numChannels\": 4, \"kernelShape\": 2}"

static const PsProblem *
get_problem (PsWindow *window)
{
  return ps_session_get_problem (ps_window_get_session (window));
}

static guint64
read_channels (const char *path)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (PsLayers) layers = ps_source_load_path (path, NULL, NULL, &error);

  g_assert_no_error (error);
  return ps_layers_get (layers, 0)->problem.channels;
}

static void
assert_error_says (PsWindow *window, const char *text)
{
  g_assert_nonnull (
      strstr (adw_message_dialog_get_body (ps_test_window_get_dialog (window)), text));
  ps_test_window_answer (window, "close");
}

static GSettings *
get_settings (void)
{
  return ps_application_get_settings (PS_APPLICATION (g_application_get_default ()));
}

static void
test_open_edit_save (void)
{
  PsWindow *window = ps_test_window_new ();
  g_autofree char *path = ps_test_write_file ("a_b.json", SMALL_PROBLEM);

  ps_test_window_open (window, path);
  g_assert_cmpuint (get_problem (window)->channels, ==, 4);
  g_assert_false (ps_session_can_undo (ps_window_get_session (window)));

  ps_test_window_type (window, "numChannels", "12");
  g_assert_true (g_str_has_prefix (gtk_window_get_title (GTK_WINDOW (window)), "•"));
  ps_test_window_activate (window, "win.save");
  g_assert_false (g_str_has_prefix (gtk_window_get_title (GTK_WINDOW (window)), "•"));
  g_assert_cmpuint (read_channels (path), ==, 12);

  /* The first recent file opens it again. */
  GMenuModel *recent =
      adw_split_button_get_menu_model (ADW_SPLIT_BUTTON (ps_test_window_find (window, "open")));
  g_autoptr (GVariant) target = g_menu_model_get_item_attribute_value (recent, 0, "target", NULL);

  ps_test_window_open (window, "--preset " PS_DEFAULT_PRESET);
  g_action_group_activate_action (G_ACTION_GROUP (window), "open-path", target);
  ps_test_window_settle (window);
  g_assert_cmpuint (get_problem (window)->channels, ==, 12);
  ps_test_window_close (window);
}

static void
test_question_before_an_edit_is_lost (void)
{
  PsWindow *window = ps_test_window_new ();
  g_autofree char *path = ps_test_write_file ("asked.json", SMALL_PROBLEM);
  const char *const losers[] = { "window.close", "app.quit", ("win.preset::" PS_DEFAULT_PRESET) };

  ps_test_window_open (window, path);
  ps_test_window_type (window, "numChannels", "20");
  for (gsize i = 0; i < G_N_ELEMENTS (losers); i++)
    {
      ps_test_window_activate (window, losers[i]);
      ps_test_window_settle (window);
      ps_test_window_answer (window, "cancel");
      g_assert_cmpuint (get_problem (window)->channels, ==, 20);
    }

  ps_test_window_activate (window, "win.preset::" PS_DEFAULT_PRESET);
  ps_test_window_settle (window);
  ps_test_window_answer (window, "save");
  g_assert_cmpuint (read_channels (path), ==, 20);
  g_assert_cmpuint (get_problem (window)->channels, ==, 64);
  g_assert_null (ps_session_get_path (ps_window_get_session (window)));
  ps_test_window_close (window);
}

static void
test_failed_save_keeps_the_edit (void)
{
  PsWindow *window = ps_test_window_new ();
  PsSession *session = ps_window_get_session (window);
  g_autofree char *nowhere = ps_test_write_file ("missing/a.json", NULL);
  g_autofree char *path = ps_test_write_file ("kept.json", SMALL_PROBLEM);

  /* Nor does what was waiting for the save go on. */
  ps_session_mark_saved (session, nowhere, get_problem (window));
  ps_test_window_type (window, "numChannels", "24");
  ps_test_window_activate (window, "window.close");
  ps_test_window_answer (window, "save");
  assert_error_says (window, "missing");
  g_assert_true (ps_session_is_dirty (session));

  ps_test_window_type (window, "kernelShape[0]", "999");
  g_assert_false (ps_window_save_to (window, path));
  assert_error_says (window, "999");
  g_assert_cmpuint (read_channels (path), ==, 4);
  ps_test_window_close (window);
}

static void
test_bad_file_changes_nothing (void)
{
  PsWindow *window = ps_test_window_new ();
  g_autofree char *path = ps_test_write_file ("cut.json", "{\"numChannels\": ");

  ps_test_window_type (window, "numChannels", "24");
  ps_test_window_open (window, path);
  assert_error_says (window, "cut.json");
  g_assert_cmpuint (get_problem (window)->channels, ==, 24);
  ps_test_window_close (window);
}

static void
test_report_is_not_saved_over (void)
{
  PsWindow *window = ps_test_window_new ();
  g_autofree char *path = ps_test_write_file (
      "report.json",
      "{\"format\": \"poolscope-plan\", \"version\": 1, \"problem\": " SMALL_PROBLEM "}");

  ps_test_window_open (window, path);
  g_assert_cmpuint (get_problem (window)->channels, ==, 4);
  g_assert_null (ps_session_get_path (ps_window_get_session (window)));
  ps_test_window_close (window);
}

static void
test_cancelled_open_changes_nothing (void)
{
  PsWindow *window = ps_test_window_new ();
  PsSourceArgs *args = ps_source_args_new ();

  args->path = ps_test_write_file ("cancelled.json", SMALL_PROBLEM);
  ps_window_open (window, args);
  ps_test_window_activate (window, "win.cancel");
  ps_test_window_settle (window);
  g_assert_null (ps_test_window_get_dialog (window));
  g_assert_cmpuint (get_problem (window)->channels, ==, 64);
  ps_test_window_close (window);
}

static void
test_command_line_round_trip (void)
{
  PsWindow *window = ps_test_window_new ();

  ps_test_window_type (window, "numChannels", "40");
  ps_test_window_type (window, "kernelDilation[1]", "2");
  ps_test_window_activate (window, "win.copy-command");
  ps_test_window_open (window, "--preset " PS_DEFAULT_PRESET);

  ps_test_window_activate (window, "win.paste");
  while (get_problem (window)->channels != 40 && ps_test_window_get_dialog (window) == NULL)
    g_main_context_iteration (NULL, TRUE);
  g_assert_cmpuint (get_problem (window)->axes[1].dilation, ==, 2);
  ps_test_window_close (window);
}

static void
test_dropped_file_asks_first (void)
{
  PsWindow *window = ps_test_window_new ();
  g_autofree char *path = ps_test_write_file ("dropped.json", SMALL_PROBLEM);
  g_autoptr (GFile) file = g_file_new_for_path (path);
  g_autoptr (GListModel) controllers = gtk_widget_observe_controllers (
      ps_test_find_type (GTK_WIDGET (window), ADW_TYPE_TOAST_OVERLAY, 0));
  g_autoptr (GObject) target = g_list_model_get_item (controllers, 0);
  g_auto (GValue) value = G_VALUE_INIT;
  gboolean accepted;

  ps_test_window_type (window, "numChannels", "24");
  g_value_take_boxed (g_value_init (&value, GDK_TYPE_FILE_LIST),
                      gdk_file_list_new_from_array (&file, 1));
  g_signal_emit_by_name (target, "drop", &value, 0.0, 0.0, &accepted);
  g_assert_true (accepted);
  ps_test_window_settle (window);
  ps_test_window_answer (window, "discard");
  g_assert_cmpuint (get_problem (window)->channels, ==, 4);
  ps_test_window_close (window);
}

static void
test_export (void)
{
  PsWindow *window = ps_test_window_new ();
  g_autofree char *path = ps_test_write_file ("exported.json", NULL);
  g_autofree char *nowhere = ps_test_write_file ("missing/exported.csv", NULL);
  g_autofree char *kept = ps_test_write_file ("kept.html", "as it was");
  g_autofree char *contents = NULL;

  ps_window_export_to (window, kept);
  ps_test_window_activate (window, "win.cancel");
  ps_test_window_settle (window);
  g_assert_true (g_file_get_contents (kept, &contents, NULL, NULL));
  g_assert_cmpstr (contents, ==, "as it was");

  ps_test_window_open (window, "--field 8x8 --channels 12 --tiles-per-ipu 4");
  ps_window_export_to (window, nowhere);
  ps_test_window_settle (window);
  assert_error_says (window, "missing");

  /* It goes on while something else is opened. */
  ps_window_export_to (window, path);
  ps_test_window_open (window, "--preset " PS_DEFAULT_PRESET);
  g_assert_cmpuint (read_channels (path), ==, 12);
  ps_test_window_close (window);
}

static void
test_preset_search (void)
{
  PsWindow *window = ps_test_window_new ();
  const PsPreset *preset = ps_presets_get (ps_presets_count () - 1);
  GtkWidget *search = ps_test_window_find (window, "preset-search");

  ps_test_window_activate (window, "win.presets");
  gtk_editable_set_text (GTK_EDITABLE (search), ps_preset_get_id (preset));
  g_signal_emit_by_name (search, "activate");
  ps_test_window_settle (window);
  g_assert_cmpstr (get_problem (window)->name, ==, ps_preset_get_title (preset));
  ps_test_window_close (window);
}

static void
test_window_state_is_kept (void)
{
  PsWindow *window = ps_test_window_new ();

  ps_test_window_activate (window, "win.editor");
  ps_test_window_activate (window, "window.close");

  window = ps_test_window_new ();
  g_assert_false (gtk_widget_get_mapped (ps_test_window_find (window, "editor")));
  ps_test_window_close (window);
  g_settings_reset (get_settings (), "show-editor");
}

int
main (int argc, char **argv)
{
  ps_test_window_init (&argc, &argv);

  g_test_add_func ("/files/open-edit-save", test_open_edit_save);
  g_test_add_func ("/files/question-before-an-edit-is-lost", test_question_before_an_edit_is_lost);
  g_test_add_func ("/files/failed-save-keeps-the-edit", test_failed_save_keeps_the_edit);
  g_test_add_func ("/files/bad-file-changes-nothing", test_bad_file_changes_nothing);
  g_test_add_func ("/files/report-is-not-saved-over", test_report_is_not_saved_over);
  g_test_add_func ("/files/cancelled-open-changes-nothing", test_cancelled_open_changes_nothing);
  g_test_add_func ("/files/command-line-round-trip", test_command_line_round_trip);
  g_test_add_func ("/files/dropped-file-asks-first", test_dropped_file_asks_first);
  g_test_add_func ("/files/export", test_export);
  g_test_add_func ("/files/preset-search", test_preset_search);
  g_test_add_func ("/files/window-state-is-kept", test_window_state_is_kept);

  return g_test_run ();
}
