/* Partitions, as pins and results write them. Whether one is legal is for the planner to say. */

#include "config.h"

#include "engine/formats/json/ps-json-reader.h"
#include "engine/formats/json/ps-problem-json.h"
#include "engine/ps-error.h"
#include "engine/ps-text.h"

#include <glib/gi18n-lib.h>
#include <string.h>

static gboolean
read_count (JsonObject *object, const char *key, guint64 *count, GError **error)
{
  JsonNode *node = json_object_get_member (object, key);
  gint64 value = 1;

  if (node != NULL && !ps_json_read_int (node, key, 1, PS_MAX_SIZE, &value, error))
    return FALSE;

  *count = (guint64) value;

  return TRUE;
}

static gboolean
read_splits (JsonObject *object, const char *key, guint n_dims, guint64 *splits, GError **error)
{
  JsonNode *node = json_object_get_member (object, key);
  gint64 values[PS_MAX_DIMS];
  guint length = 0;

  if (node == NULL || !JSON_NODE_HOLDS_ARRAY (node))
    {
      if (!read_count (object, key, &splits[0], error))
        return FALSE;
      for (guint d = 1; d < n_dims; d++)
        splits[d] = splits[0];

      return TRUE;
    }

  if (!ps_json_read_ints (node, key, 1, PS_MAX_SIZE, values, PS_MAX_DIMS, &length, error))
    return FALSE;

  if (length != n_dims)
    {
      ps_set_error (
          error, PS_ERROR_SHAPE,
          NN_ ("%s lists %u split but inputFieldShape lists %u. Give one for each dimension.",
               "%s lists %u splits but inputFieldShape lists %u. Give one for each dimension."),
          key, length, n_dims);
      return FALSE;
    }

  for (guint d = 0; d < n_dims; d++)
    splits[d] = (guint64) values[d];

  return TRUE;
}

static gboolean
check_splits (const PsPartition *partition, const guint64 *kernel, guint n_dims, GError **error)
{
  for (guint d = 0; d < n_dims; d++)
    if (kernel[d] != 1)
      {
        ps_set_error (error, PS_ERROR_VALUE,
                      N_ ("kernel[%u] is %llu, but PopLibs never splits a pooling kernel. Use 1."),
                      d, (unsigned long long) kernel[d]);
        return FALSE;
      }

  return ps_partition_check_count (partition, n_dims, error);
}

gboolean
ps_partition_from_object (JsonObject *object, guint n_dims, PsPartition *partition, GError **error)
{
  static const char *const keys[] = { "batch", "chanGroups", "chansPerGroup",
                                      "field", "kernel",     "useGroupedWidth",
                                      NULL };
  JsonNode *wide = json_object_get_member (object, "useGroupedWidth");
  guint64 kernel[PS_MAX_DIMS];

  *partition = (PsPartition){ 0 };
  if (!ps_json_check_keys (object, keys, error))
    return FALSE;

  if (!json_object_has_member (object, "chansPerGroup"))
    {
      ps_set_error (error, PS_ERROR_VALUE,
                    N_ ("chansPerGroup is missing. Give the channels in a group, such as 16."));
      return FALSE;
    }

  return read_count (object, "batch", &partition->batch, error)
         && read_count (object, "chanGroups", &partition->chan_groups, error)
         && read_count (object, "chansPerGroup", &partition->chans_per_group, error)
         && read_splits (object, "field", n_dims, partition->field, error)
         && read_splits (object, "kernel", n_dims, kernel, error)
         && (wide == NULL
             || ps_json_read_boolean (wide, "useGroupedWidth", &partition->use_grouped_width,
                                      error))
         && check_splits (partition, kernel, n_dims, error);
}

gboolean
ps_partition_from_json (const char *text, guint n_dims, PsPartition *partition, GError **error)
{
  gboolean has_braces = text[ps_text_count_space (text, strlen (text))] == '{';
  g_autofree char *json = has_braces ? g_strdup (text) : g_strconcat ("{", text, "}", NULL);
  g_autoptr (JsonObject) object = ps_json_parse (json, strlen (json), error);

  return object != NULL && ps_partition_from_object (object, n_dims, partition, error);
}

JsonNode *
ps_partition_to_json (const PsPartition *partition, guint n_dims)
{
  g_autoptr (JsonObject) object = json_object_new ();
  JsonArray *field = json_array_new ();
  JsonArray *kernel = json_array_new ();

  for (guint d = 0; d < n_dims; d++)
    {
      json_array_add_int_element (field, (gint64) partition->field[d]);
      json_array_add_int_element (kernel, 1);
    }

  json_object_set_int_member (object, "batch", (gint64) partition->batch);
  json_object_set_int_member (object, "chanGroups", (gint64) partition->chan_groups);
  json_object_set_int_member (object, "chansPerGroup", (gint64) partition->chans_per_group);
  json_object_set_array_member (object, "field", field);
  json_object_set_array_member (object, "kernel", kernel);

  return json_node_init_object (json_node_alloc (), object);
}

JsonNode *
ps_pin_to_json (const PsPartition *partition, guint n_dims)
{
  JsonNode *node = ps_partition_to_json (partition, n_dims);

  json_object_set_boolean_member (json_node_get_object (node), "useGroupedWidth",
                                  partition->use_grouped_width);

  return node;
}

gboolean
ps_pins_from_node (JsonNode *node, guint n_dims, PsPin pins[PS_N_ROLES], GError **error)
{
  JsonObject *by_role = ps_json_read_object (node, "pin", error);
  const char *roles[PS_N_ROLES + 1] = { NULL };

  for (PsRole role = 0; role < PS_N_ROLES; role++)
    roles[role] = ps_role_to_string (role);

  if (by_role == NULL)
    return FALSE;

  if (!ps_json_check_keys (by_role, roles, error))
    {
      ps_prefix_error (error, "pin: ");
      return FALSE;
    }

  for (PsRole role = 0; role < PS_N_ROLES; role++)
    {
      JsonNode *member = ps_json_get_member (by_role, roles[role]);
      PsPin *pin = &pins[role];

      if (member == NULL)
        continue;

      JsonObject *object = ps_json_read_object (member, roles[role], error);

      pin->is_set =
          object != NULL && ps_partition_from_object (object, n_dims, &pin->partition, error);
      if (!pin->is_set)
        {
          ps_prefix_error (error, "pin.%s: ", roles[role]);
          return FALSE;
        }
    }

  return TRUE;
}

void
ps_pins_write_json (const PsPin pins[PS_N_ROLES], guint n_dims, JsonObject *parent)
{
  for (PsRole role = 0; role < PS_N_ROLES; role++)
    if (pins[role].is_set)
      json_object_set_member (ps_json_ensure_object (parent, "pin"), ps_role_to_string (role),
                              ps_pin_to_json (&pins[role].partition, n_dims));
}
