#include "app/ui/widgets/ps-ui.h"

void
ps_ui_follow (gpointer follower, gpointer source, const char *signal, GCallback handler)
{
  g_signal_connect_object (source, signal, handler, follower, G_CONNECT_SWAPPED);
}

void
ps_ui_set_class (gpointer widget, const char *css_class, gboolean present)
{
  if (present)
    gtk_widget_add_css_class (widget, css_class);
  else
    gtk_widget_remove_css_class (widget, css_class);
}

void
ps_ui_set_accessible_name (gpointer widget, const char *name)
{
  gtk_accessible_update_property (widget, GTK_ACCESSIBLE_PROPERTY_LABEL, name, -1);
}

GtkWidget *
ps_ui_paragraph_new (const char *text, const char *css_class)
{
  GtkWidget *label = g_object_new (GTK_TYPE_LABEL, "label", text, "xalign", 0.0, "wrap", TRUE,
                                   "wrap-mode", PANGO_WRAP_WORD_CHAR, "max-width-chars", 1, NULL);

  if (css_class != NULL)
    gtk_widget_add_css_class (label, css_class);
  return label;
}

void
ps_ui_clear_box (GtkBox *box)
{
  for (GtkWidget *child; (child = gtk_widget_get_first_child (GTK_WIDGET (box))) != NULL;)
    gtk_box_remove (box, child);
}

void
ps_ui_move (GtkWidget *widget, GtkBox *box, GtkWidget *sibling)
{
  g_object_ref (widget);
  gtk_box_remove (GTK_BOX (gtk_widget_get_parent (widget)), widget);
  gtk_box_insert_child_after (box, widget, sibling);
  g_object_unref (widget);
}

GtkWidget *
ps_ui_walk (GtkWidget *root, GtkWidget *widget)
{
  GtkWidget *next = gtk_widget_get_first_child (widget);

  for (; next == NULL && widget != root; widget = gtk_widget_get_parent (widget))
    next = gtk_widget_get_next_sibling (widget);
  return next;
}

GtkWidget *
ps_ui_find (GtkWidget *root, const char *name)
{
  GtkWidget *first = NULL;

  for (GtkWidget *widget = root; widget != NULL; widget = ps_ui_walk (root, widget))
    {
      if (!g_str_equal (gtk_widget_get_name (widget), name))
        continue;
      if (gtk_widget_get_mapped (widget))
        return widget;
      if (first == NULL)
        first = widget;
    }
  return first;
}

static gboolean
scroll_to (GtkWidget *widget, GdkFrameClock *clock, gpointer first_frame)
{
  /* The frame in which the widget appeared has to be laid out first. */
  if (gdk_frame_clock_get_frame_counter (clock) <= *(gint64 *) first_frame + 1)
    return G_SOURCE_CONTINUE;

  GtkWidget *viewport = gtk_widget_get_ancestor (widget, GTK_TYPE_VIEWPORT);
  graphene_rect_t bounds;

  if (viewport != NULL && gtk_widget_compute_bounds (widget, viewport, &bounds))
    {
      GtkAdjustment *x = gtk_scrollable_get_hadjustment (GTK_SCROLLABLE (viewport));
      GtkAdjustment *y = gtk_scrollable_get_vadjustment (GTK_SCROLLABLE (viewport));

      graphene_rect_offset (&bounds, (float) gtk_adjustment_get_value (x),
                            (float) gtk_adjustment_get_value (y));
      gtk_adjustment_clamp_page (x, bounds.origin.x, bounds.origin.x + bounds.size.width);
      gtk_adjustment_clamp_page (y, bounds.origin.y, bounds.origin.y + bounds.size.height);
    }
  return G_SOURCE_REMOVE;
}

void
ps_ui_reveal (GtkWidget *widget)
{
  gtk_widget_activate_action (widget, "section.expand", NULL);

  GdkFrameClock *clock = gtk_widget_get_frame_clock (widget);

  if (clock != NULL)
    {
      gint64 frame = gdk_frame_clock_get_frame_counter (clock);

      gtk_widget_add_tick_callback (widget, scroll_to, g_memdup2 (&frame, sizeof frame), g_free);
    }
}
