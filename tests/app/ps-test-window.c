#include "tests/app/ps-test-window.h"

#include "app/sources/ps-presets.h"
#include "app/system/ps-i18n.h"
#include "app/ui/session/ps-job.h"
#include "app/ui/widgets/ps-ui.h"

#define EXIT_SKIPPED 77

static PsApplication *application;
static char *scratch_dir;

/* GLib abandons its first table of quarks once there are 2,048, and its stack has no name to
 * suppress. So LeakSanitizer, if present, overlooks what libraries allocate before main(). */
void __lsan_disable (void) __attribute__ ((weak));
void __lsan_enable (void) __attribute__ ((weak));

static void
overlook_leaks (void)
{
  if (__lsan_disable != NULL)
    __lsan_disable ();
}

static void (*before_libraries) (void)
    __attribute__ ((used, section (".preinit_array"))) = overlook_leaks;

static void
remove_scratch_dir (void)
{
  g_autoptr (GDir) dir = g_dir_open (scratch_dir, 0, NULL);

  for (const char *name; (name = g_dir_read_name (dir)) != NULL;)
    {
      g_autofree char *path = g_build_filename (scratch_dir, name, NULL);

      g_assert_no_errno (remove (path));
    }
  g_assert_no_errno (remove (scratch_dir));
}

void
ps_test_window_init (int *argc, char ***argv)
{
  g_autoptr (GError) error = NULL;

  if (__lsan_enable != NULL)
    __lsan_enable ();

  g_setenv ("GSETTINGS_BACKEND", "memory", TRUE);
  g_setenv ("GTK_A11Y", "test", TRUE);
  g_setenv ("GSK_RENDERER", "cairo", FALSE);
  ps_i18n_init ();
  g_test_init (argc, argv, NULL);
  if (!gtk_init_check ())
    {
      g_print ("1..0 # SKIP there is no display\n");
      exit (EXIT_SKIPPED);
    }

  g_object_set (gtk_settings_get_default (), "gtk-enable-animations", FALSE, "gtk-cursor-blink",
                FALSE, "gtk-recent-files-enabled", FALSE, NULL);
  application = ps_application_new (&error);
  g_assert_no_error (error);
  g_application_register (G_APPLICATION (application), NULL, &error);
  g_assert_no_error (error);

  scratch_dir = g_dir_make_tmp ("poolscope-XXXXXX", &error);
  g_assert_no_error (error);
  g_assert_no_errno (atexit (remove_scratch_dir));
}

static void
finish_jobs (void)
{
  while (ps_jobs_are_running ())
    g_main_context_iteration (NULL, TRUE);
}

static void
raise_flag (gboolean *flag)
{
  *flag = TRUE;
}

void
ps_test_window_wait_for_frame (PsWindow *window)
{
  GdkFrameClock *clock = gtk_widget_get_frame_clock (GTK_WIDGET (window));
  gboolean painted = FALSE;
  gulong handler =
      g_signal_connect_swapped (clock, "after-paint", G_CALLBACK (raise_flag), &painted);

  gdk_frame_clock_request_phase (clock, GDK_FRAME_CLOCK_PHASE_AFTER_PAINT);
  while (!painted)
    g_main_context_iteration (NULL, TRUE);
  g_signal_handler_disconnect (clock, handler);
}

void
ps_test_window_settle (PsWindow *window)
{
  /* A view that appears may start work of its own. */
  do
    {
      finish_jobs ();
      ps_test_window_wait_for_frame (window);
    }
  while (ps_jobs_are_running ());
}

const PsOptimisation *
ps_test_window_wait_for_search (PsWindow *window)
{
  PsSession *session = ps_window_get_session (window);

  finish_jobs ();
  if (ps_session_get_optimisation (session) == NULL)
    ps_session_start_search (session);
  ps_test_window_settle (window);
  return ps_session_get_optimisation (session);
}

const PsRun *
ps_test_window_wait_for_run (PsWindow *window)
{
  PsSession *session = ps_window_get_session (window);

  finish_jobs ();
  if (ps_session_get_run_state (session) == PS_RUN_WAITING)
    ps_session_start_run (session);
  ps_test_window_settle (window);
  return ps_session_get_run (session);
}

PsWindow *
ps_test_window_new (void)
{
  PsProblem problem = ps_preset_get_problem (ps_presets_find (PS_DEFAULT_PRESET, NULL));
  PsWindow *window = ps_window_new (application, &problem);

  ps_session_set_searches_unasked (ps_window_get_session (window), FALSE);
  gtk_window_present (GTK_WINDOW (window));
  ps_test_window_settle (window);
  return window;
}

void
ps_test_window_close (PsWindow *window)
{
  PsSession *session = ps_window_get_session (window);

  g_object_add_weak_pointer (G_OBJECT (session), (gpointer *) &session);
  gtk_window_destroy (GTK_WINDOW (window));
  finish_jobs ();
  while (g_main_context_iteration (NULL, FALSE))
    ;
  g_assert_null (session);
}

void
ps_test_window_open (PsWindow *window, const char *source_arguments)
{
  g_autoptr (GError) error = NULL;
  g_auto (GStrv) words = NULL;

  g_shell_parse_argv (source_arguments, NULL, &words, &error);
  g_assert_no_error (error);

  PsSourceArgs *args = ps_source_args_parse ((const char *const *) words, &error);

  g_assert_no_error (error);
  ps_window_open (window, args);
  ps_test_window_settle (window);

  AdwMessageDialog *dialog = ps_test_window_get_dialog (window);

  if (dialog != NULL && adw_message_dialog_has_response (dialog, "discard"))
    ps_test_window_answer (window, "discard");
}

void
ps_test_window_activate (PsWindow *window, const char *detailed_action)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (GVariant) target = NULL;
  g_autofree char *name = NULL;

  g_action_parse_detailed_name (detailed_action, &name, &target, &error);
  g_assert_no_error (error);
  if (g_str_has_prefix (name, "win."))
    g_assert_true (
        g_action_group_get_action_enabled (G_ACTION_GROUP (window), name + strlen ("win.")));
  g_assert_true (gtk_widget_activate_action_variant (GTK_WIDGET (window), name, target));
}

GtkWidget *
ps_test_window_find (PsWindow *window, const char *name)
{
  GtkWidget *widget = ps_ui_find (GTK_WIDGET (window), name);

  if (widget == NULL)
    g_error ("No widget is named %s", name);
  return widget;
}

gpointer
ps_test_find_type (GtkWidget *root, GType type, guint nth)
{
  for (GtkWidget *widget = root; widget != NULL; widget = ps_ui_walk (root, widget))
    if (G_TYPE_CHECK_INSTANCE_TYPE (widget, type) && nth-- == 0)
      return widget;
  g_error ("%s has too few of %s", gtk_widget_get_name (root), g_type_name (type));
}

GtkEditable *
ps_test_window_get_entry (PsWindow *window, const char *field)
{
  PsField parsed;

  g_assert_true (ps_field_parse (field, &parsed, NULL));

  GtkWidget *row =
      ps_ui_find (ps_test_window_find (window, "editor"), ps_key_get_info (parsed.key).name);

  return ps_test_find_type (row, GTK_TYPE_ENTRY, MAX (parsed.dim, 0));
}

void
ps_test_window_type (PsWindow *window, const char *field, const char *text)
{
  GtkEditable *entry = ps_test_window_get_entry (window, field);

  gtk_editable_set_text (entry, text);
  g_signal_emit_by_name (entry, "activate");
}

gboolean
ps_test_shows_text (GtkWidget *root, const char *text)
{
  for (GtkWidget *widget = root; widget != NULL; widget = ps_ui_walk (root, widget))
    if (GTK_IS_LABEL (widget) && gtk_widget_get_mapped (widget)
        && strstr (gtk_label_get_text (GTK_LABEL (widget)), text) != NULL)
      return TRUE;
  return FALSE;
}

AdwMessageDialog *
ps_test_window_get_dialog (PsWindow *window)
{
  g_autoptr (GList) windows = gtk_window_list_toplevels ();

  for (const GList *other = windows; other != NULL; other = other->next)
    if (ADW_IS_MESSAGE_DIALOG (other->data)
        && gtk_window_get_transient_for (other->data) == GTK_WINDOW (window))
      return other->data;
  return NULL;
}

void
ps_test_window_answer (PsWindow *window, const char *response)
{
  g_autoptr (AdwMessageDialog) dialog = g_object_ref (ps_test_window_get_dialog (window));

  g_assert_true (adw_message_dialog_has_response (dialog, response));
  adw_message_dialog_response (dialog, response);
  gtk_window_destroy (GTK_WINDOW (dialog));
  ps_test_window_settle (window);
}

char *
ps_test_write_file (const char *name, const char *contents)
{
  char *path = g_build_filename (scratch_dir, name, NULL);

  if (contents != NULL)
    g_assert_true (g_file_set_contents (path, contents, -1, NULL));
  return path;
}
