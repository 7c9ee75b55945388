/* PoolscopeOptimization: what the optimiser found. */

#include "app/document/json/ps-faster-json.h"
#include "app/lib/ps-lib.h"

struct PoolscopeOptimization
{
  PsLibOrigin origin;
  PsOptimisation *found;
};

static void
clear (gpointer data)
{
  const PoolscopeOptimization *optimization = data;

  ps_layers_unref (optimization->origin.layers);
  ps_optimisation_unref (optimization->found);
}

PS_LIB_DEFINE_TYPE (PoolscopeOptimization, poolscope_optimization, clear)

PoolscopeOptimization *
ps_lib_optimization_new (const PsProblem *problem, PsPhase phase, PoolscopeNeeds needs,
                         PsLibOrigin origin, GCancellable *cancellable, GError **error)
{
  static const PsNeeds levels[] = {
    [POOLSCOPE_NEEDS_OPTION] = PS_NEEDS_OPTION,
    [POOLSCOPE_NEEDS_MODEL] = PS_NEEDS_MODEL,
    [POOLSCOPE_NEEDS_PATCH] = PS_NEEDS_PATCH,
  };
  const PsOptimiseOptions options = { .phase = phase,
                                      .needs = levels[needs],
                                      .wants_advice = TRUE };
  PsOptimisation *found = ps_optimise (problem, &options, cancellable, error);

  if (found == NULL)
    return NULL;

  PoolscopeOptimization *optimization = g_atomic_rc_box_new (PoolscopeOptimization);

  *optimization = (PoolscopeOptimization){ ps_lib_origin_copy (origin), found };
  return optimization;
}

guint
poolscope_optimization_get_n_candidates (PoolscopeOptimization *optimization)
{
  g_return_val_if_fail (optimization != NULL, 0);

  return optimization->found->candidates->len;
}

PoolscopeProblem *
poolscope_optimization_get_candidate (PoolscopeOptimization *optimization, guint index,
                                      GError **error)
{
  g_return_val_if_fail (optimization != NULL, NULL);

  const PsOptimisation *found = optimization->found;

  if (!ps_lib_check_index (index, found->candidates->len, "candidates", error))
    return NULL;

  return ps_lib_problem_new (&g_array_index (found->candidates, PsFaster, index).problem,
                             found->baseline->plan->phase, optimization->origin);
}

char *
poolscope_optimization_to_json (PoolscopeOptimization *optimization)
{
  g_return_val_if_fail (optimization != NULL, NULL);

  g_auto (PsUntranslated) english = ps_lib_enter ();

  return ps_lib_take_json (ps_optimisation_to_json (optimization->found), &optimization->origin);
}
