/* Loads anything that Poolscope opens: a problem, a saved result, JSON Lines, an ONNX model, a
 * PopLibs log or a command line. The kind is told from the contents. These block, and may run in
 * any thread.
 *
 * A single problem that is invalid is an error. In a list, a bad layer or line is marked
 * unsupported and the others stand; a model may have no layers at all. */

#pragma once

#include "engine/formats/flags/ps-flags.h"
#include "engine/formats/layers/ps-layers.h"

#include <gio/gio.h>

#define PS_MAX_TEXT_BYTES ((gsize) 64 << 20)         /* of JSON or JSON Lines; a log has no limit */
#define PS_MAX_PIPED_MODEL_BYTES ((gsize) 128 << 20) /* a model in a file is mapped instead */

/* Called in the loading thread. The fraction is negative if the total is unknown. */
typedef void (*PsSourceProgress) (double fraction, gpointer user_data);

/* Every member may be NULL, as may the options themselves. */
typedef struct
{
  const PsFlags *flags; /* override each layer */
  GHashTable *dims;     /* sizes of a model's symbolic dimensions: name to GUINT_TO_POINTER */
  PsSourceProgress progress;
  gpointer progress_data;
  GBytes *contents;       /* of the path, if it was read already: a pipe can be read only once */
  GHashTable *spare_dims; /* like `dims`, which come first, but the source need not have these */
} PsSourceOptions;

/* "-" is standard input. Errors begin with the file's name. */
PsLayers *ps_source_load_path (const char *path, const PsSourceOptions *options,
                               GCancellable *cancellable, GError **error);

/* For what is pasted or dropped. */
PsLayers *ps_source_load_bytes (GBytes *bytes, const PsSourceOptions *options,
                                GCancellable *cancellable, GError **error);

/* A list of one, from a problem that is already in hand. */
PsLayers *ps_source_load_problem (const PsProblem *problem, PsSourceKind kind,
                                  const PsSourceOptions *options, GError **error);

/* The text of a small file or "-", ending with a NUL that `length` does not count. */
char *ps_source_read_text (const char *path, gsize *length, GCancellable *cancellable,
                           GError **error);
