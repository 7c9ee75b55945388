/* Judges one given partition, such as a pin: the first constraint that it breaks, or its cost. */

#include "config.h"

#include "engine/search/ps-planner-cost.h"

#include <glib/gi18n-lib.h>

static PsViolation
check_splits (const PsPlannerCost *cost, const PsPartition *partition)
{
  guint64 n_tiles = 1;

  for (guint s = 0; s < cost->n_splits; s++)
    {
      const guint64 parts = ps_partition_get_split (partition, s);

      if (parts == 0 || parts > cost->sizes[s])
        return (PsViolation){ PS_CONSTRAINT_SPLIT_SIZE, s, parts, cost->sizes[s] };
      n_tiles *= parts;
    }

  if (n_tiles > cost->n_tiles)
    return (PsViolation){ PS_CONSTRAINT_TILES, .a = n_tiles, .b = cost->n_tiles };

  return (PsViolation){ PS_CONSTRAINT_NONE };
}

PsViolation
ps_search_evaluate (const PsSearchSpace *space, const PsPartition *partition,
                    PsCandidate *candidate)
{
  const guint64 group = partition->chans_per_group;
  const guint64 grain = ps_dtype_grain (space->dtype);

  *candidate = (PsCandidate){ .partition = *partition };

  if (group == 0 || group % grain != 0)
    return (PsViolation){ PS_CONSTRAINT_WHOLE_GRAINS, .a = group, .b = grain };

  const PsPlannerCost cost = ps_planner_cost_init (space, partition->use_grouped_width, group);

  if (!ps_planner_cost_is_countable (&cost))
    return (PsViolation){ PS_CONSTRAINT_COUNTABLE, .a = group };

  const PsViolation violation = check_splits (&cost, partition);
  guint64 shares[PS_MAX_SPLITS];

  if (violation.constraint != PS_CONSTRAINT_NONE)
    return violation;

  ps_planner_cost_get_shares (&cost, partition, shares);
  if (!ps_planner_cost_evaluate (&cost, shares, candidate))
    return (PsViolation){ PS_CONSTRAINT_ROWS, .a = ps_planner_cost_count_rows (&cost, shares),
                          .b = PS_MAX_VERTEX_ROWS };

  return violation;
}

static PsMessage *
describe_split_size (PsSplit split, unsigned long long parts, unsigned long long size)
{
  if (split == PS_SPLIT_GROUPS)
    return ps_message_new (
        N_ ("chanGroups is %llu. Use from 1 to the number of channel groups, which is %llu."),
        parts, size);

  if (split == PS_SPLIT_BATCH)
    return ps_message_new (N_ ("batch is %llu. Use from 1 to the batch size after gathering and "
                               "flattening, which is %llu."),
                           parts, size);

  return ps_message_new (N_ ("field[%u] is %llu. Use from 1 to the size of that output dimension "
                             "after gathering and flattening, which is %llu."),
                         (guint) split - PS_SPLIT_FIELD, parts, size);
}

PsMessage *
ps_violation_describe (const PsViolation *violation)
{
  const unsigned long long a = violation->a;
  const unsigned long long b = violation->b;

  switch (violation->constraint)
    {
    case PS_CONSTRAINT_WHOLE_GRAINS:
      return ps_message_new (N_ ("chansPerGroup is %llu, which does not fill whole 64-bit vectors. "
                                 "Use a multiple of %llu."),
                             a, b);
    case PS_CONSTRAINT_SPLIT_SIZE:
      return describe_split_size (violation->split, a, b);
    case PS_CONSTRAINT_TILES:
      return ps_message_new (
          N_ ("The splits multiply to %llu tiles, and the target has %llu. Use fewer parts."), a,
          b);
    case PS_CONSTRAINT_ROWS:
      return ps_message_new (N_ ("A tile would have %llu rows, and a vertex holds at most %llu. "
                                 "Split the batch or an outer dimension further."),
                             a, b);
    case PS_CONSTRAINT_COUNTABLE:
      return ps_message_new (
          N_ ("With groups of %llu channels, the cycles are too many to count in "
              "64 bits. Use a smaller kernel, tensor or group."),
          a);
    case PS_CONSTRAINT_NONE:
    default:
      g_return_val_if_reached (NULL);
    }
}
