/* What stands around the table of layers: the conclusion, the findings and the details. */

#include "config.h"

#include "app/document/ps-layer-sections.h"

#include "app/words/ps-compare-words.h"
#include "app/words/ps-diagnostic-words.h"
#include "app/words/ps-layer-words.h"
#include "app/words/ps-offer-words.h"
#include "app/words/ps-plan-words.h"
#include "app/words/ps-timing-words.h"
#include "engine/ps-text.h"

#include <glib/gi18n-lib.h>

#define MAX_NAMED_LAYERS 8

static void
append_sentence (GString *text, char *sentence)
{
  g_string_append_printf (text, "%s%s", text->len > 0 ? " " : "", sentence);
  g_free (sentence);
}

static char *
describe_dearest (const PsSurvey *survey)
{
  guint dearest = (guint) survey->picked.begin;

  for (guint i = dearest; i < survey->picked.end; i++)
    if (survey->costs[i].total.cycles > survey->costs[dearest].total.cycles)
      dearest = i;

  g_autofree char *name = ps_layer_dup_name (ps_layers_get (survey->layers, dearest), dearest);
  const double share = (double) survey->costs[dearest].total.cycles / (double) survey->total.cycles;

  return g_strdup_printf (_ ("The dearest layer is “%s”, with %s."), name,
                          ps_word_percent (share).str);
}

char *
ps_describe_survey (const PsSurvey *survey)
{
  const PsCost *total = &survey->total;
  const guint n_unplanned = (guint) ps_span_length (survey->picked) - survey->n_planned;
  GString *text = g_string_new (NULL);

  if (survey->n_planned > 0)
    g_string_printf (text,
                     g_dngettext (GETTEXT_PACKAGE,
                                  "%u pooling layer takes %s, or %s µs, in Poolscope’s model.",
                                  "%u pooling layers take %s, or %s µs, in Poolscope’s model.",
                                  survey->n_planned),
                     survey->n_planned, ps_word_cycles (total->cycles).str,
                     ps_word_decimal (total->microseconds, 1).str);
  if (total->cycles > 0 && survey->n_planned > 1)
    append_sentence (text, describe_dearest (survey));
  if (total->cycles > 0)
    append_sentence (text, ps_describe_main_cause (&total->breakdown));

  if (survey->n_overflowing > 0)
    append_sentence (text, g_strdup_printf (g_dngettext (GETTEXT_PACKAGE,
                                                         "%u layer does NOT fit in tile memory.",
                                                         "%u layers do NOT fit in tile memory.",
                                                         survey->n_overflowing),
                                            survey->n_overflowing));
  else if (survey->n_planned > 0)
    append_sentence (text, g_strdup (_ ("Each layer on its own fits in tile memory.")));

  if (n_unplanned > 0)
    append_sentence (
        text,
        g_strdup_printf (
            g_dngettext (GETTEXT_PACKAGE, "%u layer could not be planned, and is not counted.",
                         "%u layers could not be planned, and are not counted.", n_unplanned),
            n_unplanned));

  return g_string_free (text, FALSE);
}

char *
ps_describe_gains (const PsSurvey *survey, PsGains *gains)
{
  PsGain total = { 0 };
  PsGain best = { 0 };
  guint best_index = 0;

  for (guint i = (guint) survey->picked.begin; i < survey->picked.end; i++)
    {
      const PsGain gain = ps_gains_get (gains, i);

      ps_gain_add (&total, &gain);
      if (gain.cycles_before - gain.cycles_after > best.cycles_before - best.cycles_after)
        {
          best = gain;
          best_index = i;
        }
    }

  if (total.cycles_before == 0)
    return NULL;

  GString *text = g_string_new (NULL);

  append_sentence (text, ps_describe_gain (&total));
  if (ps_gain_is_any (&best) && survey->n_planned > 1)
    {
      g_autofree char *name =
          ps_layer_dup_name (ps_layers_get (survey->layers, best_index), best_index);

      append_sentence (
          text, g_strdup_printf (_ ("The layer with the most to save is “%s”: %s."), name,
                                 ps_word_cycles (best.cycles_before - best.cycles_after).str));
    }

  return g_string_free (text, FALSE);
}

static const PsDiagnostic *
find_diagnostic (const PsLayerCost *cost, PsDiagnosticId id)
{
  for (guint i = 0; cost->is_planned && i < cost->diagnostics->len; i++)
    if (g_array_index (cost->diagnostics, PsDiagnostic, i).id == id)
      return &g_array_index (cost->diagnostics, PsDiagnostic, i);

  return NULL;
}

static void
add_finding (PsTable *table, const PsSurvey *survey, PsDiagnosticId id, PsSeverity severity)
{
  g_autoptr (GString) layers = g_string_new (NULL);
  const PsDiagnostic *first = NULL;
  guint n_found = 0;

  for (guint i = (guint) survey->picked.begin; i < survey->picked.end; i++)
    {
      const PsDiagnostic *diagnostic = find_diagnostic (&survey->costs[i], id);

      if (diagnostic == NULL || ps_diagnostic_get_severity (diagnostic) != severity)
        continue;
      if (n_found++ == 0)
        first = diagnostic;
      if (n_found <= MAX_NAMED_LAYERS)
        g_string_append_printf (layers, "%s#%u", n_found > 1 ? ", " : "", i);
    }

  if (first == NULL)
    return;

  g_auto (PsDiagnosticWords) words = ps_diagnostic_describe (first);

  ps_table_add (table, ps_severity_get_label (severity));
  ps_table_addf (table, "%s [%s]", words.title, ps_diagnostic_get_code (first));
  if (n_found > MAX_NAMED_LAYERS)
    /* Translators: a list of layers, and the number of those that it leaves out. */
    ps_table_addf (table, _ ("%s and %u more"), layers->str, n_found - MAX_NAMED_LAYERS);
  else
    ps_table_add (table, layers->str);
  if (severity == PS_SEVERITY_ERROR)
    ps_table_style_row (table, PS_ROW_WARNING, NULL);
}

PsTable *
ps_table_of_findings (const PsSurvey *survey)
{
  PsTable *table = ps_table_new ("lww", NULL);

  for (PsDiagnosticId id = 0; id < PS_N_DIAGNOSTIC_IDS; id++)
    add_finding (table, survey, id, PS_SEVERITY_ERROR);
  for (PsDiagnosticId id = 0; id < PS_N_DIAGNOSTIC_IDS; id++)
    add_finding (table, survey, id, PS_SEVERITY_WARNING);

  return table;
}

PsTable *
ps_table_of_logged_plans (const PsLayer *layer, guint index, PsTable *table)
{
  const guint n_dims = layer->problem.n_dims;

  if (table == NULL)
    table = ps_table_new ("rllrwl", "#", _ ("Stage"), "", ps_name_figure_kind (PS_FIGURE_PLANNER),
                          _ ("Partition"), "", NULL);

  for (const PsLoggedPlan *logged = layer->logged; logged < layer->logged + layer->n_logged;
       logged++)
    {
      ps_table_addf (table, "%u", index);
      ps_table_add_row (table, ps_name_role (logged->role), _ ("Logged"),
                        ps_word_count (logged->cycles).str,
                        ps_word_partition (&logged->partition, n_dims).str,
                        ps_name_agreement (logged->agreement), NULL);
      if (logged->agreement == PS_AGREEMENT_DIFFERS)
        ps_table_style_row (table, PS_ROW_WARNING, NULL);
      if (logged->agreement != PS_AGREEMENT_UNKNOWN)
        ps_table_add_row (table, "", "", "Poolscope", ps_word_count (logged->our_cycles).str,
                          ps_word_partition (&logged->our_partition, n_dims).str, NULL);
    }

  return table;
}

static void
add_note (PsTable *table, guint index, const char *note)
{
  if (note == NULL)
    return;

  ps_table_addf (table, "%u", index);
  ps_table_add (table, note);
}

void
ps_document_add_layer_details (PsDocument *document, const PsSurvey *survey)
{
  const PsLayers *layers = survey->layers;
  PsTable *logged = NULL;
  PsTable *unplanned = ps_table_new ("rw", NULL);
  PsTable *skipped = ps_table_new ("wlw", NULL);
  PsTable *notes = ps_table_new ("rw", NULL);

  for (guint i = 0; i < layers->notes.len; i++)
    ps_table_add_row (notes, "•", ps_message_get_text (layers->notes.items[i]), NULL);

  for (guint i = (guint) survey->picked.begin; i < survey->picked.end; i++)
    {
      const PsLayer *layer = ps_layers_get (layers, i);
      g_autofree char *choice = ps_describe_logged_choice (layer);

      logged = ps_table_of_logged_plans (layer, i, logged);
      add_note (unplanned, i, ps_message_get_text (survey->costs[i].obstacle));
      add_note (notes, i, choice);
      for (guint n = 0; n < layer->notes.len; n++)
        add_note (notes, i, ps_message_get_text (layer->notes.items[n]));
    }

  for (guint i = 0; i < layers->skipped->len; i++)
    {
      const PsSkippedNode *node = layers->skipped->pdata[i];
      g_autofree char *op = ps_text_excerpt (node->op);

      ps_table_add_row (skipped, node->node, op, ps_message_get_text (node->reason), NULL);
    }

  if (logged != NULL)
    ps_document_take_headed_table (document, PS_TEXT_SECTION, _ ("Logged plans beside ours"),
                                   logged);
  ps_document_take_headed_table (document, PS_TEXT_SECTION, _ ("Not planned"), unplanned);
  ps_document_take_headed_table (document, PS_TEXT_SECTION, _ ("Skipped"), skipped);
  ps_document_take_headed_table (document, PS_TEXT_SECTION, _ ("Notes"), notes);
}

char *
ps_describe_matching (const PsMatching *matching)
{
  const guint *counts = matching->counts;
  GString *text = g_string_new (NULL);
  guint n_unfit = 0;

  for (guint i = 0; i < matching->matches->len; i++)
    n_unfit += ps_matching_get (matching, i)->stops_fitting;

  g_string_printf (text, _ ("Layers: %u the same, %u changed, %u added, %u removed."),
                   counts[PS_MATCH_SAME], counts[PS_MATCH_CHANGED], counts[PS_MATCH_ADDED],
                   counts[PS_MATCH_REMOVED]);
  append_sentence (text, ps_describe_cycle_change (matching->cycles));
  if (n_unfit > 0)
    append_sentence (
        text,
        g_strdup_printf (g_dngettext (GETTEXT_PACKAGE, "%u layer stops fitting in tile memory.",
                                      "%u layers stop fitting in tile memory.", n_unfit),
                         n_unfit));

  return g_string_free (text, FALSE);
}

void
ps_document_add_matching (PsDocument *document, const PsMatching *matching, const char *before,
                          const char *after, guint max_rows)
{
  const char *uncalibrated = ps_uncalibrated_describe (matching->before->total.uncalibrated
                                                       | matching->after->total.uncalibrated);

  ps_document_take_table (document, ps_table_of_matches (matching, before, after, max_rows));
  ps_document_take_text (document, PS_TEXT_NOTE,
                         g_strjoin (" ", _ ("The figures are cycles in Poolscope’s model."),
                                    uncalibrated != NULL ? PS_UNCALIBRATED_MARK : NULL,
                                    uncalibrated, NULL));
  ps_document_take_text (document, PS_TEXT_BODY, ps_describe_matching (matching));
}
