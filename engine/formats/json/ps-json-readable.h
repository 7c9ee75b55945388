/* JSON for people to read and edit. */

#pragma once

#include <json-glib/json-glib.h>

/* A line for each member of an object, whose keys are ours and need no escapes. json-glib's own
 * pretty form also gives each number of a shape a line, and 0.1 seventeen digits. */
char *ps_json_to_readable (JsonNode *node);
