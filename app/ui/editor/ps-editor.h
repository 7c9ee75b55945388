/* The side panel in which every field of the problem is edited. */

#pragma once

#include "app/ui/session/ps-session.h"

#include <adwaita.h>

#define PS_TYPE_EDITOR (ps_editor_get_type ())
G_DECLARE_FINAL_TYPE (PsEditor, ps_editor, PS, EDITOR, AdwBin)

GtkWidget *ps_editor_new (PsSession *session);
