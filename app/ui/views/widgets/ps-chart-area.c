/* A chart is shown as three layers, each kept until what it depends on changes: the base picture
 * as a texture, the selection's marks, and the mark under the pointer. The marks are cropped to
 * their ink, so that moving the pointer repaints a few pixels and never calls the chart's drawing
 * code for the rest. */

#include "config.h"

#include "app/ui/views/widgets/ps-chart-area.h"

#include <adwaita.h>
#include <math.h>

#define MIN_WIDTH 160
#define NATURAL_WIDTH_EM 21
#define FONT_SCALE 0.88 /* of the widget's text, as libadwaita's captions roughly are */
#define ZOOM_PER_SCROLL 1.25
#define DRAG_THRESHOLD 4
#define READOUT_MARGIN 4

typedef struct
{
  int width; /* negative for none */
  int minimum;
  int natural;
} Heights;

struct _PsChartArea
{
  GtkWidget parent_instance;

  PsChart *chart;
  PsSelection selection;
  gboolean has_selection;
  PsChartItem hover;
  PsChartItem cursor; /* the keyboard's */

  GdkTexture *base;
  GskRenderNode *marks;
  gboolean has_marks; /* `marks` is current; it is NULL where there is nothing to mark */
  gboolean is_allocated;
  Heights heights; /* as last told to GTK */

  GtkWidget *readout; /* the keyboard's tooltip */
  graphene_point_t pointer;
  graphene_point_t dragged;
  gboolean is_panning;
  double pinch_scale;
};

G_DEFINE_FINAL_TYPE (PsChartArea, ps_chart_area, GTK_TYPE_WIDGET)

enum
{
  ACTIVATED,
  ZOOMED,
  N_SIGNALS,
};
static guint signals[N_SIGNALS];

PsChartTheme
ps_chart_area_get_theme (PsChartArea *self)
{
  AdwStyleManager *style = adw_style_manager_get_default ();
  PangoContext *context = gtk_widget_get_pango_context (GTK_WIDGET (self));
  const PangoFontDescription *font = pango_context_get_font_description (context);
  double size = pango_units_to_double (pango_font_description_get_size (font));
  PsChartTheme theme = ps_chart_theme_default ();

  if (!pango_font_description_get_size_is_absolute (font))
    size *= 96.0 / 72.0;

  theme.dark = adw_style_manager_get_dark (style);
  theme.high_contrast = adw_style_manager_get_high_contrast (style);
  theme.font_size = round (size * FONT_SCALE);
  g_strlcpy (theme.font_family, pango_font_description_get_family (font), sizeof theme.font_family);

  return theme;
}

static void
drop_marks (PsChartArea *self)
{
  g_clear_pointer (&self->marks, gsk_render_node_unref);
  self->has_marks = FALSE;
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

static void
drop_picture (PsChartArea *self)
{
  g_clear_object (&self->base);
  drop_marks (self);
}

void
ps_chart_area_restore (PsChartArea *self)
{
  self->is_allocated = FALSE;
  drop_picture (self);
}

/* Whether there is a chart that is laid out for the widget's size, laying it out if need be. */
static gboolean
ensure_allocated (PsChartArea *self)
{
  int width = gtk_widget_get_width (GTK_WIDGET (self));
  int height = gtk_widget_get_height (GTK_WIDGET (self));

  if (self->chart == NULL || width == 0 || height == 0)
    return FALSE;

  if (!self->is_allocated)
    {
      PsChartTheme theme = ps_chart_area_get_theme (self);

      ps_chart_allocate (self->chart, &theme, width, height);
      self->is_allocated = TRUE;
    }

  return TRUE;
}

static void
viewport_changed (PsChartArea *self, gboolean changed)
{
  if (!changed)
    return;

  drop_picture (self);
  g_signal_emit (self, signals[ZOOMED], 0);
}

/* Drawing */

static GdkTexture *
render_base (PsChartArea *self)
{
  int scale = gtk_widget_get_scale_factor (GTK_WIDGET (self));
  int width = gtk_widget_get_width (GTK_WIDGET (self)) * scale;
  int height = gtk_widget_get_height (GTK_WIDGET (self)) * scale;
  cairo_surface_t *surface = cairo_image_surface_create (CAIRO_FORMAT_ARGB32, width, height);

  cairo_surface_set_device_scale (surface, scale, scale);

  cairo_t *cr = cairo_create (surface);
  ps_chart_draw (self->chart, cr);
  cairo_destroy (cr);
  cairo_surface_flush (surface);

  gsize stride = cairo_image_surface_get_stride (surface);
  g_autoptr (GBytes) pixels =
      g_bytes_new_with_free_func (cairo_image_surface_get_data (surface), stride * height,
                                  (GDestroyNotify) cairo_surface_destroy, surface);

  return gdk_memory_texture_new (width, height, GDK_MEMORY_DEFAULT, pixels, stride);
}

/* NULL if there is nothing to mark. */
static GskRenderNode *
render_overlay (PsChartArea *self, const PsSelection *selection, PsChartItem hover)
{
  cairo_rectangle_t ink = { 0, 0, gtk_widget_get_width (GTK_WIDGET (self)),
                            gtk_widget_get_height (GTK_WIDGET (self)) };
  cairo_surface_t *recording = cairo_recording_surface_create (CAIRO_CONTENT_COLOR_ALPHA, &ink);
  cairo_t *cr = cairo_create (recording);
  GskRenderNode *node = NULL;

  ps_chart_draw_overlay (self->chart, cr, selection, hover);
  cairo_destroy (cr);
  cairo_recording_surface_ink_extents (recording, &ink.x, &ink.y, &ink.width, &ink.height);

  if (ink.width > 0 && ink.height > 0)
    {
      node = gsk_cairo_node_new (&GRAPHENE_RECT_INIT (ink.x, ink.y, ink.width, ink.height));
      cr = gsk_cairo_node_get_draw_context (node);
      cairo_set_source_surface (cr, recording, 0, 0);
      cairo_paint (cr);
      cairo_destroy (cr);
    }

  cairo_surface_destroy (recording);

  return node;
}

static void
ps_chart_area_snapshot (GtkWidget *widget, GtkSnapshot *snapshot)
{
  PsChartArea *self = PS_CHART_AREA (widget);

  if (!ensure_allocated (self))
    return;

  if (self->base == NULL)
    self->base = render_base (self);
  if (!self->has_marks && self->has_selection)
    self->marks = render_overlay (self, &self->selection, PS_CHART_NO_ITEM);
  self->has_marks = TRUE;

  gtk_snapshot_append_texture (
      snapshot, self->base,
      &GRAPHENE_RECT_INIT (0, 0, gtk_widget_get_width (widget), gtk_widget_get_height (widget)));
  if (self->marks != NULL)
    gtk_snapshot_append_node (snapshot, self->marks);

  if (self->hover != PS_CHART_NO_ITEM)
    {
      g_autoptr (GskRenderNode) hover = render_overlay (self, NULL, self->hover);

      if (hover != NULL)
        gtk_snapshot_append_node (snapshot, hover);
    }

  gtk_widget_snapshot_child (widget, self->readout, snapshot);
}

/* Layout */

static GtkSizeRequestMode
ps_chart_area_get_request_mode (GtkWidget *widget)
{
  return GTK_SIZE_REQUEST_HEIGHT_FOR_WIDTH;
}

static Heights
measure_heights (PsChartArea *self, int width)
{
  PsChartTheme theme = ps_chart_area_get_theme (self);
  double minimum = 0;
  double natural = 0;

  if (self->chart != NULL && width >= 0)
    ps_chart_measure (self->chart, &theme, width, &minimum, &natural);

  return (Heights){ width, (int) ceil (minimum), (int) ceil (MAX (minimum, natural)) };
}

static void
ps_chart_area_measure (GtkWidget *widget, GtkOrientation orientation, int for_size, int *minimum,
                       int *natural, int *minimum_baseline, int *natural_baseline)
{
  PsChartArea *self = PS_CHART_AREA (widget);

  if (orientation == GTK_ORIENTATION_HORIZONTAL)
    {
      *minimum = MIN_WIDTH;
      *natural = MAX (MIN_WIDTH, NATURAL_WIDTH_EM * ps_chart_area_get_theme (self).font_size);
      return;
    }

  Heights heights =
      for_size == self->heights.width ? self->heights : measure_heights (self, for_size);

  if (for_size >= 0)
    self->heights = heights;
  *minimum = heights.minimum;
  *natural = heights.natural;
}

/* A chart that needs the same room as the one before it spares the window a new layout. */
static void
update_heights (PsChartArea *self)
{
  Heights old = self->heights;
  int width = gtk_widget_get_width (GTK_WIDGET (self));

  self->heights = measure_heights (self, old.width == width ? width : -1);
  if (self->heights.width < 0 || self->heights.minimum != old.minimum
      || self->heights.natural != old.natural)
    gtk_widget_queue_resize (GTK_WIDGET (self));
}

/* In the left corner that is further from the keyboard's item. */
static void
allocate_readout (PsChartArea *self, int width, int height)
{
  GtkAllocation box = { READOUT_MARGIN, READOUT_MARGIN, 0, 0 };
  PsRect item = { 0 };
  int least = 0;

  gtk_widget_measure (self->readout, GTK_ORIENTATION_HORIZONTAL, -1, &least, &box.width, NULL,
                      NULL);
  box.width = MAX (least, MIN (box.width, width - 2 * READOUT_MARGIN));
  gtk_widget_measure (self->readout, GTK_ORIENTATION_VERTICAL, box.width, NULL, &box.height, NULL,
                      NULL);

  if (ensure_allocated (self) && ps_chart_get_item_rect (self->chart, self->cursor, &item)
      && item.y + item.height / 2 < height / 2.0)
    box.y = height - box.height - READOUT_MARGIN;

  gtk_widget_size_allocate (self->readout, &box, -1);
}

static void
ps_chart_area_size_allocate (GtkWidget *widget, int width, int height, int baseline)
{
  PsChartArea *self = PS_CHART_AREA (widget);
  int scale = gtk_widget_get_scale_factor (widget);

  if (self->base == NULL || gdk_texture_get_width (self->base) != width * scale
      || gdk_texture_get_height (self->base) != height * scale)
    ps_chart_area_restore (self);

  if (self->heights.width != width)
    self->heights = measure_heights (self, width);
  if (gtk_widget_get_visible (self->readout))
    allocate_readout (self, width, height);
}

static void
restyle (PsChartArea *self)
{
  ps_chart_area_restore (self);
  update_heights (self);
}

/* A change of font size arrives as a change of style, but so does every change of state. */
static void
ps_chart_area_css_changed (GtkWidget *widget, GtkCssStyleChange *change)
{
  PsChartArea *self = PS_CHART_AREA (widget);
  PsChartTheme before = ps_chart_area_get_theme (self);

  GTK_WIDGET_CLASS (ps_chart_area_parent_class)->css_changed (widget, change);

  PsChartTheme after = ps_chart_area_get_theme (self);
  if (before.font_size != after.font_size || !g_str_equal (before.font_family, after.font_family))
    restyle (self);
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
  if (self->is_panning || !ensure_allocated (self))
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
      || !ensure_allocated (self))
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
  if (!ps_chart_area_is_zoomed (self) || !ensure_allocated (self)
      || (!self->is_panning && hypot (dx, dy) < DRAG_THRESHOLD))
    return;

  if (!self->is_panning)
    {
      self->is_panning = TRUE;
      gtk_gesture_set_state (gesture, GTK_EVENT_SEQUENCE_CLAIMED);
      gtk_widget_set_cursor_from_name (GTK_WIDGET (self), "grabbing");
      hide_readout (self);
    }

  viewport_changed (self, ps_chart_pan (self->chart, dx - self->dragged.x, dy - self->dragged.y));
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
      || !ensure_allocated (self))
    return;

  self->cursor = ps_chart_pick (self->chart, x, y);
  if (self->cursor != PS_CHART_NO_ITEM)
    g_signal_emit (self, signals[ACTIVATED], 0, self->cursor);
}

/* The wheel alone is left to the page that the chart is on. */
static gboolean
scroll_cb (PsChartArea *self, double dx, double dy, GtkEventControllerScroll *scroll)
{
  GdkModifierType state =
      gtk_event_controller_get_current_event_state (GTK_EVENT_CONTROLLER (scroll));

  if ((state & GDK_CONTROL_MASK) == 0 || !ensure_allocated (self)
      || !ps_chart_can_zoom (self->chart))
    return GDK_EVENT_PROPAGATE;

  if (gtk_event_controller_scroll_get_unit (scroll) == GDK_SCROLL_UNIT_SURFACE)
    dy /= 20;

  viewport_changed (self, ps_chart_zoom (self->chart, pow (ZOOM_PER_SCROLL, -dy), self->pointer.x,
                                         self->pointer.y));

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

  if (ensure_allocated (self) && gtk_gesture_get_bounding_box_center (gesture, &x, &y))
    viewport_changed (self, ps_chart_zoom (self->chart, scale / self->pinch_scale, x, y));
  self->pinch_scale = scale;
}

/* The keyboard */

static gboolean
move_cursor_cb (GtkWidget *widget, GVariant *args, gpointer user_data)
{
  PsChartArea *self = PS_CHART_AREA (widget);

  if (!ensure_allocated (self))
    return FALSE;

  if (self->cursor == PS_CHART_NO_ITEM && self->has_selection)
    self->cursor = ps_chart_find_selected (self->chart, &self->selection);

  PsChartItem item = ps_chart_move (self->chart, self->cursor, g_variant_get_int32 (args));
  if (item == PS_CHART_NO_ITEM)
    return FALSE;

  viewport_changed (self, ps_chart_reveal (self->chart, item));

  /* Selecting is harmless, so it follows the keys. Pinning or loading a point waits for Enter. */
  PsChartTargetKind kind = ps_chart_get_target (self->chart, item).kind;
  g_autofree char *text = ps_chart_describe_item (self->chart, item);

  if (kind == PS_CHART_TARGET_TILE || kind == PS_CHART_TARGET_ELEMENT
      || kind == PS_CHART_TARGET_WORKER)
    g_signal_emit (self, signals[ACTIVATED], 0, item);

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

  if (self->cursor == PS_CHART_NO_ITEM || !ensure_allocated (self))
    return FALSE;

  g_signal_emit (self, signals[ACTIVATED], 0, self->cursor);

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

static void
focus_leave_cb (PsChartArea *self)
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

/* The object */

void
ps_chart_area_set_chart (PsChartArea *self, PsChart *chart)
{
  if (chart != NULL && ps_chart_area_is_zoomed (self) && ps_chart_can_zoom (chart))
    ps_chart_set_viewport (chart, ps_chart_get_viewport (self->chart));

  if (chart != NULL)
    ps_chart_ref (chart);
  g_clear_pointer (&self->chart, ps_chart_unref);
  self->chart = chart;
  self->cursor = PS_CHART_NO_ITEM;

  hide_readout (self);
  describe_chart (self);
  restyle (self);
  g_signal_emit (self, signals[ZOOMED], 0);
}

PsChart *
ps_chart_area_get_chart (PsChartArea *self)
{
  return self->chart;
}

void
ps_chart_area_set_selection (PsChartArea *self, const PsSelection *selection)
{
  if (self->has_selection && ps_selection_equal (selection, &self->selection))
    return;

  self->selection = *selection;
  self->has_selection = TRUE;
  drop_marks (self);

  /* What was selected elsewhere comes into view, and the keyboard goes on from there. */
  if (gtk_widget_is_focus (GTK_WIDGET (self)))
    return;

  self->cursor = PS_CHART_NO_ITEM;
  if (ps_chart_area_is_zoomed (self) && ensure_allocated (self))
    {
      PsChartItem item = ps_chart_find_selected (self->chart, selection);

      if (item != PS_CHART_NO_ITEM)
        viewport_changed (self, ps_chart_reveal (self->chart, item));
    }
}

const PsSelection *
ps_chart_area_get_selection (PsChartArea *self)
{
  return self->has_selection ? &self->selection : NULL;
}

void
ps_chart_area_zoom (PsChartArea *self, double factor)
{
  if (!ensure_allocated (self))
    return;

  PsChartItem item = self->cursor;
  PsRect around;

  if (item == PS_CHART_NO_ITEM && self->has_selection)
    item = ps_chart_find_selected (self->chart, &self->selection);
  if (item == PS_CHART_NO_ITEM || !ps_chart_get_item_rect (self->chart, item, &around))
    around = (PsRect){ 0, 0, gtk_widget_get_width (GTK_WIDGET (self)),
                       gtk_widget_get_height (GTK_WIDGET (self)) };

  viewport_changed (self, ps_chart_zoom (self->chart, factor, around.x + around.width / 2,
                                         around.y + around.height / 2));
}

void
ps_chart_area_reset_zoom (PsChartArea *self)
{
  if (self->chart != NULL)
    viewport_changed (self, ps_chart_set_viewport (self->chart, PS_CHART_WHOLE_VIEWPORT));
}

gboolean
ps_chart_area_is_zoomed (PsChartArea *self)
{
  if (self->chart == NULL)
    return FALSE;

  PsRect viewport = ps_chart_get_viewport (self->chart);

  return viewport.width < 1 || viewport.height < 1;
}

static void
ps_chart_area_dispose (GObject *object)
{
  PsChartArea *self = PS_CHART_AREA (object);

  g_clear_pointer (&self->readout, gtk_widget_unparent);
  g_clear_pointer (&self->chart, ps_chart_unref);
  g_clear_pointer (&self->marks, gsk_render_node_unref);
  g_clear_object (&self->base);

  G_OBJECT_CLASS (ps_chart_area_parent_class)->dispose (object);
}

static void
ps_chart_area_class_init (PsChartAreaClass *klass)
{
  static const guint move_keys[] = {
    [PS_CHART_LEFT] = GDK_KEY_Left, [PS_CHART_RIGHT] = GDK_KEY_Right, [PS_CHART_UP] = GDK_KEY_Up,
    [PS_CHART_DOWN] = GDK_KEY_Down, [PS_CHART_FIRST] = GDK_KEY_Home,  [PS_CHART_LAST] = GDK_KEY_End,
  };
  static const guint activate_keys[] = { GDK_KEY_Return, GDK_KEY_KP_Enter, GDK_KEY_space };
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = ps_chart_area_dispose;
  widget_class->snapshot = ps_chart_area_snapshot;
  widget_class->get_request_mode = ps_chart_area_get_request_mode;
  widget_class->measure = ps_chart_area_measure;
  widget_class->size_allocate = ps_chart_area_size_allocate;
  widget_class->css_changed = ps_chart_area_css_changed;
  widget_class->query_tooltip = ps_chart_area_query_tooltip;

  signals[ACTIVATED] = g_signal_new ("activated", PS_TYPE_CHART_AREA, G_SIGNAL_RUN_LAST, 0, NULL,
                                     NULL, NULL, G_TYPE_NONE, 1, G_TYPE_UINT64);
  signals[ZOOMED] = g_signal_new ("zoomed", PS_TYPE_CHART_AREA, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                  NULL, G_TYPE_NONE, 0);

  for (guint i = 0; i < G_N_ELEMENTS (move_keys); i++)
    gtk_widget_class_add_binding (widget_class, move_keys[i], 0, move_cursor_cb, "i", (int) i);
  for (guint i = 0; i < G_N_ELEMENTS (activate_keys); i++)
    gtk_widget_class_add_binding (widget_class, activate_keys[i], 0, activate_cursor_cb, NULL);

  gtk_widget_class_set_css_name (widget_class, "chartarea");
  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_IMG);
}

static GtkEventController *
add_controller (PsChartArea *self, gpointer controller)
{
  gtk_widget_add_controller (GTK_WIDGET (self), controller);

  return controller;
}

static void
ps_chart_area_init (PsChartArea *self)
{
  GtkWidget *widget = GTK_WIDGET (self);
  AdwStyleManager *style = adw_style_manager_get_default ();

  self->heights.width = -1;
  self->hover = PS_CHART_NO_ITEM;
  self->cursor = PS_CHART_NO_ITEM;
  self->readout = g_object_new (GTK_TYPE_LABEL, "visible", FALSE, "wrap", TRUE, "wrap-mode",
                                PANGO_WRAP_WORD_CHAR, "xalign", 0.0, "can-target", FALSE,
                                "css-classes", (const char *[]){ "osd", "caption", NULL }, NULL);
  gtk_widget_set_parent (self->readout, widget);
  gtk_widget_set_focusable (widget, TRUE);
  gtk_widget_set_has_tooltip (widget, TRUE);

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
                            G_CALLBACK (focus_leave_cb), self);

  g_signal_connect_object (style, "notify::dark", G_CALLBACK (restyle), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (style, "notify::high-contrast", G_CALLBACK (restyle), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect (self, "notify::scale-factor", G_CALLBACK (restyle), NULL);
}
