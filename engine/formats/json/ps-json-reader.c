#include "config.h"

#include "engine/formats/json/ps-json-reader.h"

#include "engine/formats/json/ps-json-scan.h"
#include "engine/ps-error.h"
#include "engine/ps-text.h"

#include <glib/gi18n-lib.h>
#include <math.h>

static gboolean
scan (const char *text, gsize length, gsize first_line, PsJsonPick *pick, GError **error)
{
  const char *invalid = NULL;

  text = ps_text_skip_bom (text, &length);
  if (ps_text_count_space (text, length) == length)
    {
      ps_set_error (error, PS_ERROR_PARSE, N_ ("It is empty, so it is not JSON."));
      return FALSE;
    }

  if (!g_utf8_validate_len (text, length, &invalid))
    {
      for (; text < invalid; text++)
        first_line += *text == '\n';

      ps_set_error (error, PS_ERROR_PARSE,
                    N_ ("Line %zu is not UTF-8 text. Save the file as UTF-8."), first_line);
      return FALSE;
    }

  return ps_json_scan ((PsJsonExtent){ text, length, first_line }, pick, error);
}

gboolean
ps_json_check_size (gsize length, GError **error)
{
  if (length > PS_MAX_JSON_READ_BYTES)
    {
      ps_set_error (error, PS_ERROR_LIMIT,
                    N_ ("This JSON object is past the limit of %zu KiB, and far too long for a "
                        "pooling layer."),
                    PS_MAX_JSON_READ_BYTES >> 10);
      return FALSE;
    }

  return TRUE;
}

static void
note_line (JsonParser *parser, gpointer error, guint *line)
{
  *line = json_parser_get_current_line (parser);
}

JsonObject *
ps_json_parse_member (const char *text, gsize length, const char *member, gsize first_line,
                      GError **error)
{
  PsJsonPick pick = { member };

  if (!scan (text, length, first_line, &pick, error))
    return NULL;

  PsJsonExtent part = pick.found;

  if (part.text[ps_text_count_space (part.text, part.length)] != '{')
    {
      ps_set_error (error, PS_ERROR_PARSE, N_ ("It is JSON, but not an object in braces."));
      return NULL;
    }

  if (!ps_json_check_size (part.length, error))
    return NULL;

  g_autoptr (JsonParser) parser = json_parser_new ();
  guint fault_line = 1;

  g_signal_connect (parser, "error", G_CALLBACK (note_line), &fault_line);
  if (!json_parser_load_from_data (parser, part.text, (gssize) part.length, NULL))
    {
      /* json-glib's own words name its tokens, and cannot be kept as a message. */
      g_autoptr (PsMessage) slip = ps_message_new (
          N_ ("a comma, a colon, a bracket or a value is missing, or one is too many."));

      ps_set_error (error, PS_ERROR_PARSE, N_ ("Not valid JSON at line %zu: %p"),
                    part.line + fault_line - 1, slip);
      return NULL;
    }

  return json_node_dup_object (json_parser_get_root (parser));
}

JsonObject *
ps_json_parse (const char *text, gsize length, GError **error)
{
  return ps_json_parse_member (text, length, NULL, 1, error);
}

gboolean
ps_json_outline (const char *text, gsize length, const char *member, PsJsonOutline *outline,
                 GError **error)
{
  g_autoptr (GString) scalars = g_string_new (NULL);
  PsJsonPick pick = { member, .nested = g_array_new (FALSE, FALSE, sizeof (PsJsonExtent)),
                      scalars };

  outline->held = pick.nested;
  if (!scan (text, length, 1, &pick, error))
    return FALSE;

  outline->is_list = pick.is_list;
  if (pick.found.text + pick.found.length != text + length)
    {
      g_array_set_size (outline->held, 0);
      g_array_append_val (outline->held, pick.found);
    }

  g_string_append_c (g_string_prepend_c (scalars, '{'), '}');
  outline->scalars = ps_json_parse (scalars->str, scalars->len, error);

  return outline->scalars != NULL;
}

void
ps_json_outline_clear (PsJsonOutline *outline)
{
  g_clear_pointer (&outline->held, g_array_unref);
  g_clear_pointer (&outline->scalars, json_object_unref);
}

gboolean
ps_json_is_valid (const char *text, gsize length)
{
  return scan (text, length, 1, &(PsJsonPick){ NULL }, NULL);
}

JsonNode *
ps_json_get_member (JsonObject *object, const char *name)
{
  JsonNode *node = object != NULL ? json_object_get_member (object, name) : NULL;

  return node != NULL && !JSON_NODE_HOLDS_NULL (node) ? node : NULL;
}

gboolean
ps_json_check_keys (JsonObject *object, const char *const *known, GError **error)
{
  g_autoptr (GList) members = json_object_get_members (object);

  for (const GList *member = members; member != NULL; member = member->next)
    if (!g_strv_contains (known, member->data))
      {
        ps_text_refuse_key (member->data, known, error);
        return FALSE;
      }

  return TRUE;
}

static gboolean
holds (JsonNode *node, GType type)
{
  return JSON_NODE_HOLDS_VALUE (node) && json_node_get_value_type (node) == type;
}

/* Takes `advice`. */
static gboolean
refuse (JsonNode *node, const char *key, PsMessage *advice, GError **error)
{
  g_autoptr (PsMessage) way_out = advice;
  g_autofree char *text = holds (node, G_TYPE_DOUBLE)
                              ? ps_text_from_number (json_node_get_double (node))
                              : json_to_string (node, FALSE);
  g_autofree char *excerpt = ps_text_excerpt (text);

  /* Translators: a key, its value, and a sentence that says what to use instead. */
  ps_set_error (error, PS_ERROR_VALUE, N_ ("%s is %s. %p"), key, excerpt, way_out);

  return FALSE;
}

gboolean
ps_json_read_number (JsonNode *node, const char *key, double *value, GError **error)
{
  if (!holds (node, G_TYPE_INT64) && !holds (node, G_TYPE_DOUBLE))
    return refuse (node, key, ps_message_new (N_ ("Use a number, without quotes.")), error);

  *value = json_node_get_double (node);

  return TRUE;
}

gboolean
ps_json_read_int (JsonNode *node, const char *key, gint64 min, gint64 max, gint64 *value,
                  GError **error)
{
  double number = 0;

  if (!ps_json_read_number (node, key, &number, error))
    return FALSE;

  if (number == trunc (number) && fabs (number) <= 1e18)
    {
      *value = json_node_get_int (node);
      if (*value >= min && *value <= max)
        return TRUE;
    }

  PsMessage *way_out = ps_message_new (N_ ("Use a whole number from %lld to %lld."),
                                       (long long) min, (long long) max);

  return refuse (node, key, way_out, error);
}

gboolean
ps_json_read_boolean (JsonNode *node, const char *key, gboolean *value, GError **error)
{
  if (!holds (node, G_TYPE_BOOLEAN))
    return refuse (node, key, ps_message_new (N_ ("Use true or false, without quotes.")), error);

  *value = json_node_get_boolean (node);

  return TRUE;
}

const char *
ps_json_read_string (JsonNode *node, const char *key, GError **error)
{
  if (holds (node, G_TYPE_STRING))
    return json_node_get_string (node);

  refuse (node, key, ps_message_new (N_ ("Use text in double quotes.")), error);

  return NULL;
}

JsonObject *
ps_json_read_object (JsonNode *node, const char *key, GError **error)
{
  if (JSON_NODE_HOLDS_OBJECT (node))
    return json_node_get_object (node);

  refuse (node, key, ps_message_new (N_ ("Use an object in braces.")), error);

  return NULL;
}

gboolean
ps_json_read_ints (JsonNode *node, const char *key, gint64 min, gint64 max, gint64 *values,
                   guint max_length, guint *length, GError **error)
{
  *length = JSON_NODE_HOLDS_ARRAY (node) ? json_array_get_length (json_node_get_array (node)) : 0;
  if (*length == 0 || *length > max_length)
    {
      PsMessage *way_out = ps_message_new (N_ ("Use a list of 1 to %u whole numbers."), max_length);

      return refuse (node, key, way_out, error);
    }

  for (guint i = 0; i < *length; i++)
    {
      g_autofree char *item = g_strdup_printf ("%s[%u]", key, i);

      if (!ps_json_read_int (json_array_get_element (json_node_get_array (node), i), item, min, max,
                             &values[i], error))
        return FALSE;
    }

  return TRUE;
}

JsonObject *
ps_json_ensure_object (JsonObject *parent, const char *path)
{
  g_auto (GStrv) names = g_strsplit (path, ".", -1);

  for (char **name = names; *name != NULL; name++)
    {
      if (!json_object_has_member (parent, *name))
        json_object_set_object_member (parent, *name, json_object_new ());
      parent = json_object_get_object_member (parent, *name);
    }

  return parent;
}
