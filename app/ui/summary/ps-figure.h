/* One figure of the summary strip: a button that leads to the view which explains it. */

#pragma once

#include <adwaita.h>

#define PS_TYPE_FIGURE (ps_figure_get_type ())
G_DECLARE_FINAL_TYPE (PsFigure, ps_figure, PS, FIGURE, GtkButton)

typedef struct
{
  const char *title;
  const char *value;
  const char *change; /* from the baseline; may be NULL, as may the last two */
  const char *detail; /* where the figure comes from */
  const char *definition;
  const char *value_class; /* "success", "warning" or "error" */
  const char *change_class;
} PsFigureText;

GtkWidget *ps_figure_new (const char *name, const char *view_id);
void ps_figure_show (PsFigure *self, const PsFigureText *text);
