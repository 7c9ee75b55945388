/* A draft is renamed over the destination. Contents that come as a stream may be larger than
 * memory, so they go to a file with no name, of which nothing is left if the program ends. Where
 * the system has no such files, they are gathered in memory. */

#include "config.h"

#include "app/system/ps-atomic-file.h"

#include "engine/ps-error.h"

#include <errno.h>
#include <fcntl.h>
#include <gio/gunixoutputstream.h>
#include <glib/gi18n-lib.h>
#include <glib/gstdio.h>
#include <stdlib.h>
#include <unistd.h>

/* Takes `cause`. */
static gboolean
fail (const char *path, GError *cause, GError **error)
{
  g_autofree char *name = g_filename_display_name (path);

  /* Translators: a file name, then the reason. */
  g_set_error (error, cause->domain, cause->code, _ ("Could not write “%s”: %s"), name,
               cause->message);
  g_error_free (cause);

  return FALSE;
}

/* Renaming would get round the protection of a read-only file. */
static gboolean
check_access (const char *path, GError **error)
{
  g_autofree char *folder = g_path_get_dirname (path);

  if (g_access (path, W_OK) == 0 || (errno == ENOENT && g_access (folder, W_OK) == 0))
    return TRUE;

  g_set_error_literal (error, G_IO_ERROR, g_io_error_from_errno (errno), g_strerror (errno));

  return FALSE;
}

static gboolean
store (const char *path, gconstpointer data, gsize size, GCancellable *cancellable, GError **error)
{
  GStatBuf old;
  const gboolean exists = g_stat (path, &old) == 0;

  if (exists && !S_ISREG (old.st_mode))
    {
      g_autoptr (GFile) file = g_vfs_get_file_for_path (g_vfs_get_local (), path);
      g_autoptr (GFileOutputStream) stream = g_file_append_to (file, 0, cancellable, error);

      return stream != NULL
             && g_output_stream_write_all (G_OUTPUT_STREAM (stream), data, size, NULL, cancellable,
                                           error);
    }

  g_autofree char *target = realpath (path, NULL);

  return g_file_set_contents_full (target != NULL ? target : path, data, (gssize) size,
                                   G_FILE_SET_CONTENTS_CONSISTENT,
                                   exists ? (int) (old.st_mode & 0777) : 0666, error);
}

gboolean
ps_atomic_file_write_data (const char *path, gconstpointer data, gsize size,
                           GCancellable *cancellable, GError **error)
{
  GError *cause = NULL;

  return (check_access (path, &cause) && !g_cancellable_set_error_if_cancelled (cancellable, &cause)
          && store (path, data, size, cancellable, &cause))
         || fail (path, cause, error);
}

/* A file with no name in the folder of `target`, or -1. */
static int
open_draft (const char *target)
{
  g_autofree char *folder = g_path_get_dirname (target);
  GStatBuf old;
  const gboolean exists = g_stat (target, &old) == 0;

  if ((exists && !S_ISREG (old.st_mode)) || g_access ("/proc/self/fd", X_OK) != 0)
    return -1;

  const int fd = open (folder, O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666);

  /* Some file systems have no permissions, and the contents matter more. */
  if (fd >= 0 && exists)
    fchmod (fd, old.st_mode & 0777);

  return fd;
}

static gboolean
publish_draft (int fd, const char *target, GError **error)
{
  g_autofree char *folder = g_path_get_dirname (target);
  g_autofree char *draft = g_strdup_printf ("%s/.poolscope-%08x", folder, g_random_int ());
  g_autofree char *handle = g_strdup_printf ("/proc/self/fd/%d", fd);
  const gboolean is_named =
      fsync (fd) == 0 && linkat (AT_FDCWD, handle, AT_FDCWD, draft, AT_SYMLINK_FOLLOW) == 0;

  if (is_named && g_rename (draft, target) == 0)
    return TRUE;

  const int code = errno;

  g_set_error_literal (error, G_IO_ERROR, g_io_error_from_errno (code), g_strerror (code));
  if (is_named)
    g_unlink (draft);

  return FALSE;
}

static gboolean
write_through_memory (const char *path, PsWriteFunc write_contents, gpointer user_data,
                      GCancellable *cancellable, GError **error)
{
  /* With g_try_realloc(), too little memory is an error. */
  g_autoptr (GOutputStream) stream = g_memory_output_stream_new (NULL, 0, g_try_realloc, g_free);
  GMemoryOutputStream *memory = G_MEMORY_OUTPUT_STREAM (stream);
  GError *cause = NULL;

  if (!check_access (path, &cause) || !write_contents (stream, user_data, cancellable, &cause))
    return fail (path, cause, error);

  return ps_atomic_file_write_data (path, g_memory_output_stream_get_data (memory),
                                    g_memory_output_stream_get_data_size (memory), cancellable,
                                    error);
}

gboolean
ps_atomic_file_write (const char *path, PsWriteFunc write_contents, gpointer user_data,
                      GCancellable *cancellable, GError **error)
{
  g_autofree char *resolved = realpath (path, NULL);
  const char *target = resolved != NULL ? resolved : path;
  const int fd = open_draft (target);
  GError *cause = NULL;

  if (fd < 0)
    return write_through_memory (path, write_contents, user_data, cancellable, error);

  g_autoptr (GOutputStream) file = g_unix_output_stream_new (fd, TRUE);
  g_autoptr (GOutputStream) stream = g_buffered_output_stream_new_sized (file, 1 << 16);

  return (check_access (path, &cause) && write_contents (stream, user_data, cancellable, &cause)
          && g_output_stream_flush (stream, cancellable, &cause)
          && !g_cancellable_set_error_if_cancelled (cancellable, &cause)
          && publish_draft (fd, target, &cause))
         || fail (path, cause, error);
}

gboolean
ps_is_same_file (const char *a, const char *b)
{
  GStatBuf first;
  GStatBuf second;

  if (g_stat (a, &first) == 0 && g_stat (b, &second) == 0)
    return S_ISREG (first.st_mode) && first.st_dev == second.st_dev
           && first.st_ino == second.st_ino;

  /* Files that are yet to be written are the same if they have one name in one folder. */
  g_autofree char *first_folder = g_path_get_dirname (a);
  g_autofree char *second_folder = g_path_get_dirname (b);
  g_autofree char *first_name = g_path_get_basename (a);
  g_autofree char *second_name = g_path_get_basename (b);

  return g_str_equal (first_name, second_name) && g_stat (first_folder, &first) == 0
         && g_stat (second_folder, &second) == 0 && first.st_dev == second.st_dev
         && first.st_ino == second.st_ino;
}

gboolean
ps_check_keeps_input (const char *output, const char *input, GError **error)
{
  if (input == NULL || !ps_is_same_file (output, g_str_equal (input, "-") ? "/dev/stdin" : input))
    return TRUE;

  g_autofree char *name = g_filename_display_name (output);

  g_set_error (error, PS_ERROR, PS_ERROR_VALUE,
               _ ("Writing “%s” would replace the source. Choose another file name."), name);

  return FALSE;
}
