/* A row for each tile and stage. A pool without stages counts as one, named for its route, and so
 * does any other step of a recipe that takes cycles, named for its op. */

#include "app/document/csv/ps-csv.h"
#include "app/report/ps-export.h"
#include "engine/ps-untranslated.h"
#include "sim/timing/ps-metrics.h"

#define HEADER                                                                                     \
  "layer,plan,pass,stage,tile,ipu,idle,plannerCycles,computeCycles,computeKind,modelledCycles,"    \
  "receivedBytes,sentBytes,memoryBytes,outputs,workerBalance,step\n"

static void
append_stage (GString *csv, const char *prefix, const PsTiming *timing, PsScope scope, guint step,
              const char *name)
{
  const PsPlan *plan = timing->plan;
  const PsPass *pass = &plan->passes[scope.pass];
  const PsStage *stage = scope.stage != PS_NONE ? &pass->stages[scope.stage] : NULL;
  PsFigureKind kind = PS_FIGURE_MODELLED;

  ps_metric_get_figure_kind (PS_METRIC_COMPUTE, plan, scope, &kind);
  for (guint tile = 0; tile < timing->n_tiles; tile++)
    {
      const PsTileMetrics metrics = ps_tile_metrics (timing, scope, tile);
      const double *values = metrics.values;

      g_string_append_printf (csv, "%s,%s,%s,%u,%u,%s,", prefix, ps_pass_id_to_string (scope.pass),
                              name, tile, tile / plan->problem.target.tiles_per_ipu,
                              metrics.idle ? "true" : "false");
      if (stage != NULL)
        g_string_append_printf (csv, "%" G_GUINT64_FORMAT, stage->choice.chosen.cycles);
      g_string_append_printf (csv, ",%.0f,%s,%.0f,%.0f,%.0f,%.0f,%.0f,%.4f,%u\n",
                              values[PS_METRIC_COMPUTE], ps_figure_kind_to_string (kind),
                              values[PS_METRIC_CYCLES], values[PS_METRIC_RECEIVED_BYTES],
                              values[PS_METRIC_SENT_BYTES], values[PS_METRIC_MEMORY],
                              values[PS_METRIC_OUTPUTS], values[PS_METRIC_BALANCE], step);
    }
}

static void
append_step (GString *csv, const char *prefix, const PsTiming *timing, const PsPass *pass,
             guint step)
{
  const PsPlan *plan = timing->plan;
  const PsRoute *route = ps_pass_find_route (pass, step);
  const PsScope scope = plan->recipe.n_steps > 1 ? ps_scope_of_recipe_step (pass->id, step)
                                                 : ps_scope_of_pass (pass->id);
  gboolean has_stages = FALSE;

  for (guint32 s = 0; s < pass->n_stages; s++)
    if (pass->stages[s].recipe_step == step)
      {
        append_stage (csv, prefix, timing, (PsScope){ pass->id, s }, step,
                      ps_role_to_string (pass->stages[s].role));
        has_stages = TRUE;
      }

  if (!has_stages && (route != NULL || timing->passes[pass->id].recipe_step_cycles[step] > 0))
    append_stage (csv, prefix, timing, scope, step,
                  route != NULL ? ps_method_to_string (route->method)
                                : ps_op_to_string (plan->recipe.steps[step].op));
}

static void
append_plan (GString *csv, const char *name, const char *side, const PsTiming *timing,
             guint32 only_step)
{
  const guint n_steps = timing->plan->recipe.n_steps;
  g_autoptr (GString) prefix = g_string_new (NULL);

  ps_csv_append_text (prefix, name);
  g_string_append_printf (prefix, ",%s", side);

  for (PsPassId id = 0; id < PS_N_PASSES; id++)
    for (guint i = 0; timing->plan->passes[id].requested && i < n_steps; i++)
      {
        const guint step = id == PS_PASS_FWD ? i : n_steps - 1 - i;

        if (only_step == PS_NONE || only_step == step)
          append_step (csv, prefix->str, timing, &timing->plan->passes[id], step);
      }
}

gboolean
ps_export_csv (PsExport *export, GError **error)
{
  g_autoptr (GString) csv = g_string_new (HEADER);

  for (guint i = 0; i < export->n_layers; i++)
    {
      g_autoptr (PsExportLayer) layer = ps_export_layer_new (export, i, error);

      if (layer == NULL)
        return FALSE;

      if (layer->timing != NULL)
        {
          g_auto (PsUntranslated) english = ps_untranslated_begin ();
          g_autofree char *name = ps_export_layer_dup_name (layer);

          if (layer->comparison != NULL)
            append_plan (csv, name, "baseline", layer->comparison->before, PS_NONE);
          append_plan (csv, name, "current", layer->timing, export->step);
        }

      if (!ps_export_flush (export, csv, error))
        return FALSE;
      ps_export_progress (export, i, 1);
    }

  return TRUE;
}
