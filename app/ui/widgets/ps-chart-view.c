/* Joins a chart area to a session: the selection goes in, and clicks come out. */

#include "config.h"

#include "app/ui/widgets/ps-chart-view.h"

#include "app/report/ps-picture.h"
#include "app/ui/widgets/ps-dialogs.h"
#include "app/ui/widgets/ps-ui.h"

#include <glib/gi18n.h>

#define ZOOM_STEP 1.6

struct _PsChartView
{
  PsView parent_instance;

  GtkWidget *content; /* all that is seen; it moves to the stage while the chart is maximised */
  AdwBin *stage;
  GSimpleActionGroup *actions;
  GtkToggleButton *maximise_button;
  GtkLabel *title;
  GtkWidget *zoom_buttons;
  GtkMenuButton *menu_button;
  PsChartArea *area;
  gboolean shares_tile_only;
};

G_DEFINE_FINAL_TYPE (PsChartView, ps_chart_view, PS_TYPE_VIEW)

static void
show_chart (PsChartView *self, PsChart *chart, const char *title)
{
  ps_chart_area_set_chart (self->area, chart);
  gtk_widget_set_visible (GTK_WIDGET (self), chart != NULL);
  if (chart == NULL)
    return;

  ps_label_show_text (self->title, title != NULL ? title : ps_chart_get_title (chart));
  ps_widget_update_tooltip (self->title, ps_chart_get_description (chart));
  gtk_widget_set_visible (self->zoom_buttons, ps_chart_can_zoom (chart));
  ps_chart_unref (chart);
}

void
ps_chart_view_take_chart (PsChartView *self, PsChart *chart)
{
  self->shares_tile_only = FALSE;
  show_chart (self, chart, NULL);
}

void
ps_chart_view_set_title (PsChartView *self, const char *title)
{
  gtk_label_set_text (self->title, title);
}

void
ps_chart_view_take_map (PsChartView *self, PsChart *chart, const char *title)
{
  self->shares_tile_only = TRUE;
  show_chart (self, chart, title);
}

PsChartArea *
ps_chart_view_get_area (PsChartView *self)
{
  return self->area;
}

static void
ps_chart_view_refresh (PsView *view, PsSession *session, PsViewChanges changes)
{
  PsChartView *self = PS_CHART_VIEW (view);
  const PsSelection *selection = ps_session_get_selection (session);
  PsSelection tile = ps_selection_none (selection->pass);

  ps_selection_select_tile (&tile, selection->tile);
  ps_chart_area_set_selection (self->area, self->shares_tile_only ? &tile : selection);
}

static void
on_activated (PsChartView *self, PsChartItem item)
{
  PsSession *session = ps_view_get_session (self);
  PsChart *chart = ps_chart_area_get_chart (self->area);
  PsChartTarget target = ps_chart_get_target (chart, item);
  PsSelection selection = *ps_session_get_selection (session);

  if (target.kind == PS_CHART_TARGET_PARTITION || target.kind == PS_CHART_TARGET_INDEX)
    {
      g_signal_emit_by_name (self, "picked", &target);
      return;
    }

  if (!self->shares_tile_only)
    ps_chart_select (chart, item, &selection);
  else if (target.kind == PS_CHART_TARGET_TILE
           && target.tile < ps_session_get_timing (session)->n_tiles)
    ps_selection_select_tile (&selection, target.tile);
  ps_session_set_selection (session, &selection);

  /* The first pick shows that there is an inspector. After that, closing it is respected. */
  if (selection.tile != PS_NONE && g_object_get_data (G_OBJECT (session), "has-picked") == NULL)
    {
      g_object_set_data (G_OBJECT (session), "has-picked", session);
      ps_session_request_view (session, "inspector");
    }
}

static void
enable (PsChartView *self, const char *name, gboolean enabled)
{
  g_simple_action_set_enabled (
      G_SIMPLE_ACTION (g_action_map_lookup_action (G_ACTION_MAP (self->actions), name)), enabled);
}

static void
on_zoomed (PsChartView *self)
{
  PsChart *chart = ps_chart_area_get_chart (self->area);
  gboolean is_zoomed = ps_chart_area_is_zoomed (self->area);

  enable (self, "zoom-in", chart != NULL && ps_chart_can_zoom (chart));
  enable (self, "copy", chart != NULL);
  enable (self, "zoom-out", is_zoomed);
  enable (self, "zoom-reset", is_zoomed);
}

/* The view itself stays where it is, under the stage, so its owner goes on refreshing it. */
static void
on_maximise_toggled (PsChartView *self)
{
  g_autoptr (GtkWidget) content = g_object_ref (self->content);
  gboolean maximise = gtk_toggle_button_get_active (self->maximise_button);

  if (maximise)
    {
      self->stage =
          ADW_BIN (ps_ui_find (GTK_WIDGET (gtk_widget_get_root (content)), "chart-stage"));
      if (adw_bin_get_child (self->stage) != NULL)
        gtk_widget_activate_action (adw_bin_get_child (self->stage), "chart.restore", NULL);
      gtk_box_remove (GTK_BOX (self), content);
      adw_bin_set_child (self->stage, content);
    }
  else
    {
      adw_bin_set_child (self->stage, NULL);
      gtk_box_append (GTK_BOX (self), content);
    }

  gtk_widget_set_visible (GTK_WIDGET (self->stage), maximise);
  gtk_button_set_icon_name (GTK_BUTTON (self->maximise_button),
                            maximise ? "view-restore-symbolic" : "view-fullscreen-symbolic");
  enable (self, "restore", maximise);
  if (gtk_widget_get_mapped (content))
    gtk_widget_grab_focus (GTK_WIDGET (self->area));
}

static void
on_maximise (GSimpleAction *action, GVariant *parameter, gpointer view)
{
  GtkToggleButton *button = PS_CHART_VIEW (view)->maximise_button;

  gtk_toggle_button_set_active (button, !gtk_toggle_button_get_active (button));
}

static void
ps_chart_view_unmap (GtkWidget *widget)
{
  GTK_WIDGET_CLASS (ps_chart_view_parent_class)->unmap (widget);
  gtk_toggle_button_set_active (PS_CHART_VIEW (widget)->maximise_button, FALSE);
}

static void
on_zoom (GSimpleAction *action, GVariant *parameter, gpointer widget)
{
  PsChartArea *area = PS_CHART_VIEW (widget)->area;
  const char *name = g_action_get_name (G_ACTION (action));

  if (g_str_equal (name, "zoom-reset"))
    ps_chart_area_reset_zoom (area);
  else
    ps_chart_area_zoom (area, g_str_equal (name, "zoom-in") ? ZOOM_STEP : 1 / ZOOM_STEP);
}

/* Readies the chart to stand alone, in the window's colours. A map of another plan is captioned
 * with which plan it is, and anything else with the layer. */
static PsPictureStyle
prepare_picture (PsChartView *self)
{
  PsChart *chart = ps_chart_area_get_chart (self->area);

  if (self->shares_tile_only)
    ps_chart_set_caption (chart, gtk_label_get_text (self->title));
  else
    ps_picture_set_caption (chart, &ps_session_get_plan (ps_view_get_session (self))->problem);
  ps_chart_area_restore (self->area);
  return (PsPictureStyle){ .dark = ps_chart_area_get_theme (self->area).dark };
}

static void
on_copy (GSimpleAction *action, GVariant *parameter, gpointer widget)
{
  PsChartView *self = PS_CHART_VIEW (widget);
  PsChart *chart = ps_chart_area_get_chart (self->area);
  g_autoptr (GBytes) png = ps_picture_to_png (chart, prepare_picture (self));
  g_autoptr (GdkContentProvider) content = gdk_content_provider_new_for_bytes ("image/png", png);

  gdk_clipboard_set_content (gtk_widget_get_clipboard (widget), content);
  ps_session_request_toast (ps_view_get_session (self), _ ("Chart copied"));
}

void
ps_chart_view_save (PsChartView *self, const char *path)
{
  PsChart *chart = ps_chart_area_get_chart (self->area);
  g_autoptr (GError) error = NULL;

  if (path == NULL || chart == NULL)
    return;

  if (ps_session_check_output (ps_view_get_session (self), path, &error)
      && ps_picture_write (chart, prepare_picture (self), path, NULL, &error))
    ps_session_request_toast (ps_view_get_session (self), _ ("Chart saved"));
  else
    ps_show_error (self, _ ("Could Not Save the Chart"), error->message);
}

static void
on_save (GSimpleAction *action, GVariant *ending, gpointer widget)
{
  g_autofree char *name = ps_suggest_file_name (gtk_label_get_text (PS_CHART_VIEW (widget)->title),
                                                g_variant_get_string (ending, NULL));

  ps_choose_file (widget, _ ("Save Chart"), name, (PsPathFunc) ps_chart_view_save);
}

static void
on_menu (GSimpleAction *action, GVariant *parameter, gpointer widget)
{
  gtk_menu_button_popup (PS_CHART_VIEW (widget)->menu_button);
}

static void
on_secondary_click (PsChartView *self)
{
  gtk_menu_button_popup (self->menu_button);
}

/* A menu takes a millisecond to build, and most are never opened. */
static void
create_menu (GtkMenuButton *button, gpointer user_data)
{
  if (gtk_menu_button_get_menu_model (button) != NULL)
    return;

  g_autoptr (GtkBuilder) builder =
      gtk_builder_new_from_resource (PS_RESOURCE_PATH "/widgets/ps-chart-menu.ui");

  gtk_menu_button_set_menu_model (button, G_MENU_MODEL (gtk_builder_get_object (builder, "menu")));
}

/* They are the content's and not the class's, so that they go with it to the stage. */
static void
add_actions (PsChartView *self)
{
  static const GActionEntry entries[] = {
    { "zoom-in", on_zoom },      { "zoom-out", on_zoom },    { "zoom-reset", on_zoom },
    { "maximise", on_maximise }, { "restore", on_maximise }, { "menu", on_menu },
    { "copy", on_copy },         { "save", on_save, "s" },
  };
  static const struct
  {
    guint key;
    GdkModifierType modifiers;
    const char *action;
  } shortcuts[] = {
    { GDK_KEY_KP_Add, 0, "chart.zoom-in" },
    { GDK_KEY_equal, 0, "chart.zoom-in" },
    { GDK_KEY_plus, 0, "chart.zoom-in" },
    { GDK_KEY_KP_Subtract, 0, "chart.zoom-out" },
    { GDK_KEY_minus, 0, "chart.zoom-out" },
    { GDK_KEY_0, 0, "chart.zoom-reset" },
    { GDK_KEY_c, GDK_CONTROL_MASK, "chart.copy" },
    { GDK_KEY_F10, GDK_SHIFT_MASK, "chart.menu" },
    { GDK_KEY_m, 0, "chart.maximise" },
    { GDK_KEY_Escape, 0, "chart.restore" },
    { GDK_KEY_Menu, 0, "chart.menu" },
  };
  GtkShortcutController *keys = GTK_SHORTCUT_CONTROLLER (gtk_shortcut_controller_new ());

  self->actions = g_simple_action_group_new ();
  g_action_map_add_action_entries (G_ACTION_MAP (self->actions), entries, G_N_ELEMENTS (entries),
                                   self);
  enable (self, "restore", FALSE);
  gtk_widget_insert_action_group (self->content, "chart", G_ACTION_GROUP (self->actions));

  for (gsize i = 0; i < G_N_ELEMENTS (shortcuts); i++)
    gtk_shortcut_controller_add_shortcut (
        keys, gtk_shortcut_new (gtk_keyval_trigger_new (shortcuts[i].key, shortcuts[i].modifiers),
                                gtk_named_action_new (shortcuts[i].action)));
  gtk_widget_add_controller (self->content, GTK_EVENT_CONTROLLER (keys));
}

static void
ps_chart_view_finalize (GObject *object)
{
  g_object_unref (PS_CHART_VIEW (object)->actions);

  G_OBJECT_CLASS (ps_chart_view_parent_class)->finalize (object);
}

static void
ps_chart_view_class_init (PsChartViewClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = ps_chart_view_finalize;
  widget_class->unmap = ps_chart_view_unmap;
  PS_VIEW_CLASS (klass)->refresh = ps_chart_view_refresh;

  g_signal_new ("picked", PS_TYPE_CHART_VIEW, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE,
                1, G_TYPE_POINTER);

  g_type_ensure (PS_TYPE_CHART_AREA);
  gtk_widget_class_set_css_name (widget_class, "chart");
  gtk_widget_class_set_template_from_resource (widget_class,
                                               PS_RESOURCE_PATH "/widgets/ps-chart-view.ui");
  gtk_widget_class_bind_template_child (widget_class, PsChartView, content);
  gtk_widget_class_bind_template_child (widget_class, PsChartView, maximise_button);
  gtk_widget_class_bind_template_child (widget_class, PsChartView, title);
  gtk_widget_class_bind_template_child (widget_class, PsChartView, zoom_buttons);
  gtk_widget_class_bind_template_child (widget_class, PsChartView, menu_button);
  gtk_widget_class_bind_template_child (widget_class, PsChartView, area);
  gtk_widget_class_bind_template_callback (widget_class, on_activated);
  gtk_widget_class_bind_template_callback (widget_class, on_zoomed);
  gtk_widget_class_bind_template_callback (widget_class, on_maximise_toggled);
  gtk_widget_class_bind_template_callback (widget_class, on_secondary_click);
}

static void
ps_chart_view_init (PsChartView *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  add_actions (self);
  gtk_menu_button_set_create_popup_func (self->menu_button, create_menu, NULL, NULL);
}
