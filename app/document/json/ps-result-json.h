/* Results as JSON. A result is the same in any locale: its sentences
 * are in English. */

#pragma once

#include "engine/formats/layers/ps-layers.h"
#include "sim/timing/ps-timing.h"
#include "sim/verify/ps-run.h"

#include <json-glib/json-glib.h>

/* A new "poolscope-plan" object, with `verification` if there is a `run`. Listing the vertices
 * spells out every worklist. `layer`, which may be NULL, is the one that was planned. */
JsonNode *ps_result_to_json (const PsLayer *layer, const PsTiming *timing, const PsRun *run,
                             gboolean with_vertices);

#define PS_MAX_RESULT_ENTRIES 1000000 /* of all worklists together */

/* Fails with PS_ERROR_LIMIT, at once, if the plan's vertices are too many to list. */
gboolean ps_result_check_vertices (const PsPlan *plan, GError **error);

/* Adds `diagnostics`, from an array of PsDiagnostic. Call it in English. */
void ps_json_put_diagnostics (JsonObject *parent, const GArray *found);

/* Adds `figureKinds`, which says of each cycle figure's key where the figure comes from. */
void ps_json_put_figure_kinds (JsonObject *parent);
