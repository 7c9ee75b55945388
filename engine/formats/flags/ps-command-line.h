/* A problem as a shell command, in both directions. */

#pragma once

#include "engine/problem/ps-problem.h"

/* Reads a pasted pooling_layer or poolscope-cli command, with its prompt, path, quotes, line
 * continuations and redirections; or bare flags; or what ps_command_line_format() wrote. Nothing is
 * run or expanded. `phase` is left alone unless the command sets it. Does not validate. */
gboolean ps_command_line_parse (const char *text, PsProblem *problem, PsPhase *phase,
                                GError **error);

typedef struct
{
  GString *text;
  gsize line; /* from 1 */
} PsCommandText;

/* The commands in a script or a list of them, as PsCommandText. Stops past PS_MAX_LAYERS. */
GArray *ps_command_line_split (const char *text);

/* A `poolscope-cli plan` command for a POSIX shell. Its flags are pooling_layer's own; where those
 * cannot express the problem, it pipes in JSON instead. */
char *ps_command_line_format (const PsProblem *problem, PsPhase phase);

/* The same for any command of poolscope-cli, keeping the problem's name, which no flag can. */
char *ps_command_line_format_named (const PsProblem *problem, PsPhase phase, const char *verb);
