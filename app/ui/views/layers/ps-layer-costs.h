/* What each layer of a model or log costs, as loaded. Only the figures are kept, not the plans. */

#pragma once

#include "app/ui/session/ps-job.h"
#include "engine/formats/layers/ps-layers.h"
#include "engine/plan/ps-plan.h"

typedef struct
{
  PsMethod method;
  guint64 planner_cycles;
  guint64 simulated_cycles;
} PsPassCost;

typedef struct
{
  gboolean planned;
  char *failure; /* why a supported layer has no plan, or NULL */
  PsPassCost passes[PS_N_PASSES];
} PsLayerCost;

/* The work of a job whose input is a PsLayers. Returns a GArray with a PsLayerCost for each. */
gpointer ps_layer_costs_compute (PsJob *job, gpointer input, GCancellable *cancellable,
                                 GError **error);
