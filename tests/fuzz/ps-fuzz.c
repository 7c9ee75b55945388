#include "tests/fuzz/ps-fuzz.h"

#include "engine/formats/flags/ps-command-line.h"
#include "engine/formats/json/ps-problem-json.h"

static void
check_sentence (const char *sentence)
{
  g_assert_cmpstr (sentence, !=, "");
  g_assert_true (g_utf8_validate (sentence, -1, NULL));
}

void
ps_fuzz_check_outcome (gboolean succeeded, const GError *error)
{
  g_assert_cmpint (succeeded, ==, error == NULL);
  if (error != NULL)
    check_sentence (error->message);
}

void
ps_fuzz_check_problem (const PsProblem *problem)
{
  g_autoptr (GError) error = NULL;
  gboolean is_valid = ps_problem_validate (problem, &error);

  ps_fuzz_check_outcome (is_valid, error);
  if (!is_valid)
    return;

  g_autofree char *saved = ps_problem_to_file_text (problem);
  g_autofree char *command = ps_command_line_format (problem, PS_PHASE_ALL);
  PsProblem again = ps_problem_default ();
  PsPhase phase = PS_PHASE_ALL;

  ps_problem_from_json (saved, strlen (saved), 1, &again, &error);
  g_assert_no_error (error);

  g_autofree char *saved_again = ps_problem_to_file_text (&again);

  g_assert_cmpstr (saved_again, ==, saved);

  again = ps_problem_default ();
  ps_command_line_parse (command, &again, &phase, &error);
  g_assert_no_error (error);

  g_autofree char *command_again = ps_command_line_format (&again, phase);

  g_assert_cmpstr (command_again, ==, command);
}

void
ps_fuzz_check_layers (const PsLayers *layers, const GError *error)
{
  ps_fuzz_check_outcome (layers != NULL, error);

  for (guint i = 0; layers != NULL && i < layers->layers->len; i++)
    {
      const PsLayer *layer = ps_layers_get (layers, i);

      if (layer->unsupported != NULL)
        check_sentence (ps_message_get_text (layer->unsupported));
      else
        g_assert_true (ps_problem_validate (&layer->problem, NULL));
    }
}
