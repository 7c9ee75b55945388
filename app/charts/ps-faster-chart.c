/* The optimiser's candidates as bars under that of PopLibs' plan. */

#include "config.h"

#include "app/charts/ps-charts.h"
#include "app/charts/toolkit/ps-bars.h"
#include "app/words/ps-offer-words.h"
#include "app/words/ps-timing-words.h"

#include <glib/gi18n-lib.h>

static PsBar *
add_lowering (PsBars *bars, guint64 plain_cycles, const char *label, guint64 cycles,
              guint64 vertex_cycles, PsUncalibrated uncalibrated)
{
  const PsWord speedup = ps_word_speedup ((double) plain_cycles / (double) MAX (cycles, 1));
  const PsWord total =
      ps_word_printf ("%s%s", uncalibrated != 0 ? "~" : "", ps_word_count (cycles).str);
  const PsWord figure =
      cycles != plain_cycles ? ps_word_printf ("%s · %s", speedup.str, total.str) : total;
  const guint64 parts[] = {
    [PS_FIGURE_VERTEX] = vertex_cycles, [PS_FIGURE_MODELLED] = cycles - vertex_cycles
  };
  GString *tooltip = g_string_new (label);

  for (PsFigureKind kind = PS_FIGURE_VERTEX; kind <= PS_FIGURE_MODELLED; kind++)
    ps_chart_append_figure (tooltip, ps_name_figure_kind (kind), ps_word_cycles (parts[kind]).str);

  PsBar *row = ps_bars_add (bars, label, figure.str, g_string_free (tooltip, FALSE));

  for (PsFigureKind kind = PS_FIGURE_VERTEX; kind <= PS_FIGURE_MODELLED; kind++)
    ps_bars_stack (bars, row, (double) parts[kind], ps_hue_for_figure_kind (kind));

  return row;
}

/* A recipe that computes something else has no speed-up. */
static void
add_own_plan (PsBars *bars, const PsOptimisation *found, const PsTiming *shown)
{
  const gboolean is_unproved = ps_plan_is_unproved (shown->plan);

  add_lowering (bars, is_unproved ? shown->cycles : found->plain.cycles,
                is_unproved ? _ ("This plan (not proved)") : _ ("This plan"), shown->cycles,
                shown->vertex_cycles, shown->uncalibrated)
      ->bold = TRUE;
}

PsChart *
ps_faster_chart_new (const PsOptimisation *found, const PsTiming *shown)
{
  const PsFaster *plain = &found->plain;
  const PsFaster *same = ps_optimisation_find (found, &shown->plan->problem);
  PsUncalibrated uncalibrated = plain->uncalibrated | shown->uncalibrated;
  PsBars *bars = ps_bars_new (NULL, PS_UNIT_COUNT);

  for (PsFigureKind kind = PS_FIGURE_VERTEX; kind <= PS_FIGURE_MODELLED; kind++)
    bars->keys[ps_hue_for_figure_kind (kind)] = ps_name_figure_kind (kind);

  add_lowering (bars, plain->cycles, _ ("PopLibs’ plan"), plain->cycles, plain->vertex_cycles,
                plain->uncalibrated)
      ->bold = same == plain;
  if (same == NULL)
    add_own_plan (bars, found, shown);

  for (guint i = 0; i < found->candidates->len; i++)
    {
      const PsFaster *faster = &g_array_index (found->candidates, PsFaster, i);
      g_autofree char *title = ps_describe_faster_title (faster);
      /* Translators: a rank, and a name such as "Separate + Fuse". */
      g_autofree char *label = g_strdup_printf (
          faster->needs == PS_NEEDS_PATCH ? _ ("%u. %s (patch)") : "%u. %s", i + 1, title);
      PsBar *row = add_lowering (bars, plain->cycles, label, faster->cycles, faster->vertex_cycles,
                                 faster->uncalibrated);

      row->bold = same == faster;
      row->target = (PsChartTarget){ PS_CHART_TARGET_INDEX, .index = i };
      uncalibrated |= faster->uncalibrated;
    }

  if (uncalibrated != 0)
    bars->note = g_strconcat ("~ ", ps_uncalibrated_describe (uncalibrated), NULL);

  return ps_bars_finish (bars, ps_chart_title_in (ps_name_phase (found->baseline->plan->phase),
                                                  _ ("Simulated cycles of each lowering")));
}
