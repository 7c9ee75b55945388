/* What the writers of the formats share: the layers to cover, one at a time, and the stream. */

#pragma once

#include "app/charts/toolkit/ps-chart.h"
#include "app/report/ps-report.h"
#include "sim/analysis/ps-matching.h"
#include "sim/optimise/ps-gains.h"
#include "sim/verify/ps-run.h"

#define PS_REPORT_TOP_CANDIDATES 5

typedef struct
{
  const PsReportRequest *request;
  PsReportFormat format;
  GOutputStream *stream;
  GCancellable *cancellable;
  guint n_layers;
  guint32 step;                        /* of the recipe, or PS_NONE for all */
  PsSurvey *survey;                    /* NULL for a request of one problem */
  PsMatching *matching;                /* of the baselines with that survey, or NULL */
  guint n_graded[PS_GRADE_FAILED + 1]; /* layers that were simulated, by their grade */
} PsExport;

/* One layer, planned. Without a timing it has `unplanned`, and nothing else. */
typedef struct
{
  PsExport *export;
  guint index;
  const PsLayer *source; /* NULL unless it is one of a model's or log's */
  char *unplanned;
  PsTiming *timing;
  PsComparison *comparison; /* with the baseline, if there is one */
  PsRun *run;               /* these two after ps_export_layer_simulate(), which sets one */
  char *unsimulated;
} PsExportLayer;

/* Among several layers, one that cannot be planned is no error. */
PsExportLayer *ps_export_layer_new (PsExport *export, guint index, GError **error);
/* Nor is a layer that is too large to simulate. */
gboolean ps_export_layer_simulate (PsExportLayer *layer, GError **error);
/* Fails if PopLibs has no plan of its own for the layer, or if cancelled. */
PsOptimisation *ps_export_layer_optimise (const PsExportLayer *layer, GError **error);
void ps_export_layer_free (PsExportLayer *layer);

/* The layer of a model that it is, whether the report has all of them or not; or NULL. */
const PsLayer *ps_export_layer_get_origin (const PsExportLayer *layer);
/* The pass, or its part for the step that was asked for. */
PsScope ps_export_get_scope (const PsExport *export, PsPassId pass);

/* The partition chart of one of the program's steps. */
PsChart *ps_export_chart_partition (const PsPlan *plan, guint32 step);

/* Printable and never empty. */
char *ps_export_layer_dup_name (const PsExportLayer *layer);

/* Reports that a share of a layer's work is done. */
void ps_export_progress (const PsExport *export, guint index, double share);

/* Writes the text and empties it. */
gboolean ps_export_flush (const PsExport *export, GString *text, GError **error);

/* Each layer's share of the cycles. */
PsChart *ps_export_chart_layers (const PsSurvey *survey);

gboolean ps_export_document (PsExport *export, GError **error);
gboolean ps_export_chart (PsExport *export, GError **error);
gboolean ps_export_json (PsExport *export, GError **error);
gboolean ps_export_csv (PsExport *export, GError **error);
gboolean ps_export_trace (PsExport *export, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (PsExportLayer, ps_export_layer_free)
