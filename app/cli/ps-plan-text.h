/* Plans as aligned text for people: the parts that several commands print. */

#pragma once

#include "app/cli/ps-cli.h"
#include "app/cli/ps-table.h"
#include "sim/analysis/ps-diagnostics.h"

/* Frees the table. */
void ps_print_table (PsCli *cli, PsTable *table);
/* Wrapped, and indented as a table is. */
void ps_print_paragraph (PsCli *cli, const char *text, guint indent);

/* Its name, the layer, the output's shape and the target. */
void ps_print_problem (PsCli *cli, const PsPlan *plan);
/* After an empty line: "Forward: Pooling". */
void ps_print_pass_heading (PsCli *cli, const PsPass *pass);

/* The problem, then each requested pass with its stages and figures. */
void ps_print_plan (PsCli *cli, const PsTiming *timing, gboolean with_vertices);
/* Nothing if there are none. `verdicts` may be NULL. */
void ps_print_diagnostics (PsCli *cli, const PsTiming *timing, const PsVerdict *verdicts);
/* What ends a layer's text: an empty line if more may follow. */
void ps_print_layer_end (PsCli *cli, const PsCliLayer *layer);
