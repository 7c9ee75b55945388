/* The pages of the inspector. Each is shown only while a tile is selected. */

#pragma once

#include "app/ui/widgets/ps-view.h"
#include "sim/trace/ps-inspect.h"

#define PS_TYPE_TILE_PANEL (ps_tile_panel_get_type ())
G_DECLARE_FINAL_TYPE (PsTilePanel, ps_tile_panel, PS, TILE_PANEL, PsView)

#define PS_TYPE_WORKLIST_PANEL (ps_worklist_panel_get_type ())
G_DECLARE_FINAL_TYPE (PsWorklistPanel, ps_worklist_panel, PS, WORKLIST_PANEL, PsView)

#define PS_TYPE_STEPPER_PANEL (ps_stepper_panel_get_type ())
G_DECLARE_FINAL_TYPE (PsStepperPanel, ps_stepper_panel, PS, STEPPER_PANEL, PsView)

/* NULL unless the selected element is one that the selected step writes. */
PsElementRecord *ps_selected_element_record_new (PsSession *session);

/* Two lines: the entry's place in the worklist, and the elements that it reads and writes. */
char *ps_entry_describe (const PsPlan *plan, const PsVertex *vertex, guint32 entry);
