#include "sim/rewrite/ps-listed-cycles.h"

#include "engine/formats/layers/ps-feeders.h"

/* A sum is written as an average of an input that is padded first. Returns whether it is. */
static gboolean
write_sum_as_average (PsProblem *pool)
{
  gboolean is_padded = FALSE;

  if (pool->type != PS_POOL_SUM)
    return FALSE;

  for (guint d = 0; d < pool->n_dims; d++)
    {
      PsAxis *axis = &pool->axes[d];
      const guint64 size = (guint64) ps_problem_padded_size (pool, d);

      is_padded |= size != axis->size;
      *axis = (PsAxis){ size, axis->kernel, axis->stride, axis->dilation };
    }

  pool->type = PS_POOL_AVG;
  pool->ceil_mode = FALSE;

  return is_padded;
}

guint64
ps_count_listed_cycles (const PsPlan *plan, guint first_step, GCancellable *cancellable)
{
  const PsShapedRecipe *recipe = &plan->recipe;
  g_autoptr (PsLayers) layers = ps_layers_new (PS_SOURCE_ONNX);
  const PsLayer *feeder = NULL;
  guint first_layer = 0;
  guint64 cycles = 0;

  for (guint i = 0; i < recipe->n_steps; i++)
    {
      PsProblem pool = ps_problem_default ();

      if (recipe->steps[i].op != PS_OP_POOL)
        {
          feeder = NULL;
          continue;
        }

      PsLayer *layer = ps_layers_add (layers, "", "", NULL);

      ps_pool_step_to_problem (&plan->problem, &recipe->steps[i], &recipe->values[i], &pool);
      layer->feeder = write_sum_as_average (&pool) ? NULL : feeder;
      ps_layer_set_problem (layer, &pool);
      first_layer += i < first_step;
      feeder = layer;
    }

  if (!ps_layers_inherit_groups (layers, cancellable, NULL))
    return G_MAXUINT64;

  for (guint i = first_layer; i < layers->layers->len; i++)
    {
      g_autoptr (PsTiming) timing = ps_timing_new_for_problem (&ps_layers_get (layers, i)->problem,
                                                               plan->phase, cancellable, NULL);

      if (timing == NULL)
        return G_MAXUINT64;

      cycles += timing->cycles;
    }

  return cycles;
}
