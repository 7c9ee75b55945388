/* A comparison as JSON, the same in any locale. */

#pragma once

#include "sim/analysis/ps-matching.h"

#include <json-glib/json-glib.h>

/* A new "poolscope-comparison" object. */
JsonNode *ps_comparison_to_json (const PsComparison *comparison);
/* One of whole models, which has `layers` and `totals`. */
JsonNode *ps_matching_to_json (const PsMatching *matching);
/* Adds those two alone. */
void ps_json_put_matching (JsonObject *parent, const PsMatching *matching);
