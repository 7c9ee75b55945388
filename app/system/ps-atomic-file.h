/* Writes a file whole or not at all, and never over what it was made from. After an error, a
 * cancellation, a full disk or Ctrl-C, the path holds what it held before. */

#pragma once

#include <gio/gio.h>

/* Writes the contents to `stream`, without closing it. */
typedef gboolean (*PsWriteFunc) (GOutputStream *stream, gpointer user_data,
                                 GCancellable *cancellable, GError **error);

/* A replaced file keeps its permissions, and a symbolic link is followed. A pipe or a device, such
 * as /dev/stdout, cannot be replaced and is written in place. The message of an error names
 * `path`. Any thread may call these. */
gboolean ps_atomic_file_write (const char *path, PsWriteFunc write_contents, gpointer user_data,
                               GCancellable *cancellable, GError **error);
gboolean ps_atomic_file_write_data (const char *path, gconstpointer data, gsize size,
                                    GCancellable *cancellable, GError **error);

/* Sees through links and other spellings of a path. */
gboolean ps_is_same_file (const char *a, const char *b);

/* Call before an export, for each file that was read: fails if `output` is that file. `input` may
 * be NULL, or "-" for standard input. */
gboolean ps_check_keeps_input (const char *output, const char *input, GError **error);
