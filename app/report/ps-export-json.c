/* The JSON report: what `run --json`, `explain --json` and `compare --json` print, in one indented
 * object that data/poolscope-report.schema.json describes. */

#include "app/document/json/ps-compare-json.h"
#include "app/document/json/ps-explain-json.h"
#include "app/document/json/ps-json-values.h"
#include "app/document/json/ps-layers-json.h"
#include "app/document/json/ps-result-json.h"
#include "app/report/ps-export.h"
#include "engine/formats/flags/ps-flags.h"
#include "engine/formats/json/ps-problem-json.h"
#include "engine/ps-untranslated.h"

/* Moves over what a result holds, but not what identifies it. */
static void
adopt_members (JsonObject *object, JsonNode *result)
{
  JsonObjectIter iter;
  const char *key = NULL;
  JsonNode *value = NULL;

  json_object_iter_init_ordered (&iter, json_node_get_object (result));
  while (json_object_iter_next_ordered (&iter, &key, &value))
    if (!g_strv_contains ((const char *const[]){ "format", "version", "problem", NULL }, key))
      json_object_set_member (object, key, json_node_copy (value));

  json_node_unref (result);
}

static gboolean
put_explanation (JsonObject *object, const PsExportLayer *layer, GError **error)
{
  g_autoptr (PsExplanation) explanation =
      ps_explanation_new (layer->timing->plan, (PsStageFilter){ layer->export->step },
                          PS_REPORT_TOP_CANDIDATES, layer->export->cancellable, error);

  if (explanation != NULL)
    adopt_members (ps_json_put_object (object, "explanation"),
                   ps_explanation_to_json (explanation));
  return explanation != NULL;
}

static gboolean
put_layer (JsonObject *object, PsExport *export, guint index, GError **error)
{
  g_auto (PsUntranslated) english = ps_untranslated_begin ();
  g_autoptr (PsExportLayer) layer = ps_export_layer_new (export, index, error);

  if (layer == NULL || (layer->timing != NULL && !ps_export_layer_simulate (layer, error)))
    return FALSE;

  if (layer->source != NULL)
    {
      json_object_set_string_member (object, "node", layer->source->node);
      json_object_set_string_member (object, "op", layer->source->op);
    }
  if (layer->timing == NULL)
    {
      json_object_set_string_member (object, "unsupported", layer->unplanned);
      return TRUE;
    }

  /* The saved form keeps automatic group sizes automatic; `resolvedProblem` has their values. */
  const PsProblem *problem = &layer->timing->plan->problem;

  json_object_set_member (object, "problem", ps_problem_to_json (problem, PS_PROBLEM_JSON_SAVED));
  json_object_set_member (object, "resolvedProblem",
                          ps_problem_to_json (problem, PS_PROBLEM_JSON_RESULT));
  adopt_members (object, ps_result_to_json (ps_export_layer_get_origin (layer), layer->timing,
                                            layer->run, FALSE));
  if (layer->unsimulated != NULL)
    json_object_set_string_member (object, "notSimulated", layer->unsimulated);
  if (layer->comparison != NULL)
    adopt_members (ps_json_put_object (object, "comparison"),
                   ps_comparison_to_json (layer->comparison));

  return put_explanation (object, layer, error);
}

static guint
get_version (const PsReportRequest *request)
{
  const guint own = request->problem != NULL ? ps_problem_get_version (request->problem)
                                             : ps_layers_get_json_version (request->layers);

  if (request->baselines != NULL)
    return MAX (own, ps_layers_get_json_version (request->baselines));

  return request->baseline != NULL ? MAX (own, ps_problem_get_version (request->baseline)) : own;
}

gboolean
ps_export_json (PsExport *export, GError **error)
{
  const PsReportRequest *request = export->request;
  JsonObject *report = ps_json_result_new ("poolscope-report", get_version (request));
  g_autoptr (JsonNode) root = ps_json_node_take (report);

  json_object_set_string_member (report, "phase", ps_phase_to_string (request->phase));

  JsonArray *layers = request->problem == NULL ? ps_json_put_array (report, "layers") : NULL;

  for (guint i = 0; i < export->n_layers; i++)
    {
      if (!put_layer (layers != NULL ? ps_json_append_object (layers) : report, export, i, error))
        return FALSE;
      ps_export_progress (export, i, 1);
    }
  if (layers != NULL)
    ps_layers_put_skipped (report, request->layers);
  if (export->matching != NULL)
    adopt_members (ps_json_put_object (report, "comparison"),
                   ps_matching_to_json (export->matching));

  g_autofree char *json = json_to_string (root, TRUE);
  g_autoptr (GString) text = g_string_append_c (g_string_new (json), '\n');

  return ps_export_flush (export, text, error);
}
