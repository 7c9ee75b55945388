#include "engine/shape/ps-types.h"

guint64
ps_gcd (guint64 a, guint64 b)
{
  while (b != 0)
    {
      guint64 rest = a % b;

      a = b;
      b = rest;
    }

  return a;
}

guint
ps_preferred_group (PsPoolType type, PsDType dtype)
{
  if (dtype == PS_DTYPE_HALF)
    return 16;

  return type == PS_POOL_MAX ? 8 : 4;
}

gboolean
ps_shape_equal (const PsShape *a, const PsShape *b)
{
  gboolean is_equal = a->n_dims == b->n_dims && a->batch == b->batch && a->channels == b->channels;

  for (guint d = 0; is_equal && d < a->n_dims; d++)
    is_equal = a->field[d] == b->field[d];

  return is_equal;
}

guint64
ps_shape_count_positions (const PsShape *shape)
{
  guint64 count = 1;

  for (guint d = 0; d < shape->n_dims; d++)
    count *= shape->field[d];

  return count;
}

guint64
ps_shape_count_elements (const PsShape *shape)
{
  return shape->batch * shape->channels * ps_shape_count_positions (shape);
}

guint64
ps_shape_index_of (const PsShape *shape, const PsElement *element)
{
  guint64 index = element->batch * shape->channels + element->channel;

  for (guint d = 0; d < shape->n_dims; d++)
    index = index * shape->field[d] + element->field[d];

  return index;
}

PsElement
ps_shape_element_at (const PsShape *shape, guint64 index)
{
  PsElement element = { 0 };

  for (guint d = shape->n_dims; d-- > 0;)
    {
      element.field[d] = index % shape->field[d];
      index /= shape->field[d];
    }
  element.channel = index % shape->channels;
  element.batch = index / shape->channels;

  return element;
}

guint64
ps_partition_count_tiles (const PsPartition *partition, guint n_dims)
{
  guint64 count = partition->chan_groups * partition->batch;

  for (guint d = 0; d < n_dims; d++)
    count *= partition->field[d];

  return count;
}

gboolean
ps_partition_equal (const PsPartition *a, const PsPartition *b, guint n_dims)
{
  for (guint d = 0; d < n_dims; d++)
    if (a->field[d] != b->field[d])
      return FALSE;

  return a->chans_per_group == b->chans_per_group && a->chan_groups == b->chan_groups
         && a->batch == b->batch && !a->use_grouped_width == !b->use_grouped_width;
}

const char *
ps_dtype_to_string (PsDType dtype)
{
  static const char *const names[] = { "half", "float", "quarter" };

  return names[dtype];
}

const char *
ps_pool_type_to_string (PsPoolType type)
{
  static const char *const names[] = { "max", "avg", "sum" };

  return names[type];
}

const char *
ps_pass_id_to_string (PsPassId pass)
{
  return pass == PS_PASS_FWD ? "fwd" : "bwd";
}

const char *
ps_phase_to_string (PsPhase phase)
{
  static const char *const names[] = { "all", "fwd", "bwd" };

  return names[phase];
}

const char *
ps_role_to_string (PsRole role)
{
  static const char *const names[] = { "fwd", "maxScale", "bwd" };

  return names[role];
}

const char *
ps_figure_kind_to_string (PsFigureKind kind)
{
  static const char *const names[] = { "planner", "vertex", "modelled" };

  return names[kind];
}
