/* The bytes of a source, from a file, a pipe or memory. Private to ps-source.c. */

#pragma once

#include "engine/formats/source/ps-source.h"

typedef struct
{
  GCancellable *cancellable;
  PsSourceProgress progress;
  gpointer progress_data;

  char *name; /* for messages; NULL if there is no path */
  const char *path;
  GInputStream *stream;
  GBytes *memory;
  guint64 size_bytes; /* 0 if unknown */
  guint64 position;
  gboolean at_end;
  GString *data; /* the latest block, or all that was read on from it */
} PsSourceInput;

/* Both take an input that is zeroed but for its first three members. "-" is standard input. The
 * name is set even on failure. */
gboolean ps_source_input_open (PsSourceInput *input, const char *path, GError **error);
void ps_source_input_wrap (PsSourceInput *input, const char *path, GBytes *bytes);
void ps_source_input_clear (PsSourceInput *input);

/* Replaces `data` with the next block, which is empty at the end. */
gboolean ps_source_input_next_block (PsSourceInput *input, GError **error);

/* Adds all that is left to `data`. */
gboolean ps_source_input_read_rest (PsSourceInput *input, gsize max_bytes, GError **error);

/* The whole source, after at most its first block was read. Only a pipe has to be copied. */
GBytes *ps_source_input_map (PsSourceInput *input, gsize max_copied_bytes, GError **error);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (PsSourceInput, ps_source_input_clear)
