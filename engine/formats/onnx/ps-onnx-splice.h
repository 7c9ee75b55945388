/* Copies a model's file with other nodes in place of some of its graph's. Every other byte is kept,
 * but for the graph's length. Both functions take a file that ps_onnx_model_new() has accepted. */

#pragma once

#include <gio/gio.h>

#include "engine/formats/onnx/ps-wire.h"

/* The PsWireField of each node of the main graph. */
GArray *ps_onnx_splice_find_nodes (GMappedFile *file);

/* `replacements` has an item for each of `nodes`: NULL to keep it, or else the fields that take its
 * place. Pages of the file are let go once they are copied. */
gboolean ps_onnx_splice (GMappedFile *file, const GArray *nodes, GBytes *const *replacements,
                         GOutputStream *stream, GCancellable *cancellable, GError **error);
