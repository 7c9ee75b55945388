/* Drives the views from a test, as a pointer would. Widgets are given by name. */

#pragma once

#include "app/ui/widgets/ps-chart-view.h"
#include "tests/app/ps-test-window.h"

/* Shows a view and settles. */
void ps_test_show_view (PsWindow *window, const char *id);
/* Turns the stack behind a switcher to a page, and settles. */
void ps_test_show_page (PsWindow *window, const char *switcher, const char *page);

/* Presses a button, which must be on screen and sensitive, and settles. */
void ps_test_press (PsWindow *window, const char *button);

/* Runs the shortcut that a key has in the widget. It must have one, which must take the key. */
void ps_test_press_key (gpointer widget, guint key);

/* The first chart area in a widget. It must be on screen, with a chart. */
PsChartArea *ps_test_get_area (PsWindow *window, const char *name);
/* Clicks an item of that chart, and settles. */
void ps_test_click_item (PsWindow *window, const char *name, PsChartItem item);

/* Selects an element of the result of the pass that is shown, by its row-major index. */
void ps_test_select_result (PsWindow *window, guint64 index);

#define ps_assert_shows(window, name, text)                                                        \
  g_assert_true (ps_test_shows_text (ps_test_window_find (window, name), text))
