/* The plan's diagnostics: one line with the most severe, which unfolds to all of them. It is
 * hidden while there are none. */

#pragma once

#include "app/ui/session/ps-session.h"

#include <adwaita.h>

#define PS_TYPE_DIAGNOSTICS_BAR (ps_diagnostics_bar_get_type ())
G_DECLARE_FINAL_TYPE (PsDiagnosticsBar, ps_diagnostics_bar, PS, DIAGNOSTICS_BAR, GtkBox)

GtkWidget *ps_diagnostics_bar_new (PsSession *session);
