/* Small pieces of translated text, in one place so that all charts word them alike. */

#include "config.h"

#include "app/charts/toolkit/ps-chart-words.h"

#include "app/words/ps-tile-words.h"
#include "app/words/ps-trace-words.h"

#include <glib/gi18n-lib.h>

char *
ps_chart_title_in (const char *scope, const char *subject)
{
  /* Translators: a pass and what a chart shows of it, or a label and its figure. */
  return g_strdup_printf (C_ ("chart", "%s: %s"), scope, subject);
}

char *
ps_chart_label_with_kind (const char *label, PsFigureKind kind)
{
  return g_strdup_printf ("%s · %s", label, ps_name_figure_kind (kind));
}

GString *
ps_chart_name_tile (const PsTarget *target, guint tile, gboolean idle)
{
  GString *text = g_string_new (NULL);
  PsWord number = ps_word_tile (tile);
  guint ipu = tile / target->tiles_per_ipu;

  if (target->n_ipus > 1)
    g_string_printf (text, idle ? _ ("Tile %s on IPU %u, idle") : _ ("Tile %s on IPU %u"),
                     number.str, ipu);
  else
    g_string_printf (text, idle ? _ ("Tile %s, idle") : _ ("Tile %s"), number.str);

  return text;
}

GString *
ps_chart_name_element (PsTensorId tensor, const PsElement *element, guint n_dims)
{
  GString *text = g_string_new (ps_name_tensor (tensor));

  g_string_append_printf (text, " %s", ps_word_element (element, n_dims).str);

  return text;
}

void
ps_chart_append_figure (GString *text, const char *label, const char *figure)
{
  g_autofree char *line = ps_chart_title_in (label, figure);

  g_string_append_printf (text, "\n%s", line);
}

GString *
ps_chart_describe_candidate (const PsCandidate *candidate, guint n_dims)
{
  GString *text = g_string_new (ps_word_partition (&candidate->partition, n_dims).str);

  g_string_append_printf (
      text, "\n%s", ps_word_tiles (ps_partition_count_tiles (&candidate->partition, n_dims)).str);
  ps_chart_append_figure (text, ps_name_figure_kind (PS_FIGURE_PLANNER),
                          ps_word_cycles (candidate->cycles).str);
  for (PsTerm term = 0; term < PS_N_TERMS; term++)
    ps_chart_append_figure (text, ps_name_term (term),
                            ps_word_count (ps_candidate_get_term (candidate, term)).str);

  return text;
}
