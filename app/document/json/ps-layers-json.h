/* A list of layers as `layers --json` prints it. */

#pragma once

#include "engine/formats/layers/ps-layers.h"

#include <json-glib/json-glib.h>

/* With the layers whose indices are in `picked`. */
JsonNode *ps_layers_to_json (const PsLayers *layers, PsSpan picked);

/* Where one layer came from, and what was assumed on the way: `origin` in a result. */
JsonNode *ps_layer_origin_to_json (const PsLayers *layers, guint index);

/* Sets `skipped`, as ps_layers_to_json() does. */
void ps_layers_put_skipped (JsonObject *root, const PsLayers *layers);
