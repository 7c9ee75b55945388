/* A form that sets keys for all layers of a file, as flags on the command line do. It shows the
 * flags that the file was opened with, and opens it again with the new ones. */

#pragma once

#include "app/ui/session/ps-session.h"

#include <gtk/gtk.h>

#define PS_TYPE_LAYERS_SETTINGS (ps_layers_settings_get_type ())
G_DECLARE_FINAL_TYPE (PsLayersSettings, ps_layers_settings, PS, LAYERS_SETTINGS, GtkPopover)

GtkWidget *ps_layers_settings_new (PsSession *session);
