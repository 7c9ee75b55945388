/* Takes a comparison and produces the object that `compare --json` prints. */

#include "app/document/json/ps-compare-json.h"

#include "app/document/json/ps-json-values.h"
#include "app/document/json/ps-result-json.h"
#include "app/words/ps-compare-words.h"
#include "engine/formats/json/ps-problem-json.h"
#include "engine/ps-untranslated.h"

static void
put_figure (JsonObject *parent, const char *key, PsFigureChange change)
{
  JsonObject *object = ps_json_put_object (parent, key);

  ps_json_put_count (object, "before", change.before);
  ps_json_put_count (object, "after", change.after);
  ps_json_put_real (object, "percent", ps_figure_change_percent (change));
}

static void
put_keys (JsonObject *parent, const GArray *keys)
{
  JsonArray *array = ps_json_put_array (parent, "changedKeys");

  for (guint i = 0; i < keys->len; i++)
    {
      const PsKeyChange *change = &g_array_index (keys, PsKeyChange, i);
      JsonObject *object = ps_json_append_object (array);

      json_object_set_string_member (object, "key", change->key);
      json_object_set_string_member (object, "before", change->before);
      json_object_set_string_member (object, "after", change->after);
    }
}

static void
put_change (JsonObject *object, const PsPlanChange *change)
{
  const PsChangeSide *before = &change->before;
  const PsChangeSide *after = &change->after;
  const PsStage *stage = after->stage != NULL ? after->stage : before->stage;
  const PsDecision *decision = after->decision != NULL ? after->decision : before->decision;
  const PsCondition *condition = after->condition != NULL ? after->condition : before->condition;

  json_object_set_string_member (object, "kind", ps_change_kind_to_string (change->kind));
  json_object_set_string_member (object, "pass", ps_pass_id_to_string (after->pass->id));
  if (stage != NULL)
    json_object_set_string_member (object, "role", ps_role_to_string (stage->role));
  if (decision != NULL)
    json_object_set_string_member (object, "rule", ps_rule_to_string (decision->rule));
  if (condition != NULL)
    json_object_set_string_member (object, "condition", ps_condition_id_to_string (condition->id));
  ps_json_take_text (object, "message", ps_plan_change_describe (change));
}

JsonNode *
ps_comparison_to_json (const PsComparison *comparison)
{
  g_auto (PsUntranslated) english = ps_untranslated_begin ();
  JsonObject *result = json_object_new ();

  json_object_set_string_member (result, "format", "poolscope-comparison");
  ps_json_put_count (result, "version", PS_RESULT_JSON_VERSION);
  json_object_set_member (
      result, "before",
      ps_problem_to_json (&comparison->before->plan->problem, PS_PROBLEM_JSON_RESULT));
  json_object_set_member (
      result, "after",
      ps_problem_to_json (&comparison->after->plan->problem, PS_PROBLEM_JSON_RESULT));
  ps_json_take_text (result, "summary", ps_comparison_summarise (comparison));
  put_keys (result, comparison->keys);

  JsonArray *changes = ps_json_put_array (result, "changes");

  for (guint i = 0; i < comparison->changes->len; i++)
    put_change (ps_json_append_object (changes),
                &g_array_index (comparison->changes, PsPlanChange, i));

  put_figure (result, "simulatedCycles", comparison->cycles);
  ps_json_put_figure_kinds (result);

  for (PsPassId id = 0; id < PS_N_PASSES; id++)
    {
      if (!comparison->has_pass[id])
        continue;

      JsonObject *pass = ps_json_put_object (result, ps_pass_id_to_string (id));

      for (PsQuantity quantity = 0; quantity < PS_N_QUANTITIES; quantity++)
        put_figure (pass, ps_quantity_to_string (quantity), comparison->figures[id][quantity]);
    }

  return ps_json_node_take (result);
}
