/* Compare: the baseline and the current plan on one colour scale, their difference, their figures,
 * and the keys and decisions that changed. */

#include "config.h"

#include "app/charts/ps-charts.h"
#include "app/document/ps-comparison-sections.h"
#include "app/ui/views/ps-view-actions.h"
#include "app/ui/views/ps-view-types.h"
#include "app/ui/widgets/ps-chart-view.h"
#include "app/ui/widgets/ps-facts.h"
#include "app/words/ps-compare-words.h"
#include "app/words/ps-key-words.h"

#include <glib/gi18n.h>

G_DECLARE_FINAL_TYPE (PsCompareView, ps_compare_view, PS, COMPARE_VIEW, PsView)

struct _PsCompareView
{
  PsView parent_instance;

  GtkWidget *status;
  GtkWidget *offer_planner;
  GtkLabel *summary;
  GtkDropDown *metric;
  PsChartView *before;
  PsChartView *after;
  PsChartView *difference;
  PsFacts *figures;
  GtkLabel *changes;

  PsJob *planner_job;
};

G_DEFINE_FINAL_TYPE (PsCompareView, ps_compare_view, PS_TYPE_VIEW)

static void
show_changes (PsCompareView *self, const PsComparison *comparison)
{
  g_autoptr (GPtrArray) lines = g_ptr_array_new_null_terminated (1, g_free, TRUE);

  for (guint i = 0; i < comparison->keys->len; i++)
    {
      const PsKeyChange *key = &g_array_index (comparison->keys, PsKeyChange, i);

      /* A pin reads better as the change of partition that it causes. */
      if (!g_str_has_prefix (key->key, "pin."))
        g_ptr_array_add (lines, ps_describe_labelled_change (key));
    }
  for (guint i = 0; i < comparison->changes->len; i++)
    g_ptr_array_add (
        lines, ps_plan_change_describe (&g_array_index (comparison->changes, PsPlanChange, i)));
  if (lines->len == 0)
    g_ptr_array_add (lines,
                     g_strdup (_ ("Nothing in this pass. Edit the problem, or pin a partition in "
                                  "Search.")));

  g_autofree char *text = g_strjoinv ("\n", (char **) lines->pdata);

  gtk_label_set_text (self->changes, text);
}

static void
ps_compare_view_refresh (PsView *view, PsSession *session, PsViewChanges changes)
{
  PsCompareView *self = PS_COMPARE_VIEW (view);
  const PsTiming *timing = ps_session_get_timing (session);
  const PsTiming *baseline = ps_session_get_baseline (session);
  PsPassId pass = ps_session_get_pass (session);
  PsMetric metric = ps_metric_choice_read (self->metric);

  if ((changes & (PS_VIEW_SCOPE | PS_VIEW_BASELINE | PS_VIEW_CONTROLS)) == 0)
    return;

  /* One that was planned for inference has no backward pass. */
  if (baseline != NULL && !baseline->plan->passes[pass].requested)
    baseline = NULL;

  gtk_widget_set_visible (self->status, baseline == NULL);
  gtk_widget_set_visible (self->offer_planner, ps_problem_has_pin (&timing->plan->problem));
  if (baseline == NULL)
    {
      ps_chart_view_take_chart (self->before, NULL);
      ps_chart_view_take_chart (self->after, NULL);
      ps_chart_view_take_chart (self->difference, NULL);
      return;
    }

  g_autoptr (PsComparison) comparison = ps_comparison_new (baseline, timing);

  ps_comparison_keep_pass (comparison, pass);

  g_autoptr (PsTable) figures =
      ps_table_of_changed_figures (comparison, pass, _ ("Baseline"), _ ("Current"));
  g_autofree char *summary = ps_comparison_summarise (comparison);

  gtk_label_set_text (self->summary, summary);
  ps_chart_view_take_map (self->before, ps_heatmap_new_beside (baseline, pass, metric, timing),
                          _ ("Baseline"));
  ps_chart_view_take_map (self->after, ps_heatmap_new_beside (timing, pass, metric, baseline),
                          _ ("Current"));
  ps_chart_view_take_map (self->difference, ps_difference_map_new (baseline, timing, pass, metric),
                          _ ("Difference"));
  ps_facts_show_table (self->figures, figures);
  show_changes (self, comparison);
}

static void
ps_compare_view_expire (PsView *view)
{
  ps_job_clear (&PS_COMPARE_VIEW (view)->planner_job);
}

static void
on_keep (GtkWidget *widget, const char *action, GVariant *parameter)
{
  PsSession *session = ps_view_get_session (widget);

  ps_session_set_baseline (session, ps_session_get_timing (session));
}

static void
on_restore (GtkWidget *widget, const char *action, GVariant *parameter)
{
  PsSession *session = ps_view_get_session (widget);

  ps_session_set_problem (session, &ps_session_get_baseline (session)->plan->problem);
}

static void
on_planner (GtkWidget *widget, const char *action, GVariant *parameter)
{
  ps_compare_with_planner (ps_view_get_session (widget), &PS_COMPARE_VIEW (widget)->planner_job);
}

static void
ps_compare_view_class_init (PsCompareViewClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  PS_VIEW_CLASS (klass)->refresh = ps_compare_view_refresh;
  PS_VIEW_CLASS (klass)->expire = ps_compare_view_expire;

  gtk_widget_class_install_action (widget_class, "compare.keep", NULL, on_keep);
  gtk_widget_class_install_action (widget_class, "compare.restore", NULL, on_restore);
  gtk_widget_class_install_action (widget_class, "compare.planner", NULL, on_planner);

  ps_view_class_set_template (klass, "ps-compare-view");
  gtk_widget_class_bind_template_child (widget_class, PsCompareView, status);
  gtk_widget_class_bind_template_child (widget_class, PsCompareView, offer_planner);
  gtk_widget_class_bind_template_child (widget_class, PsCompareView, summary);
  gtk_widget_class_bind_template_child (widget_class, PsCompareView, metric);
  gtk_widget_class_bind_template_child (widget_class, PsCompareView, before);
  gtk_widget_class_bind_template_child (widget_class, PsCompareView, after);
  gtk_widget_class_bind_template_child (widget_class, PsCompareView, difference);
  gtk_widget_class_bind_template_child (widget_class, PsCompareView, figures);
  gtk_widget_class_bind_template_child (widget_class, PsCompareView, changes);
}

static void
ps_compare_view_init (PsCompareView *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  ps_metric_choice_fill (self->metric);
}

GtkWidget *
ps_compare_view_new (PsSession *session)
{
  return ps_view_new (ps_compare_view_get_type (), session);
}
