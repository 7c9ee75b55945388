/* Each trial is the plan's own problem with one more pin. */

#include "sim/analysis/ps-trials.h"

typedef struct
{
  const PsPlan *plan;
  PsRole role;
  PsTrials *trials;
} Run;

static void
run_trial (guint index, GCancellable *cancellable, gpointer data)
{
  const Run *run = data;
  const PsPassId pass = ps_role_get_pass (run->role);
  PsTrial *trial = &run->trials->items[index];
  PsProblem problem = run->plan->problem;
  g_autoptr (GError) error = NULL;

  problem.pins[run->role] = (PsPin){ TRUE, trial->candidate.partition };
  g_autoptr (PsTiming) timing = ps_timing_new_for_problem (
      &problem, pass == PS_PASS_FWD ? PS_PHASE_FWD : PS_PHASE_BWD, cancellable, &error);

  if (timing == NULL)
    {
      trial->error = g_strdup (error->message);
      return;
    }

  /* A convolution may beat a poor candidate, and then there is no stage. */
  const PsStage *stage = ps_plan_find_stage (timing->plan, run->role);

  trial->simulated_cycles = timing->passes[pass].cycles;
  trial->max_vertex_cycles = stage != NULL ? stage->max_vertex_cycles : 0;
}

PsTrials *
ps_trials_new (const PsPlan *plan, PsRole role, const PsCandidate *candidates, guint n_candidates,
               PsJobProgressFunc progress, gpointer progress_data, GCancellable *cancellable,
               GError **error)
{
  const PsStage *stage = ps_plan_find_stage (plan, role);

  g_return_val_if_fail (stage != NULL, NULL);

  g_autoptr (PsTrials) trials = g_new0 (PsTrials, 1);
  Run run = { plan, role, trials };

  trials->items = g_new0 (PsTrial, n_candidates + 1);
  trials->planner = n_candidates;
  for (guint i = 0; i < n_candidates; i++)
    {
      trials->items[i].candidate = candidates[i];
      if (ps_partition_equal (&candidates[i].partition, &stage->choice.planner.partition,
                              stage->view.params.n_dims))
        trials->planner = i;
    }
  trials->items[trials->planner].candidate = stage->choice.planner;
  trials->n_items = MAX (n_candidates, trials->planner + 1);

  if (!ps_jobs_run (trials->n_items, run_trial, &run, progress, progress_data, cancellable, error))
    return NULL;

  trials->best = trials->planner;
  for (guint i = 0; i < trials->n_items; i++)
    {
      const PsTrial *trial = &trials->items[i];
      const PsTrial *best = &trials->items[trials->best];

      if (trial->error == NULL
          && (best->error != NULL || trial->simulated_cycles < best->simulated_cycles))
        trials->best = i;
    }

  return g_steal_pointer (&trials);
}

void
ps_trials_free (PsTrials *trials)
{
  for (guint i = 0; i < trials->n_items; i++)
    g_free (trials->items[i].error);

  g_free (trials->items);
  g_free (trials);
}
