/* Several problems in JSON: one object a line, with blank lines ignored, or a saved result that
 * covers several layers. */

#pragma once

#include "engine/formats/layers/ps-layers.h"

#include <gio/gio.h>

/* Whether `text` is several lines of JSON, good or bad, rather than one document. */
gboolean ps_json_lines_sniff (const char *text, gsize length);

/* A bad line becomes an unsupported layer. */
PsLayers *ps_json_lines_read (const char *text, gsize length, GCancellable *cancellable,
                              GError **error);

/* `problems` is what a PsJsonOutline holds. */
PsLayers *ps_json_results_read (const GArray *problems, GCancellable *cancellable, GError **error);
