#include "config.h"

#include "app/report/ps-export.h"

#include "engine/ps-error.h"
#include "engine/ps-text.h"

#include <glib/gi18n-lib.h>

#define SIMULATION_SHARE 0.7 /* of a layer's time */

char *
ps_export_layer_dup_name (const PsExportLayer *layer)
{
  const PsLayer *source = layer->source;
  const PsProblem *problem = source != NULL ? &source->problem : layer->export->request->problem;
  const char *name = source != NULL && source->node[0] != '\0' ? source->node : problem->name;

  if (name[0] != '\0')
    return ps_text_printable (name);

  return source != NULL ? g_strdup_printf (_ ("Layer %u"), layer->index)
                        : g_strdup (_ ("Pooling layer"));
}

static gboolean
compare_with_baseline (PsExportLayer *layer, GError **error)
{
  const PsExport *export = layer->export;
  g_autoptr (PsTiming) baseline = ps_timing_new_for_problem (
      export->request->baseline, export->request->phase, export->cancellable, error);

  if (baseline == NULL)
    {
      g_prefix_error (error, "%s: ", _ ("Baseline"));
      return FALSE;
    }

  layer->comparison = ps_comparison_new (baseline, layer->timing);
  return TRUE;
}

PsExportLayer *
ps_export_layer_new (PsExport *export, guint index, GError **error)
{
  const PsReportRequest *request = export->request;
  const PsLayer *source = request->problem == NULL ? ps_layers_get (request->layers, index) : NULL;
  const PsProblem *problem = source != NULL ? &source->problem : request->problem;
  g_autoptr (PsExportLayer) layer = g_new0 (PsExportLayer, 1);
  g_autoptr (GError) fault = NULL;

  *layer = (PsExportLayer){ export, index, source };
  if (g_cancellable_set_error_if_cancelled (export->cancellable, error))
    return NULL;

  if (source != NULL && source->unsupported != NULL)
    {
      layer->unplanned = g_strdup (ps_message_get_text (source->unsupported));
      return g_steal_pointer (&layer);
    }

  layer->timing = ps_timing_new_for_problem (problem, request->phase, export->cancellable, &fault);
  if (layer->timing == NULL && (source == NULL || fault->domain != PS_ERROR))
    {
      g_propagate_error (error, g_steal_pointer (&fault));
      return NULL;
    }

  if (layer->timing == NULL && request->refusals != NULL && request->refusals->pdata[index] == NULL)
    request->refusals->pdata[index] = g_strdup (fault->message);

  if (layer->timing == NULL)
    layer->unplanned = g_strdup (fault->message);
  else if (request->baseline != NULL && !compare_with_baseline (layer, error))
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
  g_autoptr (GError) fault = NULL;

  layer->run = ps_run_new (layer->timing->plan, NULL, &options, layer->export->cancellable, &fault);
  if (layer->run != NULL)
    layer->export->verified &= layer->run->passed;
  else if (g_error_matches (fault, PS_ERROR, PS_ERROR_LIMIT))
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
