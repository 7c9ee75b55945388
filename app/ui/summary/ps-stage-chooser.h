/* Chooses between the stages of the shown pass. It is hidden unless there are two. */

#pragma once

#include "app/ui/session/ps-session.h"

#include <adwaita.h>

#define PS_TYPE_STAGE_CHOOSER (ps_stage_chooser_get_type ())
G_DECLARE_FINAL_TYPE (PsStageChooser, ps_stage_chooser, PS, STAGE_CHOOSER, AdwBin)

GtkWidget *ps_stage_chooser_new (PsSession *session);
