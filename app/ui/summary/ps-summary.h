/* The strip of figures by which the shown pass is judged, each with its kind. */

#pragma once

#include "app/ui/session/ps-session.h"

#include <adwaita.h>

#define PS_TYPE_SUMMARY (ps_summary_get_type ())
G_DECLARE_FINAL_TYPE (PsSummary, ps_summary, PS, SUMMARY, AdwBin)

GtkWidget *ps_summary_new (PsSession *session);
