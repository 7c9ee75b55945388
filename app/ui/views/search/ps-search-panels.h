/* The parts of the Search view. Each is shown only while the session has a stage. */

#pragma once

#include "app/ui/widgets/ps-view.h"

/* How many of the cheapest partitions are listed, and simulated. */
#define PS_N_TOP_CANDIDATES 10

/* These two emit "picked" (const PsChartTarget *) for a partition. */
#define PS_TYPE_LANDSCAPE_PANEL (ps_landscape_panel_get_type ())
G_DECLARE_FINAL_TYPE (PsLandscapePanel, ps_landscape_panel, PS, LANDSCAPE_PANEL, PsView)

#define PS_TYPE_TRIALS_PANEL (ps_trials_panel_get_type ())
G_DECLARE_FINAL_TYPE (PsTrialsPanel, ps_trials_panel, PS, TRIALS_PANEL, PsView)

#define PS_TYPE_PARTITION_PANEL (ps_partition_panel_get_type ())
G_DECLARE_FINAL_TYPE (PsPartitionPanel, ps_partition_panel, PS, PARTITION_PANEL, PsView)

void ps_partition_panel_set_partition (PsPartitionPanel *self, const PsPartition *partition);

/* A stage, with the plan that keeps it alive: what a job that searches again takes. */
typedef struct
{
  PsPlan *plan;
  const PsStage *stage;
  PsSplit x; /* these two are for a landscape */
  PsSplit y;
} PsStageQuery;

PsStageQuery *ps_stage_query_new (PsSession *session);
void ps_stage_query_free (gpointer query);
