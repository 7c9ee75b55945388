/* How a plan that the user has stands against what the optimiser found for its layer. */

#pragma once

#include "sim/optimise/ps-optimise.h"

/* Whether they differ in no more than their names, recipes and pins, and so share a search. */
static inline gboolean
ps_problem_is_same_layer (const PsProblem *a, const PsProblem *b)
{
  PsProblem blend = *a;

  memcpy (blend.name, b->name, sizeof blend.name);
  memcpy (blend.pins, b->pins, sizeof blend.pins);
  blend.recipe = b->recipe;
  return ps_problem_equal (&blend, b);
}

/* The candidate that is this problem under any name, or `plain`; NULL if it is neither. */
static inline const PsFaster *
ps_optimisation_find (const PsOptimisation *found, const PsProblem *problem)
{
  PsProblem renamed = *problem;

  memcpy (renamed.name, found->plain.problem.name, sizeof renamed.name);
  for (guint i = 0; i < found->candidates->len; i++)
    if (ps_problem_equal (&renamed, &g_array_index (found->candidates, PsFaster, i).problem))
      return &g_array_index (found->candidates, PsFaster, i);

  return ps_problem_equal (&renamed, &found->plain.problem) ? &found->plain : NULL;
}

/* The best candidate, or without one `plain`, if that fits and is worth offering in place of
 * `timing`; otherwise NULL. */
static inline const PsFaster *
ps_optimisation_beat (const PsOptimisation *found, const PsTiming *timing)
{
  const PsFaster *best = ps_optimisation_get_best (found, PS_NEEDS_PATCH);

  if (best == NULL && ps_timing_fits (found->baseline))
    best = &found->plain;

  return best != NULL && (double) best->cycles <= (1 - PS_MIN_GAIN) * (double) timing->cycles
             ? best
             : NULL;
}
