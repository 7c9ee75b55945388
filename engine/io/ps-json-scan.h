/* The grammar of JSON, checked without building anything. Private to ps-json-reader.c. */

#pragma once

#include "engine/io/ps-json-reader.h"

/* `text` is valid UTF-8 and not blank. `found` is the object under the root's `member`, if that is
 * not NULL and there is one, and else the whole. `nested`, which may be NULL, gains the
 * objects under `member` in the items of the root's lists. */
gboolean ps_json_scan (const char *text, gsize length, const char *member, gsize first_line,
                       PsJsonExtent *found, GArray *nested, GError **error);

gsize ps_json_line_of (const char *text, const char *at, gsize first_line);
