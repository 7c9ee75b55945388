#include "app/document/json/ps-rewrite-json.h"

#include "app/document/json/ps-json-values.h"
#include "engine/formats/json/ps-problem-json.h"
#include "engine/ps-text.h"
#include "engine/ps-untranslated.h"

static void
put_cycles (JsonObject *object, guint64 before, guint64 after, PsUncalibrated uncalibrated)
{
  JsonObject *cycles = ps_json_put_object (object, "simulatedCycles");

  ps_json_put_count (cycles, "before", before);
  ps_json_put_count (cycles, "after", after);
  json_object_set_boolean_member (object, "uncalibrated", uncalibrated != 0);
}

static void
write_layer (JsonObject *object, const PsRewrite *rewrite, guint index)
{
  const PsLayerRewrite *item = &rewrite->items[index];

  ps_json_put_count (object, "index", index);
  json_object_set_string_member (object, "node", ps_layers_get (rewrite->layers, index)->node);
  json_object_set_boolean_member (object, "replaced", item->recipe != NULL);
  if (item->is_planned)
    put_cycles (object, item->cycles_before, item->cycles_after, item->uncalibrated);
  if (item->obstacle != NULL)
    json_object_set_string_member (object, "reason", ps_message_get_text (item->obstacle));
  if (item->recipe == NULL)
    return;

  const PsRecipe own = ps_layer_rewrite_get_own_steps (item);

  if (item->n_shared_steps > 0)
    ps_json_put_count (object, "source", item->source);
  ps_json_put_count (object, "recipeSimulatedCycles", item->recipe_cycles);
  json_object_set_member (object, "recipe", ps_recipe_to_json (&own));
}

JsonNode *
ps_rewrite_to_json (const PsRewrite *rewrite)
{
  g_auto (PsUntranslated) english = ps_untranslated_begin ();
  JsonObject *object = json_object_new ();

  json_object_set_string_member (object, "format", "poolscope-rewrite");
  json_object_set_int_member (object, "version", 1);
  json_object_set_string_member (object, "phase", ps_phase_to_string (rewrite->phase));
  put_cycles (object, rewrite->cycles_before, rewrite->cycles_after, rewrite->uncalibrated);
  if (rewrite->missing_weights != NULL)
    ps_json_take_text (object, "missingWeights", ps_text_make_valid (rewrite->missing_weights));

  JsonArray *layers = ps_json_put_array (object, "layers");

  for (guint i = (guint) rewrite->picked.begin; i < rewrite->picked.end; i++)
    write_layer (ps_json_append_object (layers), rewrite, i);

  return ps_json_node_take (object);
}
