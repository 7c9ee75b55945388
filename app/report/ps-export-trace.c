/* The timeline in the Trace Event format: a process for each plan and a thread for each tile. The
 * format counts in microseconds, and one of those stands for a cycle, so that times stay whole. */

#include "app/report/ps-export.h"
#include "engine/ps-untranslated.h"

#include <json-glib/json-glib.h>

typedef struct
{
  PsExport *export;
  GString *json;
  guint pid;         /* of the plan being written, from 1 */
  guint32 only_step; /* of its recipe, or PS_NONE */
} Trace;

static char *
quote (const char *text)
{
  g_autoptr (JsonNode) node = json_node_init_string (json_node_alloc (), text);

  return json_to_string (node, FALSE);
}

static void
append_step (Trace *trace, const PsTiming *timing, guint32 index, guint tile, guint64 pass_start)
{
  const PsProgram *program = &timing->plan->program;
  const PsStep *step = &program->steps[index];

  if (trace->only_step != PS_NONE && trace->only_step != step->recipe_step)
    return;

  for (PsActivity activity = 0; activity < PS_N_ACTIVITIES; activity++)
    {
      const PsSpan span = ps_step_timing_get_span (&timing->steps[index], tile, activity);
      const char *name = ps_activity_to_string (activity);
      PsFigureKind kind = PS_FIGURE_MODELLED;

      if (ps_span_length (span) == 0)
        continue;

      if (step->vertices.count > 0 && activity == timing->steps[index].work)
        {
          name = ps_codelet_to_string (program->vertices[step->vertices.first].codelet);
          kind = ps_codelet_figure_kind (program->vertices[step->vertices.first].codelet);
        }

      g_string_append_printf (
          trace->json,
          ",\n{\"ph\":\"X\",\"pid\":%u,\"tid\":%u,\"name\":\"%s\",\"cat\":\"%s\","
          "\"ts\":%" G_GUINT64_FORMAT ",\"dur\":%" G_GUINT64_FORMAT
          ",\"args\":{\"kind\":\"%s\",\"step\":%u}}",
          trace->pid, tile + 1, name, ps_pass_id_to_string (step->pass), pass_start + span.begin,
          ps_span_length (span), ps_figure_kind_to_string (kind), step->recipe_step);
    }
}

/* Viewers keep thread 0 for themselves, so a tile's thread is one more than its number. */
static void
append_tile (Trace *trace, const PsTiming *timing, guint tile)
{
  guint64 pass_start = 0;

  g_string_append_printf (trace->json,
                          ",\n{\"ph\":\"M\",\"pid\":%u,\"tid\":%u,\"name\":\"thread_name\","
                          "\"args\":{\"name\":\"Tile %u\"}}",
                          trace->pid, tile + 1, tile);

  for (PsPassId id = 0; id < PS_N_PASSES; id++)
    {
      const PsPass *pass = &timing->plan->passes[id];

      if (!pass->requested)
        continue;

      for (guint32 i = 0; i < timing->plan->program.passes[pass->id].steps.count; i++)
        append_step (trace, timing, timing->plan->program.passes[pass->id].steps.first + i, tile,
                     pass_start);
      pass_start += timing->passes[id].cycles;
    }
}

static gboolean
write_plan (Trace *trace, const char *name, const PsTiming *timing, guint32 only_step,
            GError **error)
{
  g_autofree char *quoted = quote (name);

  trace->pid++;
  trace->only_step = only_step;
  g_string_append_printf (
      trace->json, "%s\n{\"ph\":\"M\",\"pid\":%u,\"name\":\"process_name\",\"args\":{\"name\":%s}}",
      trace->pid > 1 ? "," : "", trace->pid, quoted);

  for (guint tile = 0; tile < timing->n_tiles; tile++)
    {
      append_tile (trace, timing, tile);
      if (!ps_export_flush (trace->export, trace->json, error))
        return FALSE;
    }

  return TRUE;
}

static gboolean
write_layer (Trace *trace, const PsExportLayer *layer, GError **error)
{
  g_autofree char *name = NULL;

  {
    g_auto (PsUntranslated) english = ps_untranslated_begin ();

    name = ps_export_layer_dup_name (layer);
  }

  g_autofree char *baseline = g_strconcat (name, " (baseline)", NULL);

  return (layer->comparison == NULL
          || write_plan (trace, baseline, layer->comparison->before, PS_NONE, error))
         && write_plan (trace, name, layer->timing, layer->export->step, error);
}

gboolean
ps_export_trace (PsExport *export, GError **error)
{
  g_autoptr (GString) json = g_string_new (
      "{\"otherData\":{\"generator\":\"Poolscope\",\"timeUnit\":\"One microsecond stands for one "
      "cycle. No figure is a hardware measurement.\"},\n\"traceEvents\":[");
  Trace trace = { export, json };

  for (guint i = 0; i < export->n_layers; i++)
    {
      g_autoptr (PsExportLayer) layer = ps_export_layer_new (export, i, error);

      if (layer == NULL || (layer->timing != NULL && !write_layer (&trace, layer, error)))
        return FALSE;
      ps_export_progress (export, i, 1);
    }

  g_string_append (json, "\n]}\n");
  return ps_export_flush (export, json, error);
}
