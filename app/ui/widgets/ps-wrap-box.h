/* A row that wraps. Children get their natural width, and go on to a new line where it is not to
 * be had; those that expand share what is left.
 *
 * With the property "column-width" it lays out panels, side by side or stacked: one that expands
 * asks for that width, and any other for its least. */

#pragma once

#include <gtk/gtk.h>

#define PS_TYPE_WRAP_BOX (ps_wrap_box_get_type ())
G_DECLARE_FINAL_TYPE (PsWrapBox, ps_wrap_box, PS, WRAP_BOX, GtkWidget)

void ps_wrap_box_append (PsWrapBox *self, GtkWidget *child);
