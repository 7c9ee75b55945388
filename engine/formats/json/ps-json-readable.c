#include "engine/formats/json/ps-json-readable.h"

#include "engine/ps-text.h"

static void
append_readable (GString *text, JsonNode *node, int indent)
{
  JsonArray *list = JSON_NODE_HOLDS_ARRAY (node) ? json_node_get_array (node) : NULL;

  if (list != NULL && json_array_get_length (list) > 0
      && JSON_NODE_HOLDS_OBJECT (json_array_get_element (list, 0)))
    {
      for (guint i = 0; i < json_array_get_length (list); i++)
        {
          g_string_append_printf (text, "%s\n%*s", i > 0 ? "," : "[", indent + 2, "");
          append_readable (text, json_array_get_element (list, i), indent + 2);
        }
      g_string_append_printf (text, "\n%*s]", indent, "");
      return;
    }

  if (!JSON_NODE_HOLDS_OBJECT (node))
    {
      g_autofree char *value = json_node_get_value_type (node) == G_TYPE_DOUBLE
                                   ? ps_text_from_number (json_node_get_double (node))
                                   : json_to_string (node, FALSE);

      g_string_append (text, value);
      return;
    }

  JsonObject *object = json_node_get_object (node);
  g_autoptr (GList) members = json_object_get_members (object);

  g_string_append (text, "{\n");
  for (const GList *member = members; member != NULL; member = member->next)
    {
      g_string_append_printf (text, "%*s\"%s\": ", indent + 2, "", (const char *) member->data);
      append_readable (text, json_object_get_member (object, member->data), indent + 2);
      g_string_append (text, member->next != NULL ? ",\n" : "\n");
    }
  g_string_append_printf (text, "%*s}", indent, "");
}

char *
ps_json_to_readable (JsonNode *node)
{
  GString *text = g_string_new (NULL);

  append_readable (text, node, 0);

  return g_string_free (text, FALSE);
}
