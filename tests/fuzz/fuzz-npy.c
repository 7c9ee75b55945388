/* .npy files, where a tensor of shape [1, 2, 3, 2] is expected. */

#include "sim/execute/ps-npy.h"
#include "tests/fuzz/ps-fuzz.h"

int
LLVMFuzzerTestOneInput (const uint8_t *data, size_t size)
{
  static const PsShape shape = { 2, 1, 2, { 3, 2 } };

  for (PsDType dtype = PS_DTYPE_HALF; dtype <= PS_DTYPE_FLOAT; dtype++)
    {
      g_autoptr (GInputStream) stream = g_memory_input_stream_new_from_data (data, size, NULL);
      g_autoptr (GError) error = NULL;
      g_autoptr (PsTensor) tensor = ps_npy_read (stream, &shape, dtype, NULL, &error);

      ps_fuzz_check_outcome (tensor != NULL, error);
    }

  return 0;
}
