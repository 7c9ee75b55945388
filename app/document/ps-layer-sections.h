/* What is said about the layers of a model or a log, in every medium. */

#pragma once

#include "app/document/ps-document.h"
#include "sim/analysis/ps-matching.h"
#include "sim/optimise/ps-gains.h"

#define PS_UNCALIBRATED_MARK "~" /* before a total */

typedef enum
{
  PS_LAYER_COLUMN_INDEX,
  PS_LAYER_COLUMN_NAME,
  PS_LAYER_COLUMN_INPUT,
  PS_LAYER_COLUMN_TYPE,
  PS_LAYER_COLUMN_WINDOW,
  PS_LAYER_COLUMN_ROUTE,
  PS_LAYER_COLUMN_LOG, /* how a log's plans agree with ours */
  PS_LAYER_COLUMN_MEMORY,
  PS_LAYER_COLUMN_CAUSE,
  PS_LAYER_COLUMN_PLANNER,
  PS_LAYER_COLUMN_MODELLED,
  PS_LAYER_COLUMN_SHARE,
  PS_LAYER_COLUMN_GAIN,
} PsLayerColumn;
#define PS_N_LAYER_COLUMNS (PS_LAYER_COLUMN_GAIN + 1)

/* One row of the table of layers. It owns nothing. */
typedef struct
{
  guint index;
  const PsLayer *layer;
  const PsProblem *problem; /* the layer's, or an edit of it */
  const PsLayerCost *cost;  /* of that problem; NULL until it is known */
  PsPhase phase;            /* the passes whose figures are shown */
  guint64 all_cycles;       /* of all layers, for the share */
  PsGain gain;              /* over all passes that were planned */
} PsLayerRow;

/* The row's figures over its phase; all 0 without a plan. */
PsCost ps_layer_row_get_cost (const PsLayerRow *row);

const char *ps_layer_column_get_title (PsLayerColumn column);
/* As in a PsTable: l, r or w. */
char ps_layer_column_get_kind (PsLayerColumn column);
char *ps_layer_row_dup_cell (const PsLayerRow *row, PsLayerColumn column);
/* A numeric column is sorted by this number, and any other by its text. */
gboolean ps_layer_column_is_numeric (PsLayerColumn column);
double ps_layer_row_get_number (const PsLayerRow *row, PsLayerColumn column);

/* Printable, and never empty. */
char *ps_layer_dup_name (const PsLayer *layer, guint index);

/* A row for each layer and one for the total. With more than `max_rows` layers, it has those that
 * do not fit and the dearest, and one row for the rest. Without `gains` it has no column for them.
 */
PsTable *ps_table_of_layers (const PsSurvey *survey, PsGains *gains, guint max_rows);
/* What the table's figures are, and what its marks mean. */
char *ps_describe_layer_figures (const PsSurvey *survey);

/* A layer's logged plans beside ours. With `table`, its rows are added to that one. */
PsTable *ps_table_of_logged_plans (const PsLayer *layer, guint index, PsTable *table);

/* The cost, the dearest layer, the main cause and the fit, in a few sentences. */
char *ps_describe_survey (const PsSurvey *survey);
/* What all layers could gain, and which could save the most. NULL if they cost nothing. */
char *ps_describe_gains (const PsSurvey *survey, PsGains *gains);
/* A row for each kind of warning or error, with the layers that have it. */
PsTable *ps_table_of_findings (const PsSurvey *survey);

/* Sections on the logged plans, the layers without a plan, the skipped nodes and the notes. */
void ps_document_add_layer_details (PsDocument *document, const PsSurvey *survey);

/* Each layer on both sides, which `before` and `after` name, and the totals. With more than
 * `max_rows` layers, it has those whose cycles changed most. */
PsTable *ps_table_of_matches (const PsMatching *matching, const char *before, const char *after,
                              guint max_rows);
/* How many layers changed and what that cost, in a few sentences. */
char *ps_describe_matching (const PsMatching *matching);
/* Both, and what the figures are. */
void ps_document_add_matching (PsDocument *document, const PsMatching *matching, const char *before,
                               const char *after, guint max_rows);
