#include "sim/analysis/ps-explanation.h"

static gboolean
lets_through (PsStageFilter filter, const PsStage *stage)
{
  return (filter.step == PS_NONE || filter.step == stage->recipe_step)
         && (!filter.has_role || filter.role == stage->role);
}

PsExplanation *
ps_explanation_new (const PsPlan *plan, PsStageFilter filter, guint n_top,
                    GCancellable *cancellable, GError **error)
{
  g_autoptr (PsExplanation) self = g_new0 (PsExplanation, 1);

  self->plan = ps_plan_ref (plan);
  self->filter = filter;
  self->stages = g_new0 (PsStageExplanation,
                         plan->passes[PS_PASS_FWD].n_stages + plan->passes[PS_PASS_BWD].n_stages);

  for (const PsPass *pass = plan->passes; pass < plan->passes + PS_N_PASSES; pass++)
    for (guint s = 0; pass->requested && s < pass->n_stages; s++)
      {
        const PsStage *stage = &pass->stages[s];

        if (!lets_through (filter, stage))
          continue;

        GArray *ranking = ps_ranking_new (&stage->space, &stage->choice, n_top, cancellable, error);

        if (ranking == NULL)
          return NULL;
        self->stages[self->n_stages++] = (PsStageExplanation){ stage, ranking };
      }

  return g_steal_pointer (&self);
}

gboolean
ps_explanation_simulate (PsExplanation *explanation, PsJobProgressFunc progress,
                         gpointer progress_data, GCancellable *cancellable, GError **error)
{
  for (guint s = 0; s < explanation->n_stages; s++)
    {
      PsStageExplanation *item = &explanation->stages[s];
      g_autofree PsCandidate *candidates = g_new (PsCandidate, item->ranking->len);

      for (guint i = 0; i < item->ranking->len; i++)
        candidates[i] = g_array_index (item->ranking, PsRanked, i).candidate;
      item->trials = ps_trials_new (explanation->plan, item->stage, candidates, item->ranking->len,
                                    progress, progress_data, cancellable, error);
      if (item->trials == NULL)
        return FALSE;
    }

  return TRUE;
}

void
ps_explanation_free (PsExplanation *explanation)
{
  for (guint s = 0; s < explanation->n_stages; s++)
    {
      g_array_unref (explanation->stages[s].ranking);
      g_clear_pointer (&explanation->stages[s].trials, ps_trials_free);
    }

  g_free (explanation->stages);
  ps_plan_unref ((PsPlan *) explanation->plan);
  g_free (explanation);
}
