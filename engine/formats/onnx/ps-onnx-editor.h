/* Replaces the pools of an ONNX model by recipes, and writes the result. The file stays mapped, and
 * its weights are never held in memory. Layers have the indices that ps_onnx_read() gives them.
 *
 * Any thread may ask the questions, while none makes a replacement. */

#pragma once

#include <gio/gio.h>

#include "engine/formats/layers/ps-layers.h"

typedef struct _PsOnnxEditor PsOnnxEditor;

typedef struct
{
  guint layer;
  const PsProblem *problem; /* the layer's, with a recipe that computes it */

  /* If this is not 0, the recipe's first steps give the output of layer `source`, and the new nodes
   * go on from there. */
  guint n_shared_steps;
  guint source;
} PsOnnxEdit;

/* `layers` are those that were read from the file, whose symbolic dimensions get the same sizes. */
PsOnnxEditor *ps_onnx_editor_new (const char *path, const PsLayers *layers,
                                  GCancellable *cancellable, GError **error);
void ps_onnx_editor_free (PsOnnxEditor *editor);

/* Why no recipe can replace the layer, whose problem may have been changed by flags. NULL if one
 * can. */
PsMessage *ps_onnx_editor_find_obstacle (const PsOnnxEditor *editor, guint layer,
                                         const PsProblem *problem);

/* Whether both read one tensor, and `layer` could read the output of `source` instead. */
gboolean ps_onnx_editor_can_share (const PsOnnxEditor *editor, guint source, guint layer);

/* For a layer without an obstacle: whether ONNX can say the edit at the model's opset, and for an
 * open field whether the recipe is right at its other sizes too. */
gboolean ps_onnx_editor_can_express (const PsOnnxEditor *editor, const PsOnnxEdit *edit,
                                     PsPhase phase);

/* Takes an edit that can be expressed, once for a layer. The edit of its source, if there is one,
 * must have been made. */
void ps_onnx_editor_apply (PsOnnxEditor *editor, const PsOnnxEdit *edit);

/* Fails if `path` is the model itself, or a file with its weights. */
gboolean ps_onnx_editor_check_output (const PsOnnxEditor *editor, const char *path, GError **error);
/* A file with weights that a model at `path` would not find beside it. NULL if there is none. */
const char *ps_onnx_editor_find_missing_weights (const PsOnnxEditor *editor, const char *path);

gboolean ps_onnx_editor_write (const PsOnnxEditor *editor, GOutputStream *stream,
                               GCancellable *cancellable, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (PsOnnxEditor, ps_onnx_editor_free)
