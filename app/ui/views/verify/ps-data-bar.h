/* Chooses what the simulator computes on: generated values, or the user's .npy files. */

#pragma once

#include "app/ui/widgets/ps-view.h"

#define PS_TYPE_DATA_BAR (ps_data_bar_get_type ())
G_DECLARE_FINAL_TYPE (PsDataBar, ps_data_bar, PS, DATA_BAR, PsView)

/* Reads PS_TENSOR_INPUT or PS_TENSOR_GRAD_OUTPUT off the main thread. A file that does not fit the
 * plan changes nothing, and the bar says why. */
void ps_data_bar_load (PsDataBar *self, PsTensorId tensor, GFile *file);
