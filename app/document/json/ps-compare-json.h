/* A comparison as JSON, the same in any locale. */

#pragma once

#include "sim/analysis/ps-compare.h"

#include <json-glib/json-glib.h>

/* A new "poolscope-comparison" object. */
JsonNode *ps_comparison_to_json (const PsComparison *comparison);
