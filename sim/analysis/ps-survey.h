/* Every layer of a model or a log, timed and diagnosed. Only the figures are kept, not the plans,
 * so a survey stays small. It is immutable and reference counted. */

#pragma once

#include "engine/formats/layers/ps-layers.h"
#include "sim/analysis/ps-diagnostics.h"
#include "sim/analysis/ps-jobs.h"
#include "sim/timing/ps-breakdown.h"

/* Of one pass, or summed over passes or layers. All 0 for what was not planned. */
typedef struct
{
  guint64 cycles; /* simulated */
  double microseconds;
  guint64 planner_cycles;
  guint64 fullest_bytes; /* the most, not a sum */
  gboolean overflows;    /* tile memory */
  PsUncalibrated uncalibrated;
  PsBreakdown breakdown;
} PsCost;

void ps_cost_add (PsCost *sum, const PsCost *cost);

typedef struct
{
  gboolean is_planned;
  gboolean is_removed; /* by PopART, so it costs nothing */
  PsMessage *obstacle; /* why it is not planned; NULL if it is, or was not looked at */
  PsPhase phase;
  PsMethod methods[PS_N_PASSES];
  PsCost passes[PS_N_PASSES];
  PsCost total;
  GArray *diagnostics; /* of PsDiagnostic; NULL unless a survey planned it */
} PsLayerCost;

/* `timing` is of the layer's problem, or of an edit of it. This is quick, since it leaves out the
 * diagnostics. */
void ps_layer_cost_init (PsLayerCost *cost, const PsLayer *layer, const PsTiming *timing);
void ps_layer_cost_clear (PsLayerCost *cost);

typedef struct
{
  const PsLayers *layers;
  PsSpan picked; /* the indices of those that were looked at */
  PsPhase phase;
  PsLayerCost *costs; /* one for each of `layers` */

  guint n_planned;
  guint n_overflowing;
  PsCost passes[PS_N_PASSES];
  PsCost total;
} PsSurvey;

/* Uses all cores. A layer that cannot be planned is no failure. `progress` may be NULL. */
PsSurvey *ps_survey_new (const PsLayers *layers, PsSpan picked, PsPhase phase,
                         PsJobProgressFunc progress, gpointer progress_data,
                         GCancellable *cancellable, GError **error);
PsSurvey *ps_survey_ref (const PsSurvey *survey);
void ps_survey_unref (PsSurvey *survey);

static inline PsSpan
ps_layers_get_all (const PsLayers *layers)
{
  return (PsSpan){ 0, layers->layers->len };
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (PsLayerCost, ps_layer_cost_clear)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (PsSurvey, ps_survey_unref)
