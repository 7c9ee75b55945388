/* The text that `explain` prints. */

#pragma once

#include "app/cli/ps-cli.h"
#include "app/document/json/ps-explain-json.h"

/* Each requested pass with its decisions, those of `stages` that are its own, and its cycles by
 * cause. With `is_one_stage`, only the pass of that stage. */
void ps_print_explanation (PsCli *cli, const PsTiming *timing, const PsStageExplanation *stages,
                           guint n_stages, gboolean is_one_stage);
