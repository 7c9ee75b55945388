/* Verify: the verdict on a pass, with the values themselves,
 * a map of the errors, and a way from the element that is worst to the entries that computed it. */

#include "config.h"

#include "app/charts/ps-charts.h"
#include "app/charts/toolkit/ps-chart-words.h"
#include "app/ui/views/ps-view-actions.h"
#include "app/ui/views/ps-view-types.h"
#include "app/ui/views/verify/ps-data-bar.h"
#include "app/ui/widgets/ps-chart-view.h"
#include "app/ui/widgets/ps-job-bar.h"
#include "app/ui/widgets/ps-slice-bar.h"
#include "app/words/ps-glossary.h"
#include "app/words/ps-trace-words.h"
#include "app/words/ps-verdict-words.h"

#include <glib/gi18n.h>

G_DECLARE_FINAL_TYPE (PsVerifyView, ps_verify_view, PS, VERIFY_VIEW, PsView)

struct _PsVerifyView
{
  PsView parent_instance;

  GtkImage *icon;
  GtkLabel *verdict;
  GtkLabel *detail;
  PsJobBar *bar;
  GtkButton *find;
  GtkWidget *start;
  GtkWidget *results;
  PsChartView *values;
  PsChartView *errors;
  GtkDropDown *tensor;
  PsSliceBar *slice_bar;
  GtkLabel *element;

  PsPassId pass; /* that the tensor was chosen for */
};

G_DEFINE_FINAL_TYPE (PsVerifyView, ps_verify_view, PS_TYPE_VIEW)

static void
show_state (PsVerifyView *self, const char *icon, const char *style, const char *title,
            const char *detail)
{
  gtk_image_set_from_icon_name (self->icon, icon);
  gtk_widget_set_css_classes (GTK_WIDGET (self->icon), (const char *[]){ style, NULL });
  gtk_label_set_text (self->verdict, title);
  ps_label_show_text (self->detail, detail);
}

/* The element that shows best what is wrong with a pass, or else its largest error. */
static const PsElement *
get_culprit (const PsVerdict *verdict, PsPassId pass)
{
  if (verdict->flaw.kind != PS_FLAW_NONE && verdict->flaw.pass == pass)
    return &verdict->flaw.element;
  if (verdict->n_mismatches > 0)
    return &verdict->first_mismatch.element;

  return verdict->worst.check.error > 0 ? &verdict->worst.element : NULL;
}

static void
show_verdict (PsVerifyView *self, const PsRun *run, PsPassId pass)
{
  static const struct
  {
    const char *icon;
    const char *style;
  } looks[] = {
    [PS_GRADE_VERIFIED] = { "emblem-ok-symbolic", "success" },
    [PS_GRADE_IMPRECISE] = { "dialog-warning-symbolic", "warning" },
    [PS_GRADE_FAILED] = { "dialog-error-symbolic", "error" },
  };
  const PsVerdict *verdict = &run->verdicts[pass];
  g_auto (GStrv) lines = ps_verdict_describe (run, pass);
  g_autoptr (GString) detail = g_string_new (lines[0]);
  const PsWord title = ps_word_printf (verdict->grade == PS_GRADE_VERIFIED    ? _ ("%s: verified")
                                       : verdict->grade == PS_GRADE_IMPRECISE ? _ ("%s: imprecise")
                                                                              : _ ("%s: failed"),
                                       ps_name_pass (pass));

  /* The taps between the first line and the last share a paragraph, to leave the charts room. */
  for (guint i = 1; lines[i] != NULL; i++)
    g_string_append_printf (detail, "%c%s", i == 1 || lines[i + 1] == NULL ? '\n' : ' ', lines[i]);
  if (run->grade > verdict->grade)
    g_string_append_printf (detail, "\n%s",
                            run->passed ? _ ("The other pass is imprecise.")
                                        : _ ("The other pass has failed."));

  show_state (self, looks[verdict->grade].icon, looks[verdict->grade].style, title.str,
              detail->str);
  gtk_button_set_label (self->find, verdict->passed ? _ ("Trace Worst") : _ ("Trace Mismatch"));
  gtk_widget_set_visible (GTK_WIDGET (self->find), get_culprit (verdict, pass) != NULL);
}

static void
show_run_state (PsVerifyView *self, PsSession *session)
{
  PsRunState state = ps_session_get_run_state (session);

  gtk_widget_hide (GTK_WIDGET (self->find));
  gtk_widget_set_visible (self->start, state == PS_RUN_STOPPED);
  if (state != PS_RUN_RUNNING)
    ps_job_bar_hide (self->bar);

  if (state == PS_RUN_DONE)
    show_verdict (self, ps_session_get_run (session), ps_session_get_pass (session));
  else if (state == PS_RUN_FAILED)
    show_state (self, "dialog-warning-symbolic", "warning", _ ("Cannot simulate"),
                ps_session_get_run_error (session)->message);
  else if (state == PS_RUN_STOPPED)
    show_state (self, "media-playback-pause-symbolic", "dim-label", _ ("Not simulated"),
                _ ("A layer that is large, or whose simulation was cancelled, waits to be asked."));
  else
    show_state (self, "content-loading-symbolic", "dim-label", _ ("Simulating…"),
                _ ("Each tile runs its vertices on its own memory."));
}

static void
show_element (PsVerifyView *self, const PsRun *run, const PsSelection *selection)
{
  /* The host does not see the values between a recipe's steps. */
  if (!selection->has_element || selection->tensor >= PS_N_TENSORS)
    {
      ps_label_show_text (self->element, _ ("Click an element to see its value and its error."));
      return;
    }

  const PsTensor *tensor = run->tensors[selection->tensor];
  g_autoptr (GString) text =
      g_string_new (ps_word_tensor_element (run->plan, selection->tensor, &selection->element).str);
  float value = ps_tensor_get (tensor, ps_shape_index_of (&tensor->shape, &selection->element));

  g_string_append_printf (text, " = %s", ps_word_value (value).str);
  if (selection->tensor == ps_pass_result_tensor (selection->pass))
    {
      g_autoptr (PsChecker) checker = ps_checker_new (run->plan, run->tensors, selection->pass);
      PsElementCheck check = ps_checker_check (checker, &selection->element);

      g_string_append (text, " · ");
      g_string_append_printf (text, _ ("reference %s, error %s, bound %s"),
                              ps_word_value (check.expected).str, ps_word_value (check.error).str,
                              ps_word_value (check.bound).str);
    }

  ps_label_show_text (self->element, text->str);
}

/* Beside an operand stand the values that came of it. Beside those, or whenever some are off,
 * stand their errors. */
static PsChart *
new_companion (const PsRun *run, PsPassId pass, PsTensorId shown, const PsSlice *slice)
{
  PsTensorId result = ps_pass_result_tensor (pass);

  return shown != result && run->verdicts[pass].grade == PS_GRADE_VERIFIED
             ? ps_values_chart_new (run, result, slice)
             : ps_error_map_new (run, pass, slice);
}

static void
ps_verify_view_refresh (PsView *view, PsSession *session, PsViewChanges changes)
{
  PsVerifyView *self = PS_VERIFY_VIEW (view);
  const PsRun *run = ps_session_get_run (session);
  const PsSelection *selection = ps_session_get_selection (session);
  gboolean is_new = (changes & (PS_VIEW_SCOPE | PS_VIEW_RUN | PS_VIEW_CONTROLS)) != 0;

  if (changes & (PS_VIEW_SCOPE | PS_VIEW_RUN))
    show_run_state (self, session);
  if ((changes & PS_VIEW_PROGRESS) && ps_session_get_run_state (session) == PS_RUN_RUNNING)
    ps_job_bar_show (self->bar, ps_session_get_run_progress (session));

  gtk_widget_set_visible (self->results, run != NULL);
  if (run == NULL)
    {
      ps_chart_view_take_chart (self->values, NULL);
      ps_chart_view_take_chart (self->errors, NULL);
      return;
    }

  /* The values stay on the selected element's side of a change of pass. */
  if (selection->pass != self->pass)
    gtk_drop_down_set_selected (self->tensor,
                                selection->has_element && selection->tensor < PS_N_TENSORS
                                    ? selection->tensor
                                    : ps_pass_result_tensor (selection->pass));
  self->pass = selection->pass;

  PsTensorId tensor = gtk_drop_down_get_selected (self->tensor);

  if (is_new)
    ps_slice_bar_set_tensor (self->slice_bar, run->plan, tensor);
  if ((changes & (PS_VIEW_SELECTION | PS_VIEW_RUN))
      && ps_slice_bar_follow (self->slice_bar, run->plan, selection))
    is_new = TRUE;

  if (is_new)
    {
      const PsSlice *slice = ps_slice_bar_get_slice (self->slice_bar);

      ps_chart_view_take_chart (self->values, ps_values_chart_new (run, tensor, slice));
      ps_chart_view_take_chart (self->errors, new_companion (run, selection->pass, tensor, slice));
    }

  show_element (self, run, selection);
}

static void
on_find (GtkWidget *widget, const char *action, GVariant *parameter)
{
  PsSession *session = ps_view_get_session (widget);
  const PsRun *run = ps_session_get_run (session);
  PsSelection selection = ps_selection_none (ps_session_get_pass (session));
  const PsVerdict *verdict = &run->verdicts[selection.pass];

  ps_selection_select_element (&selection, run->plan, ps_pass_result_tensor (selection.pass),
                               get_culprit (verdict, selection.pass));
  ps_session_set_selection (session, &selection);
  ps_inspect_at_page (session, "worklists");
}

static void
on_start (GtkWidget *widget, const char *action, GVariant *parameter)
{
  ps_session_start_run (ps_view_get_session (widget));
}

static void
on_cancelled (PsVerifyView *self)
{
  ps_session_stop_run (ps_view_get_session (self));
}

static void
ps_verify_view_class_init (PsVerifyViewClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  PS_VIEW_CLASS (klass)->refresh = ps_verify_view_refresh;

  gtk_widget_class_install_action (widget_class, "verify.find", NULL, on_find);
  gtk_widget_class_install_action (widget_class, "verify.start", NULL, on_start);

  g_type_ensure (PS_TYPE_DATA_BAR);
  ps_view_class_set_template (klass, "verify/ps-verify-view");
  gtk_widget_class_bind_template_child (widget_class, PsVerifyView, icon);
  gtk_widget_class_bind_template_child (widget_class, PsVerifyView, verdict);
  gtk_widget_class_bind_template_child (widget_class, PsVerifyView, detail);
  gtk_widget_class_bind_template_child (widget_class, PsVerifyView, bar);
  gtk_widget_class_bind_template_child (widget_class, PsVerifyView, find);
  gtk_widget_class_bind_template_child (widget_class, PsVerifyView, start);
  gtk_widget_class_bind_template_child (widget_class, PsVerifyView, results);
  gtk_widget_class_bind_template_child (widget_class, PsVerifyView, values);
  gtk_widget_class_bind_template_child (widget_class, PsVerifyView, errors);
  gtk_widget_class_bind_template_child (widget_class, PsVerifyView, tensor);
  gtk_widget_class_bind_template_child (widget_class, PsVerifyView, slice_bar);
  gtk_widget_class_bind_template_child (widget_class, PsVerifyView, element);
  gtk_widget_class_bind_template_callback (widget_class, on_cancelled);
}

static void
ps_verify_view_init (PsVerifyView *self)
{
  const char *labels[PS_N_TENSORS + 1] = { NULL };

  for (guint tensor = 0; tensor < PS_N_TENSORS; tensor++)
    labels[tensor] = ps_name_tensor (tensor);

  gtk_widget_init_template (GTK_WIDGET (self));
  ps_drop_down_set_choices (self->tensor, labels);
  gtk_drop_down_set_selected (self->tensor, PS_TENSOR_OUTPUT);
  gtk_widget_set_tooltip_text (GTK_WIDGET (self->detail),
                               ps_glossary_get_definition (PS_GLOSSARY_ERROR_BOUND));
}

GtkWidget *
ps_verify_view_new (PsSession *session)
{
  return ps_view_new (ps_verify_view_get_type (), session);
}
