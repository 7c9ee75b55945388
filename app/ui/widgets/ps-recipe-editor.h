/* The session's recipe as text, with an error marked at its line. The text and its history are the
 * session's, so any number of these stay in step. */

#pragma once

#include "app/ui/session/ps-session.h"

#include <gtk/gtk.h>

#define PS_TYPE_RECIPE_EDITOR (ps_recipe_editor_get_type ())
G_DECLARE_FINAL_TYPE (PsRecipeEditor, ps_recipe_editor, PS, RECIPE_EDITOR, GtkBox)

GtkWidget *ps_recipe_editor_new (PsSession *session);
