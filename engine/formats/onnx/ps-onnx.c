#include "config.h"

#include "engine/formats/onnx/ps-onnx.h"

#include "engine/formats/onnx/ps-onnx-layers.h"
#include "engine/formats/onnx/ps-onnx-wire.h"

gboolean
ps_onnx_read (GBytes *bytes, GHashTable *dims, PsLayers *layers, GCancellable *cancellable,
              GError **error)
{
  g_autoptr (Onnx__Model) model = ps_onnx_model_new (bytes, cancellable, error);

  if (model == NULL)
    return FALSE;

  g_autoptr (PsOnnxSymbols) symbols = ps_onnx_symbols_new (model->graph, dims, layers, error);

  return symbols != NULL && ps_onnx_find_layers (model, symbols, layers, NULL, cancellable, error);
}
