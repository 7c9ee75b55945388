/* A sweep as CSV: a row for each point and pass, the same in any locale. */

#pragma once

#include "sim/analysis/ps-sweep.h"

/* With a `layer`, which may be NULL, each row starts with a column that holds it. */
void ps_sweep_csv_append_header (GString *csv, const PsSweep *sweep, gboolean has_layer);
void ps_sweep_csv_append_point (GString *csv, const PsSweep *sweep, guint index, const char *layer);
