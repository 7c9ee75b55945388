/* One axis of a sweep: a parameter, and its values as text. Each parameter comes with values that
 * are worth seeing.
 *
 * Property: "optional", whether it offers, and starts with, no parameter. Signal: "changed". */

#pragma once

#include "sim/analysis/ps-sweep.h"

#include <gtk/gtk.h>

#define PS_TYPE_SWEEP_AXIS_ROW (ps_sweep_axis_row_get_type ())
G_DECLARE_FINAL_TYPE (PsSweepAxisRow, ps_sweep_axis_row, PS, SWEEP_AXIS_ROW, GtkBox)

/* Appends the axis, unless no parameter is chosen. Fails, and marks the values, if they cannot be
 * read. */
gboolean ps_sweep_axis_row_read (PsSweepAxisRow *self, GPtrArray *axes, GError **error);

const char *ps_sweep_axis_row_get_label (PsSweepAxisRow *self);
