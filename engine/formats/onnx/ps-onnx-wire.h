/* From the bytes of an ONNX file to its messages, without the weights. */

#pragma once

#include <gio/gio.h>

#include "engine/formats/onnx/onnx.pb-c.h"

#define PS_ONNX_MAX_NESTING 32         /* of subgraphs and of function calls */
#define PS_ONNX_MAX_STRUCTURE_MIB 64   /* of a model in memory, weights aside */
#define PS_ONNX_MAX_PAYLOAD_BYTES 1024 /* a tensor with more data loses it */

/* The model always has a graph. */
Onnx__Model *ps_onnx_model_new (GBytes *bytes, GCancellable *cancellable, GError **error);
void ps_onnx_model_free (Onnx__Model *model);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (Onnx__Model, ps_onnx_model_free)

void ps_onnx_set_nesting_error (GError **error);
void ps_onnx_set_size_error (GError **error);
