/* The contents go to a hidden draft beside the destination, which is renamed over it once it is on
 * the disk. g_file_replace() would not do: it writes a new file in place, and a signal leaves its
 * draft of an old one behind. */

#include "config.h"

#include "app/system/ps-atomic-file.h"

#include <errno.h>
#include <fcntl.h>
#include <gio/gunixoutputstream.h>
#include <glib/gi18n-lib.h>
#include <glib/gstdio.h>
#include <signal.h>

typedef struct
{
  PsWriteFunc func;
  gpointer user_data;
  GCancellable *cancellable;
} Writer;

/* The paths of the drafts being written, for the signal handler. Whoever takes one out owns it. */
static gpointer drafts[16];

static void
remove_drafts_and_die (int signal_number)
{
  for (gsize i = 0; i < G_N_ELEMENTS (drafts); i++)
    {
      const char *draft = g_atomic_pointer_exchange (&drafts[i], NULL);

      if (draft != NULL)
        unlink (draft);
    }

  raise (signal_number);
}

/* A signal that the program handles or ignores does not end it, and is left as it is. */
static void
catch_fatal_signals (void)
{
  static const int signals[] = { SIGHUP, SIGINT, SIGQUIT, SIGPIPE, SIGTERM, SIGXFSZ };
  const struct sigaction action = { .sa_handler = remove_drafts_and_die, .sa_flags = SA_RESETHAND };

  for (gsize i = 0; i < G_N_ELEMENTS (signals); i++)
    {
      struct sigaction current;

      if (sigaction (signals[i], NULL, &current) == 0 && current.sa_handler == SIG_DFL)
        sigaction (signals[i], &action, NULL);
    }
}

/* Waits while every slot is taken. */
static gpointer *
register_draft (char *draft)
{
  catch_fatal_signals ();

  for (;; g_usleep (1000))
    for (gsize i = 0; i < G_N_ELEMENTS (drafts); i++)
      if (g_atomic_pointer_compare_and_exchange (&drafts[i], NULL, draft))
        return &drafts[i];
}

static gboolean
check_call (int result, GError **error)
{
  if (result < 0)
    g_set_error_literal (error, G_IO_ERROR, g_io_error_from_errno (errno), g_strerror (errno));

  return result >= 0;
}

/* Closes `fd`. */
static gboolean
write_to_fd (int fd, gboolean sync, const Writer *writer, GError **error)
{
  g_autoptr (GOutputStream) file = g_unix_output_stream_new (fd, TRUE);
  g_autoptr (GOutputStream) stream = g_buffered_output_stream_new_sized (file, 1 << 16);

  return writer->func (stream, writer->user_data, writer->cancellable, error)
         && g_output_stream_flush (stream, writer->cancellable, error)
         && (!sync || check_call (fsync (fd), error))
         && g_output_stream_close (stream, writer->cancellable, error)
         && !g_cancellable_set_error_if_cancelled (writer->cancellable, error);
}

static gboolean
write_in_place (const char *path, const Writer *writer, GError **error)
{
  int fd = open (path, O_WRONLY | O_CLOEXEC);

  return check_call (fd, error) && write_to_fd (fd, FALSE, writer, error);
}

/* `old` is NULL for a new file. */
static gboolean
write_draft_and_rename (const char *path, const GStatBuf *old, const Writer *writer, GError **error)
{
  g_autofree char *dir = g_path_get_dirname (path);
  char *draft = g_build_filename (dir, ".poolscope-XXXXXX", NULL);
  gpointer *slot = register_draft (draft);
  int fd = g_mkstemp_full (draft, O_WRONLY | O_CLOEXEC, old != NULL ? 0600 : 0666);
  gboolean done = check_call (fd, error) && write_to_fd (fd, TRUE, writer, error);

  /* Some file systems have no permissions, and the contents matter more. */
  if (done && old != NULL)
    g_chmod (draft, (int) (old->st_mode & 0777));

  done = done && check_call (g_rename (draft, path), error);
  if (!done && fd >= 0)
    g_unlink (draft);

  g_free (g_atomic_pointer_exchange (slot, NULL));

  return done;
}

static gboolean
write_file (const char *path, const Writer *writer, GError **error)
{
  GStatBuf old;

  if (g_stat (path, &old) != 0)
    return write_draft_and_rename (path, NULL, writer, error);

  if (!S_ISREG (old.st_mode))
    return write_in_place (path, writer, error);

  g_autofree char *target = realpath (path, NULL);

  /* Renaming would get round the protection of a read-only file. */
  return check_call (target != NULL ? g_access (target, W_OK) : -1, error)
         && write_draft_and_rename (target, &old, writer, error);
}

gboolean
ps_atomic_file_write (const char *path, PsWriteFunc write_contents, gpointer user_data,
                      GCancellable *cancellable, GError **error)
{
  g_autoptr (GError) cause = NULL;

  if (write_file (path, &(Writer){ write_contents, user_data, cancellable }, &cause))
    return TRUE;

  g_autofree char *name = g_filename_display_name (path);

  /* Translators: a file name, then the reason. */
  g_set_error (error, cause->domain, cause->code, _ ("Could not write “%s”: %s"), name,
               cause->message);

  return FALSE;
}

static gboolean
write_bytes (GOutputStream *stream, gpointer bytes, GCancellable *cancellable, GError **error)
{
  gsize size = 0;
  gconstpointer data = g_bytes_get_data (bytes, &size);

  return g_output_stream_write_all (stream, data, size, NULL, cancellable, error);
}

gboolean
ps_atomic_file_write_data (const char *path, gconstpointer data, gsize size,
                           GCancellable *cancellable, GError **error)
{
  g_autoptr (GBytes) bytes = g_bytes_new_static (data, size);

  return ps_atomic_file_write (path, write_bytes, bytes, cancellable, error);
}
