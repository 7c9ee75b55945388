/* Standard output, messages and the progress line. Text is always UTF-8. */

#include "config.h"

#include "app/cli/ps-cli-private.h"
#include "app/document/json/ps-layers-json.h"
#include "engine/ps-text.h"

#include <errno.h>
#include <stdio.h>

#define PROGRESS_MICROSECONDS (G_USEC_PER_SEC / 10)
#define CLEAR_LINE "\r\033[K"

static void
check_write (PsCli *cli, int result)
{
  if (result != EOF || cli->write_errno != 0)
    return;

  cli->write_errno = errno;
  g_cancellable_cancel (cli->cancellable);
}

void
ps_cli_write (PsCli *cli, const char *text)
{
  ps_cli_hide_progress (cli);
  check_write (cli, fputs (text, stdout));
}

void
ps_cli_flush (PsCli *cli)
{
  check_write (cli, fflush (stdout));
}

void
ps_cli_print (PsCli *cli, const char *format, ...)
{
  va_list args;

  va_start (args, format);
  g_autofree char *text = g_strdup_vprintf (format, args);
  va_end (args);

  ps_cli_write (cli, text);
}

static void
write_block (gpointer cli, const char *text)
{
  ps_cli_write (cli, text);
}

PsDocument *
ps_cli_document_new (PsCli *cli)
{
  if (cli->has_document)
    ps_cli_write (cli, "\n\n");
  cli->has_document = TRUE;

  return ps_terminal_document_new (write_block, cli);
}

void
ps_cli_print_json (PsCli *cli, JsonNode *node)
{
  const PsCliLayer *layer = cli->current;

  if (layer != NULL)
    ps_json_put_origin (json_node_get_object (node), layer->source, layer->index);

  g_autofree char *text = json_to_string (node, FALSE);

  ps_cli_write (cli, text);
  ps_cli_write (cli, "\n");
}

void
ps_cli_warn (PsCli *cli, const char *format, ...)
{
  va_list args;

  va_start (args, format);
  g_autofree char *text = g_strdup_vprintf (format, args);
  va_end (args);

  g_autofree char *printable = ps_text_printable (text);

  ps_cli_hide_progress (cli);
  ps_cli_flush (cli);
  fprintf (stderr, PS_CLI_PROGRAM ": %s\n", printable);
}

void
ps_cli_progress (PsCli *cli, const char *activity, double fraction)
{
  if (!cli->has_terminal)
    return;

  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&cli->progress_lock);
  gint64 now = g_get_monotonic_time ();

  if (now < cli->next_progress_time)
    return;

  if (fraction >= 0)
    fprintf (stderr, CLEAR_LINE "%s… %d%%", activity, (int) (100 * fraction));
  else
    fprintf (stderr, CLEAR_LINE "%s…", activity);

  cli->progress_is_shown = TRUE;
  cli->next_progress_time = now + PROGRESS_MICROSECONDS;
}

void
ps_cli_hide_progress (PsCli *cli)
{
  g_mutex_lock (&cli->progress_lock);
  if (cli->progress_is_shown)
    {
      fputs (CLEAR_LINE, stderr);
      cli->next_progress_time = 0; /* so that it comes straight back */
    }
  cli->progress_is_shown = FALSE;
  g_mutex_unlock (&cli->progress_lock);
}
