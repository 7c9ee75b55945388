/* What a flow says. All of it is translated plain text, and the caller's to free. */

#pragma once

#include "sim/flow/ps-flow.h"

/* A few words: Exchange; Step 2: Workers and rows. */
char *ps_flow_scene_dup_title (const PsFlow *flow, const PsFlowScene *scene);
/* What happens in the scene and why, in two or three sentences. */
char *ps_flow_scene_describe (const PsFlow *flow, const PsFlowScene *scene);
/* One line on what happens in a frame, which counts through the flow: a transfer, or the
 * arithmetic of one element. */
char *ps_flow_describe_frame (const PsFlow *flow, guint index);
