/* The sliding window of a pool or a convolution, from the attributes that they share. */

#pragma once

#include "engine/formats/onnx/ps-onnx-call.h"
#include "engine/problem/ps-problem.h"

typedef struct
{
  guint n_dims;
  PsAxis axes[PS_ONNX_MAX_RANK - 2]; /* `auto_pad` is resolved into their padding */
  gboolean ceil_mode;
  guint first_axis; /* of the input's field: 2, or 1 with the channels last */
} PsOnnxWindow;

/* Over input 0, which is [N, C, field…] unless the node sets `channels_last`. The kernel is the
 * `kernel_shape` attribute, or else the field of `kernel`, which may be NULL. A call that fails
 * gets a window of no dimensions. */
PsOnnxWindow ps_onnx_window_read (PsOnnxCall *call, const PsOnnxValue *kernel);
/* As PopART lowers a global pool: one window over the whole field. */
PsOnnxWindow ps_onnx_window_read_global (PsOnnxCall *call);

/* Whether the node is a pool with an empty list of strides, by which old versions of PyTorch meant
 * strides as long as the kernel. */
gboolean ps_onnx_window_has_empty_strides (const PsOnnxCall *call);

/* How many places the window takes along `dim`; 0 if the kernel does not fit. */
gint64 ps_onnx_window_count_places (const PsOnnxWindow *window, guint dim);
/* Whether ceil_mode's rounding gives one place more, which starts after the input. */
gboolean ps_onnx_window_drops_place (const PsOnnxWindow *window, guint dim);
