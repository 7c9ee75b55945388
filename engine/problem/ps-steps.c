#include "engine/problem/ps-steps.h"

#include <string.h>

PsRecipeStep
ps_pool_step_default (guint n_dims)
{
  PsRecipeStep step = { PS_OP_POOL, n_dims };

  for (guint d = 0; d < PS_MAX_DIMS; d++)
    step.pool.axes[d] = PS_POINTWISE_AXIS;

  return step;
}

static guint32
narrow (guint64 size)
{
  return (guint32) MIN (size, G_MAXUINT32);
}

PsStepPin
ps_step_pin_from_partition (const PsPartition *partition, guint n_dims)
{
  PsStepPin pin = {
    .chans_per_group = narrow (partition->chans_per_group),
    .chan_groups = narrow (partition->chan_groups),
    .batch = narrow (partition->batch),
    .use_grouped_width = partition->use_grouped_width != FALSE,
  };

  for (guint d = 0; d < n_dims; d++)
    pin.field[d] = narrow (partition->field[d]);

  return pin;
}

gboolean
ps_step_pin_get_partition (const PsStepPin *pin, PsPartition *partition)
{
  *partition = (PsPartition){ pin->chans_per_group, pin->chan_groups, pin->batch,
                              .use_grouped_width = pin->use_grouped_width };
  for (guint d = 0; d < PS_MAX_DIMS; d++)
    partition->field[d] = pin->field[d];

  return pin->chans_per_group != 0;
}

static gboolean
pools_equal (const PsPoolStep *a, const PsPoolStep *b, guint n_dims)
{
  return memcmp (a->axes, b->axes, n_dims * sizeof *a->axes) == 0
         && memcmp (a->pins, b->pins, sizeof a->pins) == 0
         && memcmp (a->options, b->options, sizeof a->options) == 0 && a->has_type == b->has_type
         && (!a->has_type || a->type == b->type) && a->ceil_mode == b->ceil_mode
         && a->count_include_pad == b->count_include_pad && a->direct_gradient == b->direct_gradient
         && a->local == b->local;
}

static gboolean
steps_equal (const PsRecipeStep *a, const PsRecipeStep *b)
{
  const gsize list_bytes = a->n_dims * sizeof (guint32);

  if (a->op != b->op || a->n_dims != b->n_dims)
    return FALSE;

  switch (a->op)
    {
    case PS_OP_POOL:
      return pools_equal (&a->pool, &b->pool, a->n_dims);
    case PS_OP_RESHAPE:
      return memcmp (a->field, b->field, list_bytes) == 0;
    case PS_OP_TRANSPOSE:
      return memcmp (a->order, b->order, list_bytes) == 0;
    case PS_OP_PAD:
      return memcmp (a->pad.lower, b->pad.lower, list_bytes) == 0
             && memcmp (a->pad.upper, b->pad.upper, list_bytes) == 0;
    case PS_OP_SCALE:
      return a->factor == b->factor;
    case PS_OP_CAST:
      return a->dtype == b->dtype;
    case PS_OP_REGROUP:
      return a->chans_per_group == b->chans_per_group;
    }

  g_assert_not_reached ();
}

void
ps_recipe_remove_pins (PsRecipe *recipe)
{
  for (guint i = 0; i < recipe->n_steps; i++)
    if (recipe->steps[i].op == PS_OP_POOL)
      memset (recipe->steps[i].pool.pins, 0, sizeof recipe->steps[i].pool.pins);
}

gboolean
ps_recipe_equal (const PsRecipe *a, const PsRecipe *b)
{
  if (a->n_steps != b->n_steps)
    return FALSE;

  for (guint i = 0; i < a->n_steps; i++)
    if (!steps_equal (&a->steps[i], &b->steps[i]))
      return FALSE;

  return TRUE;
}
