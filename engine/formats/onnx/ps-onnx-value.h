/* What is known about one tensor of a model without running it: its type and shape, and the
 * elements of a small constant. Otherwise, why the shape is unknown. */

#pragma once

#include <glib.h>

#include "engine/formats/onnx/onnx.pb-c.h"

#define PS_ONNX_MAX_RANK 8
#define PS_ONNX_MAX_ELEMENTS 64 /* of a constant that is folded */

/* ONNX's numbers for the element types that some rule tells apart. */
typedef enum
{
  PS_ONNX_TYPE_UNDEFINED = 0,
  PS_ONNX_TYPE_FLOAT = 1,
  PS_ONNX_TYPE_UINT8 = 2,
  PS_ONNX_TYPE_INT8 = 3,
  PS_ONNX_TYPE_INT32 = 6,
  PS_ONNX_TYPE_INT64 = 7,
  PS_ONNX_TYPE_BOOL = 9,
  PS_ONNX_TYPE_FLOAT16 = 10,
  PS_ONNX_TYPE_DOUBLE = 11,
} PsOnnxType;

typedef enum
{
  PS_ONNX_GAP_NONE,
  PS_ONNX_GAP_UNDECLARED,   /* tensor `subject` has no usable shape */
  PS_ONNX_GAP_DANGLING,     /* a node reads a tensor that no earlier one produces */
  PS_ONNX_GAP_UNSET_SYMBOL, /* dimension `subject` has no size */
  PS_ONNX_GAP_EXTERNAL,     /* the elements of tensor `subject` are in another file */
  PS_ONNX_GAP_STALE,        /* the shape stored for tensor `subject` contradicts the inputs */
  PS_ONNX_GAP_NO_RULE,      /* the rest are about operator `subject` at `node` */
  PS_ONNX_GAP_NEEDS_DATA,   /* the shape follows from values that are not known */
  PS_ONNX_GAP_NO_BATCH,     /* its input has channels and a field, but no batch axis */
  PS_ONNX_GAP_MISFIT,       /* inputs and attributes contradict each other, or are too large */
} PsOnnxGapKind;

/* The first reason, on the way from the model's inputs, that a shape is unknown. */
typedef struct
{
  PsOnnxGapKind kind;
  const char *subject;
  const char *node;
} PsOnnxGap;

/* What the way from the model's inputs says about a tensor (ps-onnx-trail.c). */
typedef struct
{
  const char *external; /* the tensor in another file that its elements would follow from */
  const char *stored;   /* the latest tensor whose stored shape had to be trusted */
  const char *pad;      /* the Pad node that made it, but for a cast */
  guint origin_id;      /* of the tensor that activations alone have made it from, or 0 */
  guint8 batch_axis;    /* these two only if `has_channels` */
  guint8 channel_axis;
  guint has_channels : 1; /* a convolution or a pool has shown which axis is which */
  guint follows_input : 1;
  guint is_stale : 1;    /* a stored shape on the way was wrong */
  guint is_gathered : 1; /* it holds the windows of an adaptive pool, gathered by index */
} PsOnnxTrail;

typedef enum
{
  PS_ONNX_KIND_TENSOR,
  PS_ONNX_KIND_SEQUENCE,
  PS_ONNX_KIND_OPTIONAL, /* of no item or one */
} PsOnnxKind;

/* With a gap, only the id and the trail mean anything. */
typedef struct PsOnnxValue
{
  PsOnnxGap gap;
  guint id; /* from 1; the names of one tensor share it */
  PsOnnxTrail trail;
  PsOnnxKind kind;
  guint n_items; /* of what is not a tensor; the walk owns them */
  const struct PsOnnxValue *const *items;
  PsOnnxType type;
  guint rank;
  gint64 dims[PS_ONNX_MAX_RANK];
  gboolean is_constant;
  double elements[PS_ONNX_MAX_ELEMENTS]; /* row-major; exact for every size */
} PsOnnxValue;

static inline gboolean
ps_onnx_value_is_known (const PsOnnxValue *value)
{
  return value->gap.kind == PS_ONNX_GAP_NONE;
}

static inline gboolean
ps_onnx_value_is_tensor (const PsOnnxValue *value)
{
  return ps_onnx_value_is_known (value) && value->kind == PS_ONNX_KIND_TENSOR;
}

/* Whether every size is from 0 to PS_MAX_SIZE and their product fits 62 bits. Every value that a
 * rule receives does, so products of its sizes cannot overflow. */
gboolean ps_onnx_value_fits (const PsOnnxValue *value);
/* Whether a constant of this shape can hold its elements. */
gboolean ps_onnx_value_is_small (const PsOnnxValue *value);

/* Whether both are known tensors of one type and shape. */
gboolean ps_onnx_value_is_like (const PsOnnxValue *a, const PsOnnxValue *b);

/* These take a value that fits. `end` is exclusive. */
gint64 ps_onnx_value_product (const PsOnnxValue *value, guint begin, guint end);
gint64 ps_onnx_value_count (const PsOnnxValue *value);

/* Rounds each element to the value's type. A result that is not finite is no constant. */
void ps_onnx_value_round (PsOnnxValue *value);

/* Fills `view`, whose shape is set, from the constant `source`: a step along axis d of the view is
 * `strides[d]` elements of the source. */
void ps_onnx_value_fold_view (PsOnnxValue *view, const PsOnnxValue *source, gint64 offset,
                              const gint64 *strides);
/* The same for a source that broadcasts to the view's shape. */
void ps_onnx_value_fold_broadcast (PsOnnxValue *view, const PsOnnxValue *source);

/* Has a gap if the tensor's shape does not fit. */
PsOnnxValue ps_onnx_value_from_tensor (const Onnx__Tensor *tensor);

/* ONNX's name, in lower case. */
const char *ps_onnx_type_to_string (PsOnnxType type);
