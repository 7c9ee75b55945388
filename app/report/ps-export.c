#include "config.h"

#include "app/report/ps-export.h"

#include "app/document/ps-layer-sections.h"
#include "engine/ps-error.h"
#include "engine/ps-text.h"

#include <glib/gi18n-lib.h>

#define SIMULATION_SHARE 0.7 /* of a layer's time */

char *
ps_export_layer_dup_name (const PsExportLayer *layer)
{
  if (layer->source != NULL)
    return ps_layer_dup_name (layer->source, layer->index);

  const char *name = layer->export->request->problem->name;

  return name[0] != '\0' ? ps_text_printable (name) : g_strdup (_ ("Pooling layer"));
}

const PsLayer *
ps_export_layer_get_origin (const PsExportLayer *layer)
{
  return layer->source != NULL ? layer->source : layer->export->request->origin;
}

PsScope
ps_export_get_scope (const PsExport *export, PsPassId pass)
{
  return export->step != PS_NONE ? ps_scope_of_recipe_step (pass, export->step)
                                 : ps_scope_of_pass (pass);
}

/* NULL if the layer has none that can be planned. */
static const PsProblem *
find_baseline (const PsExport *export, guint index)
{
  if (export->matching == NULL)
    return export->request->baseline;

  const PsMatchSide *before = &ps_matching_get (export->matching, index)->before;

  return before->layer != NULL && before->cost->is_planned ? &before->layer->problem : NULL;
}

static gboolean
compare_with_baseline (PsExportLayer *layer, GError **error)
{
  const PsExport *export = layer->export;
  const PsProblem *problem = find_baseline (export, layer->index);

  if (problem == NULL)
    return TRUE;

  g_autoptr (PsTiming) baseline =
      ps_timing_new_for_problem (problem, export->request->phase, export->cancellable, error);

  if (baseline == NULL)
    {
      g_prefix_error (error, "%s: ", _ ("Baseline"));
      return FALSE;
    }

  layer->comparison = ps_comparison_new (baseline, layer->timing);
  if (export->step != PS_NONE)
    ps_comparison_keep_step (layer->comparison, export->step);
  return TRUE;
}

PsExportLayer *
ps_export_layer_new (PsExport *export, guint index, GError **error)
{
  const PsReportRequest *request = export->request;
  const PsLayer *source = request->problem == NULL ? ps_layers_get (request->layers, index) : NULL;
  const PsProblem *problem = source != NULL ? &source->problem : request->problem;
  g_autoptr (PsExportLayer) layer = g_new0 (PsExportLayer, 1);

  *layer = (PsExportLayer){ export, index, source };
  if (g_cancellable_set_error_if_cancelled (export->cancellable, error))
    return NULL;

  if (source != NULL && !export->survey->costs[index].is_planned)
    {
      layer->unplanned = g_strdup (ps_message_get_text (export->survey->costs[index].obstacle));
      return g_steal_pointer (&layer);
    }

  layer->timing = request->timing != NULL ? ps_timing_ref (request->timing)
                                          : ps_timing_new_for_problem (problem, request->phase,
                                                                       export->cancellable, error);
  if (layer->timing == NULL || !compare_with_baseline (layer, error))
    return NULL;

  return g_steal_pointer (&layer);
}

static void
on_simulation_progress (double fraction, gpointer user_data)
{
  const PsExportLayer *layer = user_data;

  ps_export_progress (layer->export, layer->index, fraction * SIMULATION_SHARE);
}

gboolean
ps_export_layer_simulate (PsExportLayer *layer, GError **error)
{
  const PsRunOptions options = { .progress = on_simulation_progress, .progress_data = layer };
  const PsRun *given = layer->export->request->run;
  g_autoptr (GError) fault = NULL;

  layer->run = given != NULL ? ps_run_ref (given)
                             : ps_run_new (layer->timing->plan, NULL, &options,
                                           layer->export->cancellable, &fault);
  if (layer->run != NULL)
    layer->export->n_graded[layer->run->grade]++;
  else if (fault != NULL && g_error_matches (fault, PS_ERROR, PS_ERROR_LIMIT))
    layer->unsimulated = g_strdup (fault->message);
  else
    g_propagate_error (error, g_steal_pointer (&fault));

  return layer->run != NULL || layer->unsimulated != NULL;
}

void
ps_export_layer_free (PsExportLayer *layer)
{
  g_clear_pointer (&layer->run, ps_run_unref);
  g_clear_pointer (&layer->comparison, ps_comparison_free);
  g_clear_pointer (&layer->timing, ps_timing_unref);
  g_free (layer->unplanned);
  g_free (layer->unsimulated);
  g_free (layer);
}

void
ps_export_progress (const PsExport *export, guint index, double share)
{
  if (export->request->progress != NULL)
    export->request->progress ((index + share) / export->n_layers, export->request->progress_data);
}

gboolean
ps_export_flush (const PsExport *export, GString *text, GError **error)
{
  const gboolean written = g_output_stream_write_all (export->stream, text->str, text->len, NULL,
                                                      export->cancellable, error);

  g_string_truncate (text, 0);
  return written;
}
