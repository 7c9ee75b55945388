#include "config.h"

#include "engine/formats/onnx/ps-onnx.h"

#include "engine/formats/onnx/ps-onnx-layers.h"
#include "engine/formats/onnx/ps-onnx-wire.h"

static void
add_weight_file (PsLayers *layers, const Onnx__Tensor *tensor)
{
  for (gsize i = 0; i < tensor->n_external; i++)
    if (g_str_equal (tensor->external[i]->key, "location"))
      g_hash_table_add (layers->weight_files, g_strdup (tensor->external[i]->value));
}

static void
find_weight_files (PsLayers *layers, const Onnx__Graph *graph)
{
  for (gsize i = 0; i < graph->n_initializers; i++)
    add_weight_file (layers, graph->initializers[i]);

  for (gsize i = 0; i < graph->n_nodes; i++)
    for (gsize k = 0; k < graph->nodes[i]->n_attributes; k++)
      {
        const Onnx__Attribute *attribute = graph->nodes[i]->attributes[k];

        if (attribute->tensor != NULL)
          add_weight_file (layers, attribute->tensor);
        else if (attribute->graph != NULL)
          find_weight_files (layers, attribute->graph);
      }
}

gboolean
ps_onnx_read (GBytes *bytes, GHashTable *dims, PsLayers *layers, GCancellable *cancellable,
              GError **error)
{
  g_autoptr (Onnx__Model) model = ps_onnx_model_new (bytes, cancellable, error);

  if (model == NULL)
    return FALSE;

  find_weight_files (layers, model->graph);

  g_autoptr (PsOnnxSymbols) symbols = ps_onnx_symbols_new (model->graph, dims, layers, error);

  return symbols != NULL && ps_onnx_find_layers (model, symbols, layers, NULL, cancellable, error);
}
