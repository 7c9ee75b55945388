/* The charts of a search: its best candidates term by term, and the cost over two splits. */

#include "config.h"

#include "app/charts/ps-charts.h"
#include "app/charts/toolkit/ps-bars.h"
#include "app/charts/toolkit/ps-matrix.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#define MAX_CANDIDATE_ROWS 16

static const PsHue term_hues[PS_N_TERMS] = {
  [PS_TERM_COMPUTE] = PS_HUE_BLUE,
  [PS_TERM_EXCHANGE] = PS_HUE_ORANGE,
  [PS_TERM_REARRANGEMENT] = PS_HUE_GREEN,
};

static void
add_candidate (PsBars *bars, const PsRanked *ranked, guint n_dims)
{
  const PsCandidate *candidate = &ranked->candidate;
  GString *tooltip = ps_chart_describe_candidate (candidate, n_dims);
  PsWord cycles = ps_word_count (candidate->cycles);
  const char *standing = ranked->chosen && !ranked->planners ? C_ ("candidate", "pinned")
                         : ranked->chosen                    ? C_ ("candidate", "chosen")
                         : ranked->planners                  ? C_ ("candidate", "planner’s")
                         : ranked->tied                      ? C_ ("candidate", "tied")
                                                             : NULL;
  g_autofree char *figure =
      standing != NULL ? g_strdup_printf ("%s · %s", standing, cycles.str) : g_strdup (cycles.str);

  ps_chart_append_figure (tooltip, _ ("View"),
                          ps_name_view (candidate->partition.use_grouped_width));

  PsBar *row = ps_bars_add (bars, ps_word_partition (&candidate->partition, n_dims).str, figure,
                            g_string_free (tooltip, FALSE));

  row->bold = ranked->chosen;
  row->target = (PsChartTarget){ PS_CHART_TARGET_PARTITION, .partition = candidate->partition };
  for (PsTerm term = 0; term < PS_N_TERMS; term++)
    ps_bars_stack (bars, row, (double) ps_candidate_get_term (candidate, term), term_hues[term]);
}

PsChart *
ps_candidates_chart_new (const GArray *ranking, guint n_dims)
{
  PsBars *bars = ps_bars_new (NULL, PS_UNIT_COUNT);

  bars->note = ps_chart_label_with_kind (_ ("Cycles"), PS_FIGURE_PLANNER);
  for (PsTerm term = 0; term < PS_N_TERMS; term++)
    bars->keys[term_hues[term]] = ps_name_term (term);

  for (guint i = 0; i < ranking->len; i++)
    {
      const PsRanked *ranked = &g_array_index (ranking, PsRanked, i);

      if (i < MAX_CANDIDATE_ROWS || ranked->chosen || ranked->planners)
        add_candidate (bars, ranked, n_dims);
    }

  return ps_bars_finish (bars, g_strdup (_ ("The cheapest partitions")));
}

static void
label_axis (PsMatrixAxis *axis, const PsLandscapeAxis *source, guint n_dims)
{
  /* Translators: %s is what gets split: "height", "batch" or "channel groups". */
  axis->name = g_strdup_printf (_ ("Parts of %s"), ps_word_split (source->split, n_dims).str);
  for (guint i = 0; i < source->n_steps; i++)
    axis->labels[i] = g_strdup (ps_word_count (source->steps[i]).str);
}

PsChart *
ps_landscape_chart_new (const PsLandscape *landscape)
{
  guint n_columns = landscape->x.n_steps;
  PsMatrix *matrix = ps_matrix_new (n_columns, landscape->y.n_steps, PS_UNIT_COUNT);

  label_axis (&matrix->x, &landscape->x, landscape->n_dims);
  label_axis (&matrix->y, &landscape->y, landscape->n_dims);
  matrix->scale_label = ps_chart_label_with_kind (_ ("Cycles"), PS_FIGURE_PLANNER);
  matrix->ring_key = _ ("Chosen");
  matrix->dot_key = _ ("Cheapest");
  matrix->blank_key = _ ("No legal partition");

  for (guint i = 0; i < matrix->chart.n_items; i++)
    {
      const PsCandidate *candidate = &landscape->cells[i / n_columns][i % n_columns];
      PsMatrixCell *cell = &matrix->cells[i];

      if (candidate->cycles == 0)
        *cell = (PsMatrixCell){ NAN, g_strdup (matrix->blank_key) };
      else
        *cell = (PsMatrixCell){
          .value = (double) candidate->cycles,
          .tooltip =
              g_string_free (ps_chart_describe_candidate (candidate, landscape->n_dims), FALSE),
          .target = { PS_CHART_TARGET_PARTITION, .partition = candidate->partition },
          .is_dotted = candidate->cycles == landscape->min_cycles,
        };
    }
  matrix->cells[landscape->y.chosen_step * n_columns + landscape->x.chosen_step].is_ringed = TRUE;

  matrix->chart.title = g_strdup (_ ("The cost landscape"));
  matrix->chart.description = g_strdup_printf (
      _ ("The least planner estimate for each way to split %s and %s. It runs from %s to %s."),
      ps_word_split (landscape->x.split, landscape->n_dims).str,
      ps_word_split (landscape->y.split, landscape->n_dims).str,
      ps_word_cycles (landscape->min_cycles).str, ps_word_cycles (landscape->max_cycles).str);

  return ps_matrix_finish (matrix);
}
