/* Every pooling layer of the opened model or log, with its share of the cycles. Selecting one edits
 * it, unless that would lose an unsaved edit. */

#pragma once

#include "app/ui/session/ps-session.h"

#include <adwaita.h>

#define PS_TYPE_LAYERS_VIEW (ps_layers_view_get_type ())
G_DECLARE_FINAL_TYPE (PsLayersView, ps_layers_view, PS, LAYERS_VIEW, AdwBin)
