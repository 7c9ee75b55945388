/* Lists the pooling layers of an ONNX model, with inferred shapes. Weights are never read, so
 * `bytes` is best a mapped file, and external weight files may be absent. */

#pragma once

#include <gio/gio.h>

#include "engine/formats/layers/ps-layers.h"

/* Fills `layers`. `dims`, which may be NULL, maps the names of symbolic dimensions to their sizes,
 * as GUINT_TO_POINTER. A layer whose shape cannot be inferred is unsupported, not an error. */
gboolean ps_onnx_read (GBytes *bytes, GHashTable *dims, PsLayers *layers, GCancellable *cancellable,
                       GError **error);
