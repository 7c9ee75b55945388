#include "config.h"

#include "app/document/ps-faster-sections.h"

#include "app/words/ps-faster-words.h"

#include <glib/gi18n-lib.h>

static void
add_cycles (PsTable *table, const PsFaster *faster)
{
  ps_table_add (table, ps_word_count (faster->cycles).str);
  ps_table_add (table, ps_word_count (faster->vertex_cycles).str);
  ps_table_add (table, faster->is_fragile          ? _ ("rests on the model")
                       : faster->uncalibrated != 0 ? _ ("uncalibrated")
                                                   : "");
}

PsTable *
ps_table_of_faster (const PsOptimisation *found)
{
  PsTable *table = ps_table_new ("rllrrrl", "#", _ ("Lowering"), _ ("Needs"), _ ("Gain"),
                                 _ ("Modelled total"), _ ("Vertex cycles"), "", NULL);

  for (guint i = 0; i < found->candidates->len; i++)
    {
      const PsFaster *faster = &g_array_index (found->candidates, PsFaster, i);

      ps_table_addf (table, "%u", i + 1);
      ps_table_take (table, ps_describe_faster_title (faster));
      ps_table_add (table, ps_name_needs (faster->needs));
      ps_table_add (table, ps_word_speedup (ps_optimisation_get_speedup (found, faster)).str);
      add_cycles (table, faster);
    }

  ps_table_add (table, "");
  ps_table_add (table, _ ("PopLibs’ plan"));
  ps_table_add (table, "");
  ps_table_add (table, "");
  add_cycles (table, &found->plain);
  ps_table_style_row (table, PS_ROW_MUTED, NULL);

  return table;
}

PsTable *
ps_table_of_tried (const PsOptimisation *found)
{
  PsTable *table = ps_table_new ("lrrrr", _ ("Strategy"), _ ("Proposed"), _ ("Proved wrong"),
                                 _ ("Simulated"), _ ("Best modelled total"), NULL);

  for (PsStrategy strategy = 0; strategy < PS_N_STRATEGIES; strategy++)
    {
      const PsTried *tried = &found->tried[strategy];

      if (ps_strategy_needs_patch (strategy) && found->needs != PS_NEEDS_PATCH)
        continue;

      ps_table_add (table, ps_name_strategy (strategy));
      ps_table_add (table, ps_word_count (tried->n_proposed).str);
      ps_table_add (table, ps_word_count (tried->n_rejected).str);
      ps_table_add (table, ps_word_count (tried->n_simulated).str);
      ps_table_add (table, tried->best_cycles > 0 ? ps_word_count (tried->best_cycles).str : "–");
    }

  return table;
}

void
ps_document_add_faster (PsDocument *document, const PsOptimisation *found, guint index)
{
  const PsFaster *faster = &g_array_index (found->candidates, PsFaster, index);
  g_autofree char *title = ps_describe_faster_title (faster);
  g_autofree char *reason = ps_describe_faster_reason (found, faster);
  g_autofree char *gain = ps_describe_faster_gain (found, faster);
  g_auto (GStrv) caveats = ps_describe_faster_caveats (found, faster);
  g_auto (GStrv) patches = ps_describe_patches (&faster->problem, found->baseline->plan->phase);
  g_autofree char *joined = g_strjoinv (" ", caveats);

  ps_document_print (document, PS_TEXT_SUBSECTION, "%u. %s, %s", index + 1, title,
                     ps_word_speedup (ps_optimisation_get_speedup (found, faster)).str);
  ps_document_take_text (document, PS_TEXT_CODE, ps_describe_faster_recipe (found, faster));
  ps_document_print (document, PS_TEXT_BODY, "%s %s%s%s", reason, gain, *joined != '\0' ? " " : "",
                     joined);

  if (faster->needs != PS_NEEDS_PATCH)
    return;

  PsTable *table = ps_table_new ("lw", NULL);

  for (char **patch = patches; *patch != NULL; patch++)
    ps_table_add_row (table, "•", *patch, NULL);
  ps_document_take_headed_table (document, PS_TEXT_BODY,
                                 _ ("PopLibs would have to do this differently:"), table);
}

void
ps_document_add_advice (PsDocument *document, const PsOptimisation *found)
{
  PsTable *table = ps_table_new ("lw", NULL);

  for (guint i = 0; i < found->advice->len; i++)
    {
      ps_table_add (table, "•");
      ps_table_take (table,
                     ps_describe_advice (found, &g_array_index (found->advice, PsAdvice, i)));
    }

  ps_document_take_headed_table (document, PS_TEXT_SECTION, _ ("Advice that changes the layer"),
                                 table);
}

void
ps_document_add_ranking (PsDocument *document, const PsOptimisation *found)
{
  const gboolean has_any = found->candidates->len > 0;

  ps_document_take_table (document,
                          has_any ? ps_table_of_faster (found) : ps_table_of_tried (found));
  ps_document_add_text (document, PS_TEXT_NOTE,
                        has_any ? _ ("Each is proved to compute the layer, and fits in tile "
                                     "memory. No figure is a hardware measurement.")
                                : _ ("A recipe counts under each strategy that had a hand in it. "
                                     "Estimates ruled out those that were not simulated."));
}

void
ps_document_add_each_faster (PsDocument *document, const PsOptimisation *found)
{
  for (guint i = 0; i < found->candidates->len; i++)
    ps_document_add_faster (document, found, i);
  ps_document_add_advice (document, found);
}

void
ps_document_add_optimisation (PsDocument *document, const PsOptimisation *found)
{
  ps_document_add_text (document, PS_TEXT_SECTION, _ ("Faster lowerings"));
  ps_document_take_text (document, PS_TEXT_BODY, ps_describe_optimisation (found));
  ps_document_add_ranking (document, found);
  ps_document_add_each_faster (document, found);
}
