/* The sliding window of a pool or a convolution, from the attributes that they share. */

#pragma once

#include "engine/formats/onnx/ps-onnx-call.h"
#include "engine/problem/ps-problem.h"

typedef struct
{
  guint n_dims;
  PsAxis axes[PS_ONNX_MAX_RANK - 2]; /* `auto_pad` is resolved into their padding */
  gboolean ceil_mode;
} PsOnnxWindow;

/* Over input 0, which is [N, C, field…]. The kernel is the `kernel_shape` attribute, or else the
 * field of `kernel`, which may be NULL. A call that fails gets a window of no dimensions. */
PsOnnxWindow ps_onnx_window_read (PsOnnxCall *call, const PsOnnxValue *kernel);

/* How many places the window takes along `dim`; 0 if the kernel does not fit. */
gint64 ps_onnx_window_count_places (const PsOnnxWindow *window, guint dim);
