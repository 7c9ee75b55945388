/* Turns each pool that the walk meets into a layer, and lists as skipped the nodes that a user
 * would take for pooling but that are not planned. */

#pragma once

#include <gio/gio.h>

#include "engine/formats/onnx/ps-onnx-pool.h"
#include "engine/formats/onnx/ps-onnx-symbols.h"

/* The node behind a layer. */
typedef struct
{
  const Onnx__Node *node;
  PsOnnxPool pool;      /* if the layer has a problem */
  gboolean is_disputed; /* runtimes disagree about the shape of its output */
  gboolean follows_pad;
} PsOnnxSite;

/* `sites`, which may be NULL, gets a PsOnnxSite for each layer. */
gboolean ps_onnx_find_layers (const Onnx__Model *model, const PsOnnxSymbols *symbols,
                              PsLayers *layers, GArray *sites, GCancellable *cancellable,
                              GError **error);
