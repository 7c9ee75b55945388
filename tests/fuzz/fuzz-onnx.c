/* ONNX models. */

#include "engine/formats/onnx/ps-onnx.h"
#include "tests/fuzz/ps-fuzz.h"

int
LLVMFuzzerTestOneInput (const uint8_t *data, size_t size)
{
  g_autoptr (GBytes) bytes = g_bytes_new_static (data, size);
  g_autoptr (PsLayers) layers = ps_layers_new (PS_SOURCE_ONNX);
  g_autoptr (GError) error = NULL;
  gboolean is_read = ps_onnx_read (bytes, NULL, layers, NULL, &error);

  ps_fuzz_check_layers (is_read ? layers : NULL, error);

  return 0;
}
