/* The bar charts of cycles: a pass by cause, an estimate against its vertex, a tile's workers, and
 * a model's layers. */

#include "config.h"

#include "app/charts/ps-charts.h"
#include "app/charts/toolkit/ps-bars.h"
#include "app/words/ps-glossary.h"
#include "app/words/ps-timing-words.h"
#include "app/words/ps-trace-words.h"

#include <glib/gi18n-lib.h>

#define MAX_LAYER_ROWS 20

static PsBars *
waterfall_new (const PsPlan *plan)
{
  PsBars *bars = ps_bars_new (plan, PS_UNIT_COUNT);

  bars->is_waterfall = TRUE;
  for (PsFigureKind kind = PS_FIGURE_PLANNER; kind <= PS_FIGURE_MODELLED; kind++)
    bars->keys[ps_hue_for_figure_kind (kind)] = ps_name_figure_kind (kind);

  return bars;
}

static char *
explain_figure (const char *label, const char *figure, const char *definition)
{
  g_autofree char *heading = ps_chart_title_in (label, figure);

  return g_strdup_printf ("%s\n%s", heading, definition);
}

static void
add_total (PsBars *bars, const char *label, PsGlossaryId term, guint64 cycles, PsHue hue)
{
  PsBar *row = ps_bars_add (
      bars, label, ps_word_count (cycles).str,
      explain_figure (label, ps_word_cycles (cycles).str, ps_glossary_get_definition (term)));

  row->bold = TRUE;
  ps_bars_stack (bars, row, (double) cycles, hue);
}

/* Adds a step of the waterfall at `*level`, and moves that on. */
static void
add_part (PsBars *bars, const char *label, const char *definition, gint64 cycles, PsFigureKind kind,
          double *level)
{
  PsWord change = ps_word_change (cycles);
  g_autofree char *figure = ps_chart_label_with_kind (change.str, kind);
  PsBar *row = ps_bars_add (bars, label, change.str, explain_figure (label, figure, definition));

  ps_bars_add_segment (bars, row, *level, (double) cycles, ps_hue_for_figure_kind (kind));
  *level += (double) cycles;
}

PsChart *
ps_breakdown_chart_new (const PsTiming *timing, PsPassId pass)
{
  PsBreakdown breakdown = ps_breakdown (timing, pass);
  PsBars *bars = waterfall_new (timing->plan);
  double level = (double) breakdown.lower_bound;

  add_total (bars, _ ("Lower bound"), PS_GLOSSARY_LOWER_BOUND, breakdown.lower_bound, PS_HUE_GREY);
  for (PsCause cause = 0; cause < PS_N_CAUSES; cause++)
    add_part (bars, ps_cause_get_label (cause), ps_cause_get_definition (cause),
              breakdown.parts[cause], breakdown.kinds[cause], &level);
  add_total (bars, _ ("Simulated total"), PS_GLOSSARY_SIMULATED_CYCLES, breakdown.total,
             ps_hue_for_figure_kind (PS_FIGURE_MODELLED));

  return ps_bars_finish (bars, ps_chart_title_in (ps_name_pass (pass), _ ("Where the cycles go")));
}

void
ps_breakdown_charts_share_scale (PsChart *a, PsChart *b)
{
  PsRuler *first = &((PsBars *) a)->range;
  PsRuler *second = &((PsBars *) b)->range;

  first->min = second->min = MIN (first->min, second->min);
  first->max = second->max = MAX (first->max, second->max);
}

PsChart *
ps_gap_chart_new (const PsPlan *plan, const PsStage *stage)
{
  PsEstimateGap gap = ps_estimate_gap (plan, stage);
  PsBars *bars = waterfall_new (plan);
  double level = (double) gap.vertex_cycles;

  add_total (bars, _ ("Slowest vertex"), PS_GLOSSARY_VERTEX_CYCLES, gap.vertex_cycles,
             ps_hue_for_figure_kind (PS_FIGURE_VERTEX));
  for (PsGapPart part = 0; part < PS_N_GAP_PARTS; part++)
    add_part (bars, ps_gap_part_get_label (part), ps_gap_part_get_definition (part),
              gap.parts[part], PS_FIGURE_PLANNER, &level);
  add_total (bars, ps_name_figure_kind (PS_FIGURE_PLANNER), PS_GLOSSARY_PLANNER_ESTIMATE,
             gap.planner_cycles, ps_hue_for_figure_kind (PS_FIGURE_PLANNER));

  bars->chart.description = g_strdup_printf (
      _ ("The planner estimates %s, and the slowest vertex takes %s. Exchange adds %s, holes add "
         "%s, and the remainder is %s."),
      ps_word_cycles (gap.planner_cycles).str, ps_word_count (gap.vertex_cycles).str,
      ps_unit_word (PS_UNIT_COUNT, (double) gap.parts[PS_GAP_EXCHANGE]).str,
      ps_unit_word (PS_UNIT_COUNT, (double) gap.parts[PS_GAP_HOLES]).str,
      ps_word_change (gap.parts[PS_GAP_REMAINDER]).str);

  return ps_bars_finish (
      bars, ps_chart_title_in (ps_word_stage (plan, stage).str, _ ("Vertex against estimate")));
}

static void
add_worker (PsBars *bars, const PsPlan *plan, const PsVertex *vertex, guint worker)
{
  PsWorkerCycles cycles = ps_vertex_worker_cycles (&plan->program, vertex, worker);
  const guint64 parts[] = { cycles.init, cycles.overhead, cycles.inner };
  static const PsHue hues[] = { PS_HUE_GREY, PS_HUE_SKY, PS_HUE_BLUE };
  g_autofree char *label = g_strdup_printf (_ ("Worker %u"), worker);
  GString *tooltip = g_string_new (label);

  for (guint i = 0; i < G_N_ELEMENTS (parts); i++)
    ps_chart_append_figure (tooltip, bars->keys[hues[i]], ps_word_cycles (parts[i]).str);
  if (ps_inspect_has_worklist (vertex))
    {
      const PsWorkerLoad *load = &vertex->state->workers[worker];

      ps_chart_append_figure (tooltip, _ ("Rows"), ps_word_count (load->n_rows).str);
      ps_chart_append_figure (tooltip, _ ("Entries"), ps_word_count (load->n_entries).str);
      ps_chart_append_figure (tooltip, _ ("Taps"), ps_word_count (load->n_taps).str);
    }

  PsBar *row = ps_bars_add (bars, label, ps_word_count (ps_worker_cycles_total (cycles)).str,
                            g_string_free (tooltip, FALSE));

  row->target = (PsChartTarget){ PS_CHART_TARGET_WORKER, .tile = vertex->tile, .index = worker };
  for (guint i = 0; i < G_N_ELEMENTS (parts); i++)
    ps_bars_stack (bars, row, (double) parts[i], hues[i]);
}

PsChart *
ps_workers_chart_new (const PsPlan *plan, guint32 step, guint tile)
{
  const PsVertex *vertex = ps_inspect_find_vertex (plan, step, tile);
  PsBars *bars = ps_bars_new (plan, PS_UNIT_COUNT);
  g_autoptr (GString) name = ps_chart_name_tile (&plan->problem.target, tile, vertex == NULL);

  bars->keys[PS_HUE_GREY] = ps_cause_get_label (PS_CAUSE_INITIALISATION);
  bars->keys[PS_HUE_SKY] = ps_cause_get_label (PS_CAUSE_LOOP_OVERHEAD);
  bars->keys[PS_HUE_BLUE] = ps_cause_get_label (PS_CAUSE_INNER_LOOP);

  for (guint worker = 0; vertex != NULL && worker < PS_N_WORKERS; worker++)
    add_worker (bars, plan, vertex, worker);

  if (vertex == NULL)
    bars->note = g_strdup (_ ("This tile has no vertex in the step."));
  else
    bars->note = ps_chart_label_with_kind (_ ("A worker’s cycle takes six of the tile’s"),
                                           ps_codelet_figure_kind (vertex->codelet));

  return ps_bars_finish (bars, ps_chart_title_in (name->str, _ ("Workers")));
}

static guint64
total_cycles (const PsLayerShare *layer)
{
  return layer->cycles[PS_PASS_FWD] + layer->cycles[PS_PASS_BWD];
}

static PsBar *
add_layer (PsBars *bars, const PsLayerShare *layer, double all_cycles)
{
  guint64 cycles = total_cycles (layer);
  PsWord share = ps_word_percent ((double) cycles / MAX (all_cycles, 1));
  g_autofree char *figure = g_strdup_printf ("%s · %s", ps_word_count (cycles).str, share.str);
  GString *tooltip = g_string_new (layer->name);

  for (PsPassId pass = 0; pass < PS_N_PASSES; pass++)
    if (layer->cycles[pass] > 0)
      ps_chart_append_figure (tooltip, ps_name_pass (pass),
                              ps_word_cycles (layer->cycles[pass]).str);

  PsBar *row = ps_bars_add (bars, layer->name, figure, g_string_free (tooltip, FALSE));

  for (PsPassId pass = 0; pass < PS_N_PASSES; pass++)
    ps_bars_stack (bars, row, (double) layer->cycles[pass], ps_hue_for_pass (pass));

  return row;
}

static int
compare_layers (gconstpointer a, gconstpointer b, gpointer layers)
{
  guint64 x = total_cycles ((const PsLayerShare *) layers + *(const guint *) a);
  guint64 y = total_cycles ((const PsLayerShare *) layers + *(const guint *) b);

  return (x < y) - (x > y);
}

PsChart *
ps_layers_chart_new (const PsLayerShare *layers, guint n_layers)
{
  PsBars *bars = ps_bars_new (NULL, PS_UNIT_COUNT);
  g_autoptr (GArray) order = g_array_sized_new (FALSE, FALSE, sizeof (guint), n_layers);
  guint n_shown = n_layers <= MAX_LAYER_ROWS ? n_layers : MAX_LAYER_ROWS - 1;
  PsLayerShare rest = { 0 };
  double all_cycles = 0;

  bars->has_names = TRUE;
  bars->note =
      ps_chart_label_with_kind (_ ("Simulated cycles and share of the total"), PS_FIGURE_MODELLED);
  for (PsPassId pass = 0; pass < PS_N_PASSES; pass++)
    bars->keys[ps_hue_for_pass (pass)] = ps_name_pass (pass);

  for (guint i = 0; i < n_layers; i++)
    {
      all_cycles += (double) total_cycles (&layers[i]);
      g_array_append_val (order, i);
    }
  g_array_sort_with_data (order, compare_layers, (gpointer) layers);

  for (guint i = 0; i < n_layers; i++)
    {
      guint index = g_array_index (order, guint, i);

      if (i < n_shown)
        add_layer (bars, &layers[index], all_cycles)->target =
            (PsChartTarget){ PS_CHART_TARGET_INDEX, .index = index };
      for (PsPassId pass = 0; i >= n_shown && pass < PS_N_PASSES; pass++)
        rest.cycles[pass] += layers[index].cycles[pass];
    }

  if (n_shown < n_layers)
    {
      g_autofree char *name = g_strdup_printf (
          g_dngettext (GETTEXT_PACKAGE, "%s other layer", "%s other layers", n_layers - n_shown),
          ps_word_count (n_layers - n_shown).str);

      rest.name = name;
      add_layer (bars, &rest, all_cycles);
    }

  return ps_bars_finish (bars, g_strdup (_ ("The layers’ shares of the cycles")));
}
