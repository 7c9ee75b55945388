/* Turns the pointer's and the keyboard's events on a chart area into items, zooms and pans. */

#include "config.h"

#include "app/ui/widgets/ps-chart-area-private.h"

#include <math.h>

#define ZOOM_PER_SCROLL 1.25
#define DRAG_THRESHOLD 4

void
ps_chart_area_redraw_marks (PsChartArea *self)
{
  g_clear_pointer (&self->marks, gsk_render_node_unref);
  self->has_marks = FALSE;
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

/* The pointer */

static void
set_hover (PsChartArea *self, PsChartItem item)
{
  if (item == self->hover)
    return;

  self->hover = item;
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

static void
hide_readout (PsChartArea *self)
{
  gtk_widget_set_visible (self->readout, FALSE);
  set_hover (self, PS_CHART_NO_ITEM);
}

void
ps_chart_area_point_at (PsChartArea *self, double x, double y)
{
  /* GTK repeats the last motion after each layout, which must not disturb the keyboard. */
  if (graphene_point_near (&self->pointer, &GRAPHENE_POINT_INIT (x, y), 0.5F))
    return;

  self->pointer = GRAPHENE_POINT_INIT (x, y);
  if (self->is_panning || !ps_chart_area_ensure_allocated (self))
    return;

  PsChartItem item = ps_chart_pick (self->chart, x, y);
  gboolean clickable = item != PS_CHART_NO_ITEM
                       && ps_chart_get_target (self->chart, item).kind != PS_CHART_TARGET_NONE;

  gtk_widget_set_visible (self->readout, FALSE);
  if (clickable != (gtk_widget_get_cursor (GTK_WIDGET (self)) != NULL))
    gtk_widget_set_cursor_from_name (GTK_WIDGET (self), clickable ? "pointer" : NULL);
  set_hover (self, item);
}

static gboolean
ps_chart_area_query_tooltip (GtkWidget *widget, int x, int y, gboolean keyboard,
                             GtkTooltip *tooltip)
{
  PsChartArea *self = PS_CHART_AREA (widget);
  PsRect rect;

  if (keyboard || self->is_panning || gtk_widget_get_visible (self->readout)
      || !ps_chart_area_ensure_allocated (self))
    return FALSE;

  PsChartItem item = ps_chart_pick (self->chart, x, y);
  if (item == PS_CHART_NO_ITEM)
    return FALSE;

  g_autofree char *text = ps_chart_describe_item (self->chart, item);
  gtk_tooltip_set_text (tooltip, text);
  if (ps_chart_get_item_rect (self->chart, item, &rect))
    gtk_tooltip_set_tip_area (tooltip,
                              &(GdkRectangle){ floor (rect.x), floor (rect.y),
                                               ceil (rect.width) + 1, ceil (rect.height) + 1 });

  return TRUE;
}

static void
drag_begin_cb (PsChartArea *self)
{
  self->dragged = GRAPHENE_POINT_INIT (0, 0);
  gtk_widget_grab_focus (GTK_WIDGET (self));
}

static void
drag_update_cb (PsChartArea *self, double dx, double dy, GtkGesture *gesture)
{
  if (!ps_chart_area_is_zoomed (self) || !ps_chart_area_ensure_allocated (self)
      || (!self->is_panning && hypot (dx, dy) < DRAG_THRESHOLD))
    return;

  if (!self->is_panning)
    {
      self->is_panning = TRUE;
      gtk_gesture_set_state (gesture, GTK_EVENT_SEQUENCE_CLAIMED);
      gtk_widget_set_cursor_from_name (GTK_WIDGET (self), "grabbing");
      hide_readout (self);
    }

  ps_chart_area_viewport_changed (
      self, ps_chart_pan (self->chart, dx - self->dragged.x, dy - self->dragged.y));
  self->dragged = GRAPHENE_POINT_INIT (dx, dy);
}

/* A press that did not turn into a drag is a click. */
static void
drag_end_cb (PsChartArea *self, double dx, double dy, GtkGestureDrag *gesture)
{
  double x = 0;
  double y = 0;

  if (self->is_panning)
    {
      self->is_panning = FALSE;
      gtk_widget_set_cursor (GTK_WIDGET (self), NULL);
      return;
    }

  if (hypot (dx, dy) >= 2 * DRAG_THRESHOLD || !gtk_gesture_drag_get_start_point (gesture, &x, &y)
      || !ps_chart_area_ensure_allocated (self))
    return;

  self->cursor = ps_chart_pick (self->chart, x, y);
  if (self->cursor != PS_CHART_NO_ITEM)
    g_signal_emit_by_name (self, "activated", self->cursor);
}

/* The wheel alone is left to the page that the chart is on. */
static gboolean
scroll_cb (PsChartArea *self, double dx, double dy, GtkEventControllerScroll *scroll)
{
  GdkModifierType state =
      gtk_event_controller_get_current_event_state (GTK_EVENT_CONTROLLER (scroll));

  if ((state & GDK_CONTROL_MASK) == 0 || !ps_chart_area_ensure_allocated (self)
      || !ps_chart_can_zoom (self->chart))
    return GDK_EVENT_PROPAGATE;

  if (gtk_event_controller_scroll_get_unit (scroll) == GDK_SCROLL_UNIT_SURFACE)
    dy /= 20;

  ps_chart_area_viewport_changed (self, ps_chart_zoom (self->chart, pow (ZOOM_PER_SCROLL, -dy),
                                                       self->pointer.x, self->pointer.y));

  return GDK_EVENT_STOP;
}

static void
pinch_begin_cb (PsChartArea *self)
{
  self->pinch_scale = 1;
}

static void
pinch_cb (PsChartArea *self, double scale, GtkGesture *gesture)
{
  double x = 0;
  double y = 0;

  if (ps_chart_area_ensure_allocated (self)
      && gtk_gesture_get_bounding_box_center (gesture, &x, &y))
    ps_chart_area_viewport_changed (self,
                                    ps_chart_zoom (self->chart, scale / self->pinch_scale, x, y));
  self->pinch_scale = scale;
}

/* The keyboard */

static gboolean
move_cursor_cb (GtkWidget *widget, GVariant *args, gpointer user_data)
{
  PsChartArea *self = PS_CHART_AREA (widget);

  if (!ps_chart_area_ensure_allocated (self))
    return FALSE;

  if (self->cursor == PS_CHART_NO_ITEM && self->has_selection)
    self->cursor = ps_chart_find_selected (self->chart, &self->selection);

  PsChartItem item = ps_chart_move (self->chart, self->cursor, g_variant_get_int32 (args));
  if (item == PS_CHART_NO_ITEM)
    return FALSE;

  ps_chart_area_viewport_changed (self, ps_chart_reveal (self->chart, item));

  /* Selecting is harmless, so it follows the keys. Pinning or loading a point waits for Enter. */
  PsChartTargetKind kind = ps_chart_get_target (self->chart, item).kind;
  g_autofree char *text = ps_chart_describe_item (self->chart, item);

  if (kind == PS_CHART_TARGET_TILE || kind == PS_CHART_TARGET_ELEMENT
      || kind == PS_CHART_TARGET_WORKER)
    g_signal_emit_by_name (self, "activated", item);

  self->cursor = item;
  set_hover (self, item);
  gtk_label_set_text (GTK_LABEL (self->readout), text);
  gtk_widget_set_visible (self->readout, TRUE);
  gtk_widget_queue_allocate (widget);
  gtk_accessible_update_property (GTK_ACCESSIBLE (self), GTK_ACCESSIBLE_PROPERTY_DESCRIPTION, text,
                                  -1);

  return TRUE;
}

static gboolean
activate_cursor_cb (GtkWidget *widget, GVariant *args, gpointer user_data)
{
  PsChartArea *self = PS_CHART_AREA (widget);

  if (self->cursor == PS_CHART_NO_ITEM || !ps_chart_area_ensure_allocated (self))
    return FALSE;

  g_signal_emit_by_name (self, "activated", self->cursor);

  return TRUE;
}

static void
describe_chart (PsChartArea *self)
{
  if (self->chart != NULL)
    gtk_accessible_update_property (
        GTK_ACCESSIBLE (self), GTK_ACCESSIBLE_PROPERTY_LABEL, ps_chart_get_title (self->chart),
        GTK_ACCESSIBLE_PROPERTY_DESCRIPTION, ps_chart_get_description (self->chart), -1);
}

void
ps_chart_area_let_go (PsChartArea *self)
{
  hide_readout (self);
  describe_chart (self);
}

static void
pointer_leave_cb (PsChartArea *self)
{
  if (!gtk_widget_get_visible (self->readout))
    set_hover (self, PS_CHART_NO_ITEM);
}

void
ps_chart_area_class_add_input (GtkWidgetClass *widget_class)
{
  static const guint move_keys[] = {
    [PS_CHART_LEFT] = GDK_KEY_Left, [PS_CHART_RIGHT] = GDK_KEY_Right, [PS_CHART_UP] = GDK_KEY_Up,
    [PS_CHART_DOWN] = GDK_KEY_Down, [PS_CHART_FIRST] = GDK_KEY_Home,  [PS_CHART_LAST] = GDK_KEY_End,
  };
  static const guint activate_keys[] = { GDK_KEY_Return, GDK_KEY_KP_Enter, GDK_KEY_space };

  widget_class->query_tooltip = ps_chart_area_query_tooltip;
  for (guint i = 0; i < G_N_ELEMENTS (move_keys); i++)
    gtk_widget_class_add_binding (widget_class, move_keys[i], 0, move_cursor_cb, "i", (int) i);
  for (guint i = 0; i < G_N_ELEMENTS (activate_keys); i++)
    gtk_widget_class_add_binding (widget_class, activate_keys[i], 0, activate_cursor_cb, NULL);
}

static GtkEventController *
add_controller (PsChartArea *self, gpointer controller)
{
  gtk_widget_add_controller (GTK_WIDGET (self), controller);

  return controller;
}

void
ps_chart_area_add_input (PsChartArea *self)
{
  gtk_widget_set_focusable (GTK_WIDGET (self), TRUE);
  gtk_widget_set_has_tooltip (GTK_WIDGET (self), TRUE);

  g_object_connect (add_controller (self, gtk_event_controller_motion_new ()),
                    "swapped-signal::motion", ps_chart_area_point_at, self, "swapped-signal::leave",
                    pointer_leave_cb, self, NULL);
  g_object_connect (add_controller (self, gtk_gesture_drag_new ()), "swapped-signal::drag-begin",
                    drag_begin_cb, self, "swapped-signal::drag-update", drag_update_cb, self,
                    "swapped-signal::drag-end", drag_end_cb, self, NULL);
  g_object_connect (add_controller (self, gtk_gesture_zoom_new ()), "swapped-signal::begin",
                    pinch_begin_cb, self, "swapped-signal::scale-changed", pinch_cb, self, NULL);
  g_signal_connect_swapped (
      add_controller (self, gtk_event_controller_scroll_new (GTK_EVENT_CONTROLLER_SCROLL_VERTICAL)),
      "scroll", G_CALLBACK (scroll_cb), self);
  g_signal_connect_swapped (add_controller (self, gtk_event_controller_focus_new ()), "leave",
                            G_CALLBACK (ps_chart_area_let_go), self);
}
