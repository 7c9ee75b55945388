/* Presents the course on a projector of 1024×768, in English and in German. */

#include "app/ui/lessons/ps-lesson-panel.h"
#include "app/ui/views/ps-views.h"
#include "tests/app/ps-test-views.h"
#include "tests/support/ps-test-locale.h"

#define WIDTH 1024
#define HEIGHT 768
#define MIN_PICTURE_HEIGHT 300
#define MIN_FONT_PIXELS 15
#define FITS "/presentation/every-step-fits"

static const PsLessonAttempt *
get_attempt (PsWindow *window)
{
  return ps_lesson_panel_get_attempt (PS_LESSON_PANEL (ps_test_window_find (window, "lessons")));
}

static gboolean
is_mapped (PsWindow *window, const char *name)
{
  return gtk_widget_get_mapped (ps_test_window_find (window, name));
}

static void
press_key (PsWindow *window, guint key)
{
  ps_test_press_key (window, key);
  ps_test_window_settle (window);
}

/* The size is set outright, as there may be no window manager to fill the screen. */
static PsWindow *
start_presenting (void)
{
  PsWindow *window = ps_test_window_new ();

  ps_test_window_activate (window, "win.lessons");
  ps_test_window_activate (window, "win.presentation");
  gtk_window_unfullscreen (GTK_WINDOW (window));
  gtk_window_set_default_size (GTK_WINDOW (window), WIDTH, HEIGHT);
  ps_test_window_settle (window);

  return window;
}

static void
open_lesson (PsWindow *window, guint number)
{
  g_autofree char *name = g_strdup_printf ("lesson-%u", number);

  g_assert_true (gtk_widget_activate (ps_test_window_find (window, name)));
  ps_test_window_settle (window);
}

static double
count_hidden_pixels (PsWindow *window, const char *name)
{
  GtkAdjustment *adjustment = gtk_scrolled_window_get_vadjustment (
      GTK_SCROLLED_WINDOW (ps_test_window_find (window, name)));

  return gtk_adjustment_get_upper (adjustment) - gtk_adjustment_get_page_size (adjustment);
}

static void
check_fit (PsWindow *window)
{
  ps_test_window_settle (window);

  GtkWidget *widget = GTK_WIDGET (window);
  PsChartArea *area = ps_test_get_area (window, "slide");
  const double hidden_words = count_hidden_pixels (window, "lesson-words");
  const double hidden_picture = count_hidden_pixels (window, "slide-frame");
  const int picture_height = gtk_widget_get_height (GTK_WIDGET (area));

  g_assert_cmpint (gtk_widget_get_width (widget), <=, WIDTH);
  g_assert_cmpint (gtk_widget_get_height (widget), <=, HEIGHT);
  g_assert_cmpfloat (ps_chart_area_get_theme (area).font_size, >=, MIN_FONT_PIXELS);
  if (hidden_words > 0 || hidden_picture > 0 || picture_height < MIN_PICTURE_HEIGHT)
    {
      g_test_message ("“%s” hides %g px of its words and %g px of a picture of %d px",
                      get_attempt (window)->words.title, hidden_words, hidden_picture,
                      picture_height);
      g_test_fail ();
    }
}

static void
test_every_step_fits (void)
{
  PsWindow *window = start_presenting ();
  guint n_lessons;
  const PsLesson *lessons = ps_lessons_list (&n_lessons);

  for (guint i = 0; i < n_lessons; i++)
    {
      open_lesson (window, i + 1);
      for (guint step = 0; step < lessons[i].n_steps; step++)
        {
          g_assert_cmpuint (get_attempt (window)->index, ==, step);
          g_test_message ("%s", get_attempt (window)->words.title);
          check_fit (window);
          if (lessons[i].steps[step].kind != PS_TASK_NONE)
            {
              ps_test_press (window, "lesson-show");
              check_fit (window);
              ps_assert_shows (window, "lessons", get_attempt (window)->words.moral);
            }
          press_key (window, GDK_KEY_Page_Down);
        }
      g_assert_null (get_attempt (window));
    }

  ps_test_window_close (window);
}

static void
test_every_step_fits_in_german (void)
{
  ps_test_rerun_in_german (FITS, "# Kernel und Stride");
}

static void
test_keys_turn_pages_and_leave (void)
{
  PsWindow *window = start_presenting ();

  open_lesson (window, 2);
  g_assert_true (is_mapped (window, "slide") && !is_mapped (window, "summary"));

  /* No task is done on the way. */
  press_key (window, GDK_KEY_Page_Down);
  press_key (window, GDK_KEY_Page_Down);
  press_key (window, GDK_KEY_Page_Up);
  g_assert_cmpuint (get_attempt (window)->index, ==, 1);

  press_key (window, GDK_KEY_Escape);
  g_assert_true (!is_mapped (window, "slide") && is_mapped (window, "summary"));
  g_assert_false (is_mapped (window, "batchSize"));
  ps_assert_shows (window, "lessons", get_attempt (window)->words.text);
  g_assert_cmpuint (get_attempt (window)->index, ==, 1);

  ps_test_window_close (window);
}

static void
test_tasks_are_done_on_the_slide (void)
{
  PsWindow *window = start_presenting ();

  open_lesson (window, 3);
  for (guint i = 0; i < 3; i++)
    press_key (window, GDK_KEY_Page_Down);
  for (guint dim = 0; dim < 2; dim++)
    gtk_editable_set_text (
        ps_test_find_type (ps_test_window_find (window, "slide-stride"), GTK_TYPE_ENTRY, dim), "3");
  ps_test_window_settle (window);
  ps_assert_shows (window, "lessons", "That does it");

  ps_test_press (window, "lesson-list");
  open_lesson (window, 8);
  ps_test_click_item (window, "slide", 7);
  ps_assert_shows (window, "lessons", "That does it");

  ps_test_press (window, "lesson-list");
  open_lesson (window, 11);
  press_key (window, GDK_KEY_Page_Down);
  ps_session_edit_recipe (ps_window_get_session (window), "pool 1x9 pad 0x4");
  check_fit (window);
  ps_assert_shows (window, "lessons", "This recipe is wrong");
  ps_assert_shows (window, "lessons", get_attempt (window)->words.hint);
  ps_test_press (window, "lesson-where");
  g_assert_cmpint (
      ps_chart_get_target (ps_chart_area_get_chart (ps_test_get_area (window, "slide")), 0).kind,
      ==, PS_CHART_TARGET_ELEMENT);

  ps_test_window_close (window);
}

static void
test_views_fit_without_a_lesson (void)
{
  PsWindow *window = start_presenting ();
  guint n_views;
  const PsViewInfo *views = ps_views_list (&n_views);

  ps_test_window_activate (window, "win.lessons");
  for (guint i = 0; i < n_views; i++)
    {
      ps_test_show_view (window, views[i].id);
      g_assert_cmpint (gtk_widget_get_width (GTK_WIDGET (window)), <=, WIDTH);
      g_assert_cmpint (gtk_widget_get_height (GTK_WIDGET (window)), <=, HEIGHT);
    }

  ps_test_window_close (window);
}

int
main (int argc, char **argv)
{
  ps_test_window_init (&argc, &argv);

  g_test_add_func (FITS, test_every_step_fits);
  g_test_add_func ("/presentation/german-steps-fit", test_every_step_fits_in_german);
  g_test_add_func ("/presentation/keys-turn-pages-and-leave", test_keys_turn_pages_and_leave);
  g_test_add_func ("/presentation/tasks-are-done-on-the-slide", test_tasks_are_done_on_the_slide);
  g_test_add_func ("/presentation/views-fit-without-a-lesson", test_views_fit_without_a_lesson);

  return g_test_run ();
}
