/* Short ways to build a result with json-glib. A parent owns the children that these add. */

#pragma once

#include <json-glib/json-glib.h>
#include <math.h>

/* Takes the object. */
static inline JsonNode *
ps_json_node_take (JsonObject *object)
{
  JsonNode *node = json_node_new (JSON_NODE_OBJECT);

  json_node_take_object (node, object);

  return node;
}

static inline JsonObject *
ps_json_put_object (JsonObject *parent, const char *key)
{
  JsonObject *child = json_object_new ();

  json_object_set_object_member (parent, key, child);

  return child;
}

static inline JsonArray *
ps_json_put_array (JsonObject *parent, const char *key)
{
  JsonArray *child = json_array_new ();

  json_object_set_array_member (parent, key, child);

  return child;
}

static inline JsonObject *
ps_json_append_object (JsonArray *parent)
{
  JsonObject *child = json_object_new ();

  json_array_add_object_element (parent, child);

  return child;
}

static inline JsonArray *
ps_json_append_array (JsonArray *parent)
{
  JsonArray *child = json_array_new ();

  json_array_add_array_element (parent, child);

  return child;
}

/* json-glib's integers are signed, so this and the next saturate at G_MAXINT64. */
static inline void
ps_json_put_count (JsonObject *parent, const char *key, guint64 count)
{
  json_object_set_int_member (parent, key, (gint64) MIN (count, (guint64) G_MAXINT64));
}

static inline void
ps_json_append_count (JsonArray *parent, guint64 count)
{
  json_array_add_int_element (parent, (gint64) MIN (count, (guint64) G_MAXINT64));
}

static inline void
ps_json_put_counts (JsonObject *parent, const char *key, const guint64 *counts, guint n_counts)
{
  JsonArray *array = ps_json_put_array (parent, key);

  for (guint i = 0; i < n_counts; i++)
    ps_json_append_count (array, counts[i]);
}

/* JSON has no infinity or NaN, so those become null. */
static inline void
ps_json_put_real (JsonObject *parent, const char *key, double value)
{
  if (isfinite (value))
    json_object_set_double_member (parent, key, value);
  else
    json_object_set_null_member (parent, key);
}

/* An object that says what it is. */
static inline JsonObject *
ps_json_result_new (const char *format, guint version)
{
  JsonObject *result = json_object_new ();

  json_object_set_string_member (result, "format", format);
  ps_json_put_count (result, "version", version);

  return result;
}

/* Frees the text. */
static inline void
ps_json_take_text (JsonObject *parent, const char *key, char *text)
{
  json_object_set_string_member (parent, key, text);
  g_free (text);
}
