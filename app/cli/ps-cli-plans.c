#include "config.h"

#include "app/cli/ps-cli-plans.h"

#include "app/document/ps-layer-sections.h"
#include "app/sources/ps-source-args.h"
#include "app/words/ps-diagnostic-words.h"
#include "engine/ps-error.h"
#include "engine/ps-text.h"

gboolean
ps_cli_get_step (PsCli *cli, const PsProblem *problem, guint32 *step, GError **error)
{
  return ps_source_args_parse_step (ps_cli_get (cli, "step"), problem, step, error);
}

static gboolean
fails_on (PsCli *cli, PsSeverity severity)
{
  return ps_cli_has (cli, "fail-on")
         && g_ascii_strcasecmp (ps_cli_get (cli, "fail-on"), ps_severity_to_string (severity)) == 0;
}

gboolean
ps_cli_check_fail_on (PsCli *cli, GError **error)
{
  if (!ps_cli_has (cli, "fail-on") || fails_on (cli, PS_SEVERITY_ERROR)
      || fails_on (cli, PS_SEVERITY_WARNING))
    return TRUE;

  g_autofree char *shown = ps_text_excerpt (ps_cli_get (cli, "fail-on"));

  g_set_error (error, PS_ERROR, PS_ERROR_VALUE, _ ("--fail-on is “%s”. Use error or warning."),
               shown);
  return FALSE;
}

void
ps_cli_apply_fail_on (PsCli *cli, const PsLayer *layer, guint index, const GArray *diagnostics)
{
  for (guint i = 0; ps_cli_has (cli, "fail-on") && i < diagnostics->len; i++)
    {
      const PsDiagnostic *diagnostic = &g_array_index (diagnostics, PsDiagnostic, i);
      const PsSeverity severity = ps_diagnostic_get_severity (diagnostic);

      if (severity != PS_SEVERITY_ERROR && !fails_on (cli, severity))
        continue;

      g_auto (PsDiagnosticWords) words = ps_diagnostic_describe (diagnostic);
      g_autofree char *name = ps_layer_dup_name (layer, index);

      ps_cli_warn (cli, "--fail-on: %s: %s [%s]", name, words.title,
                   ps_diagnostic_get_code (diagnostic));
      ps_cli_set_status (cli, PS_EXIT_VERIFICATION_FAILED);
    }
}

static void
show_progress (guint n_done, guint n_jobs, gpointer cli)
{
  ps_cli_progress (cli, _ ("Planning"), (double) n_done / n_jobs);
}

PsSurvey *
ps_cli_survey (PsCli *cli, const PsLayers *layers, PsSpan picked, PsPhase phase, GError **error)
{
  return ps_survey_new (layers, picked, phase, show_progress, cli, ps_cli_get_cancellable (cli),
                        error);
}
