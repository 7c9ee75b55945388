/* One chart by its name. A name may begin with "fwd-" or "bwd-"; without that it is of the first
 * pass that was asked for. "flow" may be followed by a hyphen and the name of a scene. */

#include "config.h"

#include "app/charts/flow/ps-flow-chart.h"
#include "app/charts/ps-charts.h"
#include "app/document/ps-layer-sections.h"
#include "app/report/ps-export.h"
#include "app/report/ps-picture.h"
#include "app/words/ps-plan-words.h"
#include "engine/ps-error.h"
#include "engine/ps-text.h"

#include <glib/gi18n-lib.h>
#include <string.h>

#define N_CANDIDATES 10

/* The first are heatmaps, in the order of PsMetric. */
typedef enum
{
  CHART_PARTITION = PS_N_METRICS,
  CHART_BREAKDOWN,
  CHART_TIMELINE,
  CHART_CAPACITY,
  CHART_GAP,
  CHART_CANDIDATES,
  CHART_LANDSCAPE,
  CHART_FASTER,
  CHART_ERRORS,
  CHART_DIFFERENCE,
  CHART_LAYERS,
  CHART_LOWERING,
  CHART_FLOW,
  N_CHARTS,
} Chart;

static const char *const names[N_CHARTS + 1] = {
  [PS_METRIC_CYCLES] = "heatmap",
  [PS_METRIC_COMPUTE] = "compute",
  [PS_METRIC_RECEIVED_BYTES] = "received",
  [PS_METRIC_SENT_BYTES] = "sent",
  [PS_METRIC_MEMORY] = "memory",
  [PS_METRIC_OUTPUTS] = "outputs",
  [PS_METRIC_BALANCE] = "balance",
  [CHART_PARTITION] = "partition",
  [CHART_BREAKDOWN] = "breakdown",
  [CHART_TIMELINE] = "timeline",
  [CHART_CAPACITY] = "capacity",
  [CHART_GAP] = "gap",
  [CHART_CANDIDATES] = "candidates",
  [CHART_LANDSCAPE] = "landscape",
  [CHART_FASTER] = "faster",
  [CHART_ERRORS] = "errors",
  [CHART_DIFFERENCE] = "difference",
  [CHART_LAYERS] = "layers",
  [CHART_LOWERING] = "lowering",
  [CHART_FLOW] = "flow",
};

static gboolean
parse_name (const PsReportRequest *request, guint *chart, PsPassId *pass, GError **error)
{
  g_autofree char *lower = g_ascii_strdown (request->chart, -1);
  const gboolean has_pass = g_str_has_prefix (lower, "fwd-") || g_str_has_prefix (lower, "bwd-");
  const char *name = has_pass ? lower + strlen ("fwd-") : lower;

  if (has_pass)
    *pass = lower[0] == 'f' ? PS_PASS_FWD : PS_PASS_BWD;
  for (*chart = 0; *chart < N_CHARTS; (*chart)++)
    if (g_str_equal (name, names[*chart])
        || (*chart == CHART_FLOW && g_str_has_prefix (name, "flow-")))
      return TRUE;

  g_autofree char *shown = ps_text_excerpt (request->chart);
  g_autofree char *all = g_strjoinv (", ", (char **) names);
  const char *nearest = ps_text_suggest (name, names);

  if (nearest != NULL)
    g_set_error (
        error, PS_ERROR, PS_ERROR_VALUE,
        _ ("There is no chart “%s”. Did you mean “%s”? The charts are %s; put bwd- in front "
           "for the backward pass."),
        shown, nearest, all);
  else
    g_set_error (
        error, PS_ERROR, PS_ERROR_VALUE,
        _ ("There is no chart “%s”. The charts are %s; put bwd- in front for the backward pass."),
        shown, all);
  return FALSE;
}

static PsChart *
refuse (const char *message, GError **error)
{
  g_set_error_literal (error, PS_ERROR, PS_ERROR_VALUE, message);
  return NULL;
}

static PsChart *
make_stage_chart (const PsExportLayer *layer, Chart chart, const PsPass *pass, GError **error)
{
  GCancellable *cancellable = layer->export->cancellable;

  const PsPlan *plan = layer->timing->plan;
  const guint step = layer->export->step != PS_NONE
                         ? layer->export->step
                         : plan->program.steps[pass->lead_step].recipe_step;
  const PsStage *stage =
      ps_pass_find_stage (pass, step, pass->id == PS_PASS_FWD ? PS_ROLE_FWD : PS_ROLE_BWD);

  if (stage == NULL)
    return refuse (
        plan->recipe.n_steps > 1
            ? _ ("That chart shows the pooling planner’s search, which this step does "
                 "not use. Pick a pool with --step.")
            : _ ("That chart shows the pooling planner’s search, which this pass does not "
                 "use. Try --chart breakdown."),
        error);

  if (chart == CHART_GAP)
    return ps_gap_chart_new (layer->timing->plan, stage);

  if (chart == CHART_CANDIDATES)
    {
      g_autoptr (GArray) ranking =
          ps_ranking_new (&stage->space, &stage->choice, N_CANDIDATES, cancellable, error);

      return ranking != NULL ? ps_candidates_chart_new (ranking, stage->view.params.n_dims) : NULL;
    }

  PsSplit x = 0;
  PsSplit y = 0;

  ps_landscape_default_axes (&stage->space, &stage->choice, &x, &y);

  g_autofree PsLandscape *landscape =
      ps_landscape_new (&stage->space, &stage->choice, x, y, cancellable, error);

  return landscape != NULL ? ps_landscape_chart_new (landscape) : NULL;
}

static PsChart *
make_flow_chart (PsExportLayer *layer, PsPassId pass, GError **error)
{
  const PsSelection selection = ps_selection_none (pass);

  if (!ps_export_layer_simulate (layer, error))
    return NULL;

  g_autoptr (PsFlow) flow =
      ps_flow_new (layer->timing, &selection, layer->run, layer->export->cancellable, error);

  if (flow == NULL)
    return NULL;

  g_autofree char *lower = g_ascii_strdown (layer->export->request->chart, -1);
  const char *suffix = strstr (lower, "flow-");
  const PsFlowScene *scene =
      ps_flow_find_scene (flow, suffix != NULL ? suffix + strlen ("flow-") : "exchange");

  if (scene == NULL && suffix == NULL)
    scene = ps_flow_find_scene (flow, "rest");
  if (scene != NULL)
    return ps_flow_chart_new (flow, ps_flow_scene_get_poster (scene));

  g_autofree char *shown = ps_text_excerpt (suffix);
  g_autoptr (GString) all = g_string_new (NULL);

  for (guint s = 0; s < flow->n_scenes; s++)
    {
      g_autofree char *name = ps_flow_scene_dup_name (&flow->scenes[s]);

      g_string_append_printf (all, "%sflow-%s", s > 0 ? ", " : "", name);
    }
  g_set_error (error, PS_ERROR, PS_ERROR_VALUE,
               _ ("This pass has no scene “%s”. Its scenes are %s."), shown, all->str);
  return NULL;
}

PsChart *
ps_export_chart_partition (const PsPlan *plan, guint32 step)
{
  const PsStep *own = &plan->program.steps[step];
  const guint result = own->recipe_step + (own->pass == PS_PASS_FWD);
  const PsSlice slice =
      ps_slice_default (plan, ps_program_get_tensor (&plan->program, result, own->pass));

  return ps_partition_chart_new (plan, step, &slice);
}

static gboolean
can_show_one_step (guint chart)
{
  return chart < PS_N_METRICS || chart == CHART_PARTITION || chart == CHART_GAP
         || chart == CHART_CANDIDATES || chart == CHART_LANDSCAPE;
}

static PsChart *
make_share_chart (const PsExportLayer *layer)
{
  g_autofree char *name = ps_export_layer_dup_name (layer);
  PsLayerShare share = { name };

  for (PsPassId id = 0; id < PS_N_PASSES; id++)
    if (layer->timing->plan->passes[id].requested)
      share.cycles[id] = layer->timing->passes[id].cycles;

  return ps_layers_chart_new (&share, 1);
}

static PsChart *
make_faster_chart (const PsExportLayer *layer, GError **error)
{
  g_autoptr (PsOptimisation) found = ps_export_layer_optimise (layer, error);

  return found != NULL ? ps_faster_chart_new (found, layer->timing) : NULL;
}

static PsChart *
make_layer_chart (PsExportLayer *layer, guint chart, PsPassId id, GError **error)
{
  const PsTiming *timing = layer->timing;
  const PsPass *pass = &timing->plan->passes[id];
  const PsSlice slice = ps_slice_default (timing->plan, ps_pass_result_tensor (id));
  const PsScope scope = ps_export_get_scope (layer->export, id);

  if (scope.has_recipe_step && !can_show_one_step (chart))
    return refuse (_ ("That chart is of a whole pass. Leave out --step."), error);
  if (!pass->requested)
    return refuse (_ ("That chart is of a pass that --single-phase leaves out."), error);

  switch (chart)
    {
    case CHART_PARTITION:
      if (pass->n_routes == 0
          || (scope.has_recipe_step && ps_pass_find_route (pass, scope.recipe_step) == NULL))
        return refuse (_ ("That chart is of a pool, and this step is none."), error);
      return ps_export_chart_partition (timing->plan, ps_scope_get_main_step (scope, timing->plan));
    case CHART_LOWERING:
      return ps_lowering_chart_new (timing->plan, id);
    case CHART_FLOW:
      return make_flow_chart (layer, id, error);
    case CHART_FASTER:
      return make_faster_chart (layer, error);
    case CHART_LAYERS:
      return make_share_chart (layer);
    case CHART_BREAKDOWN:
      return ps_breakdown_chart_new (timing, id);
    case CHART_TIMELINE:
      return ps_timeline_new (timing, id);
    case CHART_CAPACITY:
      return ps_memory_chart_new (timing, id);
    case CHART_GAP:
    case CHART_CANDIDATES:
    case CHART_LANDSCAPE:
      return make_stage_chart (layer, chart, pass, error);
    case CHART_ERRORS:
      if (!ps_export_layer_simulate (layer, error))
        return NULL;
      return layer->run != NULL ? ps_error_map_new (layer->run, id, &slice)
                                : refuse (layer->unsimulated, error);
    case CHART_DIFFERENCE:
      if (layer->comparison == NULL)
        return refuse (_ ("The difference chart needs --baseline."), error);
      return ps_difference_map_new (layer->comparison->before, timing, id, PS_METRIC_CYCLES);
    default:
      if (layer->comparison != NULL && !scope.has_recipe_step)
        return ps_heatmap_new_beside (timing, id, chart, layer->comparison->before);
      return ps_heatmap_new (timing, scope, chart);
    }
}

static PsChart *
make_captioned_chart (PsExport *export, guint kind, PsPassId pass, GError **error)
{
  g_autoptr (PsExportLayer) layer = ps_export_layer_new (export, 0, error);

  if (layer != NULL && layer->timing == NULL)
    return refuse (layer->unplanned, error);

  PsChart *chart = layer != NULL ? make_layer_chart (layer, kind, pass, error) : NULL;

  if (chart != NULL && export->step == PS_NONE)
    ps_picture_set_caption (chart, &layer->timing->plan->problem);
  else if (chart != NULL)
    ps_chart_set_caption (
        chart,
        ps_word_in_step (export->step, ps_word_problem (&layer->timing->plan->problem).str).str);
  return chart;
}

PsChart *
ps_export_chart_layers (const PsSurvey *survey)
{
  const guint n_layers = survey->layers->layers->len;
  g_autoptr (GPtrArray) layer_names = g_ptr_array_new_with_free_func (g_free);
  g_autofree PsLayerShare *shares = g_new0 (PsLayerShare, n_layers);

  for (guint i = 0; i < n_layers; i++)
    {
      g_ptr_array_add (layer_names, ps_layer_dup_name (ps_layers_get (survey->layers, i), i));
      shares[i].name = layer_names->pdata[i];
      for (PsPassId id = 0; id < PS_N_PASSES; id++)
        shares[i].cycles[id] = survey->costs[i].passes[id].cycles;
    }

  return ps_layers_chart_new (shares, n_layers);
}

static PsChart *
make_chart (PsExport *export, GError **error)
{
  const PsReportRequest *request = export->request;
  PsPassId pass = request->phase == PS_PHASE_BWD ? PS_PASS_BWD : PS_PASS_FWD;
  guint kind = PS_METRIC_CYCLES;

  if (export->n_layers > 1)
    kind = CHART_LAYERS;
  else if (request->baseline != NULL && export->step == PS_NONE)
    kind = CHART_DIFFERENCE;
  if (request->chart != NULL && !parse_name (request, &kind, &pass, error))
    return NULL;

  if (kind == CHART_LAYERS && export->survey != NULL)
    return ps_export_chart_layers (export->survey);
  if (export->n_layers > 1)
    return refuse (
        _ ("That chart is of one layer, and the source has several. Pick one with --layer."),
        error);

  return make_captioned_chart (export, kind, pass, error);
}

gboolean
ps_export_chart (PsExport *export, GError **error)
{
  const PsReportRequest *request = export->request;
  const PsPictureStyle style = { request->width, request->height, request->dark };
  g_autoptr (PsChart) chart = make_chart (export, error);

  if (chart == NULL)
    return FALSE;

  g_autoptr (GBytes) bytes = export->format == PS_REPORT_SVG ? ps_picture_to_svg (chart, style)
                                                             : ps_picture_to_png (chart, style);

  return g_output_stream_write_all (export->stream, g_bytes_get_data (bytes, NULL),
                                    g_bytes_get_size (bytes), NULL, export->cancellable, error);
}
