/* One frame of a flow as a picture, above its line of arithmetic and its scene's caption. Items
 * are tiles in the scenes that show the chip, and otherwise elements. */

#pragma once

#include "app/charts/toolkit/ps-chart.h"
#include "sim/flow/ps-flow.h"

/* `frame` counts through the whole flow. The base picture shows it at its end. */
PsChart *ps_flow_chart_new (const PsFlow *flow, guint frame);

/* The same without the caption, for where other words explain the picture. */
PsChart *ps_flow_chart_new_bare (const PsFlow *flow, guint frame);

/* How far through the frame it is, from 0 to 1. What moves is in the selection's overlay; returns
 * whether that has changed. */
gboolean ps_flow_chart_set_phase (PsChart *chart, double phase);
