/* The planner's estimate over two splits of the user's choice. */

#include "config.h"

#include "app/charts/ps-charts.h"
#include "app/ui/session/ps-job.h"
#include "app/ui/views/search/ps-search-panels.h"
#include "app/ui/widgets/ps-chart-view.h"
#include "app/words/ps-wording.h"

struct _PsLandscapePanel
{
  PsView parent_instance;

  PsChartView *chart;
  GtkDropDown *rows;
  GtkDropDown *columns;

  PsSplit x;
  PsSplit y;
  guint n_chosen_dims; /* of the stage for which the user chose the splits, or 0 */
  PsJob *job;
};

G_DEFINE_FINAL_TYPE (PsLandscapePanel, ps_landscape_panel, PS_TYPE_VIEW)

static gpointer
survey (PsJob *job, gpointer input, GCancellable *cancellable, GError **error)
{
  const PsStageQuery *query = input;

  return ps_landscape_new (&query->stage->space, &query->stage->choice, query->x, query->y,
                           cancellable, error);
}

static void
on_surveyed (gpointer owner, gpointer landscape, const GError *error)
{
  ps_chart_view_take_chart (PS_LANDSCAPE_PANEL (owner)->chart, ps_landscape_chart_new (landscape));
}

/* Choosing one axis's split for the other swaps them. */
static void
read_choices (PsLandscapePanel *self)
{
  PsSplit x = gtk_drop_down_get_selected (self->columns);
  PsSplit y = gtk_drop_down_get_selected (self->rows);
  PsSplit old_x = self->x;

  self->x = x == y ? self->y : x;
  self->y = x == y ? old_x : y;
}

static void
show_choices (PsLandscapePanel *self, guint n_dims)
{
  PsWord words[PS_MAX_SPLITS];
  const char *labels[PS_MAX_SPLITS + 1] = { NULL };

  for (guint split = 0; split < PS_SPLIT_FIELD + n_dims; split++)
    {
      words[split] = ps_word_split (split, n_dims);
      labels[split] = words[split].str;
    }

  ps_drop_down_set_choices (self->rows, labels);
  ps_drop_down_set_choices (self->columns, labels);
  gtk_drop_down_set_selected (self->rows, self->y);
  gtk_drop_down_set_selected (self->columns, self->x);
}

static void
ps_landscape_panel_refresh (PsView *view, PsSession *session, PsViewChanges changes)
{
  static const PsJobClass job = { survey, on_surveyed, NULL, ps_stage_query_free, g_free };
  PsLandscapePanel *self = PS_LANDSCAPE_PANEL (view);
  const PsStage *stage = ps_session_get_stage (session);

  if (stage == NULL || (changes & (PS_VIEW_SCOPE | PS_VIEW_CONTROLS)) == 0)
    return;

  guint n_dims = stage->view.params.n_dims;
  PsStageQuery *query = ps_stage_query_new (session);

  if ((changes & PS_VIEW_SCOPE) == 0)
    {
      read_choices (self);
      self->n_chosen_dims = n_dims;
    }
  else if (n_dims != self->n_chosen_dims)
    {
      ps_landscape_default_axes (&stage->space, &stage->choice, &self->x, &self->y);
      self->n_chosen_dims = 0;
    }

  show_choices (self, n_dims);
  query->x = self->x;
  query->y = self->y;
  ps_job_start (&self->job, &job, query, self);
}

static void
ps_landscape_panel_expire (PsView *view)
{
  ps_job_clear (&PS_LANDSCAPE_PANEL (view)->job);
}

static void
on_picked (PsLandscapePanel *self, const PsChartTarget *target)
{
  g_signal_emit_by_name (self, "picked", target);
}

static void
ps_landscape_panel_class_init (PsLandscapePanelClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  PS_VIEW_CLASS (klass)->refresh = ps_landscape_panel_refresh;
  PS_VIEW_CLASS (klass)->expire = ps_landscape_panel_expire;

  g_signal_new ("picked", PS_TYPE_LANDSCAPE_PANEL, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                G_TYPE_NONE, 1, G_TYPE_POINTER);

  ps_view_class_set_template (klass, "search/ps-landscape-panel");
  gtk_widget_class_bind_template_child (widget_class, PsLandscapePanel, chart);
  gtk_widget_class_bind_template_child (widget_class, PsLandscapePanel, rows);
  gtk_widget_class_bind_template_child (widget_class, PsLandscapePanel, columns);
  gtk_widget_class_bind_template_callback (widget_class, on_picked);
}

static void
ps_landscape_panel_init (PsLandscapePanel *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
