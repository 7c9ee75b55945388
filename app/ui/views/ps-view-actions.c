/* Each takes a session that has a plan. */

#include "config.h"

#include "app/ui/views/ps-view-actions.h"

#include "app/ui/widgets/ps-view.h"
#include "app/words/ps-timing-words.h"

#define PAGE_KEY "inspector-page"

void
ps_inspect_at_page (PsSession *session, const char *page)
{
  g_object_set_data (G_OBJECT (session), PAGE_KEY, (gpointer) g_intern_string (page));
  ps_session_request_view (session, "inspector");
}

const char *
ps_inspect_take_page (PsSession *session)
{
  return g_object_steal_data (G_OBJECT (session), PAGE_KEY);
}

static void
inspect_tile (PsSession *session, guint tile)
{
  PsSelection selection = *ps_session_get_selection (session);

  ps_selection_select_tile (&selection, tile);
  ps_session_set_selection (session, &selection);
  ps_inspect_at_page (session, "tile");
}

void
ps_inspect_slowest_tile (PsSession *session)
{
  const PsTiming *timing = ps_session_get_timing (session);
  PsScope scope = ps_session_get_scope (session);
  guint slowest = 0;
  double most = 0;

  for (guint tile = 0; tile < timing->n_tiles; tile++)
    {
      double cycles = ps_tile_metrics (timing, scope, tile).values[PS_METRIC_CYCLES];

      if (cycles > most)
        {
          most = cycles;
          slowest = tile;
        }
    }

  inspect_tile (session, slowest);
}

void
ps_inspect_fullest_tile (PsSession *session)
{
  const PsTiming *timing = ps_session_get_timing (session);

  inspect_tile (session, timing->passes[ps_session_get_pass (session)].memory.fullest_tile);
}

gboolean
ps_problem_has_pin (const PsProblem *problem)
{
  for (guint role = 0; role < PS_N_ROLES; role++)
    if (problem->pins[role].is_set)
      return TRUE;

  return FALSE;
}

static gpointer
plan_unpinned (PsJob *job, gpointer input, GCancellable *cancellable, GError **error)
{
  PsProblem *problem = input;

  for (guint role = 0; role < PS_N_ROLES; role++)
    problem->pins[role] = (PsPin){ 0 };

  return ps_timing_new_for_problem (problem, PS_PHASE_ALL, cancellable, error);
}

static void
on_unpinned_planned (gpointer session, gpointer timing, const GError *error)
{
  if (timing == NULL)
    {
      ps_session_request_toast (session, error->message);
      return;
    }

  ps_session_set_baseline (session, timing);
  ps_session_request_view (session, "compare");
}

void
ps_compare_with_planner (PsSession *session, PsJob **slot)
{
  static const PsJobClass job = { plan_unpinned, on_unpinned_planned, NULL, g_free,
                                  (GDestroyNotify) ps_timing_unref };

  ps_job_start (slot, &job, g_memdup2 (&ps_session_get_plan (session)->problem, sizeof (PsProblem)),
                session);
}

void
ps_metric_choice_fill (GtkDropDown *choice)
{
  const char *labels[PS_N_METRICS + 1] = { NULL };

  for (guint metric = 0; metric < PS_N_METRICS; metric++)
    labels[metric] = ps_metric_get_label (metric);
  ps_drop_down_set_choices (choice, labels);
}

PsMetric
ps_metric_choice_read (GtkDropDown *choice)
{
  PsMetric metric = gtk_drop_down_get_selected (choice);

  ps_widget_update_tooltip (choice, ps_metric_get_definition (metric));
  return metric;
}
