/* A point of a sweep as JSON, the same in any locale. */

#pragma once

#include "sim/analysis/ps-sweep.h"

#include <json-glib/json-glib.h>

/* A new "poolscope-sweep-point" object. `layer` may be NULL. */
JsonNode *ps_sweep_point_to_json (const PsSweep *sweep, guint index, const char *layer);
