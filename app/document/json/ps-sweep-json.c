#include "app/document/json/ps-sweep-json.h"

#include "app/document/json/ps-json-values.h"
#include "app/document/json/ps-result-json.h"
#include "engine/formats/json/ps-problem-json.h"
#include "engine/ps-untranslated.h"

static void
put_pass (JsonObject *object, const PsSweepPass *pass, const PsTarget *target, gboolean has_step)
{
  json_object_set_string_member (object, "method", ps_method_to_string (pass->method));
  for (PsQuantity quantity = 0; quantity < PS_N_QUANTITIES; quantity++)
    if (pass->has_stages || !ps_quantity_needs_stage (quantity))
      ps_json_put_count (object, ps_quantity_to_string (quantity), pass->quantities[quantity]);
  ps_json_put_real (
      object, "microseconds",
      ps_target_to_microseconds (target, pass->quantities[PS_QUANTITY_SIMULATED_CYCLES]));
  if (has_step)
    ps_json_put_count (object, "stepCycles", pass->step_cycles);

  if (pass->has_partition)
    {
      json_object_set_member (object, "partition",
                              ps_partition_to_json (&pass->partition, pass->n_dims));
      json_object_set_boolean_member (object, "useGroupedWidth", pass->partition.use_grouped_width);
    }

  json_object_set_boolean_member (object, "fits", pass->fits);
  json_object_set_boolean_member (object, "uncalibrated", pass->uncalibrated);
  json_object_set_boolean_member (object, "planChanged", pass->plan_changed);
}

JsonNode *
ps_sweep_point_to_json (const PsSweep *sweep, guint index, const char *layer)
{
  g_auto (PsUntranslated) english = ps_untranslated_begin ();
  const PsSweepPoint *point = &sweep->points[index];
  PsProblem problem;
  const gboolean is_valid =
      point->error == NULL && ps_sweep_get_problem (sweep, index, &problem, NULL);
  JsonObject *result = ps_json_result_new (
      "poolscope-sweep-point", ps_problem_get_version (is_valid ? &problem : &sweep->base));

  if (layer != NULL)
    json_object_set_string_member (result, "layer", layer);

  JsonObject *values = ps_json_put_object (result, "values");

  for (guint i = 0; i < sweep->n_axes; i++)
    json_object_set_string_member (
        values, sweep->axes[i]->key,
        sweep->axes[i]->values[ps_sweep_get_value_index (sweep, index, i)]);

  if (!is_valid)
    {
      json_object_set_string_member (result, "error", ps_message_get_text (point->error));
      return ps_json_node_take (result);
    }

  json_object_set_member (result, "problem", ps_problem_to_json (&problem, PS_PROBLEM_JSON_RESULT));
  ps_json_put_figure_kinds (result);
  for (PsPassId id = 0; id < PS_N_PASSES; id++)
    if (point->passes[id].requested)
      put_pass (ps_json_put_object (result, ps_pass_id_to_string (id)), &point->passes[id],
                &problem.target, sweep->step != PS_NONE);

  return ps_json_node_take (result);
}
