/* The figure by which the shown pass is judged, with its time and main cause, and the verdict on
 * its values. The other figures are in a popover. */

#pragma once

#include "app/ui/widgets/ps-view.h"

GtkWidget *ps_summary_new (PsSession *session);
