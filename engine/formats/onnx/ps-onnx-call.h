/* One node with its inputs, as a shape rule sees it.
 *
 * Failure is sticky: an accessor that meets something missing or out of range records that in the
 * call and returns a harmless stand-in, so a rule reads straight through and is judged at its end.
 * Integers are clamped to ±PS_MAX_SIZE, so the product of two cannot overflow. */

#pragma once

#include "engine/formats/onnx/ps-onnx-value.h"

#define PS_ONNX_NO_INPUT G_MAXUINT
#define PS_ONNX_MAX_ITEMS 1024 /* of a sequence, and turns of a loop that is followed */

/* Memory that lasts as long as the walk, for the items of sequences. */
typedef struct
{
  GPtrArray *blocks;
  gsize size_bytes;
} PsOnnxStore;

typedef struct
{
  const Onnx__Node *node;
  const char *op;                    /* "Conv", or "domain:Name" outside the default domain */
  const char *label;                 /* the node's name, or else its first output's */
  gint64 opset;                      /* of the default domain */
  const PsOnnxValue *const *inputs;  /* as many as the node has; NULL where one is left out */
  const PsOnnxValue *results;        /* one for each output; for visitors, not for rules */
  const Onnx__Attribute *attributes; /* references to a caller's are resolved */
  gsize n_attributes;
  PsOnnxStore *store;
  guint output;  /* the one that is being inferred */
  PsOnnxGap gap; /* the first failure */
} PsOnnxCall;

typedef struct
{
  guint n;
  gint64 items[PS_ONNX_MAX_ELEMENTS];
} PsOnnxList;

static inline gboolean
ps_onnx_call_is_sound (const PsOnnxCall *call)
{
  return call->gap.kind == PS_ONNX_GAP_NONE;
}

void ps_onnx_call_fail (PsOnnxCall *call, PsOnnxGapKind kind);

/* Fails the call as a misfit unless `holds`. Returns whether the call is still sound. */
static inline gboolean
ps_onnx_call_require (PsOnnxCall *call, gboolean holds)
{
  if (!holds)
    ps_onnx_call_fail (call, PS_ONNX_GAP_MISFIT);

  return holds && ps_onnx_call_is_sound (call);
}

gboolean ps_onnx_call_has_input (const PsOnnxCall *call, guint index);
/* Never NULL. An input with a gap passes it on to the call. */
const PsOnnxValue *ps_onnx_call_get_input (PsOnnxCall *call, guint index);
/* The same, for an input that need not be a tensor. */
const PsOnnxValue *ps_onnx_call_get_any (PsOnnxCall *call, guint index);
/* The same, for a tensor whose elements are needed. */
const PsOnnxValue *ps_onnx_call_get_constant (PsOnnxCall *call, guint index);

/* Whether its operator is one of `ops`, which are separated by spaces. */
gboolean ps_onnx_call_is (const PsOnnxCall *call, const char *ops);

const Onnx__Attribute *ps_onnx_call_find_attribute (const PsOnnxCall *call, const char *name);
const char *ps_onnx_call_get_text (const PsOnnxCall *call, const char *name, const char *fallback);
gint64 ps_onnx_call_get_int (const PsOnnxCall *call, const char *name, gint64 fallback);

/* Many attributes became inputs in later opsets. These take attribute `name` (which may be NULL),
 * or else the elements of input `index`. With neither, the list is empty. */
PsOnnxList ps_onnx_call_get_list (PsOnnxCall *call, const char *name, guint index);
gint64 ps_onnx_call_get_scalar (PsOnnxCall *call, const char *name, guint index, gint64 fallback);
/* Axes of a tensor of `rank`, counted from the front, without repeats. With none given, all. */
PsOnnxList ps_onnx_call_get_axes (PsOnnxCall *call, guint index, guint rank);
/* Those that a Reduce operator reduces, which may be none. */
PsOnnxList ps_onnx_call_get_reduced_axes (PsOnnxCall *call);

/* A negative axis counts from the back. */
guint ps_onnx_call_resolve_axis (PsOnnxCall *call, gint64 axis, guint rank);

/* Building the result. */
void ps_onnx_call_append (PsOnnxCall *call, PsOnnxValue *out, gint64 size);
void ps_onnx_call_append_all (PsOnnxCall *call, PsOnnxValue *out, const gint64 *sizes, guint n);
/* Gives `out` the shape of input `index`, which it returns. */
const PsOnnxValue *ps_onnx_call_copy_shape (PsOnnxCall *call, PsOnnxValue *out, guint index);
/* Widens `out` as NumPy would to take in a shape of `rank` sizes. */
void ps_onnx_call_broadcast (PsOnnxCall *call, PsOnnxValue *out, const gint64 *sizes, guint rank);
/* Puts `size` before axis `axis`, which counts the result's axes and may be negative. */
void ps_onnx_call_insert_axis (PsOnnxCall *call, PsOnnxValue *out, gint64 axis, gint64 size);
/* Returns the size that the axis had. */
gint64 ps_onnx_call_remove_axis (PsOnnxCall *call, PsOnnxValue *out, gint64 axis);
/* Makes `out` a sequence of `n_items`, and returns them to be filled in; NULL if the call fails. */
const PsOnnxValue **ps_onnx_call_make_sequence (PsOnnxCall *call, PsOnnxValue *out, gint64 n_items);
/* A copy that can be an item. */
const PsOnnxValue *ps_onnx_call_keep (PsOnnxCall *call, const PsOnnxValue *value);
/* Whether the elements of `out`, whose shape is complete, can be computed from `source`. */
gboolean ps_onnx_call_can_fold (const PsOnnxCall *call, const PsOnnxValue *out,
                                const PsOnnxValue *source);

gint64 ps_onnx_clamp (double number);
gboolean ps_onnx_list_contains (const PsOnnxList *list, gint64 item);
