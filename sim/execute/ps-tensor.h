/* A tensor on the host: row-major [N, C, field…], in half or float. Reference counted, and not
 * changed once it is shared. */

#pragma once

#include "engine/shape/ps-types.h"
#include "sim/execute/ps-number.h"

/* Of one simulation: host tensors, tile memory and worklists together. */
#define PS_MAX_SIMULATION_BYTES (G_GUINT64_CONSTANT (4) << 30)

typedef struct
{
  PsShape shape;
  PsDType dtype;
  guint64 n_elements;
  gpointer data; /* guint16 or float */
} PsTensor;

/* The values are not initialised. Fails with PS_ERROR_LIMIT. */
PsTensor *ps_tensor_new (const PsShape *shape, PsDType dtype, GError **error);
PsTensor *ps_tensor_ref (const PsTensor *tensor);
void ps_tensor_unref (PsTensor *tensor);

/* The tensor itself if it has that type already. Fails as ps_tensor_import() does. */
PsTensor *ps_tensor_convert (const PsTensor *tensor, PsDType dtype, GError **error);

/* Stores a user's value, rounded to nearest even. Fails with PS_ERROR_VALUE if it is finite but
 * beyond the range of the tensor's type. */
gboolean ps_tensor_import (PsTensor *tensor, guint64 index, double value, GError **error);

/* Fails with PS_ERROR_SHAPE, naming both shapes, unless `sizes` are N, C and the field of `shape`.
 */
gboolean ps_tensor_check_sizes (const guint64 *sizes, guint n_sizes, const PsShape *shape,
                                GError **error);
gboolean ps_tensor_check_shape (const PsTensor *tensor, const PsShape *shape, GError **error);

/* N, C, then the field. Returns how many. */
guint ps_tensor_get_sizes (const PsTensor *tensor, guint64 sizes[PS_MAX_DIMS + 2]);

/* Fails with PS_ERROR_LIMIT past PS_MAX_SIMULATION_BYTES. */
gboolean ps_simulation_check_size (guint64 size_bytes, GError **error);

/* As ps_tensor_get() for each index of a span, but several times quicker. */
void ps_tensor_get_span (const PsTensor *tensor, PsSpan indices, float *values);

static inline guint64
ps_tensor_size_bytes (const PsTensor *tensor)
{
  return tensor->n_elements * ps_dtype_size_bytes (tensor->dtype);
}

/* `index` is as ps_shape_index_of() gives it. */
static inline float
ps_tensor_get (const PsTensor *tensor, guint64 index)
{
  return ps_number_load (tensor->data, tensor->dtype, index);
}

static inline void
ps_tensor_set (PsTensor *tensor, guint64 index, float value)
{
  ps_number_store (tensor->data, tensor->dtype, index, value);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (PsTensor, ps_tensor_unref)
