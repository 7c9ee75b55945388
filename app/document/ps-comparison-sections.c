#include "config.h"

#include "app/document/ps-comparison-sections.h"

#include "app/document/ps-plan-sections.h"
#include "app/words/ps-compare-words.h"
#include "app/words/ps-timing-words.h"
#include "app/words/ps-wording.h"

#include <glib/gi18n-lib.h>

PsTable *
ps_table_of_changed_figures (const PsComparison *comparison, PsPassId pass, const char *before,
                             const char *after)
{
  const guint n_sides_with_stages = (comparison->before->plan->passes[pass].n_stages > 0)
                                    + (comparison->after->plan->passes[pass].n_stages > 0);
  PsTable *table =
      ps_table_new ("lrrrw", ps_name_pass (pass), before, after, _ ("Change"), "", NULL);

  for (PsQuantity quantity = 0; quantity < PS_N_QUANTITIES; quantity++)
    {
      const PsFigureChange figure = comparison->figures[pass][quantity];
      const guint n_sides = ps_quantity_needs_stage (quantity) ? n_sides_with_stages : 2;
      PsFigureKind kind;

      if (n_sides == 0)
        continue;

      ps_table_add (table, ps_quantity_get_label (quantity));
      ps_table_take (table, ps_format_figure (comparison->before, pass, quantity));
      ps_table_take (table, ps_format_figure (comparison->after, pass, quantity));
      ps_table_take (table, n_sides == 2 ? ps_figure_change_format (figure) : g_strdup (""));
      ps_table_add (
          table, ps_quantity_get_figure_kind (quantity, &kind) ? ps_name_figure_kind (kind) : "");
      ps_table_style_row (table, figure.before == figure.after ? PS_ROW_MUTED : PS_ROW_PLAIN,
                          ps_quantity_get_definition (quantity));
    }

  return table;
}

static void
add_changes (PsDocument *document, const PsComparison *comparison, const char *before,
             const char *after)
{
  PsTable *keys = ps_table_new ("lww", _ ("Changed key"), before, after, NULL);
  PsTable *changes = ps_table_new ("lw", NULL);

  for (guint i = 0; i < comparison->keys->len; i++)
    {
      const PsKeyChange *key = &g_array_index (comparison->keys, PsKeyChange, i);

      ps_table_add_row (keys, key->key, key->before, key->after, NULL);
    }
  for (guint i = 0; i < comparison->changes->len; i++)
    {
      ps_table_add (changes, "•");
      ps_table_take (
          changes, ps_plan_change_describe (&g_array_index (comparison->changes, PsPlanChange, i)));
    }

  if (comparison->keys->len == 0)
    ps_document_add_text (document, PS_TEXT_BODY, _ ("The problems are the same."));
  ps_document_take_table (document, keys);
  ps_document_take_table (document, changes);
}

static void
add_steps (PsDocument *document, const PsTiming *timing, const char *side)
{
  ps_document_take_table (document, ps_table_of_steps (timing, side, PS_NONE));
}

void
ps_document_add_comparison (PsDocument *document, const PsComparison *comparison,
                            const char *before, const char *after)
{
  add_changes (document, comparison, before, after);
  add_steps (document, comparison->before, before);
  add_steps (document, comparison->after, after);

  for (PsPassId pass = 0; pass < PS_N_PASSES; pass++)
    if (comparison->has_pass[pass])
      ps_document_take_table (document,
                              ps_table_of_changed_figures (comparison, pass, before, after));

  ps_document_take_text (document, PS_TEXT_BODY, ps_comparison_conclude (comparison));
  ps_document_add_text (document, PS_TEXT_NOTE,
                        ps_uncalibrated_describe (comparison->before->uncalibrated
                                                  | comparison->after->uncalibrated));
}
