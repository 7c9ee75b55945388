/* PoolscopePlan: its figures, and its results as JSON. */

#include "app/document/json/ps-compare-json.h"
#include "app/document/json/ps-explain-json.h"
#include "app/document/json/ps-result-json.h"
#include "app/document/json/ps-tile-json.h"
#include "app/lib/ps-lib.h"
#include "app/report/ps-export.h"
#include "engine/formats/flags/ps-flags.h"
#include "engine/ps-error.h"
#include "engine/ps-text.h"
#include "sim/timing/ps-metrics.h"

#include <string.h>

static void
clear (gpointer data)
{
  const PoolscopePlan *plan = data;

  ps_layers_unref (plan->origin.layers);
  ps_timing_unref (plan->timing);
}

PS_LIB_DEFINE_TYPE (PoolscopePlan, poolscope_plan, clear)

PoolscopePlan *
ps_lib_plan_new (const PsProblem *problem, PsPhase phase, PsLibOrigin origin,
                 GCancellable *cancellable, GError **error)
{
  PsTiming *timing = ps_timing_new_for_problem (problem, phase, cancellable, error);

  if (timing == NULL)
    return NULL;

  PoolscopePlan *plan = g_atomic_rc_box_new0 (PoolscopePlan);

  plan->origin = ps_lib_origin_copy (origin);
  plan->timing = timing;
  plan->n_sizes = ps_tensor_get_sizes (&(PsTensor){ timing->plan->input_shape }, plan->input_sizes);
  ps_tensor_get_sizes (&(PsTensor){ timing->plan->output_shape }, plan->output_sizes);

  return plan;
}

guint64
poolscope_plan_get_simulated_cycles (PoolscopePlan *plan)
{
  g_return_val_if_fail (plan != NULL, 0);

  return plan->timing->cycles;
}

const guint64 *
poolscope_plan_get_input_shape (PoolscopePlan *plan, gsize *n_sizes)
{
  g_return_val_if_fail (plan != NULL && n_sizes != NULL, NULL);

  *n_sizes = plan->n_sizes;
  return plan->input_sizes;
}

const guint64 *
poolscope_plan_get_output_shape (PoolscopePlan *plan, gsize *n_sizes)
{
  g_return_val_if_fail (plan != NULL && n_sizes != NULL, NULL);

  *n_sizes = plan->n_sizes;
  return plan->output_sizes;
}

double *
poolscope_plan_get_tile_figures (PoolscopePlan *plan, PoolscopePass pass, PoolscopeFigure figure,
                                 gsize *n_tiles, GError **error)
{
  static const PsMetric metrics[] = {
    [POOLSCOPE_FIGURE_CYCLES] = PS_METRIC_CYCLES,
    [POOLSCOPE_FIGURE_COMPUTE] = PS_METRIC_COMPUTE,
    [POOLSCOPE_FIGURE_RECEIVED_BYTES] = PS_METRIC_RECEIVED_BYTES,
    [POOLSCOPE_FIGURE_SENT_BYTES] = PS_METRIC_SENT_BYTES,
    [POOLSCOPE_FIGURE_MEMORY_BYTES] = PS_METRIC_MEMORY,
    [POOLSCOPE_FIGURE_OUTPUTS] = PS_METRIC_OUTPUTS,
    [POOLSCOPE_FIGURE_WORKER_BALANCE] = PS_METRIC_BALANCE,
  };

  g_return_val_if_fail (plan != NULL && n_tiles != NULL, NULL);
  g_return_val_if_fail (pass <= POOLSCOPE_PASS_BACKWARD && figure < G_N_ELEMENTS (metrics), NULL);

  const PsTiming *timing = plan->timing;
  const PsPassId id = pass == POOLSCOPE_PASS_FORWARD ? PS_PASS_FWD : PS_PASS_BWD;

  *n_tiles = 0;
  if (!timing->plan->passes[id].requested)
    {
      g_set_error (error, PS_ERROR, PS_ERROR_VALUE,
                   "The phase is “%s”, which leaves that pass out. Set it to “all”.",
                   ps_phase_to_string (timing->plan->phase));
      return NULL;
    }

  double *values = g_new (double, timing->n_tiles);

  for (guint tile = 0; tile < timing->n_tiles; tile++)
    values[tile] = ps_tile_metrics (timing, ps_scope_of_pass (id), tile).values[metrics[figure]];

  *n_tiles = timing->n_tiles;
  return values;
}

static JsonNode *
make_result (const PoolscopePlan *plan, const char *kind, GCancellable *cancellable, GError **error)
{
  const PsTiming *timing = plan->timing;
  const PsLayer *layer = ps_lib_origin_get_layer (plan->origin);

  if (strcmp (kind, "plan") == 0)
    return ps_result_to_json (layer, timing, NULL, FALSE);

  if (strcmp (kind, "vertices") == 0)
    return ps_result_check_vertices (timing->plan, error)
               ? ps_result_to_json (layer, timing, NULL, TRUE)
               : NULL;

  if (strcmp (kind, "program") == 0)
    return ps_program_to_json (timing, (const guint32[PS_N_PASSES]){ PS_NONE, PS_NONE });

  if (strcmp (kind, "explain") == 0)
    {
      g_autoptr (PsExplanation) explanation = ps_explanation_new (
          timing->plan, PS_ALL_STAGES, PS_REPORT_TOP_CANDIDATES, cancellable, error);

      return explanation != NULL ? ps_explanation_to_json (explanation) : NULL;
    }

  g_autofree char *shown = ps_text_excerpt (kind);

  g_set_error (error, PS_ERROR, PS_ERROR_VALUE,
               "There is no result “%s”. Use plan, vertices, explain or program.", shown);
  return NULL;
}

char *
poolscope_plan_to_json (PoolscopePlan *plan, const char *kind, GCancellable *cancellable,
                        GError **error)
{
  g_return_val_if_fail (plan != NULL, NULL);

  g_auto (PsUntranslated) english = ps_lib_enter ();
  JsonNode *result = make_result (plan, kind != NULL ? kind : "plan", cancellable, error);

  return result != NULL ? ps_lib_take_json (result, &plan->origin) : NULL;
}

static gboolean
check_baseline (const PoolscopePlan *plan, const PoolscopePlan *baseline, GError **error)
{
  const PsPhase own = plan->timing->plan->phase;
  const PsPhase other = baseline->timing->plan->phase;

  if (own != other)
    g_set_error (error, PS_ERROR, PS_ERROR_VALUE,
                 "The plan’s phase is “%s” and the baseline’s is “%s”. Make them the same.",
                 ps_phase_to_string (own), ps_phase_to_string (other));

  return own == other;
}

char *
poolscope_plan_compare_to_json (PoolscopePlan *plan, PoolscopePlan *baseline, GError **error)
{
  g_return_val_if_fail (plan != NULL && baseline != NULL, NULL);

  g_auto (PsUntranslated) english = ps_lib_enter ();

  if (!check_baseline (plan, baseline, error))
    return NULL;

  g_autoptr (PsComparison) comparison = ps_comparison_new (baseline->timing, plan->timing);

  return ps_lib_take_json (ps_comparison_to_json (comparison), NULL);
}

char *
poolscope_plan_to_svg (PoolscopePlan *plan, const char *chart, const char *const *options,
                       PoolscopePlan *baseline, GCancellable *cancellable, GError **error)
{
  g_return_val_if_fail (plan != NULL, NULL);

  if (baseline != NULL && !check_baseline (plan, baseline, error))
    return NULL;

  return ps_lib_draw (plan, NULL, baseline, chart, options, cancellable, error);
}
