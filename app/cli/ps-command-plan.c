/* `plan`: lowers and times each layer of a source. */

#include "config.h"

#include "app/cli/ps-cli-plans.h"
#include "app/cli/ps-commands.h"
#include "app/document/json/ps-result-json.h"
#include "app/document/ps-plan-sections.h"

#include <glib/gi18n-lib.h>

static gboolean
plan_layer (PsCli *cli, const PsCliLayer *layer, gpointer user_data, GError **error)
{
  guint32 step = PS_NONE;

  if (!ps_cli_get_step (cli, &layer->layer->problem, &step, error))
    return FALSE;

  const gboolean with_vertices = ps_cli_has (cli, "vertices");
  g_autoptr (PsTiming) timing = ps_timing_new_for_problem (&layer->layer->problem, layer->phase,
                                                           ps_cli_get_cancellable (cli), error);

  if (timing == NULL)
    return FALSE;

  g_autoptr (GArray) diagnostics = ps_diagnostics_new_for_layer (layer->layer, timing, NULL);

  ps_cli_apply_fail_on (cli, layer->layer, layer->index, diagnostics);
  if (ps_cli_has (cli, "json"))
    {
      if (with_vertices && !ps_result_check_vertices (timing->plan, error))
        return FALSE;

      g_autoptr (JsonNode) result = ps_result_to_json (layer->layer, timing, NULL, with_vertices);

      ps_cli_print_json (cli, result);
      return TRUE;
    }

  g_autoptr (PsDocument) document = ps_cli_document_new (cli);

  ps_document_add_plan (document, timing, step, with_vertices);
  ps_document_add_diagnostics (document, diagnostics);

  return TRUE;
}

static gboolean
run (PsCli *cli, GError **error)
{
  return ps_cli_check_fail_on (cli, error) && ps_cli_each_layer (cli, plan_layer, NULL, error);
}

static const PsCliOption options[] = {
  { "json", NULL, N_ ("Print one line of JSON for each layer") },
  { "vertices", NULL, N_ ("List each tile's vertex; with --json, its worklists too") },
  PS_CLI_STEP_OPTION,
  PS_CLI_FAIL_ON_OPTION,
  { NULL },
};

static const PsCliExample examples[] = {
  { "--field 112x112 --channels 64 --kernel-size 3 --stride 2", N_ ("Plan a pool from flags") },
  { "problem.json --json --vertices", N_ ("Get every vertex and worklist") },
  { "model.onnx --single-phase fwd", N_ ("Plan the forward pass of every pool in a model") },
  { NULL },
};

const PsCommand ps_command_plan = {
  .name = "plan",
  .usage = "SOURCE [--json] [--vertices]",
  .summary = N_ ("Show the lowering, partition, cycles and diagnostics"),
  .options = options,
  .examples = examples,
  .n_sources = 1,
  .run = run,
};
