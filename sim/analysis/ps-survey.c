#include "sim/analysis/ps-survey.h"

#include "engine/ps-error.h"

void
ps_cost_add (PsCost *sum, const PsCost *cost)
{
  sum->cycles += cost->cycles;
  sum->microseconds += cost->microseconds;
  sum->planner_cycles += cost->planner_cycles;
  sum->fullest_bytes = MAX (sum->fullest_bytes, cost->fullest_bytes);
  sum->overflows |= cost->overflows;
  sum->uncalibrated |= cost->uncalibrated;

  sum->breakdown.lower_bound += cost->breakdown.lower_bound;
  sum->breakdown.total += cost->breakdown.total;
  for (PsCause cause = 0; cause < PS_N_CAUSES; cause++)
    {
      if (cost->breakdown.parts[cause] > 0
          && (sum->breakdown.parts[cause] == 0
              || cost->breakdown.kinds[cause] == PS_FIGURE_MODELLED))
        sum->breakdown.kinds[cause] = cost->breakdown.kinds[cause];
      sum->breakdown.parts[cause] += cost->breakdown.parts[cause];
    }
}

void
ps_layer_cost_init (PsLayerCost *cost, const PsLayer *layer, const PsTiming *timing)
{
  const PsPlan *plan = timing->plan;

  *cost = (PsLayerCost){
    .is_planned = TRUE,
    .is_removed = ps_layer_is_removed (layer, &plan->problem),
    .phase = plan->phase,
  };

  for (PsPassId id = 0; id < PS_N_PASSES; id++)
    {
      const PsPassTiming *pass = &timing->passes[id];

      if (!plan->passes[id].requested || cost->is_removed)
        continue;

      cost->methods[id] = plan->passes[id].method;
      cost->passes[id] = (PsCost){
        .cycles = pass->cycles,
        .microseconds = ps_target_to_microseconds (&plan->problem.target, pass->cycles),
        .planner_cycles = ps_pass_planner_cycles (&plan->passes[id]),
        .fullest_bytes = pass->memory.fullest_bytes,
        .overflows = pass->memory.n_overfull_tiles > 0,
        .uncalibrated = pass->uncalibrated,
        .breakdown = ps_breakdown (timing, id),
      };
      ps_cost_add (&cost->total, &cost->passes[id]);
    }
}

void
ps_layer_cost_clear (PsLayerCost *cost)
{
  g_clear_pointer (&cost->obstacle, ps_message_unref);
  g_clear_pointer (&cost->diagnostics, g_array_unref);
}

static void
survey_layer (guint job, GCancellable *cancellable, gpointer data)
{
  const PsSurvey *survey = data;
  const guint index = (guint) survey->picked.begin + job;
  const PsLayer *layer = ps_layers_get (survey->layers, index);
  PsLayerCost *cost = &survey->costs[index];
  g_autoptr (GError) error = NULL;

  if (layer->unsupported != NULL)
    {
      cost->obstacle = ps_message_ref (layer->unsupported);
      return;
    }

  g_autoptr (PsTiming) timing =
      ps_timing_new_for_problem (&layer->problem, survey->phase, cancellable, &error);

  if (timing == NULL)
    {
      cost->obstacle = ps_message_from_error (error);
      return;
    }

  ps_layer_cost_init (cost, layer, timing);
  cost->diagnostics = cost->is_removed ? g_array_new (FALSE, FALSE, sizeof (PsDiagnostic))
                                       : ps_diagnostics_new_for_layer (layer, timing, NULL);
}

PsSurvey *
ps_survey_new (const PsLayers *layers, PsSpan picked, PsPhase phase, PsJobProgressFunc progress,
               gpointer progress_data, GCancellable *cancellable, GError **error)
{
  g_autoptr (PsSurvey) survey = g_atomic_rc_box_new0 (PsSurvey);

  *survey = (PsSurvey){ ps_layers_ref (layers), picked, phase,
                        g_new0 (PsLayerCost, layers->layers->len) };
  if (!ps_jobs_run ((guint) ps_span_length (picked), survey_layer, survey, progress, progress_data,
                    cancellable, error))
    return NULL;

  for (guint64 i = picked.begin; i < picked.end; i++)
    {
      const PsLayerCost *cost = &survey->costs[i];

      survey->n_planned += cost->is_planned;
      survey->n_overflowing += cost->total.overflows;
      ps_cost_add (&survey->total, &cost->total);
      for (PsPassId id = 0; id < PS_N_PASSES; id++)
        ps_cost_add (&survey->passes[id], &cost->passes[id]);
    }

  return g_steal_pointer (&survey);
}

PsSurvey *
ps_survey_ref (const PsSurvey *survey)
{
  return g_atomic_rc_box_acquire ((PsSurvey *) survey);
}

static void
survey_clear (gpointer data)
{
  PsSurvey *survey = data;

  for (guint64 i = survey->picked.begin; i < survey->picked.end; i++)
    ps_layer_cost_clear (&survey->costs[i]);
  g_free (survey->costs);
  ps_layers_unref ((PsLayers *) survey->layers);
}

void
ps_survey_unref (PsSurvey *survey)
{
  g_atomic_rc_box_release_full (survey, survey_clear);
}
