/* The program's listing and a tile's account as JSON, the same in any locale. */

#pragma once

#include "sim/timing/ps-scope.h"

#include <json-glib/json-glib.h>

/* A new "poolscope-program" object. `tiles` has one for each pass, or PS_NONE to leave out the
 * levels of a tile. */
JsonNode *ps_program_to_json (const PsTiming *timing, const guint32 *tiles);

/* A new object: the tile's cycles by cause, the median tile's, and its peers. */
JsonObject *ps_tile_account_to_json (const PsTiming *timing, PsScope scope, guint32 tile);
