/* The line at the foot of the window: what the last edit changed or why it has no plan, and the
 * progress of opening or exporting. */

#pragma once

#include "app/ui/session/ps-session.h"

#include <adwaita.h>

#define PS_TYPE_STATUS_BAR (ps_status_bar_get_type ())
G_DECLARE_FINAL_TYPE (PsStatusBar, ps_status_bar, PS, STATUS_BAR, GtkBox)

GtkWidget *ps_status_bar_new (PsSession *session);

/* Its Cancel button activates `win.cancel`. A negative fraction is unknown. */
void ps_status_bar_show_task (PsStatusBar *self, const char *label, double fraction);
void ps_status_bar_hide_task (PsStatusBar *self);

/* Shows that planning is taking a while. */
void ps_status_bar_set_waiting (PsStatusBar *self, gboolean waiting);
