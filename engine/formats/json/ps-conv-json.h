/* Convolution parameters as JSON, with the keys that PopLibs writes. */

#pragma once

#include "engine/shape/ps-conv-params.h"

#include <json-glib/json-glib.h>

/* Reads and validates. Any transform, or any list of one, may be left out. */
gboolean ps_conv_params_from_json (JsonObject *object, PsConvParams *params, GError **error);

/* A new object node. It has `dataType` if input and output share a type. */
JsonNode *ps_conv_params_to_json (const PsConvParams *params);
