/* The sizes of a model's symbolic dimensions, and the shapes that it declares in terms of them. */

#pragma once

#include "engine/formats/layers/ps-layers.h"
#include "engine/formats/onnx/ps-onnx-value.h"

typedef struct _PsOnnxSymbols PsOnnxSymbols;

/* Gives each open dimension of the graph's inputs the size in `given` (see ps_onnx_read()), or else
 * 1 if it is a batch, and lists them in `layers`. One without a name is called INPUT.AXIS. Fails if
 * `given` names a dimension that the model does not have. */
PsOnnxSymbols *ps_onnx_symbols_new (const Onnx__Graph *graph, GHashTable *given, PsLayers *layers,
                                    GError **error);
void ps_onnx_symbols_free (PsOnnxSymbols *symbols);

/* Has a gap unless every size is known. */
PsOnnxValue ps_onnx_symbols_resolve (const PsOnnxSymbols *symbols,
                                     const Onnx__Declaration *declaration);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (PsOnnxSymbols, ps_onnx_symbols_free)
