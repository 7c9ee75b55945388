/* A list of layers as `layers --json` prints it. */

#pragma once

#include "engine/io/ps-layers.h"

#include <json-glib/json-glib.h>

/* With the layers whose indices are in `picked`. */
JsonNode *ps_layers_to_json (const PsLayers *layers, PsSpan picked);
