/* Several problems in JSON: one object a line, with blank lines ignored, a list, or a saved result
 * that covers several layers. */

#pragma once

#include "engine/formats/json/ps-json-reader.h"
#include "engine/formats/layers/ps-layers.h"

#include <gio/gio.h>

typedef struct
{
  gsize n_lines;   /* that are not blank */
  gsize n_objects; /* lines that start and end with braces */
} PsJsonLinesCount;

PsJsonLinesCount ps_json_lines_count (const char *text, gsize length);

/* Whether `text` is several lines of JSON, good or bad, rather than one document. */
gboolean ps_json_lines_sniff (const char *text, gsize length);

/* A bad line becomes an unsupported layer. */
PsLayers *ps_json_lines_read (const char *text, gsize length, GCancellable *cancellable,
                              GError **error);

/* The problems that a list or a result holds. */
PsLayers *ps_json_outline_read (const PsJsonOutline *outline, GCancellable *cancellable,
                                GError **error);
