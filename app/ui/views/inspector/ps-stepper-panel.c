/* Runs the selected tile's vertex an action at a time. The slider holds the position; every
 * control moves the slider, and the entry that was just run becomes the selected one. */

#include "config.h"

#include "app/charts/ps-charts.h"
#include "app/ui/session/ps-job.h"
#include "app/ui/views/inspector/ps-inspector-panels.h"
#include "app/ui/widgets/ps-chart-view.h"
#include "app/ui/widgets/ps-job-bar.h"
#include "app/words/ps-wording.h"

#include <glib/gi18n.h>

#define PLAY_INTERVAL_MS 400

/* The result of a job is lent, so the job leaves the stepper here to be taken. */
typedef struct
{
  PsPlan *plan;
  const PsVertex *vertex;
  PsData data;
  PsTensor *input; /* these two are the run's or the user's; NULL to generate */
  PsTensor *grad_output;
  gboolean needs_gradient;
  PsStepper *stepper;
} Request;

struct _PsStepperPanel
{
  PsView parent_instance;

  AdwStatusPage *status;
  GtkWidget *load;
  PsJobBar *bar;
  GtkToggleButton *play;
  GtkRange *position;
  GtkLabel *action;
  GtkLabel *value;
  PsChartView *chart;

  const PsVertex *vertex; /* that the stepper, the job or the error is for */
  PsData data;            /* likewise; its tensors are only compared */
  PsJob *job;
  PsStepper *stepper;
  PsPlan *plan; /* whose program the stepper borrows */
  gboolean has_started;
  guint play_source;
};

G_DEFINE_FINAL_TYPE (PsStepperPanel, ps_stepper_panel, PS_TYPE_VIEW)

static void
show_status (PsStepperPanel *self, const char *title, const char *text, gboolean can_load)
{
  g_autofree char *markup = g_markup_escape_text (text, -1);

  adw_status_page_set_title (self->status, title);
  adw_status_page_set_description (self->status, markup);
  gtk_widget_set_visible (self->load, can_load);
  ps_job_bar_hide (self->bar);
  gtk_widget_show (GTK_WIDGET (self->status));
}

static void
ps_stepper_panel_expire (PsView *view)
{
  PsStepperPanel *self = PS_STEPPER_PANEL (view);

  ps_job_clear (&self->job);
  g_clear_pointer (&self->stepper, ps_stepper_free);
  g_clear_pointer (&self->plan, ps_plan_unref);
  g_clear_handle_id (&self->play_source, g_source_remove);
  self->vertex = NULL;
  self->has_started = FALSE;
}

/* Preparing */

static void
request_free (gpointer data)
{
  Request *request = data;

  g_clear_pointer (&request->stepper, ps_stepper_free);
  g_clear_pointer (&request->input, ps_tensor_unref);
  g_clear_pointer (&request->grad_output, ps_tensor_unref);
  ps_plan_unref (request->plan);
  g_free (request);
}

static gpointer
prepare (PsJob *job, gpointer input, GCancellable *cancellable, GError **error)
{
  Request *request = input;
  PsData data = { request->data.kind, request->data.seed, request->input, request->grad_output };
  g_autoptr (PsTensor) in = ps_data_make_tensor (&data, request->plan, PS_TENSOR_INPUT, error);
  g_autoptr (PsTensor) gradient = NULL;

  if (in == NULL)
    return NULL;

  if (request->needs_gradient)
    {
      gradient = ps_data_make_tensor (&data, request->plan, PS_TENSOR_GRAD_OUTPUT, error);
      if (gradient == NULL)
        return NULL;
    }

  request->stepper =
      ps_stepper_new (&request->plan->program, request->vertex, in, gradient, cancellable, error);
  return request->stepper != NULL ? request : NULL;
}

static void
on_prepared (gpointer owner, gpointer result, const GError *error)
{
  PsStepperPanel *self = owner;

  if (result == NULL)
    {
      show_status (self, _ ("Cannot Step"), error->message, FALSE);
      return;
    }

  self->stepper = g_steal_pointer (&((Request *) result)->stepper);
  self->plan = ps_plan_ref (((Request *) result)->plan);
  ps_view_invalidate (self, PS_VIEW_CONTROLS);
}

static void
on_progress (gpointer owner, double fraction)
{
  PsStepperPanel *self = owner;

  show_status (self, _ ("Loading the Tile…"), _ ("Running the steps that come before this one."),
               FALSE);
  ps_job_bar_show (self->bar, fraction);
}

static void
start (PsStepperPanel *self, PsSession *session)
{
  static const PsJobClass job = { prepare, on_prepared, on_progress, request_free, NULL };
  const PsRun *run = ps_session_get_run (session);
  const PsTensor *input = run != NULL ? run->tensors[PS_TENSOR_INPUT] : self->data.input;
  const PsTensor *gradient =
      run != NULL ? run->tensors[PS_TENSOR_GRAD_OUTPUT] : self->data.grad_output;
  Request request = {
    .plan = ps_plan_ref (ps_session_get_plan (session)),
    .vertex = self->vertex,
    .data = self->data,
    .input = input != NULL ? ps_tensor_ref (input) : NULL,
    .grad_output = gradient != NULL ? ps_tensor_ref (gradient) : NULL,
    .needs_gradient = ps_session_get_pass (session) == PS_PASS_BWD,
  };

  self->has_started = TRUE;
  ps_job_start (&self->job, &job, g_memdup2 (&request, sizeof request), self);
}

static void
offer_to_load (PsStepperPanel *self)
{
  ps_job_clear (&self->job);
  show_status (self, _ ("No Values Yet"),
               _ ("The stepper needs the layer’s input, but not a simulation of every tile."),
               TRUE);
}

static void
on_load (GtkWidget *widget, const char *action, GVariant *parameter)
{
  start (PS_STEPPER_PANEL (widget), ps_view_get_session (widget));
}

/* Showing */

static gboolean
find_selected_offset (PsStepperPanel *self, guint64 *offset)
{
  g_autoptr (PsElementRecord) record = ps_selected_element_record_new (ps_view_get_session (self));
  gboolean is_found = record != NULL && record->vertex == self->vertex;

  *offset = is_found ? record->offset : 0;
  return is_found;
}

static char *
describe_position (PsStepperPanel *self, const PsPlan *plan, guint64 position)
{
  PsWord n_actions = ps_word_count (ps_stepper_count_actions (self->stepper));

  if (position == 0)
    return g_strdup_printf (_ ("Nothing done yet, of %s.\nThe operands are on the tile."),
                            n_actions.str);

  PsAction action = ps_stepper_get_action (self->stepper, position - 1);
  PsWord done = ps_word_printf (_ ("%s of %s done."), ps_word_count (position).str, n_actions.str);

  if (action.kind == PS_ACTION_ENTRY)
    return ps_entry_describe (plan, self->vertex, position - 1);
  if (action.kind == PS_ACTION_DIVIDE)
    return g_strdup_printf (_ ("%s\nDivided a run of outputs by %s."), done.str,
                            ps_word_count (action.divisor).str);

  return g_strdup_printf ("%s\n%s", done.str,
                          action.kind == PS_ACTION_FINISH ? _ ("Finished every output.")
                                                          : _ ("Computed one output."));
}

static void
show_position (PsStepperPanel *self, const PsPlan *plan)
{
  GtkWidget *widget = GTK_WIDGET (self);
  guint64 position = ps_stepper_get_position (self->stepper);
  guint64 n_actions = ps_stepper_count_actions (self->stepper);
  g_autofree char *action = describe_position (self, plan, position);
  PsWord value = ps_word_printf ("%s", _ ("Click an output element to follow its value."));
  guint64 offset = 0;
  guint64 completion = position;

  if (find_selected_offset (self, &offset))
    {
      PsWord number = ps_word_value (ps_stepper_get_value (self->stepper, PS_OPERAND_OUT, offset));

      completion = ps_stepper_find_completion (self->stepper, offset);
      if (position >= completion)
        value = ps_word_printf (_ ("Its value is %s."), number.str);
      else if (!ps_stepper_has_written (self->stepper, offset)
               && ps_codelet_get_info (self->vertex->codelet)->form != PS_FORM_SCALE_RUNS)
        value = ps_word_printf (ngettext ("No tap has reached it yet; %s step to go.",
                                          "No tap has reached it yet; %s steps to go.",
                                          completion - position),
                                ps_word_count (completion - position).str);
      else
        value = ps_word_printf (ngettext ("So far %s; %s step to go.", "So far %s; %s steps to go.",
                                          completion - position),
                                number.str, ps_word_count (completion - position).str);
    }

  gtk_range_set_range (self->position, 0, MAX (n_actions, 1));
  gtk_range_set_value (self->position, position);
  ps_label_show_text (self->action, action);
  ps_label_show_text (self->value, value.str);
  ps_chart_view_take_chart (self->chart,
                            ps_stepper_chart_new (plan, self->vertex, self->stepper, offset));

  gtk_widget_action_set_enabled (widget, "stepper.reset", position > 0);
  gtk_widget_action_set_enabled (widget, "stepper.back", position > 0);
  gtk_widget_action_set_enabled (widget, "stepper.step", position < n_actions);
  gtk_widget_action_set_enabled (widget, "stepper.complete", completion != position);
  gtk_widget_hide (GTK_WIDGET (self->status));
}

static gboolean
data_equal (const PsData *a, const PsData *b)
{
  return a->kind == b->kind && a->seed == b->seed && a->input == b->input
         && a->grad_output == b->grad_output;
}

static void
ps_stepper_panel_refresh (PsView *view, PsSession *session, PsViewChanges changes)
{
  PsStepperPanel *self = PS_STEPPER_PANEL (view);
  const PsPlan *plan = ps_session_get_plan (session);
  const PsSelection *selection = ps_session_get_selection (session);
  const PsVertex *vertex = ps_selection_get_vertex (selection, plan);

  if (vertex != self->vertex || !data_equal (&self->data, ps_session_get_data (session)))
    {
      ps_stepper_panel_expire (view);
      gtk_toggle_button_set_active (self->play, FALSE);
      self->vertex = vertex;
      self->data = *ps_session_get_data (session);
    }

  if (vertex == NULL)
    show_status (self, _ ("Nothing to Run"), _ ("This tile is idle in this step."), FALSE);
  else if (!self->has_started && ps_session_get_run (session) != NULL)
    start (self, session);
  else if (!self->has_started)
    offer_to_load (self);

  if (self->stepper == NULL || (changes & (PS_VIEW_SELECTION | PS_VIEW_CONTROLS)) == 0)
    return;

  /* An entry that was picked for its own sake is shown just after it ran. */
  if (selection->entry != PS_NONE && !selection->has_element)
    ps_stepper_seek (self->stepper, selection->entry + 1);
  show_position (self, plan);
}

/* Moving */

static void
seek (PsStepperPanel *self, guint64 position)
{
  PsSession *session = ps_view_get_session (self);
  PsSelection selection = *ps_session_get_selection (session);

  if (self->stepper == NULL)
    return;

  ps_stepper_seek (self->stepper, position);
  position = ps_stepper_get_position (self->stepper);

  selection.entry = PS_NONE;
  if (position > 0 && ps_stepper_get_action (self->stepper, position - 1).kind == PS_ACTION_ENTRY)
    {
      selection.entry = position - 1;
      selection.worker = ps_stepper_get_action (self->stepper, position - 1).worker;
    }

  if (ps_selection_equal (&selection, ps_session_get_selection (session)))
    ps_view_invalidate (self, PS_VIEW_CONTROLS);
  else
    ps_session_set_selection (session, &selection);
}

static void
on_position_changed (PsStepperPanel *self)
{
  if (self->stepper != NULL && !ps_view_is_refreshing (self))
    seek (self, (guint64) gtk_range_get_value (self->position));
}

static void
on_move (GtkWidget *widget, const char *action, GVariant *parameter)
{
  PsStepperPanel *self = PS_STEPPER_PANEL (widget);
  guint64 position = (guint64) gtk_range_get_value (self->position);
  guint64 offset = 0;

  gtk_toggle_button_set_active (self->play, FALSE);
  if (g_str_equal (action, "stepper.step"))
    seek (self, position + 1);
  else if (g_str_equal (action, "stepper.back"))
    seek (self, position - 1);
  else if (g_str_equal (action, "stepper.reset"))
    seek (self, 0);
  else if (self->stepper != NULL && find_selected_offset (self, &offset))
    seek (self, ps_stepper_find_completion (self->stepper, offset));
}

/* Playing pauses at the end, and when the selected element has its value. */
static gboolean
on_play_due (gpointer user_data)
{
  PsStepperPanel *self = user_data;
  guint64 next = ps_stepper_get_position (self->stepper) + 1;
  guint64 offset = 0;

  seek (self, next);
  if (next >= ps_stepper_count_actions (self->stepper) || !gtk_widget_get_mapped (GTK_WIDGET (self))
      || (find_selected_offset (self, &offset)
          && next == ps_stepper_find_completion (self->stepper, offset)))
    gtk_toggle_button_set_active (self->play, FALSE);

  return G_SOURCE_CONTINUE;
}

static void
on_play_toggled (PsStepperPanel *self)
{
  gboolean is_playing = gtk_toggle_button_get_active (self->play) && self->stepper != NULL;

  g_clear_handle_id (&self->play_source, g_source_remove);
  gtk_button_set_icon_name (GTK_BUTTON (self->play), is_playing ? "media-playback-pause-symbolic"
                                                                : "media-playback-start-symbolic");
  if (!is_playing)
    return;

  if (ps_stepper_get_position (self->stepper) == ps_stepper_count_actions (self->stepper))
    seek (self, 0);
  self->play_source = g_timeout_add (PLAY_INTERVAL_MS, on_play_due, self);
}

static void
ps_stepper_panel_class_init (PsStepperPanelClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  PS_VIEW_CLASS (klass)->refresh = ps_stepper_panel_refresh;
  PS_VIEW_CLASS (klass)->expire = ps_stepper_panel_expire;

  gtk_widget_class_install_action (widget_class, "stepper.load", NULL, on_load);
  gtk_widget_class_install_action (widget_class, "stepper.reset", NULL, on_move);
  gtk_widget_class_install_action (widget_class, "stepper.back", NULL, on_move);
  gtk_widget_class_install_action (widget_class, "stepper.step", NULL, on_move);
  gtk_widget_class_install_action (widget_class, "stepper.complete", NULL, on_move);

  ps_view_class_set_template (klass, "inspector/ps-stepper-panel");
  gtk_widget_class_bind_template_child (widget_class, PsStepperPanel, status);
  gtk_widget_class_bind_template_child (widget_class, PsStepperPanel, load);
  gtk_widget_class_bind_template_child (widget_class, PsStepperPanel, bar);
  gtk_widget_class_bind_template_child (widget_class, PsStepperPanel, play);
  gtk_widget_class_bind_template_child (widget_class, PsStepperPanel, position);
  gtk_widget_class_bind_template_child (widget_class, PsStepperPanel, action);
  gtk_widget_class_bind_template_child (widget_class, PsStepperPanel, value);
  gtk_widget_class_bind_template_child (widget_class, PsStepperPanel, chart);
  gtk_widget_class_bind_template_callback (widget_class, on_play_toggled);
  gtk_widget_class_bind_template_callback (widget_class, on_position_changed);
  gtk_widget_class_bind_template_callback (widget_class, offer_to_load);
}

static void
ps_stepper_panel_init (PsStepperPanel *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
