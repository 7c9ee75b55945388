/* `compare`: what changed between two problems or two whole models, and what it cost. */

#include "config.h"

#include "app/cli/ps-cli-plans.h"
#include "app/cli/ps-commands.h"
#include "app/document/json/ps-compare-json.h"
#include "app/document/json/ps-json-values.h"
#include "app/document/ps-comparison-sections.h"
#include "app/document/ps-layer-sections.h"
#include "app/words/ps-compare-words.h"
#include "app/words/ps-wording.h"
#include "engine/ps-error.h"
#include "engine/ps-text.h"
#include "engine/recipe/ps-proof.h"

#include <glib/gi18n-lib.h>

/* Takes "5", "2.5", "2,5" and "5%". Infinite if the option is absent. */
static gboolean
read_max_regression (PsCli *cli, double *percent, GError **error)
{
  const char *text = ps_cli_get (cli, "max-regression");

  *percent = INFINITY;
  if (text == NULL)
    return TRUE;

  g_autofree char *number = g_strdelimit (g_strdup (text), ",", '.');
  char *end = NULL;

  *percent = g_ascii_strtod (number, &end);
  if (end != number && (*end == '\0' || g_str_equal (end, "%")) && isfinite (*percent)
      && *percent >= 0)
    return TRUE;

  g_autofree char *shown = ps_text_excerpt (text);

  g_set_error (error, PS_ERROR, PS_ERROR_VALUE,
               _ ("--max-regression is “%s”. Give a percentage of 0 or more, such as 5 or 2.5."),
               shown);
  return FALSE;
}

/* What --max-regression judges. */
typedef struct
{
  double max_percent;
  gboolean has_failed;
} Gate;

static void
judge_cycles (PsCli *cli, Gate *gate, PsFigureChange cycles)
{
  if (ps_figure_change_percent (cycles) <= gate->max_percent)
    return;

  g_autofree char *growth = ps_figure_change_format (cycles);
  g_autofree char *allowed = ps_text_from_number (gate->max_percent);

  ps_cli_warn (cli, _ ("Simulated cycles changed by %s, and --max-regression allows %s%%."), growth,
               allowed);
  gate->has_failed = TRUE;
}

/* A layer that can no longer be planned would otherwise pass for a saving. */
static void
judge_layer (PsCli *cli, Gate *gate, const PsLayer *layer, guint index, gboolean has_plan)
{
  if (isinf (gate->max_percent))
    return;

  g_autofree char *name = ps_layer_dup_name (layer, index);

  ps_cli_warn (cli,
               has_plan
                   ? _ ("“%s” stops fitting in tile memory, which --max-regression does not allow.")
                   : _ ("“%s” can no longer be planned, which --max-regression does not allow."),
               name);
  gate->has_failed = TRUE;
}

/* So would a recipe that computes something else. */
static void
judge_recipe (PsCli *cli, Gate *gate, const PsLayer *layer, guint index, PsPhase phase)
{
  PsPassId pass;

  if (isinf (gate->max_percent) || !ps_proof_refutes (&layer->problem, phase, &pass))
    return;

  g_autofree char *name = ps_layer_dup_name (layer, index);

  ps_cli_warn (cli, _ ("The recipe of “%s” is wrong, which --max-regression does not allow."),
               name);
  gate->has_failed = TRUE;
}

/* The gate cannot vouch for a layer without a plan. One that had none before is let through, unless
 * nothing else is left to judge. */
static void
judge_unplanned (PsCli *cli, Gate *gate, const PsMatching *matching)
{
  gboolean has_planned = FALSE;
  gboolean has_unplanned = FALSE;

  for (guint i = 0; isfinite (gate->max_percent) && i < matching->matches->len; i++)
    {
      const PsMatch *match = ps_matching_get (matching, i);

      if (match->status == PS_MATCH_REMOVED || match->loses_plan)
        continue;

      has_planned |= match->after.cost->is_planned;
      if (match->after.cost->is_planned)
        continue;

      g_autofree char *name = ps_layer_dup_name (match->after.layer, match->after.index);

      ps_cli_warn (cli,
                   match->status == PS_MATCH_ADDED
                       ? _ ("“%s” is new and cannot be planned, which --max-regression does not "
                            "allow. %s")
                       : _ ("“%s” cannot be planned, so --max-regression does not cover it. %s"),
                   name, ps_message_get_text (match->after.cost->obstacle));
      gate->has_failed |= match->status == PS_MATCH_ADDED;
      has_unplanned = TRUE;
    }

  if (has_unplanned && !has_planned)
    {
      ps_cli_warn (cli, _ ("No layer can be planned, so --max-regression has nothing to judge."));
      gate->has_failed = TRUE;
    }
}

/* Takes the result. */
static void
print_json (PsCli *cli, const Gate *gate, JsonNode *result)
{
  if (isfinite (gate->max_percent))
    {
      JsonObject *guard = ps_json_put_object (json_node_get_object (result), "maxRegression");

      ps_json_put_real (guard, "percent", gate->max_percent);
      json_object_set_boolean_member (guard, "passed", !gate->has_failed);
    }

  ps_cli_print_json (cli, result);
  json_node_unref (result);
}

static PsMatching *
match_sources (PsCli *cli, const PsCliSource *sources, PsPhase phase, GError **error)
{
  g_autoptr (PsSurvey) before =
      ps_cli_survey (cli, sources[0].layers, sources[0].picked, phase, error);
  g_autoptr (PsSurvey) after =
      before != NULL ? ps_cli_survey (cli, sources[1].layers, sources[1].picked, phase, error)
                     : NULL;

  return after != NULL ? ps_matching_new (before, after) : NULL;
}

static void
refuse_bad_lines (PsCli *cli, const PsSurvey *survey)
{
  for (guint i = 0; survey->layers->kind == PS_SOURCE_LINES && i < survey->picked.end; i++)
    if (ps_layers_get (survey->layers, i)->unsupported != NULL)
      ps_cli_refuse_layer (cli, survey->layers, i, ps_message_get_text (survey->costs[i].obstacle));
}

static gboolean
compare_models (PsCli *cli, const PsCliSource *sources, PsPhase phase, Gate *gate, GError **error)
{
  if (ps_cli_has (cli, "step"))
    {
      g_set_error (error, PS_ERROR, PS_ERROR_VALUE,
                   _ ("--%s is for one layer, and the source has several. Pick one with --layer."),
                   "step");
      return FALSE;
    }

  g_autoptr (PsMatching) matching = match_sources (cli, sources, phase, error);

  if (matching == NULL)
    return FALSE;

  if (!ps_cli_has (cli, "json"))
    {
      g_autoptr (PsDocument) document = ps_cli_document_new (cli);

      ps_document_add_matching (document, matching, "A", "B", G_MAXUINT);
    }

  refuse_bad_lines (cli, matching->before);
  refuse_bad_lines (cli, matching->after);
  judge_cycles (cli, gate, matching->cycles);
  for (guint i = 0; i < matching->matches->len; i++)
    {
      const PsMatch *match = ps_matching_get (matching, i);

      if (match->stops_fitting || match->loses_plan)
        judge_layer (cli, gate, match->after.layer, match->after.index, !match->loses_plan);
      else if (match->status != PS_MATCH_REMOVED && match->after.cost->is_planned)
        judge_recipe (cli, gate, match->after.layer, match->after.index, phase);
    }
  judge_unplanned (cli, gate, matching);

  if (ps_cli_has (cli, "json"))
    print_json (cli, gate, ps_matching_to_json (matching));

  return TRUE;
}

static PsTiming *
time_source (PsCli *cli, const PsCliSource *source, const char *side, PsPhase phase,
             PsCliLayer *layer, GError **error)
{
  if (!ps_cli_get_only_layer (cli, source, layer, error))
    return NULL;

  PsTiming *timing = ps_timing_new_for_problem (&layer->layer->problem, phase,
                                                ps_cli_get_cancellable (cli), error);

  if (timing == NULL)
    g_prefix_error (error, "%s: ", side);

  return timing;
}

static void
print_comparison (PsCli *cli, const PsComparison *comparison)
{
  g_autoptr (PsDocument) document = ps_cli_document_new (cli);

  ps_document_print (document, PS_TEXT_LEAD, "A: %s",
                     ps_word_problem (&comparison->before->plan->problem).str);
  ps_document_print (document, PS_TEXT_LEAD, "B: %s",
                     ps_word_problem (&comparison->after->plan->problem).str);
  ps_document_add_comparison (document, comparison, "A", "B");
}

static gboolean
compare_layers (PsCli *cli, const PsCliSource *sources, PsPhase phase, Gate *gate, GError **error)
{
  PsCliLayer layer;
  guint32 step = PS_NONE;
  g_autoptr (PsTiming) before = time_source (cli, &sources[0], "A", phase, &layer, error);
  g_autoptr (PsTiming) after =
      before != NULL ? time_source (cli, &sources[1], "B", phase, &layer, error) : NULL;

  if (after == NULL || !ps_cli_get_step (cli, &after->plan->problem, &step, error))
    return FALSE;

  g_autoptr (PsComparison) comparison = ps_comparison_new (before, after);

  if (step != PS_NONE)
    ps_comparison_keep_step (comparison, step);
  if (!ps_cli_has (cli, "json"))
    print_comparison (cli, comparison);

  judge_cycles (cli, gate, comparison->cycles);
  if (ps_timing_fits (before) && !ps_timing_fits (after))
    judge_layer (cli, gate, layer.layer, layer.index, TRUE);
  judge_recipe (cli, gate, layer.layer, layer.index, phase);
  if (!ps_cli_has (cli, "json"))
    return TRUE;

  g_autoptr (JsonNode) result = ps_comparison_to_json (comparison);

  /* Models have the same keys however many layers they have. */
  if (sources[0].is_whole && sources[1].is_whole)
    {
      g_autoptr (PsMatching) matching = match_sources (cli, sources, phase, error);

      if (matching == NULL)
        return FALSE;
      ps_json_put_matching (json_node_get_object (result), matching);
    }

  print_json (cli, gate, g_steal_pointer (&result));
  return TRUE;
}

static gboolean
run (PsCli *cli, GError **error)
{
  PsCliSource sources[2];
  Gate gate = { 0 };
  PsPhase phase = PS_PHASE_ALL;

  if (!read_max_regression (cli, &gate.max_percent, error)
      || !ps_cli_get_source (cli, 0, &sources[0], error)
      || !ps_cli_get_source (cli, 1, &sources[1], error)
      || !ps_phase_intersect (sources[0].layers->phase, sources[1].layers->phase, &phase, error))
    return FALSE;

  const gboolean are_models = sources[0].is_whole && sources[1].is_whole
                              && (sources[0].picked.end != 1 || sources[1].picked.end != 1);

  if (!(are_models ? compare_models : compare_layers) (cli, sources, phase, &gate, error))
    return FALSE;
  if (gate.has_failed)
    ps_cli_set_status (cli, PS_EXIT_VERIFICATION_FAILED);

  return TRUE;
}

static const PsCliOption options[] = {
  { "json", NULL, N_ ("Print one line of JSON") },
  { "max-regression", "PERCENT",
    N_ ("Exit with 1 if B's simulated cycles exceed A's by more, or a layer stops fitting in "
        "memory") },
  { "step", "N", N_ ("List the changes to step N of B's recipe alone") },
  { NULL },
};

static const PsCliExample examples[] = {
  { "old.json new.json", N_ ("Compare two problems") },
  { "problem.json --stride 1", N_ ("See what one flag changes") },
  { "old.onnx new.onnx --max-regression 5",
    N_ ("Fail a CI job if a model's pooling gets 5 percent slower") },
  { NULL },
};

const PsCommand ps_command_compare = {
  .name = "compare",
  .usage = "A B [--json] [--max-regression PERCENT]",
  .summary = N_ ("Show what changed between two problems or models, and what it cost"),
  .options = options,
  .examples = examples,
  .n_sources = 2,
  .run = run,
};
