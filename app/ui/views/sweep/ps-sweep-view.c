/* Sweep: a figure against one or two parameters of the current problem. It runs when it is shown,
 * and again when the problem changes in anything but those parameters, so loading one of its own
 * points costs nothing. */

#include "config.h"

#include "app/charts/ps-charts.h"
#include "app/ui/views/ps-view-actions.h"
#include "app/ui/views/ps-view-types.h"
#include "app/ui/views/sweep/ps-sweep-axis-row.h"
#include "app/ui/widgets/ps-chart-view.h"
#include "app/ui/widgets/ps-job-bar.h"
#include "app/words/ps-compare-words.h"
#include "app/words/ps-timing-words.h"
#include "app/words/ps-wording.h"

#include <glib/gi18n.h>

#define MAX_LISTED_CHANGES 12

/* The result of a job is lent, so the job leaves the sweep here to be taken. */
typedef struct
{
  PsProblem base;
  PsPhase phase;
  GPtrArray *axes;
  PsSweep *sweep;
} Request;

G_DECLARE_FINAL_TYPE (PsSweepView, ps_sweep_view, PS, SWEEP_VIEW, PsView)

struct _PsSweepView
{
  PsView parent_instance;

  PsSweepAxisRow *first;
  PsSweepAxisRow *second;
  GtkDropDown *quantity;
  GtkWidget *again;
  PsJobBar *bar;
  GtkLabel *problem;
  PsChartView *chart;
  GtkLabel *changes;
  GtkWidget *overflow;
  GtkLabel *overflow_text;

  PsJob *job;
  PsProblem job_base;
  PsPhase job_phase;
  PsSweep *sweep;
  gboolean axes_changed;
  guint overflow_point;
  PsPassId overflow_pass;
  gboolean awaits_overflow; /* that point is being planned, to show its fullest tile */
};

G_DEFINE_FINAL_TYPE (PsSweepView, ps_sweep_view, PS_TYPE_VIEW)

static void
request_free (gpointer data)
{
  Request *request = data;

  g_ptr_array_unref (request->axes);
  g_clear_pointer (&request->sweep, ps_sweep_free);
  g_free (request);
}

static gpointer
run_sweep (PsJob *job, gpointer input, GCancellable *cancellable, GError **error)
{
  Request *request = input;

  request->sweep =
      ps_sweep_new (&request->base, request->phase, (PsSweepAxis **) request->axes->pdata,
                    request->axes->len, ps_job_report_count, job, cancellable, error);
  return request->sweep != NULL ? request : NULL;
}

static void
on_swept (gpointer owner, gpointer result, const GError *error)
{
  PsSweepView *self = owner;

  ps_job_bar_hide (self->bar);
  ps_label_show_text (self->problem, error != NULL ? error->message : NULL);
  g_clear_pointer (&self->sweep, ps_sweep_free);
  if (result != NULL)
    self->sweep = g_steal_pointer (&((Request *) result)->sweep);
  ps_view_invalidate (self, PS_VIEW_CONTROLS);
}

static void
on_progress (gpointer owner, double fraction)
{
  ps_job_bar_show (PS_SWEEP_VIEW (owner)->bar, fraction);
}

static void
start (PsSweepView *self, const PsProblem *base)
{
  static const PsJobClass job = { run_sweep, on_swept, on_progress, request_free, NULL };
  Request *request = g_new0 (Request, 1);
  g_autoptr (GError) error = NULL;

  ps_job_clear (&self->job);
  g_clear_pointer (&self->sweep, ps_sweep_free);
  self->axes_changed = FALSE;
  self->job_base = request->base = *base;
  self->job_phase = request->phase = ps_session_get_plan (ps_view_get_session (self))->phase;
  request->axes = g_ptr_array_new_with_free_func ((GDestroyNotify) ps_sweep_axis_free);

  if (ps_sweep_axis_row_read (self->first, request->axes, &error)
      && ps_sweep_axis_row_read (self->second, request->axes, &error))
    ps_job_start (&self->job, &job, request, self);
  else
    request_free (request);

  ps_label_show_text (self->problem, error != NULL ? error->message : NULL);
  ps_job_bar_hide (self->bar);
  gtk_widget_hide (self->again);
}

/* Whether a problem differs from the sweep's base only in what the sweep varies. */
static gboolean
sweep_covers (const PsSweep *sweep, const PsProblem *problem)
{
  PsSweep moved = *sweep;
  PsProblem theirs;
  PsProblem ours;

  moved.base = *problem;
  for (guint point = 0; point < sweep->n_points; point++)
    if (sweep->points[point].error == NULL)
      return ps_sweep_get_problem (sweep, point, &ours, NULL)
             && ps_sweep_get_problem (&moved, point, &theirs, NULL)
             && ps_problem_equal (&ours, &theirs);

  return ps_problem_equal (&sweep->base, problem);
}

static const char *
get_value (const PsSweep *sweep, guint point, guint axis)
{
  return sweep->axes[axis]->values[ps_sweep_get_value_index (sweep, point, axis)];
}

/* "Batch 12", or "Batch 12, Stride 2". */
static char *
name_point (PsSweepView *self, guint point)
{
  const char *first = ps_sweep_axis_row_get_label (self->first);

  if (self->sweep->n_axes == 1)
    return g_strdup_printf ("%s %s", first, get_value (self->sweep, point, 0));

  return g_strdup_printf ("%s %s, %s %s", first, get_value (self->sweep, point, 0),
                          ps_sweep_axis_row_get_label (self->second),
                          get_value (self->sweep, point, 1));
}

/* The chart names the axes as the menus do, not by their keys. */
static void
show_chart (PsSweepView *self, PsPassId pass, PsQuantity quantity)
{
  PsSweepAxisRow *rows[] = { self->first, self->second };
  PsSweepAxis axes[G_N_ELEMENTS (rows)];
  PsSweep named = *self->sweep;

  named.axes = (PsSweepAxis *[]){ &axes[0], &axes[1] };
  for (guint i = 0; i < MIN (named.n_axes, G_N_ELEMENTS (rows)); i++)
    {
      axes[i] = *self->sweep->axes[i];
      axes[i].key = (char *) ps_sweep_axis_row_get_label (rows[i]);
    }

  ps_chart_view_take_chart (self->chart, ps_sweep_chart_new (&named, pass, quantity));
}

static guint32
collect_changed_rules (const PsSweep *sweep, PsPassId pass)
{
  guint32 rules = 0;

  for (guint point = 0; point < sweep->n_points; point++)
    rules |= sweep->points[point].passes[pass].changed_rules;

  return rules;
}

static void
show_changes (PsSweepView *self, PsPassId pass)
{
  const PsSweep *sweep = self->sweep;
  g_autoptr (GString) values = g_string_new (NULL);
  g_autoptr (GString) text = g_string_new (NULL);
  const char *first_error = NULL;
  guint n_changes = 0;
  guint n_invalid = 0;

  for (guint point = 0; point < sweep->n_points; point++)
    if (sweep->points[point].error != NULL)
      first_error =
          n_invalid++ == 0 ? ps_message_get_text (sweep->points[point].error) : first_error;
    else if (sweep->points[point].passes[pass].plan_changed && n_changes++ < MAX_LISTED_CHANGES)
      g_string_append_printf (values, "%s%s", n_changes > 1 ? ", " : "",
                              get_value (sweep, point, 0));

  if (n_changes == 0)
    g_string_printf (text, _ ("%s: the plan is the same throughout."), ps_name_pass (pass));
  else if (sweep->n_axes == 1 && n_changes <= MAX_LISTED_CHANGES)
    g_string_printf (text, _ ("%s: the plan changes at %s."), ps_name_pass (pass), values->str);
  else
    g_string_printf (text,
                     ngettext ("%s: the plan changes at %u marked point.",
                               "%s: the plan changes at %u marked points.", n_changes),
                     ps_name_pass (pass), n_changes);

  g_autofree char *rules = ps_describe_changed_rules (collect_changed_rules (sweep, pass));

  if (rules != NULL)
    g_string_append_printf (text, " %s", rules);
  g_string_append_printf (text, " %s", _ ("Click a point to load it."));
  if (n_invalid > 0)
    {
      g_string_append_c (text, '\n');
      g_string_append_printf (
          text,
          ngettext ("%u point has no plan: %s", "%u points have no plan. The first: %s", n_invalid),
          n_invalid, first_error);
    }

  ps_label_show_text (self->changes, text->str);
}

static void
show_overflow (PsSweepView *self)
{
  for (guint point = 0; point < self->sweep->n_points; point++)
    for (guint pass = 0; pass < PS_N_PASSES; pass++)
      {
        const PsSweepPoint *at = &self->sweep->points[point];

        if (at->error != NULL || at->passes[pass].fits
            || (pass == PS_PASS_BWD && self->job_phase == PS_PHASE_FWD))
          continue;

        g_autofree char *name = name_point (self, point);
        g_autofree char *text = g_strdup_printf (
            _ ("%s is the first point that does not fit in tile memory. %s: the fullest tile holds "
               "%s, besides the reserve."),
            name, ps_name_pass (pass),
            ps_word_bytes (at->passes[pass].quantities[PS_QUANTITY_FULLEST_TILE_BYTES]).str);

        self->overflow_point = point;
        self->overflow_pass = pass;
        gtk_label_set_text (self->overflow_text, text);
        gtk_widget_show (self->overflow);
        return;
      }
}

static void
show_fullest_tile (PsSweepView *self, PsSession *session)
{
  self->awaits_overflow = FALSE;
  ps_session_set_pass (session, self->overflow_pass);
  ps_inspect_fullest_tile (session);
}

static void
ps_sweep_view_refresh (PsView *view, PsSession *session, PsViewChanges changes)
{
  PsSweepView *self = PS_SWEEP_VIEW (view);
  const PsProblem *problem = &ps_session_get_plan (session)->problem;
  PsQuantity quantity = gtk_drop_down_get_selected (self->quantity);

  if ((changes & (PS_VIEW_SCOPE | PS_VIEW_CONTROLS)) == 0)
    return;

  if ((changes & PS_VIEW_PLAN) && self->awaits_overflow)
    show_fullest_tile (self, session);
  if (self->axes_changed || self->job_phase != ps_session_get_plan (session)->phase
      || ((changes & PS_VIEW_PLAN)
          && (self->sweep == NULL || !sweep_covers (self->sweep, problem))))
    start (self, problem);

  gtk_widget_set_tooltip_text (GTK_WIDGET (self->quantity), ps_quantity_get_definition (quantity));
  gtk_widget_hide (self->overflow);
  if (self->sweep == NULL)
    {
      ps_chart_view_take_chart (self->chart, NULL);
      ps_label_show_text (self->changes, NULL);
      return;
    }

  show_chart (self, ps_session_get_pass (session), quantity);
  show_changes (self, ps_session_get_pass (session));
  show_overflow (self);
}

static void
ps_sweep_view_expire (PsView *view)
{
  PsSweepView *self = PS_SWEEP_VIEW (view);
  const PsPlan *plan = ps_session_get_plan (ps_view_get_session (self));

  if (self->job != NULL && !ps_problem_equal (&plan->problem, &self->job_base))
    ps_job_clear (&self->job);
}

static gboolean
load_point (PsSweepView *self, guint point)
{
  PsSession *session = ps_view_get_session (self);
  const char *error = ps_message_get_text (self->sweep->points[point].error);
  PsProblem problem;

  if (error != NULL || !ps_sweep_get_problem (self->sweep, point, &problem, NULL))
    {
      ps_session_request_toast (session, error);
      return FALSE;
    }

  ps_session_set_problem (session, &problem);
  return TRUE;
}

static void
on_picked (PsSweepView *self, const PsChartTarget *target)
{
  g_autofree char *name = name_point (self, target->index);

  if (load_point (self, target->index))
    ps_session_request_toast (ps_view_get_session (self),
                              ps_word_printf (_ ("Loaded: %s"), name).str);
}

static void
on_fullest (GtkWidget *widget, const char *action, GVariant *parameter)
{
  PsSweepView *self = PS_SWEEP_VIEW (widget);
  PsSession *session = ps_view_get_session (self);

  self->awaits_overflow = load_point (self, self->overflow_point);
  if (!ps_session_is_busy (session))
    show_fullest_tile (self, session);
}

static void
on_axes_changed (PsSweepView *self)
{
  self->axes_changed = TRUE;
  ps_view_invalidate (self, PS_VIEW_CONTROLS);
}

static void
on_start (GtkWidget *widget, const char *action, GVariant *parameter)
{
  on_axes_changed (PS_SWEEP_VIEW (widget));
}

static void
on_cancelled (PsSweepView *self)
{
  ps_job_clear (&self->job);
  gtk_widget_show (self->again);
}

static void
ps_sweep_view_dispose (GObject *object)
{
  PsSweepView *self = PS_SWEEP_VIEW (object);

  ps_job_clear (&self->job);
  g_clear_pointer (&self->sweep, ps_sweep_free);

  G_OBJECT_CLASS (ps_sweep_view_parent_class)->dispose (object);
}

static void
ps_sweep_view_class_init (PsSweepViewClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = ps_sweep_view_dispose;
  PS_VIEW_CLASS (klass)->refresh = ps_sweep_view_refresh;
  PS_VIEW_CLASS (klass)->expire = ps_sweep_view_expire;

  gtk_widget_class_install_action (widget_class, "sweep.start", NULL, on_start);
  gtk_widget_class_install_action (widget_class, "sweep.fullest", NULL, on_fullest);

  g_type_ensure (PS_TYPE_SWEEP_AXIS_ROW);
  ps_view_class_set_template (klass, "sweep/ps-sweep-view");
  gtk_widget_class_bind_template_child (widget_class, PsSweepView, first);
  gtk_widget_class_bind_template_child (widget_class, PsSweepView, second);
  gtk_widget_class_bind_template_child (widget_class, PsSweepView, quantity);
  gtk_widget_class_bind_template_child (widget_class, PsSweepView, again);
  gtk_widget_class_bind_template_child (widget_class, PsSweepView, bar);
  gtk_widget_class_bind_template_child (widget_class, PsSweepView, problem);
  gtk_widget_class_bind_template_child (widget_class, PsSweepView, chart);
  gtk_widget_class_bind_template_child (widget_class, PsSweepView, changes);
  gtk_widget_class_bind_template_child (widget_class, PsSweepView, overflow);
  gtk_widget_class_bind_template_child (widget_class, PsSweepView, overflow_text);
  gtk_widget_class_bind_template_callback (widget_class, on_axes_changed);
  gtk_widget_class_bind_template_callback (widget_class, on_cancelled);
  gtk_widget_class_bind_template_callback (widget_class, on_picked);
}

static void
ps_sweep_view_init (PsSweepView *self)
{
  const char *labels[PS_N_QUANTITIES + 1] = { NULL };

  for (guint quantity = 0; quantity < PS_N_QUANTITIES; quantity++)
    labels[quantity] = ps_quantity_get_label (quantity);

  gtk_widget_init_template (GTK_WIDGET (self));
  ps_drop_down_set_choices (self->quantity, labels);
}

GtkWidget *
ps_sweep_view_new (PsSession *session)
{
  return ps_view_new (ps_sweep_view_get_type (), session);
}
