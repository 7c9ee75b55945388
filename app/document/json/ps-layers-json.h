/* A list of layers as `layers --json` prints it. */

#pragma once

#include "sim/analysis/ps-survey.h"

#include <json-glib/json-glib.h>

JsonNode *ps_survey_to_json (const PsSurvey *survey);

/* The latest that any of the layers' problems needs. */
guint ps_layers_get_json_version (const PsLayers *layers);

/* Adds `simulatedCycles` and the other figures of a layer or a total. */
void ps_json_put_cost (JsonObject *object, const PsCost *cost);

/* For a layer of a model or a log, adds `origin`: where it came from, and what was assumed. */
void ps_json_put_origin (JsonObject *result, const PsLayers *layers, guint index);

/* Sets `skipped`, as ps_survey_to_json() does. */
void ps_layers_put_skipped (JsonObject *root, const PsLayers *layers);
