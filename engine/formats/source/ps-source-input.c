#include "config.h"

#include "engine/formats/source/ps-source-input.h"

#include "engine/ps-error.h"

#include <errno.h>
#include <gio/gunixinputstream.h>
#include <glib/gi18n-lib.h>
#include <glib/gstdio.h>
#include <unistd.h>

#define BLOCK_BYTES ((gsize) 64 << 10)

static char *
name_path (const char *path)
{
  return g_str_equal (path, "-") ? g_strdup (_ ("standard input")) : g_filename_display_name (path);
}

gboolean
ps_source_input_open (PsSourceInput *input, const char *path, GError **error)
{
  const gboolean is_stdin = g_str_equal (path, "-");
  /* The default file system would load GIO's modules, which costs more than planning does. */
  g_autoptr (GFile) file = g_vfs_get_file_for_path (g_vfs_get_local (), path);
  GStatBuf status = { 0 };

  input->name = name_path (path);
  input->path = is_stdin ? "/dev/stdin" : path;
  input->data = g_string_new (NULL);

  if (g_stat (input->path, &status) != 0 && !is_stdin)
    g_set_error_literal (error, G_IO_ERROR, g_io_error_from_errno (errno), g_strerror (errno));
  else if (S_ISDIR (status.st_mode))
    g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_IS_DIRECTORY,
                         _ ("It is a folder. Choose a file in it."));
  else
    input->stream = is_stdin ? g_unix_input_stream_new (STDIN_FILENO, FALSE)
                             : G_INPUT_STREAM (g_file_read (file, input->cancellable, error));

  input->size_bytes = S_ISREG (status.st_mode) ? (guint64) status.st_size : 0;

  return input->stream != NULL;
}

void
ps_source_input_wrap (PsSourceInput *input, const char *path, GBytes *bytes)
{
  input->name = path != NULL ? name_path (path) : NULL;
  input->stream = g_memory_input_stream_new_from_bytes (bytes);
  input->memory = g_bytes_ref (bytes);
  input->size_bytes = g_bytes_get_size (bytes);
  input->data = g_string_new (NULL);
}

void
ps_source_input_clear (PsSourceInput *input)
{
  g_clear_pointer (&input->name, g_free);
  g_clear_object (&input->stream);
  g_clear_pointer (&input->memory, g_bytes_unref);
  if (input->data != NULL)
    g_string_free (g_steal_pointer (&input->data), TRUE);
}

static gboolean
append_block (PsSourceInput *input, GError **error)
{
  gsize start = input->data->len;
  gsize n_read = 0;

  if (input->at_end)
    return TRUE;

  g_string_set_size (input->data, start + BLOCK_BYTES);
  if (g_cancellable_set_error_if_cancelled (input->cancellable, error)
      || !g_input_stream_read_all (input->stream, input->data->str + start, BLOCK_BYTES, &n_read,
                                   input->cancellable, error))
    return FALSE;

  g_string_truncate (input->data, start + n_read);
  input->position += n_read;
  input->at_end = n_read < BLOCK_BYTES;
  if (input->progress != NULL)
    input->progress (
        input->size_bytes > 0 ? MIN ((double) input->position / (double) input->size_bytes, 1) : -1,
        input->progress_data);

  return TRUE;
}

gboolean
ps_source_input_next_block (PsSourceInput *input, GError **error)
{
  g_string_truncate (input->data, 0);

  return append_block (input, error);
}

gboolean
ps_source_input_read_rest (PsSourceInput *input, gsize max_bytes, GError **error)
{
  while (MAX (input->size_bytes, input->position) <= max_bytes)
    {
      if (input->at_end)
        return TRUE;
      if (!append_block (input, error))
        return FALSE;
    }

  ps_set_error (
      error, PS_ERROR_LIMIT,
      N_ ("It is past the limit of %zu MiB. Split JSON Lines into parts, and give a model "
          "as a file rather than through a pipe."),
      max_bytes >> 20);

  return FALSE;
}

GBytes *
ps_source_input_map (PsSourceInput *input, gsize max_copied_bytes, GError **error)
{
  if (input->memory != NULL)
    return g_bytes_ref (input->memory);

  if (input->size_bytes == 0)
    return ps_source_input_read_rest (input, max_copied_bytes, error)
               ? g_string_free_to_bytes (g_steal_pointer (&input->data))
               : NULL;

  g_autoptr (GMappedFile) file = g_mapped_file_new (input->path, FALSE, error);

  return file != NULL ? g_mapped_file_get_bytes (file) : NULL;
}
