/* One number for each tile: what heatmaps, tooltips and tables show of a timing. */

#pragma once

#include "sim/timing/ps-scope.h"

typedef enum
{
  PS_METRIC_CYCLES,  /* exchanging, copying and computing; not syncing or waiting */
  PS_METRIC_COMPUTE, /* of the main steps' vertices */
  PS_METRIC_RECEIVED_BYTES,
  PS_METRIC_SENT_BYTES,
  PS_METRIC_MEMORY,  /* bytes, at the fullest in the pass, whatever the stage */
  PS_METRIC_OUTPUTS, /* elements that the main steps' vertices write */
  PS_METRIC_BALANCE, /* the mean worker's cycles over the slowest one's, up to 1 */
} PsMetric;
#define PS_N_METRICS 7

typedef struct
{
  /* It has no work in any main step. It may still hold data and send it. */
  gboolean idle;
  double values[PS_N_METRICS];
} PsTileMetrics;

/* Takes time in the steps of the pass, so a heatmap can ask for every tile. */
PsTileMetrics ps_tile_metrics (const PsTiming *timing, PsScope scope, guint tile);

/* FALSE for a metric that is not in cycles. */
gboolean ps_metric_get_figure_kind (PsMetric metric, const PsPlan *plan, PsScope scope,
                                    PsFigureKind *kind);
