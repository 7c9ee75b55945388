#include "config.h"

#include "app/ui/summary/ps-summary.h"

#include "app/ui/summary/ps-offer.h"
#include "app/ui/widgets/ps-facts.h"
#include "app/ui/widgets/ps-ui.h"
#include "app/words/ps-compare-words.h"
#include "app/words/ps-timing-words.h"
#include "app/words/ps-verdict-words.h"
#include "app/words/ps-wording.h"

#include <glib/gi18n-lib.h>

G_DECLARE_FINAL_TYPE (PsSummary, ps_summary, PS, SUMMARY, PsView)

struct _PsSummary
{
  PsView parent_instance;

  GtkWidget *lead;
  GtkLabel *cycles;
  GtkLabel *time;
  GtkLabel *change;
  GtkLabel *cause;
  GtkWidget *popover;
  PsFacts *figures;
  GtkWidget *values;
  GtkLabel *verdict;
  GtkLabel *verdict_detail;
};

G_DEFINE_FINAL_TYPE (PsSummary, ps_summary, PS_TYPE_VIEW)

static void
show_colored (GtkLabel *label, const char *text, const char *css_class)
{
  static const char *const colors[] = { "success", "warning", "error" };

  ps_label_show_text (label, text);
  for (gsize i = 0; i < G_N_ELEMENTS (colors); i++)
    ps_ui_set_class (label, colors[i], g_strcmp0 (colors[i], css_class) == 0);
}

/* Empty unless the figure differs from the baseline's. */
static PsWord
word_change (PsSession *session, PsQuantity quantity, gboolean *has_fallen)
{
  const PsTiming *baseline = ps_session_get_baseline (session);
  PsPassId pass = ps_session_get_pass (session);
  PsFigureChange change = {
    baseline != NULL ? ps_timing_get_quantity (baseline, pass, quantity) : 0,
    ps_timing_get_quantity (ps_session_get_timing (session), pass, quantity)
  };
  g_autofree char *percent = ps_figure_change_format (change);

  *has_fallen = change.after < change.before;
  return ps_word_printf ("%s", change.before != 0 && change.before != change.after ? percent : "");
}

static PsWord
word_main_cause (const PsTiming *timing, PsPassId pass)
{
  PsBreakdown breakdown = ps_breakdown (timing, pass);
  PsCause largest = ps_breakdown_get_main_cause (&breakdown);

  /* Translators: "Forward · Modelled · Main cause: Loop overhead (43%)". */
  return ps_word_printf (
      _ ("%s · %s · Main cause: %s (%s)"), ps_name_pass (pass),
      timing->passes[pass].uncalibrated != 0 ? _ ("Modelled, uncalibrated")
                                             : ps_name_figure_kind (PS_FIGURE_MODELLED),
      ps_cause_get_label (largest),
      ps_word_percent ((double) breakdown.parts[largest] / (double) MAX (breakdown.total, 1)).str);
}

/* The first pass that earned the run's grade. */
static PsPassId
find_worst_pass (const PsRun *run)
{
  return run->verdicts[PS_PASS_FWD].grade == run->grade ? PS_PASS_FWD : PS_PASS_BWD;
}

static void
show_lead (PsSummary *self, PsSession *session)
{
  const PsTiming *timing = ps_session_get_timing (session);
  PsPassId pass = ps_session_get_pass (session);
  const PsRun *run = ps_session_get_run (session);
  gboolean has_fallen;
  PsWord change = word_change (session, PS_QUANTITY_SIMULATED_CYCLES, &has_fallen);
  PsWord cycles = ps_word_cycles (timing->passes[pass].cycles);
  PsWord cause = word_main_cause (timing, pass);
  g_autofree char *name = g_strjoin (", ", ps_quantity_get_label (PS_QUANTITY_SIMULATED_CYCLES),
                                     cycles.str, cause.str, NULL);

  show_colored (self->cycles, cycles.str,
                timing->passes[pass].memory.n_overfull_tiles > 0 ? "error" : NULL);
  /* Fewer cycles for a wrong result are no success. */
  show_colored (self->change, change.str,
                has_fallen && (run == NULL || run->passed) ? "success" : "warning");
  ps_label_show_text (self->time,
                      ps_word_printf ("%s µs", ps_word_decimal (ps_target_to_microseconds (
                                                                    &timing->plan->problem.target,
                                                                    timing->passes[pass].cycles),
                                                                2)
                                                   .str)
                          .str);
  ps_label_show_text (self->cause, cause.str);
  ps_ui_set_accessible_name (self->lead, name);
}

static void
show_figures (PsSummary *self, PsSession *session)
{
  const PsTiming *timing = ps_session_get_timing (session);
  PsPassId pass = ps_session_get_pass (session);
  g_autoptr (PsTable) table = ps_table_new ("lrlr", NULL);

  for (guint quantity = 0; quantity < PS_N_QUANTITIES; quantity++)
    {
      gboolean has_fallen;
      g_autofree char *value =
          ps_quantity_format (quantity, ps_timing_get_quantity (timing, pass, quantity));
      g_autofree char *remark = ps_quantity_remark (timing, pass, quantity);
      PsWord change = word_change (session, quantity, &has_fallen);

      if (timing->plan->passes[pass].n_stages == 0 && ps_quantity_needs_stage (quantity))
        continue;

      ps_table_add_row (table, ps_quantity_get_label (quantity), value, remark, change.str, NULL);
      ps_table_style_row (table,
                          quantity == PS_QUANTITY_SIMULATED_CYCLES ? PS_ROW_MARKED : PS_ROW_PLAIN,
                          ps_quantity_get_definition (quantity));
    }
  ps_facts_show_table (self->figures, table);
}

static void
show_verdict (PsSummary *self, const char *text, const char *css_class, const char *detail)
{
  g_autofree char *name = g_strjoin (", ", _ ("Values"), text, detail, NULL);

  show_colored (self->verdict, text, css_class);
  ps_label_show_text (self->verdict_detail, detail);
  ps_ui_set_accessible_name (self->values, name);
}

static void
show_values (PsSummary *self, PsSession *session)
{
  const PsRun *run = ps_session_get_run (session);
  const GError *error = ps_session_get_run_error (session);
  double progress = ps_session_get_run_progress (session);

  ps_widget_update_tooltip (
      self->values,
      error != NULL ? error->message
                    : _ ("The plan is run on simulated tiles, and its results are compared with "
                         "a plain pool in double precision."));
  if (run == NULL && (error != NULL || ps_session_get_run_state (session) == PS_RUN_STOPPED))
    show_verdict (self, "—", NULL, _ ("Not checked"));
  else if (run == NULL)
    show_verdict (self, progress > 0 ? ps_word_percent (progress).str : "…", NULL, _ ("Checking"));
  else if (run->grade != PS_GRADE_VERIFIED)
    show_verdict (self, ps_name_grade (run->grade), run->passed ? "warning" : "error",
                  ps_name_pass (find_worst_pass (run)));
  else
    show_verdict (self, ps_name_grade (run->grade), "success",
                  run->verdicts[ps_session_get_pass (session)].is_exact ? _ ("Exact")
                                                                        : _ ("Within rounding"));
}

/* Verify shows one pass, which must be the one that the button names. */
static void
on_verdict_clicked (PsSummary *self)
{
  PsSession *session = ps_view_get_session (self);
  const PsRun *run = ps_session_get_run (session);

  if (run != NULL && run->grade != PS_GRADE_VERIFIED)
    ps_session_set_pass (session, find_worst_pass (run));
}

static void
ps_summary_refresh (PsView *view, PsSession *session, PsViewChanges changes)
{
  PsSummary *self = PS_SUMMARY (view);

  if (changes & (PS_VIEW_SCOPE | PS_VIEW_BASELINE | PS_VIEW_RUN))
    show_lead (self, session);
  if (changes & (PS_VIEW_SCOPE | PS_VIEW_RUN | PS_VIEW_PROGRESS))
    show_values (self, session);
  if (gtk_widget_get_visible (self->popover) || (changes & PS_VIEW_CONTROLS))
    show_figures (self, session);
}

static void
ps_summary_class_init (PsSummaryClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  PS_VIEW_CLASS (klass)->refresh = ps_summary_refresh;

  g_type_ensure (PS_TYPE_OFFER);
  ps_view_class_set_template (klass, "/summary/ps-summary");
  gtk_widget_class_bind_template_child (widget_class, PsSummary, lead);
  gtk_widget_class_bind_template_child (widget_class, PsSummary, cycles);
  gtk_widget_class_bind_template_child (widget_class, PsSummary, time);
  gtk_widget_class_bind_template_child (widget_class, PsSummary, change);
  gtk_widget_class_bind_template_child (widget_class, PsSummary, cause);
  gtk_widget_class_bind_template_child (widget_class, PsSummary, popover);
  gtk_widget_class_bind_template_child (widget_class, PsSummary, figures);
  gtk_widget_class_bind_template_child (widget_class, PsSummary, values);
  gtk_widget_class_bind_template_child (widget_class, PsSummary, verdict);
  gtk_widget_class_bind_template_child (widget_class, PsSummary, verdict_detail);
  gtk_widget_class_bind_template_callback (widget_class, on_verdict_clicked);
}

static void
ps_summary_init (PsSummary *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

GtkWidget *
ps_summary_new (PsSession *session)
{
  return ps_view_new (ps_summary_get_type (), session);
}
