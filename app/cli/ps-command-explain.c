/* `explain`: every rule's decision, and each stage's ranked candidates. */

#include "config.h"

#include "app/cli/ps-cli-plans.h"
#include "app/cli/ps-commands.h"
#include "app/cli/ps-tile-option.h"
#include "app/document/json/ps-explain-json.h"
#include "app/document/json/ps-tile-json.h"
#include "app/document/ps-explanation-sections.h"
#include "app/document/ps-plan-sections.h"
#include "app/document/ps-tile-sections.h"
#include "app/words/ps-plan-words.h"
#include "app/words/ps-wording.h"
#include "engine/formats/json/ps-problem-json.h"
#include "engine/ps-error.h"
#include "engine/ps-text.h"

#include <glib/gi18n-lib.h>

#define DEFAULT_TOP 5

static gboolean
refuse_stage (PsCli *cli, GError **error)
{
  g_autofree char *shown = ps_text_excerpt (ps_cli_get (cli, "stage"));

  g_set_error (error, PS_ERROR, PS_ERROR_VALUE,
               _ ("This plan has no stage “%s”. Stages are called fwd, maxScale and bwd; leave out "
                  "--stage to see which it has."),
               shown);
  return FALSE;
}

static gboolean
read_role (PsCli *cli, PsStageFilter *filter, GError **error)
{
  filter->has_role = ps_cli_has (cli, "stage");
  if (!filter->has_role)
    return TRUE;

  for (filter->role = 0; filter->role < PS_N_ROLES; filter->role++)
    if (g_ascii_strcasecmp (ps_cli_get (cli, "stage"), ps_role_to_string (filter->role)) == 0)
      return TRUE;

  return refuse_stage (cli, error);
}

/* What is printed leaves out the view. So it is that of the listed candidate that looks the same,
 * or for words that of the chosen partition if the group is the same. */
static void
infer_view (const PsStageExplanation *explanation, gboolean is_json, PsPartition *partition)
{
  const PsPartition *chosen = &explanation->stage->choice.chosen.partition;

  if (!is_json && partition->chans_per_group == chosen->chans_per_group)
    partition->use_grouped_width = chosen->use_grouped_width;

  for (guint i = 0; i < explanation->ranking->len; i++)
    {
      const PsRanked *ranked = &g_array_index (explanation->ranking, PsRanked, i);
      PsPartition listed = ranked->candidate.partition;

      listed.use_grouped_width = partition->use_grouped_width;
      if (!ps_partition_equal (&listed, partition, explanation->stage->view.params.n_dims))
        continue;

      *partition = ranked->candidate.partition;
      if (ranked->chosen)
        break;
    }
}

static gboolean
read_partition (const char *text, const PsStageExplanation *explanation, PsPartition *partition,
                GError **error)
{
  const PsStage *stage = explanation->stage;
  const guint n_dims = stage->view.params.n_dims;
  const gboolean is_json = strpbrk (text, "{\"") != NULL;
  g_autoptr (GError) fault = NULL;

  if (is_json ? ps_partition_from_json (text, n_dims, partition, &fault)
              : ps_partition_from_words (text, n_dims, partition))
    {
      if (strstr (text, "useGroupedWidth") == NULL)
        infer_view (explanation, is_json, partition);
      return TRUE;
    }

  g_autoptr (JsonNode) pin = ps_pin_to_json (&stage->choice.chosen.partition, n_dims);
  g_autofree char *json = json_to_string (pin, FALSE);

  /* Translators: the reason, then one partition in two forms. */
  g_set_error (error, PS_ERROR, PS_ERROR_VALUE,
               _ ("--why-not: %s A partition of this stage looks like '%s' or '%s'."),
               fault != NULL ? fault->message : _ ("That is no partition."),
               ps_word_partition (&stage->choice.chosen.partition, n_dims).str, json);
  return FALSE;
}

static gboolean
ask_why_not (PsCli *cli, PsExplanation *explanation, GError **error)
{
  const char *text = ps_cli_get (cli, "why-not");
  PsStageExplanation *first = explanation->stages;
  PsPartition partition;

  if (text == NULL)
    return TRUE;

  if (explanation->n_stages == 0)
    {
      g_set_error_literal (error, PS_ERROR, PS_ERROR_VALUE,
                           _ ("This plan does not use the pooling planner, so it has no partition "
                              "to question. Leave out --why-not to see its route."));
      return FALSE;
    }

  if (!read_partition (text, first, &partition, error))
    return FALSE;

  first->has_why_not = TRUE;
  first->why_not = ps_why_not (&first->stage->space, &first->stage->choice, &partition);

  return TRUE;
}

static void
show_progress (guint n_done, guint n_jobs, gpointer cli)
{
  ps_cli_progress (cli, _ ("Simulating candidates"), (double) n_done / n_jobs);
}

static void
put_tiles (JsonObject *result, const PsTiming *timing, guint32 step, const guint32 *tiles)
{
  for (PsPassId pass = 0; pass < PS_N_PASSES; pass++)
    if (timing->plan->passes[pass].requested && tiles[pass] != PS_NONE)
      json_object_set_object_member (
          json_object_get_object_member (result, ps_pass_id_to_string (pass)), "tile",
          ps_tile_account_to_json (timing, ps_cli_scope_of_step (pass, step), tiles[pass]));
}

static void
add_tiles (PsDocument *document, const PsTiming *timing, guint32 step, const guint32 *tiles)
{
  for (PsPassId pass = 0; pass < PS_N_PASSES; pass++)
    if (timing->plan->passes[pass].requested && tiles[pass] != PS_NONE)
      {
        g_autoptr (PsTileAccount) account =
            ps_tile_account_new (timing, ps_cli_scope_of_step (pass, step), tiles[pass]);

        ps_document_print (document, PS_TEXT_SECTION, _ ("%s: tile %u"), ps_name_pass (pass),
                           tiles[pass]);
        ps_document_add_tile_account (document, timing, account);
      }
}

static gboolean
explain_layer (PsCli *cli, const PsCliLayer *layer, gpointer user_data, GError **error)
{
  const guint64 *n_top = user_data;
  GCancellable *cancellable = ps_cli_get_cancellable (cli);
  g_autoptr (PsTiming) timing =
      ps_timing_new_for_problem (&layer->layer->problem, layer->phase, cancellable, error);
  PsStageFilter filter = PS_ALL_STAGES;
  guint32 tiles[PS_N_PASSES];

  if (timing == NULL || !read_role (cli, &filter, error)
      || !ps_cli_get_step (cli, &layer->layer->problem, &filter.step, error)
      || !ps_cli_get_tiles (cli, timing, filter.step, tiles, error))
    return FALSE;

  g_autoptr (PsExplanation) explanation =
      ps_explanation_new (timing->plan, filter, (guint) *n_top, cancellable, error);

  if (explanation == NULL)
    return FALSE;
  if (filter.has_role && explanation->n_stages == 0)
    return refuse_stage (cli, error);
  if (!ask_why_not (cli, explanation, error)
      || (ps_cli_has (cli, "simulate")
          && !ps_explanation_simulate (explanation, show_progress, cli, cancellable, error)))
    return FALSE;

  if (ps_cli_has (cli, "json"))
    {
      g_autoptr (JsonNode) result = ps_explanation_to_json (explanation);

      put_tiles (json_node_get_object (result), timing, filter.step, tiles);
      ps_cli_print_json (cli, result);
      return TRUE;
    }

  g_autoptr (PsDocument) document = ps_cli_document_new (cli);

  /* A question about partitions is still answered. */
  if (ps_cli_has (cli, "tile") && !ps_cli_has (cli, "why-not") && !ps_cli_has (cli, "simulate")
      && !ps_cli_has (cli, "top"))
    {
      ps_document_add_problem (document, timing, filter.step);
      add_tiles (document, timing, filter.step, tiles);
      return TRUE;
    }

  g_autoptr (GArray) diagnostics = ps_diagnostics_new_for_layer (layer->layer, timing, NULL);

  ps_document_add_explanation (document, timing, explanation);
  add_tiles (document, timing, filter.step, tiles);
  ps_document_add_diagnostics (document, diagnostics);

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
  { "tile", "N", N_ ("Say why tile N, or the “slowest”, takes as long as it does") },
  { "why-not", "PARTITION",
    N_ ("Say why the first stage shown did not get this partition, "
        "written as it is printed or as a pin") },
  PS_CLI_STEP_OPTION,
  { NULL },
};

static const PsCliExample examples[] = {
  { "problem.json --top 10 --simulate", N_ ("See whether a runner-up would simulate faster") },
  { "problem.json --why-not 'groups of 16; parts: channels 1, batch 1, field 28x28'",
    N_ ("Ask about a partition of your own") },
  { "problem.json --tile slowest", N_ ("See what holds the slowest tile up") },
  { NULL },
};

const PsCommand ps_command_explain = {
  .name = "explain",
  .usage = "SOURCE [--json] [--top N] [--why-not PARTITION] [--tile N]",
  .summary = N_ ("Show each decision, the ranked candidates, and where the cycles go"),
  .options = options,
  .examples = examples,
  .n_sources = 1,
  .run = run,
};
