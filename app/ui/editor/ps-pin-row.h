/* The partition of one stage in the editor, with a switch that pins it or lets it go. */

#pragma once

#include "app/ui/session/ps-session.h"

#include <adwaita.h>

#define PS_TYPE_PIN_ROW (ps_pin_row_get_type ())
G_DECLARE_FINAL_TYPE (PsPinRow, ps_pin_row, PS, PIN_ROW, GtkBox)

GtkWidget *ps_pin_row_new (PsSession *session, PsRole role);
