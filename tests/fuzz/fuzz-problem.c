/* Problem files and JSON Lines, through the loader that tells the kinds of source apart. */

#include "engine/formats/source/ps-source.h"
#include "tests/fuzz/ps-fuzz.h"

int
LLVMFuzzerTestOneInput (const uint8_t *data, size_t size)
{
  g_autoptr (GBytes) bytes = g_bytes_new_static (data, size);
  g_autoptr (GError) error = NULL;
  g_autoptr (PsLayers) layers = ps_source_load_bytes (bytes, NULL, NULL, &error);

  ps_fuzz_check_layers (layers, error);
  if (layers != NULL && layers->layers->len > 0 && ps_layers_get (layers, 0)->has_problem)
    ps_fuzz_check_problem (&ps_layers_get (layers, 0)->problem);

  return 0;
}
