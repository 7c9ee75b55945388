/* The tokens of JSON, checked without building anything. Private to ps-json-reader.c. */

#pragma once

#include "engine/formats/json/ps-json-reader.h"

/* What to pick out on the way. Any of the pointers may be NULL. */
typedef struct
{
  const char *member;
  PsJsonExtent found; /* the object under the root's `member`, or else the whole text */
  GArray *nested;     /* gains what a PsJsonOutline holds, if that is not `found` */
  GString *scalars; /* gains the root's first short members that hold no others, comma separated */
  gboolean is_list; /* the root */
} PsJsonPick;

/* The text is valid UTF-8 and not blank. */
gboolean ps_json_scan (PsJsonExtent json, PsJsonPick *pick, GError **error);
