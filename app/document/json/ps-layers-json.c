#include "app/document/json/ps-layers-json.h"

#include "app/document/json/ps-json-values.h"
#include "app/document/json/ps-result-json.h"
#include "engine/formats/json/ps-problem-json.h"
#include "engine/ps-untranslated.h"

static void
set_notes (JsonObject *object, const PsMessages *notes)
{
  JsonArray *list = ps_json_put_array (object, "notes");

  for (guint i = 0; i < notes->len; i++)
    json_array_add_string_element (list, ps_message_get_text (notes->items[i]));
}

/* What is unknown is null. */
static void
set_shape (JsonObject *object, const char *key, const GArray *shape)
{
  if (shape->len == 0)
    {
      json_object_set_null_member (object, key);
      return;
    }

  JsonArray *list = ps_json_put_array (object, key);

  for (guint d = 0; d < shape->len; d++)
    {
      if (g_array_index (shape, gint64, d) >= 0)
        json_array_add_int_element (list, g_array_index (shape, gint64, d));
      else
        json_array_add_null_element (list);
    }
}

static void
write_plan (JsonObject *object, guint64 cycles, const PsPartition *partition, guint n_dims)
{
  json_object_set_int_member (object, "cycles", (gint64) cycles);
  json_object_set_member (object, "partition", ps_partition_to_json (partition, n_dims));
  json_object_set_boolean_member (object, "useGroupedWidth", partition->use_grouped_width);
}

static void
write_logged (JsonObject *object, const PsLayer *layer)
{
  JsonArray *list = ps_json_put_array (object, "logged");

  for (guint i = 0; i < layer->n_logged; i++)
    {
      const PsLoggedPlan *logged = &layer->logged[i];
      JsonObject *plan = ps_json_append_object (list);

      json_object_set_string_member (plan, "role", ps_role_to_string (logged->role));
      write_plan (plan, logged->cycles, &logged->partition, layer->problem.n_dims);
      json_object_set_string_member (plan, "agreement", ps_agreement_to_string (logged->agreement));
      if (logged->agreement != PS_AGREEMENT_UNKNOWN)
        write_plan (ps_json_put_object (plan, "ours"), logged->our_cycles, &logged->our_partition,
                    layer->problem.n_dims);
    }

  if (layer->has_logged_choice)
    {
      JsonObject *choice = ps_json_put_object (object, "loggedChoice");

      json_object_set_int_member (choice, "pooling", (gint64) layer->logged_pooling_cycles);
      json_object_set_int_member (choice, "convolution", (gint64) layer->logged_convolution_cycles);
    }
}

static void
write_layer (JsonObject *object, const PsLayers *layers, guint index)
{
  const PsLayer *layer = ps_layers_get (layers, index);

  json_object_set_int_member (object, "index", index);
  json_object_set_string_member (object, "node", layer->node);
  json_object_set_string_member (object, "op", layer->op);
  if (layer->line > 0)
    json_object_set_int_member (object, "line", (gint64) layer->line);
  set_shape (object, "inputShape", layer->input_shape);
  set_shape (object, "outputShape", layer->output_shape);

  if (layer->unsupported != NULL)
    json_object_set_string_member (object, "unsupported", ps_message_get_text (layer->unsupported));
  else
    json_object_set_member (object, "problem",
                            ps_problem_to_json (&layer->problem, PS_PROBLEM_JSON_RESULT));

  if (layers->kind == PS_SOURCE_LOG)
    write_logged (object, layer);
  set_notes (object, &layer->notes);
}

static void
write_dims (JsonObject *root, const PsLayers *layers)
{
  JsonArray *list = ps_json_put_array (root, "dims");

  for (guint i = 0; i < layers->dims->len; i++)
    {
      const PsSymbolicDim *dim = layers->dims->pdata[i];
      JsonObject *object = ps_json_append_object (list);

      json_object_set_string_member (object, "name", dim->name);
      if (dim->value > 0)
        json_object_set_int_member (object, "value", (gint64) dim->value);
      json_object_set_boolean_member (object, "assumed", dim->assumed);
    }
}

void
ps_json_put_origin (JsonObject *result, const PsLayers *layers, guint index)
{
  if (layers->kind != PS_SOURCE_ONNX && layers->kind != PS_SOURCE_LOG)
    return;

  g_auto (PsUntranslated) english = ps_untranslated_begin ();
  const PsMessages *notes = &layers->notes;
  JsonObject *object = ps_json_put_object (result, "origin");

  json_object_set_string_member (object, "source", ps_source_kind_to_string (layers->kind));
  write_layer (object, layers, index);
  json_object_remove_member (object, "problem");
  write_dims (object, layers);
  for (guint i = 0; i < notes->len; i++)
    json_array_add_string_element (json_object_get_array_member (object, "notes"),
                                   ps_message_get_text (notes->items[i]));
}

void
ps_layers_put_skipped (JsonObject *root, const PsLayers *layers)
{
  g_auto (PsUntranslated) english = ps_untranslated_begin ();
  const GPtrArray *skipped = layers->skipped;
  JsonArray *list = ps_json_put_array (root, "skipped");

  for (guint i = 0; i < skipped->len; i++)
    {
      const PsSkippedNode *node = skipped->pdata[i];
      JsonObject *object = ps_json_append_object (list);

      json_object_set_string_member (object, "node", node->node);
      json_object_set_string_member (object, "op", node->op);
      json_object_set_string_member (object, "reason", ps_message_get_text (node->reason));
    }
}

guint
ps_layers_get_json_version (const PsLayers *layers)
{
  guint version = 1;

  for (guint i = 0; i < layers->layers->len; i++)
    if (ps_layers_get (layers, i)->unsupported == NULL)
      version = MAX (version, ps_problem_get_version (&ps_layers_get (layers, i)->problem));

  return version;
}

void
ps_json_put_cost (JsonObject *object, const PsCost *cost)
{
  ps_json_put_count (object, "simulatedCycles", cost->cycles);
  ps_json_put_real (object, "microseconds", cost->microseconds);
  ps_json_put_count (object, "plannerCycles", cost->planner_cycles);
  json_object_set_boolean_member (object, "uncalibrated", cost->uncalibrated != 0);
  ps_json_put_count (object, "fullestTileBytes", cost->fullest_bytes);
  json_object_set_boolean_member (object, "fits", !cost->overflows);
  if (cost->cycles > 0)
    json_object_set_string_member (
        object, "mainCause", ps_cause_to_string (ps_breakdown_get_main_cause (&cost->breakdown)));
}

static void
write_surveyed_layer (JsonObject *object, const PsSurvey *survey, guint index)
{
  const PsLayerCost *cost = &survey->costs[index];

  write_layer (object, survey->layers, index);
  if (cost->is_planned)
    {
      ps_json_put_cost (object, &cost->total);
      ps_json_put_diagnostics (object, cost->diagnostics);
    }
  else if (ps_layers_get (survey->layers, index)->unsupported == NULL)
    {
      json_object_set_string_member (object, "notPlanned", ps_message_get_text (cost->obstacle));
    }
}

JsonNode *
ps_survey_to_json (const PsSurvey *survey)
{
  g_auto (PsUntranslated) english = ps_untranslated_begin ();
  const PsLayers *layers = survey->layers;
  g_autoptr (JsonObject) root =
      ps_json_result_new ("poolscope-layers", ps_layers_get_json_version (layers));

  json_object_set_string_member (root, "source", ps_source_kind_to_string (layers->kind));

  JsonArray *list = ps_json_put_array (root, "layers");

  for (guint i = (guint) survey->picked.begin; i < survey->picked.end; i++)
    write_surveyed_layer (ps_json_append_object (list), survey, i);

  ps_json_put_cost (ps_json_put_object (root, "totals"), &survey->total);
  ps_json_put_figure_kinds (root);
  ps_layers_put_skipped (root, layers);
  write_dims (root, layers);
  set_notes (root, &layers->notes);

  return json_node_init_object (json_node_alloc (), root);
}
