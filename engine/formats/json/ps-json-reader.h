/* Strict JSON. json-glib accepts much that is not JSON, wraps large integers, overflows the stack
 * on deep nesting and misnames common slips, so the text is checked here before it sees it. A
 * byte-order mark and CRLF are fine. Errors name the line and the slip. */

#pragma once

#include <json-glib/json-glib.h>

#define PS_MAX_JSON_DEPTH 64
#define PS_MAX_JSON_READ_BYTES ((gsize) 256 << 10) /* of the object that is built */

typedef struct
{
  const char *text;
  gsize length;
  gsize line; /* where it starts */
} PsJsonExtent;

/* The root is an object, or this fails. */
JsonObject *ps_json_parse (const char *text, gsize length, GError **error);

/* As ps_json_parse(), but if the root has an object under `member` then only that is built and
 * returned. Errors count lines from `first_line`. */
JsonObject *ps_json_parse_member (const char *text, gsize length, const char *member,
                                  gsize first_line, GError **error);

/* Parsing checks this too, but only after a pass over the text. */
gboolean ps_json_check_size (gsize length, GError **error);

/* Whether the text is one value whose tokens are JSON's. */
gboolean ps_json_is_valid (const char *text, gsize length);

/* The parts of a document that may be too large to build. */
typedef struct
{
  /* Of PsJsonExtent: the items of a root that is a list; or the object under the root's `member`;
   * or else those under `member` in the items of the root's lists, of which there may be none. */
  GArray *held;
  JsonObject *scalars; /* the root's short strings, numbers and booleans */
  gboolean is_list;
} PsJsonOutline;

gboolean ps_json_outline (const char *text, gsize length, const char *member,
                          PsJsonOutline *outline, GError **error);
void ps_json_outline_clear (PsJsonOutline *outline);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (PsJsonOutline, ps_json_outline_clear)

/* NULL if there is no object, no such member, or a null. */
JsonNode *ps_json_get_member (JsonObject *object, const char *name);

/* `known` ends with NULL. The error offers a known key that is near. */
gboolean ps_json_check_keys (JsonObject *object, const char *const *known, GError **error);

/* These name `key` and the value in their errors. A whole number may be written as 3.0. */
gboolean ps_json_read_int (JsonNode *node, const char *key, gint64 min, gint64 max, gint64 *value,
                           GError **error);
gboolean ps_json_read_number (JsonNode *node, const char *key, double *value, GError **error);
gboolean ps_json_read_boolean (JsonNode *node, const char *key, gboolean *value, GError **error);
const char *ps_json_read_string (JsonNode *node, const char *key, GError **error);
JsonObject *ps_json_read_object (JsonNode *node, const char *key, GError **error);

/* A list of 1 to `max_length` whole numbers. */
gboolean ps_json_read_ints (JsonNode *node, const char *key, gint64 min, gint64 max, gint64 *values,
                            guint max_length, guint *length, GError **error);

/* The object at a path such as "target.model", made if need be. "" is `parent` itself. */
JsonObject *ps_json_ensure_object (JsonObject *parent, const char *path);
