/* A plan's decisions and a stage's alternatives as JSON, the same in any locale. */

#pragma once

#include "sim/analysis/ps-explanation.h"

#include <json-glib/json-glib.h>

/* A new "poolscope-explanation" object. */
JsonNode *ps_explanation_to_json (const PsExplanation *explanation);
