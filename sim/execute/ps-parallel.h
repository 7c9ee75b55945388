/* Shares independent items, such as tiles, among threads. */

#pragma once

#include "sim/execute/ps-machine.h"

/* `thread` is below the number of threads, and no two calls with the same one overlap. */
typedef void (*PsParallelFunc) (PsSpan items, guint thread, gpointer user_data);

typedef struct
{
  guint n_threads; /* the caller's included */
  GCancellable *cancellable;
  const PsRunOptions *options; /* for progress, which goes from the one fraction to the other */
  double progress_from;
  double progress_to;
} PsParallel;

/* As many threads as the options ask for. If they leave it open, one for each processor, but no
 * more than work on that many elements repays. */
guint ps_parallel_count_threads (const PsRunOptions *options, guint64 n_elements);

/* Returns when all items are done, or fails soon after a cancellation. */
gboolean ps_parallel_for (const PsParallel *parallel, guint64 n_items, PsParallelFunc func,
                          gpointer user_data, GError **error);
