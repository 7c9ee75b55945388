/* From argv to the exit status: picks the command, runs it and reports how it ended. */

#include "config.h"

#include "app/cli/ps-cli-private.h"
#include "app/system/ps-i18n.h"
#include "app/system/ps-paths.h"
#include "engine/ps-error.h"
#include "engine/ps-text.h"

#include <errno.h>
#include <glib/gi18n-lib.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

#define QUIET_MICROSECONDS (G_USEC_PER_SEC / 2) /* before any progress is shown */

static const PsCommand *
find_command (const PsCommand *const *commands, const char *name, GError **error)
{
  g_autoptr (GPtrArray) names = g_ptr_array_new_null_terminated (0, NULL, TRUE);
  g_autofree char *excerpt = NULL;

  for (; *commands != NULL; commands++)
    {
      if (g_str_equal ((*commands)->name, name))
        return *commands;
      g_ptr_array_add (names, (gpointer) (*commands)->name);
    }

  const char *nearest = ps_text_suggest (name, (const char *const *) names->pdata);

  excerpt = ps_text_excerpt (name);
  if (name[0] == '-' || g_file_test (name, G_FILE_TEST_IS_REGULAR))
    g_set_error (error, PS_ERROR, PS_ERROR_VALUE,
                 _ ("A command must come first, as in “poolscope-cli plan %s”."), excerpt);
  else if (nearest != NULL)
    g_set_error (error, PS_ERROR, PS_ERROR_VALUE, _ ("Unknown command “%s”. Did you mean “%s”?"),
                 excerpt, nearest);
  else
    g_set_error (error, PS_ERROR, PS_ERROR_VALUE,
                 _ ("Unknown command “%s”. “poolscope-cli --help” lists the commands."), excerpt);

  return NULL;
}

static gboolean
is_help_option (const char *word)
{
  return g_str_equal (word, "--help") || g_str_equal (word, "-h");
}

static gboolean
asks_for_help (char **words)
{
  for (; *words != NULL && !g_str_equal (*words, "--"); words++)
    if (is_help_option (*words))
      return TRUE;

  return FALSE;
}

/* Returns only on failure. */
static gboolean
hand_over (const PsCommand *command, char **argv, GError **error)
{
  g_autofree char *directory = ps_paths_locate (PS_BINDIR, "app/cli");
  g_autofree char *path = g_build_filename (directory, command->program, NULL);

  execv (path, argv);

  int code = errno;

  g_set_error (error, G_IO_ERROR, g_io_error_from_errno (code),
               _ ("“%s” needs the program %s, which cannot be run: %s"), command->name, path,
               g_strerror (code));

  return FALSE;
}

static gboolean
write_and_free (PsCli *cli, char *text)
{
  ps_cli_write (cli, text);
  g_free (text);

  return TRUE;
}

static gboolean
dispatch (PsCli *cli, const PsCommand *const *commands, char **argv, GError **error)
{
  gboolean is_help_command = g_str_equal (argv[1], "help");

  if (is_help_option (argv[1]) || (is_help_command && argv[2] == NULL))
    return write_and_free (cli, ps_cli_describe_program (commands));
  if (g_str_equal (argv[1], "--version"))
    return write_and_free (cli, g_strdup (PS_CLI_PROGRAM " " PS_VERSION "\n"));

  cli->command = find_command (commands, argv[is_help_command ? 2 : 1], error);
  if (cli->command == NULL)
    return FALSE;
  if (cli->command->program != NULL)
    return hand_over (cli->command, argv, error);
  if (is_help_command || asks_for_help (argv + 2))
    return write_and_free (cli, ps_cli_describe_command (cli->command));

  return ps_cli_parse_arguments (cli, (const char *const *) argv + 2, error)
         && cli->command->run (cli, error);
}

static void
cli_clear (PsCli *cli)
{
  for (guint i = 0; i < PS_CLI_MAX_SOURCES; i++)
    g_clear_pointer (&cli->sources[i], ps_source_args_free);

  g_array_unref (cli->given);
  g_ptr_array_unref (cli->words);
  g_ptr_array_unref (cli->loaded);
  g_hash_table_unref (cli->notes);
  g_object_unref (cli->cancellable);
  g_mutex_clear (&cli->progress_lock);
}

int
ps_cli_main (const PsCommand *const *commands, int argc, char **argv)
{
  ps_i18n_init ();

  /* A closed pipe ends the program quietly even if its parent ignores that signal, and a quota is
   * an error like a full disk. */
  signal (SIGPIPE, SIG_DFL);
  signal (SIGXFSZ, SIG_IGN);

  if (argc < 2)
    {
      g_autofree char *help = ps_cli_describe_program (commands);

      fputs (help, stderr);
      return PS_EXIT_BAD_INPUT;
    }

  g_autoptr (GError) error = NULL;
  PsCli cli = {
    .given = g_array_new (FALSE, FALSE, sizeof (PsCliGiven)),
    .words = g_ptr_array_new_null_terminated (1, NULL, TRUE),
    .loaded = g_ptr_array_new_with_free_func ((GDestroyNotify) ps_layers_unref),
    .notes = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL),
    .cancellable = g_cancellable_new (),
    .has_terminal = isatty (STDERR_FILENO) && g_strcmp0 (g_getenv ("TERM"), "dumb") != 0,
    .next_progress_time = g_get_monotonic_time () + QUIET_MICROSECONDS,
  };

  g_mutex_init (&cli.progress_lock);

  gboolean is_done = dispatch (&cli, commands, argv, &error);

  ps_cli_hide_progress (&cli);
  ps_cli_flush (&cli);

  if (cli.write_errno != 0)
    ps_cli_warn (&cli, _ ("Cannot write to standard output: %s"), g_strerror (cli.write_errno));
  else if (!is_done)
    ps_cli_warn (&cli, "%s", error->message);

  if (cli.write_errno != 0 || !is_done)
    ps_cli_set_status (&cli, PS_EXIT_BAD_INPUT);

  cli_clear (&cli);

  return (int) cli.status;
}

GCancellable *
ps_cli_get_cancellable (const PsCli *cli)
{
  return cli->cancellable;
}

void
ps_cli_set_status (PsCli *cli, PsExit status)
{
  cli->status = MAX (cli->status, status);
}
