/* What becomes of each tensor of a model. It tells a reduction that pools from one that only
 * measures a tensor in order to normalise it. */

#pragma once

#include "engine/formats/onnx/ps-onnx-walk.h"

typedef struct _PsOnnxUses PsOnnxUses;

/* Walks the model. Another walk with the same symbols gives its tensors the same ids. */
PsOnnxUses *ps_onnx_uses_new (const Onnx__Model *model, const PsOnnxSymbols *symbols,
                              GCancellable *cancellable, GError **error);
void ps_onnx_uses_free (PsOnnxUses *uses);

/* Whether the result of `reduction` centres its input, or ends up only as a divisor. */
gboolean ps_onnx_uses_normalise (const PsOnnxUses *uses, const PsOnnxCall *reduction);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (PsOnnxUses, ps_onnx_uses_free)
