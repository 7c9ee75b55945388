/* Which nodes of a model are pools, and how one looks as a layer over [N, C, field…]. */

#pragma once

#include "engine/formats/onnx/ps-onnx-window.h"

typedef enum
{
  PS_ONNX_SORT_UNRELATED, /* nobody would look for it among the pools */
  PS_ONNX_SORT_POOL,

  /* The rest look like pooling, and are skipped. */
  PS_ONNX_SORT_NORM,
  PS_ONNX_SORT_UNPOOL,
  PS_ONNX_SORT_REGIONS,
  PS_ONNX_SORT_ADAPTIVE,
  PS_ONNX_SORT_FOREIGN,
  PS_ONNX_SORT_OTHER_REDUCTION, /* a minimum, a product and so on */
  PS_ONNX_SORT_NORMALISATION,
  PS_ONNX_SORT_INTEGERS,
  PS_ONNX_SORT_NO_FIELD,
  PS_ONNX_SORT_OVER_BATCH,
  PS_ONNX_SORT_OVER_CHANNELS,
  PS_ONNX_SORT_UNCLEAR_AXES,
  PS_ONNX_SORT_UNKNOWN_SHAPE, /* the call has the gap */
} PsOnnxSort;

typedef struct
{
  PsPoolType type;
  PsOnnxType element_type;
  PsOnnxWindow window;
  gboolean counts_padding;
  guint order[PS_ONNX_MAX_RANK]; /* axis d of the layer is axis order[d] of the node's input */
  guint dropped_axes;            /* a bit for each axis of the input that the output lacks */
  gboolean fits_field;           /* the window was made from the sizes of the field */
} PsOnnxPool;

/* Whether the node is a reduction of data, as opposed to sizes. */
gboolean ps_onnx_call_reduces (const PsOnnxCall *call);

/* `normalises` is what ps_onnx_uses_normalise() says of a reduction. A pool's `pool` is set only if
 * the call stays sound. */
PsOnnxSort ps_onnx_pool_read (PsOnnxCall *call, gboolean normalises, PsOnnxPool *pool);

/* Whether the node's input and output are [N, C, field…] as they stand. */
gboolean ps_onnx_pool_is_plain (const PsOnnxPool *pool);
