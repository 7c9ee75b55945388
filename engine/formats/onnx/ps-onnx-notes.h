/* What the reader says about the nodes of a model: why one is skipped or has no shape, what was
 * assumed, and where Graphcore's frameworks do otherwise. */

#pragma once

#include "engine/formats/layers/ps-layers.h"
#include "engine/formats/onnx/ps-onnx-pool.h"

/* `owner`, if there is one, is the reason. */
void ps_onnx_note_skipped (PsLayers *layers, const PsOnnxCall *call, PsOnnxSort sort,
                           const PsOnnxCall *owner);
void ps_onnx_note_gap (PsLayer *layer, const PsOnnxGap *gap);

/* For a call that is sound. */
void ps_onnx_note_pool (PsLayer *layer, const PsOnnxCall *call, const PsOnnxPool *pool);
