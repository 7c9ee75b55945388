/* Small things that many widgets need. */

#pragma once

#include <gtk/gtk.h>

#define PS_RESOURCE_PATH "/io/github/poolscope/Poolscope"

/* Calls `handler (follower)` on each `signal` of `source`, until the follower is disposed. */
void ps_ui_follow (gpointer follower, gpointer source, const char *signal, GCallback handler);

void ps_ui_set_class (gpointer widget, const char *css_class, gboolean present);
void ps_ui_set_accessible_name (gpointer widget, const char *name);

/* Plain text that wraps to whatever width it is given. `css_class` may be NULL. */
GtkWidget *ps_ui_paragraph_new (const char *text, const char *css_class);
void ps_ui_clear_box (GtkBox *box);
/* From the box that it is in to another, after `sibling` or else first. */
void ps_ui_move (GtkWidget *widget, GtkBox *box, GtkWidget *sibling);

/* The widget after `widget` in a depth-first walk of `root`, or NULL. */
GtkWidget *ps_ui_walk (GtkWidget *root, GtkWidget *widget);
/* By gtk_widget_get_name(), preferring one that is on screen. NULL if there is none. */
GtkWidget *ps_ui_find (GtkWidget *root, const char *name);

/* Opens the editor section that holds the widget, if any, and scrolls to it. */
void ps_ui_reveal (GtkWidget *widget);
