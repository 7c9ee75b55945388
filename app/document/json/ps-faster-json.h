#pragma once

#include "sim/optimise/ps-optimise.h"

#include <json-glib/json-glib.h>

/* The result of `optimize --json` for one layer. */
JsonNode *ps_optimisation_to_json (const PsOptimisation *found);
