/* Pasted command lines, and with them the flags. */

#include "engine/formats/flags/ps-command-line.h"
#include "tests/fuzz/ps-fuzz.h"

int
LLVMFuzzerTestOneInput (const uint8_t *data, size_t size)
{
  g_autofree char *text = g_strndup ((const char *) data, size);
  g_autoptr (GError) error = NULL;
  PsProblem problem = ps_problem_default ();
  PsPhase phase = PS_PHASE_ALL;
  gboolean parsed = ps_command_line_parse (text, &problem, &phase, &error);

  ps_fuzz_check_outcome (parsed, error);
  if (parsed)
    ps_fuzz_check_problem (&problem);

  return 0;
}
