/* `compare`: what changed between two problems, and what it cost. */

#include "config.h"

#include "app/cli/ps-commands.h"
#include "app/document/json/ps-compare-json.h"
#include "app/document/json/ps-json-values.h"
#include "app/document/ps-comparison-sections.h"
#include "app/words/ps-compare-words.h"
#include "app/words/ps-wording.h"
#include "engine/ps-error.h"
#include "engine/ps-text.h"

#include <glib/gi18n-lib.h>

/* Takes "5", "2.5", "2,5" and "5%". Infinite if the option is absent. */
static gboolean
read_max_regression (PsCli *cli, double *percent, GError **error)
{
  const char *text = ps_cli_get (cli, "max-regression");

  *percent = INFINITY;
  if (text == NULL)
    return TRUE;

  g_autofree char *number = g_strdelimit (g_strdup (text), ",", '.');
  char *end = NULL;

  *percent = g_ascii_strtod (number, &end);
  if (end != number && (*end == '\0' || g_str_equal (end, "%")) && isfinite (*percent)
      && *percent >= 0)
    return TRUE;

  g_autofree char *shown = ps_text_excerpt (text);

  g_set_error (error, PS_ERROR, PS_ERROR_VALUE,
               _ ("--max-regression is “%s”. Give a percentage of 0 or more, such as 5 or 2.5."),
               shown);
  return FALSE;
}

static PsTiming *
time_source (PsCli *cli, guint which, GError **error)
{
  PsCliLayer layer;

  if (!ps_cli_get_layer (cli, which, &layer, error))
    return NULL;

  PsTiming *timing = ps_timing_new_for_problem (&layer.layer->problem, layer.phase,
                                                ps_cli_get_cancellable (cli), error);

  if (timing == NULL)
    g_prefix_error (error, "%s: ", which == 0 ? "A" : "B");

  return timing;
}

static void
print_comparison (PsCli *cli, const PsComparison *comparison)
{
  g_autoptr (PsDocument) document = ps_cli_document_new (cli);

  ps_document_print (document, PS_TEXT_LEAD, "A: %s",
                     ps_word_problem (&comparison->before->plan->problem).str);
  ps_document_print (document, PS_TEXT_LEAD, "B: %s",
                     ps_word_problem (&comparison->after->plan->problem).str);
  ps_document_add_comparison (document, comparison, "A", "B");
}

static void
print_json (PsCli *cli, const PsComparison *comparison, double max_percent, gboolean regressed)
{
  g_autoptr (JsonNode) result = ps_comparison_to_json (comparison);

  if (isfinite (max_percent))
    {
      JsonObject *guard = ps_json_put_object (json_node_get_object (result), "maxRegression");

      ps_json_put_real (guard, "percent", max_percent);
      json_object_set_boolean_member (guard, "passed", !regressed);
    }

  ps_cli_print_json (cli, result);
}

static gboolean
run (PsCli *cli, GError **error)
{
  double max_percent = 0;

  if (!read_max_regression (cli, &max_percent, error))
    return FALSE;

  g_autoptr (PsTiming) before = time_source (cli, 0, error);
  g_autoptr (PsTiming) after = before != NULL ? time_source (cli, 1, error) : NULL;

  if (after == NULL)
    return FALSE;

  g_autoptr (PsComparison) comparison = ps_comparison_new (before, after);
  const gboolean regressed = ps_figure_change_percent (comparison->cycles) > max_percent;

  if (!comparison->has_pass[PS_PASS_FWD] && !comparison->has_pass[PS_PASS_BWD])
    {
      g_set_error_literal (
          error, PS_ERROR, PS_ERROR_VALUE,
          _ ("A and B have no pass in common. Give both the same --single-phase."));
      return FALSE;
    }

  if (ps_cli_has (cli, "json"))
    print_json (cli, comparison, max_percent, regressed);
  else
    print_comparison (cli, comparison);

  if (regressed)
    {
      g_autofree char *growth = ps_figure_change_format (comparison->cycles);
      g_autofree char *allowed = ps_text_from_number (max_percent);

      ps_cli_warn (cli, _ ("Simulated cycles changed by %s, and --max-regression allows %s%%."),
                   growth, allowed);
      ps_cli_set_status (cli, PS_EXIT_VERIFICATION_FAILED);
    }

  return TRUE;
}

static const PsCliOption options[] = {
  { "json", NULL, N_ ("Print one line of JSON") },
  { "max-regression", "PERCENT", N_ ("Exit with 1 if B's simulated cycles exceed A's by more") },
  { NULL },
};

static const PsCliExample examples[] = {
  { "old.json new.json", N_ ("Compare two problems") },
  { "problem.json --stride 1", N_ ("See what one flag changes") },
  { "old.json new.json --max-regression 5",
    N_ ("Fail a CI job if the plan gets 5 percent slower") },
  { NULL },
};

const PsCommand ps_command_compare = {
  .name = "compare",
  .usage = "A B [--json] [--max-regression PERCENT]",
  .summary = N_ ("Show what changed between two problems, and what it cost"),
  .options = options,
  .examples = examples,
  .n_sources = 2,
  .run = run,
};
