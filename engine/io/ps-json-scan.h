/* The grammar of JSON, checked without building anything. Private to ps-json-reader.c. */

#pragma once

#include <glib.h>

typedef struct
{
  const char *text;
  gsize length;
} PsJsonExtent;

/* `text` is valid UTF-8 and not blank. `found` is the object under the root's `member`, if that is
 * not NULL and there is one, and else the whole. */
gboolean ps_json_scan (const char *text, gsize length, const char *member, gsize first_line,
                       PsJsonExtent *found, GError **error);

gsize ps_json_line_of (const char *text, const char *at, gsize first_line);
