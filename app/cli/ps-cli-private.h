/* What the files of the frame share. Commands use ps-cli.h alone. */

#pragma once

#include "app/cli/ps-cli.h"

#define PS_CLI_PROGRAM "poolscope-cli"
#define PS_CLI_MAX_SOURCES 2

typedef struct
{
  const PsCliOption *option;
  const char *value; /* "" if it takes none */
} PsCliGiven;

struct PsCli
{
  const PsCommand *command;
  GArray *given;    /* of PsCliGiven, in order */
  GPtrArray *words; /* ends with NULL */
  PsSourceArgs *sources[PS_CLI_MAX_SOURCES];
  GPtrArray *loaded;            /* of PsLayers */
  const PsLayers *first_layers; /* once ps_cli_get_layers() has loaded them */
  PsSpan first_picked;
  gboolean is_for_programs;
  GHashTable *notes;         /* those already printed, while no layer is current */
  const PsCliLayer *current; /* during ps_cli_each_layer() */

  GCancellable *cancellable;
  PsExit status;
  gboolean has_document;
  int write_errno; /* of the first write to standard output that failed */

  GMutex progress_lock;
  gboolean has_terminal;
  gboolean progress_is_shown;
  gint64 next_progress_time;
};

/* `words` follow the command's name, and outlive `cli`. */
gboolean ps_cli_parse_arguments (PsCli *cli, const char *const *words, GError **error);

void ps_cli_hide_progress (PsCli *cli);

char *ps_cli_describe_program (const PsCommand *const *commands);
char *ps_cli_describe_command (const PsCommand *command);
