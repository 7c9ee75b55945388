/* Each trial is the plan's own problem with one more pin. */

#include "sim/analysis/ps-trials.h"

#include "engine/ps-error.h"
typedef struct
{
  const PsPlan *plan;
  const PsStage *stage;
  PsTrials *trials;
} Run;

static gboolean
is_local (const PsRecipe *recipe, guint step)
{
  return step < recipe->n_steps && recipe->steps[step].op == PS_OP_POOL
         && recipe->steps[step].pool.local;
}

PsProblem
ps_problem_with_pin (const PsPlan *plan, const PsStage *stage, const PsPartition *partition)
{
  PsProblem problem = plan->problem;
  PsRecipe *recipe = &problem.recipe;
  guint step = stage->recipe_step;

  if (recipe->n_steps == 0)
    {
      problem.pins[stage->role] = partition != NULL ? (PsPin){ TRUE, *partition } : (PsPin){ 0 };
      return problem;
    }

  while (is_local (recipe, step))
    step--;
  do
    recipe->steps[step++].pool.pins[stage->role] = (PsStepPin){ 0 };
  while (is_local (recipe, step));

  if (partition != NULL)
    recipe->steps[stage->recipe_step].pool.pins[stage->role] =
        ps_step_pin_from_partition (partition, recipe->steps[stage->recipe_step].n_dims);

  return problem;
}

static void
run_trial (guint index, GCancellable *cancellable, gpointer data)
{
  const Run *run = data;
  const PsPassId pass = ps_role_get_pass (run->stage->role);
  PsTrial *trial = &run->trials->items[index];
  const PsPartition partition = trial->candidate.partition;
  const PsProblem problem = ps_problem_with_pin (run->plan, run->stage, &partition);
  g_autoptr (GError) error = NULL;
  g_autoptr (PsTiming) timing = ps_timing_new_for_problem (
      &problem, pass == PS_PASS_FWD ? PS_PHASE_FWD : PS_PHASE_BWD, cancellable, &error);

  if (timing == NULL)
    {
      trial->error = ps_message_from_error (error);
      return;
    }

  /* A convolution may beat a poor candidate, and then there is no stage. */
  const PsStage *stage =
      ps_pass_find_stage (&timing->plan->passes[pass], run->stage->recipe_step, run->stage->role);

  trial->simulated_cycles = timing->passes[pass].cycles;
  trial->max_vertex_cycles = stage != NULL ? stage->max_vertex_cycles : 0;
}

PsTrials *
ps_trials_new (const PsPlan *plan, const PsStage *stage, const PsCandidate *candidates,
               guint n_candidates, PsJobProgressFunc progress, gpointer progress_data,
               GCancellable *cancellable, GError **error)
{
  g_autoptr (PsTrials) trials = g_new0 (PsTrials, 1);
  Run run = { plan, stage, trials };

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
    ps_message_unref (trials->items[i].error);

  g_free (trials->items);
  g_free (trials);
}
