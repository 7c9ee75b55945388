/* Visits a model's nodes in order, inferring the shape of every tensor on the way. Calls of the
 * model's own functions are followed, and subgraphs are entered. */

#pragma once

#include <gio/gio.h>

#include "engine/formats/onnx/ps-onnx-call.h"
#include "engine/formats/onnx/ps-onnx-symbols.h"

#define PS_ONNX_MAX_TENSORS 150000 /* counting a function's again at each call */

/* `owner` is the innermost If, Loop or Scan around the node, or NULL. The visitor may fail `call`
 * without affecting the walk, which it ends by returning FALSE with an error. */
typedef gboolean (*PsOnnxVisitor) (PsOnnxCall *call, const PsOnnxCall *owner, gpointer user_data,
                                   GError **error);

gboolean ps_onnx_walk (const Onnx__Model *model, const PsOnnxSymbols *symbols, PsOnnxVisitor visit,
                       gpointer user_data, GCancellable *cancellable, GError **error);
