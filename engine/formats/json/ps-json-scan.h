/* The grammar of JSON, checked without building anything. Private to ps-json-reader.c. */

#pragma once

#include "engine/formats/json/ps-json-reader.h"

/* What to pick out on the way. Any of the pointers may be NULL. */
typedef struct
{
  const char *member;
  PsJsonExtent found; /* the object under the root's `member`, or else the whole text */
  GArray *nested;     /* gains the objects under `member` in the items of the root's lists */
  GString *scalars; /* gains the root's first short members that hold no others, comma separated */
} PsJsonPick;

/* `text` is valid UTF-8 and not blank. */
gboolean ps_json_scan (const char *text, gsize length, gsize first_line, PsJsonPick *pick,
                       GError **error);

gsize ps_json_line_of (const char *text, const char *at, gsize first_line);
