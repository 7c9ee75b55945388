/* What a screen reader, a small screen and large text need of the window. */

#include "tests/app/ps-test-window.h"

#include "app/ui/views/ps-views.h"
#include "app/ui/widgets/ps-ui.h"
#include "tests/support/ps-test-locale.h"

#include <glib/gi18n.h>

#define FRAME_WIDTH 12 /* the borders of the window and its panel */

/* GLib runs a test with "subprocess" in its path only when it is asked for by name. */
#define IN_GERMAN "/accessibility/subprocess/in-german"

static gboolean
is_control (GtkWidget *widget)
{
  return GTK_IS_BUTTON (widget) || GTK_IS_CHECK_BUTTON (widget) || GTK_IS_MENU_BUTTON (widget)
         || GTK_IS_DROP_DOWN (widget) || GTK_IS_SWITCH (widget) || GTK_IS_SCALE (widget)
         || GTK_IS_EDITABLE (widget) || GTK_IS_LIST_BOX (widget) || GTK_IS_LIST_VIEW (widget)
         || GTK_IS_COLUMN_VIEW (widget) || ADW_IS_SPLIT_BUTTON (widget);
}

/* The parts of a control are GTK's to name. */
static gboolean
is_part_of_control (GtkWidget *widget)
{
  while ((widget = gtk_widget_get_parent (widget)) != NULL)
    if (is_control (widget))
      return TRUE;
  return FALSE;
}

static gboolean
has_name (GtkWidget *widget)
{
  return gtk_test_accessible_has_property (GTK_ACCESSIBLE (widget), GTK_ACCESSIBLE_PROPERTY_LABEL)
         || gtk_test_accessible_has_relation (GTK_ACCESSIBLE (widget),
                                              GTK_ACCESSIBLE_RELATION_LABELLED_BY);
}

static guint
check_names (GtkWidget *root, const char *view)
{
  guint n_controls = 0;

  for (GtkWidget *widget = root; widget != NULL; widget = ps_ui_walk (root, widget))
    {
      if (!gtk_widget_get_mapped (widget) || !is_control (widget) || is_part_of_control (widget))
        continue;

      n_controls++;
      if (!has_name (widget))
        {
          g_test_message ("In %s, %s in %s has no name", view, gtk_widget_get_name (widget),
                          gtk_widget_get_name (gtk_widget_get_parent (widget)));
          g_test_fail ();
        }
    }
  return n_controls;
}

/* With everything unfolded, and something in every view. */
static PsWindow *
open_full_window (void)
{
  PsWindow *window = ps_test_window_new ();
  PsSession *session = ps_window_get_session (window);
  g_autofree char *path = ps_test_write_file (
      "layers.jsonl", "{\"inputFieldShape\": [9, 9], \"numChannels\": 3, \"kernelShape\": 2, "
                      "\"options\": {\"useScaledGradient\": true}}\n{}\n");
  PsSelection selection = ps_selection_none (PS_PASS_BWD);

  ps_test_window_open (window, path);
  ps_test_window_wait_for_run (window);
  ps_test_window_wait_for_search (window);
  ps_session_set_baseline (session, ps_session_get_timing (session));
  ps_selection_select_tile (&selection, 0);
  ps_session_set_selection (session, &selection);
  ps_session_request_view (session, "inspector");
  for (guint key = 0; key < PS_N_KEYS; key++)
    ps_ui_reveal (ps_test_window_find (window, ps_key_get_info (key).name));
  ps_ui_reveal (ps_test_window_find (window, "pins"));
  return window;
}

static void
visit_views (PsWindow *window, void (*check) (GtkWidget *window, const char *view))
{
  guint n_views;
  const PsViewInfo *views = ps_views_list (&n_views);

  for (guint i = 0; i < n_views; i++)
    {
      const char *view = views[i].id;

      ps_session_request_view (ps_window_get_session (window), view);
      ps_test_window_settle (window);
      check (GTK_WIDGET (window), view);
    }
}

static void
check_view_names (GtkWidget *window, const char *view)
{
  g_assert_cmpuint (check_names (window, view), >, PS_N_KEYS);
}

static void
test_every_control_has_a_name (void)
{
  PsWindow *window = open_full_window ();

  visit_views (window, check_view_names);
  ps_test_window_close (window);
}

static void
check_size (GtkWidget *window, const char *view, int max_width, int max_height)
{
  int width;
  int height;

  gtk_widget_measure (window, GTK_ORIENTATION_HORIZONTAL, -1, &width, NULL, NULL, NULL);
  gtk_widget_measure (window, GTK_ORIENTATION_VERTICAL, MAX (width, max_width), &height, NULL, NULL,
                      NULL);
  if (width > max_width || height > max_height)
    {
      g_test_message ("%s needs %d×%d", view, width, height);
      g_test_fail ();
    }
}

static void
check_fit (GtkWidget *window, const char *view)
{
  check_size (window, view, 1280, 720);
}

static void
check_smallest_fit (GtkWidget *window, const char *view)
{
  check_size (window, view, 800, 600);
}

/* A window that fits only by laying the editor over the view does not work. */
static void
check_fit_beside_editor (GtkWidget *window, const char *view)
{
  g_autofree char *name = g_strconcat (view, "-view", NULL);
  int editor;
  int width;

  gtk_widget_measure (ps_ui_find (window, "editor"), GTK_ORIENTATION_HORIZONTAL, -1, &editor, NULL,
                      NULL, NULL);
  gtk_widget_measure (ps_ui_find (window, name), GTK_ORIENTATION_HORIZONTAL, -1, &width, NULL, NULL,
                      NULL);
  if (editor + width > 800 - FRAME_WIDTH)
    {
      g_test_message ("%s needs %d beside the editor's %d", view, width, editor);
      g_test_fail ();
    }
  check_smallest_fit (window, view);
}

static void
test_fits_800_by_600 (void)
{
  PsWindow *window = open_full_window ();

  visit_views (window, check_fit_beside_editor);
  ps_test_window_activate (window, "win.lessons");
  visit_views (window, check_smallest_fit);
  ps_test_window_activate (window, "win.welcome");
  check_smallest_fit (GTK_WIDGET (window), "welcome");
  ps_test_window_close (window);
}

static void
test_large_text_fits_a_small_screen (void)
{
  g_object_set (gtk_settings_get_default (), "gtk-xft-dpi", 120 * 1024, NULL);

  PsWindow *window = open_full_window ();

  visit_views (window, check_fit);
  ps_test_window_close (window);
  gtk_settings_reset_property (gtk_settings_get_default (), "gtk-xft-dpi");
}

static void
test_in_german (void)
{
  g_assert_cmpstr (_ ("_Presets"), ==, "_Vorlagen");
  test_fits_800_by_600 ();
}

static void
test_german_fits_a_small_screen (void)
{
  ps_test_rerun_in_german (IN_GERMAN, "ok 1 " IN_GERMAN);
}

static void
test_about_and_shortcuts_open (void)
{
  PsWindow *window = ps_test_window_new ();
  GtkWidget *shortcuts =
      GTK_WIDGET (gtk_application_window_get_help_overlay (GTK_APPLICATION_WINDOW (window)));

  ps_test_window_activate (window, "win.show-help-overlay");
  ps_test_window_settle (window);
  g_assert_true (ps_test_shows_text (shortcuts, "Undo"));
  gtk_widget_hide (shortcuts);

  ps_test_window_activate (window, "app.about");
  ps_test_window_settle (window);

  g_autoptr (GList) windows = gtk_window_list_toplevels ();
  guint n_about = 0;

  for (const GList *other = windows; other != NULL; other = other->next)
    n_about += ADW_IS_ABOUT_WINDOW (other->data);
  g_assert_cmpuint (n_about, ==, 1);
  ps_test_window_close (window);
}

int
main (int argc, char **argv)
{
  ps_test_window_init (&argc, &argv);

  g_test_add_func ("/accessibility/every-control-has-a-name", test_every_control_has_a_name);
  g_test_add_func ("/accessibility/large-text-fits-a-small-screen",
                   test_large_text_fits_a_small_screen);
  g_test_add_func ("/accessibility/fits-800-by-600", test_fits_800_by_600);
  g_test_add_func ("/accessibility/german-fits-a-small-screen", test_german_fits_a_small_screen);
  g_test_add_func (IN_GERMAN, test_in_german);
  g_test_add_func ("/accessibility/about-and-shortcuts-open", test_about_and_shortcuts_open);

  return g_test_run ();
}
