/* PopLibs logs, fed in two pieces so that a line can straddle them. */

#include "engine/formats/log/ps-log.h"
#include "tests/fuzz/ps-fuzz.h"

int
LLVMFuzzerTestOneInput (const uint8_t *data, size_t size)
{
  const char *text = (const char *) data;
  g_autoptr (PsLogReader) reader = ps_log_reader_new ();
  g_autoptr (PsLayers) layers = NULL;
  g_autoptr (GError) error = NULL;

  ps_log_sniff (text, size);
  if (ps_log_reader_feed (reader, text, size / 2, &error)
      && ps_log_reader_feed (reader, text + size / 2, size - size / 2, &error))
    layers = ps_log_reader_finish (reader, &error);

  ps_fuzz_check_layers (layers, error);

  return 0;
}
