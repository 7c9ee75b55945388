/* The steps of a recipe as ONNX nodes, on the wire. */

#pragma once

#include "engine/formats/onnx/ps-onnx-layers.h"
#include "engine/formats/onnx/ps-wire.h"

#define PS_ONNX_MIN_WRITTEN_OPSET 11

typedef struct
{
  const PsOnnxSite *site; /* the node that is replaced */
  PsWireCursor original;  /* its bytes */
  gint64 opset;
  gboolean has_open_field; /* its sizes follow from symbolic ones */
  const char *input;       /* the operand of `first_step`: the node's own input if that is 0 */
  guint first_step;
  GHashTable *names; /* those in use, which the new ones join; NULL for a trial */
} PsOnnxReplacement;

/* Fields of a graph that lead from the input to the node's output. NULL if a step is not stock
 * PopLibs, or ONNX and its runtimes have no way to say it. */
GBytes *ps_onnx_nodes_from_recipe (const PsOnnxReplacement *replacement, const PsProblem *problem);
