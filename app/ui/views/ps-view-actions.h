/* What more than one view does to a session, or asks of it. */

#pragma once

#include "app/ui/session/ps-job.h"
#include "app/ui/session/ps-session.h"

#include <gtk/gtk.h>

/* These two select a tile of the pass that is shown, and open the inspector. */
void ps_inspect_slowest_tile (PsSession *session);
void ps_inspect_fullest_tile (PsSession *session);

/* Opens the inspector at a page: "tile", "worklists" or "stepper". */
void ps_inspect_at_page (PsSession *session, const char *page);
/* The page asked for since the last call, or NULL. */
const char *ps_inspect_take_page (PsSession *session);

gboolean ps_problem_has_pin (const PsProblem *problem);
/* Plans the problem without its pins, makes that the baseline, and shows the comparison. */
void ps_compare_with_planner (PsSession *session, PsJob **slot);

/* Fills a menu with the metrics, and reads it, making the metric's definition its tooltip. */
void ps_metric_choice_fill (GtkDropDown *choice);
PsMetric ps_metric_choice_read (GtkDropDown *choice);
