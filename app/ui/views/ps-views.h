/* The views of a plan. Each reads a session and nothing else, and does no work while it is not on
 * screen, so a window may create them all at once. */

#pragma once

#include "app/ui/ps-session.h"

#include <adwaita.h>

typedef struct
{
  const char *id;    /* stable; the view's widget is named "<id>-view" */
  const char *title; /* marked for translation */
  GtkWidget *(*create) (PsSession *session);
} PsViewInfo;

/* In the order in which a window shows them. */
const PsViewInfo *ps_views_list (guint *n_views);

/* The side panel about the selected tile. It scrolls by itself, and wants 280 pixels or more. */
GtkWidget *ps_inspector_new (PsSession *session);
