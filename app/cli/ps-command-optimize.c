/* `optimize`: faster lowerings of each layer, or the best one handed back as code or a file. */

#include "config.h"

#include "app/cli/ps-cli-rewrite.h"
#include "app/cli/ps-commands.h"
#include "app/document/json/ps-faster-json.h"
#include "app/document/ps-faster-sections.h"
#include "app/document/ps-plan-sections.h"
#include "app/system/ps-atomic-file.h"
#include "app/words/ps-faster-words.h"
#include "engine/formats/json/ps-problem-json.h"
#include "engine/ps-error.h"
#include "engine/ps-text.h"

#include <glib/gi18n-lib.h>
#include <string.h>

#define MAX_TOP 100

static gboolean
refuse_choice (const char *option, const char *given, const char *choices, GError **error)
{
  g_autofree char *excerpt = ps_text_excerpt (given);

  g_set_error (error, PS_ERROR, PS_ERROR_VALUE, _ ("%s is “%s”. Use one of: %s."), option, excerpt,
               choices);
  return FALSE;
}

static gboolean
read_options (const PsCli *cli, PsOptimiseOptions *options, GError **error)
{
  const char *needs = ps_cli_get (cli, "needs");
  guint64 n_top = PS_DEFAULT_N_FASTER;

  if (!ps_cli_get_number (cli, "top", 1, MAX_TOP, &n_top, error))
    return FALSE;

  *options =
      (PsOptimiseOptions){ .needs = PS_NEEDS_MODEL, .n_top = (guint) n_top, .wants_advice = TRUE };
  for (PsNeeds known = PS_NEEDS_OPTION; needs != NULL && known <= PS_NEEDS_PATCH; known++)
    if (g_ascii_strcasecmp (needs, ps_needs_to_string (known)) == 0)
      {
        options->needs = known;
        needs = NULL;
      }

  return needs == NULL || refuse_choice ("--needs", needs, "option, model, patch", error);
}

/* From --emit, or else from the ending of the output. PS_N_CODE_KINDS if no code is wanted. */
static gboolean
read_code_kind (const PsCli *cli, PsCodeKind *kind, GError **error)
{
  const char *emit = ps_cli_get (cli, "emit");
  const char *output = ps_cli_get (cli, "output");

  for (*kind = 0; *kind < PS_N_CODE_KINDS; (*kind)++)
    if (emit != NULL ? g_ascii_strcasecmp (emit, ps_code_kind_to_string (*kind)) == 0
                     : output != NULL && g_str_has_suffix (output, ps_code_kind_get_ending (*kind)))
      return TRUE;

  return emit == NULL || refuse_choice ("--emit", emit, "torch, poplibs", error);
}

static void
print_optimisation (PsCli *cli, const PsOptimisation *found)
{
  if (ps_cli_has (cli, "json"))
    {
      g_autoptr (JsonNode) result = ps_optimisation_to_json (found);

      ps_cli_print_json (cli, result);
      return;
    }

  g_autoptr (PsDocument) document = ps_cli_document_new (cli);

  ps_document_add_problem (document, found->baseline, PS_NONE);
  ps_document_add_optimisation (document, found);
}

static gboolean
optimise_layer (PsCli *cli, const PsCliLayer *layer, gpointer user_data, GError **error)
{
  PsOptimiseOptions *options = user_data;

  options->phase = layer->phase;

  g_autoptr (PsOptimisation) found =
      ps_optimise (&layer->layer->problem, options, ps_cli_get_cancellable (cli), error);

  if (found != NULL)
    print_optimisation (cli, found);

  return found != NULL;
}

static gboolean
hand_back (PsCli *cli, PsOptimiseOptions *options, PsCodeKind kind, GError **error)
{
  const char *output = ps_cli_get (cli, "output");
  PsCliSource source;
  PsCliLayer layer;

  if (!ps_cli_get_source (cli, 0, &source, error)
      || !ps_cli_get_only_layer (cli, &source, &layer, error)
      || !ps_cli_check_output (cli, "output", NULL, error))
    return FALSE;

  options->phase = layer.phase;
  if (kind == PS_CODE_TORCH)
    {
      options->needs = MIN (options->needs, PS_NEEDS_MODEL);
      options->accepts = ps_torch_can_express;
      options->user_data = (gpointer) &layer.layer->problem;
    }

  g_autoptr (PsOptimisation) found =
      ps_optimise (&layer.layer->problem, options, ps_cli_get_cancellable (cli), error);

  if (found == NULL)
    return FALSE;

  const PsFaster *best = ps_optimisation_get_best (found, options->needs);
  g_autofree char *text =
      kind < PS_N_CODE_KINDS
          ? ps_faster_to_code (found, best, kind)
          : ps_problem_to_file_text (&(best != NULL ? best : &found->plain)->problem);

  if (output == NULL)
    {
      ps_cli_write (cli, text);
      return TRUE;
    }

  if (!ps_atomic_file_write_data (output, text, strlen (text), ps_cli_get_cancellable (cli), error))
    return FALSE;

  print_optimisation (cli, found);
  return TRUE;
}

static gboolean
rewrite_model (PsCli *cli, const PsOptimiseOptions *options, GError **error)
{
  if (options->needs == PS_NEEDS_MODEL && !ps_cli_has (cli, "emit"))
    return ps_cli_rewrite_model (cli, ps_cli_get (cli, "output"), error);

  g_set_error_literal (
      error, PS_ERROR, PS_ERROR_VALUE,
      _ ("A model holds no code, options or patches. Leave out --emit and --needs."));
  return FALSE;
}

static gboolean
run (PsCli *cli, GError **error)
{
  PsOptimiseOptions options;
  PsCodeKind kind;

  if (!read_options (cli, &options, error) || !read_code_kind (cli, &kind, error))
    return FALSE;

  if (ps_cli_path_is_model (ps_cli_get (cli, "output")))
    return rewrite_model (cli, &options, error);

  if (kind < PS_N_CODE_KINDS && ps_cli_has (cli, "json") && !ps_cli_has (cli, "output"))
    {
      g_set_error_literal (
          error, PS_ERROR, PS_ERROR_VALUE,
          _ ("--emit and --json both print. Add -o FILE for the code, or leave one out."));
      return FALSE;
    }

  if (kind < PS_N_CODE_KINDS || ps_cli_has (cli, "output"))
    return hand_back (cli, &options, kind, error);

  return ps_cli_each_layer (cli, optimise_layer, &options, error);
}

static const PsCliOption options[] = {
  { "needs", "WHAT",
    N_ ("The most that a candidate may need: option, model (the default) or patch") },
  { "top", "N", N_ ("List at most N candidates (5 unless given)") },
  { "json", NULL, N_ ("Print one line of JSON for each layer") },
  { "emit", "KIND", N_ ("Print the best candidate as code: torch or poplibs") },
  { "output", "FILE",
    N_ ("Write that code, the best candidate as a problem file, or a faster .onnx"), 'o' },
  { NULL },
};

static const PsCliExample examples[] = {
  { "--field 20x20 --channels 512 --kernel-size 13 --padding 6",
    N_ ("Find a faster lowering that stock PopLibs runs") },
  { "problem.json --single-phase fwd --needs patch",
    N_ ("For inference, and with changes to PopLibs") },
  { "problem.json --emit torch -o pool.py", N_ ("Take the best one away as a PyTorch module") },
  { "model.onnx -o faster.onnx", N_ ("Replace each pool of a model by a faster recipe") },
  { NULL },
};

const PsCommand ps_command_optimize = {
  .name = "optimize",
  .usage = "SOURCE [--needs model|patch] [--top N] [--json] [--emit torch|poplibs] [-o FILE]",
  .summary = N_ ("Find a faster lowering than PopLibs’, proved to compute the layer"),
  .options = options,
  .examples = examples,
  .n_sources = 1,
  .run = run,
};
