/* The constructor of every chart. A chart keeps a reference to its plan or timing and copies what
 * else it needs, unless a comment says otherwise. */

#pragma once

#include "app/charts/ps-slice.h"
#include "app/charts/toolkit/ps-chart.h"
#include "engine/search/ps-ranking.h"
#include "sim/analysis/ps-sweep.h"
#include "sim/execute/ps-stepper.h"
#include "sim/optimise/ps-optimise.h"
#include "sim/timing/ps-metrics.h"
#include "sim/verify/ps-run.h"

/* Tiles. Items are tiles, and these zoom. */

/* A panel for each IPU, with a legend and a histogram. */
PsChart *ps_heatmap_new (const PsTiming *timing, PsScope scope, PsMetric metric);
/* On a colour scale that also covers the same pass of `other`. */
PsChart *ps_heatmap_new_beside (const PsTiming *timing, PsPassId pass, PsMetric metric,
                                const PsTiming *other);
/* `timing` less `baseline`, tile by tile. */
PsChart *ps_difference_map_new (const PsTiming *baseline, const PsTiming *timing, PsPassId pass,
                                PsMetric metric);
/* Tiles against cycles, by activity. Zooms along both. */
PsChart *ps_timeline_new (const PsTiming *timing, PsPassId pass);
/* What fills every tile, against the capacity. */
PsChart *ps_memory_chart_new (const PsTiming *timing, PsPassId pass);

/* Tensors. Items are elements, and these zoom. */

/* What a step reads and what it writes, coloured by tile, with halos and padding. */
PsChart *ps_partition_chart_new (const PsPlan *plan, guint32 step, const PsSlice *slice);
/* `tensor` is one that the run has. Cells hold their numbers where there is room. */
PsChart *ps_values_chart_new (const PsRun *run, PsTensorId tensor, const PsSlice *slice);
/* How far a requested pass's result is from the reference, with mismatches marked. */
PsChart *ps_error_map_new (const PsRun *run, PsPassId pass, const PsSlice *slice);

/* One tile. */

PsChart *ps_tile_memory_chart_new (const PsTiming *timing, PsPassId pass, guint tile);
/* The six workers' cycles. Items are workers. */
PsChart *ps_workers_chart_new (const PsPlan *plan, guint32 step, guint tile);
/* A snapshot of a stepper: what its last action read, and the partial results. It shows the channel
 * of `focus`, an offset in the vertex's `out` (0 will do). Items are elements. */
PsChart *ps_stepper_chart_new (const PsPlan *plan, const PsVertex *vertex, const PsStepper *stepper,
                               guint64 focus);

/* Decisions and cycles. */

/* The tensor before and after a rule; only before, if it did not apply. */
PsChart *ps_rule_chart_new (const PsPlan *plan, const PsDecision *decision);
/* Two tensors, with an arrow between them. */
PsChart *ps_shapes_chart_new (const PsPlan *plan, const PsShape *before, const PsShape *after);
/* Each step of the recipe, the rules that applied to it, and its partition. */
PsChart *ps_lowering_chart_new (const PsPlan *plan, PsPassId pass);
PsChart *ps_breakdown_chart_new (const PsTiming *timing, PsPassId pass);
/* Draws two breakdowns to one scale. Call it before either is shown. */
void ps_breakdown_charts_share_scale (PsChart *a, PsChart *b);
PsChart *ps_gap_chart_new (const PsPlan *plan, const PsStage *stage);

/* The search. Items are partitions. */

/* `ranking` is from ps_ranking_new(). */
PsChart *ps_candidates_chart_new (const GArray *ranking, guint n_dims);
PsChart *ps_landscape_chart_new (const PsLandscape *landscape);

/* PopLibs' plan, the plan that is `shown` and the candidates, whose items are their indices. */
PsChart *ps_faster_chart_new (const PsOptimisation *found, const PsTiming *shown);

/* Lines, one for each requested pass, over one axis; a map of `pass` over two. Plan changes are
 * marked. Items are indices of points. */
PsChart *ps_sweep_chart_new (const PsSweep *sweep, PsPassId pass, PsQuantity quantity);

/* Layers. Items are indices into `layers`. */

typedef struct
{
  const char *name;
  guint64 cycles[PS_N_PASSES]; /* simulated; 0 for a pass that was not planned */
} PsLayerShare;

PsChart *ps_layers_chart_new (const PsLayerShare *layers, guint n_layers);
