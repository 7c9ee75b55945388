#include "config.h"

#include "engine/formats/layers/ps-feeders.h"

#include "engine/plan/ps-plan.h"

#include <glib/gi18n-lib.h>

#define MAX_CHAIN 32 /* feeders that are followed back */

/* 0 if it is unknown. */
static guint64
find_output_group (const PsLayer *layer, GCancellable *cancellable)
{
  if (layer->unsupported != NULL)
    return 0;
  if (ps_layer_is_removed (layer, &layer->problem))
    return ps_problem_chans_per_group (&layer->problem, PS_PASS_FWD);

  g_autoptr (PsPlan) plan = ps_plan_new (&layer->problem, PS_PHASE_FWD, cancellable, NULL);
  const PsPass *pass = plan != NULL ? &plan->passes[PS_PASS_FWD] : NULL;

  if (pass == NULL || pass->n_stages == 0)
    return 0;

  return ps_gcd (pass->stages[pass->n_stages - 1].choice.chosen.partition.chans_per_group,
                 layer->problem.channels);
}

gboolean
ps_layers_inherit_groups (PsLayers *layers, GCancellable *cancellable, GError **error)
{
  for (guint i = 0; i < layers->layers->len; i++)
    {
      PsLayer *layer = ps_layers_get (layers, i);
      PsProblem *problem = &layer->problem;

      if (layer->feeder == NULL || layer->unsupported != NULL
          || problem->chans_per_group[PS_PASS_FWD] != 0
          || problem->channels != layer->feeder->problem.channels)
        continue;

      const guint64 group = find_output_group (layer->feeder, cancellable);

      if (g_cancellable_set_error_if_cancelled (cancellable, error))
        return FALSE;
      if (group == 0 || group == ps_problem_chans_per_group (problem, PS_PASS_FWD))
        continue;

      problem->chans_per_group[PS_PASS_FWD] = group;
      ps_layer_add_note (
          layer, N_ ("Its input has channel groups of %u, as the pool before it leaves them."),
          (guint) group);
    }

  return TRUE;
}

/* Two positions `gap` apart in a pool's output read positions whose distance is gap × stride plus a
 * whole number of dilations. Returns those distances up to `reach`, as a set. */
static GHashTable *
trace_gaps (GHashTable *gaps, const PsAxis *axis, gint64 reach)
{
  GHashTable *traced = g_hash_table_new (NULL, NULL);
  const gint64 dilation = (gint64) axis->dilation;
  const gint64 span = (gint64) ps_axis_extent (axis) - 1;
  GHashTableIter iter;
  gpointer gap = NULL;

  g_hash_table_iter_init (&iter, gaps);
  while (g_hash_table_iter_next (&iter, &gap, NULL))
    {
      const gint64 middle = (gint64) (GPOINTER_TO_SIZE (gap) * axis->stride);
      gint64 distance = middle - span;

      if (distance < -reach)
        distance += (-reach - distance + dilation - 1) / dilation * dilation;
      for (; distance <= MIN (middle + span, reach); distance += dilation)
        {
          g_hash_table_add (traced, GSIZE_TO_POINTER (ABS (distance)));
          if (distance == 0)
            return traced;
        }
    }

  return traced;
}

/* `chain` starts with the pool itself, and goes back through its feeders. */
static gboolean
taps_meet (const PsProblem *const *chain, guint n_pools, guint dim)
{
  /* How far apart two inputs of each pool can lie and still share a source. */
  guint64 reach[MAX_CHAIN + 1] = { 0 };

  for (guint i = n_pools - 1; i > 0; i--)
    reach[i - 1] =
        MIN ((reach[i] + ps_axis_extent (&chain[i]->axes[dim]) - 1) / chain[i]->axes[dim].stride,
             chain[i - 1]->axes[dim].size - 1);

  const PsAxis *own = &chain[0]->axes[dim];
  g_autoptr (GHashTable) gaps = g_hash_table_new (NULL, NULL);

  for (guint64 tap = 1; tap < own->kernel && tap * own->dilation <= reach[0]; tap++)
    g_hash_table_add (gaps, GSIZE_TO_POINTER (tap * own->dilation));

  for (guint i = 1; i < n_pools && !g_hash_table_contains (gaps, NULL); i++)
    {
      g_autoptr (GHashTable) later = gaps;

      gaps = trace_gaps (later, &chain[i]->axes[dim], (gint64) reach[i]);
    }

  return g_hash_table_contains (gaps, NULL);
}

/* An activation keeps the copies of a maximum equal, so it does not end a chain. */
static const PsLayer *
get_earlier_pool (const PsLayer *layer)
{
  return layer->feeder != NULL ? layer->feeder : layer->origin;
}

gboolean
ps_layer_repeats_maxima (const PsLayer *layer, const PsProblem *problem)
{
  const PsProblem *chain[MAX_CHAIN + 1] = { problem };
  guint n_pools = 1;

  for (const PsLayer *feeder = get_earlier_pool (layer);
       n_pools <= MAX_CHAIN && feeder != NULL && feeder->unsupported == NULL
       && feeder->problem.type == PS_POOL_MAX && feeder->problem.n_dims == problem->n_dims;
       feeder = get_earlier_pool (feeder))
    chain[n_pools++] = &feeder->problem;

  for (guint d = 0; problem->type == PS_POOL_MAX && d < problem->n_dims; d++)
    if (taps_meet (chain, n_pools, d))
      return TRUE;

  return FALSE;
}
