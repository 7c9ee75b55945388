/* The searchable list of presets. A row activates `win.preset`. */

#pragma once

#include <adwaita.h>

#define PS_TYPE_PRESETS_POPOVER (ps_presets_popover_get_type ())
G_DECLARE_FINAL_TYPE (PsPresetsPopover, ps_presets_popover, PS, PRESETS_POPOVER, GtkPopover)
