/* A rewrite of a model, as `optimize MODEL -o FILE.onnx --json` prints it. */

#pragma once

#include "sim/rewrite/ps-rewrite.h"

#include <json-glib/json-glib.h>

JsonNode *ps_rewrite_to_json (const PsRewrite *rewrite);
