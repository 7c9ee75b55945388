/* Cycles: from the lower bound to the simulated total, from the planner's estimate to the slowest
 * vertex, and what every tile does when. */

#include "config.h"

#include "app/charts/ps-charts.h"
#include "app/ui/views/ps-view-types.h"
#include "app/ui/widgets/ps-chart-view.h"
#include "app/words/ps-timing-words.h"
#include "app/words/ps-wording.h"

#include <glib/gi18n.h>

G_DECLARE_FINAL_TYPE (PsCyclesView, ps_cycles_view, PS, CYCLES_VIEW, PsView)

struct _PsCyclesView
{
  PsView parent_instance;

  PsChartView *breakdown;
  GtkWidget *gap_box;
  PsChartView *gap;
  GtkLabel *gap_sum;
  GtkLabel *caveat;
  PsChartView *timeline;
};

G_DEFINE_FINAL_TYPE (PsCyclesView, ps_cycles_view, PS_TYPE_VIEW)

static void
explain_gap (PsCyclesView *self, PsEstimateGap gap)
{
  g_autofree char *text = g_strdup_printf (
      _ ("The planner estimates %s and the slowest vertex takes %s. The estimate includes exchange "
         "(%s) and counts entries for the holes that stride or padding leave (%s); the rest is "
         "%s."),
      ps_word_count (gap.planner_cycles).str, ps_word_count (gap.vertex_cycles).str,
      ps_word_change (gap.parts[PS_GAP_EXCHANGE]).str, ps_word_change (gap.parts[PS_GAP_HOLES]).str,
      ps_word_change (gap.parts[PS_GAP_REMAINDER]).str);

  gtk_label_set_text (self->gap_sum, text);
}

static void
ps_cycles_view_refresh (PsView *view, PsSession *session, PsViewChanges changes)
{
  PsCyclesView *self = PS_CYCLES_VIEW (view);
  const PsTiming *timing = ps_session_get_timing (session);
  const PsStage *stage = ps_session_get_stage (session);
  PsPassId pass = ps_session_get_pass (session);

  if ((changes & PS_VIEW_SCOPE) == 0)
    return;

  ps_chart_view_take_chart (self->breakdown, ps_breakdown_chart_new (timing, pass));
  ps_chart_view_take_chart (self->timeline, ps_timeline_new (timing, pass));
  ps_chart_view_take_chart (self->gap,
                            stage != NULL ? ps_gap_chart_new (timing->plan, stage) : NULL);
  gtk_widget_set_visible (self->gap_box, stage != NULL);
  ps_label_show_text (self->caveat, ps_uncalibrated_describe (timing->passes[pass].uncalibrated));

  if (stage != NULL)
    explain_gap (self, ps_estimate_gap (timing->plan, stage));
}

static void
ps_cycles_view_class_init (PsCyclesViewClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  PS_VIEW_CLASS (klass)->refresh = ps_cycles_view_refresh;

  ps_view_class_set_template (klass, "ps-cycles-view");
  gtk_widget_class_bind_template_child (widget_class, PsCyclesView, breakdown);
  gtk_widget_class_bind_template_child (widget_class, PsCyclesView, gap_box);
  gtk_widget_class_bind_template_child (widget_class, PsCyclesView, gap);
  gtk_widget_class_bind_template_child (widget_class, PsCyclesView, gap_sum);
  gtk_widget_class_bind_template_child (widget_class, PsCyclesView, caveat);
  gtk_widget_class_bind_template_child (widget_class, PsCyclesView, timeline);
}

static void
ps_cycles_view_init (PsCyclesView *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

GtkWidget *
ps_cycles_view_new (PsSession *session)
{
  return ps_view_new (ps_cycles_view_get_type (), session);
}
