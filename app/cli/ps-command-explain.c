/* `explain`: every rule's decision, and each stage's ranked candidates. */

#include "config.h"

#include "app/cli/ps-commands.h"
#include "app/cli/ps-explain-text.h"
#include "app/cli/ps-plan-text.h"
#include "engine/formats/json/ps-problem-json.h"
#include "engine/ps-error.h"
#include "engine/ps-text.h"

#include <glib/gi18n-lib.h>

#define DEFAULT_TOP 5

typedef struct
{
  guint n_items;
  PsStageExplanation items[PS_N_ROLES];
} Explanations;

static void
explanations_clear (Explanations *explanations)
{
  for (guint i = 0; i < explanations->n_items; i++)
    {
      g_clear_pointer (&explanations->items[i].ranking, g_array_unref);
      g_clear_pointer (&explanations->items[i].trials, ps_trials_free);
    }
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Explanations, explanations_clear)

static gboolean
pick_stages (PsCli *cli, const PsPlan *plan, Explanations *explanations, GError **error)
{
  const char *wanted = ps_cli_get (cli, "stage");

  for (PsRole role = 0; role < PS_N_ROLES; role++)
    {
      const PsStage *stage = ps_plan_find_stage (plan, role);

      if (stage != NULL
          && (wanted == NULL || g_ascii_strcasecmp (wanted, ps_role_to_string (role)) == 0))
        explanations->items[explanations->n_items++].stage = stage;
    }

  if (wanted == NULL || explanations->n_items > 0)
    return TRUE;

  g_autofree char *shown = ps_text_excerpt (wanted);

  g_set_error (error, PS_ERROR, PS_ERROR_VALUE,
               _ ("This plan has no stage “%s”. Stages are called fwd, maxScale and bwd; leave out "
                  "--stage to see which it has."),
               shown);
  return FALSE;
}

static gboolean
ask_why_not (PsCli *cli, Explanations *explanations, GError **error)
{
  const char *text = ps_cli_get (cli, "why-not");
  PsStageExplanation *first = &explanations->items[0];
  g_autoptr (GError) fault = NULL;
  PsPartition partition;

  if (text == NULL)
    return TRUE;

  if (explanations->n_items == 0)
    {
      g_set_error_literal (error, PS_ERROR, PS_ERROR_VALUE,
                           _ ("This plan does not use the pooling planner, so it has no partition "
                              "to question. Leave out --why-not to see its route."));
      return FALSE;
    }

  if (!ps_partition_from_json (text, first->stage->view.params.n_dims, &partition, &fault))
    {
      /* Translators: the reason, then an example of a partition. */
      g_set_error (error, PS_ERROR, fault->code, _ ("--why-not: %s A partition looks like %s."),
                   fault->message,
                   "'{\"chansPerGroup\": 16, \"chanGroups\": 4, \"field\": [19, 19]}'");
      return FALSE;
    }

  first->has_why_not = TRUE;
  first->why_not = ps_why_not (&first->stage->space, &first->stage->choice, &partition);

  return TRUE;
}

static void
show_progress (guint n_done, guint n_jobs, gpointer cli)
{
  ps_cli_progress (cli, _ ("Simulating candidates"), (double) n_done / n_jobs);
}

static gboolean
rank (PsCli *cli, const PsPlan *plan, guint n_top, PsStageExplanation *explanation, GError **error)
{
  const PsStage *stage = explanation->stage;
  GCancellable *cancellable = ps_cli_get_cancellable (cli);

  explanation->ranking = ps_ranking_new (&stage->space, &stage->choice, n_top, cancellable, error);
  if (explanation->ranking == NULL || !ps_cli_has (cli, "simulate"))
    return explanation->ranking != NULL;

  const guint n_candidates = explanation->ranking->len;
  g_autofree PsCandidate *candidates = g_new (PsCandidate, n_candidates);

  for (guint i = 0; i < n_candidates; i++)
    candidates[i] = g_array_index (explanation->ranking, PsRanked, i).candidate;
  explanation->trials = ps_trials_new (plan, stage->role, candidates, n_candidates, show_progress,
                                       cli, cancellable, error);

  return explanation->trials != NULL;
}

static gboolean
explain_layer (PsCli *cli, const PsCliLayer *layer, gpointer user_data, GError **error)
{
  const guint64 *n_top = user_data;
  g_autoptr (PsTiming) timing = ps_timing_new_for_problem (&layer->layer->problem, layer->phase,
                                                           ps_cli_get_cancellable (cli), error);
  g_auto (Explanations) explanations = { 0 };

  if (timing == NULL || !pick_stages (cli, timing->plan, &explanations, error)
      || !ask_why_not (cli, &explanations, error))
    return FALSE;

  for (guint i = 0; i < explanations.n_items; i++)
    if (!rank (cli, timing->plan, (guint) *n_top, &explanations.items[i], error))
      return FALSE;

  if (ps_cli_has (cli, "json"))
    {
      g_autoptr (JsonNode) result =
          ps_explanation_to_json (timing->plan, explanations.items, explanations.n_items);

      ps_cli_print_json (cli, result);
      return TRUE;
    }

  ps_print_explanation (cli, timing, explanations.items, explanations.n_items,
                        ps_cli_has (cli, "stage"));
  ps_print_diagnostics (cli, timing, NULL);
  ps_print_layer_end (cli, layer);

  return TRUE;
}

static gboolean
run (PsCli *cli, GError **error)
{
  guint64 n_top = DEFAULT_TOP;

  return ps_cli_get_number (cli, "top", 0, PS_MAX_RANKED, &n_top, error)
         && ps_cli_each_layer (cli, explain_layer, &n_top, error);
}

static const PsCliOption options[] = {
  { "json", NULL, N_ ("Print one line of JSON for each layer") },
  { "top", "N", N_ ("List the N cheapest candidates beside the chosen one (default: 5)") },
  { "simulate", NULL, N_ ("Simulate the pass with each candidate listed") },
  { "stage", "ROLE", N_ ("Explain only the stage fwd, maxScale or bwd") },
  { "why-not", "PARTITION",
    N_ ("Say why the first stage shown did not get this partition, "
        "written as a pin is") },
  { NULL },
};

static const PsCliExample examples[] = {
  { "problem.json --top 10 --simulate", N_ ("See whether a runner-up would simulate faster") },
  { "problem.json --why-not '{\"chansPerGroup\": 16, \"field\": [28, 28]}'",
    N_ ("Ask about a partition of your own") },
  { NULL },
};

const PsCommand ps_command_explain = {
  .name = "explain",
  .usage = "SOURCE [--json] [--top N] [--why-not PARTITION]",
  .summary = N_ ("Show each decision, the ranked candidates, and where the cycles go"),
  .options = options,
  .examples = examples,
  .n_sources = 1,
  .run = run,
};
