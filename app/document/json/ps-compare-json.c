/* Takes a comparison and produces the object that `compare --json` prints. */

#include "app/document/json/ps-compare-json.h"

#include "app/document/json/ps-json-values.h"
#include "app/document/json/ps-layers-json.h"
#include "app/document/json/ps-result-json.h"
#include "app/document/ps-layer-sections.h"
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
  if (change->step != PS_NONE)
    ps_json_put_count (object, "step", change->step);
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
  JsonObject *result = ps_json_result_new (
      "poolscope-comparison", MAX (ps_problem_get_version (&comparison->before->plan->problem),
                                   ps_problem_get_version (&comparison->after->plan->problem)));

  json_object_set_member (
      result, "before",
      ps_problem_to_json (&comparison->before->plan->problem, PS_PROBLEM_JSON_RESULT));
  json_object_set_member (
      result, "after",
      ps_problem_to_json (&comparison->after->plan->problem, PS_PROBLEM_JSON_RESULT));
  ps_json_take_text (result, "summary", ps_comparison_conclude (comparison));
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

static void
put_side (JsonObject *parent, const char *key, const PsMatchSide *side)
{
  if (side->layer == NULL)
    return;

  JsonObject *object = ps_json_put_object (parent, key);

  ps_json_put_count (object, "index", side->index);
  json_object_set_string_member (object, "node", side->layer->node);
  json_object_set_boolean_member (object, "planned", side->cost->is_planned);
  if (side->cost->is_planned)
    ps_json_put_cost (object, &side->cost->total);
}

void
ps_json_put_matching (JsonObject *parent, const PsMatching *matching)
{
  JsonArray *layers = ps_json_put_array (parent, "layers");
  JsonObject *totals = ps_json_put_object (parent, "totals");

  for (guint i = 0; i < matching->matches->len; i++)
    {
      const PsMatch *match = ps_matching_get (matching, i);
      JsonObject *object = ps_json_append_object (layers);

      json_object_set_string_member (object, "status", ps_match_status_to_string (match->status));
      json_object_set_string_member (object, "node", ps_match_get_shown (match)->layer->node);
      put_side (object, "before", &match->before);
      put_side (object, "after", &match->after);
      put_keys (object, match->keys);
      put_figure (object, "simulatedCycles", match->cycles);
      json_object_set_boolean_member (object, "stopsFitting", match->stops_fitting);
    }

  put_figure (totals, "simulatedCycles", matching->cycles);
  ps_json_put_cost (ps_json_put_object (totals, "before"), &matching->before->total);
  ps_json_put_cost (ps_json_put_object (totals, "after"), &matching->after->total);
  for (PsMatchStatus status = 0; status < PS_N_MATCH_STATUSES; status++)
    ps_json_put_count (totals, ps_match_status_to_string (status), matching->counts[status]);
}

JsonNode *
ps_matching_to_json (const PsMatching *matching)
{
  g_auto (PsUntranslated) english = ps_untranslated_begin ();
  JsonObject *result = ps_json_result_new ("poolscope-comparison", 2);

  ps_json_take_text (result, "summary", ps_describe_matching (matching));
  ps_json_put_figure_kinds (result);
  ps_json_put_matching (result, matching);

  return ps_json_node_take (result);
}
