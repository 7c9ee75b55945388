/* The frame that every command runs in: arguments, help, sources, output and the exit
 * status. A command is a PsCommand in a file of its own, and a row in the table in main.c.
 *
 * A command returns FALSE with an error for bad input; the frame prints it and exits with 2. */

#pragma once

#include "app/document/ps-document.h"
#include "app/sources/ps-source-args.h"

#include <json-glib/json-glib.h>

typedef enum
{
  PS_EXIT_DONE = 0,
  PS_EXIT_VERIFICATION_FAILED = 1,
  PS_EXIT_BAD_INPUT = 2,
} PsExit;

typedef struct PsCli PsCli;

/* Texts in the next three are marked with N_(); the frame translates them. */

typedef struct
{
  const char *name;     /* without dashes; NULL ends a list */
  const char *argument; /* such as "N"; NULL if it takes none */
  const char *description;
  char letter;          /* the short form, or 0 */
  gboolean takes_pairs; /* further words like KEY=VALUE may follow its own */
} PsCliOption;

typedef struct
{
  const char *arguments; /* what follows the command's name, not translated; NULL ends a list */
  const char *description;
} PsCliExample;

typedef struct
{
  const char *name;
  const char *usage; /* "SOURCE [--json]"; not translated */
  const char *summary;
  const PsCliOption *options; /* besides --help and those of sources */
  const PsCliExample *examples;
  guint n_sources; /* 0, 1 or 2. With 0, other words are for ps_cli_get_words() */
  gboolean (*run) (PsCli *cli, GError **error);
  const char *program; /* instead of `run`: the sibling program that takes over */
} PsCommand;

/* The whole of main(). `commands` ends with NULL. */
int ps_cli_main (const PsCommand *const *commands, int argc, char **argv);

/* Options, by name. Of one given twice, the last counts. */

gboolean ps_cli_has (const PsCli *cli, const char *option);
const char *ps_cli_get (const PsCli *cli, const char *option); /* NULL if absent */
GStrv ps_cli_dup_all (const PsCli *cli, const char *option);   /* every value, in order */

/* Leaves `value` alone if the option is absent. */
gboolean ps_cli_get_number (const PsCli *cli, const char *option, guint64 min, guint64 max,
                            guint64 *value, GError **error);
const char *const *ps_cli_get_words (const PsCli *cli);

/* Cancelled when standard output cannot be written. Pass it to all long work and return the error.
 * Ctrl-C simply ends the program, which is safe because files are written atomically. */
GCancellable *ps_cli_get_cancellable (const PsCli *cli);

/* The highest status set is the program's. */
void ps_cli_set_status (PsCli *cli, PsExit status);

/* Sources. What they return belongs to the frame. */

typedef struct
{
  const PsLayers *source;
  const PsLayer *layer; /* never an unsupported one; plan `layer->problem` */
  guint index;          /* in the source */
  PsPhase phase;
  gboolean is_only; /* the command covers no other layer */
} PsCliLayer;

typedef gboolean (*PsCliLayerFunc) (PsCli *cli, const PsCliLayer *layer, gpointer user_data,
                                    GError **error);

/* Before a source is loaded: the output ignores the locale, as it does under --json. */
void ps_cli_set_for_programs (PsCli *cli);

/* Calls `func` on the layer that --layer picks, or else on each. Among several, one that is
 * unsupported or that `func` fails on is reported with its name or line, the rest go on, and the
 * status becomes 2. Unless --json is given, the source's notes go to standard error. */
gboolean ps_cli_each_layer (PsCli *cli, PsCliLayerFunc func, gpointer user_data, GError **error);

/* Reports a layer that cannot be planned, with its name or line, and makes the status 2. */
void ps_cli_refuse_layer (PsCli *cli, const PsLayers *layers, guint index, const char *reason);

/* The layers of a source, and the indices [begin, end) that --layer leaves. */
typedef struct
{
  const PsLayers *layers;
  PsSpan picked;
  gboolean is_whole; /* it is a list, such as a model, and --layer picks nothing from it */
} PsCliSource;

/* Source `which` (0 or 1) of two. Flags belong to the one that they follow. If only one is named,
 * the first is that source as it is and the second is it with the flags. */
gboolean ps_cli_get_source (PsCli *cli, guint which, PsCliSource *source, GError **error);

/* The same for the value of an option such as --baseline: a file, the name of a preset, or source
 * arguments quoted as one word. */
gboolean ps_cli_get_option_source (PsCli *cli, const char *option, PsCliSource *source,
                                   GError **error);

/* Its one layer; an error that asks for --layer if it has several. */
gboolean ps_cli_get_only_layer (PsCli *cli, const PsCliSource *source, PsCliLayer *layer,
                                GError **error);

/* All of the first source, and the indices [begin, end) that --layer leaves. It is read once. */
const PsLayers *ps_cli_get_layers (PsCli *cli, PsSpan *picked, GError **error);

/* Fails if `option` names a file that the command reads: a source, its weights, a recipe, the
 * baseline, or that of one of the options for tensors in `others`, which ends with NULL or is NULL.
 * The first source must have been loaded. */
gboolean ps_cli_check_output (PsCli *cli, const char *option, const char *const *others,
                              GError **error);

/* The same for an option that is given, and that may replace the first source. */
gboolean ps_cli_check_update (PsCli *cli, const char *option, GError **error);

/* Output. Never use g_print(): these notice a closed pipe and a full disk. */

void ps_cli_write (PsCli *cli, const char *text);
void ps_cli_flush (PsCli *cli);
void ps_cli_print (PsCli *cli, const char *format, ...) G_GNUC_PRINTF (2, 3);

/* A document that prints itself. Empty lines part it from an earlier one. */
PsDocument *ps_cli_document_new (PsCli *cli);

/* On one line. The result for a layer of a model or a log first gains an `origin`. */
void ps_cli_print_json (PsCli *cli, JsonNode *node);

/* A line on standard error, after the program's name. */
void ps_cli_warn (PsCli *cli, const char *format, ...) G_GNUC_PRINTF (2, 3);

/* On a terminal, once work has lasted a while, a line that later output replaces. A negative
 * fraction is unknown. Cheap, and safe from any thread. */
void ps_cli_progress (PsCli *cli, const char *activity, double fraction);
