/* A chart is shown as three layers, each kept until what it depends on changes: the base picture
 * as an image, the selection's marks, and the mark under the pointer. The marks are cropped to
 * their ink, so that moving the pointer repaints a few pixels and never calls the chart's drawing
 * code for the rest. */

#include "config.h"

#include "app/ui/widgets/ps-chart-area-private.h"

#include <adwaita.h>
#include <math.h>

#define MIN_WIDTH 160
#define MAX_WIDTH 8192 /* a wider chart is no taller or shorter */
#define NATURAL_WIDTH_EM 21
#define FONT_SCALE 0.88 /* of the widget's text, as libadwaita's captions roughly are */
#define READOUT_MARGIN 4

G_DEFINE_FINAL_TYPE (PsChartArea, ps_chart_area, GTK_TYPE_WIDGET)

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
  g_clear_pointer (&self->base, gsk_render_node_unref);
  drop_marks (self);
}

void
ps_chart_area_restore (PsChartArea *self)
{
  self->is_allocated = FALSE;
  drop_picture (self);
}

gboolean
ps_chart_area_ensure_allocated (PsChartArea *self)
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

void
ps_chart_area_viewport_changed (PsChartArea *self, gboolean changed)
{
  if (!changed)
    return;

  drop_picture (self);
  g_signal_emit_by_name (self, "zoomed");
}

/* Drawing */

/* Not a texture: GTK 4.8's cairo renderer converts each pixel of one through floats, each frame. */
static GskRenderNode *
render_base (PsChartArea *self)
{
  int scale = gtk_widget_get_scale_factor (GTK_WIDGET (self));
  int width = gtk_widget_get_width (GTK_WIDGET (self));
  int height = gtk_widget_get_height (GTK_WIDGET (self));
  cairo_surface_t *surface =
      cairo_image_surface_create (CAIRO_FORMAT_ARGB32, width * scale, height * scale);

  cairo_surface_set_device_scale (surface, scale, scale);

  cairo_t *cr = cairo_create (surface);
  ps_chart_draw (self->chart, cr);
  cairo_destroy (cr);

  GskRenderNode *node = gsk_cairo_node_new (&GRAPHENE_RECT_INIT (0, 0, width, height));

  cr = gsk_cairo_node_get_draw_context (node);
  cairo_set_source_surface (cr, surface, 0, 0);
  cairo_paint (cr);
  cairo_destroy (cr);
  cairo_surface_destroy (surface);
  self->base_scale = scale;
  return node;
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

  if (!ps_chart_area_ensure_allocated (self))
    return;

  if (self->base == NULL)
    self->base = render_base (self);
  if (!self->has_marks && self->has_selection)
    self->marks = render_overlay (self, &self->selection, PS_CHART_NO_ITEM);
  self->has_marks = TRUE;

  gtk_snapshot_append_node (snapshot, self->base);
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

static PsChartHeights
measure_heights (PsChartArea *self, int width)
{
  PsChartTheme theme = ps_chart_area_get_theme (self);
  double minimum = 0;
  double natural = 0;

  /* GtkBox insists that the least height, asked for without a width, is met at some width. */
  if (self->chart != NULL && width < 0)
    ps_chart_measure (self->chart, &theme, MAX_WIDTH, &minimum, NULL);
  else if (self->chart != NULL)
    ps_chart_measure (self->chart, &theme, MIN (width, MAX_WIDTH), &minimum, &natural);

  return (PsChartHeights){ width, (int) ceil (minimum), (int) ceil (MAX (minimum, natural)) };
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

  PsChartHeights heights =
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
  PsChartHeights old = self->heights;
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

  if (ps_chart_area_ensure_allocated (self)
      && ps_chart_get_item_rect (self->chart, self->cursor, &item)
      && item.y + item.height / 2 < height / 2.0)
    box.y = height - box.height - READOUT_MARGIN;

  gtk_widget_size_allocate (self->readout, &box, -1);
}

static void
ps_chart_area_size_allocate (GtkWidget *widget, int width, int height, int baseline)
{
  PsChartArea *self = PS_CHART_AREA (widget);
  graphene_rect_t drawn = { 0 };

  if (self->base != NULL)
    gsk_render_node_get_bounds (self->base, &drawn);
  if (!graphene_rect_equal (&drawn, &GRAPHENE_RECT_INIT (0, 0, width, height))
      || self->base_scale != gtk_widget_get_scale_factor (widget))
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

/* The object */

/* A plan often arrives between two frames. Drawing then leaves the next frame only a copy to make.
 */
static void
draw_ahead (gpointer user_data)
{
  PsChartArea *self = user_data;

  self->draw_source = 0;
  if (self->base == NULL && gtk_widget_get_mapped (user_data)
      && ps_chart_area_ensure_allocated (self))
    self->base = render_base (self);
}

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

  ps_chart_area_let_go (self);
  restyle (self);
  if (self->draw_source == 0)
    self->draw_source = g_idle_add_once (draw_ahead, self);
  g_signal_emit_by_name (self, "zoomed");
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
  if (ps_chart_area_is_zoomed (self) && ps_chart_area_ensure_allocated (self))
    {
      PsChartItem item = ps_chart_find_selected (self->chart, selection);

      if (item != PS_CHART_NO_ITEM)
        ps_chart_area_viewport_changed (self, ps_chart_reveal (self->chart, item));
    }
}

void
ps_chart_area_zoom (PsChartArea *self, double factor)
{
  if (!ps_chart_area_ensure_allocated (self))
    return;

  PsChartItem item = self->cursor;
  PsRect around;

  if (item == PS_CHART_NO_ITEM && self->has_selection)
    item = ps_chart_find_selected (self->chart, &self->selection);
  if (item == PS_CHART_NO_ITEM || !ps_chart_get_item_rect (self->chart, item, &around))
    around = (PsRect){ 0, 0, gtk_widget_get_width (GTK_WIDGET (self)),
                       gtk_widget_get_height (GTK_WIDGET (self)) };

  ps_chart_area_viewport_changed (self,
                                  ps_chart_zoom (self->chart, factor, around.x + around.width / 2,
                                                 around.y + around.height / 2));
}

void
ps_chart_area_reset_zoom (PsChartArea *self)
{
  if (self->chart != NULL)
    ps_chart_area_viewport_changed (self,
                                    ps_chart_set_viewport (self->chart, PS_CHART_WHOLE_VIEWPORT));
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

  g_clear_handle_id (&self->draw_source, g_source_remove);
  g_clear_pointer (&self->readout, gtk_widget_unparent);
  g_clear_pointer (&self->chart, ps_chart_unref);
  g_clear_pointer (&self->marks, gsk_render_node_unref);
  g_clear_pointer (&self->base, gsk_render_node_unref);

  G_OBJECT_CLASS (ps_chart_area_parent_class)->dispose (object);
}

static void
ps_chart_area_class_init (PsChartAreaClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = ps_chart_area_dispose;
  widget_class->snapshot = ps_chart_area_snapshot;
  widget_class->get_request_mode = ps_chart_area_get_request_mode;
  widget_class->measure = ps_chart_area_measure;
  widget_class->size_allocate = ps_chart_area_size_allocate;
  widget_class->css_changed = ps_chart_area_css_changed;
  ps_chart_area_class_add_input (widget_class);

  g_signal_new ("activated", PS_TYPE_CHART_AREA, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                G_TYPE_NONE, 1, G_TYPE_UINT64);
  g_signal_new ("zoomed", PS_TYPE_CHART_AREA, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE,
                0);

  gtk_widget_class_set_css_name (widget_class, "chartarea");
  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_IMG);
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
  ps_chart_area_add_input (self);

  g_signal_connect_object (style, "notify::dark", G_CALLBACK (restyle), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (style, "notify::high-contrast", G_CALLBACK (restyle), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect (self, "notify::scale-factor", G_CALLBACK (restyle), NULL);
}
