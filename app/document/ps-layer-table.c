/* The table of layers: its cells, which the window shows in columns of its own, and its rows. */

#include "config.h"

#include "app/document/ps-layer-sections.h"
#include "app/words/ps-compare-words.h"
#include "app/words/ps-layer-words.h"
#include "app/words/ps-offer-words.h"
#include "app/words/ps-plan-words.h"
#include "app/words/ps-timing-words.h"
#include "engine/ps-text.h"

#include <glib/gi18n-lib.h>
#include <math.h>

static const struct
{
  const char *title;
  char kind;
  gboolean is_numeric;
} columns[PS_N_LAYER_COLUMNS] = {
  [PS_LAYER_COLUMN_INDEX] = { "#", 'r', TRUE },
  [PS_LAYER_COLUMN_NAME] = { N_ ("Layer"), 'w' },
  [PS_LAYER_COLUMN_INPUT] = { N_ ("Input"), 'l', TRUE },
  [PS_LAYER_COLUMN_TYPE] = { N_ ("Type"), 'l' },
  [PS_LAYER_COLUMN_WINDOW] = { N_ ("Window"), 'w' },
  [PS_LAYER_COLUMN_ROUTE] = { N_ ("Route"), 'w' },
  [PS_LAYER_COLUMN_LOG] = { N_ ("Log"), 'w' },
  [PS_LAYER_COLUMN_MEMORY] = { N_ ("Memory"), 'w', TRUE },
  [PS_LAYER_COLUMN_CAUSE] = { N_ ("Main cause"), 'w' },
  [PS_LAYER_COLUMN_PLANNER] = { N_ ("Planner"), 'r', TRUE },
  [PS_LAYER_COLUMN_MODELLED] = { N_ ("Modelled"), 'r', TRUE },
  [PS_LAYER_COLUMN_SHARE] = { N_ ("Share"), 'r', TRUE },
  [PS_LAYER_COLUMN_GAIN] = { N_ ("Gain"), 'r', TRUE },
};

const char *
ps_layer_column_get_title (PsLayerColumn column)
{
  return _ (columns[column].title);
}

char
ps_layer_column_get_kind (PsLayerColumn column)
{
  return columns[column].kind;
}

gboolean
ps_layer_column_is_numeric (PsLayerColumn column)
{
  return columns[column].is_numeric;
}

char *
ps_layer_dup_name (const PsLayer *layer, guint index)
{
  const char *name = layer->node[0] != '\0' ? layer->node : layer->problem.name;

  return name[0] != '\0' ? ps_text_printable (name) : g_strdup_printf (_ ("Layer %u"), index);
}

PsCost
ps_layer_row_get_cost (const PsLayerRow *row)
{
  if (row->cost == NULL)
    return (PsCost){ 0 };

  return row->phase == PS_PHASE_ALL
             ? row->cost->total
             : row->cost->passes[row->phase == PS_PHASE_FWD ? PS_PASS_FWD : PS_PASS_BWD];
}

static PsWord
word_window (const PsProblem *problem)
{
  guint64 kernel[PS_MAX_DIMS] = { 0 };
  guint64 stride[PS_MAX_DIMS] = { 0 };
  gboolean is_even = TRUE;

  for (guint d = 0; d < problem->n_dims; d++)
    {
      kernel[d] = problem->axes[d].kernel;
      stride[d] = problem->axes[d].stride;
      is_even &= stride[d] == stride[0];
    }

  const PsWord window = ps_word_printf ("%s %s", ps_name_pool_type (problem->type),
                                        ps_word_sizes (kernel, problem->n_dims).str);

  if (is_even && stride[0] == 1)
    return window;

  /* Translators: as in "Max 3×3, stride 2". */
  return ps_word_printf (_ ("%s, stride %s"), window.str,
                         ps_word_sizes (stride, is_even ? 1 : problem->n_dims).str);
}

static PsWord
word_route (const PsLayerRow *row)
{
  if (row->layer->unsupported != NULL)
    return ps_word_printf ("%s", _ ("Unsupported"));
  if (row->cost == NULL)
    return (PsWord){ "…" };
  if (!row->cost->is_planned || row->cost->is_removed)
    return ps_word_printf ("%s", row->cost->is_removed ? _ ("Changes nothing") : _ ("No plan"));

  return ps_word_routes (row->cost->methods, row->phase);
}

/* That of the stage which agrees least. */
static const char *
name_agreement (const PsLayer *layer)
{
  PsAgreement least = PS_AGREEMENT_SAME;

  for (guint i = 0; i < layer->n_logged; i++)
    least = MIN (least, layer->logged[i].agreement);

  return layer->n_logged > 0 ? ps_name_agreement (least) : "–";
}

static PsWord
word_total (const PsCost *cost)
{
  return ps_word_printf ("%s%s", cost->uncalibrated != 0 ? PS_UNCALIBRATED_MARK : "",
                         ps_word_count (cost->cycles).str);
}

static PsWord
word_gain (const PsGain *gain)
{
  return ps_word_printf ("%s%s", gain->uncalibrated != 0 ? PS_UNCALIBRATED_MARK : "",
                         ps_word_gain (gain).str);
}

/* The cells that a sum over layers has too. */
static PsWord
word_figure (const PsCost *cost, guint64 all_cycles, PsLayerColumn column)
{
  switch (column)
    {
    case PS_LAYER_COLUMN_MEMORY:
      /* Translators: the bytes on the fullest tile. */
      return ps_word_printf (cost->overflows ? _ ("%s, does not fit") : "%s",
                             ps_word_bytes (cost->fullest_bytes).str);
    case PS_LAYER_COLUMN_CAUSE:
      return ps_word_printf ("%s", cost->cycles > 0 ? ps_cause_get_label (
                                       ps_breakdown_get_main_cause (&cost->breakdown))
                                                    : "–");
    case PS_LAYER_COLUMN_PLANNER:
      return cost->planner_cycles > 0 ? ps_word_count (cost->planner_cycles) : (PsWord){ "–" };
    case PS_LAYER_COLUMN_MODELLED:
      return word_total (cost);
    case PS_LAYER_COLUMN_SHARE:
      return ps_word_percent ((double) cost->cycles / (double) MAX (all_cycles, 1));
    default:
      return (PsWord){ "" };
    }
}

char *
ps_layer_row_dup_cell (const PsLayerRow *row, PsLayerColumn column)
{
  const gboolean is_supported = row->layer->unsupported == NULL;
  const PsCost cost = ps_layer_row_get_cost (row);

  switch (column)
    {
    case PS_LAYER_COLUMN_INDEX:
      return g_strdup_printf ("%u", row->index);
    case PS_LAYER_COLUMN_NAME:
      return ps_layer_dup_name (row->layer, row->index);
    case PS_LAYER_COLUMN_INPUT:
      if (is_supported)
        {
          const PsShape shape = ps_problem_input_shape (row->problem);

          return g_strdup (ps_word_shape (&shape).str);
        }
      return ps_describe_layer_shape (row->layer->input_shape);
    case PS_LAYER_COLUMN_TYPE:
      return g_strdup (is_supported ? ps_dtype_to_string (row->problem->dtype) : "");
    case PS_LAYER_COLUMN_WINDOW:
      return is_supported ? g_strdup (word_window (row->problem).str)
                          : ps_text_excerpt (row->layer->op);
    case PS_LAYER_COLUMN_ROUTE:
      return g_strdup (word_route (row).str);
    case PS_LAYER_COLUMN_LOG:
      return g_strdup (name_agreement (row->layer));
    case PS_LAYER_COLUMN_GAIN:
      return g_strdup (row->gain.cycles_before > 0 ? word_gain (&row->gain).str : "");
    default:
      return g_strdup (row->cost != NULL && row->cost->is_planned
                           ? word_figure (&cost, row->all_cycles, column).str
                           : "");
    }
}

double
ps_layer_row_get_number (const PsLayerRow *row, PsLayerColumn column)
{
  const PsCost cost = ps_layer_row_get_cost (row);
  double n_elements = 1;

  switch (column)
    {
    case PS_LAYER_COLUMN_INDEX:
      return row->index;
    case PS_LAYER_COLUMN_INPUT:
      for (guint d = 0; d < row->problem->n_dims; d++)
        n_elements *= (double) row->problem->axes[d].size;
      return n_elements * (double) row->problem->batch * (double) row->problem->channels;
    case PS_LAYER_COLUMN_MEMORY:
      return (double) cost.fullest_bytes;
    case PS_LAYER_COLUMN_PLANNER:
      return (double) cost.planner_cycles;
    case PS_LAYER_COLUMN_GAIN:
      return (double) row->gain.cycles_before / (double) MAX (row->gain.cycles_after, 1);
    default:
      return (double) cost.cycles;
    }
}

static gint
compare_falling (gconstpointer a, gconstpointer b, gpointer weights)
{
  const double first = ((const double *) weights)[*(const guint *) a];
  const double second = ((const double *) weights)[*(const guint *) b];

  return (first < second) - (first > second);
}

/* Which rows to show, if the heaviest go first and the rest take a row themselves. */
static gboolean *
choose_rows (const double *weights, guint n_rows, guint max_rows)
{
  g_autoptr (GArray) order = g_array_sized_new (FALSE, FALSE, sizeof (guint), n_rows);
  gboolean *is_shown = g_new0 (gboolean, n_rows);

  for (guint i = 0; i < n_rows; i++)
    g_array_append_val (order, i);
  g_array_sort_with_data (order, compare_falling, (gpointer) weights);
  for (guint i = 0; i < (n_rows <= max_rows ? n_rows : max_rows - 1); i++)
    is_shown[g_array_index (order, guint, i)] = TRUE;

  return is_shown;
}

static PsWord
word_others (guint n_layers)
{
  return ps_word_printf (
      g_dngettext (GETTEXT_PACKAGE, "%u other layer", "%u other layers", n_layers), n_layers);
}

static gboolean
has_column (const PsSurvey *survey, const PsGains *gains, PsLayerColumn column)
{
  if (column == PS_LAYER_COLUMN_GAIN)
    return gains != NULL;

  return column != PS_LAYER_COLUMN_LOG || survey->layers->kind == PS_SOURCE_LOG;
}

static void
add_sum (PsTable *table, const PsSurvey *survey, const PsGains *gains, const char *name,
         const PsCost *sum, const PsGain *gain)
{
  for (PsLayerColumn column = 0; column < PS_N_LAYER_COLUMNS; column++)
    if (has_column (survey, gains, column))
      ps_table_add (table, column == PS_LAYER_COLUMN_NAME ? name
                           : column == PS_LAYER_COLUMN_GAIN
                               ? word_gain (gain).str
                               : word_figure (sum, survey->total.cycles, column).str);
}

static PsGain
get_gain (PsGains *gains, guint index)
{
  return gains != NULL ? ps_gains_get (gains, index) : (PsGain){ 0 };
}

static void
add_layer (PsTable *table, const PsSurvey *survey, PsGains *gains, guint index)
{
  const PsLayer *layer = ps_layers_get (survey->layers, index);
  const PsLayerCost *cost = &survey->costs[index];
  const PsLayerRow row = { index,
                           layer,
                           &layer->problem,
                           cost,
                           survey->phase,
                           survey->total.cycles,
                           get_gain (gains, index) };

  for (PsLayerColumn column = 0; column < PS_N_LAYER_COLUMNS; column++)
    if (has_column (survey, gains, column))
      ps_table_take (table, ps_layer_row_dup_cell (&row, column));
  if (cost->total.overflows || !cost->is_planned)
    ps_table_style_row (table, cost->is_planned ? PS_ROW_WARNING : PS_ROW_MUTED, NULL);
}

PsTable *
ps_table_of_layers (const PsSurvey *survey, PsGains *gains, guint max_rows)
{
  const guint n_layers = (guint) ps_span_length (survey->picked);
  const PsLayerCost *costs = survey->costs + survey->picked.begin;
  g_autofree double *weights = g_new (double, n_layers);
  g_autoptr (GString) kinds = g_string_new (NULL);
  PsCost rest = { 0 };
  PsGain rest_gain = { 0 };
  PsGain total_gain = { 0 };

  for (PsLayerColumn column = 0; column < PS_N_LAYER_COLUMNS; column++)
    if (has_column (survey, gains, column))
      g_string_append_c (kinds, columns[column].kind);

  PsTable *table = ps_table_new (kinds->str, columns[PS_LAYER_COLUMN_INDEX].title, NULL);

  for (PsLayerColumn column = PS_LAYER_COLUMN_NAME; column < PS_N_LAYER_COLUMNS; column++)
    if (has_column (survey, gains, column))
      ps_table_add (table, ps_layer_column_get_title (column));

  for (guint i = 0; i < n_layers; i++)
    weights[i] = costs[i].total.overflows ? INFINITY : (double) costs[i].total.cycles;

  g_autofree gboolean *is_shown = choose_rows (weights, n_layers, max_rows);

  for (guint i = 0; i < n_layers; i++)
    {
      const guint index = (guint) survey->picked.begin + i;
      const PsGain gain = get_gain (gains, index);

      ps_gain_add (&total_gain, &gain);
      if (is_shown[i])
        add_layer (table, survey, gains, index);
      else
        {
          ps_cost_add (&rest, &costs[i].total);
          ps_gain_add (&rest_gain, &gain);
        }
    }

  if (n_layers > max_rows)
    add_sum (table, survey, gains, word_others (n_layers - max_rows + 1).str, &rest, &rest_gain);
  if (n_layers > 1)
    {
      add_sum (table, survey, gains, _ ("Total"), &survey->total, &total_gain);
      ps_table_style_row (table, PS_ROW_MARKED, NULL);
    }

  return table;
}

char *
ps_describe_layer_figures (const PsSurvey *survey)
{
  static const char *const figures[] = {
    [PS_PHASE_ALL] =
        N_ ("Cycles of both passes: PopLibs’ planner estimate, and Poolscope’s modelled total."),
    [PS_PHASE_FWD] = N_ (
        "Cycles of the forward pass: PopLibs’ planner estimate, and Poolscope’s modelled total."),
    [PS_PHASE_BWD] = N_ (
        "Cycles of the backward pass: PopLibs’ planner estimate, and Poolscope’s modelled total."),
  };
  const char *uncalibrated = ps_uncalibrated_describe (survey->total.uncalibrated);

  return g_strjoin (" ", _ (figures[survey->phase]), _ ("Memory is that of the fullest tile."),
                    uncalibrated != NULL ? PS_UNCALIBRATED_MARK : NULL, uncalibrated, NULL);
}

static char *
describe_match (const PsMatch *match)
{
  static const char *const statuses[PS_N_MATCH_STATUSES] = {
    [PS_MATCH_SAME] = NC_ ("a layer", "Same"),
    [PS_MATCH_CHANGED] = NC_ ("a layer", "Changed"),
    [PS_MATCH_ADDED] = NC_ ("a layer", "Added"),
    [PS_MATCH_REMOVED] = NC_ ("a layer", "Removed"),
  };
  GString *text = g_string_new (
      match->keys->len == 0 ? g_dpgettext2 (GETTEXT_PACKAGE, "a layer", statuses[match->status])
                            : "");

  for (guint i = 0; i < match->keys->len; i++)
    {
      g_autofree char *key = ps_key_change_describe (&g_array_index (match->keys, PsKeyChange, i));

      g_string_append_printf (text, "%s%s", i > 0 ? "; " : "", key);
    }
  if (match->stops_fitting || match->loses_plan)
    g_string_append_printf (text, ". %s",
                            match->loses_plan ? _ ("It can no longer be planned.")
                                              : _ ("It does not fit in memory."));

  return g_string_free (text, FALSE);
}

static PsWord
word_side (const PsMatchSide *side)
{
  return side->cost != NULL && side->cost->is_planned ? word_total (&side->cost->total)
                                                      : (PsWord){ "–" };
}

static void
add_match (PsTable *table, const PsMatch *match)
{
  const PsMatchSide *shown = ps_match_get_shown (match);

  ps_table_take (table, ps_layer_dup_name (shown->layer, shown->index));
  ps_table_take (table, ps_describe_layer_shape (shown->layer->input_shape));
  ps_table_add (table, word_side (&match->before).str);
  ps_table_add (table, word_side (&match->after).str);
  ps_table_take (table, match->status == PS_MATCH_CHANGED ? ps_figure_change_format (match->cycles)
                                                          : g_strdup (""));
  ps_table_take (table, describe_match (match));

  if (match->stops_fitting || match->loses_plan)
    ps_table_style_row (table, PS_ROW_WARNING, NULL);
  else if (match->status == PS_MATCH_SAME)
    ps_table_style_row (table, PS_ROW_MUTED, NULL);
}

static void
add_sums (PsTable *table, const char *name, const PsCost *before, const PsCost *after)
{
  g_autofree char *change =
      ps_figure_change_format ((PsFigureChange){ before->cycles, after->cycles });

  ps_table_add_row (table, name, "", word_total (before).str, word_total (after).str, change, NULL);
}

PsTable *
ps_table_of_matches (const PsMatching *matching, const char *before, const char *after,
                     guint max_rows)
{
  const guint n_matches = matching->matches->len;
  PsTable *table = ps_table_new ("wlrrrw", _ ("Layer"), _ ("Input"), before, after, _ ("Change"),
                                 _ ("What changed"), NULL);
  g_autofree double *weights = g_new (double, n_matches);
  PsCost rest_before = { 0 };
  PsCost rest_after = { 0 };

  for (guint i = 0; i < n_matches; i++)
    {
      const PsMatch *match = ps_matching_get (matching, i);

      weights[i] = match->stops_fitting || match->loses_plan
                       ? INFINITY
                       : fabs ((double) match->cycles.after - (double) match->cycles.before);
    }

  g_autofree gboolean *is_shown = choose_rows (weights, n_matches, max_rows);

  for (guint i = 0; i < n_matches; i++)
    {
      const PsMatch *match = ps_matching_get (matching, i);

      if (is_shown[i])
        add_match (table, match);
      if (!is_shown[i] && match->before.cost != NULL)
        ps_cost_add (&rest_before, &match->before.cost->total);
      if (!is_shown[i] && match->after.cost != NULL)
        ps_cost_add (&rest_after, &match->after.cost->total);
    }

  if (n_matches > max_rows)
    add_sums (table, word_others (n_matches - max_rows + 1).str, &rest_before, &rest_after);
  add_sums (table, _ ("Total"), &matching->before->total, &matching->after->total);
  ps_table_style_row (table, PS_ROW_MARKED, NULL);

  return table;
}
