#include "config.h"

#include "app/document/ps-rewrite-sections.h"

#include "app/words/ps-timing-words.h"
#include "app/words/ps-wording.h"
#include "engine/ps-text.h"
#include "engine/recipe/ps-recipe-text.h"

#include <glib/gi18n-lib.h>

static PsWord
word_speedup (guint64 before, guint64 after)
{
  if (after == 0)
    return ps_word_printf ("–");

  return ps_word_printf ("%s×", ps_word_decimal ((double) before / (double) after, 2).str);
}

static char *
describe_steps (const PsLayerRewrite *item)
{
  const PsRecipe own = ps_layer_rewrite_get_own_steps (item);
  g_autofree char *steps = ps_recipe_to_text (&own, "; ");

  if (item->n_shared_steps == 0)
    return g_steal_pointer (&steps);
  if (own.n_steps == 0)
    return g_strdup_printf (_ ("the output of layer %u"), item->source);

  /* Translators: %s is a list of steps, such as "pool 1x5; pool 5x1". */
  return g_strdup_printf (_ ("from the output of layer %u: %s"), item->source, steps);
}

static void
add_cycles (PsTable *table, guint64 before, guint64 after)
{
  ps_table_add (table, ps_word_count (before).str);
  ps_table_add (table, ps_word_count (after).str);
  ps_table_add (table, word_speedup (before, after).str);
}

PsTable *
ps_table_of_rewrite (const PsRewrite *rewrite)
{
  PsTable *table = ps_table_new ("rlrrrw", "#", _ ("Layer"), _ ("Before"), _ ("After"),
                                 _ ("Speed-up"), _ ("Becomes"), NULL);

  for (guint i = (guint) rewrite->picked.begin; i < rewrite->picked.end; i++)
    {
      const PsLayerRewrite *item = &rewrite->items[i];

      if (item->recipe == NULL)
        continue;

      ps_table_addf (table, "%u", i);
      ps_table_add (table, ps_layers_get (rewrite->layers, i)->node);
      add_cycles (table, item->cycles_before, item->cycles_after);
      ps_table_take (table, describe_steps (item));
    }

  return table;
}

static PsTable *
tabulate_kept (const PsRewrite *rewrite)
{
  PsTable *table = ps_table_new ("rlrw", "#", _ ("Layer"), _ ("Cycles"), _ ("Reason"), NULL);

  for (guint i = (guint) rewrite->picked.begin; i < rewrite->picked.end; i++)
    {
      const PsLayerRewrite *item = &rewrite->items[i];

      if (item->recipe != NULL)
        continue;

      ps_table_addf (table, "%u", i);
      ps_table_add_row (table, ps_layers_get (rewrite->layers, i)->node,
                        item->is_planned ? ps_word_count (item->cycles_before).str : "–",
                        item->obstacle != NULL
                            ? ps_message_get_text (item->obstacle)
                            : _ ("No faster recipe was found that the model can express."),
                        NULL);
    }

  return table;
}

char *
ps_describe_rewrite (const PsRewrite *rewrite)
{
  const PsWord before = ps_word_count (rewrite->cycles_before);
  const PsWord after = ps_word_count (rewrite->cycles_after);
  const PsWord speedup = word_speedup (rewrite->cycles_before, rewrite->cycles_after);

  if (rewrite->n_replaced == 0)
    return g_strdup (_ ("No pool is replaced, so the new model is the same as the old one."));
  if (rewrite->phase == PS_PHASE_FWD)
    return g_strdup_printf (
        _ ("Total for the forward pass: %s modelled cycles before and %s after, a speed-up of %s."),
        before.str, after.str, speedup.str);

  return g_strdup_printf (
      _ ("Total for both passes: %s modelled cycles before and %s after, a speed-up of %s."),
      before.str, after.str, speedup.str);
}

/* Says why `layers` and `optimize` may give other figures than these. */
static void
explain_figures (PsDocument *document, const PsRewrite *rewrite)
{
  if (rewrite->n_replaced > 0)
    ps_document_add_text (document, PS_TEXT_NOTE,
                          _ ("A list of the new model’s layers costs each pool alone, with an "
                             "assumed layout, so its total is usually a little higher."));

  for (guint i = (guint) rewrite->picked.begin; i < rewrite->picked.end; i++)
    {
      const PsLayerRewrite *item = &rewrite->items[i];

      if (item->recipe != NULL && item->recipe_cycles < item->cycles_after)
        ps_document_print (document, PS_TEXT_NOTE,
                           _ ("Layer %u is counted as its new pools cost alone. As one recipe, "
                              "they take %s modelled cycles."),
                           i, ps_word_count (item->recipe_cycles).str);
    }
}

static void
add_cautions (PsDocument *document, const PsRewrite *rewrite)
{
  ps_document_add_text (document, PS_TEXT_NOTE, ps_uncalibrated_describe (rewrite->uncalibrated));

  if (rewrite->phase == PS_PHASE_FWD && rewrite->n_replaced > 0)
    ps_document_add_text (document, PS_TEXT_NOTE,
                          _ ("The new model is for inference. Its outputs are the same, but its "
                             "gradients may not be."));
  if (rewrite->could_share)
    ps_document_add_text (document, PS_TEXT_NOTE,
                          _ ("Some pools read the same tensor. For inference (--single-phase fwd), "
                             "they may share work."));

  if (rewrite->missing_weights != NULL)
    {
      g_autofree char *name = ps_text_excerpt (rewrite->missing_weights);

      ps_document_print (
          document, PS_TEXT_NOTE,
          _ ("The weights stay in “%s”, which is not beside the new model. Copy it there."), name);
    }
}

void
ps_document_add_rewrite (PsDocument *document, const PsRewrite *rewrite)
{
  ps_document_take_headed_table (document, PS_TEXT_SECTION,
                                 _ ("Replaced pools, in modelled cycles"),
                                 ps_table_of_rewrite (rewrite));
  ps_document_take_headed_table (document, PS_TEXT_SECTION, _ ("Kept pools, in modelled cycles"),
                                 tabulate_kept (rewrite));
  ps_document_take_text (document, PS_TEXT_LEAD, ps_describe_rewrite (rewrite));
  explain_figures (document, rewrite);
  add_cautions (document, rewrite);
}
