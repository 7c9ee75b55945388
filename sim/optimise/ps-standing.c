#include "sim/optimise/ps-standing.h"

#include "engine/recipe/ps-proof.h"

#include <string.h>

gboolean
ps_problem_is_same_layer (const PsProblem *a, const PsProblem *b)
{
  PsProblem blend = *a;

  memcpy (blend.name, b->name, sizeof blend.name);
  memcpy (blend.pins, b->pins, sizeof blend.pins);
  blend.recipe = b->recipe;
  return ps_problem_equal (&blend, b);
}

const PsFaster *
ps_optimisation_find (const PsOptimisation *found, const PsProblem *problem)
{
  PsProblem renamed = *problem;

  memcpy (renamed.name, found->plain.problem.name, sizeof renamed.name);
  for (guint i = 0; i < found->candidates->len; i++)
    if (ps_problem_equal (&renamed, &g_array_index (found->candidates, PsFaster, i).problem))
      return &g_array_index (found->candidates, PsFaster, i);

  return ps_problem_equal (&renamed, &found->plain.problem) ? &found->plain : NULL;
}

const PsFaster *
ps_optimisation_beat (const PsOptimisation *found, PsNeeds needs, guint64 cycles)
{
  const PsFaster *best = ps_optimisation_get_best (found, needs);

  if (best == NULL && ps_timing_fits (found->baseline))
    best = &found->plain;

  return best != NULL && (double) best->cycles <= (1 - PS_MIN_GAIN) * (double) cycles ? best : NULL;
}

gboolean
ps_plan_is_unproved (const PsPlan *plan)
{
  return plan->problem.recipe.n_steps > 0 && !ps_proof_accepts (&plan->problem, plan->phase);
}
