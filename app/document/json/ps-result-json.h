/* Results as JSON. A result is the same in any locale: its sentences
 * are in English. */

#pragma once

#include "sim/timing/ps-timing.h"
#include "sim/verify/ps-run.h"

#include <json-glib/json-glib.h>

#define PS_RESULT_JSON_VERSION 1

/* A new "poolscope-plan" object, with `verification` if there is a `run`. Listing the vertices
 * spells out every worklist. */
JsonNode *ps_result_to_json (const PsTiming *timing, const PsRun *run, gboolean with_vertices);

#define PS_MAX_LISTED_ENTRIES 1000000 /* of all worklists together */

/* Fails with PS_ERROR_LIMIT, at once, if the plan's vertices are too many to list. */
gboolean ps_result_check_vertices (const PsPlan *plan, GError **error);

/* Adds `figureKinds`, which says of each cycle figure's key where the figure comes from. */
void ps_json_put_figure_kinds (JsonObject *parent);
