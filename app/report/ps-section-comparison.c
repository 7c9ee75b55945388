/* A plan beside its baseline: what was edited, what the lowering did differently, and the cost. */

#include "config.h"

#include "app/charts/ps-charts.h"
#include "app/report/ps-sections.h"
#include "app/words/ps-compare-words.h"
#include "app/words/ps-timing-words.h"
#include "app/words/ps-wording.h"

#include <glib/gi18n-lib.h>

static void
add_changes (PsDocument *document, const PsComparison *comparison)
{
  PsDocumentTable *keys =
      ps_document_table_new ("lww", _ ("Changed key"), _ ("Baseline"), _ ("This plan"), NULL);
  PsDocumentTable *changes = ps_document_table_new ("w", _ ("Changed decisions"), NULL);

  for (guint i = 0; i < comparison->keys->len; i++)
    {
      const PsKeyChange *change = &g_array_index (comparison->keys, PsKeyChange, i);

      ps_document_table_add (keys, change->key);
      ps_document_table_add (keys, change->before);
      ps_document_table_add (keys, change->after);
    }
  for (guint i = 0; i < comparison->changes->len; i++)
    ps_document_table_take (
        changes, ps_plan_change_describe (&g_array_index (comparison->changes, PsPlanChange, i)));

  ps_document_take_table (document, keys);
  ps_document_take_table (document, changes);
}

static void
add_pass (PsDocument *document, const PsComparison *comparison, PsPassId id)
{
  const gboolean both_have_stages = comparison->before->plan->passes[id].n_stages > 0
                                    && comparison->after->plan->passes[id].n_stages > 0;
  PsDocumentTable *table = ps_document_table_new ("lrrrw", "", _ ("Baseline"), _ ("This plan"),
                                                  _ ("Change"), _ ("Kind of figure"), NULL);

  for (PsQuantity quantity = 0; quantity < PS_N_QUANTITIES; quantity++)
    {
      ps_document_table_add (table, ps_quantity_get_label (quantity));
      ps_document_table_take (table, ps_section_format_figure (comparison->before, id, quantity));
      ps_document_table_take (table, ps_section_format_figure (comparison->after, id, quantity));
      ps_document_table_take (table,
                              both_have_stages || !ps_quantity_needs_stage (quantity)
                                  ? ps_figure_change_format (comparison->figures[id][quantity])
                                  : g_strdup ("–"));
      ps_document_table_add (table, ps_section_name_kind (quantity));
    }

  document->add_text (document, PS_TEXT_SUBSECTION, ps_name_pass (id));
  ps_document_take_table (document, table);
  ps_document_take_chart (
      document, TRUE,
      ps_difference_map_new (comparison->before, comparison->after, id, PS_METRIC_CYCLES));
}

void
ps_section_comparison (PsDocument *document, const PsComparison *comparison)
{
  document->add_text (document, PS_TEXT_SECTION, _ ("Compared with the baseline"));
  ps_document_print (document, PS_TEXT_BODY, _ ("The baseline is: %s."),
                     ps_word_problem (&comparison->before->plan->problem).str);
  ps_document_take_text (document, PS_TEXT_BODY, ps_comparison_summarise (comparison));
  add_changes (document, comparison);

  for (PsPassId id = 0; id < PS_N_PASSES; id++)
    if (comparison->has_pass[id])
      add_pass (document, comparison, id);
}
