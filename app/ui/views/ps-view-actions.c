/* Each takes a session that has a plan. */

#include "config.h"

#include "app/ui/views/ps-view-actions.h"

#include "app/ui/widgets/ps-view.h"
#include "app/words/ps-timing-words.h"
#include "sim/analysis/ps-tile-account.h"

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
  inspect_tile (session, ps_scope_find_slowest_tile (ps_session_get_scope (session),
                                                     ps_session_get_timing (session)));
}

void
ps_inspect_fullest_tile (PsSession *session)
{
  const PsTiming *timing = ps_session_get_timing (session);

  inspect_tile (session, timing->passes[ps_session_get_pass (session)].memory.fullest_tile);
}

/* Returns whether it had any. */
static gboolean
remove_pins (PsProblem *problem)
{
  PsProblem pinned = *problem;

  memset (problem->pins, 0, sizeof problem->pins);
  ps_recipe_remove_pins (&problem->recipe);
  return !ps_problem_equal (problem, &pinned);
}

gboolean
ps_problem_has_pin (const PsProblem *problem)
{
  PsProblem copy = *problem;

  return remove_pins (&copy);
}

static gpointer
plan_unpinned (PsJob *job, gpointer input, GCancellable *cancellable, GError **error)
{
  const PsPlan *plan = input;
  PsProblem problem = plan->problem;

  remove_pins (&problem);
  return ps_timing_new_for_problem (&problem, plan->phase, cancellable, error);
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
  static const PsJobClass job = { plan_unpinned, on_unpinned_planned, NULL,
                                  (GDestroyNotify) ps_plan_unref,
                                  (GDestroyNotify) ps_timing_unref };

  ps_job_start (slot, &job, ps_plan_ref (ps_session_get_plan (session)), session);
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
