/* Takes a plan and the answers about its stages, and produces the object that `explain --json`
 * prints. */

#include "app/document/json/ps-explain-json.h"

#include "app/document/json/ps-json-values.h"
#include "app/words/ps-wording.h"
#include "engine/formats/json/ps-problem-json.h"
#include "engine/ps-untranslated.h"

static void
put_shape (JsonObject *parent, const char *key, const PsShape *shape)
{
  JsonArray *sizes = ps_json_put_array (parent, key);

  ps_json_append_count (sizes, shape->batch);
  ps_json_append_count (sizes, shape->channels);
  for (guint d = 0; d < shape->n_dims; d++)
    ps_json_append_count (sizes, shape->field[d]);
}

static void
put_condition (JsonObject *object, const PsCondition *condition, guint n_dims)
{
  json_object_set_string_member (object, "condition", ps_condition_id_to_string (condition->id));
  json_object_set_boolean_member (object, "holds", condition->holds);
  if (condition->dim == PS_DIM_BATCH)
    json_object_set_string_member (object, "dimension", "batch");
  else if (condition->dim != PS_DIM_NONE)
    json_object_set_int_member (object, "dimension", condition->dim);

  JsonArray *values = ps_json_put_array (object, "values");

  json_array_add_int_element (values, condition->a);
  json_array_add_int_element (values, condition->b);
  ps_json_take_text (object, "message", ps_describe_condition (condition, n_dims));
}

static void
append_decisions (JsonArray *array, const PsDecisions *decisions, guint step)
{
  for (guint i = 0; i < decisions->n_items; i++)
    {
      const PsDecision *decision = &decisions->items[i];
      JsonObject *object = ps_json_append_object (array);

      json_object_set_string_member (object, "rule", ps_rule_to_string (decision->rule));
      ps_json_put_count (object, "step", step);
      json_object_set_boolean_member (object, "applied", decision->applied);
      ps_json_take_text (object, "message", ps_describe_decision (decision));
      put_shape (object, "before", &decision->before);
      put_shape (object, "after", &decision->after);

      JsonArray *conditions = ps_json_put_array (object, "conditions");

      for (guint c = 0; c < decision->n_conditions; c++)
        put_condition (ps_json_append_object (conditions), &decision->conditions[c],
                       decision->before.n_dims);
    }
}

static void
put_partition (JsonObject *object, const PsPartition *partition, guint n_dims)
{
  json_object_set_member (object, "partition", ps_partition_to_json (partition, n_dims));
  json_object_set_boolean_member (object, "useGroupedWidth", partition->use_grouped_width);
}

static void
put_costs (JsonObject *object, const PsCandidate *candidate)
{
  ps_json_put_count (object, "cycles", candidate->cycles);
  for (PsTerm term = 0; term < PS_N_TERMS; term++)
    ps_json_put_count (object, ps_term_to_string (term), ps_candidate_get_term (candidate, term));
}

static void
put_candidates (JsonObject *parent, const PsStageExplanation *explanation, guint n_dims)
{
  JsonArray *candidates = ps_json_put_array (parent, "candidates");

  for (guint i = 0; i < explanation->ranking->len; i++)
    {
      const PsRanked *ranked = &g_array_index (explanation->ranking, PsRanked, i);
      const PsTrial *trial = explanation->trials != NULL ? &explanation->trials->items[i] : NULL;
      JsonObject *object = ps_json_append_object (candidates);

      put_partition (object, &ranked->candidate.partition, n_dims);
      put_costs (object, &ranked->candidate);
      json_object_set_boolean_member (object, "chosen", ranked->chosen);
      json_object_set_boolean_member (object, "plannersPick", ranked->planners);
      ps_json_put_count (object, "numEquivalent", ranked->n_equivalent);
      if (trial != NULL && trial->error == NULL)
        ps_json_put_count (object, "simulatedCycles", trial->simulated_cycles);
    }
}

static void
put_why_not (JsonObject *parent, const PsWhyNot *why_not)
{
  JsonObject *object = ps_json_put_object (parent, "whyNot");

  json_object_set_string_member (object, "verdict",
                                 ps_why_not_verdict_to_string (why_not->verdict));
  ps_json_take_text (object, "message", ps_describe_why_not (why_not));
  put_partition (object, &why_not->candidate.partition, why_not->n_dims);
  if (why_not->verdict != PS_WHY_NOT_ILLEGAL)
    put_costs (object, &why_not->candidate);
}

static void
put_stage (JsonObject *object, const PsStageExplanation *explanation)
{
  const PsStage *stage = explanation->stage;

  json_object_set_string_member (object, "role", ps_role_to_string (stage->role));
  ps_json_put_count (object, "step", stage->recipe_step);
  append_decisions (ps_json_put_array (object, "decisions"), &stage->decisions, stage->recipe_step);
  put_candidates (object, explanation, stage->view.params.n_dims);
  if (explanation->has_why_not)
    put_why_not (object, &explanation->why_not);
}

static void
put_pass (JsonObject *object, const PsPass *pass, guint32 step)
{
  json_object_set_string_member (object, "method", ps_method_to_string (pass->method));

  JsonArray *decisions = ps_json_put_array (object, "decisions");

  for (const PsRoute *route = pass->routes; route < pass->routes + pass->n_routes; route++)
    if (step == PS_NONE || step == route->recipe_step)
      append_decisions (decisions, &route->decisions, route->recipe_step);
}

JsonNode *
ps_explanation_to_json (const PsExplanation *explanation)
{
  const PsPlan *plan = explanation->plan;
  g_auto (PsUntranslated) english = ps_untranslated_begin ();
  JsonObject *result =
      ps_json_result_new ("poolscope-explanation", ps_problem_get_version (&plan->problem));

  json_object_set_member (result, "problem",
                          ps_problem_to_json (&plan->problem, PS_PROBLEM_JSON_RESULT));

  JsonObject *kinds = ps_json_put_object (result, "figureKinds");

  json_object_set_string_member (kinds, "cycles", ps_figure_kind_to_string (PS_FIGURE_PLANNER));
  json_object_set_string_member (kinds, "simulatedCycles",
                                 ps_figure_kind_to_string (PS_FIGURE_MODELLED));

  for (const PsPass *pass = plan->passes; pass < plan->passes + PS_N_PASSES; pass++)
    if (pass->requested)
      put_pass (ps_json_put_object (result, ps_pass_id_to_string (pass->id)), pass,
                explanation->filter.step);

  JsonArray *array = ps_json_put_array (result, "stages");

  for (guint i = 0; i < explanation->n_stages; i++)
    put_stage (ps_json_append_object (array), &explanation->stages[i]);

  return ps_json_node_take (result);
}
