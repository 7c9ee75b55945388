#include "app/ui/views/layers/ps-layer-costs.h"

#include "sim/timing/ps-timing.h"

static void
clear_cost (gpointer cost)
{
  g_free (((PsLayerCost *) cost)->failure);
}

static PsLayerCost
compute_cost (const PsProblem *problem, GCancellable *cancellable)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (PsTiming) timing =
      ps_timing_new_for_problem (problem, PS_PHASE_ALL, cancellable, &error);
  PsLayerCost cost = { .planned = timing != NULL };

  if (timing == NULL)
    cost.failure = g_strdup (error->message);
  for (guint id = 0; timing != NULL && id < PS_N_PASSES; id++)
    {
      const PsPass *pass = &timing->plan->passes[id];

      cost.passes[id] =
          (PsPassCost){ pass->method, ps_pass_planner_cycles (pass), timing->passes[id].cycles };
    }
  return cost;
}

gpointer
ps_layer_costs_compute (PsJob *job, gpointer input, GCancellable *cancellable, GError **error)
{
  const PsLayers *layers = input;
  g_autoptr (GArray) costs = g_array_new (FALSE, FALSE, sizeof (PsLayerCost));

  g_array_set_clear_func (costs, clear_cost);
  for (guint i = 0; i < layers->layers->len; i++)
    {
      const PsLayer *layer = ps_layers_get (layers, i);
      PsLayerCost cost = { 0 };

      if (layer->unsupported == NULL)
        cost = compute_cost (&layer->problem, cancellable);
      g_array_append_val (costs, cost);
      if (g_cancellable_set_error_if_cancelled (cancellable, error))
        return NULL;
      ps_job_report ((i + 1.0) / layers->layers->len, job);
    }
  return g_steal_pointer (&costs);
}
