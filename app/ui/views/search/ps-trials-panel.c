/* On request, simulates the cheapest candidates and sets their totals beside the estimates. */

#include "config.h"

#include "app/charts/toolkit/ps-chart.h"
#include "app/ui/session/ps-job.h"
#include "app/ui/views/search/ps-search-panels.h"
#include "app/ui/widgets/ps-facts.h"
#include "app/ui/widgets/ps-job-bar.h"
#include "app/words/ps-timing-words.h"
#include "app/words/ps-wording.h"

#include <glib/gi18n.h>

struct _PsTrialsPanel
{
  PsView parent_instance;

  GtkLabel *verdict;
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
  const PsStage *stage = query->stage;
  g_autoptr (GArray) ranking =
      ps_ranking_new (&stage->space, &stage->choice, PS_N_TOP_CANDIDATES, cancellable, error);

  if (ranking == NULL)
    return NULL;

  g_autofree PsCandidate *candidates = g_new (PsCandidate, ranking->len);

  for (guint i = 0; i < ranking->len; i++)
    candidates[i] = g_array_index (ranking, PsRanked, i).candidate;

  return ps_trials_new (query->plan, stage->role, candidates, ranking->len, ps_job_report_count,
                        job, cancellable, error);
}

static void
add_trial (PsTrialsPanel *self, const PsTrials *trials, guint index, guint n_dims)
{
  const PsTrial *trial = &trials->items[index];
  PsWord partition = ps_word_partition (&trial->candidate.partition, n_dims);
  PsWord total = ps_word_count (trial->simulated_cycles);
  const char *style = NULL;

  if (index == trials->planner)
    {
      partition = ps_word_printf (_ ("%s (planner’s pick)"), partition.str);
      style = "caption-heading";
    }
  else if (index == trials->best)
    {
      partition = ps_word_printf (_ ("%s (fastest)"), partition.str);
      style = "accent";
    }

  ps_facts_add_row (self->table,
                    (const char *[]){ partition.str, ps_word_count (trial->candidate.cycles).str,
                                      trial->error != NULL ? "—" : total.str, NULL },
                    trial->error, style);
}

static void
on_simulated (gpointer owner, gpointer result, const GError *error)
{
  PsTrialsPanel *self = owner;
  const PsTrials *trials = result;
  guint n_dims = ps_session_get_stage (ps_view_get_session (self))->view.params.n_dims;
  g_autofree char *verdict = ps_trials_describe (trials);

  self->fastest = trials->items[trials->best].candidate.partition;
  gtk_label_set_text (self->verdict, verdict);
  gtk_widget_set_visible (self->best, trials->best != trials->planner);
  ps_job_bar_hide (self->bar);

  ps_facts_add_row (
      self->table,
      (const char *[]){ _ ("Partition"), _ ("Planner estimate"), _ ("Modelled total"), NULL },
      _ ("The estimate is for this stage; the total is for the whole pass."), "dim-label");
  for (guint i = 0; i < trials->n_items; i++)
    add_trial (self, trials, i, n_dims);
  ps_facts_finish (self->table);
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
                                  (GDestroyNotify) ps_trials_free };
  PsTrialsPanel *self = PS_TRIALS_PANEL (widget);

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
on_cancelled (PsView *view)
{
  ps_job_clear (&PS_TRIALS_PANEL (view)->job);
}

static void
ps_trials_panel_refresh (PsView *view, PsSession *session, PsViewChanges changes)
{
  PsTrialsPanel *self = PS_TRIALS_PANEL (view);

  if ((changes & PS_VIEW_SCOPE) == 0)
    return;

  gtk_label_set_text (self->verdict,
                      _ ("The planner ranks partitions by an estimate. Simulating the cheapest "
                         "shows whether its pick is also the fastest under the cycle model."));
  gtk_widget_hide (self->best);
  ps_job_bar_hide (self->bar);
  ps_facts_finish (self->table);
}

static void
ps_trials_panel_class_init (PsTrialsPanelClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  PS_VIEW_CLASS (klass)->refresh = ps_trials_panel_refresh;
  PS_VIEW_CLASS (klass)->expire = on_cancelled;

  g_signal_new ("picked", PS_TYPE_TRIALS_PANEL, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE,
                1, G_TYPE_POINTER);

  gtk_widget_class_install_action (widget_class, "trials.start", NULL, on_start);
  gtk_widget_class_install_action (widget_class, "trials.best", NULL, on_best);

  ps_view_class_set_template (klass, "search/ps-trials-panel");
  gtk_widget_class_bind_template_child (widget_class, PsTrialsPanel, verdict);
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
