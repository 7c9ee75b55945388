/* `layers`: what a model or a log holds, and what each layer costs. */

#include "config.h"

#include "app/cli/ps-cli-plans.h"
#include "app/cli/ps-commands.h"
#include "app/document/json/ps-layers-json.h"
#include "app/document/ps-layer-sections.h"

static void
print_text (PsCli *cli, const PsSurvey *survey)
{
  g_autoptr (PsDocument) document = ps_cli_document_new (cli);

  if (ps_span_length (survey->picked) == 0)
    {
      ps_document_add_text (document, PS_TEXT_BODY, _ ("There are no pooling layers."));
    }
  else
    {
      ps_document_take_table (document, ps_table_of_layers (survey, NULL, G_MAXUINT));
      ps_document_take_text (document, PS_TEXT_BODY, ps_describe_layer_figures (survey));
      ps_document_take_text (document, PS_TEXT_BODY, ps_describe_survey (survey));
    }

  ps_document_take_headed_table (document, PS_TEXT_SECTION, _ ("Diagnostics"),
                                 ps_table_of_findings (survey));
  ps_document_add_layer_details (document, survey);
}

/* A gate must not pass what it could not look at. */
static void
fail_on_unplanned (PsCli *cli, const PsLayers *layers, guint index)
{
  g_autofree char *name = ps_layer_dup_name (ps_layers_get (layers, index), index);

  ps_cli_warn (cli, _ ("--fail-on: “%s” cannot be planned."), name);
  ps_cli_set_status (cli, PS_EXIT_VERIFICATION_FAILED);
}

static gboolean
run_layers (PsCli *cli, GError **error)
{
  PsSpan picked;
  const PsLayers *layers =
      ps_cli_check_fail_on (cli, error) ? ps_cli_get_layers (cli, &picked, error) : NULL;
  g_autoptr (PsSurvey) survey =
      layers != NULL ? ps_cli_survey (cli, layers, picked, layers->phase, error) : NULL;

  if (survey == NULL)
    return FALSE;

  if (ps_cli_has (cli, "json"))
    {
      g_autoptr (JsonNode) node = ps_survey_to_json (survey);

      ps_cli_print_json (cli, node);
    }
  else
    {
      print_text (cli, survey);
    }

  for (guint i = (guint) picked.begin; i < picked.end; i++)
    {
      const PsLayerCost *cost = &survey->costs[i];

      /* A model's layer without a plan is a finding, but a bad line of JSON Lines is bad input. */
      if (cost->is_planned)
        ps_cli_apply_fail_on (cli, ps_layers_get (layers, i), i, cost->diagnostics);
      else if (layers->kind == PS_SOURCE_LINES)
        ps_cli_refuse_layer (cli, layers, i, ps_message_get_text (cost->obstacle));
      else if (ps_cli_has (cli, "fail-on"))
        fail_on_unplanned (cli, layers, i);
    }

  return TRUE;
}

const PsCommand ps_command_layers = {
  .name = "layers",
  .usage = "SOURCE [--json] [--dim NAME=N]",
  .summary = N_ ("List the pooling layers of a model or a log"),
  .options =
      (const PsCliOption[]){
          { "json", NULL, N_ ("Print one object, with each layer’s problem") },
          PS_CLI_FAIL_ON_OPTION,
          { NULL },
      },
  .examples =
      (const PsCliExample[]){
          { "model.onnx --dim batch=4", N_ ("List a model’s layers at batch 4") },
          { "compile.log", N_ ("Set the plans that PopLibs logged beside ours") },
          { NULL },
      },
  .n_sources = 1,
  .run = run_layers,
};
