/* A stage's tensors and parameters as gathering and flattening leave them. Both rules take the
 * stages that are fused, in the order in which they run, and apply to all of them or to none. */

#pragma once

#include "engine/layout/ps-layout.h"
#include "engine/schedule/ps-pass.h"

typedef struct
{
  PsConvParams params;
  PsView in;
  PsView out;
  guint n_flatten_dims;
  PsFlattenDim flatten_dims[PS_MAX_DIMS + 1];
  PsDecisions decisions;
} PsStageView;

void ps_stage_view_init (PsStageView *view, const PsConvParams *params);
/* Brings the parameters up to date with `in`. */
void ps_stage_view_update (PsStageView *view);

/* Moves work into the channels, or out of them down to `width`. Gathered rows cannot be split, so
 * they stay where they are if a pin cuts them into more than one part. */
void ps_gather (PsStageView *views, guint n_views, guint64 width, guint64 n_row_parts);
/* Fills a grain of channels from dimensions that no kernel acts in. The first stage reads `layout`.
 */
void ps_flatten (PsStageView *views, guint n_views, const PsLayout *layout, guint64 grain);
