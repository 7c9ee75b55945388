/* A pool, one axis at a time, on one plane: the field of one channel of one batch item. It reads a
 * problem's own fields and shares no indexing code with the engine or the kernels. */

#pragma once

#include "engine/problem/ps-problem.h"

#include <gio/gio.h>

#define PS_LINE_TAPS_BETWEEN_CHECKS 4000000 /* for cancellation */

/* Indices `first + i * step` along one axis, for i below `count`. */
typedef struct
{
  guint32 first;
  guint32 count;
} PsLine;

/* From a row-major [n_outer][n_from][n_inner] to [n_outer][n_to][n_inner]. */
typedef struct
{
  guint64 n_outer;
  guint64 n_from;
  guint64 n_to;
  guint64 n_inner;
  guint64 step;
  PsLine *lines; /* for each of the n_to */
  GCancellable *cancellable;
} PsAxisPass;

typedef struct
{
  guint n_dims;
  PsAxisPass windows[PS_MAX_DIMS]; /* in order, these turn inputs into outputs */
  PsAxisPass readers[PS_MAX_DIMS]; /* readers[d] leads back through windows[d] */
  guint64 sizes[PS_MAX_DIMS + 1];  /* of the plane before each of the windows, and after the last */
  guint64 largest_size;
  /* For each output: 0 if its window is empty, else what an average divides by, or 1. */
  double *divisors;
} PsLines;

/* Takes up to PS_LINES_BYTES for each input and output of a plane. */
#define PS_LINES_BYTES 16
/* Borrows `cancellable`, which may be NULL. Once that is cancelled, passes stop halfway. */
PsLines *ps_lines_new (const PsProblem *pool, GCancellable *cancellable);
void ps_lines_free (PsLines *lines);

/* Makes element `to` from the elements `from + i * step`, for i below `count`. */
typedef void (*PsLineFunc) (gpointer data, guint64 to, guint64 from, guint64 step, guint32 count);

/* Inlined around `func`, which is where the time goes. With a `width` above 1, `func` makes that
 * many neighbours at once. Those past the end of a row are made again by the next call, and both
 * planes need room for them. */
G_ALWAYS_INLINE static inline void
ps_axis_pass_run (const PsAxisPass *given, guint width, PsLineFunc func, gpointer data)
{
  const PsAxisPass pass = *given;
  guint64 to = 0;
  guint64 n_taps = 0;

  for (guint64 base = 0; base < pass.n_outer * pass.n_from; base += pass.n_from)
    for (const PsLine *line = pass.lines; line < pass.lines + pass.n_to; line++)
      {
        const guint64 from = (base + line->first) * pass.n_inner;
        const guint32 count = line->count;

        for (guint64 inner = 0; inner < pass.n_inner; inner += width)
          func (data, to + inner, from + inner, pass.step * pass.n_inner, count);

        to += pass.n_inner;
        n_taps += count * pass.n_inner;
        if (G_UNLIKELY (n_taps > PS_LINE_TAPS_BETWEEN_CHECKS))
          {
            if (g_cancellable_is_cancelled (pass.cancellable))
              return;
            n_taps = 0;
          }
      }
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (PsLines, ps_lines_free)
