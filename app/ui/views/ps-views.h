/* The views of a plan. Each reads a session and nothing else, and does no work while it is not on
 * screen, so a window may create them all at once. */

#pragma once

#include "app/ui/session/ps-session.h"

#include <adwaita.h>

/* The user's question that a view answers. */
typedef enum
{
  PS_VIEW_GROUP_HAPPENS, /* what happens */
  PS_VIEW_GROUP_COSTS,   /* what it costs */
  PS_VIEW_GROUP_RIGHT,   /* is it right */
  PS_VIEW_GROUP_WHAT_IF,
  PS_VIEW_GROUP_MODEL, /* which layers matter; only while a model or log is open */
  PS_N_VIEW_GROUPS,
} PsViewGroup;

typedef struct
{
  const char *id; /* stable, since lessons name it; the view's widget is named "<id>-view" */
  PsViewGroup group;
  const char *title; /* marked for translation */
  GtkWidget *(*create) (PsSession *session);
} PsViewInfo;

/* In the order in which a window shows them. */
const PsViewInfo *ps_views_list (guint *n_views);

/* The side panel about the selected tile. It scrolls by itself, and wants 280 pixels or more. */
GtkWidget *ps_inspector_new (PsSession *session);
