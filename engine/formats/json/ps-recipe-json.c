/* Recipes to and from JSON. Both directions walk the table of step keys. */

#include "config.h"

#include "engine/formats/json/ps-json-reader.h"
#include "engine/formats/json/ps-problem-json.h"
#include "engine/ps-error.h"
#include "engine/ps-text.h"
#include "engine/recipe/ps-recipe-text.h"
#include "engine/recipe/ps-recipe.h"
#include "engine/recipe/ps-step-keys.h"

#include <glib/gi18n-lib.h>
#include <string.h>

#define OPTIONS "options"

/* Reads the step's keys of one section, and refuses any other. */
static gboolean
read_section (JsonObject *object, const char *section, PsRecipeStep *step, GError **error)
{
  const char *known[PS_N_STEP_KEYS + 4] = { "op", OPTIONS, "pin" };
  guint n_known = *section != '\0' ? 0 : step->op == PS_OP_POOL ? 3 : 1;
  PsStepKey keys[PS_N_STEP_KEYS];
  guint n_keys = 0;

  for (PsStepKey key = 0; key < PS_N_STEP_KEYS; key++)
    {
      const PsStepKeyInfo row = ps_step_key_get_info (key);

      if (row.op == step->op && g_str_equal (row.info.section, section))
        {
          known[n_known++] = row.info.name;
          keys[n_keys++] = key;
        }
    }

  known[n_known] = NULL;
  if (!ps_json_check_keys (object, known, error))
    return FALSE;

  for (guint i = 0; i < n_keys; i++)
    {
      const PsStepKeyInfo row = ps_step_key_get_info (keys[i]);
      JsonNode *node = ps_json_get_member (object, row.info.name);
      gboolean is_list = FALSE;

      if (node == NULL && row.required)
        ps_set_error (error, PS_ERROR_VALUE, N_ ("%s needs a value."), row.info.name);
      else if (node == NULL)
        continue;

      g_autoptr (GArray) values =
          node != NULL ? ps_key_info_read_json (&row.info, node, &is_list, error) : NULL;

      if (values == NULL
          || !ps_step_set_numbers (step, keys[i], row.info.name, (gpointer) values->data,
                                   values->len, is_list, error))
        return FALSE;
    }

  return TRUE;
}

static gboolean
read_keys (JsonObject *object, PsRecipeStep *step, GError **error)
{
  JsonNode *options = ps_json_get_member (object, OPTIONS);
  JsonNode *pin = ps_json_get_member (object, "pin");
  PsPin pins[PS_N_ROLES] = { 0 };

  if (!read_section (object, "", step, error)
      || (options != NULL
          && (ps_json_read_object (options, OPTIONS, error) == NULL
              || !read_section (json_node_get_object (options), OPTIONS, step, error)))
      || (pin != NULL && !ps_pins_from_node (pin, step->n_dims, pins, error)))
    return FALSE;

  for (PsRole role = 0; role < PS_N_ROLES; role++)
    if (pins[role].is_set)
      step->pool.pins[role] = ps_step_pin_from_partition (&pins[role].partition, step->n_dims);

  return TRUE;
}

static gboolean
read_step (JsonNode *node, guint n_dims, PsRecipe *recipe, GError **error)
{
  JsonObject *object = JSON_NODE_HOLDS_OBJECT (node) ? json_node_get_object (node) : NULL;
  JsonNode *op = ps_json_get_member (object, "op");

  if (op == NULL || json_node_get_value_type (op) != G_TYPE_STRING)
    {
      ps_set_error (error, PS_ERROR_VALUE, N_ ("Step %u names no operation. Write a step as %s."),
                    recipe->n_steps + 1, "{\"op\": \"pool\", \"kernelShape\": [1, 3]}");
      return FALSE;
    }

  PsRecipeStep *step = ps_recipe_add_step (recipe, json_node_get_string (op), n_dims, error);

  if (step == NULL)
    return FALSE;
  if (read_keys (object, step, error))
    return TRUE;

  ps_recipe_prefix_error (error, recipe->n_steps - 1, step->op);

  return FALSE;
}

gboolean
ps_recipe_from_node (JsonNode *node, guint n_dims, PsRecipe *recipe, GError **error)
{
  if (json_node_get_value_type (node) == G_TYPE_STRING)
    return ps_recipe_parse (json_node_get_string (node), n_dims, recipe, NULL, error);

  if (!JSON_NODE_HOLDS_ARRAY (node))
    {
      ps_set_error (error, PS_ERROR_VALUE,
                    N_ ("A recipe is a list of steps in square brackets, or text such as "
                        "“pool 1x3; pool 3x1”."));
      return FALSE;
    }

  recipe->n_steps = 0;
  for (guint i = 0; i < json_array_get_length (json_node_get_array (node)); i++)
    if (!read_step (json_array_get_element (json_node_get_array (node), i), n_dims, recipe, error))
      return FALSE;

  return TRUE;
}

gboolean
ps_recipe_from_string (const char *text, guint n_dims, PsRecipe *recipe, GError **error)
{
  gsize length = strlen (text);

  text = ps_text_skip_bom (text, &length);

  const char first = text[ps_text_count_space (text, length)];

  if (first != '[' && first != '{')
    return ps_recipe_parse (text, n_dims, recipe, NULL, error);

  g_autofree char *json =
      first == '[' ? g_strconcat ("{\"recipe\":", text, "}", NULL) : g_strdup (text);
  g_autoptr (JsonObject) root = ps_json_parse_member (json, strlen (json), "problem", 1, error);
  g_autoptr (JsonNode) none = json_node_new (JSON_NODE_NULL);
  JsonNode *node = ps_json_get_member (root, "recipe");

  return root != NULL && ps_recipe_from_node (node != NULL ? node : none, n_dims, recipe, error);
}

static JsonObject *
write_step (const PsRecipeStep *step)
{
  JsonObject *object = json_object_new ();
  PsPin pins[PS_N_ROLES] = { 0 };

  json_object_set_string_member (object, "op", ps_op_to_string (step->op));

  for (PsStepKey key = 0; key < PS_N_STEP_KEYS; key++)
    {
      const PsStepKeyInfo row = ps_step_key_get_info (key);
      const gboolean can_inherit = key == PS_STEP_KEY_POOLING_TYPE || *row.info.section != '\0';
      double values[PS_MAX_DIMS];

      if (row.op != step->op || (can_inherit && ps_step_is_default (step, key)))
        continue;

      for (guint d = 0; d < PS_MAX_DIMS; d++)
        values[d] = ps_step_get_number (step, key, d);
      ps_key_info_write_json (&row.info, values, step->n_dims, object);
    }

  for (PsRole role = 0; step->op == PS_OP_POOL && role < PS_N_ROLES; role++)
    pins[role].is_set = ps_step_pin_get_partition (&step->pool.pins[role], &pins[role].partition);
  ps_pins_write_json (pins, step->n_dims, object);

  return object;
}

JsonNode *
ps_recipe_to_json (const PsRecipe *recipe)
{
  g_autoptr (JsonArray) steps = json_array_new ();

  for (guint i = 0; i < recipe->n_steps; i++)
    json_array_add_object_element (steps, write_step (&recipe->steps[i]));

  return json_node_init_array (json_node_alloc (), steps);
}
