#include "tests/app/ps-test-views.h"

void
ps_test_show_view (PsWindow *window, const char *id)
{
  ps_session_request_view (ps_window_get_session (window), id);
  ps_test_window_settle (window);
}

void
ps_test_show_page (PsWindow *window, const char *switcher, const char *page)
{
  GtkWidget *widget = ps_test_window_find (window, switcher);

  gtk_stack_set_visible_child_name (gtk_stack_switcher_get_stack (GTK_STACK_SWITCHER (widget)),
                                    page);
  ps_test_window_settle (window);
}

void
ps_test_press (PsWindow *window, const char *button)
{
  GtkWidget *widget = ps_test_window_find (window, button);

  g_assert_true (gtk_widget_get_mapped (widget));
  g_assert_true (gtk_widget_is_sensitive (widget));
  g_signal_emit_by_name (widget, "clicked");
  ps_test_window_settle (window);
}

PsChartArea *
ps_test_get_area (PsWindow *window, const char *name)
{
  PsChartArea *area = ps_test_find_type (ps_test_window_find (window, name), PS_TYPE_CHART_AREA, 0);

  if (!gtk_widget_get_mapped (GTK_WIDGET (area)) || ps_chart_area_get_chart (area) == NULL)
    g_error ("%s shows no chart", name);
  return area;
}

void
ps_test_click_item (PsWindow *window, const char *name, PsChartItem item)
{
  g_signal_emit_by_name (ps_test_get_area (window, name), "activated", item);
  ps_test_window_settle (window);
}

void
ps_test_select_result (PsWindow *window, guint64 index)
{
  PsSession *session = ps_window_get_session (window);
  const PsPlan *plan = ps_session_get_plan (session);
  PsSelection selection = *ps_session_get_selection (session);
  PsTensorId tensor = ps_pass_result_tensor (selection.pass);
  PsElement element = ps_shape_element_at (ps_plan_get_tensor_shape (plan, tensor), index);

  ps_selection_select_element (&selection, plan, tensor, &element);
  ps_session_set_selection (session, &selection);
}

void
ps_test_press_key (gpointer widget, guint key)
{
  g_autoptr (GListModel) controllers = gtk_widget_observe_controllers (widget);
  g_autoptr (GtkShortcutTrigger) trigger = gtk_keyval_trigger_new (key, 0);

  for (guint i = 0; i < g_list_model_get_n_items (controllers); i++)
    {
      g_autoptr (GObject) list = g_list_model_get_object (controllers, i);
      guint n_shortcuts = G_IS_LIST_MODEL (list) ? g_list_model_get_n_items ((gpointer) list) : 0;

      for (guint j = 0; j < n_shortcuts; j++)
        {
          g_autoptr (GObject) item = g_list_model_get_object (G_LIST_MODEL (list), j);
          GtkShortcut *shortcut = GTK_SHORTCUT (item);

          if (gtk_shortcut_trigger_equal (trigger, gtk_shortcut_get_trigger (shortcut)))
            {
              g_assert_true (gtk_shortcut_action_activate (gtk_shortcut_get_action (shortcut), 0,
                                                           widget,
                                                           gtk_shortcut_get_arguments (shortcut)));
              return;
            }
        }
    }

  g_assert_not_reached ();
}
