/* Chooses the cut through a tensor: a spin button for each dimension that is not shown, and a
 * menu of the two that are. Signal: "changed", when the user changes the cut. */

#pragma once

#include "app/charts/ps-slice.h"

#include <gtk/gtk.h>

#define PS_TYPE_SLICE_BAR (ps_slice_bar_get_type ())
G_DECLARE_FINAL_TYPE (PsSliceBar, ps_slice_bar, PS, SLICE_BAR, GtkBox)

/* Cuts through `tensor` from now on, near the earlier cut if the plan is of the same kind. */
void ps_slice_bar_set_tensor (PsSliceBar *self, const PsPlan *plan, PsTensorId tensor);
/* Moves the cut to the selection, and returns whether it had to. */
gboolean ps_slice_bar_follow (PsSliceBar *self, const PsPlan *plan, const PsSelection *selection);

const PsSlice *ps_slice_bar_get_slice (PsSliceBar *self);
