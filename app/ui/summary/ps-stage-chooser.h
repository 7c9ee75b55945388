/* Chooses among the pools and stages of the shown pass. It is hidden unless there are several. */

#pragma once

#include "app/ui/widgets/ps-view.h"

GtkWidget *ps_stage_chooser_new (PsSession *session);
