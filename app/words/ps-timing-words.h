/* Translated words for timings: metrics, causes, activities, memory and quantities. A `const`
 * result is lent, and any other is the caller's to free. */

#pragma once

#include "sim/analysis/ps-compare.h"
#include "sim/analysis/ps-estimate-gap.h"
#include "sim/analysis/ps-trials.h"
#include "sim/timing/ps-breakdown.h"
#include "sim/timing/ps-metrics.h"

const char *ps_metric_get_label (PsMetric metric);
const char *ps_metric_get_definition (PsMetric metric);
/* With its unit: "4,287 cycles", "12.5 KiB", "83%". */
char *ps_metric_format (PsMetric metric, double value);

const char *ps_cause_get_label (PsCause cause);
const char *ps_cause_get_definition (PsCause cause);

const char *ps_gap_part_get_label (PsGapPart part);
const char *ps_gap_part_get_definition (PsGapPart part);

const char *ps_activity_get_label (PsActivity activity);
/* "Exchange", "Copy", or the codelet that the step runs. */
const char *ps_step_get_label (const PsProgram *program, guint32 step);

const char *ps_memory_kind_get_label (PsMemoryKind kind);
const char *ps_memory_kind_get_definition (PsMemoryKind kind);

const char *ps_quantity_get_label (PsQuantity quantity);
const char *ps_quantity_get_definition (PsQuantity quantity);
/* Bytes with their unit; cycles and tiles as a bare number. */
char *ps_quantity_format (PsQuantity quantity, guint64 value);

/* What goes beside the figure: its kind, or what it is a part of. May be empty. */
char *ps_quantity_remark (const PsTiming *timing, PsPassId pass, PsQuantity quantity);

/* A sentence on why a total is uncalibrated, or NULL if it is not. */
const char *ps_uncalibrated_describe (PsUncalibrated uncalibrated);

/* A sentence on how far the planner's pick is from the best candidate simulated. */
char *ps_trials_describe (const PsTrials *trials);
