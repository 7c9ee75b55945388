/* `run`: plans each layer of a source, simulates it, and verifies the values. */

#include "config.h"

#include "app/cli/ps-cli-plans.h"
#include "app/cli/ps-commands.h"
#include "app/document/json/ps-result-json.h"
#include "app/document/ps-plan-sections.h"
#include "app/document/ps-verdict-section.h"
#include "app/system/ps-atomic-file.h"
#include "engine/ps-error.h"
#include "engine/ps-text.h"
#include "sim/execute/ps-npy.h"

#include <glib/gi18n-lib.h>

static const char *const tensor_options[PS_N_TENSORS + 1] = {
  [PS_TENSOR_INPUT] = "input",
  [PS_TENSOR_OUTPUT] = "output",
  [PS_TENSOR_GRAD_OUTPUT] = "grad-output",
  [PS_TENSOR_GRAD_INPUT] = "grad-input",
};

static gboolean
read_data_kind (PsCli *cli, PsDataKind *kind, GError **error)
{
  const char *text = ps_cli_get (cli, "data");

  if (text == NULL)
    return TRUE;

  for (*kind = 0; *kind < PS_N_DATA_KINDS; (*kind)++)
    if (g_ascii_strcasecmp (text, ps_data_kind_to_string (*kind)) == 0)
      return TRUE;

  g_autofree char *shown = ps_text_excerpt (text);

  g_set_error (error, PS_ERROR, PS_ERROR_VALUE, _ ("--data is “%s”. Use random, ramp or ties."),
               shown);
  return FALSE;
}

static gboolean
check_tensor_options (PsCli *cli, GError **error)
{
  PsSpan picked;
  const PsLayers *layers = ps_cli_get_layers (cli, &picked, error);

  if (layers == NULL)
    return FALSE;

  for (PsTensorId id = 0; id < PS_N_TENSORS; id++)
    {
      const gboolean is_gradient = id == PS_TENSOR_GRAD_OUTPUT || id == PS_TENSOR_GRAD_INPUT;

      if (!ps_cli_has (cli, tensor_options[id]))
        continue;

      if (ps_span_length (picked) > 1)
        {
          g_set_error (
              error, PS_ERROR, PS_ERROR_VALUE,
              _ ("--%s is for one layer, and the source has several. Pick one with --layer."),
              tensor_options[id]);
          return FALSE;
        }
      if (is_gradient && layers->phase == PS_PHASE_FWD)
        {
          g_set_error (error, PS_ERROR, PS_ERROR_VALUE,
                       _ ("--%s needs the backward pass. Use --single-phase all or bwd."),
                       tensor_options[id]);
          return FALSE;
        }
    }

  return ps_cli_check_output (cli, tensor_options[PS_TENSOR_OUTPUT], tensor_options, error)
         && ps_cli_check_output (cli, tensor_options[PS_TENSOR_GRAD_INPUT], tensor_options, error);
}

/* Leaves `tensor` NULL if the option is absent. */
static gboolean
load_tensor (PsCli *cli, const PsPlan *plan, PsTensorId id, PsTensor **tensor, GError **error)
{
  const char *path = ps_cli_get (cli, tensor_options[id]);

  if (path == NULL)
    return TRUE;

  g_autoptr (GFile) file = g_file_new_for_path (path);

  *tensor = ps_npy_load (file, ps_plan_get_tensor_shape (plan, id), plan->problem.dtype,
                         ps_cli_get_cancellable (cli), error);

  return *tensor != NULL;
}

static gboolean
write_tensor (GOutputStream *stream, gpointer tensor, GCancellable *cancellable, GError **error)
{
  return ps_npy_write (tensor, stream, cancellable, error);
}

static gboolean
save_tensor (PsCli *cli, const PsRun *run, PsTensorId id, GError **error)
{
  const char *path = ps_cli_get (cli, tensor_options[id]);

  return path == NULL
         || ps_atomic_file_write (path, write_tensor, run->tensors[id],
                                  ps_cli_get_cancellable (cli), error);
}

static void
show_progress (double fraction, gpointer cli)
{
  ps_cli_progress (cli, _ ("Simulating"), fraction);
}

static PsRun *
simulate (PsCli *cli, const PsPlan *plan, PsData data, GError **error)
{
  const PsRunOptions run_options = { .progress = show_progress, .progress_data = cli };
  g_autoptr (PsTensor) input = NULL;
  g_autoptr (PsTensor) grad_output = NULL;

  if (!load_tensor (cli, plan, PS_TENSOR_INPUT, &input, error)
      || !load_tensor (cli, plan, PS_TENSOR_GRAD_OUTPUT, &grad_output, error))
    return NULL;

  data.input = input;
  data.grad_output = grad_output;

  return ps_run_new (plan, &data, &run_options, ps_cli_get_cancellable (cli), error);
}

static gboolean
run_layer (PsCli *cli, const PsCliLayer *layer, gpointer user_data, GError **error)
{
  guint32 step = PS_NONE;

  if (!ps_cli_get_step (cli, &layer->layer->problem, &step, error))
    return FALSE;

  const PsData *data = user_data;
  g_autoptr (PsTiming) timing = ps_timing_new_for_problem (&layer->layer->problem, layer->phase,
                                                           ps_cli_get_cancellable (cli), error);
  g_autoptr (PsRun) run = timing != NULL ? simulate (cli, timing->plan, *data, error) : NULL;

  if (run == NULL || !save_tensor (cli, run, PS_TENSOR_OUTPUT, error)
      || !save_tensor (cli, run, PS_TENSOR_GRAD_INPUT, error))
    return FALSE;

  if (ps_cli_has (cli, "strict") ? run->grade != PS_GRADE_VERIFIED : !run->passed)
    ps_cli_set_status (cli, PS_EXIT_VERIFICATION_FAILED);

  g_autoptr (GArray) diagnostics =
      ps_diagnostics_new_for_layer (layer->layer, timing, run->verdicts);

  ps_cli_apply_fail_on (cli, layer->layer, layer->index, diagnostics);
  if (ps_cli_has (cli, "json"))
    {
      g_autoptr (JsonNode) result = ps_result_to_json (layer->layer, timing, run, FALSE);

      ps_cli_print_json (cli, result);
      return TRUE;
    }

  g_autoptr (PsDocument) document = ps_cli_document_new (cli);

  ps_document_add_plan (document, timing, step, FALSE);
  ps_document_add_diagnostics (document, diagnostics);
  ps_document_add_verdicts (document, run);

  return TRUE;
}

static gboolean
run_command (PsCli *cli, GError **error)
{
  PsData data = { 0 };

  return ps_cli_get_number (cli, "seed", 0, G_MAXINT64, &data.seed, error)
         && read_data_kind (cli, &data.kind, error) && check_tensor_options (cli, error)
         && ps_cli_check_fail_on (cli, error) && ps_cli_each_layer (cli, run_layer, &data, error);
}

static const PsCliOption options[] = {
  { "json", NULL, N_ ("Print one line of JSON for each layer") },
  { "strict", NULL, N_ ("Exit with 1 if the values are right but imprecise, too") },
  { "data", "KIND", N_ ("Generate random data (the default), a ramp, or many ties") },
  { "seed", "N", N_ ("Seed the generated data") },
  { "input", "X.npy", N_ ("Read the input, as [N, C, field…]") },
  { "grad-output", "G.npy", N_ ("Read the gradient of the output") },
  { "output", "Y.npy", N_ ("Write the output") },
  { "grad-input", "DX.npy", N_ ("Write the gradient of the input") },
  PS_CLI_STEP_OPTION,
  PS_CLI_FAIL_ON_OPTION,
  { NULL },
};

static const PsCliExample examples[] = {
  { "problem.json", N_ ("Simulate both passes on random data, and verify them") },
  { "problem.json --input x.npy --output y.npy", N_ ("Pool your own tensor") },
  { "problem.json --data ties", N_ ("See what tied maxima do to the gradient") },
  { NULL },
};

const PsCommand ps_command_run = {
  .name = "run",
  .usage = "SOURCE [--json] [--strict] [--seed N] [--input X.npy] [--output Y.npy]",
  .summary = N_ ("Plan, simulate the tiles, and verify the values"),
  .options = options,
  .examples = examples,
  .n_sources = 1,
  .run = run_command,
};
