/* Figures in a row. Where they do not all fit, it leaves whole figures out rather than shorten
 * every label. */

#pragma once

#include <gtk/gtk.h>

#define PS_TYPE_FIGURE_STRIP (ps_figure_strip_get_type ())
G_DECLARE_FINAL_TYPE (PsFigureStrip, ps_figure_strip, PS, FIGURE_STRIP, GtkWidget)

/* Figures of a lower `rank` give way first. */
void ps_figure_strip_append (PsFigureStrip *self, GtkWidget *figure, guint rank);
