/* Tensors as NumPy's .npy files. */

#pragma once

#include "sim/execute/ps-tensor.h"

#include <gio/gio.h>

/* Reads versions 1 to 3: half, float or double, in C or Fortran order and either byte order. The
 * file must have `shape`, and its values are rounded to `dtype`. */
PsTensor *ps_npy_read (GInputStream *stream, const PsShape *shape, PsDType dtype,
                       GCancellable *cancellable, GError **error);

/* The same, with the file's name in any error. */
PsTensor *ps_npy_load (GFile *file, const PsShape *shape, PsDType dtype, GCancellable *cancellable,
                       GError **error);

/* Writes version 1, in the tensor's own type. The stream stays open. */
gboolean ps_npy_write (const PsTensor *tensor, GOutputStream *stream, GCancellable *cancellable,
                       GError **error);
