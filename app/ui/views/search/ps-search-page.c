/* Search: the partition that a stage got and what the 4/3 rule made of it, the candidates that it
 * beat, and a form that costs and pins any other. */

#include "config.h"

#include "app/charts/ps-charts.h"
#include "app/ui/session/ps-job.h"
#include "app/ui/views/ps-view-types.h"
#include "app/ui/views/search/ps-search-panels.h"
#include "app/ui/widgets/ps-chart-view.h"
#include "app/words/ps-glossary.h"
#include "app/words/ps-wording.h"

#include <glib/gi18n.h>

G_DECLARE_FINAL_TYPE (PsSearchPage, ps_search_page, PS, SEARCH_PAGE, PsView)

struct _PsSearchPage
{
  PsView parent_instance;

  AdwStatusPage *status;
  GtkLabel *choice;
  GtkLabel *four_thirds;
  GtkLabel *ties;
  PsChartView *candidates;
  PsPartitionPanel *partition;

  PsJob *job;
};

G_DEFINE_FINAL_TYPE (PsSearchPage, ps_search_page, PS_TYPE_VIEW)

PsStageQuery *
ps_stage_query_new (PsSession *session)
{
  PsStageQuery *query = g_new0 (PsStageQuery, 1);

  query->plan = ps_plan_ref (ps_session_get_plan (session));
  query->stage = ps_session_get_stage (session);
  return query;
}

void
ps_stage_query_free (gpointer query)
{
  ps_plan_unref (((PsStageQuery *) query)->plan);
  g_free (query);
}

static gpointer
rank (PsJob *job, gpointer input, GCancellable *cancellable, GError **error)
{
  const PsStage *stage = ((PsStageQuery *) input)->stage;

  return ps_ranking_new (&stage->space, &stage->choice, PS_N_TOP_CANDIDATES, cancellable, error);
}

static void
on_ranked (gpointer owner, gpointer ranking, const GError *error)
{
  PsSearchPage *self = owner;
  const PsStage *stage = ps_session_get_stage (ps_view_get_session (self));

  ps_chart_view_take_chart (self->candidates,
                            ps_candidates_chart_new (ranking, stage->view.params.n_dims));
}

static void
show_choice (PsSearchPage *self, const PsStage *stage)
{
  const PsChoice *choice = &stage->choice;
  guint n_dims = stage->view.params.n_dims;
  PsWord partition = ps_word_partition (&choice->chosen.partition, n_dims);
  PsWord cycles = ps_word_cycles (choice->chosen.cycles);
  g_autofree char *title =
      g_strdup_printf (stage->is_fused  ? _ ("Shared by the fused pools: %s. Planner estimate: %s.")
                       : choice->pinned ? _ ("Pinned: %s. Planner estimate: %s.")
                                        : _ ("Chosen: %s. Planner estimate: %s."),
                       partition.str, cycles.str);
  g_autofree char *four_thirds = ps_describe_four_thirds (choice);
  g_autofree char *ties = NULL;

  if (choice->pinned)
    ties = g_strdup_printf (_ ("The planner would pick %s, at %s."),
                            ps_word_partition (&choice->planner.partition, n_dims).str,
                            ps_word_cycles (choice->planner.cycles).str);
  else if (choice->n_optimal > 1)
    ties = g_strdup_printf (ngettext ("%s other partition ties with it.",
                                      "%s other partitions tie with it.", choice->n_optimal - 1),
                            ps_word_count (choice->n_optimal - 1).str);

  gtk_label_set_text (self->choice, title);
  gtk_label_set_text (self->four_thirds, four_thirds);
  ps_label_show_text (self->ties, ties);
  gtk_widget_set_tooltip_text (
      GTK_WIDGET (self->ties),
      ps_glossary_get_definition (choice->pinned ? PS_GLOSSARY_PIN : PS_GLOSSARY_TIE));
}

static void
ps_search_page_refresh (PsView *view, PsSession *session, PsViewChanges changes)
{
  static const PsJobClass ranking_job = { rank, on_ranked, NULL, ps_stage_query_free,
                                          (GDestroyNotify) g_array_unref };
  PsSearchPage *self = PS_SEARCH_PAGE (view);
  const PsStage *stage = ps_session_get_stage (session);

  if ((changes & PS_VIEW_SCOPE) == 0)
    return;

  gtk_widget_set_visible (GTK_WIDGET (self->status), stage == NULL);
  if (stage == NULL)
    {
      const PsPlan *plan = ps_session_get_plan (session);
      const PsPass *pass = &plan->passes[ps_session_get_pass (session)];
      guint32 step = ps_selection_get_step (ps_session_get_selection (session), plan);
      const PsRoute *route = ps_pass_find_route (pass, plan->program.steps[step].recipe_step);
      PsMethod method = route != NULL ? route->method : PS_METHOD_ELEMENTWISE;
      g_autofree char *text = g_markup_printf_escaped (
          "%s\n%s", ps_purpose_method (method),
          _ ("The pooling planner’s search plays no part in it. Lowering says why the pass took "
             "this route."));

      adw_status_page_set_description (self->status, text);
      return;
    }

  show_choice (self, stage);
  ps_job_start (&self->job, &ranking_job, ps_stage_query_new (session), self);
}

static void
ps_search_page_expire (PsView *view)
{
  ps_job_clear (&PS_SEARCH_PAGE (view)->job);
}

static void
on_picked (PsSearchPage *self, const PsChartTarget *target)
{
  ps_partition_panel_set_partition (self->partition, &target->partition);
}

static void
ps_search_page_class_init (PsSearchPageClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  PS_VIEW_CLASS (klass)->refresh = ps_search_page_refresh;
  PS_VIEW_CLASS (klass)->expire = ps_search_page_expire;

  g_type_ensure (PS_TYPE_LANDSCAPE_PANEL);
  g_type_ensure (PS_TYPE_PARTITION_PANEL);
  g_type_ensure (PS_TYPE_TRIALS_PANEL);
  ps_view_class_set_template (klass, "search/ps-search-page");
  gtk_widget_class_bind_template_child (widget_class, PsSearchPage, status);
  gtk_widget_class_bind_template_child (widget_class, PsSearchPage, choice);
  gtk_widget_class_bind_template_child (widget_class, PsSearchPage, four_thirds);
  gtk_widget_class_bind_template_child (widget_class, PsSearchPage, ties);
  gtk_widget_class_bind_template_child (widget_class, PsSearchPage, candidates);
  gtk_widget_class_bind_template_child (widget_class, PsSearchPage, partition);
  gtk_widget_class_bind_template_callback (widget_class, on_picked);
}

static void
ps_search_page_init (PsSearchPage *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  gtk_widget_set_tooltip_text (GTK_WIDGET (self->choice),
                               ps_glossary_get_definition (PS_GLOSSARY_PARTITION));
  gtk_widget_set_tooltip_text (GTK_WIDGET (self->four_thirds),
                               ps_glossary_get_definition (PS_GLOSSARY_FOUR_THIRDS));
}

GtkWidget *
ps_search_page_new (PsSession *session)
{
  return ps_view_new (ps_search_page_get_type (), session);
}
