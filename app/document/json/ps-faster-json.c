#include "app/document/json/ps-faster-json.h"

#include "app/document/json/ps-json-values.h"
#include "app/words/ps-faster-words.h"
#include "engine/formats/json/ps-problem-json.h"
#include "engine/ps-untranslated.h"

static void
take_sentences (JsonObject *parent, const char *key, GStrv sentences)
{
  JsonArray *array = ps_json_put_array (parent, key);

  for (char **sentence = sentences; *sentence != NULL; sentence++)
    json_array_add_string_element (array, *sentence);
  g_strfreev (sentences);
}

static void
put_cycles (JsonObject *object, const PsFaster *faster)
{
  ps_json_put_count (object, "simulatedCycles", faster->cycles);
  ps_json_put_count (object, "vertexCycles", faster->vertex_cycles);
  ps_json_put_count (object, "modelledCycles", faster->cycles - faster->vertex_cycles);
  ps_json_put_count (object, "lowerBound", faster->breakdown.lower_bound);
  json_object_set_boolean_member (object, "uncalibrated", faster->uncalibrated != 0);
  ps_json_put_count (object, "outputChansPerGroup", faster->output_group);
}

static void
put_candidate (JsonObject *object, const PsOptimisation *found, const PsFaster *faster)
{
  ps_json_take_text (object, "title", ps_describe_faster_title (faster));
  json_object_set_string_member (object, "needs", ps_needs_to_string (faster->needs));
  put_cycles (object, faster);
  ps_json_put_real (object, "speedup", ps_optimisation_get_speedup (found, faster));

  JsonArray *strategies = ps_json_put_array (object, "strategies");

  for (PsStrategy strategy = 0; strategy < PS_N_STRATEGIES; strategy++)
    if (ps_strategies_contain (faster->strategies, strategy))
      json_array_add_string_element (strategies, ps_strategy_to_string (strategy));

  ps_json_take_text (object, "recipeText", ps_describe_faster_recipe (found, faster));
  ps_json_take_text (object, "reason", ps_describe_faster_reason (found, faster));
  json_object_set_boolean_member (object, "fragile", faster->is_fragile);
  json_object_set_boolean_member (object, "forwardOnly", faster->is_forward_only);
  json_object_set_boolean_member (object, "roundsDifferently",
                                  faster->output_rounds_differently
                                      || faster->gradient_rounds_differently);
  ps_json_put_count (object, "regroupCycles", faster->regroup_cycles);
  take_sentences (object, "caveats", ps_describe_faster_caveats (found, faster));
  if (faster->needs == PS_NEEDS_PATCH)
    take_sentences (object, "patches",
                    ps_describe_patches (&faster->problem, found->baseline->plan->phase));
  json_object_set_member (object, "problem",
                          ps_problem_to_json (&faster->problem, PS_PROBLEM_JSON_SAVED));
}

static void
put_advice (JsonObject *object, const PsOptimisation *found, const PsAdvice *advice)
{
  json_object_set_string_member (object, "change", ps_change_to_string (advice->kind));
  ps_json_take_text (object, "message", ps_describe_advice (found, advice));
  ps_json_put_count (object, "simulatedCycles", advice->cycles);
  json_object_set_boolean_member (object, "uncalibrated", advice->uncalibrated != 0);
  json_object_set_member (object, "problem",
                          ps_problem_to_json (&advice->problem, PS_PROBLEM_JSON_SAVED));
}

static void
put_tried (JsonObject *object, const PsTried *tried)
{
  ps_json_put_count (object, "proposed", tried->n_proposed);
  ps_json_put_count (object, "rejected", tried->n_rejected);
  ps_json_put_count (object, "simulated", tried->n_simulated);
}

JsonNode *
ps_optimisation_to_json (const PsOptimisation *found)
{
  g_auto (PsUntranslated) english = ps_untranslated_begin ();
  JsonObject *root = json_object_new ();

  json_object_set_string_member (root, "format", "poolscope-optimization");
  json_object_set_int_member (root, "version", 1);
  json_object_set_member (root, "problem",
                          ps_problem_to_json (&found->plain.problem, PS_PROBLEM_JSON_RESULT));
  json_object_set_string_member (root, "phase", ps_phase_to_string (found->baseline->plan->phase));
  json_object_set_string_member (root, "needs", ps_needs_to_string (found->needs));
  put_cycles (root, &found->plain);

  JsonArray *candidates = ps_json_put_array (root, "candidates");
  JsonArray *advice = ps_json_put_array (root, "advice");
  JsonObject *tried = ps_json_put_object (root, "tried");
  JsonObject *kinds = ps_json_put_object (root, "figureKinds");

  for (guint i = 0; i < found->candidates->len; i++)
    put_candidate (ps_json_append_object (candidates), found,
                   &g_array_index (found->candidates, PsFaster, i));
  for (guint i = 0; i < found->advice->len; i++)
    put_advice (ps_json_append_object (advice), found, &g_array_index (found->advice, PsAdvice, i));
  for (PsStrategy strategy = 0; strategy < PS_N_STRATEGIES; strategy++)
    if (!ps_strategy_needs_patch (strategy) || found->needs == PS_NEEDS_PATCH)
      put_tried (ps_json_put_object (tried, ps_strategy_to_string (strategy)),
                 &found->tried[strategy]);

  json_object_set_string_member (kinds, "vertexCycles",
                                 ps_figure_kind_to_string (PS_FIGURE_VERTEX));
  for (const char *const *key = (const char *const[]){ "simulatedCycles", "modelledCycles",
                                                       "lowerBound", "regroupCycles", NULL };
       *key != NULL; key++)
    json_object_set_string_member (kinds, *key, ps_figure_kind_to_string (PS_FIGURE_MODELLED));

  return ps_json_node_take (root);
}
