/* The section on one pass: what the lowering did, where the work went, and what else it weighed. */

#include "config.h"

#include "app/charts/ps-charts.h"
#include "app/report/ps-sections.h"
#include "app/words/ps-timing-words.h"
#include "app/words/ps-wording.h"

#include <glib/gi18n-lib.h>

static void
add_rules (PsDocumentTable *table, const PsDecisions *decisions)
{
  for (guint i = 0; i < decisions->n_items; i++)
    {
      const PsDecision *decision = &decisions->items[i];

      ps_document_table_add (table, ps_name_rule (decision->rule));
      ps_document_table_take (table, ps_describe_decision (decision));
    }
}

static void
add_reshapes (PsDocument *document, const PsPlan *plan, const PsDecisions *decisions)
{
  for (const PsDecision *decision = decisions->items;
       decision < decisions->items + decisions->n_items; decision++)
    if (decision->before.channels != decision->after.channels
        || decision->before.field[0] != decision->after.field[0]
        || decision->before.field[decision->before.n_dims - 1]
               != decision->after.field[decision->after.n_dims - 1])
      ps_document_take_chart (document, FALSE, ps_rule_chart_new (plan, decision));
}

static void
add_lowering (PsDocument *document, const PsPlan *plan, const PsPass *pass, gboolean is_brief)
{
  document->add_text (document, PS_TEXT_SUBSECTION, _ ("Lowering"));

  /* The pass's own rules share a table with those of its first stage. */
  for (guint i = 0; i < MAX (pass->n_stages, 1); i++)
    {
      const char *heading = i < pass->n_stages && pass->n_stages > 1
                                ? ps_name_role (pass->stages[i].role)
                                : _ ("Rule");
      PsDocumentTable *table = ps_document_table_new ("lw", heading, _ ("What happened"), NULL);

      if (i == 0)
        add_rules (table, &pass->routes->decisions);
      if (i < pass->n_stages)
        add_rules (table, &pass->stages[i].decisions);
      ps_document_take_table (document, table);

      if (!is_brief)
        add_reshapes (document, plan,
                      i < pass->n_stages ? &pass->stages[i].decisions : &pass->routes->decisions);
    }
}

static void
add_tiles (PsDocument *document, const PsExportLayer *layer, const PsPass *pass, gboolean is_brief)
{
  const PsPlan *plan = layer->timing->plan;
  const PsSlice slice = ps_slice_default (plan, ps_pass_result_tensor (pass->id));

  ps_document_take_chart (
      document, TRUE,
      ps_heatmap_new (layer->timing, (PsScope){ pass->id, PS_NONE }, PS_METRIC_CYCLES));
  if (!is_brief)
    ps_document_take_chart (document, FALSE,
                            ps_partition_chart_new (plan, pass->lead_step, &slice));
}

static void
add_cycles (PsDocument *document, const PsTiming *timing, PsPassId id, gboolean is_brief)
{
  const PsBreakdown breakdown = ps_breakdown (timing, id);

  ps_document_take_chart (document, TRUE, ps_breakdown_chart_new (timing, id));
  if (is_brief)
    return;

  PsDocumentTable *table = ps_document_table_new ("lrlw", _ ("Cause"), _ ("Cycles"),
                                                  _ ("Kind of figure"), _ ("Meaning"), NULL);

  ps_document_table_add (table, ps_quantity_get_label (PS_QUANTITY_LOWER_BOUND));
  ps_document_table_add (table, ps_word_count (breakdown.lower_bound).str);
  ps_document_table_add (table, ps_section_name_kind (PS_QUANTITY_LOWER_BOUND));
  ps_document_table_add (table, ps_quantity_get_definition (PS_QUANTITY_LOWER_BOUND));
  for (PsCause cause = 0; cause < PS_N_CAUSES; cause++)
    if (breakdown.parts[cause] != 0)
      {
        ps_document_table_add (table, ps_cause_get_label (cause));
        ps_document_table_add (table, ps_word_change (breakdown.parts[cause]).str);
        ps_document_table_add (table, ps_name_figure_kind (breakdown.kinds[cause]));
        ps_document_table_add (table, ps_cause_get_definition (cause));
      }
  ps_document_table_mark (table);
  ps_document_table_add (table, ps_quantity_get_label (PS_QUANTITY_SIMULATED_CYCLES));
  ps_document_table_add (table, ps_word_count (breakdown.total).str);
  ps_document_table_add (table, ps_section_name_kind (PS_QUANTITY_SIMULATED_CYCLES));
  ps_document_table_add (table, "");
  ps_document_take_table (document, table);
}

static void
add_candidates (PsDocument *document, const PsStage *stage, const GArray *ranking)
{
  PsDocumentTable *table = ps_document_table_new ("wlrrrr", _ ("Partition"), _ ("View"), NULL);

  for (PsTerm term = 0; term < PS_N_TERMS; term++)
    ps_document_table_add (table, ps_name_term (term));
  ps_document_table_add (table, _ ("Total"));

  for (guint i = 0; i < ranking->len; i++)
    {
      const PsRanked *ranked = &g_array_index (ranking, PsRanked, i);
      const PsCandidate *candidate = &ranked->candidate;

      if (ranked->chosen)
        ps_document_table_mark (table);
      ps_document_table_add (
          table, ps_word_partition (&candidate->partition, stage->view.params.n_dims).str);
      ps_document_table_add (table, ps_name_view (candidate->partition.use_grouped_width));
      for (PsTerm term = 0; term < PS_N_TERMS; term++)
        ps_document_table_add (table, ps_word_count (ps_candidate_get_term (candidate, term)).str);
      ps_document_table_add (table, ps_word_count (candidate->cycles).str);
    }

  ps_document_take_table (document, table);
  document->add_text (document, PS_TEXT_NOTE,
                      stage->choice.pinned
                          ? _ ("All are planner estimates, in cycles. “÷” gives the number of "
                               "parts. The row in bold is pinned.")
                          : _ ("All are planner estimates, in cycles. “÷” gives the number of "
                               "parts. The row in bold was chosen."));
  ps_document_take_text (document, PS_TEXT_BODY, ps_describe_four_thirds (&stage->choice));
}

gboolean
ps_section_pass (PsDocument *document, const PsExportLayer *layer, PsPassId id, gboolean is_brief,
                 GError **error)
{
  const PsPass *pass = &layer->timing->plan->passes[id];

  document->add_text (document, PS_TEXT_SECTION,
                      id == PS_PASS_FWD ? _ ("Forward pass") : _ ("Backward pass"));
  add_tiles (document, layer, pass, is_brief);
  add_lowering (document, layer->timing->plan, pass, is_brief);
  add_cycles (document, layer->timing, id, is_brief);

  for (const PsStage *stage = pass->stages; stage < pass->stages + pass->n_stages; stage++)
    {
      g_autoptr (GArray) ranking =
          ps_ranking_new (&stage->space, &stage->choice, PS_REPORT_TOP_CANDIDATES,
                          layer->export->cancellable, error);

      if (ranking == NULL)
        return FALSE;

      if (pass->n_stages > 1)
        ps_document_print (document, PS_TEXT_SUBSECTION, _ ("Top candidates: %s"),
                           ps_name_role (stage->role));
      else
        document->add_text (document, PS_TEXT_SUBSECTION, _ ("Top candidates"));
      add_candidates (document, stage, ranking);
    }

  return TRUE;
}
