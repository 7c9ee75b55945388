/* Two charts side by side. If they have captions, each is under its own title. */

#pragma once

#include "app/charts/toolkit/ps-chart.h"

/* Takes both. A selection is one of the second's plan, and marks the first if that shares it. */
PsChart *ps_pair_chart_new (PsChart *first, PsChart *second, const char *title);
