/* The sections about a layer as a whole. */

#include "config.h"

#include "app/charts/ps-charts.h"
#include "app/document/ps-comparison-sections.h"
#include "app/document/ps-plan-sections.h"
#include "app/document/ps-verdict-section.h"
#include "app/report/ps-sections.h"
#include "app/sources/ps-presets.h"
#include "app/words/ps-plan-words.h"
#include "app/words/ps-timing-words.h"
#include "engine/formats/flags/ps-command-line.h"
#include "engine/formats/json/ps-problem-json.h"
#include "engine/problem/ps-problem-keys.h"
#include "engine/recipe/ps-recipe-text.h"

#include <glib/gi18n-lib.h>

static PsWord
word_target (const PsTarget *target)
{
  const char *arch = ps_arch_get_info (target->arch)->name;

  return target->n_ipus == 1 ? ps_word_printf ("%s", arch)
                             : ps_word_printf ("%u × %s", target->n_ipus, arch);
}

static void
append_pass_sentences (GString *text, const PsTiming *timing, PsPassId id)
{
  static const char *const routes[] = {
    [PS_METHOD_REDUCTION] = N_ ("The window is the whole field, so it runs as a reduction."),
    [PS_METHOD_BROADCAST] = N_ ("It copies each gradient over its whole field."),
    [PS_METHOD_CONVOLUTION] = N_ ("It runs as a convolution, which was estimated to be cheaper."),
    [PS_METHOD_ELEMENTWISE] = N_ ("Its recipe has no pool."),
  };
  const PsPass *pass = &timing->plan->passes[id];
  const PsPassTiming *total = &timing->passes[id];

  g_string_append_printf (
      text,
      id == PS_PASS_FWD
          ? _ ("The forward pass runs on %s of the %s and takes %s in Poolscope’s model.")
          : _ ("The backward pass runs on %s of the %s and takes %s in Poolscope’s model."),
      ps_word_count (total->n_tiles_used).str, ps_word_tiles (timing->n_tiles).str,
      ps_word_cycles (total->cycles).str);
  g_string_append_c (text, ' ');
  if (pass->n_stages > 0)
    g_string_append_printf (text, _ ("PopLibs’ planner estimates %s for its pooling."),
                            ps_word_cycles (ps_pass_planner_cycles (pass)).str);
  else if (pass->n_routes <= 1)
    g_string_append (text, _ (routes[pass->method]));
  g_string_append_c (text, ' ');
}

static const char *
summarise_values (const PsExportLayer *layer)
{
  static const char *const summaries[] = {
    [PS_GRADE_VERIFIED] = N_ ("The plan is proved right, and simulating it tile by tile gave the "
                              "same values as an independent reference, within rounding."),
    [PS_GRADE_IMPRECISE] =
        N_ ("The plan is proved right, but rounding makes its values IMPRECISE: see Verification."),
    [PS_GRADE_FAILED] = N_ ("The plan is WRONG: see Verification."),
  };

  if (layer->run == NULL)
    return _ ("The layer is too large to simulate, so its values were not verified.");

  return _ (summaries[layer->run->grade]);
}

void
ps_section_summary (PsDocument *document, const PsExportLayer *layer, const char *gain)
{
  const PsTiming *timing = layer->timing;
  const PsPlan *plan = timing->plan;
  const PsMemory *memory = &timing->passes[timing->fullest_pass].memory;
  const PsBreakdown breakdown = ps_breakdown_of_plan (timing);
  g_autofree char *cause = ps_describe_main_cause (&breakdown);
  GString *text = g_string_new (NULL);
  GString *passes = g_string_new (NULL);

  /* Translators: a description of the layer, the shape of its output, and a kind of IPU. */
  ps_document_print (document, PS_TEXT_LEAD, _ ("%s, giving %s, for %s"),
                     ps_word_problem (&plan->problem).str, ps_word_shape (&plan->output_shape).str,
                     word_target (&plan->problem.target).str);

  g_string_append_printf (text, "%s %s ", ps_word_total (timing).str, cause);
  g_string_append_printf (
      text,
      memory->n_overfull_tiles == 0 ? _ ("It fits in memory: the fullest tile holds %s of its %s.")
                                    : _ ("It does NOT fit in memory: beside the reserve, the "
                                         "fullest tile needs %s of its %s."),
      ps_word_bytes (memory->fullest_bytes).str, ps_word_bytes (memory->capacity_bytes).str);
  g_string_append_printf (text, " %s", summarise_values (layer));
  ps_document_take_text (document, PS_TEXT_BODY, g_string_free (text, FALSE));
  ps_document_add_text (document, PS_TEXT_BODY, gain);

  for (PsPassId id = 0; id < PS_N_PASSES; id++)
    if (plan->passes[id].requested)
      append_pass_sentences (passes, timing, id);
  ps_document_take_text (document, PS_TEXT_BODY, g_string_free (passes, FALSE));

  ps_document_take_table (document, ps_table_of_steps (timing, _ ("Recipe"), layer->export->step));
  ps_document_take_table (
      document,
      ps_table_of_figures (timing, plan->phase == PS_PHASE_BWD ? PS_PASS_BWD : PS_PASS_FWD,
                           plan->phase == PS_PHASE_FWD ? PS_PASS_FWD : PS_PASS_BWD));
  ps_document_add_text (document, PS_TEXT_NOTE, ps_uncalibrated_describe (timing->uncalibrated));
  for (guint i = 0; layer->source != NULL && i < layer->source->notes.len; i++)
    ps_document_add_text (document, PS_TEXT_NOTE,
                          ps_message_get_text (layer->source->notes.items[i]));
}

void
ps_section_comparison (PsDocument *document, const PsComparison *comparison, PsDetail detail)
{
  ps_document_add_text (document, PS_TEXT_SECTION, _ ("Compared with the baseline"));
  ps_document_print (document, PS_TEXT_BODY, _ ("The baseline is: %s."),
                     ps_word_problem (&comparison->before->plan->problem).str);
  ps_document_add_comparison (document, comparison, _ ("Baseline"), _ ("This plan"));

  for (PsPassId id = 0; id < PS_N_PASSES; id++)
    if (comparison->has_pass[id] && detail != PS_DETAIL_TEXT)
      ps_document_take_chart (
          document, TRUE,
          ps_difference_map_new (comparison->before, comparison->after, id, PS_METRIC_CYCLES));
}

static char *
describe_key (const PsProblem *problem, PsKey key)
{
  const PsField field = { key, PS_ALL_DIMS };

  if (ps_key_get_info (key).kind != PS_KEY_KIND_GROUP || ps_problem_get_number (problem, field) > 0)
    return ps_problem_get_text (problem, field);

  const PsPassId pass = key == PS_KEY_FWD_CHANS_PER_GROUP ? PS_PASS_FWD : PS_PASS_BWD;

  return g_strdup_printf (_ ("%s (automatic)"),
                          ps_word_count (ps_problem_chans_per_group (problem, pass)).str);
}

void
ps_section_problem (PsDocument *document, const PsExportLayer *layer)
{
  const PsProblem *problem = &layer->timing->plan->problem;
  PsTable *table = ps_table_new ("lwlw", NULL);
  g_autoptr (GArray) keys = g_array_new (FALSE, FALSE, sizeof (PsKey));

  for (PsKey key = PS_KEY_NAME + 1; key < PS_N_KEYS; key++)
    if (ps_key_get_info (key).flag != NULL || key == PS_KEY_ARCH
        || !ps_problem_is_default (problem, key))
      g_array_append_val (keys, key);

  /* In two columns, each read downwards. */
  const guint n_rows = (keys->len + 1) / 2;

  for (guint i = 0; i < 2 * n_rows; i++)
    {
      const guint index = i / 2 + i % 2 * n_rows;
      const PsKey *key = index < keys->len ? &g_array_index (keys, PsKey, index) : NULL;

      ps_table_add (table, key != NULL ? ps_key_get_info (*key).name : "");
      ps_table_take (table, key != NULL ? describe_key (problem, *key) : g_strdup (""));
    }

  ps_document_add_text (document, PS_TEXT_SECTION, _ ("Problem"));
  ps_document_take_table (document, table);
  if (problem->recipe.n_steps > 0)
    ps_document_take_text (document, PS_TEXT_CODE, ps_recipe_to_text (&problem->recipe, "\n"));
}

static void
add_verification (PsDocument *document, const PsExportLayer *layer)
{
  const PsRun *run = layer->run;

  if (run == NULL)
    {
      ps_document_add_text (document, PS_TEXT_SECTION, _ ("Verification"));
      ps_document_add_text (document, PS_TEXT_BODY, layer->unsimulated);
      return;
    }

  ps_document_add_verdicts (document, run);
  ps_document_add_text (document, PS_TEXT_NOTE,
                        _ ("The proof holds each result to its taps, in exact arithmetic. The plan "
                           "was also run on seeded random data, each tile from its own memory, and "
                           "compared with a plain double-precision pool."));
}

void
ps_section_findings (PsDocument *document, const PsExportLayer *layer)
{
  g_autoptr (GArray) diagnostics =
      ps_diagnostics_new_for_layer (ps_export_layer_get_origin (layer), layer->timing,
                                    layer->run != NULL ? layer->run->verdicts : NULL);

  ps_document_add_text (document, PS_TEXT_SECTION, _ ("Diagnostics"));
  if (diagnostics->len == 0)
    ps_document_add_text (document, PS_TEXT_BODY, _ ("Nothing in this plan needs attention."));
  ps_document_add_diagnostics (document, diagnostics);

  add_verification (document, layer);
}

static char *
format_command (const PsPlan *plan)
{
  for (guint i = 0; plan->phase == PS_PHASE_ALL && i < ps_presets_count (); i++)
    {
      const PsProblem preset = ps_preset_get_problem (ps_presets_get (i));

      if (ps_problem_equal (&preset, &plan->problem))
        return g_strconcat ("poolscope-cli report --preset ", ps_preset_get_id (ps_presets_get (i)),
                            NULL);
    }

  return ps_command_line_format_named (&plan->problem, plan->phase, "report");
}

void
ps_section_command (PsDocument *document, const PsExportLayer *layer)
{
  const PsPlan *plan = layer->timing->plan;
  g_autofree char *command = format_command (plan);
  GString *text = g_string_new (NULL);

  if (layer->comparison != NULL)
    {
      g_autoptr (JsonNode) node =
          ps_problem_to_json (&layer->comparison->before->plan->problem, PS_PROBLEM_JSON_SAVED);
      g_autofree char *json = json_to_string (node, FALSE);
      g_autofree char *quoted = g_shell_quote (json);

      g_string_append_printf (text, "printf '%%s\\n' %s > baseline.json\n", quoted);
    }
  g_string_append (text, command);
  if (layer->export->step != PS_NONE)
    g_string_append_printf (text, " --step %u", layer->export->step + 1);
  g_string_append_printf (text, "%s -o report%s",
                          layer->comparison != NULL ? " --baseline baseline.json" : "",
                          ps_report_format_get_ending (layer->export->format));

  ps_document_add_text (document, PS_TEXT_SECTION, _ ("Reproduce"));
  ps_document_take_text (document, PS_TEXT_CODE, g_string_free (text, FALSE));
}
