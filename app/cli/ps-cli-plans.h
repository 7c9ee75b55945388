/* What the commands that show plans share: the options --step and --fail-on, and a survey. */

#pragma once

#include "app/cli/ps-cli.h"
#include "sim/analysis/ps-survey.h"

#include <glib/gi18n-lib.h>

#define PS_CLI_STEP_OPTION                                                                         \
  {                                                                                                \
    "step", "N", N_ ("Show only step N of the recipe, counting from 1")                            \
  }
#define PS_CLI_FAIL_ON_OPTION                                                                      \
  {                                                                                                \
    "fail-on", "error|warning",                                                                    \
        N_ ("Exit with 1 if a layer has such a diagnostic, or a worse one")                        \
  }

/* The index of the step that --step names, or PS_NONE. Fails if the problem has no such step. */
gboolean ps_cli_get_step (PsCli *cli, const PsProblem *problem, guint32 *step, GError **error);

/* Fails if --fail-on has a value that it cannot take. Call it before any work. */
gboolean ps_cli_check_fail_on (PsCli *cli, GError **error);
/* Reports each PsDiagnostic that --fail-on does not let pass, and makes the status 1. */
void ps_cli_apply_fail_on (PsCli *cli, const PsLayer *layer, guint index,
                           const GArray *diagnostics);

/* With progress on a terminal. */
PsSurvey *ps_cli_survey (PsCli *cli, const PsLayers *layers, PsSpan picked, PsPhase phase,
                         GError **error);
