/* Tiles: every tile coloured by one metric, beside the tensors coloured by the tile that works on
 * them. For memory, the tensors give way to what fills each tile. */

#include "config.h"

#include "app/charts/ps-charts.h"
#include "app/ui/views/ps-view-actions.h"
#include "app/ui/views/ps-view-types.h"
#include "app/ui/widgets/ps-chart-view.h"
#include "app/ui/widgets/ps-slice-bar.h"
#include "sim/trace/ps-inspect.h"

G_DECLARE_FINAL_TYPE (PsTilesView, ps_tiles_view, PS, TILES_VIEW, PsView)

struct _PsTilesView
{
  PsView parent_instance;

  GtkDropDown *metric;
  PsChartView *heatmap;
  PsChartView *tensor;
  PsSliceBar *slice_bar;
};

G_DEFINE_FINAL_TYPE (PsTilesView, ps_tiles_view, PS_TYPE_VIEW)

static void
on_slice_changed (PsTilesView *self)
{
  PsSession *session = ps_view_get_session (self);
  const PsPlan *plan = ps_session_get_plan (session);
  guint32 step = ps_selection_get_step (ps_session_get_selection (session), plan);

  ps_chart_view_take_chart (
      self->tensor, ps_partition_chart_new (plan, step, ps_slice_bar_get_slice (self->slice_bar)));
}

static void
ps_tiles_view_refresh (PsView *view, PsSession *session, PsViewChanges changes)
{
  PsTilesView *self = PS_TILES_VIEW (view);
  const PsTiming *timing = ps_session_get_timing (session);
  const PsSelection *selection = ps_session_get_selection (session);
  guint32 step = ps_selection_get_step (selection, timing->plan);
  PsMetric metric = ps_metric_choice_read (self->metric);
  gboolean is_new = (changes & (PS_VIEW_SCOPE | PS_VIEW_CONTROLS)) != 0;

  if (is_new)
    {
      ps_chart_view_take_chart (self->heatmap,
                                ps_heatmap_new (timing, ps_session_get_scope (session), metric));
      ps_slice_bar_set_tensor (self->slice_bar, timing->plan,
                               ps_inspect_result_tensor (timing->plan, step));
      gtk_widget_set_visible (GTK_WIDGET (self->slice_bar), metric != PS_METRIC_MEMORY);
    }

  gboolean has_moved = (changes & PS_VIEW_SELECTION)
                       && ps_slice_bar_follow (self->slice_bar, timing->plan, selection);

  if (metric == PS_METRIC_MEMORY && is_new)
    ps_chart_view_take_chart (self->tensor, ps_memory_chart_new (timing, selection->pass));
  else if (metric != PS_METRIC_MEMORY && (is_new || has_moved))
    on_slice_changed (self);
}

static void
on_slowest (GtkWidget *widget, const char *action, GVariant *parameter)
{
  ps_inspect_slowest_tile (ps_view_get_session (widget));
}

static void
on_fullest (GtkWidget *widget, const char *action, GVariant *parameter)
{
  gtk_drop_down_set_selected (PS_TILES_VIEW (widget)->metric, PS_METRIC_MEMORY);
  ps_inspect_fullest_tile (ps_view_get_session (widget));
}

static void
ps_tiles_view_class_init (PsTilesViewClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  PS_VIEW_CLASS (klass)->refresh = ps_tiles_view_refresh;

  gtk_widget_class_install_action (widget_class, "tiles.slowest", NULL, on_slowest);
  gtk_widget_class_install_action (widget_class, "tiles.fullest", NULL, on_fullest);

  ps_view_class_set_template (klass, "ps-tiles-view");
  gtk_widget_class_bind_template_child (widget_class, PsTilesView, metric);
  gtk_widget_class_bind_template_child (widget_class, PsTilesView, heatmap);
  gtk_widget_class_bind_template_child (widget_class, PsTilesView, tensor);
  gtk_widget_class_bind_template_child (widget_class, PsTilesView, slice_bar);
  gtk_widget_class_bind_template_callback (widget_class, on_slice_changed);
}

static void
ps_tiles_view_init (PsTilesView *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  ps_metric_choice_fill (self->metric);
}

GtkWidget *
ps_tiles_view_new (PsSession *session)
{
  return ps_view_new (ps_tiles_view_get_type (), session);
}
