/* The cost landscape of ps-ranking.h: one small search for each cell, with two splits held. */

#include "engine/search/ps-ranking.h"
#include "engine/search/ps-walk.h"

static PsPlannerCost
cost_of_chosen (const PsSearchSpace *space, const PsChoice *choice)
{
  const PsPartition *chosen = &choice->chosen.partition;

  return ps_planner_cost_init (space, chosen->use_grouped_width, chosen->chans_per_group);
}

/* The widest of the splits other than `except`; on a tie, the innermost. */
static PsSplit
find_widest (const PsPlannerCost *cost, guint except)
{
  guint widest = except == 0 ? 1 : 0;

  for (guint s = widest; s < cost->n_splits; s++)
    if (s != except && cost->sizes[s] >= cost->sizes[widest])
      widest = s;

  return widest;
}

void
ps_landscape_default_axes (const PsSearchSpace *space, const PsChoice *choice, PsSplit *x,
                           PsSplit *y)
{
  const PsPlannerCost cost = cost_of_chosen (space, choice);
  const PsSplit first = find_widest (&cost, PS_MAX_SPLITS);
  const PsSplit second = find_widest (&cost, first);

  *x = MAX (first, second);
  *y = MIN (first, second);
}

/* Only numbers of parts that shrink a tile's share are worth a step, besides the chosen one. */
static PsLandscapeAxis
make_axis (const PsPlannerCost *cost, PsSplit split, guint64 chosen)
{
  const guint64 size = cost->sizes[split];
  g_autoptr (GArray) useful = g_array_new (FALSE, FALSE, sizeof (guint64));
  PsLandscapeAxis axis = { .split = split };

  for (guint64 parts = 1; parts <= MIN (size, cost->n_tiles); parts++)
    if (parts == chosen || parts == ps_ceil_div (size, ps_ceil_div (size, parts)))
      g_array_append_val (useful, parts);

  axis.n_steps = MIN (useful->len, PS_LANDSCAPE_MAX_STEPS);
  for (guint i = 0; i < axis.n_steps; i++)
    {
      const guint index = i * (useful->len - 1) / MAX (axis.n_steps - 1, 1);

      axis.steps[i] = g_array_index (useful, guint64, index);
      if (axis.steps[i] <= chosen)
        axis.chosen_step = i;
    }
  axis.steps[axis.chosen_step] = chosen;

  return axis;
}

static void
keep_cheapest (PsWalk *walk, const PsCandidate *candidate)
{
  PsCandidate *cell = walk->data;

  *cell = *candidate;
  walk->limit = candidate->cycles - 1;
}

PsLandscape *
ps_landscape_new (const PsSearchSpace *space, const PsChoice *choice, PsSplit x, PsSplit y,
                  GCancellable *cancellable, GError **error)
{
  const PsPlannerCost cost = cost_of_chosen (space, choice);
  const PsPartition *chosen = &choice->chosen.partition;

  g_return_val_if_fail (x != y && x < cost.n_splits && y < cost.n_splits, NULL);

  g_autofree PsLandscape *landscape = g_new0 (PsLandscape, 1);

  landscape->n_dims = cost.n_splits - PS_SPLIT_FIELD;
  landscape->x = make_axis (&cost, x, ps_partition_get_split (chosen, x));
  landscape->y = make_axis (&cost, y, ps_partition_get_split (chosen, y));
  landscape->min_cycles = G_MAXUINT64;

  for (guint row = 0; row < landscape->y.n_steps; row++)
    for (guint column = 0; column < landscape->x.n_steps; column++)
      {
        PsCandidate *cell = &landscape->cells[row][column];
        PsWalk walk = { keep_cheapest, cell, G_MAXUINT64, .cancellable = cancellable };

        if (row == landscape->y.chosen_step && column == landscape->x.chosen_step)
          keep_cheapest (&walk, &choice->chosen);

        walk.fixed[x] = landscape->x.steps[column];
        walk.fixed[y] = landscape->y.steps[row];
        ps_walk_run (&walk, &cost);
        if (g_cancellable_set_error_if_cancelled (cancellable, error))
          return NULL;

        if (cell->cycles > 0)
          landscape->min_cycles = MIN (landscape->min_cycles, cell->cycles);
        landscape->max_cycles = MAX (landscape->max_cycles, cell->cycles);
      }

  return g_steal_pointer (&landscape);
}
