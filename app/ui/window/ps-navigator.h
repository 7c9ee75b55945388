/* Chooses what is shown: a question, one of the views that answer it, and the pass and step. */

#pragma once

#include "app/ui/views/ps-views.h"

#define PS_TYPE_NAVIGATOR (ps_navigator_get_type ())
G_DECLARE_FINAL_TYPE (PsNavigator, ps_navigator, PS, NAVIGATOR, GtkBox)

/* `views` has a page for each of ps_views_list(), named by its id. */
GtkWidget *ps_navigator_new (PsSession *session, GtkStack *views);

/* Goes to the view of that group that was shown last or, if that is showing, to the next. */
void ps_navigator_ask (PsNavigator *self, PsViewGroup group);
