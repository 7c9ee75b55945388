/* What the way from a model's inputs says about a tensor, beyond its shape: where its channels are,
 * and what its shape rests on. */

#pragma once

#include "engine/formats/onnx/ps-onnx-call.h"

/* Sets the trail of one result of `call`, with or without a gap. */
void ps_onnx_trail_follow (const PsOnnxCall *call, PsOnnxValue *result);

/* Takes account of the shape that the file stores for tensor `name`. `batch` is the model's, or 0.
 *
 * The rules come first, and a stored shape only bridges what they cannot infer: it is stale once a
 * size was edited or set, and old exporters counted a window that ceil_mode drops. */
void ps_onnx_trail_weigh_stored (PsOnnxValue *result, const PsOnnxValue *stored, const char *name,
                                 gint64 batch);
