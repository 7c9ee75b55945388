/* Flow: the program played on the tiles. */

#pragma once

#include "app/ui/widgets/ps-view.h"

/* Shows the view, paused at a scene as ps_flow_find_scene() names it. A scene with numbers appears
 * once the session has its run. */
void ps_flow_view_open_at (PsSession *session, const char *scene);
