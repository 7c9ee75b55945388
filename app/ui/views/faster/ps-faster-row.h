/* One of the optimiser's candidates: what it is and needs, with Apply and Copy. */

#pragma once

#include "app/ui/session/ps-session.h"

#include <adwaita.h>

#define PS_TYPE_FASTER_ROW (ps_faster_row_get_type ())
G_DECLARE_FINAL_TYPE (PsFasterRow, ps_faster_row, PS, FASTER_ROW, AdwExpanderRow)

/* Of a candidate of the session's present optimisation. */
GtkWidget *ps_faster_row_new (PsSession *session, guint index);
