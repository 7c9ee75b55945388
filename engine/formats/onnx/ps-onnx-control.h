/* The operators that hold subgraphs: If, Loop, Scan, SequenceMap and Graphcore's Call. */

#pragma once

#include "engine/formats/onnx/ps-onnx-walk.h"

/* Has the walk visit each subgraph of `call` once, and replaces the `results` that follow from
 * them. */
gboolean ps_onnx_control_follow (const PsOnnxScope *scope, const PsOnnxCall *call,
                                 PsOnnxValue *results, GError **error);
