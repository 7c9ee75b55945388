/* The application: its settings, shortcuts and the commands that belong to no window. Each run of
 * the program is a process of its own. */

#pragma once

#include <adwaita.h>

#define PS_TYPE_APPLICATION (ps_application_get_type ())
G_DECLARE_FINAL_TYPE (PsApplication, ps_application, PS, APPLICATION, AdwApplication)

/* Fails if the settings schema is neither beside the program nor installed on the system. */
PsApplication *ps_application_new (GError **error);
GSettings *ps_application_get_settings (PsApplication *self);
