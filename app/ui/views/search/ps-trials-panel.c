/* Simulates the cheapest candidates and sets their totals beside the estimates. */

#include "config.h"

#include "app/charts/toolkit/ps-chart.h"
#include "app/document/ps-explanation-sections.h"
#include "app/ui/session/ps-job.h"
#include "app/ui/views/search/ps-search-panels.h"
#include "app/ui/widgets/ps-facts.h"
#include "app/ui/widgets/ps-job-bar.h"
#include "app/words/ps-timing-words.h"

#include <glib/gi18n.h>

struct _PsTrialsPanel
{
  PsView parent_instance;

  GtkLabel *verdict;
  GtkWidget *start;
  GtkWidget *best;
  PsJobBar *bar;
  PsFacts *table;

  PsPartition fastest;
  PsJob *job;
};

G_DEFINE_FINAL_TYPE (PsTrialsPanel, ps_trials_panel, PS_TYPE_VIEW)

static gpointer
simulate (PsJob *job, gpointer input, GCancellable *cancellable, GError **error)
{
  const PsStageQuery *query = input;
  const PsStageFilter filter = { query->stage->recipe_step, TRUE, query->stage->role };
  g_autoptr (PsExplanation) explanation =
      ps_explanation_new (query->plan, filter, PS_N_TOP_CANDIDATES, cancellable, error);

  if (explanation == NULL
      || !ps_explanation_simulate (explanation, ps_job_report_count, job, cancellable, error))
    return NULL;

  return g_steal_pointer (&explanation);
}

static void
on_simulated (gpointer owner, gpointer result, const GError *error)
{
  PsTrialsPanel *self = owner;
  const PsStageExplanation *explanation = ((const PsExplanation *) result)->stages;
  const PsTrials *trials = explanation->trials;
  g_autoptr (PsTable) table = ps_table_of_candidates (explanation, FALSE);
  g_autofree char *verdict = ps_trials_describe (trials);

  self->fastest = trials->items[trials->best].candidate.partition;
  gtk_label_set_text (self->verdict, verdict);
  gtk_widget_set_visible (self->best, trials->best != trials->planner);
  ps_job_bar_hide (self->bar);
  ps_facts_show_table (self->table, table);
}

static void
on_progress (gpointer owner, double fraction)
{
  ps_job_bar_show (PS_TRIALS_PANEL (owner)->bar, fraction);
}

static void
on_start (GtkWidget *widget, const char *action, GVariant *parameter)
{
  static const PsJobClass job = { simulate, on_simulated, on_progress, ps_stage_query_free,
                                  (GDestroyNotify) ps_explanation_free };
  PsTrialsPanel *self = PS_TRIALS_PANEL (widget);

  gtk_widget_hide (self->start);
  ps_job_start (&self->job, &job, ps_stage_query_new (ps_view_get_session (self)), self);
}

static void
on_best (GtkWidget *widget, const char *action, GVariant *parameter)
{
  PsChartTarget target = { .kind = PS_CHART_TARGET_PARTITION,
                           .partition = PS_TRIALS_PANEL (widget)->fastest };

  g_signal_emit_by_name (widget, "picked", &target);
}

static void
ps_trials_panel_expire (PsView *view)
{
  ps_job_clear (&PS_TRIALS_PANEL (view)->job);
}

static void
on_cancelled (PsTrialsPanel *self)
{
  ps_job_clear (&self->job);
  gtk_widget_show (self->start);
}

static void
ps_trials_panel_refresh (PsView *view, PsSession *session, PsViewChanges changes)
{
  PsTrialsPanel *self = PS_TRIALS_PANEL (view);

  if ((changes & PS_VIEW_SCOPE) == 0 || ps_session_get_stage (session) == NULL)
    return;

  gtk_label_set_text (self->verdict,
                      _ ("The planner ranks partitions by an estimate. Simulating the cheapest "
                         "shows whether its pick is also the fastest under the cycle model."));
  gtk_widget_hide (self->best);
  ps_job_bar_hide (self->bar);
  ps_facts_finish (self->table);
  on_start (GTK_WIDGET (self), NULL, NULL);
}

static void
ps_trials_panel_class_init (PsTrialsPanelClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  PS_VIEW_CLASS (klass)->refresh = ps_trials_panel_refresh;
  PS_VIEW_CLASS (klass)->expire = ps_trials_panel_expire;

  g_signal_new ("picked", PS_TYPE_TRIALS_PANEL, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE,
                1, G_TYPE_POINTER);

  gtk_widget_class_install_action (widget_class, "trials.start", NULL, on_start);
  gtk_widget_class_install_action (widget_class, "trials.best", NULL, on_best);

  ps_view_class_set_template (klass, "search/ps-trials-panel");
  gtk_widget_class_bind_template_child (widget_class, PsTrialsPanel, verdict);
  gtk_widget_class_bind_template_child (widget_class, PsTrialsPanel, start);
  gtk_widget_class_bind_template_child (widget_class, PsTrialsPanel, best);
  gtk_widget_class_bind_template_child (widget_class, PsTrialsPanel, bar);
  gtk_widget_class_bind_template_child (widget_class, PsTrialsPanel, table);
  gtk_widget_class_bind_template_callback (widget_class, on_cancelled);
}

static void
ps_trials_panel_init (PsTrialsPanel *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
